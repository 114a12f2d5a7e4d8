// Code generated from raw/send.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Sends the frames that have been read whole, and pads short ones with zeros. The beats of a failed read are
// thrown away. A frame starts only when there is room for its report, and so never pauses.
module uetnic_raw_framer (
  input  logic                      clk_i,
  input  logic                      rst_i,
  input  logic                      fetched_valid_i,
  input  uetnic_pkg::fetched_uint_t fetched_i,
  output logic                      fetched_ready_o,
  input  logic                      beat_valid_i,
  input  uetnic_pkg::beat_t         beat_i,
  output logic                      beat_ready_o,
  output logic                      out_valid_o,
  output uetnic_pkg::frame_t        out_o,
  input  logic                      out_ready_i,
  output logic                      report_valid_o,
  output uetnic_pkg::report_w16_t   report_o,
  input  logic                      report_ready_i,
  output logic                      sending_o,
  output logic                      busy_o,
  output logic                      raw_sent_o
);

  logic                    fetched_ready;
  logic                    beat_ready;
  logic                    plan_valid_q;
  uetnic_pkg::plan_w80_t   plan_q;
  logic                    plan_ready;
  logic                    dropped;
  // The beat of the frame.
  logic [7:0]              index_q;
  // The fetch's last beat has been taken, and only padding remains.
  logic                    drained_q;
  logic                    last;
  logic                    reportable;
  logic                    next_ready;
  logic                    supplied;
  logic                    step;
  logic                    ended_ready;
  logic                    report_valid_q;
  uetnic_pkg::report_w16_t report_q;
  logic                    report_ready;
  logic [63:0]             own_bytes;
  logic                    laid_ready;
  logic                    frame_spare_valid_q;
  uetnic_pkg::frame_t      frame_spare_q;
  logic                    frame_oldest_ready;
  logic                    frame_valid_q;
  uetnic_pkg::frame_t      frame_q;
  logic                    frame_ready;
  logic                    busy_tap_q;
  logic                    raw_sent_tap_q;

  assign fetched_ready   = !plan_valid_q;
  assign fetched_ready_o = fetched_ready;
  assign beat_ready      = step && !drained_q;
  assign beat_ready_o    = beat_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) plan_valid_q <= 1'b0;
    else plan_valid_q <= plan_valid_q ? !plan_ready : fetched_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (fetched_valid_i && fetched_ready) begin
      plan_q.failed  <= fetched_i.failed;
      plan_q.refused <= fetched_i.meta == 14'd0;
      plan_q.final_  <= ((fetched_i.meta > 14'd60) ? fetched_i.meta : 14'd60) - 14'd1;
      plan_q.own     <= ~(64'hffffffffffffffff << fetched_i.meta);
    end
  end

  assign plan_ready = step && last;
  assign dropped    = plan_q.failed || plan_q.refused;

  always_ff @(posedge clk_i) begin
    if (rst_i) index_q <= 8'd0;
    else if (step) index_q <= last ? 8'd0 : (index_q + 8'd1);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) drained_q <= 1'b0;
    else if (step) drained_q <= !last && (drained_q || beat_i.last);
  end

  assign last        = dropped ? beat_i.last : (index_q == plan_q.final_[13:6]);
  assign reportable  = ended_ready;
  assign next_ready  = laid_ready;
  assign supplied    = plan_valid_q && reportable && (drained_q || beat_valid_i);
  assign step        = supplied && next_ready;
  assign ended_ready = !report_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) report_valid_q <= 1'b0;
    else report_valid_q <= report_valid_q ? !report_ready : (step && last);
  end

  always_ff @(posedge clk_i) begin
    if (step && last && ended_ready) begin
      report_q.length  <= 14'd0;
      report_q.failed  <= plan_q.failed;
      report_q.refused <= plan_q.refused;
    end
  end

  assign report_ready = report_ready_i;
  assign own_bytes    = (index_q < 8'd1) ? plan_q.own : 64'hffffffffffffffff;
  assign laid_ready   = !frame_spare_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) frame_spare_valid_q <= 1'b0;
    else frame_spare_valid_q <= (frame_spare_valid_q || (supplied && !dropped)) && !frame_oldest_ready;
  end

  always_ff @(posedge clk_i) begin
    if (supplied && !dropped && laid_ready && !frame_oldest_ready) begin
      frame_spare_q.bad  <= 1'b0;
      frame_spare_q.last <= last;
      frame_spare_q.keep <= last ? {~(63'h7fffffffffffffff << plan_q.final_[5:0]), 1'b1} :
          64'hffffffffffffffff;
      frame_spare_q.data <= {beat_i.data[511:504] & {8{own_bytes[63]}}, beat_i.data[503:496] &
          {8{own_bytes[62]}}, beat_i.data[495:488] & {8{own_bytes[61]}}, beat_i.data[487:480] &
          {8{own_bytes[60]}}, beat_i.data[479:472] & {8{own_bytes[59]}}, beat_i.data[471:464] &
          {8{own_bytes[58]}}, beat_i.data[463:456] & {8{own_bytes[57]}}, beat_i.data[455:448] &
          {8{own_bytes[56]}}, beat_i.data[447:440] & {8{own_bytes[55]}}, beat_i.data[439:432] &
          {8{own_bytes[54]}}, beat_i.data[431:424] & {8{own_bytes[53]}}, beat_i.data[423:416] &
          {8{own_bytes[52]}}, beat_i.data[415:408] & {8{own_bytes[51]}}, beat_i.data[407:400] &
          {8{own_bytes[50]}}, beat_i.data[399:392] & {8{own_bytes[49]}}, beat_i.data[391:384] &
          {8{own_bytes[48]}}, beat_i.data[383:376] & {8{own_bytes[47]}}, beat_i.data[375:368] &
          {8{own_bytes[46]}}, beat_i.data[367:360] & {8{own_bytes[45]}}, beat_i.data[359:352] &
          {8{own_bytes[44]}}, beat_i.data[351:344] & {8{own_bytes[43]}}, beat_i.data[343:336] &
          {8{own_bytes[42]}}, beat_i.data[335:328] & {8{own_bytes[41]}}, beat_i.data[327:320] &
          {8{own_bytes[40]}}, beat_i.data[319:312] & {8{own_bytes[39]}}, beat_i.data[311:304] &
          {8{own_bytes[38]}}, beat_i.data[303:296] & {8{own_bytes[37]}}, beat_i.data[295:288] &
          {8{own_bytes[36]}}, beat_i.data[287:280] & {8{own_bytes[35]}}, beat_i.data[279:272] &
          {8{own_bytes[34]}}, beat_i.data[271:264] & {8{own_bytes[33]}}, beat_i.data[263:256] &
          {8{own_bytes[32]}}, beat_i.data[255:248] & {8{own_bytes[31]}}, beat_i.data[247:240] &
          {8{own_bytes[30]}}, beat_i.data[239:232] & {8{own_bytes[29]}}, beat_i.data[231:224] &
          {8{own_bytes[28]}}, beat_i.data[223:216] & {8{own_bytes[27]}}, beat_i.data[215:208] &
          {8{own_bytes[26]}}, beat_i.data[207:200] & {8{own_bytes[25]}}, beat_i.data[199:192] &
          {8{own_bytes[24]}}, beat_i.data[191:184] & {8{own_bytes[23]}}, beat_i.data[183:176] &
          {8{own_bytes[22]}}, beat_i.data[175:168] & {8{own_bytes[21]}}, beat_i.data[167:160] &
          {8{own_bytes[20]}}, beat_i.data[159:152] & {8{own_bytes[19]}}, beat_i.data[151:144] &
          {8{own_bytes[18]}}, beat_i.data[143:136] & {8{own_bytes[17]}}, beat_i.data[135:128] &
          {8{own_bytes[16]}}, beat_i.data[127:120] & {8{own_bytes[15]}}, beat_i.data[119:112] &
          {8{own_bytes[14]}}, beat_i.data[111:104] & {8{own_bytes[13]}}, beat_i.data[103:96] &
          {8{own_bytes[12]}}, beat_i.data[95:88] & {8{own_bytes[11]}}, beat_i.data[87:80] &
          {8{own_bytes[10]}}, beat_i.data[79:72] & {8{own_bytes[9]}}, beat_i.data[71:64] & {8{own_bytes[8]}},
          beat_i.data[63:56] & {8{own_bytes[7]}}, beat_i.data[55:48] & {8{own_bytes[6]}}, beat_i.data[47:40] &
          {8{own_bytes[5]}}, beat_i.data[39:32] & {8{own_bytes[4]}}, beat_i.data[31:24] & {8{own_bytes[3]}},
          beat_i.data[23:16] & {8{own_bytes[2]}}, beat_i.data[15:8] & {8{own_bytes[1]}}, beat_i.data[7:0] &
          {8{own_bytes[0]}}};
    end
  end

  assign frame_oldest_ready = !frame_valid_q || frame_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) frame_valid_q <= 1'b0;
    else if (frame_oldest_ready) frame_valid_q <= frame_spare_valid_q || (supplied && !dropped);
  end

  always_ff @(posedge clk_i) begin
    if ((frame_spare_valid_q || (supplied && !dropped)) && frame_oldest_ready) begin
      frame_q.bad  <= frame_spare_valid_q && frame_spare_q.bad;
      frame_q.last <= frame_spare_valid_q ? frame_spare_q.last : last;
      frame_q.keep <= frame_spare_valid_q ? frame_spare_q.keep : last ? {~(63'h7fffffffffffffff <<
          plan_q.final_[5:0]), 1'b1} : 64'hffffffffffffffff;
      frame_q.data <= frame_spare_valid_q ? frame_spare_q.data : {beat_i.data[511:504] & {8{own_bytes[63]}},
          beat_i.data[503:496] & {8{own_bytes[62]}}, beat_i.data[495:488] & {8{own_bytes[61]}},
          beat_i.data[487:480] & {8{own_bytes[60]}}, beat_i.data[479:472] & {8{own_bytes[59]}},
          beat_i.data[471:464] & {8{own_bytes[58]}}, beat_i.data[463:456] & {8{own_bytes[57]}},
          beat_i.data[455:448] & {8{own_bytes[56]}}, beat_i.data[447:440] & {8{own_bytes[55]}},
          beat_i.data[439:432] & {8{own_bytes[54]}}, beat_i.data[431:424] & {8{own_bytes[53]}},
          beat_i.data[423:416] & {8{own_bytes[52]}}, beat_i.data[415:408] & {8{own_bytes[51]}},
          beat_i.data[407:400] & {8{own_bytes[50]}}, beat_i.data[399:392] & {8{own_bytes[49]}},
          beat_i.data[391:384] & {8{own_bytes[48]}}, beat_i.data[383:376] & {8{own_bytes[47]}},
          beat_i.data[375:368] & {8{own_bytes[46]}}, beat_i.data[367:360] & {8{own_bytes[45]}},
          beat_i.data[359:352] & {8{own_bytes[44]}}, beat_i.data[351:344] & {8{own_bytes[43]}},
          beat_i.data[343:336] & {8{own_bytes[42]}}, beat_i.data[335:328] & {8{own_bytes[41]}},
          beat_i.data[327:320] & {8{own_bytes[40]}}, beat_i.data[319:312] & {8{own_bytes[39]}},
          beat_i.data[311:304] & {8{own_bytes[38]}}, beat_i.data[303:296] & {8{own_bytes[37]}},
          beat_i.data[295:288] & {8{own_bytes[36]}}, beat_i.data[287:280] & {8{own_bytes[35]}},
          beat_i.data[279:272] & {8{own_bytes[34]}}, beat_i.data[271:264] & {8{own_bytes[33]}},
          beat_i.data[263:256] & {8{own_bytes[32]}}, beat_i.data[255:248] & {8{own_bytes[31]}},
          beat_i.data[247:240] & {8{own_bytes[30]}}, beat_i.data[239:232] & {8{own_bytes[29]}},
          beat_i.data[231:224] & {8{own_bytes[28]}}, beat_i.data[223:216] & {8{own_bytes[27]}},
          beat_i.data[215:208] & {8{own_bytes[26]}}, beat_i.data[207:200] & {8{own_bytes[25]}},
          beat_i.data[199:192] & {8{own_bytes[24]}}, beat_i.data[191:184] & {8{own_bytes[23]}},
          beat_i.data[183:176] & {8{own_bytes[22]}}, beat_i.data[175:168] & {8{own_bytes[21]}},
          beat_i.data[167:160] & {8{own_bytes[20]}}, beat_i.data[159:152] & {8{own_bytes[19]}},
          beat_i.data[151:144] & {8{own_bytes[18]}}, beat_i.data[143:136] & {8{own_bytes[17]}},
          beat_i.data[135:128] & {8{own_bytes[16]}}, beat_i.data[127:120] & {8{own_bytes[15]}},
          beat_i.data[119:112] & {8{own_bytes[14]}}, beat_i.data[111:104] & {8{own_bytes[13]}},
          beat_i.data[103:96] & {8{own_bytes[12]}}, beat_i.data[95:88] & {8{own_bytes[11]}},
          beat_i.data[87:80] & {8{own_bytes[10]}}, beat_i.data[79:72] & {8{own_bytes[9]}}, beat_i.data[71:64]
          & {8{own_bytes[8]}}, beat_i.data[63:56] & {8{own_bytes[7]}}, beat_i.data[55:48] & {8{own_bytes[6]}},
          beat_i.data[47:40] & {8{own_bytes[5]}}, beat_i.data[39:32] & {8{own_bytes[4]}}, beat_i.data[31:24] &
          {8{own_bytes[3]}}, beat_i.data[23:16] & {8{own_bytes[2]}}, beat_i.data[15:8] & {8{own_bytes[1]}},
          beat_i.data[7:0] & {8{own_bytes[0]}}};
    end
  end

  assign frame_ready    = out_ready_i;
  assign out_valid_o    = frame_valid_q;
  assign out_o          = frame_q;
  assign report_valid_o = report_valid_q;
  assign report_o       = report_q;
  assign sending_o      = frame_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= plan_valid_q || report_valid_q || frame_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) raw_sent_tap_q <= 1'b0;
    else raw_sent_tap_q <= step && last && !dropped;
  end

  assign busy_o     = busy_tap_q;
  assign raw_sent_o = raw_sent_tap_q;

`ifndef SYNTHESIS
  logic out_waited_q;
  logic report_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) out_waited_q <= 1'b0;
    else out_waited_q <= frame_valid_q && !frame_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) report_waited_q <= 1'b0;
    else report_waited_q <= report_valid_q && !report_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (supplied || (index_q == 8'd0))
        else $error("%m: a raw frame ran dry");
      assert (!out_waited_q || frame_valid_q)
        else $error("%m: out was withdrawn before it was taken");
      assert (!report_waited_q || report_valid_q)
        else $error("%m: report was withdrawn before it was taken");
    end
  end
`endif

endmodule
