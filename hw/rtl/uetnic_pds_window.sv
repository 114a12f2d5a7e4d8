// Code generated from receiver/window.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Tracks which PSNs each PDC has received, in words of 64. The head word, which holds the oldest hole, is
// part of the PDC's state; the 16 after it are a ring in RAM. The state also says which of those are in use,
// so none is ever cleared, and which are full, so the head jumps over any number of them at once.
//
// A visit reads its PSN's word, writes it back, and then reads the new head and the word after it from the
// even and odd banks. The state is written back in time for a visit four cycles later.
module uetnic_pds_window (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  visit_valid_i,
  input  uetnic_pkg::visit_t    visit_i,
  output logic                  standing_valid_o,
  output uetnic_pkg::standing_t standing_o,
  output logic                  coverage_valid_o,
  output uetnic_pkg::coverage_t coverage_o,
  output logic                  busy_o,
  output logic                  clearing_o
);

  // Bit i is set i+1 cycles after held_q loads.
  logic [3:0]                held_step_q;
  uetnic_pkg::visit_t        held_q;
  logic [63:0]               own_bit;
  logic                      windows_write;
  logic [9:0]                windows_write_index;
  uetnic_pkg::window_state_t windows_next;
  logic                      windows_index_valid;
  logic [9:0]                windows_index;
  uetnic_pkg::window_state_t windows_state;
  uetnic_pkg::window_state_t old;
  logic [3:0]                head_word;
  logic [63:0]               write;
  logic                      write_valid;
  logic [3:0]                read_word;
  logic [63:0]               even_q;
  logic [63:0]               odd_q;
  logic [63:0]               word;
  logic [25:0]               psn_gap;
  logic [25:0]               cleared_gap;
  uetnic_pkg::survey_t       survey_q;
  logic                      in_ring;
  logic                      in_window;
  uetnic_pkg::standing_t     standing_q;
  logic                      standing_valid_q;
  logic                      seen;
  logic                      clears;
  logic [63:0]               cleared_bits;
  logic [15:0]               slot;
  uetnic_pkg::window_state_t set;
  logic                      clears_ring;
  uetnic_pkg::marked_t       marked_q;
  logic [4:0]                steps;
  uetnic_pkg::moved_t        moved_q;
  logic                      moved_valid_q;
  logic [63:0]               head;
  uetnic_pkg::front_t        front_q;
  logic                      front_valid_q;
  logic [5:0]                hole;
  logic                      complete;
  uetnic_pkg::coverage_t     coverage_q;
  logic                      coverage_valid_q;
  logic                      windows_clearing;
  logic                      windows_busy;
  logic                      busy_tap_q;

  (* ram_style = "block" *) logic [63:0] even_words [8192];

  (* ram_style = "block" *) logic [63:0] odd_words [8192];

  always_ff @(posedge clk_i) begin
    if (rst_i) held_step_q <= 4'd0;
    else held_step_q <= {held_step_q[2:0], visit_valid_i};
  end

  always_ff @(posedge clk_i) begin
    if (visit_valid_i) held_q <= visit_i;
  end

  assign own_bit             = 64'd1 << held_q.psn[5:0];
  assign windows_write       = moved_valid_q && moved_q.updates;
  assign windows_write_index = windows_index;
  assign windows_next.word   = moved_q.state.word;
  assign windows_next.top    = moved_q.state.top;
  assign windows_next.used   = moved_q.state.used;
  assign windows_next.full   = moved_q.state.full;
  assign windows_next.head   = head;
  assign old.word            = held_q.opens ? held_q.start[31:6] : windows_state.word;
  assign old.top             = held_q.opens ? held_q.start[11:0] : windows_state.top;
  assign old.used            = held_q.opens ? 16'd0 : windows_state.used;
  assign old.full            = held_q.opens ? 16'd0 : windows_state.full;
  assign old.head            = held_q.opens ? ~(64'hffffffffffffffff << held_q.start[5:0]) :
      windows_state.head;
  assign head_word           = marked_q.state.word[3:0] + steps[3:0];
  assign write               = (survey_q.used ? word : 64'd0) | own_bit;
  assign write_valid         = held_step_q[2] && held_q.accept && in_ring;
  assign read_word           = held_step_q[0] ? held_q.psn[9:6] : head_word;

  always_ff @(posedge clk_i) begin
    if (held_step_q[0] || held_step_q[3]) even_q <= even_words[{held_q.index,
        uetnic_pkg::bits_3_1_of_4(read_word + 4'd1)}];
  end

  always_ff @(posedge clk_i) begin
    if (held_step_q[0] || held_step_q[3]) odd_q <= odd_words[{held_q.index, read_word[3:1]}];
  end

  assign word        = held_q.psn[6] ? odd_q : even_q;
  assign psn_gap     = held_q.psn[31:6] + ~old.word;
  assign cleared_gap = held_q.cleared[31:6] + ~old.word;

  always_ff @(posedge clk_i) begin
    if (held_step_q[1]) begin
      survey_q.psn.stale       <= (&psn_gap[25:8]) && !(&psn_gap);
      survey_q.psn.in_head     <= &psn_gap;
      survey_q.psn.in_ring     <= !(|psn_gap[25:4]);
      survey_q.psn.slot        <= psn_gap[3:0];
      survey_q.cleared.stale   <= (&cleared_gap[25:8]) && !(&cleared_gap);
      survey_q.cleared.in_head <= &cleared_gap;
      survey_q.cleared.in_ring <= !(|cleared_gap[25:4]);
      survey_q.cleared.slot    <= cleared_gap[3:0];
      survey_q.used            <= 1'(old.used >> psn_gap[3:0]);
      survey_q.in_head         <= 1'(old.head >> held_q.psn[5:0]);
      survey_q.in_ring         <= 1'(word >> held_q.psn[5:0]);
      survey_q.fills           <= &(word | own_bit);
      survey_q.passed          <= &(old.head | ((64'hffffffffffffffff << 1) << held_q.psn[5:0]));
      survey_q.highest         <= !(1'((held_q.psn[11:0] - old.top) >> 11));
      survey_q.clear_seen      <= !(1'((old.top - held_q.cleared[11:0]) >> 11));
    end
  end

  assign in_ring   = survey_q.psn.in_ring && (!(&survey_q.psn.slot) || survey_q.passed);
  assign in_window = in_ring || (survey_q.psn.in_head && !survey_q.passed);

  always_ff @(posedge clk_i) begin
    if (held_step_q[2]) begin
      standing_q.in_window <= in_window;
      standing_q.received  <= survey_q.psn.stale || (survey_q.psn.in_head && survey_q.in_head) || (in_ring &&
          survey_q.used && survey_q.in_ring);
      standing_q.highest   <= survey_q.highest;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) standing_valid_q <= 1'b0;
    else standing_valid_q <= held_step_q[2];
  end

  assign seen         = held_q.request && in_window;
  assign clears       = held_q.clears && (survey_q.clear_seen || seen);
  assign cleared_bits = ~(64'hffffffffffffffff << held_q.cleared[5:0]);
  assign slot         = (held_q.accept && in_ring) ? (16'd1 << survey_q.psn.slot) : 16'd0;
  assign set.word     = old.word;
  assign set.top      = (seen && survey_q.highest) ? (held_q.psn[11:0] + 12'd1) : old.top;
  assign set.used     = old.used | slot;
  assign set.full     = old.full | ((survey_q.used && survey_q.fills) ? slot : 16'd0);
  assign set.head     = old.head | ((held_q.accept && survey_q.psn.in_head) ? own_bit : 64'd0) | ((clears &&
      survey_q.cleared.in_head) ? cleared_bits : 64'd0);
  assign clears_ring  = clears && survey_q.cleared.in_ring;

  always_ff @(posedge clk_i) begin
    if (held_step_q[2]) begin
      marked_q.moves   <= clears_ring || (&set.head);
      marked_q.slot    <= {!(|uetnic_pkg::bits_7_0_of_16(~(set.full | (clears_ring ? ~(16'hffff <<
          survey_q.cleared.slot) : 16'd0)))), (|uetnic_pkg::bits_7_0_of_16(~(set.full | (clears_ring ?
          ~(16'hffff << survey_q.cleared.slot) : 16'd0)))) ? {!(|uetnic_pkg::bits_3_0_of_16(~(set.full |
          (clears_ring ? ~(16'hffff << survey_q.cleared.slot) : 16'd0)))),
          (|uetnic_pkg::bits_3_0_of_16(~(set.full | (clears_ring ? ~(16'hffff << survey_q.cleared.slot) :
          16'd0)))) ? {!(|uetnic_pkg::bits_1_0_of_16(~(set.full | (clears_ring ? ~(16'hffff <<
          survey_q.cleared.slot) : 16'd0)))), (|uetnic_pkg::bits_1_0_of_16(~(set.full | (clears_ring ?
          ~(16'hffff << survey_q.cleared.slot) : 16'd0)))) ? !(1'(~(set.full | (clears_ring ? ~(16'hffff <<
          survey_q.cleared.slot) : 16'd0)))) : !(1'(~(set.full | (clears_ring ? ~(16'hffff <<
          survey_q.cleared.slot) : 16'd0)) >> 2))} : {!(|uetnic_pkg::bits_5_4_of_16(~(set.full | (clears_ring
          ? ~(16'hffff << survey_q.cleared.slot) : 16'd0)))), (|uetnic_pkg::bits_5_4_of_16(~(set.full |
          (clears_ring ? ~(16'hffff << survey_q.cleared.slot) : 16'd0)))) ? !(1'(~(set.full | (clears_ring ?
          ~(16'hffff << survey_q.cleared.slot) : 16'd0)) >> 4)) : !(1'(~(set.full | (clears_ring ? ~(16'hffff
          << survey_q.cleared.slot) : 16'd0)) >> 6))}} : {!(|uetnic_pkg::bits_11_8_of_16(~(set.full |
          (clears_ring ? ~(16'hffff << survey_q.cleared.slot) : 16'd0)))),
          (|uetnic_pkg::bits_11_8_of_16(~(set.full | (clears_ring ? ~(16'hffff << survey_q.cleared.slot) :
          16'd0)))) ? {!(|uetnic_pkg::bits_9_8_of_16(~(set.full | (clears_ring ? ~(16'hffff <<
          survey_q.cleared.slot) : 16'd0)))), (|uetnic_pkg::bits_9_8_of_16(~(set.full | (clears_ring ?
          ~(16'hffff << survey_q.cleared.slot) : 16'd0)))) ? !(1'(~(set.full | (clears_ring ? ~(16'hffff <<
          survey_q.cleared.slot) : 16'd0)) >> 8)) : !(1'(~(set.full | (clears_ring ? ~(16'hffff <<
          survey_q.cleared.slot) : 16'd0)) >> 10))} : {!(|uetnic_pkg::bits_13_12_of_16(~(set.full |
          (clears_ring ? ~(16'hffff << survey_q.cleared.slot) : 16'd0)))),
          (|uetnic_pkg::bits_13_12_of_16(~(set.full | (clears_ring ? ~(16'hffff << survey_q.cleared.slot) :
          16'd0)))) ? !(1'(~(set.full | (clears_ring ? ~(16'hffff << survey_q.cleared.slot) : 16'd0)) >> 12))
          : !(1'(~(set.full | (clears_ring ? ~(16'hffff << survey_q.cleared.slot) : 16'd0)) >> 14))}}};
      marked_q.cleared <= clears_ring;
      marked_q.state   <= set;
    end
  end

  assign steps = marked_q.moves ? ({1'b0, marked_q.slot} + 5'd1) : 5'd0;

  always_ff @(posedge clk_i) begin
    if (held_step_q[3]) begin
      moved_q.updates    <= held_q.updates;
      moved_q.moves      <= marked_q.moves;
      moved_q.head_used  <= 1'(marked_q.state.used >> marked_q.slot);
      moved_q.cleared    <= (marked_q.cleared && (marked_q.slot == survey_q.cleared.slot)) ?
          held_q.cleared[5:0] : 6'd0;
      moved_q.state.word <= marked_q.state.word + {21'd0, steps};
      moved_q.state.top  <= marked_q.state.top;
      moved_q.state.used <= marked_q.state.used >> steps;
      moved_q.state.full <= marked_q.state.full >> steps;
      moved_q.state.head <= marked_q.state.head;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) moved_valid_q <= 1'b0;
    else moved_valid_q <= held_step_q[3];
  end

  assign head             = moved_q.moves ? ((moved_q.head_used ? (moved_q.state.word[0] ? odd_q : even_q) :
      64'd0) | ~(64'hffffffffffffffff << moved_q.cleared)) : moved_q.state.head;
  assign standing_valid_o = standing_valid_q;
  assign standing_o       = standing_q;

  always_ff @(posedge clk_i) begin
    if (moved_valid_q) begin
      front_q.word <= moved_q.state.word;
      front_q.bits <= {moved_q.state.used[0] ? (moved_q.state.word[0] ? even_q : odd_q) : 64'd0, head};
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) front_valid_q <= 1'b0;
    else front_valid_q <= moved_valid_q;
  end

  assign hole     = {!(|uetnic_pkg::bits_31_0_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_31_0_of_64(~front_q.bits[63:0])) ?
      {!(|uetnic_pkg::bits_15_0_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_15_0_of_64(~front_q.bits[63:0])) ?
      {!(|uetnic_pkg::bits_7_0_of_64(~front_q.bits[63:0])), (|uetnic_pkg::bits_7_0_of_64(~front_q.bits[63:0]))
      ? {!(|uetnic_pkg::bits_3_0_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_3_0_of_64(~front_q.bits[63:0])) ?
      {!(|uetnic_pkg::bits_1_0_of_64(~front_q.bits[63:0])), (|uetnic_pkg::bits_1_0_of_64(~front_q.bits[63:0]))
      ? !(1'(~front_q.bits[63:0])) : !(1'(~front_q.bits[63:0] >> 2))} :
      {!(|uetnic_pkg::bits_5_4_of_64(~front_q.bits[63:0])), (|uetnic_pkg::bits_5_4_of_64(~front_q.bits[63:0]))
      ? !(1'(~front_q.bits[63:0] >> 4)) : !(1'(~front_q.bits[63:0] >> 6))}} :
      {!(|uetnic_pkg::bits_11_8_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_11_8_of_64(~front_q.bits[63:0])) ?
      {!(|uetnic_pkg::bits_9_8_of_64(~front_q.bits[63:0])), (|uetnic_pkg::bits_9_8_of_64(~front_q.bits[63:0]))
      ? !(1'(~front_q.bits[63:0] >> 8)) : !(1'(~front_q.bits[63:0] >> 10))} :
      {!(|uetnic_pkg::bits_13_12_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_13_12_of_64(~front_q.bits[63:0])) ? !(1'(~front_q.bits[63:0] >> 12)) :
      !(1'(~front_q.bits[63:0] >> 14))}}} : {!(|uetnic_pkg::bits_23_16_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_23_16_of_64(~front_q.bits[63:0])) ?
      {!(|uetnic_pkg::bits_19_16_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_19_16_of_64(~front_q.bits[63:0])) ?
      {!(|uetnic_pkg::bits_17_16_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_17_16_of_64(~front_q.bits[63:0])) ? !(1'(~front_q.bits[63:0] >> 16)) :
      !(1'(~front_q.bits[63:0] >> 18))} : {!(|uetnic_pkg::bits_21_20_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_21_20_of_64(~front_q.bits[63:0])) ? !(1'(~front_q.bits[63:0] >> 20)) :
      !(1'(~front_q.bits[63:0] >> 22))}} : {!(|uetnic_pkg::bits_27_24_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_27_24_of_64(~front_q.bits[63:0])) ?
      {!(|uetnic_pkg::bits_25_24_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_25_24_of_64(~front_q.bits[63:0])) ? !(1'(~front_q.bits[63:0] >> 24)) :
      !(1'(~front_q.bits[63:0] >> 26))} : {!(|uetnic_pkg::bits_29_28_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_29_28_of_64(~front_q.bits[63:0])) ? !(1'(~front_q.bits[63:0] >> 28)) :
      !(1'(~front_q.bits[63:0] >> 30))}}}} : {!(|uetnic_pkg::bits_47_32_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_47_32_of_64(~front_q.bits[63:0])) ?
      {!(|uetnic_pkg::bits_39_32_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_39_32_of_64(~front_q.bits[63:0])) ?
      {!(|uetnic_pkg::bits_35_32_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_35_32_of_64(~front_q.bits[63:0])) ?
      {!(|uetnic_pkg::bits_33_32_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_33_32_of_64(~front_q.bits[63:0])) ? !(1'(~front_q.bits[63:0] >> 32)) :
      !(1'(~front_q.bits[63:0] >> 34))} : {!(|uetnic_pkg::bits_37_36_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_37_36_of_64(~front_q.bits[63:0])) ? !(1'(~front_q.bits[63:0] >> 36)) :
      !(1'(~front_q.bits[63:0] >> 38))}} : {!(|uetnic_pkg::bits_43_40_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_43_40_of_64(~front_q.bits[63:0])) ?
      {!(|uetnic_pkg::bits_41_40_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_41_40_of_64(~front_q.bits[63:0])) ? !(1'(~front_q.bits[63:0] >> 40)) :
      !(1'(~front_q.bits[63:0] >> 42))} : {!(|uetnic_pkg::bits_45_44_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_45_44_of_64(~front_q.bits[63:0])) ? !(1'(~front_q.bits[63:0] >> 44)) :
      !(1'(~front_q.bits[63:0] >> 46))}}} : {!(|uetnic_pkg::bits_55_48_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_55_48_of_64(~front_q.bits[63:0])) ?
      {!(|uetnic_pkg::bits_51_48_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_51_48_of_64(~front_q.bits[63:0])) ?
      {!(|uetnic_pkg::bits_49_48_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_49_48_of_64(~front_q.bits[63:0])) ? !(1'(~front_q.bits[63:0] >> 48)) :
      !(1'(~front_q.bits[63:0] >> 50))} : {!(|uetnic_pkg::bits_53_52_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_53_52_of_64(~front_q.bits[63:0])) ? !(1'(~front_q.bits[63:0] >> 52)) :
      !(1'(~front_q.bits[63:0] >> 54))}} : {!(|uetnic_pkg::bits_59_56_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_59_56_of_64(~front_q.bits[63:0])) ?
      {!(|uetnic_pkg::bits_57_56_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_57_56_of_64(~front_q.bits[63:0])) ? !(1'(~front_q.bits[63:0] >> 56)) :
      !(1'(~front_q.bits[63:0] >> 58))} : {!(|uetnic_pkg::bits_61_60_of_64(~front_q.bits[63:0])),
      (|uetnic_pkg::bits_61_60_of_64(~front_q.bits[63:0])) ? !(1'(~front_q.bits[63:0] >> 60)) :
      !(1'(~front_q.bits[63:0] >> 62))}}}}};
  assign complete = &front_q.bits[63:0];

  always_ff @(posedge clk_i) begin
    if (front_valid_q) begin
      coverage_q.next <= complete ? {front_q.word + 26'd1, 6'd0} : {front_q.word, hole};
      coverage_q.sack <= complete ? front_q.bits[127:64] : uetnic_pkg::bits_63_0_of_128(front_q.bits >>
          {hole[5:3], 3'd0});
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) coverage_valid_q <= 1'b0;
    else coverage_valid_q <= front_valid_q;
  end

  assign coverage_valid_o = coverage_valid_q;
  assign coverage_o       = coverage_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= (|held_step_q) || moved_valid_q || windows_busy;
  end

  assign busy_o     = busy_tap_q;
  assign clearing_o = windows_clearing;

  always_ff @(posedge clk_i) begin
    if (write_valid && !held_q.psn[6]) even_words[{held_q.index, held_q.psn[9:7]}] <= write;
  end

  always_ff @(posedge clk_i) begin
    if (write_valid && held_q.psn[6]) odd_words[{held_q.index, held_q.psn[9:7]}] <= write;
  end

  uetnic_table_windows u_windows (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i (visit_valid_i),
    .request_i       (visit_i.index),
    .write_valid_i   (windows_write),
    .write_i         (windows_write_index),
    .write_state_i   (windows_next),
    .index_valid_o   (windows_index_valid),
    .index_o         (windows_index),
    .state_o         (windows_state),
    .clearing_o      (windows_clearing),
    .busy_o          (windows_busy)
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
  assign unused_bits = ^{windows_index_valid, survey_q};

endmodule
