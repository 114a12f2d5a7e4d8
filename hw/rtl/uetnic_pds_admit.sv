// Code generated from receiver/admit.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Decides each packet's fate, and what its answer will say.
//
// A request that SES refuses is answered with the error but not marked as received, and nothing is stored.
// CACK_PSN passes it only when the initiator's CLEAR_PSN does, so a lost ACK cannot turn an error into a
// success.
module uetnic_pds_admit (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic [15:0]                 ack_bytes_i,
  input  logic                        located_valid_i,
  input  uetnic_pkg::located_t        located_i,
  input  uetnic_pkg::target_verdict_t verdict_i,
  output logic                        closed_valid_o,
  output logic [9:0]                  closed_o,
  output logic                        nack_valid_o,
  output uetnic_pkg::answer_t         nack_o,
  output logic                        ruling_valid_o,
  output uetnic_pkg::ruling_t         ruling_o,
  output logic                        busy_o,
  output logic                        requests_received_o,
  output logic                        requests_refused_o,
  output logic                        rx_duplicates_o,
  output logic                        rx_out_of_window_o,
  output logic                        clearing_o
);

  logic                   window_standing_valid;
  uetnic_pkg::standing_t  window_standing;
  logic                   window_coverage_valid;
  uetnic_pkg::coverage_t  window_coverage;
  // Bit i is set i+1 cycles after candidate_q loads.
  logic [3:0]             candidate_step_q;
  uetnic_pkg::candidate_t candidate_q;
  logic                   request;
  logic                   unseen;
  logic                   refused;
  logic                   accepted;
  logic                   duplicate;
  logic                   closes;
  logic [9:0]             closed_q;
  logic                   closed_valid_q;
  logic                   urgent;
  logic                   live;
  uetnic_pkg::notice_t    coalesce_notice;
  // Bit i is set i+1 cycles after ruling_q loads.
  logic [2:0]             ruling_step_q;
  uetnic_pkg::ruling_t    ruling_q;
  logic                   window_busy;
  logic                   window_clearing;
  logic                   coalesce_busy;
  logic                   coalesce_clearing;
  logic                   busy_tap_q;
  logic                   requests_received_tap_q;
  logic                   requests_refused_tap_q;
  logic                   rx_duplicates_tap_q;
  logic                   rx_out_of_window_tap_q;
  logic                   clearing_tap_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) candidate_step_q <= 4'd0;
    else candidate_step_q <= {candidate_step_q[2:0], located_valid_i};
  end

  always_ff @(posedge clk_i) begin
    if (located_valid_i) begin
      candidate_q.verdict <= verdict_i;
      candidate_q.located <= located_i;
    end
  end

  assign request   = candidate_q.located.known && candidate_q.located.packet.admitted &&
      candidate_q.located.packet.kind.request;
  assign unseen    = request && window_standing.in_window && !window_standing.received;
  assign refused   = unseen && candidate_q.verdict.response.refused;
  assign accepted  = unseen && !candidate_q.verdict.response.refused;
  assign duplicate = request && window_standing.received;
  assign closes    = candidate_q.located.known && candidate_q.located.packet.admitted &&
      candidate_q.located.packet.kind.close && window_standing.in_window && window_standing.highest;

  always_ff @(posedge clk_i) begin
    if (candidate_step_q[3] && closes) closed_q <= candidate_q.located.index;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) closed_valid_q <= 1'b0;
    else closed_valid_q <= candidate_step_q[3] && closes;
  end

  assign closed_valid_o = closed_valid_q;
  assign closed_o       = closed_q;
  assign urgent         = refused || closes || (duplicate && candidate_q.located.packet.envelope.retx) ||
      (candidate_q.located.known && candidate_q.located.packet.admitted &&
      candidate_q.located.packet.kind.probe) || (accepted && (candidate_q.located.packet.ar ||
      candidate_q.located.packet.syn || candidate_q.located.packet.envelope.retx ||
      candidate_q.located.packet.envelope.marked));
  assign live           = accepted || urgent;

  always_ff @(posedge clk_i) begin
    if (rst_i) ruling_step_q <= 3'd0;
    else ruling_step_q <= {ruling_step_q[1:0], candidate_step_q[3]};
  end

  always_ff @(posedge clk_i) begin
    if (candidate_step_q[3]) begin
      ruling_q.kept                                      <= candidate_q.located.packet.kept;
      ruling_q.admitted                                  <= candidate_q.located.packet.admitted;
      ruling_q.placement.meta.live                       <= live;
      ruling_q.placement.meta.opens                      <= candidate_q.located.opens;
      ruling_q.placement.meta.due                        <= 1'b0;
      ruling_q.placement.meta.answer.nack                <= candidate_q.located.nack &&
          (!candidate_q.located.unsure || window_standing.in_window);
      ruling_q.placement.meta.answer.code                <= candidate_q.located.code;
      ruling_q.placement.meta.answer.probe               <= candidate_q.located.packet.kind.probe;
      ruling_q.placement.meta.answer.close               <= candidate_q.located.packet.kind.close;
      ruling_q.placement.meta.answer.known               <= candidate_q.located.known;
      ruling_q.placement.meta.answer.index               <= candidate_q.located.index;
      ruling_q.placement.meta.answer.rcvd_bytes          <= 24'd0;
      ruling_q.placement.meta.answer.envelope            <= candidate_q.located.packet.envelope;
      ruling_q.placement.meta.answer.response.refused    <= refused;
      ruling_q.placement.meta.answer.response.code       <= candidate_q.verdict.response.code;
      ruling_q.placement.meta.answer.response.message_id <= candidate_q.verdict.response.message_id;
      ruling_q.placement.meta.answer.response.job_id     <= candidate_q.verdict.response.job_id;
      ruling_q.placement.meta.answer.response.length     <= candidate_q.verdict.response.length;
      ruling_q.placement.meta.answer.coverage.next       <= candidate_q.located.start;
      ruling_q.placement.meta.answer.coverage.sack       <= 64'd0;
      ruling_q.placement.length                          <= accepted ? candidate_q.verdict.length : 14'd0;
      ruling_q.placement.address                         <= candidate_q.verdict.address;
    end
  end

  assign nack_valid_o                              = ruling_step_q[0] && ruling_q.placement.meta.answer.nack;
  assign nack_o                                    = ruling_q.placement.meta.answer;
  assign ruling_valid_o                            = window_coverage_valid;
  assign ruling_o.kept                             = ruling_q.kept;
  assign ruling_o.admitted                         = ruling_q.admitted;
  assign ruling_o.placement.meta.live              = ruling_q.placement.meta.live;
  assign ruling_o.placement.meta.opens             = ruling_q.placement.meta.opens;
  assign ruling_o.placement.meta.due               = coalesce_notice.due;
  assign ruling_o.placement.meta.answer.nack       = 1'b0;
  assign ruling_o.placement.meta.answer.code       = 8'd0;
  assign ruling_o.placement.meta.answer.probe      = ruling_q.placement.meta.answer.probe;
  assign ruling_o.placement.meta.answer.close      = ruling_q.placement.meta.answer.close;
  assign ruling_o.placement.meta.answer.known      = ruling_q.placement.meta.answer.known;
  assign ruling_o.placement.meta.answer.index      = ruling_q.placement.meta.answer.index;
  assign ruling_o.placement.meta.answer.rcvd_bytes = coalesce_notice.rcvd_bytes;
  assign ruling_o.placement.meta.answer.envelope   = ruling_q.placement.meta.answer.envelope;
  assign ruling_o.placement.meta.answer.response   = ruling_q.placement.meta.answer.response;
  assign ruling_o.placement.meta.answer.coverage   = window_coverage;
  assign ruling_o.placement.length                 = ruling_q.placement.length;
  assign ruling_o.placement.address                = ruling_q.placement.address;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= (|candidate_step_q) || (|ruling_step_q) || window_busy || coalesce_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) requests_received_tap_q <= 1'b0;
    else requests_received_tap_q <= candidate_step_q[3] && accepted;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) requests_refused_tap_q <= 1'b0;
    else requests_refused_tap_q <= candidate_step_q[3] && refused;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_duplicates_tap_q <= 1'b0;
    else rx_duplicates_tap_q <= candidate_step_q[3] && duplicate;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_out_of_window_tap_q <= 1'b0;
    else rx_out_of_window_tap_q <= candidate_step_q[3] && request && !(window_standing.in_window ||
        window_standing.received);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= window_clearing || coalesce_clearing;
  end

  assign busy_o              = busy_tap_q;
  assign requests_received_o = requests_received_tap_q;
  assign requests_refused_o  = requests_refused_tap_q;
  assign rx_duplicates_o     = rx_duplicates_tap_q;
  assign rx_out_of_window_o  = rx_out_of_window_tap_q;
  assign clearing_o          = clearing_tap_q;

  uetnic_pds_window u_window (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .visit_valid_i    (located_valid_i),
    .visit_i          ({located_i.index, located_i.opens, located_i.known && located_i.packet.admitted &&
        (located_i.packet.kind.request || located_i.packet.kind.probe || located_i.packet.kind.clear),
        located_i.known && located_i.packet.admitted && located_i.packet.kind.request, located_i.known &&
        located_i.packet.admitted && located_i.packet.kind.request && !verdict_i.response.refused,
        located_i.packet.clears, located_i.start, located_i.packet.envelope.psn, located_i.packet.cleared}),
    .standing_valid_o (window_standing_valid),
    .standing_o       (window_standing),
    .coverage_valid_o (window_coverage_valid),
    .coverage_o       (window_coverage),
    .busy_o           (window_busy),
    .clearing_o       (window_clearing)
  );

  uetnic_pds_coalesce u_coalesce (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .ack_bytes_i     (ack_bytes_i),
    .receipt_valid_i (candidate_step_q[3] && live),
    .receipt_i       ({candidate_q.located.index, candidate_q.located.opens, urgent, unseen &&
        window_standing.highest, candidate_q.located.packet.ar, accepted ? candidate_q.located.packet.nominal
        : 14'd0}),
    .notice_o        (coalesce_notice),
    .busy_o          (coalesce_busy),
    .clearing_o      (coalesce_clearing)
  );

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(located_valid_i && (|candidate_step_q[2:0])))
        else $error("%m: packets came too close together");
      assert (!(candidate_step_q[3] && (|ruling_step_q[1:0])))
        else $error("%m: packets came too close together");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{window_standing_valid, candidate_q, ruling_q};

endmodule
