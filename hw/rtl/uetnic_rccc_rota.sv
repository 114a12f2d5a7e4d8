// Code generated from rccc/rota.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Lists the PDCs that wait for a turn, each at most once, in a ring. A lap serves those that were listed as
// it began.
//
// While no PDC is owed a whole turn, the next lap waits for demand to gather, or every packet would draw a
// Credit. As with ACKs, a sender that is about to stop cuts the wait short.
module uetnic_rccc_rota (
  input  logic                 clk_i,
  input  logic                 rst_i,
  input  logic [23:0]          now_i,
  input  logic                 free_i,
  input  logic                 outcome_valid_i,
  input  uetnic_pkg::outcome_t outcome_i,
  output logic                 starts_o,
  output logic                 turn_valid_o,
  output logic [9:0]           turn_o,
  input  logic                 turn_ready_i,
  output logic                 waiting_o
);

  logic [10:0] write_q;
  logic [10:0] read_q;
  logic [10:0] lap_end_q;
  logic        lists;
  logic        waiting_q;
  logic        lapping_q;
  logic        ripe_q;
  logic        urgent_q;
  logic [23:0] lap_began_q;
  logic [23:0] lap_age;
  logic        gathered_q;
  logic        starts;
  logic        laps;
  logic        offered_q;
  logic [9:0]  oldest_q;
  logic        oldest_ready;

  (* ram_style = "block" *) logic [9:0] ring [1024];

  always_ff @(posedge clk_i) begin
    if (rst_i) write_q <= 11'd0;
    else if (lists) write_q <= write_q + 11'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) read_q <= 11'd0;
    else if (starts) read_q <= read_q + 11'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) lap_end_q <= 11'd0;
    else if (laps) lap_end_q <= write_q;
  end

  assign lists = outcome_valid_i && outcome_i.lists;

  always_ff @(posedge clk_i) begin
    if (rst_i) waiting_q <= 1'b0;
    else waiting_q <= read_q != write_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) lapping_q <= 1'b0;
    else lapping_q <= read_q != lap_end_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) ripe_q <= 1'b0;
    else if (outcome_valid_i && outcome_i.ripe) ripe_q <= 1'b1;
    else if (laps) ripe_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) urgent_q <= 1'b0;
    else if (outcome_valid_i && outcome_i.urgent) urgent_q <= 1'b1;
    else if (laps) urgent_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) lap_began_q <= 24'd0;
    else if (laps) lap_began_q <= now_i;
  end

  assign lap_age = now_i - lap_began_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) gathered_q <= 1'b0;
    else gathered_q <= ripe_q || (urgent_q && (lap_age >= 24'd63)) || (lap_age >= 24'd319);
  end

  assign starts = free_i && waiting_q && (lapping_q || gathered_q);
  assign laps   = starts && !lapping_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) offered_q <= 1'b0;
    else if (starts) offered_q <= 1'b1;
    else if (oldest_ready) offered_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (starts) oldest_q <= ring[read_q[9:0]];
  end

  assign oldest_ready = turn_ready_i;
  assign starts_o     = starts;
  assign turn_valid_o = offered_q;
  assign turn_o       = oldest_q;
  assign waiting_o    = waiting_q;

  always_ff @(posedge clk_i) begin
    if (lists) ring[write_q[9:0]] <= outcome_i.pdc;
  end

`ifndef SYNTHESIS
  logic [10:0] pdcs_level_q;
  logic        turn_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) pdcs_level_q <= 11'd0;
    else if (lists ^ starts) pdcs_level_q <= (lists ^ starts) ? (lists ? (pdcs_level_q + 11'd1) :
        (pdcs_level_q - 11'd1)) : pdcs_level_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) turn_waited_q <= 1'b0;
    else turn_waited_q <= offered_q && !oldest_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(lists && !starts && (pdcs_level_q >= 11'd1024)))
        else $error("%m: the ring of pdcs overflowed");
      assert (!turn_waited_q || offered_q)
        else $error("%m: turn was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{outcome_i};

endmodule
