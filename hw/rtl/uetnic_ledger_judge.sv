// Code generated from sender/account.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// What one event does to a PDC's account. Purely combinational.
module uetnic_ledger_judge (
  input  logic                     clk_i,
  input  logic                     rst_i,
  input  uetnic_pkg::verdict_w35_t verdict_i,
  input  logic                     acks_i,
  input  uetnic_pkg::bearings_t    bearings_i,
  input  logic                     may_move_i,
  input  logic                     expires_i,
  input  logic                     starved_i,
  input  logic                     over_i,
  input  logic                     cancel_i,
  output uetnic_pkg::moves_t       moves_o
);

  logic valid_ack;
  logic named_sent;
  logic passes;

  assign valid_ack         = acks_i && bearings_i.covers_cut;
  assign named_sent        = !verdict_i.probe && bearings_i.named_past_head && bearings_i.named_cut;
  assign passes            = may_move_i && bearings_i.head_settled;
  assign moves_o.valid     = valid_ack;
  assign moves_o.in_flight = verdict_i.direct ? (bearings_i.named_in_span && bearings_i.named_wants) :
      named_sent;
  assign moves_o.settles   = verdict_i.settles && bearings_i.named_in_span && !bearings_i.named_settled &&
      (verdict_i.direct ? bearings_i.named_wants : (valid_ack && named_sent));
  assign moves_o.fails     = (verdict_i.fatal && named_sent && !verdict_i.direct) || (expires_i &&
      (!bearings_i.empty || starved_i)) || (starved_i && bearings_i.empty && verdict_i.gone) || cancel_i;
  assign moves_o.over      = over_i;
  assign moves_o.passes    = passes;
  assign moves_o.head      = {over_i || (may_move_i && valid_ack && bearings_i.covers_head &&
      !bearings_i.stepping), over_i || ((passes || (may_move_i && !bearings_i.head_wants &&
      (bearings_i.head_covered || (verdict_i.answered && valid_ack && bearings_i.named_is_head &&
      !bearings_i.empty)))) && !(may_move_i && valid_ack && bearings_i.covers_head && !bearings_i.stepping))};
  assign moves_o.covers    = valid_ack && bearings_i.covers_more;
  assign moves_o.receives  = valid_ack && verdict_i.has_bytes && (bearings_i.covers_more || named_sent) &&
      bearings_i.received_more;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{clk_i, rst_i, verdict_i};

endmodule
