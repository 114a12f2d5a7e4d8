// Code generated from dma/pushes.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Gathers the words of one push at a time, in any order. Its doorbell finds it whole if as many words came as
// the descriptor says, none of them twice, and none of another push in between. It is then held, so the next
// can gather. A push that goes no further is simply forgotten: its doorbell is an ordinary one too, and the
// work is in host memory.
module uetnic_ring_pushes (
  input  logic                      clk_i,
  input  logic                      rst_i,
  input  logic                      word_valid_i,
  input  uetnic_pkg::push_word_t    word_i,
  input  logic                      doorbell_valid_i,
  input  uetnic_pkg::doorbell_t     doorbell_i,
  input  logic [7:0]                pockets_i,
  input  logic                      next_i,
  input  logic                      claimed_i,
  input  logic                      fetched_i,
  input  uetnic_pkg::claim_t        claim_i,
  output logic                      whole_o,
  output logic                      entry_valid_o,
  output uetnic_pkg::posted_slot_t  entry_o,
  input  logic                      entry_ready_i,
  output logic                      slot_valid_o,
  output uetnic_pkg::record_claim_t slot_o,
  input  logic                      slot_ready_i,
  output logic                      pocket_word_valid_o,
  output uetnic_pkg::pocket_word_t  pocket_word_o,
  output logic                      pocketed_valid_o,
  output uetnic_pkg::pocketed_t     pocketed_o,
  output logic                      busy_o,
  output logic                      work_pushed_o
);

  logic                     held_q;
  logic [2:0]               held_pocket_q;
  // Words have come since their endpoint's last doorbell.
  logic                     open_q;
  uetnic_pkg::push_name_t   name_q;
  logic                     starts;
  logic [31:0]              seen_q;
  logic [3:0]               count_q;
  logic                     torn_q;
  logic                     describes;
  logic                     housed_q;
  logic [2:0]               pocket_q;
  logic [31:0]              word0_q;
  logic [31:0]              word1_q;
  logic [31:0]              word2_q;
  logic [31:0]              word3_q;
  logic [31:0]              word4_q;
  logic [31:0]              word5_q;
  logic [31:0]              word6_q;
  logic [31:0]              word7_q;
  logic [31:0]              word8_q;
  logic [31:0]              word9_q;
  logic [31:0]              word10_q;
  uetnic_pkg::push_word_t   datum_q;
  logic                     datum_valid_q;
  logic [3:0]               gathered_pushed;
  logic                     whole;
  logic                     follows;
  logic [31:0]              held_word0_q;
  logic [31:0]              held_word1_q;
  logic [31:0]              held_word2_q;
  logic [31:0]              held_word3_q;
  logic [31:0]              held_word4_q;
  logic [31:0]              held_word5_q;
  logic [31:0]              held_word6_q;
  logic [31:0]              held_word7_q;
  logic [31:0]              held_word8_q;
  logic [31:0]              held_word9_q;
  logic [31:0]              held_word10_q;
  // The words of data that are in the pocket.
  logic [15:0]              held_data_q;
  uetnic_pkg::posted_slot_t held_entry_q;
  logic                     entry_valid_q;
  logic                     slot_valid_q;
  logic                     entry_ready;
  uetnic_pkg::claim_t       claim_q;
  logic                     slot_ready;
  logic                     asking_q;
  logic                     due_q;
  logic [31:0]              held_length;
  logic                     held_inline;
  logic                     held_housed_q;
  logic                     complete_q;
  logic                     fills_q;
  logic                     work_pushed_tap_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) held_q <= 1'b0;
    else if (whole) held_q <= 1'b1;
    else if ((due_q && !next_i) || fetched_i || (slot_valid_q && slot_ready)) held_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (follows) held_pocket_q <= pocket_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) open_q <= 1'b0;
    else if (word_valid_i) open_q <= 1'b1;
    else if (doorbell_valid_i && (doorbell_i.endpoint == name_q.endpoint)) open_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (word_valid_i) name_q <= {word_i.endpoint, word_i.window};
  end

  assign starts = !(open_q && (name_q.endpoint == word_i.endpoint) && (name_q.window == word_i.window));

  always_ff @(posedge clk_i) begin
    if (word_valid_i) seen_q <= (!starts ? seen_q : 32'd0) | (32'd1 << word_i.index);
  end

  always_ff @(posedge clk_i) begin
    if (word_valid_i) count_q <= (!starts ? count_q : 4'd0) + {3'd0, describes};
  end

  always_ff @(posedge clk_i) begin
    if (word_valid_i) torn_q <= !starts && (torn_q || 1'(seen_q >> word_i.index));
  end

  assign describes = word_i.index < 5'd11;

  always_ff @(posedge clk_i) begin
    if (word_valid_i && starts) housed_q <= |(~(pockets_i | (held_q ? (8'd1 << held_pocket_q) : 8'd0)));
  end

  always_ff @(posedge clk_i) begin
    if (word_valid_i && starts) pocket_q <= {!(|uetnic_pkg::bits_3_0_of_8(~(pockets_i | (held_q ? (8'd1 <<
        held_pocket_q) : 8'd0)))), (|uetnic_pkg::bits_3_0_of_8(~(pockets_i | (held_q ? (8'd1 << held_pocket_q)
        : 8'd0)))) ? {!(|uetnic_pkg::bits_1_0_of_8(~(pockets_i | (held_q ? (8'd1 << held_pocket_q) : 8'd0)))),
        (|uetnic_pkg::bits_1_0_of_8(~(pockets_i | (held_q ? (8'd1 << held_pocket_q) : 8'd0)))) ?
        !(1'(~(pockets_i | (held_q ? (8'd1 << held_pocket_q) : 8'd0)))) : !(1'(~(pockets_i | (held_q ? (8'd1
        << held_pocket_q) : 8'd0)) >> 2))} : {!(|uetnic_pkg::bits_5_4_of_8(~(pockets_i | (held_q ? (8'd1 <<
        held_pocket_q) : 8'd0)))), (|uetnic_pkg::bits_5_4_of_8(~(pockets_i | (held_q ? (8'd1 << held_pocket_q)
        : 8'd0)))) ? !(1'(~(pockets_i | (held_q ? (8'd1 << held_pocket_q) : 8'd0)) >> 4)) : !(1'(~(pockets_i |
        (held_q ? (8'd1 << held_pocket_q) : 8'd0)) >> 6))}};
  end

  always_ff @(posedge clk_i) begin
    if (word_valid_i && (word_i.index == 5'd0)) word0_q <= word_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (word_valid_i && (word_i.index == 5'd1)) word1_q <= word_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (word_valid_i && (word_i.index == 5'd2)) word2_q <= word_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (word_valid_i && (word_i.index == 5'd3)) word3_q <= word_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (word_valid_i && (word_i.index == 5'd4)) word4_q <= word_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (word_valid_i && (word_i.index == 5'd5)) word5_q <= word_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (word_valid_i && (word_i.index == 5'd6)) word6_q <= word_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (word_valid_i && (word_i.index == 5'd7)) word7_q <= word_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (word_valid_i && (word_i.index == 5'd8)) word8_q <= word_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (word_valid_i && (word_i.index == 5'd9)) word9_q <= word_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (word_valid_i && (word_i.index == 5'd10)) word10_q <= word_i.value;
  end

  always_ff @(posedge clk_i) begin
    if (word_valid_i && word_i.index[4]) datum_q <= word_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) datum_valid_q <= 1'b0;
    else datum_valid_q <= word_valid_i && word_i.index[4];
  end

  assign gathered_pushed = word0_q[15:12];
  assign whole           = doorbell_valid_i && doorbell_i.pushed && ((name_q.endpoint == doorbell_i.endpoint)
      && (name_q.window == doorbell_i.posted[3:0])) && (open_q && !torn_q) && seen_q[0] && (count_q ==
      gathered_pushed) && !held_q;
  assign follows         = doorbell_valid_i && !held_q;

  always_ff @(posedge clk_i) begin
    if (follows && !seen_q[0]) held_word0_q <= 32'd0;
    else if (follows) held_word0_q <= word0_q;
  end

  always_ff @(posedge clk_i) begin
    if (follows && !seen_q[1]) held_word1_q <= 32'd0;
    else if (follows) held_word1_q <= word1_q;
  end

  always_ff @(posedge clk_i) begin
    if (follows && !seen_q[2]) held_word2_q <= 32'd0;
    else if (follows) held_word2_q <= word2_q;
  end

  always_ff @(posedge clk_i) begin
    if (follows && !seen_q[3]) held_word3_q <= 32'd0;
    else if (follows) held_word3_q <= word3_q;
  end

  always_ff @(posedge clk_i) begin
    if (follows && !seen_q[4]) held_word4_q <= 32'd0;
    else if (follows) held_word4_q <= word4_q;
  end

  always_ff @(posedge clk_i) begin
    if (follows && !seen_q[5]) held_word5_q <= 32'd0;
    else if (follows) held_word5_q <= word5_q;
  end

  always_ff @(posedge clk_i) begin
    if (follows && !seen_q[6]) held_word6_q <= 32'd0;
    else if (follows) held_word6_q <= word6_q;
  end

  always_ff @(posedge clk_i) begin
    if (follows && !seen_q[7]) held_word7_q <= 32'd0;
    else if (follows) held_word7_q <= word7_q;
  end

  always_ff @(posedge clk_i) begin
    if (follows && !seen_q[8]) held_word8_q <= 32'd0;
    else if (follows) held_word8_q <= word8_q;
  end

  always_ff @(posedge clk_i) begin
    if (follows && !seen_q[9]) held_word9_q <= 32'd0;
    else if (follows) held_word9_q <= word9_q;
  end

  always_ff @(posedge clk_i) begin
    if (follows && !seen_q[10]) held_word10_q <= 32'd0;
    else if (follows) held_word10_q <= word10_q;
  end

  always_ff @(posedge clk_i) begin
    if (follows) held_data_q <= housed_q ? seen_q[31:16] : 16'd0;
  end

  always_ff @(posedge clk_i) begin
    if (follows) begin
      held_entry_q.unread   <= 1'b0;
      held_entry_q.pushed   <= 1'b1;
      held_entry_q.endpoint <= doorbell_i.endpoint;
      held_entry_q.slot     <= {1'b0, doorbell_i.slot};
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) entry_valid_q <= 1'b0;
    else if (next_i) entry_valid_q <= 1'b1;
    else if (entry_ready) entry_valid_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) slot_valid_q <= 1'b0;
    else if (claimed_i) slot_valid_q <= 1'b1;
    else if (slot_ready) slot_valid_q <= 1'b0;
  end

  assign entry_ready = entry_ready_i;

  always_ff @(posedge clk_i) begin
    if (claimed_i) claim_q <= claim_i;
  end

  assign slot_ready = slot_ready_i;

  always_ff @(posedge clk_i) begin
    if (rst_i) asking_q <= 1'b0;
    else asking_q <= whole;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) due_q <= 1'b0;
    else due_q <= asking_q;
  end

  assign held_length = held_word1_q;
  assign held_inline = held_word0_q[8];

  always_ff @(posedge clk_i) begin
    if (follows) held_housed_q <= housed_q;
  end

  always_ff @(posedge clk_i) begin
    if (due_q) complete_q <= held_inline && !(|{(held_length[6:0] > 7'd60) && !held_data_q[15],
        (held_length[6:0] > 7'd56) && !held_data_q[14], (held_length[6:0] > 7'd52) && !held_data_q[13],
        (held_length[6:0] > 7'd48) && !held_data_q[12], (held_length[6:0] > 7'd44) && !held_data_q[11],
        (held_length[6:0] > 7'd40) && !held_data_q[10], (held_length[6:0] > 7'd36) && !held_data_q[9],
        (held_length[6:0] > 7'd32) && !held_data_q[8], (held_length[6:0] > 7'd28) && !held_data_q[7],
        (held_length[6:0] > 7'd24) && !held_data_q[6], (held_length[6:0] > 7'd20) && !held_data_q[5],
        (held_length[6:0] > 7'd16) && !held_data_q[4], (held_length[6:0] > 7'd12) && !held_data_q[3],
        (held_length[6:0] > 7'd8) && !held_data_q[2], (held_length[6:0] > 7'd4) && !held_data_q[1],
        (held_length[6:0] > 7'd0) && !held_data_q[0]}) && held_housed_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) fills_q <= 1'b0;
    else fills_q <= claimed_i && complete_q;
  end

  assign whole_o              = whole;
  assign entry_valid_o        = entry_valid_q;
  assign entry_o              = held_entry_q;
  assign slot_valid_o         = slot_valid_q;
  assign slot_o.meta          = claim_q;
  assign slot_o.failed        = 1'b0;
  assign slot_o.bytes         = {held_word10_q, held_word9_q, held_word8_q, held_word7_q, held_word6_q,
      held_word5_q, held_word4_q, held_word3_q, held_word2_q, held_word1_q, held_word0_q};
  assign pocket_word_valid_o  = datum_valid_q && housed_q;
  assign pocket_word_o.pocket = pocket_q;
  assign pocket_word_o.index  = datum_q.index[3:0];
  assign pocket_word_o.value  = datum_q.value;
  assign pocketed_valid_o     = fills_q;
  assign pocketed_o.pocket    = held_pocket_q;
  assign pocketed_o.slot      = claim_q.ticket.slot;

  always_ff @(posedge clk_i) begin
    if (rst_i) work_pushed_tap_q <= 1'b0;
    else work_pushed_tap_q <= slot_valid_q && slot_ready;
  end

  assign busy_o        = held_q;
  assign work_pushed_o = work_pushed_tap_q;

`ifndef SYNTHESIS
  logic entry_waited_q;
  logic slot_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) entry_waited_q <= 1'b0;
    else entry_waited_q <= entry_valid_q && !entry_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) slot_waited_q <= 1'b0;
    else slot_waited_q <= slot_valid_q && !slot_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!((next_i && !due_q) || ((claimed_i || fetched_i) && !held_q)))
        else $error("%m: a push that is not held was decided on");
      assert (!entry_waited_q || entry_valid_q)
        else $error("%m: entry was withdrawn before it was taken");
      assert (!slot_waited_q || slot_valid_q)
        else $error("%m: slot was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{doorbell_i, datum_q, held_length};

endmodule
