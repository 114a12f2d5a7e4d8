// Code generated from tss/aes.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// An early round of AES-256, and the next step of the key schedule. The lanes' counter blocks still agree in
// many bytes, so the state is lane 0's block and then only the bytes in which each other lane may differ.
module uetnic_aes_round1 (
  input  logic         clk_i,
  input  logic         rst_i,
  input  logic         state_valid_i,
  input  logic [175:0] state_i,
  // The round keys are new.
  input  logic         keys_valid_i,
  // The previous round's key in the low half, and this one's in the high.
  input  logic [255:0] keys_i,
  output logic         state_valid_o,
  output logic [319:0] state_o,
  input  logic [7:0]   round_constant_i,
  output logic         keys_valid_o,
  output logic [255:0] keys_o
);

  logic [319:0] state_q;
  logic         state_valid_q;
  logic [255:0] keys_q;
  logic         keys_valid_q;

  localparam logic [2047:0] sbox_bits = {
    256'h16bb54b00f2d99416842e6bf0d89a18cdf2855cee9871e9b948ed9691198f8e1,
    256'h9e1dc186b95735610ef6034866b53e708a8bbd4b1f74dde8c6b4a61c2e2578ba,
    256'h8ae7a65eaf4566ca94ed58d6d37c8e779e4959162acd3c25c2406490a3a32e0,
    256'hdb0b5ede14b8ee4688902a22dc4f816073195d643d7ea7c41744975fec130ccd,
    256'hd2f3ff1021dab6bcf5389d928f40a351a89f3c507f02f94585334d43fbaaefd0,
    256'hcf584c4a39becb6a5bb1fc20ed00d153842fe329b3d63b52a05a6e1b1a2c8309,
    256'h75b227ebe28012079a059618c323c7041531d871f1e5a534ccf73f362693fdb7,
    256'hc072a49cafa2d4adf04759fa7dc982ca76abd7fe2b670130c56f6bf27b777c63};
  (* rom_style = "logic" *) logic [7:0] sbox [256];
  initial for (int i = 0; i < 256; i++) sbox[i] = sbox_bits[8*i +: 8];

  // MixColumns on one column, whose row 0 is in the low byte.
  function automatic logic [31:0] mix(input logic [31:0] rows);
    logic [31:0] rotated;
    logic [31:0] pairs;
    logic [31:0] carries;
    logic [31:0] doubled;
    rotated = {rows[7:0], rows[31:8]};
    pairs   = rows ^ rotated;
    carries = (pairs >> 7) & 32'h1010101;
    doubled = ((pairs & 32'h7f7f7f7f) << 1) ^ carries ^ (carries << 1) ^ (carries << 3) ^ (carries << 4);
    mix     = doubled ^ rotated ^ {pairs[15:0], pairs[31:16]};
  endfunction

  // One column of the round's result, before the key. ShiftRows is the caller's choice of bytes.
  function automatic logic [31:0] column(input logic [7:0] row0, input logic [7:0] row1, input logic [7:0]
      row2, input logic [7:0] row3);
    column = mix({sbox[row3], sbox[row2], sbox[row1], sbox[row0]});
  endfunction

  // A round key from the one two rounds before and a substituted word.
  function automatic logic [127:0] expand(input logic [127:0] older, input logic [31:0] substituted);
    logic [31:0] word0;
    logic [31:0] word1;
    logic [31:0] word2;
    logic [31:0] word3;
    word0  = substituted ^ older[31:0];
    word1  = word0 ^ older[63:32];
    word2  = word1 ^ older[95:64];
    word3  = word2 ^ older[127:96];
    expand = {word3, word2, word1, word0};
  endfunction

  always_ff @(posedge clk_i) begin
    if (state_valid_i) state_q <= {column(state_i[39:32], state_i[79:72], state_i[167:160], state_i[31:24]) ^
        keys_i[191:160], column(state_i[7:0], state_i[47:40], state_i[87:80], state_i[175:168]) ^
        keys_i[159:128], column(state_i[39:32], state_i[79:72], state_i[151:144], state_i[31:24]) ^
        keys_i[191:160], column(state_i[7:0], state_i[47:40], state_i[87:80], state_i[159:152]) ^
        keys_i[159:128], column(state_i[39:32], state_i[79:72], state_i[135:128], state_i[31:24]) ^
        keys_i[191:160], column(state_i[7:0], state_i[47:40], state_i[87:80], state_i[143:136]) ^
        keys_i[159:128], column(state_i[103:96], state_i[15:8], state_i[55:48], state_i[95:88]) ^
        keys_i[255:224], column(state_i[71:64], state_i[111:104], state_i[23:16], state_i[63:56]) ^
        keys_i[223:192], column(state_i[39:32], state_i[79:72], state_i[119:112], state_i[31:24]) ^
        keys_i[191:160], column(state_i[7:0], state_i[47:40], state_i[87:80], state_i[127:120]) ^
        keys_i[159:128]};
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) state_valid_q <= 1'b0;
    else state_valid_q <= state_valid_i;
  end

  assign state_valid_o = state_valid_q;
  assign state_o       = state_q;

  always_ff @(posedge clk_i) begin
    if (keys_valid_i) keys_q <= {expand(keys_i[127:0], {sbox[keys_i[231:224]], sbox[keys_i[255:248]],
        sbox[keys_i[247:240]], sbox[keys_i[239:232]] ^ round_constant_i}), keys_i[255:128]};
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) keys_valid_q <= 1'b0;
    else keys_valid_q <= keys_valid_i;
  end

  assign keys_valid_o = keys_valid_q;
  assign keys_o       = keys_q;

endmodule
