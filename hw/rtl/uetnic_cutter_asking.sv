// Code generated from ses/cutter.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Whether a packet asks for an ACK. Purely combinational, and a module of its own since the advice comes
// late.
module uetnic_cutter_asking (
  input  logic                clk_i,
  input  logic                rst_i,
  input  uetnic_pkg::advice_t advice_i,
  input  logic                few_i,
  input  logic                asks_i,
  input  logic                carries_i,
  output logic                ack_now_o
);

  assign ack_now_o = asks_i || (carries_i && (advice_i.stalls || (advice_i.waiting && few_i)));

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{clk_i, rst_i, advice_i};

endmodule
