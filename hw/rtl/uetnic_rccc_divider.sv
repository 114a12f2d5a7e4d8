// Code generated from rccc/pacer.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Turns units of credit into cycles by long division, a bit in each cycle. The remainder goes into the next
// division, so no fraction is lost.
module uetnic_rccc_divider (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        units_valid_i,
  input  logic [6:0]  units_i,
  input  logic [19:0] rate_i,
  output logic        cycles_valid_o,
  output logic [22:0] cycles_o
);

  logic [19:0] remainder_q;
  // The dividend leaves at the top as the quotient enters.
  logic [22:0] digits_q;
  logic [4:0]  steps_q;
  logic [22:0] dividend;
  // The quotient's high bits are zeros.
  logic        quick;
  logic [20:0] shifted;
  logic [20:0] trial;
  logic        stepping;
  logic        done_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) remainder_q <= 20'd0;
    else if (units_valid_i) remainder_q <= {8'd0, quick ? dividend[22:11] : 12'd0};
    else if (stepping) remainder_q <= trial[20] ? shifted[19:0] : trial[19:0];
  end

  always_ff @(posedge clk_i) begin
    if (units_valid_i) digits_q <= quick ? (dividend << 12) : dividend;
    else if (stepping) digits_q <= {digits_q[21:0], !trial[20]};
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) steps_q <= 5'd0;
    else if (units_valid_i) steps_q <= quick ? 5'd11 : 5'd23;
    else if (stepping) steps_q <= steps_q - 5'd1;
  end

  assign dividend = {units_i + {3'd0, remainder_q[19:16]}, remainder_q[15:0]};
  assign quick    = |rate_i[19:12];
  assign shifted  = {remainder_q, digits_q[22]};
  assign trial    = shifted - {1'b0, rate_i};
  assign stepping = |steps_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) done_q <= 1'b0;
    else done_q <= steps_q == 5'd1;
  end

  assign cycles_valid_o = done_q;
  assign cycles_o       = digits_q;

endmodule
