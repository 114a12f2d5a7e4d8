// Code generated from eth/others.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Picks out the frames for the raw queue. Their first beats wait until the headers have shown that they are
// not UET, so that UET takes none of that queue's room.
module uetnic_port_sift (
  input  logic                 clk_i,
  input  logic                 rst_i,
  input  uetnic_pkg::format_t  mode_i,
  input  logic [47:0]          mac_i,
  input  logic                 wanted_i,
  input  logic                 in_valid_i,
  input  uetnic_pkg::segment_t in_i,
  input  logic                 foreign_i,
  output logic                 out_valid_o,
  output uetnic_pkg::other_t   out_o,
  output logic                 busy_o
);

  logic [47:0]        ethernet_dst;
  // More of the frame is wanted.
  logic               in_frame_q;
  logic               taken;
  logic               last;
  logic               beats_out_valid;
  uetnic_pkg::other_t beats_out;
  logic               beats_out_ready;
  logic               beats_room;
  // The frame's headers have been read.
  logic               read_q;
  logic               complete;
  logic               choices_out_valid;
  logic               choices_out;
  logic               choices_out_ready;
  logic               choices_room;
  logic               beats_busy;
  logic               choices_busy;
  logic               busy_tap_q;

  assign ethernet_dst = in_i.data[47:0];

  always_ff @(posedge clk_i) begin
    if (rst_i) in_frame_q <= 1'b0;
    else if (taken) in_frame_q <= !last;
  end

  assign taken           = in_valid_i && ((in_i.index == 8'd0) ? (wanted_i && (ethernet_dst[0] ||
      (ethernet_dst == mac_i))) : in_frame_q);
  assign last            = in_i.last || (in_i.index == 8'd143);
  assign beats_out_ready = choices_out_valid;

  always_ff @(posedge clk_i) begin
    if (rst_i) read_q <= 1'b0;
    else if (taken) read_q <= !last && (read_q || complete);
  end

  assign complete          = in_i.index >= (mode_i.ipv6 ? (mode_i.sealed ? 8'd1 : mode_i.tagged_ ? 8'd1 :
      8'd0) : 8'd0);
  assign choices_out_ready = beats_out_valid && beats_out_ready && beats_out.last;
  assign out_valid_o       = beats_out_valid && beats_out_ready && choices_out;
  assign out_o             = beats_out;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= beats_busy || choices_busy;
  end

  assign busy_o = busy_tap_q;

  uetnic_fifo u_beats (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (taken),
    .in_i        ({last, (in_i.last && !in_i.bad && (({in_i.index, 6'd0} + {7'd0, in_i.filled}) >= 14'd60)) ?
        ({in_i.index, 6'd0} + {7'd0, in_i.filled}) : 14'd0, in_i.data}),
    .out_valid_o (beats_out_valid),
    .out_o       (beats_out),
    .out_ready_i (beats_out_ready),
    .room_o      (beats_room),
    .busy_o      (beats_busy)
  );

  uetnic_fifo_choices u_choices (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (taken && !read_q && (complete || last)),
    .in_i        (foreign_i || !complete),
    .out_valid_o (choices_out_valid),
    .out_o       (choices_out),
    .out_ready_i (choices_out_ready),
    .room_o      (choices_room),
    .busy_o      (choices_busy)
  );

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{mode_i, beats_room, choices_room};

endmodule
