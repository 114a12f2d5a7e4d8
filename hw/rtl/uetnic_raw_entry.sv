// Code generated from raw/raw.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Opens and closes the raw queue. A store to an open queue only closes it, so the addresses never change
// under work in flight, and the card is loading until that work has ended.
module uetnic_raw_entry (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  logic                    store_valid_i,
  input  uetnic_pkg::store_t      store_i,
  input  logic                    working_i,
  output uetnic_pkg::entry_w238_t entry_o,
  output logic                    loading_o,
  output logic                    busy_o
);

  logic        raw_store;
  logic        open_q;
  logic        raw_valid;
  logic        opening;
  logic        restarts_q;
  // What follows from the restart has settled.
  logic        restarted_q;
  logic [3:0]  raw_units_log2;
  logic [3:0]  units_log2_q;
  logic [63:0] raw_sends;
  logic [57:0] sends_q;
  logic [63:0] raw_send_reports;
  logic [57:0] send_reports_q;
  logic [63:0] raw_receives;
  logic [57:0] receives_q;
  logic [63:0] raw_received_reports;
  logic [57:0] received_reports_q;
  logic        loading_tap_q;
  logic        busy_tap_q;

  assign raw_store = store_valid_i && (store_i.table_ == 4'd6);

  always_ff @(posedge clk_i) begin
    if (rst_i) open_q <= 1'b0;
    else if (raw_store) open_q <= 1'b0;
    else if (restarted_q) open_q <= 1'b1;
  end

  assign raw_valid = store_i.entry[264];
  assign opening   = raw_store && !open_q && raw_valid;

  always_ff @(posedge clk_i) begin
    if (rst_i) restarts_q <= 1'b0;
    else restarts_q <= opening;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) restarted_q <= 1'b0;
    else restarted_q <= restarts_q;
  end

  assign raw_units_log2 = store_i.entry[259:256];

  always_ff @(posedge clk_i) begin
    if (opening) units_log2_q <= raw_units_log2;
  end

  assign raw_sends = store_i.entry[63:0];

  always_ff @(posedge clk_i) begin
    if (opening) sends_q <= raw_sends[63:6];
  end

  assign raw_send_reports = store_i.entry[127:64];

  always_ff @(posedge clk_i) begin
    if (opening) send_reports_q <= raw_send_reports[63:6];
  end

  assign raw_receives = store_i.entry[191:128];

  always_ff @(posedge clk_i) begin
    if (opening) receives_q <= raw_receives[63:6];
  end

  assign raw_received_reports = store_i.entry[255:192];

  always_ff @(posedge clk_i) begin
    if (opening) received_reports_q <= raw_received_reports[63:6];
  end

  assign entry_o.open             = open_q;
  assign entry_o.restarts         = restarts_q;
  assign entry_o.units_log2       = units_log2_q;
  assign entry_o.sends            = sends_q;
  assign entry_o.send_reports     = send_reports_q;
  assign entry_o.receives         = receives_q;
  assign entry_o.received_reports = received_reports_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) loading_tap_q <= 1'b0;
    else loading_tap_q <= !open_q && working_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= !open_q && working_i;
  end

  assign loading_o = loading_tap_q;
  assign busy_o    = busy_tap_q;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{store_i, raw_sends, raw_send_reports, raw_receives, raw_received_reports};

endmodule
