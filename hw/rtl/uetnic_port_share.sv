// Code generated from eth/share.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Shares the link between UET and the raw queue. While both have frames, the one that has had fewer of the
// link's bytes goes next, and keeps the link over the short pauses between its frames. Otherwise the link
// rests with UET, which so loses no cycle.
module uetnic_port_share (
  input  logic               clk_i,
  input  logic               rst_i,
  input  logic               uet_valid_i,
  input  uetnic_pkg::frame_t uet_i,
  output logic               uet_ready_o,
  input  logic               raw_valid_i,
  input  uetnic_pkg::frame_t raw_i,
  output logic               raw_ready_o,
  output logic               out_valid_o,
  output uetnic_pkg::frame_t out_o,
  input  logic               out_ready_i,
  output logic               busy_o
);

  logic              uet_ready;
  logic              raw_ready;
  logic              raw_turn_q;
  logic              chosen_ready;
  logic [7:0]        raw_recent_q;
  logic [7:0]        uet_recent_q;
  logic              contested;
  uetnic_pkg::sent_t sent_q;
  logic              sent_valid_q;
  // The bytes by which UET is ahead, with a sign.
  logic [15:0]       lead_q;
  logic              between_frames;
  logic              busy_tap_q;

  assign uet_ready   = chosen_ready && !raw_turn_q;
  assign uet_ready_o = uet_ready;
  assign raw_ready   = chosen_ready && raw_turn_q;
  assign raw_ready_o = raw_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) raw_turn_q <= 1'b0;
    else if (between_frames) raw_turn_q <= raw_turn_q ? (raw_recent_q[0] && !(uet_valid_i && lead_q[15])) :
        (raw_valid_i && (!lead_q[15] || !uet_recent_q[0]));
  end

  assign chosen_ready = out_ready_i;

  always_ff @(posedge clk_i) begin
    if (rst_i) raw_recent_q <= 8'd0;
    else if (raw_valid_i) raw_recent_q <= 8'hff;
    else if (raw_recent_q[0]) raw_recent_q <= raw_recent_q >> 1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) uet_recent_q <= 8'd0;
    else if (uet_valid_i && raw_recent_q[0]) uet_recent_q <= 8'hff;
    else if (uet_recent_q[0]) uet_recent_q <= uet_recent_q >> 1;
  end

  assign contested = raw_recent_q[0] && uet_recent_q[0];

  always_ff @(posedge clk_i) begin
    if ((raw_turn_q ? raw_valid_i : uet_valid_i) && chosen_ready && contested) begin
      sent_q.raw    <= raw_turn_q;
      sent_q.last   <= raw_turn_q ? raw_i.last : uet_i.last;
      sent_q.filled <= ((raw_turn_q ? raw_i.last : uet_i.last) && !(&(raw_turn_q ? raw_i.keep : uet_i.keep)))
          ? {1'b0, !(|uetnic_pkg::bits_31_0_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_31_0_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ?
          {!(|uetnic_pkg::bits_15_0_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_15_0_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ?
          {!(|uetnic_pkg::bits_7_0_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_7_0_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ?
          {!(|uetnic_pkg::bits_3_0_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_3_0_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ?
          {!(|uetnic_pkg::bits_1_0_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_1_0_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ? !(1'(~(raw_turn_q ?
          raw_i.keep : uet_i.keep))) : !(1'(~(raw_turn_q ? raw_i.keep : uet_i.keep) >> 2))} :
          {!(|uetnic_pkg::bits_5_4_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_5_4_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ? !(1'(~(raw_turn_q ?
          raw_i.keep : uet_i.keep) >> 4)) : !(1'(~(raw_turn_q ? raw_i.keep : uet_i.keep) >> 6))}} :
          {!(|uetnic_pkg::bits_11_8_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_11_8_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ?
          {!(|uetnic_pkg::bits_9_8_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_9_8_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ? !(1'(~(raw_turn_q ?
          raw_i.keep : uet_i.keep) >> 8)) : !(1'(~(raw_turn_q ? raw_i.keep : uet_i.keep) >> 10))} :
          {!(|uetnic_pkg::bits_13_12_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_13_12_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ? !(1'(~(raw_turn_q ?
          raw_i.keep : uet_i.keep) >> 12)) : !(1'(~(raw_turn_q ? raw_i.keep : uet_i.keep) >> 14))}}} :
          {!(|uetnic_pkg::bits_23_16_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_23_16_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ?
          {!(|uetnic_pkg::bits_19_16_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_19_16_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ?
          {!(|uetnic_pkg::bits_17_16_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_17_16_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ? !(1'(~(raw_turn_q ?
          raw_i.keep : uet_i.keep) >> 16)) : !(1'(~(raw_turn_q ? raw_i.keep : uet_i.keep) >> 18))} :
          {!(|uetnic_pkg::bits_21_20_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_21_20_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ? !(1'(~(raw_turn_q ?
          raw_i.keep : uet_i.keep) >> 20)) : !(1'(~(raw_turn_q ? raw_i.keep : uet_i.keep) >> 22))}} :
          {!(|uetnic_pkg::bits_27_24_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_27_24_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ?
          {!(|uetnic_pkg::bits_25_24_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_25_24_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ? !(1'(~(raw_turn_q ?
          raw_i.keep : uet_i.keep) >> 24)) : !(1'(~(raw_turn_q ? raw_i.keep : uet_i.keep) >> 26))} :
          {!(|uetnic_pkg::bits_29_28_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_29_28_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ? !(1'(~(raw_turn_q ?
          raw_i.keep : uet_i.keep) >> 28)) : !(1'(~(raw_turn_q ? raw_i.keep : uet_i.keep) >> 30))}}}} :
          {!(|uetnic_pkg::bits_47_32_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_47_32_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ?
          {!(|uetnic_pkg::bits_39_32_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_39_32_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ?
          {!(|uetnic_pkg::bits_35_32_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_35_32_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ?
          {!(|uetnic_pkg::bits_33_32_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_33_32_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ? !(1'(~(raw_turn_q ?
          raw_i.keep : uet_i.keep) >> 32)) : !(1'(~(raw_turn_q ? raw_i.keep : uet_i.keep) >> 34))} :
          {!(|uetnic_pkg::bits_37_36_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_37_36_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ? !(1'(~(raw_turn_q ?
          raw_i.keep : uet_i.keep) >> 36)) : !(1'(~(raw_turn_q ? raw_i.keep : uet_i.keep) >> 38))}} :
          {!(|uetnic_pkg::bits_43_40_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_43_40_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ?
          {!(|uetnic_pkg::bits_41_40_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_41_40_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ? !(1'(~(raw_turn_q ?
          raw_i.keep : uet_i.keep) >> 40)) : !(1'(~(raw_turn_q ? raw_i.keep : uet_i.keep) >> 42))} :
          {!(|uetnic_pkg::bits_45_44_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_45_44_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ? !(1'(~(raw_turn_q ?
          raw_i.keep : uet_i.keep) >> 44)) : !(1'(~(raw_turn_q ? raw_i.keep : uet_i.keep) >> 46))}}} :
          {!(|uetnic_pkg::bits_55_48_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_55_48_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ?
          {!(|uetnic_pkg::bits_51_48_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_51_48_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ?
          {!(|uetnic_pkg::bits_49_48_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_49_48_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ? !(1'(~(raw_turn_q ?
          raw_i.keep : uet_i.keep) >> 48)) : !(1'(~(raw_turn_q ? raw_i.keep : uet_i.keep) >> 50))} :
          {!(|uetnic_pkg::bits_53_52_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_53_52_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ? !(1'(~(raw_turn_q ?
          raw_i.keep : uet_i.keep) >> 52)) : !(1'(~(raw_turn_q ? raw_i.keep : uet_i.keep) >> 54))}} :
          {!(|uetnic_pkg::bits_59_56_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_59_56_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ?
          {!(|uetnic_pkg::bits_57_56_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_57_56_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ? !(1'(~(raw_turn_q ?
          raw_i.keep : uet_i.keep) >> 56)) : !(1'(~(raw_turn_q ? raw_i.keep : uet_i.keep) >> 58))} :
          {!(|uetnic_pkg::bits_61_60_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))),
          (|uetnic_pkg::bits_61_60_of_64(~(raw_turn_q ? raw_i.keep : uet_i.keep))) ? !(1'(~(raw_turn_q ?
          raw_i.keep : uet_i.keep) >> 60)) : !(1'(~(raw_turn_q ? raw_i.keep : uet_i.keep) >> 62))}}}}} :
          7'd64;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) sent_valid_q <= 1'b0;
    else sent_valid_q <= (raw_turn_q ? raw_valid_i : uet_valid_i) && chosen_ready && contested;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) lead_q <= 16'd0;
    else if (!(!lead_q[15] ? raw_recent_q[0] : uet_recent_q[0])) lead_q <= 16'd0;
    else if (sent_valid_q) lead_q <= sent_q.raw ? (lead_q - ({9'd0, sent_q.filled} + (sent_q.last ? 16'd24 :
        16'd0))) : (lead_q + ({9'd0, sent_q.filled} + (sent_q.last ? 16'd24 : 16'd0)));
  end

  assign between_frames = !(raw_turn_q ? raw_valid_i : uet_valid_i) || (chosen_ready && (raw_turn_q ?
      raw_i.last : uet_i.last));
  assign out_valid_o    = raw_turn_q ? raw_valid_i : uet_valid_i;
  assign out_o          = raw_turn_q ? raw_i : uet_i;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= raw_recent_q[0] || uet_recent_q[0];
  end

  assign busy_o = busy_tap_q;

`ifndef SYNTHESIS
  logic out_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) out_waited_q <= 1'b0;
    else out_waited_q <= (raw_turn_q ? raw_valid_i : uet_valid_i) && !chosen_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!out_waited_q || (raw_turn_q ? raw_valid_i : uet_valid_i))
        else $error("%m: out was withdrawn before it was taken");
    end
  end
`endif

endmodule
