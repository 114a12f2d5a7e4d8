// Code generated from receiver/window.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Tracks which PSNs each PDC has received, in words of 64. The head word, which holds the oldest hole, is
// part of the PDC's state; the 16 after it are a ring in RAM. The state also says which of those are in use,
// so none is ever cleared, and which are full, so the head jumps over any number of them at once.
//
// A visit reads its PSN's word, writes it back, and reads the new head and the word after it from the even
// and odd banks. The state is written back in time for a visit four cycles later.
module uetnic_pds_window (
`ifndef SYNTHESIS
  output logic [10:0] probe_1_o,
`endif
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  visit_valid_i,
  input  uetnic_pkg::visit_t    visit_i,
  input  logic                  marks_i,
  output uetnic_pkg::frontier_t frontier_o,
  output uetnic_pkg::standing_t standing_o,
  output uetnic_pkg::coverage_t coverage_o,
  output logic                  busy_o,
  output logic                  clearing_o
);

  // Bit i is set i+1 cycles after a packet comes.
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
  logic [25:0]               gap;
  uetnic_pkg::survey_t       survey_q;
  logic                      passed;
  logic                      in_ring;
  logic [15:0]               slot;
  logic                      moves;
  logic [4:0]                steps;
  logic [63:0]               written_q;
  uetnic_pkg::marked_t       trial_q;
  uetnic_pkg::marked_t       chosen;
  uetnic_pkg::marked_t       loading_q;
  logic                      loading_valid_q;
  logic [63:0]               head;
  logic                      updates_q;
  uetnic_pkg::front_t        front_q;
  logic                      front_valid_q;
  logic [5:0]                hole;
  uetnic_pkg::coverage_t     coverage_q;
  logic                      windows_clearing;
  logic                      windows_busy;
  logic                      busy_tap_q;

  (* ram_style = "block" *) logic [63:0] even_words [8192];

  (* ram_style = "block" *) logic [63:0] odd_words [8192];

`ifndef SYNTHESIS
  logic [10:0] windows_probe_1;
`endif

  always_ff @(posedge clk_i) begin
    if (rst_i) held_step_q <= 4'd0;
    else held_step_q <= {held_step_q[2:0], visit_valid_i};
  end

  always_ff @(posedge clk_i) begin
    if (visit_valid_i) held_q <= visit_i;
  end

  assign own_bit                 = 64'd1 << held_q.psn[5:0];
  assign windows_write           = updates_q;
  assign windows_write_index     = windows_index;
  assign windows_next.top        = loading_q.state.top;
  assign windows_next.used       = loading_q.state.used;
  assign windows_next.full       = loading_q.state.full;
  assign windows_next.front.word = loading_q.state.front.word;
  assign windows_next.front.head = head;
  assign old.top                 = held_q.fresh ? held_q.start[11:0] : windows_state.top;
  assign old.used                = held_q.fresh ? 16'd0 : windows_state.used;
  assign old.full                = held_q.fresh ? 16'd0 : windows_state.full;
  assign old.front.word          = held_q.fresh ? held_q.start[31:6] : windows_state.front.word;
  assign old.front.head          = held_q.fresh ? ~(64'hffffffffffffffff << held_q.start[5:0]) :
      windows_state.front.head;
  assign head_word               = chosen.state.front.word[3:0];
  assign write                   = written_q;
  assign write_valid             = held_step_q[3] && marks_i && survey_q.in_ring;
  assign read_word               = held_step_q[0] ? held_q.psn[9:6] : head_word;

  always_ff @(posedge clk_i) begin
    if (held_step_q[0] || held_step_q[3]) even_q <= even_words[{held_q.index,
        uetnic_pkg::bits_3_1_of_4(read_word + 4'd1)}];
  end

  always_ff @(posedge clk_i) begin
    if (held_step_q[0] || held_step_q[3]) odd_q <= odd_words[{held_q.index, read_word[3:1]}];
  end

  assign word = held_q.psn[6] ? odd_q : even_q;
  assign gap  = held_q.psn[31:6] + ~old.front.word;

  always_ff @(posedge clk_i) begin
    if (held_step_q[1]) begin
      survey_q.stale      <= (&gap[25:8]) && !(&gap);
      survey_q.in_head    <= &gap;
      survey_q.in_ring    <= !(|gap[25:4]);
      survey_q.slot       <= gap[3:0];
      survey_q.used       <= 1'(old.used >> gap[3:0]);
      survey_q.head_bit   <= 1'(old.front.head >> held_q.psn[5:0]);
      survey_q.ring_bit   <= 1'(word >> held_q.psn[5:0]);
      survey_q.fills_head <= &(old.front.head | own_bit);
      survey_q.fills_ring <= &(word | own_bit);
      survey_q.leads      <= &(old.front.head | (64'hffffffffffffffff << held_q.psn[5:0]));
      survey_q.leaps      <= 1'({old.used[0] && (held_q.psn[6] ? even_q[0] : odd_q[0]), old.front.head[63:1]}
          >> held_q.psn[5:0]);
      survey_q.highest    <= !(1'((held_q.psn[11:0] - old.top) >> 11));
      survey_q.steps      <= {!(|uetnic_pkg::bits_7_0_of_16(~old.full)),
          (|uetnic_pkg::bits_7_0_of_16(~old.full)) ? {!(|uetnic_pkg::bits_3_0_of_16(~old.full)),
          (|uetnic_pkg::bits_3_0_of_16(~old.full)) ? {!(|uetnic_pkg::bits_1_0_of_16(~old.full)),
          (|uetnic_pkg::bits_1_0_of_16(~old.full)) ? !(1'(~old.full)) : !(1'(~old.full >> 2))} :
          {!(|uetnic_pkg::bits_5_4_of_16(~old.full)), (|uetnic_pkg::bits_5_4_of_16(~old.full)) ?
          !(1'(~old.full >> 4)) : !(1'(~old.full >> 6))}} : {!(|uetnic_pkg::bits_11_8_of_16(~old.full)),
          (|uetnic_pkg::bits_11_8_of_16(~old.full)) ? {!(|uetnic_pkg::bits_9_8_of_16(~old.full)),
          (|uetnic_pkg::bits_9_8_of_16(~old.full)) ? !(1'(~old.full >> 8)) : !(1'(~old.full >> 10))} :
          {!(|uetnic_pkg::bits_13_12_of_16(~old.full)), (|uetnic_pkg::bits_13_12_of_16(~old.full)) ?
          !(1'(~old.full >> 12)) : !(1'(~old.full >> 14))}}};
    end
  end

  assign passed  = survey_q.leads && survey_q.head_bit;
  assign in_ring = survey_q.in_ring && (!(&survey_q.slot) || passed);
  assign slot    = survey_q.in_ring ? (16'd1 << survey_q.slot) : 16'd0;
  assign moves   = survey_q.in_head && survey_q.fills_head;
  assign steps   = moves ? ({1'b0, survey_q.steps} + 5'd1) : 5'd0;

  always_ff @(posedge clk_i) begin
    if (held_step_q[2]) written_q <= (survey_q.used ? word : 64'd0) | own_bit;
  end

  always_ff @(posedge clk_i) begin
    if (held_step_q[2]) begin
      trial_q.moves            <= moves;
      trial_q.head_used        <= 1'(old.used >> survey_q.steps);
      trial_q.second           <= slot[0];
      trial_q.state.top        <= survey_q.highest ? (held_q.psn[11:0] + 12'd1) : old.top;
      trial_q.state.used       <= (old.used >> steps) | slot;
      trial_q.state.full       <= (old.full >> steps) | ((survey_q.used && survey_q.fills_ring) ? slot :
          16'd0);
      trial_q.state.front.word <= old.front.word + {21'd0, steps};
      trial_q.state.front.head <= old.front.head | (survey_q.in_head ? own_bit : 64'd0);
    end
  end

  assign chosen.moves     = marks_i && trial_q.moves;
  assign chosen.head_used = marks_i && trial_q.head_used;
  assign chosen.second    = marks_i && trial_q.second;
  assign chosen.state     = marks_i ? trial_q.state : old;

  always_ff @(posedge clk_i) begin
    if (held_step_q[3]) loading_q <= chosen;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) loading_valid_q <= 1'b0;
    else loading_valid_q <= held_step_q[3];
  end

  assign head = loading_q.moves ? (loading_q.head_used ? (loading_q.state.front.word[0] ? odd_q : even_q) :
      64'd0) : loading_q.state.front.head;

  always_ff @(posedge clk_i) begin
    if (rst_i) updates_q <= 1'b0;
    else updates_q <= held_step_q[3] && held_q.known;
  end

  always_ff @(posedge clk_i) begin
    if (loading_valid_q) begin
      front_q.word <= loading_q.state.front.word;
      front_q.bits <= {loading_q.second ? written_q : loading_q.state.used[0] ? (loading_q.state.front.word[0]
          ? even_q : odd_q) : 64'd0, head};
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) front_valid_q <= 1'b0;
    else front_valid_q <= loading_valid_q;
  end

  assign hole = {!(|uetnic_pkg::bits_31_0_of_64(~front_q.bits[63:0])),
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

  always_ff @(posedge clk_i) begin
    if (front_valid_q) begin
      coverage_q.gap_free <= {front_q.word, hole};
      coverage_q.sack     <= 64'(front_q.bits >> {hole[5:3], 3'd0});
    end
  end

  assign frontier_o           = windows_state.front;
  assign standing_o.in_window = in_ring || (survey_q.in_head && !passed);
  assign standing_o.received  = survey_q.stale || (survey_q.in_head && survey_q.head_bit) || (in_ring &&
      survey_q.used && survey_q.ring_bit);
  assign standing_o.next      = survey_q.in_head && survey_q.leads && !survey_q.head_bit;
  assign standing_o.leaps     = survey_q.leaps;
  assign standing_o.highest   = survey_q.highest;
  assign coverage_o           = coverage_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= (|held_step_q) || loading_valid_q || windows_busy;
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
`ifndef SYNTHESIS
    .probe_1_o (windows_probe_1),
`endif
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
  assign probe_1_o = windows_probe_1;

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(visit_valid_i && (|held_step_q[2:0])))
        else $error("%m: packets came too close together");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{held_q, windows_index_valid};

endmodule
