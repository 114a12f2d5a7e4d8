// Code generated from receiver/placements.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Queues placements for the receive buffer. A packet that the buffer kept needs one even if this queue was
// full, so such packets are counted, and the next entry says how many to discard first.
module uetnic_pds_placements (
  input  logic                           clk_i,
  input  logic                           rst_i,
  input  logic                           ruling_valid_i,
  input  uetnic_pkg::ruling_t            ruling_i,
  output logic                           placement_valid_o,
  output uetnic_pkg::placement_pending_t placement_o,
  input  logic                           placement_ready_i,
  output logic                           room_o,
  output logic                           busy_o
);

  // Discards not yet in the queue.
  logic [15:0]            owed_q;
  logic                   owing_q;
  // The last of them becomes an entry of its own.
  logic                   flush;
  logic                   push;
  logic [15:0]            discards;
  logic                   runs_out_valid;
  uetnic_pkg::run_w1050_t runs_out;
  logic                   runs_out_ready;
  logic                   runs_room;
  logic                   skipped;
  // Which of the oldest run's discards is next.
  logic [15:0]            nth_q;
  // They are all done.
  logic                   through_q;
  logic                   discarding;
  logic                   next_ready;
  logic                   runs_busy;
  logic                   busy_tap_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) owed_q <= 16'd0;
    else if (push) owed_q <= 16'd0;
    else if (skipped) owed_q <= owed_q + 16'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) owing_q <= 1'b0;
    else if (push) owing_q <= 1'b0;
    else if (skipped) owing_q <= 1'b1;
  end

  assign flush          = owing_q && runs_room && !ruling_valid_i;
  assign push           = (ruling_valid_i && ruling_i.admitted) || flush;
  assign discards       = ruling_valid_i ? owed_q : (owed_q - 16'd1);
  assign runs_out_ready = next_ready && !discarding;
  assign skipped        = ruling_valid_i && ruling_i.kept && !ruling_i.admitted;

  always_ff @(posedge clk_i) begin
    if (rst_i) nth_q <= 16'd1;
    else if (runs_out_valid && next_ready) nth_q <= discarding ? (nth_q + 16'd1) : 16'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) through_q <= 1'b0;
    else if (runs_out_valid && next_ready) through_q <= discarding && (nth_q == runs_out.discards);
  end

  assign discarding                = runs_out.skips && !through_q;
  assign next_ready                = placement_ready_i;
  assign placement_valid_o         = runs_out_valid;
  assign placement_o.meta.live     = runs_out.placement.meta.live && !discarding;
  assign placement_o.meta.opens    = runs_out.placement.meta.opens;
  assign placement_o.meta.action   = runs_out.placement.meta.action;
  assign placement_o.meta.code     = runs_out.placement.meta.code;
  assign placement_o.meta.tells    = runs_out.placement.meta.tells;
  assign placement_o.meta.watcher  = runs_out.placement.meta.watcher;
  assign placement_o.meta.endpoint = runs_out.placement.meta.endpoint;
  assign placement_o.meta.life     = runs_out.placement.meta.life;
  assign placement_o.meta.start    = runs_out.placement.meta.start;
  assign placement_o.meta.length   = runs_out.placement.meta.length;
  assign placement_o.meta.address  = runs_out.placement.meta.address;
  assign placement_o.meta.permit   = runs_out.placement.meta.permit;
  assign placement_o.meta.atomic   = runs_out.placement.meta.atomic;
  assign placement_o.meta.summary  = runs_out.placement.meta.summary;
  assign placement_o.meta.from     = runs_out.placement.meta.from;
  assign placement_o.meta.ack      = runs_out.placement.meta.ack;
  assign placement_o.skip          = runs_out.placement.skip;
  assign placement_o.length        = !discarding ? runs_out.placement.length : 14'd0;
  assign placement_o.address       = runs_out.placement.address;
  assign room_o                    = runs_room;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= owing_q || runs_busy;
  end

  assign busy_o = busy_tap_q;

  uetnic_fifo_runs u_runs (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (push),
    .in_i        ({|discards, discards, ruling_i.placement.meta.live && ruling_valid_i,
        ruling_i.placement.meta.opens, ruling_i.placement.meta.action, ruling_i.placement.meta.code,
        ruling_i.placement.meta.tells, ruling_i.placement.meta.watcher, ruling_i.placement.meta.endpoint,
        ruling_i.placement.meta.life, ruling_i.placement.meta.start, ruling_i.placement.meta.length,
        ruling_i.placement.meta.address, ruling_i.placement.meta.permit, ruling_i.placement.meta.atomic,
        ruling_i.placement.meta.summary, ruling_i.placement.meta.from, ruling_i.placement.meta.ack,
        ruling_i.placement.skip, ruling_valid_i ? ruling_i.placement.length : 14'd0,
        ruling_i.placement.address}),
    .out_valid_o (runs_out_valid),
    .out_o       (runs_out),
    .out_ready_i (runs_out_ready),
    .room_o      (runs_room),
    .busy_o      (runs_busy)
  );

`ifndef SYNTHESIS
  logic placement_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) placement_waited_q <= 1'b0;
    else placement_waited_q <= runs_out_valid && !next_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(skipped && (&owed_q)))
        else $error("%m: the receive buffer holds more packets than can be counted");
      assert (!placement_waited_q || runs_out_valid)
        else $error("%m: placement was withdrawn before it was taken");
    end
  end
`endif

endmodule
