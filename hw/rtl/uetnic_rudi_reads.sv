// Code generated from responder/reads.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Answers RUDI reads, which have no PDC and leave no state behind. One that finds the queue full is dropped,
// and its initiator asks again.
module uetnic_rudi_reads (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        turn_starts_i,
  input  logic                        turn_ends_i,
  input  uetnic_pkg::pending_t        packet_i,
  input  uetnic_pkg::outcome_w65_t    result_i,
  input  uetnic_pkg::fate_w3_t        fate_i,
  input  logic                        loaded_valid_i,
  input  uetnic_pkg::fetched_parcel_t loaded_i,
  output logic                        loaded_ready_o,
  input  logic                        beat_valid_i,
  input  uetnic_pkg::beat_t           beat_i,
  output logic                        beat_ready_o,
  output logic                        load_valid_o,
  output uetnic_pkg::load_parcel_t    load_o,
  input  logic                        load_ready_i,
  output logic                        packet_departure_valid_o,
  output uetnic_pkg::departure_t      packet_departure_o,
  input  logic                        packet_departure_ready_i,
  output logic                        packet_beat_valid_o,
  output uetnic_pkg::beat_t           packet_beat_o,
  input  logic                        packet_beat_ready_i,
  output uetnic_pkg::passage_t        reads_o,
  output logic                        dropped_o,
  output logic                        busy_o
);

  logic                   loaded_ready;
  logic                   beat_ready;
  logic                   asked;
  logic                   queue_fits;
  logic                   queue_out_valid;
  uetnic_pkg::read_t      queue_out;
  logic                   queue_out_ready;
  logic                   queue_room;
  logic                   wrapper_loaded_ready;
  logic                   wrapper_beat_ready;
  logic                   wrapper_packet_departure_valid;
  uetnic_pkg::departure_t wrapper_packet_departure;
  logic                   wrapper_packet_departure_ready;
  logic                   wrapper_packet_beat_valid;
  uetnic_pkg::beat_t      wrapper_packet_beat;
  logic                   wrapper_packet_beat_ready;
  logic                   queue_busy;
  logic                   wrapper_busy;
  logic                   busy_tap_q;

  assign loaded_ready                   = wrapper_loaded_ready;
  assign loaded_ready_o                 = loaded_ready;
  assign beat_ready                     = wrapper_beat_ready;
  assign beat_ready_o                   = beat_ready;
  assign asked                          = turn_ends_i && packet_i.live && packet_i.action.reads &&
      (packet_i.from.envelope.mode == 2'd2);
  assign queue_fits                     = queue_room;
  assign queue_out_ready                = load_ready_i;
  assign load_valid_o                   = queue_out_valid;
  assign load_o.meta                    = queue_out.parcel;
  assign load_o.headroom                = queue_out.parcel.response.small_ ? 6'd20 : 6'd28;
  assign load_o.length                  = queue_out.parcel.length;
  assign load_o.address                 = queue_out.address;
  assign wrapper_packet_departure_ready = packet_departure_ready_i;
  assign wrapper_packet_beat_ready      = packet_beat_ready_i;
  assign packet_departure_valid_o       = wrapper_packet_departure_valid;
  assign packet_departure_o             = wrapper_packet_departure;
  assign packet_beat_valid_o            = wrapper_packet_beat_valid;
  assign packet_beat_o                  = wrapper_packet_beat;
  assign reads_o.in                     = asked && !(asked && !queue_fits);
  assign reads_o.out                    = loaded_valid_i && loaded_ready;
  assign dropped_o                      = asked && !queue_fits;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= queue_busy || wrapper_busy;
  end

  assign busy_o = busy_tap_q;

  uetnic_fifo_queue_2 u_queue (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (asked && queue_fits),
    .in_i        ({packet_i.from.envelope.from, packet_i.from.envelope.entropy, packet_i.from.envelope.marked,
        packet_i.from.envelope.retx, packet_i.from.envelope.psn, packet_i.length, packet_i.summary.small_,
        packet_i.summary.job_id, packet_i.summary.small_ ? packet_i.from.envelope.psn : {16'd0,
        packet_i.summary.message_id}, packet_i.summary.header_data[31:0], packet_i.summary.request_length,
        packet_i.address}),
    .out_valid_o (queue_out_valid),
    .out_o       (queue_out),
    .out_ready_i (queue_out_ready),
    .room_o      (queue_room),
    .busy_o      (queue_busy)
  );

  uetnic_rudi_wrapper u_wrapper (
    .clk_i                    (clk_i),
    .rst_i                    (rst_i),
    .loaded_valid_i           (loaded_valid_i),
    .loaded_i                 (loaded_i),
    .loaded_ready_o           (wrapper_loaded_ready),
    .beat_valid_i             (beat_valid_i),
    .beat_i                   (beat_i),
    .beat_ready_o             (wrapper_beat_ready),
    .packet_departure_valid_o (wrapper_packet_departure_valid),
    .packet_departure_o       (wrapper_packet_departure),
    .packet_departure_ready_i (wrapper_packet_departure_ready),
    .packet_beat_valid_o      (wrapper_packet_beat_valid),
    .packet_beat_o            (wrapper_packet_beat),
    .packet_beat_ready_i      (wrapper_packet_beat_ready),
    .busy_o                   (wrapper_busy)
  );

`ifndef SYNTHESIS
  logic load_waited_q;
  logic packet_departure_waited_q;
  logic packet_beat_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) load_waited_q <= 1'b0;
    else load_waited_q <= queue_out_valid && !queue_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) packet_departure_waited_q <= 1'b0;
    else packet_departure_waited_q <= wrapper_packet_departure_valid && !wrapper_packet_departure_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) packet_beat_waited_q <= 1'b0;
    else packet_beat_waited_q <= wrapper_packet_beat_valid && !wrapper_packet_beat_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!load_waited_q || queue_out_valid)
        else $error("%m: load was withdrawn before it was taken");
      assert (!packet_departure_waited_q || wrapper_packet_departure_valid)
        else $error("%m: packet_departure was withdrawn before it was taken");
      assert (!packet_beat_waited_q || wrapper_packet_beat_valid)
        else $error("%m: packet_beat was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{turn_starts_i, packet_i, result_i, fate_i};

endmodule
