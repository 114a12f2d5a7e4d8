// Code generated from dma/channel.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Counts failed transfers. Both channels may report one in the same cycle, so each direction keeps a backlog.
module uetnic_dma_errors (
  input  logic clk_i,
  input  logic rst_i,
  input  logic ctrl_read_failed_i,
  input  logic data_read_failed_i,
  input  logic ctrl_write_failed_i,
  input  logic data_write_failed_i,
  output logic dma_read_errors_o,
  output logic busy_o,
  output logic dma_write_errors_o
);

  logic [1:0]  read_failures;
  logic [13:0] read_backlog_q;
  logic        read_owed;
  logic [1:0]  write_failures;
  logic [13:0] write_backlog_q;
  logic        write_owed;
  logic        dma_read_errors_tap_q;
  logic        busy_tap_q;
  logic        dma_write_errors_tap_q;

  assign read_failures = {1'b0, ctrl_read_failed_i} + {1'b0, data_read_failed_i};

  always_ff @(posedge clk_i) begin
    if (rst_i) read_backlog_q <= 14'd0;
    else read_backlog_q <= read_backlog_q + {12'd0, read_failures} - {13'd0, read_owed};
  end

  assign read_owed      = |read_backlog_q;
  assign write_failures = {1'b0, ctrl_write_failed_i} + {1'b0, data_write_failed_i};

  always_ff @(posedge clk_i) begin
    if (rst_i) write_backlog_q <= 14'd0;
    else write_backlog_q <= write_backlog_q + {12'd0, write_failures} - {13'd0, write_owed};
  end

  assign write_owed = |write_backlog_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) dma_read_errors_tap_q <= 1'b0;
    else dma_read_errors_tap_q <= read_owed;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= read_owed || write_owed;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) dma_write_errors_tap_q <= 1'b0;
    else dma_write_errors_tap_q <= write_owed;
  end

  assign dma_read_errors_o  = dma_read_errors_tap_q;
  assign busy_o             = busy_tap_q;
  assign dma_write_errors_o = dma_write_errors_tap_q;

endmodule
