// Code generated from eth/strip.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Takes the packets out of the frames that are meant for this card, and counts each of the other frames once,
// under the first thing that is wrong with it.
module uetnic_port_strip (
  input  logic                 clk_i,
  input  logic                 rst_i,
  input  uetnic_pkg::format_t  mode_i,
  input  logic                 open_i,
  input  logic                 room_i,
  input  logic                 in_valid_i,
  input  uetnic_pkg::segment_t in_i,
  input  uetnic_pkg::reading_t reading_i,
  output logic                 opening_valid_o,
  output uetnic_pkg::opening_t opening_o,
  output logic                 out_valid_o,
  output uetnic_pkg::beat_t    out_o,
  output logic                 ending_valid_o,
  output uetnic_pkg::ending_t  ending_o,
  output logic                 busy_o,
  output logic                 rx_frames_o,
  output logic                 rx_bad_fcs_o,
  output logic                 rx_foreign_o,
  output logic                 rx_malformed_o,
  output logic                 rx_overflow_o
);

  logic              heard_q;
  logic              admitted_q;
  logic              heard;
  // Nothing is known against the frame by the end of its headers.
  logic              wanted;
  logic              starts;
  logic              admitted;
  logic [511:0]      previous_q;
  // More of the packet's beats are to start.
  logic              running_q;
  logic              in_packet;
  logic              last;
  // One of the packet's beats starts in the previous beat of the frame.
  logic              pending_q;
  logic              last_q;
  logic              frame_ended_q;
  logic              whole;
  uetnic_pkg::beat_t beat_q;
  // The packet is over, but its frame is not.
  logic              parked_q;
  logic              waits;
  logic              beat_valid_q;
  uetnic_pkg::fate_t fate_q;
  logic              fate_valid_q;
  logic              misfit;
  logic              cut_short;
  logic              sound;
  logic              foreign;
  logic              malformed;
  logic              well_formed;
  logic              trailer_passes;
  logic [3:0]        trailer_lane_q;
  logic [247:0]      trailer_window_q;
  logic              rx_bad_fcs_tap_q;
  logic              rx_foreign_tap_q;
  logic              rx_malformed_tap_q;
  logic              rx_overflow_tap_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) heard_q <= 1'b0;
    else if (in_valid_i) heard_q <= heard;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) admitted_q <= 1'b0;
    else if (in_valid_i) admitted_q <= admitted && !in_i.last;
  end

  assign heard    = (in_i.index == 8'd0) ? open_i : heard_q;
  assign wanted   = (reading_i.objection == 3'd0) && !(in_i.last && (in_i.bad || (in_i.filled < (mode_i.ipv6 ?
      (mode_i.sealed ? 7'd0 : mode_i.tagged_ ? 7'd0 : 7'd60) : 7'd60))));
  assign starts   = in_valid_i && (in_i.index == (mode_i.ipv6 ? (mode_i.sealed ? 8'd1 : mode_i.tagged_ ? 8'd1
      : 8'd0) : 8'd0)) && heard && open_i && room_i && wanted;
  assign admitted = starts || admitted_q;

  always_ff @(posedge clk_i) begin
    if (in_valid_i) previous_q <= in_i.data;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) running_q <= 1'b0;
    else if (in_valid_i) running_q <= in_packet && !last;
  end

  assign in_packet = starts || running_q;
  assign last      = (in_i.index == reading_i.last_beat) || in_i.last;

  always_ff @(posedge clk_i) begin
    if (rst_i) pending_q <= 1'b0;
    else if (in_valid_i) pending_q <= in_packet;
    else if (whole) pending_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (in_valid_i) last_q <= last;
  end

  always_ff @(posedge clk_i) begin
    if (in_valid_i) frame_ended_q <= in_i.last;
  end

  assign whole = pending_q && (in_valid_i || frame_ended_q);

  always_ff @(posedge clk_i) begin
    if (whole) begin
      beat_q.last <= last_q;
      beat_q.data <= mode_i.ipv6 ? (mode_i.sealed ? (mode_i.tagged_ ? {in_i.data[143:0], previous_q[511:144]}
          : {in_i.data[111:0], previous_q[511:112]}) : mode_i.tagged_ ? {in_i.data[15:0], previous_q[511:16]}
          : {in_i.data[495:0], previous_q[511:496]}) : mode_i.sealed ? (mode_i.tagged_ ? {in_i.data[463:0],
          previous_q[511:464]} : {in_i.data[431:0], previous_q[511:432]}) : mode_i.tagged_ ?
          {in_i.data[367:0], previous_q[511:368]} : {in_i.data[335:0], previous_q[511:336]};
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) parked_q <= 1'b0;
    else parked_q <= waits;
  end

  assign waits = (parked_q || (whole && last_q && !frame_ended_q)) && !(in_valid_i && in_i.last);

  always_ff @(posedge clk_i) begin
    if (rst_i) beat_valid_q <= 1'b0;
    else beat_valid_q <= (whole || parked_q) && !waits;
  end

  always_ff @(posedge clk_i) begin
    if (in_valid_i && in_i.last) begin
      fate_q.heard               <= heard;
      fate_q.admitted            <= admitted;
      fate_q.bad_fcs             <= in_i.bad;
      fate_q.objection.foreign   <= reading_i.objection.foreign || (in_i.index < (mode_i.ipv6 ? (mode_i.sealed
          ? 8'd1 : mode_i.tagged_ ? 8'd1 : 8'd0) : 8'd0));
      fate_q.objection.malformed <= reading_i.objection.malformed;
      fate_q.objection.keyless   <= reading_i.objection.keyless;
      fate_q.bytes               <= {1'b0, in_i.index, 6'd0} + {8'd0, in_i.filled};
      fate_q.final_              <= reading_i.final_;
      fate_q.arrival             <= reading_i.arrival;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) fate_valid_q <= 1'b0;
    else fate_valid_q <= in_valid_i && in_i.last;
  end

  assign misfit          = (fate_q.bytes < 15'd60) || (fate_q.bytes > 15'h2400);
  assign cut_short       = fate_q.bytes <= {1'b0, fate_q.final_};
  assign sound           = fate_valid_q && fate_q.heard && !fate_q.bad_fcs;
  assign foreign         = fate_q.objection.foreign && !misfit;
  assign malformed       = !foreign && (misfit || cut_short || fate_q.objection.malformed);
  assign well_formed     = sound && !foreign && !malformed;
  assign opening_valid_o = starts;
  assign opening_o       = {reading_i.arrival.length, reading_i.covered};
  assign out_valid_o     = beat_valid_q;
  assign out_o           = beat_q;
  assign trailer_passes  = in_valid_i && (in_i.index == reading_i.final_.beat);

  always_ff @(posedge clk_i) begin
    if (trailer_passes) trailer_lane_q <= reading_i.final_.lane[3:0];
  end

  always_ff @(posedge clk_i) begin
    if (trailer_passes) trailer_window_q <= reading_i.final_.lane[5] ? (reading_i.final_.lane[4] ?
        in_i.data[511:264] : in_i.data[383:136]) : reading_i.final_.lane[4] ? in_i.data[255:8] :
        {in_i.data[127:0], previous_q[511:392]};
  end

  assign ending_valid_o                    = fate_valid_q && fate_q.admitted;
  assign ending_o.arrival.good             = well_formed;
  assign ending_o.arrival.trimmed          = fate_q.arrival.trimmed;
  assign ending_o.arrival.trimmed_last_hop = fate_q.arrival.trimmed_last_hop;
  assign ending_o.arrival.marked           = fate_q.arrival.marked;
  assign ending_o.arrival.from             = fate_q.arrival.from;
  assign ending_o.arrival.entropy          = fate_q.arrival.entropy;
  assign ending_o.arrival.length           = fate_q.arrival.length;
  assign ending_o.trailer                  = 128'(trailer_window_q >> {trailer_lane_q, 3'd0});

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_bad_fcs_tap_q <= 1'b0;
    else rx_bad_fcs_tap_q <= fate_valid_q && fate_q.heard && fate_q.bad_fcs;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_foreign_tap_q <= 1'b0;
    else rx_foreign_tap_q <= sound && foreign;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_malformed_tap_q <= 1'b0;
    else rx_malformed_tap_q <= sound && malformed;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_overflow_tap_q <= 1'b0;
    else rx_overflow_tap_q <= (fate_valid_q && !fate_q.heard) || (well_formed && !fate_q.objection.keyless &&
        !fate_q.admitted);
  end

  assign busy_o         = fate_valid_q;
  assign rx_frames_o    = fate_valid_q;
  assign rx_bad_fcs_o   = rx_bad_fcs_tap_q;
  assign rx_foreign_o   = rx_foreign_tap_q;
  assign rx_malformed_o = rx_malformed_tap_q;
  assign rx_overflow_o  = rx_overflow_tap_q;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{mode_i, previous_q, fate_q};

endmodule
