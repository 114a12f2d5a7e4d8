// Code generated from nscc/history.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Keeps what happens to each context between its signals. The time of the last one is kept whole, and all
// other times as ages that saturate, so no pause is too long.
module uetnic_nscc_history (
  input  logic                clk_i,
  input  logic                rst_i,
  input  logic [4:0]          step_i,
  input  logic [55:0]         now_i,
  input  logic [10:0]         context_i,
  input  logic                start_valid_i,
  input  uetnic_pkg::window_t start_i,
  input  logic                flight_valid_i,
  input  uetnic_pkg::window_t flight_i,
  output logic                fresh_o,
  output logic                drained_o,
  output logic [23:0]         ceiling_o,
  output logic [23:0]         inflight_o,
  output logic [25:0]         elapsed_o,
  output logic                blocked_o,
  output logic                busy_o,
  output logic                clearing_o
);

  uetnic_pkg::window_t    flight_q;
  logic                   flight_valid_q;
  logic [11:0]            sweep_q;
  // Reset starts every context with a ceiling of 0, under which it says nothing.
  logic                   starting;
  logic [10:0]            started;
  logic                   reads;
  uetnic_pkg::visit_w57_t last_q;
  logic [55:0]            time_q;
  logic [25:0]            elapsed_q;
  logic                   drains;
  logic                   drained_q;
  logic [23:0]            ceiling_q;
  logic [23:0]            inflight_q;
  logic                   clearing_tap_q;

  (* ram_style = "block" *) logic [23:0] ceilings [2048];

  (* ram_style = "block" *) logic [56:0] visits [2048];

  (* ram_style = "block" *) logic [23:0] inflights [2048];

  // A signal clears its flag, unless another is being set: then the next signal sees it too.
  (* ram_style = "block" *) logic [0:0] dry [2048];

  always_ff @(posedge clk_i) begin
    if (flight_valid_i) flight_q <= flight_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) flight_valid_q <= 1'b0;
    else flight_valid_q <= flight_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) sweep_q <= 12'd0;
    else if (!sweep_q[11]) sweep_q <= sweep_q + 12'd1;
  end

  assign starting = !sweep_q[11] || start_valid_i;
  assign started  = !sweep_q[11] ? sweep_q[10:0] : start_i.context_;
  assign reads    = (step_i == uetnic_pkg::NsccStepRead) && !starting;

  always_ff @(posedge clk_i) begin
    if (reads) last_q <= visits[context_i];
  end

  always_ff @(posedge clk_i) begin
    if (reads) time_q <= now_i;
  end

  always_ff @(posedge clk_i) begin
    if (step_i == uetnic_pkg::NsccStepLoad) elapsed_q <= {|uetnic_pkg::bits_55_25_of_56(time_q -
        last_q.time_), uetnic_pkg::bits_24_0_of_56(time_q - last_q.time_)};
  end

  assign drains  = flight_valid_q && !(|flight_q.bytes);
  assign fresh_o = last_q.start;

  always_ff @(posedge clk_i) begin
    if (reads) drained_q <= dry[context_i];
  end

  assign drained_o = drained_q;

  always_ff @(posedge clk_i) begin
    if (reads) ceiling_q <= ceilings[context_i];
  end

  assign ceiling_o = ceiling_q;

  always_ff @(posedge clk_i) begin
    if (reads) inflight_q <= inflights[context_i];
  end

  assign inflight_o = inflight_q;
  assign elapsed_o  = elapsed_q;
  assign blocked_o  = starting;

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= !sweep_q[11];
  end

  assign busy_o     = flight_valid_q;
  assign clearing_o = clearing_tap_q;

  always_ff @(posedge clk_i) begin
    if (starting) ceilings[started] <= sweep_q[11] ? start_i.bytes : 24'd0;
  end

  always_ff @(posedge clk_i) begin
    if (starting || reads) visits[starting ? started : context_i] <= {starting, now_i};
  end

  always_ff @(posedge clk_i) begin
    if (flight_valid_q) inflights[flight_q.context_] <= flight_q.bytes;
  end

  always_ff @(posedge clk_i) begin
    if (drains || reads) dry[drains ? flight_q.context_ : context_i] <= drains;
  end

endmodule
