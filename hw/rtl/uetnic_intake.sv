// Code generated from sender/intake.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Checks the route of each work, opens a PDC if the route has none that is open, and passes the message to
// that PDC's queue. A route comes up in cycle 2, and the keeper's word on its PDC in cycle 4.
module uetnic_intake (
  input  logic                      clk_i,
  input  logic                      rst_i,
  input  uetnic_pkg::settings_t     settings_i,
  input  logic                      work_valid_i,
  input  uetnic_pkg::work_t         work_i,
  output logic                      work_ready_o,
  input  logic                      free_pdc_valid_i,
  input  logic [9:0]                free_pdc_i,
  output logic                      free_pdc_ready_o,
  input  logic                      granted_i,
  input  logic                      patrols_i,
  input  logic                      store_valid_i,
  input  uetnic_pkg::store_t        store_i,
  output logic                      posting_valid_o,
  output uetnic_pkg::posting_t      posting_o,
  input  logic                      posting_ready_i,
  output logic                      opening_valid_o,
  output uetnic_pkg::opening_w258_t opening_o,
  output logic                      goal_valid_o,
  output uetnic_pkg::slot_goal_t    goal_o,
  output logic                      refusal_valid_o,
  output uetnic_pkg::completion_t   refusal_o,
  input  logic                      refusal_ready_i,
  output logic                      lease_valid_o,
  output uetnic_pkg::lease_t        lease_o,
  output logic                      waiting_o,
  output logic                      overdue_o,
  output logic                      loading_o,
  output logic                      busy_o,
  output logic                      pdcs_opened_o,
  output logic                      work_waited_o,
  output logic                      clearing_o
);

  logic                      work_ready;
  logic                      free_pdc_ready;
  logic                      route_store;
  logic [15:0]               route_endpoint;
  logic [15:0]               route_destination;
  logic                      route_valid;
  logic [47:0]               route_mac;
  logic [127:0]              route_ip;
  logic [11:0]               route_pid;
  uetnic_pkg::route_t        stored_q;
  uetnic_pkg::task_t         parked;
  logic                      parked_valid;
  logic                      settled;
  logic                      lobby_retry_valid;
  uetnic_pkg::task_t         lobby_retry;
  logic                      lobby_retry_ready;
  logic                      lobby_occupied;
  logic [23:0]               lobby_clock;
  logic                      room;
  logic                      next_task_second_q;
  logic                      next_task_first_ready;
  logic                      next_task_valid;
  uetnic_pkg::task_t         next_task;
  logic                      next_task_ready;
  logic                      roomy_ready;
  logic                      storing_valid_q;
  logic [9:0]                storing_q;
  logic                      storing_ready;
  logic                      next_event_valid;
  uetnic_pkg::route_event_t  next_event;
  logic                      next_event_ready;
  logic [2:0]                admitted_recent_q;
  logic                      admitted_ready;
  uetnic_pkg::route_event_t  current_q;
  logic                      routes_write;
  logic [9:0]                routes_write_index;
  uetnic_pkg::route_t        routes_next;
  logic                      routes_index_valid;
  logic [9:0]                routes_index;
  uetnic_pkg::route_t        routes_state;
  logic                      usable;
  logic                      asks;
  uetnic_pkg::standing_w26_t asked_q;
  logic                      asked_valid_q;
  uetnic_pkg::patience_t     decides_q;
  logic                      decides_valid_q;
  logic                      is_work;
  logic                      leased;
  logic                      needs_pdc;
  logic                      parks;
  uetnic_pkg::task_t         parking_q;
  logic                      parking_valid_q;
  logic                      settles_q;
  logic                      changes_q;
  uetnic_pkg::route_t        changed_q;
  logic                      starving_q;
  logic                      evicts_q;
  uetnic_pkg::lease_t        first_lease_q;
  logic                      first_lease_valid_q;
  logic                      accepted;
  uetnic_pkg::posting_t      posted_q;
  logic                      posted_valid_q;
  logic                      postings_out_valid;
  uetnic_pkg::posting_t      postings_out;
  logic                      postings_out_ready;
  logic                      postings_room;
  uetnic_pkg::completion_t   refused_q;
  logic                      refused_valid_q;
  logic                      refusals_out_valid;
  uetnic_pkg::completion_t   refusals_out;
  logic                      refusals_out_ready;
  logic                      refusals_room;
  logic                      posting_waited_q;
  uetnic_pkg::opening_w258_t opening_q;
  logic                      opening_valid_q;
  logic                      refusal_waited_q;
  logic                      overdue_q;
  logic                      lobby_busy;
  logic                      lobby_work_waited;
  logic                      routes_clearing;
  logic                      routes_busy;
  logic                      postings_busy;
  logic                      refusals_busy;
  logic                      busy_tap_q;
  logic                      pdcs_opened_tap_q;

  assign work_ready        = next_task_ready && !(lobby_retry_valid && !(next_task_second_q && work_valid_i));
  assign work_ready_o      = work_ready;
  assign free_pdc_ready    = needs_pdc && (current_q.work.waited || !lobby_occupied);
  assign free_pdc_ready_o  = free_pdc_ready;
  assign route_store       = store_valid_i && (store_i.table_ == 4'd1);
  assign route_endpoint    = store_i.entry[207:192];
  assign route_destination = store_i.entry[223:208];
  assign route_valid       = store_i.entry[224];
  assign route_mac         = store_i.entry[175:128];
  assign route_ip          = store_i.entry[127:0];
  assign route_pid         = store_i.entry[187:176];

  always_ff @(posedge clk_i) begin
    if (route_store) begin
      stored_q.valid       <= route_valid && !(|route_endpoint[15:4]) && !(|route_destination[15:10]);
      stored_q.bound       <= 1'b0;
      stored_q.pdc         <= 10'd0;
      stored_q.endpoint    <= route_endpoint[3:0];
      stored_q.destination <= route_destination[9:0];
      stored_q.mac         <= route_mac;
      stored_q.ip          <= route_ip;
      stored_q.pid         <= route_pid;
    end
  end

  assign parked            = parking_q;
  assign parked_valid      = parking_valid_q;
  assign settled           = settles_q;
  assign lobby_retry_ready = next_task_first_ready && !(next_task_second_q && work_valid_i);
  assign room              = postings_room && refusals_room;

  always_ff @(posedge clk_i) begin
    if (rst_i) next_task_second_q <= 1'b0;
    else if (next_task_valid && next_task_ready) next_task_second_q <= lobby_retry_valid && lobby_retry_ready;
  end

  assign next_task_first_ready     = next_task_ready;
  assign next_task_valid           = work_valid_i || (lobby_retry_valid && !(next_task_second_q &&
      work_valid_i));
  assign next_task.waited          = lobby_retry_valid && !(next_task_second_q && work_valid_i) &&
      lobby_retry.waited;
  assign next_task.since           = (lobby_retry_valid && !(next_task_second_q && work_valid_i)) ?
      lobby_retry.since : lobby_clock;
  assign next_task.route           = (lobby_retry_valid && !(next_task_second_q && work_valid_i)) ?
      lobby_retry.route : work_i.route;
  assign next_task.origin          = (lobby_retry_valid && !(next_task_second_q && work_valid_i)) ?
      lobby_retry.origin : work_i.origin;
  assign next_task.message.ticket  = (lobby_retry_valid && !(next_task_second_q && work_valid_i)) ?
      lobby_retry.message.ticket : work_i.ticket;
  assign next_task.message.length  = (lobby_retry_valid && !(next_task_second_q && work_valid_i)) ?
      lobby_retry.message.length : work_i.length;
  assign next_task.message.address = (lobby_retry_valid && !(next_task_second_q && work_valid_i)) ?
      lobby_retry.message.address : work_i.address;
  assign next_task_ready           = roomy_ready && room;
  assign roomy_ready               = next_event_ready && !storing_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) storing_valid_q <= 1'b0;
    else if (route_store) storing_valid_q <= 1'b1;
    else if (storing_ready) storing_valid_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (route_store) storing_q <= store_i.index[9:0];
  end

  assign storing_ready           = next_event_ready;
  assign next_event_valid        = (next_task_valid && room) || storing_valid_q;
  assign next_event.store        = storing_valid_q;
  assign next_event.work.waited  = next_task.waited;
  assign next_event.work.since   = next_task.since;
  assign next_event.work.route   = storing_valid_q ? storing_q : next_task.route;
  assign next_event.work.origin  = next_task.origin;
  assign next_event.work.message = next_task.message;
  assign next_event_ready        = admitted_ready && !admitted_recent_q[0];

  always_ff @(posedge clk_i) begin
    if (rst_i) admitted_recent_q <= 3'd0;
    else if (next_event_valid && !admitted_recent_q[0] && admitted_ready) admitted_recent_q <= 3'd7;
    else admitted_recent_q <= admitted_recent_q >> 1;
  end

  assign admitted_ready = 1'b1;

  always_ff @(posedge clk_i) begin
    if (next_event_valid && !admitted_recent_q[0] && admitted_ready) current_q <= next_event;
  end

  assign routes_write       = changes_q;
  assign routes_write_index = routes_index;
  assign routes_next        = changed_q;
  assign usable             = !current_q.store && routes_state.valid && (routes_state.endpoint ==
      current_q.work.message.ticket.endpoint);
  assign asks               = routes_index_valid && usable && routes_state.bound;

  always_ff @(posedge clk_i) begin
    if (routes_index_valid) begin
      asked_q.usable <= usable;
      asked_q.asks   <= asks;
      asked_q.waited <= lobby_clock - current_q.work.since;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) asked_valid_q <= 1'b0;
    else asked_valid_q <= routes_index_valid;
  end

  always_ff @(posedge clk_i) begin
    if (asked_valid_q) begin
      decides_q.overdue <= |asked_q.waited[23:1];
      decides_q.starved <= asked_q.waited > {8'd0, settings_i.idle_patrols};
      decides_q.spent   <= asked_q.waited > settings_i.stale_patrols;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) decides_valid_q <= 1'b0;
    else decides_valid_q <= asked_valid_q;
  end

  assign is_work   = decides_valid_q && !current_q.store;
  assign leased    = asked_q.asks && granted_i;
  assign needs_pdc = decides_valid_q && asked_q.usable && !leased;
  assign parks     = needs_pdc && !(free_pdc_valid_i && free_pdc_ready) && !decides_q.spent;

  always_ff @(posedge clk_i) begin
    if (parks) parking_q <= current_q.work;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) parking_valid_q <= 1'b0;
    else parking_valid_q <= parks;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) settles_q <= 1'b0;
    else settles_q <= is_work && current_q.work.waited && !parks;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) changes_q <= 1'b0;
    else changes_q <= (free_pdc_valid_i && free_pdc_ready) || (decides_valid_q && current_q.store);
  end

  always_ff @(posedge clk_i) begin
    if (decides_valid_q) begin
      changed_q.valid       <= current_q.store ? stored_q.valid : routes_state.valid;
      changed_q.bound       <= current_q.store ? stored_q.bound : 1'b1;
      changed_q.pdc         <= current_q.store ? stored_q.pdc : free_pdc_i;
      changed_q.endpoint    <= current_q.store ? stored_q.endpoint : routes_state.endpoint;
      changed_q.destination <= current_q.store ? stored_q.destination : routes_state.destination;
      changed_q.mac         <= current_q.store ? stored_q.mac : routes_state.mac;
      changed_q.ip          <= current_q.store ? stored_q.ip : routes_state.ip;
      changed_q.pid         <= current_q.store ? stored_q.pid : routes_state.pid;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) starving_q <= 1'b0;
    else if (patrols_i) starving_q <= 1'b0;
    else if (parks && decides_q.starved) starving_q <= 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) evicts_q <= 1'b0;
    else if (patrols_i) evicts_q <= starving_q;
    else if (decides_valid_q && leased) evicts_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (free_pdc_valid_i && free_pdc_ready) begin
      first_lease_q.opens <= 1'b1;
      first_lease_q.last  <= evicts_q;
      first_lease_q.pdc   <= free_pdc_i;
      first_lease_q.route <= current_q.work.route;
      first_lease_q.psns  <= current_q.work.message.length[31:10];
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) first_lease_valid_q <= 1'b0;
    else first_lease_valid_q <= free_pdc_valid_i && free_pdc_ready;
  end

  assign accepted = leased || (free_pdc_valid_i && free_pdc_ready);

  always_ff @(posedge clk_i) begin
    if (is_work && accepted) begin
      posted_q.opens             <= !leased;
      posted_q.owner.destination <= routes_state.destination;
      posted_q.owner.pdc         <= leased ? routes_state.pdc : free_pdc_i;
      posted_q.message           <= current_q.work.message;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) posted_valid_q <= 1'b0;
    else posted_valid_q <= is_work && accepted;
  end

  assign postings_out_ready = posting_ready_i;

  always_ff @(posedge clk_i) begin
    if (is_work && !(accepted || parks)) begin
      refused_q.ticket         <= current_q.work.message.ticket;
      refused_q.result.outcome <= asked_q.usable ? 4'd7 : 4'd6;
      refused_q.result.code    <= 8'd0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) refused_valid_q <= 1'b0;
    else refused_valid_q <= is_work && !(accepted || parks);
  end

  assign refusals_out_ready = refusal_ready_i;
  assign posting_valid_o    = postings_out_valid;
  assign posting_o          = postings_out;

  always_ff @(posedge clk_i) begin
    if (rst_i) posting_waited_q <= 1'b0;
    else posting_waited_q <= postings_out_valid && !postings_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (free_pdc_valid_i && free_pdc_ready) begin
      opening_q.pdc            <= free_pdc_i;
      opening_q.parties.origin <= current_q.work.origin;
      opening_q.parties.mac    <= routes_state.mac;
      opening_q.parties.ip     <= routes_state.ip;
      opening_q.parties.pid    <= routes_state.pid;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) opening_valid_q <= 1'b0;
    else opening_valid_q <= free_pdc_valid_i && free_pdc_ready;
  end

  assign opening_valid_o           = opening_valid_q;
  assign opening_o                 = opening_q;
  assign goal_valid_o              = work_valid_i;
  assign goal_o.slot               = work_i.ticket.slot;
  assign goal_o.goal.length        = work_i.length;
  assign goal_o.goal.remote_offset = work_i.remote_offset;
  assign goal_o.goal.remote_key    = work_i.remote_key;
  assign refusal_valid_o           = refusals_out_valid;
  assign refusal_o                 = refusals_out;

  always_ff @(posedge clk_i) begin
    if (rst_i) refusal_waited_q <= 1'b0;
    else refusal_waited_q <= refusals_out_valid && !refusals_out_ready;
  end

  assign lease_valid_o = asks || first_lease_valid_q;
  assign lease_o.opens = first_lease_valid_q && first_lease_q.opens;
  assign lease_o.last  = first_lease_valid_q ? first_lease_q.last : evicts_q;
  assign lease_o.pdc   = first_lease_valid_q ? first_lease_q.pdc : routes_state.pdc;
  assign lease_o.route = first_lease_valid_q ? first_lease_q.route : current_q.work.route;
  assign lease_o.psns  = first_lease_valid_q ? first_lease_q.psns : current_q.work.message.length[31:10];
  assign waiting_o     = lobby_occupied;

  always_ff @(posedge clk_i) begin
    if (rst_i) overdue_q <= 1'b0;
    else overdue_q <= parks && decides_q.overdue;
  end

  assign overdue_o = overdue_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= storing_valid_q || asked_valid_q || decides_valid_q || lobby_busy || routes_busy ||
        postings_busy || refusals_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) pdcs_opened_tap_q <= 1'b0;
    else pdcs_opened_tap_q <= free_pdc_valid_i && free_pdc_ready;
  end

  assign loading_o     = storing_valid_q;
  assign busy_o        = busy_tap_q;
  assign pdcs_opened_o = pdcs_opened_tap_q;
  assign work_waited_o = lobby_work_waited;
  assign clearing_o    = routes_clearing;

  uetnic_lobby u_lobby (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .parked_valid_i (parked_valid),
    .parked_i       (parked),
    .settled_i      (settled),
    .pdc_free_i     (free_pdc_valid_i),
    .patrols_i      (patrols_i),
    .retry_valid_o  (lobby_retry_valid),
    .retry_o        (lobby_retry),
    .retry_ready_i  (lobby_retry_ready),
    .occupied_o     (lobby_occupied),
    .clock_o        (lobby_clock),
    .busy_o         (lobby_busy),
    .work_waited_o  (lobby_work_waited)
  );

  uetnic_table_routes u_routes (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i (next_event_valid && !admitted_recent_q[0] && admitted_ready),
    .request_i       (next_event.work.route),
    .write_valid_i   (routes_write),
    .write_i         (routes_write_index),
    .write_state_i   (routes_next),
    .index_valid_o   (routes_index_valid),
    .index_o         (routes_index),
    .state_o         (routes_state),
    .clearing_o      (routes_clearing),
    .busy_o          (routes_busy)
  );

  uetnic_fifo_postings u_postings (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (posted_valid_q),
    .in_i        (posted_q),
    .out_valid_o (postings_out_valid),
    .out_o       (postings_out),
    .out_ready_i (postings_out_ready),
    .room_o      (postings_room),
    .busy_o      (postings_busy)
  );

  uetnic_fifo_refusals u_refusals (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (refused_valid_q),
    .in_i        (refused_q),
    .out_valid_o (refusals_out_valid),
    .out_o       (refusals_out),
    .out_ready_i (refusals_out_ready),
    .room_o      (refusals_room),
    .busy_o      (refusals_busy)
  );

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!posting_waited_q || postings_out_valid)
        else $error("%m: posting was withdrawn before it was taken");
      assert (!refusal_waited_q || refusals_out_valid)
        else $error("%m: refusal was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{settings_i, store_i};

endmodule
