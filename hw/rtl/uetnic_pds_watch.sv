// Code generated from receiver/watch.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// The host holds an event until the gap-free PSN has passed its message. A PDC is watched until that is so
// for the highest PSN that raised one, or until that message is refused, after which its sender may cut it
// short.
module uetnic_pds_watch (
  input  logic                     clk_i,
  input  logic                     rst_i,
  input  logic                     visit_valid_i,
  input  uetnic_pkg::visit_t       visit_i,
  input  uetnic_pkg::frontier_t    frontier_i,
  input  uetnic_pkg::fate_w26_t    fate_i,
  input  uetnic_pkg::post_t        post_i,
  output logic [3:0]               watcher_o,
  output uetnic_pkg::sighting_w6_t sighting_o,
  output logic                     busy_o,
  output logic                     clearing_o
);

  // Bit i is set i+1 cycles after a packet comes.
  logic [3:0]               held_step_q;
  uetnic_pkg::visit_t       held_q;
  uetnic_pkg::post_t        post_q;
  logic [23:0]              own_last_q;
  logic                     vigils_write;
  logic [9:0]               vigils_write_index;
  uetnic_pkg::vigil_t       vigils_next;
  logic                     vigils_index_valid;
  logic [9:0]               vigils_index;
  uetnic_pkg::vigil_t       vigils_state;
  uetnic_pkg::sighting_w6_t sighting_q;
  logic                     vigils_clearing;
  logic                     vigils_busy;
  logic                     busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) held_step_q <= 4'd0;
    else held_step_q <= {held_step_q[2:0], visit_valid_i};
  end

  always_ff @(posedge clk_i) begin
    if (visit_valid_i) held_q <= visit_i;
  end

  always_ff @(posedge clk_i) begin
    if (visit_valid_i) post_q <= post_i;
  end

  always_ff @(posedge clk_i) begin
    if (held_step_q[0]) own_last_q <= held_q.psn[23:0] + {2'd0, post_q.first ? post_q.after : 22'd0};
  end

  assign vigils_write        = held_step_q[3] && held_q.known;
  assign vigils_write_index  = vigils_index;
  assign vigils_next.active  = (fate_i.posts && (!sighting_q.watched || sighting_q.later)) ||
      (sighting_q.watched && !(fate_i.refused && fate_i.next && sighting_q.later && !post_q.first));
  assign vigils_next.watcher = (fate_i.posts && (!sighting_q.watched || sighting_q.later)) ? post_q.endpoint :
      vigils_state.watcher;
  assign vigils_next.poster  = (fate_i.posts && (!sighting_q.watched || sighting_q.later)) ? held_q.psn[23:0]
      : vigils_state.poster;
  assign vigils_next.last    = (fate_i.posts && (!sighting_q.watched || sighting_q.later)) ?
      ((sighting_q.watched && !(post_q.first || sighting_q.beyond)) ? vigils_state.last : own_last_q) :
      (fate_i.posts && sighting_q.own && sighting_q.outlasts) ? own_last_q : vigils_state.last;

  always_ff @(posedge clk_i) begin
    if (held_step_q[1]) begin
      sighting_q.watched  <= held_q.known && !held_q.fresh && vigils_state.active &&
          !(1'((vigils_state.last[23:6] - frontier_i.word[17:0]) >> 17) || ((vigils_state.last[23:6] ==
          frontier_i.word[17:0]) && (&(frontier_i.head | ((64'hffffffffffffffff << 1) <<
          vigils_state.last[5:0])))));
      sighting_q.own      <= vigils_state.watcher == post_q.endpoint;
      sighting_q.later    <= !(1'((held_q.psn[23:0] - vigils_state.poster) >> 23));
      sighting_q.ends     <= held_q.psn[23:0] == vigils_state.last;
      sighting_q.beyond   <= !(1'((held_q.psn[23:0] - vigils_state.last) >> 23));
      sighting_q.outlasts <= !(1'((own_last_q - vigils_state.last) >> 23));
    end
  end

  assign watcher_o  = vigils_state.watcher;
  assign sighting_o = sighting_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= (|held_step_q) || vigils_busy;
  end

  assign busy_o     = busy_tap_q;
  assign clearing_o = vigils_clearing;

  uetnic_table_vigils u_vigils (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i (visit_valid_i),
    .request_i       (visit_i.index),
    .write_valid_i   (vigils_write),
    .write_i         (vigils_write_index),
    .write_state_i   (vigils_next),
    .index_valid_o   (vigils_index_valid),
    .index_o         (vigils_index),
    .state_o         (vigils_state),
    .clearing_o      (vigils_clearing),
    .busy_o          (vigils_busy)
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
  assign unused_bits = ^{frontier_i, fate_i, held_q, vigils_index_valid};

endmodule
