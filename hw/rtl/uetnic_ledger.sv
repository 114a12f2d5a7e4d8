// Code generated from sender/ledger.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Numbers each PDC's packets and moves its head past those that have a response. CACK_PSN moves it in one
// jump. But while packets need answers of their own it takes a step with each event, and a nudge follows for
// as long as it can take another. All else that an event calls for follows from the account before and after
// it.
module uetnic_ledger (
`ifndef SYNTHESIS
  output uetnic_pkg::flow_uint_t probe_1_o,
`endif
  input  logic                     clk_i,
  input  logic                     rst_i,
  input  logic                     cut_valid_i,
  input  uetnic_pkg::cut_t         cut_i,
  input  logic [10:0]              tracker_i,
  input  uetnic_pkg::settings_t    settings_i,
  input  logic                     report_valid_i,
  input  uetnic_pkg::report_w270_t report_i,
  output logic                     report_ready_o,
  input  logic                     delivery_valid_i,
  input  uetnic_pkg::delivery_t    delivery_i,
  output logic                     delivery_ready_o,
  input  logic                     expiry_valid_i,
  input  uetnic_pkg::expiry_t      expiry_i,
  output logic                     expiry_ready_o,
  input  logic                     cancel_valid_i,
  input  logic [9:0]               cancel_i,
  output logic                     cancel_ready_o,
  input  logic                     pass_valid_i,
  input  uetnic_pkg::pass_t        pass_i,
  input  logic                     room_i,
  output logic                     echo_valid_o,
  output uetnic_pkg::echo_t        echo_o,
  output logic                     grant_valid_o,
  output uetnic_pkg::grant_w34_t   grant_o,
  output logic                     beg_valid_o,
  output uetnic_pkg::control_t     beg_o,
  output logic                     halt_valid_o,
  output uetnic_pkg::halt_t        halt_o,
  output logic                     notice_valid_o,
  output uetnic_pkg::notice_w14_t  notice_o,
  output logic                     reopen_valid_o,
  output uetnic_pkg::pdc_head_t    reopen_o,
  output logic                     freed_valid_o,
  output uetnic_pkg::freed_pdc_t   freed_o,
  output logic                     head_valid_o,
  output uetnic_pkg::pdc_head_t    head_o,
  output logic                     floor_valid_o,
  output uetnic_pkg::pdc_head_t    floor_o,
  output logic                     news_valid_o,
  output uetnic_pkg::news_t        news_o,
  output logic                     traffic_valid_o,
  output uetnic_pkg::traffic_t     traffic_o,
  output logic                     control_valid_o,
  output uetnic_pkg::control_t     control_o,
  output logic                     numbered_valid_o,
  output uetnic_pkg::numbered_t    numbered_o,
  input  logic                     gauge_valid_i,
  input  uetnic_pkg::gauge_t       gauge_i,
  output logic                     job_valid_o,
  output uetnic_pkg::job_w236_t    job_o,
  output logic                     busy_o,
  output logic                     pdcs_closed_o,
  output logic                     pdcs_failed_o,
  output logic                     clearing_o
);

  logic [9:0]                nudged;
  logic                      nudged_valid;
  logic                      nudges_out_valid;
  logic [9:0]                nudges_out;
  logic                      nudges_out_ready;
  logic                      nudges_room;
  logic                      report_ready;
  logic                      delivery_ready;
  logic                      expiry_ready;
  logic                      cancel_ready;
  logic                      mishap_valid;
  uetnic_pkg::expiry_t       mishap;
  logic                      mishap_ready;
  logic                      in_turn_ready;
  logic                      answer_second_q;
  logic                      answer_first_ready;
  logic                      answer_valid;
  uetnic_pkg::ledger_event_t answer;
  logic                      answer_ready;
  logic                      other_event_second_q;
  logic                      other_event_first_ready;
  logic                      other_event_valid;
  uetnic_pkg::ledger_event_t other_event;
  logic                      other_event_ready;
  logic                      waiting_valid_q;
  uetnic_pkg::ledger_event_t waiting_q;
  logic                      waiting_ready;
  logic                      next_event_valid;
  uetnic_pkg::ledger_event_t next_event;
  logic                      next_event_ready;
  logic                      admitted_ready;
  uetnic_pkg::ledger_event_t request;
  logic                      accounts_write;
  logic [9:0]                accounts_write_index;
  uetnic_pkg::account_w318_t accounts_next;
  logic                      accounts_index_valid;
  logic [9:0]                accounts_index;
  uetnic_pkg::account_w318_t accounts_state;
  uetnic_pkg::ledger_event_t event_early_q;
  logic                      event_early_valid_q;
  uetnic_pkg::ledger_event_t event_q;
  uetnic_pkg::cut_t          held_cut_q;
  logic [10:0]               held_tracker_q;
  uetnic_pkg::bearings_t     survey_bearings;
  uetnic_pkg::moves_t        judge_moves;
  logic [31:0]               next_offset;
  uetnic_pkg::account_w318_t apply_next;
  uetnic_pkg::entry_t        entry_q;
  logic                      entry_valid_q;
  logic                      goes_on;
  logic [9:0]                nudging_q;
  logic                      nudging_valid_q;
  // The most that a packet counts for in a window.
  logic [13:0]               full_packet_q;
  logic                      drained;
  logic [23:0]               grown;
  logic                      shortage;
  logic                      stalls;
  logic                      sends;
  logic                      moved;
  logic                      volley;
  logic                      fails;
  logic                      wakes;
  uetnic_pkg::echo_t         echo_q;
  logic                      echo_valid_q;
  uetnic_pkg::control_t      beg_q;
  logic                      beg_valid_q;
  uetnic_pkg::halt_t         halt_q;
  logic                      halt_valid_q;
  uetnic_pkg::notice_w14_t   notice_q;
  logic                      notice_valid_q;
  uetnic_pkg::pdc_head_t     reopen_q;
  logic                      reopen_valid_q;
  uetnic_pkg::freed_pdc_t    freed_q;
  logic                      freed_valid_q;
  uetnic_pkg::news_t         news_q;
  logic                      news_valid_q;
  uetnic_pkg::traffic_t      traffic_q;
  logic                      traffic_valid_q;
  uetnic_pkg::control_t      control_q;
  logic                      control_valid_q;
  uetnic_pkg::numbered_t     numbered_q;
  logic                      numbered_valid_q;
  logic                      roomy_entry_q;
  logic                      credited_q;
  logic                      heard_q;
  logic [8:0]                in_flight;
  logic [31:0]               oldest_unheard;
  uetnic_pkg::cause_t        cause;
  logic                      resends;
  logic                      doubts;
  logic [63:0]               unanswered;
  logic [15:0]               hole_base;
  uetnic_pkg::job_w236_t     draft_q;
  logic                      draft_valid_q;
  uetnic_pkg::hole_range_t   hole_range_q;
  logic [63:0]               before_end;
  logic [63:0]               before_head;
  uetnic_pkg::job_w236_t     planned_q;
  logic                      planned_valid_q;
  logic                      nudges_busy;
  logic                      accounts_clearing;
  logic                      accounts_busy;
  logic                      busy_tap_q;
  logic                      pdcs_closed_tap_q;
  logic                      pdcs_failed_tap_q;

  (* ram_style = "block" *) logic [0:0] roomy [2048];

  assign nudged           = nudging_q;
  assign nudged_valid     = nudging_valid_q;
  assign nudges_out_ready = next_event_ready;
  assign report_ready     = in_turn_ready && !(report_i.verdict.frees && mishap_valid);
  assign report_ready_o   = report_ready;
  assign delivery_ready   = answer_ready && !(report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i));
  assign delivery_ready_o = delivery_ready;
  assign expiry_ready     = mishap_ready && !cancel_valid_i;
  assign expiry_ready_o   = expiry_ready;
  assign cancel_ready     = mishap_ready;
  assign cancel_ready_o   = cancel_ready;
  assign mishap_valid     = expiry_valid_i || cancel_valid_i;
  assign mishap.pdc       = cancel_valid_i ? cancel_i : expiry_i.pdc;
  assign mishap.probe     = cancel_valid_i ? 1'b0 : expiry_i.probe;
  assign mishap.timeout   = cancel_valid_i ? 1'b0 : expiry_i.timeout;
  assign mishap.excused   = cancel_valid_i ? 1'b0 : expiry_i.excused;
  assign mishap.overdue   = cancel_valid_i ? 1'b0 : expiry_i.overdue;
  assign mishap.silence   = cancel_valid_i ? 1'b0 : expiry_i.silence;
  assign mishap.cancel    = cancel_valid_i || expiry_i.cancel;
  assign mishap.failure   = cancel_valid_i ? 12'd2048 : expiry_i.failure;
  assign mishap_ready     = other_event_ready && !(answer_valid && !(other_event_second_q && mishap_valid));
  assign in_turn_ready    = answer_first_ready && !(answer_second_q && delivery_valid_i);

  always_ff @(posedge clk_i) begin
    if (rst_i) answer_second_q <= 1'b0;
    else if (answer_valid && answer_ready) answer_second_q <= report_valid_i && !(report_i.verdict.frees &&
        mishap_valid) && in_turn_ready;
  end

  assign answer_first_ready                = answer_ready;
  assign answer_valid                      = delivery_valid_i || (report_valid_i && !(report_i.verdict.frees
      && mishap_valid) && !(answer_second_q && delivery_valid_i));
  assign answer.cut                        = 1'b0;
  assign answer.passes                     = 1'b0;
  assign answer.pass                       = 13'd0;
  assign answer.expiry                     = 28'd0;
  assign answer.report.pdc                 = (report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i)) ? report_i.pdc : delivery_i.pdc;
  assign answer.report.verdict.ack         = report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i) && report_i.verdict.ack;
  assign answer.report.verdict.probe       = report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i) && report_i.verdict.probe;
  assign answer.report.verdict.answered    = report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i) && report_i.verdict.answered;
  assign answer.report.verdict.settles     = (report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i)) ? report_i.verdict.settles : 1'b1;
  assign answer.report.verdict.direct      = (report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i)) ? report_i.verdict.direct : 1'b1;
  assign answer.report.verdict.delivered   = (report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i)) ? report_i.verdict.delivered : 1'b1;
  assign answer.report.verdict.has_value   = report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i) && report_i.verdict.has_value;
  assign answer.report.verdict.wants_clear = report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i) && report_i.verdict.wants_clear;
  assign answer.report.verdict.has_sack    = report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i) && report_i.verdict.has_sack;
  assign answer.report.verdict.has_bytes   = report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i) && report_i.verdict.has_bytes;
  assign answer.report.verdict.retx        = report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i) && report_i.verdict.retx;
  assign answer.report.verdict.resend      = report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i) && report_i.verdict.resend;
  assign answer.report.verdict.rewind      = report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i) && report_i.verdict.rewind;
  assign answer.report.verdict.shortage    = report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i) && report_i.verdict.shortage;
  assign answer.report.verdict.no_pdc      = report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i) && report_i.verdict.no_pdc;
  assign answer.report.verdict.restart     = report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i) && report_i.verdict.restart;
  assign answer.report.verdict.fatal       = report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i) && report_i.verdict.fatal;
  assign answer.report.verdict.gone        = report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i) && report_i.verdict.gone;
  assign answer.report.verdict.wants_close = report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i) && report_i.verdict.wants_close;
  assign answer.report.verdict.grant       = report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i) && report_i.verdict.grant;
  assign answer.report.verdict.trimmed     = report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i) && report_i.verdict.trimmed;
  assign answer.report.verdict.frees       = report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i) && report_i.verdict.frees;
  assign answer.report.verdict.lent        = report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i) && report_i.verdict.lent;
  assign answer.report.verdict.result      = (report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i)) ? report_i.verdict.result : delivery_i.result;
  assign answer.report.named               = (report_valid_i && !(report_i.verdict.frees && mishap_valid) &&
      !(answer_second_q && delivery_valid_i)) ? report_i.named : {report_i.named[31:16], delivery_i.request};
  assign answer.report.covered             = report_i.covered;
  assign answer.report.sack_base           = report_i.sack_base;
  assign answer.report.opaque              = report_i.opaque;
  assign answer.report.received            = report_i.received;
  assign answer.report.sack                = report_i.sack;
  assign answer.report.signs               = report_i.signs;
  assign answer_ready                      = other_event_first_ready && !(other_event_second_q &&
      mishap_valid);

  always_ff @(posedge clk_i) begin
    if (rst_i) other_event_second_q <= 1'b0;
    else if (other_event_valid && other_event_ready) other_event_second_q <= answer_valid && answer_ready;
  end

  assign other_event_first_ready                = other_event_ready;
  assign other_event_valid                      = mishap_valid || (answer_valid && !(other_event_second_q &&
      mishap_valid));
  assign other_event.cut                        = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.cut;
  assign other_event.passes                     = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.passes;
  assign other_event.pass.pdc                   = (answer_valid && !(other_event_second_q && mishap_valid)) ?
      answer.pass.pdc : 10'd0;
  assign other_event.pass.resends               = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.pass.resends;
  assign other_event.pass.starved               = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.pass.starved;
  assign other_event.pass.asks                  = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.pass.asks;
  assign other_event.expiry                     = (answer_valid && !(other_event_second_q && mishap_valid)) ?
      answer.expiry : mishap;
  assign other_event.report.pdc                 = (answer_valid && !(other_event_second_q && mishap_valid)) ?
      answer.report.pdc : mishap.pdc;
  assign other_event.report.verdict.ack         = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.report.verdict.ack;
  assign other_event.report.verdict.probe       = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.report.verdict.probe;
  assign other_event.report.verdict.answered    = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.report.verdict.answered;
  assign other_event.report.verdict.settles     = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.report.verdict.settles;
  assign other_event.report.verdict.direct      = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.report.verdict.direct;
  assign other_event.report.verdict.delivered   = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.report.verdict.delivered;
  assign other_event.report.verdict.has_value   = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.report.verdict.has_value;
  assign other_event.report.verdict.wants_clear = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.report.verdict.wants_clear;
  assign other_event.report.verdict.has_sack    = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.report.verdict.has_sack;
  assign other_event.report.verdict.has_bytes   = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.report.verdict.has_bytes;
  assign other_event.report.verdict.retx        = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.report.verdict.retx;
  assign other_event.report.verdict.resend      = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.report.verdict.resend;
  assign other_event.report.verdict.rewind      = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.report.verdict.rewind;
  assign other_event.report.verdict.shortage    = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.report.verdict.shortage;
  assign other_event.report.verdict.no_pdc      = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.report.verdict.no_pdc;
  assign other_event.report.verdict.restart     = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.report.verdict.restart;
  assign other_event.report.verdict.fatal       = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.report.verdict.fatal;
  assign other_event.report.verdict.gone        = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.report.verdict.gone;
  assign other_event.report.verdict.wants_close = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.report.verdict.wants_close;
  assign other_event.report.verdict.grant       = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.report.verdict.grant;
  assign other_event.report.verdict.trimmed     = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.report.verdict.trimmed;
  assign other_event.report.verdict.frees       = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.report.verdict.frees;
  assign other_event.report.verdict.lent        = answer_valid && !(other_event_second_q && mishap_valid) &&
      answer.report.verdict.lent;
  assign other_event.report.verdict.result      = (answer_valid && !(other_event_second_q && mishap_valid)) ?
      answer.report.verdict.result : 12'd0;
  assign other_event.report.named               = (answer_valid && !(other_event_second_q && mishap_valid)) ?
      answer.report.named : report_i.named;
  assign other_event.report.covered             = (answer_valid && !(other_event_second_q && mishap_valid)) ?
      answer.report.covered : report_i.covered;
  assign other_event.report.sack_base           = (answer_valid && !(other_event_second_q && mishap_valid)) ?
      answer.report.sack_base : report_i.sack_base;
  assign other_event.report.opaque              = (answer_valid && !(other_event_second_q && mishap_valid)) ?
      answer.report.opaque : report_i.opaque;
  assign other_event.report.received            = (answer_valid && !(other_event_second_q && mishap_valid)) ?
      answer.report.received : report_i.received;
  assign other_event.report.sack                = (answer_valid && !(other_event_second_q && mishap_valid)) ?
      answer.report.sack : report_i.sack;
  assign other_event.report.signs               = (answer_valid && !(other_event_second_q && mishap_valid)) ?
      answer.report.signs : report_i.signs;
  assign other_event_ready                      = !waiting_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) waiting_valid_q <= 1'b0;
    else waiting_valid_q <= waiting_valid_q ? !waiting_ready : other_event_valid;
  end

  always_ff @(posedge clk_i) begin
    if (other_event_valid && other_event_ready) waiting_q <= other_event;
  end

  assign waiting_ready               = next_event_ready && !nudges_out_valid;
  assign next_event_valid            = waiting_valid_q || nudges_out_valid;
  assign next_event.cut              = nudges_out_valid ? 1'b0 : waiting_q.cut;
  assign next_event.passes           = nudges_out_valid ? 1'b0 : waiting_q.passes;
  assign next_event.pass             = nudges_out_valid ? 13'd0 : waiting_q.pass;
  assign next_event.expiry           = nudges_out_valid ? 28'd0 : waiting_q.expiry;
  assign next_event.report.pdc       = nudges_out_valid ? nudges_out : waiting_q.report.pdc;
  assign next_event.report.verdict   = nudges_out_valid ? 35'd0 : waiting_q.report.verdict;
  assign next_event.report.named     = waiting_q.report.named;
  assign next_event.report.covered   = waiting_q.report.covered;
  assign next_event.report.sack_base = waiting_q.report.sack_base;
  assign next_event.report.opaque    = waiting_q.report.opaque;
  assign next_event.report.received  = waiting_q.report.received;
  assign next_event.report.sack      = waiting_q.report.sack;
  assign next_event.report.signs     = waiting_q.report.signs;
  assign next_event_ready            = admitted_ready && room_i;
  assign admitted_ready              = !(cut_valid_i || pass_valid_i);
  assign request.cut                 = (cut_valid_i || pass_valid_i) ? cut_valid_i : next_event.cut;
  assign request.passes              = (cut_valid_i || pass_valid_i) ? pass_valid_i : next_event.passes;
  assign request.pass.pdc            = (cut_valid_i || pass_valid_i) ? (pass_valid_i ? pass_i.pdc : 10'd0) :
      next_event.pass.pdc;
  assign request.pass.resends        = (cut_valid_i || pass_valid_i) ? (pass_valid_i && pass_i.resends) :
      next_event.pass.resends;
  assign request.pass.starved        = (cut_valid_i || pass_valid_i) ? (pass_valid_i && pass_i.starved) :
      next_event.pass.starved;
  assign request.pass.asks           = (cut_valid_i || pass_valid_i) ? (pass_valid_i && pass_i.asks) :
      next_event.pass.asks;
  assign request.expiry              = (cut_valid_i || pass_valid_i) ? 28'd0 : next_event.expiry;
  assign request.report.pdc          = (cut_valid_i || pass_valid_i) ? (cut_valid_i ? cut_i.owner.pdc :
      pass_i.pdc) : next_event.report.pdc;
  assign request.report.verdict      = (cut_valid_i || pass_valid_i) ? 35'd0 : next_event.report.verdict;
  assign request.report.named        = (cut_valid_i || pass_valid_i) ? waiting_q.report.named :
      next_event.report.named;
  assign request.report.covered      = (cut_valid_i || pass_valid_i) ? waiting_q.report.covered :
      next_event.report.covered;
  assign request.report.sack_base    = (cut_valid_i || pass_valid_i) ? waiting_q.report.sack_base :
      next_event.report.sack_base;
  assign request.report.opaque       = (cut_valid_i || pass_valid_i) ? waiting_q.report.opaque :
      next_event.report.opaque;
  assign request.report.received     = (cut_valid_i || pass_valid_i) ? waiting_q.report.received :
      next_event.report.received;
  assign request.report.sack         = (cut_valid_i || pass_valid_i) ? waiting_q.report.sack :
      next_event.report.sack;
  assign request.report.signs        = (cut_valid_i || pass_valid_i) ? waiting_q.report.signs :
      next_event.report.signs;
  assign accounts_write              = accounts_index_valid;
  assign accounts_write_index        = accounts_index;
  assign accounts_next               = apply_next;

  always_ff @(posedge clk_i) begin
    if (cut_valid_i || pass_valid_i || (next_event_valid && room_i)) event_early_q <= request;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) event_early_valid_q <= 1'b0;
    else event_early_valid_q <= cut_valid_i || pass_valid_i || (next_event_valid && room_i);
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

  assign next_offset = event_q.report.verdict.frees ? 32'd0 : event_q.cut ? (accounts_state.next + 32'd1) :
      accounts_state.next;

  always_ff @(posedge clk_i) begin
    if (accounts_index_valid) begin
      entry_q.valid     <= judge_moves.valid;
      entry_q.in_flight <= judge_moves.in_flight;
      entry_q.settles   <= judge_moves.settles;
      entry_q.event_    <= event_q;
      entry_q.before_   <= accounts_state;
      entry_q.after     <= apply_next;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) entry_valid_q <= 1'b0;
    else entry_valid_q <= accounts_index_valid;
  end

  assign goes_on = (|entry_q.after.failure.outcome) ? !(entry_q.after.head[11:0] == entry_q.after.next[11:0])
      : (1'(entry_q.after.settled >> entry_q.after.head[5:0]) || (1'((entry_q.after.head -
      entry_q.after.covered) >> 31) && !(1'(entry_q.after.wants >> entry_q.after.head[5:0]))));

  always_ff @(posedge clk_i) begin
    if (entry_valid_q && goes_on && !(entry_q.event_.cut || entry_q.event_.passes)) nudging_q <=
        entry_q.event_.report.pdc;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) nudging_valid_q <= 1'b0;
    else nudging_valid_q <= entry_valid_q && goes_on && !(entry_q.event_.cut || entry_q.event_.passes);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) full_packet_q <= 14'd0;
    else full_packet_q <= (settings_i.mtu[1] ? (settings_i.mtu[0] ? 14'h2000 : 14'd4096) : settings_i.mtu[0] ?
        14'd2048 : 14'd1024) + 14'd140;
  end

  assign drained  = entry_q.after.head == entry_q.after.next;
  assign grown    = entry_q.after.received - entry_q.before_.received;
  assign shortage = entry_q.event_.report.verdict.shortage && entry_q.in_flight;
  assign stalls   = shortage || entry_q.event_.expiry.timeout;
  assign sends    = entry_q.event_.cut || entry_q.event_.pass.resends;
  assign moved    = !(entry_q.after.head[11:0] == entry_q.before_.head[11:0]);
  assign volley   = entry_q.event_.expiry.timeout && entry_q.event_.expiry.silence;
  assign fails    = (|entry_q.after.failure.outcome) && !(|entry_q.before_.failure.outcome);
  assign wakes    = entry_q.after.starved && (entry_q.event_.expiry.probe || entry_q.event_.expiry.timeout ||
      entry_q.event_.expiry.excused) && !entry_q.after.heard && drained;

  always_ff @(posedge clk_i) begin
    if (entry_valid_q && ((entry_q.valid && (entry_q.in_flight || entry_q.event_.report.verdict.probe ||
        (entry_q.after.received != entry_q.before_.received))) || (entry_q.event_.report.verdict.trimmed &&
        entry_q.in_flight))) begin
      echo_q.named <= entry_q.in_flight;
      echo_q.probe <= entry_q.event_.report.verdict.probe;
      echo_q.bytes <= (!(|grown[23:17]) ? grown[16] : 1'b1) ? 16'hffff : !(|grown[23:17]) ? grown[15:0] :
          16'hffff;
      echo_q.signs <= entry_q.event_.report.signs;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) echo_valid_q <= 1'b0;
    else echo_valid_q <= entry_valid_q && ((entry_q.valid && (entry_q.in_flight ||
        entry_q.event_.report.verdict.probe || (entry_q.after.received != entry_q.before_.received))) ||
        (entry_q.event_.report.verdict.trimmed && entry_q.in_flight));
  end

  assign echo_valid_o   = echo_valid_q;
  assign echo_o         = echo_q;
  assign grant_valid_o  = entry_valid_q && entry_q.event_.report.verdict.grant;
  assign grant_o.pdc    = entry_q.event_.report.pdc;
  assign grant_o.credit = entry_q.event_.report.received;

  always_ff @(posedge clk_i) begin
    if (entry_valid_q && ((entry_q.event_.pass.asks || (entry_q.after.starved && (entry_q.event_.expiry.probe
        || entry_q.event_.expiry.timeout || entry_q.event_.expiry.excused))) && entry_q.after.heard &&
        !(|entry_q.after.failure.outcome))) begin
      beg_q.pdc      <= entry_q.event_.report.pdc;
      beg_q.context_ <= entry_q.after.destination;
      beg_q.probe    <= 1'b0;
      beg_q.volley   <= volley;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) beg_valid_q <= 1'b0;
    else beg_valid_q <= entry_valid_q && ((entry_q.event_.pass.asks || (entry_q.after.starved &&
        (entry_q.event_.expiry.probe || entry_q.event_.expiry.timeout || entry_q.event_.expiry.excused))) &&
        entry_q.after.heard && !(|entry_q.after.failure.outcome));
  end

  assign beg_valid_o = beg_valid_q;
  assign beg_o       = beg_q;

  always_ff @(posedge clk_i) begin
    if (entry_valid_q && (stalls || fails || wakes)) begin
      halt_q.pdc    <= entry_q.event_.report.pdc;
      halt_q.failed <= fails || (entry_q.after.starved && (entry_q.event_.expiry.probe ||
          entry_q.event_.expiry.timeout || entry_q.event_.expiry.excused) &&
          (|entry_q.after.failure.outcome));
      halt_q.wakes  <= wakes;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) halt_valid_q <= 1'b0;
    else halt_valid_q <= entry_valid_q && (stalls || fails || wakes);
  end

  assign halt_valid_o = halt_valid_q;
  assign halt_o       = halt_q;

  always_ff @(posedge clk_i) begin
    if (entry_valid_q && ((entry_q.event_.report.verdict.wants_close && entry_q.valid && entry_q.in_flight) ||
        (((entry_q.event_.report.named == entry_q.after.next) || (|entry_q.before_.failure.outcome)) &&
        (entry_q.event_.report.verdict.fatal || entry_q.event_.report.verdict.gone ||
        (entry_q.event_.report.verdict.ack && !entry_q.event_.report.verdict.probe))))) begin
      notice_q.pdc    <= entry_q.event_.report.pdc;
      notice_q.ended  <= 1'b0;
      notice_q.failed <= 1'b0;
      notice_q.asked  <= entry_q.event_.report.verdict.wants_close && entry_q.valid && entry_q.in_flight;
      notice_q.closed <= ((entry_q.event_.report.named == entry_q.after.next) ||
          (|entry_q.before_.failure.outcome)) && (entry_q.event_.report.verdict.fatal ||
          entry_q.event_.report.verdict.gone || (entry_q.event_.report.verdict.ack &&
          !entry_q.event_.report.verdict.probe));
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) notice_valid_q <= 1'b0;
    else notice_valid_q <= entry_valid_q && ((entry_q.event_.report.verdict.wants_close && entry_q.valid &&
        entry_q.in_flight) || (((entry_q.event_.report.named == entry_q.after.next) ||
        (|entry_q.before_.failure.outcome)) && (entry_q.event_.report.verdict.fatal ||
        entry_q.event_.report.verdict.gone || (entry_q.event_.report.verdict.ack &&
        !entry_q.event_.report.verdict.probe))));
  end

  assign notice_valid_o = notice_valid_q;
  assign notice_o       = notice_q;

  always_ff @(posedge clk_i) begin
    if (entry_valid_q && (entry_q.event_.report.verdict.gone && !entry_q.event_.report.verdict.fatal &&
        entry_q.in_flight && (entry_q.event_.report.named[11:0] == entry_q.after.head[11:0]) &&
        (entry_q.after.began == entry_q.after.head))) begin
      reopen_q.pdc  <= entry_q.event_.report.pdc;
      reopen_q.head <= entry_q.after.head;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) reopen_valid_q <= 1'b0;
    else reopen_valid_q <= entry_valid_q && (entry_q.event_.report.verdict.gone &&
        !entry_q.event_.report.verdict.fatal && entry_q.in_flight && (entry_q.event_.report.named[11:0] ==
        entry_q.after.head[11:0]) && (entry_q.after.began == entry_q.after.head));
  end

  assign reopen_valid_o = reopen_valid_q;
  assign reopen_o       = reopen_q;

  always_ff @(posedge clk_i) begin
    if (entry_valid_q && entry_q.event_.report.verdict.frees) begin
      freed_q.lent <= entry_q.event_.report.verdict.lent;
      freed_q.pdc  <= entry_q.event_.report.pdc;
    end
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
  assign floor_valid_o = entry_valid_q && !(|entry_q.before_.failure.outcome);
  assign floor_o.pdc   = entry_q.event_.report.pdc;
  assign floor_o.head  = (|entry_q.after.failure.outcome) ? entry_q.after.next : entry_q.after.head;

  always_ff @(posedge clk_i) begin
    if (entry_valid_q) begin
      news_q.pdc       <= entry_q.event_.report.pdc;
      news_q.active    <= !drained || entry_q.after.starved;
      news_q.progress  <= moved || (entry_q.after.received != entry_q.before_.received) ||
          entry_q.event_.report.verdict.restart || entry_q.settles || (entry_q.before_.starved && sends &&
          (entry_q.before_.head[11:0] == entry_q.before_.next[11:0]));
      news_q.shortage  <= shortage && !(1'((entry_q.after.head - entry_q.after.covered) >> 31));
      news_q.no_pdc    <= entry_q.event_.report.verdict.no_pdc;
      news_q.cut       <= entry_q.event_.cut;
      news_q.unasked   <= held_cut_q.piece.manner.read && !held_cut_q.ack_now;
      news_q.delivered <= entry_q.event_.report.verdict.delivered;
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
      traffic_q.sent              <= sends;
      traffic_q.drained           <= drained;
      traffic_q.stalled           <= stalls || entry_q.event_.expiry.excused;
      traffic_q.bytes             <= sends ? {11'd0, entry_q.event_.cut ? held_cut_q.nominal : full_packet_q}
          : {entry_q.event_.report.verdict.ack ? (!(|grown[23:17]) ? grown[16:0] : 17'h1ffff) : 17'd0, 8'd0};
      traffic_q.defers            <= 1'b0;
      traffic_q.size              <= 14'd0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) traffic_valid_q <= 1'b0;
    else traffic_valid_q <= entry_valid_q;
  end

  assign traffic_valid_o = traffic_valid_q;
  assign traffic_o       = traffic_q;

  always_ff @(posedge clk_i) begin
    if (entry_valid_q && ((((entry_q.valid && (entry_q.event_.report.verdict.wants_clear ||
        entry_q.event_.report.verdict.probe)) || (moved && entry_q.after.holding)) && !(goes_on ||
        (|entry_q.after.failure.outcome) || !(1'((entry_q.after.covered - entry_q.after.head) >> 31)))) ||
        (((entry_q.after.covered != entry_q.after.next) ? (entry_q.event_.expiry.probe || volley) :
        entry_q.event_.expiry.overdue) && entry_q.after.heard && !drained &&
        !(|entry_q.after.failure.outcome)))) begin
      control_q.pdc      <= entry_q.event_.report.pdc;
      control_q.context_ <= entry_q.after.destination;
      control_q.probe    <= ((entry_q.after.covered != entry_q.after.next) ? (entry_q.event_.expiry.probe ||
          volley) : entry_q.event_.expiry.overdue) && entry_q.after.heard && !drained &&
          !(|entry_q.after.failure.outcome);
      control_q.volley   <= volley && (((entry_q.after.covered != entry_q.after.next) ?
          (entry_q.event_.expiry.probe || volley) : entry_q.event_.expiry.overdue) && entry_q.after.heard &&
          !drained && !(|entry_q.after.failure.outcome));
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) control_valid_q <= 1'b0;
    else control_valid_q <= entry_valid_q && ((((entry_q.valid && (entry_q.event_.report.verdict.wants_clear
        || entry_q.event_.report.verdict.probe)) || (moved && entry_q.after.holding)) && !(goes_on ||
        (|entry_q.after.failure.outcome) || !(1'((entry_q.after.covered - entry_q.after.head) >> 31)))) ||
        (((entry_q.after.covered != entry_q.after.next) ? (entry_q.event_.expiry.probe || volley) :
        entry_q.event_.expiry.overdue) && entry_q.after.heard && !drained &&
        !(|entry_q.after.failure.outcome)));
  end

  assign control_valid_o = control_valid_q;
  assign control_o       = control_q;

  always_ff @(posedge clk_i) begin
    if (accounts_index_valid && event_q.cut) begin
      numbered_q.void_           <= held_cut_q.void_ || (|accounts_state.failure.outcome);
      numbered_q.packet.pdc      <= accounts_index;
      numbered_q.packet.context_ <= held_cut_q.owner.destination;
      numbered_q.packet.tracker  <= held_tracker_q;
      numbered_q.packet.offset   <= accounts_state.next;
      numbered_q.packet.ack_now  <= held_cut_q.ack_now;
      numbered_q.packet.revoked  <= 1'b0;
      numbered_q.packet.piece    <= held_cut_q.piece;
      numbered_q.address         <= held_cut_q.address;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) numbered_valid_q <= 1'b0;
    else numbered_valid_q <= accounts_index_valid && event_q.cut;
  end

  assign numbered_valid_o = numbered_valid_q;
  assign numbered_o       = numbered_q;

  always_ff @(posedge clk_i) begin
    if (entry_valid_q) roomy_entry_q <= roomy[entry_q.after.destination];
  end

  always_ff @(posedge clk_i) begin
    if (entry_valid_q) credited_q <= settings_i.rccc && !entry_q.event_.report.verdict.direct;
  end

  always_ff @(posedge clk_i) begin
    if (entry_valid_q) heard_q <= entry_q.after.heard;
  end

  assign in_flight      = entry_q.after.next[8:0] - entry_q.after.head[8:0];
  assign oldest_unheard = 1'((entry_q.after.head - entry_q.after.covered) >> 31) ? entry_q.after.covered :
      entry_q.after.head;
  assign cause.nack     = entry_q.event_.report.verdict.resend && entry_q.in_flight;
  assign cause.rewind   = entry_q.event_.report.verdict.rewind && entry_q.in_flight &&
      ((entry_q.event_.report.covered[15:0] - entry_q.after.head[15:0]) < {7'd0, in_flight});
  assign cause.timeout  = entry_q.event_.expiry.timeout && (|in_flight) && (entry_q.after.covered !=
      entry_q.after.next);
  assign cause.restart  = entry_q.event_.report.verdict.restart && entry_q.in_flight;
  assign cause.turn     = 1'b0;
  assign resends        = (entry_q.event_.report.verdict.resend || entry_q.event_.report.verdict.rewind ||
      entry_q.event_.report.verdict.restart || entry_q.event_.expiry.timeout) &&
      !(|entry_q.after.failure.outcome);
  assign doubts         = (entry_q.settles && (entry_q.event_.report.verdict.has_value ||
      entry_q.event_.report.verdict.direct)) || (entry_q.valid && entry_q.event_.report.verdict.probe &&
      entry_q.event_.report.verdict.wants_clear && (|entry_q.after.wants));
  assign unanswered     = entry_q.after.wants & ~entry_q.after.settled;
  assign hole_base      = doubts ? entry_q.after.head[15:0] : entry_q.event_.report.sack_base;

  always_ff @(posedge clk_i) begin
    if (entry_valid_q && !entry_q.event_.report.verdict.frees) begin
      draft_q.pdc            <= entry_q.event_.report.pdc;
      draft_q.cause.nack     <= resends && cause.nack;
      draft_q.cause.rewind   <= resends && cause.rewind;
      draft_q.cause.timeout  <= resends && cause.timeout;
      draft_q.cause.restart  <= resends && cause.restart;
      draft_q.cause.turn     <= resends && cause.turn;
      draft_q.terms.echoes   <= (entry_q.valid && (entry_q.in_flight || entry_q.event_.report.verdict.probe ||
          (entry_q.after.received != entry_q.before_.received))) || (entry_q.event_.report.verdict.trimmed &&
          entry_q.in_flight);
      draft_q.terms.prompt   <= 1'b0;
      draft_q.terms.silence  <= entry_q.event_.expiry.silence;
      draft_q.terms.context_ <= entry_q.after.destination;
      draft_q.from           <= resends ? (entry_q.event_.report.verdict.resend ?
          entry_q.event_.report.named[7:0] : entry_q.event_.report.verdict.rewind ?
          entry_q.event_.report.covered[7:0] : entry_q.event_.expiry.timeout ? oldest_unheard[7:0] :
          entry_q.before_.head[7:0]) : entry_q.before_.head[7:0];
      draft_q.count          <= resends ? ((resends && cause.restart) ? in_flight : (resends && cause.rewind)
          ? (entry_q.after.next[8:0] - entry_q.event_.report.covered[8:0]) : {8'd0, (resends && cause.nack) ||
          (resends && cause.timeout)}) : (entry_q.after.head[8:0] - entry_q.before_.head[8:0]);
      draft_q.failure        <= entry_q.after.failure;
      draft_q.named          <= entry_q.event_.report.named[7:0];
      draft_q.note.settles   <= entry_q.settles;
      draft_q.note.delivered <= entry_q.event_.report.verdict.delivered;
      draft_q.note.has_value <= entry_q.event_.report.verdict.has_value;
      draft_q.note.result    <= entry_q.event_.report.verdict.result;
      draft_q.note.value     <= entry_q.event_.report.sack;
      draft_q.probe          <= entry_q.event_.report.verdict.probe;
      draft_q.retx           <= entry_q.event_.report.verdict.retx;
      draft_q.doubts         <= doubts;
      draft_q.opaque         <= entry_q.event_.report.opaque;
      draft_q.hole_base      <= hole_base[7:0];
      draft_q.holes          <= doubts ? uetnic_pkg::bits_63_0_of_128({unanswered, unanswered} >>
          entry_q.after.head[5:0]) : (entry_q.valid && entry_q.event_.report.verdict.has_sack &&
          !entry_q.event_.report.verdict.has_value && (entry_q.event_.report.verdict.probe ||
          entry_q.in_flight)) ? ~entry_q.event_.report.sack : 64'd0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) draft_valid_q <= 1'b0;
    else draft_valid_q <= entry_valid_q && !entry_q.event_.report.verdict.frees;
  end

  always_ff @(posedge clk_i) begin
    if (entry_valid_q && !entry_q.event_.report.verdict.frees) begin
      hole_range_q.from <= entry_q.after.head[15:0] - hole_base;
      hole_range_q.to   <= ((entry_q.event_.report.verdict.probe || entry_q.event_.report.verdict.retx) ?
          entry_q.after.next[15:0] : entry_q.event_.report.named[15:0]) - hole_base;
    end
  end

  assign before_end  = hole_range_q.to[15] ? 64'd0 : (|hole_range_q.to[15:6]) ? 64'hffffffffffffffff :
      ~(64'hffffffffffffffff << hole_range_q.to[5:0]);
  assign before_head = hole_range_q.from[15] ? 64'd0 : (|hole_range_q.from[15:6]) ? 64'hffffffffffffffff :
      ~(64'hffffffffffffffff << hole_range_q.from[5:0]);

  always_ff @(posedge clk_i) begin
    if (draft_valid_q) begin
      planned_q.pdc            <= draft_q.pdc;
      planned_q.cause          <= draft_q.cause;
      planned_q.terms.echoes   <= draft_q.terms.echoes;
      planned_q.terms.prompt   <= credited_q ? !heard_q : roomy_entry_q;
      planned_q.terms.silence  <= draft_q.terms.silence;
      planned_q.terms.context_ <= draft_q.terms.context_;
      planned_q.from           <= draft_q.from;
      planned_q.count          <= draft_q.count;
      planned_q.failure        <= draft_q.failure;
      planned_q.named          <= draft_q.named;
      planned_q.note           <= draft_q.note;
      planned_q.probe          <= draft_q.probe;
      planned_q.retx           <= draft_q.retx;
      planned_q.doubts         <= draft_q.doubts;
      planned_q.opaque         <= draft_q.opaque;
      planned_q.hole_base      <= draft_q.hole_base;
      planned_q.holes          <= draft_q.holes & before_end & ~before_head;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) planned_valid_q <= 1'b0;
    else planned_valid_q <= draft_valid_q;
  end

  assign job_valid_o = planned_valid_q && ((|planned_q.count) || (|planned_q.holes) || planned_q.note.settles
      || planned_q.terms.echoes);
  assign job_o       = planned_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= waiting_valid_q || entry_valid_q || planned_valid_q || nudges_busy || accounts_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) pdcs_closed_tap_q <= 1'b0;
    else pdcs_closed_tap_q <= entry_valid_q && entry_q.event_.report.verdict.frees &&
        !entry_q.event_.report.verdict.lent;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) pdcs_failed_tap_q <= 1'b0;
    else pdcs_failed_tap_q <= entry_valid_q && fails;
  end

  assign busy_o        = busy_tap_q;
  assign pdcs_closed_o = pdcs_closed_tap_q;
  assign pdcs_failed_o = pdcs_failed_tap_q;
  assign clearing_o    = accounts_clearing;

  always_ff @(posedge clk_i) begin
    if (gauge_valid_i) roomy[gauge_i.destination] <= gauge_i.roomy;
  end

  uetnic_fifo_nudges u_nudges (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (nudged_valid),
    .in_i        (nudged),
    .out_valid_o (nudges_out_valid),
    .out_o       (nudges_out),
    .out_ready_i (nudges_out_ready),
    .room_o      (nudges_room),
    .busy_o      (nudges_busy)
  );

  uetnic_table_accounts_2 u_accounts (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i (cut_valid_i || pass_valid_i || (next_event_valid && room_i)),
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

  uetnic_ledger_survey u_survey (
    .clk_i      (clk_i),
    .rst_i      (rst_i),
    .report_i   (event_q.report),
    .account_i  (accounts_state),
    .bearings_o (survey_bearings)
  );

  uetnic_ledger_judge u_judge (
    .clk_i      (clk_i),
    .rst_i      (rst_i),
    .verdict_i  (event_q.report.verdict),
    .acks_i     (event_q.report.verdict.ack && !(|accounts_state.failure.outcome)),
    .bearings_i (survey_bearings),
    .may_move_i (!(event_q.report.verdict.settles || event_q.report.verdict.resend ||
        event_q.report.verdict.rewind || event_q.report.verdict.restart || event_q.expiry.timeout)),
    .expires_i  (|event_q.expiry.failure.outcome),
    .starved_i  (accounts_state.starved),
    .over_i     ((|accounts_state.failure.outcome) || event_q.report.verdict.frees),
    .cancel_i   (event_q.expiry.cancel),
    .moves_o    (judge_moves)
  );

  uetnic_ledger_apply u_apply (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .account_i   ({event_q.cut ? held_cut_q.owner.destination : accounts_state.destination,
        (accounts_state.heard && !(event_q.report.verdict.frees || event_q.report.verdict.restart)) ||
        (event_q.cut && held_cut_q.piece.manner.response), accounts_state.holding &&
        !event_q.report.verdict.frees, event_q.passes ? event_q.pass.starved : (accounts_state.starved &&
        !(event_q.cut || event_q.report.verdict.frees || (event_q.report.verdict.grant &&
        !(event_q.report.received[11:0] == accounts_state.granted)))), !event_q.report.verdict.frees ?
        (event_q.report.verdict.grant ? event_q.report.received[11:0] : accounts_state.granted) : 12'd0,
        event_q.report.verdict.frees ? 12'd0 : accounts_state.failure, (event_q.report.verdict.frees ||
        event_q.report.verdict.restart) ? 24'd0 : accounts_state.received, accounts_state.head,
        event_q.report.verdict.frees ? 32'd0 : accounts_state.covered, next_offset, (event_q.cut &&
        !(|held_cut_q.piece.position) && (accounts_state.head[11:0] == accounts_state.next[11:0])) ?
        accounts_state.next : accounts_state.began, accounts_state.wants | ((event_q.cut &&
        (held_cut_q.piece.manner.read || held_cut_q.piece.manner.fetch || ((held_cut_q.piece.manner.mode ==
        2'd2) || (held_cut_q.piece.manner.mode == 2'd3)))) ? (64'd1 << accounts_state.next[5:0]) : 64'd0),
        accounts_state.settled}),
    .report_i    (event_q.report),
    .moves_i     (judge_moves),
    .head_bit_i  (64'd1 << accounts_state.head[5:0]),
    .failure_i   ((event_q.report.verdict.fatal || event_q.report.verdict.gone) ?
        event_q.report.verdict.result : (!event_q.expiry.cancel && (accounts_state.head[11:0] ==
        accounts_state.next[11:0])) ? 12'd2560 : event_q.expiry.failure),
    .stepped_i   (accounts_state.head + 32'd1),
    .named_bit_i (64'd1 << event_q.report.named[5:0]),
    .next_o      (apply_next)
  );

`ifndef SYNTHESIS
  uetnic_pkg::flow_uint_t clears;

  assign clears.valid = accounts_index_valid && event_q.report.verdict.frees;
  assign clears.data  = accounts_index;
  assign probe_1_o    = clears;

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(accounts_index_valid && (((event_q.report.verdict.fatal || event_q.report.verdict.gone) &&
          !(|event_q.report.verdict.result.outcome)) || (event_q.expiry.cancel &&
          !(|event_q.expiry.failure.outcome)) || (event_q.report.verdict.frees &&
          event_q.report.verdict.ack))))
        else $error("%m: an event contradicts itself");
      assert (!(accounts_index_valid && event_q.cut && 1'((accounts_state.next + 32'd1 -
          accounts_state.covered) >> 31)))
        else $error("%m: a PDC ran half of all PSNs ahead of its CACK_PSN");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{settings_i, nudges_room, held_cut_q, entry_q, gauge_i, oldest_unheard, draft_q};

endmodule
