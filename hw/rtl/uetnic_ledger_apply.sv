// Code generated from sender/account.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Makes the moves. Purely combinational.
module uetnic_ledger_apply (
  input  logic                      clk_i,
  input  logic                      rst_i,
  input  uetnic_pkg::account_w318_t account_i,
  input  uetnic_pkg::report_w270_t  report_i,
  input  uetnic_pkg::moves_t        moves_i,
  input  logic [63:0]               head_bit_i,
  input  uetnic_pkg::result_t       failure_i,
  input  logic [31:0]               stepped_i,
  input  logic [63:0]               named_bit_i,
  output uetnic_pkg::account_w318_t next_o
);

  assign next_o.destination = account_i.destination;
  assign next_o.heard       = account_i.heard || moves_i.valid;
  assign next_o.holding     = moves_i.valid ? report_i.verdict.wants_clear : account_i.holding;
  assign next_o.starved     = account_i.starved;
  assign next_o.granted     = account_i.granted;
  assign next_o.failure     = moves_i.fails ? failure_i : account_i.failure;
  assign next_o.received    = moves_i.receives ? report_i.received : account_i.received;
  assign next_o.head        = moves_i.head[1] ? (moves_i.head[0] ? account_i.next : report_i.covered) :
      moves_i.head[0] ? stepped_i : account_i.head;
  assign next_o.covered     = moves_i.covers ? report_i.covered : account_i.covered;
  assign next_o.next        = account_i.next;
  assign next_o.began       = account_i.began;
  assign next_o.wants       = moves_i.over ? 64'd0 : (account_i.wants & ~(moves_i.passes ? head_bit_i :
      64'd0));
  assign next_o.settled     = moves_i.over ? 64'd0 : ((account_i.settled & ~(moves_i.passes ? head_bit_i :
      64'd0)) | (moves_i.settles ? named_bit_i : 64'd0));

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{clk_i, rst_i, report_i, moves_i};

endmodule
