// Code generated from sender/timers.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Watches each PDC that has packets in flight or waits for credit. Without progress it probes three times,
// then times out with a doubling wait, and at last fails. Progress only moves the time in the table; the
// PDC's item in the alarm finds that out when it wakes. When many contexts send, a packet waits for the link
// for longer than a round trip, which must not count.
module uetnic_timers (
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic [55:0]           now_i,
  input  uetnic_pkg::settings_t settings_i,
  input  logic                  news_valid_i,
  input  uetnic_pkg::news_t     news_i,
  input  logic                  departure_valid_i,
  input  logic [9:0]            departure_i,
  output logic                  expiry_valid_o,
  output uetnic_pkg::expiry_t   expiry_o,
  input  logic                  expiry_ready_i,
  output logic                  alarm_valid_o,
  output logic [55:0]           alarm_o,
  output logic                  timeouts_o,
  output logic                  busy_o,
  output logic                  clearing_o
);

  logic [55:0]               probe_at_q;
  logic [55:0]               shortage_at_q;
  logic [55:0]               latest_wake_q;
  uetnic_pkg::sleeper_uint_t sleeper;
  logic                      sleeper_valid;
  logic                      alarm_due_valid;
  logic [9:0]                alarm_due;
  logic                      alarm_due_ready;
  logic                      alarm_earliest_valid;
  logic [55:0]               alarm_earliest;
  logic                      room;
  logic                      departures_fits;
  logic                      departures_out_valid;
  logic [9:0]                departures_out;
  logic                      departures_out_ready;
  logic                      departures_room;
  logic                      admitted_ready;
  logic                      other_event_valid;
  uetnic_pkg::timer_event_t  other_event;
  logic                      other_event_ready;
  uetnic_pkg::timer_event_t  request;
  logic                      timers_write;
  logic [9:0]                timers_write_index;
  uetnic_pkg::timer_t        timers_next;
  logic                      timers_index_valid;
  logic [9:0]                timers_index;
  uetnic_pkg::timer_t        timers_state;
  uetnic_pkg::timer_event_t  event_early_q;
  logic                      event_early_valid_q;
  uetnic_pkg::timer_event_t  event_q;
  logic                      restarts;
  logic                      expires;
  logic                      probing;
  logic                      lasting;
  logic                      doubles;
  uetnic_pkg::sleeper_uint_t sleeping_q;
  logic                      sleeping_valid_q;
  uetnic_pkg::sleeper_uint_t capped_q;
  logic                      capped_valid_q;
  logic [55:0]               streams_until_q;
  logic                      overdue;
  logic                      streaming_q;
  logic                      excused;
  uetnic_pkg::expiry_t       expired_q;
  logic                      expired_valid_q;
  logic                      expiries_out_valid;
  uetnic_pkg::expiry_t       expiries_out;
  logic                      expiries_out_ready;
  logic                      expiries_room;
  logic                      alarm_busy;
  logic                      departures_busy;
  logic                      timers_clearing;
  logic                      timers_busy;
  logic                      expiries_busy;
  logic                      timeouts_tap_q;
  logic                      busy_tap_q;

  always_ff @(posedge clk_i) begin
    probe_at_q <= now_i + {32'd0, settings_i.probe_time};
  end

  always_ff @(posedge clk_i) begin
    shortage_at_q <= now_i + {32'd0, settings_i.shortage_time};
  end

  always_ff @(posedge clk_i) begin
    latest_wake_q <= now_i + {32'd0, settings_i.retry_time};
  end

  assign sleeper                    = capped_q;
  assign sleeper_valid              = capped_valid_q;
  assign alarm_due_ready            = admitted_ready && room;
  assign room                       = expiries_room;
  assign departures_fits            = departures_room;
  assign departures_out_ready       = other_event_ready;
  assign admitted_ready             = other_event_ready && !departures_out_valid;
  assign other_event_valid          = (alarm_due_valid && room) || departures_out_valid;
  assign other_event.wake           = departures_out_valid ? 1'b0 : 1'b1;
  assign other_event.departs        = departures_out_valid;
  assign other_event.news.pdc       = departures_out_valid ? departures_out : alarm_due;
  assign other_event.news.active    = 1'b0;
  assign other_event.news.progress  = 1'b0;
  assign other_event.news.shortage  = 1'b0;
  assign other_event.news.no_pdc    = 1'b0;
  assign other_event.news.cut       = 1'b0;
  assign other_event.news.unasked   = 1'b0;
  assign other_event.news.delivered = 1'b0;
  assign other_event_ready          = !news_valid_i;
  assign request.wake               = news_valid_i ? 1'b0 : other_event.wake;
  assign request.departs            = news_valid_i ? 1'b0 : other_event.departs;
  assign request.news               = news_valid_i ? news_i : other_event.news;
  assign timers_write               = timers_index_valid;
  assign timers_write_index         = timers_index;
  assign timers_next.armed          = event_q.wake ? timers_state.active : (timers_state.armed ||
      event_q.news.active);
  assign timers_next.active         = (event_q.wake || event_q.departs) ? timers_state.active :
      event_q.news.active;
  assign timers_next.refused        = expires ? (probing && timers_state.refused) : (event_q.news.shortage ||
      (restarts ? 1'b0 : timers_state.refused));
  assign timers_next.unasked        = event_q.news.cut ? event_q.news.unasked : timers_state.unasked;
  assign timers_next.inside_        = timers_state.active ? (timers_state.inside_ && !(event_q.departs ||
      event_q.news.progress)) : event_q.news.cut;
  assign timers_next.grace          = expires ? (probing && timers_state.grace) : event_q.news.shortage ? 1'b0
      : restarts ? !event_q.departs : timers_state.grace;
  assign timers_next.probes         = expires ? (probing ? (timers_state.probes + 2'd1) : timers_state.probes)
      : event_q.news.shortage ? 2'd3 : restarts ? 2'd0 : timers_state.probes;
  assign timers_next.retries        = expires ? (probing ? timers_state.retries : (timers_state.retries +
      8'd1)) : event_q.news.shortage ? 8'd0 : restarts ? 8'd0 : timers_state.retries;
  assign timers_next.refusals       = expires ? timers_state.refusals : event_q.news.shortage ?
      (timers_state.refusals + {13'd0, event_q.news.no_pdc && !timers_state.refusals[13]}) : restarts ? 14'd0
      : timers_state.refusals;
  assign timers_next.backoff        = expires ? (probing ? timers_state.backoff : (timers_state.retries <
      8'd6) ? (timers_state.backoff << 1) : timers_state.backoff) : event_q.news.shortage ? {6'd0,
      settings_i.retry_time} : restarts ? {6'd0, settings_i.retry_time} : timers_state.backoff;
  assign timers_next.stalls         = expires ? timers_state.stalls : event_q.news.shortage ? (lasting ?
      (timers_state.stalls + {2'd0, doubles}) : 3'd0) : restarts ? 3'd0 : timers_state.stalls;
  assign timers_next.pause          = expires ? timers_state.pause : event_q.news.shortage ? (!lasting ?
      {6'd0, settings_i.shortage_time} : doubles ? (timers_state.pause << 1) : timers_state.pause) : restarts
      ? {6'd0, settings_i.shortage_time} : timers_state.pause;
  assign timers_next.due            = expires ? (probing ? probe_at_q : (now_i + {26'd0,
      timers_state.backoff})) : event_q.news.shortage ? (lasting ? (now_i + {26'd0, timers_state.pause}) :
      shortage_at_q) : restarts ? probe_at_q : timers_state.due;

  always_ff @(posedge clk_i) begin
    if (news_valid_i || other_event_valid) event_early_q <= request;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) event_early_valid_q <= 1'b0;
    else event_early_valid_q <= news_valid_i || other_event_valid;
  end

  always_ff @(posedge clk_i) begin
    if (event_early_valid_q) event_q <= event_early_q;
  end

  assign restarts = !event_q.wake && (event_q.news.progress || !timers_state.active || (event_q.departs &&
      timers_state.grace));
  assign expires  = event_q.wake && timers_state.active && (now_i >= timers_state.due);
  assign probing  = timers_state.probes != 2'd3;
  assign lasting  = !(event_q.news.no_pdc || restarts);
  assign doubles  = (|timers_state.retries) && !(timers_state.stalls == 3'd6);

  always_ff @(posedge clk_i) begin
    if (timers_index_valid && (event_q.wake ? timers_state.active : (event_q.news.active &&
        !timers_state.armed))) begin
      sleeping_q.item <= timers_index;
      sleeping_q.at   <= timers_next.due;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) sleeping_valid_q <= 1'b0;
    else sleeping_valid_q <= timers_index_valid && (event_q.wake ? timers_state.active : (event_q.news.active
        && !timers_state.armed));
  end

  always_ff @(posedge clk_i) begin
    if (sleeping_valid_q) begin
      capped_q.item <= sleeping_q.item;
      capped_q.at   <= (sleeping_q.at < latest_wake_q) ? sleeping_q.at : latest_wake_q;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) capped_valid_q <= 1'b0;
    else capped_valid_q <= sleeping_valid_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) streams_until_q <= 56'd0;
    else if (news_valid_i && news_i.delivered) streams_until_q <= probe_at_q;
  end

  assign overdue = timers_state.retries >= 8'd5;

  always_ff @(posedge clk_i) begin
    if (rst_i) streaming_q <= 1'b0;
    else streaming_q <= now_i < streams_until_q;
  end

  assign excused = timers_state.unasked && streaming_q && !overdue && (timers_state.retries <
      (settings_i.max_retries >> 1));

  always_ff @(posedge clk_i) begin
    if (timers_index_valid && expires) begin
      expired_q.pdc             <= timers_index;
      expired_q.probe           <= probing && !(excused || timers_state.inside_);
      expired_q.timeout         <= !(probing || excused);
      expired_q.excused         <= excused;
      expired_q.overdue         <= overdue;
      expired_q.silence         <= !timers_state.refused;
      expired_q.cancel          <= 1'b0;
      expired_q.failure.outcome <= timers_state.refusals[13] ? 4'd3 : (!probing && (timers_state.retries >=
          settings_i.max_retries)) ? 4'd2 : 4'd0;
      expired_q.failure.code    <= timers_state.refusals[13] ? 8'd4 : 8'd0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) expired_valid_q <= 1'b0;
    else expired_valid_q <= timers_index_valid && expires;
  end

  assign expiries_out_ready = expiry_ready_i;
  assign expiry_valid_o     = expiries_out_valid;
  assign expiry_o           = expiries_out;
  assign alarm_valid_o      = alarm_earliest_valid;
  assign alarm_o            = alarm_earliest;

  always_ff @(posedge clk_i) begin
    if (rst_i) timeouts_tap_q <= 1'b0;
    else timeouts_tap_q <= expired_valid_q && expired_q.timeout;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= alarm_busy || departures_busy || timers_busy || expiries_busy;
  end

  assign timeouts_o = timeouts_tap_q;
  assign busy_o     = busy_tap_q;
  assign clearing_o = timers_clearing;

  uetnic_alarm_alarm u_alarm (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .now_i            (now_i),
    .in_valid_i       (sleeper_valid),
    .in_i             (sleeper),
    .due_valid_o      (alarm_due_valid),
    .due_o            (alarm_due),
    .due_ready_i      (alarm_due_ready),
    .earliest_valid_o (alarm_earliest_valid),
    .earliest_o       (alarm_earliest),
    .busy_o           (alarm_busy)
  );

  uetnic_fifo_departures u_departures (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (departure_valid_i && departures_fits),
    .in_i        (departure_i),
    .out_valid_o (departures_out_valid),
    .out_o       (departures_out),
    .out_ready_i (departures_out_ready),
    .room_o      (departures_room),
    .busy_o      (departures_busy)
  );

  uetnic_table_timers u_timers (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i (news_valid_i || other_event_valid),
    .request_i       (request.news.pdc),
    .write_valid_i   (timers_write),
    .write_i         (timers_write_index),
    .write_state_i   (timers_next),
    .index_valid_o   (timers_index_valid),
    .index_o         (timers_index),
    .state_o         (timers_state),
    .clearing_o      (timers_clearing),
    .busy_o          (timers_busy)
  );

  uetnic_fifo_expiries u_expiries (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (expired_valid_q),
    .in_i        (expired_q),
    .out_valid_o (expiries_out_valid),
    .out_o       (expiries_out),
    .out_ready_i (expiries_out_ready),
    .room_o      (expiries_room),
    .busy_o      (expiries_busy)
  );

`ifndef SYNTHESIS
  logic expiry_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) expiry_waited_q <= 1'b0;
    else expiry_waited_q <= expiries_out_valid && !expiries_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!expiry_waited_q || expiries_out_valid)
        else $error("%m: expiry was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{settings_i, event_q};

endmodule
