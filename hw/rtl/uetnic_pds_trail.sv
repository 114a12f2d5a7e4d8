// Code generated from receiver/demands.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Delays the news that a PDC has ended or been rehomed, so that it keeps its place among the demands.
module uetnic_pds_trail (
  input  logic       clk_i,
  input  logic       rst_i,
  input  logic       lapse_valid_i,
  input  logic [9:0] lapse_i,
  output logic       late_valid_o,
  output logic [9:0] late_o,
  output logic       busy_o
);

  logic [8:0]  valid_q;
  logic [89:0] pdcs_q;
  logic        moves;
  logic        busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) valid_q <= 9'd0;
    else if (moves) valid_q <= {valid_q[7:0], lapse_valid_i};
  end

  always_ff @(posedge clk_i) begin
    if (moves) pdcs_q <= {pdcs_q[79:0], lapse_i};
  end

  assign moves        = lapse_valid_i || (|valid_q);
  assign late_valid_o = valid_q[8];
  assign late_o       = pdcs_q[89:80];

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= |valid_q;
  end

  assign busy_o = busy_tap_q;

endmodule
