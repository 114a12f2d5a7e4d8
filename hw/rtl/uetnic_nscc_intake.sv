// Code generated from nscc/intake.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Queues signals. While others wait, a run of like signals for one context becomes one, with all their bytes
// and the latest round trip. What finds the queue full is dropped.
module uetnic_nscc_intake (
  input  logic                clk_i,
  input  logic                rst_i,
  input  logic                in_valid_i,
  input  uetnic_pkg::signal_t in_i,
  input  logic                credited_i,
  output logic                out_valid_o,
  output uetnic_pkg::signal_t out_o,
  input  logic                out_ready_i,
  output logic                dropped_o,
  output logic                busy_o
);

  // Without the fields that mean nothing for its kind.
  uetnic_pkg::signal_t fresh_q;
  logic                fresh_valid_q;
  // The latest run.
  uetnic_pkg::signal_t held_q;
  logic                holding_q;
  logic                leaves;
  logic                waiting_fits;
  logic                waiting_out_valid;
  uetnic_pkg::signal_t waiting_out;
  logic                waiting_out_ready;
  logic                waiting_room;
  logic                merges;
  logic                dropped_q;
  logic                waiting_busy;
  logic                busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (in_valid_i) begin
      fresh_q.context_   <= in_i.context_;
      fresh_q.ack        <= in_i.ack;
      fresh_q.trim       <= in_i.trim;
      fresh_q.loss       <= in_i.loss;
      fresh_q.timeout    <= in_i.timeout;
      fresh_q.marked     <= in_i.marked && in_i.ack;
      fresh_q.last_hop   <= in_i.last_hop && in_i.trim && credited_i;
      fresh_q.timed      <= in_i.timed && (in_i.ack || in_i.trim);
      fresh_q.round_trip <= in_i.round_trip;
      fresh_q.bytes      <= in_i.bytes;
      fresh_q.penalty    <= in_i.ack ? in_i.penalty : 7'd0;
      fresh_q.restore    <= in_i.restore && in_i.ack;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) fresh_valid_q <= 1'b0;
    else fresh_valid_q <= in_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (fresh_valid_q) begin
      held_q.context_   <= fresh_q.context_;
      held_q.ack        <= fresh_q.ack;
      held_q.trim       <= fresh_q.trim;
      held_q.loss       <= fresh_q.loss;
      held_q.timeout    <= fresh_q.timeout;
      held_q.marked     <= fresh_q.marked;
      held_q.last_hop   <= fresh_q.last_hop;
      held_q.timed      <= fresh_q.timed || (merges && held_q.timed);
      held_q.round_trip <= fresh_q.timed ? fresh_q.round_trip : held_q.round_trip;
      held_q.bytes      <= fresh_q.bytes + (merges ? held_q.bytes : 24'd0);
      held_q.penalty    <= fresh_q.penalty;
      held_q.restore    <= fresh_q.restore;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) holding_q <= 1'b0;
    else if (fresh_valid_q) holding_q <= 1'b1;
    else if (leaves) holding_q <= 1'b0;
  end

  assign leaves            = holding_q && !merges && (fresh_valid_q || !waiting_out_valid);
  assign waiting_fits      = waiting_room;
  assign waiting_out_ready = out_ready_i;
  assign merges            = fresh_valid_q && holding_q && waiting_out_valid && !(held_q.bytes[23] ||
      fresh_q.bytes[23]) && ({fresh_q.context_, fresh_q.ack, fresh_q.trim, fresh_q.loss, fresh_q.timeout,
      fresh_q.marked, fresh_q.last_hop, fresh_q.penalty, fresh_q.restore} == {held_q.context_, held_q.ack,
      held_q.trim, held_q.loss, held_q.timeout, held_q.marked, held_q.last_hop, held_q.penalty,
      held_q.restore});
  assign out_valid_o       = waiting_out_valid;
  assign out_o             = waiting_out;

  always_ff @(posedge clk_i) begin
    if (rst_i) dropped_q <= 1'b0;
    else dropped_q <= leaves && !waiting_fits;
  end

  assign dropped_o = dropped_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= fresh_valid_q || holding_q || waiting_busy;
  end

  assign busy_o = busy_tap_q;

  uetnic_fifo_waiting_3 u_waiting (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (leaves && waiting_fits),
    .in_i        (held_q),
    .out_valid_o (waiting_out_valid),
    .out_o       (waiting_out),
    .out_ready_i (waiting_out_ready),
    .room_o      (waiting_room),
    .busy_o      (waiting_busy)
  );

`ifndef SYNTHESIS
  logic out_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) out_waited_q <= 1'b0;
    else out_waited_q <= waiting_out_valid && !waiting_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!out_waited_q || waiting_out_valid)
        else $error("%m: out was withdrawn before it was taken");
    end
  end
`endif

endmodule
