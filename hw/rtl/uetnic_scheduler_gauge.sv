// Code generated from cms/gauge.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Reports each change of a context. It counts as within its window if it is over by no more than a quarter,
// or three packets. That much is still inside the card, where a resend overtakes it.
module uetnic_scheduler_gauge (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        change_valid_i,
  input  uetnic_pkg::context_change_t change_i,
  input  logic [13:0]                 full_packet_i,
  output logic                        gauge_valid_o,
  output uetnic_pkg::gauge_t          gauge_o
);

  uetnic_pkg::context_change_t seen_q;
  logic                        seen_valid_q;
  // The contexts that have work.
  logic [11:0]                 running_q;
  logic [24:0]                 most_within_q;
  uetnic_pkg::gauge_t          gauged_q;
  logic                        gauged_valid_q;

  always_ff @(posedge clk_i) begin
    if (change_valid_i) seen_q <= change_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) seen_valid_q <= 1'b0;
    else seen_valid_q <= change_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) running_q <= 12'd0;
    else if (seen_valid_q) running_q <= (seen_q.runs ^ seen_q.ran) ? (seen_q.runs ? (running_q + 12'd1) :
        (running_q - 12'd1)) : running_q;
  end

  always_ff @(posedge clk_i) begin
    if (seen_valid_q && !seen_q.turn) most_within_q <= {1'b0, seen_q.limits.threshold} + ({1'b0,
        seen_q.limits.threshold} >> 2) + {11'd0, full_packet_i};
  end

  always_ff @(posedge clk_i) begin
    if (seen_valid_q && !seen_q.turn) begin
      gauged_q.destination <= seen_q.destination;
      gauged_q.window      <= 24'({1'b0, seen_q.limits.threshold} + {11'd0, full_packet_i});
      gauged_q.in_flight   <= seen_q.in_flight;
      gauged_q.roomy       <= !(|seen_q.limits.byte_time) && (seen_q.in_flight <= ({1'b0,
          seen_q.limits.threshold} + ({11'd0, full_packet_i} << 2)));
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) gauged_valid_q <= 1'b0;
    else gauged_valid_q <= seen_valid_q && !seen_q.turn;
  end

  assign gauge_valid_o       = gauged_valid_q;
  assign gauge_o.destination = gauged_q.destination;
  assign gauge_o.window      = gauged_q.window;
  assign gauge_o.in_flight   = gauged_q.in_flight;
  assign gauge_o.roomy       = gauged_q.roomy && !(|running_q[11:1]) && (gauged_q.in_flight <= most_within_q);

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{seen_q};

endmodule
