// Code generated from csr/reset.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Takes the card round: ready; halted until DMA and the current frame have ended; struck by the soft reset;
// clearing its tables; ready. A hard reset leads to clearing. Every phase but ready lasts a least time, in
// which the flag that ends it becomes valid.
module uetnic_life_cycle (
  input  logic clk_i,
  input  logic rst_i,
  input  logic reset_asked_i,
  input  logic quiet_i,
  input  logic clearing_i,
  output logic ready_o,
  output logic halt_o,
  output logic strike_o,
  output logic busy_o
);

  logic       ready_q;
  logic       halt_q;
  logic       strike_q;
  // Cycles in this phase, up to the least time.
  logic [4:0] age_q;
  logic       settled;
  logic       to_halt;
  logic       to_strike;
  logic       to_clear;
  logic       to_ready;
  logic       busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) ready_q <= 1'b0;
    else if (to_halt) ready_q <= 1'b0;
    else if (to_ready) ready_q <= 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) halt_q <= 1'b0;
    else if (to_halt) halt_q <= 1'b1;
    else if (to_clear) halt_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) strike_q <= 1'b0;
    else if (to_strike) strike_q <= 1'b1;
    else if (to_clear) strike_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) age_q <= 5'd0;
    else if (to_halt || to_strike || to_clear) age_q <= 5'd0;
    else if (!settled) age_q <= age_q + 5'd1;
  end

  assign settled   = age_q == 5'd16;
  assign to_halt   = ready_q && reset_asked_i;
  assign to_strike = halt_q && !strike_q && settled && quiet_i;
  assign to_clear  = strike_q && settled;
  assign to_ready  = !halt_q && settled && !clearing_i;
  assign ready_o   = ready_q;
  assign halt_o    = halt_q;
  assign strike_o  = strike_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= !ready_q;
  end

  assign busy_o = busy_tap_q;

endmodule
