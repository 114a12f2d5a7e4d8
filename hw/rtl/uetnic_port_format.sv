// Code generated from eth/format.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Follows the host's choice of headers and protection. The kinds take paths of different lengths, so a change
// shuts the entrance and waits until the last packet has left.
module uetnic_port_format (
  input  logic                clk_i,
  input  logic                rst_i,
  input  uetnic_pkg::format_t wanted_i,
  input  logic                enters_i,
  input  logic                leaves_i,
  input  logic                pinned_i,
  output uetnic_pkg::format_t mode_o,
  output logic                steady_o,
  output logic                busy_o
);

  logic [9:0]          packets_q;
  uetnic_pkg::format_t current_q;
  // Fills with ones while the choice is in force.
  logic [3:0]          agreed_q;
  logic                busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) packets_q <= 10'd0;
    else packets_q <= (enters_i ^ leaves_i) ? (enters_i ? (packets_q + 10'd1) : (packets_q - 10'd1)) :
        packets_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) current_q <= 4'd1;
    else if (!(agreed_q[0] || (|packets_q) || pinned_i)) current_q <= wanted_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) agreed_q <= 4'd0;
    else if (wanted_i != current_q) agreed_q <= 4'd0;
    else agreed_q <= {agreed_q[2:0], 1'b1};
  end

  assign mode_o   = current_q;
  assign steady_o = agreed_q[3];

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= !agreed_q[3];
  end

  assign busy_o = busy_tap_q;

endmodule
