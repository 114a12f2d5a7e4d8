// Code generated from cells/table.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// State in RAM, cleared after reset. A request brings up its entry two cycles later. The writes of those two
// cycles are forwarded, so back-to-back requests for one entry see each other.
module uetnic_table_windows (
`ifndef SYNTHESIS
  output logic [10:0] probe_1_o,
`endif
  input  logic                      clk_i,
  input  logic                      rst_i,
  input  logic                      request_valid_i,
  input  logic [9:0]                request_i,
  input  logic                      write_valid_i,
  input  logic [9:0]                write_i,
  input  uetnic_pkg::window_state_t write_state_i,
  output logic                      index_valid_o,
  output logic [9:0]                index_o,
  output uetnic_pkg::window_state_t state_o,
  output logic                      clearing_o,
  output logic                      busy_o
);

  logic [10:0]               sweep_q;
  logic [9:0]                reading_q;
  logic                      reading_valid_q;
  uetnic_pkg::window_state_t stored_q;
  // The entry was written as it was read.
  logic                      missed_q;
  uetnic_pkg::window_state_t written_q;
  uetnic_pkg::window_state_t state_q;
  logic [9:0]                entry_q;
  logic                      entry_valid_q;
  logic                      clearing_tap_q;

  (* ram_style = "block" *) logic [133:0] entries [1024];

  always_ff @(posedge clk_i) begin
    if (rst_i) sweep_q <= 11'd0;
    else if (!sweep_q[10]) sweep_q <= sweep_q + 11'd1;
  end

  always_ff @(posedge clk_i) begin
    if (request_valid_i) reading_q <= request_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) reading_valid_q <= 1'b0;
    else reading_valid_q <= request_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (request_valid_i) stored_q <= entries[request_i];
  end

  always_ff @(posedge clk_i) begin
    if (request_valid_i) missed_q <= write_valid_i && (write_i == request_i);
  end

  always_ff @(posedge clk_i) begin
    if (write_valid_i) written_q <= write_state_i;
  end

  always_ff @(posedge clk_i) begin
    if (reading_valid_q) state_q <= (write_valid_i && (write_i == reading_q)) ? write_state_i : missed_q ?
        written_q : stored_q;
  end

  always_ff @(posedge clk_i) begin
    if (reading_valid_q) entry_q <= reading_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) entry_valid_q <= 1'b0;
    else entry_valid_q <= reading_valid_q;
  end

  assign index_valid_o = entry_valid_q;
  assign index_o       = entry_q;
  assign state_o       = state_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= !sweep_q[10];
  end

  assign clearing_o = clearing_tap_q;
  assign busy_o     = entry_valid_q;

  always_ff @(posedge clk_i) begin
    if (!sweep_q[10] || write_valid_i) entries[!sweep_q[10] ? sweep_q[9:0] : write_i] <= !sweep_q[10] ? 134'd0
        : write_state_i;
  end

`ifndef SYNTHESIS
  assign probe_1_o = sweep_q;
`endif

endmodule
