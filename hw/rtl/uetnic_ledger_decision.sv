// Code generated from sender/ledger.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// What one event makes of a PDC's account. Purely combinational.
module uetnic_ledger_decision (
  input  logic                      clk_i,
  input  logic                      rst_i,
  input  uetnic_pkg::ledger_event_t event_i,
  input  logic [9:0]                destination_i,
  input  uetnic_pkg::account_t      account_i,
  output logic                      valid_o,
  output logic                      in_flight_o,
  output uetnic_pkg::account_t      next_o
);

  logic dead;
  logic named_in_flight;
  logic valid_ack;
  logic current_ack;
  logic answers_head;
  logic fails;

  assign dead                   = |account_i.failure.outcome;
  assign named_in_flight        = !event_i.report.verdict.probe && !(1'((event_i.report.named -
      account_i.head) >> 31)) && 1'((event_i.report.named - account_i.next) >> 31);
  assign valid_ack              = event_i.report.verdict.ack && !dead && !(1'((account_i.next -
      event_i.reaches) >> 31));
  assign current_ack            = !(1'((event_i.reaches - account_i.head) >> 31));
  assign answers_head           = event_i.report.verdict.answered && named_in_flight &&
      (event_i.report.named[11:0] == account_i.head[11:0]);
  assign fails                  = (event_i.report.verdict.fatal && named_in_flight) ||
      ((|event_i.expiry.failure.outcome) && !(account_i.head[11:0] == account_i.next[11:0]));
  assign valid_o                = valid_ack;
  assign in_flight_o            = named_in_flight;
  assign next_o.destination     = event_i.cut ? destination_i : account_i.destination;
  assign next_o.heard           = (account_i.heard && !(event_i.report.verdict.frees ||
      event_i.report.verdict.restart)) || valid_ack;
  assign next_o.failure.outcome = fails ? (event_i.report.verdict.fatal ? 4'd3 :
      event_i.expiry.failure.outcome) : event_i.report.verdict.frees ? 4'd0 : account_i.failure.outcome;
  assign next_o.failure.code    = fails ? (event_i.report.verdict.fatal ? event_i.report.verdict.code :
      event_i.expiry.failure.code) : event_i.report.verdict.frees ? 8'd0 : account_i.failure.code;
  assign next_o.received        = (valid_ack && event_i.report.verdict.has_bytes && (current_ack ||
      named_in_flight) && !(1'((event_i.report.received - account_i.received) >> 23))) ?
      event_i.report.received : (event_i.report.verdict.frees || event_i.report.verdict.restart) ? 24'd0 :
      account_i.received;
  assign next_o.head            = (fails || dead || event_i.report.verdict.frees) ?
      (event_i.report.verdict.frees ? 32'd0 : event_i.cut ? (account_i.next + 32'd1) : account_i.next) :
      (valid_ack && current_ack) ? event_i.reaches : (valid_ack && answers_head) ? event_i.past_named :
      account_i.head;
  assign next_o.next            = event_i.report.verdict.frees ? 32'd0 : event_i.cut ? (account_i.next +
      32'd1) : account_i.next;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{clk_i, rst_i, event_i};

endmodule
