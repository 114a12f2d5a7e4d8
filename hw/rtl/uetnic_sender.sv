// Code generated from sender/sender.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// The send half of the transport: from work to packets, and from ACKs to resends and completions.
module uetnic_sender (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic [55:0]                 now_i,
  input  uetnic_pkg::settings_t       settings_i,
  input  logic                        store_valid_i,
  input  uetnic_pkg::store_t          store_i,
  input  logic                        work_valid_i,
  input  uetnic_pkg::work_t           work_i,
  output logic                        work_ready_o,
  input  logic                        duty_valid_i,
  input  uetnic_pkg::duty_t           duty_i,
  output logic                        duty_ready_o,
  input  logic                        free_pdc_valid_i,
  input  logic [9:0]                  free_pdc_i,
  output logic                        free_pdc_ready_o,
  input  logic                        peer_waits_i,
  input  logic                        reply_valid_i,
  input  uetnic_pkg::reply_t          reply_i,
  input  logic                        delivery_valid_i,
  input  uetnic_pkg::delivery_t       delivery_i,
  input  logic                        fresh_valid_i,
  input  uetnic_pkg::fetched_packet_t fresh_i,
  output logic                        fresh_ready_o,
  input  logic                        fresh_beat_valid_i,
  input  uetnic_pkg::beat_t           fresh_beat_i,
  output logic                        fresh_beat_ready_o,
  input  logic                        fresh_arriving_i,
  input  logic                        resent_valid_i,
  input  uetnic_pkg::fetched_packet_t resent_i,
  output logic                        resent_ready_o,
  input  logic                        resent_beat_valid_i,
  input  uetnic_pkg::beat_t           resent_beat_i,
  output logic                        resent_beat_ready_o,
  input  logic                        resent_arriving_i,
  input  logic                        pocket_word_valid_i,
  input  uetnic_pkg::pocket_word_t    pocket_word_i,
  input  logic                        pocketed_valid_i,
  input  uetnic_pkg::pocketed_t       pocketed_i,
  input  logic                        released_slot_valid_i,
  input  logic [11:0]                 released_slot_i,
  output logic [7:0]                  pockets_o,
  input  logic                        answer_valid_i,
  input  uetnic_pkg::short_t          answer_i,
  output logic                        answer_ready_o,
  input  logic [15:0]                 watched_i,
  input  logic                        kept_i,
  input  logic                        settled_i,
  output logic                        fresh_fetch_valid_o,
  output uetnic_pkg::load_packet_t    fresh_fetch_o,
  input  logic                        fresh_fetch_ready_i,
  output logic                        resent_fetch_valid_o,
  output uetnic_pkg::load_packet_t    resent_fetch_o,
  input  logic                        resent_fetch_ready_i,
  output logic                        departure_valid_o,
  output uetnic_pkg::departure_t      departure_o,
  input  logic                        departure_ready_i,
  output logic                        beat_valid_o,
  output uetnic_pkg::beat_t           beat_o,
  input  logic                        beat_ready_i,
  output logic                        completion_valid_o,
  output uetnic_pkg::completion_t     completion_o,
  input  logic                        completion_ready_i,
  output logic                        homing_valid_o,
  output uetnic_pkg::homing_t         homing_o,
  output logic                        expectation_valid_o,
  output uetnic_pkg::expectation_t    expectation_o,
  output logic [23:0]                 window_o,
  output logic                        served_o,
  output logic                        freed_pdc_valid_o,
  output logic [9:0]                  freed_pdc_o,
  output logic                        freed_lent_o,
  output logic                        work_waits_o,
  output logic                        alarm_valid_o,
  output logic [55:0]                 alarm_o,
  output logic                        busy_o,
  output logic                        route_stalls_o,
  output logic                        route_passed_o,
  output logic                        schedule_stalls_o,
  output logic                        schedule_passed_o,
  output logic                        payload_passed_o,
  output logic                        loading_o,
  output logic                        pdcs_opened_o,
  output logic                        work_waited_o,
  output logic                        clearing_o,
  output logic                        acks_received_o,
  output logic                        nacks_received_o,
  output logic                        credits_received_o,
  output logic                        pdcs_reopened_o,
  output logic                        replies_ignored_o,
  output logic                        replies_overflow_o,
  output logic                        pdcs_closed_o,
  output logic                        pdcs_failed_o,
  output logic                        timeouts_o,
  output logic                        payloads_pushed_o,
  output logic                        control_dropped_o,
  output logic                        headers_stalls_o,
  output logic                        link_stalls_o,
  output logic                        paths_moved_o,
  output logic                        requests_sent_o,
  output logic                        responses_sent_o,
  output logic                        responses_revoked_o,
  output logic                        probes_sent_o,
  output logic                        clears_sent_o,
  output logic                        credit_requests_sent_o,
  output logic                        closes_sent_o,
  output logic                        resends_o,
  output logic                        resends_loss_o,
  output logic                        resends_nack_o,
  output logic                        resends_timeout_o,
  output logic                        resends_restart_o,
  output logic                        resends_deferred_o,
  output logic                        signals_dropped_o,
  output logic                        window_decreases_o,
  output logic                        quick_adapts_o
);

  uetnic_pkg::permission_t     answer;
  logic                        patrols;
  logic                        emptied;
  logic                        may_cancel;
  logic [10:0]                 served;
  logic                        served_valid;
  logic                        work_ready;
  logic                        duty_ready;
  logic                        free_pdc_ready;
  logic                        intake_free_pdc_ready;
  logic                        intake_work_ready;
  logic                        intake_duty_ready;
  logic                        intake_posting_valid;
  uetnic_pkg::posting_w145_t   intake_posting;
  logic                        intake_posting_ready;
  logic                        intake_opening_valid;
  uetnic_pkg::opening_w310_t   intake_opening;
  logic                        intake_goal_valid;
  uetnic_pkg::slot_goal_t      intake_goal;
  logic                        intake_owed_valid;
  uetnic_pkg::slot_response_t  intake_owed;
  logic                        intake_refusal_valid;
  uetnic_pkg::completion_t     intake_refusal;
  logic                        intake_refusal_ready;
  logic                        intake_lease_valid;
  uetnic_pkg::lease_t          intake_lease;
  logic                        intake_waiting;
  logic                        intake_lacked;
  logic                        intake_overdue;
  uetnic_pkg::notice_w14_t     notice;
  logic                        notice_valid;
  uetnic_pkg::notice_w14_t     message_end;
  logic                        message_end_valid;
  uetnic_pkg::notice_w14_t     message_ended_q;
  logic                        message_ended_valid_q;
  logic                        ends_out_valid;
  uetnic_pkg::notice_w14_t     ends_out;
  logic                        ends_out_ready;
  logic                        ends_room;
  uetnic_pkg::pdc_naming_t     named;
  logic                        named_valid;
  logic                        keeper_ended_ready;
  uetnic_pkg::permission_t     keeper_answer;
  logic                        keeper_emptied;
  logic                        keeper_cancel_valid;
  logic [9:0]                  keeper_cancel;
  logic                        keeper_cancel_ready;
  logic                        keeper_may_cancel;
  logic                        keeper_patrols;
  logic                        keeper_close_valid;
  uetnic_pkg::farewell_t       keeper_close;
  logic                        keeper_close_ready;
  logic                        keeper_freeing_valid;
  uetnic_pkg::farewell_t       keeper_freeing;
  logic                        keeper_freeing_ready;
  logic                        keeper_alarm_valid;
  logic [55:0]                 keeper_alarm;
  uetnic_pkg::retirement_t     retirement;
  logic                        retirement_valid;
  logic                        retirement_ready;
  uetnic_pkg::release_t        released;
  logic                        released_valid;
  logic                        released_ready;
  uetnic_pkg::halt_t           halted;
  logic                        halted_valid;
  logic                        halts_fits;
  logic                        halts_out_valid;
  uetnic_pkg::halt_t           halts_out;
  logic                        halts_out_ready;
  logic                        halts_room;
  logic                        may_cut;
  uetnic_pkg::supply_t         supply;
  uetnic_pkg::grant_w34_t      grant;
  logic                        grant_valid;
  logic                        grant_ready;
  uetnic_pkg::arrear_t         arrear;
  logic                        arrear_valid;
  logic                        arrear_ready;
  uetnic_pkg::window_t         new_window;
  logic                        new_window_valid;
  logic                        new_window_ready;
  logic [10:0]                 restarting;
  logic                        restarting_valid;
  uetnic_pkg::joining_t        candidate;
  logic                        candidate_valid;
  logic                        candidate_ready;
  uetnic_pkg::offer_w4_t       offer;
  uetnic_pkg::cost_t           cost;
  logic                        scheduler_candidate_ready;
  logic                        scheduler_release_ready;
  logic                        scheduler_window_ready;
  logic                        scheduler_turn_valid;
  logic [9:0]                  scheduler_turn;
  logic                        scheduler_granted;
  uetnic_pkg::advice_t         scheduler_advice;
  logic                        scheduler_gauge_valid;
  uetnic_pkg::gauge_t          scheduler_gauge;
  logic                        scheduler_alarm_valid;
  logic [55:0]                 scheduler_alarm;
  logic                        cutter_halt_ready;
  logic                        cutter_arrear_ready;
  logic                        cutter_grant_ready;
  logic                        cutter_posting_ready;
  logic                        cutter_retirement_ready;
  logic                        cutter_candidate_valid;
  uetnic_pkg::joining_t        cutter_candidate;
  logic                        cutter_candidate_ready;
  logic                        cutter_room;
  uetnic_pkg::offer_w4_t       cutter_offer;
  uetnic_pkg::cost_t           cutter_cost;
  logic                        cutter_cut_valid;
  uetnic_pkg::cut_t            cutter_cut;
  logic                        cutter_pass_valid;
  uetnic_pkg::pass_t           cutter_pass;
  logic                        cutter_owing_valid;
  uetnic_pkg::arrear_t         cutter_owing;
  logic                        cutter_target_valid;
  uetnic_pkg::grant_w34_t      cutter_target;
  logic [10:0]                 freed;
  logic                        freed_valid;
  logic                        free_trackers_free_valid;
  logic [10:0]                 free_trackers_free;
  logic                        free_trackers_free_ready;
  logic                        spare_tracker_valid_q;
  logic [10:0]                 spare_tracker_q;
  logic                        spare_tracker_ready;
  uetnic_pkg::supply_t         ration_supply;
  logic                        may_report;
  uetnic_pkg::expiry_t         expiry;
  logic                        expiry_valid;
  logic                        expiry_ready;
  uetnic_pkg::pdc_head_t       reopen;
  logic                        reopen_valid;
  uetnic_pkg::delivery_t       datagram;
  logic                        datagram_valid;
  logic                        identity_freeing_ready;
  logic                        identity_report_valid;
  uetnic_pkg::report_w270_t    identity_report;
  logic                        identity_report_ready;
  logic                        identity_naming_valid;
  uetnic_pkg::pdc_naming_t     identity_naming;
  logic                        identity_homing_valid;
  uetnic_pkg::homing_t         identity_homing;
  logic                        datagram_offered_ready;
  logic                        datagram_left_valid_q;
  uetnic_pkg::delivery_t       datagram_left_q;
  logic                        datagram_left_ready;
  uetnic_pkg::delivery_t       delivered;
  logic                        deliveries_fits;
  logic                        deliveries_out_valid;
  uetnic_pkg::delivery_t       deliveries_out;
  logic                        deliveries_out_ready;
  logic                        deliveries_room;
  logic                        ledger_report_ready;
  logic                        ledger_delivery_ready;
  logic                        ledger_expiry_ready;
  logic                        ledger_cancel_ready;
  logic                        ledger_echo_valid;
  uetnic_pkg::echo_t           ledger_echo;
  logic                        ledger_grant_valid;
  uetnic_pkg::grant_w34_t      ledger_grant;
  logic                        ledger_beg_valid;
  uetnic_pkg::control_t        ledger_beg;
  logic                        ledger_halt_valid;
  uetnic_pkg::halt_t           ledger_halt;
  logic                        ledger_notice_valid;
  uetnic_pkg::notice_w14_t     ledger_notice;
  logic                        ledger_reopen_valid;
  uetnic_pkg::pdc_head_t       ledger_reopen;
  logic                        ledger_freed_valid;
  uetnic_pkg::freed_pdc_t      ledger_freed;
  logic                        ledger_head_valid;
  uetnic_pkg::pdc_head_t       ledger_head;
  logic                        ledger_floor_valid;
  uetnic_pkg::pdc_head_t       ledger_floor;
  logic                        ledger_news_valid;
  uetnic_pkg::news_t           ledger_news;
  logic                        ledger_traffic_valid;
  uetnic_pkg::traffic_t        ledger_traffic;
  logic                        ledger_control_valid;
  uetnic_pkg::control_t        ledger_control;
  logic                        ledger_numbered_valid;
  uetnic_pkg::numbered_t       ledger_numbered;
  logic                        ledger_job_valid;
  uetnic_pkg::job_w236_t       ledger_job;
  logic                        grants_out_valid;
  uetnic_pkg::grant_w34_t      grants_out;
  logic                        grants_out_ready;
  logic                        grants_room;
  logic [9:0]                  departed;
  logic                        departed_valid;
  logic                        timers_expiry_valid;
  uetnic_pkg::expiry_t         timers_expiry;
  logic                        timers_expiry_ready;
  logic                        timers_alarm_valid;
  logic [55:0]                 timers_alarm;
  logic                        arrears_take_valid;
  uetnic_pkg::arrear_t         arrears_take;
  logic                        arrears_take_ready;
  logic                        arrears_mark_room;
  logic                        arrears_turn_room;
  logic                        walker_take_ready;
  logic                        walker_visit_valid;
  uetnic_pkg::visit_w168_t     walker_visit;
  logic                        walker_visit_ready;
  logic                        walker_room;
  logic                        fresh_ready;
  logic                        fresh_beat_ready;
  logic                        resent_ready;
  logic                        resent_beat_ready;
  logic                        rewinding;
  logic                        express_takes;
  logic [7:0]                  express_pockets;
  logic                        express_packet_valid;
  uetnic_pkg::fetched_packet_t express_packet;
  logic                        express_packet_ready;
  logic                        express_beat_valid;
  uetnic_pkg::beat_t           express_beat;
  logic                        express_beat_ready;
  logic                        express_waiting;
  uetnic_pkg::feedback_t       feedback;
  logic                        feedback_valid;
  logic                        may_find;
  logic                        answer_ready;
  logic                        transmitter_fresh_ready;
  logic                        transmitter_fresh_beat_ready;
  logic                        transmitter_resent_ready;
  logic                        transmitter_resent_beat_ready;
  logic                        transmitter_answer_ready;
  logic                        transmitter_close_ready;
  logic                        transmitter_express_ready;
  logic                        transmitter_express_beat_ready;
  logic                        transmitter_departure_valid;
  uetnic_pkg::departure_t      transmitter_departure;
  logic                        transmitter_departure_ready;
  logic                        transmitter_beat_valid;
  uetnic_pkg::beat_t           transmitter_beat;
  logic                        transmitter_beat_ready;
  logic                        transmitter_stamp_valid;
  uetnic_pkg::stamp_t          transmitter_stamp;
  logic                        transmitter_expected_valid;
  uetnic_pkg::expectation_t    transmitter_expected;
  logic                        transmitter_datagram_valid;
  uetnic_pkg::delivery_t       transmitter_datagram;
  logic [9:0]                  departing_q;
  logic                        departing_valid_q;
  logic                        trackers_visit_ready;
  logic                        trackers_fresh_valid;
  uetnic_pkg::located_w194_t   trackers_fresh;
  logic                        trackers_fresh_ready;
  logic                        trackers_resent_valid;
  uetnic_pkg::located_w194_t   trackers_resent;
  logic                        trackers_resent_ready;
  logic                        trackers_ended_valid;
  uetnic_pkg::ending_w64_t     trackers_ended;
  logic                        trackers_ended_ready;
  logic                        trackers_finding_valid;
  uetnic_pkg::finding_t        trackers_finding;
  logic                        trackers_room;
  logic                        trackers_rewinding;
  logic                        trackers_value_valid;
  uetnic_pkg::tracked_value_t  trackers_value;
  logic                        signals_signal_valid;
  uetnic_pkg::signal_t         signals_signal;
  logic                        signals_feedback_valid;
  uetnic_pkg::feedback_t       signals_feedback;
  logic                        signals_correction_valid;
  uetnic_pkg::traffic_t        signals_correction;
  logic                        signals_correction_ready;
  logic                        signals_arrear_valid;
  uetnic_pkg::arrear_t         signals_arrear;
  logic                        signals_arrear_ready;
  logic                        signals_room;
  logic                        signals_echo_room;
  logic                        markable_ready;
  logic                        next_arrear_valid_q;
  uetnic_pkg::arrear_t         next_arrear_q;
  logic                        next_arrear_ready;
  logic                        flight_correction_ready;
  logic                        flight_release_valid;
  uetnic_pkg::release_t        flight_release;
  logic                        flight_release_ready;
  logic                        flight_room;
  logic                        ledger_room_q;
  logic                        windows_window_valid;
  uetnic_pkg::window_t         windows_window;
  logic                        windows_window_ready;
  logic                        windows_restarting_valid;
  logic [10:0]                 windows_restarting;
  logic [23:0]                 windows_watched_window;
  logic                        retirer_ended_ready;
  logic                        retirer_freed_valid;
  logic [10:0]                 retirer_freed;
  logic                        retirer_served_valid;
  logic [10:0]                 retirer_served;
  logic                        retirer_retirement_valid;
  uetnic_pkg::retirement_t     retirer_retirement;
  logic                        retirer_retirement_ready;
  logic                        retirer_completion_valid;
  uetnic_pkg::completion_t     retirer_completion;
  logic                        retirer_completion_ready;
  logic                        retirer_read_valid;
  uetnic_pkg::completion_t     retirer_read;
  logic                        retirer_read_ready;
  logic                        retiring_ready;
  logic                        expect_read_ready;
  logic                        expect_expectation_valid;
  uetnic_pkg::expectation_t    expect_expectation;
  logic                        expect_completion_valid;
  uetnic_pkg::completion_t     expect_completion;
  logic                        expect_completion_ready;
  logic                        rare_ending_second_q;
  logic                        rare_ending_first_ready;
  logic                        rare_ending_valid;
  uetnic_pkg::completion_t     rare_ending;
  logic                        rare_ending_ready;
  logic                        ending_second_q;
  logic                        ending_first_ready;
  logic                        ending_valid;
  uetnic_pkg::completion_t     ending;
  logic                        ending_ready;
  logic                        trace_route_passed_q;
  // Messages that wait in their PDCs' queues.
  logic [12:0]                 uncut_q;
  logic                        queued_q;
  // A packet was cut in the last few cycles.
  logic [2:0]                  cut_recently_q;
  logic                        trace_schedule_passed_q;
  logic                        trace_payload_passed_q;
  logic                        cut_room_q;
  logic                        fresh_warden_packet_ready;
  logic                        fresh_warden_load_valid;
  uetnic_pkg::load_packet_t    fresh_warden_load;
  logic                        fresh_warden_load_ready;
  logic                        resent_warden_packet_ready;
  logic                        resent_warden_load_valid;
  uetnic_pkg::load_packet_t    resent_warden_load;
  logic                        resent_warden_load_ready;
  logic                        completion_valid_q;
  uetnic_pkg::completion_t     completion_q;
  logic                        completion_ready;
  logic [55:0]                 work_alarm_q;
  logic                        work_alarm_valid_q;
  logic [55:0]                 alarm_q;
  logic                        alarm_valid_q;
  logic                        intake_busy;
  logic                        intake_loading;
  logic                        intake_pdcs_opened;
  logic                        intake_work_waited;
  logic                        intake_clearing;
  logic                        ends_busy;
  logic                        keeper_busy;
  logic                        keeper_clearing;
  logic                        halts_busy;
  logic                        scheduler_busy;
  logic                        scheduler_loading;
  logic                        scheduler_clearing;
  logic                        cutter_busy;
  logic                        cutter_clearing;
  logic                        identity_acks_received;
  logic                        identity_nacks_received;
  logic                        identity_credits_received;
  logic                        identity_busy;
  logic                        identity_pdcs_reopened;
  logic                        identity_replies_ignored;
  logic                        identity_replies_overflow;
  logic                        identity_clearing;
  logic                        deliveries_busy;
  logic                        ledger_busy;
  logic                        ledger_pdcs_closed;
  logic                        ledger_pdcs_failed;
  logic                        ledger_clearing;
  logic                        grants_busy;
  logic                        timers_timeouts;
  logic                        timers_busy;
  logic                        timers_clearing;
  logic                        arrears_busy;
  logic                        walker_busy;
  logic                        express_payloads_pushed;
  logic                        express_busy;
  logic                        transmitter_control_dropped;
  logic                        transmitter_busy;
  logic                        transmitter_headers_stalls;
  logic                        transmitter_link_stalls;
  logic                        transmitter_paths_moved;
  logic                        transmitter_requests_sent;
  logic                        transmitter_responses_sent;
  logic                        transmitter_responses_revoked;
  logic                        transmitter_probes_sent;
  logic                        transmitter_clears_sent;
  logic                        transmitter_credit_requests_sent;
  logic                        transmitter_closes_sent;
  logic                        transmitter_clearing;
  logic                        trackers_busy;
  logic                        trackers_resends;
  logic                        trackers_resends_loss;
  logic                        trackers_resends_nack;
  logic                        trackers_resends_timeout;
  logic                        trackers_resends_restart;
  logic                        trackers_clearing;
  logic                        signals_busy;
  logic                        signals_resends_deferred;
  logic                        flight_busy;
  logic                        flight_clearing;
  logic                        windows_loading;
  logic                        windows_busy;
  logic                        windows_signals_dropped;
  logic                        windows_window_decreases;
  logic                        windows_quick_adapts;
  logic                        windows_clearing;
  logic                        retirer_clearing;
  logic                        retirer_busy;
  logic                        expect_busy;
  logic                        fresh_warden_busy;
  logic                        fresh_warden_loading;
  logic                        resent_warden_busy;
  logic                        resent_warden_loading;
  logic                        busy_tap_q;
  logic                        route_stalls_tap_q;
  logic                        schedule_stalls_tap_q;
  logic                        loading_tap_q;
  logic                        clearing_tap_q;

`ifndef SYNTHESIS
  uetnic_pkg::flow_uint_t ledger_probe_1;
  logic [9:0]             retirer_probe_1;
`endif

  assign answer               = keeper_answer;
  assign patrols              = keeper_patrols;
  assign emptied              = keeper_emptied;
  assign may_cancel           = keeper_may_cancel;
  assign served               = retirer_served;
  assign served_valid         = retirer_served_valid;
  assign work_ready           = intake_work_ready;
  assign work_ready_o         = work_ready;
  assign duty_ready           = intake_duty_ready;
  assign duty_ready_o         = duty_ready;
  assign free_pdc_ready       = intake_free_pdc_ready;
  assign free_pdc_ready_o     = free_pdc_ready;
  assign intake_posting_ready = cutter_posting_ready;
  assign intake_refusal_ready = rare_ending_ready && !(expect_completion_valid && !(rare_ending_second_q &&
      intake_refusal_valid));
  assign notice               = ledger_notice;
  assign notice_valid         = ledger_notice_valid;
  assign message_end.pdc      = retirement.pdc;
  assign message_end.ended    = 1'b1;
  assign message_end.failed   = retirement.failed;
  assign message_end.asked    = 1'b0;
  assign message_end.closed   = 1'b0;
  assign message_end_valid    = retirement_valid && retirement_ready && retirement.last;

  always_ff @(posedge clk_i) begin
    if (message_end_valid) message_ended_q <= message_end;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) message_ended_valid_q <= 1'b0;
    else message_ended_valid_q <= message_end_valid;
  end

  assign ends_out_ready           = keeper_ended_ready;
  assign named                    = identity_naming;
  assign named_valid              = identity_naming_valid;
  assign keeper_cancel_ready      = ledger_cancel_ready;
  assign keeper_close_ready       = transmitter_close_ready;
  assign keeper_freeing_ready     = identity_freeing_ready;
  assign retirement               = retirer_retirement;
  assign retirement_valid         = retirer_retirement_valid && ends_room;
  assign retirement_ready         = cutter_retirement_ready;
  assign released                 = flight_release;
  assign released_valid           = flight_release_valid;
  assign released_ready           = scheduler_release_ready;
  assign halted                   = ledger_halt;
  assign halted_valid             = ledger_halt_valid;
  assign halts_fits               = halts_room;
  assign halts_out_ready          = cutter_halt_ready;
  assign may_cut                  = cut_room_q && (cutter_cut_valid ? free_trackers_free_valid :
      spare_tracker_valid_q);
  assign supply                   = ration_supply;
  assign grant                    = grants_out;
  assign grant_valid              = grants_out_valid;
  assign grant_ready              = cutter_grant_ready;
  assign arrear                   = next_arrear_q;
  assign arrear_valid             = next_arrear_valid_q;
  assign arrear_ready             = cutter_arrear_ready;
  assign new_window               = windows_window;
  assign new_window_valid         = windows_window_valid;
  assign new_window_ready         = scheduler_window_ready;
  assign restarting               = windows_restarting;
  assign restarting_valid         = windows_restarting_valid;
  assign candidate                = cutter_candidate;
  assign candidate_valid          = cutter_candidate_valid;
  assign candidate_ready          = scheduler_candidate_ready;
  assign offer                    = cutter_offer;
  assign cost                     = cutter_cost;
  assign cutter_candidate_ready   = candidate_ready;
  assign freed                    = retirer_freed;
  assign freed_valid              = retirer_freed_valid;
  assign free_trackers_free_ready = !spare_tracker_valid_q || spare_tracker_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) spare_tracker_valid_q <= 1'b0;
    else if (free_trackers_free_ready) spare_tracker_valid_q <= free_trackers_free_valid;
  end

  always_ff @(posedge clk_i) begin
    if (free_trackers_free_valid && free_trackers_free_ready) spare_tracker_q <= free_trackers_free;
  end

  assign spare_tracker_ready    = cutter_cut_valid;
  assign may_report             = ledger_room_q;
  assign expiry                 = timers_expiry;
  assign expiry_valid           = timers_expiry_valid;
  assign expiry_ready           = ledger_expiry_ready;
  assign reopen                 = ledger_reopen;
  assign reopen_valid           = ledger_reopen_valid;
  assign datagram               = transmitter_datagram;
  assign datagram_valid         = transmitter_datagram_valid;
  assign identity_report_ready  = ledger_report_ready;
  assign datagram_offered_ready = !datagram_left_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) datagram_left_valid_q <= 1'b0;
    else datagram_left_valid_q <= datagram_left_valid_q ? !datagram_left_ready : datagram_valid;
  end

  always_ff @(posedge clk_i) begin
    if (datagram_valid && datagram_offered_ready) datagram_left_q <= datagram;
  end

  assign datagram_left_ready         = !delivery_valid_i;
  assign delivered                   = delivery_valid_i ? delivery_i : datagram_left_q;
  assign deliveries_fits             = deliveries_room;
  assign deliveries_out_ready        = ledger_delivery_ready;
  assign grants_out_ready            = grant_ready;
  assign departed                    = departing_q;
  assign departed_valid              = departing_valid_q;
  assign timers_expiry_ready         = expiry_ready;
  assign arrears_take_ready          = walker_take_ready;
  assign walker_visit_ready          = trackers_visit_ready;
  assign fresh_ready                 = transmitter_fresh_ready;
  assign fresh_ready_o               = fresh_ready;
  assign fresh_beat_ready            = transmitter_fresh_beat_ready;
  assign fresh_beat_ready_o          = fresh_beat_ready;
  assign resent_ready                = transmitter_resent_ready;
  assign resent_ready_o              = resent_ready;
  assign resent_beat_ready           = transmitter_resent_beat_ready;
  assign resent_beat_ready_o         = resent_beat_ready;
  assign rewinding                   = trackers_rewinding;
  assign express_packet_ready        = transmitter_express_ready;
  assign express_beat_ready          = transmitter_express_beat_ready;
  assign pockets_o                   = express_pockets;
  assign feedback                    = signals_feedback;
  assign feedback_valid              = signals_feedback_valid;
  assign may_find                    = signals_room;
  assign answer_ready                = transmitter_answer_ready;
  assign answer_ready_o              = answer_ready;
  assign transmitter_departure_ready = departure_ready_i;
  assign transmitter_beat_ready      = beat_ready_i;

  always_ff @(posedge clk_i) begin
    if ((fresh_valid_i && fresh_ready) || (express_packet_valid && express_packet_ready)) departing_q <=
        express_packet_valid ? express_packet.meta.pdc : fresh_i.meta.pdc;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) departing_valid_q <= 1'b0;
    else departing_valid_q <= (fresh_valid_i && fresh_ready) || (express_packet_valid &&
        express_packet_ready);
  end

  assign trackers_fresh_ready     = fresh_warden_packet_ready;
  assign trackers_resent_ready    = resent_warden_packet_ready;
  assign trackers_ended_ready     = retirer_ended_ready;
  assign signals_correction_ready = flight_correction_ready;
  assign signals_arrear_ready     = markable_ready && arrears_mark_room;
  assign markable_ready           = !next_arrear_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) next_arrear_valid_q <= 1'b0;
    else next_arrear_valid_q <= next_arrear_valid_q ? !next_arrear_ready : (signals_arrear_valid &&
        arrears_mark_room);
  end

  always_ff @(posedge clk_i) begin
    if (signals_arrear_valid && arrears_mark_room && markable_ready) next_arrear_q <= signals_arrear;
  end

  assign next_arrear_ready    = arrear_ready;
  assign flight_release_ready = released_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) ledger_room_q <= 1'b0;
    else ledger_room_q <= walker_room && flight_room && grants_room && signals_echo_room;
  end

  assign windows_window_ready     = new_window_ready;
  assign retirer_retirement_ready = retiring_ready && ends_room;
  assign retirer_completion_ready = ending_first_ready && !(ending_second_q && rare_ending_valid);
  assign retirer_read_ready       = expect_read_ready;
  assign retiring_ready           = retirement_ready;
  assign expect_completion_ready  = rare_ending_first_ready && !(rare_ending_second_q &&
      intake_refusal_valid);

  always_ff @(posedge clk_i) begin
    if (rst_i) rare_ending_second_q <= 1'b0;
    else if (rare_ending_valid && rare_ending_ready) rare_ending_second_q <= expect_completion_valid &&
        expect_completion_ready;
  end

  assign rare_ending_first_ready = rare_ending_ready;
  assign rare_ending_valid       = intake_refusal_valid || (expect_completion_valid && !(rare_ending_second_q
      && intake_refusal_valid));
  assign rare_ending             = (expect_completion_valid && !(rare_ending_second_q &&
      intake_refusal_valid)) ? expect_completion : intake_refusal;
  assign rare_ending_ready       = ending_ready && !(retirer_completion_valid && !(ending_second_q &&
      rare_ending_valid));

  always_ff @(posedge clk_i) begin
    if (rst_i) ending_second_q <= 1'b0;
    else if (ending_valid && ending_ready) ending_second_q <= retirer_completion_valid &&
        retirer_completion_ready;
  end

  assign ending_first_ready = ending_ready;
  assign ending_valid       = rare_ending_valid || (retirer_completion_valid && !(ending_second_q &&
      rare_ending_valid));
  assign ending             = (retirer_completion_valid && !(ending_second_q && rare_ending_valid)) ?
      retirer_completion : rare_ending;
  assign ending_ready       = !completion_valid_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) trace_route_passed_q <= 1'b0;
    else trace_route_passed_q <= intake_posting_valid;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) uncut_q <= 13'd0;
    else if (queued_q ^ (cutter_cut_valid && cutter_cut.piece.last)) uncut_q <= uncut_q + ((cutter_cut_valid
        && cutter_cut.piece.last) ? 13'h1fff : 13'd1);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) queued_q <= 1'b0;
    else queued_q <= intake_posting_valid && intake_posting_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) cut_recently_q <= 3'd0;
    else if (cutter_cut_valid) cut_recently_q <= 3'd7;
    else cut_recently_q <= cut_recently_q >> 1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) trace_schedule_passed_q <= 1'b0;
    else trace_schedule_passed_q <= cutter_cut_valid;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) trace_payload_passed_q <= 1'b0;
    else trace_payload_passed_q <= fresh_valid_i || express_packet_valid;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) cut_room_q <= 1'b0;
    else cut_room_q <= trackers_room && may_report && arrears_turn_room && cutter_room;
  end

  assign fresh_warden_load_ready  = fresh_fetch_ready_i;
  assign fresh_fetch_valid_o      = fresh_warden_load_valid;
  assign fresh_fetch_o            = fresh_warden_load;
  assign resent_warden_load_ready = resent_fetch_ready_i;
  assign resent_fetch_valid_o     = resent_warden_load_valid;
  assign resent_fetch_o           = resent_warden_load;
  assign departure_valid_o        = transmitter_departure_valid;
  assign departure_o              = transmitter_departure;
  assign beat_valid_o             = transmitter_beat_valid;
  assign beat_o                   = transmitter_beat;

  always_ff @(posedge clk_i) begin
    if (rst_i) completion_valid_q <= 1'b0;
    else completion_valid_q <= completion_valid_q ? !completion_ready : ending_valid;
  end

  always_ff @(posedge clk_i) begin
    if (ending_valid && ending_ready) completion_q <= ending;
  end

  assign completion_ready    = completion_ready_i;
  assign completion_valid_o  = completion_valid_q;
  assign completion_o        = completion_q;
  assign homing_valid_o      = identity_homing_valid;
  assign homing_o            = identity_homing;
  assign expectation_valid_o = expect_expectation_valid;
  assign expectation_o       = expect_expectation;
  assign window_o            = windows_watched_window;
  assign served_o            = served_valid;
  assign freed_pdc_valid_o   = ledger_freed_valid;
  assign freed_pdc_o         = ledger_freed.pdc;
  assign freed_lent_o        = ledger_freed.lent;
  assign work_waits_o        = intake_overdue;

  always_ff @(posedge clk_i) begin
    if (scheduler_alarm_valid || timers_alarm_valid) work_alarm_q <= (scheduler_alarm_valid &&
        (!timers_alarm_valid || (scheduler_alarm < timers_alarm))) ? scheduler_alarm : timers_alarm;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) work_alarm_valid_q <= 1'b0;
    else work_alarm_valid_q <= scheduler_alarm_valid || timers_alarm_valid;
  end

  always_ff @(posedge clk_i) begin
    if (work_alarm_valid_q || keeper_alarm_valid) alarm_q <= (work_alarm_valid_q && (!keeper_alarm_valid ||
        (work_alarm_q < keeper_alarm))) ? work_alarm_q : keeper_alarm;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) alarm_valid_q <= 1'b0;
    else alarm_valid_q <= work_alarm_valid_q || keeper_alarm_valid;
  end

  assign alarm_valid_o = alarm_valid_q;
  assign alarm_o       = alarm_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= message_ended_valid_q || datagram_left_valid_q || next_arrear_valid_q ||
        completion_valid_q || intake_busy || ends_busy || keeper_busy || halts_busy || scheduler_busy ||
        cutter_busy || identity_busy || deliveries_busy || ledger_busy || grants_busy || timers_busy ||
        arrears_busy || walker_busy || express_busy || transmitter_busy || trackers_busy || signals_busy ||
        flight_busy || windows_busy || retirer_busy || expect_busy || fresh_warden_busy || resent_warden_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) route_stalls_tap_q <= 1'b0;
    else route_stalls_tap_q <= work_valid_i && !work_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) schedule_stalls_tap_q <= 1'b0;
    else schedule_stalls_tap_q <= (|uncut_q) && !(cutter_cut_valid || cut_recently_q[0]);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) loading_tap_q <= 1'b0;
    else loading_tap_q <= intake_loading || scheduler_loading || windows_loading || fresh_warden_loading ||
        resent_warden_loading;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= intake_clearing || keeper_clearing || scheduler_clearing || cutter_clearing ||
        identity_clearing || ledger_clearing || timers_clearing || transmitter_clearing || trackers_clearing
        || flight_clearing || windows_clearing || retirer_clearing;
  end

  assign busy_o                 = busy_tap_q;
  assign route_stalls_o         = route_stalls_tap_q;
  assign route_passed_o         = trace_route_passed_q;
  assign schedule_stalls_o      = schedule_stalls_tap_q;
  assign schedule_passed_o      = trace_schedule_passed_q;
  assign payload_passed_o       = trace_payload_passed_q;
  assign loading_o              = loading_tap_q;
  assign pdcs_opened_o          = intake_pdcs_opened;
  assign work_waited_o          = intake_work_waited;
  assign clearing_o             = clearing_tap_q;
  assign acks_received_o        = identity_acks_received;
  assign nacks_received_o       = identity_nacks_received;
  assign credits_received_o     = identity_credits_received;
  assign pdcs_reopened_o        = identity_pdcs_reopened;
  assign replies_ignored_o      = identity_replies_ignored;
  assign replies_overflow_o     = identity_replies_overflow;
  assign pdcs_closed_o          = ledger_pdcs_closed;
  assign pdcs_failed_o          = ledger_pdcs_failed;
  assign timeouts_o             = timers_timeouts;
  assign payloads_pushed_o      = express_payloads_pushed;
  assign control_dropped_o      = transmitter_control_dropped;
  assign headers_stalls_o       = transmitter_headers_stalls;
  assign link_stalls_o          = transmitter_link_stalls;
  assign paths_moved_o          = transmitter_paths_moved;
  assign requests_sent_o        = transmitter_requests_sent;
  assign responses_sent_o       = transmitter_responses_sent;
  assign responses_revoked_o    = transmitter_responses_revoked;
  assign probes_sent_o          = transmitter_probes_sent;
  assign clears_sent_o          = transmitter_clears_sent;
  assign credit_requests_sent_o = transmitter_credit_requests_sent;
  assign closes_sent_o          = transmitter_closes_sent;
  assign resends_o              = trackers_resends;
  assign resends_loss_o         = trackers_resends_loss;
  assign resends_nack_o         = trackers_resends_nack;
  assign resends_timeout_o      = trackers_resends_timeout;
  assign resends_restart_o      = trackers_resends_restart;
  assign resends_deferred_o     = signals_resends_deferred;
  assign signals_dropped_o      = windows_signals_dropped;
  assign window_decreases_o     = windows_window_decreases;
  assign quick_adapts_o         = windows_quick_adapts;

  uetnic_intake u_intake (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .settings_i       (settings_i),
    .free_pdc_valid_i (free_pdc_valid_i),
    .free_pdc_i       (free_pdc_i),
    .free_pdc_ready_o (intake_free_pdc_ready),
    .work_valid_i     (work_valid_i),
    .work_i           (work_i),
    .work_ready_o     (intake_work_ready),
    .answer_i         (answer),
    .patrols_i        (patrols),
    .duty_valid_i     (duty_valid_i),
    .duty_i           (duty_i),
    .duty_ready_o     (intake_duty_ready),
    .store_valid_i    (store_valid_i),
    .store_i          (store_i),
    .served_valid_i   (served_valid),
    .served_i         (served),
    .may_cancel_i     (may_cancel),
    .emptied_i        (emptied),
    .posting_valid_o  (intake_posting_valid),
    .posting_o        (intake_posting),
    .posting_ready_i  (intake_posting_ready),
    .opening_valid_o  (intake_opening_valid),
    .opening_o        (intake_opening),
    .goal_valid_o     (intake_goal_valid),
    .goal_o           (intake_goal),
    .owed_valid_o     (intake_owed_valid),
    .owed_o           (intake_owed),
    .refusal_valid_o  (intake_refusal_valid),
    .refusal_o        (intake_refusal),
    .refusal_ready_i  (intake_refusal_ready),
    .lease_valid_o    (intake_lease_valid),
    .lease_o          (intake_lease),
    .waiting_o        (intake_waiting),
    .lacked_o         (intake_lacked),
    .overdue_o        (intake_overdue),
    .busy_o           (intake_busy),
    .loading_o        (intake_loading),
    .pdcs_opened_o    (intake_pdcs_opened),
    .work_waited_o    (intake_work_waited),
    .clearing_o       (intake_clearing)
  );

  uetnic_fifo_ends_2 u_ends (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (message_ended_valid_q),
    .in_i        (message_ended_q),
    .out_valid_o (ends_out_valid),
    .out_o       (ends_out),
    .out_ready_i (ends_out_ready),
    .room_o      (ends_room),
    .busy_o      (ends_busy)
  );

  uetnic_keeper u_keeper (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .now_i           (now_i),
    .settings_i      (settings_i),
    .waiting_i       (intake_waiting),
    .lacked_i        (intake_lacked || peer_waits_i),
    .reply_valid_i   (notice_valid),
    .reply_i         (notice),
    .lease_valid_i   (intake_lease_valid),
    .lease_i         (intake_lease),
    .ended_valid_i   (ends_out_valid),
    .ended_i         (ends_out),
    .ended_ready_o   (keeper_ended_ready),
    .naming_valid_i  (named_valid),
    .naming_i        (named),
    .answer_o        (keeper_answer),
    .emptied_o       (keeper_emptied),
    .cancel_valid_o  (keeper_cancel_valid),
    .cancel_o        (keeper_cancel),
    .cancel_ready_i  (keeper_cancel_ready),
    .may_cancel_o    (keeper_may_cancel),
    .patrols_o       (keeper_patrols),
    .close_valid_o   (keeper_close_valid),
    .close_o         (keeper_close),
    .close_ready_i   (keeper_close_ready),
    .freeing_valid_o (keeper_freeing_valid),
    .freeing_o       (keeper_freeing),
    .freeing_ready_i (keeper_freeing_ready),
    .alarm_valid_o   (keeper_alarm_valid),
    .alarm_o         (keeper_alarm),
    .busy_o          (keeper_busy),
    .clearing_o      (keeper_clearing)
  );

  uetnic_fifo_halts u_halts (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (halted_valid && halts_fits),
    .in_i        (halted),
    .out_valid_o (halts_out_valid),
    .out_o       (halts_out),
    .out_ready_i (halts_out_ready),
    .room_o      (halts_room),
    .busy_o      (halts_busy)
  );

  uetnic_scheduler u_scheduler (
    .clk_i              (clk_i),
    .rst_i              (rst_i),
    .now_i              (now_i),
    .mtu_i              (settings_i.mtu),
    .usual_window_i     (settings_i.response_window),
    .offer_i            (offer),
    .cost_i             (cost),
    .room_i             (may_cut),
    .store_valid_i      (store_valid_i),
    .store_i            (store_i),
    .candidate_valid_i  (candidate_valid),
    .candidate_i        (candidate),
    .candidate_ready_o  (scheduler_candidate_ready),
    .release_valid_i    (released_valid),
    .release_i          (released),
    .release_ready_o    (scheduler_release_ready),
    .window_valid_i     (new_window_valid),
    .window_i           (new_window),
    .window_ready_o     (scheduler_window_ready),
    .restarting_valid_i (restarting_valid),
    .restarting_i       (restarting),
    .response_window_i  (settings_i.response_window),
    .turn_valid_o       (scheduler_turn_valid),
    .turn_o             (scheduler_turn),
    .granted_o          (scheduler_granted),
    .advice_o           (scheduler_advice),
    .gauge_valid_o      (scheduler_gauge_valid),
    .gauge_o            (scheduler_gauge),
    .alarm_valid_o      (scheduler_alarm_valid),
    .alarm_o            (scheduler_alarm),
    .busy_o             (scheduler_busy),
    .loading_o          (scheduler_loading),
    .clearing_o         (scheduler_clearing)
  );

  uetnic_cutter u_cutter (
    .clk_i              (clk_i),
    .rst_i              (rst_i),
    .settings_i         (settings_i),
    .granted_i          (scheduler_granted),
    .supply_i           (supply),
    .halt_valid_i       (halts_out_valid),
    .halt_i             (halts_out),
    .halt_ready_o       (cutter_halt_ready),
    .arrear_valid_i     (arrear_valid),
    .arrear_i           (arrear),
    .arrear_ready_o     (cutter_arrear_ready),
    .grant_valid_i      (grant_valid),
    .grant_i            (grant),
    .grant_ready_o      (cutter_grant_ready),
    .turn_valid_i       (scheduler_turn_valid),
    .turn_i             (scheduler_turn),
    .posting_valid_i    (intake_posting_valid),
    .posting_i          (intake_posting),
    .posting_ready_o    (cutter_posting_ready),
    .retirement_valid_i (retirement_valid),
    .retirement_i       (retirement),
    .retirement_ready_o (cutter_retirement_ready),
    .advice_i           (scheduler_advice),
    .candidate_valid_o  (cutter_candidate_valid),
    .candidate_o        (cutter_candidate),
    .candidate_ready_i  (cutter_candidate_ready),
    .room_o             (cutter_room),
    .offer_o            (cutter_offer),
    .cost_o             (cutter_cost),
    .cut_valid_o        (cutter_cut_valid),
    .cut_o              (cutter_cut),
    .pass_valid_o       (cutter_pass_valid),
    .pass_o             (cutter_pass),
    .owing_valid_o      (cutter_owing_valid),
    .owing_o            (cutter_owing),
    .target_valid_o     (cutter_target_valid),
    .target_o           (cutter_target),
    .busy_o             (cutter_busy),
    .clearing_o         (cutter_clearing)
  );

  uetnic_pool_response_slots u_free_trackers (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .returned_valid_i (freed_valid),
    .returned_i       (freed),
    .free_valid_o     (free_trackers_free_valid),
    .free_o           (free_trackers_free),
    .free_ready_i     (free_trackers_free_ready)
  );

  uetnic_ration u_ration (
    .clk_i    (clk_i),
    .rst_i    (rst_i),
    .freed_i  (freed_valid),
    .taken_i  (cutter_cut_valid),
    .supply_o (ration_supply)
  );

  uetnic_identity u_identity (
    .clk_i              (clk_i),
    .rst_i              (rst_i),
    .settings_i         (settings_i),
    .opening_valid_i    (intake_opening_valid),
    .opening_i          (intake_opening),
    .reply_valid_i      (reply_valid_i),
    .reply_i            (reply_i),
    .reopen_valid_i     (reopen_valid),
    .reopen_i           (reopen),
    .freeing_valid_i    (keeper_freeing_valid),
    .freeing_i          (keeper_freeing),
    .freeing_ready_o    (identity_freeing_ready),
    .report_valid_o     (identity_report_valid),
    .report_o           (identity_report),
    .report_ready_i     (identity_report_ready),
    .naming_valid_o     (identity_naming_valid),
    .naming_o           (identity_naming),
    .homing_valid_o     (identity_homing_valid),
    .homing_o           (identity_homing),
    .acks_received_o    (identity_acks_received),
    .nacks_received_o   (identity_nacks_received),
    .credits_received_o (identity_credits_received),
    .busy_o             (identity_busy),
    .pdcs_reopened_o    (identity_pdcs_reopened),
    .replies_ignored_o  (identity_replies_ignored),
    .replies_overflow_o (identity_replies_overflow),
    .clearing_o         (identity_clearing)
  );

  uetnic_fifo_deliveries u_deliveries (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  ((delivery_valid_i || datagram_left_valid_q) && deliveries_fits),
    .in_i        (delivered),
    .out_valid_o (deliveries_out_valid),
    .out_o       (deliveries_out),
    .out_ready_i (deliveries_out_ready),
    .room_o      (deliveries_room),
    .busy_o      (deliveries_busy)
  );

  uetnic_ledger u_ledger (
`ifndef SYNTHESIS
    .probe_1_o (ledger_probe_1),
`endif
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .cut_valid_i      (cutter_cut_valid),
    .cut_i            (cutter_cut),
    .tracker_i        (spare_tracker_q),
    .settings_i       (settings_i),
    .report_valid_i   (identity_report_valid),
    .report_i         (identity_report),
    .report_ready_o   (ledger_report_ready),
    .delivery_valid_i (deliveries_out_valid),
    .delivery_i       (deliveries_out),
    .delivery_ready_o (ledger_delivery_ready),
    .expiry_valid_i   (expiry_valid),
    .expiry_i         (expiry),
    .expiry_ready_o   (ledger_expiry_ready),
    .cancel_valid_i   (keeper_cancel_valid),
    .cancel_i         (keeper_cancel),
    .cancel_ready_o   (ledger_cancel_ready),
    .pass_valid_i     (cutter_pass_valid),
    .pass_i           (cutter_pass),
    .room_i           (may_report),
    .echo_valid_o     (ledger_echo_valid),
    .echo_o           (ledger_echo),
    .grant_valid_o    (ledger_grant_valid),
    .grant_o          (ledger_grant),
    .beg_valid_o      (ledger_beg_valid),
    .beg_o            (ledger_beg),
    .halt_valid_o     (ledger_halt_valid),
    .halt_o           (ledger_halt),
    .notice_valid_o   (ledger_notice_valid),
    .notice_o         (ledger_notice),
    .reopen_valid_o   (ledger_reopen_valid),
    .reopen_o         (ledger_reopen),
    .freed_valid_o    (ledger_freed_valid),
    .freed_o          (ledger_freed),
    .head_valid_o     (ledger_head_valid),
    .head_o           (ledger_head),
    .floor_valid_o    (ledger_floor_valid),
    .floor_o          (ledger_floor),
    .news_valid_o     (ledger_news_valid),
    .news_o           (ledger_news),
    .traffic_valid_o  (ledger_traffic_valid),
    .traffic_o        (ledger_traffic),
    .control_valid_o  (ledger_control_valid),
    .control_o        (ledger_control),
    .numbered_valid_o (ledger_numbered_valid),
    .numbered_o       (ledger_numbered),
    .gauge_valid_i    (scheduler_gauge_valid),
    .gauge_i          (scheduler_gauge),
    .job_valid_o      (ledger_job_valid),
    .job_o            (ledger_job),
    .busy_o           (ledger_busy),
    .pdcs_closed_o    (ledger_pdcs_closed),
    .pdcs_failed_o    (ledger_pdcs_failed),
    .clearing_o       (ledger_clearing)
  );

  uetnic_fifo_grants u_grants (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in_valid_i  (ledger_grant_valid),
    .in_i        (ledger_grant),
    .out_valid_o (grants_out_valid),
    .out_o       (grants_out),
    .out_ready_i (grants_out_ready),
    .room_o      (grants_room),
    .busy_o      (grants_busy)
  );

  uetnic_timers u_timers (
    .clk_i             (clk_i),
    .rst_i             (rst_i),
    .now_i             (now_i),
    .settings_i        (settings_i),
    .news_valid_i      (ledger_news_valid),
    .news_i            (ledger_news),
    .departure_valid_i (departed_valid),
    .departure_i       (departed),
    .expiry_valid_o    (timers_expiry_valid),
    .expiry_o          (timers_expiry),
    .expiry_ready_i    (timers_expiry_ready),
    .alarm_valid_o     (timers_alarm_valid),
    .alarm_o           (timers_alarm),
    .timeouts_o        (timers_timeouts),
    .busy_o            (timers_busy),
    .clearing_o        (timers_clearing)
  );

  uetnic_arrears u_arrears (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .arrear_valid_i (cutter_owing_valid),
    .arrear_i       (cutter_owing),
    .head_valid_i   (ledger_head_valid),
    .head_i         (ledger_head),
    .take_valid_o   (arrears_take_valid),
    .take_o         (arrears_take),
    .take_ready_i   (arrears_take_ready),
    .mark_room_o    (arrears_mark_room),
    .turn_room_o    (arrears_turn_room),
    .busy_o         (arrears_busy)
  );

  uetnic_walker u_walker (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .now_i            (now_i),
    .numbered_valid_i (ledger_numbered_valid),
    .numbered_i       (ledger_numbered),
    .job_valid_i      (ledger_job_valid),
    .job_i            (ledger_job),
    .take_valid_i     (arrears_take_valid),
    .take_i           (arrears_take),
    .take_ready_o     (walker_take_ready),
    .visit_valid_o    (walker_visit_valid),
    .visit_o          (walker_visit),
    .visit_ready_i    (walker_visit_ready),
    .room_o           (walker_room),
    .busy_o           (walker_busy)
  );

  uetnic_express u_express (
    .clk_i                 (clk_i),
    .rst_i                 (rst_i),
    .pocket_word_valid_i   (pocket_word_valid_i),
    .pocket_word_i         (pocket_word_i),
    .pocketed_valid_i      (pocketed_valid_i),
    .pocketed_i            (pocketed_i),
    .released_slot_valid_i (released_slot_valid_i),
    .released_slot_i       (released_slot_i),
    .cut_valid_i           (cutter_cut_valid),
    .cut_i                 (cutter_cut),
    .numbered_valid_i      (ledger_numbered_valid),
    .numbered_i            (ledger_numbered),
    .fresh_left_i          (fresh_valid_i && fresh_ready),
    .takes_o               (express_takes),
    .pockets_o             (express_pockets),
    .packet_valid_o        (express_packet_valid),
    .packet_o              (express_packet),
    .packet_ready_i        (express_packet_ready),
    .beat_valid_o          (express_beat_valid),
    .beat_o                (express_beat),
    .beat_ready_i          (express_beat_ready),
    .waiting_o             (express_waiting),
    .payloads_pushed_o     (express_payloads_pushed),
    .busy_o                (express_busy)
  );

  uetnic_transmitter u_transmitter (
    .clk_i                  (clk_i),
    .rst_i                  (rst_i),
    .now_i                  (now_i),
    .settings_i             (settings_i),
    .fresh_valid_i          (fresh_valid_i),
    .fresh_i                (fresh_i),
    .fresh_ready_o          (transmitter_fresh_ready),
    .fresh_beat_valid_i     (fresh_beat_valid_i),
    .fresh_beat_i           (fresh_beat_i),
    .fresh_beat_ready_o     (transmitter_fresh_beat_ready),
    .fresh_arriving_i       (fresh_arriving_i),
    .resent_valid_i         (resent_valid_i),
    .resent_i               (resent_i),
    .resent_ready_o         (transmitter_resent_ready),
    .resent_beat_valid_i    (resent_beat_valid_i),
    .resent_beat_i          (resent_beat_i),
    .resent_beat_ready_o    (transmitter_resent_beat_ready),
    .resent_arriving_i      (resent_arriving_i),
    .answer_valid_i         (answer_valid_i),
    .answer_i               (answer_i),
    .answer_ready_o         (transmitter_answer_ready),
    .control_valid_i        (ledger_control_valid),
    .control_i              (ledger_control),
    .beg_valid_i            (ledger_beg_valid),
    .beg_i                  (ledger_beg),
    .close_valid_i          (keeper_close_valid),
    .close_i                (keeper_close),
    .close_ready_o          (transmitter_close_ready),
    .rewinding_i            (rewinding),
    .express_valid_i        (express_packet_valid),
    .express_i              (express_packet),
    .express_ready_o        (transmitter_express_ready),
    .express_beat_valid_i   (express_beat_valid),
    .express_beat_i         (express_beat),
    .express_beat_ready_o   (transmitter_express_beat_ready),
    .express_arriving_i     (express_waiting),
    .feedback_valid_i       (feedback_valid),
    .feedback_i             (feedback),
    .opening_valid_i        (intake_opening_valid),
    .opening_i              (intake_opening),
    .goal_valid_i           (intake_goal_valid),
    .goal_i                 (intake_goal),
    .owed_valid_i           (intake_owed_valid),
    .owed_i                 (intake_owed),
    .naming_valid_i         (identity_naming_valid),
    .naming_i               (identity_naming),
    .head_valid_i           (ledger_floor_valid),
    .head_i                 (ledger_floor),
    .target_valid_i         (cutter_target_valid),
    .target_i               (cutter_target),
    .departure_valid_o      (transmitter_departure_valid),
    .departure_o            (transmitter_departure),
    .departure_ready_i      (transmitter_departure_ready),
    .beat_valid_o           (transmitter_beat_valid),
    .beat_o                 (transmitter_beat),
    .beat_ready_i           (transmitter_beat_ready),
    .stamp_valid_o          (transmitter_stamp_valid),
    .stamp_o                (transmitter_stamp),
    .expected_valid_o       (transmitter_expected_valid),
    .expected_o             (transmitter_expected),
    .datagram_valid_o       (transmitter_datagram_valid),
    .datagram_o             (transmitter_datagram),
    .control_dropped_o      (transmitter_control_dropped),
    .busy_o                 (transmitter_busy),
    .headers_stalls_o       (transmitter_headers_stalls),
    .link_stalls_o          (transmitter_link_stalls),
    .paths_moved_o          (transmitter_paths_moved),
    .requests_sent_o        (transmitter_requests_sent),
    .responses_sent_o       (transmitter_responses_sent),
    .responses_revoked_o    (transmitter_responses_revoked),
    .probes_sent_o          (transmitter_probes_sent),
    .clears_sent_o          (transmitter_clears_sent),
    .credit_requests_sent_o (transmitter_credit_requests_sent),
    .closes_sent_o          (transmitter_closes_sent),
    .clearing_o             (transmitter_clearing)
  );

  uetnic_trackers u_trackers (
    .clk_i             (clk_i),
    .rst_i             (rst_i),
    .now_i             (now_i),
    .settings_i        (settings_i),
    .numbered_valid_i  (ledger_numbered_valid),
    .numbered_i        (ledger_numbered),
    .stamp_valid_i     (transmitter_stamp_valid),
    .stamp_i           (transmitter_stamp),
    .visit_valid_i     (walker_visit_valid),
    .visit_i           (walker_visit),
    .visit_ready_o     (trackers_visit_ready),
    .express_i         (express_takes),
    .may_find_i        (may_find),
    .fresh_valid_o     (trackers_fresh_valid),
    .fresh_o           (trackers_fresh),
    .fresh_ready_i     (trackers_fresh_ready),
    .resent_valid_o    (trackers_resent_valid),
    .resent_o          (trackers_resent),
    .resent_ready_i    (trackers_resent_ready),
    .ended_valid_o     (trackers_ended_valid),
    .ended_o           (trackers_ended),
    .ended_ready_i     (trackers_ended_ready),
    .finding_valid_o   (trackers_finding_valid),
    .finding_o         (trackers_finding),
    .room_o            (trackers_room),
    .rewinding_o       (trackers_rewinding),
    .value_valid_o     (trackers_value_valid),
    .value_o           (trackers_value),
    .busy_o            (trackers_busy),
    .resends_o         (trackers_resends),
    .resends_loss_o    (trackers_resends_loss),
    .resends_nack_o    (trackers_resends_nack),
    .resends_timeout_o (trackers_resends_timeout),
    .resends_restart_o (trackers_resends_restart),
    .clearing_o        (trackers_clearing)
  );

  uetnic_signals u_signals (
    .clk_i              (clk_i),
    .rst_i              (rst_i),
    .settings_i         (settings_i),
    .finding_valid_i    (trackers_finding_valid),
    .finding_i          (trackers_finding),
    .echo_valid_i       (ledger_echo_valid),
    .echo_i             (ledger_echo),
    .signal_valid_o     (signals_signal_valid),
    .signal_o           (signals_signal),
    .feedback_valid_o   (signals_feedback_valid),
    .feedback_o         (signals_feedback),
    .correction_valid_o (signals_correction_valid),
    .correction_o       (signals_correction),
    .correction_ready_i (signals_correction_ready),
    .arrear_valid_o     (signals_arrear_valid),
    .arrear_o           (signals_arrear),
    .arrear_ready_i     (signals_arrear_ready),
    .room_o             (signals_room),
    .echo_room_o        (signals_echo_room),
    .busy_o             (signals_busy),
    .resends_deferred_o (signals_resends_deferred)
  );

  uetnic_flight u_flight (
    .clk_i              (clk_i),
    .rst_i              (rst_i),
    .traffic_valid_i    (ledger_traffic_valid),
    .traffic_i          (ledger_traffic),
    .correction_valid_i (signals_correction_valid),
    .correction_i       (signals_correction),
    .correction_ready_o (flight_correction_ready),
    .release_valid_o    (flight_release_valid),
    .release_o          (flight_release),
    .release_ready_i    (flight_release_ready),
    .room_o             (flight_room),
    .busy_o             (flight_busy),
    .clearing_o         (flight_clearing)
  );

  uetnic_windows u_windows (
    .clk_i              (clk_i),
    .rst_i              (rst_i),
    .settings_i         (settings_i),
    .lent_valid_i       (intake_opening_valid && intake_opening.parties.lent),
    .lent_i             (intake_opening.pdc),
    .gauge_valid_i      (scheduler_gauge_valid),
    .gauge_i            (scheduler_gauge),
    .store_valid_i      (store_valid_i),
    .store_i            (store_i),
    .signal_valid_i     (signals_signal_valid),
    .signal_i           (signals_signal),
    .now_i              (now_i),
    .window_valid_o     (windows_window_valid),
    .window_o           (windows_window),
    .window_ready_i     (windows_window_ready),
    .restarting_valid_o (windows_restarting_valid),
    .restarting_o       (windows_restarting),
    .watched_i          (watched_i),
    .watched_window_o   (windows_watched_window),
    .loading_o          (windows_loading),
    .busy_o             (windows_busy),
    .signals_dropped_o  (windows_signals_dropped),
    .window_decreases_o (windows_window_decreases),
    .quick_adapts_o     (windows_quick_adapts),
    .clearing_o         (windows_clearing)
  );

  uetnic_retirer u_retirer (
`ifndef SYNTHESIS
    .probe_1_o (retirer_probe_1),
`endif
    .clk_i              (clk_i),
    .rst_i              (rst_i),
    .ended_valid_i      (trackers_ended_valid),
    .ended_i            (trackers_ended),
    .ended_ready_o      (retirer_ended_ready),
    .value_valid_i      (trackers_value_valid),
    .value_i            (trackers_value),
    .freed_valid_o      (retirer_freed_valid),
    .freed_o            (retirer_freed),
    .served_valid_o     (retirer_served_valid),
    .served_o           (retirer_served),
    .retirement_valid_o (retirer_retirement_valid),
    .retirement_o       (retirer_retirement),
    .retirement_ready_i (retirer_retirement_ready),
    .completion_valid_o (retirer_completion_valid),
    .completion_o       (retirer_completion),
    .completion_ready_i (retirer_completion_ready),
    .read_valid_o       (retirer_read_valid),
    .read_o             (retirer_read),
    .read_ready_i       (retirer_read_ready),
    .clearing_o         (retirer_clearing),
    .busy_o             (retirer_busy)
  );

  uetnic_expect u_expect (
    .clk_i               (clk_i),
    .rst_i               (rst_i),
    .opened_valid_i      (transmitter_expected_valid),
    .opened_i            (transmitter_expected),
    .read_valid_i        (retirer_read_valid),
    .read_i              (retirer_read),
    .read_ready_o        (expect_read_ready),
    .kept_i              (kept_i),
    .settled_i           (settled_i),
    .expectation_valid_o (expect_expectation_valid),
    .expectation_o       (expect_expectation),
    .completion_valid_o  (expect_completion_valid),
    .completion_o        (expect_completion),
    .completion_ready_i  (expect_completion_ready),
    .busy_o              (expect_busy)
  );

  uetnic_warden u_fresh_warden (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .store_valid_i   (store_valid_i),
    .store_i         (store_i),
    .owed_valid_i    (intake_owed_valid),
    .owed_i          (intake_owed),
    .packet_valid_i  (trackers_fresh_valid),
    .packet_i        (trackers_fresh),
    .packet_ready_o  (fresh_warden_packet_ready),
    .response_left_i (fresh_valid_i && fresh_ready && fresh_i.meta.piece.manner.response),
    .load_valid_o    (fresh_warden_load_valid),
    .load_o          (fresh_warden_load),
    .load_ready_i    (fresh_warden_load_ready),
    .busy_o          (fresh_warden_busy),
    .loading_o       (fresh_warden_loading)
  );

  uetnic_warden u_resent_warden (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .store_valid_i   (store_valid_i),
    .store_i         (store_i),
    .owed_valid_i    (intake_owed_valid),
    .owed_i          (intake_owed),
    .packet_valid_i  (trackers_resent_valid),
    .packet_i        (trackers_resent),
    .packet_ready_o  (resent_warden_packet_ready),
    .response_left_i (resent_valid_i && resent_ready && resent_i.meta.piece.manner.response),
    .load_valid_o    (resent_warden_load_valid),
    .load_o          (resent_warden_load),
    .load_ready_i    (resent_warden_load_ready),
    .busy_o          (resent_warden_busy),
    .loading_o       (resent_warden_loading)
  );

`ifndef SYNTHESIS
  logic [2:0]                 recent_cuts_q;
  uetnic_pkg::flow_uint_w12_t drawn_q;
  logic [12:0]                open_messages_q;
  logic [11:0]                trackers_out_q;
  logic [9:0]                 audited_pdc_choice;
  logic [9:0]                 audited_pdc_q;
  uetnic_pkg::mark_t          followed_q;
  logic [8:0]                 audited_cuts_q;
  logic [8:0]                 audited_numbers_q;
  logic [8:0]                 audited_runs_q;
  logic [8:0]                 audited_visits_q;
  logic [8:0]                 audited_endings_q;
  logic [8:0]                 audited_returns_q;
  logic [8:0]                 audited_retirements_q;
  logic                       follows;
  logic                       fresh_fetch_waited_q;
  logic                       resent_fetch_waited_q;
  logic                       departure_waited_q;
  logic                       beat_waited_q;
  logic                       completion_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) recent_cuts_q <= 3'd0;
    else recent_cuts_q <= {recent_cuts_q[1:0], cutter_cut_valid};
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) drawn_q <= 12'd0;
    else if ((free_trackers_free_valid && free_trackers_free_ready) || cutter_cut_valid) begin
      drawn_q.valid <= free_trackers_free_valid && free_trackers_free_ready;
      drawn_q.data  <= free_trackers_free;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) open_messages_q <= 13'd0;
    else if ((intake_posting_valid && intake_posting_ready) ^ (retirement_valid && retirement_ready &&
        retirement.last)) open_messages_q <= (intake_posting_valid && intake_posting_ready) ? (open_messages_q
        + 13'd1) : (open_messages_q - 13'd1);
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) trackers_out_q <= 12'd0;
    else if (cutter_cut_valid ^ freed_valid) trackers_out_q <= cutter_cut_valid ? (trackers_out_q + 12'd1) :
        (trackers_out_q - 12'd1);
  end

  assign audited_pdc_choice = 10'd0;

  always_ff @(posedge clk_i) begin
    if (rst_i) audited_pdc_q <= audited_pdc_choice;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) followed_q <= 21'd0;
    else if (freed_valid && (retirer_probe_1 == audited_pdc_q) && (followed_q.valid && (followed_q.number ==
        audited_returns_q))) followed_q <= 21'd0;
    else if (cutter_cut_valid && (cutter_cut.owner.pdc == audited_pdc_q) && !followed_q.valid && follows)
        begin
      followed_q.valid   <= 1'b1;
      followed_q.number  <= audited_cuts_q;
      followed_q.tracker <= spare_tracker_q;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) audited_cuts_q <= 9'd0;
    else if (ledger_probe_1.valid && (ledger_probe_1.data == audited_pdc_q)) audited_cuts_q <= 9'd0;
    else if (cutter_cut_valid && (cutter_cut.owner.pdc == audited_pdc_q)) audited_cuts_q <= audited_cuts_q +
        9'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) audited_numbers_q <= 9'd0;
    else if (ledger_probe_1.valid && (ledger_probe_1.data == audited_pdc_q)) audited_numbers_q <= 9'd0;
    else if (ledger_numbered_valid && (ledger_numbered.packet.pdc == audited_pdc_q)) audited_numbers_q <=
        audited_numbers_q + 9'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) audited_runs_q <= 9'd0;
    else if (ledger_probe_1.valid && (ledger_probe_1.data == audited_pdc_q)) audited_runs_q <= 9'd0;
    else if (ledger_job_valid && (ledger_job.pdc == audited_pdc_q) && !(ledger_job.cause.nack ||
        ledger_job.cause.rewind || ledger_job.cause.timeout || ledger_job.cause.restart ||
        ledger_job.cause.turn) && (|ledger_job.count)) audited_runs_q <= audited_runs_q + ledger_job.count;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) audited_visits_q <= 9'd0;
    else if (ledger_probe_1.valid && (ledger_probe_1.data == audited_pdc_q)) audited_visits_q <= 9'd0;
    else if (walker_visit_valid && (walker_visit.pdc == audited_pdc_q) && !(walker_visit.sample ||
        walker_visit.hole || (walker_visit.cause.nack || walker_visit.cause.rewind ||
        walker_visit.cause.timeout || walker_visit.cause.restart || walker_visit.cause.turn)) &&
        walker_visit_ready) audited_visits_q <= audited_visits_q + 9'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) audited_endings_q <= 9'd0;
    else if (ledger_probe_1.valid && (ledger_probe_1.data == audited_pdc_q)) audited_endings_q <= 9'd0;
    else if (trackers_ended_valid && (trackers_ended.pdc == audited_pdc_q) && trackers_ended_ready)
        audited_endings_q <= audited_endings_q + 9'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) audited_returns_q <= 9'd0;
    else if (ledger_probe_1.valid && (ledger_probe_1.data == audited_pdc_q)) audited_returns_q <= 9'd0;
    else if (freed_valid && (retirer_probe_1 == audited_pdc_q)) audited_returns_q <= audited_returns_q + 9'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) audited_retirements_q <= 9'd0;
    else if (ledger_probe_1.valid && (ledger_probe_1.data == audited_pdc_q)) audited_retirements_q <= 9'd0;
    else if (retirement_valid && (retirement.pdc == audited_pdc_q) && retirement_ready) audited_retirements_q
        <= audited_retirements_q + 9'd1;
  end

  assign follows = 1'b1;

  always_ff @(posedge clk_i) begin
    if (rst_i) fresh_fetch_waited_q <= 1'b0;
    else fresh_fetch_waited_q <= fresh_warden_load_valid && !fresh_warden_load_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) resent_fetch_waited_q <= 1'b0;
    else resent_fetch_waited_q <= resent_warden_load_valid && !resent_warden_load_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) departure_waited_q <= 1'b0;
    else departure_waited_q <= transmitter_departure_valid && !transmitter_departure_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) beat_waited_q <= 1'b0;
    else beat_waited_q <= transmitter_beat_valid && !transmitter_beat_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) completion_waited_q <= 1'b0;
    else completion_waited_q <= completion_valid_q && !completion_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!datagram_valid || datagram_offered_ready)
        else $error("%m: the end of a datagram was lost");
      assert (!(cutter_cut_valid && (|recent_cuts_q)))
        else $error("%m: cuts came too close together");
      assert (cutter_cut_valid ? (drawn_q.valid && (drawn_q.data == spare_tracker_q)) :
          !(free_trackers_free_valid && free_trackers_free_ready && drawn_q.valid))
        else $error("%m: a tracker from the pool did not go to exactly one packet");
      assert ((|open_messages_q) || (trackers_out_q == 12'd0))
        else $error("%m: a tracker outlived all messages");
      assert (!(ledger_numbered_valid && (ledger_numbered.packet.pdc == audited_pdc_q) && (audited_numbers_q
          == audited_cuts_q)))
        else $error("%m: the ledger passed on a packet twice");
      assert (!(ledger_numbered_valid && (ledger_numbered.packet.pdc == audited_pdc_q) && (followed_q.valid &&
          (followed_q.number == audited_numbers_q)) && (ledger_numbered.packet.tracker !=
          followed_q.tracker)))
        else $error("%m: the ledger gave a packet another's tracker");
      assert (!(ledger_numbered_valid && (ledger_numbered.packet.pdc == audited_pdc_q) &&
          (ledger_numbered.packet.offset[8:0] != audited_numbers_q)))
        else $error("%m: the ledger skipped or repeated an offset");
      assert (!(ledger_job_valid && (ledger_job.pdc == audited_pdc_q) && !(ledger_job.cause.nack ||
          ledger_job.cause.rewind || ledger_job.cause.timeout || ledger_job.cause.restart ||
          ledger_job.cause.turn) && (|ledger_job.count)) || ((ledger_job.from == audited_runs_q[7:0]) &&
          (ledger_job.count <= (audited_numbers_q - audited_runs_q))))
        else $error("%m: the ledger ended packets that were not the oldest in flight");
      assert (!(walker_visit_valid && (walker_visit.pdc == audited_pdc_q) && !(walker_visit.sample ||
          walker_visit.hole || (walker_visit.cause.nack || walker_visit.cause.rewind ||
          walker_visit.cause.timeout || walker_visit.cause.restart || walker_visit.cause.turn)) &&
          (audited_visits_q == audited_runs_q)))
        else $error("%m: the walker passed on a packet twice");
      assert (!(walker_visit_valid && (walker_visit.pdc == audited_pdc_q) && !(walker_visit.sample ||
          walker_visit.hole || (walker_visit.cause.nack || walker_visit.cause.rewind ||
          walker_visit.cause.timeout || walker_visit.cause.restart || walker_visit.cause.turn)) &&
          (followed_q.valid && (followed_q.number == audited_visits_q)) && (walker_visit.tracker !=
          followed_q.tracker)))
        else $error("%m: the walker gave a packet another's tracker");
      assert (!(trackers_ended_valid && (trackers_ended.pdc == audited_pdc_q) && (audited_endings_q ==
          audited_visits_q)))
        else $error("%m: the tracker table passed on a packet twice");
      assert (!(trackers_ended_valid && (trackers_ended.pdc == audited_pdc_q) && (followed_q.valid &&
          (followed_q.number == audited_endings_q)) && (trackers_ended.tracker != followed_q.tracker)))
        else $error("%m: the tracker table gave a packet another's tracker");
      assert (!(freed_valid && (retirer_probe_1 == audited_pdc_q) && (audited_returns_q ==
          audited_endings_q)))
        else $error("%m: the retirer passed on a packet twice");
      assert (!(freed_valid && (retirer_probe_1 == audited_pdc_q) && (followed_q.valid && (followed_q.number
          == audited_returns_q)) && (freed != followed_q.tracker)))
        else $error("%m: the retirer gave a packet another's tracker");
      assert (!(retirement_valid && (retirement.pdc == audited_pdc_q) && (audited_retirements_q ==
          audited_returns_q)))
        else $error("%m: the retirer told of a packet whose tracker is out");
      assert (!(cutter_cut_valid && (cutter_cut.owner.pdc == audited_pdc_q) && 1'((audited_cuts_q -
          audited_retirements_q) >> 8)))
        else $error("%m: the cutter overran a PDC's window");
      assert (!(ledger_probe_1.valid && (ledger_probe_1.data == audited_pdc_q) && ((cutter_cut_valid &&
          (cutter_cut.owner.pdc == audited_pdc_q)) || (audited_cuts_q != audited_retirements_q))))
        else $error("%m: a PDC was freed while it had packets");
      assert (!fresh_fetch_waited_q || fresh_warden_load_valid)
        else $error("%m: fresh_fetch was withdrawn before it was taken");
      assert (!resent_fetch_waited_q || resent_warden_load_valid)
        else $error("%m: resent_fetch was withdrawn before it was taken");
      assert (!departure_waited_q || transmitter_departure_valid)
        else $error("%m: departure was withdrawn before it was taken");
      assert (!beat_waited_q || transmitter_beat_valid)
        else $error("%m: beat was withdrawn before it was taken");
      assert (!completion_waited_q || completion_valid_q)
        else $error("%m: completion was withdrawn before it was taken");
    end
  end
`endif

endmodule
