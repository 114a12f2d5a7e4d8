// Code generated from nscc/nscc.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Network signal congestion control: sets each context's window from delay, marks, trims and losses. Its
// parts work on one signal at a time, step by step, and each keeps its own share of the contexts' state.
module uetnic_nscc (
  input  logic                clk_i,
  input  logic                rst_i,
  input  logic [55:0]         now_i,
  input  logic                start_valid_i,
  input  uetnic_pkg::window_t start_i,
  input  logic                flight_valid_i,
  input  uetnic_pkg::window_t flight_i,
  input  logic                signal_valid_i,
  input  uetnic_pkg::signal_t signal_i,
  input  logic                enabled_i,
  input  logic                credited_i,
  input  uetnic_pkg::tuning_t tuning_i,
  input  logic [13:0]         full_packet_i,
  output logic                window_valid_o,
  output uetnic_pkg::window_t window_o,
  input  logic                window_ready_i,
  output logic                dropped_o,
  output logic                decreased_o,
  output logic                adapted_o,
  output logic                busy_o,
  output logic                clearing_o
);

  logic                     intake_out_valid;
  uetnic_pkg::signal_t      intake_out;
  logic                     intake_out_ready;
  logic                     intake_dropped;
  uetnic_pkg::window_t      starting_q;
  logic                     starting_valid_q;
  logic [4:0]               step_q;
  uetnic_pkg::factors_t     factors_q;
  uetnic_pkg::signal_t      signal_q;
  logic                     working;
  logic [59:0]              product_q;
  logic                     history_fresh;
  logic                     history_drained;
  logic [23:0]              history_ceiling;
  logic [23:0]              history_inflight;
  logic [25:0]              history_elapsed;
  logic                     history_blocked;
  logic [23:0]              whole_before;
  logic [23:0]              whole_window;
  logic [23:0]              greatest;
  logic [23:0]              delay_base;
  uetnic_pkg::delay_class_t delay_level;
  logic [23:0]              delay_headroom;
  logic [32:0]              delay_distance;
  logic [31:0]              delay_average;
  uetnic_pkg::verdict_w3_t  adapt_verdict;
  logic [23:0]              adapt_achieved;
  logic [25:0]              rules_gain;
  uetnic_pkg::plan_t        rules_plan;
  logic [42:0]              rules_gathered;
  logic [23:0]              window_before;
  logic [31:0]              window_window;
  logic [23:0]              window_greatest;
  logic                     window_changed;
  uetnic_pkg::division_t    division_q;
  logic                     division_valid_q;
  logic [16:0]              divide_reciprocal;
  logic [33:0]              divide_shifted;
  logic                     overtaken;
  logic                     stale_q;
  logic                     offered_q;
  uetnic_pkg::window_t      offer_q;
  logic                     commits;
  logic                     offer_ready;
  logic                     rests;
  logic                     decreased_q;
  logic                     adapted_q;
  logic                     intake_busy;
  logic                     history_busy;
  logic                     history_clearing;
  logic                     busy_tap_q;

  assign intake_out_ready = rests;

  always_ff @(posedge clk_i) begin
    if (start_valid_i) starting_q <= start_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) starting_valid_q <= 1'b0;
    else starting_valid_q <= start_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) step_q <= uetnic_pkg::NsccStepIdle;
    else if (rests) step_q <= intake_out_valid ? uetnic_pkg::NsccStepRead : uetnic_pkg::NsccStepIdle;
    else if (((step_q == uetnic_pkg::NsccStepApplied) && !rules_plan.decreases) || (step_q ==
        uetnic_pkg::NsccStepDecreased)) step_q <= rules_plan.fulfils ? uetnic_pkg::NsccStepFulfil :
        uetnic_pkg::NsccStepCommit;
    else if (!((step_q == uetnic_pkg::NsccStepCommit) || ((step_q == uetnic_pkg::NsccStepRead) &&
        history_blocked))) step_q <= step_q + 5'd1;
  end

  always_ff @(posedge clk_i) begin
    if (step_q == uetnic_pkg::NsccStepCompare) begin
      factors_q.factor <= {10'd0, tuning_i.window_gain};
      factors_q.amount <= {9'd0, {1'b0, delay_base} + {9'd0, tuning_i.card_time}};
    end
    else if (step_q == uetnic_pkg::NsccStepChoose) begin
      factors_q.factor <= {2'd0, tuning_i.alpha};
      factors_q.amount <= {10'd0, delay_headroom};
    end
    else if (step_q == uetnic_pkg::NsccStepBound) begin
      factors_q.factor <= 26'hcccd;
      factors_q.amount <= {1'b0, delay_distance};
    end
    else if (step_q == uetnic_pkg::NsccStepWeigh) begin
      factors_q.factor <= rules_gain;
      factors_q.amount <= {signal_q.bytes, 10'd0};
    end
    else if ((step_q == uetnic_pkg::NsccStepRatio) || (step_q == uetnic_pkg::NsccStepQuotient)) begin
      factors_q.factor <= {9'd0, divide_reciprocal};
      factors_q.amount <= divide_shifted;
    end
    else if (step_q == uetnic_pkg::NsccStepShare) begin
      factors_q.factor <= {8'd0, product_q[35] ? 18'h20000 : product_q[35:18]};
      factors_q.amount <= {6'd0, window_window[31:4]};
    end
    else if (step_q == uetnic_pkg::NsccStepFulfil) begin
      factors_q.factor <= {2'd0, tuning_i.eta};
      factors_q.amount <= 34'h400000;
    end
  end

  always_ff @(posedge clk_i) begin
    if (intake_out_valid && intake_out_ready) signal_q <= intake_out;
  end

  assign working = !(step_q == uetnic_pkg::NsccStepIdle);

  always_ff @(posedge clk_i) begin
    if (working) product_q <= {({17'd0, factors_q.factor} * {26'd0, factors_q.amount[33:17]}) + {17'd0,
        uetnic_pkg::bits_42_17_of_43({17'd0, factors_q.factor} * {26'd0, factors_q.amount[16:0]})},
        uetnic_pkg::bits_16_0_of_43({17'd0, factors_q.factor} * {26'd0, factors_q.amount[16:0]})};
  end

  assign whole_before = window_before;
  assign whole_window = window_window[31:8];
  assign greatest     = window_greatest;

  always_ff @(posedge clk_i) begin
    if ((step_q == uetnic_pkg::NsccStepReact) || (step_q == uetnic_pkg::NsccStepFulfil)) begin
      division_q.dividend <= (step_q == uetnic_pkg::NsccStepReact) ? {11'd0, delay_average -
          {tuning_i.target_time, 8'd0}} : rules_gathered;
      division_q.divisor  <= (step_q == uetnic_pkg::NsccStepReact) ? ({1'b0, delay_average[31:4]} + ({1'b0,
          delay_average[31:4]} >> 2)) : {1'b0, window_window[31:4]};
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) division_valid_q <= 1'b0;
    else division_valid_q <= (step_q == uetnic_pkg::NsccStepReact) || (step_q == uetnic_pkg::NsccStepFulfil);
  end

  assign overtaken = starting_valid_q && (starting_q.context_ == signal_q.context_);

  always_ff @(posedge clk_i) begin
    if (rst_i) stale_q <= 1'b0;
    else if (step_q == uetnic_pkg::NsccStepRead) stale_q <= 1'b0;
    else if (overtaken) stale_q <= 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) offered_q <= 1'b0;
    else if (commits) offered_q <= window_changed && !stale_q && !overtaken;
    else if (offer_ready) offered_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (commits) begin
      offer_q.context_ <= signal_q.context_;
      offer_q.bytes    <= whole_window;
    end
    else if (starting_valid_q && (starting_q.context_ == offer_q.context_)) offer_q.bytes <= starting_q.bytes;
  end

  assign commits     = (step_q == uetnic_pkg::NsccStepCommit) && !offered_q;
  assign offer_ready = window_ready_i;
  assign rests       = (step_q == uetnic_pkg::NsccStepIdle) || ((step_q == uetnic_pkg::NsccStepCommit) &&
      !offered_q);

  always_ff @(posedge clk_i) begin
    if (rst_i) decreased_q <= 1'b0;
    else decreased_q <= step_q == uetnic_pkg::NsccStepDecrease;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) adapted_q <= 1'b0;
    else adapted_q <= (step_q == uetnic_pkg::NsccStepReact) && adapt_verdict.fires;
  end

  assign window_valid_o = offered_q;
  assign window_o       = offer_q;
  assign dropped_o      = intake_dropped;
  assign decreased_o    = decreased_q;
  assign adapted_o      = adapted_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= starting_valid_q || working || offered_q || intake_busy || history_busy;
  end

  assign busy_o     = busy_tap_q;
  assign clearing_o = history_clearing;

  uetnic_nscc_intake u_intake (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (signal_valid_i && enabled_i),
    .in_i        (signal_i),
    .credited_i  (credited_i),
    .out_valid_o (intake_out_valid),
    .out_o       (intake_out),
    .out_ready_i (intake_out_ready),
    .dropped_o   (intake_dropped),
    .busy_o      (intake_busy)
  );

  uetnic_nscc_history u_history (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .step_i         (step_q),
    .now_i          (now_i),
    .context_i      (signal_q.context_),
    .start_valid_i  (starting_valid_q),
    .start_i        (starting_q),
    .flight_valid_i (flight_valid_i),
    .flight_i       (flight_i),
    .fresh_o        (history_fresh),
    .drained_o      (history_drained),
    .ceiling_o      (history_ceiling),
    .inflight_o     (history_inflight),
    .elapsed_o      (history_elapsed),
    .blocked_o      (history_blocked),
    .busy_o         (history_busy),
    .clearing_o     (history_clearing)
  );

  uetnic_nscc_delay u_delay (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .tuning_i      (tuning_i),
    .full_packet_i (full_packet_i),
    .step_i        (step_q),
    .signal_i      (signal_q),
    .product_i     (product_q),
    .fresh_i       (history_fresh),
    .drained_i     (history_drained),
    .ceiling_i     (history_ceiling),
    .inflight_i    (history_inflight),
    .elapsed_i     (history_elapsed),
    .base_o        (delay_base),
    .level_o       (delay_level),
    .headroom_o    (delay_headroom),
    .distance_o    (delay_distance),
    .average_o     (delay_average)
  );

  uetnic_nscc_adapt u_adapt (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .tuning_i      (tuning_i),
    .full_packet_i (full_packet_i),
    .step_i        (step_q),
    .signal_i      (signal_q),
    .product_i     (product_q),
    .fresh_i       (history_fresh),
    .drained_i     (history_drained),
    .ceiling_i     (history_ceiling),
    .inflight_i    (history_inflight),
    .elapsed_i     (history_elapsed),
    .base_i        (delay_base),
    .level_i       (delay_level),
    .window_i      (whole_before),
    .greatest_i    (greatest),
    .verdict_o     (adapt_verdict),
    .achieved_o    (adapt_achieved)
  );

  uetnic_nscc_rules u_rules (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .tuning_i      (tuning_i),
    .full_packet_i (full_packet_i),
    .step_i        (step_q),
    .signal_i      (signal_q),
    .product_i     (product_q),
    .fresh_i       (history_fresh),
    .drained_i     (history_drained),
    .ceiling_i     (history_ceiling),
    .inflight_i    (history_inflight),
    .elapsed_i     (history_elapsed),
    .base_i        (delay_base),
    .level_i       (delay_level),
    .average_i     (delay_average),
    .window_i      (whole_window),
    .stops_i       (adapt_verdict.stops),
    .gain_o        (rules_gain),
    .plan_o        (rules_plan),
    .gathered_o    (rules_gathered)
  );

  uetnic_nscc_window u_window (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .tuning_i      (tuning_i),
    .full_packet_i (full_packet_i),
    .step_i        (step_q),
    .signal_i      (signal_q),
    .product_i     (product_q),
    .fresh_i       (history_fresh),
    .drained_i     (history_drained),
    .ceiling_i     (history_ceiling),
    .inflight_i    (history_inflight),
    .elapsed_i     (history_elapsed),
    .verdict_i     (adapt_verdict),
    .achieved_i    (adapt_achieved),
    .plan_i        (rules_plan),
    .before_o      (window_before),
    .window_o      (window_window),
    .greatest_o    (window_greatest),
    .changed_o     (window_changed)
  );

  uetnic_nscc_divide u_divide (
    .clk_i        (clk_i),
    .rst_i        (rst_i),
    .in_valid_i   (division_valid_q),
    .in_i         (division_q),
    .reciprocal_o (divide_reciprocal),
    .shifted_o    (divide_shifted)
  );

`ifndef SYNTHESIS
  logic window_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) window_waited_q <= 1'b0;
    else window_waited_q <= offered_q && !offer_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!window_waited_q || offered_q)
        else $error("%m: window was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{window_window};

endmodule
