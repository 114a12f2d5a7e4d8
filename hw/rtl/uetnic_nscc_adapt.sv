// Code generated from nscc/adapt.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Quick adapt: after a trim or a very long delay, a period that delivered less than a set part of the
// greatest window sets the window to what it delivered. A period in which the flow paused, or had in flight
// less than both half its window and a quarter of the greatest, says nothing of the network and never fires.
module uetnic_nscc_adapt (
  input  logic                     clk_i,
  input  logic                     rst_i,
  input  uetnic_pkg::tuning_t      tuning_i,
  input  logic [13:0]              full_packet_i,
  input  logic [4:0]               step_i,
  input  uetnic_pkg::signal_t      signal_i,
  input  logic [59:0]              product_i,
  input  logic                     fresh_i,
  input  logic                     drained_i,
  input  logic [23:0]              ceiling_i,
  input  logic [23:0]              inflight_i,
  input  logic [25:0]              elapsed_i,
  input  logic [23:0]              base_i,
  input  uetnic_pkg::delay_class_t level_i,
  input  logic [23:0]              window_i,
  input  logic [23:0]              greatest_i,
  output uetnic_pkg::verdict_w3_t  verdict_o,
  output logic [23:0]              achieved_o
);

  uetnic_pkg::adapt_state_t stored_q;
  uetnic_pkg::adapt_state_t old_q;
  logic [24:0]              achieved_q;
  logic [23:0]              ignored_q;
  logic [25:0]              rest_q;
  logic                     running_q;
  // In flight before this signal.
  logic [24:0]              offered_q;
  logic                     ignores_q;
  logic                     armed_q;
  logic                     ends_q;
  logic [24:0]              scaled_q;
  uetnic_pkg::verdict_w3_t  verdict_q;
  logic                     pressed_q;

  (* ram_style = "block" *) logic [77:0] contexts [2048];

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepRead) stored_q <= contexts[signal_i.context_];
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepLoad) old_q <= fresh_i ? 78'd0 : stored_q;
  end

  always_ff @(posedge clk_i) begin
    if ((step_i == uetnic_pkg::NsccStepReact) && ends_q) achieved_q <= 25'd0;
    else if (step_i == uetnic_pkg::NsccStepMeasure) achieved_q <= {1'(({1'b0, old_q.achieved[23:0]} + {1'b0,
        signal_i.ack ? signal_i.bytes : 24'd0}) >> 24) || old_q.achieved[24],
        uetnic_pkg::bits_23_0_of_25({1'b0, old_q.achieved[23:0]} + {1'b0, signal_i.ack ? signal_i.bytes :
        24'd0})};
  end

  always_ff @(posedge clk_i) begin
    if ((step_i == uetnic_pkg::NsccStepReact) && verdict_q.fires) ignored_q <= inflight_i;
    else if (step_i == uetnic_pkg::NsccStepMeasure) ignored_q <= !(1'(({1'b0, old_q.ignored} - {1'b0,
        signal_i.bytes}) >> 24)) ? uetnic_pkg::bits_23_0_of_25({1'b0, old_q.ignored} - {1'b0, signal_i.bytes})
        : 24'd0;
  end

  always_ff @(posedge clk_i) begin
    if ((step_i == uetnic_pkg::NsccStepReact) && ends_q) rest_q <= {2'd0, base_i} + {2'd0,
        tuning_i.target_time};
    else if (step_i == uetnic_pkg::NsccStepMeasure) rest_q <= {1'(({1'b0, old_q.rest[24:0]} - {1'b0,
        elapsed_i[24:0]}) >> 25) || old_q.rest[25] || elapsed_i[25], uetnic_pkg::bits_24_0_of_26({1'b0,
        old_q.rest[24:0]} - {1'b0, elapsed_i[24:0]})};
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepMeasure) running_q <= old_q.running && !drained_i;
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepMeasure) offered_q <= {1'b0, inflight_i} + {1'b0, signal_i.bytes};
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepChoose) ignores_q <= ((signal_i.trim && !signal_i.last_hop) ||
        (signal_i.loss && level_i.over) || signal_i.marked) && (|ignored_q);
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepChoose) armed_q <= (old_q.armed && running_q) || ((signal_i.trim &&
        !signal_i.last_hop) || (signal_i.loss && level_i.over));
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepBound) ends_q <= (signal_i.ack || ((signal_i.trim && !signal_i.last_hop)
        || (signal_i.loss && level_i.over))) && !ignores_q && (rest_q[25] || !running_q);
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepCompare) scaled_q <= {|uetnic_pkg::bits_27_24_of_28({3'd0, achieved_q}
        << tuning_i.quick_gate), uetnic_pkg::bits_23_0_of_28({3'd0, achieved_q} << tuning_i.quick_gate)};
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepJudge) begin
      verdict_q.fires <= ends_q && running_q && old_q.pressed && (({offered_q, 1'b0} >= {2'd0, window_i}) ||
          ({offered_q, 2'd0} >= {3'd0, greatest_i})) && (armed_q || (signal_i.ack && level_i.late)) &&
          (scaled_q < {1'b0, greatest_i});
      verdict_q.stops <= (ends_q && running_q && old_q.pressed && (({offered_q, 1'b0} >= {2'd0, window_i}) ||
          ({offered_q, 2'd0} >= {3'd0, greatest_i})) && (armed_q || (signal_i.ack && level_i.late)) &&
          (scaled_q < {1'b0, greatest_i})) || ignores_q;
      verdict_q.cuts  <= signal_i.timeout || (((signal_i.trim && !signal_i.last_hop) || (signal_i.loss &&
          level_i.over)) && !((ends_q && running_q && old_q.pressed && (({offered_q, 1'b0} >= {2'd0,
          window_i}) || ({offered_q, 2'd0} >= {3'd0, greatest_i})) && (armed_q || (signal_i.ack &&
          level_i.late)) && (scaled_q < {1'b0, greatest_i})) || ignores_q));
    end
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepJudge) pressed_q <= (({offered_q, 1'b0} >= {2'd0, window_i}) ||
        ({offered_q, 2'd0} >= {3'd0, greatest_i})) && (old_q.pressed || ends_q);
  end

  assign verdict_o  = verdict_q;
  assign achieved_o = achieved_q[23:0];

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepCommit) contexts[signal_i.context_] <= {achieved_q, ignored_q, rest_q,
        (running_q || ends_q) && (|inflight_i), pressed_q, armed_q && !verdict_q.fires};
  end

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{rst_i, tuning_i, full_packet_i, signal_i, product_i, ceiling_i, level_i};

endmodule
