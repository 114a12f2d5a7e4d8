// Code generated from receiver/answers.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Queues ACKs as their placements end, and NACKs at once. When the queue is full, they are dropped.
//
// A write that failed is already marked as received. So that no ACK ever covers it, its PDC is broken from
// then on, and that packet and all later ACKs become fatal NACKs.
module uetnic_pds_answers (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic [23:0]                 now_i,
  input  logic                        placed_valid_i,
  input  uetnic_pkg::placed_pending_t placed_i,
  output logic                        placed_ready_o,
  input  logic                        nack_valid_i,
  input  uetnic_pkg::answer_t         nack_i,
  input  logic                        scarce_i,
  output logic                        answer_valid_o,
  output uetnic_pkg::short_t          answer_o,
  input  logic                        answer_ready_i,
  output logic                        busy_o,
  output logic                        answers_dropped_o,
  output logic                        acks_sent_o,
  output logic                        nacks_sent_o,
  output logic                        closes_asked_o
);

  logic                        placed_ready;
  logic                        ended_valid_q;
  uetnic_pkg::placed_pending_t ended_q;
  logic                        ended_ready;
  logic                        was_broken;
  logic                        broken;
  logic                        due;
  uetnic_pkg::answer_t         merged_q;
  logic                        merged_valid_q;
  logic                        fits;
  logic                        queue_out_valid;
  uetnic_pkg::answer_t         queue_out;
  logic                        queue_out_ready;
  logic                        queue_room;
  // Someone lacked a PDC, and no initiator has been asked to close one since.
  logic                        wanted_q;
  logic                        asks;
  logic                        bare;
  logic [15:0]                 number;
  logic [23:0]                 waited;
  logic [255:0]                ack_header;
  logic [127:0]                nack_header;
  logic [95:0]                 response;
  logic                        leaving_valid_q;
  uetnic_pkg::short_t          leaving_q;
  logic                        leaving_ready;
  logic                        answer_waited_q;
  logic                        queue_busy;
  logic                        busy_tap_q;
  logic                        answers_dropped_tap_q;
  logic                        acks_sent_tap_q;
  logic                        nacks_sent_tap_q;
  logic                        closes_asked_tap_q;

  // Whether each PDC is broken. Its first packet clears the flag.
  (* ram_style = "distributed" *) logic [0:0] broken_pdcs [1024];

  assign placed_ready   = !ended_valid_q;
  assign placed_ready_o = placed_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) ended_valid_q <= 1'b0;
    else ended_valid_q <= ended_valid_q ? !ended_ready : placed_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (placed_valid_i && placed_ready) ended_q <= placed_i;
  end

  assign ended_ready = !nack_valid_i;
  assign was_broken  = broken_pdcs[ended_q.meta.answer.index];
  assign broken      = ended_q.failed || (was_broken && !ended_q.meta.opens);
  assign due         = ended_valid_q && ended_q.meta.live && (ended_q.meta.due || ended_q.failed);

  always_ff @(posedge clk_i) begin
    if (nack_valid_i || due) begin
      merged_q.nack          <= nack_valid_i ? nack_i.nack : broken;
      merged_q.code          <= nack_valid_i ? nack_i.code : uetnic_pkg::NackUnexpEvent;
      merged_q.probe         <= nack_valid_i ? nack_i.probe : ended_q.meta.answer.probe;
      merged_q.close         <= nack_valid_i ? nack_i.close : ended_q.meta.answer.close;
      merged_q.known         <= nack_valid_i ? nack_i.known : ended_q.meta.answer.known;
      merged_q.index         <= nack_valid_i ? nack_i.index : ended_q.meta.answer.index;
      merged_q.rcvd_bytes    <= nack_valid_i ? nack_i.rcvd_bytes : ended_q.meta.answer.rcvd_bytes;
      merged_q.envelope      <= nack_valid_i ? nack_i.envelope : ended_q.meta.answer.envelope;
      merged_q.response      <= nack_valid_i ? nack_i.response : ended_q.meta.answer.response;
      merged_q.coverage.next <= nack_valid_i ? nack_i.coverage.next : !broken ?
          ended_q.meta.answer.coverage.next : 32'd0;
      merged_q.coverage.sack <= nack_valid_i ? nack_i.coverage.sack : ended_q.meta.answer.coverage.sack;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) merged_valid_q <= 1'b0;
    else merged_valid_q <= nack_valid_i || due;
  end

  assign fits            = queue_room;
  assign queue_out_ready = !leaving_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) wanted_q <= 1'b0;
    else if (scarce_i) wanted_q <= 1'b1;
    else if (queue_out_valid && queue_out_ready && asks) wanted_q <= 1'b0;
  end

  assign asks        = wanted_q && !(queue_out.nack || queue_out.probe || queue_out.close ||
      queue_out.response.refused);
  assign bare        = queue_out.probe || queue_out.close;
  assign number      = queue_out.known ? ({6'd0, queue_out.index} + 16'd1) : 16'd0;
  assign waited      = now_i - queue_out.envelope.arrived;
  assign ack_header  = {uetnic_pkg::PdsTypeAckCc, bare ? uetnic_pkg::PdsNextNone :
      uetnic_pkg::PdsNextResponse, 1'b0, queue_out.envelope.marked, queue_out.envelope.retx, queue_out.probe,
      (queue_out.response.refused ? uetnic_pkg::AckReqClear : 2'd0) | (asks ? uetnic_pkg::AckReqClose : 2'd0),
      1'b0, queue_out.probe ? queue_out.envelope.psn[15:0] : (queue_out.envelope.psn[15:0] -
      queue_out.coverage.next[15:0] + 16'd1), queue_out.coverage.next - 32'd1, number,
      queue_out.envelope.peer_pdc, uetnic_pkg::CcNscc, 12'd8, {12{uetnic_pkg::bit_3_of_4(4'd1 - {1'b0,
      queue_out.coverage.next[2:0]})}}, 4'd1 - {1'b0, queue_out.coverage.next[2:0]}, queue_out.coverage.sack,
      !(|waited[23:21]) ? waited[20:5] : 16'd0, 8'd0, queue_out.rcvd_bytes, 16'hffff};
  assign nack_header = {uetnic_pkg::PdsTypeNack, 5'd0, queue_out.envelope.marked, queue_out.envelope.retx,
      4'd0, queue_out.code, 8'd0, !queue_out.probe ? queue_out.envelope.psn : 32'd0, number,
      queue_out.envelope.peer_pdc, queue_out.coverage.next};
  assign response    = {2'd0, queue_out.response.refused ? uetnic_pkg::SesResponse :
      uetnic_pkg::SesDefaultResponse, 2'd0, queue_out.response.refused ? queue_out.response.code :
      uetnic_pkg::RcOk, queue_out.response.message_id, 8'd0, queue_out.response.job_id,
      queue_out.response.refused ? 32'd0 : queue_out.response.length};

  always_ff @(posedge clk_i) begin
    if (rst_i) leaving_valid_q <= 1'b0;
    else leaving_valid_q <= leaving_valid_q ? !leaving_ready : queue_out_valid;
  end

  always_ff @(posedge clk_i) begin
    if (queue_out_valid && queue_out_ready) begin
      leaving_q.departure.to      <= queue_out.envelope.from;
      leaving_q.departure.entropy <= queue_out.envelope.entropy;
      leaving_q.departure.control <= 1'b1;
      leaving_q.departure.resend  <= 1'b0;
      leaving_q.departure.length  <= queue_out.nack ? 14'd16 : bare ? 14'd32 : 14'd44;
      leaving_q.bytes             <= {response[7:0], response[15:8], response[23:16], response[31:24],
          response[39:32], response[47:40], response[55:48], response[63:56], response[71:64],
          response[79:72], response[87:80], response[95:88], ack_header[7:0], ack_header[15:8],
          ack_header[23:16], ack_header[31:24], ack_header[39:32], ack_header[47:40], ack_header[55:48],
          ack_header[63:56], ack_header[71:64], ack_header[79:72], ack_header[87:80], ack_header[95:88],
          ack_header[103:96], ack_header[111:104], ack_header[119:112], ack_header[127:120], queue_out.nack ?
          {nack_header[7:0], nack_header[15:8], nack_header[23:16], nack_header[31:24], nack_header[39:32],
          nack_header[47:40], nack_header[55:48], nack_header[63:56], nack_header[71:64], nack_header[79:72],
          nack_header[87:80], nack_header[95:88], nack_header[103:96], nack_header[111:104],
          nack_header[119:112], nack_header[127:120]} : {ack_header[135:128], ack_header[143:136],
          ack_header[151:144], ack_header[159:152], ack_header[167:160], ack_header[175:168],
          ack_header[183:176], ack_header[191:184], ack_header[199:192], ack_header[207:200],
          ack_header[215:208], ack_header[223:216], ack_header[231:224], ack_header[239:232],
          ack_header[247:240], ack_header[255:248]}};
    end
  end

  assign leaving_ready  = answer_ready_i;
  assign answer_valid_o = leaving_valid_q;
  assign answer_o       = leaving_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) answer_waited_q <= 1'b0;
    else answer_waited_q <= leaving_valid_q && !leaving_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= ended_valid_q || leaving_valid_q || queue_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) answers_dropped_tap_q <= 1'b0;
    else answers_dropped_tap_q <= merged_valid_q && !fits;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) acks_sent_tap_q <= 1'b0;
    else acks_sent_tap_q <= queue_out_valid && queue_out_ready && !queue_out.nack;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) nacks_sent_tap_q <= 1'b0;
    else nacks_sent_tap_q <= queue_out_valid && queue_out_ready && queue_out.nack;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) closes_asked_tap_q <= 1'b0;
    else closes_asked_tap_q <= queue_out_valid && queue_out_ready && asks;
  end

  assign busy_o            = busy_tap_q;
  assign answers_dropped_o = answers_dropped_tap_q;
  assign acks_sent_o       = acks_sent_tap_q;
  assign nacks_sent_o      = nacks_sent_tap_q;
  assign closes_asked_o    = closes_asked_tap_q;

  always_ff @(posedge clk_i) begin
    if (ended_valid_q && ended_ready && ended_q.meta.live) broken_pdcs[ended_q.meta.answer.index] <= broken;
  end

  uetnic_fifo_queue u_queue (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (merged_valid_q && fits),
    .in_i        (merged_q),
    .out_valid_o (queue_out_valid),
    .out_o       (queue_out),
    .out_ready_i (queue_out_ready),
    .room_o      (queue_room),
    .busy_o      (queue_busy)
  );

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!answer_waited_q || leaving_valid_q)
        else $error("%m: answer was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{ended_q, waited};

endmodule
