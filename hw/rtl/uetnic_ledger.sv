// Code generated from sender/ledger.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Numbers each PDC's packets and moves its head past those that have a response. All else that an event calls
// for follows from the account before and after it.
module uetnic_ledger (
  input  logic                     clk_i,
  input  logic                     rst_i,
  input  logic                     cut_valid_i,
  input  uetnic_pkg::cut_t         cut_i,
  input  logic [10:0]              tracker_i,
  input  logic                     report_valid_i,
  input  uetnic_pkg::report_w218_t report_i,
  output logic                     report_ready_o,
  input  logic                     expiry_valid_i,
  input  uetnic_pkg::expiry_t      expiry_i,
  output logic                     expiry_ready_o,
  input  logic                     room_i,
  output logic                     notice_valid_o,
  output uetnic_pkg::notice_w14_t  notice_o,
  output logic                     reopen_valid_o,
  output uetnic_pkg::pdc_head_t    reopen_o,
  output logic                     freed_valid_o,
  output logic [9:0]               freed_o,
  output logic                     head_valid_o,
  output uetnic_pkg::pdc_head_t    head_o,
  output logic                     news_valid_o,
  output uetnic_pkg::news_t        news_o,
  output logic                     traffic_valid_o,
  output uetnic_pkg::traffic_t     traffic_o,
  output logic                     control_valid_o,
  output uetnic_pkg::control_t     control_o,
  output logic                     numbered_valid_o,
  output uetnic_pkg::numbered_t    numbered_o,
  output logic                     job_valid_o,
  output uetnic_pkg::job_w141_t    job_o,
  output logic                     busy_o,
  output logic                     pdcs_failed_o,
  output logic                     pdcs_closed_o,
  output logic                     clearing_o
);

  logic                      report_ready;
  logic                      expiry_ready;
  logic                      reported_valid_q;
  uetnic_pkg::ledger_event_t reported_q;
  logic                      reported_ready;
  logic                      in_turn_ready;
  logic                      other_event_second_q;
  logic                      other_event_first_ready;
  logic                      other_event_valid;
  uetnic_pkg::ledger_event_t other_event;
  logic                      other_event_ready;
  logic                      admitted_ready;
  uetnic_pkg::ledger_event_t request;
  logic                      accounts_write;
  logic [9:0]                accounts_write_index;
  uetnic_pkg::account_t      accounts_next;
  logic                      accounts_index_valid;
  logic [9:0]                accounts_index;
  uetnic_pkg::account_t      accounts_state;
  uetnic_pkg::ledger_event_t event_early_q;
  logic                      event_early_valid_q;
  uetnic_pkg::ledger_event_t event_q;
  uetnic_pkg::cut_t          held_cut_q;
  logic [10:0]               held_tracker_q;
  logic                      decision_valid;
  logic                      decision_in_flight;
  uetnic_pkg::account_t      decision_next;
  uetnic_pkg::entry_t        entry_q;
  logic                      entry_valid_q;
  logic                      drained;
  logic [23:0]               grown;
  uetnic_pkg::notice_w14_t   notice_q;
  logic                      notice_valid_q;
  uetnic_pkg::pdc_head_t     reopen_q;
  logic                      reopen_valid_q;
  logic [9:0]                freed_q;
  logic                      freed_valid_q;
  uetnic_pkg::news_t         news_q;
  logic                      news_valid_q;
  uetnic_pkg::traffic_t      traffic_q;
  logic                      traffic_valid_q;
  uetnic_pkg::control_t      control_q;
  logic                      control_valid_q;
  uetnic_pkg::numbered_t     numbered_q;
  logic                      numbered_valid_q;
  logic [8:0]                in_flight;
  uetnic_pkg::cause_t        cause;
  uetnic_pkg::job_w141_t     draft_q;
  logic                      draft_valid_q;
  uetnic_pkg::hole_range_t   hole_range_q;
  logic [63:0]               before_end;
  logic [63:0]               before_head;
  uetnic_pkg::job_w141_t     planned_q;
  logic                      planned_valid_q;
  logic                      accounts_clearing;
  logic                      accounts_busy;
  logic                      busy_tap_q;
  logic                      pdcs_failed_tap_q;
  logic                      pdcs_closed_tap_q;

  assign report_ready   = !reported_valid_q;
  assign report_ready_o = report_ready;
  assign expiry_ready   = other_event_ready && !(reported_valid_q && !(reported_q.report.verdict.frees &&
      expiry_valid_i) && !(other_event_second_q && expiry_valid_i));
  assign expiry_ready_o = expiry_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) reported_valid_q <= 1'b0;
    else reported_valid_q <= reported_valid_q ? !reported_ready : report_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (report_valid_i && report_ready) begin
      reported_q.cut        <= 1'b0;
      reported_q.expiry     <= 24'd0;
      reported_q.reaches    <= (report_i.verdict.answered && (report_i.named == report_i.covered)) ?
          (report_i.covered + 32'd1) : report_i.covered;
      reported_q.past_named <= report_i.named + 32'd1;
      reported_q.report     <= report_i;
    end
  end

  assign reported_ready = in_turn_ready && !(reported_q.report.verdict.frees && expiry_valid_i);
  assign in_turn_ready  = other_event_first_ready && !(other_event_second_q && expiry_valid_i);

  always_ff @(posedge clk_i) begin
    if (rst_i) other_event_second_q <= 1'b0;
    else if (other_event_valid && other_event_ready) other_event_second_q <= reported_valid_q &&
        !(reported_q.report.verdict.frees && expiry_valid_i) && in_turn_ready;
  end

  assign other_event_first_ready                = other_event_ready;
  assign other_event_valid                      = expiry_valid_i || (reported_valid_q &&
      !(reported_q.report.verdict.frees && expiry_valid_i) && !(other_event_second_q && expiry_valid_i));
  assign other_event.cut                        = reported_valid_q && !(reported_q.report.verdict.frees &&
      expiry_valid_i) && !(other_event_second_q && expiry_valid_i) && reported_q.cut;
  assign other_event.expiry                     = (reported_valid_q && !(reported_q.report.verdict.frees &&
      expiry_valid_i) && !(other_event_second_q && expiry_valid_i)) ? reported_q.expiry : expiry_i;
  assign other_event.reaches                    = reported_q.reaches;
  assign other_event.past_named                 = reported_q.past_named;
  assign other_event.report.pdc                 = (reported_valid_q && !(reported_q.report.verdict.frees &&
      expiry_valid_i) && !(other_event_second_q && expiry_valid_i)) ? reported_q.report.pdc : expiry_i.pdc;
  assign other_event.report.verdict.ack         = reported_valid_q && !(reported_q.report.verdict.frees &&
      expiry_valid_i) && !(other_event_second_q && expiry_valid_i) && reported_q.report.verdict.ack;
  assign other_event.report.verdict.probe       = reported_valid_q && !(reported_q.report.verdict.frees &&
      expiry_valid_i) && !(other_event_second_q && expiry_valid_i) && reported_q.report.verdict.probe;
  assign other_event.report.verdict.answered    = reported_valid_q && !(reported_q.report.verdict.frees &&
      expiry_valid_i) && !(other_event_second_q && expiry_valid_i) && reported_q.report.verdict.answered;
  assign other_event.report.verdict.refused     = reported_valid_q && !(reported_q.report.verdict.frees &&
      expiry_valid_i) && !(other_event_second_q && expiry_valid_i) && reported_q.report.verdict.refused;
  assign other_event.report.verdict.wants_clear = reported_valid_q && !(reported_q.report.verdict.frees &&
      expiry_valid_i) && !(other_event_second_q && expiry_valid_i) && reported_q.report.verdict.wants_clear;
  assign other_event.report.verdict.has_sack    = reported_valid_q && !(reported_q.report.verdict.frees &&
      expiry_valid_i) && !(other_event_second_q && expiry_valid_i) && reported_q.report.verdict.has_sack;
  assign other_event.report.verdict.has_bytes   = reported_valid_q && !(reported_q.report.verdict.frees &&
      expiry_valid_i) && !(other_event_second_q && expiry_valid_i) && reported_q.report.verdict.has_bytes;
  assign other_event.report.verdict.retx        = reported_valid_q && !(reported_q.report.verdict.frees &&
      expiry_valid_i) && !(other_event_second_q && expiry_valid_i) && reported_q.report.verdict.retx;
  assign other_event.report.verdict.resend      = reported_valid_q && !(reported_q.report.verdict.frees &&
      expiry_valid_i) && !(other_event_second_q && expiry_valid_i) && reported_q.report.verdict.resend;
  assign other_event.report.verdict.shortage    = reported_valid_q && !(reported_q.report.verdict.frees &&
      expiry_valid_i) && !(other_event_second_q && expiry_valid_i) && reported_q.report.verdict.shortage;
  assign other_event.report.verdict.no_pdc      = reported_valid_q && !(reported_q.report.verdict.frees &&
      expiry_valid_i) && !(other_event_second_q && expiry_valid_i) && reported_q.report.verdict.no_pdc;
  assign other_event.report.verdict.restart     = reported_valid_q && !(reported_q.report.verdict.frees &&
      expiry_valid_i) && !(other_event_second_q && expiry_valid_i) && reported_q.report.verdict.restart;
  assign other_event.report.verdict.fatal       = reported_valid_q && !(reported_q.report.verdict.frees &&
      expiry_valid_i) && !(other_event_second_q && expiry_valid_i) && reported_q.report.verdict.fatal;
  assign other_event.report.verdict.gone        = reported_valid_q && !(reported_q.report.verdict.frees &&
      expiry_valid_i) && !(other_event_second_q && expiry_valid_i) && reported_q.report.verdict.gone;
  assign other_event.report.verdict.wants_close = reported_valid_q && !(reported_q.report.verdict.frees &&
      expiry_valid_i) && !(other_event_second_q && expiry_valid_i) && reported_q.report.verdict.wants_close;
  assign other_event.report.verdict.frees       = reported_valid_q && !(reported_q.report.verdict.frees &&
      expiry_valid_i) && !(other_event_second_q && expiry_valid_i) && reported_q.report.verdict.frees;
  assign other_event.report.verdict.code        = (reported_valid_q && !(reported_q.report.verdict.frees &&
      expiry_valid_i) && !(other_event_second_q && expiry_valid_i)) ? reported_q.report.verdict.code : 8'd0;
  assign other_event.report.named               = reported_q.report.named;
  assign other_event.report.covered             = reported_q.report.covered;
  assign other_event.report.sack_base           = reported_q.report.sack_base;
  assign other_event.report.opaque              = reported_q.report.opaque;
  assign other_event.report.received            = reported_q.report.received;
  assign other_event.report.sack                = reported_q.report.sack;
  assign other_event_ready                      = admitted_ready && room_i;
  assign admitted_ready                         = !cut_valid_i;
  assign request.cut                            = cut_valid_i || other_event.cut;
  assign request.expiry                         = cut_valid_i ? 24'd0 : other_event.expiry;
  assign request.reaches                        = cut_valid_i ? reported_q.reaches : other_event.reaches;
  assign request.past_named                     = cut_valid_i ? reported_q.past_named :
      other_event.past_named;
  assign request.report.pdc                     = cut_valid_i ? cut_i.owner.pdc : other_event.report.pdc;
  assign request.report.verdict                 = cut_valid_i ? 24'd0 : other_event.report.verdict;
  assign request.report.named                   = cut_valid_i ? reported_q.report.named :
      other_event.report.named;
  assign request.report.covered                 = cut_valid_i ? reported_q.report.covered :
      other_event.report.covered;
  assign request.report.sack_base               = cut_valid_i ? reported_q.report.sack_base :
      other_event.report.sack_base;
  assign request.report.opaque                  = cut_valid_i ? reported_q.report.opaque :
      other_event.report.opaque;
  assign request.report.received                = cut_valid_i ? reported_q.report.received :
      other_event.report.received;
  assign request.report.sack                    = cut_valid_i ? reported_q.report.sack :
      other_event.report.sack;
  assign accounts_write                         = accounts_index_valid;
  assign accounts_write_index                   = accounts_index;
  assign accounts_next                          = decision_next;

  always_ff @(posedge clk_i) begin
    if (cut_valid_i || (other_event_valid && room_i)) event_early_q <= request;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) event_early_valid_q <= 1'b0;
    else event_early_valid_q <= cut_valid_i || (other_event_valid && room_i);
  end

  always_ff @(posedge clk_i) begin
    if (event_early_valid_q) event_q <= event_early_q;
  end

  always_ff @(posedge clk_i) begin
    if (cut_valid_i) held_cut_q <= cut_i;
  end

  always_ff @(posedge clk_i) begin
    if (cut_valid_i) held_tracker_q <= tracker_i;
  end

  always_ff @(posedge clk_i) begin
    if (accounts_index_valid) begin
      entry_q.valid     <= decision_valid;
      entry_q.in_flight <= decision_in_flight;
      entry_q.event_    <= event_q;
      entry_q.before_   <= accounts_state;
      entry_q.after     <= decision_next;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) entry_valid_q <= 1'b0;
    else entry_valid_q <= accounts_index_valid;
  end

  assign drained = entry_q.after.head == entry_q.after.next;
  assign grown   = entry_q.after.received - entry_q.before_.received;

  always_ff @(posedge clk_i) begin
    if (entry_valid_q && ((entry_q.event_.report.verdict.wants_close && entry_q.valid && entry_q.in_flight) ||
        ((entry_q.event_.report.named == entry_q.after.next) && (entry_q.event_.report.verdict.fatal ||
        entry_q.event_.report.verdict.gone || (entry_q.event_.report.verdict.ack &&
        !entry_q.event_.report.verdict.probe))))) begin
      notice_q.pdc    <= entry_q.event_.report.pdc;
      notice_q.ended  <= 1'b0;
      notice_q.failed <= 1'b0;
      notice_q.asked  <= entry_q.event_.report.verdict.wants_close && entry_q.valid && entry_q.in_flight;
      notice_q.closed <= (entry_q.event_.report.named == entry_q.after.next) &&
          (entry_q.event_.report.verdict.fatal || entry_q.event_.report.verdict.gone ||
          (entry_q.event_.report.verdict.ack && !entry_q.event_.report.verdict.probe));
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) notice_valid_q <= 1'b0;
    else notice_valid_q <= entry_valid_q && ((entry_q.event_.report.verdict.wants_close && entry_q.valid &&
        entry_q.in_flight) || ((entry_q.event_.report.named == entry_q.after.next) &&
        (entry_q.event_.report.verdict.fatal || entry_q.event_.report.verdict.gone ||
        (entry_q.event_.report.verdict.ack && !entry_q.event_.report.verdict.probe))));
  end

  assign notice_valid_o = notice_valid_q;
  assign notice_o       = notice_q;

  always_ff @(posedge clk_i) begin
    if (entry_valid_q && (entry_q.event_.report.verdict.gone && !entry_q.event_.report.verdict.fatal &&
        entry_q.in_flight && (entry_q.event_.report.named[11:0] == entry_q.after.head[11:0]))) begin
      reopen_q.pdc  <= entry_q.event_.report.pdc;
      reopen_q.head <= entry_q.after.head;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) reopen_valid_q <= 1'b0;
    else reopen_valid_q <= entry_valid_q && (entry_q.event_.report.verdict.gone &&
        !entry_q.event_.report.verdict.fatal && entry_q.in_flight && (entry_q.event_.report.named[11:0] ==
        entry_q.after.head[11:0]));
  end

  assign reopen_valid_o = reopen_valid_q;
  assign reopen_o       = reopen_q;

  always_ff @(posedge clk_i) begin
    if (entry_valid_q && entry_q.event_.report.verdict.frees) freed_q <= entry_q.event_.report.pdc;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) freed_valid_q <= 1'b0;
    else freed_valid_q <= entry_valid_q && entry_q.event_.report.verdict.frees;
  end

  assign freed_valid_o = freed_valid_q;
  assign freed_o       = freed_q;
  assign head_valid_o  = entry_valid_q;
  assign head_o.pdc    = entry_q.event_.report.pdc;
  assign head_o.head   = entry_q.after.head;

  always_ff @(posedge clk_i) begin
    if (entry_valid_q) begin
      news_q.pdc      <= entry_q.event_.report.pdc;
      news_q.active   <= !drained;
      news_q.progress <= (entry_q.after.head != entry_q.before_.head) || (entry_q.after.received !=
          entry_q.before_.received) || entry_q.event_.report.verdict.restart;
      news_q.shortage <= entry_q.event_.report.verdict.shortage && entry_q.in_flight;
      news_q.no_pdc   <= entry_q.event_.report.verdict.no_pdc;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) news_valid_q <= 1'b0;
    else news_valid_q <= entry_valid_q;
  end

  assign news_valid_o = news_valid_q;
  assign news_o       = news_q;

  always_ff @(posedge clk_i) begin
    if (entry_valid_q) begin
      traffic_q.owner.destination <= entry_q.after.destination;
      traffic_q.owner.pdc         <= entry_q.event_.report.pdc;
      traffic_q.sent              <= entry_q.event_.cut;
      traffic_q.drained           <= drained || (entry_q.event_.report.verdict.no_pdc && entry_q.in_flight);
      traffic_q.bytes             <= entry_q.event_.cut ? {11'd0, held_cut_q.nominal} :
          {entry_q.event_.report.verdict.ack ? (!(|grown[23:17]) ? grown[16:0] : 17'h1ffff) : 17'd0, 8'd0};
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) traffic_valid_q <= 1'b0;
    else traffic_valid_q <= entry_valid_q;
  end

  assign traffic_valid_o = traffic_valid_q;
  assign traffic_o       = traffic_q;

  always_ff @(posedge clk_i) begin
    if (entry_valid_q && ((entry_q.valid && (entry_q.event_.report.verdict.wants_clear ||
        entry_q.event_.report.verdict.probe) && 1'((entry_q.event_.report.covered - entry_q.after.head) >>
        31)) || (entry_q.event_.expiry.probe && entry_q.after.heard && !drained))) begin
      control_q.pdc   <= entry_q.event_.report.pdc;
      control_q.probe <= entry_q.event_.expiry.probe && entry_q.after.heard && !drained;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) control_valid_q <= 1'b0;
    else control_valid_q <= entry_valid_q && ((entry_q.valid && (entry_q.event_.report.verdict.wants_clear ||
        entry_q.event_.report.verdict.probe) && 1'((entry_q.event_.report.covered - entry_q.after.head) >>
        31)) || (entry_q.event_.expiry.probe && entry_q.after.heard && !drained));
  end

  assign control_valid_o = control_valid_q;
  assign control_o       = control_q;

  always_ff @(posedge clk_i) begin
    if (accounts_index_valid && event_q.cut) begin
      numbered_q.void_          <= held_cut_q.void_ || (|accounts_state.failure.outcome);
      numbered_q.packet.pdc     <= accounts_index;
      numbered_q.packet.tracker <= held_tracker_q;
      numbered_q.packet.offset  <= accounts_state.next;
      numbered_q.packet.ack_now <= held_cut_q.ack_now;
      numbered_q.packet.piece   <= held_cut_q.piece;
      numbered_q.address        <= held_cut_q.address;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) numbered_valid_q <= 1'b0;
    else numbered_valid_q <= accounts_index_valid && event_q.cut;
  end

  assign numbered_valid_o = numbered_valid_q;
  assign numbered_o       = numbered_q;
  assign in_flight        = entry_q.after.next[8:0] - entry_q.after.head[8:0];
  assign cause.nack       = entry_q.event_.report.verdict.resend && entry_q.in_flight;
  assign cause.timeout    = entry_q.event_.expiry.timeout && (|in_flight);
  assign cause.restart    = entry_q.event_.report.verdict.restart && entry_q.in_flight;

  always_ff @(posedge clk_i) begin
    if (entry_valid_q && !entry_q.event_.report.verdict.frees) begin
      draft_q.pdc            <= entry_q.event_.report.pdc;
      draft_q.cause          <= cause;
      draft_q.from           <= cause.nack ? entry_q.event_.report.named[7:0] : entry_q.before_.head[7:0];
      draft_q.count          <= cause.restart ? in_flight : (cause.nack || cause.timeout) ? 9'd1 :
          (entry_q.after.head[8:0] - entry_q.before_.head[8:0]);
      draft_q.failed         <= |entry_q.after.failure.outcome;
      draft_q.result.outcome <= (entry_q.event_.report.verdict.refused && entry_q.in_flight && entry_q.valid)
          ? 4'd1 : entry_q.after.failure.outcome;
      draft_q.result.code    <= (entry_q.event_.report.verdict.refused && entry_q.in_flight && entry_q.valid)
          ? entry_q.event_.report.verdict.code : entry_q.after.failure.code;
      draft_q.named          <= entry_q.event_.report.named[7:0];
      draft_q.probe          <= entry_q.event_.report.verdict.probe;
      draft_q.retx           <= entry_q.event_.report.verdict.retx;
      draft_q.opaque         <= entry_q.event_.report.opaque;
      draft_q.hole_base      <= entry_q.event_.report.sack_base[7:0];
      draft_q.holes          <= (entry_q.valid && entry_q.event_.report.verdict.has_sack &&
          (entry_q.event_.report.verdict.probe || entry_q.in_flight)) ? ~entry_q.event_.report.sack : 64'd0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) draft_valid_q <= 1'b0;
    else draft_valid_q <= entry_valid_q && !entry_q.event_.report.verdict.frees;
  end

  always_ff @(posedge clk_i) begin
    if (entry_valid_q && !entry_q.event_.report.verdict.frees) begin
      hole_range_q.from <= entry_q.after.head[15:0] - entry_q.event_.report.sack_base;
      hole_range_q.to   <= ((entry_q.event_.report.verdict.probe || entry_q.event_.report.verdict.retx) ?
          entry_q.after.next[15:0] : entry_q.event_.report.named[15:0]) - entry_q.event_.report.sack_base;
    end
  end

  assign before_end  = hole_range_q.to[15] ? 64'd0 : (|hole_range_q.to[15:6]) ? 64'hffffffffffffffff :
      ~(64'hffffffffffffffff << hole_range_q.to[5:0]);
  assign before_head = hole_range_q.from[15] ? 64'd0 : (|hole_range_q.from[15:6]) ? 64'hffffffffffffffff :
      ~(64'hffffffffffffffff << hole_range_q.from[5:0]);

  always_ff @(posedge clk_i) begin
    if (draft_valid_q) begin
      planned_q.pdc       <= draft_q.pdc;
      planned_q.cause     <= draft_q.cause;
      planned_q.from      <= draft_q.from;
      planned_q.count     <= draft_q.count;
      planned_q.failed    <= draft_q.failed;
      planned_q.result    <= draft_q.result;
      planned_q.named     <= draft_q.named;
      planned_q.probe     <= draft_q.probe;
      planned_q.retx      <= draft_q.retx;
      planned_q.opaque    <= draft_q.opaque;
      planned_q.hole_base <= draft_q.hole_base;
      planned_q.holes     <= draft_q.holes & before_end & ~before_head;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) planned_valid_q <= 1'b0;
    else planned_valid_q <= draft_valid_q;
  end

  assign job_valid_o = planned_valid_q && ((|planned_q.count) || (|planned_q.holes));
  assign job_o       = planned_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= reported_valid_q || entry_valid_q || planned_valid_q || accounts_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) pdcs_failed_tap_q <= 1'b0;
    else pdcs_failed_tap_q <= entry_valid_q && (|entry_q.after.failure.outcome) &&
        !(|entry_q.before_.failure.outcome);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) pdcs_closed_tap_q <= 1'b0;
    else pdcs_closed_tap_q <= entry_valid_q && entry_q.event_.report.verdict.frees;
  end

  assign busy_o        = busy_tap_q;
  assign pdcs_failed_o = pdcs_failed_tap_q;
  assign pdcs_closed_o = pdcs_closed_tap_q;
  assign clearing_o    = accounts_clearing;

  uetnic_table_accounts u_accounts (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i (cut_valid_i || (other_event_valid && room_i)),
    .request_i       (request.report.pdc),
    .write_valid_i   (accounts_write),
    .write_i         (accounts_write_index),
    .write_state_i   (accounts_next),
    .index_valid_o   (accounts_index_valid),
    .index_o         (accounts_index),
    .state_o         (accounts_state),
    .clearing_o      (accounts_clearing),
    .busy_o          (accounts_busy)
  );

  uetnic_ledger_decision u_decision (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .event_i       (event_q),
    .destination_i (held_cut_q.owner.destination),
    .account_i     (accounts_state),
    .valid_o       (decision_valid),
    .in_flight_o   (decision_in_flight),
    .next_o        (decision_next)
  );

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{held_cut_q, entry_q};

endmodule
