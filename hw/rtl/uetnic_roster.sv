// Code generated from cells/roster.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Tells whether a pipeline that keeps its order holds an item with a given key. Items are numbered as they
// enter, and each key has the number of its latest. That needs no clearing: a stale number can only make the
// answer yes.
module uetnic_roster (
  input  logic       clk_i,
  input  logic       rst_i,
  input  logic       enters_valid_i,
  input  logic [3:0] enters_i,
  input  logic       leaves_i,
  input  logic       asks_valid_i,
  input  logic [3:0] asks_i,
  output logic       inside_o
);

  logic [15:0] next_q;
  logic [15:0] oldest_q;
  logic [15:0] count_q;
  logic [15:0] latest_q;
  logic [3:0]  asked_q;
  logic        asked_valid_q;
  // The number was written as it was read.
  logic        missed_q;
  logic        inside_q;

  (* ram_style = "distributed" *) logic [15:0] numbers [16];

  always_ff @(posedge clk_i) begin
    if (rst_i) next_q <= 16'd0;
    else if (enters_valid_i) next_q <= next_q + 16'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) oldest_q <= 16'd0;
    else if (leaves_i) oldest_q <= oldest_q + 16'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) count_q <= 16'd0;
    else if (enters_valid_i ^ leaves_i) count_q <= count_q + (leaves_i ? 16'hffff : 16'd1);
  end

  always_ff @(posedge clk_i) begin
    if (asks_valid_i) latest_q <= numbers[asks_i];
  end

  always_ff @(posedge clk_i) begin
    if (asks_valid_i) asked_q <= asks_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) asked_valid_q <= 1'b0;
    else asked_valid_q <= asks_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (asks_valid_i) missed_q <= enters_valid_i && (enters_i == asks_i);
  end

  always_ff @(posedge clk_i) begin
    if (asked_valid_q) inside_q <= ((latest_q - oldest_q) < count_q) || missed_q || (enters_valid_i &&
        (enters_i == asked_q));
  end

  assign inside_o = inside_q;

  always_ff @(posedge clk_i) begin
    if (enters_valid_i) numbers[enters_i] <= next_q;
  end

endmodule
