// Code generated from eth/assemble.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Lays out each frame: its headers, the packet moved up behind them, and the trailer. All else is zero, which
// pads a short frame.
module uetnic_port_framer (
  input  logic                clk_i,
  input  logic                rst_i,
  input  uetnic_pkg::format_t mode_i,
  input  logic                head_valid_i,
  input  uetnic_pkg::head_t   head_i,
  output logic                head_ready_o,
  input  logic                beat_valid_i,
  input  uetnic_pkg::beat_t   beat_i,
  output logic                beat_ready_o,
  input  logic                trailer_valid_i,
  input  logic [127:0]        trailer_i,
  output logic                trailer_ready_o,
  output logic                out_valid_o,
  output uetnic_pkg::frame_t  out_o,
  input  logic                out_ready_i,
  output logic                busy_o,
  output logic                tx_frames_o
);

  logic               head_ready;
  logic               beat_ready;
  logic               trailer_ready;
  // The beat of the frame.
  logic [7:0]         index_q;
  // The packet's last beat has been taken.
  logic               drained_q;
  logic               takes_beat;
  logic               last;
  logic               trailer_starts;
  logic               supplied;
  logic               next_ready;
  logic               step;
  logic               trailer_goes_on_q;
  // The packet's previous beat. What a frame's last leaves over is zero.
  logic [511:0]       previous_q;
  logic               laid_ready;
  logic               frame_valid_q;
  uetnic_pkg::frame_t frame_q;
  logic               frame_ready;
  logic               tx_frames_tap_q;

  // The part of a trailer that lies in this beat.
  function automatic logic [511:0] place_trailer(input logic [127:0] trailer, input logic [5:0] lane, input
      logic starts, input logic goes_on);
    logic [639:0] spread;
    spread        = {512'd0, trailer} << {lane, 3'd0};
    place_trailer = starts ? spread[511:0] : goes_on ? {384'd0, spread[639:512]} : 512'd0;
  endfunction

  assign head_ready      = step && last;
  assign head_ready_o    = head_ready;
  assign beat_ready      = step && takes_beat;
  assign beat_ready_o    = beat_ready;
  assign trailer_ready   = step && last;
  assign trailer_ready_o = trailer_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) index_q <= 8'd0;
    else if (step) index_q <= last ? 8'd0 : (index_q + 8'd1);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) drained_q <= 1'b0;
    else if (step) drained_q <= !last && (drained_q || (takes_beat && beat_i.last));
  end

  assign takes_beat     = (index_q >= (mode_i.ipv6 ? (mode_i.sealed ? 8'd1 : mode_i.tagged_ ? 8'd1 : 8'd0) :
      8'd0)) && !drained_q;
  assign last           = index_q == head_i.final_.beat;
  assign trailer_starts = index_q == head_i.trailer.beat;
  assign supplied       = head_valid_i && (!takes_beat || beat_valid_i) && (!(last || trailer_starts) ||
      trailer_valid_i);
  assign next_ready     = laid_ready;
  assign step           = supplied && next_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) trailer_goes_on_q <= 1'b0;
    else if (step) trailer_goes_on_q <= trailer_starts && !last;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) previous_q <= 512'd0;
    else if (step) previous_q <= takes_beat ? beat_i.data : 512'd0;
  end

  assign laid_ready = !frame_valid_q || frame_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) frame_valid_q <= 1'b0;
    else if (laid_ready) frame_valid_q <= supplied && head_i.keyed;
  end

  always_ff @(posedge clk_i) begin
    if (supplied && head_i.keyed && laid_ready) begin
      frame_q.bad  <= 1'b0;
      frame_q.last <= last;
      frame_q.keep <= last ? {~(63'h7fffffffffffffff << head_i.final_.lane), 1'b1} : 64'hffffffffffffffff;
      frame_q.data <= (mode_i.ipv6 ? (mode_i.sealed ? (mode_i.tagged_ ? {takes_beat ? beat_i.data[367:0] :
          368'd0, previous_q[511:368]} : {takes_beat ? beat_i.data[399:0] : 400'd0, previous_q[511:400]}) :
          mode_i.tagged_ ? {takes_beat ? beat_i.data[495:0] : 496'd0, previous_q[511:496]} : {takes_beat ?
          beat_i.data[15:0] : 16'd0, previous_q[511:16]}) : mode_i.sealed ? (mode_i.tagged_ ? {takes_beat ?
          beat_i.data[47:0] : 48'd0, previous_q[511:48]} : {takes_beat ? beat_i.data[79:0] : 80'd0,
          previous_q[511:80]}) : mode_i.tagged_ ? {takes_beat ? beat_i.data[143:0] : 144'd0,
          previous_q[511:144]} : {takes_beat ? beat_i.data[175:0] : 176'd0, previous_q[511:176]}) | ((index_q
          == 8'd0) ? head_i.bytes[511:0] : (index_q == 8'd1) ? {368'd0, head_i.bytes[655:512]} : 512'd0) |
          place_trailer(trailer_i, head_i.trailer.lane, trailer_starts, trailer_goes_on_q);
    end
  end

  assign frame_ready = out_ready_i;
  assign out_valid_o = frame_valid_q;
  assign out_o       = frame_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) tx_frames_tap_q <= 1'b0;
    else tx_frames_tap_q <= frame_valid_q && frame_ready && frame_q.last;
  end

  assign busy_o      = frame_valid_q;
  assign tx_frames_o = tx_frames_tap_q;

`ifndef SYNTHESIS
  logic out_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) out_waited_q <= 1'b0;
    else out_waited_q <= frame_valid_q && !frame_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (supplied || (index_q == 8'd0))
        else $error("%m: a frame ran dry");
      assert (!(step && last) || drained_q || beat_i.last)
        else $error("%m: a packet has more beats than its length needs");
      assert (!out_waited_q || frame_valid_q)
        else $error("%m: out was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{mode_i, head_i, previous_q};

endmodule
