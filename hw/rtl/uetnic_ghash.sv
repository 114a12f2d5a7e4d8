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
  logic [63:0]  lane0_a_sum;
  logic [31:0]  lane0_a_low_sum;
  logic [31:0]  lane0_a_high_sum;
  logic [31:0]  lane0_a_sum_sum;
  logic [63:0]  lane0_b_sum;
  logic [31:0]  lane0_b_low_sum;
  logic [31:0]  lane0_b_high_sum;
  logic [31:0]  lane0_b_sum_sum;
  logic [575:0] lane0_parts;
  logic [127:0] factor1_q;
  logic [63:0]  lane1_a_sum;
  logic [31:0]  lane1_a_low_sum;
  logic [31:0]  lane1_a_high_sum;
  logic [31:0]  lane1_a_sum_sum;
  logic [63:0]  lane1_b_sum;
  logic [31:0]  lane1_b_low_sum;
  logic [31:0]  lane1_b_high_sum;
  logic [31:0]  lane1_b_sum_sum;
  logic [575:0] lane1_parts;
  logic [127:0] factor2_q;
  logic [63:0]  lane2_a_sum;
  logic [31:0]  lane2_a_low_sum;
  logic [31:0]  lane2_a_high_sum;
  logic [31:0]  lane2_a_sum_sum;
  logic [63:0]  lane2_b_sum;
  logic [31:0]  lane2_b_low_sum;
  logic [31:0]  lane2_b_high_sum;
  logic [31:0]  lane2_b_sum_sum;
  logic [575:0] lane2_parts;
  logic [127:0] scale_q;
  logic         scale_valid_q;
  logic [127:0] y;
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

  assign lane0_a_sum      = blocks_i[63:0] ^ blocks_i[127:64];
  assign lane0_a_low_sum  = blocks_i[31:0] ^ blocks_i[63:32];
  assign lane0_a_high_sum = blocks_i[95:64] ^ blocks_i[127:96];
  assign lane0_a_sum_sum  = lane0_a_sum[31:0] ^ lane0_a_sum[63:32];
  assign lane0_b_sum      = factor0_q[63:0] ^ factor0_q[127:64];
  assign lane0_b_low_sum  = factor0_q[31:0] ^ factor0_q[63:32];
  assign lane0_b_high_sum = factor0_q[95:64] ^ factor0_q[127:96];
  assign lane0_b_sum_sum  = lane0_b_sum[31:0] ^ lane0_b_sum[63:32];

  always_ff @(posedge clk_i) begin
    if (batch_valid_i) factor1_q <= count_i[2] ? h2_i : count_i[1] ? (count_i[0] ? h1_i : 128'd1) : 128'd1;
  end

  assign lane1_a_sum      = blocks_i[191:128] ^ blocks_i[255:192];
  assign lane1_a_low_sum  = blocks_i[159:128] ^ blocks_i[191:160];
  assign lane1_a_high_sum = blocks_i[223:192] ^ blocks_i[255:224];
  assign lane1_a_sum_sum  = lane1_a_sum[31:0] ^ lane1_a_sum[63:32];
  assign lane1_b_sum      = factor1_q[63:0] ^ factor1_q[127:64];
  assign lane1_b_low_sum  = factor1_q[31:0] ^ factor1_q[63:32];
  assign lane1_b_high_sum = factor1_q[95:64] ^ factor1_q[127:96];
  assign lane1_b_sum_sum  = lane1_b_sum[31:0] ^ lane1_b_sum[63:32];

  always_ff @(posedge clk_i) begin
    if (batch_valid_i) factor2_q <= count_i[2] ? h1_i : 128'd1;
  end

  assign lane2_a_sum      = blocks_i[319:256] ^ blocks_i[383:320];
  assign lane2_a_low_sum  = blocks_i[287:256] ^ blocks_i[319:288];
  assign lane2_a_high_sum = blocks_i[351:320] ^ blocks_i[383:352];
  assign lane2_a_sum_sum  = lane2_a_sum[31:0] ^ lane2_a_sum[63:32];
  assign lane2_b_sum      = factor2_q[63:0] ^ factor2_q[127:64];
  assign lane2_b_low_sum  = factor2_q[31:0] ^ factor2_q[63:32];
  assign lane2_b_high_sum = factor2_q[95:64] ^ factor2_q[127:96];
  assign lane2_b_sum_sum  = lane2_b_sum[31:0] ^ lane2_b_sum[63:32];

  always_ff @(posedge clk_i) begin
    if (early_scale_valid_q) scale_q <= early_scale_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) scale_valid_q <= 1'b0;
    else scale_valid_q <= early_scale_valid_q;
  end

  assign y   = loop_result;
  assign y_o = y;

  uetnic_gf128_products u_lane0 (
    .clk_i    (clk_i),
    .rst_i    (rst_i),
    .enable_i (early_scale_valid_q),
    .a_i      ({lane0_a_sum_sum, lane0_a_sum, lane0_a_high_sum, blocks_i[127:64], lane0_a_low_sum,
        blocks_i[63:0]}),
    .b_i      ({lane0_b_sum_sum, lane0_b_sum, lane0_b_high_sum, factor0_q[127:64], lane0_b_low_sum,
        factor0_q[63:0]}),
    .parts_o  (lane0_parts)
  );

  uetnic_gf128_products u_lane1 (
    .clk_i    (clk_i),
    .rst_i    (rst_i),
    .enable_i (early_scale_valid_q),
    .a_i      ({lane1_a_sum_sum, lane1_a_sum, lane1_a_high_sum, blocks_i[255:192], lane1_a_low_sum,
        blocks_i[191:128]}),
    .b_i      ({lane1_b_sum_sum, lane1_b_sum, lane1_b_high_sum, factor1_q[127:64], lane1_b_low_sum,
        factor1_q[63:0]}),
    .parts_o  (lane1_parts)
  );

  uetnic_gf128_products u_lane2 (
    .clk_i    (clk_i),
    .rst_i    (rst_i),
    .enable_i (early_scale_valid_q),
    .a_i      ({lane2_a_sum_sum, lane2_a_sum, lane2_a_high_sum, blocks_i[383:320], lane2_a_low_sum,
        blocks_i[319:256]}),
    .b_i      ({lane2_b_sum_sum, lane2_b_sum, lane2_b_high_sum, factor2_q[127:64], lane2_b_low_sum,
        factor2_q[63:0]}),
    .parts_o  (lane2_parts)
  );

  uetnic_gf128_multiply_add u_loop (
    .clk_i    (clk_i),
    .rst_i    (rst_i),
    .enable_i (scale_valid_q),
    .a_i      (y),
    .b_i      (scale_q),
    .c_i      (last_lane_q),
    .parts_i  (lane0_parts ^ (lane1_parts ^ lane2_parts)),
    .result_o (loop_result)
  );

endmodule
