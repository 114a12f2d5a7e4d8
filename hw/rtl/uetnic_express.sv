// Code generated from sender/express.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Keeps the inline data of pushed work in pockets, and sends each such packet past the payload that others
// have prefetched. If one of those is of its own PDC, it takes their lane instead and reads its slot, so a
// PDC's packets leave in order. A pocket serves once: a resend reads the slot.
module uetnic_express (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        pocket_word_valid_i,
  input  uetnic_pkg::pocket_word_t    pocket_word_i,
  input  logic                        pocketed_valid_i,
  input  uetnic_pkg::pocketed_t       pocketed_i,
  input  logic                        released_slot_valid_i,
  input  logic [11:0]                 released_slot_i,
  input  logic                        cut_valid_i,
  input  uetnic_pkg::cut_t            cut_i,
  input  logic                        numbered_valid_i,
  input  uetnic_pkg::numbered_t       numbered_i,
  input  logic                        fresh_left_i,
  output logic                        takes_o,
  output logic [7:0]                  pockets_o,
  output logic                        packet_valid_o,
  output uetnic_pkg::fetched_packet_t packet_o,
  input  logic                        packet_ready_i,
  output logic                        beat_valid_o,
  output uetnic_pkg::beat_t           beat_o,
  input  logic                        beat_ready_i,
  output logic                        waiting_o,
  output logic                        payloads_pushed_o,
  output logic                        busy_o
);

  // A bit for each pocket that has the data of a slot.
  logic [7:0]               full_q;
  logic [11:0]              released_q;
  logic                     released_valid_q;
  logic [11:0]              slot_0_q;
  logic [11:0]              slot_1_q;
  logic [11:0]              slot_2_q;
  logic [11:0]              slot_3_q;
  logic [11:0]              slot_4_q;
  logic [11:0]              slot_5_q;
  logic [11:0]              slot_6_q;
  logic [11:0]              slot_7_q;
  logic [7:0]               found_q;
  logic                     room;
  logic                     takes;
  logic                     fresh_left_q;
  logic                     prefetching_inside;
  logic                     may_pass_q;
  logic                     parcels_out_valid;
  uetnic_pkg::parcel_w133_t parcels_out;
  logic                     parcels_out_ready;
  logic                     parcels_room;
  logic                     free;
  logic                     offered_ready;
  logic [2:0]               pocket_q;
  logic [3:0]               last_word_q;
  logic                     copying_q;
  logic                     showing_q;
  logic [3:0]               from_q;
  logic [3:0]               to_q;
  logic                     copied;
  logic [31:0]              word;
  logic [31:0]              ring_0_q;
  logic [31:0]              ring_1_q;
  logic [31:0]              ring_2_q;
  logic [31:0]              ring_3_q;
  logic [31:0]              ring_4_q;
  logic [31:0]              ring_5_q;
  logic [31:0]              ring_6_q;
  logic [31:0]              ring_7_q;
  logic [31:0]              ring_8_q;
  logic [31:0]              ring_9_q;
  logic [31:0]              ring_10_q;
  logic [31:0]              ring_11_q;
  logic [31:0]              ring_12_q;
  logic [31:0]              ring_13_q;
  logic [31:0]              ring_14_q;
  logic [31:0]              ring_15_q;
  logic                     shown;
  logic                     last_beat_q;
  logic                     beat_index_q;
  logic                     beat_ready;
  logic [7:0]               in_use;
  logic [3:0]               waiting_q;
  logic                     parcels_busy;
  logic                     payloads_pushed_tap_q;
  logic                     busy_tap_q;

  (* ram_style = "distributed" *) logic [31:0] words [128];

  always_ff @(posedge clk_i) begin
    if (rst_i) full_q <= 8'd0;
    else full_q <= (full_q & ~(((parcels_out_valid && free && offered_ready) ? (8'd1 << parcels_out.pocket) :
        8'd0) | {released_valid_q && (slot_7_q == released_q), released_valid_q && (slot_6_q == released_q),
        released_valid_q && (slot_5_q == released_q), released_valid_q && (slot_4_q == released_q),
        released_valid_q && (slot_3_q == released_q), released_valid_q && (slot_2_q == released_q),
        released_valid_q && (slot_1_q == released_q), released_valid_q && (slot_0_q == released_q)})) |
        {pocketed_valid_i && (pocketed_i.pocket == 3'd7), pocketed_valid_i && (pocketed_i.pocket == 3'd6),
        pocketed_valid_i && (pocketed_i.pocket == 3'd5), pocketed_valid_i && (pocketed_i.pocket == 3'd4),
        pocketed_valid_i && (pocketed_i.pocket == 3'd3), pocketed_valid_i && (pocketed_i.pocket == 3'd2),
        pocketed_valid_i && (pocketed_i.pocket == 3'd1), pocketed_valid_i && (pocketed_i.pocket == 3'd0)};
  end

  always_ff @(posedge clk_i) begin
    if (released_slot_valid_i) released_q <= released_slot_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) released_valid_q <= 1'b0;
    else released_valid_q <= released_slot_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (pocketed_valid_i && (pocketed_i.pocket == 3'd0)) slot_0_q <= pocketed_i.slot;
  end

  always_ff @(posedge clk_i) begin
    if (pocketed_valid_i && (pocketed_i.pocket == 3'd1)) slot_1_q <= pocketed_i.slot;
  end

  always_ff @(posedge clk_i) begin
    if (pocketed_valid_i && (pocketed_i.pocket == 3'd2)) slot_2_q <= pocketed_i.slot;
  end

  always_ff @(posedge clk_i) begin
    if (pocketed_valid_i && (pocketed_i.pocket == 3'd3)) slot_3_q <= pocketed_i.slot;
  end

  always_ff @(posedge clk_i) begin
    if (pocketed_valid_i && (pocketed_i.pocket == 3'd4)) slot_4_q <= pocketed_i.slot;
  end

  always_ff @(posedge clk_i) begin
    if (pocketed_valid_i && (pocketed_i.pocket == 3'd5)) slot_5_q <= pocketed_i.slot;
  end

  always_ff @(posedge clk_i) begin
    if (pocketed_valid_i && (pocketed_i.pocket == 3'd6)) slot_6_q <= pocketed_i.slot;
  end

  always_ff @(posedge clk_i) begin
    if (pocketed_valid_i && (pocketed_i.pocket == 3'd7)) slot_7_q <= pocketed_i.slot;
  end

  always_ff @(posedge clk_i) begin
    if (cut_valid_i) found_q <= !cut_i.piece.manner.response ? ({slot_7_q == cut_i.piece.ticket.slot, slot_6_q
        == cut_i.piece.ticket.slot, slot_5_q == cut_i.piece.ticket.slot, slot_4_q == cut_i.piece.ticket.slot,
        slot_3_q == cut_i.piece.ticket.slot, slot_2_q == cut_i.piece.ticket.slot, slot_1_q ==
        cut_i.piece.ticket.slot, slot_0_q == cut_i.piece.ticket.slot} & full_q) : 8'd0;
  end

  assign room  = parcels_room;
  assign takes = numbered_valid_i && !numbered_i.void_ && room && may_pass_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) fresh_left_q <= 1'b0;
    else fresh_left_q <= fresh_left_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) may_pass_q <= 1'b0;
    else may_pass_q <= (|found_q) && !prefetching_inside;
  end

  assign parcels_out_ready = offered_ready && free;
  assign free              = !(copying_q || showing_q);
  assign offered_ready     = packet_ready_i;

  always_ff @(posedge clk_i) begin
    if (parcels_out_valid && free && offered_ready) pocket_q <= parcels_out.pocket;
  end

  always_ff @(posedge clk_i) begin
    if (parcels_out_valid && free && offered_ready) last_word_q <= (|parcels_out.packet.piece.length[6:0]) ?
        uetnic_pkg::bits_5_2_of_7(parcels_out.packet.piece.length[6:0] - 7'd1) : 4'd0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) copying_q <= 1'b0;
    else if (parcels_out_valid && free && offered_ready) copying_q <= 1'b1;
    else if (copied) copying_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) showing_q <= 1'b0;
    else if (copied) showing_q <= 1'b1;
    else if (shown && (beat_index_q == last_beat_q)) showing_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (parcels_out_valid && free && offered_ready) from_q <= 4'd0;
    else if (copying_q) from_q <= from_q + 4'd1;
  end

  always_ff @(posedge clk_i) begin
    if (parcels_out_valid && free && offered_ready) to_q <= parcels_out.packet.piece.manner.headroom[5:2];
    else if (copying_q) to_q <= to_q + 4'd1;
  end

  assign copied = copying_q && (from_q == last_word_q);
  assign word   = words[{pocket_q, from_q}];

  always_ff @(posedge clk_i) begin
    if (copying_q && (to_q == 4'd0)) ring_0_q <= word;
  end

  always_ff @(posedge clk_i) begin
    if (copying_q && (to_q == 4'd1)) ring_1_q <= word;
  end

  always_ff @(posedge clk_i) begin
    if (copying_q && (to_q == 4'd2)) ring_2_q <= word;
  end

  always_ff @(posedge clk_i) begin
    if (copying_q && (to_q == 4'd3)) ring_3_q <= word;
  end

  always_ff @(posedge clk_i) begin
    if (copying_q && (to_q == 4'd4)) ring_4_q <= word;
  end

  always_ff @(posedge clk_i) begin
    if (copying_q && (to_q == 4'd5)) ring_5_q <= word;
  end

  always_ff @(posedge clk_i) begin
    if (copying_q && (to_q == 4'd6)) ring_6_q <= word;
  end

  always_ff @(posedge clk_i) begin
    if (copying_q && (to_q == 4'd7)) ring_7_q <= word;
  end

  always_ff @(posedge clk_i) begin
    if (copying_q && (to_q == 4'd8)) ring_8_q <= word;
  end

  always_ff @(posedge clk_i) begin
    if (copying_q && (to_q == 4'd9)) ring_9_q <= word;
  end

  always_ff @(posedge clk_i) begin
    if (copying_q && (to_q == 4'd10)) ring_10_q <= word;
  end

  always_ff @(posedge clk_i) begin
    if (copying_q && (to_q == 4'd11)) ring_11_q <= word;
  end

  always_ff @(posedge clk_i) begin
    if (copying_q && (to_q == 4'd12)) ring_12_q <= word;
  end

  always_ff @(posedge clk_i) begin
    if (copying_q && (to_q == 4'd13)) ring_13_q <= word;
  end

  always_ff @(posedge clk_i) begin
    if (copying_q && (to_q == 4'd14)) ring_14_q <= word;
  end

  always_ff @(posedge clk_i) begin
    if (copying_q && (to_q == 4'hf)) ring_15_q <= word;
  end

  assign shown = showing_q && beat_ready;

  always_ff @(posedge clk_i) begin
    if (parcels_out_valid && free && offered_ready) last_beat_q <= 1'((parcels_out.packet.piece.length[6:0] +
        {1'b0, parcels_out.packet.piece.manner.headroom} - 7'd1) >> 6);
  end

  always_ff @(posedge clk_i) begin
    if (parcels_out_valid && free && offered_ready) beat_index_q <= 1'b0;
    else if (shown) beat_index_q <= beat_index_q + 1'b1;
  end

  assign beat_ready = beat_ready_i;
  assign in_use     = full_q | {copying_q && (pocket_q == 3'd7), copying_q && (pocket_q == 3'd6), copying_q &&
      (pocket_q == 3'd5), copying_q && (pocket_q == 3'd4), copying_q && (pocket_q == 3'd3), copying_q &&
      (pocket_q == 3'd2), copying_q && (pocket_q == 3'd1), copying_q && (pocket_q == 3'd0)};

  always_ff @(posedge clk_i) begin
    if (rst_i) waiting_q <= 4'd0;
    else if (takes ^ (parcels_out_valid && free && offered_ready)) waiting_q <= waiting_q +
        ((parcels_out_valid && free && offered_ready) ? 4'hf : 4'd1);
  end

  assign takes_o         = takes;
  assign pockets_o       = in_use;
  assign packet_valid_o  = parcels_out_valid && free;
  assign packet_o.meta   = parcels_out.packet;
  assign packet_o.failed = 1'b0;
  assign beat_valid_o    = showing_q;
  assign beat_o.last     = beat_index_q == last_beat_q;
  assign beat_o.data     = beat_index_q ? {ring_15_q, ring_14_q, ring_13_q, ring_12_q, ring_11_q, ring_10_q,
      ring_9_q, ring_8_q, ring_7_q, ring_6_q, ring_5_q, ring_4_q, ring_3_q, ring_2_q, ring_1_q, ring_0_q} :
      {ring_15_q, ring_14_q, ring_13_q, ring_12_q, ring_11_q, ring_10_q, ring_9_q, ring_8_q, ring_7_q,
      ring_6_q, ring_5_q, ring_4_q, ring_3_q, ring_2_q, ring_1_q, ring_0_q};
  assign waiting_o       = |waiting_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) payloads_pushed_tap_q <= 1'b0;
    else payloads_pushed_tap_q <= takes;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= !free || parcels_busy;
  end

  assign payloads_pushed_o = payloads_pushed_tap_q;
  assign busy_o            = busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (pocket_word_valid_i) words[{pocket_word_i.pocket, pocket_word_i.index}] <= pocket_word_i.value;
  end

  uetnic_roster_prefetching u_prefetching (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .enters_valid_i (numbered_valid_i && !numbered_i.void_ && !takes),
    .enters_i       (numbered_i.packet.pdc),
    .leaves_i       (fresh_left_q),
    .asks_valid_i   (cut_valid_i),
    .asks_i         (cut_i.owner.pdc),
    .inside_o       (prefetching_inside)
  );

  uetnic_fifo_parcels u_parcels (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (takes),
    .in_i        ({!(|found_q[3:0]), (|found_q[3:0]) ? {!(|found_q[1:0]), (|found_q[1:0]) ? !found_q[0] :
        !found_q[2]} : {!(|found_q[5:4]), (|found_q[5:4]) ? !found_q[4] : !found_q[6]}, numbered_i.packet}),
    .out_valid_o (parcels_out_valid),
    .out_o       (parcels_out),
    .out_ready_i (parcels_out_ready),
    .room_o      (parcels_room),
    .busy_o      (parcels_busy)
  );

`ifndef SYNTHESIS
  logic cut_1_q;
  logic cut_2_q;
  logic cut_3_q;
  logic packet_waited_q;
  logic beat_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) cut_1_q <= 1'b0;
    else cut_1_q <= cut_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) cut_2_q <= 1'b0;
    else cut_2_q <= cut_1_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) cut_3_q <= 1'b0;
    else cut_3_q <= cut_2_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) packet_waited_q <= 1'b0;
    else packet_waited_q <= parcels_out_valid && free && !offered_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) beat_waited_q <= 1'b0;
    else beat_waited_q <= showing_q && !beat_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(numbered_valid_i ^ cut_3_q))
        else $error("%m: a packet was not numbered three cycles after its cut");
      assert (!(pocket_word_valid_i && 1'(in_use >> pocket_word_i.pocket)))
        else $error("%m: a pocket in use was written");
      assert (!packet_waited_q || (parcels_out_valid && free))
        else $error("%m: packet was withdrawn before it was taken");
      assert (!beat_waited_q || showing_q)
        else $error("%m: beat was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{cut_i, numbered_i};

endmodule
