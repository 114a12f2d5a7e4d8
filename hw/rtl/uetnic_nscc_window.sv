// Code generated from nscc/window.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Holds the window. Every change is a product, which takes one cycle to add and one to clamp.
module uetnic_nscc_window (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  uetnic_pkg::tuning_t     tuning_i,
  input  logic [13:0]             full_packet_i,
  input  logic [4:0]              step_i,
  input  uetnic_pkg::signal_t     signal_i,
  input  logic [59:0]             product_i,
  input  logic                    fresh_i,
  input  logic                    drained_i,
  input  logic [23:0]             ceiling_i,
  input  logic [23:0]             inflight_i,
  input  logic [25:0]             elapsed_i,
  input  uetnic_pkg::verdict_w3_t verdict_i,
  input  logic [23:0]             achieved_i,
  input  uetnic_pkg::plan_t       plan_i,
  output logic [23:0]             before_o,
  output logic [31:0]             window_o,
  output logic [23:0]             greatest_o,
  output logic                    changed_o
);

  uetnic_pkg::window_state_w57_t stored_q;
  uetnic_pkg::window_state_w57_t old_q;
  // What the base round trip allows, as a tally.
  logic [24:0]                   allowed_q;
  logic [23:0]                   greatest_q;
  // The ceiling is below a full packet.
  logic                          pinned_q;
  logic                          adds;
  logic                          down;
  logic                          counts;
  logic [31:0]                   window_q;
  // Signed.
  logic [34:0]                   sum_q;
  logic                          clamps_q;

  (* ram_style = "block" *) logic [56:0] contexts [2048];

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepRead) stored_q <= contexts[signal_i.context_];
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepLoad) begin
      old_q.window <= fresh_i ? {ceiling_i, 8'd0} : stored_q.window;
      old_q.saving <= fresh_i ? 1'b0 : stored_q.saving;
      old_q.saved  <= fresh_i ? 24'd0 : stored_q.saved;
    end
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepBound) allowed_q <= ({|product_i[59:28], product_i[27:4]} > {11'd0,
        full_packet_i}) ? {|product_i[59:28], product_i[27:4]} : {11'd0, full_packet_i};
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepWeigh) greatest_q <= (allowed_q < {1'b0, ceiling_i}) ? allowed_q[23:0] :
        ceiling_i;
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepWeigh) pinned_q <= ceiling_i < {10'd0, full_packet_i};
  end

  assign adds   = (step_i == uetnic_pkg::NsccStepApply) || (step_i == uetnic_pkg::NsccStepDecrease) || (step_i
      == uetnic_pkg::NsccStepEta) || (step_i == uetnic_pkg::NsccStepIncrease);
  assign down   = (step_i == uetnic_pkg::NsccStepDecrease) || ((step_i == uetnic_pkg::NsccStepApply) &&
      !plan_i.fast);
  assign counts = (step_i == uetnic_pkg::NsccStepApply) ? (plan_i.fast || verdict_i.cuts ||
      ((|signal_i.penalty) && !verdict_i.fires)) : (step_i == uetnic_pkg::NsccStepEta) ? plan_i.eta : 1'b1;

  always_ff @(posedge clk_i) begin
    if (clamps_q) window_q <= (pinned_q || (!sum_q[34] && (sum_q[33:8] >= {2'd0, greatest_q}))) ? {greatest_q,
        8'd0} : (sum_q[34] || (sum_q[33:8] < {12'd0, full_packet_i})) ? {10'd0, full_packet_i, 8'd0} :
        sum_q[31:0];
    else if (step_i == uetnic_pkg::NsccStepMeasure) window_q <= ((|signal_i.penalty) && (inflight_i <=
        old_q.window[31:8])) ? {inflight_i, 8'd0} : (signal_i.restore && !(|signal_i.penalty) && old_q.saving)
        ? {old_q.saved, 8'd0} : old_q.window;
    else if ((step_i == uetnic_pkg::NsccStepReact) && verdict_i.fires) window_q <= {achieved_i, 8'd0};
  end

  always_ff @(posedge clk_i) begin
    if (adds) sum_q <= 35'(({3'd0, window_q, down} + {{2'd0, counts ? {|product_i[59:46], product_i[45:14]} :
        33'd0} ^ {35{down}}, down}) >> 1);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) clamps_q <= 1'b0;
    else clamps_q <= adds;
  end

  assign before_o   = old_q.window[31:8];
  assign window_o   = window_q;
  assign greatest_o = greatest_q;
  assign changed_o  = window_q[31:8] != old_q.window[31:8];

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepCommit) contexts[signal_i.context_] <= {window_q, (|signal_i.penalty) ||
        (old_q.saving && !signal_i.restore), old_q.saving ? old_q.saved : old_q.window[31:8]};
  end

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{tuning_i, signal_i, product_i, drained_i, elapsed_i, verdict_i, plan_i};

endmodule
