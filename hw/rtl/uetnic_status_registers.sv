// Code generated from csr/registers.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// The registers that say what the card is and how it fares.
module uetnic_status_registers (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        read_valid_i,
  input  logic [23:0] read_i,
  input  logic        key_miss_valid_i,
  input  logic [95:0] key_miss_i,
  input  logic        ready_i,
  input  logic        loading_i,
  output logic [31:0] answer_o
);

  logic [31:0] status;
  logic [95:0] key_miss_q;
  // Zero unless the read was of a register here.
  logic [31:0] answer_q;

  assign status = {30'd0, loading_i, ready_i};

  always_ff @(posedge clk_i) begin
    if (rst_i) key_miss_q <= 96'd0;
    else if (!ready_i) key_miss_q <= 96'd0;
    else if (key_miss_valid_i) key_miss_q <= key_miss_i;
  end

  always_ff @(posedge clk_i) begin
    if (read_valid_i) answer_q <= (({read_i[23:6], 6'd0} == uetnic_pkg::InfoOffset) ? (read_i[5] ? (read_i[4]
        ? (read_i[3] ? 32'd0 : read_i[2] ? 32'd16 : 32'd1024) : read_i[3] ? (read_i[2] ? 32'd1024 : 32'd4096)
        : read_i[2] ? 32'd16 : 32'd1024) : read_i[4] ? (read_i[3] ? (read_i[2] ? 32'd2048 : 32'd256) :
        read_i[2] ? 32'd2048 : 32'd1024) : read_i[3] ? (read_i[2] ? 32'hfa0200 : 32'h1ffff) : read_i[2] ?
        32'd1 : 32'h4e544555) : 32'd0) | ((read_i == uetnic_pkg::StatusOffset) ? status : 32'd0) |
        (({read_i[23:4], 4'd0} == uetnic_pkg::KeyMissOffset) ? (read_i[3] ? (read_i[2] ? 32'd0 :
        key_miss_q[95:64]) : read_i[2] ? key_miss_q[63:32] : key_miss_q[31:0]) : 32'd0);
  end

  assign answer_o = answer_q;

endmodule
