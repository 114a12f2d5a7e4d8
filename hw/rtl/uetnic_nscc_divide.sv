// Code generated from nscc/divide.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Turns a division into a multiplication: shifts both numbers until the divisor lies between 1 and 2, and
// interpolates its reciprocal.
module uetnic_nscc_divide (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic                  in_valid_i,
  input  uetnic_pkg::division_t in_i,
  output logic [16:0]           reciprocal_o,
  output logic [33:0]           shifted_o
);

  // The divisor's highest bit.
  logic [4:0]  top_q;
  logic        top_valid_q;
  logic [16:0] mantissa_q;
  logic        mantissa_valid_q;
  logic [33:0] shifted_q;
  logic [16:0] line_start_q;
  logic [9:0]  fall_q;

  localparam logic [2175:0] starts_bits = {
    136'h80804080e06110410828cc18920e650841,
    255'h4254e14cf0b7e864b436c61d9f0fee8888448d626b914858ad8c5b8230231945,
    255'h469ee37691cf08f1747dc2416921fb91a2c924a4bc3273494454a78e56812c9f,
    255'h4b80a5ed130d1991ecceba6a4336989c09ce64676273c999f114febe828342d6,
    255'h511be8c1947ada4a9d2bf699574e5da80a54742a7215555ab8f563b2b5815c98,
    255'h579d6c0af623fb2165987ad02d6a13b60b5b87ee05b7242ba2e5d9f6f1497ad1,
    255'h5f416fe7f8181c1e4e185f10db8acbc697e3e6f241f948acb86e666738599ec8,
    255'h685b34833a6cfd4c76b15b5e4fb202da73edf5b759dbdd2e06ff0fe38e37ca4a,
    255'h73613a195d41cebbd76b97bcb9e1e1f2b97a44bd97ff07bfa22fe07bf80dffff};
  (* rom_style = "logic" *) logic [16:0] starts [128];
  initial for (int i = 0; i < 128; i++) starts[i] = starts_bits[17*i +: 17];

  localparam logic [1279:0] slopes_bits = {
    30'h10140d05,
    250'h1074250b43910449144591946d1d48122491274a52c4bd314d1364e53c4fd41,
    250'h14451d4a5355054d565655c57d63599695b5705d1775ed7e609866258d64595,
    250'h199675a1699aa6b9b36ddbb701c5725ce74dd8775e27a1ed7c9f87f6038260f,
    250'h21586e2189e2d8d23a9064893e56976659b2749ee83a2e93a72a4ab6b6afec8,
    250'h2d1b6ee5bbef9c0f0ec6324cbf3ad1b52d7b6bddf84e4b9feb7bcf2bd9fa3f8};
  (* rom_style = "logic" *) logic [9:0] slopes [128];
  initial for (int i = 0; i < 128; i++) slopes[i] = slopes_bits[10*i +: 10];

  always_ff @(posedge clk_i) begin
    if (in_valid_i) top_q <= ~{!(|{in_i.divisor[20], in_i.divisor[21], in_i.divisor[22], in_i.divisor[23],
        in_i.divisor[24], in_i.divisor[25], in_i.divisor[26], in_i.divisor[27], in_i.divisor[28], 7'd0}),
        (|{in_i.divisor[20], in_i.divisor[21], in_i.divisor[22], in_i.divisor[23], in_i.divisor[24],
        in_i.divisor[25], in_i.divisor[26], in_i.divisor[27], in_i.divisor[28], 7'd0}) ?
        {!(|{in_i.divisor[28], 7'd0}), (|{in_i.divisor[28], 7'd0}) ? {!(|4'd0), (|4'd0) ? {!(|2'd0), 1'b1} :
        {!(|2'd0), 1'b1}} : {!(|{in_i.divisor[24], in_i.divisor[25], in_i.divisor[26], in_i.divisor[27]}),
        (|{in_i.divisor[24], in_i.divisor[25], in_i.divisor[26], in_i.divisor[27]}) ? {!(|{in_i.divisor[26],
        in_i.divisor[27]}), (|{in_i.divisor[26], in_i.divisor[27]}) ? !in_i.divisor[27] : !in_i.divisor[25]} :
        {!(|{in_i.divisor[22], in_i.divisor[23]}), (|{in_i.divisor[22], in_i.divisor[23]}) ? !in_i.divisor[23]
        : !in_i.divisor[21]}}} : {!(|{in_i.divisor[12], in_i.divisor[13], in_i.divisor[14], in_i.divisor[15],
        in_i.divisor[16], in_i.divisor[17], in_i.divisor[18], in_i.divisor[19]}), (|{in_i.divisor[12],
        in_i.divisor[13], in_i.divisor[14], in_i.divisor[15], in_i.divisor[16], in_i.divisor[17],
        in_i.divisor[18], in_i.divisor[19]}) ? {!(|{in_i.divisor[16], in_i.divisor[17], in_i.divisor[18],
        in_i.divisor[19]}), (|{in_i.divisor[16], in_i.divisor[17], in_i.divisor[18], in_i.divisor[19]}) ?
        {!(|{in_i.divisor[18], in_i.divisor[19]}), (|{in_i.divisor[18], in_i.divisor[19]}) ? !in_i.divisor[19]
        : !in_i.divisor[17]} : {!(|{in_i.divisor[14], in_i.divisor[15]}), (|{in_i.divisor[14],
        in_i.divisor[15]}) ? !in_i.divisor[15] : !in_i.divisor[13]}} : {!(|{in_i.divisor[8], in_i.divisor[9],
        in_i.divisor[10], in_i.divisor[11]}), (|{in_i.divisor[8], in_i.divisor[9], in_i.divisor[10],
        in_i.divisor[11]}) ? {!(|{in_i.divisor[10], in_i.divisor[11]}), (|{in_i.divisor[10],
        in_i.divisor[11]}) ? !in_i.divisor[11] : !in_i.divisor[9]} : {!(|{in_i.divisor[6], in_i.divisor[7]}),
        (|{in_i.divisor[6], in_i.divisor[7]}) ? !in_i.divisor[7] : !in_i.divisor[5]}}}};
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) top_valid_q <= 1'b0;
    else top_valid_q <= in_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (top_valid_q) mantissa_q <= 17'({in_i.divisor, 13'd0} >> top_q);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) mantissa_valid_q <= 1'b0;
    else mantissa_valid_q <= top_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (top_valid_q) shifted_q <= {|uetnic_pkg::bits_53_33_of_54({in_i.dividend, 11'd0} >> top_q),
        uetnic_pkg::bits_32_0_of_54({in_i.dividend, 11'd0} >> top_q)};
  end

  always_ff @(posedge clk_i) begin
    if (mantissa_valid_q) line_start_q <= starts[mantissa_q[16:10]];
  end

  always_ff @(posedge clk_i) begin
    if (mantissa_valid_q) fall_q <= 10'(({10'd0, slopes[mantissa_q[16:10]]} * {10'd0, mantissa_q[9:0]}) >>
        10);
  end

  assign reciprocal_o = line_start_q - {7'd0, fall_q};
  assign shifted_o    = shifted_q;

endmodule
