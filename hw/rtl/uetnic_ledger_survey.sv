// Code generated from sender/account.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Compares an event's numbers with its PDC's. Purely combinational.
module uetnic_ledger_survey (
  input  logic                      clk_i,
  input  logic                      rst_i,
  input  uetnic_pkg::report_w270_t  report_i,
  input  uetnic_pkg::account_w318_t account_i,
  output uetnic_pkg::bearings_t     bearings_o
);

  assign bearings_o.empty           = account_i.head[11:0] == account_i.next[11:0];
  assign bearings_o.named_is_head   = report_i.named == account_i.head;
  assign bearings_o.named_past_head = !(1'((report_i.named - account_i.head) >> 31));
  assign bearings_o.named_cut       = 1'((report_i.named - account_i.next) >> 31);
  assign bearings_o.named_in_span   = !(|uetnic_pkg::bits_15_6_of_16(report_i.named[15:0] -
      account_i.head[15:0]));
  assign bearings_o.named_wants     = 1'(account_i.wants >> report_i.named[5:0]);
  assign bearings_o.named_settled   = 1'(account_i.settled >> report_i.named[5:0]);
  assign bearings_o.covers_cut      = !(1'((account_i.next - report_i.covered) >> 31));
  assign bearings_o.covers_more     = !(1'((report_i.covered - account_i.covered) >> 31));
  assign bearings_o.covers_head     = 1'((account_i.head - report_i.covered) >> 31);
  assign bearings_o.received_more   = !(1'((report_i.received - account_i.received) >> 23));
  assign bearings_o.head_covered    = 1'((account_i.head - account_i.covered) >> 31);
  assign bearings_o.head_wants      = 1'(account_i.wants >> account_i.head[5:0]);
  assign bearings_o.head_settled    = 1'(account_i.settled >> account_i.head[5:0]);
  assign bearings_o.stepping        = |(account_i.wants | account_i.settled);

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{clk_i, rst_i, report_i, account_i};

endmodule
