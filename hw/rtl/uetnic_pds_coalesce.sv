// Code generated from receiver/coalesce.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Counts each PDC's bytes, and decides which packets get an ACK. A packet that asked for one may have
// overtaken others, so while it is the highest, each late arrival gets one too.
module uetnic_pds_coalesce (
  input  logic                 clk_i,
  input  logic                 rst_i,
  input  logic [15:0]          ack_bytes_i,
  input  logic                 receipt_valid_i,
  input  uetnic_pkg::receipt_t receipt_i,
  output uetnic_pkg::notice_t  notice_o,
  output logic                 busy_o,
  output logic                 clearing_o
);

  // Bit i is set i+1 cycles after a packet comes.
  logic [1:0]           held_step_q;
  uetnic_pkg::receipt_t held_q;
  logic [13:0]          credit_q;
  logic                 tallies_write;
  logic [9:0]           tallies_write_index;
  uetnic_pkg::tally_t   tallies_next;
  logic                 tallies_index_valid;
  logic [9:0]           tallies_index;
  uetnic_pkg::tally_t   tallies_state;
  uetnic_pkg::tally_t   old;
  logic [16:0]          unacked;
  logic                 due;
  uetnic_pkg::notice_t  notice_q;
  logic                 tallies_clearing;
  logic                 tallies_busy;
  logic                 busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) held_step_q <= 2'd0;
    else held_step_q <= {held_step_q[0], receipt_valid_i};
  end

  always_ff @(posedge clk_i) begin
    if (receipt_valid_i) held_q <= receipt_i;
  end

  always_ff @(posedge clk_i) begin
    if (held_step_q[0]) credit_q <= held_q.marks ? ((held_q.bytes > 14'd1024) ? held_q.bytes : 14'd1024) :
        14'd0;
  end

  assign tallies_write         = tallies_index_valid;
  assign tallies_write_index   = tallies_index;
  assign tallies_next.asked    = held_q.highest ? held_q.ar : old.asked;
  assign tallies_next.unacked  = !due ? unacked[15:0] : 16'd0;
  assign tallies_next.received = old.received + {18'd0, held_q.bytes};
  assign old                   = held_q.opens ? 49'd255 : tallies_state;
  assign unacked               = {1'b0, old.unacked} + {3'd0, credit_q};
  assign due                   = held_q.urgent || (held_q.marks && ((old.asked && !held_q.highest) || (unacked
      >= {1'b0, ack_bytes_i})));

  always_ff @(posedge clk_i) begin
    if (held_step_q[1]) begin
      notice_q.due        <= due;
      notice_q.rcvd_bytes <= tallies_next.received[31:8];
    end
  end

  assign notice_o = notice_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= (|held_step_q) || tallies_busy;
  end

  assign busy_o     = busy_tap_q;
  assign clearing_o = tallies_clearing;

  uetnic_table_tallies u_tallies (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i (receipt_valid_i),
    .request_i       (receipt_i.index),
    .write_valid_i   (tallies_write),
    .write_i         (tallies_write_index),
    .write_state_i   (tallies_next),
    .index_valid_o   (tallies_index_valid),
    .index_o         (tallies_index),
    .state_o         (tallies_state),
    .clearing_o      (tallies_clearing),
    .busy_o          (tallies_busy)
  );

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(receipt_valid_i && held_step_q[0]))
        else $error("%m: packets came too close together");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{held_q};

endmodule
