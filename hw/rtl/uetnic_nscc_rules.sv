// Code generated from nscc/rules.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Chooses among fast, proportional and fair increase, no change and multiplicative decrease, and gathers
// increases until 8 full packets or a period have passed.
module uetnic_nscc_rules (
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
  input  logic [31:0]              average_i,
  input  logic [23:0]              window_i,
  input  logic                     stops_i,
  output logic [25:0]              gain_o,
  output uetnic_pkg::plan_t        plan_o,
  output logic [42:0]              gathered_o
);

  uetnic_pkg::rules_state_t stored_q;
  uetnic_pkg::rules_state_t old_q;
  logic [17:0]              received_q;
  logic [24:0]              since_eta_q;
  logic [24:0]              since_decrease_q;
  logic [24:0]              calmer_q;
  uetnic_pkg::ripeness_t    ripe_q;
  uetnic_pkg::choice_t      choice_q;
  uetnic_pkg::plan_t        plan_q;
  logic [24:0]              calm_q;
  logic                     fast_q;
  logic [42:0]              gathered_q;

  (* ram_style = "block" *) logic [127:0] contexts [2048];

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepRead) stored_q <= contexts[signal_i.context_];
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepLoad) old_q <= fresh_i ? 128'd0 : stored_q;
  end

  always_ff @(posedge clk_i) begin
    if ((step_i == uetnic_pkg::NsccStepFulfil) || ((step_i == uetnic_pkg::NsccStepReact) && stops_i))
        received_q <= 18'd0;
    else if (step_i == uetnic_pkg::NsccStepMeasure) received_q <= {1'(({1'b0, old_q.received} + {1'b0,
        signal_i.ack ? signal_i.bytes[16:0] : 17'd0}) >> 17) || (|(signal_i.ack ? signal_i.bytes[23:17] :
        7'd0)), uetnic_pkg::bits_16_0_of_18({1'b0, old_q.received} + {1'b0, signal_i.ack ?
        signal_i.bytes[16:0] : 17'd0})};
  end

  always_ff @(posedge clk_i) begin
    if ((step_i == uetnic_pkg::NsccStepFulfil) && plan_q.eta) since_eta_q <= 25'd0;
    else if (step_i == uetnic_pkg::NsccStepMeasure) since_eta_q <= {1'(({1'b0, old_q.since_eta[23:0]} + {1'b0,
        elapsed_i[23:0]}) >> 24) || old_q.since_eta[24] || (|elapsed_i[25:24]),
        uetnic_pkg::bits_23_0_of_25({1'b0, old_q.since_eta[23:0]} + {1'b0, elapsed_i[23:0]})};
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepDecrease) since_decrease_q <= 25'd0;
    else if (step_i == uetnic_pkg::NsccStepMeasure) since_decrease_q <= {1'(({1'b0,
        old_q.since_decrease[23:0]} + {1'b0, elapsed_i[23:0]}) >> 24) || old_q.since_decrease[24] ||
        (|elapsed_i[25:24]), uetnic_pkg::bits_23_0_of_25({1'b0, old_q.since_decrease[23:0]} + {1'b0,
        elapsed_i[23:0]})};
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepMeasure) calmer_q <= {1'(({1'b0, old_q.calm[23:0]} + {1'b0,
        signal_i.bytes}) >> 24) || old_q.calm[24], uetnic_pkg::bits_23_0_of_25({1'b0, old_q.calm[23:0]} +
        {1'b0, signal_i.bytes})};
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepCompare) begin
      ripe_q.fast     <= old_q.fast || (calmer_q > {1'b0, window_i});
      ripe_q.batch    <= received_q > {1'b0, full_packet_i, 3'd0};
      ripe_q.eta      <= since_eta_q > {1'b0, tuning_i.base_time};
      ripe_q.decrease <= since_decrease_q > {1'b0, base_i};
    end
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepChoose) begin
      choice_q.calms   <= signal_i.ack && !signal_i.marked && !(|signal_i.penalty) && level_i.under &&
          level_i.calm;
      choice_q.stirs   <= (signal_i.marked && !level_i.under) || (signal_i.ack && !signal_i.marked &&
          !(|signal_i.penalty) && level_i.under && !level_i.calm);
      choice_q.fast    <= signal_i.ack && !signal_i.marked && !(|signal_i.penalty) && level_i.under &&
          level_i.calm && ripe_q.fast;
      choice_q.gathers <= signal_i.ack && !signal_i.marked && !(|signal_i.penalty) && !(signal_i.ack &&
          !signal_i.marked && !(|signal_i.penalty) && level_i.under && level_i.calm && ripe_q.fast);
      choice_q.brakes  <= signal_i.marked && !level_i.under;
    end
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepReact) begin
      plan_q.fast      <= choice_q.fast && !stops_i;
      plan_q.decreases <= choice_q.brakes && !stops_i && ripe_q.decrease && (average_i >
          {tuning_i.target_time, 8'd0});
      plan_q.fulfils   <= signal_i.ack && !stops_i && (ripe_q.batch || ripe_q.eta);
      plan_q.eta       <= ripe_q.eta;
    end
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepReact) calm_q <= !(choice_q.stirs && !stops_i) ? ((choice_q.calms &&
        !stops_i) ? calmer_q : old_q.calm) : 25'd0;
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepReact) fast_q <= (old_q.fast || (choice_q.fast && !stops_i)) &&
        !(choice_q.stirs && !stops_i);
  end

  always_ff @(posedge clk_i) begin
    if ((step_i == uetnic_pkg::NsccStepFulfil) || ((step_i == uetnic_pkg::NsccStepReact) && stops_i))
        gathered_q <= 43'd0;
    else if (step_i == uetnic_pkg::NsccStepReact) gathered_q <= {8'd0, old_q.gathered} + {1'b0,
        choice_q.gathers ? product_i[59:18] : 42'd0};
  end

  assign gain_o     = choice_q.fast ? {2'd0, tuning_i.fast_gain} : (choice_q.gathers && level_i.under) ?
      ((|product_i[59:36]) ? 26'h3ffffff : product_i[35:10]) : choice_q.gathers ? {tuning_i.fair_gain, 2'd0} :
      {13'd0, !signal_i.ack, signal_i.penalty, 5'd0};
  assign plan_o     = plan_q;
  assign gathered_o = gathered_q;

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepCommit) contexts[signal_i.context_] <= {gathered_q[34:0],
        received_q[16:0], calm_q, fast_q, since_eta_q, since_decrease_q};
  end

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{rst_i, tuning_i, signal_i, product_i, drained_i, ceiling_i, inflight_i, level_i};

endmodule
