// Code generated from responder/answers.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Queues ACKs as their packets' turns end, and NACKs at once. When the queue is full, they are dropped.
// Credits take the cycles that those leave, and wait for room.
//
// The packet that breaks a PDC gets a fatal NACK, and so does each later one in place of its ACK.
module uetnic_pds_answers (
`ifndef SYNTHESIS
  input logic       probe_1_i,
  input logic [9:0] probe_2_i,
`endif
  input  logic                     clk_i,
  input  logic                     rst_i,
  input  logic [23:0]              now_i,
  input  logic                     turn_starts_i,
  input  logic                     turn_ends_i,
  input  uetnic_pkg::pending_t     packet_i,
  input  uetnic_pkg::outcome_w65_t result_i,
  input  uetnic_pkg::fate_w3_t     fate_i,
  input  uetnic_pkg::response_t    response_i,
  input  logic                     nack_valid_i,
  input  uetnic_pkg::nack_t        nack_i,
  input  logic                     grant_valid_i,
  input  uetnic_pkg::grant_t       grant_i,
  output logic                     grant_ready_o,
  input  logic                     scarce_i,
  output logic                     answer_valid_o,
  output uetnic_pkg::short_t       answer_o,
  input  logic                     answer_ready_i,
  output logic                     dropped_o,
  output logic                     busy_o,
  output logic                     credits_sent_o,
  output logic                     acks_sent_o,
  output logic                     nacks_sent_o,
  output logic                     closes_asked_o
);

  uetnic_pkg::nack_t  refusal_q;
  logic               refusal_valid_q;
  logic               due;
  logic               credit_leaves;
  logic               overflows;
  logic               grant_ready;
  // The Credits in the queue.
  logic [2:0]         held_credits_q;
  logic               vacant;
  logic               drafts_fits;
  logic               drafts_out_valid;
  uetnic_pkg::draft_t drafts_out;
  logic               drafts_out_ready;
  logic               drafts_room;
  // Someone lacked a PDC, and no initiator has been asked to close one since.
  logic               wanted_q;
  logic               asks;
  logic               rudi;
  logic [15:0]        number;
  logic [23:0]        waited;
  logic [255:0]       ack_header;
  logic [15:0]        remote;
  logic [127:0]       nack_header;
  logic [127:0]       credit_header;
  logic [95:0]        response_header;
  logic [63:0]        rudi_header;
  logic [13:0]        value_bytes;
  logic [159:0]       data_header;
  logic [95:0]        data_header_small;
  logic [63:0]        old_bytes;
  logic               leaving_valid_q;
  uetnic_pkg::short_t leaving_q;
  logic               leaving_ready;
  logic               drafts_busy;
  logic               busy_tap_q;
  logic               credits_sent_tap_q;
  logic               acks_sent_tap_q;
  logic               nacks_sent_tap_q;
  logic               closes_asked_tap_q;

  always_ff @(posedge clk_i) begin
    if (nack_valid_i) refusal_q <= nack_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) refusal_valid_q <= 1'b0;
    else refusal_valid_q <= nack_valid_i;
  end

  assign due           = turn_ends_i && packet_i.live && (packet_i.ack.due || fate_i.breaks);
  assign credit_leaves = drafts_out_valid && drafts_out_ready && drafts_out.heading.credit;
  assign overflows     = (refusal_valid_q || due || (grant_valid_i && vacant)) && !drafts_fits;
  assign grant_ready   = vacant && !overflows;
  assign grant_ready_o = grant_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) held_credits_q <= 3'd0;
    else if ((grant_valid_i && grant_ready) || credit_leaves) held_credits_q <= ((grant_valid_i &&
        grant_ready) ^ credit_leaves) ? ((grant_valid_i && grant_ready) ? (held_credits_q + 3'd1) :
        (held_credits_q - 3'd1)) : held_credits_q;
  end

  assign vacant           = !(refusal_valid_q || turn_ends_i || held_credits_q[2]);
  assign drafts_fits      = drafts_room;
  assign drafts_out_ready = !leaving_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) wanted_q <= 1'b0;
    else if (scarce_i) wanted_q <= 1'b1;
    else if (drafts_out_valid && drafts_out_ready && asks) wanted_q <= 1'b0;
  end

  assign asks              = wanted_q && drafts_out.may_ask && !(drafts_out.heading.nack ||
      drafts_out.heading.credit);
  assign rudi              = drafts_out.heading.to.envelope.mode == 2'd2;
  assign number            = (drafts_out.heading.to.known && !rudi) ? ({6'd0, drafts_out.heading.to.index} +
      16'd1) : 16'd0;
  assign waited            = now_i - drafts_out.heading.to.envelope.arrived;
  assign ack_header        = {uetnic_pkg::PdsTypeAckCc, drafts_out.bare ? uetnic_pkg::PdsNextNone :
      drafts_out.response.fetched.present ? (drafts_out.small_ ? uetnic_pkg::PdsNextSmallResponseWithData :
      uetnic_pkg::PdsNextResponseWithData) : uetnic_pkg::PdsNextResponse, 1'b0,
      drafts_out.heading.to.envelope.marked, drafts_out.heading.to.envelope.retx, drafts_out.heading.probe,
      (drafts_out.holding ? uetnic_pkg::AckReqClear : 2'd0) | (asks ? uetnic_pkg::AckReqClose : 2'd0), 1'b0,
      drafts_out.heading.probe ? drafts_out.heading.to.envelope.psn[15:0] :
      (drafts_out.heading.to.envelope.psn[15:0] - drafts_out.heading.number[15:0]), drafts_out.heading.number,
      number, drafts_out.heading.to.envelope.peer_pdc, uetnic_pkg::CcNscc, 12'd8, {drafts_out.sack_base, 3'd0}
      - drafts_out.heading.number[15:0], drafts_out.sack, !(|waited[23:21]) ? waited[20:5] : 16'd0, 8'd0,
      drafts_out.rcvd_bytes, 16'hffff};
  assign remote            = !rudi ? drafts_out.heading.to.envelope.peer_pdc : 16'd0;
  assign nack_header       = {uetnic_pkg::PdsTypeNack, 5'd0, drafts_out.heading.to.envelope.marked,
      drafts_out.heading.to.envelope.retx, rudi, 3'd0, drafts_out.heading.code, 8'd0,
      !drafts_out.heading.probe ? drafts_out.heading.to.envelope.psn : 32'd0, number, remote,
      drafts_out.heading.number};
  assign credit_header     = {uetnic_pkg::PdsTypeControl, uetnic_pkg::PdsCtlCredit, 55'd0, number, remote,
      drafts_out.heading.number};
  assign response_header   = {2'd0, drafts_out.response.status.declined ? uetnic_pkg::SesResponse :
      uetnic_pkg::SesDefaultResponse, 2'd0, drafts_out.response.status.code, drafts_out.message_id, 8'd0,
      drafts_out.job_id, !drafts_out.response.status.declined ? drafts_out.request_length : 32'd0};
  assign rudi_header       = {uetnic_pkg::PdsTypeRudiResp, uetnic_pkg::PdsNextResponse, 1'b0,
      drafts_out.heading.to.envelope.marked, drafts_out.heading.to.envelope.retx, 20'd0,
      drafts_out.heading.to.envelope.psn};
  assign value_bytes       = drafts_out.response.fetched.wide ? 14'd8 : 14'd4;
  assign data_header       = {2'd0, uetnic_pkg::SesResponseWithData, 2'd0, uetnic_pkg::RcOk, drafts_out.small_
      ? drafts_out.heading.to.envelope.psn[15:0] : drafts_out.message_id, 8'd0, drafts_out.job_id,
      drafts_out.small_ ? drafts_out.heading.to.envelope.psn[15:0] : drafts_out.message_id, 2'd0, value_bytes,
      18'd0, value_bytes, 32'd0};
  assign data_header_small = {2'd0, uetnic_pkg::SesResponseWithData, 2'd0, uetnic_pkg::RcOk, 2'd0,
      value_bytes, 8'd0, drafts_out.job_id, drafts_out.small_ ? drafts_out.heading.to.envelope.psn : {16'd0,
      drafts_out.message_id}};
  assign old_bytes         = {drafts_out.response.fetched.old[7:0], drafts_out.response.fetched.old[15:8],
      drafts_out.response.fetched.old[23:16], drafts_out.response.fetched.old[31:24],
      !drafts_out.response.fetched.wide ? {drafts_out.response.fetched.old[7:0],
      drafts_out.response.fetched.old[15:8], drafts_out.response.fetched.old[23:16],
      drafts_out.response.fetched.old[31:24]} : {drafts_out.response.fetched.old[39:32],
      drafts_out.response.fetched.old[47:40], drafts_out.response.fetched.old[55:48],
      drafts_out.response.fetched.old[63:56]}};

  always_ff @(posedge clk_i) begin
    if (rst_i) leaving_valid_q <= 1'b0;
    else leaving_valid_q <= leaving_valid_q ? !leaving_ready : drafts_out_valid;
  end

  always_ff @(posedge clk_i) begin
    if (drafts_out_valid && drafts_out_ready) begin
      leaving_q.departure.to      <= drafts_out.heading.to.envelope.from;
      leaving_q.departure.entropy <= drafts_out.heading.to.envelope.entropy;
      leaving_q.departure.control <= 1'b1;
      leaving_q.departure.resend  <= 1'b0;
      leaving_q.departure.length  <= (drafts_out.heading.nack || drafts_out.heading.credit) ? 14'd16 : rudi ?
          14'd20 : drafts_out.bare ? 14'd32 : drafts_out.response.fetched.present ?
          (drafts_out.response.fetched.wide ? {8'd0, drafts_out.small_ ? 6'd52 : 6'd60} : {8'd0,
          drafts_out.small_ ? 6'd48 : 6'd56}) : 14'd44;
      leaving_q.bytes             <= {old_bytes, drafts_out.small_ ? old_bytes : drafts_out.small_ ? 64'd0 :
          {data_header[7:0], data_header[15:8], data_header[23:16], data_header[31:24], data_header[39:32],
          data_header[47:40], data_header[55:48], data_header[63:56]}, !drafts_out.response.fetched.present ?
          {response_header[7:0], response_header[15:8], response_header[23:16], response_header[31:24],
          response_header[39:32], response_header[47:40], response_header[55:48], response_header[63:56],
          response_header[71:64], response_header[79:72], response_header[87:80], response_header[95:88]} :
          drafts_out.small_ ? (drafts_out.small_ ? {data_header_small[7:0], data_header_small[15:8],
          data_header_small[23:16], data_header_small[31:24], data_header_small[39:32],
          data_header_small[47:40], data_header_small[55:48], data_header_small[63:56],
          data_header_small[71:64], data_header_small[79:72], data_header_small[87:80],
          data_header_small[95:88]} : {data_header[71:64], data_header[79:72], data_header[87:80],
          data_header[95:88], data_header[103:96], data_header[111:104], data_header[119:112],
          data_header[127:120], data_header[135:128], data_header[143:136], data_header[151:144],
          data_header[159:152]}) : drafts_out.small_ ? {data_header_small[7:0], data_header_small[15:8],
          data_header_small[23:16], data_header_small[31:24], data_header_small[39:32],
          data_header_small[47:40], data_header_small[55:48], data_header_small[63:56],
          data_header_small[71:64], data_header_small[79:72], data_header_small[87:80],
          data_header_small[95:88]} : {data_header[71:64], data_header[79:72], data_header[87:80],
          data_header[95:88], data_header[103:96], data_header[111:104], data_header[119:112],
          data_header[127:120], data_header[135:128], data_header[143:136], data_header[151:144],
          data_header[159:152]}, ack_header[7:0], ack_header[15:8], ack_header[23:16], ack_header[31:24],
          ack_header[39:32], ack_header[47:40], ack_header[55:48], ack_header[63:56], ack_header[71:64],
          ack_header[79:72], ack_header[87:80], ack_header[95:88], rudi ? {response_header[7:0],
          response_header[15:8], response_header[23:16], response_header[31:24]} : {ack_header[103:96],
          ack_header[111:104], ack_header[119:112], ack_header[127:120]}, (drafts_out.heading.nack ||
          drafts_out.heading.credit) ? (drafts_out.heading.credit ? {credit_header[7:0], credit_header[15:8],
          credit_header[23:16], credit_header[31:24], credit_header[39:32], credit_header[47:40],
          credit_header[55:48], credit_header[63:56], credit_header[71:64], credit_header[79:72],
          credit_header[87:80], credit_header[95:88], credit_header[103:96], credit_header[111:104],
          credit_header[119:112], credit_header[127:120]} : {nack_header[7:0], nack_header[15:8],
          nack_header[23:16], nack_header[31:24], nack_header[39:32], nack_header[47:40], nack_header[55:48],
          nack_header[63:56], nack_header[71:64], nack_header[79:72], nack_header[87:80], nack_header[95:88],
          nack_header[103:96], nack_header[111:104], nack_header[119:112], nack_header[127:120]}) : rudi ?
          {response_header[39:32], response_header[47:40], response_header[55:48], response_header[63:56],
          response_header[71:64], response_header[79:72], response_header[87:80], response_header[95:88],
          rudi_header[7:0], rudi_header[15:8], rudi_header[23:16], rudi_header[31:24], rudi_header[39:32],
          rudi_header[47:40], rudi_header[55:48], rudi_header[63:56]} : {ack_header[135:128],
          ack_header[143:136], ack_header[151:144], ack_header[159:152], ack_header[167:160],
          ack_header[175:168], ack_header[183:176], ack_header[191:184], ack_header[199:192],
          ack_header[207:200], ack_header[215:208], ack_header[223:216], ack_header[231:224],
          ack_header[239:232], ack_header[247:240], ack_header[255:248]}};
    end
  end

  assign leaving_ready  = answer_ready_i;
  assign answer_valid_o = leaving_valid_q;
  assign answer_o       = leaving_q;
  assign dropped_o      = (refusal_valid_q || due || (grant_valid_i && vacant)) && !drafts_fits &&
      !(grant_valid_i && vacant);

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= refusal_valid_q || leaving_valid_q || drafts_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) credits_sent_tap_q <= 1'b0;
    else credits_sent_tap_q <= credit_leaves;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) acks_sent_tap_q <= 1'b0;
    else acks_sent_tap_q <= drafts_out_valid && drafts_out_ready && !(drafts_out.heading.nack ||
        drafts_out.heading.credit);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) nacks_sent_tap_q <= 1'b0;
    else nacks_sent_tap_q <= drafts_out_valid && drafts_out_ready && drafts_out.heading.nack;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) closes_asked_tap_q <= 1'b0;
    else closes_asked_tap_q <= drafts_out_valid && drafts_out_ready && asks;
  end

  assign busy_o         = busy_tap_q;
  assign credits_sent_o = credits_sent_tap_q;
  assign acks_sent_o    = acks_sent_tap_q;
  assign nacks_sent_o   = nacks_sent_tap_q;
  assign closes_asked_o = closes_asked_tap_q;

  uetnic_fifo_drafts u_drafts (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  ((refusal_valid_q || due || (grant_valid_i && vacant)) && drafts_fits),
    .in_i        ({refusal_valid_q || (turn_ends_i && (fate_i.breaks || fate_i.late)), refusal_valid_q ? 1'b0
        : turn_ends_i ? 1'b0 : 1'b1, refusal_valid_q ? refusal_q.code : uetnic_pkg::NackUnexpEvent,
        refusal_valid_q ? refusal_q.probe : packet_i.ack.probe, refusal_valid_q ? refusal_q.payload :
        turn_ends_i ? (!(fate_i.breaks || fate_i.late) ? (packet_i.ack.snapshot.covered - 32'd1) : 32'd0) :
        {grant_i.credit, 8'd0}, refusal_valid_q ? refusal_q.to.known : turn_ends_i ? packet_i.from.known :
        1'b1, refusal_valid_q ? refusal_q.to.index : turn_ends_i ? packet_i.from.index : grant_i.pdc,
        refusal_valid_q ? refusal_q.to.envelope.from : turn_ends_i ? packet_i.from.envelope.from :
        grant_i.to.peer, refusal_valid_q ? refusal_q.to.envelope.mode : turn_ends_i ?
        packet_i.from.envelope.mode : 2'd0, refusal_valid_q ? refusal_q.to.envelope.entropy : turn_ends_i ?
        packet_i.from.envelope.entropy : grant_i.entropy, refusal_valid_q ? refusal_q.to.envelope.peer_pdc :
        turn_ends_i ? packet_i.from.envelope.peer_pdc : grant_i.to.remote, refusal_valid_q ?
        {refusal_q.to.envelope.marked, refusal_q.to.envelope.retx, refusal_q.to.envelope.arrived,
        refusal_q.to.envelope.psn} : {packet_i.from.envelope.marked, packet_i.from.envelope.retx,
        packet_i.from.envelope.arrived, packet_i.from.envelope.psn}, packet_i.ack.bare || packet_i.ack.probe,
        packet_i.ack.snapshot.holding, !(packet_i.ack.bare || packet_i.ack.probe || packet_i.ack.homeward ||
        packet_i.ack.snapshot.holding || (packet_i.from.envelope.mode == 2'd2)),
        packet_i.ack.snapshot.gap_free[15:3], packet_i.ack.snapshot.sack, packet_i.ack.snapshot.rcvd_bytes,
        packet_i.summary.small_, packet_i.summary.message_id, packet_i.summary.job_id,
        packet_i.summary.request_length, response_i}),
    .out_valid_o (drafts_out_valid),
    .out_o       (drafts_out),
    .out_ready_i (drafts_out_ready),
    .room_o      (drafts_room),
    .busy_o      (drafts_busy)
  );

`ifndef SYNTHESIS
  // For assertions: a PDC on which a write has failed.
  uetnic_pkg::casualty_t lost_q;
  logic                  audits_pdc;
  logic                  answer_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) lost_q <= 11'd0;
    else if (turn_ends_i && packet_i.live && packet_i.from.known && ((packet_i.from.envelope.mode == 2'd0) ||
        (packet_i.from.envelope.mode == 2'd1)) && !packet_i.ack.homeward && !packet_i.action.delivers &&
        result_i.failed && !packet_i.action.fetches && audits_pdc) begin
      lost_q.followed <= 1'b1;
      lost_q.pdc      <= packet_i.from.index;
    end
    else if ((turn_ends_i && packet_i.live && packet_i.from.known && ((packet_i.from.envelope.mode == 2'd0) ||
        (packet_i.from.envelope.mode == 2'd1)) && !packet_i.ack.homeward && !packet_i.action.delivers &&
        lost_q.followed && (packet_i.from.index == lost_q.pdc) && packet_i.opens) || (probe_1_i && (probe_2_i
        == lost_q.pdc))) lost_q.followed <= 1'b0;
  end

  assign audits_pdc = 1'b1;

  always_ff @(posedge clk_i) begin
    if (rst_i) answer_waited_q <= 1'b0;
    else answer_waited_q <= leaving_valid_q && !leaving_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!((refusal_valid_q || due || (grant_valid_i && vacant)) && !(refusal_valid_q || (turn_ends_i &&
          (fate_i.breaks || fate_i.late)) || (refusal_valid_q ? 1'b0 : turn_ends_i ? 1'b0 : 1'b1))) ||
          (turn_ends_i && packet_i.live && packet_i.ack.due && (({refusal_valid_q ? refusal_q.to.known :
          turn_ends_i ? packet_i.from.known : 1'b1, refusal_valid_q ? refusal_q.to.index : turn_ends_i ?
          packet_i.from.index : grant_i.pdc, refusal_valid_q ? refusal_q.to.envelope.from : turn_ends_i ?
          packet_i.from.envelope.from : grant_i.to.peer, refusal_valid_q ? refusal_q.to.envelope.mode :
          turn_ends_i ? packet_i.from.envelope.mode : 2'd0, refusal_valid_q ? refusal_q.to.envelope.entropy :
          turn_ends_i ? packet_i.from.envelope.entropy : grant_i.entropy, refusal_valid_q ?
          refusal_q.to.envelope.peer_pdc : turn_ends_i ? packet_i.from.envelope.peer_pdc : grant_i.to.remote,
          refusal_valid_q ? {refusal_q.to.envelope.marked, refusal_q.to.envelope.retx,
          refusal_q.to.envelope.arrived, refusal_q.to.envelope.psn} : {packet_i.from.envelope.marked,
          packet_i.from.envelope.retx, packet_i.from.envelope.arrived, packet_i.from.envelope.psn}} ==
          packet_i.from) && (((refusal_valid_q ? refusal_q.payload : turn_ends_i ? (!(fate_i.breaks ||
          fate_i.late) ? (packet_i.ack.snapshot.covered - 32'd1) : 32'd0) : {grant_i.credit, 8'd0}) + 32'd1)
          == packet_i.ack.snapshot.covered) && (packet_i.ack.snapshot.sack == packet_i.ack.snapshot.sack) &&
          (packet_i.ack.snapshot.gap_free[15:3] == packet_i.ack.snapshot.gap_free[15:3]))))
        else $error("%m: an ACK is not the one that its packet earned");
      assert (!((refusal_valid_q || due || (grant_valid_i && vacant)) && !(refusal_valid_q || (turn_ends_i &&
          (fate_i.breaks || fate_i.late)) || (refusal_valid_q ? 1'b0 : turn_ends_i ? 1'b0 : 1'b1)) &&
          ((turn_ends_i && packet_i.live && packet_i.from.known && ((packet_i.from.envelope.mode == 2'd0) ||
          (packet_i.from.envelope.mode == 2'd1)) && !packet_i.ack.homeward && !packet_i.action.delivers &&
          result_i.failed && !packet_i.action.fetches) || (turn_ends_i && packet_i.live && packet_i.from.known
          && ((packet_i.from.envelope.mode == 2'd0) || (packet_i.from.envelope.mode == 2'd1)) &&
          !packet_i.ack.homeward && !packet_i.action.delivers && lost_q.followed && (packet_i.from.index ==
          lost_q.pdc) && !packet_i.opens))))
        else $error("%m: an ACK covers a write that failed");
      assert (!answer_waited_q || leaving_valid_q)
        else $error("%m: answer was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{turn_starts_i, packet_i, result_i, fate_i, waited};

endmodule
