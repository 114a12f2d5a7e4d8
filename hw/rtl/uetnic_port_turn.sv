// Code generated from eth/loop.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Turns the packets for the card's own address around. They are protected like any other, but need no frame:
// only the headers that the CRC or ICV covers go with them.
module uetnic_port_turn (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  uetnic_pkg::format_t     mode_i,
  input  logic                    head_valid_i,
  input  uetnic_pkg::head_t       head_i,
  output logic                    head_ready_o,
  input  logic                    beat_valid_i,
  input  uetnic_pkg::beat_t       beat_i,
  output logic                    beat_ready_o,
  input  logic                    trailer_valid_i,
  input  logic [127:0]            trailer_i,
  output logic                    trailer_ready_o,
  output logic                    loop_start_valid_o,
  output uetnic_pkg::loop_start_t loop_start_o,
  input  logic                    loop_start_ready_i,
  output logic                    loop_beat_valid_o,
  output uetnic_pkg::beat_t       loop_beat_o,
  input  logic                    loop_beat_ready_i,
  output logic                    loop_end_valid_o,
  output uetnic_pkg::loop_end_t   loop_end_o,
  input  logic                    loop_end_ready_i,
  output logic                    tx_looped_o,
  output logic                    busy_o
);

  logic                    head_ready;
  logic                    beat_ready;
  logic                    trailer_ready;
  // The packet has been announced.
  logic                    in_packet_q;
  logic                    start_ready;
  logic                    starts_out_valid;
  uetnic_pkg::loop_start_t starts_out;
  logic                    starts_out_ready;
  logic                    starts_room;
  logic                    end_fits;
  logic                    passing_ready;
  logic                    ending;
  logic [15:0]             udp_src_port;
  logic                    ends_out_valid;
  uetnic_pkg::loop_end_t   ends_out;
  logic                    ends_out_ready;
  logic                    ends_room;
  logic                    beats_out_valid;
  uetnic_pkg::beat_t       beats_out;
  logic                    beats_out_ready;
  logic                    beats_room;
  logic                    starts_busy;
  logic                    ends_busy;
  logic                    beats_busy;
  logic                    tx_looped_tap_q;
  logic                    busy_tap_q;

  assign head_ready      = ending;
  assign head_ready_o    = head_ready;
  assign beat_ready      = passing_ready && (in_packet_q && (!beat_i.last || (trailer_valid_i && end_fits)));
  assign beat_ready_o    = beat_ready;
  assign trailer_ready   = ending;
  assign trailer_ready_o = trailer_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) in_packet_q <= 1'b0;
    else if (head_valid_i && !in_packet_q && start_ready) in_packet_q <= 1'b1;
    else if (ending) in_packet_q <= 1'b0;
  end

  assign start_ready        = starts_room;
  assign starts_out_ready   = loop_start_ready_i;
  assign end_fits           = ends_room;
  assign passing_ready      = beats_room;
  assign ending             = beat_valid_i && (in_packet_q && (!beat_i.last || (trailer_valid_i && end_fits)))
      && passing_ready && beat_i.last;
  assign udp_src_port       = {mode_i.ipv6 ? (mode_i.tagged_ ? head_i.bytes[471:464] : head_i.bytes[439:432])
      : mode_i.tagged_ ? head_i.bytes[311:304] : head_i.bytes[279:272], mode_i.ipv6 ? (mode_i.tagged_ ?
      head_i.bytes[479:472] : head_i.bytes[447:440]) : mode_i.tagged_ ? head_i.bytes[319:312] :
      head_i.bytes[287:280]};
  assign ends_out_ready     = loop_end_ready_i;
  assign beats_out_ready    = loop_beat_ready_i;
  assign loop_start_valid_o = starts_out_valid;
  assign loop_start_o       = starts_out;
  assign loop_beat_valid_o  = beats_out_valid;
  assign loop_beat_o        = beats_out;
  assign loop_end_valid_o   = ends_out_valid;
  assign loop_end_o         = ends_out;

  always_ff @(posedge clk_i) begin
    if (rst_i) tx_looped_tap_q <= 1'b0;
    else tx_looped_tap_q <= ending;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= starts_busy || ends_busy || beats_busy;
  end

  assign tx_looped_o = tx_looped_tap_q;
  assign busy_o      = busy_tap_q;

  uetnic_fifo_starts_2 u_starts (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (head_valid_i && !in_packet_q && start_ready),
    .in_i        ({head_i.trailer + (mode_i.ipv6 ? (mode_i.sealed ? (mode_i.tagged_ ? 14'h3fae : 14'h3fb2) :
        mode_i.tagged_ ? 14'h3fbe : 14'h3fc2) : mode_i.sealed ? (mode_i.tagged_ ? 14'h3fc6 : 14'h3fca) :
        mode_i.tagged_ ? 14'h3fd2 : 14'h3fd6), mode_i.ipv6 ? (mode_i.tagged_ ? head_i.bytes[655:464] :
        head_i.bytes[623:432]) : mode_i.tagged_ ? head_i.bytes[495:304] : head_i.bytes[463:272]}),
    .out_valid_o (starts_out_valid),
    .out_o       (starts_out),
    .out_ready_i (starts_out_ready),
    .room_o      (starts_room),
    .busy_o      (starts_busy)
  );

  uetnic_fifo_ends_4 u_ends (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (ending),
    .in_i        ({head_i.trailer + (mode_i.ipv6 ? (mode_i.sealed ? (mode_i.tagged_ ? 14'h3fae : 14'h3fb2) :
        mode_i.tagged_ ? 14'h3fbe : 14'h3fc2) : mode_i.sealed ? (mode_i.tagged_ ? 14'h3fc6 : 14'h3fca) :
        mode_i.tagged_ ? 14'h3fd2 : 14'h3fd6), udp_src_port, mode_i.sealed ? trailer_i : (trailer_i << 96)}),
    .out_valid_o (ends_out_valid),
    .out_o       (ends_out),
    .out_ready_i (ends_out_ready),
    .room_o      (ends_room),
    .busy_o      (ends_busy)
  );

  uetnic_fifo_beats_2 u_beats (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (beat_valid_i && (in_packet_q && (!beat_i.last || (trailer_valid_i && end_fits))) &&
        passing_ready),
    .in_i        (beat_i),
    .out_valid_o (beats_out_valid),
    .out_o       (beats_out),
    .out_ready_i (beats_out_ready),
    .room_o      (beats_room),
    .busy_o      (beats_busy)
  );

`ifndef SYNTHESIS
  logic loop_start_waited_q;
  logic loop_beat_waited_q;
  logic loop_end_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) loop_start_waited_q <= 1'b0;
    else loop_start_waited_q <= starts_out_valid && !starts_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) loop_beat_waited_q <= 1'b0;
    else loop_beat_waited_q <= beats_out_valid && !beats_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) loop_end_waited_q <= 1'b0;
    else loop_end_waited_q <= ends_out_valid && !ends_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!loop_start_waited_q || starts_out_valid)
        else $error("%m: loop_start was withdrawn before it was taken");
      assert (!loop_beat_waited_q || beats_out_valid)
        else $error("%m: loop_beat was withdrawn before it was taken");
      assert (!loop_end_waited_q || ends_out_valid)
        else $error("%m: loop_end was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{mode_i, head_i};

endmodule
