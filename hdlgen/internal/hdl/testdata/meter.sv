// ---- demo_pkg.sv
// Code generated from the generators' types and constants. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

package demo_pkg;


  typedef struct packed {
    logic        urgent;
    logic [13:0] length; // In bytes.
  } request_t;

endpackage
// ---- demo_meter.sv
// Code generated from hdl/example_test.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Holds back all but urgent requests once the limit is spent.
module demo_meter (
  input  logic               clk_i,
  input  logic               rst_i,
  input  logic               in_valid_i,
  input  demo_pkg::request_t in_i,
  output logic               in_ready_o,
  output logic               out_valid_o,
  output demo_pkg::request_t out_o,
  input  logic               out_ready_i
);

  logic        in_ready;
  // Bytes let through.
  logic [23:0] spent_q;
  logic        open;
  logic        passed_ready;

  assign in_ready   = passed_ready && open;
  assign in_ready_o = in_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) spent_q <= 24'd0;
    else if (in_valid_i && open && passed_ready) spent_q <= spent_q + {10'd0, in_i.length};
  end

  assign open         = in_i.urgent || (spent_q < 24'd4096);
  assign passed_ready = out_ready_i;
  assign out_valid_o  = in_valid_i && open;
  assign out_o        = in_i;

`ifndef SYNTHESIS
  logic out_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) out_waited_q <= 1'b0;
    else out_waited_q <= in_valid_i && open && !passed_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!out_waited_q || (in_valid_i && open))
        else $error("%m: out was withdrawn before it was taken");
    end
  end
`endif

endmodule
// ---- demo_top.sv
// Code generated from hdl/example_test.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

module demo_top (
  input  logic               clk_i,
  input  logic               rst_i,
  input  logic               in_valid_i,
  input  demo_pkg::request_t in_i,
  output logic               in_ready_o,
  output logic               out_valid_o,
  output demo_pkg::request_t out_o,
  input  logic               out_ready_i
);

  logic               in_ready;
  logic               a_in_ready;
  logic               a_out_valid;
  demo_pkg::request_t a_out;
  logic               a_out_ready;

  assign in_ready    = a_in_ready;
  assign in_ready_o  = in_ready;
  assign a_out_ready = out_ready_i;
  assign out_valid_o = a_out_valid;
  assign out_o       = a_out;

  demo_meter u_a (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (in_valid_i),
    .in_i        (in_i),
    .in_ready_o  (a_in_ready),
    .out_valid_o (a_out_valid),
    .out_o       (a_out),
    .out_ready_i (a_out_ready)
  );

endmodule
