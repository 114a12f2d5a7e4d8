// Code generated from tss/ghash.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// The small products of Karatsuba's method, side by side.
module uetnic_gf128_products (
  input  logic         clk_i,
  input  logic         rst_i,
  input  logic         enable_i,
  input  logic [287:0] a_i,
  input  logic [287:0] b_i,
  output logic [575:0] parts_o
);

  logic [575:0] parts_q;

  // The product of two polynomials, term by term.
  function automatic logic [63:0] carryless32(input logic [31:0] a, input logic [31:0] b);
    /*verilator no_inline_task*/
    logic [63:0] term0;
    logic [63:0] term1;
    logic [63:0] term2;
    logic [63:0] term3;
    logic [63:0] term4;
    logic [63:0] term5;
    logic [63:0] term6;
    logic [63:0] term7;
    logic [63:0] term8;
    logic [63:0] term9;
    logic [63:0] term10;
    logic [63:0] term11;
    logic [63:0] term12;
    logic [63:0] term13;
    logic [63:0] term14;
    logic [63:0] term15;
    logic [63:0] term16;
    logic [63:0] term17;
    logic [63:0] term18;
    logic [63:0] term19;
    logic [63:0] term20;
    logic [63:0] term21;
    logic [63:0] term22;
    logic [63:0] term23;
    logic [63:0] term24;
    logic [63:0] term25;
    logic [63:0] term26;
    logic [63:0] term27;
    logic [63:0] term28;
    logic [63:0] term29;
    logic [63:0] term30;
    logic [63:0] term31;
    term0       = {32'd0, b & {32{a[0]}}};
    term1       = {32'd0, b & {32{a[1]}}} << 1;
    term2       = {32'd0, b & {32{a[2]}}} << 2;
    term3       = {32'd0, b & {32{a[3]}}} << 3;
    term4       = {32'd0, b & {32{a[4]}}} << 4;
    term5       = {32'd0, b & {32{a[5]}}} << 5;
    term6       = {32'd0, b & {32{a[6]}}} << 6;
    term7       = {32'd0, b & {32{a[7]}}} << 7;
    term8       = {32'd0, b & {32{a[8]}}} << 8;
    term9       = {32'd0, b & {32{a[9]}}} << 9;
    term10      = {32'd0, b & {32{a[10]}}} << 10;
    term11      = {32'd0, b & {32{a[11]}}} << 11;
    term12      = {32'd0, b & {32{a[12]}}} << 12;
    term13      = {32'd0, b & {32{a[13]}}} << 13;
    term14      = {32'd0, b & {32{a[14]}}} << 14;
    term15      = {32'd0, b & {32{a[15]}}} << 15;
    term16      = {32'd0, b & {32{a[16]}}} << 16;
    term17      = {32'd0, b & {32{a[17]}}} << 17;
    term18      = {32'd0, b & {32{a[18]}}} << 18;
    term19      = {32'd0, b & {32{a[19]}}} << 19;
    term20      = {32'd0, b & {32{a[20]}}} << 20;
    term21      = {32'd0, b & {32{a[21]}}} << 21;
    term22      = {32'd0, b & {32{a[22]}}} << 22;
    term23      = {32'd0, b & {32{a[23]}}} << 23;
    term24      = {32'd0, b & {32{a[24]}}} << 24;
    term25      = {32'd0, b & {32{a[25]}}} << 25;
    term26      = {32'd0, b & {32{a[26]}}} << 26;
    term27      = {32'd0, b & {32{a[27]}}} << 27;
    term28      = {32'd0, b & {32{a[28]}}} << 28;
    term29      = {32'd0, b & {32{a[29]}}} << 29;
    term30      = {32'd0, b & {32{a[30]}}} << 30;
    term31      = {32'd0, b & {32{a[31]}}} << 31;
    carryless32 = term0 ^ (term1 ^ term2) ^ (term3 ^ (term4 ^ term5)) ^ (term6 ^ (term7 ^ term8) ^ (term9 ^
        (term10 ^ term11) ^ (term12 ^ (term13 ^ term14)))) ^ (term15 ^ (term16 ^ term17) ^ (term18 ^ (term19 ^
        term20) ^ (term21 ^ (term22 ^ term23))) ^ (term24 ^ (term25 ^ term26) ^ (term27 ^ (term28 ^ term29) ^
        (term30 ^ term31))));
  endfunction

  always_ff @(posedge clk_i) begin
    if (enable_i) parts_q <= {carryless32(a_i[287:256], b_i[287:256]), carryless32(a_i[255:224],
        b_i[255:224]), carryless32(a_i[223:192], b_i[223:192]), carryless32(a_i[191:160], b_i[191:160]),
        carryless32(a_i[159:128], b_i[159:128]), carryless32(a_i[127:96], b_i[127:96]),
        carryless32(a_i[95:64], b_i[95:64]), carryless32(a_i[63:32], b_i[63:32]), carryless32(a_i[31:0],
        b_i[31:0])};
  end

  assign parts_o = parts_q;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{rst_i};

endmodule
