// Code generated from receiver/admit.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Decides each packet's fate, and what its answer will say. All tables work in step. A packet comes in cycle
// 0, its entries in cycle 2, and what they mean for it in cycle 3, when it is judged. Its fate updates them
// in cycles 4 and 5, in time for a packet that came in cycle 4. Its placement leaves in cycle 7.
module uetnic_pds_admit (
  input  logic                     clk_i,
  input  logic                     rst_i,
  input  logic                     located_valid_i,
  input  uetnic_pkg::located_t     located_i,
  input  uetnic_pkg::verdict_t     verdict_i,
  input  logic                     store_valid_i,
  input  uetnic_pkg::store_t       store_i,
  input  logic                     credit_valid_i,
  input  uetnic_pkg::credit_t      credit_i,
  input  logic                     served_i,
  input  logic [15:0]              ack_bytes_i,
  output logic                     demand_valid_o,
  output uetnic_pkg::demand_w232_t demand_o,
  output logic                     ruling_valid_o,
  output uetnic_pkg::ruling_t      ruling_o,
  output logic                     nack_valid_o,
  output uetnic_pkg::nack_t        nack_o,
  output logic                     closed_valid_o,
  output logic [9:0]               closed_o,
  output logic                     busy_o,
  output logic                     clearing_o,
  output logic                     loading_o,
  output logic                     requests_received_o,
  output logic                     requests_refused_o,
  output logic                     rx_stray_responses_o,
  output logic                     rx_duplicates_o,
  output logic                     rx_out_of_window_o,
  output logic                     rx_out_of_order_o,
  output logic                     rx_no_response_room_o,
  output logic                     rx_inbox_full_o
);

  // Bit i is set i+1 cycles after a packet comes.
  logic [6:0]               packet_step_q;
  uetnic_pkg::fate_w26_t    fate;
  uetnic_pkg::visit_t       visit;
  uetnic_pkg::frontier_t    window_frontier;
  uetnic_pkg::standing_t    window_standing;
  uetnic_pkg::coverage_t    window_coverage;
  uetnic_pkg::guarantee_t   guarantees_guarantee;
  uetnic_pkg::holding_t     guarantees_holding;
  logic [3:0]               watch_watcher;
  uetnic_pkg::sighting_w6_t watch_sighting;
  uetnic_pkg::vacancy_t     inboxes_vacancy;
  logic [63:0]              inboxes_address;
  uetnic_pkg::plea_t        plea_q;
  logic                     use_once_spent;
  logic                     slots_free;
  logic                     gaps_news;
  uetnic_pkg::fate_w26_t    judge_fate;
  uetnic_pkg::candidate_t   candidate_q;
  logic                     opens;
  logic                     tallied;
  uetnic_pkg::notice_t      coalesce_notice;
  logic                     writes;
  logic                     nack_q;
  logic                     near_q;
  logic [9:0]               closed_q;
  logic                     closed_valid_q;
  logic                     window_busy;
  logic                     window_clearing;
  logic                     guarantees_busy;
  logic                     guarantees_clearing;
  logic                     watch_busy;
  logic                     watch_clearing;
  logic                     inboxes_busy;
  logic                     inboxes_loading;
  logic                     use_once_busy;
  logic                     use_once_clearing;
  logic                     gaps_busy;
  logic                     gaps_clearing;
  logic                     judge_requests_received;
  logic                     judge_requests_refused;
  logic                     judge_rx_stray_responses;
  logic                     judge_rx_duplicates;
  logic                     judge_rx_out_of_window;
  logic                     judge_rx_out_of_order;
  logic                     judge_rx_no_response_room;
  logic                     judge_rx_inbox_full;
  logic                     coalesce_busy;
  logic                     coalesce_clearing;
  logic                     busy_tap_q;
  logic                     clearing_tap_q;

`ifndef SYNTHESIS
  logic [10:0] window_probe_1;
`endif

  always_ff @(posedge clk_i) begin
    if (rst_i) packet_step_q <= 7'd0;
    else packet_step_q <= {packet_step_q[5:0], located_valid_i};
  end

  assign fate         = judge_fate;
  assign visit.known  = located_i.known;
  assign visit.fresh  = located_i.fresh;
  assign visit.index  = located_i.index;
  assign visit.start  = located_i.start;
  assign visit.psn    = located_i.packet.envelope.psn;
  assign visit.clears = located_i.packet.clears && located_i.packet.admitted;
  assign visit.clear  = located_i.packet.clear;

  always_ff @(posedge clk_i) begin
    if (packet_step_q[1]) begin
      plea_q.numbered     <= located_i.known && (located_i.packet.kind.request || located_i.packet.kind.data)
          && !(located_i.packet.envelope.mode == 2'd2);
      plea_q.admitted     <= located_i.packet.admitted;
      plea_q.loose        <= located_i.packet.admitted && (located_i.packet.kind.loose ||
          (located_i.packet.kind.data && (located_i.packet.envelope.mode == 2'd2)));
      plea_q.ordered      <= located_i.packet.envelope.mode == 2'd1;
      plea_q.answered     <= located_i.packet.kind.loose && (located_i.packet.envelope.mode == 2'd2);
      plea_q.refused      <= verdict_i.refused;
      plea_q.stray        <= located_i.packet.kind.data && (verdict_i.stray || !located_i.known);
      plea_q.follows      <= !verdict_i.summary.first && (verdict_i.summary.opcode != uetnic_pkg::SesOpRead);
      plea_q.final_       <= verdict_i.summary.last;
      plea_q.eager        <= located_i.packet.ar || located_i.packet.syn || located_i.packet.envelope.retx ||
          located_i.packet.envelope.marked;
      plea_q.retx         <= located_i.packet.envelope.retx;
      plea_q.action       <= verdict_i.action;
      plea_q.kind.request <= located_i.known && located_i.packet.admitted && located_i.packet.kind.request;
      plea_q.kind.data    <= located_i.known && located_i.packet.admitted && located_i.packet.kind.data;
      plea_q.kind.loose   <= located_i.known && located_i.packet.admitted && located_i.packet.kind.loose;
      plea_q.kind.trimmed <= located_i.known && located_i.packet.admitted && located_i.packet.kind.trimmed;
      plea_q.kind.probe   <= located_i.known && located_i.packet.admitted && located_i.packet.kind.probe;
      plea_q.kind.clear   <= located_i.known && located_i.packet.admitted && located_i.packet.kind.clear;
      plea_q.kind.close   <= located_i.known && located_i.packet.admitted && located_i.packet.kind.close;
      plea_q.kind.credit  <= located_i.known && located_i.packet.admitted && located_i.packet.kind.credit;
    end
  end

  always_ff @(posedge clk_i) begin
    if (packet_step_q[2]) begin
      candidate_q.verdict <= verdict_i;
      candidate_q.located <= located_i;
      candidate_q.watcher <= watch_watcher;
    end
  end

  assign opens   = candidate_q.located.fresh && candidate_q.located.packet.admitted &&
      !candidate_q.located.packet.kind.trimmed;
  assign tallied = fate.marks || fate.urgent || opens;
  assign writes  = fate.carries || (fate.acts && candidate_q.verdict.action.writes);

  always_ff @(posedge clk_i) begin
    if (packet_step_q[5]) nack_q <= fate.nack || (candidate_q.located.nack && (!candidate_q.located.unsure ||
        fate.missing));
  end

  always_ff @(posedge clk_i) begin
    if (packet_step_q[2]) near_q <= window_standing.in_window || window_standing.received;
  end

  assign demand_valid_o                                  = packet_step_q[3] && candidate_q.located.known &&
      (candidate_q.located.packet.kind.credit || (candidate_q.located.packet.demands && near_q));
  assign demand_o.pdc                                    = candidate_q.located.index;
  assign demand_o.target                                 = candidate_q.located.packet.target;
  assign demand_o.request                                = candidate_q.located.packet.kind.credit;
  assign demand_o.urgent                                 = candidate_q.located.packet.ar ||
      candidate_q.located.packet.envelope.retx;
  assign demand_o.from.peer                              = candidate_q.located.packet.envelope.from;
  assign demand_o.from.remote                            = candidate_q.located.packet.envelope.peer_pdc;
  assign ruling_valid_o                                  = packet_step_q[6];
  assign ruling_o.kept                                   = candidate_q.located.packet.kept;
  assign ruling_o.admitted                               = candidate_q.located.packet.admitted;
  assign ruling_o.placement.meta.live                    = tallied || fate.acts || fate.echoes;
  assign ruling_o.placement.meta.opens                   = opens;
  assign ruling_o.placement.meta.action.writes           = fate.acts && candidate_q.verdict.action.writes;
  assign ruling_o.placement.meta.action.carries          = fate.acts && candidate_q.verdict.action.carries;
  assign ruling_o.placement.meta.action.posts            = fate.acts && candidate_q.verdict.action.posts;
  assign ruling_o.placement.meta.action.defers           = fate.acts && candidate_q.verdict.action.defers;
  assign ruling_o.placement.meta.action.reads            = fate.acts && candidate_q.verdict.action.reads;
  assign ruling_o.placement.meta.action.atomic           = fate.acts && candidate_q.verdict.action.atomic;
  assign ruling_o.placement.meta.action.fetches          = fate.acts && candidate_q.verdict.action.fetches;
  assign ruling_o.placement.meta.action.delivers         = fate.acts && candidate_q.verdict.action.delivers;
  assign ruling_o.placement.meta.code                    = (fate.refused && !candidate_q.verdict.refused) ?
      uetnic_pkg::RcBadMkey : candidate_q.verdict.code;
  assign ruling_o.placement.meta.tells                   = fate.tells;
  assign ruling_o.placement.meta.watcher                 = candidate_q.watcher;
  assign ruling_o.placement.meta.endpoint                = candidate_q.verdict.endpoint;
  assign ruling_o.placement.meta.life                    = candidate_q.located.life;
  assign ruling_o.placement.meta.start                   = candidate_q.located.start;
  assign ruling_o.placement.meta.length                  = candidate_q.verdict.length;
  assign ruling_o.placement.meta.address                 = candidate_q.verdict.address;
  assign ruling_o.placement.meta.permit                  = candidate_q.verdict.permit;
  assign ruling_o.placement.meta.atomic                  = candidate_q.verdict.atomic;
  assign ruling_o.placement.meta.summary                 = candidate_q.verdict.summary;
  assign ruling_o.placement.meta.from.known              = candidate_q.located.known;
  assign ruling_o.placement.meta.from.index              = candidate_q.located.index;
  assign ruling_o.placement.meta.from.envelope           = candidate_q.located.packet.envelope;
  assign ruling_o.placement.meta.ack.due                 = fate.echoes || (tallied && coalesce_notice.due);
  assign ruling_o.placement.meta.ack.probe               = candidate_q.located.packet.kind.probe;
  assign ruling_o.placement.meta.ack.bare                = candidate_q.located.packet.kind.probe ||
      candidate_q.located.packet.kind.clear || candidate_q.located.packet.kind.close ||
      candidate_q.located.packet.kind.credit || candidate_q.located.packet.kind.data;
  assign ruling_o.placement.meta.ack.homeward            = candidate_q.located.homeward;
  assign ruling_o.placement.meta.ack.stores              = fate.stores;
  assign ruling_o.placement.meta.ack.replays             = fate.replays;
  assign ruling_o.placement.meta.ack.refused             = fate.refused;
  assign ruling_o.placement.meta.ack.snapshot.covered    = (guarantees_holding.any &&
      !(1'((window_coverage.gap_free - guarantees_holding.psn) >> 31))) ? guarantees_holding.psn :
      window_coverage.gap_free;
  assign ruling_o.placement.meta.ack.snapshot.holding    = guarantees_holding.any;
  assign ruling_o.placement.meta.ack.snapshot.gap_free   = window_coverage.gap_free;
  assign ruling_o.placement.meta.ack.snapshot.rcvd_bytes = coalesce_notice.rcvd_bytes;
  assign ruling_o.placement.meta.ack.snapshot.sack       = window_coverage.sack;
  assign ruling_o.placement.skip                         = writes ? (candidate_q.located.packet.skip +
      candidate_q.verdict.skip) : 6'd0;
  assign ruling_o.placement.length                       = writes ? candidate_q.verdict.length : 14'd0;
  assign ruling_o.placement.address                      = fate.carries ? inboxes_address :
      candidate_q.verdict.address;
  assign nack_valid_o                                    = packet_step_q[6] && nack_q;
  assign nack_o.code                                     = fate.nack ? fate.code : candidate_q.located.code;
  assign nack_o.payload                                  = fate.early ? window_coverage.gap_free :
      candidate_q.located.restart ? candidate_q.located.start : 32'd0;
  assign nack_o.probe                                    = candidate_q.located.packet.kind.probe ||
      candidate_q.located.packet.kind.credit;
  assign nack_o.to.known                                 = candidate_q.located.known;
  assign nack_o.to.index                                 = candidate_q.located.index;
  assign nack_o.to.envelope                              = candidate_q.located.packet.envelope;

  always_ff @(posedge clk_i) begin
    if (packet_step_q[3] && fate.closes) closed_q <= candidate_q.located.index;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) closed_valid_q <= 1'b0;
    else closed_valid_q <= packet_step_q[3] && fate.closes;
  end

  assign closed_valid_o = closed_valid_q;
  assign closed_o       = closed_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= (|packet_step_q) || window_busy || guarantees_busy || watch_busy || inboxes_busy ||
        use_once_busy || gaps_busy || coalesce_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= window_clearing || guarantees_clearing || watch_clearing || use_once_clearing ||
        gaps_clearing || coalesce_clearing;
  end

  assign busy_o                = busy_tap_q;
  assign clearing_o            = clearing_tap_q;
  assign loading_o             = inboxes_loading;
  assign requests_received_o   = judge_requests_received;
  assign requests_refused_o    = judge_requests_refused;
  assign rx_stray_responses_o  = judge_rx_stray_responses;
  assign rx_duplicates_o       = judge_rx_duplicates;
  assign rx_out_of_window_o    = judge_rx_out_of_window;
  assign rx_out_of_order_o     = judge_rx_out_of_order;
  assign rx_no_response_room_o = judge_rx_no_response_room;
  assign rx_inbox_full_o       = judge_rx_inbox_full;

  uetnic_pds_window u_window (
`ifndef SYNTHESIS
    .probe_1_o (window_probe_1),
`endif
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .visit_valid_i (located_valid_i),
    .visit_i       (visit),
    .marks_i       (fate.marks),
    .frontier_o    (window_frontier),
    .standing_o    (window_standing),
    .coverage_o    (window_coverage),
    .busy_o        (window_busy),
    .clearing_o    (window_clearing)
  );

  uetnic_pds_guarantees u_guarantees (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .visit_valid_i (located_valid_i),
    .visit_i       (visit),
    .frontier_i    (window_frontier),
    .stores_i      (fate.stores),
    .guarantee_o   (guarantees_guarantee),
    .holding_o     (guarantees_holding),
    .busy_o        (guarantees_busy),
    .clearing_o    (guarantees_clearing)
  );

  uetnic_pds_watch u_watch (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .visit_valid_i (located_valid_i),
    .visit_i       (visit),
    .frontier_i    (window_frontier),
    .fate_i        (fate),
    .post_i        ({verdict_i.summary.first, verdict_i.after, verdict_i.endpoint}),
    .watcher_o     (watch_watcher),
    .sighting_o    (watch_sighting),
    .busy_o        (watch_busy),
    .clearing_o    (watch_clearing)
  );

  uetnic_pds_inboxes u_inboxes (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .watcher_i      (watch_watcher),
    .fate_i         (fate),
    .parcel_valid_i (located_valid_i),
    .parcel_i       ({verdict_i.endpoint, verdict_i.length}),
    .store_valid_i  (store_valid_i),
    .store_i        (store_i),
    .credit_valid_i (credit_valid_i),
    .credit_i       (credit_i),
    .vacancy_o      (inboxes_vacancy),
    .address_o      (inboxes_address),
    .busy_o         (inboxes_busy),
    .loading_o      (inboxes_loading)
  );

  uetnic_pds_use_once u_use_once (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .visit_valid_i (located_valid_i),
    .visit_i       (visit),
    .use_i         ({verdict_i.use_once, verdict_i.permit, located_i.life, verdict_i.before_}),
    .acts_i        (fate.acts),
    .spent_o       (use_once_spent),
    .busy_o        (use_once_busy),
    .clearing_o    (use_once_clearing)
  );

  uetnic_pds_response_slots u_slots (
    .clk_i    (clk_i),
    .rst_i    (rst_i),
    .taken_i  (packet_step_q[3] && fate.owes),
    .served_i (served_i),
    .free_o   (slots_free)
  );

  uetnic_pds_gaps u_gaps (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .visit_valid_i (located_valid_i),
    .visit_i       (visit),
    .fate_i        (fate),
    .news_o        (gaps_news),
    .busy_o        (gaps_busy),
    .clearing_o    (gaps_clearing)
  );

  uetnic_pds_judge u_judge (
    .clk_i                 (clk_i),
    .rst_i                 (rst_i),
    .plea_valid_i          (packet_step_q[2]),
    .plea_i                (plea_q),
    .findings_i            ({window_standing, guarantees_guarantee, watch_sighting, inboxes_vacancy,
        use_once_spent, slots_free, gaps_news}),
    .fate_o                (judge_fate),
    .requests_received_o   (judge_requests_received),
    .requests_refused_o    (judge_requests_refused),
    .rx_stray_responses_o  (judge_rx_stray_responses),
    .rx_duplicates_o       (judge_rx_duplicates),
    .rx_out_of_window_o    (judge_rx_out_of_window),
    .rx_out_of_order_o     (judge_rx_out_of_order),
    .rx_no_response_room_o (judge_rx_no_response_room),
    .rx_inbox_full_o       (judge_rx_inbox_full)
  );

  uetnic_pds_coalesce u_coalesce (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .ack_bytes_i     (ack_bytes_i),
    .receipt_valid_i (packet_step_q[3] && tallied),
    .receipt_i       ({candidate_q.located.index, opens, fate.marks, fate.urgent, fate.marks && fate.highest,
        candidate_q.located.packet.ar, fate.marks ? candidate_q.located.packet.nominal : 14'd0}),
    .notice_o        (coalesce_notice),
    .busy_o          (coalesce_busy),
    .clearing_o      (coalesce_clearing)
  );

`ifndef SYNTHESIS
  // For assertions: a PSN that has been marked.
  uetnic_pkg::subject_t delivered_q;
  logic                 audits_delivery;
  uetnic_pkg::subject_t next_delivered;
  // For assertions: a PSN that has not been marked.
  uetnic_pkg::subject_t missing_q;
  logic                 audits_acks;
  logic [31:0]          audited_psn;
  // For assertions: the PSN after the highest that was marked there.
  logic [31:0]          unsent_q;
  logic                 audit_goes_on;
  uetnic_pkg::subject_t next_missing;

  always_ff @(posedge clk_i) begin
    if (rst_i) delivered_q <= 43'd0;
    else if (packet_step_q[6]) delivered_q <= next_delivered;
  end

  assign audits_delivery         = !(delivered_q.followed && !(candidate_q.located.known &&
      (candidate_q.located.index == delivered_q.pdc) && (candidate_q.located.fresh || (fate.marks &&
      (uetnic_pkg::bits_31_30_of_32(candidate_q.located.packet.envelope.psn - delivered_q.psn) == 2'd2))))) ||
      (candidate_q.located.packet.envelope.psn[2:0] == 3'd0);
  assign next_delivered.followed = (fate.marks && audits_delivery) || (delivered_q.followed &&
      !(candidate_q.located.known && (candidate_q.located.index == delivered_q.pdc) &&
      (candidate_q.located.fresh || (fate.marks &&
      (uetnic_pkg::bits_31_30_of_32(candidate_q.located.packet.envelope.psn - delivered_q.psn) == 2'd2)))));
  assign next_delivered.pdc      = (fate.marks && audits_delivery) ? candidate_q.located.index :
      delivered_q.pdc;
  assign next_delivered.psn      = (fate.marks && audits_delivery) ? candidate_q.located.packet.envelope.psn :
      delivered_q.psn;

  always_ff @(posedge clk_i) begin
    if (rst_i) missing_q <= 43'd0;
    else if (packet_step_q[6]) missing_q <= next_missing;
  end

  assign audits_acks = 1'b1;
  assign audited_psn = candidate_q.located.start;

  always_ff @(posedge clk_i) begin
    if (packet_step_q[6]) unsent_q <= (candidate_q.located.known && (candidate_q.located.index ==
        ((candidate_q.located.fresh && candidate_q.located.known && ((candidate_q.located.known &&
        (candidate_q.located.index == missing_q.pdc)) || audits_acks)) ? candidate_q.located.index :
        missing_q.pdc)) && fate.marks && !(1'((candidate_q.located.packet.envelope.psn -
        ((candidate_q.located.fresh && candidate_q.located.known && ((candidate_q.located.known &&
        (candidate_q.located.index == missing_q.pdc)) || audits_acks)) ? candidate_q.located.start :
        unsent_q)) >> 31))) ? (candidate_q.located.packet.envelope.psn + 32'd1) : (candidate_q.located.fresh
        && candidate_q.located.known && ((candidate_q.located.known && (candidate_q.located.index ==
        missing_q.pdc)) || audits_acks)) ? candidate_q.located.start : unsent_q;
  end

  assign audit_goes_on         = 1'b1;
  assign next_missing.followed = ((candidate_q.located.fresh && candidate_q.located.known &&
      ((candidate_q.located.known && (candidate_q.located.index == missing_q.pdc)) || audits_acks)) ?
      ((audited_psn - candidate_q.located.start) < 32'h7fffff00) : missing_q.followed) &&
      (!(candidate_q.located.known && (candidate_q.located.index == ((candidate_q.located.fresh &&
      candidate_q.located.known && ((candidate_q.located.known && (candidate_q.located.index ==
      missing_q.pdc)) || audits_acks)) ? candidate_q.located.index : missing_q.pdc)) && fate.marks &&
      (candidate_q.located.packet.envelope.psn == ((candidate_q.located.fresh && candidate_q.located.known &&
      ((candidate_q.located.known && (candidate_q.located.index == missing_q.pdc)) || audits_acks)) ?
      audited_psn : missing_q.psn))) || audit_goes_on);
  assign next_missing.pdc      = (candidate_q.located.fresh && candidate_q.located.known &&
      ((candidate_q.located.known && (candidate_q.located.index == missing_q.pdc)) || audits_acks)) ?
      candidate_q.located.index : missing_q.pdc;
  assign next_missing.psn      = (candidate_q.located.known && (candidate_q.located.index ==
      ((candidate_q.located.fresh && candidate_q.located.known && ((candidate_q.located.known &&
      (candidate_q.located.index == missing_q.pdc)) || audits_acks)) ? candidate_q.located.index :
      missing_q.pdc)) && fate.marks && (candidate_q.located.packet.envelope.psn == ((candidate_q.located.fresh
      && candidate_q.located.known && ((candidate_q.located.known && (candidate_q.located.index ==
      missing_q.pdc)) || audits_acks)) ? audited_psn : missing_q.psn)) && audit_goes_on) ?
      ((candidate_q.located.known && (candidate_q.located.index == ((candidate_q.located.fresh &&
      candidate_q.located.known && ((candidate_q.located.known && (candidate_q.located.index ==
      missing_q.pdc)) || audits_acks)) ? candidate_q.located.index : missing_q.pdc)) && fate.marks &&
      !(1'((candidate_q.located.packet.envelope.psn - ((candidate_q.located.fresh && candidate_q.located.known
      && ((candidate_q.located.known && (candidate_q.located.index == missing_q.pdc)) || audits_acks)) ?
      candidate_q.located.start : unsent_q)) >> 31))) ? (candidate_q.located.packet.envelope.psn + 32'd1) :
      (candidate_q.located.fresh && candidate_q.located.known && ((candidate_q.located.known &&
      (candidate_q.located.index == missing_q.pdc)) || audits_acks)) ? candidate_q.located.start : unsent_q) :
      (candidate_q.located.fresh && candidate_q.located.known && ((candidate_q.located.known &&
      (candidate_q.located.index == missing_q.pdc)) || audits_acks)) ? audited_psn : missing_q.psn;

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(located_valid_i && (|packet_step_q[2:0])))
        else $error("%m: packets came too close together");
      assert (!located_valid_i || !((|(located_i.packet.kind & (located_i.packet.kind - 8'd1))) ||
          (located_i.packet.kind.loose && ((located_i.packet.envelope.mode == 2'd0) ||
          (located_i.packet.envelope.mode == 2'd1))) || (located_i.packet.kind.clear &&
          (located_i.packet.clear != located_i.packet.envelope.psn)) || (located_i.packet.syn &&
          located_i.packet.names)))
        else $error("%m: a packet was classified inconsistently");
      assert (!(located_valid_i && located_i.known) || window_probe_1[10])
        else $error("%m: work came while the tables were being cleared");
      assert (!(packet_step_q[6] && ((candidate_q.located.packet.envelope.mode == 2'd0) ||
          (candidate_q.located.packet.envelope.mode == 2'd1)) && ((|{fate.acts &&
          candidate_q.verdict.action.writes, fate.acts && candidate_q.verdict.action.carries, fate.acts &&
          candidate_q.verdict.action.posts, fate.acts && candidate_q.verdict.action.defers, fate.acts &&
          candidate_q.verdict.action.reads, fate.acts && candidate_q.verdict.action.atomic, fate.acts &&
          candidate_q.verdict.action.fetches, fate.acts && candidate_q.verdict.action.delivers}) || fate.tells
          || (|(writes ? candidate_q.verdict.length : 14'd0))) && !fate.marks))
        else $error("%m: a packet was acted on without being marked");
      assert (!(packet_step_q[6] && fate.marks) || (candidate_q.located.known &&
          candidate_q.located.packet.admitted && (candidate_q.located.packet.kind.request ||
          candidate_q.located.packet.kind.data)))
        else $error("%m: a packet was marked that is not whole, admitted and on its PDC");
      assert (!(packet_step_q[6] && ((candidate_q.located.packet.envelope.mode == 2'd0) ||
          (candidate_q.located.packet.envelope.mode == 2'd1)) && (fate.echoes || (tallied &&
          coalesce_notice.due)) && !candidate_q.located.known))
        else $error("%m: a packet without a PDC earned an ACK");
      assert (!(packet_step_q[6] && (delivered_q.followed && (candidate_q.located.known &&
          (candidate_q.located.index == delivered_q.pdc)) && !candidate_q.located.fresh) &&
          (candidate_q.located.packet.envelope.psn == delivered_q.psn) && fate.marks))
        else $error("%m: a PSN was delivered twice");
      assert (!(packet_step_q[6] && next_missing.followed && (candidate_q.located.known &&
          (candidate_q.located.index == next_missing.pdc))) || (!(1'((next_missing.psn -
          window_coverage.gap_free) >> 31)) && !(1'((next_missing.psn - ((guarantees_holding.any &&
          !(1'((window_coverage.gap_free - guarantees_holding.psn) >> 31))) ? guarantees_holding.psn :
          window_coverage.gap_free)) >> 31))))
        else $error("%m: an ACK covers a PSN that was not received");
      assert (!(packet_step_q[6] && next_missing.followed && (candidate_q.located.known &&
          (candidate_q.located.index == next_missing.pdc)) && !(|uetnic_pkg::bits_31_6_of_32(next_missing.psn
          - {window_coverage.gap_free[31:3], 3'd0})) && 1'(window_coverage.sack >>
          uetnic_pkg::bits_5_0_of_32(next_missing.psn - {window_coverage.gap_free[31:3], 3'd0}))))
        else $error("%m: a SACK bitmap has a PSN that was not received");
      assert (!(packet_step_q[6] && next_missing.followed && (candidate_q.located.known &&
          (candidate_q.located.index == next_missing.pdc)) && ((candidate_q.located.packet.envelope.mode ==
          2'd0) || (candidate_q.located.packet.envelope.mode == 2'd1)) &&
          (candidate_q.located.packet.envelope.psn == next_missing.psn) && (fate.echoes || (tallied &&
          coalesce_notice.due)) && !(candidate_q.located.packet.kind.probe ||
          candidate_q.located.packet.kind.close)))
        else $error("%m: an ACK names a PSN that was not received");
    end
  end

  // Read only in part, or not at all.
  logic unused_by_assertions;
  assign unused_by_assertions = ^{window_probe_1};
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{candidate_q};

endmodule
