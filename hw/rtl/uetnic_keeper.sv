// Code generated from sender/keeper.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Counts each PDC's messages, and closes it once it has had none for the idle time. When PDCs are short, one
// patrol's pause is enough; by then no copy of a SYN is left in the network. The same entry grants new
// messages, so none can race a close. A PDC that has failed closes too, or it would hold its target's until
// that is stale.
module uetnic_keeper (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  logic [55:0]             now_i,
  input  uetnic_pkg::settings_t   settings_i,
  input  logic                    waiting_i,
  input  logic                    lacked_i,
  input  logic                    reply_valid_i,
  input  uetnic_pkg::notice_w14_t reply_i,
  input  logic                    lease_valid_i,
  input  uetnic_pkg::lease_t      lease_i,
  input  logic                    ended_valid_i,
  input  uetnic_pkg::notice_w14_t ended_i,
  output logic                    ended_ready_o,
  input  logic                    naming_valid_i,
  input  uetnic_pkg::pdc_naming_t naming_i,
  output uetnic_pkg::permission_t answer_o,
  output logic                    emptied_o,
  output logic                    cancel_valid_o,
  output logic [9:0]              cancel_o,
  input  logic                    cancel_ready_i,
  output logic                    may_cancel_o,
  output logic                    patrols_o,
  output logic                    close_valid_o,
  output uetnic_pkg::farewell_t   close_o,
  input  logic                    close_ready_i,
  output logic                    freeing_valid_o,
  output uetnic_pkg::farewell_t   freeing_o,
  input  logic                    freeing_ready_i,
  output logic                    alarm_valid_o,
  output logic [55:0]             alarm_o,
  output logic                    busy_o,
  output logic                    clearing_o
);

  logic [9:0]                 used;
  logic                       used_valid;
  logic                       patrol_visit_valid;
  logic [9:0]                 patrol_visit;
  logic                       patrol_visit_ready;
  logic                       patrol_started;
  logic                       patrol_alarm_valid;
  logic [55:0]                patrol_alarm;
  // Someone was refused a PDC since the last round began.
  logic                       refused_q;
  logic                       scarce_q;
  logic                       room;
  logic                       replies_fits;
  logic                       replies_out_valid;
  uetnic_pkg::notice_w14_t    replies_out;
  logic                       replies_out_ready;
  logic                       replies_room;
  logic                       ended_ready;
  logic                       notice_second_q;
  logic                       notice_first_ready;
  logic                       notice_valid;
  uetnic_pkg::notice_w14_t    notice;
  logic                       notice_ready;
  logic                       visiting_ready;
  logic                       other_event_valid;
  uetnic_pkg::life_event_t    other_event;
  logic                       other_event_ready;
  uetnic_pkg::life_event_t    request;
  logic                       lives_write;
  logic [9:0]                 lives_write_index;
  uetnic_pkg::life_t          lives_next;
  logic                       lives_index_valid;
  logic [9:0]                 lives_index;
  uetnic_pkg::life_t          lives_state;
  uetnic_pkg::life_event_t    event_early_q;
  logic                       event_early_valid_q;
  uetnic_pkg::life_event_t    event_q;
  logic                       named_entry_q;
  logic                       established_q;
  uetnic_pkg::permission_t    grant_answer;
  uetnic_pkg::life_decision_t decision_decision;
  logic [9:0]                 cancelled_q;
  logic                       cancelled_valid_q;
  logic                       cancels_out_valid;
  logic [9:0]                 cancels_out;
  logic                       cancels_out_ready;
  logic                       cancels_room;
  logic                       emptied_q;
  logic                       watched;
  logic                       was_waiting_q;
  logic                       reminds;
  uetnic_pkg::farewell_t      parting_q;
  logic                       parting_valid_q;
  logic                       farewells_out_valid;
  uetnic_pkg::farewell_t      farewells_out;
  logic                       farewells_out_ready;
  logic                       farewells_room;
  logic                       farewell_yes_ready;
  logic                       farewell_no_ready;
  logic                       close_valid_q;
  uetnic_pkg::farewell_t      close_q;
  logic                       close_ready;
  logic                       releasable_ready;
  logic                       freeing_valid_q;
  uetnic_pkg::farewell_t      freeing_q;
  logic                       freeing_ready;
  logic                       patrol_busy;
  logic                       replies_busy;
  logic                       lives_clearing;
  logic                       lives_busy;
  logic                       cancels_busy;
  logic                       farewells_busy;
  logic                       busy_tap_q;

  (* ram_style = "block" *) logic [0:0] named [1024];

  assign used               = watched ? lives_index : 10'd0;
  assign used_valid         = watched || reminds;
  assign patrol_visit_ready = visiting_ready && room;

  always_ff @(posedge clk_i) begin
    if (rst_i) refused_q <= 1'b0;
    else if (lacked_i) refused_q <= 1'b1;
    else if (patrol_started) refused_q <= 1'b0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) scarce_q <= 1'b0;
    else if (patrol_started) scarce_q <= refused_q;
  end

  assign room              = farewells_room;
  assign replies_fits      = replies_room;
  assign replies_out_ready = notice_first_ready && !(notice_second_q && ended_valid_i);
  assign ended_ready       = notice_ready && !(replies_out_valid && !(notice_second_q && ended_valid_i));
  assign ended_ready_o     = ended_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) notice_second_q <= 1'b0;
    else if (notice_valid && notice_ready) notice_second_q <= replies_out_valid && replies_out_ready;
  end

  assign notice_first_ready        = notice_ready;
  assign notice_valid              = ended_valid_i || (replies_out_valid && !(notice_second_q &&
      ended_valid_i));
  assign notice                    = (replies_out_valid && !(notice_second_q && ended_valid_i)) ? replies_out
      : ended_i;
  assign notice_ready              = other_event_ready;
  assign visiting_ready            = other_event_ready && !notice_valid;
  assign other_event_valid         = (patrol_visit_valid && room) || notice_valid;
  assign other_event.leases        = 1'b0;
  assign other_event.visits        = notice_valid ? 1'b0 : 1'b1;
  assign other_event.lease         = lease_i;
  assign other_event.notice.pdc    = notice_valid ? notice.pdc : patrol_visit;
  assign other_event.notice.ended  = notice_valid && notice.ended;
  assign other_event.notice.failed = notice_valid && notice.failed;
  assign other_event.notice.asked  = notice_valid && notice.asked;
  assign other_event.notice.closed = notice_valid && notice.closed;
  assign other_event_ready         = !lease_valid_i;
  assign request.leases            = lease_valid_i || other_event.leases;
  assign request.visits            = lease_valid_i ? 1'b0 : other_event.visits;
  assign request.lease             = lease_valid_i ? lease_i : other_event.lease;
  assign request.notice.pdc        = lease_valid_i ? lease_i.pdc : other_event.notice.pdc;
  assign request.notice.ended      = lease_valid_i ? 1'b0 : other_event.notice.ended;
  assign request.notice.failed     = lease_valid_i ? 1'b0 : other_event.notice.failed;
  assign request.notice.asked      = lease_valid_i ? 1'b0 : other_event.notice.asked;
  assign request.notice.closed     = lease_valid_i ? 1'b0 : other_event.notice.closed;
  assign lives_write               = lives_index_valid;
  assign lives_write_index         = lives_index;
  assign lives_next                = decision_decision.next;

  always_ff @(posedge clk_i) begin
    if (lease_valid_i || other_event_valid) event_early_q <= request;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) event_early_valid_q <= 1'b0;
    else event_early_valid_q <= lease_valid_i || other_event_valid;
  end

  always_ff @(posedge clk_i) begin
    if (event_early_valid_q) event_q <= event_early_q;
  end

  always_ff @(posedge clk_i) begin
    if (lease_valid_i || other_event_valid) named_entry_q <= named[request.notice.pdc];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) established_q <= 1'b0;
    else established_q <= named_entry_q;
  end

  always_ff @(posedge clk_i) begin
    if (lives_index_valid && decision_decision.cancels) cancelled_q <= lives_index;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) cancelled_valid_q <= 1'b0;
    else cancelled_valid_q <= lives_index_valid && decision_decision.cancels;
  end

  assign cancels_out_ready = cancel_ready_i;

  always_ff @(posedge clk_i) begin
    if (rst_i) emptied_q <= 1'b0;
    else emptied_q <= lives_index_valid && event_q.notice.ended && (lives_state.messages == 13'd1) &&
        !lives_state.lent && (!lives_state.open || lives_state.spent[30]);
  end

  assign watched = lives_index_valid && (lives_state.used || event_q.leases);

  always_ff @(posedge clk_i) begin
    if (rst_i) was_waiting_q <= 1'b0;
    else was_waiting_q <= waiting_i;
  end

  assign reminds = waiting_i && (patrol_started || !was_waiting_q);

  always_ff @(posedge clk_i) begin
    if (lives_index_valid && (decision_decision.closes || decision_decision.releases)) begin
      parting_q.pdc   <= lives_index;
      parting_q.frees <= decision_decision.releases;
      parting_q.again <= |lives_state.closes;
      parting_q.lent  <= decision_decision.next.lent;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) parting_valid_q <= 1'b0;
    else parting_valid_q <= lives_index_valid && (decision_decision.closes || decision_decision.releases);
  end

  assign farewells_out_ready = farewells_out.frees ? farewell_yes_ready : farewell_no_ready;
  assign farewell_yes_ready  = releasable_ready && !close_valid_q;
  assign farewell_no_ready   = !close_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) close_valid_q <= 1'b0;
    else close_valid_q <= close_valid_q ? !close_ready : (farewells_out_valid && !farewells_out.frees);
  end

  always_ff @(posedge clk_i) begin
    if (farewells_out_valid && !farewells_out.frees && farewell_no_ready) close_q <= farewells_out;
  end

  assign close_ready      = close_ready_i;
  assign answer_o         = grant_answer;
  assign emptied_o        = emptied_q;
  assign cancel_valid_o   = cancels_out_valid;
  assign cancel_o         = cancels_out;
  assign may_cancel_o     = cancels_room;
  assign patrols_o        = patrol_started;
  assign close_valid_o    = close_valid_q;
  assign close_o          = close_q;
  assign releasable_ready = !freeing_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) freeing_valid_q <= 1'b0;
    else freeing_valid_q <= freeing_valid_q ? !freeing_ready : (farewells_out_valid && farewells_out.frees &&
        !close_valid_q);
  end

  always_ff @(posedge clk_i) begin
    if (farewells_out_valid && farewells_out.frees && !close_valid_q && releasable_ready) freeing_q <=
        farewells_out;
  end

  assign freeing_ready   = freeing_ready_i;
  assign freeing_valid_o = freeing_valid_q;
  assign freeing_o       = freeing_q;
  assign alarm_valid_o   = patrol_alarm_valid;
  assign alarm_o         = patrol_alarm;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= close_valid_q || freeing_valid_q || patrol_busy || replies_busy || lives_busy ||
        cancels_busy || farewells_busy;
  end

  assign busy_o     = busy_tap_q;
  assign clearing_o = lives_clearing;

  always_ff @(posedge clk_i) begin
    if (naming_valid_i) named[naming_i.pdc] <= naming_i.naming.established;
  end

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

  uetnic_fifo_replies u_replies (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (reply_valid_i && replies_fits),
    .in_i        (reply_i),
    .out_valid_o (replies_out_valid),
    .out_o       (replies_out),
    .out_ready_i (replies_out_ready),
    .room_o      (replies_room),
    .busy_o      (replies_busy)
  );

  uetnic_table_lives u_lives (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .request_valid_i (lease_valid_i || other_event_valid),
    .request_i       (request.notice.pdc),
    .write_valid_i   (lives_write),
    .write_i         (lives_write_index),
    .write_state_i   (lives_next),
    .index_valid_o   (lives_index_valid),
    .index_o         (lives_index),
    .state_o         (lives_state),
    .clearing_o      (lives_clearing),
    .busy_o          (lives_busy)
  );

  uetnic_keeper_grant u_grant (
    .clk_i    (clk_i),
    .rst_i    (rst_i),
    .leases_i (event_q.leases),
    .lease_i  (event_q.lease),
    .life_i   (lives_state),
    .answer_o (grant_answer)
  );

  uetnic_keeper_decision u_decision (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .answer_i       (grant_answer),
    .event_i        (event_q),
    .life_i         (lives_state),
    .idle_patrols_i (settings_i.idle_patrols),
    .scarce_i       (scarce_q),
    .room_i         (room),
    .established_i  (established_q),
    .decision_o     (decision_decision)
  );

  uetnic_fifo_cancels u_cancels (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (cancelled_valid_q),
    .in_i        (cancelled_q),
    .out_valid_o (cancels_out_valid),
    .out_o       (cancels_out),
    .out_ready_i (cancels_out_ready),
    .room_o      (cancels_room),
    .busy_o      (cancels_busy)
  );

  uetnic_fifo_farewells u_farewells (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (parting_valid_q),
    .in_i        (parting_q),
    .out_valid_o (farewells_out_valid),
    .out_o       (farewells_out),
    .out_ready_i (farewells_out_ready),
    .room_o      (farewells_room),
    .busy_o      (farewells_busy)
  );

`ifndef SYNTHESIS
  logic cancel_waited_q;
  logic close_waited_q;
  logic freeing_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) cancel_waited_q <= 1'b0;
    else cancel_waited_q <= cancels_out_valid && !cancels_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) close_waited_q <= 1'b0;
    else close_waited_q <= close_valid_q && !close_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) freeing_waited_q <= 1'b0;
    else freeing_waited_q <= freeing_valid_q && !freeing_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!cancel_waited_q || cancels_out_valid)
        else $error("%m: cancel was withdrawn before it was taken");
      assert (!close_waited_q || close_valid_q)
        else $error("%m: close was withdrawn before it was taken");
      assert (!freeing_waited_q || freeing_valid_q)
        else $error("%m: freeing was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{settings_i, naming_i};

endmodule
