// Code generated from tss/gcm.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// A fixed delay. Only the valid bits move; the items wait in RAM.
module uetnic_gcm_data_delay (
  input  logic         clk_i,
  input  logic         rst_i,
  input  logic         in_valid_i,
  input  logic [511:0] in_i,
  output logic         out_valid_o,
  output logic [511:0] out_o,
  output logic         busy_o
);

  logic [14:0]  valid_q;
  logic [3:0]   items_write_q;
  logic [3:0]   items_read_q;
  logic [511:0] items_oldest_q;
  logic         busy_tap_q;

  (* ram_style = "distributed" *) logic [511:0] items [16];

  always_ff @(posedge clk_i) begin
    if (rst_i) valid_q <= 15'd0;
    else valid_q <= {valid_q[13:0], in_valid_i};
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) items_write_q <= 4'd0;
    else if (in_valid_i) items_write_q <= items_write_q + 4'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) items_read_q <= 4'd0;
    else if (valid_q[13]) items_read_q <= items_read_q + 4'd1;
  end

  always_ff @(posedge clk_i) begin
    if (valid_q[13]) items_oldest_q <= items[items_read_q];
  end

  assign out_valid_o = valid_q[14];
  assign out_o       = items_oldest_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= |valid_q;
  end

  assign busy_o = busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (in_valid_i) items[items_write_q] <= in_i;
  end

`ifndef SYNTHESIS
  logic [4:0] items_level_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) items_level_q <= 5'd0;
    else if (in_valid_i ^ valid_q[13]) items_level_q <= (in_valid_i ^ valid_q[13]) ? (in_valid_i ?
        (items_level_q + 5'd1) : (items_level_q - 5'd1)) : items_level_q;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(in_valid_i && !valid_q[13] && (items_level_q >= 5'd16)))
        else $error("%m: the ring of items overflowed");
    end
  end
`endif

endmodule
