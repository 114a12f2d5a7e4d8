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
  input  uetnic_pkg::format_t       format_i,
  input  logic                      enable_i,
  output logic                      out_valid_o,
  output uetnic_pkg::beat_t         out_o,
  output logic                      arrival_valid_o,
  output uetnic_pkg::arrival_t      arrival_o,
  output logic                      miss_valid_o,
  output logic [95:0]               miss_o,
  output logic                      busy_o,
  output logic                      rx_frames_o,
  output logic                      rx_bad_fcs_o,
  output logic                      rx_foreign_o,
  output logic                      rx_malformed_o,
  output logic                      rx_overflow_o,
  output logic                      rx_key_miss_o,
  output logic                      clearing_o,
  output logic                      loading_o,
  output logic                      rx_bad_crc_o,
  output logic                      rx_bad_icv_o
);

  logic                     enters;
  logic                     leaves;
  logic                     room;
  uetnic_pkg::format_t      format_mode;
  logic                     format_steady;
  logic                     classify_out_valid;
  uetnic_pkg::segment_t     classify_out;
  uetnic_pkg::reading_t     classify_reading;
  logic                     strip_opening_valid;
  uetnic_pkg::opening_t     strip_opening;
  logic                     strip_out_valid;
  uetnic_pkg::beat_t        strip_out;
  logic                     strip_ending_valid;
  uetnic_pkg::ending_t      strip_ending;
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
  logic                     open_request_yes_ready;
  logic                     open_request_no_ready;
  logic                     open_beat_yes_ready;
  logic                     open_beat_no_ready;
  logic                     open_request_ready;
  logic                     open_beat_ready;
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
  logic                     format_busy;
  logic                     classify_busy;
  logic                     strip_busy;
  logic                     strip_rx_frames;
  logic                     strip_rx_bad_fcs;
  logic                     strip_rx_foreign;
  logic                     strip_rx_malformed;
  logic                     strip_rx_overflow;
  logic                     openings_busy;
  logic                     beats_busy;
  logic                     endings_busy;
  logic                     open_rx_key_miss;
  logic                     open_clearing;
  logic                     open_loading;
  logic                     open_busy;
  logic                     crc_busy;
  logic                     judge_busy;
  logic                     judge_rx_bad_crc;
  logic                     judge_rx_bad_icv;
  logic                     busy_tap_q;

  assign enters                 = strip_opening_valid;
  assign leaves                 = judge_arrival_valid;
  assign room                   = beats_room;
  assign openings_out_ready     = format_mode.sealed ? open_request_yes_ready : open_request_no_ready;
  assign beats_out_ready        = format_mode.sealed ? open_beat_yes_ready : open_beat_no_ready;
  assign endings_out_ready      = judge_ending_ready;
  assign open_request_yes_ready = open_request_ready;
  assign open_request_no_ready  = crc_request_ready;
  assign open_beat_yes_ready    = open_beat_ready;
  assign open_beat_no_ready     = spaced_ready && !(beats_out.last && recent_q[0]);

  always_ff @(posedge clk_i) begin
    if (rst_i) recent_q <= 3'd0;
    else if (beats_out_valid && !format_mode.sealed && !(beats_out.last && recent_q[0]) && spaced_ready &&
        beats_out.last) recent_q <= 3'd7;
    else recent_q <= recent_q >> 1;
  end

  assign spaced_ready    = crc_in_ready;
  assign out_valid_o     = open_text_valid || crc_out_valid;
  assign out_o           = format_mode.sealed ? open_text : crc_out;
  assign arrival_valid_o = judge_arrival_valid;
  assign arrival_o       = judge_arrival;
  assign miss_valid_o    = open_miss_valid;
  assign miss_o          = open_miss;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= format_busy || classify_busy || strip_busy || openings_busy || beats_busy ||
        endings_busy || open_busy || crc_busy || judge_busy;
  end

  assign busy_o         = busy_tap_q;
  assign rx_frames_o    = strip_rx_frames;
  assign rx_bad_fcs_o   = strip_rx_bad_fcs;
  assign rx_foreign_o   = strip_rx_foreign;
  assign rx_malformed_o = strip_rx_malformed;
  assign rx_overflow_o  = strip_rx_overflow;
  assign rx_key_miss_o  = open_rx_key_miss;
  assign clearing_o     = open_clearing;
  assign loading_o      = open_loading;
  assign rx_bad_crc_o   = judge_rx_bad_crc;
  assign rx_bad_icv_o   = judge_rx_bad_icv;

  uetnic_port_format u_format (
    .clk_i    (clk_i),
    .rst_i    (rst_i),
    .wanted_i (format_i),
    .enters_i (enters),
    .leaves_i (leaves),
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
    .open_i          (enable_i && format_steady),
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
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .store_valid_i   (store_valid_i),
    .store_i         (store_i),
    .request_valid_i (openings_out_valid && format_mode.sealed),
    .request_i       ({1'b0, format_mode.ipv6, openings_out}),
    .request_ready_o (open_request_ready),
    .beat_valid_i    (beats_out_valid && format_mode.sealed),
    .beat_i          (beats_out),
    .beat_ready_o    (open_beat_ready),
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
    .request_valid_i (openings_out_valid && !format_mode.sealed),
    .request_i       ({1'b0, openings_out.length, openings_out.covered[319:0]}),
    .request_ready_o (crc_request_ready),
    .in_valid_i      (beats_out_valid && !format_mode.sealed && !(beats_out.last && recent_q[0])),
    .in_i            (beats_out),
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
    .proof_i         ({format_mode.sealed ? {open_verdict.keyed, open_verdict.domain} : 5'd16,
        format_mode.sealed ? open_verdict.tag : {crc_trailer, open_verdict.tag[95:0]}}),
    .ending_valid_i  (endings_out_valid),
    .ending_i        (endings_out),
    .ending_ready_o  (judge_ending_ready),
    .arrival_valid_o (judge_arrival_valid),
    .arrival_o       (judge_arrival),
    .busy_o          (judge_busy),
    .rx_bad_crc_o    (judge_rx_bad_crc),
    .rx_bad_icv_o    (judge_rx_bad_icv)
  );

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{openings_room, endings_room, open_verdict, crc_start_valid, crc_start};

endmodule
