// Code generated from dma/records.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Reads short records from host memory, each into a row of its own, and returns them in order.
module uetnic_dma_records (
  input  logic                      clk_i,
  input  logic                      rst_i,
  input  logic                      dma_status_valid_i,
  input  uetnic_pkg::status_t       dma_status_i,
  output logic                      dma_desc_valid_o,
  output uetnic_pkg::descriptor_t   dma_desc_o,
  input  logic                      dma_desc_ready_i,
  input  logic                      dma_ram_write0_valid_i,
  input  uetnic_pkg::ram_write_t    dma_ram_write0_i,
  input  logic                      dma_ram_write1_valid_i,
  input  uetnic_pkg::ram_write_t    dma_ram_write1_i,
  input  logic                      fetch_valid_i,
  input  uetnic_pkg::fetch_batch_t  fetch_i,
  output logic                      fetch_ready_o,
  output logic                      record_valid_o,
  output uetnic_pkg::record_batch_t record_o,
  input  logic                      record_ready_i,
  output logic                      busy_o,
  output logic                      clearing_o
);

  uetnic_pkg::descriptor_t     dma_desc;
  logic                        dma_desc_valid;
  logic                        dma_desc_ready;
  logic                        fetch_ready;
  logic                        held_valid_q;
  uetnic_pkg::transfer_batch_t held_q;
  logic                        held_ready;
  logic                        issued_q;
  logic                        ledger_room;
  logic [5:0]                  ledger_tag;
  logic                        ledger_ended;
  logic                        ledger_done_valid;
  uetnic_pkg::outcome_batch_t  ledger_done;
  logic                        ledger_done_ready;
  logic                        may_issue;
  logic                        offer_ready;
  logic [4:0]                  oldest_row_q;
  logic [63:0]                 word0_bank0_q;
  logic [63:0]                 word0_bank1_q;
  logic                        shown_valid_q;
  uetnic_pkg::outcome_batch_t  shown_q;
  logic                        shown_ready;
  logic                        ledger_clearing;
  logic                        ledger_busy;
  logic                        busy_tap_q;

  (* ram_style = "distributed" *) logic [63:0] segment0_bank0 [32];

  (* ram_style = "distributed" *) logic [63:0] segment0_bank1 [32];

  assign dma_desc.tag          = {5'd0, ledger_tag};
  assign dma_desc.length       = {11'd0, held_q.length};
  assign dma_desc.ram_address  = {5'd0, ledger_tag[4:0], 7'd0};
  assign dma_desc.host_address = held_q.host_address;
  assign dma_desc_valid        = held_valid_q && may_issue && !held_q.empty;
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
      held_q.meta         <= fetch_i.meta;
      held_q.empty        <= !(|fetch_i.length);
      held_q.length       <= fetch_i.length;
      held_q.host_address <= fetch_i.address;
    end
  end

  assign held_ready = may_issue && (held_q.empty || offer_ready);

  always_ff @(posedge clk_i) begin
    if (rst_i) issued_q <= 1'b0;
    else issued_q <= held_valid_q && held_ready;
  end

  assign ledger_done_ready = !shown_valid_q || shown_ready;
  assign may_issue         = ledger_room;
  assign offer_ready       = dma_desc_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) oldest_row_q <= 5'd0;
    else if (ledger_done_valid && ledger_done_ready) oldest_row_q <= oldest_row_q + 5'd1;
  end

  always_ff @(posedge clk_i) begin
    if (ledger_done_valid && ledger_done_ready) word0_bank0_q <= segment0_bank0[oldest_row_q];
  end

  always_ff @(posedge clk_i) begin
    if (ledger_done_valid && ledger_done_ready) word0_bank1_q <= segment0_bank1[oldest_row_q];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) shown_valid_q <= 1'b0;
    else if (ledger_done_ready) shown_valid_q <= ledger_done_valid;
  end

  always_ff @(posedge clk_i) begin
    if (ledger_done_valid && ledger_done_ready) shown_q <= ledger_done;
  end

  assign shown_ready     = record_ready_i;
  assign record_valid_o  = shown_valid_q;
  assign record_o.meta   = shown_q.meta;
  assign record_o.failed = shown_q.failed;
  assign record_o.bytes  = {word0_bank1_q, word0_bank0_q};

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= held_valid_q || shown_valid_q || ledger_busy;
  end

  assign busy_o     = busy_tap_q;
  assign clearing_o = ledger_clearing;

  always_ff @(posedge clk_i) begin
    if (dma_ram_write0_valid_i) begin
      if (dma_ram_write0_i.lanes[0]) segment0_bank0[dma_ram_write0_i.row[4:0]][7:0]   <=
          dma_ram_write0_i.data[7:0];
      if (dma_ram_write0_i.lanes[1]) segment0_bank0[dma_ram_write0_i.row[4:0]][15:8]  <=
          dma_ram_write0_i.data[15:8];
      if (dma_ram_write0_i.lanes[2]) segment0_bank0[dma_ram_write0_i.row[4:0]][23:16] <=
          dma_ram_write0_i.data[23:16];
      if (dma_ram_write0_i.lanes[3]) segment0_bank0[dma_ram_write0_i.row[4:0]][31:24] <=
          dma_ram_write0_i.data[31:24];
      if (dma_ram_write0_i.lanes[4]) segment0_bank0[dma_ram_write0_i.row[4:0]][39:32] <=
          dma_ram_write0_i.data[39:32];
      if (dma_ram_write0_i.lanes[5]) segment0_bank0[dma_ram_write0_i.row[4:0]][47:40] <=
          dma_ram_write0_i.data[47:40];
      if (dma_ram_write0_i.lanes[6]) segment0_bank0[dma_ram_write0_i.row[4:0]][55:48] <=
          dma_ram_write0_i.data[55:48];
      if (dma_ram_write0_i.lanes[7]) segment0_bank0[dma_ram_write0_i.row[4:0]][63:56] <=
          dma_ram_write0_i.data[63:56];
    end
  end

  always_ff @(posedge clk_i) begin
    if (dma_ram_write0_valid_i) begin
      if (dma_ram_write0_i.lanes[8])  segment0_bank1[dma_ram_write0_i.row[4:0]][7:0]   <=
          dma_ram_write0_i.data[71:64];
      if (dma_ram_write0_i.lanes[9])  segment0_bank1[dma_ram_write0_i.row[4:0]][15:8]  <=
          dma_ram_write0_i.data[79:72];
      if (dma_ram_write0_i.lanes[10]) segment0_bank1[dma_ram_write0_i.row[4:0]][23:16] <=
          dma_ram_write0_i.data[87:80];
      if (dma_ram_write0_i.lanes[11]) segment0_bank1[dma_ram_write0_i.row[4:0]][31:24] <=
          dma_ram_write0_i.data[95:88];
      if (dma_ram_write0_i.lanes[12]) segment0_bank1[dma_ram_write0_i.row[4:0]][39:32] <=
          dma_ram_write0_i.data[103:96];
      if (dma_ram_write0_i.lanes[13]) segment0_bank1[dma_ram_write0_i.row[4:0]][47:40] <=
          dma_ram_write0_i.data[111:104];
      if (dma_ram_write0_i.lanes[14]) segment0_bank1[dma_ram_write0_i.row[4:0]][55:48] <=
          dma_ram_write0_i.data[119:112];
      if (dma_ram_write0_i.lanes[15]) segment0_bank1[dma_ram_write0_i.row[4:0]][63:56] <=
          dma_ram_write0_i.data[127:120];
    end
  end

  uetnic_dma_ledger u_ledger (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .opened_valid_i (issued_q),
    .opened_i       (held_q.meta),
    .opened_empty_i (held_q.empty),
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
  logic record_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) dma_desc_waited_q <= 1'b0;
    else dma_desc_waited_q <= dma_desc_valid && !dma_desc_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) record_waited_q <= 1'b0;
    else record_waited_q <= shown_valid_q && !shown_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!dma_desc_waited_q || dma_desc_valid)
        else $error("%m: dma_desc was withdrawn before it was taken");
      assert (!record_waited_q || shown_valid_q)
        else $error("%m: record was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{dma_ram_write0_i, dma_ram_write1_valid_i, dma_ram_write1_i, ledger_ended};

endmodule
