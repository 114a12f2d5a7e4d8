// Code generated from receiver/placements.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// After a store to a region or an endpoint, reports loading until every packet then in the receive buffer has
// been placed. Later packets are judged by the new entry.
module uetnic_pds_fence (
  input  logic       clk_i,
  input  logic       rst_i,
  input  logic       store_table_valid_i,
  input  logic [3:0] store_table_i,
  input  logic       kept_i,
  input  logic       placed_i,
  output logic       loading_o,
  output logic       busy_o
);

  logic        kept_q;
  logic        placed_q;
  logic        store;
  logic        stored_q;
  // Packets kept and not yet placed.
  logic [15:0] backlog_q;
  logic [15:0] next_backlog;
  // Those of them that came before the store.
  logic [15:0] older_q;
  logic        waiting;
  logic        loading_tap_q;
  logic        busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) kept_q <= 1'b0;
    else kept_q <= kept_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) placed_q <= 1'b0;
    else placed_q <= placed_i;
  end

  assign store = store_table_valid_i && ((store_table_i == 4'd3) || (store_table_i == 4'd0));

  always_ff @(posedge clk_i) begin
    if (rst_i) stored_q <= 1'b0;
    else stored_q <= store;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) backlog_q <= 16'd0;
    else if (kept_q || placed_q) backlog_q <= next_backlog;
  end

  assign next_backlog = (kept_q ^ placed_q) ? (kept_q ? (backlog_q + 16'd1) : (backlog_q - 16'd1)) :
      backlog_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) older_q <= 16'd0;
    else if (stored_q) older_q <= next_backlog;
    else if (placed_q && waiting) older_q <= older_q - 16'd1;
  end

  assign waiting = |older_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) loading_tap_q <= 1'b0;
    else loading_tap_q <= store || stored_q || waiting;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= store || stored_q || waiting;
  end

  assign loading_o = loading_tap_q;
  assign busy_o    = busy_tap_q;

endmodule
