// Code generated from ses/supply.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Counts the free trackers. The fewer there are, the fewer a PDC may hold, so PDCs whose peers have stalled
// or died leave some for the others.
module uetnic_ration (
  input  logic                clk_i,
  input  logic                rst_i,
  input  logic                freed_i,
  input  logic                taken_i,
  output uetnic_pkg::supply_t supply_o
);

  logic [11:0]         free_q;
  uetnic_pkg::supply_t supply_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) free_q <= 12'd2048;
    else free_q <= (freed_i ^ taken_i) ? (freed_i ? (free_q + 12'd1) : (free_q - 12'd1)) : free_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) supply_q <= 4'd0;
    else begin
      supply_q.low      <= !(|free_q[11:10]);
      supply_q.scarce   <= !(|free_q[11:9]);
      supply_q.meagre   <= !(|free_q[11:8]);
      supply_q.reserved <= !(|free_q[11:7]);
    end
  end

  assign supply_o = supply_q;

endmodule
