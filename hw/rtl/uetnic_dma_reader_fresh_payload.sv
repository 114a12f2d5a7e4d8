// Code generated from dma/reader.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Fetches host memory into a ring buffer, and plays it out in order. Each fetch has whole beats of the
// buffer, and the shell's engine aligns the data behind room for the headers.
module uetnic_dma_reader_fresh_payload (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        dma_status_valid_i,
  input  uetnic_pkg::status_t         dma_status_i,
  output logic                        dma_desc_valid_o,
  output uetnic_pkg::descriptor_t     dma_desc_o,
  input  logic                        dma_desc_ready_i,
  input  logic                        dma_ram_write0_valid_i,
  input  uetnic_pkg::ram_write_t      dma_ram_write0_i,
  input  logic                        dma_ram_write1_valid_i,
  input  uetnic_pkg::ram_write_t      dma_ram_write1_i,
  input  logic                        fetch_valid_i,
  input  uetnic_pkg::load_packet_t    fetch_i,
  output logic                        fetch_ready_o,
  output logic                        done_valid_o,
  output uetnic_pkg::fetched_packet_t done_o,
  input  logic                        done_ready_i,
  output logic                        beats_valid_o,
  output uetnic_pkg::beat_t           beats_o,
  input  logic                        beats_ready_i,
  output logic                        arriving_o,
  output logic                        busy_o,
  output logic                        clearing_o
);

  uetnic_pkg::descriptor_t              dma_desc;
  logic                                 dma_desc_valid;
  logic                                 dma_desc_ready;
  logic                                 fetch_ready;
  logic                                 held_valid_q;
  uetnic_pkg::sized_fetch_packet_w225_t held_q;
  logic                                 held_ready;
  logic                                 issued_q;
  logic                                 ledger_room;
  logic [7:0]                           ledger_tag;
  logic                                 ledger_ended;
  logic                                 ledger_done_valid;
  uetnic_pkg::outcome_packet_t          ledger_done;
  logic                                 ledger_done_ready;
  // Where the next fetch starts.
  logic [8:0]                           first_beat_q;
  logic [8:0]                           last_beat;
  logic                                 last_beats_out_valid;
  logic [8:0]                           last_beats_out;
  logic                                 last_beats_out_ready;
  logic                                 last_beats_room;
  // Fetches that have ended and still have beats in the RAM.
  logic [8:0]                           landed_q;
  logic [8:0]                           next_beat_q;
  logic                                 readable;
  logic                                 at_last;
  logic                                 read_ready;
  logic [63:0]                          word0_bank0_q;
  logic [63:0]                          word0_bank1_q;
  logic [63:0]                          word0_bank2_q;
  logic [63:0]                          word0_bank3_q;
  logic [63:0]                          word0_bank4_q;
  logic [63:0]                          word0_bank5_q;
  logic [63:0]                          word0_bank6_q;
  logic [63:0]                          word0_bank7_q;
  logic [63:0]                          word1_bank0_q;
  logic [63:0]                          word1_bank1_q;
  logic [63:0]                          word1_bank2_q;
  logic [63:0]                          word1_bank3_q;
  logic [63:0]                          word1_bank4_q;
  logic [63:0]                          word1_bank5_q;
  logic [63:0]                          word1_bank6_q;
  logic [63:0]                          word1_bank7_q;
  logic                                 shown_valid_q;
  uetnic_pkg::reading_w2_t              shown_q;
  logic                                 shown_ready;
  logic                                 beat_valid_q;
  uetnic_pkg::beat_t                    beat_q;
  logic                                 beat_ready;
  logic                                 freed_q;
  logic [9:0]                           free_beats_q;
  logic                                 may_issue;
  logic                                 offer_ready;
  logic                                 written_q;
  logic                                 ledger_clearing;
  logic                                 ledger_busy;
  logic                                 last_beats_busy;
  logic                                 busy_tap_q;

  (* ram_style = "block" *) logic [63:0] segment0_bank0 [256];

  (* ram_style = "block" *) logic [63:0] segment0_bank1 [256];

  (* ram_style = "block" *) logic [63:0] segment0_bank2 [256];

  (* ram_style = "block" *) logic [63:0] segment0_bank3 [256];

  (* ram_style = "block" *) logic [63:0] segment0_bank4 [256];

  (* ram_style = "block" *) logic [63:0] segment0_bank5 [256];

  (* ram_style = "block" *) logic [63:0] segment0_bank6 [256];

  (* ram_style = "block" *) logic [63:0] segment0_bank7 [256];

  (* ram_style = "block" *) logic [63:0] segment1_bank0 [256];

  (* ram_style = "block" *) logic [63:0] segment1_bank1 [256];

  (* ram_style = "block" *) logic [63:0] segment1_bank2 [256];

  (* ram_style = "block" *) logic [63:0] segment1_bank3 [256];

  (* ram_style = "block" *) logic [63:0] segment1_bank4 [256];

  (* ram_style = "block" *) logic [63:0] segment1_bank5 [256];

  (* ram_style = "block" *) logic [63:0] segment1_bank6 [256];

  (* ram_style = "block" *) logic [63:0] segment1_bank7 [256];

  assign dma_desc.tag          = {3'd0, ledger_tag};
  assign dma_desc.length       = {2'd0, held_q.transfer.length};
  assign dma_desc.ram_address  = {2'd0, first_beat_q, held_q.headroom};
  assign dma_desc.host_address = held_q.transfer.host_address;
  assign dma_desc_valid        = held_valid_q && may_issue && !held_q.transfer.empty;
  assign dma_desc_ready        = dma_desc_ready_i;
  assign dma_desc_valid_o      = dma_desc_valid;
  assign dma_desc_o            = dma_desc;
  assign fetch_ready           = !held_valid_q;
  assign fetch_ready_o         = fetch_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) held_valid_q <= 1'b0;
    else held_valid_q <= held_valid_q ? !held_ready : fetch_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (fetch_valid_i && fetch_ready) begin
      held_q.transfer.meta         <= fetch_i.meta;
      held_q.transfer.empty        <= !(|fetch_i.length);
      held_q.transfer.length       <= fetch_i.length;
      held_q.transfer.host_address <= fetch_i.address;
      held_q.headroom              <= fetch_i.headroom;
      held_q.further               <= ((|fetch_i.length) || (|fetch_i.headroom)) ?
          uetnic_pkg::bits_15_6_of_16({2'd0, fetch_i.length} + {{9{uetnic_pkg::bit_6_of_7({1'b0,
          fetch_i.headroom} - 7'd1)}}, {1'b0, fetch_i.headroom} - 7'd1}) : 10'd0;
    end
  end

  assign held_ready = may_issue && (held_q.transfer.empty || offer_ready);

  always_ff @(posedge clk_i) begin
    if (rst_i) issued_q <= 1'b0;
    else issued_q <= held_valid_q && held_ready;
  end

  assign ledger_done_ready = done_ready_i;

  always_ff @(posedge clk_i) begin
    if (rst_i) first_beat_q <= 9'd0;
    else if (issued_q) first_beat_q <= last_beat + 9'd1;
  end

  assign last_beat            = first_beat_q + held_q.further[8:0];
  assign last_beats_out_ready = readable && read_ready && at_last;

  always_ff @(posedge clk_i) begin
    if (rst_i) landed_q <= 9'd0;
    else landed_q <= (ledger_ended ^ last_beats_out_ready) ? (ledger_ended ? (landed_q + 9'd1) : (landed_q -
        9'd1)) : landed_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) next_beat_q <= 9'd0;
    else if (readable && read_ready) next_beat_q <= next_beat_q + 9'd1;
  end

  assign readable   = last_beats_out_valid && (|landed_q);
  assign at_last    = next_beat_q == last_beats_out;
  assign read_ready = !shown_valid_q || shown_ready;

  always_ff @(posedge clk_i) begin
    if (readable && read_ready && (next_beat_q[0] == 1'b0)) word0_bank0_q <= segment0_bank0[next_beat_q[8:1]];
  end

  always_ff @(posedge clk_i) begin
    if (readable && read_ready && (next_beat_q[0] == 1'b0)) word0_bank1_q <= segment0_bank1[next_beat_q[8:1]];
  end

  always_ff @(posedge clk_i) begin
    if (readable && read_ready && (next_beat_q[0] == 1'b0)) word0_bank2_q <= segment0_bank2[next_beat_q[8:1]];
  end

  always_ff @(posedge clk_i) begin
    if (readable && read_ready && (next_beat_q[0] == 1'b0)) word0_bank3_q <= segment0_bank3[next_beat_q[8:1]];
  end

  always_ff @(posedge clk_i) begin
    if (readable && read_ready && (next_beat_q[0] == 1'b0)) word0_bank4_q <= segment0_bank4[next_beat_q[8:1]];
  end

  always_ff @(posedge clk_i) begin
    if (readable && read_ready && (next_beat_q[0] == 1'b0)) word0_bank5_q <= segment0_bank5[next_beat_q[8:1]];
  end

  always_ff @(posedge clk_i) begin
    if (readable && read_ready && (next_beat_q[0] == 1'b0)) word0_bank6_q <= segment0_bank6[next_beat_q[8:1]];
  end

  always_ff @(posedge clk_i) begin
    if (readable && read_ready && (next_beat_q[0] == 1'b0)) word0_bank7_q <= segment0_bank7[next_beat_q[8:1]];
  end

  always_ff @(posedge clk_i) begin
    if (readable && read_ready && (next_beat_q[0] == 1'b1)) word1_bank0_q <= segment1_bank0[next_beat_q[8:1]];
  end

  always_ff @(posedge clk_i) begin
    if (readable && read_ready && (next_beat_q[0] == 1'b1)) word1_bank1_q <= segment1_bank1[next_beat_q[8:1]];
  end

  always_ff @(posedge clk_i) begin
    if (readable && read_ready && (next_beat_q[0] == 1'b1)) word1_bank2_q <= segment1_bank2[next_beat_q[8:1]];
  end

  always_ff @(posedge clk_i) begin
    if (readable && read_ready && (next_beat_q[0] == 1'b1)) word1_bank3_q <= segment1_bank3[next_beat_q[8:1]];
  end

  always_ff @(posedge clk_i) begin
    if (readable && read_ready && (next_beat_q[0] == 1'b1)) word1_bank4_q <= segment1_bank4[next_beat_q[8:1]];
  end

  always_ff @(posedge clk_i) begin
    if (readable && read_ready && (next_beat_q[0] == 1'b1)) word1_bank5_q <= segment1_bank5[next_beat_q[8:1]];
  end

  always_ff @(posedge clk_i) begin
    if (readable && read_ready && (next_beat_q[0] == 1'b1)) word1_bank6_q <= segment1_bank6[next_beat_q[8:1]];
  end

  always_ff @(posedge clk_i) begin
    if (readable && read_ready && (next_beat_q[0] == 1'b1)) word1_bank7_q <= segment1_bank7[next_beat_q[8:1]];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) shown_valid_q <= 1'b0;
    else if (read_ready) shown_valid_q <= readable;
  end

  always_ff @(posedge clk_i) begin
    if (readable && read_ready) begin
      shown_q.last   <= at_last;
      shown_q.column <= next_beat_q[0];
    end
  end

  assign shown_ready = !beat_valid_q || beat_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) beat_valid_q <= 1'b0;
    else if (shown_ready) beat_valid_q <= shown_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (shown_valid_q && shown_ready) begin
      beat_q.last <= shown_q.last;
      beat_q.data <= shown_q.column ? {word1_bank7_q, word1_bank6_q, word1_bank5_q, word1_bank4_q,
          word1_bank3_q, word1_bank2_q, word1_bank1_q, word1_bank0_q} : {word0_bank7_q, word0_bank6_q,
          word0_bank5_q, word0_bank4_q, word0_bank3_q, word0_bank2_q, word0_bank1_q, word0_bank0_q};
    end
  end

  assign beat_ready = beats_ready_i;

  always_ff @(posedge clk_i) begin
    if (rst_i) freed_q <= 1'b0;
    else freed_q <= readable && read_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) free_beats_q <= 10'd512;
    else free_beats_q <= free_beats_q + (issued_q ? ~{1'b0, held_q.further[8:0]} : 10'd0) + {9'd0, freed_q};
  end

  assign may_issue   = last_beats_room && (free_beats_q > {1'b0, held_q.further[8:0]}) && ledger_room;
  assign offer_ready = dma_desc_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) written_q <= 1'b0;
    else if (ledger_done_valid && ledger_done_ready) written_q <= 1'b0;
    else if (dma_ram_write0_valid_i || dma_ram_write1_valid_i) written_q <= 1'b1;
  end

  assign done_valid_o  = ledger_done_valid;
  assign done_o        = ledger_done;
  assign beats_valid_o = beat_valid_q;
  assign beats_o       = beat_q;
  assign arriving_o    = written_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= held_valid_q || shown_valid_q || beat_valid_q || ledger_busy || last_beats_busy;
  end

  assign busy_o     = busy_tap_q;
  assign clearing_o = ledger_clearing;

  always_ff @(posedge clk_i) begin
    if (dma_ram_write0_valid_i) begin
      if (dma_ram_write0_i.lanes[0]) segment0_bank0[dma_ram_write0_i.row[7:0]][7:0]   <=
          dma_ram_write0_i.data[7:0];
      if (dma_ram_write0_i.lanes[1]) segment0_bank0[dma_ram_write0_i.row[7:0]][15:8]  <=
          dma_ram_write0_i.data[15:8];
      if (dma_ram_write0_i.lanes[2]) segment0_bank0[dma_ram_write0_i.row[7:0]][23:16] <=
          dma_ram_write0_i.data[23:16];
      if (dma_ram_write0_i.lanes[3]) segment0_bank0[dma_ram_write0_i.row[7:0]][31:24] <=
          dma_ram_write0_i.data[31:24];
      if (dma_ram_write0_i.lanes[4]) segment0_bank0[dma_ram_write0_i.row[7:0]][39:32] <=
          dma_ram_write0_i.data[39:32];
      if (dma_ram_write0_i.lanes[5]) segment0_bank0[dma_ram_write0_i.row[7:0]][47:40] <=
          dma_ram_write0_i.data[47:40];
      if (dma_ram_write0_i.lanes[6]) segment0_bank0[dma_ram_write0_i.row[7:0]][55:48] <=
          dma_ram_write0_i.data[55:48];
      if (dma_ram_write0_i.lanes[7]) segment0_bank0[dma_ram_write0_i.row[7:0]][63:56] <=
          dma_ram_write0_i.data[63:56];
    end
  end

  always_ff @(posedge clk_i) begin
    if (dma_ram_write0_valid_i) begin
      if (dma_ram_write0_i.lanes[8])  segment0_bank1[dma_ram_write0_i.row[7:0]][7:0]   <=
          dma_ram_write0_i.data[71:64];
      if (dma_ram_write0_i.lanes[9])  segment0_bank1[dma_ram_write0_i.row[7:0]][15:8]  <=
          dma_ram_write0_i.data[79:72];
      if (dma_ram_write0_i.lanes[10]) segment0_bank1[dma_ram_write0_i.row[7:0]][23:16] <=
          dma_ram_write0_i.data[87:80];
      if (dma_ram_write0_i.lanes[11]) segment0_bank1[dma_ram_write0_i.row[7:0]][31:24] <=
          dma_ram_write0_i.data[95:88];
      if (dma_ram_write0_i.lanes[12]) segment0_bank1[dma_ram_write0_i.row[7:0]][39:32] <=
          dma_ram_write0_i.data[103:96];
      if (dma_ram_write0_i.lanes[13]) segment0_bank1[dma_ram_write0_i.row[7:0]][47:40] <=
          dma_ram_write0_i.data[111:104];
      if (dma_ram_write0_i.lanes[14]) segment0_bank1[dma_ram_write0_i.row[7:0]][55:48] <=
          dma_ram_write0_i.data[119:112];
      if (dma_ram_write0_i.lanes[15]) segment0_bank1[dma_ram_write0_i.row[7:0]][63:56] <=
          dma_ram_write0_i.data[127:120];
    end
  end

  always_ff @(posedge clk_i) begin
    if (dma_ram_write0_valid_i) begin
      if (dma_ram_write0_i.lanes[16]) segment0_bank2[dma_ram_write0_i.row[7:0]][7:0]   <=
          dma_ram_write0_i.data[135:128];
      if (dma_ram_write0_i.lanes[17]) segment0_bank2[dma_ram_write0_i.row[7:0]][15:8]  <=
          dma_ram_write0_i.data[143:136];
      if (dma_ram_write0_i.lanes[18]) segment0_bank2[dma_ram_write0_i.row[7:0]][23:16] <=
          dma_ram_write0_i.data[151:144];
      if (dma_ram_write0_i.lanes[19]) segment0_bank2[dma_ram_write0_i.row[7:0]][31:24] <=
          dma_ram_write0_i.data[159:152];
      if (dma_ram_write0_i.lanes[20]) segment0_bank2[dma_ram_write0_i.row[7:0]][39:32] <=
          dma_ram_write0_i.data[167:160];
      if (dma_ram_write0_i.lanes[21]) segment0_bank2[dma_ram_write0_i.row[7:0]][47:40] <=
          dma_ram_write0_i.data[175:168];
      if (dma_ram_write0_i.lanes[22]) segment0_bank2[dma_ram_write0_i.row[7:0]][55:48] <=
          dma_ram_write0_i.data[183:176];
      if (dma_ram_write0_i.lanes[23]) segment0_bank2[dma_ram_write0_i.row[7:0]][63:56] <=
          dma_ram_write0_i.data[191:184];
    end
  end

  always_ff @(posedge clk_i) begin
    if (dma_ram_write0_valid_i) begin
      if (dma_ram_write0_i.lanes[24]) segment0_bank3[dma_ram_write0_i.row[7:0]][7:0]   <=
          dma_ram_write0_i.data[199:192];
      if (dma_ram_write0_i.lanes[25]) segment0_bank3[dma_ram_write0_i.row[7:0]][15:8]  <=
          dma_ram_write0_i.data[207:200];
      if (dma_ram_write0_i.lanes[26]) segment0_bank3[dma_ram_write0_i.row[7:0]][23:16] <=
          dma_ram_write0_i.data[215:208];
      if (dma_ram_write0_i.lanes[27]) segment0_bank3[dma_ram_write0_i.row[7:0]][31:24] <=
          dma_ram_write0_i.data[223:216];
      if (dma_ram_write0_i.lanes[28]) segment0_bank3[dma_ram_write0_i.row[7:0]][39:32] <=
          dma_ram_write0_i.data[231:224];
      if (dma_ram_write0_i.lanes[29]) segment0_bank3[dma_ram_write0_i.row[7:0]][47:40] <=
          dma_ram_write0_i.data[239:232];
      if (dma_ram_write0_i.lanes[30]) segment0_bank3[dma_ram_write0_i.row[7:0]][55:48] <=
          dma_ram_write0_i.data[247:240];
      if (dma_ram_write0_i.lanes[31]) segment0_bank3[dma_ram_write0_i.row[7:0]][63:56] <=
          dma_ram_write0_i.data[255:248];
    end
  end

  always_ff @(posedge clk_i) begin
    if (dma_ram_write0_valid_i) begin
      if (dma_ram_write0_i.lanes[32]) segment0_bank4[dma_ram_write0_i.row[7:0]][7:0]   <=
          dma_ram_write0_i.data[263:256];
      if (dma_ram_write0_i.lanes[33]) segment0_bank4[dma_ram_write0_i.row[7:0]][15:8]  <=
          dma_ram_write0_i.data[271:264];
      if (dma_ram_write0_i.lanes[34]) segment0_bank4[dma_ram_write0_i.row[7:0]][23:16] <=
          dma_ram_write0_i.data[279:272];
      if (dma_ram_write0_i.lanes[35]) segment0_bank4[dma_ram_write0_i.row[7:0]][31:24] <=
          dma_ram_write0_i.data[287:280];
      if (dma_ram_write0_i.lanes[36]) segment0_bank4[dma_ram_write0_i.row[7:0]][39:32] <=
          dma_ram_write0_i.data[295:288];
      if (dma_ram_write0_i.lanes[37]) segment0_bank4[dma_ram_write0_i.row[7:0]][47:40] <=
          dma_ram_write0_i.data[303:296];
      if (dma_ram_write0_i.lanes[38]) segment0_bank4[dma_ram_write0_i.row[7:0]][55:48] <=
          dma_ram_write0_i.data[311:304];
      if (dma_ram_write0_i.lanes[39]) segment0_bank4[dma_ram_write0_i.row[7:0]][63:56] <=
          dma_ram_write0_i.data[319:312];
    end
  end

  always_ff @(posedge clk_i) begin
    if (dma_ram_write0_valid_i) begin
      if (dma_ram_write0_i.lanes[40]) segment0_bank5[dma_ram_write0_i.row[7:0]][7:0]   <=
          dma_ram_write0_i.data[327:320];
      if (dma_ram_write0_i.lanes[41]) segment0_bank5[dma_ram_write0_i.row[7:0]][15:8]  <=
          dma_ram_write0_i.data[335:328];
      if (dma_ram_write0_i.lanes[42]) segment0_bank5[dma_ram_write0_i.row[7:0]][23:16] <=
          dma_ram_write0_i.data[343:336];
      if (dma_ram_write0_i.lanes[43]) segment0_bank5[dma_ram_write0_i.row[7:0]][31:24] <=
          dma_ram_write0_i.data[351:344];
      if (dma_ram_write0_i.lanes[44]) segment0_bank5[dma_ram_write0_i.row[7:0]][39:32] <=
          dma_ram_write0_i.data[359:352];
      if (dma_ram_write0_i.lanes[45]) segment0_bank5[dma_ram_write0_i.row[7:0]][47:40] <=
          dma_ram_write0_i.data[367:360];
      if (dma_ram_write0_i.lanes[46]) segment0_bank5[dma_ram_write0_i.row[7:0]][55:48] <=
          dma_ram_write0_i.data[375:368];
      if (dma_ram_write0_i.lanes[47]) segment0_bank5[dma_ram_write0_i.row[7:0]][63:56] <=
          dma_ram_write0_i.data[383:376];
    end
  end

  always_ff @(posedge clk_i) begin
    if (dma_ram_write0_valid_i) begin
      if (dma_ram_write0_i.lanes[48]) segment0_bank6[dma_ram_write0_i.row[7:0]][7:0]   <=
          dma_ram_write0_i.data[391:384];
      if (dma_ram_write0_i.lanes[49]) segment0_bank6[dma_ram_write0_i.row[7:0]][15:8]  <=
          dma_ram_write0_i.data[399:392];
      if (dma_ram_write0_i.lanes[50]) segment0_bank6[dma_ram_write0_i.row[7:0]][23:16] <=
          dma_ram_write0_i.data[407:400];
      if (dma_ram_write0_i.lanes[51]) segment0_bank6[dma_ram_write0_i.row[7:0]][31:24] <=
          dma_ram_write0_i.data[415:408];
      if (dma_ram_write0_i.lanes[52]) segment0_bank6[dma_ram_write0_i.row[7:0]][39:32] <=
          dma_ram_write0_i.data[423:416];
      if (dma_ram_write0_i.lanes[53]) segment0_bank6[dma_ram_write0_i.row[7:0]][47:40] <=
          dma_ram_write0_i.data[431:424];
      if (dma_ram_write0_i.lanes[54]) segment0_bank6[dma_ram_write0_i.row[7:0]][55:48] <=
          dma_ram_write0_i.data[439:432];
      if (dma_ram_write0_i.lanes[55]) segment0_bank6[dma_ram_write0_i.row[7:0]][63:56] <=
          dma_ram_write0_i.data[447:440];
    end
  end

  always_ff @(posedge clk_i) begin
    if (dma_ram_write0_valid_i) begin
      if (dma_ram_write0_i.lanes[56]) segment0_bank7[dma_ram_write0_i.row[7:0]][7:0]   <=
          dma_ram_write0_i.data[455:448];
      if (dma_ram_write0_i.lanes[57]) segment0_bank7[dma_ram_write0_i.row[7:0]][15:8]  <=
          dma_ram_write0_i.data[463:456];
      if (dma_ram_write0_i.lanes[58]) segment0_bank7[dma_ram_write0_i.row[7:0]][23:16] <=
          dma_ram_write0_i.data[471:464];
      if (dma_ram_write0_i.lanes[59]) segment0_bank7[dma_ram_write0_i.row[7:0]][31:24] <=
          dma_ram_write0_i.data[479:472];
      if (dma_ram_write0_i.lanes[60]) segment0_bank7[dma_ram_write0_i.row[7:0]][39:32] <=
          dma_ram_write0_i.data[487:480];
      if (dma_ram_write0_i.lanes[61]) segment0_bank7[dma_ram_write0_i.row[7:0]][47:40] <=
          dma_ram_write0_i.data[495:488];
      if (dma_ram_write0_i.lanes[62]) segment0_bank7[dma_ram_write0_i.row[7:0]][55:48] <=
          dma_ram_write0_i.data[503:496];
      if (dma_ram_write0_i.lanes[63]) segment0_bank7[dma_ram_write0_i.row[7:0]][63:56] <=
          dma_ram_write0_i.data[511:504];
    end
  end

  always_ff @(posedge clk_i) begin
    if (dma_ram_write1_valid_i) begin
      if (dma_ram_write1_i.lanes[0]) segment1_bank0[dma_ram_write1_i.row[7:0]][7:0]   <=
          dma_ram_write1_i.data[7:0];
      if (dma_ram_write1_i.lanes[1]) segment1_bank0[dma_ram_write1_i.row[7:0]][15:8]  <=
          dma_ram_write1_i.data[15:8];
      if (dma_ram_write1_i.lanes[2]) segment1_bank0[dma_ram_write1_i.row[7:0]][23:16] <=
          dma_ram_write1_i.data[23:16];
      if (dma_ram_write1_i.lanes[3]) segment1_bank0[dma_ram_write1_i.row[7:0]][31:24] <=
          dma_ram_write1_i.data[31:24];
      if (dma_ram_write1_i.lanes[4]) segment1_bank0[dma_ram_write1_i.row[7:0]][39:32] <=
          dma_ram_write1_i.data[39:32];
      if (dma_ram_write1_i.lanes[5]) segment1_bank0[dma_ram_write1_i.row[7:0]][47:40] <=
          dma_ram_write1_i.data[47:40];
      if (dma_ram_write1_i.lanes[6]) segment1_bank0[dma_ram_write1_i.row[7:0]][55:48] <=
          dma_ram_write1_i.data[55:48];
      if (dma_ram_write1_i.lanes[7]) segment1_bank0[dma_ram_write1_i.row[7:0]][63:56] <=
          dma_ram_write1_i.data[63:56];
    end
  end

  always_ff @(posedge clk_i) begin
    if (dma_ram_write1_valid_i) begin
      if (dma_ram_write1_i.lanes[8])  segment1_bank1[dma_ram_write1_i.row[7:0]][7:0]   <=
          dma_ram_write1_i.data[71:64];
      if (dma_ram_write1_i.lanes[9])  segment1_bank1[dma_ram_write1_i.row[7:0]][15:8]  <=
          dma_ram_write1_i.data[79:72];
      if (dma_ram_write1_i.lanes[10]) segment1_bank1[dma_ram_write1_i.row[7:0]][23:16] <=
          dma_ram_write1_i.data[87:80];
      if (dma_ram_write1_i.lanes[11]) segment1_bank1[dma_ram_write1_i.row[7:0]][31:24] <=
          dma_ram_write1_i.data[95:88];
      if (dma_ram_write1_i.lanes[12]) segment1_bank1[dma_ram_write1_i.row[7:0]][39:32] <=
          dma_ram_write1_i.data[103:96];
      if (dma_ram_write1_i.lanes[13]) segment1_bank1[dma_ram_write1_i.row[7:0]][47:40] <=
          dma_ram_write1_i.data[111:104];
      if (dma_ram_write1_i.lanes[14]) segment1_bank1[dma_ram_write1_i.row[7:0]][55:48] <=
          dma_ram_write1_i.data[119:112];
      if (dma_ram_write1_i.lanes[15]) segment1_bank1[dma_ram_write1_i.row[7:0]][63:56] <=
          dma_ram_write1_i.data[127:120];
    end
  end

  always_ff @(posedge clk_i) begin
    if (dma_ram_write1_valid_i) begin
      if (dma_ram_write1_i.lanes[16]) segment1_bank2[dma_ram_write1_i.row[7:0]][7:0]   <=
          dma_ram_write1_i.data[135:128];
      if (dma_ram_write1_i.lanes[17]) segment1_bank2[dma_ram_write1_i.row[7:0]][15:8]  <=
          dma_ram_write1_i.data[143:136];
      if (dma_ram_write1_i.lanes[18]) segment1_bank2[dma_ram_write1_i.row[7:0]][23:16] <=
          dma_ram_write1_i.data[151:144];
      if (dma_ram_write1_i.lanes[19]) segment1_bank2[dma_ram_write1_i.row[7:0]][31:24] <=
          dma_ram_write1_i.data[159:152];
      if (dma_ram_write1_i.lanes[20]) segment1_bank2[dma_ram_write1_i.row[7:0]][39:32] <=
          dma_ram_write1_i.data[167:160];
      if (dma_ram_write1_i.lanes[21]) segment1_bank2[dma_ram_write1_i.row[7:0]][47:40] <=
          dma_ram_write1_i.data[175:168];
      if (dma_ram_write1_i.lanes[22]) segment1_bank2[dma_ram_write1_i.row[7:0]][55:48] <=
          dma_ram_write1_i.data[183:176];
      if (dma_ram_write1_i.lanes[23]) segment1_bank2[dma_ram_write1_i.row[7:0]][63:56] <=
          dma_ram_write1_i.data[191:184];
    end
  end

  always_ff @(posedge clk_i) begin
    if (dma_ram_write1_valid_i) begin
      if (dma_ram_write1_i.lanes[24]) segment1_bank3[dma_ram_write1_i.row[7:0]][7:0]   <=
          dma_ram_write1_i.data[199:192];
      if (dma_ram_write1_i.lanes[25]) segment1_bank3[dma_ram_write1_i.row[7:0]][15:8]  <=
          dma_ram_write1_i.data[207:200];
      if (dma_ram_write1_i.lanes[26]) segment1_bank3[dma_ram_write1_i.row[7:0]][23:16] <=
          dma_ram_write1_i.data[215:208];
      if (dma_ram_write1_i.lanes[27]) segment1_bank3[dma_ram_write1_i.row[7:0]][31:24] <=
          dma_ram_write1_i.data[223:216];
      if (dma_ram_write1_i.lanes[28]) segment1_bank3[dma_ram_write1_i.row[7:0]][39:32] <=
          dma_ram_write1_i.data[231:224];
      if (dma_ram_write1_i.lanes[29]) segment1_bank3[dma_ram_write1_i.row[7:0]][47:40] <=
          dma_ram_write1_i.data[239:232];
      if (dma_ram_write1_i.lanes[30]) segment1_bank3[dma_ram_write1_i.row[7:0]][55:48] <=
          dma_ram_write1_i.data[247:240];
      if (dma_ram_write1_i.lanes[31]) segment1_bank3[dma_ram_write1_i.row[7:0]][63:56] <=
          dma_ram_write1_i.data[255:248];
    end
  end

  always_ff @(posedge clk_i) begin
    if (dma_ram_write1_valid_i) begin
      if (dma_ram_write1_i.lanes[32]) segment1_bank4[dma_ram_write1_i.row[7:0]][7:0]   <=
          dma_ram_write1_i.data[263:256];
      if (dma_ram_write1_i.lanes[33]) segment1_bank4[dma_ram_write1_i.row[7:0]][15:8]  <=
          dma_ram_write1_i.data[271:264];
      if (dma_ram_write1_i.lanes[34]) segment1_bank4[dma_ram_write1_i.row[7:0]][23:16] <=
          dma_ram_write1_i.data[279:272];
      if (dma_ram_write1_i.lanes[35]) segment1_bank4[dma_ram_write1_i.row[7:0]][31:24] <=
          dma_ram_write1_i.data[287:280];
      if (dma_ram_write1_i.lanes[36]) segment1_bank4[dma_ram_write1_i.row[7:0]][39:32] <=
          dma_ram_write1_i.data[295:288];
      if (dma_ram_write1_i.lanes[37]) segment1_bank4[dma_ram_write1_i.row[7:0]][47:40] <=
          dma_ram_write1_i.data[303:296];
      if (dma_ram_write1_i.lanes[38]) segment1_bank4[dma_ram_write1_i.row[7:0]][55:48] <=
          dma_ram_write1_i.data[311:304];
      if (dma_ram_write1_i.lanes[39]) segment1_bank4[dma_ram_write1_i.row[7:0]][63:56] <=
          dma_ram_write1_i.data[319:312];
    end
  end

  always_ff @(posedge clk_i) begin
    if (dma_ram_write1_valid_i) begin
      if (dma_ram_write1_i.lanes[40]) segment1_bank5[dma_ram_write1_i.row[7:0]][7:0]   <=
          dma_ram_write1_i.data[327:320];
      if (dma_ram_write1_i.lanes[41]) segment1_bank5[dma_ram_write1_i.row[7:0]][15:8]  <=
          dma_ram_write1_i.data[335:328];
      if (dma_ram_write1_i.lanes[42]) segment1_bank5[dma_ram_write1_i.row[7:0]][23:16] <=
          dma_ram_write1_i.data[343:336];
      if (dma_ram_write1_i.lanes[43]) segment1_bank5[dma_ram_write1_i.row[7:0]][31:24] <=
          dma_ram_write1_i.data[351:344];
      if (dma_ram_write1_i.lanes[44]) segment1_bank5[dma_ram_write1_i.row[7:0]][39:32] <=
          dma_ram_write1_i.data[359:352];
      if (dma_ram_write1_i.lanes[45]) segment1_bank5[dma_ram_write1_i.row[7:0]][47:40] <=
          dma_ram_write1_i.data[367:360];
      if (dma_ram_write1_i.lanes[46]) segment1_bank5[dma_ram_write1_i.row[7:0]][55:48] <=
          dma_ram_write1_i.data[375:368];
      if (dma_ram_write1_i.lanes[47]) segment1_bank5[dma_ram_write1_i.row[7:0]][63:56] <=
          dma_ram_write1_i.data[383:376];
    end
  end

  always_ff @(posedge clk_i) begin
    if (dma_ram_write1_valid_i) begin
      if (dma_ram_write1_i.lanes[48]) segment1_bank6[dma_ram_write1_i.row[7:0]][7:0]   <=
          dma_ram_write1_i.data[391:384];
      if (dma_ram_write1_i.lanes[49]) segment1_bank6[dma_ram_write1_i.row[7:0]][15:8]  <=
          dma_ram_write1_i.data[399:392];
      if (dma_ram_write1_i.lanes[50]) segment1_bank6[dma_ram_write1_i.row[7:0]][23:16] <=
          dma_ram_write1_i.data[407:400];
      if (dma_ram_write1_i.lanes[51]) segment1_bank6[dma_ram_write1_i.row[7:0]][31:24] <=
          dma_ram_write1_i.data[415:408];
      if (dma_ram_write1_i.lanes[52]) segment1_bank6[dma_ram_write1_i.row[7:0]][39:32] <=
          dma_ram_write1_i.data[423:416];
      if (dma_ram_write1_i.lanes[53]) segment1_bank6[dma_ram_write1_i.row[7:0]][47:40] <=
          dma_ram_write1_i.data[431:424];
      if (dma_ram_write1_i.lanes[54]) segment1_bank6[dma_ram_write1_i.row[7:0]][55:48] <=
          dma_ram_write1_i.data[439:432];
      if (dma_ram_write1_i.lanes[55]) segment1_bank6[dma_ram_write1_i.row[7:0]][63:56] <=
          dma_ram_write1_i.data[447:440];
    end
  end

  always_ff @(posedge clk_i) begin
    if (dma_ram_write1_valid_i) begin
      if (dma_ram_write1_i.lanes[56]) segment1_bank7[dma_ram_write1_i.row[7:0]][7:0]   <=
          dma_ram_write1_i.data[455:448];
      if (dma_ram_write1_i.lanes[57]) segment1_bank7[dma_ram_write1_i.row[7:0]][15:8]  <=
          dma_ram_write1_i.data[463:456];
      if (dma_ram_write1_i.lanes[58]) segment1_bank7[dma_ram_write1_i.row[7:0]][23:16] <=
          dma_ram_write1_i.data[471:464];
      if (dma_ram_write1_i.lanes[59]) segment1_bank7[dma_ram_write1_i.row[7:0]][31:24] <=
          dma_ram_write1_i.data[479:472];
      if (dma_ram_write1_i.lanes[60]) segment1_bank7[dma_ram_write1_i.row[7:0]][39:32] <=
          dma_ram_write1_i.data[487:480];
      if (dma_ram_write1_i.lanes[61]) segment1_bank7[dma_ram_write1_i.row[7:0]][47:40] <=
          dma_ram_write1_i.data[495:488];
      if (dma_ram_write1_i.lanes[62]) segment1_bank7[dma_ram_write1_i.row[7:0]][55:48] <=
          dma_ram_write1_i.data[503:496];
      if (dma_ram_write1_i.lanes[63]) segment1_bank7[dma_ram_write1_i.row[7:0]][63:56] <=
          dma_ram_write1_i.data[511:504];
    end
  end

  uetnic_dma_ledger_ledger_6 u_ledger (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .opened_valid_i (issued_q),
    .opened_i       (held_q.transfer.meta),
    .opened_empty_i (held_q.transfer.empty),
    .status_valid_i (dma_status_valid_i),
    .status_i       (dma_status_i),
    .room_o         (ledger_room),
    .tag_o          (ledger_tag),
    .ended_o        (ledger_ended),
    .done_valid_o   (ledger_done_valid),
    .done_o         (ledger_done),
    .done_ready_i   (ledger_done_ready),
    .clearing_o     (ledger_clearing),
    .busy_o         (ledger_busy)
  );

  uetnic_fifo_last_beats_2 u_last_beats (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (issued_q),
    .in_i        (last_beat),
    .out_valid_o (last_beats_out_valid),
    .out_o       (last_beats_out),
    .out_ready_i (last_beats_out_ready),
    .room_o      (last_beats_room),
    .busy_o      (last_beats_busy)
  );

`ifndef SYNTHESIS
  logic dma_desc_waited_q;
  logic done_waited_q;
  logic beats_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) dma_desc_waited_q <= 1'b0;
    else dma_desc_waited_q <= dma_desc_valid && !dma_desc_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) done_waited_q <= 1'b0;
    else done_waited_q <= ledger_done_valid && !ledger_done_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) beats_waited_q <= 1'b0;
    else beats_waited_q <= beat_valid_q && !beat_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!dma_desc_waited_q || dma_desc_valid)
        else $error("%m: dma_desc was withdrawn before it was taken");
      assert (!held_valid_q || !held_q.further[9])
        else $error("%m: a fetch is longer than the buffer");
      assert (free_beats_q <= 10'd512)
        else $error("%m: the ring of beats overflowed");
      assert (!done_waited_q || ledger_done_valid)
        else $error("%m: done was withdrawn before it was taken");
      assert (!beats_waited_q || beat_valid_q)
        else $error("%m: beats was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{dma_ram_write0_i, dma_ram_write1_i};

endmodule
