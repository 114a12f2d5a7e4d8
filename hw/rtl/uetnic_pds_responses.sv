// Code generated from responder/responses.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Decides each packet's SES response. It keeps the guaranteed ones by PDC and the low bits of the PSN, and
// repeats them to duplicates. Admission knows which entries are in use.
module uetnic_pds_responses (
  input  logic                     clk_i,
  input  logic                     rst_i,
  input  logic                     turn_starts_i,
  input  logic                     turn_ends_i,
  input  uetnic_pkg::pending_t     packet_i,
  input  uetnic_pkg::outcome_w65_t result_i,
  input  uetnic_pkg::fate_w3_t     fate_i,
  output uetnic_pkg::response_t    response_o
);

  logic                     stores;
  logic [13:0]              place;
  uetnic_pkg::status_w7_2_t fresh_status;
  uetnic_pkg::status_w7_2_t kept_status_q;
  uetnic_pkg::fetched_t     fresh_fetched;
  uetnic_pkg::fetched_t     kept_fetched_q;

  (* ram_style = "block" *) logic [6:0] status_store [16384];

  (* ram_style = "block" *) logic [65:0] fetched_store [16384];

  assign stores                = turn_ends_i && packet_i.live && packet_i.ack.stores && !packet_i.ack.replays;
  assign place                 = {packet_i.from.index, packet_i.from.envelope.psn[3:0]};
  assign fresh_status.declined = packet_i.ack.refused || result_i.failed || packet_i.action.defers;
  assign fresh_status.code     = packet_i.ack.refused ? packet_i.code : result_i.failed ?
      uetnic_pkg::RcHostUnsuccessCmpl : uetnic_pkg::RcOk;

  always_ff @(posedge clk_i) begin
    if (turn_starts_i && packet_i.ack.replays) kept_status_q <= status_store[place];
  end

  assign fresh_fetched.present = packet_i.action.fetches && !result_i.failed;
  assign fresh_fetched.wide    = packet_i.atomic.wide;
  assign fresh_fetched.old     = result_i.old;

  always_ff @(posedge clk_i) begin
    if (turn_starts_i && packet_i.ack.replays) kept_fetched_q <= fetched_store[place];
  end

  assign response_o.status  = packet_i.ack.replays ? kept_status_q : fresh_status;
  assign response_o.fetched = packet_i.ack.replays ? kept_fetched_q : fresh_fetched;

  always_ff @(posedge clk_i) begin
    if (stores) status_store[place] <= fresh_status;
  end

  always_ff @(posedge clk_i) begin
    if (stores) fetched_store[place] <= fresh_fetched;
  end

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{rst_i, packet_i, fate_i};

endmodule
