// Code generated from cms/scheduler.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Whether the packet after a granted one will have to wait, and for how long.
module uetnic_scheduler_advice (
  input  logic                            clk_i,
  input  logic                            rst_i,
  input  uetnic_pkg::congestion_context_t context_i,
  input  logic [13:0]                     full_packet_i,
  input  logic [23:0]                     usual_window_i,
  output uetnic_pkg::advice_t             advice_o
);

  logic [23:0] narrow_window_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) narrow_window_q <= 24'd0;
    else narrow_window_q <= usual_window_i - (usual_window_i >> 2);
  end

  assign advice_o.stalls  = (|context_i.limits.byte_time) || (((context_i.in_flight + {11'd0, full_packet_i})
      > {1'b0, context_i.limits.threshold}) && ((context_i.limits.threshold < narrow_window_q) ||
      (context_i.limits.threshold < {8'd0, full_packet_i, 2'd0}) || context_i.others));
  assign advice_o.waiting = context_i.others || ((context_i.in_flight + {11'd0, full_packet_i}) > {1'b0,
      context_i.limits.threshold});
  assign advice_o.window  = context_i.limits.threshold;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{context_i};

endmodule
