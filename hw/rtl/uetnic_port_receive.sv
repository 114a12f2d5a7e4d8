// Code generated from eth/receive.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Turns frames into packets, cutting through. Frames are sorted as fast as they come, and only packets for
// this card queue for the CRC or the cipher. One that finds too little room is dropped whole. A packet's
// verdict follows its last beat.
module uetnic_port_receive (
  input  logic                      clk_i,
  input  logic                      rst_i,
  input  uetnic_pkg::station_t      self_i,
  input  uetnic_pkg::trim_classes_t trim_i,
  input  logic                      in_valid_i,
  input  uetnic_pkg::frame_t        in_i,
  input  logic                      store_valid_i,
  input  uetnic_pkg::store_t        store_i,
  input  uetnic_pkg::clock_t        clock_i,
  input  uetnic_pkg::format_t       format_i,
  // As late as steady, since one write may both enable the card and ask for TSS.
  input  logic                      enable_i,
  input  logic                      others_wanted_i,
  input  logic                      loop_start_valid_i,
  input  uetnic_pkg::loop_start_t   loop_start_i,
  output logic                      loop_start_ready_o,
  input  logic                      loop_beat_valid_i,
  input  uetnic_pkg::beat_t         loop_beat_i,
  output logic                      loop_beat_ready_o,
  input  logic                      loop_end_valid_i,
  input  uetnic_pkg::loop_end_t     loop_end_i,
  output logic                      loop_end_ready_o,
  input  logic [19:0]               link_rate_i,
  output logic                      out_valid_o,
  output uetnic_pkg::beat_t         out_o,
  output logic                      arrival_valid_o,
  output uetnic_pkg::arrival_t      arrival_o,
  output logic                      miss_valid_o,
  output logic [95:0]               miss_o,
  output logic                      other_valid_o,
  output uetnic_pkg::other_t        other_o,
  output logic                      open_stalls_o,
  output logic                      busy_o,
  output logic                      rx_frames_o,
  output logic                      rx_bad_fcs_o,
  output logic                      rx_foreign_o,
  output logic                      rx_malformed_o,
  output logic                      rx_overflow_o,
  output logic                      rx_key_miss_o,
  output logic                      clearing_o,
  output logic                      loading_o,
  output logic                      rx_stale_o,
  output logic                      rx_bad_crc_o,
  output logic                      rx_bad_icv_o
);

  logic                     enters;
  logic                     leaves;
  logic                     room;
  uetnic_pkg::turn_t        looping;
  uetnic_pkg::format_t      format_mode;
  logic                     format_steady;
  logic                     enabled_q;
  logic                     open;
  logic                     classify_out_valid;
  uetnic_pkg::segment_t     classify_out;
  uetnic_pkg::reading_t     classify_reading;
  logic                     strip_opening_valid;
  uetnic_pkg::opening_t     strip_opening;
  logic                     strip_out_valid;
  uetnic_pkg::beat_t        strip_out;
  logic                     strip_ending_valid;
  uetnic_pkg::ending_t      strip_ending;
  logic                     sift_out_valid;
  uetnic_pkg::other_t       sift_out;
  logic                     openings_out_valid;
  uetnic_pkg::opening_t     openings_out;
  logic                     openings_out_ready;
  logic                     openings_room;
  logic                     beats_out_valid;
  uetnic_pkg::beat_t        beats_out;
  logic                     beats_out_ready;
  logic                     beats_room;
  logic                     endings_out_valid;
  uetnic_pkg::ending_t      endings_out;
  logic                     endings_out_ready;
  logic                     endings_room;
  logic                     loop_start_ready;
  logic                     loop_beat_ready;
  logic                     loop_end_ready;
  logic                     opening_ready;
  logic                     admitted_ready;
  logic                     beat_ready;
  logic                     ending_ready;
  logic                     accepted;
  logic                     open_request_yes_ready;
  logic                     open_request_no_ready;
  logic                     open_beat_yes_ready;
  logic                     open_beat_no_ready;
  logic                     open_request_ready;
  logic                     open_beat_ready;
  logic                     open_accepted;
  logic                     open_text_valid;
  uetnic_pkg::beat_t        open_text;
  logic                     open_verdict_valid;
  uetnic_pkg::verdict_bit_t open_verdict;
  logic                     open_miss_valid;
  logic [95:0]              open_miss;
  // A packet ended in the last few cycles.
  logic [2:0]               recent_q;
  logic                     spaced_ready;
  logic                     crc_request_ready;
  logic                     crc_in_ready;
  logic                     crc_start_valid;
  logic                     crc_start;
  logic                     crc_out_valid;
  uetnic_pkg::beat_t        crc_out;
  logic                     crc_trailer_valid;
  logic [31:0]              crc_trailer;
  logic                     judge_ending_ready;
  logic                     judge_arrival_valid;
  uetnic_pkg::arrival_t     judge_arrival;
  uetnic_pkg::turn_t        turns_turn;
  logic                     format_busy;
  logic                     classify_busy;
  logic                     strip_busy;
  logic                     strip_rx_frames;
  logic                     strip_rx_bad_fcs;
  logic                     strip_rx_foreign;
  logic                     strip_rx_malformed;
  logic                     strip_rx_overflow;
  logic                     sift_busy;
  logic                     openings_busy;
  logic                     beats_busy;
  logic                     endings_busy;
  logic                     open_rx_key_miss;
  logic                     open_clearing;
  logic                     open_loading;
  logic                     open_busy;
  logic                     crc_busy;
  logic                     judge_busy;
  logic                     judge_rx_stale;
  logic                     judge_rx_bad_crc;
  logic                     judge_rx_bad_icv;
  logic                     turns_busy;
  logic                     open_stalls_tap_q;
  logic                     busy_tap_q;

`ifndef SYNTHESIS
  logic open_probe_1;
`endif

  assign enters  = strip_opening_valid;
  assign leaves  = judge_arrival_valid && !looping.current;
  assign room    = beats_room;
  assign looping = turns_turn;

  always_ff @(posedge clk_i) begin
    if (rst_i) enabled_q <= 1'b0;
    else enabled_q <= enable_i;
  end

  assign open                   = enabled_q && format_steady;
  assign openings_out_ready     = opening_ready && !looping.current;
  assign beats_out_ready        = beat_ready && !looping.current;
  assign endings_out_ready      = ending_ready && !looping.current;
  assign loop_start_ready       = opening_ready && looping.current;
  assign loop_start_ready_o     = loop_start_ready;
  assign loop_beat_ready        = beat_ready && looping.current;
  assign loop_beat_ready_o      = loop_beat_ready;
  assign loop_end_ready         = ending_ready && looping.current;
  assign loop_end_ready_o       = loop_end_ready;
  assign opening_ready          = admitted_ready && !(looping.next ^ looping.current);
  assign admitted_ready         = format_mode.sealed ? open_request_yes_ready : open_request_no_ready;
  assign beat_ready             = format_mode.sealed ? open_beat_yes_ready : open_beat_no_ready;
  assign ending_ready           = judge_ending_ready;
  assign accepted               = judge_arrival.good && !judge_arrival.trimmed;
  assign open_request_yes_ready = open_request_ready;
  assign open_request_no_ready  = crc_request_ready;
  assign open_beat_yes_ready    = open_beat_ready;
  assign open_beat_no_ready     = spaced_ready && !((looping.current ? loop_beat_i.last : beats_out.last) &&
      recent_q[0]);
  assign open_accepted          = accepted;

  always_ff @(posedge clk_i) begin
    if (rst_i) recent_q <= 3'd0;
    else if ((looping.current ? loop_beat_valid_i : beats_out_valid) && !format_mode.sealed &&
        !((looping.current ? loop_beat_i.last : beats_out.last) && recent_q[0]) && spaced_ready &&
        (looping.current ? loop_beat_i.last : beats_out.last)) recent_q <= 3'd7;
    else recent_q <= recent_q >> 1;
  end

  assign spaced_ready    = crc_in_ready;
  assign out_valid_o     = open_text_valid || crc_out_valid;
  assign out_o           = format_mode.sealed ? open_text : crc_out;
  assign arrival_valid_o = judge_arrival_valid;
  assign arrival_o       = judge_arrival;
  assign miss_valid_o    = open_miss_valid;
  assign miss_o          = open_miss;
  assign other_valid_o   = sift_out_valid;
  assign other_o         = sift_out;

  always_ff @(posedge clk_i) begin
    if (rst_i) open_stalls_tap_q <= 1'b0;
    else open_stalls_tap_q <= openings_out_valid && !openings_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= format_busy || classify_busy || strip_busy || sift_busy || openings_busy || beats_busy
        || endings_busy || open_busy || crc_busy || judge_busy || turns_busy;
  end

  assign open_stalls_o  = open_stalls_tap_q;
  assign busy_o         = busy_tap_q;
  assign rx_frames_o    = strip_rx_frames;
  assign rx_bad_fcs_o   = strip_rx_bad_fcs;
  assign rx_foreign_o   = strip_rx_foreign;
  assign rx_malformed_o = strip_rx_malformed;
  assign rx_overflow_o  = strip_rx_overflow;
  assign rx_key_miss_o  = open_rx_key_miss;
  assign clearing_o     = open_clearing;
  assign loading_o      = open_loading;
  assign rx_stale_o     = judge_rx_stale;
  assign rx_bad_crc_o   = judge_rx_bad_crc;
  assign rx_bad_icv_o   = judge_rx_bad_icv;

  uetnic_port_format u_format (
    .clk_i    (clk_i),
    .rst_i    (rst_i),
    .wanted_i (format_i),
    .enters_i (enters),
    .leaves_i (leaves),
    .pinned_i (looping.next || looping.current),
    .mode_o   (format_mode),
    .steady_o (format_steady),
    .busy_o   (format_busy)
  );

  uetnic_port_classify u_classify (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .mode_i      (format_mode),
    .self_i      (self_i),
    .trim_i      (trim_i),
    .in_valid_i  (in_valid_i),
    .in_i        (in_i),
    .out_valid_o (classify_out_valid),
    .out_o       (classify_out),
    .reading_o   (classify_reading),
    .busy_o      (classify_busy)
  );

  uetnic_port_strip u_strip (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .mode_i          (format_mode),
    .open_i          (open),
    .room_i          (room),
    .in_valid_i      (classify_out_valid),
    .in_i            (classify_out),
    .reading_i       (classify_reading),
    .opening_valid_o (strip_opening_valid),
    .opening_o       (strip_opening),
    .out_valid_o     (strip_out_valid),
    .out_o           (strip_out),
    .ending_valid_o  (strip_ending_valid),
    .ending_o        (strip_ending),
    .busy_o          (strip_busy),
    .rx_frames_o     (strip_rx_frames),
    .rx_bad_fcs_o    (strip_rx_bad_fcs),
    .rx_foreign_o    (strip_rx_foreign),
    .rx_malformed_o  (strip_rx_malformed),
    .rx_overflow_o   (strip_rx_overflow)
  );

  uetnic_port_sift u_sift (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .mode_i      (format_mode),
    .mac_i       (self_i.mac),
    .wanted_i    (open && others_wanted_i),
    .in_valid_i  (classify_out_valid),
    .in_i        (classify_out),
    .foreign_i   (classify_reading.objection.foreign),
    .out_valid_o (sift_out_valid),
    .out_o       (sift_out),
    .busy_o      (sift_busy)
  );

  uetnic_fifo_openings u_openings (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (strip_opening_valid),
    .in_i        (strip_opening),
    .out_valid_o (openings_out_valid),
    .out_o       (openings_out),
    .out_ready_i (openings_out_ready),
    .room_o      (openings_room),
    .busy_o      (openings_busy)
  );

  uetnic_fifo_beats u_beats (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (strip_out_valid),
    .in_i        (strip_out),
    .out_valid_o (beats_out_valid),
    .out_o       (beats_out),
    .out_ready_i (beats_out_ready),
    .room_o      (beats_room),
    .busy_o      (beats_busy)
  );

  uetnic_fifo_endings u_endings (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (strip_ending_valid),
    .in_i        (strip_ending),
    .out_valid_o (endings_out_valid),
    .out_o       (endings_out),
    .out_ready_i (endings_out_ready),
    .room_o      (endings_room),
    .busy_o      (endings_busy)
  );

  uetnic_tss_open u_open (
`ifndef SYNTHESIS
    .probe_1_o (open_probe_1),
`endif
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .store_valid_i   (store_valid_i),
    .store_i         (store_i),
    .request_valid_i ((looping.current ? loop_start_valid_i : openings_out_valid) && !(looping.next ^
        looping.current) && format_mode.sealed),
    .request_i       ({1'b0, format_mode.ipv6, looping.current ? loop_start_i.length : openings_out.length,
        looping.current ? {loop_start_i.headers, format_mode.ipv6 ? {self_i.ip, self_i.ip} :
        {loop_start_i.headers, self_i.ip[31:0], self_i.ip[31:0]}} : openings_out.covered}),
    .request_ready_o (open_request_ready),
    .beat_valid_i    ((looping.current ? loop_beat_valid_i : beats_out_valid) && format_mode.sealed),
    .beat_i          (looping.current ? loop_beat_i : beats_out),
    .beat_ready_o    (open_beat_ready),
    .clock_i         (clock_i),
    .accepted_i      (open_accepted),
    .text_valid_o    (open_text_valid),
    .text_o          (open_text),
    .verdict_valid_o (open_verdict_valid),
    .verdict_o       (open_verdict),
    .miss_valid_o    (open_miss_valid),
    .miss_o          (open_miss),
    .rx_key_miss_o   (open_rx_key_miss),
    .clearing_o      (open_clearing),
    .loading_o       (open_loading),
    .busy_o          (open_busy)
  );

  uetnic_port_crc u_crc (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .enabled_i       (format_mode.checked),
    .ipv6_i          (format_mode.ipv6),
    .request_valid_i ((looping.current ? loop_start_valid_i : openings_out_valid) && !(looping.next ^
        looping.current) && !format_mode.sealed),
    .request_i       ({1'b0, looping.current ? loop_start_i.length : openings_out.length, looping.current ?
        {loop_start_i.headers[63:0], format_mode.ipv6 ? {self_i.ip, self_i.ip} : {loop_start_i.headers,
        self_i.ip[31:0], self_i.ip[31:0]}} : openings_out.covered[319:0]}),
    .request_ready_o (crc_request_ready),
    .in_valid_i      ((looping.current ? loop_beat_valid_i : beats_out_valid) && !format_mode.sealed &&
        !((looping.current ? loop_beat_i.last : beats_out.last) && recent_q[0])),
    .in_i            (looping.current ? loop_beat_i : beats_out),
    .in_ready_o      (crc_in_ready),
    .start_valid_o   (crc_start_valid),
    .start_o         (crc_start),
    .out_valid_o     (crc_out_valid),
    .out_o           (crc_out),
    .trailer_valid_o (crc_trailer_valid),
    .trailer_o       (crc_trailer),
    .busy_o          (crc_busy)
  );

  uetnic_port_judge u_judge (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .mode_i          (format_mode),
    .proof_valid_i   (open_verdict_valid || crc_trailer_valid),
    .proof_i         ({format_mode.sealed ? open_verdict.keyed : 1'b1, format_mode.sealed &&
        open_verdict.stale, format_mode.sealed ? open_verdict.domain : 4'd0, format_mode.sealed ?
        open_verdict.tag : {crc_trailer, open_verdict.tag[95:0]}}),
    .ending_valid_i  (looping.current ? loop_end_valid_i : endings_out_valid),
    .ending_i        ({looping.current || endings_out.arrival.good, looping.current ? 3'd0 :
        {endings_out.arrival.trimmed, endings_out.arrival.trimmed_last_hop, endings_out.arrival.marked},
        looping.current ? self_i.mac : endings_out.arrival.from.mac, looping.current ? (format_mode.ipv6 ?
        self_i.ip : {96'd0, self_i.ip[31:0]}) : endings_out.arrival.from.ip, looping.current ? 4'd0 :
        endings_out.arrival.from.domain, looping.current ? loop_end_i.entropy : endings_out.arrival.entropy,
        looping.current ? loop_end_i.length : endings_out.arrival.length, looping.current ? loop_end_i.trailer
        : endings_out.trailer}),
    .ending_ready_o  (judge_ending_ready),
    .arrival_valid_o (judge_arrival_valid),
    .arrival_o       (judge_arrival),
    .busy_o          (judge_busy),
    .rx_stale_o      (judge_rx_stale),
    .rx_bad_crc_o    (judge_rx_bad_crc),
    .rx_bad_icv_o    (judge_rx_bad_icv)
  );

  uetnic_port_turns u_turns (
    .clk_i    (clk_i),
    .rst_i    (rst_i),
    .demand_i ({format_steady, openings_out_valid, loop_start_valid_i, strip_out_valid, beats_out_valid &&
        beats_out_ready, !beats_room, (looping.current ? loop_start_valid_i : openings_out_valid) &&
        !(looping.next ^ looping.current), (looping.current ? loop_start_valid_i : openings_out_valid) &&
        !(looping.next ^ looping.current) && admitted_ready, looping.current ? loop_start_i.length :
        openings_out.length, judge_arrival_valid, link_rate_i}),
    .turn_o   (turns_turn),
    .busy_o   (turns_busy)
  );

`ifndef SYNTHESIS
  logic                was_sealed_q;
  logic                fresh;
  logic                was_fresh_q;
  logic                authentic_q;
  // A packet's opening has been queued, and its ending has not.
  logic                unended_q;
  logic [5:0]          in_check_q;
  logic                followed_waits_q;
  logic                followed_checked_q;
  logic                followed_ended_q;
  logic                picked;
  logic                follows;
  logic [10:0]         queued_q;
  logic [10:0]         ticket_q;
  logic [10:0]         dequeued_q;
  logic                followed_begins;
  // The checks that end before its own.
  logic [5:0]          ahead_q;
  logic                followed_proved;
  uetnic_pkg::ending_t followed_ending_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) was_sealed_q <= 1'b0;
    else was_sealed_q <= format_mode.sealed;
  end

  assign fresh = open_verdict_valid && open_verdict.keyed && !open_verdict.stale && (looping.current ||
      endings_out.arrival.good);

  always_ff @(posedge clk_i) begin
    if (rst_i) was_fresh_q <= 1'b0;
    else was_fresh_q <= fresh;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) authentic_q <= 1'b0;
    else if (fresh) authentic_q <= !(looping.current ? 1'b0 : endings_out.arrival.trimmed) &&
        (open_verdict.tag == (looping.current ? loop_end_i.trailer : endings_out.trailer));
    else authentic_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) unended_q <= 1'b0;
    else if (strip_opening_valid) unended_q <= 1'b1;
    else if (strip_ending_valid) unended_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) in_check_q <= 6'd0;
    else if (((looping.current ? loop_start_valid_i : openings_out_valid) && !(looping.next ^ looping.current)
        && admitted_ready) || (open_verdict_valid || crc_trailer_valid)) in_check_q <= (((looping.current ?
        loop_start_valid_i : openings_out_valid) && !(looping.next ^ looping.current) && admitted_ready) ^
        (open_verdict_valid || crc_trailer_valid)) ? (((looping.current ? loop_start_valid_i :
        openings_out_valid) && !(looping.next ^ looping.current) && admitted_ready) ? (in_check_q + 6'd1) :
        (in_check_q - 6'd1)) : in_check_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) followed_waits_q <= 1'b0;
    else if (follows) followed_waits_q <= 1'b1;
    else if (followed_begins) followed_waits_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) followed_checked_q <= 1'b0;
    else if (followed_begins) followed_checked_q <= 1'b1;
    else if (followed_proved) followed_checked_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) followed_ended_q <= 1'b0;
    else if (follows) followed_ended_q <= 1'b0;
    else if (strip_ending_valid) followed_ended_q <= 1'b1;
  end

  assign picked  = 1'b1;
  assign follows = strip_opening_valid && !(followed_waits_q || followed_checked_q) && picked;

  always_ff @(posedge clk_i) begin
    if (rst_i) queued_q <= 11'd0;
    else if (strip_opening_valid) queued_q <= queued_q + 11'd1;
  end

  always_ff @(posedge clk_i) begin
    if (follows) ticket_q <= queued_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) dequeued_q <= 11'd0;
    else if (openings_out_valid && openings_out_ready) dequeued_q <= dequeued_q + 11'd1;
  end

  assign followed_begins = followed_waits_q && (openings_out_valid && openings_out_ready) && (dequeued_q ==
      ticket_q);

  always_ff @(posedge clk_i) begin
    if (followed_begins) ahead_q <= in_check_q - {5'd0, open_verdict_valid || crc_trailer_valid};
    else if (open_verdict_valid || crc_trailer_valid) ahead_q <= ahead_q - 6'd1;
  end

  assign followed_proved = followed_checked_q && (open_verdict_valid || crc_trailer_valid) && (ahead_q ==
      6'd0);

  always_ff @(posedge clk_i) begin
    if (strip_ending_valid && !followed_ended_q) followed_ending_q <= strip_ending;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(judge_arrival_valid && was_sealed_q && judge_arrival.good && !judge_arrival.trimmed) ||
          authentic_q)
        else $error("%m: a packet left TSS without a good tag");
      assert (!(judge_arrival_valid && was_sealed_q && judge_arrival.good) || was_fresh_q)
        else $error("%m: a packet was good though stale or without a key");
      assert (!open_probe_1 || authentic_q)
        else $error("%m: a forgery moved the replay horizon");
      assert (unended_q ? (!strip_opening_valid || strip_ending_valid) : !strip_ending_valid)
        else $error("%m: openings and endings do not alternate");
      assert (!followed_proved || (followed_ended_q && ({looping.current || endings_out.arrival.good,
          looping.current ? 3'd0 : {endings_out.arrival.trimmed, endings_out.arrival.trimmed_last_hop,
          endings_out.arrival.marked}, looping.current ? self_i.mac : endings_out.arrival.from.mac,
          looping.current ? (format_mode.ipv6 ? self_i.ip : {96'd0, self_i.ip[31:0]}) :
          endings_out.arrival.from.ip, looping.current ? 4'd0 : endings_out.arrival.from.domain,
          looping.current ? loop_end_i.entropy : endings_out.arrival.entropy, looping.current ?
          loop_end_i.length : endings_out.arrival.length, looping.current ? loop_end_i.trailer :
          endings_out.trailer} == followed_ending_q)))
        else $error("%m: a packet's proof met another's ending");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{openings_room, endings_room, open_verdict, crc_start_valid, crc_start};

endmodule
