// Code generated from rccc/pacer.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Waits out each turn's bytes at the rate of credit. The wait counts from when the turn was due, so that
// short delays cost nothing; after a pause it counts from the turn's start, so that nothing is saved up.
module uetnic_rccc_pacer (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic [55:0] now_i,
  input  logic [19:0] rate_i,
  input  logic        starts_i,
  input  logic        units_valid_i,
  input  logic [6:0]  units_i,
  output logic        paid_o,
  output logic        due_valid_o,
  output logic [55:0] due_o,
  output logic        busy_o
);

  logic [19:0]           last_rate_q;
  logic [19:0]           turn_rate_q;
  logic                  divider_cycles_valid;
  logic [22:0]           divider_cycles;
  logic [55:0]           due_q;
  logic [55:0]           past;
  uetnic_pkg::lateness_t lateness_q;
  // A turn has started, and the lateness does not reflect it yet.
  logic                  turning_q;
  logic                  settles_q;
  logic                  running;

  always_ff @(posedge clk_i) begin
    if (rst_i) last_rate_q <= 20'd0;
    else last_rate_q <= rate_i;
  end

  always_ff @(posedge clk_i) begin
    if (starts_i) turn_rate_q <= last_rate_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) due_q <= 56'd0;
    else if (starts_i && lateness_q.idle) due_q <= now_i;
    else if (divider_cycles_valid) due_q <= due_q + {33'd0, divider_cycles};
  end

  assign past = now_i - due_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) lateness_q <= 2'd0;
    else begin
      lateness_q.early <= past[55];
      lateness_q.idle  <= |past[55:6];
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) turning_q <= 1'b0;
    else if (starts_i) turning_q <= 1'b1;
    else if (settles_q) turning_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) settles_q <= 1'b0;
    else settles_q <= divider_cycles_valid;
  end

  assign running     = !turning_q && (|last_rate_q);
  assign paid_o      = running && !lateness_q.early;
  assign due_valid_o = running;
  assign due_o       = due_q;
  assign busy_o      = turning_q;

  uetnic_rccc_divider u_divider (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .units_valid_i  (units_valid_i),
    .units_i        (units_i),
    .rate_i         (turn_rate_q),
    .cycles_valid_o (divider_cycles_valid),
    .cycles_o       (divider_cycles)
  );

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{past};

endmodule
