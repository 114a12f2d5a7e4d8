// Code generated from spray/slots.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// The generation of each slot of each context, and whose turn it is. Clearing all slots after reset would
// take too long, so each is cleared in its first turn.
module uetnic_spray_slots (
  input  logic                   clk_i,
  input  logic                   rst_i,
  input  logic                   pick_valid_i,
  input  logic [10:0]            pick_i,
  input  logic                   passed_i,
  input  logic                   move_valid_i,
  input  uetnic_pkg::route_w21_t move_i,
  output logic                   route_valid_o,
  output uetnic_pkg::route_w21_t route_o,
  output logic                   clearing_o
);

  uetnic_pkg::cursor_t found_q;
  logic [10:0]         reading_q;
  logic                reading_valid_q;
  logic [3:0]          stored_q;
  uetnic_pkg::cursor_t at_q;
  logic [10:0]         turn_q;
  logic                turn_valid_q;
  logic [11:0]         sweep_q;
  logic                clears_q;
  logic                clearing_tap_q;

  (* ram_style = "block" *) logic [6:0] cursors [2048];

  (* ram_style = "block" *) logic [3:0] generations [131072];

  always_ff @(posedge clk_i) begin
    if (pick_valid_i) found_q <= cursors[pick_i];
  end

  always_ff @(posedge clk_i) begin
    if (pick_valid_i) reading_q <= pick_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) reading_valid_q <= 1'b0;
    else reading_valid_q <= pick_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (reading_valid_q) stored_q <= generations[{reading_q, found_q.slot}];
  end

  always_ff @(posedge clk_i) begin
    if (reading_valid_q) at_q <= found_q;
  end

  always_ff @(posedge clk_i) begin
    if (reading_valid_q) turn_q <= reading_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) turn_valid_q <= 1'b0;
    else turn_valid_q <= reading_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) sweep_q <= 12'd0;
    else if (!sweep_q[11]) sweep_q <= sweep_q + 12'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) clears_q <= 1'b0;
    else clears_q <= turn_valid_q && !at_q.lapped;
  end

  assign route_valid_o           = turn_valid_q;
  assign route_o.context_        = turn_q;
  assign route_o.path.generation = at_q.lapped ? stored_q : 4'd0;
  assign route_o.path.slot       = at_q.slot;

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= !sweep_q[11];
  end

  assign clearing_o = clearing_tap_q;

  always_ff @(posedge clk_i) begin
    if (!sweep_q[11] || (turn_valid_q && !passed_i)) cursors[!sweep_q[11] ? sweep_q[10:0] : turn_q] <=
        {!sweep_q[11] ? 1'b0 : (at_q.lapped || (&at_q.slot)), !sweep_q[11] ? 6'd0 : (at_q.slot + 6'd1)};
  end

  always_ff @(posedge clk_i) begin
    if (clears_q || move_valid_i) generations[clears_q ? {turn_q, at_q.slot} : {move_i.context_,
        move_i.path.slot}] <= !clears_q ? (move_i.path.generation + 4'd1) : 4'd0;
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(clears_q && move_valid_i))
        else $error("%m: a move came in a pick's cycle");
    end
  end
`endif

endmodule
