// Code generated from responder/turns.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Gives each packet a turn of two cycles, and knows which PDCs are broken.
//
// A write that failed is already marked as received. So that no ACK ever covers it, its PDC is broken from
// then on. A fetch has a guaranteed response that can carry the error, and read data has a delivery, so those
// break nothing.
module uetnic_pds_turns (
  input  logic                 clk_i,
  input  logic                 rst_i,
  input  logic                 oldest_valid_i,
  input  uetnic_pkg::pending_t oldest_i,
  output logic                 oldest_ready_o,
  input  logic                 failed_i,
  input  logic                 free_i,
  input  logic                 over_valid_i,
  input  logic [9:0]           over_i,
  output logic                 starts_o,
  output logic                 ends_o,
  output uetnic_pkg::fate_w3_t fate_o,
  output logic                 clearing_o
);

  logic                 oldest_ready;
  logic                 ends_q;
  logic                 starts;
  // The packet is on a PDC that a peer opened.
  logic                 peers;
  logic                 was_broken;
  uetnic_pkg::fate_w3_t fate_q;
  logic [10:0]          sweep_q;
  logic                 clearing_tap_q;

  (* ram_style = "distributed" *) logic [0:0] broken_pdcs [1024];

  assign oldest_ready   = ends_q;
  assign oldest_ready_o = oldest_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) ends_q <= 1'b0;
    else ends_q <= starts;
  end

  assign starts     = oldest_valid_i && free_i && !ends_q;
  assign peers      = oldest_i.live && oldest_i.from.known && ((oldest_i.from.envelope.mode == 2'd0) ||
      (oldest_i.from.envelope.mode == 2'd1)) && !(oldest_i.ack.homeward || oldest_i.action.delivers);
  assign was_broken = broken_pdcs[oldest_i.from.index];

  always_ff @(posedge clk_i) begin
    if (starts) begin
      fate_q.failed <= failed_i;
      fate_q.breaks <= peers && failed_i && !oldest_i.action.fetches;
      fate_q.late   <= peers && was_broken && !oldest_i.opens;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) sweep_q <= 11'd0;
    else if (!sweep_q[10]) sweep_q <= sweep_q + 11'd1;
  end

  assign starts_o = starts;
  assign ends_o   = ends_q;
  assign fate_o   = fate_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= !sweep_q[10];
  end

  assign clearing_o = clearing_tap_q;

  always_ff @(posedge clk_i) begin
    if (!sweep_q[10] || over_valid_i || (ends_q && peers)) broken_pdcs[!sweep_q[10] ? sweep_q[9:0] : ends_q ?
        oldest_i.from.index : over_i] <= ends_q && (fate_q.breaks || fate_q.late);
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(starts && !sweep_q[10]))
        else $error("%m: a turn came while the tables were being cleared");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{oldest_i};

endmodule
