// Code generated from receiver/admit.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Counts the packets of read data that the card owes its peers.
module uetnic_pds_response_slots (
  input  logic clk_i,
  input  logic rst_i,
  input  logic taken_i,
  input  logic served_i,
  output logic free_o
);

  logic [11:0] owed_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) owed_q <= 12'd0;
    else if (taken_i || served_i) owed_q <= (taken_i ^ served_i) ? (taken_i ? (owed_q + 12'd1) : (owed_q -
        12'd1)) : owed_q;
  end

  assign free_o = !owed_q[11];

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!served_i || (|owed_q))
        else $error("%m: a response slot was returned that had not been taken");
    end
  end
`endif

endmodule
