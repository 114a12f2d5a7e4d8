// Code generated from dma/channel.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Lets the users of a channel issue descriptors in turn.
module uetnic_dma_turns (
  input  logic                         clk_i,
  input  logic                         rst_i,
  input  logic                         in0_valid_i,
  input  uetnic_pkg::descriptor_w110_t in0_i,
  output logic                         in0_ready_o,
  input  logic                         in1_valid_i,
  input  uetnic_pkg::descriptor_w110_t in1_i,
  output logic                         in1_ready_o,
  input  logic                         in2_valid_i,
  input  uetnic_pkg::descriptor_w110_t in2_i,
  output logic                         in2_ready_o,
  output logic                         out_valid_o,
  output uetnic_pkg::descriptor_w110_t out_o,
  input  logic                         out_ready_i
);

  // Who was served last.
  logic [1:0] last_q;
  logic       in0_ready;
  logic       in1_ready;
  logic       in2_ready;
  logic [1:0] chosen;
  logic       merged_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) last_q <= 2'd0;
    else if ((|{in2_valid_i, in1_valid_i, in0_valid_i}) && merged_ready) last_q <= chosen;
  end

  assign in0_ready    = merged_ready && (chosen == 2'd0);
  assign in0_ready_o  = in0_ready;
  assign in1_ready    = merged_ready && (chosen == 2'd1);
  assign in1_ready_o  = in1_ready;
  assign in2_ready    = merged_ready && (chosen == 2'd2);
  assign in2_ready_o  = in2_ready;
  assign chosen       = last_q[1] ? (in0_valid_i ? 2'd0 : in1_valid_i ? 2'd1 : 2'd2) : last_q[0] ?
      (in2_valid_i ? 2'd2 : in0_valid_i ? 2'd0 : 2'd1) : in1_valid_i ? 2'd1 : in2_valid_i ? 2'd2 : 2'd0;
  assign merged_ready = out_ready_i;
  assign out_valid_o  = |{in2_valid_i, in1_valid_i, in0_valid_i};
  assign out_o        = chosen[1] ? in2_i : chosen[0] ? in1_i : in0_i;

`ifndef SYNTHESIS
  logic out_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) out_waited_q <= 1'b0;
    else out_waited_q <= (|{in2_valid_i, in1_valid_i, in0_valid_i}) && !merged_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!out_waited_q || (|{in2_valid_i, in1_valid_i, in0_valid_i}))
        else $error("%m: out was withdrawn before it was taken");
    end
  end
`endif

endmodule
