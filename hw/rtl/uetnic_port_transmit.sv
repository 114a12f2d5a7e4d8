// Code generated from eth/transmit.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Turns packets into frames, cutting through. Protection is a pipeline that cannot stall, so a beat enters it
// only with a place in the short queue behind it. A frame starts just late enough for its trailer to be ready
// in time, and so never pauses.
module uetnic_port_transmit (
  input  logic                      clk_i,
  input  logic                      rst_i,
  input  uetnic_pkg::station_t      self_i,
  input  uetnic_pkg::send_classes_t classes_i,
  input  logic                      departure_valid_i,
  input  uetnic_pkg::departure_t    departure_i,
  output logic                      departure_ready_o,
  input  logic                      in_valid_i,
  input  uetnic_pkg::beat_t         in_i,
  output logic                      in_ready_o,
  input  logic                      store_valid_i,
  input  uetnic_pkg::store_t        store_i,
  input  logic [7:0]                watched_i,
  input  uetnic_pkg::format_t       format_i,
  output logic                      loop_start_valid_o,
  output uetnic_pkg::loop_start_t   loop_start_o,
  input  logic                      loop_start_ready_i,
  output logic                      loop_beat_valid_o,
  output uetnic_pkg::beat_t         loop_beat_o,
  input  logic                      loop_beat_ready_i,
  output logic                      loop_end_valid_o,
  output uetnic_pkg::loop_end_t     loop_end_o,
  input  logic                      loop_end_ready_i,
  output logic                      out_valid_o,
  output uetnic_pkg::frame_t        out_o,
  input  logic                      out_ready_i,
  output logic [31:0]               key_left_o,
  output logic                      busy_o,
  output logic                      clearing_o,
  output logic                      loading_o,
  output logic                      tx_no_key_o,
  output logic                      tx_looped_o,
  output logic                      tx_frames_o
);

  logic                         departure_ready;
  logic                         in_ready;
  logic                         sent;
  uetnic_pkg::format_t          format_mode;
  logic                         format_steady;
  logic                         admitted_ready;
  logic                         next_valid_q;
  uetnic_pkg::departure_t       next_q;
  logic                         next_ready;
  // Beats between here and the framer.
  logic [5:0]                   used_q;
  logic                         waiting_out_valid;
  uetnic_pkg::beat_t            waiting_out;
  logic                         waiting_out_ready;
  logic                         waiting_room;
  logic                         credited_ready;
  logic [15:0]                  udp_length;
  logic [63:0]                  udp;
  logic                         seal_request_yes_ready;
  logic                         seal_request_no_ready;
  logic                         seal_beat_yes_ready;
  logic                         seal_beat_no_ready;
  logic                         seal_request_ready;
  logic                         seal_beat_ready;
  logic                         seal_header_valid;
  uetnic_pkg::header_envelope_t seal_header;
  logic                         seal_text_valid;
  uetnic_pkg::beat_t            seal_text;
  logic                         seal_tag_valid;
  logic [127:0]                 seal_tag;
  logic [31:0]                  seal_left;
  logic                         crc_request_ready;
  logic                         crc_in_ready;
  logic                         crc_start_valid;
  uetnic_pkg::envelope_w230_t   crc_start;
  logic                         crc_out_valid;
  uetnic_pkg::beat_t            crc_out;
  logic                         crc_trailer_valid;
  logic [31:0]                  crc_trailer;
  logic                         headers_out_valid;
  uetnic_pkg::head_t            headers_out;
  logic                         heads_out_valid;
  uetnic_pkg::head_t            heads_out;
  logic                         heads_out_ready;
  logic                         heads_room;
  logic                         beats_out_valid;
  uetnic_pkg::beat_t            beats_out;
  logic                         beats_out_ready;
  logic                         beats_room;
  logic                         trailers_out_valid;
  logic [127:0]                 trailers_out;
  logic                         trailers_out_ready;
  logic                         trailers_room;
  logic                         freed_q;
  logic                         framed_q;
  logic                         looped;
  logic                         own_head_yes_ready;
  logic                         own_head_no_ready;
  logic                         own_beat_yes_ready;
  logic                         own_beat_no_ready;
  logic                         own_trailer_yes_ready;
  logic                         own_trailer_no_ready;
  logic                         turn_head_ready;
  logic                         turn_beat_ready;
  logic                         turn_trailer_ready;
  logic                         turn_loop_start_valid;
  uetnic_pkg::loop_start_t      turn_loop_start;
  logic                         turn_loop_start_ready;
  logic                         turn_loop_beat_valid;
  uetnic_pkg::beat_t            turn_loop_beat;
  logic                         turn_loop_beat_ready;
  logic                         turn_loop_end_valid;
  uetnic_pkg::loop_end_t        turn_loop_end;
  logic                         turn_loop_end_ready;
  logic                         framer_head_ready;
  logic                         framer_beat_ready;
  logic                         framer_trailer_ready;
  logic                         framer_out_valid;
  uetnic_pkg::frame_t           framer_out;
  logic                         framer_out_ready;
  logic                         format_busy;
  logic                         waiting_busy;
  logic                         seal_clearing;
  logic                         seal_loading;
  logic                         seal_busy;
  logic                         seal_tx_no_key;
  logic                         crc_busy;
  logic                         headers_busy;
  logic                         heads_busy;
  logic                         beats_busy;
  logic                         trailers_busy;
  logic                         turn_tx_looped;
  logic                         turn_busy;
  logic                         framer_busy;
  logic                         framer_tx_frames;
  logic                         busy_tap_q;

  assign departure_ready   = admitted_ready && format_steady;
  assign departure_ready_o = departure_ready;
  assign in_ready          = waiting_room;
  assign in_ready_o        = in_ready;
  assign sent              = framed_q;
  assign admitted_ready    = !next_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) next_valid_q <= 1'b0;
    else next_valid_q <= next_valid_q ? !next_ready : (departure_valid_i && format_steady);
  end

  always_ff @(posedge clk_i) begin
    if (departure_valid_i && format_steady && admitted_ready) next_q <= departure_i;
  end

  assign next_ready = format_mode.sealed ? seal_request_yes_ready : seal_request_no_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) used_q <= 6'd0;
    else used_q <= ((waiting_out_valid && !used_q[5] && credited_ready) ^ freed_q) ? ((waiting_out_valid &&
        !used_q[5] && credited_ready) ? (used_q + 6'd1) : (used_q - 6'd1)) : used_q;
  end

  assign waiting_out_ready      = credited_ready && !used_q[5];
  assign credited_ready         = format_mode.sealed ? seal_beat_yes_ready : seal_beat_no_ready;
  assign udp_length             = {2'd0, next_q.length} + (format_mode.ipv6 ? (format_mode.sealed ?
      (format_mode.sealed ? 16'd40 : format_mode.checked ? 16'd28 : 16'd24) : format_mode.sealed ? 16'd24 :
      format_mode.checked ? 16'd12 : 16'd8) : format_mode.sealed ? (format_mode.sealed ? 16'd36 :
      format_mode.checked ? 16'd24 : 16'd20) : format_mode.sealed ? 16'd24 : format_mode.checked ? 16'd12 :
      16'd8);
  assign udp                    = {next_q.entropy, self_i.udp_port, udp_length, 16'd0};
  assign seal_request_yes_ready = seal_request_ready;
  assign seal_request_no_ready  = crc_request_ready;
  assign seal_beat_yes_ready    = seal_beat_ready;
  assign seal_beat_no_ready     = crc_in_ready;
  assign heads_out_ready        = looped ? own_head_yes_ready : own_head_no_ready;
  assign beats_out_ready        = looped ? own_beat_yes_ready : own_beat_no_ready;
  assign trailers_out_ready     = looped ? own_trailer_yes_ready : own_trailer_no_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) freed_q <= 1'b0;
    else freed_q <= beats_out_valid && beats_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) framed_q <= 1'b0;
    else framed_q <= heads_out_valid && heads_out_ready;
  end

  assign looped                = heads_out_valid && heads_out.looped;
  assign own_head_yes_ready    = turn_head_ready;
  assign own_head_no_ready     = framer_head_ready;
  assign own_beat_yes_ready    = turn_beat_ready;
  assign own_beat_no_ready     = framer_beat_ready;
  assign own_trailer_yes_ready = turn_trailer_ready;
  assign own_trailer_no_ready  = framer_trailer_ready;
  assign turn_loop_start_ready = loop_start_ready_i;
  assign turn_loop_beat_ready  = loop_beat_ready_i;
  assign turn_loop_end_ready   = loop_end_ready_i;
  assign loop_start_valid_o    = turn_loop_start_valid;
  assign loop_start_o          = turn_loop_start;
  assign loop_beat_valid_o     = turn_loop_beat_valid;
  assign loop_beat_o           = turn_loop_beat;
  assign loop_end_valid_o      = turn_loop_end_valid;
  assign loop_end_o            = turn_loop_end;
  assign framer_out_ready      = out_ready_i;
  assign out_valid_o           = framer_out_valid;
  assign out_o                 = framer_out;
  assign key_left_o            = seal_left;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= next_valid_q || format_busy || waiting_busy || seal_busy || crc_busy || headers_busy ||
        heads_busy || beats_busy || trailers_busy || turn_busy || framer_busy;
  end

  assign busy_o      = busy_tap_q;
  assign clearing_o  = seal_clearing;
  assign loading_o   = seal_loading;
  assign tx_no_key_o = seal_tx_no_key;
  assign tx_looped_o = turn_tx_looped;
  assign tx_frames_o = framer_tx_frames;

  uetnic_port_format_format u_format (
    .clk_i    (clk_i),
    .rst_i    (rst_i),
    .wanted_i (format_i),
    .enters_i (departure_valid_i && departure_ready),
    .leaves_i (sent),
    .pinned_i (1'b0),
    .mode_o   (format_mode),
    .steady_o (format_steady),
    .busy_o   (format_busy)
  );

  uetnic_fifo_waiting_6 u_waiting (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (in_valid_i && in_ready),
    .in_i        (in_i),
    .out_valid_o (waiting_out_valid),
    .out_o       (waiting_out),
    .out_ready_i (waiting_out_ready),
    .room_o      (waiting_room),
    .busy_o      (waiting_busy)
  );

  uetnic_tss_seal u_seal (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .store_valid_i   (store_valid_i),
    .store_i         (store_i),
    .request_valid_i (next_valid_q && format_mode.sealed),
    .request_i       ({next_q.to.mac, next_q.entropy, next_q.control ? classes_i.control : next_q.resend ?
        classes_i.resend : classes_i.data, next_q.control ? uetnic_pkg::EcnNotCapable :
        uetnic_pkg::EcnCapable, next_q.length, {2'd0, next_q.length} + (format_mode.ipv6 ? (format_mode.sealed
        ? (format_mode.sealed ? 16'd40 : format_mode.checked ? 16'd28 : 16'd24) : format_mode.sealed ? 16'd24
        : format_mode.checked ? 16'd12 : 16'd8) : format_mode.sealed ? (format_mode.sealed ? 16'd56 :
        format_mode.checked ? 16'd44 : 16'd40) : format_mode.sealed ? 16'd44 : format_mode.checked ? 16'd32 :
        16'd28), next_q.to.ip, format_mode.ipv6, next_q.to.domain, next_q.length, udp[7:0], udp[15:8],
        udp[23:16], udp[31:24], udp[39:32], udp[47:40], udp[55:48], udp[63:56], next_q.to.ip, format_mode.ipv6
        ? self_i.ip : {udp[7:0], udp[15:8], udp[23:16], udp[31:24], udp[39:32], udp[47:40], udp[55:48],
        udp[63:56], next_q.to.ip[31:0], self_i.ip[31:0]}}),
    .request_ready_o (seal_request_ready),
    .beat_valid_i    (waiting_out_valid && !used_q[5] && format_mode.sealed),
    .beat_i          (waiting_out),
    .beat_ready_o    (seal_beat_ready),
    .watched_i       (watched_i),
    .header_valid_o  (seal_header_valid),
    .header_o        (seal_header),
    .text_valid_o    (seal_text_valid),
    .text_o          (seal_text),
    .tag_valid_o     (seal_tag_valid),
    .tag_o           (seal_tag),
    .left_o          (seal_left),
    .clearing_o      (seal_clearing),
    .loading_o       (seal_loading),
    .busy_o          (seal_busy),
    .tx_no_key_o     (seal_tx_no_key)
  );

  uetnic_port_crc_crc u_crc (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .enabled_i       (format_mode.checked),
    .ipv6_i          (format_mode.ipv6),
    .request_valid_i (next_valid_q && !format_mode.sealed),
    .request_i       ({next_q.to.mac, next_q.entropy, next_q.control ? classes_i.control : next_q.resend ?
        classes_i.resend : classes_i.data, next_q.control ? uetnic_pkg::EcnNotCapable :
        uetnic_pkg::EcnCapable, next_q.length, {2'd0, next_q.length} + (format_mode.ipv6 ? (format_mode.sealed
        ? (format_mode.sealed ? 16'd40 : format_mode.checked ? 16'd28 : 16'd24) : format_mode.sealed ? 16'd24
        : format_mode.checked ? 16'd12 : 16'd8) : format_mode.sealed ? (format_mode.sealed ? 16'd56 :
        format_mode.checked ? 16'd44 : 16'd40) : format_mode.sealed ? 16'd44 : format_mode.checked ? 16'd32 :
        16'd28), next_q.to.ip, next_q.length, udp[7:0], udp[15:8], udp[23:16], udp[31:24], udp[39:32],
        udp[47:40], udp[55:48], udp[63:56], next_q.to.ip, format_mode.ipv6 ? self_i.ip : {udp[7:0], udp[15:8],
        udp[23:16], udp[31:24], udp[39:32], udp[47:40], udp[55:48], udp[63:56], next_q.to.ip[31:0],
        self_i.ip[31:0]}}),
    .request_ready_o (crc_request_ready),
    .in_valid_i      (waiting_out_valid && !used_q[5] && !format_mode.sealed),
    .in_i            (waiting_out),
    .in_ready_o      (crc_in_ready),
    .start_valid_o   (crc_start_valid),
    .start_o         (crc_start),
    .out_valid_o     (crc_out_valid),
    .out_o           (crc_out),
    .trailer_valid_o (crc_trailer_valid),
    .trailer_o       (crc_trailer),
    .busy_o          (crc_busy)
  );

  uetnic_port_headers u_headers (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .mode_i      (format_mode),
    .self_i      (self_i),
    .in_valid_i  (seal_header_valid || crc_start_valid),
    .in_i        ({format_mode.sealed ? seal_header.meta : crc_start, format_mode.sealed ? seal_header.keyed :
        !format_mode.sealed, seal_header.tss}),
    .out_valid_o (headers_out_valid),
    .out_o       (headers_out),
    .busy_o      (headers_busy)
  );

  uetnic_fifo_heads u_heads (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (headers_out_valid),
    .in_i        (headers_out),
    .out_valid_o (heads_out_valid),
    .out_o       (heads_out),
    .out_ready_i (heads_out_ready),
    .room_o      (heads_room),
    .busy_o      (heads_busy)
  );

  uetnic_fifo_beats_2 u_beats (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (seal_text_valid || crc_out_valid),
    .in_i        (format_mode.sealed ? seal_text : crc_out),
    .out_valid_o (beats_out_valid),
    .out_o       (beats_out),
    .out_ready_i (beats_out_ready),
    .room_o      (beats_room),
    .busy_o      (beats_busy)
  );

  uetnic_fifo_trailers u_trailers (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (seal_tag_valid || crc_trailer_valid),
    .in_i        (format_mode.sealed ? seal_tag : {96'd0, crc_trailer}),
    .out_valid_o (trailers_out_valid),
    .out_o       (trailers_out),
    .out_ready_i (trailers_out_ready),
    .room_o      (trailers_room),
    .busy_o      (trailers_busy)
  );

  uetnic_port_turn u_turn (
    .clk_i              (clk_i),
    .rst_i              (rst_i),
    .mode_i             (format_mode),
    .head_valid_i       (heads_out_valid && looped),
    .head_i             (heads_out),
    .head_ready_o       (turn_head_ready),
    .beat_valid_i       (beats_out_valid && looped),
    .beat_i             (beats_out),
    .beat_ready_o       (turn_beat_ready),
    .trailer_valid_i    (trailers_out_valid && looped),
    .trailer_i          (trailers_out),
    .trailer_ready_o    (turn_trailer_ready),
    .loop_start_valid_o (turn_loop_start_valid),
    .loop_start_o       (turn_loop_start),
    .loop_start_ready_i (turn_loop_start_ready),
    .loop_beat_valid_o  (turn_loop_beat_valid),
    .loop_beat_o        (turn_loop_beat),
    .loop_beat_ready_i  (turn_loop_beat_ready),
    .loop_end_valid_o   (turn_loop_end_valid),
    .loop_end_o         (turn_loop_end),
    .loop_end_ready_i   (turn_loop_end_ready),
    .tx_looped_o        (turn_tx_looped),
    .busy_o             (turn_busy)
  );

  uetnic_port_framer u_framer (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .mode_i          (format_mode),
    .head_valid_i    (heads_out_valid && !looped),
    .head_i          (heads_out),
    .head_ready_o    (framer_head_ready),
    .beat_valid_i    (beats_out_valid && !looped),
    .beat_i          (beats_out),
    .beat_ready_o    (framer_beat_ready),
    .trailer_valid_i (trailers_out_valid && !looped),
    .trailer_i       (trailers_out),
    .trailer_ready_o (framer_trailer_ready),
    .out_valid_o     (framer_out_valid),
    .out_o           (framer_out),
    .out_ready_i     (framer_out_ready),
    .busy_o          (framer_busy),
    .tx_frames_o     (framer_tx_frames)
  );

`ifndef SYNTHESIS
  logic loop_start_waited_q;
  logic loop_beat_waited_q;
  logic loop_end_waited_q;
  logic out_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) loop_start_waited_q <= 1'b0;
    else loop_start_waited_q <= turn_loop_start_valid && !turn_loop_start_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) loop_beat_waited_q <= 1'b0;
    else loop_beat_waited_q <= turn_loop_beat_valid && !turn_loop_beat_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) loop_end_waited_q <= 1'b0;
    else loop_end_waited_q <= turn_loop_end_valid && !turn_loop_end_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) out_waited_q <= 1'b0;
    else out_waited_q <= framer_out_valid && !framer_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!loop_start_waited_q || turn_loop_start_valid)
        else $error("%m: loop_start was withdrawn before it was taken");
      assert (!loop_beat_waited_q || turn_loop_beat_valid)
        else $error("%m: loop_beat was withdrawn before it was taken");
      assert (!loop_end_waited_q || turn_loop_end_valid)
        else $error("%m: loop_end was withdrawn before it was taken");
      assert (!out_waited_q || framer_out_valid)
        else $error("%m: out was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{heads_room, beats_room, trailers_room};

endmodule
