// Code generated from csr/idle.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Says when a simulator must clock the core again: a few cycles before the next alarm, since registered
// copies of the time are stale just after a jump.
module uetnic_deadline (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        alarm_valid_i,
  input  logic [55:0] alarm_i,
  input  logic [55:0] now_i,
  output logic [47:0] cycle_o,
  output logic        near_o
);

  logic [55:0] due_q;
  logic        due_valid_q;
  logic        near_q;

  always_ff @(posedge clk_i) begin
    if (alarm_valid_i) due_q <= alarm_i - 56'd4;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) due_valid_q <= 1'b0;
    else due_valid_q <= alarm_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) near_q <= 1'b0;
    else near_q <= due_valid_q && !(1'((now_i - due_q) >> 55));
  end

  assign cycle_o = due_valid_q ? due_q[47:0] : 48'hffffffffffff;
  assign near_o  = near_q;

endmodule
