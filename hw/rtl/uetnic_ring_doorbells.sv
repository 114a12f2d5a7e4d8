// Code generated from dma/doorbells.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Turns doorbells into reads of ring entries. Endpoints with entries to fetch take turns, and a turn reads up
// to the end of an aligned group, so never past the end of the ring. When nobody waits, a doorbell for one
// group is served at once.
module uetnic_ring_doorbells (
  input  logic                     clk_i,
  input  logic                     rst_i,
  input  logic                     enable_i,
  input  logic                     store_valid_i,
  input  uetnic_pkg::store_t       store_i,
  input  logic                     doorbell_valid_i,
  input  uetnic_pkg::doorbell_t    doorbell_i,
  input  logic                     whole_i,
  input  logic                     batch_read_i,
  output logic                     pushed_o,
  output logic                     batch_valid_o,
  output uetnic_pkg::fetch_batch_t batch_o,
  input  logic                     batch_ready_i,
  output logic                     busy_o,
  output logic                     loading_o,
  output logic                     clearing_o,
  output logic                     bad_doorbells_o
);

  logic                             stored_store;
  logic [3:0]                       requeued;
  logic                             requeued_valid;
  logic [3:0]                       requeued_q;
  logic                             requeued_valid_q;
  logic                             waiting_out_valid;
  logic [3:0]                       waiting_out;
  logic                             waiting_out_ready;
  logic                             waiting_room;
  // No batch is on offer, and no turn is on its way to make one.
  logic                             vacant;
  logic                             turn_ready;
  logic                             restart_valid_q;
  logic [3:0]                       restart_q;
  logic                             restart_ready;
  logic                             chore_valid;
  uetnic_pkg::ring_visit_t          chore;
  logic                             chore_ready;
  uetnic_pkg::ring_visit_t          request;
  logic                             counters_write;
  logic [3:0]                       counters_write_index;
  uetnic_pkg::ring_state_t          counters_next;
  logic                             counters_index_valid;
  logic [3:0]                       counters_index;
  uetnic_pkg::ring_state_t          counters_state;
  uetnic_pkg::ring_visit_t          early_q;
  logic                             early_valid_q;
  logic [3:0]                       stored_depth_log2;
  logic [63:0]                      stored_ring;
  logic [4:0]                       sweep_q;
  logic                             stored_valid;
  logic [7:0]                       stored_domain;
  uetnic_pkg::endpoint_ring_entry_t endpoint_q;
  uetnic_pkg::ring_visit_t          visit_q;
  logic                             rung;
  logic                             in_turn;
  logic                             batch_valid_q;
  logic [15:0]                      ring_mask;
  // Entries up to the end of the group.
  logic [3:0]                       span;
  logic [15:0]                      announced;
  logic [15:0]                      unfetched;
  logic                             believed;
  logic                             unhindered;
  logic [3:0]                       batch_taken;
  logic                             batch_taken_valid;
  logic                             whole_early_q;
  logic                             whole_q;
  logic                             batch_read_q;
  logic                             reading_inside;
  logic                             pushed;
  logic                             at_once;
  logic                             last_turn;
  logic [3:0]                       entries;
  uetnic_pkg::fetch_batch_t         batch_q;
  logic                             batch_ready;
  logic                             waiting_busy;
  logic                             counters_clearing;
  logic                             counters_busy;
  logic                             busy_tap_q;
  logic                             clearing_tap_q;
  logic                             bad_doorbells_tap_q;

  (* ram_style = "distributed" *) logic [62:0] endpoints [16];

  assign stored_store   = store_valid_i && (store_i.table_ == 4'd0);
  assign requeued       = visit_q.endpoint;
  assign requeued_valid = in_turn ? !last_turn : (believed && !(counters_state.queued || at_once));

  always_ff @(posedge clk_i) begin
    if (requeued_valid) requeued_q <= requeued;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) requeued_valid_q <= 1'b0;
    else requeued_valid_q <= requeued_valid;
  end

  assign waiting_out_ready = turn_ready && (enable_i && vacant);
  assign vacant            = !(batch_valid_q || in_turn || (early_valid_q && early_q.turn));
  assign turn_ready        = chore_ready && !restart_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) restart_valid_q <= 1'b0;
    else if (stored_store) restart_valid_q <= 1'b1;
    else if (restart_ready) restart_valid_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (stored_store) restart_q <= store_i.index[3:0];
  end

  assign restart_ready         = chore_ready;
  assign chore_valid           = (waiting_out_valid && (enable_i && vacant)) || restart_valid_q;
  assign chore.rung            = 1'b0;
  assign chore.turn            = restart_valid_q ? 1'b0 : 1'b1;
  assign chore.endpoint        = restart_valid_q ? restart_q : waiting_out;
  assign chore.posted          = doorbell_i.posted;
  assign chore_ready           = !doorbell_valid_i;
  assign request.rung          = doorbell_valid_i || chore.rung;
  assign request.turn          = doorbell_valid_i ? 1'b0 : chore.turn;
  assign request.endpoint      = doorbell_valid_i ? doorbell_i.endpoint : chore.endpoint;
  assign request.posted        = doorbell_valid_i ? doorbell_i.posted : chore.posted;
  assign counters_write        = counters_index_valid;
  assign counters_write_index  = counters_index;
  assign counters_next.queued  = visit_q.rung ? (counters_state.queued || (believed && !at_once)) :
      visit_q.turn ? !last_turn : counters_state.queued;
  assign counters_next.posted  = visit_q.rung ? (believed ? visit_q.posted : counters_state.posted) :
      visit_q.turn ? counters_state.posted : 16'd0;
  assign counters_next.fetched = visit_q.rung ? (at_once ? visit_q.posted : counters_state.fetched) :
      visit_q.turn ? (last_turn ? counters_state.posted : (counters_state.fetched + {12'd0, span})) : 16'd0;

  always_ff @(posedge clk_i) begin
    if (doorbell_valid_i || chore_valid) early_q <= request;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) early_valid_q <= 1'b0;
    else early_valid_q <= doorbell_valid_i || chore_valid;
  end

  assign stored_depth_log2 = store_i.entry[275:272];
  assign stored_ring       = store_i.entry[63:0];

  always_ff @(posedge clk_i) begin
    if (rst_i) sweep_q <= 5'd0;
    else if (!sweep_q[4]) sweep_q <= sweep_q + 5'd1;
  end

  assign stored_valid  = store_i.entry[280];
  assign stored_domain = store_i.entry[223:216];

  always_ff @(posedge clk_i) begin
    if (early_valid_q) endpoint_q <= endpoints[early_q.endpoint];
  end

  always_ff @(posedge clk_i) begin
    if (early_valid_q) visit_q <= early_q;
  end

  assign rung    = counters_index_valid && visit_q.rung;
  assign in_turn = counters_index_valid && visit_q.turn;

  always_ff @(posedge clk_i) begin
    if (rst_i) batch_valid_q <= 1'b0;
    else batch_valid_q <= batch_valid_q ? !batch_ready : in_turn ? (endpoint_q.valid && (counters_state.posted
        != counters_state.fetched)) : (at_once && !pushed && (visit_q.posted != counters_state.fetched));
  end

  assign ring_mask         = ~(16'hffff << endpoint_q.entry.depth_log2);
  assign span              = {1'b0, ~counters_state.fetched[2:0] & ring_mask[2:0]} + 4'd1;
  assign announced         = visit_q.posted - counters_state.fetched;
  assign unfetched         = counters_state.posted - counters_state.fetched;
  assign believed          = rung && endpoint_q.valid && (announced <= (16'd1 <<
      endpoint_q.entry.depth_log2));
  assign unhindered        = rung && endpoint_q.valid && enable_i && vacant && !(counters_state.queued ||
      waiting_out_valid);
  assign batch_taken       = batch_q.meta.endpoint;
  assign batch_taken_valid = batch_valid_q && batch_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) whole_early_q <= 1'b0;
    else whole_early_q <= whole_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) whole_q <= 1'b0;
    else whole_q <= whole_early_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) batch_read_q <= 1'b0;
    else batch_read_q <= batch_read_i;
  end

  assign pushed    = whole_q && endpoint_q.valid && enable_i && !(counters_state.queued || reading_inside ||
      (batch_valid_q && (batch_taken == visit_q.endpoint))) && (visit_q.posted == (counters_state.fetched +
      16'd1));
  assign pushed_o  = pushed;
  assign at_once   = (unhindered && (!(|announced[15:4]) && (announced[3:0] <= span))) || pushed;
  assign last_turn = !(|unfetched[15:4]) && (unfetched[3:0] <= span);
  assign entries   = visit_q.rung ? announced[3:0] : last_turn ? unfetched[3:0] : span;

  always_ff @(posedge clk_i) begin
    if (unhindered || in_turn) begin
      batch_q.meta.endpoint <= visit_q.endpoint;
      batch_q.meta.entries  <= entries;
      batch_q.length        <= {entries, 1'b0};
      batch_q.address       <= {{endpoint_q.entry.base, 5'd0} + {47'd0, counters_state.fetched & ring_mask},
          1'b0};
    end
  end

  assign batch_ready   = batch_ready_i;
  assign batch_valid_o = batch_valid_q;
  assign batch_o       = batch_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= requeued_valid_q || restart_valid_q || batch_valid_q || waiting_busy || counters_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= !sweep_q[4] || counters_clearing;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) bad_doorbells_tap_q <= 1'b0;
    else bad_doorbells_tap_q <= rung && !believed;
  end

  assign busy_o          = busy_tap_q;
  assign loading_o       = restart_valid_q;
  assign clearing_o      = clearing_tap_q;
  assign bad_doorbells_o = bad_doorbells_tap_q;

  always_ff @(posedge clk_i) begin
    if (!sweep_q[4] || stored_store) endpoints[!sweep_q[4] ? sweep_q[3:0] : store_i.index[3:0]] <=
        {stored_valid && !(|stored_domain[7:4]) && sweep_q[4], stored_depth_log2, stored_ring[63:6]};
  end

  uetnic_fifo_waiting u_waiting (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (requeued_valid_q),
    .in_i        (requeued_q),
    .out_valid_o (waiting_out_valid),
    .out_o       (waiting_out),
    .out_ready_i (waiting_out_ready),
    .room_o      (waiting_room),
    .busy_o      (waiting_busy)
  );

  uetnic_table u_counters (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i (doorbell_valid_i || chore_valid),
    .request_i       (request.endpoint),
    .write_valid_i   (counters_write),
    .write_i         (counters_write_index),
    .write_state_i   (counters_next),
    .index_valid_o   (counters_index_valid),
    .index_o         (counters_index),
    .state_o         (counters_state),
    .clearing_o      (counters_clearing),
    .busy_o          (counters_busy)
  );

  uetnic_roster u_reading (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .enters_valid_i (batch_taken_valid),
    .enters_i       (batch_taken),
    .leaves_i       (batch_read_q),
    .asks_valid_i   (doorbell_valid_i),
    .asks_i         (doorbell_i.endpoint),
    .inside_o       (reading_inside)
  );

`ifndef SYNTHESIS
  logic batch_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) batch_waited_q <= 1'b0;
    else batch_waited_q <= batch_valid_q && !batch_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!batch_waited_q || batch_valid_q)
        else $error("%m: batch was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{store_i, doorbell_i, waiting_room, stored_ring, stored_domain};

endmodule
