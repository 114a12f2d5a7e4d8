// Code generated from tss/gcm.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// The powers of each key's H. They would let anyone forge, so reset wipes them.
module uetnic_gcm_encrypt_powers (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        read_valid_i,
  input  logic [3:0]                  read_i,
  input  logic                        write_valid_i,
  input  uetnic_pkg::new_power_w134_t write_i,
  output logic [127:0]                h1_o,
  output logic [127:0]                h2_o,
  output logic [127:0]                h3_o,
  output logic [127:0]                h4_o,
  output logic                        clearing_o
);

  logic [4:0]   sweep_q;
  logic [3:0]   index;
  logic [127:0] value;
  logic [127:0] h1_q;
  logic [127:0] h2_q;
  logic [127:0] h3_q;
  logic [127:0] h4_q;
  logic         clearing_tap_q;

  (* ram_style = "distributed" *) logic [127:0] h1_table [16];

  (* ram_style = "distributed" *) logic [127:0] h2_table [16];

  (* ram_style = "distributed" *) logic [127:0] h3_table [16];

  (* ram_style = "distributed" *) logic [127:0] h4_table [16];

  always_ff @(posedge clk_i) begin
    if (rst_i) sweep_q <= 5'd0;
    else if (!sweep_q[4]) sweep_q <= sweep_q + 5'd1;
  end

  assign index = !sweep_q[4] ? sweep_q[3:0] : write_i.index;
  assign value = !sweep_q[4] ? 128'd0 : write_i.value;

  always_ff @(posedge clk_i) begin
    if (read_valid_i) h1_q <= h1_table[read_i];
  end

  assign h1_o = h1_q;

  always_ff @(posedge clk_i) begin
    if (read_valid_i) h2_q <= h2_table[read_i];
  end

  assign h2_o = h2_q;

  always_ff @(posedge clk_i) begin
    if (read_valid_i) h3_q <= h3_table[read_i];
  end

  assign h3_o = h3_q;

  always_ff @(posedge clk_i) begin
    if (read_valid_i) h4_q <= h4_table[read_i];
  end

  assign h4_o = h4_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= !sweep_q[4];
  end

  assign clearing_o = clearing_tap_q;

  always_ff @(posedge clk_i) begin
    if (!sweep_q[4] || (write_valid_i && (write_i.power == 2'd0))) h1_table[index] <= value;
  end

  always_ff @(posedge clk_i) begin
    if (!sweep_q[4] || (write_valid_i && (write_i.power == 2'd1))) h2_table[index] <= value;
  end

  always_ff @(posedge clk_i) begin
    if (!sweep_q[4] || (write_valid_i && (write_i.power == 2'd2))) h3_table[index] <= value;
  end

  always_ff @(posedge clk_i) begin
    if (!sweep_q[4] || (write_valid_i && (write_i.power == 2'd3))) h4_table[index] <= value;
  end

endmodule
