// Code generated from rccc/accounts.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Remembers which accounts are void. Lapses and visits write a RAM each, so neither waits: a lapse makes a
// PDC's two bits differ, and a visit makes them equal.
module uetnic_rccc_lapses (
  input  logic       clk_i,
  input  logic       rst_i,
  input  logic       visit_valid_i,
  input  logic [9:0] visit_i,
  input  logic       lapse_valid_i,
  input  logic [9:0] lapse_i,
  output logic       lapsed_o,
  output logic       clearing_o
);

  logic [10:0] sweep_q;
  logic [9:0]  visited;
  logic        mark;
  logic        old_seen;
  logic        overtaken;
  logic        last_seen;
  logic        clearing_tap_q;

  (* ram_style = "distributed" *) logic [0:0] raised [1024];

  (* ram_style = "distributed" *) logic [0:0] seen [1024];

  always_ff @(posedge clk_i) begin
    if (rst_i) sweep_q <= 11'd0;
    else if (!sweep_q[10]) sweep_q <= sweep_q + 11'd1;
  end

  assign visited   = !sweep_q[10] ? sweep_q[9:0] : visit_i;
  assign mark      = raised[visit_i];
  assign old_seen  = seen[lapse_i];
  assign overtaken = lapse_valid_i && (lapse_i == visit_i);
  assign last_seen = seen[visited];
  assign lapsed_o  = mark ^ last_seen;

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= !sweep_q[10];
  end

  assign clearing_o = clearing_tap_q;

  always_ff @(posedge clk_i) begin
    if (!sweep_q[10] || lapse_valid_i) raised[!sweep_q[10] ? sweep_q[9:0] : lapse_i] <= !(old_seen ||
        !sweep_q[10]);
  end

  always_ff @(posedge clk_i) begin
    if (!sweep_q[10] || (visit_valid_i && !overtaken)) seen[visited] <= mark && sweep_q[10];
  end

endmodule
