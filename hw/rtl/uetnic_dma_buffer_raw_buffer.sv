// Code generated from dma/buffer.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// A receive buffer. Packets wait here, in whole beats of a ring, until they have been checked. The shell's
// engine then copies each payload to its place in host memory, at any alignment.
module uetnic_dma_buffer_raw_buffer (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        dma_status_valid_i,
  input  uetnic_pkg::status_t         dma_status_i,
  output logic                        dma_desc_valid_o,
  output uetnic_pkg::descriptor_t     dma_desc_o,
  input  logic                        dma_desc_ready_i,
  input  logic                        dma_ram_read0_valid_i,
  input  logic [10:0]                 dma_ram_read0_i,
  output logic [511:0]                dma_ram_data0_o,
  input  logic                        dma_ram_read1_valid_i,
  input  logic [10:0]                 dma_ram_read1_i,
  output logic [511:0]                dma_ram_data1_o,
  input  logic                        beats_valid_i,
  input  uetnic_pkg::beat_t           beats_i,
  input  logic                        decision_valid_i,
  input  uetnic_pkg::placement_uint_t decision_i,
  output logic                        decision_ready_o,
  output logic                        kept_valid_o,
  output logic                        kept_o,
  output logic                        done_valid_o,
  output uetnic_pkg::placed_uint_t    done_o,
  input  logic                        done_ready_i,
  output logic                        busy_o,
  output logic                        clearing_o
);

  uetnic_pkg::descriptor_t          dma_desc;
  logic                             dma_desc_valid;
  logic                             dma_desc_ready;
  logic [511:0]                     dma_ram_data0;
  logic [511:0]                     dma_ram_data1;
  logic                             decision_ready;
  // A packet that starts now is kept.
  logic                             roomy_q;
  // No beat fits.
  logic                             full_q;
  logic                             in_packet_q;
  logic                             keeping_q;
  logic                             keep;
  logic                             packet_ended_q;
  logic [8:0]                       next_beat_q;
  logic [8:0]                       oldest_beat_q;
  logic                             store;
  // Of the packet that is coming in.
  logic [8:0]                       first_beat_q;
  logic [511:0]                     word0_q;
  logic [511:0]                     word1_q;
  logic                             ends_out_valid;
  logic [8:0]                       ends_out;
  logic                             ends_out_ready;
  logic                             ends_room;
  logic [8:0]                       used_beats;
  logic                             decided_valid_q;
  uetnic_pkg::decision_uint_t       decided_q;
  logic                             decided_ready;
  logic                             issued_q;
  logic                             ledger_room;
  logic [7:0]                       ledger_tag;
  logic                             ledger_ended;
  logic                             ledger_done_valid;
  uetnic_pkg::outcome_packet_uint_t ledger_done;
  logic                             ledger_done_ready;
  // The first beat of the oldest undecided packet.
  logic [8:0]                       start_beat_q;
  logic                             may_issue;
  logic                             offer_ready;
  logic                             ends_busy;
  logic                             ledger_clearing;
  logic                             ledger_busy;
  logic                             busy_tap_q;

  (* ram_style = "block" *) logic [511:0] segment0 [256];

  (* ram_style = "block" *) logic [511:0] segment1 [256];

  assign dma_desc.tag          = {3'd0, ledger_tag};
  assign dma_desc.length       = {2'd0, decided_q.transfer.length};
  assign dma_desc.ram_address  = {2'd0, start_beat_q, decided_q.skip};
  assign dma_desc.host_address = decided_q.transfer.host_address;
  assign dma_desc_valid        = decided_valid_q && may_issue && !decided_q.transfer.empty;
  assign dma_desc_ready        = dma_desc_ready_i;
  assign dma_desc_valid_o      = dma_desc_valid;
  assign dma_desc_o            = dma_desc;
  assign dma_ram_data0         = word0_q;
  assign dma_ram_data0_o       = dma_ram_data0;
  assign dma_ram_data1         = word1_q;
  assign dma_ram_data1_o       = dma_ram_data1;
  assign decision_ready        = !decided_valid_q;
  assign decision_ready_o      = decision_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) roomy_q <= 1'b0;
    else roomy_q <= ends_room && (used_beats < 9'd367);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) full_q <= 1'b0;
    else full_q <= (&used_beats[8:1]) && (used_beats[0] || store);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) in_packet_q <= 1'b0;
    else if (beats_valid_i) in_packet_q <= !beats_i.last;
  end

  always_ff @(posedge clk_i) begin
    if (beats_valid_i) keeping_q <= keep;
  end

  assign keep = in_packet_q ? (keeping_q && !full_q) : roomy_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) packet_ended_q <= 1'b0;
    else packet_ended_q <= beats_valid_i && beats_i.last;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) next_beat_q <= 9'd0;
    else if (store) next_beat_q <= next_beat_q + 9'd1;
    else if (beats_valid_i && in_packet_q) next_beat_q <= first_beat_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) oldest_beat_q <= 9'd0;
    else if (ledger_done_valid && ledger_done_ready) oldest_beat_q <= ledger_done.meta.end_;
  end

  assign store = beats_valid_i && keep;

  always_ff @(posedge clk_i) begin
    if (!in_packet_q) first_beat_q <= next_beat_q;
  end

  always_ff @(posedge clk_i) begin
    if (dma_ram_read0_valid_i) word0_q <= segment0[dma_ram_read0_i[7:0]];
  end

  always_ff @(posedge clk_i) begin
    if (dma_ram_read1_valid_i) word1_q <= segment1[dma_ram_read1_i[7:0]];
  end

  assign ends_out_ready = issued_q;
  assign used_beats     = next_beat_q - oldest_beat_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) decided_valid_q <= 1'b0;
    else decided_valid_q <= decided_valid_q ? !decided_ready : decision_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (decision_valid_i && decision_ready) begin
      decided_q.transfer.meta         <= decision_i.meta;
      decided_q.transfer.empty        <= !(|decision_i.length);
      decided_q.transfer.length       <= decision_i.length;
      decided_q.transfer.host_address <= decision_i.address;
      decided_q.skip                  <= decision_i.skip;
    end
  end

  assign decided_ready = may_issue && (decided_q.transfer.empty || offer_ready);

  always_ff @(posedge clk_i) begin
    if (rst_i) issued_q <= 1'b0;
    else issued_q <= decided_valid_q && decided_ready;
  end

  assign ledger_done_ready = done_ready_i;

  always_ff @(posedge clk_i) begin
    if (rst_i) start_beat_q <= 9'd0;
    else if (issued_q) start_beat_q <= ends_out;
  end

  assign may_issue     = ends_out_valid && ledger_room;
  assign offer_ready   = dma_desc_ready;
  assign kept_valid_o  = packet_ended_q;
  assign kept_o        = keeping_q;
  assign done_valid_o  = ledger_done_valid;
  assign done_o.meta   = ledger_done.meta.meta;
  assign done_o.failed = ledger_done.failed;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= decided_valid_q || ends_busy || ledger_busy;
  end

  assign busy_o     = busy_tap_q;
  assign clearing_o = ledger_clearing;

  always_ff @(posedge clk_i) begin
    if (store && (next_beat_q[0] == 1'b0)) segment0[next_beat_q[8:1]] <= beats_i.data;
  end

  always_ff @(posedge clk_i) begin
    if (store && (next_beat_q[0] == 1'b1)) segment1[next_beat_q[8:1]] <= beats_i.data;
  end

  uetnic_fifo_ends_3 u_ends (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (packet_ended_q && keeping_q),
    .in_i        (next_beat_q),
    .out_valid_o (ends_out_valid),
    .out_o       (ends_out),
    .out_ready_i (ends_out_ready),
    .room_o      (ends_room),
    .busy_o      (ends_busy)
  );

  uetnic_dma_ledger_ledger_9 u_ledger (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .opened_valid_i (issued_q),
    .opened_i       ({decided_q.transfer.meta, ends_out}),
    .opened_empty_i (decided_q.transfer.empty),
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
      assert (!(store && (&used_beats)))
        else $error("%m: the ring of beats overflowed");
      assert (!(ledger_done_valid && ((ledger_done.meta.end_ - oldest_beat_q) > ((in_packet_q ? first_beat_q :
          next_beat_q) - oldest_beat_q))))
        else $error("%m: beats were freed that no kept packet held");
      assert (!done_waited_q || ledger_done_valid)
        else $error("%m: done was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{dma_ram_read0_i, dma_ram_read1_i, ledger_ended};

endmodule
