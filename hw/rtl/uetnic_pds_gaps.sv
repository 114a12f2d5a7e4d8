// Code generated from receiver/gaps.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Allows one NACK for each gap in a ROD PDC, and another when the PSNs start over, since the sender has then
// gone back and lost its first packet again.
module uetnic_pds_gaps (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  visit_valid_i,
  input  uetnic_pkg::visit_t    visit_i,
  input  uetnic_pkg::fate_w26_t fate_i,
  output logic                  news_o,
  output logic                  busy_o,
  output logic                  clearing_o
);

  // Bit i is set i+1 cycles after a packet comes.
  logic [3:0]         held_step_q;
  uetnic_pkg::visit_t held_q;
  logic               gaps_write;
  logic [9:0]         gaps_write_index;
  uetnic_pkg::gap_t   gaps_next;
  logic               gaps_index_valid;
  logic [9:0]         gaps_index;
  uetnic_pkg::gap_t   gaps_state;
  logic               told;
  logic               dropped;
  logic               news_q;
  logic               gaps_clearing;
  logic               gaps_busy;
  logic               busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) held_step_q <= 4'd0;
    else held_step_q <= {held_step_q[2:0], visit_valid_i};
  end

  always_ff @(posedge clk_i) begin
    if (visit_valid_i) held_q <= visit_i;
  end

  assign gaps_write        = held_step_q[3] && held_q.known;
  assign gaps_write_index  = gaps_index;
  assign gaps_next.told    = dropped || (told && !fate_i.marks);
  assign gaps_next.dropped = dropped ? held_q.psn[11:0] : gaps_state.dropped;
  assign told              = gaps_state.told && !held_q.fresh;
  assign dropped           = fate_i.early || fate_i.blocked;

  always_ff @(posedge clk_i) begin
    if (held_step_q[1]) news_q <= !told || !(1'((gaps_state.dropped - held_q.psn[11:0]) >> 11));
  end

  assign news_o = news_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= (|held_step_q) || gaps_busy;
  end

  assign busy_o     = busy_tap_q;
  assign clearing_o = gaps_clearing;

  uetnic_table_gaps u_gaps (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i (visit_valid_i),
    .request_i       (visit_i.index),
    .write_valid_i   (gaps_write),
    .write_i         (gaps_write_index),
    .write_state_i   (gaps_next),
    .index_valid_o   (gaps_index_valid),
    .index_o         (gaps_index),
    .state_o         (gaps_state),
    .clearing_o      (gaps_clearing),
    .busy_o          (gaps_busy)
  );

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(visit_valid_i && (|held_step_q[2:0])))
        else $error("%m: packets came too close together");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{fate_i, held_q, gaps_index_valid};

endmodule
