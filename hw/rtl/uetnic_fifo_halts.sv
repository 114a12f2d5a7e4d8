// Code generated from cells/fifo.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// A first-in, first-out queue. Every output comes from a register.
module uetnic_fifo_halts (
  input  logic              clk_i,
  input  logic              rst_i,
  input  logic              in_valid_i,
  input  uetnic_pkg::halt_t in_i,
  output logic              out_valid_o,
  output uetnic_pkg::halt_t out_o,
  input  logic              out_ready_i,
  output logic              room_o,
  output logic              busy_o
);

  logic [2:0]        write_q;
  logic [2:0]        read_q;
  // Items in the RAM.
  logic [3:0]        level_q;
  logic              stored_q;
  logic              oldest_ready;
  logic              head_valid_q;
  uetnic_pkg::halt_t head_q;
  logic              head_ready;
  logic              grows;
  logic              shrinks;
  logic              room_q;
  logic              busy_tap_q;

  (* ram_style = "distributed" *) logic [11:0] items [8];

  always_ff @(posedge clk_i) begin
    if (rst_i) write_q <= 3'd0;
    else if (in_valid_i) write_q <= write_q + 3'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) read_q <= 3'd0;
    else if (stored_q && oldest_ready) read_q <= read_q + 3'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) level_q <= 4'd0;
    else if (grows) level_q <= level_q + 4'd1;
    else if (shrinks) level_q <= level_q - 4'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) stored_q <= 1'b0;
    else if (grows) stored_q <= 1'b1;
    else if (shrinks) stored_q <= !(level_q == 4'd1);
  end

  assign oldest_ready = !head_valid_q || head_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) head_valid_q <= 1'b0;
    else if (oldest_ready) head_valid_q <= stored_q;
  end

  always_ff @(posedge clk_i) begin
    if (stored_q && oldest_ready) head_q <= items[read_q];
  end

  assign head_ready = out_ready_i;
  assign grows      = in_valid_i && !(stored_q && oldest_ready);
  assign shrinks    = stored_q && oldest_ready && !in_valid_i;

  always_ff @(posedge clk_i) begin
    if (rst_i) room_q <= 1'b1;
    else if (grows && (level_q == 4'd7)) room_q <= 1'b0;
    else if (shrinks && (level_q == 4'd8)) room_q <= 1'b1;
  end

  assign out_valid_o = head_valid_q;
  assign out_o       = head_q;
  assign room_o      = room_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= stored_q || head_valid_q;
  end

  assign busy_o = busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (in_valid_i) items[write_q] <= in_i;
  end

`ifndef SYNTHESIS
  logic out_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) out_waited_q <= 1'b0;
    else out_waited_q <= head_valid_q && !head_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(in_valid_i && level_q[3]))
        else $error("%m: the queue overflowed");
      assert (!out_waited_q || head_valid_q)
        else $error("%m: out was withdrawn before it was taken");
    end
  end
`endif

endmodule
