// Code generated from csr/idle.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Reports idle once nothing has been active for several cycles in a row.
module uetnic_idle (
  input  logic clk_i,
  input  logic rst_i,
  input  logic active_i,
  output logic now_o
);

  // Bit n: no activity in the last n+1 cycles.
  logic [11:0] calm_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) calm_q <= 12'd0;
    else if (active_i) calm_q <= 12'd0;
    else calm_q <= {calm_q[10:0], 1'b1};
  end

  assign now_o = calm_q[11];

endmodule
