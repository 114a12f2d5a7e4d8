// Code generated from tss/ghash.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Horner's rule in GF(2^128), several blocks at a time: for k blocks, y = y H^k + x[0] H^(k-1) + ... +
// x[k-1]. The last block needs no multiplier, so there is one for each lane, and only that of y is in a loop.
module uetnic_ghash (
  input  logic         clk_i,
  input  logic         rst_i,
  input  logic         batch_valid_i,
  input  logic         first_i,
  input  logic [2:0]   count_i,
  // A cycle after the rest of the batch.
  input  logic [511:0] blocks_i,
  input  logic [127:0] h1_i,
  input  logic [127:0] h2_i,
  input  logic [127:0] h3_i,
  input  logic [127:0] h4_i,
  output logic [127:0] y_o
);

  logic [127:0] early_scale_q;
  logic         early_scale_valid_q;
  logic [127:0] last_lane_q;
  logic [127:0] factor0_q;
  logic [127:0] lane0_result;
  logic [127:0] factor1_q;
  logic [127:0] lane1_result;
  logic [127:0] factor2_q;
  logic [127:0] lane2_result;
  logic [127:0] scale_q;
  logic         scale_valid_q;
  logic [127:0] y;
  logic [127:0] terms;
  logic [127:0] loop_result;

  always_ff @(posedge clk_i) begin
    if (batch_valid_i) early_scale_q <= first_i ? 128'd0 : count_i[2] ? h4_i : count_i[1] ? (count_i[0] ? h3_i
        : h2_i) : count_i[0] ? h1_i : 128'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) early_scale_valid_q <= 1'b0;
    else early_scale_valid_q <= batch_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (early_scale_valid_q) last_lane_q <= blocks_i[511:384];
  end

  always_ff @(posedge clk_i) begin
    if (batch_valid_i) factor0_q <= count_i[2] ? h3_i : count_i[1] ? (count_i[0] ? h2_i : h1_i) : 128'd1;
  end

  always_ff @(posedge clk_i) begin
    if (batch_valid_i) factor1_q <= count_i[2] ? h2_i : count_i[1] ? (count_i[0] ? h1_i : 128'd1) : 128'd1;
  end

  always_ff @(posedge clk_i) begin
    if (batch_valid_i) factor2_q <= count_i[2] ? h1_i : 128'd1;
  end

  always_ff @(posedge clk_i) begin
    if (early_scale_valid_q) scale_q <= early_scale_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) scale_valid_q <= 1'b0;
    else scale_valid_q <= early_scale_valid_q;
  end

  assign y     = loop_result;
  assign terms = last_lane_q ^ lane0_result ^ (lane1_result ^ lane2_result);
  assign y_o   = y;

  uetnic_gf128_multiply_add u_lane0 (
    .clk_i    (clk_i),
    .rst_i    (rst_i),
    .enable_i (early_scale_valid_q),
    .a_i      (blocks_i[127:0]),
    .b_i      (factor0_q),
    .c_i      (128'd0),
    .result_o (lane0_result)
  );

  uetnic_gf128_multiply_add u_lane1 (
    .clk_i    (clk_i),
    .rst_i    (rst_i),
    .enable_i (early_scale_valid_q),
    .a_i      (blocks_i[255:128]),
    .b_i      (factor1_q),
    .c_i      (128'd0),
    .result_o (lane1_result)
  );

  uetnic_gf128_multiply_add u_lane2 (
    .clk_i    (clk_i),
    .rst_i    (rst_i),
    .enable_i (early_scale_valid_q),
    .a_i      (blocks_i[383:256]),
    .b_i      (factor2_q),
    .c_i      (128'd0),
    .result_o (lane2_result)
  );

  uetnic_gf128_multiply_add u_loop (
    .clk_i    (clk_i),
    .rst_i    (rst_i),
    .enable_i (scale_valid_q),
    .a_i      (y),
    .b_i      (scale_q),
    .c_i      (terms),
    .result_o (loop_result)
  );

endmodule
