// Code generated from cms/scheduler.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Chooses the PDC that sends next. Each congestion context with work has one token, which names its current
// PDC. Tokens take turns, a packet each, and so do the PDCs of a context. A token whose window is full parks
// in its context until bytes are released; one that is ahead of its rate sleeps in an alarm.
//
// A turn brings up the context and the PDC's queue in the same cycle, so both agree on the grant. Three
// cycles later a second event settles its cost, just in time for the next turn.
module uetnic_scheduler (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic [55:0]           now_i,
  input  logic [1:0]            mtu_i,
  input  logic [23:0]           usual_window_i,
  input  uetnic_pkg::offer_w4_t offer_i,
  input  uetnic_pkg::cost_t     cost_i,
  input  logic                  room_i,
  input  logic                  store_valid_i,
  input  uetnic_pkg::store_t    store_i,
  input  logic                  candidate_valid_i,
  input  uetnic_pkg::joining_t  candidate_i,
  output logic                  candidate_ready_o,
  input  logic                  release_valid_i,
  input  uetnic_pkg::release_t  release_i,
  output logic                  release_ready_o,
  input  logic                  window_valid_i,
  input  uetnic_pkg::window_t   window_i,
  output logic                  window_ready_o,
  input  logic                  restarting_valid_i,
  input  logic [10:0]           restarting_i,
  input  logic [23:0]           response_window_i,
  output logic                  turn_valid_o,
  output logic [9:0]            turn_o,
  output logic                  granted_o,
  output uetnic_pkg::advice_t   advice_o,
  output logic                  gauge_valid_o,
  output uetnic_pkg::gauge_t    gauge_o,
  output logic                  alarm_valid_o,
  output logic [55:0]           alarm_o,
  output logic                  busy_o,
  output logic                  loading_o,
  output logic                  clearing_o
);

  // The most that a packet counts for in a window.
  logic [13:0]                     full_packet_q;
  uetnic_pkg::candidate_w21_t      issued;
  logic                            issued_valid;
  uetnic_pkg::sleeper_candidate_t  sleeper;
  logic                            sleeper_valid;
  logic                            sleepers_due_valid;
  uetnic_pkg::candidate_w21_t      sleepers_due;
  logic                            sleepers_due_ready;
  logic                            sleepers_earliest_valid;
  logic [55:0]                     sleepers_earliest;
  logic                            direct_ready;
  uetnic_pkg::candidate_w21_t      queueing;
  logic                            tokens_out_valid;
  uetnic_pkg::candidate_w21_t      tokens_out;
  logic                            tokens_out_ready;
  logic                            tokens_room;
  logic                            oldest_token_valid;
  uetnic_pkg::candidate_w21_t      oldest_token;
  logic                            oldest_token_ready;
  logic                            next_token_valid_q;
  uetnic_pkg::candidate_w21_t      next_token_q;
  logic                            next_token_ready;
  logic [2:0]                      turn_recent_q;
  logic                            turn_ready;
  uetnic_pkg::turn_result_t        turned;
  logic                            turned_valid;
  logic                            destination_store;
  logic                            candidate_ready;
  logic                            release_ready;
  logic                            window_ready;
  logic                            new_window_yes_ready;
  logic                            new_window_no_ready;
  logic [23:0]                     destination_window;
  logic [23:0]                     destination_byte_time;
  logic [23:0]                     destination_burst;
  logic [23:0]                     response_threshold_q;
  logic                            resize_valid_q;
  uetnic_pkg::context_event_t      resize_q;
  logic                            resize_ready;
  logic                            configure_valid_q;
  uetnic_pkg::context_event_t      configure_q;
  logic                            configure_ready;
  logic                            traffic_event_second_q;
  logic                            traffic_event_first_ready;
  logic                            traffic_event_valid;
  uetnic_pkg::context_event_t      traffic_event;
  logic                            traffic_event_ready;
  logic                            other_event_valid;
  uetnic_pkg::context_event_t      other_event;
  logic                            other_event_ready;
  uetnic_pkg::context_event_t      request;
  logic                            contexts_write;
  logic [10:0]                     contexts_write_index;
  uetnic_pkg::congestion_context_t contexts_next;
  logic                            contexts_index_valid;
  logic [10:0]                     contexts_index;
  uetnic_pkg::congestion_context_t contexts_state;
  uetnic_pkg::context_event_t      event_early_q;
  logic                            event_early_valid_q;
  uetnic_pkg::context_event_t      event_q;
  uetnic_pkg::settlement_t         costing_q;
  logic                            costing_valid_q;
  logic [9:0]                      behind_head_q;
  // Rate left unused before this time is lost.
  logic [56:0]                     floor_q;
  uetnic_pkg::settlement_w120_t    settlement_q;
  logic                            window_open;
  logic                            allowed;
  logic                            granted;
  logic                            held;
  // The turn is over, used or not.
  logic                            passes;
  logic                            stays;
  logic                            yields;
  logic                            pops;
  logic                            pushes;
  logic                            one_waits;
  logic                            unparks;
  uetnic_pkg::link_t               linked_q;
  logic                            linked_valid_q;
  logic                            issues_q;
  uetnic_pkg::candidate_w21_t      token_q;
  logic                            sleeps_q;
  uetnic_pkg::sleeper_candidate_t  sleep_q;
  uetnic_pkg::turn_result_t        result_q;
  logic                            result_valid_q;
  uetnic_pkg::advice_t             advice_advice;
  logic                            gauge_gauge_valid;
  uetnic_pkg::gauge_t              gauge_gauge;
  logic                            sleepers_busy;
  logic                            tokens_busy;
  logic                            contexts_clearing;
  logic                            contexts_busy;
  logic                            busy_tap_q;

  // For a waiting PDC, the one behind it.
  (* ram_style = "block" *) logic [9:0] links [1024];

`ifndef SYNTHESIS
  logic [11:0] contexts_probe_1;
`endif

  always_ff @(posedge clk_i) begin
    if (rst_i) full_packet_q <= 14'd0;
    else full_packet_q <= (mtu_i[1] ? (mtu_i[0] ? 14'h2000 : 14'd4096) : mtu_i[0] ? 14'd2048 : 14'd1024) +
        14'd140;
  end

  assign issued             = token_q;
  assign issued_valid       = issues_q;
  assign sleeper            = sleep_q;
  assign sleeper_valid      = sleeps_q;
  assign sleepers_due_ready = !(issued_valid && !direct_ready);
  assign direct_ready       = oldest_token_ready && !tokens_out_valid;
  assign queueing           = (issued_valid && !direct_ready) ? issued : sleepers_due;
  assign tokens_out_ready   = oldest_token_ready;
  assign oldest_token_valid = issued_valid || tokens_out_valid;
  assign oldest_token       = tokens_out_valid ? tokens_out : issued;
  assign oldest_token_ready = !next_token_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) next_token_valid_q <= 1'b0;
    else next_token_valid_q <= next_token_valid_q ? !next_token_ready : oldest_token_valid;
  end

  always_ff @(posedge clk_i) begin
    if (oldest_token_valid && oldest_token_ready) next_token_q <= oldest_token;
  end

  assign next_token_ready = turn_ready && !turn_recent_q[0];

  always_ff @(posedge clk_i) begin
    if (rst_i) turn_recent_q <= 3'd0;
    else if (next_token_valid_q && !turn_recent_q[0] && turn_ready) turn_recent_q <= 3'd7;
    else turn_recent_q <= turn_recent_q >> 1;
  end

  assign turn_ready            = room_i;
  assign turned                = result_q;
  assign turned_valid          = result_valid_q;
  assign destination_store     = store_valid_i && (store_i.table_ == 4'd2);
  assign candidate_ready       = traffic_event_first_ready && !(traffic_event_second_q && release_valid_i);
  assign candidate_ready_o     = candidate_ready;
  assign release_ready         = traffic_event_ready && !(candidate_valid_i && !(traffic_event_second_q &&
      release_valid_i));
  assign release_ready_o       = release_ready;
  assign window_ready          = (restarting_valid_i && (restarting_i == window_i.context_)) ?
      new_window_yes_ready : new_window_no_ready;
  assign window_ready_o        = window_ready;
  assign new_window_yes_ready  = 1'b1;
  assign new_window_no_ready   = !resize_valid_q;
  assign destination_window    = store_i.entry[23:0];
  assign destination_byte_time = store_i.entry[55:32];
  assign destination_burst     = store_i.entry[87:64];

  always_ff @(posedge clk_i) begin
    if (rst_i) response_threshold_q <= 24'd0;
    else response_threshold_q <= (response_window_i < {10'd0, full_packet_q}) ? 24'd0 : (response_window_i -
        {10'd0, full_packet_q});
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) resize_valid_q <= 1'b0;
    else resize_valid_q <= resize_valid_q ? !resize_ready : (window_valid_i && !(restarting_valid_i &&
        (restarting_i == window_i.context_)));
  end

  always_ff @(posedge clk_i) begin
    if (window_valid_i && !(restarting_valid_i && (restarting_i == window_i.context_)) && new_window_no_ready)
        begin
      resize_q.turn              <= 1'b0;
      resize_q.settle            <= 1'b0;
      resize_q.join_             <= 1'b0;
      resize_q.release_          <= 1'b0;
      resize_q.resize            <= 1'b1;
      resize_q.configure         <= 1'b0;
      resize_q.token.destination <= window_i.context_;
      resize_q.token.pdc         <= 10'd0;
      resize_q.bytes             <= 25'd0;
      resize_q.limits.threshold  <= (window_i.bytes < {10'd0, full_packet_q}) ? 24'd0 : (window_i.bytes -
          {10'd0, full_packet_q});
      resize_q.limits.byte_time  <= 24'd0;
      resize_q.limits.burst      <= 24'd0;
    end
  end

  assign resize_ready = other_event_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) configure_valid_q <= 1'b0;
    else if (destination_store) configure_valid_q <= 1'b1;
    else if (configure_ready) configure_valid_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (destination_store) begin
      configure_q.turn              <= 1'b0;
      configure_q.settle            <= 1'b0;
      configure_q.join_             <= 1'b0;
      configure_q.release_          <= 1'b0;
      configure_q.resize            <= 1'b1;
      configure_q.configure         <= 1'b1;
      configure_q.token.destination <= {1'b0, store_i.index[9:0]};
      configure_q.token.pdc         <= 10'd0;
      configure_q.bytes             <= 25'd0;
      configure_q.limits.threshold  <= (destination_window < {10'd0, full_packet_q}) ? 24'd0 :
          (destination_window - {10'd0, full_packet_q});
      configure_q.limits.byte_time  <= destination_byte_time;
      configure_q.limits.burst      <= destination_burst;
    end
  end

  assign configure_ready = other_event_ready && !resize_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) traffic_event_second_q <= 1'b0;
    else if (traffic_event_valid && traffic_event_ready) traffic_event_second_q <= candidate_valid_i &&
        candidate_ready;
  end

  assign traffic_event_first_ready       = traffic_event_ready;
  assign traffic_event_valid             = release_valid_i || (candidate_valid_i && !(traffic_event_second_q
      && release_valid_i));
  assign traffic_event.turn              = 1'b0;
  assign traffic_event.settle            = 1'b0;
  assign traffic_event.join_             = candidate_valid_i && !(traffic_event_second_q && release_valid_i);
  assign traffic_event.release_          = (candidate_valid_i && !(traffic_event_second_q && release_valid_i))
      ? 1'b0 : 1'b1;
  assign traffic_event.resize            = candidate_valid_i && !(traffic_event_second_q && release_valid_i)
      && (candidate_i.opens && candidate_i.candidate.destination[10]);
  assign traffic_event.configure         = 1'b0;
  assign traffic_event.token.destination = (candidate_valid_i && !(traffic_event_second_q && release_valid_i))
      ? candidate_i.candidate.destination : release_i.destination;
  assign traffic_event.token.pdc         = (candidate_valid_i && !(traffic_event_second_q && release_valid_i))
      ? candidate_i.candidate.pdc : 10'd0;
  assign traffic_event.bytes             = (candidate_valid_i && !(traffic_event_second_q && release_valid_i))
      ? 25'd0 : release_i.bytes;
  assign traffic_event.limits.threshold  = (candidate_valid_i && !(traffic_event_second_q && release_valid_i))
      ? response_threshold_q : 24'd0;
  assign traffic_event.limits.byte_time  = 24'd0;
  assign traffic_event.limits.burst      = 24'd0;
  assign traffic_event_ready             = other_event_ready && !resize_valid_q && !configure_valid_q;
  assign other_event_valid               = traffic_event_valid || resize_valid_q || configure_valid_q;
  assign other_event                     = resize_valid_q ? resize_q : configure_valid_q ? configure_q :
      traffic_event;
  assign other_event_ready               = !((next_token_valid_q && !turn_recent_q[0] && turn_ready) ||
      turned_valid);
  assign request.turn                    = ((next_token_valid_q && !turn_recent_q[0] && turn_ready) ||
      turned_valid) ? (next_token_valid_q && !turn_recent_q[0] && turn_ready) : other_event.turn;
  assign request.settle                  = ((next_token_valid_q && !turn_recent_q[0] && turn_ready) ||
      turned_valid) ? turned_valid : other_event.settle;
  assign request.join_                   = ((next_token_valid_q && !turn_recent_q[0] && turn_ready) ||
      turned_valid) ? 1'b0 : other_event.join_;
  assign request.release_                = ((next_token_valid_q && !turn_recent_q[0] && turn_ready) ||
      turned_valid) ? 1'b0 : other_event.release_;
  assign request.resize                  = ((next_token_valid_q && !turn_recent_q[0] && turn_ready) ||
      turned_valid) ? 1'b0 : other_event.resize;
  assign request.configure               = ((next_token_valid_q && !turn_recent_q[0] && turn_ready) ||
      turned_valid) ? 1'b0 : other_event.configure;
  assign request.token.destination       = ((next_token_valid_q && !turn_recent_q[0] && turn_ready) ||
      turned_valid) ? ((next_token_valid_q && !turn_recent_q[0] && turn_ready) ? next_token_q.destination :
      turned.destination) : other_event.token.destination;
  assign request.token.pdc               = ((next_token_valid_q && !turn_recent_q[0] && turn_ready) ||
      turned_valid) ? next_token_q.pdc : other_event.token.pdc;
  assign request.bytes                   = other_event.bytes;
  assign request.limits                  = other_event.limits;
  assign contexts_write                  = contexts_index_valid;
  assign contexts_write_index            = contexts_index;
  assign contexts_next.limits.threshold  = event_q.resize ? event_q.limits.threshold :
      contexts_state.limits.threshold;
  assign contexts_next.limits.byte_time  = event_q.configure ? event_q.limits.byte_time :
      contexts_state.limits.byte_time;
  assign contexts_next.limits.burst      = event_q.configure ? event_q.limits.burst :
      contexts_state.limits.burst;
  assign contexts_next.in_flight         = event_q.release_ ? (contexts_state.in_flight - event_q.bytes) :
      (event_q.settle && settlement_q.granted) ? (contexts_state.in_flight + {11'd0, settlement_q.nominal}) :
      contexts_state.in_flight;
  assign contexts_next.running           = event_q.join_ || (contexts_state.running && !(passes &&
      !(contexts_state.others || stays)));
  assign contexts_next.parked            = (held && !window_open) || (contexts_state.parked && !unparks);
  assign contexts_next.current           = event_q.turn ? event_q.token.pdc : contexts_state.current;
  assign contexts_next.others            = pushes || (contexts_state.others && !(pops && one_waits));
  assign contexts_next.head              = (event_q.settle && settlement_q.advance) ? settlement_q.head :
      ((pops && one_waits) || !contexts_state.others) ? event_q.token.pdc : contexts_state.head;
  assign contexts_next.tail              = pushes ? event_q.token.pdc : contexts_state.tail;
  assign contexts_next.due               = (event_q.settle && settlement_q.granted) ? (settlement_q.start +
      {34'd0, settlement_q.duration}) : contexts_state.due;

  always_ff @(posedge clk_i) begin
    if ((next_token_valid_q && !turn_recent_q[0] && turn_ready) || turned_valid || other_event_valid)
        event_early_q <= request;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) event_early_valid_q <= 1'b0;
    else event_early_valid_q <= (next_token_valid_q && !turn_recent_q[0] && turn_ready) || turned_valid ||
        other_event_valid;
  end

  always_ff @(posedge clk_i) begin
    if (event_early_valid_q) event_q <= event_early_q;
  end

  always_ff @(posedge clk_i) begin
    if (turned_valid) begin
      costing_q.granted  <= turned.granted;
      costing_q.advance  <= turned.advance;
      costing_q.nominal  <= cost_i.nominal;
      costing_q.head     <= turned.before_.head;
      costing_q.start    <= turned.before_.due;
      costing_q.duration <= {24'd0, cost_i.payload} * {14'd0, turned.before_.limits.byte_time};
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) costing_valid_q <= 1'b0;
    else costing_valid_q <= turned_valid;
  end

  always_ff @(posedge clk_i) begin
    if (turned_valid) behind_head_q <= links[turned.before_.head];
  end

  always_ff @(posedge clk_i) begin
    if (turned_valid) floor_q <= {1'b0, now_i} - {33'd0, turned.before_.limits.burst};
  end

  always_ff @(posedge clk_i) begin
    if (costing_valid_q) begin
      settlement_q.granted  <= costing_q.granted;
      settlement_q.advance  <= costing_q.advance;
      settlement_q.nominal  <= costing_q.nominal;
      settlement_q.head     <= behind_head_q;
      settlement_q.start    <= (!floor_q[56] && (floor_q[55:0] > costing_q.start[63:8])) ? {floor_q[55:0],
          8'd0} : costing_q.start;
      settlement_q.duration <= 30'((costing_q.duration + 38'd255) >> 8);
    end
  end

  assign window_open = contexts_state.in_flight <= {1'b0, contexts_state.limits.threshold};
  assign allowed     = !offer_i.blocked && (offer_i.free || (window_open && (now_i >=
      contexts_state.due[63:8])));
  assign granted     = offer_i.packet && allowed;
  assign held        = event_q.turn && offer_i.packet && !(allowed || offer_i.blocked);
  assign passes      = event_q.turn && (!offer_i.packet || allowed || offer_i.blocked);
  assign stays       = offer_i.packet && (offer_i.more || offer_i.blocked);
  assign yields      = contexts_state.others && !(stays && offer_i.free);
  assign pops        = passes && yields;
  assign pushes      = (pops && stays) || (event_q.join_ && contexts_state.running);
  assign one_waits   = contexts_state.head == contexts_state.tail;
  assign unparks     = contexts_state.parked && (event_q.release_ || event_q.resize);

  always_ff @(posedge clk_i) begin
    if (contexts_index_valid && pushes && contexts_state.others) begin
      linked_q.from <= contexts_state.tail;
      linked_q.to   <= event_q.token.pdc;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) linked_valid_q <= 1'b0;
    else linked_valid_q <= contexts_index_valid && pushes && contexts_state.others;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) issues_q <= 1'b0;
    else issues_q <= contexts_index_valid && ((passes && (contexts_state.others || stays)) || (event_q.join_
        && !contexts_state.running) || unparks);
  end

  always_ff @(posedge clk_i) begin
    if (contexts_index_valid) begin
      token_q.destination <= contexts_index;
      token_q.pdc         <= (event_q.turn && yields) ? contexts_state.head : unparks ? contexts_state.current
          : event_q.token.pdc;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) sleeps_q <= 1'b0;
    else sleeps_q <= contexts_index_valid && held && window_open;
  end

  always_ff @(posedge clk_i) begin
    if (contexts_index_valid && event_q.turn) begin
      sleep_q.item <= event_q.token;
      sleep_q.at   <= contexts_state.due[63:8];
    end
  end

  always_ff @(posedge clk_i) begin
    if (contexts_index_valid && event_q.turn) begin
      result_q.granted     <= granted;
      result_q.advance     <= pops && !one_waits;
      result_q.destination <= contexts_index;
      result_q.before_     <= contexts_state;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) result_valid_q <= 1'b0;
    else result_valid_q <= contexts_index_valid && event_q.turn;
  end

  assign turn_valid_o  = next_token_valid_q && !turn_recent_q[0] && turn_ready;
  assign turn_o        = next_token_q.pdc;
  assign granted_o     = granted;
  assign advice_o      = advice_advice;
  assign gauge_valid_o = gauge_gauge_valid;
  assign gauge_o       = gauge_gauge;
  assign alarm_valid_o = sleepers_earliest_valid;
  assign alarm_o       = sleepers_earliest;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= next_token_valid_q || resize_valid_q || configure_valid_q || result_valid_q ||
        sleepers_busy || tokens_busy || contexts_busy;
  end

  assign busy_o     = busy_tap_q;
  assign loading_o  = configure_valid_q;
  assign clearing_o = contexts_clearing;

  always_ff @(posedge clk_i) begin
    if (linked_valid_q) links[linked_q.from] <= linked_q.to;
  end

  uetnic_alarm u_sleepers (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .now_i            (now_i),
    .in_valid_i       (sleeper_valid),
    .in_i             (sleeper),
    .due_valid_o      (sleepers_due_valid),
    .due_o            (sleepers_due),
    .due_ready_i      (sleepers_due_ready),
    .earliest_valid_o (sleepers_earliest_valid),
    .earliest_o       (sleepers_earliest),
    .busy_o           (sleepers_busy)
  );

  uetnic_fifo_tokens u_tokens (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  ((issued_valid && !direct_ready) || sleepers_due_valid),
    .in_i        (queueing),
    .out_valid_o (tokens_out_valid),
    .out_o       (tokens_out),
    .out_ready_i (tokens_out_ready),
    .room_o      (tokens_room),
    .busy_o      (tokens_busy)
  );

  uetnic_table_contexts u_contexts (
`ifndef SYNTHESIS
    .probe_1_o (contexts_probe_1),
`endif
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i ((next_token_valid_q && !turn_recent_q[0] && turn_ready) || turned_valid ||
        other_event_valid),
    .request_i       (request.token.destination),
    .write_valid_i   (contexts_write),
    .write_i         (contexts_write_index),
    .write_state_i   (contexts_next),
    .index_valid_o   (contexts_index_valid),
    .index_o         (contexts_index),
    .state_o         (contexts_state),
    .clearing_o      (contexts_clearing),
    .busy_o          (contexts_busy)
  );

  uetnic_scheduler_advice u_advice (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .context_i      (turned.before_),
    .full_packet_i  (full_packet_q),
    .usual_window_i (usual_window_i),
    .advice_o       (advice_advice)
  );

  uetnic_scheduler_gauge u_gauge (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .change_valid_i (contexts_index_valid),
    .change_i       ({contexts_index, contexts_next.limits, contexts_next.in_flight, event_q.turn,
        contexts_state.running, contexts_next.running}),
    .full_packet_i  (full_packet_q),
    .gauge_valid_o  (gauge_gauge_valid),
    .gauge_o        (gauge_gauge)
  );

`ifndef SYNTHESIS
  logic        was_free_q;
  logic        bucket_follows;
  logic        bucket_begins;
  logic [9:0]  bucket_owner_q;
  logic [23:0] bucket_byte_time_q;
  logic [23:0] bucket_burst_q;
  logic        bucket_following_q;
  logic        bucket_waited_q;
  logic        bucket_ends;
  // Bit n: one of the destination's turns began n+1 cycles ago, and still counts.
  logic [4:0]  bucket_steps_q;
  logic        bucket_sends;
  // The bucket holds the time since this one, which has 16 bits of fraction.
  logic [71:0] bucket_empty_q;
  logic [37:0] bucket_price_q;
  logic [55:0] bucket_time_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) was_free_q <= 1'b0;
    else was_free_q <= contexts_index_valid && event_q.turn && offer_i.free;
  end

  assign bucket_follows = |destination_byte_time;
  assign bucket_begins  = destination_store && contexts_probe_1[11] && bucket_follows;

  always_ff @(posedge clk_i) begin
    if (bucket_begins) bucket_owner_q <= store_i.index[9:0];
  end

  always_ff @(posedge clk_i) begin
    if (bucket_begins) bucket_byte_time_q <= destination_byte_time;
  end

  always_ff @(posedge clk_i) begin
    if (bucket_begins) bucket_burst_q <= destination_burst;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) bucket_following_q <= 1'b0;
    else if (bucket_ends) bucket_following_q <= bucket_begins;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) bucket_waited_q <= 1'b0;
    else bucket_waited_q <= bucket_begins || (bucket_waited_q && configure_valid_q);
  end

  assign bucket_ends = bucket_begins || (destination_store && bucket_following_q && ((bucket_waited_q &&
      configure_valid_q) || (store_i.index[9:0] == bucket_owner_q)));

  always_ff @(posedge clk_i) begin
    if (rst_i) bucket_steps_q <= 5'd0;
    else bucket_steps_q <= !bucket_ends ? {bucket_steps_q[3:2], bucket_sends, bucket_steps_q[0],
        next_token_valid_q && !turn_recent_q[0] && turn_ready && bucket_following_q && !(bucket_waited_q &&
        configure_valid_q) && (next_token_q.destination == {1'b0, bucket_owner_q})} : 5'd0;
  end

  assign bucket_sends = bucket_steps_q[1] && granted && !offer_i.free;

  always_ff @(posedge clk_i) begin
    if (rst_i) bucket_empty_q <= 72'd0;
    else if (bucket_ends) bucket_empty_q <= 72'd0;
    else if (bucket_sends && !(1'(({1'b0, now_i} - {33'd0, bucket_burst_q}) >> 56))) bucket_empty_q <=
        (bucket_empty_q > {uetnic_pkg::bits_55_0_of_57({1'b0, now_i} - {33'd0, bucket_burst_q}), 16'd0}) ?
        bucket_empty_q : {uetnic_pkg::bits_55_0_of_57({1'b0, now_i} - {33'd0, bucket_burst_q}), 16'd0};
    else if (bucket_steps_q[4]) bucket_empty_q <= bucket_empty_q + {34'd0, bucket_price_q};
  end

  always_ff @(posedge clk_i) begin
    if (bucket_steps_q[2]) bucket_price_q <= {24'd0, cost_i.payload} * {14'd0,
        turned.before_.limits.byte_time};
  end

  always_ff @(posedge clk_i) begin
    if (bucket_sends) bucket_time_q <= now_i;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!(was_free_q && (|cost_i.payload)))
        else $error("%m: a free packet has a payload");
      assert (!bucket_sends || (now_i >= bucket_empty_q[71:16]))
        else $error("%m: a destination exceeded its rate");
      assert (!bucket_steps_q[2] || (turned.before_.limits.byte_time == bucket_byte_time_q))
        else $error("%m: a packet was priced by another rate than the stored one");
      assert (!bucket_steps_q[2] || (now_i >= bucket_time_q))
        else $error("%m: the time went back");
      assert (!(&now_i[55:24]))
        else $error("%m: the time is about to wrap");
    end
  end

  // Read only in part, or not at all.
  logic unused_by_assertions;
  assign unused_by_assertions = ^{contexts_probe_1};
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{tokens_room, store_i, costing_q};

endmodule
