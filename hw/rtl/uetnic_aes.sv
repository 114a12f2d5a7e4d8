// Code generated from tss/aes.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// AES-256 in counter mode: a round in each cycle, and a lane for each 128 bits. A new key is expanded as it
// travels beside its first blocks, so changing keys costs no time.
module uetnic_aes (
  input  logic             clk_i,
  input  logic             rst_i,
  input  logic             key_valid_i,
  input  logic [255:0]     key_i,
  input  logic             run_valid_i,
  input  uetnic_pkg::run_t run_i,
  output logic [511:0]     keystream_o
);

  logic [175:0] whitened_q;
  logic         whitened_valid_q;
  logic [255:0] first_keys_q;
  logic         first_keys_valid_q;
  logic         round1_state_valid;
  logic [319:0] round1_state;
  logic         round1_keys_valid;
  logic [255:0] round1_keys;
  logic         round2_state_valid;
  logic [511:0] round2_state;
  logic         round2_keys_valid;
  logic [255:0] round2_keys;
  logic         round3_state_valid;
  logic [511:0] round3_state;
  logic         round3_keys_valid;
  logic [255:0] round3_keys;
  logic         round4_state_valid;
  logic [511:0] round4_state;
  logic         round4_keys_valid;
  logic [255:0] round4_keys;
  logic         round5_state_valid;
  logic [511:0] round5_state;
  logic         round5_keys_valid;
  logic [255:0] round5_keys;
  logic         round6_state_valid;
  logic [511:0] round6_state;
  logic         round6_keys_valid;
  logic [255:0] round6_keys;
  logic         round7_state_valid;
  logic [511:0] round7_state;
  logic         round7_keys_valid;
  logic [255:0] round7_keys;
  logic         round8_state_valid;
  logic [511:0] round8_state;
  logic         round8_keys_valid;
  logic [255:0] round8_keys;
  logic         round9_state_valid;
  logic [511:0] round9_state;
  logic         round9_keys_valid;
  logic [255:0] round9_keys;
  logic         round10_state_valid;
  logic [511:0] round10_state;
  logic         round10_keys_valid;
  logic [255:0] round10_keys;
  logic         round11_state_valid;
  logic [511:0] round11_state;
  logic         round11_keys_valid;
  logic [255:0] round11_keys;
  logic         round12_state_valid;
  logic [511:0] round12_state;
  logic         round12_keys_valid;
  logic [255:0] round12_keys;
  logic         round13_state_valid;
  logic [511:0] round13_state;
  logic         round13_keys_valid;
  logic [255:0] round13_keys;
  logic         round14_state_valid;
  logic [511:0] round14_state;

  // A counter block plus the first round key.
  function automatic logic [127:0] whiten(input logic [95:0] iv, input logic [10:0] counter, input logic
      [127:0] round_key);
    whiten = {counter[7:0], 5'd0, counter[10:8], 16'd0, iv} ^ round_key;
  endfunction

  always_ff @(posedge clk_i) begin
    if (run_valid_i) whitened_q <= {uetnic_pkg::bits_127_112_of_128(whiten(run_i.iv, run_i.counter + 11'd3,
        key_i[127:0])), uetnic_pkg::bits_127_112_of_128(whiten(run_i.iv, run_i.counter + 11'd2,
        key_i[127:0])), uetnic_pkg::bits_127_112_of_128(whiten(run_i.iv, run_i.counter + 11'd1,
        key_i[127:0])), whiten(run_i.iv, run_i.counter, key_i[127:0])};
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) whitened_valid_q <= 1'b0;
    else whitened_valid_q <= run_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (key_valid_i) first_keys_q <= key_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) first_keys_valid_q <= 1'b0;
    else first_keys_valid_q <= key_valid_i;
  end

  assign keystream_o = round14_state;

  uetnic_aes_round1 u_round1 (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .state_valid_i    (whitened_valid_q),
    .state_i          (whitened_q),
    .keys_valid_i     (first_keys_valid_q),
    .keys_i           (first_keys_q),
    .state_valid_o    (round1_state_valid),
    .state_o          (round1_state),
    .round_constant_i (8'd1),
    .keys_valid_o     (round1_keys_valid),
    .keys_o           (round1_keys)
  );

  uetnic_aes_round2 u_round2 (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .state_valid_i (round1_state_valid),
    .state_i       (round1_state),
    .keys_valid_i  (round1_keys_valid),
    .keys_i        (round1_keys),
    .state_valid_o (round2_state_valid),
    .state_o       (round2_state),
    .keys_valid_o  (round2_keys_valid),
    .keys_o        (round2_keys)
  );

  uetnic_aes_odd_round u_round3 (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .state_valid_i    (round2_state_valid),
    .state_i          (round2_state),
    .keys_valid_i     (round2_keys_valid),
    .keys_i           (round2_keys),
    .state_valid_o    (round3_state_valid),
    .state_o          (round3_state),
    .round_constant_i (8'd2),
    .keys_valid_o     (round3_keys_valid),
    .keys_o           (round3_keys)
  );

  uetnic_aes_even_round u_round4 (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .state_valid_i (round3_state_valid),
    .state_i       (round3_state),
    .keys_valid_i  (round3_keys_valid),
    .keys_i        (round3_keys),
    .state_valid_o (round4_state_valid),
    .state_o       (round4_state),
    .keys_valid_o  (round4_keys_valid),
    .keys_o        (round4_keys)
  );

  uetnic_aes_odd_round u_round5 (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .state_valid_i    (round4_state_valid),
    .state_i          (round4_state),
    .keys_valid_i     (round4_keys_valid),
    .keys_i           (round4_keys),
    .state_valid_o    (round5_state_valid),
    .state_o          (round5_state),
    .round_constant_i (8'd4),
    .keys_valid_o     (round5_keys_valid),
    .keys_o           (round5_keys)
  );

  uetnic_aes_even_round u_round6 (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .state_valid_i (round5_state_valid),
    .state_i       (round5_state),
    .keys_valid_i  (round5_keys_valid),
    .keys_i        (round5_keys),
    .state_valid_o (round6_state_valid),
    .state_o       (round6_state),
    .keys_valid_o  (round6_keys_valid),
    .keys_o        (round6_keys)
  );

  uetnic_aes_odd_round u_round7 (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .state_valid_i    (round6_state_valid),
    .state_i          (round6_state),
    .keys_valid_i     (round6_keys_valid),
    .keys_i           (round6_keys),
    .state_valid_o    (round7_state_valid),
    .state_o          (round7_state),
    .round_constant_i (8'd8),
    .keys_valid_o     (round7_keys_valid),
    .keys_o           (round7_keys)
  );

  uetnic_aes_even_round u_round8 (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .state_valid_i (round7_state_valid),
    .state_i       (round7_state),
    .keys_valid_i  (round7_keys_valid),
    .keys_i        (round7_keys),
    .state_valid_o (round8_state_valid),
    .state_o       (round8_state),
    .keys_valid_o  (round8_keys_valid),
    .keys_o        (round8_keys)
  );

  uetnic_aes_odd_round u_round9 (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .state_valid_i    (round8_state_valid),
    .state_i          (round8_state),
    .keys_valid_i     (round8_keys_valid),
    .keys_i           (round8_keys),
    .state_valid_o    (round9_state_valid),
    .state_o          (round9_state),
    .round_constant_i (8'd16),
    .keys_valid_o     (round9_keys_valid),
    .keys_o           (round9_keys)
  );

  uetnic_aes_even_round u_round10 (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .state_valid_i (round9_state_valid),
    .state_i       (round9_state),
    .keys_valid_i  (round9_keys_valid),
    .keys_i        (round9_keys),
    .state_valid_o (round10_state_valid),
    .state_o       (round10_state),
    .keys_valid_o  (round10_keys_valid),
    .keys_o        (round10_keys)
  );

  uetnic_aes_odd_round u_round11 (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .state_valid_i    (round10_state_valid),
    .state_i          (round10_state),
    .keys_valid_i     (round10_keys_valid),
    .keys_i           (round10_keys),
    .state_valid_o    (round11_state_valid),
    .state_o          (round11_state),
    .round_constant_i (8'd32),
    .keys_valid_o     (round11_keys_valid),
    .keys_o           (round11_keys)
  );

  uetnic_aes_even_round u_round12 (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .state_valid_i (round11_state_valid),
    .state_i       (round11_state),
    .keys_valid_i  (round11_keys_valid),
    .keys_i        (round11_keys),
    .state_valid_o (round12_state_valid),
    .state_o       (round12_state),
    .keys_valid_o  (round12_keys_valid),
    .keys_o        (round12_keys)
  );

  uetnic_aes_odd_round u_round13 (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .state_valid_i    (round12_state_valid),
    .state_i          (round12_state),
    .keys_valid_i     (round12_keys_valid),
    .keys_i           (round12_keys),
    .state_valid_o    (round13_state_valid),
    .state_o          (round13_state),
    .round_constant_i (8'd64),
    .keys_valid_o     (round13_keys_valid),
    .keys_o           (round13_keys)
  );

  uetnic_aes_last_round u_round14 (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .state_valid_i (round13_state_valid),
    .state_i       (round13_state),
    .key_i         (round13_keys[255:128]),
    .state_valid_o (round14_state_valid),
    .state_o       (round14_state)
  );

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{round13_keys_valid, round13_keys, round14_state_valid};

endmodule
