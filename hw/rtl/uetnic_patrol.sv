// Code generated from cells/patrol.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Visits a table's entries in rounds, with a pause after each, for as long as any is in use.
module uetnic_patrol (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic [55:0] now_i,
  input  logic [31:0] period_i,
  input  logic        used_valid_i,
  input  logic [9:0]  used_i,
  output logic        visit_valid_o,
  output logic [9:0]  visit_o,
  input  logic        visit_ready_i,
  output logic        started_o,
  output logic        alarm_valid_o,
  output logic [55:0] alarm_o,
  output logic        busy_o
);

  logic [9:0]  seen_q;
  logic        seen_valid_q;
  logic        wanted_q;
  logic        walking_q;
  logic [9:0]  at_q;
  logic [9:0]  highest_q;
  logic [55:0] next_round_q;
  logic        pausing;
  logic        starts;
  logic        visit_ready;
  logic        started_q;
  logic        busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (used_valid_i) seen_q <= used_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) seen_valid_q <= 1'b0;
    else seen_valid_q <= used_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) wanted_q <= 1'b0;
    else if (seen_valid_q) wanted_q <= 1'b1;
    else if (starts) wanted_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) walking_q <= 1'b0;
    else if (starts) walking_q <= 1'b1;
    else if (walking_q && visit_ready && (at_q == highest_q)) walking_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) at_q <= 10'd0;
    else if (!walking_q) at_q <= 10'd0;
    else if (walking_q && visit_ready) at_q <= at_q + 10'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) highest_q <= 10'd0;
    else if (seen_valid_q && (seen_q > highest_q)) highest_q <= seen_q;
  end

  always_ff @(posedge clk_i) begin
    if (walking_q || (seen_valid_q && !wanted_q)) next_round_q <= now_i + {24'd0, period_i};
  end

  assign pausing       = wanted_q && !walking_q;
  assign starts        = pausing && (now_i >= next_round_q);
  assign visit_ready   = visit_ready_i;
  assign visit_valid_o = walking_q;
  assign visit_o       = at_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) started_q <= 1'b0;
    else started_q <= starts;
  end

  assign started_o     = started_q;
  assign alarm_valid_o = pausing;
  assign alarm_o       = next_round_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= walking_q || seen_valid_q;
  end

  assign busy_o = busy_tap_q;

`ifndef SYNTHESIS
  logic visit_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) visit_waited_q <= 1'b0;
    else visit_waited_q <= walking_q && !visit_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!visit_waited_q || walking_q)
        else $error("%m: visit was withdrawn before it was taken");
    end
  end
`endif

endmodule
