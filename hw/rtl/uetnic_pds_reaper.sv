// Code generated from receiver/reaper.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Ends the PDCs that peers opened: on a Close, for a proven rival, or after a silence. An open PDC outlasts
// its initiator's retries, or a resent SYN would be executed again. It ends sooner, after one whole pause
// between patrols, if it is only pending or has a rival. Every packet consults the same entry, so none is
// served by a PDC that has ended.
module uetnic_pds_reaper (
`ifndef SYNTHESIS
  output logic [10:0] probe_1_o,
  output logic [37:0] probe_2_o,
  output logic [37:0] probe_3_o,
`endif
  input  logic                  clk_i,
  input  logic                  rst_i,
  input  logic [55:0]           now_i,
  input  uetnic_pkg::settings_t settings_i,
  input  logic                  named_valid_i,
  input  logic [9:0]            named_i,
  input  uetnic_pkg::sign_t     sign_i,
  input  logic                  closed_valid_i,
  input  logic [9:0]            closed_i,
  output logic                  alive_o,
  output logic                  removal_valid_o,
  output uetnic_pkg::removal_t  removal_o,
  input  logic                  removal_ready_i,
  output logic                  alarm_valid_o,
  output logic [55:0]           alarm_o,
  output logic                  busy_o,
  output logic                  pdcs_released_o,
  output logic                  pdcs_expired_o,
  output logic                  clearing_o
);

  logic [9:0]                used;
  logic                      used_valid;
  logic                      patrol_visit_valid;
  logic [9:0]                patrol_visit;
  logic                      patrol_visit_ready;
  logic                      patrol_started;
  logic                      patrol_alarm_valid;
  logic [55:0]               patrol_alarm;
  logic                      close_offered_ready;
  logic                      close_valid_q;
  uetnic_pkg::reaper_event_t close_q;
  logic                      close_ready;
  logic                      other_event_valid;
  uetnic_pkg::reaper_event_t other_event;
  logic                      other_event_ready;
  uetnic_pkg::reaper_event_t request;
  logic                      tenancies_write;
  logic [9:0]                tenancies_write_index;
  uetnic_pkg::tenancy_t      tenancies_next;
  logic                      tenancies_index_valid;
  logic [9:0]                tenancies_index;
  uetnic_pkg::tenancy_t      tenancies_state;
  uetnic_pkg::reaper_event_t event_early_q;
  logic                      event_early_valid_q;
  uetnic_pkg::reaper_event_t event_q;
  logic                      visited;
  logic                      quiet;
  uetnic_pkg::tenancy_t      heed_next;
  logic                      was_alive_q;
  logic                      stays_alive_q;
  logic                      ends;
  uetnic_pkg::removal_t      ended_q;
  logic                      by_close_q;
  logic                      removals_out_valid;
  uetnic_pkg::removal_t      removals_out;
  logic                      removals_out_ready;
  logic                      removals_room;
  logic                      patrol_busy;
  logic                      tenancies_clearing;
  logic                      tenancies_busy;
  logic                      removals_busy;
  logic                      busy_tap_q;
  logic                      pdcs_released_tap_q;
  logic                      pdcs_expired_tap_q;

`ifndef SYNTHESIS
  logic [10:0] tenancies_probe_1;
  logic [37:0] tenancies_probe_2;
`endif

  assign used                = tenancies_index;
  assign used_valid          = tenancies_index_valid && (tenancies_state.alive || (event_q.packet &&
      sign_i.created));
  assign patrol_visit_ready  = other_event_ready && !close_valid_q;
  assign close_offered_ready = !close_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) close_valid_q <= 1'b0;
    else close_valid_q <= close_valid_q ? !close_ready : closed_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (closed_valid_i && close_offered_ready) begin
      close_q.packet <= 1'b0;
      close_q.closes <= 1'b1;
      close_q.index  <= closed_i;
    end
  end

  assign close_ready           = other_event_ready;
  assign other_event_valid     = patrol_visit_valid || close_valid_q;
  assign other_event.packet    = close_valid_q && close_q.packet;
  assign other_event.closes    = close_valid_q && close_q.closes;
  assign other_event.index     = close_valid_q ? close_q.index : patrol_visit;
  assign other_event_ready     = !named_valid_i;
  assign request.packet        = named_valid_i || other_event.packet;
  assign request.closes        = named_valid_i ? 1'b0 : other_event.closes;
  assign request.index         = named_valid_i ? named_i : other_event.index;
  assign tenancies_write       = tenancies_index_valid;
  assign tenancies_write_index = tenancies_index;
  assign tenancies_next        = heed_next;

  always_ff @(posedge clk_i) begin
    if (named_valid_i || other_event_valid) event_early_q <= request;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) event_early_valid_q <= 1'b0;
    else event_early_valid_q <= named_valid_i || other_event_valid;
  end

  always_ff @(posedge clk_i) begin
    if (event_early_valid_q) event_q <= event_early_q;
  end

  assign visited = !(event_q.packet || event_q.closes);
  assign quiet   = |tenancies_state.age[23:1];

  always_ff @(posedge clk_i) begin
    if (rst_i) was_alive_q <= 1'b0;
    else was_alive_q <= tenancies_index_valid && tenancies_state.alive;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) stays_alive_q <= 1'b0;
    else stays_alive_q <= tenancies_next.alive;
  end

  assign ends = was_alive_q && !stays_alive_q;

  always_ff @(posedge clk_i) begin
    if (tenancies_index_valid) begin
      ended_q.index <= tenancies_index;
      ended_q.seat  <= tenancies_state.seat;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) by_close_q <= 1'b0;
    else by_close_q <= event_q.closes;
  end

  assign removals_out_ready = removal_ready_i;
  assign alive_o            = tenancies_state.alive;
  assign removal_valid_o    = removals_out_valid;
  assign removal_o          = removals_out;
  assign alarm_valid_o      = patrol_alarm_valid;
  assign alarm_o            = patrol_alarm;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= close_valid_q || patrol_busy || tenancies_busy || removals_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) pdcs_released_tap_q <= 1'b0;
    else pdcs_released_tap_q <= ends && by_close_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) pdcs_expired_tap_q <= 1'b0;
    else pdcs_expired_tap_q <= ends && !by_close_q;
  end

  assign busy_o          = busy_tap_q;
  assign pdcs_released_o = pdcs_released_tap_q;
  assign pdcs_expired_o  = pdcs_expired_tap_q;
  assign clearing_o      = tenancies_clearing;

  uetnic_patrol u_patrol (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .now_i         (now_i),
    .period_i      (settings_i.patrol_time),
    .used_valid_i  (used_valid),
    .used_i        (used),
    .visit_valid_o (patrol_visit_valid),
    .visit_o       (patrol_visit),
    .visit_ready_i (patrol_visit_ready),
    .started_o     (patrol_started),
    .alarm_valid_o (patrol_alarm_valid),
    .alarm_o       (patrol_alarm),
    .busy_o        (patrol_busy)
  );

  uetnic_table_tenancies u_tenancies (
`ifndef SYNTHESIS
    .probe_1_o (tenancies_probe_1),
    .probe_2_o (tenancies_probe_2),
`endif
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i (named_valid_i || other_event_valid),
    .request_i       (request.index),
    .write_valid_i   (tenancies_write),
    .write_i         (tenancies_write_index),
    .write_state_i   (tenancies_next),
    .index_valid_o   (tenancies_index_valid),
    .index_o         (tenancies_index),
    .state_o         (tenancies_state),
    .clearing_o      (tenancies_clearing),
    .busy_o          (tenancies_busy)
  );

  uetnic_pds_heed u_heed (
    .clk_i     (clk_i),
    .rst_i     (rst_i),
    .tenancy_i ({tenancies_state.alive && !(event_q.closes || (visited && quiet && (tenancies_state.pending ||
        (tenancies_state.age >= settings_i.stale_patrols)))), tenancies_state.pending, visited ?
        (tenancies_state.age + 24'd1) : tenancies_state.age, tenancies_state.seat}),
    .packet_i  (event_q.packet),
    .quiet_i   (quiet),
    .sign_i    (sign_i),
    .next_o    (heed_next)
  );

  uetnic_fifo_removals u_removals (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (ends),
    .in_i        (ended_q),
    .out_valid_o (removals_out_valid),
    .out_o       (removals_out),
    .out_ready_i (removals_out_ready),
    .room_o      (removals_room),
    .busy_o      (removals_busy)
  );

`ifndef SYNTHESIS
  logic removal_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) removal_waited_q <= 1'b0;
    else removal_waited_q <= removals_out_valid && !removals_out_ready;
  end

  assign probe_1_o = tenancies_probe_1;
  assign probe_2_o = tenancies_probe_2;
  assign probe_3_o = tenancies_next;

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!closed_valid_i || close_offered_ready)
        else $error("%m: a Close was lost");
      assert (!removal_waited_q || removals_out_valid)
        else $error("%m: removal was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{settings_i, patrol_started, event_q, removals_room};

endmodule
