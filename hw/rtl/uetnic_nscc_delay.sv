// Code generated from nscc/delay.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Follows each context's base round trip and average queueing delay.
module uetnic_nscc_delay (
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
  output logic [23:0]              base_o,
  output uetnic_pkg::delay_class_t level_o,
  output logic [23:0]              headroom_o,
  output logic [32:0]              distance_o,
  output logic [31:0]              average_o
);

  uetnic_pkg::delay_state_t stored_q;
  uetnic_pkg::delay_state_t old_q;
  logic [23:0]              base_q;
  // The queueing delay, above a bit that stands for any fraction.
  logic [24:0]              delay_q;
  uetnic_pkg::delay_class_t level_q;
  logic [23:0]              headroom_q;
  // From the average to the sample, plus 2^32 to make it positive.
  logic [32:0]              distance_q;
  // A decrease answers the excess so far. Kept, that would go on cutting after the queue has gone.
  logic [31:0]              average_q;

  (* ram_style = "block" *) logic [55:0] contexts [2048];

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepRead) stored_q <= contexts[signal_i.context_];
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepLoad) begin
      old_q.base    <= fresh_i ? tuning_i.base_time : stored_q.base;
      old_q.average <= fresh_i ? 32'd0 : stored_q.average;
    end
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepMeasure) base_q <= (signal_i.timed && 1'(({1'b0, signal_i.round_trip} -
        {1'b0, old_q.base}) >> 24)) ? signal_i.round_trip : old_q.base;
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepMeasure) delay_q <= signal_i.timed ? {!(1'(({1'b0, signal_i.round_trip}
        - {1'b0, old_q.base}) >> 24)) ? uetnic_pkg::bits_23_0_of_25({1'b0, signal_i.round_trip} - {1'b0,
        old_q.base}) : 24'd0, 1'b0} : {old_q.average[31:8], |old_q.average[7:0]};
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepCompare) begin
      level_q.calm  <= delay_q[24:1] < {8'd0, tuning_i.calm_time};
      level_q.under <= delay_q[24:1] < tuning_i.target_time;
      level_q.over  <= delay_q > {tuning_i.target_time, 1'b0};
      level_q.late  <= delay_q > {tuning_i.quick_time, 1'b0};
    end
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepCompare) headroom_q <= tuning_i.target_time - delay_q[24:1];
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepChoose) distance_q <= {!((signal_i.trim || signal_i.timed) && 1'(({1'b0,
        signal_i.trim ? {tuning_i.base_time, 2'd0} : (level_q.over && !signal_i.marked) ? {2'd0, base_q} :
        {delay_q[24:1], 2'd0}, 6'd0} - {1'b0, old_q.average}) >> 32)), (signal_i.trim || signal_i.timed) ?
        uetnic_pkg::bits_31_0_of_33({1'b0, signal_i.trim ? {tuning_i.base_time, 2'd0} : (level_q.over &&
        !signal_i.marked) ? {2'd0, base_q} : {delay_q[24:1], 2'd0}, 6'd0} - {1'b0, old_q.average}) : 32'd0};
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepJudge) average_q <= 32'(({old_q.average - 32'h3333400, 1'b1} +
        product_i[53:21]) >> 1);
    else if (step_i == uetnic_pkg::NsccStepDecrease) average_q <= {tuning_i.target_time, 8'd0};
  end

  assign base_o     = base_q;
  assign level_o    = level_q;
  assign headroom_o = headroom_q;
  assign distance_o = distance_q;
  assign average_o  = average_q;

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepCommit) contexts[signal_i.context_] <= {base_q, average_q};
  end

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{rst_i, tuning_i, full_packet_i, signal_i, product_i, drained_i, ceiling_i,
      inflight_i, elapsed_i};

endmodule
