// Code generated from responder/events.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Writes each event to the next entry of its endpoint's ring, where admission has reserved room. Storing an
// endpoint restarts its ring, and a closed endpoint's events are dropped.
module uetnic_pds_events (
  input  logic                       clk_i,
  input  logic                       rst_i,
  input  logic                       turn_starts_i,
  input  logic                       turn_ends_i,
  input  uetnic_pkg::pending_t       packet_i,
  input  uetnic_pkg::outcome_w65_t   result_i,
  input  uetnic_pkg::fate_w3_t       fate_i,
  input  logic                       store_valid_i,
  input  uetnic_pkg::store_t         store_i,
  input  logic                       noted_valid_i,
  input  uetnic_pkg::placed_bit_t    noted_i,
  output logic                       noted_ready_o,
  output logic                       note_valid_o,
  output uetnic_pkg::note_bit_w584_t note_o,
  input  logic                       note_ready_i,
  output logic                       fits_o,
  output uetnic_pkg::passage_t       writes_o,
  output logic                       busy_o,
  output logic                       loading_o,
  output logic                       events_o,
  output logic                       clearing_o
);

  logic                      lost;
  logic                      datagram;
  logic [15:0]               gap;
  uetnic_pkg::notice_w86_t   told_q;
  logic                      told_valid_q;
  logic                      posts;
  logic                      endpoint_store;
  logic                      endpoint_valid;
  logic [3:0]                endpoint_events_log2;
  logic [63:0]               endpoint_events;
  uetnic_pkg::ring_t         fresh_q;
  logic                      restart_valid_q;
  logic [3:0]                restart_q;
  logic                      restart_ready;
  logic [3:0]                visited;
  logic                      rings_write;
  logic [3:0]                rings_write_index;
  uetnic_pkg::ring_t         rings_next;
  logic                      rings_index_valid;
  logic [3:0]                rings_index;
  uetnic_pkg::ring_t         rings_state;
  uetnic_pkg::posting_t      posted_early_q;
  logic                      posted_early_valid_q;
  uetnic_pkg::posting_t      posted_q;
  logic                      posted_valid_q;
  logic [15:0]               position;
  logic                      queues;
  logic                      placed_events_out_valid;
  uetnic_pkg::placed_event_t placed_events_out;
  logic                      placed_events_out_ready;
  logic                      placed_events_room;
  logic [511:0]              entry;
  logic                      noted_ready;
  logic                      rings_clearing;
  logic                      rings_busy;
  logic                      placed_events_busy;
  logic                      busy_tap_q;
  logic                      events_tap_q;

  assign lost     = (fate_i.failed && !packet_i.action.fetches) || fate_i.late;
  assign datagram = packet_i.from.envelope.mode == 2'd3;
  assign gap      = fate_i.late ? 16'hfc00 : (packet_i.ack.snapshot.gap_free[15:0] -
      packet_i.from.envelope.psn[15:0]);

  always_ff @(posedge clk_i) begin
    if (turn_ends_i && packet_i.live && packet_i.tells) begin
      told_q.endpoint <= packet_i.watcher;
      told_q.kind     <= (lost || packet_i.ack.refused) ? uetnic_pkg::EventFailed : uetnic_pkg::EventProgress;
      told_q.psn      <= packet_i.from.envelope.psn;
      told_q.gap      <= gap;
      told_q.pdc      <= {6'd0, packet_i.from.index};
      told_q.life     <= packet_i.life;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) told_valid_q <= 1'b0;
    else told_valid_q <= turn_ends_i && packet_i.live && packet_i.tells;
  end

  assign posts                = turn_ends_i && packet_i.live && packet_i.action.posts;
  assign endpoint_store       = store_valid_i && (store_i.table_ == 4'd0);
  assign endpoint_valid       = store_i.entry[280];
  assign endpoint_events_log2 = store_i.entry[291:288];
  assign endpoint_events      = store_i.entry[383:320];

  always_ff @(posedge clk_i) begin
    if (endpoint_store) begin
      fresh_q.open      <= endpoint_valid;
      fresh_q.size_log2 <= endpoint_events_log2;
      fresh_q.base      <= endpoint_events[63:6];
      fresh_q.written   <= 16'd0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) restart_valid_q <= 1'b0;
    else if (endpoint_store) restart_valid_q <= 1'b1;
    else if (restart_ready) restart_valid_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (endpoint_store) restart_q <= store_i.index[3:0];
  end

  assign restart_ready        = !(posts || told_valid_q);
  assign visited              = (posts || told_valid_q) ? (told_valid_q ? told_q.endpoint : packet_i.endpoint)
      : restart_q;
  assign rings_write          = rings_index_valid;
  assign rings_write_index    = rings_index;
  assign rings_next.open      = posted_valid_q ? rings_state.open : fresh_q.open;
  assign rings_next.size_log2 = posted_valid_q ? rings_state.size_log2 : fresh_q.size_log2;
  assign rings_next.base      = posted_valid_q ? rings_state.base : fresh_q.base;
  assign rings_next.written   = posted_valid_q ? (rings_state.written + 16'd1) : fresh_q.written;

  always_ff @(posedge clk_i) begin
    if (posts || told_valid_q) begin
      posted_early_q.notice.endpoint               <= told_valid_q ? told_q.endpoint : packet_i.endpoint;
      posted_early_q.notice.kind                   <= told_valid_q ? told_q.kind : lost ?
          uetnic_pkg::EventFailed : (packet_i.action.carries || packet_i.action.defers) ?
          uetnic_pkg::EventPacket : uetnic_pkg::EventPlaced;
      posted_early_q.notice.psn                    <= told_valid_q ? told_q.psn : !datagram ?
          packet_i.from.envelope.psn : 32'd0;
      posted_early_q.notice.gap                    <= told_valid_q ? told_q.gap : !datagram ? gap : 16'd0;
      posted_early_q.notice.pdc                    <= told_valid_q ? told_q.pdc : !datagram ? {6'd0,
          packet_i.from.index} : 16'd0;
      posted_early_q.notice.life                   <= told_valid_q ? told_q.life : !datagram ? packet_i.life :
          16'd0;
      posted_early_q.datagram                      <= turn_ends_i && datagram;
      posted_early_q.payload                       <= (turn_ends_i && packet_i.action.carries) ?
          packet_i.length : 14'd0;
      posted_early_q.detail.deferred               <= turn_ends_i && !lost && packet_i.action.defers;
      posted_early_q.detail.source                 <= (turn_ends_i && !lost) ? packet_i.from.envelope.from.ip
          : 128'd0;
      posted_early_q.detail.summary.opcode         <= (turn_ends_i && !lost) ? packet_i.summary.opcode : 6'd0;
      posted_early_q.detail.summary.first          <= turn_ends_i && !lost && packet_i.summary.first;
      posted_early_q.detail.summary.last           <= turn_ends_i && !lost && packet_i.summary.last;
      posted_early_q.detail.summary.has_data       <= turn_ends_i && !lost && packet_i.summary.has_data;
      posted_early_q.detail.summary.small_         <= turn_ends_i && !lost && packet_i.summary.small_;
      posted_early_q.detail.summary.message_id     <= (turn_ends_i && !lost) ? packet_i.summary.message_id :
          16'd0;
      posted_early_q.detail.summary.job_id         <= (turn_ends_i && !lost) ? packet_i.summary.job_id :
          24'd0;
      posted_early_q.detail.summary.initiator      <= (turn_ends_i && !lost) ? packet_i.summary.initiator :
          32'd0;
      posted_early_q.detail.summary.request_length <= (turn_ends_i && !lost) ? packet_i.summary.request_length
          : 32'd0;
      posted_early_q.detail.summary.buffer_offset  <= (turn_ends_i && !lost) ? packet_i.summary.buffer_offset
          : 64'd0;
      posted_early_q.detail.summary.match_bits     <= (turn_ends_i && !lost) ? packet_i.summary.match_bits :
          64'd0;
      posted_early_q.detail.summary.header_data    <= (turn_ends_i && !lost) ? packet_i.summary.header_data :
          64'd0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) posted_early_valid_q <= 1'b0;
    else posted_early_valid_q <= posts || told_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (posted_early_valid_q) posted_q <= posted_early_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) posted_valid_q <= 1'b0;
    else posted_valid_q <= posted_early_valid_q;
  end

  assign position                = rings_state.written & ~(16'hffff << rings_state.size_log2);
  assign queues                  = posted_valid_q && rings_state.open;
  assign placed_events_out_ready = note_ready_i;
  assign entry                   = {placed_events_out.phase, 4'd0, placed_events_out.posting.detail.deferred,
      placed_events_out.posting.datagram, placed_events_out.posting.detail.summary.has_data,
      placed_events_out.posting.detail.summary.last, placed_events_out.posting.detail.summary.first,
      placed_events_out.posting.detail.summary.opcode, placed_events_out.posting.notice.kind,
      placed_events_out.posting.payload, placed_events_out.posting.detail.summary.message_id,
      placed_events_out.posting.notice.life, placed_events_out.posting.notice.pdc,
      placed_events_out.posting.notice.gap, placed_events_out.posting.notice.psn,
      placed_events_out.posting.detail.summary.request_length,
      placed_events_out.posting.detail.summary.initiator,
      placed_events_out.posting.detail.summary.buffer_offset,
      placed_events_out.posting.detail.summary.header_data,
      placed_events_out.posting.detail.summary.match_bits, placed_events_out.posting.detail.source};
  assign noted_ready             = 1'b1;
  assign noted_ready_o           = noted_ready;
  assign note_valid_o            = placed_events_out_valid;
  assign note_o.meta             = 1'b0;
  assign note_o.length           = 7'd64;
  assign note_o.address          = {placed_events_out.address, 6'd0};
  assign note_o.bytes            = entry;
  assign fits_o                  = placed_events_room && !restart_valid_q;
  assign writes_o.in             = queues;
  assign writes_o.out            = noted_valid_i && noted_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= told_valid_q || restart_valid_q || rings_busy || placed_events_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) events_tap_q <= 1'b0;
    else events_tap_q <= noted_valid_i && noted_ready && !noted_i.failed;
  end

  assign busy_o     = busy_tap_q;
  assign loading_o  = restart_valid_q;
  assign events_o   = events_tap_q;
  assign clearing_o = rings_clearing;

  uetnic_table_rings u_rings (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i (posts || told_valid_q || restart_valid_q),
    .request_i       (visited),
    .write_valid_i   (rings_write),
    .write_i         (rings_write_index),
    .write_state_i   (rings_next),
    .index_valid_o   (rings_index_valid),
    .index_o         (rings_index),
    .state_o         (rings_state),
    .clearing_o      (rings_clearing),
    .busy_o          (rings_busy)
  );

  uetnic_fifo_placed_events u_placed_events (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (queues),
    .in_i        ({rings_state.base + {42'd0, position}, !(1'(rings_state.written >> rings_state.size_log2)),
        posted_q}),
    .out_valid_o (placed_events_out_valid),
    .out_o       (placed_events_out),
    .out_ready_i (placed_events_out_ready),
    .room_o      (placed_events_room),
    .busy_o      (placed_events_busy)
  );

`ifndef SYNTHESIS
  logic note_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) note_waited_q <= 1'b0;
    else note_waited_q <= placed_events_out_valid && !placed_events_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!note_waited_q || placed_events_out_valid)
        else $error("%m: note was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{turn_starts_i, packet_i, result_i, fate_i, store_i, endpoint_events,
      placed_events_out, noted_i};

endmodule
