// Code generated from dma/scribe.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Puts each short record at the start of a row of RAM, and has the engine copy it to host memory.
module uetnic_dma_scribe (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  logic                    dma_status_valid_i,
  input  uetnic_pkg::status_t     dma_status_i,
  output logic                    dma_desc_valid_o,
  output uetnic_pkg::descriptor_t dma_desc_o,
  input  logic                    dma_desc_ready_i,
  input  logic                    dma_ram_read0_valid_i,
  input  logic [10:0]             dma_ram_read0_i,
  output logic [127:0]            dma_ram_data0_o,
  input  logic                    note_valid_i,
  input  uetnic_pkg::note_bit_t   note_i,
  output logic                    note_ready_o,
  output logic                    done_valid_o,
  output uetnic_pkg::placed_bit_t done_o,
  input  logic                    done_ready_i,
  output logic                    busy_o,
  output logic                    clearing_o
);

  uetnic_pkg::descriptor_t  dma_desc;
  logic                     dma_desc_valid;
  logic                     dma_desc_ready;
  logic [127:0]             dma_ram_data0;
  logic                     note_ready;
  logic                     held_valid_q;
  uetnic_pkg::note_bit_t    held_q;
  logic                     held_ready;
  logic                     issued_q;
  logic                     ledger_room;
  logic [6:0]               ledger_tag;
  logic                     ledger_ended;
  logic                     ledger_done_valid;
  uetnic_pkg::outcome_bit_t ledger_done;
  logic                     ledger_done_ready;
  logic                     may_issue;
  logic                     offer_ready;
  logic [127:0]             word0_q;
  logic                     ledger_clearing;
  logic                     ledger_busy;
  logic                     busy_tap_q;

  (* ram_style = "distributed" *) logic [127:0] segment0 [64];

  assign dma_desc.tag          = {4'd0, ledger_tag};
  assign dma_desc.length       = {11'd0, held_q.length};
  assign dma_desc.ram_address  = {4'd0, ledger_tag[5:0], 7'd0};
  assign dma_desc.host_address = held_q.address;
  assign dma_desc_valid        = held_valid_q && may_issue;
  assign dma_desc_ready        = dma_desc_ready_i;
  assign dma_desc_valid_o      = dma_desc_valid;
  assign dma_desc_o            = dma_desc;
  assign dma_ram_data0         = word0_q;
  assign dma_ram_data0_o       = dma_ram_data0;
  assign note_ready            = !held_valid_q;
  assign note_ready_o          = note_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) held_valid_q <= 1'b0;
    else held_valid_q <= held_valid_q ? !held_ready : note_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (note_valid_i && note_ready) held_q <= note_i;
  end

  assign held_ready = may_issue && offer_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) issued_q <= 1'b0;
    else issued_q <= held_valid_q && held_ready;
  end

  assign ledger_done_ready = done_ready_i;
  assign may_issue         = ledger_room;
  assign offer_ready       = dma_desc_ready;

  always_ff @(posedge clk_i) begin
    if (dma_ram_read0_valid_i) word0_q <= segment0[dma_ram_read0_i[5:0]];
  end

  assign done_valid_o = ledger_done_valid;
  assign done_o       = ledger_done;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= held_valid_q || ledger_busy;
  end

  assign busy_o     = busy_tap_q;
  assign clearing_o = ledger_clearing;

  always_ff @(posedge clk_i) begin
    if (issued_q) segment0[ledger_tag[5:0]] <= held_q.bytes;
  end

  uetnic_dma_ledger_ledger_2 u_ledger (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .opened_valid_i (issued_q),
    .opened_i       (held_q.meta),
    .opened_empty_i (1'b0),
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

`ifndef SYNTHESIS
  logic dma_desc_waited_q;
  logic done_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) dma_desc_waited_q <= 1'b0;
    else dma_desc_waited_q <= dma_desc_valid && !dma_desc_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) done_waited_q <= 1'b0;
    else done_waited_q <= ledger_done_valid && !ledger_done_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!dma_desc_waited_q || dma_desc_valid)
        else $error("%m: dma_desc was withdrawn before it was taken");
      assert (!done_waited_q || ledger_done_valid)
        else $error("%m: done was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{dma_ram_read0_i, ledger_ended};

endmodule
