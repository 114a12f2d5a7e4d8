// Code generated from sender/intake.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Checks the route of each work, opens a PDC if the route has none that is open, and passes the message to
// that PDC's queue. A route's work keeps its order, and gets a new PDC only once the last has ended its
// messages. Read data for a peer takes the same way, to the peer's PDC. A route comes up in cycle 2, and the
// keeper's word on its PDC in cycle 4.
module uetnic_intake (
  input  logic                       clk_i,
  input  logic                       rst_i,
  input  uetnic_pkg::settings_t      settings_i,
  input  logic                       free_pdc_valid_i,
  input  logic [9:0]                 free_pdc_i,
  output logic                       free_pdc_ready_o,
  input  logic                       work_valid_i,
  input  uetnic_pkg::work_t          work_i,
  output logic                       work_ready_o,
  input  uetnic_pkg::permission_t    answer_i,
  input  logic                       patrols_i,
  input  logic                       duty_valid_i,
  input  uetnic_pkg::duty_t          duty_i,
  output logic                       duty_ready_o,
  input  logic                       store_valid_i,
  input  uetnic_pkg::store_t         store_i,
  input  logic                       served_valid_i,
  input  logic [10:0]                served_i,
  input  logic                       may_cancel_i,
  input  logic                       emptied_i,
  output logic                       posting_valid_o,
  output uetnic_pkg::posting_w145_t  posting_o,
  input  logic                       posting_ready_i,
  output logic                       opening_valid_o,
  output uetnic_pkg::opening_w310_t  opening_o,
  output logic                       goal_valid_o,
  output uetnic_pkg::slot_goal_t     goal_o,
  output logic                       owed_valid_o,
  output uetnic_pkg::slot_response_t owed_o,
  output logic                       refusal_valid_o,
  output uetnic_pkg::completion_t    refusal_o,
  input  logic                       refusal_ready_i,
  output logic                       lease_valid_o,
  output uetnic_pkg::lease_t         lease_o,
  output logic                       waiting_o,
  output logic                       lacked_o,
  output logic                       overdue_o,
  output logic                       busy_o,
  output logic                       loading_o,
  output logic                       pdcs_opened_o,
  output logic                       work_waited_o,
  output logic                       clearing_o
);

  logic                      free_pdc_ready;
  // Work that is neither posted nor refused. The lobby has a place for each.
  logic [12:0]               unsettled_q;
  logic                      work_ready;
  logic                      entering_ready;
  logic                      held_work_valid_q;
  uetnic_pkg::work_t         held_work_q;
  logic                      held_work_ready;
  logic                      duty_ready;
  logic                      route_store;
  logic [15:0]               route_endpoint;
  logic [15:0]               route_destination;
  logic                      route_valid;
  logic [1:0]                route_mode;
  logic                      route_absolute;
  logic [47:0]               route_mac;
  logic [127:0]              route_ip;
  logic [11:0]               route_pid;
  uetnic_pkg::route_t        stored_q;
  logic                      is_read;
  logic                      is_extended;
  logic                      sound;
  uetnic_pkg::task_t         parked;
  logic                      parked_valid;
  uetnic_pkg::lobby_signs_t  signs;
  logic                      lobby_retry_valid;
  uetnic_pkg::task_t         lobby_retry;
  logic                      lobby_retry_ready;
  logic                      lobby_occupied;
  logic [23:0]               lobby_clock;
  logic                      room;
  logic                      response_slots_free_valid;
  logic [10:0]               response_slots_free;
  logic                      response_slots_free_ready;
  logic                      response_slot_valid_q;
  logic [10:0]               response_slot_q;
  logic                      response_slot_ready;
  logic                      storing_valid_q;
  logic [9:0]                storing_q;
  logic                      storing_ready;
  logic                      cancellable_ready;
  logic                      housed_ready;
  logic                      next_task_second_q;
  logic                      next_task_first_ready;
  logic                      next_task_valid;
  uetnic_pkg::task_t         next_task;
  logic                      next_task_ready;
  logic                      next_message_second_q;
  logic                      next_message_first_ready;
  logic                      next_message_valid;
  uetnic_pkg::route_event_t  next_message;
  logic                      next_message_ready;
  logic                      roomy_ready;
  logic                      next_event_valid;
  uetnic_pkg::route_event_t  next_event;
  logic                      next_event_ready;
  logic [2:0]                admitted_recent_q;
  logic                      admitted_ready;
  uetnic_pkg::route_event_t  current_q;
  uetnic_pkg::duty_t         duty_q;
  logic [10:0]               duty_slot_q;
  logic                      owes_q;
  logic                      routes_write;
  logic [9:0]                routes_write_index;
  uetnic_pkg::route_t        routes_next;
  logic                      routes_index_valid;
  logic [9:0]                routes_index;
  uetnic_pkg::route_t        routes_state;
  logic                      is_work;
  uetnic_pkg::standing_w28_t stands;
  logic                      asks;
  uetnic_pkg::standing_w28_t asked_q;
  logic                      asked_valid_q;
  uetnic_pkg::prospect_t     decides_q;
  logic                      decides_valid_q;
  logic                      leased;
  logic                      drains;
  logic                      needs_pdc;
  logic                      binds;
  logic                      opens;
  logic                      needy;
  logic                      posts;
  logic                      refuses;
  logic                      parks;
  logic                      settles;
  logic                      gone_q;
  uetnic_pkg::task_t         parking_q;
  logic                      parking_valid_q;
  uetnic_pkg::lobby_signs_t  told_q;
  logic                      changes_q;
  uetnic_pkg::route_t        changed_q;
  logic                      starving_q;
  logic                      evicts_q;
  uetnic_pkg::lease_t        first_lease_q;
  logic                      first_lease_valid_q;
  uetnic_pkg::posting_w145_t posted_q;
  logic                      posted_valid_q;
  logic                      postings_out_valid;
  uetnic_pkg::posting_w145_t postings_out;
  logic                      postings_out_ready;
  logic                      postings_room;
  uetnic_pkg::completion_t   refused_q;
  logic                      refused_valid_q;
  logic                      refusals_out_valid;
  uetnic_pkg::completion_t   refusals_out;
  logic                      refusals_out_ready;
  logic                      refusals_room;
  uetnic_pkg::opening_w310_t opening_q;
  logic                      opening_valid_q;
  logic                      lacked_q;
  logic                      overdue_q;
  logic                      lobby_busy;
  logic                      lobby_work_waited;
  logic                      routes_clearing;
  logic                      routes_busy;
  logic                      postings_busy;
  logic                      refusals_busy;
  logic                      busy_tap_q;
  logic                      pdcs_opened_tap_q;

  assign free_pdc_ready   = needs_pdc && (current_q.work.waited || !lobby_occupied);
  assign free_pdc_ready_o = free_pdc_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) unsettled_q <= 13'd0;
    else if ((work_valid_i && !unsettled_q[12] && entering_ready) ^ gone_q) unsettled_q <= unsettled_q +
        (gone_q ? 13'h1fff : 13'd1);
  end

  assign work_ready     = entering_ready && !unsettled_q[12];
  assign work_ready_o   = work_ready;
  assign entering_ready = !held_work_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) held_work_valid_q <= 1'b0;
    else held_work_valid_q <= held_work_valid_q ? !held_work_ready : (work_valid_i && !unsettled_q[12]);
  end

  always_ff @(posedge clk_i) begin
    if (work_valid_i && !unsettled_q[12] && entering_ready) held_work_q <= work_i;
  end

  assign held_work_ready   = next_task_ready && !(lobby_retry_valid && !(next_task_second_q &&
      held_work_valid_q));
  assign duty_ready        = housed_ready && (response_slot_valid_q || duty_i.ends);
  assign duty_ready_o      = duty_ready;
  assign route_store       = store_valid_i && (store_i.table_ == 4'd1);
  assign route_endpoint    = store_i.entry[207:192];
  assign route_destination = store_i.entry[223:208];
  assign route_valid       = store_i.entry[224];
  assign route_mode        = store_i.entry[233:232];
  assign route_absolute    = store_i.entry[234];
  assign route_mac         = store_i.entry[175:128];
  assign route_ip          = store_i.entry[127:0];
  assign route_pid         = store_i.entry[187:176];

  always_ff @(posedge clk_i) begin
    if (route_store) begin
      stored_q.valid       <= route_valid && !(|route_endpoint[15:4]) && !(|route_destination[15:10]);
      stored_q.bound       <= 1'b0;
      stored_q.pdc         <= 10'd0;
      stored_q.parked      <= 13'd0;
      stored_q.served      <= 13'd0;
      stored_q.mode        <= route_mode;
      stored_q.absolute    <= route_absolute;
      stored_q.endpoint    <= route_endpoint[3:0];
      stored_q.destination <= route_destination[9:0];
      stored_q.mac         <= route_mac;
      stored_q.ip          <= route_ip;
      stored_q.pid         <= route_pid;
    end
  end

  assign is_read                   = held_work_q.opcode == 4'd2;
  assign is_extended               = (held_work_q.opcode == 4'd3) || (held_work_q.opcode == 4'd4) ||
      (held_work_q.opcode == 4'd13) || (held_work_q.opcode == 4'd14) || (held_work_q.opcode == 4'd6) ||
      (held_work_q.opcode == 4'd10) || (held_work_q.opcode == 4'd12);
  assign sound                     = !(((is_extended || (held_work_q.opcode == 4'd7) || !(held_work_q.form ==
      2'd0)) && !(settings_i.mtu[1] ? (settings_i.mtu[0] ? (!(|held_work_q.length[31:14]) &&
      !(held_work_q.length[13] && (|held_work_q.length[12:0]))) : (!(|held_work_q.length[31:13]) &&
      !(held_work_q.length[12] && (|held_work_q.length[11:0])))) : settings_i.mtu[0] ?
      (!(|held_work_q.length[31:12]) && !(held_work_q.length[11] && (|held_work_q.length[10:0]))) :
      (!(|held_work_q.length[31:11]) && !(held_work_q.length[10] && (|held_work_q.length[9:0]))))) || (is_read
      && (!(held_work_q.form == 2'd0) || held_work_q.has_data)) || (held_work_q.has_data && (held_work_q.form
      == 2'd2)) || (!(held_work_q.form == 2'd0) && is_extended && (|held_work_q.request_length[31:14])));
  assign parked                    = parking_q;
  assign parked_valid              = parking_valid_q;
  assign signs                     = told_q;
  assign lobby_retry_ready         = next_task_first_ready && !(next_task_second_q && held_work_valid_q);
  assign room                      = postings_room && refusals_room;
  assign response_slots_free_ready = !response_slot_valid_q || response_slot_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) response_slot_valid_q <= 1'b0;
    else if (response_slots_free_ready) response_slot_valid_q <= response_slots_free_valid;
  end

  always_ff @(posedge clk_i) begin
    if (response_slots_free_valid && response_slots_free_ready) response_slot_q <= response_slots_free;
  end

  assign response_slot_ready = duty_valid_i && duty_ready && !duty_i.ends;

  always_ff @(posedge clk_i) begin
    if (rst_i) storing_valid_q <= 1'b0;
    else if (route_store) storing_valid_q <= 1'b1;
    else if (storing_ready) storing_valid_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (route_store) storing_q <= store_i.index[9:0];
  end

  assign storing_ready     = cancellable_ready && may_cancel_i;
  assign cancellable_ready = next_event_ready;
  assign housed_ready      = next_message_first_ready && !(next_message_second_q && next_task_valid);

  always_ff @(posedge clk_i) begin
    if (rst_i) next_task_second_q <= 1'b0;
    else if (next_task_valid && next_task_ready) next_task_second_q <= lobby_retry_valid && lobby_retry_ready;
  end

  assign next_task_first_ready             = next_task_ready;
  assign next_task_valid                   = held_work_valid_q || (lobby_retry_valid && !(next_task_second_q
      && held_work_valid_q));
  assign next_task.waited                  = lobby_retry_valid && !(next_task_second_q && held_work_valid_q)
      && lobby_retry.waited;
  assign next_task.since                   = (lobby_retry_valid && !(next_task_second_q && held_work_valid_q))
      ? lobby_retry.since : lobby_clock;
  assign next_task.number                  = (lobby_retry_valid && !(next_task_second_q && held_work_valid_q))
      ? lobby_retry.number : stored_q.parked;
  assign next_task.route                   = (lobby_retry_valid && !(next_task_second_q && held_work_valid_q))
      ? lobby_retry.route : held_work_q.route;
  assign next_task.suits.connected         = (lobby_retry_valid && !(next_task_second_q && held_work_valid_q))
      ? lobby_retry.suits.connected : (sound && !(held_work_q.opcode == 4'd7));
  assign next_task.suits.idempotent        = (lobby_retry_valid && !(next_task_second_q && held_work_valid_q))
      ? lobby_retry.suits.idempotent : (sound && (is_read || (held_work_q.opcode == 4'd1)) &&
      !held_work_q.has_data);
  assign next_task.suits.datagram          = (lobby_retry_valid && !(next_task_second_q && held_work_valid_q))
      ? lobby_retry.suits.datagram : (sound && (held_work_q.opcode == 4'd7));
  assign next_task.origin                  = (lobby_retry_valid && !(next_task_second_q && held_work_valid_q))
      ? lobby_retry.origin : held_work_q.origin;
  assign next_task.message.ticket          = (lobby_retry_valid && !(next_task_second_q && held_work_valid_q))
      ? lobby_retry.message.ticket : held_work_q.ticket;
  assign next_task.message.manner.mode     = (lobby_retry_valid && !(next_task_second_q && held_work_valid_q))
      ? lobby_retry.message.manner.mode : 2'd0;
  assign next_task.message.manner.response = lobby_retry_valid && !(next_task_second_q && held_work_valid_q)
      && lobby_retry.message.manner.response;
  assign next_task.message.manner.read     = (lobby_retry_valid && !(next_task_second_q && held_work_valid_q))
      ? lobby_retry.message.manner.read : is_read;
  assign next_task.message.manner.fetch    = (lobby_retry_valid && !(next_task_second_q && held_work_valid_q))
      ? lobby_retry.message.manner.fetch : (held_work_q.opcode == 4'd4);
  assign next_task.message.manner.headroom = (lobby_retry_valid && !(next_task_second_q && held_work_valid_q))
      ? lobby_retry.message.manner.headroom : (held_work_q.form == 2'd1) ? 6'd32 : (held_work_q.form == 2'd2)
      ? 6'd20 : 6'd44;
  assign next_task.message.length          = (lobby_retry_valid && !(next_task_second_q && held_work_valid_q))
      ? lobby_retry.message.length : held_work_q.length;
  assign next_task.message.address         = (lobby_retry_valid && !(next_task_second_q && held_work_valid_q))
      ? lobby_retry.message.address : held_work_q.address;
  assign next_task_ready                   = next_message_ready && !(duty_valid_i && (response_slot_valid_q ||
      duty_i.ends) && !(next_message_second_q && next_task_valid));

  always_ff @(posedge clk_i) begin
    if (rst_i) next_message_second_q <= 1'b0;
    else if (next_message_valid && next_message_ready) next_message_second_q <= duty_valid_i &&
        (response_slot_valid_q || duty_i.ends) && housed_ready;
  end

  assign next_message_first_ready  = next_message_ready;
  assign next_message_valid        = next_task_valid || (duty_valid_i && (response_slot_valid_q ||
      duty_i.ends) && !(next_message_second_q && next_task_valid));
  assign next_message.store        = 1'b0;
  assign next_message.duty         = duty_valid_i && (response_slot_valid_q || duty_i.ends) &&
      !(next_message_second_q && next_task_valid);
  assign next_message.work.waited  = next_task.waited;
  assign next_message.work.since   = next_task.since;
  assign next_message.work.number  = next_task.number;
  assign next_message.work.route   = (duty_valid_i && (response_slot_valid_q || duty_i.ends) &&
      !(next_message_second_q && next_task_valid)) ? 10'd0 : next_task.route;
  assign next_message.work.suits   = next_task.suits;
  assign next_message.work.origin  = next_task.origin;
  assign next_message.work.message = next_task.message;
  assign next_message_ready        = roomy_ready && room;
  assign roomy_ready               = next_event_ready && !(storing_valid_q && may_cancel_i);
  assign next_event_valid          = (next_message_valid && room) || (storing_valid_q && may_cancel_i);
  assign next_event.store          = (storing_valid_q && may_cancel_i) || next_message.store;
  assign next_event.duty           = (storing_valid_q && may_cancel_i) ? 1'b0 : next_message.duty;
  assign next_event.work.waited    = (storing_valid_q && may_cancel_i) ? next_task.waited :
      next_message.work.waited;
  assign next_event.work.since     = (storing_valid_q && may_cancel_i) ? next_task.since :
      next_message.work.since;
  assign next_event.work.number    = (storing_valid_q && may_cancel_i) ? next_task.number :
      next_message.work.number;
  assign next_event.work.route     = (storing_valid_q && may_cancel_i) ? storing_q : next_message.work.route;
  assign next_event.work.suits     = (storing_valid_q && may_cancel_i) ? next_task.suits :
      next_message.work.suits;
  assign next_event.work.origin    = (storing_valid_q && may_cancel_i) ? next_task.origin :
      next_message.work.origin;
  assign next_event.work.message   = (storing_valid_q && may_cancel_i) ? next_task.message :
      next_message.work.message;
  assign next_event_ready          = admitted_ready && !admitted_recent_q[0];

  always_ff @(posedge clk_i) begin
    if (rst_i) admitted_recent_q <= 3'd0;
    else if (next_event_valid && !admitted_recent_q[0] && admitted_ready) admitted_recent_q <= 3'd7;
    else admitted_recent_q <= admitted_recent_q >> 1;
  end

  assign admitted_ready = 1'b1;

  always_ff @(posedge clk_i) begin
    if (next_event_valid && !admitted_recent_q[0] && admitted_ready) current_q <= next_event;
  end

  always_ff @(posedge clk_i) begin
    if (duty_valid_i && duty_ready) duty_q <= duty_i;
  end

  always_ff @(posedge clk_i) begin
    if (duty_valid_i && duty_ready) duty_slot_q <= response_slot_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) owes_q <= 1'b0;
    else owes_q <= response_slot_valid_q && response_slot_ready;
  end

  assign routes_write       = changes_q;
  assign routes_write_index = routes_index;
  assign routes_next        = changed_q;
  assign is_work            = !(current_q.store || current_q.duty);
  assign stands.known       = routes_state.valid && (routes_state.endpoint ==
      current_q.work.message.ticket.endpoint);
  assign stands.suited      = (routes_state.mode == 2'd2) ? current_q.work.suits.idempotent :
      (routes_state.mode == 2'd3) ? current_q.work.suits.datagram : current_q.work.suits.connected;
  assign stands.in_turn     = (current_q.work.waited ? current_q.work.number : routes_state.parked) ==
      routes_state.served;
  assign stands.asks        = 1'b0;
  assign stands.waited      = lobby_clock - current_q.work.since;
  assign asks               = routes_index_valid && (current_q.duty || (routes_state.bound && (current_q.store
      || (stands.known && stands.suited && stands.in_turn))));

  always_ff @(posedge clk_i) begin
    if (routes_index_valid) begin
      asked_q.known   <= stands.known;
      asked_q.suited  <= stands.suited;
      asked_q.in_turn <= stands.in_turn;
      asked_q.asks    <= asks;
      asked_q.waited  <= stands.waited;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) asked_valid_q <= 1'b0;
    else asked_valid_q <= routes_index_valid;
  end

  always_ff @(posedge clk_i) begin
    if (asked_valid_q) begin
      decides_q.usable  <= is_work && (asked_q.known && asked_q.suited) && asked_q.in_turn;
      decides_q.serves  <= current_q.duty && !duty_q.ends;
      decides_q.refused <= is_work && !(asked_q.known && asked_q.suited) && (asked_q.in_turn ||
          !current_q.work.waited);
      decides_q.overdue <= |asked_q.waited[23:1];
      decides_q.starved <= asked_q.waited > {8'd0, settings_i.idle_patrols};
      decides_q.spent   <= asked_q.waited > settings_i.stale_patrols;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) decides_valid_q <= 1'b0;
    else decides_valid_q <= asked_valid_q;
  end

  assign leased    = asked_q.asks && answer_i.granted;
  assign drains    = asked_q.asks && answer_i.held;
  assign needs_pdc = decides_valid_q && decides_q.usable && !(leased || drains);
  assign binds     = free_pdc_valid_i && free_pdc_ready;
  assign opens     = binds || (decides_valid_q && decides_q.serves && !leased);
  assign needy     = needs_pdc && !binds;
  assign posts     = opens || (decides_valid_q && leased);
  assign refuses   = (decides_valid_q && decides_q.refused) || (needy && decides_q.spent);
  assign parks     = decides_valid_q && is_work && !(posts || refuses);
  assign settles   = is_work && current_q.work.waited && (posts || refuses);

  always_ff @(posedge clk_i) begin
    if (rst_i) gone_q <= 1'b0;
    else gone_q <= is_work && (posts || refuses);
  end

  always_ff @(posedge clk_i) begin
    if (parks) begin
      parking_q.waited  <= current_q.work.waited;
      parking_q.since   <= drains ? lobby_clock : current_q.work.since;
      parking_q.number  <= current_q.work.waited ? current_q.work.number : routes_state.parked;
      parking_q.route   <= current_q.work.route;
      parking_q.suits   <= current_q.work.suits;
      parking_q.origin  <= current_q.work.origin;
      parking_q.message <= current_q.work.message;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) parking_valid_q <= 1'b0;
    else parking_valid_q <= parks;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) told_q <= 3'd0;
    else begin
      told_q.settled <= settles;
      told_q.needy   <= needy && !decides_q.spent;
      told_q.stirred <= emptied_i || (decides_valid_q && current_q.store);
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) changes_q <= 1'b0;
    else changes_q <= decides_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (decides_valid_q) begin
      changed_q.valid       <= current_q.store ? stored_q.valid : routes_state.valid;
      changed_q.bound       <= (current_q.store ? stored_q.bound : routes_state.bound) || binds;
      changed_q.pdc         <= binds ? free_pdc_i : routes_state.pdc;
      changed_q.parked      <= (parks && !current_q.work.waited) ? (routes_state.parked + 13'd1) :
          routes_state.parked;
      changed_q.served      <= settles ? (routes_state.served + 13'd1) : routes_state.served;
      changed_q.mode        <= current_q.store ? stored_q.mode : routes_state.mode;
      changed_q.absolute    <= current_q.store ? stored_q.absolute : routes_state.absolute;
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
    else if (needy && decides_q.starved) starving_q <= 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) evicts_q <= 1'b0;
    else if (patrols_i) evicts_q <= starving_q;
    else if (decides_valid_q && leased && is_work) evicts_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (opens) begin
      first_lease_q.opens   <= 1'b1;
      first_lease_q.last    <= evicts_q;
      first_lease_q.lent    <= current_q.duty;
      first_lease_q.mute    <= (routes_state.mode == 2'd2) || (routes_state.mode == 2'd3);
      first_lease_q.ends    <= current_q.duty && duty_q.ends;
      first_lease_q.cancels <= current_q.store;
      first_lease_q.pdc     <= (current_q.duty || leased) ? (current_q.duty ? duty_q.pdc : routes_state.pdc) :
          free_pdc_i;
      first_lease_q.route   <= current_q.work.route;
      first_lease_q.psns    <= current_q.work.message.length[31:10];
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) first_lease_valid_q <= 1'b0;
    else first_lease_valid_q <= opens;
  end

  always_ff @(posedge clk_i) begin
    if (posts) begin
      posted_q.opens                   <= !leased;
      posted_q.owner.destination       <= current_q.duty ? {1'b1, duty_q.pdc} : {1'b0,
          routes_state.destination};
      posted_q.owner.pdc               <= (current_q.duty || leased) ? (current_q.duty ? duty_q.pdc :
          routes_state.pdc) : free_pdc_i;
      posted_q.message.ticket.endpoint <= current_q.duty ? 4'd0 : current_q.work.message.ticket.endpoint;
      posted_q.message.ticket.slot     <= current_q.duty ? {1'b0, duty_slot_q} :
          current_q.work.message.ticket.slot;
      posted_q.message.manner.mode     <= current_q.duty ? (duty_q.ordered ? 2'd1 : 2'd0) : routes_state.mode;
      posted_q.message.manner.response <= current_q.duty || current_q.work.message.manner.response;
      posted_q.message.manner.read     <= current_q.duty ? 1'b0 : current_q.work.message.manner.read;
      posted_q.message.manner.fetch    <= current_q.duty ? 1'b0 : current_q.work.message.manner.fetch;
      posted_q.message.manner.headroom <= current_q.duty ? (settings_i.rccc ? (duty_q.response.small_ ? 6'd28
          : 6'd36) : duty_q.response.small_ ? 6'd24 : 6'd32) : (current_q.work.message.manner.headroom +
          ((routes_state.mode == 2'd2) ? 6'd8 : (routes_state.mode == 2'd3) ? 6'd4 : settings_i.rccc ? 6'd16 :
          6'd12));
      posted_q.message.length          <= current_q.duty ? {18'd0, duty_q.length} :
          current_q.work.message.length;
      posted_q.message.address         <= current_q.duty ? duty_q.address : current_q.work.message.address;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) posted_valid_q <= 1'b0;
    else posted_valid_q <= posts;
  end

  assign postings_out_ready = posting_ready_i;

  always_ff @(posedge clk_i) begin
    if (refuses) begin
      refused_q.ticket         <= current_q.work.message.ticket;
      refused_q.result.outcome <= !asked_q.known ? 4'd6 : asked_q.suited ? 4'd7 : 4'd5;
      refused_q.result.code    <= 8'd0;
      refused_q.value          <= 64'd0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) refused_valid_q <= 1'b0;
    else refused_valid_q <= refuses;
  end

  assign refusals_out_ready = refusal_ready_i;
  assign posting_valid_o    = postings_out_valid;
  assign posting_o          = postings_out;

  always_ff @(posedge clk_i) begin
    if (opens) begin
      opening_q.pdc                         <= (current_q.duty || leased) ? (current_q.duty ? duty_q.pdc :
          routes_state.pdc) : free_pdc_i;
      opening_q.remote                      <= duty_q.remote;
      opening_q.start                       <= duty_q.start;
      opening_q.parties.lent                <= current_q.duty;
      opening_q.parties.mode                <= current_q.duty ? (duty_q.ordered ? 2'd1 : 2'd0) :
          routes_state.mode;
      opening_q.parties.to.origin.job_id    <= current_q.work.origin.job_id;
      opening_q.parties.to.origin.initiator <= current_q.work.origin.initiator;
      opening_q.parties.to.origin.domain    <= current_q.duty ? duty_q.peer.domain :
          current_q.work.origin.domain;
      opening_q.parties.to.absolute         <= routes_state.absolute;
      opening_q.parties.to.pid              <= routes_state.pid;
      opening_q.parties.mac                 <= current_q.duty ? duty_q.peer.mac : routes_state.mac;
      opening_q.parties.ip                  <= current_q.duty ? duty_q.peer.ip : routes_state.ip;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) opening_valid_q <= 1'b0;
    else opening_valid_q <= opens;
  end

  assign opening_valid_o           = opening_valid_q;
  assign opening_o                 = opening_q;
  assign goal_valid_o              = held_work_valid_q;
  assign goal_o.slot               = held_work_q.ticket.slot;
  assign goal_o.goal.opcode        = held_work_q.opcode;
  assign goal_o.goal.form          = held_work_q.form;
  assign goal_o.goal.has_data      = held_work_q.has_data;
  assign goal_o.goal.length        = is_extended ? held_work_q.request_length : held_work_q.length;
  assign goal_o.goal.remote_offset = held_work_q.remote_offset;
  assign goal_o.goal.remote_key    = held_work_q.remote_key;
  assign goal_o.goal.header_data   = is_read ? held_work_q.address : held_work_q.header_data;
  assign owed_valid_o              = owes_q;
  assign owed_o.slot               = duty_slot_q;
  assign owed_o.permit             = duty_q.permit;
  assign owed_o.response           = duty_q.response;
  assign refusal_valid_o           = refusals_out_valid;
  assign refusal_o                 = refusals_out;
  assign lease_valid_o             = asks || first_lease_valid_q;
  assign lease_o.opens             = first_lease_valid_q && first_lease_q.opens;
  assign lease_o.last              = first_lease_valid_q ? first_lease_q.last : evicts_q;
  assign lease_o.lent              = first_lease_valid_q ? first_lease_q.lent : current_q.duty;
  assign lease_o.mute              = first_lease_valid_q ? first_lease_q.mute : ((routes_state.mode == 2'd2)
      || (routes_state.mode == 2'd3));
  assign lease_o.ends              = first_lease_valid_q ? first_lease_q.ends : (current_q.duty &&
      duty_q.ends);
  assign lease_o.cancels           = first_lease_valid_q ? first_lease_q.cancels : current_q.store;
  assign lease_o.pdc               = first_lease_valid_q ? first_lease_q.pdc : current_q.duty ? duty_q.pdc :
      routes_state.pdc;
  assign lease_o.route             = first_lease_valid_q ? first_lease_q.route : current_q.work.route;
  assign lease_o.psns              = first_lease_valid_q ? first_lease_q.psns :
      current_q.work.message.length[31:10];
  assign waiting_o                 = lobby_occupied;

  always_ff @(posedge clk_i) begin
    if (rst_i) lacked_q <= 1'b0;
    else lacked_q <= needy && !free_pdc_valid_i;
  end

  assign lacked_o = lacked_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) overdue_q <= 1'b0;
    else overdue_q <= needy && decides_q.overdue;
  end

  assign overdue_o = overdue_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= held_work_valid_q || storing_valid_q || asked_valid_q || decides_valid_q || lobby_busy
        || routes_busy || postings_busy || refusals_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) pdcs_opened_tap_q <= 1'b0;
    else pdcs_opened_tap_q <= binds;
  end

  assign busy_o        = busy_tap_q;
  assign loading_o     = storing_valid_q;
  assign pdcs_opened_o = pdcs_opened_tap_q;
  assign work_waited_o = lobby_work_waited;
  assign clearing_o    = routes_clearing;

  uetnic_lobby u_lobby (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .parked_valid_i (parked_valid),
    .parked_i       (parked),
    .signs_i        (signs),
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

  uetnic_pool_response_slots u_response_slots (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .returned_valid_i (served_valid_i),
    .returned_i       (served_i),
    .free_valid_o     (response_slots_free_valid),
    .free_o           (response_slots_free),
    .free_ready_i     (response_slots_free_ready)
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
  logic posting_waited_q;
  logic refusal_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) posting_waited_q <= 1'b0;
    else posting_waited_q <= postings_out_valid && !postings_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) refusal_waited_q <= 1'b0;
    else refusal_waited_q <= refusals_out_valid && !refusals_out_ready;
  end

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
  assign unused_bits = ^{settings_i, store_i, stored_q, stands};

endmodule
