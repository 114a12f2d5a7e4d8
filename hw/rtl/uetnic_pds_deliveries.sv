// Code generated from responder/duties.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Tells the send half that the data for one of its read requests is in host memory, or never will be.
module uetnic_pds_deliveries (
  input  logic                     clk_i,
  input  logic                     rst_i,
  input  logic                     turn_starts_i,
  input  logic                     turn_ends_i,
  input  uetnic_pkg::pending_t     packet_i,
  input  uetnic_pkg::outcome_w65_t result_i,
  input  uetnic_pkg::fate_w3_t     fate_i,
  output logic                     delivery_valid_o,
  output uetnic_pkg::delivery_t    delivery_o,
  output logic                     settled_o,
  output logic                     busy_o
);

  uetnic_pkg::delivery_t delivery_q;
  logic                  delivery_valid_q;
  logic                  handled_q;
  logic                  settled_q;

  always_ff @(posedge clk_i) begin
    if (turn_ends_i && packet_i.live && packet_i.action.delivers) begin
      delivery_q.pdc            <= packet_i.from.index;
      delivery_q.request        <= packet_i.summary.message_id;
      delivery_q.result.outcome <= !packet_i.action.writes ? 4'd1 : fate_i.failed ? 4'd4 : 4'd0;
      delivery_q.result.code    <= !packet_i.action.writes ? {2'd0, packet_i.code} : 8'd0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) delivery_valid_q <= 1'b0;
    else delivery_valid_q <= turn_ends_i && packet_i.live && packet_i.action.delivers;
  end

  assign delivery_valid_o = delivery_valid_q;
  assign delivery_o       = delivery_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) handled_q <= 1'b0;
    else handled_q <= turn_ends_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) settled_q <= 1'b0;
    else settled_q <= handled_q;
  end

  assign settled_o = settled_q;
  assign busy_o    = delivery_valid_q;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{turn_starts_i, packet_i, result_i, fate_i};

endmodule
