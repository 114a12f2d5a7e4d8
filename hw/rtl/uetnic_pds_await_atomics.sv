// Code generated from responder/turns.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Starts each atomic as soon as its packet is placed, so that many overlap. That packet, and all behind it,
// then wait for the outcome.
module uetnic_pds_await_atomics (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic                        placed_valid_i,
  input  uetnic_pkg::placed_pending_t placed_i,
  output logic                        placed_ready_o,
  input  logic                        outcome_valid_i,
  input  uetnic_pkg::outcome_w65_t    outcome_i,
  output logic                        outcome_ready_o,
  output logic                        oldest_valid_o,
  output uetnic_pkg::pending_t        oldest_o,
  input  logic                        oldest_ready_i,
  output uetnic_pkg::outcome_w65_t    result_o,
  output logic                        atomic_valid_o,
  output uetnic_pkg::atomic_t         atomic_o,
  input  logic                        atomic_ready_i,
  output logic                        busy_o
);

  logic                        placed_ready;
  logic                        outcome_ready;
  logic                        started_ready;
  logic                        atomic_valid_q;
  uetnic_pkg::atomic_t         atomic_q;
  logic                        atomic_ready;
  logic                        waiting_out_valid;
  uetnic_pkg::placed_pending_t waiting_out;
  logic                        waiting_out_ready;
  logic                        waiting_room;
  logic                        needs_outcome;
  logic                        complete_ready;
  logic                        waiting_busy;
  logic                        busy_tap_q;

  assign placed_ready    = waiting_room && started_ready;
  assign placed_ready_o  = placed_ready;
  assign outcome_ready   = complete_ready && needs_outcome && waiting_out_valid;
  assign outcome_ready_o = outcome_ready;
  assign started_ready   = !atomic_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) atomic_valid_q <= 1'b0;
    else atomic_valid_q <= atomic_valid_q ? !atomic_ready : (placed_valid_i && placed_ready &&
        (placed_i.meta.live && placed_i.meta.action.atomic));
  end

  always_ff @(posedge clk_i) begin
    if (placed_valid_i && placed_ready && (placed_i.meta.live && placed_i.meta.action.atomic) &&
        started_ready) begin
      atomic_q.kind    <= placed_i.meta.atomic;
      atomic_q.address <= placed_i.meta.address;
      atomic_q.compare <= placed_i.meta.summary.match_bits;
      atomic_q.operand <= placed_i.meta.summary.header_data;
    end
  end

  assign atomic_ready      = atomic_ready_i;
  assign waiting_out_ready = complete_ready && (!needs_outcome || outcome_valid_i);
  assign needs_outcome     = waiting_out.meta.live && waiting_out.meta.action.atomic;
  assign complete_ready    = oldest_ready_i;
  assign oldest_valid_o    = waiting_out_valid && (!needs_outcome || outcome_valid_i);
  assign oldest_o          = waiting_out.meta;
  assign result_o.failed   = waiting_out.failed || (needs_outcome && outcome_i.failed);
  assign result_o.old      = outcome_i.old;
  assign atomic_valid_o    = atomic_valid_q;
  assign atomic_o          = atomic_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= atomic_valid_q || waiting_busy;
  end

  assign busy_o = busy_tap_q;

  uetnic_fifo_waiting_2 u_waiting (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (placed_valid_i && placed_ready),
    .in_i        (placed_i),
    .out_valid_o (waiting_out_valid),
    .out_o       (waiting_out),
    .out_ready_i (waiting_out_ready),
    .room_o      (waiting_room),
    .busy_o      (waiting_busy)
  );

`ifndef SYNTHESIS
  logic oldest_waited_q;
  logic atomic_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) oldest_waited_q <= 1'b0;
    else oldest_waited_q <= waiting_out_valid && (!needs_outcome || outcome_valid_i) && !complete_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) atomic_waited_q <= 1'b0;
    else atomic_waited_q <= atomic_valid_q && !atomic_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!oldest_waited_q || (waiting_out_valid && (!needs_outcome || outcome_valid_i)))
        else $error("%m: oldest was withdrawn before it was taken");
      assert (!atomic_waited_q || atomic_valid_q)
        else $error("%m: atomic was withdrawn before it was taken");
    end
  end
`endif

endmodule
