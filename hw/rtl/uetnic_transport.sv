// Code generated from csr/card.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// All of the card that a soft reset resets, apart from its registers.
module uetnic_transport (
  input  logic                         clk_i,
  input  logic                         rst_i,
  input  logic [55:0]                  time_i,
  input  uetnic_pkg::settings_t        settings_i,
  input  logic                         store_valid_i,
  input  uetnic_pkg::store_t           store_i,
  input  logic                         doorbell_valid_i,
  input  uetnic_pkg::doorbell_t        doorbell_i,
  input  logic                         push_valid_i,
  input  uetnic_pkg::push_word_t       push_i,
  input  logic                         credit_valid_i,
  input  uetnic_pkg::credit_t          credit_i,
  input  uetnic_pkg::watch_t           watch_i,
  input  logic                         ctrl_read_status_valid_i,
  input  uetnic_pkg::status_w14_t      ctrl_read_status_i,
  input  logic                         ctrl_write_status_valid_i,
  input  uetnic_pkg::status_w14_t      ctrl_write_status_i,
  input  logic                         ctrl_ram_write0_valid_i,
  input  uetnic_pkg::ram_write_t       ctrl_ram_write0_i,
  input  logic                         ctrl_ram_read0_valid_i,
  input  logic [10:0]                  ctrl_ram_read0_i,
  input  logic                         ctrl_ram_write1_valid_i,
  input  uetnic_pkg::ram_write_t       ctrl_ram_write1_i,
  input  logic                         ctrl_ram_read1_valid_i,
  input  logic [10:0]                  ctrl_ram_read1_i,
  input  logic                         data_read_status_valid_i,
  input  uetnic_pkg::status_w14_t      data_read_status_i,
  input  logic                         data_write_status_valid_i,
  input  uetnic_pkg::status_w14_t      data_write_status_i,
  input  logic                         data_ram_write0_valid_i,
  input  uetnic_pkg::ram_write_t       data_ram_write0_i,
  input  logic                         data_ram_read0_valid_i,
  input  logic [10:0]                  data_ram_read0_i,
  input  logic                         data_ram_write1_valid_i,
  input  uetnic_pkg::ram_write_t       data_ram_write1_i,
  input  logic                         data_ram_read1_valid_i,
  input  logic [10:0]                  data_ram_read1_i,
  input  logic                         rx_valid_i,
  input  uetnic_pkg::frame_t           rx_i,
  input  logic                         raw_post_valid_i,
  input  logic [31:0]                  raw_post_i,
  input  logic                         raw_credit_valid_i,
  input  logic [31:0]                  raw_credit_i,
  output logic                         tx_valid_o,
  output uetnic_pkg::frame_t           tx_o,
  input  logic                         tx_ready_i,
  input  logic                         interrupt_arm_valid_i,
  input  logic [31:0]                  interrupt_arm_i,
  input  logic                         interrupt_word0_valid_i,
  input  logic [31:0]                  interrupt_word0_i,
  input  logic                         interrupt_word1_valid_i,
  input  logic [31:0]                  interrupt_word1_i,
  input  logic                         interrupt_word2_valid_i,
  input  logic [31:0]                  interrupt_word2_i,
  output logic                         ctrl_read_desc_valid_o,
  output uetnic_pkg::descriptor_w110_t ctrl_read_desc_o,
  input  logic                         ctrl_read_desc_ready_i,
  output logic                         ctrl_write_desc_valid_o,
  output uetnic_pkg::descriptor_w110_t ctrl_write_desc_o,
  input  logic                         ctrl_write_desc_ready_i,
  output logic [511:0]                 ctrl_ram_data0_o,
  output logic                         ctrl_ram_data1_o,
  output logic                         data_read_desc_valid_o,
  output uetnic_pkg::descriptor_w110_t data_read_desc_o,
  input  logic                         data_read_desc_ready_i,
  output logic                         data_write_desc_valid_o,
  output uetnic_pkg::descriptor_w110_t data_write_desc_o,
  input  logic                         data_write_desc_ready_i,
  output logic [511:0]                 data_ram_data0_o,
  output logic [511:0]                 data_ram_data1_o,
  output uetnic_pkg::watched_t         watched_o,
  output logic [47:0]                  deadline_o,
  output logic                         alarm_near_o,
  output logic                         key_miss_valid_o,
  output logic [95:0]                  key_miss_o,
  output logic                         payload_stalls_o,
  output logic                         headers_passed_o,
  output logic                         seal_stalls_o,
  output logic                         open_passed_o,
  output logic                         admit_passed_o,
  output logic                         place_stalls_o,
  output logic                         place_passed_o,
  output logic                         event_stalls_o,
  output logic                         event_passed_o,
  output logic                         open_stalls_o,
  output logic                         busy_o,
  output logic                         rx_frames_o,
  output logic                         rx_bad_fcs_o,
  output logic                         rx_foreign_o,
  output logic                         rx_malformed_o,
  output logic                         rx_overflow_o,
  output logic                         rx_key_miss_o,
  output logic                         clearing_o,
  output logic                         loading_o,
  output logic                         rx_stale_o,
  output logic                         rx_bad_crc_o,
  output logic                         rx_bad_icv_o,
  output logic                         doorbell_passed_o,
  output logic                         ring_stalls_o,
  output logic                         descriptor_stalls_o,
  output logic                         descriptor_passed_o,
  output logic                         work_pushed_o,
  output logic                         bad_doorbells_o,
  output logic                         ring_passed_o,
  output logic                         bad_slots_o,
  output logic                         work_fetched_o,
  output logic                         completions_o,
  output logic                         error_completions_o,
  output logic                         rx_trimmed_o,
  output logic                         credit_requests_received_o,
  output logic                         rx_unsupported_o,
  output logic                         pdcs_accepted_o,
  output logic                         rx_bad_pdc_o,
  output logic                         rx_no_buffer_o,
  output logic                         pdcs_released_o,
  output logic                         pdcs_expired_o,
  output logic                         requests_received_o,
  output logic                         requests_refused_o,
  output logic                         rx_stray_responses_o,
  output logic                         rx_duplicates_o,
  output logic                         rx_out_of_window_o,
  output logic                         rx_out_of_order_o,
  output logic                         rx_no_response_room_o,
  output logic                         rx_inbox_full_o,
  output logic                         answers_dropped_o,
  output logic                         credits_sent_o,
  output logic                         acks_sent_o,
  output logic                         nacks_sent_o,
  output logic                         closes_asked_o,
  output logic                         events_o,
  output logic                         atomics_done_o,
  output logic                         route_stalls_o,
  output logic                         route_passed_o,
  output logic                         schedule_stalls_o,
  output logic                         schedule_passed_o,
  output logic                         payload_passed_o,
  output logic                         pdcs_opened_o,
  output logic                         work_waited_o,
  output logic                         acks_received_o,
  output logic                         nacks_received_o,
  output logic                         credits_received_o,
  output logic                         pdcs_reopened_o,
  output logic                         replies_ignored_o,
  output logic                         replies_overflow_o,
  output logic                         pdcs_closed_o,
  output logic                         pdcs_failed_o,
  output logic                         timeouts_o,
  output logic                         payloads_pushed_o,
  output logic                         control_dropped_o,
  output logic                         headers_stalls_o,
  output logic                         link_stalls_o,
  output logic                         paths_moved_o,
  output logic                         requests_sent_o,
  output logic                         responses_sent_o,
  output logic                         responses_revoked_o,
  output logic                         probes_sent_o,
  output logic                         clears_sent_o,
  output logic                         credit_requests_sent_o,
  output logic                         closes_sent_o,
  output logic                         resends_o,
  output logic                         resends_loss_o,
  output logic                         resends_nack_o,
  output logic                         resends_timeout_o,
  output logic                         resends_restart_o,
  output logic                         resends_deferred_o,
  output logic                         signals_dropped_o,
  output logic                         window_decreases_o,
  output logic                         quick_adapts_o,
  output logic                         raw_bad_posts_o,
  output logic                         raw_sent_o,
  output logic                         raw_overflow_o,
  output logic                         raw_ring_full_o,
  output logic                         raw_received_o,
  output logic                         tx_no_key_o,
  output logic                         tx_looped_o,
  output logic                         tx_frames_o,
  output logic                         interrupts_o,
  output logic                         dma_read_errors_o,
  output logic                         dma_write_errors_o,
  output logic [23:0]                  trace_time_o
);

  logic [55:0]                    now_q;
  uetnic_pkg::loop_start_t        loop_start;
  logic                           loop_start_valid;
  logic                           loop_start_ready;
  uetnic_pkg::beat_t              loop_beat;
  logic                           loop_beat_valid;
  logic                           loop_beat_ready;
  uetnic_pkg::loop_end_t          loop_end;
  logic                           loop_end_valid;
  logic                           loop_end_ready;
  logic                           raw_open;
  logic                           receive_loop_start_ready;
  logic                           receive_loop_beat_ready;
  logic                           receive_loop_end_ready;
  logic                           receive_out_valid;
  uetnic_pkg::beat_t              receive_out;
  logic                           receive_arrival_valid;
  uetnic_pkg::arrival_t           receive_arrival;
  logic                           receive_miss_valid;
  logic [95:0]                    receive_miss;
  logic                           receive_other_valid;
  uetnic_pkg::other_t             receive_other;
  logic [9:0]                     freed_pdc;
  logic                           freed_pdc_valid;
  logic                           freed_lent;
  logic                           pdc_over;
  logic                           pdcs_receiver_pdc_valid;
  logic [9:0]                     pdcs_receiver_pdc;
  logic                           receiver_pdc_ready;
  logic                           pdcs_sender_pdc_valid;
  logic [9:0]                     pdcs_sender_pdc;
  logic                           pdcs_sender_pdc_ready;
  uetnic_pkg::completion_t        completion;
  logic                           completion_valid;
  logic                           completion_ready;
  logic [7:0]                     pockets;
  uetnic_pkg::descriptor_t        ctrl_reader0;
  logic                           ctrl_reader0_valid;
  logic                           ctrl_reader0_ready;
  logic                           rings_slot_dma_desc_valid;
  uetnic_pkg::descriptor_t        rings_slot_dma_desc;
  logic                           rings_slot_dma_desc_ready;
  uetnic_pkg::descriptor_t        ctrl_reader1;
  logic                           ctrl_reader1_valid;
  logic                           ctrl_reader1_ready;
  logic                           rings_ring_dma_desc_valid;
  uetnic_pkg::descriptor_t        rings_ring_dma_desc;
  logic                           rings_ring_dma_desc_ready;
  uetnic_pkg::descriptor_t        ctrl_writer0;
  logic                           ctrl_writer0_valid;
  logic                           ctrl_writer0_ready;
  logic [127:0]                   ctrl_writer0_data0;
  logic                           rings_completion_dma_desc_valid;
  uetnic_pkg::descriptor_t        rings_completion_dma_desc;
  logic                           rings_completion_dma_desc_ready;
  logic [127:0]                   rings_completion_dma_ram_data0;
  logic                           rings_pocket_word_valid;
  uetnic_pkg::pocket_word_t       rings_pocket_word;
  logic                           rings_pocketed_valid;
  uetnic_pkg::pocketed_t          rings_pocketed;
  logic                           rings_released_slot_valid;
  logic [11:0]                    rings_released_slot;
  logic                           rings_completion_ready;
  logic                           rings_work_valid;
  uetnic_pkg::work_t              rings_work;
  logic                           rings_work_ready;
  logic                           kept;
  logic                           kept_valid;
  uetnic_pkg::homing_t            homing;
  logic                           homing_valid;
  uetnic_pkg::expectation_t       expectation;
  logic                           expectation_valid;
  logic                           served;
  logic                           receiver_free_pdc_ready;
  logic                           receiver_placement_valid;
  uetnic_pkg::placement_pending_t receiver_placement;
  logic                           receiver_placement_ready;
  logic                           receiver_nack_valid;
  uetnic_pkg::nack_t              receiver_nack;
  logic                           receiver_reply_valid;
  uetnic_pkg::reply_t             receiver_reply;
  logic                           receiver_ended_pdc_valid;
  logic [9:0]                     receiver_ended_pdc;
  logic                           receiver_peer_waits;
  logic                           receiver_alarm_valid;
  logic [55:0]                    receiver_alarm;
  logic                           receiver_demand_valid;
  uetnic_pkg::demand_w232_t       receiver_demand;
  logic                           receiver_lapse_valid;
  logic [9:0]                     receiver_lapse;
  uetnic_pkg::descriptor_t        data_writer0;
  logic                           data_writer0_valid;
  logic                           data_writer0_ready;
  logic [511:0]                   data_writer0_data0;
  logic [511:0]                   data_writer0_data1;
  logic                           receive_buffer_dma_desc_valid;
  uetnic_pkg::descriptor_t        receive_buffer_dma_desc;
  logic                           receive_buffer_dma_desc_ready;
  logic [511:0]                   receive_buffer_dma_ram_data0;
  logic [511:0]                   receive_buffer_dma_ram_data1;
  logic                           receive_buffer_decision_ready;
  logic                           receive_buffer_kept_valid;
  logic                           receive_buffer_kept;
  logic                           receive_buffer_done_valid;
  uetnic_pkg::placed_pending_t    receive_buffer_done;
  logic                           receive_buffer_done_ready;
  logic                           work_waits;
  uetnic_pkg::placed_bit_t        noted;
  logic                           noted_valid;
  logic                           noted_ready;
  uetnic_pkg::fetched_parcel_t    parcel;
  logic                           parcel_valid;
  logic                           parcel_ready;
  uetnic_pkg::beat_t              parcel_beat;
  logic                           parcel_beat_valid;
  logic                           parcel_beat_ready;
  uetnic_pkg::outcome_w65_t       outcome;
  logic                           outcome_valid;
  logic                           outcome_ready;
  logic                           granter_grant_valid;
  uetnic_pkg::grant_t             granter_grant;
  logic                           granter_grant_ready;
  logic                           granter_alarm_valid;
  logic [55:0]                    granter_alarm;
  logic [55:0]                    receive_alarm_q;
  logic                           receive_alarm_valid_q;
  logic                           responder_placed_ready;
  logic                           responder_outcome_ready;
  logic                           responder_atomic_valid;
  uetnic_pkg::atomic_t            responder_atomic;
  logic                           responder_atomic_ready;
  logic                           responder_grant_ready;
  logic                           responder_noted_ready;
  logic                           responder_loaded_ready;
  logic                           responder_loaded_beat_ready;
  logic                           responder_answer_valid;
  uetnic_pkg::short_t             responder_answer;
  logic                           responder_answer_ready;
  logic                           responder_note_valid;
  uetnic_pkg::note_bit_w584_t     responder_note;
  logic                           responder_note_ready;
  logic                           responder_duty_valid;
  uetnic_pkg::duty_t              responder_duty;
  logic                           responder_duty_ready;
  logic                           responder_delivery_valid;
  uetnic_pkg::delivery_t          responder_delivery;
  logic                           responder_settled;
  logic                           responder_over;
  logic                           responder_load_valid;
  uetnic_pkg::load_parcel_t       responder_load;
  logic                           responder_load_ready;
  logic                           responder_packet_departure_valid;
  uetnic_pkg::departure_t         responder_packet_departure;
  logic                           responder_packet_departure_ready;
  logic                           responder_packet_beat_valid;
  uetnic_pkg::beat_t              responder_packet_beat;
  logic                           responder_packet_beat_ready;
  uetnic_pkg::descriptor_t        ctrl_writer1;
  logic                           ctrl_writer1_valid;
  logic                           ctrl_writer1_ready;
  logic [511:0]                   ctrl_writer1_data0;
  logic                           event_writer_dma_desc_valid;
  uetnic_pkg::descriptor_t        event_writer_dma_desc;
  logic                           event_writer_dma_desc_ready;
  logic [511:0]                   event_writer_dma_ram_data0;
  logic                           event_writer_note_ready;
  logic                           event_writer_done_valid;
  uetnic_pkg::placed_bit_t        event_writer_done;
  logic                           event_writer_done_ready;
  uetnic_pkg::record_bit_t        atomic_word;
  logic                           atomic_word_valid;
  logic                           atomic_word_ready;
  uetnic_pkg::placed_bit_t        atomic_written;
  logic                           atomic_written_valid;
  logic                           atomic_written_ready;
  logic                           atomics_read_ready;
  logic                           atomics_written_ready;
  logic                           atomics_atomic_ready;
  logic                           atomics_outcome_valid;
  uetnic_pkg::outcome_w65_t       atomics_outcome;
  logic                           atomics_outcome_ready;
  logic                           atomics_fetch_valid;
  uetnic_pkg::fetch_bit_t         atomics_fetch;
  logic                           atomics_fetch_ready;
  logic                           atomics_note_valid;
  uetnic_pkg::note_bit_w133_t     atomics_note;
  logic                           atomics_note_ready;
  uetnic_pkg::descriptor_t        ctrl_reader2;
  logic                           ctrl_reader2_valid;
  logic                           ctrl_reader2_ready;
  logic                           atomic_reader_dma_desc_valid;
  uetnic_pkg::descriptor_t        atomic_reader_dma_desc;
  logic                           atomic_reader_dma_desc_ready;
  logic                           atomic_reader_fetch_ready;
  logic                           atomic_reader_record_valid;
  uetnic_pkg::record_bit_t        atomic_reader_record;
  logic                           atomic_reader_record_ready;
  uetnic_pkg::descriptor_t        ctrl_writer2;
  logic                           ctrl_writer2_valid;
  logic                           ctrl_writer2_ready;
  logic [63:0]                    ctrl_writer2_data0;
  logic                           atomic_writer_dma_desc_valid;
  uetnic_pkg::descriptor_t        atomic_writer_dma_desc;
  logic                           atomic_writer_dma_desc_ready;
  logic [63:0]                    atomic_writer_dma_ram_data0;
  logic                           atomic_writer_note_ready;
  logic                           atomic_writer_done_valid;
  uetnic_pkg::placed_bit_t        atomic_writer_done;
  logic                           atomic_writer_done_ready;
  uetnic_pkg::fetched_packet_t    fresh;
  logic                           fresh_valid;
  logic                           fresh_ready;
  uetnic_pkg::beat_t              fresh_beat;
  logic                           fresh_beat_valid;
  logic                           fresh_beat_ready;
  logic                           fresh_arriving;
  uetnic_pkg::fetched_packet_t    resent;
  logic                           resent_valid;
  logic                           resent_ready;
  uetnic_pkg::beat_t              resent_beat;
  logic                           resent_beat_valid;
  logic                           resent_beat_ready;
  logic                           resent_arriving;
  logic                           sender_work_ready;
  logic                           sender_duty_ready;
  logic                           sender_free_pdc_ready;
  logic                           sender_fresh_ready;
  logic                           sender_fresh_beat_ready;
  logic                           sender_resent_ready;
  logic                           sender_resent_beat_ready;
  logic [7:0]                     sender_pockets;
  logic                           sender_answer_ready;
  logic                           sender_fresh_fetch_valid;
  uetnic_pkg::load_packet_t       sender_fresh_fetch;
  logic                           sender_fresh_fetch_ready;
  logic                           sender_resent_fetch_valid;
  uetnic_pkg::load_packet_t       sender_resent_fetch;
  logic                           sender_resent_fetch_ready;
  logic                           sender_departure_valid;
  uetnic_pkg::departure_t         sender_departure;
  logic                           sender_departure_ready;
  logic                           sender_beat_valid;
  uetnic_pkg::beat_t              sender_beat;
  logic                           sender_beat_ready;
  logic                           sender_completion_valid;
  uetnic_pkg::completion_t        sender_completion;
  logic                           sender_completion_ready;
  logic                           sender_homing_valid;
  uetnic_pkg::homing_t            sender_homing;
  logic                           sender_expectation_valid;
  uetnic_pkg::expectation_t       sender_expectation;
  logic [23:0]                    sender_window;
  logic                           sender_served;
  logic                           sender_freed_pdc_valid;
  logic [9:0]                     sender_freed_pdc;
  logic                           sender_freed_lent;
  logic                           sender_work_waits;
  logic                           sender_alarm_valid;
  logic [55:0]                    sender_alarm;
  uetnic_pkg::descriptor_t        data_reader0;
  logic                           data_reader0_valid;
  logic                           data_reader0_ready;
  logic                           resent_payload_dma_desc_valid;
  uetnic_pkg::descriptor_t        resent_payload_dma_desc;
  logic                           resent_payload_dma_desc_ready;
  logic                           resent_payload_fetch_ready;
  logic                           resent_payload_done_valid;
  uetnic_pkg::fetched_packet_t    resent_payload_done;
  logic                           resent_payload_done_ready;
  logic                           resent_payload_beats_valid;
  uetnic_pkg::beat_t              resent_payload_beats;
  logic                           resent_payload_beats_ready;
  logic                           resent_payload_arriving;
  uetnic_pkg::descriptor_t        data_reader1;
  logic                           data_reader1_valid;
  logic                           data_reader1_ready;
  logic                           fresh_payload_dma_desc_valid;
  uetnic_pkg::descriptor_t        fresh_payload_dma_desc;
  logic                           fresh_payload_dma_desc_ready;
  logic                           fresh_payload_fetch_ready;
  logic                           fresh_payload_done_valid;
  uetnic_pkg::fetched_packet_t    fresh_payload_done;
  logic                           fresh_payload_done_ready;
  logic                           fresh_payload_beats_valid;
  uetnic_pkg::beat_t              fresh_payload_beats;
  logic                           fresh_payload_beats_ready;
  logic                           fresh_payload_arriving;
  uetnic_pkg::descriptor_t        data_reader2;
  logic                           data_reader2_valid;
  logic                           data_reader2_ready;
  logic                           rudi_payload_dma_desc_valid;
  uetnic_pkg::descriptor_t        rudi_payload_dma_desc;
  logic                           rudi_payload_dma_desc_ready;
  logic                           rudi_payload_fetch_ready;
  logic                           rudi_payload_done_valid;
  uetnic_pkg::fetched_parcel_t    rudi_payload_done;
  logic                           rudi_payload_done_ready;
  logic                           rudi_payload_beats_valid;
  uetnic_pkg::beat_t              rudi_payload_beats;
  logic                           rudi_payload_beats_ready;
  logic                           rudi_payload_arriving;
  logic                           merge_a_departure_ready;
  logic                           merge_a_beat_ready;
  logic                           merge_b_departure_ready;
  logic                           merge_b_beat_ready;
  logic                           merge_out_departure_valid;
  uetnic_pkg::departure_t         merge_out_departure;
  logic                           merge_out_departure_ready;
  logic                           merge_out_beat_valid;
  uetnic_pkg::beat_t              merge_out_beat;
  logic                           merge_out_beat_ready;
  logic                           trace_headers_passed_q;
  logic                           trace_open_passed_q;
  logic                           trace_admit_passed_q;
  logic                           trace_place_passed_q;
  logic                           trace_event_passed_q;
  logic [55:0]                    alarm_q;
  logic                           alarm_valid_q;
  logic                           raw_working;
  uetnic_pkg::entry_w238_t        raw_entry_entry;
  logic                           raw_send_reported;
  logic                           raw_posts_fetch_valid;
  uetnic_pkg::load_uint_t         raw_posts_fetch;
  logic                           raw_posts_fetch_ready;
  logic                           raw_posts_pending;
  uetnic_pkg::descriptor_t        data_reader3;
  logic                           data_reader3_valid;
  logic                           data_reader3_ready;
  logic                           raw_payload_dma_desc_valid;
  uetnic_pkg::descriptor_t        raw_payload_dma_desc;
  logic                           raw_payload_dma_desc_ready;
  logic                           raw_payload_fetch_ready;
  logic                           raw_payload_done_valid;
  uetnic_pkg::fetched_uint_t      raw_payload_done;
  logic                           raw_payload_done_ready;
  logic                           raw_payload_beats_valid;
  uetnic_pkg::beat_t              raw_payload_beats;
  logic                           raw_payload_beats_ready;
  logic                           raw_payload_arriving;
  logic                           raw_framer_fetched_ready;
  logic                           raw_framer_beat_ready;
  logic                           raw_framer_out_valid;
  uetnic_pkg::frame_t             raw_framer_out;
  logic                           raw_framer_out_ready;
  logic                           raw_framer_report_valid;
  uetnic_pkg::report_w16_t        raw_framer_report;
  logic                           raw_framer_report_ready;
  logic                           raw_framer_sending;
  logic                           raw_kept;
  logic                           raw_kept_valid;
  uetnic_pkg::placed_uint_t       raw_placed;
  logic                           raw_placed_valid;
  logic                           raw_placed_ready;
  logic                           raw_placer_placed_ready;
  logic                           raw_placer_placement_valid;
  uetnic_pkg::placement_uint_t    raw_placer_placement;
  logic                           raw_placer_placement_ready;
  logic                           raw_placer_report_valid;
  uetnic_pkg::report_w16_t        raw_placer_report;
  logic                           raw_placer_report_ready;
  logic                           raw_placer_pending;
  uetnic_pkg::descriptor_t        data_writer2;
  logic                           data_writer2_valid;
  logic                           data_writer2_ready;
  logic [511:0]                   data_writer2_data0;
  logic [511:0]                   data_writer2_data1;
  logic                           raw_buffer_dma_desc_valid;
  uetnic_pkg::descriptor_t        raw_buffer_dma_desc;
  logic                           raw_buffer_dma_desc_ready;
  logic [511:0]                   raw_buffer_dma_ram_data0;
  logic [511:0]                   raw_buffer_dma_ram_data1;
  logic                           raw_buffer_decision_ready;
  logic                           raw_buffer_kept_valid;
  logic                           raw_buffer_kept;
  logic                           raw_buffer_done_valid;
  uetnic_pkg::placed_uint_t       raw_buffer_done;
  logic                           raw_buffer_done_ready;
  logic                           raw_report_written;
  logic                           raw_reports_sent_ready;
  logic                           raw_reports_received_ready;
  logic                           raw_reports_note_valid;
  uetnic_pkg::note_bit_w100_t     raw_reports_note;
  logic                           raw_reports_note_ready;
  logic                           raw_reports_send_reported;
  logic                           raw_reports_pending;
  uetnic_pkg::descriptor_t        ctrl_writer3;
  logic                           ctrl_writer3_valid;
  logic                           ctrl_writer3_ready;
  logic [31:0]                    ctrl_writer3_data0;
  logic                           raw_scribe_dma_desc_valid;
  uetnic_pkg::descriptor_t        raw_scribe_dma_desc;
  logic                           raw_scribe_dma_desc_ready;
  logic [31:0]                    raw_scribe_dma_ram_data0;
  logic                           raw_scribe_note_ready;
  logic                           raw_scribe_done_valid;
  uetnic_pkg::placed_bit_t        raw_scribe_done;
  logic                           raw_scribe_done_ready;
  logic                           transmit_departure_ready;
  logic                           transmit_in_ready;
  logic                           transmit_loop_start_valid;
  uetnic_pkg::loop_start_t        transmit_loop_start;
  logic                           transmit_loop_start_ready;
  logic                           transmit_loop_beat_valid;
  uetnic_pkg::beat_t              transmit_loop_beat;
  logic                           transmit_loop_beat_ready;
  logic                           transmit_loop_end_valid;
  uetnic_pkg::loop_end_t          transmit_loop_end;
  logic                           transmit_loop_end_ready;
  logic                           transmit_out_valid;
  uetnic_pkg::frame_t             transmit_out;
  logic                           transmit_out_ready;
  logic [31:0]                    transmit_key_left;
  logic                           share_uet_ready;
  logic                           share_raw_ready;
  logic                           share_out_valid;
  uetnic_pkg::frame_t             share_out;
  logic                           share_out_ready;
  uetnic_pkg::descriptor_t        data_writer3;
  logic                           data_writer3_valid;
  logic                           data_writer3_ready;
  logic [31:0]                    data_writer3_data0;
  logic                           interrupts_dma_desc_valid;
  uetnic_pkg::descriptor_t        interrupts_dma_desc;
  logic                           interrupts_dma_desc_ready;
  logic [31:0]                    interrupts_dma_ram_data0;
  logic                           ctrl_read_desc_turns_in0_ready;
  logic                           ctrl_read_desc_turns_in1_ready;
  logic                           ctrl_read_desc_turns_in2_ready;
  logic                           ctrl_read_desc_turns_out_valid;
  uetnic_pkg::descriptor_w110_t   ctrl_read_desc_turns_out;
  logic                           ctrl_read_desc_turns_out_ready;
  logic                           ctrl_write_desc_turns_in0_ready;
  logic                           ctrl_write_desc_turns_in1_ready;
  logic                           ctrl_write_desc_turns_in2_ready;
  logic                           ctrl_write_desc_turns_in3_ready;
  logic                           ctrl_write_desc_turns_out_valid;
  uetnic_pkg::descriptor_w110_t   ctrl_write_desc_turns_out;
  logic                           ctrl_write_desc_turns_out_ready;
  logic                           ctrl_writer1_asked0_q;
  logic                           ctrl_writer2_asked0_q;
  logic                           ctrl_writer3_asked0_q;
  logic                           data_read_desc_turns_in0_ready;
  logic                           data_read_desc_turns_in1_ready;
  logic                           data_read_desc_turns_in2_ready;
  logic                           data_read_desc_turns_in3_ready;
  logic                           data_read_desc_turns_out_valid;
  uetnic_pkg::descriptor_w110_t   data_read_desc_turns_out;
  logic                           data_read_desc_turns_out_ready;
  logic                           data_write_desc_turns_in0_ready;
  logic                           data_write_desc_turns_in1_ready;
  logic                           data_write_desc_turns_in2_ready;
  logic                           data_write_desc_turns_out_valid;
  uetnic_pkg::descriptor_w110_t   data_write_desc_turns_out;
  logic                           data_write_desc_turns_out_ready;
  logic                           data_writer2_asked0_q;
  logic                           data_writer3_asked0_q;
  logic                           data_writer2_asked1_q;
  logic [47:0]                    deadline_cycle;
  logic                           deadline_near;
  logic                           receive_open_stalls;
  logic                           receive_busy;
  logic                           receive_rx_frames;
  logic                           receive_rx_bad_fcs;
  logic                           receive_rx_foreign;
  logic                           receive_rx_malformed;
  logic                           receive_rx_overflow;
  logic                           receive_rx_key_miss;
  logic                           receive_clearing;
  logic                           receive_loading;
  logic                           receive_rx_stale;
  logic                           receive_rx_bad_crc;
  logic                           receive_rx_bad_icv;
  logic                           rings_doorbell_passed;
  logic                           rings_ring_stalls;
  logic                           rings_descriptor_stalls;
  logic                           rings_descriptor_passed;
  logic                           rings_busy;
  logic                           rings_work_pushed;
  logic                           rings_loading;
  logic                           rings_clearing;
  logic                           rings_bad_doorbells;
  logic                           rings_ring_passed;
  logic                           rings_bad_slots;
  logic                           rings_work_fetched;
  logic                           rings_completions;
  logic                           rings_error_completions;
  logic                           receiver_rx_trimmed;
  logic                           receiver_credit_requests_received;
  logic                           receiver_rx_unsupported;
  logic                           receiver_busy;
  logic                           receiver_clearing;
  logic                           receiver_pdcs_accepted;
  logic                           receiver_rx_bad_pdc;
  logic                           receiver_rx_no_buffer;
  logic                           receiver_pdcs_released;
  logic                           receiver_pdcs_expired;
  logic                           receiver_loading;
  logic                           receiver_requests_received;
  logic                           receiver_requests_refused;
  logic                           receiver_rx_stray_responses;
  logic                           receiver_rx_duplicates;
  logic                           receiver_rx_out_of_window;
  logic                           receiver_rx_out_of_order;
  logic                           receiver_rx_no_response_room;
  logic                           receiver_rx_inbox_full;
  logic                           receive_buffer_busy;
  logic                           receive_buffer_clearing;
  logic                           granter_busy;
  logic                           granter_clearing;
  logic                           responder_answers_dropped;
  logic                           responder_busy;
  logic                           responder_clearing;
  logic                           responder_credits_sent;
  logic                           responder_acks_sent;
  logic                           responder_nacks_sent;
  logic                           responder_closes_asked;
  logic                           responder_loading;
  logic                           responder_events;
  logic                           event_writer_busy;
  logic                           event_writer_clearing;
  logic                           atomics_busy;
  logic                           atomics_atomics_done;
  logic                           atomic_reader_busy;
  logic                           atomic_reader_clearing;
  logic                           atomic_writer_busy;
  logic                           atomic_writer_clearing;
  logic                           sender_busy;
  logic                           sender_route_stalls;
  logic                           sender_route_passed;
  logic                           sender_schedule_stalls;
  logic                           sender_schedule_passed;
  logic                           sender_payload_passed;
  logic                           sender_loading;
  logic                           sender_pdcs_opened;
  logic                           sender_work_waited;
  logic                           sender_clearing;
  logic                           sender_acks_received;
  logic                           sender_nacks_received;
  logic                           sender_credits_received;
  logic                           sender_pdcs_reopened;
  logic                           sender_replies_ignored;
  logic                           sender_replies_overflow;
  logic                           sender_pdcs_closed;
  logic                           sender_pdcs_failed;
  logic                           sender_timeouts;
  logic                           sender_payloads_pushed;
  logic                           sender_control_dropped;
  logic                           sender_headers_stalls;
  logic                           sender_link_stalls;
  logic                           sender_paths_moved;
  logic                           sender_requests_sent;
  logic                           sender_responses_sent;
  logic                           sender_responses_revoked;
  logic                           sender_probes_sent;
  logic                           sender_clears_sent;
  logic                           sender_credit_requests_sent;
  logic                           sender_closes_sent;
  logic                           sender_resends;
  logic                           sender_resends_loss;
  logic                           sender_resends_nack;
  logic                           sender_resends_timeout;
  logic                           sender_resends_restart;
  logic                           sender_resends_deferred;
  logic                           sender_signals_dropped;
  logic                           sender_window_decreases;
  logic                           sender_quick_adapts;
  logic                           resent_payload_busy;
  logic                           resent_payload_clearing;
  logic                           fresh_payload_busy;
  logic                           fresh_payload_clearing;
  logic                           rudi_payload_busy;
  logic                           rudi_payload_clearing;
  logic                           merge_busy;
  logic                           raw_entry_loading;
  logic                           raw_entry_busy;
  logic                           raw_posts_raw_bad_posts;
  logic                           raw_posts_busy;
  logic                           raw_payload_busy;
  logic                           raw_payload_clearing;
  logic                           raw_framer_busy;
  logic                           raw_framer_raw_sent;
  logic                           raw_placer_raw_overflow;
  logic                           raw_placer_busy;
  logic                           raw_placer_raw_ring_full;
  logic                           raw_placer_raw_received;
  logic                           raw_buffer_busy;
  logic                           raw_buffer_clearing;
  logic                           raw_reports_busy;
  logic                           raw_scribe_busy;
  logic                           raw_scribe_clearing;
  logic                           transmit_busy;
  logic                           transmit_clearing;
  logic                           transmit_loading;
  logic                           transmit_tx_no_key;
  logic                           transmit_tx_looped;
  logic                           transmit_tx_frames;
  logic                           share_busy;
  logic                           interrupts_busy;
  logic                           interrupts_interrupts;
  logic                           interrupts_clearing;
  logic                           dma_errors_dma_read_errors;
  logic                           dma_errors_busy;
  logic                           dma_errors_dma_write_errors;
  logic                           payload_stalls_tap_q;
  logic                           seal_stalls_tap_q;
  logic                           place_stalls_tap_q;
  logic                           event_stalls_tap_q;
  logic                           busy_tap_q;
  logic                           clearing_tap_q;
  logic                           loading_tap_q;

  always_ff @(posedge clk_i) begin
    now_q <= time_i;
  end

  assign loop_start                      = transmit_loop_start;
  assign loop_start_valid                = transmit_loop_start_valid;
  assign loop_start_ready                = receive_loop_start_ready;
  assign loop_beat                       = transmit_loop_beat;
  assign loop_beat_valid                 = transmit_loop_beat_valid;
  assign loop_beat_ready                 = receive_loop_beat_ready;
  assign loop_end                        = transmit_loop_end;
  assign loop_end_valid                  = transmit_loop_end_valid;
  assign loop_end_ready                  = receive_loop_end_ready;
  assign raw_open                        = raw_entry_entry.open;
  assign freed_pdc                       = sender_freed_pdc;
  assign freed_pdc_valid                 = sender_freed_pdc_valid;
  assign freed_lent                      = sender_freed_lent;
  assign pdc_over                        = responder_over;
  assign receiver_pdc_ready              = receiver_free_pdc_ready;
  assign pdcs_sender_pdc_ready           = sender_free_pdc_ready;
  assign completion                      = sender_completion;
  assign completion_valid                = sender_completion_valid;
  assign completion_ready                = rings_completion_ready;
  assign pockets                         = sender_pockets;
  assign ctrl_reader0                    = rings_slot_dma_desc;
  assign ctrl_reader0_valid              = rings_slot_dma_desc_valid;
  assign ctrl_reader0_ready              = ctrl_read_desc_turns_in0_ready;
  assign rings_slot_dma_desc_ready       = ctrl_reader0_ready;
  assign ctrl_reader1                    = rings_ring_dma_desc;
  assign ctrl_reader1_valid              = rings_ring_dma_desc_valid;
  assign ctrl_reader1_ready              = ctrl_read_desc_turns_in1_ready;
  assign rings_ring_dma_desc_ready       = ctrl_reader1_ready;
  assign ctrl_writer0                    = rings_completion_dma_desc;
  assign ctrl_writer0_valid              = rings_completion_dma_desc_valid;
  assign ctrl_writer0_ready              = ctrl_write_desc_turns_in0_ready;
  assign ctrl_writer0_data0              = rings_completion_dma_ram_data0;
  assign rings_completion_dma_desc_ready = ctrl_writer0_ready;
  assign rings_work_ready                = sender_work_ready;
  assign kept                            = receive_buffer_kept;
  assign kept_valid                      = receive_buffer_kept_valid;
  assign homing                          = sender_homing;
  assign homing_valid                    = sender_homing_valid;
  assign expectation                     = sender_expectation;
  assign expectation_valid               = sender_expectation_valid;
  assign served                          = sender_served;
  assign receiver_placement_ready        = receive_buffer_decision_ready;
  assign data_writer0                    = receive_buffer_dma_desc;
  assign data_writer0_valid              = receive_buffer_dma_desc_valid;
  assign data_writer0_ready              = data_write_desc_turns_in0_ready;
  assign data_writer0_data0              = receive_buffer_dma_ram_data0;
  assign data_writer0_data1              = receive_buffer_dma_ram_data1;
  assign receive_buffer_dma_desc_ready   = data_writer0_ready;
  assign receive_buffer_done_ready       = responder_placed_ready;
  assign work_waits                      = sender_work_waits;
  assign noted                           = event_writer_done;
  assign noted_valid                     = event_writer_done_valid;
  assign noted_ready                     = responder_noted_ready;
  assign parcel                          = rudi_payload_done;
  assign parcel_valid                    = rudi_payload_done_valid;
  assign parcel_ready                    = responder_loaded_ready;
  assign parcel_beat                     = rudi_payload_beats;
  assign parcel_beat_valid               = rudi_payload_beats_valid;
  assign parcel_beat_ready               = responder_loaded_beat_ready;
  assign outcome                         = atomics_outcome;
  assign outcome_valid                   = atomics_outcome_valid;
  assign outcome_ready                   = responder_outcome_ready;
  assign granter_grant_ready             = responder_grant_ready;

  always_ff @(posedge clk_i) begin
    if (granter_alarm_valid || receiver_alarm_valid) receive_alarm_q <= (granter_alarm_valid &&
        (!receiver_alarm_valid || (granter_alarm < receiver_alarm))) ? granter_alarm : receiver_alarm;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) receive_alarm_valid_q <= 1'b0;
    else receive_alarm_valid_q <= granter_alarm_valid || receiver_alarm_valid;
  end

  assign responder_atomic_ready           = atomics_atomic_ready;
  assign responder_answer_ready           = sender_answer_ready;
  assign responder_note_ready             = event_writer_note_ready;
  assign responder_duty_ready             = sender_duty_ready;
  assign responder_load_ready             = rudi_payload_fetch_ready;
  assign responder_packet_departure_ready = merge_b_departure_ready;
  assign responder_packet_beat_ready      = merge_b_beat_ready;
  assign ctrl_writer1                     = event_writer_dma_desc;
  assign ctrl_writer1_valid               = event_writer_dma_desc_valid;
  assign ctrl_writer1_ready               = ctrl_write_desc_turns_in1_ready;
  assign ctrl_writer1_data0               = event_writer_dma_ram_data0;
  assign event_writer_dma_desc_ready      = ctrl_writer1_ready;
  assign event_writer_done_ready          = noted_ready;
  assign atomic_word                      = atomic_reader_record;
  assign atomic_word_valid                = atomic_reader_record_valid;
  assign atomic_word_ready                = atomics_read_ready;
  assign atomic_written                   = atomic_writer_done;
  assign atomic_written_valid             = atomic_writer_done_valid;
  assign atomic_written_ready             = atomics_written_ready;
  assign atomics_outcome_ready            = outcome_ready;
  assign atomics_fetch_ready              = atomic_reader_fetch_ready;
  assign atomics_note_ready               = atomic_writer_note_ready;
  assign ctrl_reader2                     = atomic_reader_dma_desc;
  assign ctrl_reader2_valid               = atomic_reader_dma_desc_valid;
  assign ctrl_reader2_ready               = ctrl_read_desc_turns_in2_ready;
  assign atomic_reader_dma_desc_ready     = ctrl_reader2_ready;
  assign atomic_reader_record_ready       = atomic_word_ready;
  assign ctrl_writer2                     = atomic_writer_dma_desc;
  assign ctrl_writer2_valid               = atomic_writer_dma_desc_valid;
  assign ctrl_writer2_ready               = ctrl_write_desc_turns_in2_ready;
  assign ctrl_writer2_data0               = atomic_writer_dma_ram_data0;
  assign atomic_writer_dma_desc_ready     = ctrl_writer2_ready;
  assign atomic_writer_done_ready         = atomic_written_ready;
  assign fresh                            = fresh_payload_done;
  assign fresh_valid                      = fresh_payload_done_valid;
  assign fresh_ready                      = sender_fresh_ready;
  assign fresh_beat                       = fresh_payload_beats;
  assign fresh_beat_valid                 = fresh_payload_beats_valid;
  assign fresh_beat_ready                 = sender_fresh_beat_ready;
  assign fresh_arriving                   = fresh_payload_arriving;
  assign resent                           = resent_payload_done;
  assign resent_valid                     = resent_payload_done_valid;
  assign resent_ready                     = sender_resent_ready;
  assign resent_beat                      = resent_payload_beats;
  assign resent_beat_valid                = resent_payload_beats_valid;
  assign resent_beat_ready                = sender_resent_beat_ready;
  assign resent_arriving                  = resent_payload_arriving;
  assign sender_fresh_fetch_ready         = fresh_payload_fetch_ready;
  assign sender_resent_fetch_ready        = resent_payload_fetch_ready;
  assign sender_departure_ready           = merge_a_departure_ready;
  assign sender_beat_ready                = merge_a_beat_ready;
  assign sender_completion_ready          = completion_ready;
  assign data_reader0                     = resent_payload_dma_desc;
  assign data_reader0_valid               = resent_payload_dma_desc_valid;
  assign data_reader0_ready               = data_read_desc_turns_in0_ready;
  assign resent_payload_dma_desc_ready    = data_reader0_ready;
  assign resent_payload_done_ready        = resent_ready;
  assign resent_payload_beats_ready       = resent_beat_ready;
  assign data_reader1                     = fresh_payload_dma_desc;
  assign data_reader1_valid               = fresh_payload_dma_desc_valid;
  assign data_reader1_ready               = data_read_desc_turns_in1_ready;
  assign fresh_payload_dma_desc_ready     = data_reader1_ready;
  assign fresh_payload_done_ready         = fresh_ready;
  assign fresh_payload_beats_ready        = fresh_beat_ready;
  assign data_reader2                     = rudi_payload_dma_desc;
  assign data_reader2_valid               = rudi_payload_dma_desc_valid;
  assign data_reader2_ready               = data_read_desc_turns_in2_ready;
  assign rudi_payload_dma_desc_ready      = data_reader2_ready;
  assign rudi_payload_done_ready          = parcel_ready;
  assign rudi_payload_beats_ready         = parcel_beat_ready;
  assign merge_out_departure_ready        = transmit_departure_ready;
  assign merge_out_beat_ready             = transmit_in_ready;

  always_ff @(posedge clk_i) begin
    if (rst_i) trace_headers_passed_q <= 1'b0;
    else trace_headers_passed_q <= merge_out_beat_valid;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) trace_open_passed_q <= 1'b0;
    else trace_open_passed_q <= receive_arrival_valid;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) trace_admit_passed_q <= 1'b0;
    else trace_admit_passed_q <= receiver_placement_valid;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) trace_place_passed_q <= 1'b0;
    else trace_place_passed_q <= data_write_status_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) trace_event_passed_q <= 1'b0;
    else trace_event_passed_q <= ctrl_write_status_valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (sender_alarm_valid || receive_alarm_valid_q) alarm_q <= (sender_alarm_valid && (!receive_alarm_valid_q
        || (sender_alarm < receive_alarm_q))) ? sender_alarm : receive_alarm_q;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) alarm_valid_q <= 1'b0;
    else alarm_valid_q <= sender_alarm_valid || receive_alarm_valid_q;
  end

  assign raw_working                     = raw_posts_pending || raw_framer_sending || raw_placer_pending ||
      raw_reports_pending;
  assign raw_send_reported               = raw_reports_send_reported;
  assign raw_posts_fetch_ready           = raw_payload_fetch_ready;
  assign data_reader3                    = raw_payload_dma_desc;
  assign data_reader3_valid              = raw_payload_dma_desc_valid;
  assign data_reader3_ready              = data_read_desc_turns_in3_ready;
  assign raw_payload_dma_desc_ready      = data_reader3_ready;
  assign raw_payload_done_ready          = raw_framer_fetched_ready;
  assign raw_payload_beats_ready         = raw_framer_beat_ready;
  assign raw_framer_out_ready            = share_raw_ready;
  assign raw_framer_report_ready         = raw_reports_sent_ready;
  assign raw_kept                        = raw_buffer_kept;
  assign raw_kept_valid                  = raw_buffer_kept_valid;
  assign raw_placed                      = raw_buffer_done;
  assign raw_placed_valid                = raw_buffer_done_valid;
  assign raw_placed_ready                = raw_placer_placed_ready;
  assign raw_placer_placement_ready      = raw_buffer_decision_ready;
  assign raw_placer_report_ready         = raw_reports_received_ready;
  assign data_writer2                    = raw_buffer_dma_desc;
  assign data_writer2_valid              = raw_buffer_dma_desc_valid;
  assign data_writer2_ready              = data_write_desc_turns_in1_ready;
  assign data_writer2_data0              = raw_buffer_dma_ram_data0;
  assign data_writer2_data1              = raw_buffer_dma_ram_data1;
  assign raw_buffer_dma_desc_ready       = data_writer2_ready;
  assign raw_buffer_done_ready           = raw_placed_ready;
  assign raw_report_written              = raw_scribe_done_valid && raw_scribe_done_ready;
  assign raw_reports_note_ready          = raw_scribe_note_ready;
  assign ctrl_writer3                    = raw_scribe_dma_desc;
  assign ctrl_writer3_valid              = raw_scribe_dma_desc_valid;
  assign ctrl_writer3_ready              = ctrl_write_desc_turns_in3_ready;
  assign ctrl_writer3_data0              = raw_scribe_dma_ram_data0;
  assign raw_scribe_dma_desc_ready       = ctrl_writer3_ready;
  assign raw_scribe_done_ready           = 1'b1;
  assign transmit_loop_start_ready       = loop_start_ready;
  assign transmit_loop_beat_ready        = loop_beat_ready;
  assign transmit_loop_end_ready         = loop_end_ready;
  assign transmit_out_ready              = share_uet_ready;
  assign share_out_ready                 = tx_ready_i;
  assign tx_valid_o                      = share_out_valid;
  assign tx_o                            = share_out;
  assign data_writer3                    = interrupts_dma_desc;
  assign data_writer3_valid              = interrupts_dma_desc_valid;
  assign data_writer3_ready              = data_write_desc_turns_in2_ready;
  assign data_writer3_data0              = interrupts_dma_ram_data0;
  assign interrupts_dma_desc_ready       = data_writer3_ready;
  assign ctrl_read_desc_turns_out_ready  = ctrl_read_desc_ready_i;
  assign ctrl_read_desc_valid_o          = ctrl_read_desc_turns_out_valid;
  assign ctrl_read_desc_o                = ctrl_read_desc_turns_out;
  assign ctrl_write_desc_turns_out_ready = ctrl_write_desc_ready_i;
  assign ctrl_write_desc_valid_o         = ctrl_write_desc_turns_out_valid;
  assign ctrl_write_desc_o               = ctrl_write_desc_turns_out;

  always_ff @(posedge clk_i) begin
    if (ctrl_ram_read0_valid_i) ctrl_writer1_asked0_q <= ctrl_ram_read0_i[10:9] == 2'd1;
  end

  always_ff @(posedge clk_i) begin
    if (ctrl_ram_read0_valid_i) ctrl_writer2_asked0_q <= ctrl_ram_read0_i[10:9] == 2'd2;
  end

  always_ff @(posedge clk_i) begin
    if (ctrl_ram_read0_valid_i) ctrl_writer3_asked0_q <= ctrl_ram_read0_i[10:9] == 2'd3;
  end

  assign ctrl_ram_data0_o                = ctrl_writer3_asked0_q ? {480'd0, ctrl_writer3_data0} :
      ctrl_writer2_asked0_q ? {448'd0, ctrl_writer2_data0} : ctrl_writer1_asked0_q ? ctrl_writer1_data0 :
      {384'd0, ctrl_writer0_data0};
  assign ctrl_ram_data1_o                = 1'b0;
  assign data_read_desc_turns_out_ready  = data_read_desc_ready_i;
  assign data_read_desc_valid_o          = data_read_desc_turns_out_valid;
  assign data_read_desc_o                = data_read_desc_turns_out;
  assign data_write_desc_turns_out_ready = data_write_desc_ready_i;
  assign data_write_desc_valid_o         = data_write_desc_turns_out_valid;
  assign data_write_desc_o               = data_write_desc_turns_out;

  always_ff @(posedge clk_i) begin
    if (data_ram_read0_valid_i) data_writer2_asked0_q <= data_ram_read0_i[10:9] == 2'd2;
  end

  always_ff @(posedge clk_i) begin
    if (data_ram_read0_valid_i) data_writer3_asked0_q <= data_ram_read0_i[10:9] == 2'd3;
  end

  assign data_ram_data0_o = data_writer3_asked0_q ? {480'd0, data_writer3_data0} : data_writer2_asked0_q ?
      data_writer2_data0 : data_writer0_data0;

  always_ff @(posedge clk_i) begin
    if (data_ram_read1_valid_i) data_writer2_asked1_q <= data_ram_read1_i[10:9] == 2'd2;
  end

  assign data_ram_data1_o   = data_writer2_asked1_q ? data_writer2_data1 : data_writer0_data1;
  assign watched_o.window   = sender_window;
  assign watched_o.key_left = transmit_key_left;
  assign deadline_o         = deadline_cycle;
  assign alarm_near_o       = deadline_near;
  assign key_miss_valid_o   = receive_miss_valid;
  assign key_miss_o         = receive_miss;

  always_ff @(posedge clk_i) begin
    if (rst_i) payload_stalls_tap_q <= 1'b0;
    else payload_stalls_tap_q <= sender_fresh_fetch_valid && !sender_fresh_fetch_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) seal_stalls_tap_q <= 1'b0;
    else seal_stalls_tap_q <= merge_out_beat_valid && !merge_out_beat_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) place_stalls_tap_q <= 1'b0;
    else place_stalls_tap_q <= receiver_placement_valid && !receiver_placement_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) event_stalls_tap_q <= 1'b0;
    else event_stalls_tap_q <= responder_note_valid && !responder_note_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= receive_busy || rings_busy || receiver_busy || receive_buffer_busy || granter_busy ||
        responder_busy || event_writer_busy || atomics_busy || atomic_reader_busy || atomic_writer_busy ||
        sender_busy || resent_payload_busy || fresh_payload_busy || rudi_payload_busy || merge_busy ||
        raw_entry_busy || raw_posts_busy || raw_payload_busy || raw_framer_busy || raw_placer_busy ||
        raw_buffer_busy || raw_reports_busy || raw_scribe_busy || transmit_busy || share_busy ||
        interrupts_busy || dma_errors_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= receive_clearing || rings_clearing || receiver_clearing || receive_buffer_clearing
        || granter_clearing || responder_clearing || event_writer_clearing || atomic_reader_clearing ||
        atomic_writer_clearing || sender_clearing || resent_payload_clearing || fresh_payload_clearing ||
        rudi_payload_clearing || raw_payload_clearing || raw_buffer_clearing || raw_scribe_clearing ||
        transmit_clearing || interrupts_clearing;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) loading_tap_q <= 1'b0;
    else loading_tap_q <= receive_loading || rings_loading || receiver_loading || responder_loading ||
        sender_loading || raw_entry_loading || transmit_loading;
  end

  assign payload_stalls_o           = payload_stalls_tap_q;
  assign headers_passed_o           = trace_headers_passed_q;
  assign seal_stalls_o              = seal_stalls_tap_q;
  assign open_passed_o              = trace_open_passed_q;
  assign admit_passed_o             = trace_admit_passed_q;
  assign place_stalls_o             = place_stalls_tap_q;
  assign place_passed_o             = trace_place_passed_q;
  assign event_stalls_o             = event_stalls_tap_q;
  assign event_passed_o             = trace_event_passed_q;
  assign open_stalls_o              = receive_open_stalls;
  assign busy_o                     = busy_tap_q;
  assign rx_frames_o                = receive_rx_frames;
  assign rx_bad_fcs_o               = receive_rx_bad_fcs;
  assign rx_foreign_o               = receive_rx_foreign;
  assign rx_malformed_o             = receive_rx_malformed;
  assign rx_overflow_o              = receive_rx_overflow;
  assign rx_key_miss_o              = receive_rx_key_miss;
  assign clearing_o                 = clearing_tap_q;
  assign loading_o                  = loading_tap_q;
  assign rx_stale_o                 = receive_rx_stale;
  assign rx_bad_crc_o               = receive_rx_bad_crc;
  assign rx_bad_icv_o               = receive_rx_bad_icv;
  assign doorbell_passed_o          = rings_doorbell_passed;
  assign ring_stalls_o              = rings_ring_stalls;
  assign descriptor_stalls_o        = rings_descriptor_stalls;
  assign descriptor_passed_o        = rings_descriptor_passed;
  assign work_pushed_o              = rings_work_pushed;
  assign bad_doorbells_o            = rings_bad_doorbells;
  assign ring_passed_o              = rings_ring_passed;
  assign bad_slots_o                = rings_bad_slots;
  assign work_fetched_o             = rings_work_fetched;
  assign completions_o              = rings_completions;
  assign error_completions_o        = rings_error_completions;
  assign rx_trimmed_o               = receiver_rx_trimmed;
  assign credit_requests_received_o = receiver_credit_requests_received;
  assign rx_unsupported_o           = receiver_rx_unsupported;
  assign pdcs_accepted_o            = receiver_pdcs_accepted;
  assign rx_bad_pdc_o               = receiver_rx_bad_pdc;
  assign rx_no_buffer_o             = receiver_rx_no_buffer;
  assign pdcs_released_o            = receiver_pdcs_released;
  assign pdcs_expired_o             = receiver_pdcs_expired;
  assign requests_received_o        = receiver_requests_received;
  assign requests_refused_o         = receiver_requests_refused;
  assign rx_stray_responses_o       = receiver_rx_stray_responses;
  assign rx_duplicates_o            = receiver_rx_duplicates;
  assign rx_out_of_window_o         = receiver_rx_out_of_window;
  assign rx_out_of_order_o          = receiver_rx_out_of_order;
  assign rx_no_response_room_o      = receiver_rx_no_response_room;
  assign rx_inbox_full_o            = receiver_rx_inbox_full;
  assign answers_dropped_o          = responder_answers_dropped;
  assign credits_sent_o             = responder_credits_sent;
  assign acks_sent_o                = responder_acks_sent;
  assign nacks_sent_o               = responder_nacks_sent;
  assign closes_asked_o             = responder_closes_asked;
  assign events_o                   = responder_events;
  assign atomics_done_o             = atomics_atomics_done;
  assign route_stalls_o             = sender_route_stalls;
  assign route_passed_o             = sender_route_passed;
  assign schedule_stalls_o          = sender_schedule_stalls;
  assign schedule_passed_o          = sender_schedule_passed;
  assign payload_passed_o           = sender_payload_passed;
  assign pdcs_opened_o              = sender_pdcs_opened;
  assign work_waited_o              = sender_work_waited;
  assign acks_received_o            = sender_acks_received;
  assign nacks_received_o           = sender_nacks_received;
  assign credits_received_o         = sender_credits_received;
  assign pdcs_reopened_o            = sender_pdcs_reopened;
  assign replies_ignored_o          = sender_replies_ignored;
  assign replies_overflow_o         = sender_replies_overflow;
  assign pdcs_closed_o              = sender_pdcs_closed;
  assign pdcs_failed_o              = sender_pdcs_failed;
  assign timeouts_o                 = sender_timeouts;
  assign payloads_pushed_o          = sender_payloads_pushed;
  assign control_dropped_o          = sender_control_dropped;
  assign headers_stalls_o           = sender_headers_stalls;
  assign link_stalls_o              = sender_link_stalls;
  assign paths_moved_o              = sender_paths_moved;
  assign requests_sent_o            = sender_requests_sent;
  assign responses_sent_o           = sender_responses_sent;
  assign responses_revoked_o        = sender_responses_revoked;
  assign probes_sent_o              = sender_probes_sent;
  assign clears_sent_o              = sender_clears_sent;
  assign credit_requests_sent_o     = sender_credit_requests_sent;
  assign closes_sent_o              = sender_closes_sent;
  assign resends_o                  = sender_resends;
  assign resends_loss_o             = sender_resends_loss;
  assign resends_nack_o             = sender_resends_nack;
  assign resends_timeout_o          = sender_resends_timeout;
  assign resends_restart_o          = sender_resends_restart;
  assign resends_deferred_o         = sender_resends_deferred;
  assign signals_dropped_o          = sender_signals_dropped;
  assign window_decreases_o         = sender_window_decreases;
  assign quick_adapts_o             = sender_quick_adapts;
  assign raw_bad_posts_o            = raw_posts_raw_bad_posts;
  assign raw_sent_o                 = raw_framer_raw_sent;
  assign raw_overflow_o             = raw_placer_raw_overflow;
  assign raw_ring_full_o            = raw_placer_raw_ring_full;
  assign raw_received_o             = raw_placer_raw_received;
  assign tx_no_key_o                = transmit_tx_no_key;
  assign tx_looped_o                = transmit_tx_looped;
  assign tx_frames_o                = transmit_tx_frames;
  assign interrupts_o               = interrupts_interrupts;
  assign dma_read_errors_o          = dma_errors_dma_read_errors;
  assign dma_write_errors_o         = dma_errors_dma_write_errors;
  assign trace_time_o               = now_q[23:0];

  uetnic_port_receive u_receive (
    .clk_i              (clk_i),
    .rst_i              (rst_i),
    .self_i             ({settings_i.vlan, settings_i.priority_, settings_i.mac, settings_i.udp_port,
        settings_i.ip}),
    .trim_i             ({settings_i.dscp_trimmed, settings_i.dscp_trimmed_last}),
    .in_valid_i         (rx_valid_i),
    .in_i               (rx_i),
    .store_valid_i      (store_valid_i),
    .store_i            (store_i),
    .clock_i            ({now_q, settings_i.replay_period}),
    .format_i           ({settings_i.ipv6, |settings_i.vlan, settings_i.protection == 2'd1,
        !((settings_i.protection == 2'd1) || (settings_i.protection == 2'd2))}),
    .enable_i           (settings_i.enable),
    .others_wanted_i    (raw_open),
    .loop_start_valid_i (loop_start_valid),
    .loop_start_i       (loop_start),
    .loop_start_ready_o (receive_loop_start_ready),
    .loop_beat_valid_i  (loop_beat_valid),
    .loop_beat_i        (loop_beat),
    .loop_beat_ready_o  (receive_loop_beat_ready),
    .loop_end_valid_i   (loop_end_valid),
    .loop_end_i         (loop_end),
    .loop_end_ready_o   (receive_loop_end_ready),
    .link_rate_i        (settings_i.link_rate),
    .out_valid_o        (receive_out_valid),
    .out_o              (receive_out),
    .arrival_valid_o    (receive_arrival_valid),
    .arrival_o          (receive_arrival),
    .miss_valid_o       (receive_miss_valid),
    .miss_o             (receive_miss),
    .other_valid_o      (receive_other_valid),
    .other_o            (receive_other),
    .open_stalls_o      (receive_open_stalls),
    .busy_o             (receive_busy),
    .rx_frames_o        (receive_rx_frames),
    .rx_bad_fcs_o       (receive_rx_bad_fcs),
    .rx_foreign_o       (receive_rx_foreign),
    .rx_malformed_o     (receive_rx_malformed),
    .rx_overflow_o      (receive_rx_overflow),
    .rx_key_miss_o      (receive_rx_key_miss),
    .clearing_o         (receive_clearing),
    .loading_o          (receive_loading),
    .rx_stale_o         (receive_rx_stale),
    .rx_bad_crc_o       (receive_rx_bad_crc),
    .rx_bad_icv_o       (receive_rx_bad_icv)
  );

  uetnic_pdc_dealer u_pdcs (
    .clk_i                (clk_i),
    .rst_i                (rst_i),
    .freed_valid_i        (freed_pdc_valid),
    .freed_i              (freed_pdc),
    .freed_lent_i         (freed_lent),
    .receiver_pdc_valid_o (pdcs_receiver_pdc_valid),
    .receiver_pdc_o       (pdcs_receiver_pdc),
    .receiver_pdc_ready_i (receiver_pdc_ready),
    .over_i               (pdc_over),
    .sender_pdc_valid_o   (pdcs_sender_pdc_valid),
    .sender_pdc_o         (pdcs_sender_pdc),
    .sender_pdc_ready_i   (pdcs_sender_pdc_ready)
  );

  uetnic_rings u_rings (
    .clk_i                            (clk_i),
    .rst_i                            (rst_i),
    .slot_dma_status_valid_i          (ctrl_read_status_valid_i && (ctrl_read_status_i.tag[12:11] == 2'd0)),
    .slot_dma_status_i                ({ctrl_read_status_i.failed, ctrl_read_status_i.tag[10:0]}),
    .slot_dma_desc_valid_o            (rings_slot_dma_desc_valid),
    .slot_dma_desc_o                  (rings_slot_dma_desc),
    .slot_dma_desc_ready_i            (rings_slot_dma_desc_ready),
    .slot_dma_ram_write0_valid_i      (ctrl_ram_write0_valid_i && (ctrl_ram_write0_i.row[10:9] == 2'd0)),
    .slot_dma_ram_write0_i            (ctrl_ram_write0_i),
    .slot_dma_ram_write1_valid_i      (ctrl_ram_write1_valid_i && (ctrl_ram_write1_i.row[10:9] == 2'd0)),
    .slot_dma_ram_write1_i            (ctrl_ram_write1_i),
    .ring_dma_status_valid_i          (ctrl_read_status_valid_i && (ctrl_read_status_i.tag[12:11] == 2'd1)),
    .ring_dma_status_i                ({ctrl_read_status_i.failed, ctrl_read_status_i.tag[10:0]}),
    .ring_dma_desc_valid_o            (rings_ring_dma_desc_valid),
    .ring_dma_desc_o                  (rings_ring_dma_desc),
    .ring_dma_desc_ready_i            (rings_ring_dma_desc_ready),
    .ring_dma_ram_write0_valid_i      (ctrl_ram_write0_valid_i && (ctrl_ram_write0_i.row[10:9] == 2'd1)),
    .ring_dma_ram_write0_i            (ctrl_ram_write0_i),
    .ring_dma_ram_write1_valid_i      (ctrl_ram_write1_valid_i && (ctrl_ram_write1_i.row[10:9] == 2'd1)),
    .ring_dma_ram_write1_i            (ctrl_ram_write1_i),
    .completion_dma_status_valid_i    (ctrl_write_status_valid_i && (ctrl_write_status_i.tag[12:11] == 2'd0)),
    .completion_dma_status_i          ({ctrl_write_status_i.failed, ctrl_write_status_i.tag[10:0]}),
    .completion_dma_desc_valid_o      (rings_completion_dma_desc_valid),
    .completion_dma_desc_o            (rings_completion_dma_desc),
    .completion_dma_desc_ready_i      (rings_completion_dma_desc_ready),
    .completion_dma_ram_read0_valid_i (ctrl_ram_read0_valid_i && (ctrl_ram_read0_i[10:9] == 2'd0)),
    .completion_dma_ram_read0_i       (ctrl_ram_read0_i),
    .completion_dma_ram_data0_o       (rings_completion_dma_ram_data0),
    .enable_i                         (settings_i.enable),
    .store_valid_i                    (store_valid_i),
    .store_i                          (store_i),
    .doorbell_valid_i                 (doorbell_valid_i),
    .doorbell_i                       (doorbell_i),
    .push_valid_i                     (push_valid_i),
    .push_i                           (push_i),
    .pockets_i                        (pockets),
    .pocket_word_valid_o              (rings_pocket_word_valid),
    .pocket_word_o                    (rings_pocket_word),
    .pocketed_valid_o                 (rings_pocketed_valid),
    .pocketed_o                       (rings_pocketed),
    .released_slot_valid_o            (rings_released_slot_valid),
    .released_slot_o                  (rings_released_slot),
    .completion_valid_i               (completion_valid),
    .completion_i                     (completion),
    .completion_ready_o               (rings_completion_ready),
    .work_valid_o                     (rings_work_valid),
    .work_o                           (rings_work),
    .work_ready_i                     (rings_work_ready),
    .doorbell_passed_o                (rings_doorbell_passed),
    .ring_stalls_o                    (rings_ring_stalls),
    .descriptor_stalls_o              (rings_descriptor_stalls),
    .descriptor_passed_o              (rings_descriptor_passed),
    .busy_o                           (rings_busy),
    .work_pushed_o                    (rings_work_pushed),
    .loading_o                        (rings_loading),
    .clearing_o                       (rings_clearing),
    .bad_doorbells_o                  (rings_bad_doorbells),
    .ring_passed_o                    (rings_ring_passed),
    .bad_slots_o                      (rings_bad_slots),
    .work_fetched_o                   (rings_work_fetched),
    .completions_o                    (rings_completions),
    .error_completions_o              (rings_error_completions)
  );

  uetnic_pds_receiver u_receiver (
    .clk_i                      (clk_i),
    .rst_i                      (rst_i),
    .settings_i                 (settings_i),
    .now_i                      (now_q),
    .store_valid_i              (store_valid_i),
    .store_i                    (store_i),
    .kept_valid_i               (kept_valid),
    .kept_i                     (kept),
    .free_pdc_valid_i           (pdcs_receiver_pdc_valid),
    .free_pdc_i                 (pdcs_receiver_pdc),
    .free_pdc_ready_o           (receiver_free_pdc_ready),
    .beat_valid_i               (receive_out_valid),
    .beat_i                     (receive_out),
    .arrival_valid_i            (receive_arrival_valid),
    .arrival_i                  (receive_arrival),
    .expectation_valid_i        (expectation_valid),
    .expectation_i              (expectation),
    .homing_valid_i             (homing_valid),
    .homing_i                   (homing),
    .credit_valid_i             (credit_valid_i),
    .credit_i                   (credit_i),
    .served_i                   (served),
    .placement_valid_o          (receiver_placement_valid),
    .placement_o                (receiver_placement),
    .placement_ready_i          (receiver_placement_ready),
    .nack_valid_o               (receiver_nack_valid),
    .nack_o                     (receiver_nack),
    .reply_valid_o              (receiver_reply_valid),
    .reply_o                    (receiver_reply),
    .ended_pdc_valid_o          (receiver_ended_pdc_valid),
    .ended_pdc_o                (receiver_ended_pdc),
    .peer_waits_o               (receiver_peer_waits),
    .alarm_valid_o              (receiver_alarm_valid),
    .alarm_o                    (receiver_alarm),
    .demand_valid_o             (receiver_demand_valid),
    .demand_o                   (receiver_demand),
    .lapse_valid_o              (receiver_lapse_valid),
    .lapse_o                    (receiver_lapse),
    .rx_trimmed_o               (receiver_rx_trimmed),
    .credit_requests_received_o (receiver_credit_requests_received),
    .rx_unsupported_o           (receiver_rx_unsupported),
    .busy_o                     (receiver_busy),
    .clearing_o                 (receiver_clearing),
    .pdcs_accepted_o            (receiver_pdcs_accepted),
    .rx_bad_pdc_o               (receiver_rx_bad_pdc),
    .rx_no_buffer_o             (receiver_rx_no_buffer),
    .pdcs_released_o            (receiver_pdcs_released),
    .pdcs_expired_o             (receiver_pdcs_expired),
    .loading_o                  (receiver_loading),
    .requests_received_o        (receiver_requests_received),
    .requests_refused_o         (receiver_requests_refused),
    .rx_stray_responses_o       (receiver_rx_stray_responses),
    .rx_duplicates_o            (receiver_rx_duplicates),
    .rx_out_of_window_o         (receiver_rx_out_of_window),
    .rx_out_of_order_o          (receiver_rx_out_of_order),
    .rx_no_response_room_o      (receiver_rx_no_response_room),
    .rx_inbox_full_o            (receiver_rx_inbox_full)
  );

  uetnic_dma_buffer u_receive_buffer (
    .clk_i                 (clk_i),
    .rst_i                 (rst_i),
    .dma_status_valid_i    (data_write_status_valid_i && (data_write_status_i.tag[12:11] == 2'd0)),
    .dma_status_i          ({data_write_status_i.failed, data_write_status_i.tag[10:0]}),
    .dma_desc_valid_o      (receive_buffer_dma_desc_valid),
    .dma_desc_o            (receive_buffer_dma_desc),
    .dma_desc_ready_i      (receive_buffer_dma_desc_ready),
    .dma_ram_read0_valid_i (data_ram_read0_valid_i && (data_ram_read0_i[10] == 1'b0)),
    .dma_ram_read0_i       (data_ram_read0_i),
    .dma_ram_data0_o       (receive_buffer_dma_ram_data0),
    .dma_ram_read1_valid_i (data_ram_read1_valid_i && (data_ram_read1_i[10] == 1'b0)),
    .dma_ram_read1_i       (data_ram_read1_i),
    .dma_ram_data1_o       (receive_buffer_dma_ram_data1),
    .beats_valid_i         (receive_out_valid),
    .beats_i               (receive_out),
    .decision_valid_i      (receiver_placement_valid),
    .decision_i            (receiver_placement),
    .decision_ready_o      (receive_buffer_decision_ready),
    .kept_valid_o          (receive_buffer_kept_valid),
    .kept_o                (receive_buffer_kept),
    .done_valid_o          (receive_buffer_done_valid),
    .done_o                (receive_buffer_done),
    .done_ready_i          (receive_buffer_done_ready),
    .busy_o                (receive_buffer_busy),
    .clearing_o            (receive_buffer_clearing)
  );

  uetnic_rccc_granter u_granter (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .now_i          (now_q),
    .settings_i     (settings_i),
    .demand_valid_i (receiver_demand_valid),
    .demand_i       (receiver_demand),
    .lapse_valid_i  (receiver_lapse_valid),
    .lapse_i        (receiver_lapse),
    .grant_valid_o  (granter_grant_valid),
    .grant_o        (granter_grant),
    .grant_ready_i  (granter_grant_ready),
    .alarm_valid_o  (granter_alarm_valid),
    .alarm_o        (granter_alarm),
    .busy_o         (granter_busy),
    .clearing_o     (granter_clearing)
  );

  uetnic_pds_responder u_responder (
    .clk_i                    (clk_i),
    .rst_i                    (rst_i),
    .now_i                    (now_q[23:0]),
    .store_valid_i            (store_valid_i),
    .store_i                  (store_i),
    .kept_i                   (receive_buffer_kept_valid && receive_buffer_kept),
    .nack_valid_i             (receiver_nack_valid),
    .nack_i                   (receiver_nack),
    .placed_valid_i           (receive_buffer_done_valid),
    .placed_i                 (receive_buffer_done),
    .placed_ready_o           (responder_placed_ready),
    .outcome_valid_i          (outcome_valid),
    .outcome_i                (outcome),
    .outcome_ready_o          (responder_outcome_ready),
    .atomic_valid_o           (responder_atomic_valid),
    .atomic_o                 (responder_atomic),
    .atomic_ready_i           (responder_atomic_ready),
    .grant_valid_i            (granter_grant_valid),
    .grant_i                  (granter_grant),
    .grant_ready_o            (responder_grant_ready),
    .scarce_i                 (receiver_peer_waits || work_waits),
    .noted_valid_i            (noted_valid),
    .noted_i                  (noted),
    .noted_ready_o            (responder_noted_ready),
    .ended_valid_i            (receiver_ended_pdc_valid),
    .ended_i                  (receiver_ended_pdc),
    .loaded_valid_i           (parcel_valid),
    .loaded_i                 (parcel),
    .loaded_ready_o           (responder_loaded_ready),
    .loaded_beat_valid_i      (parcel_beat_valid),
    .loaded_beat_i            (parcel_beat),
    .loaded_beat_ready_o      (responder_loaded_beat_ready),
    .answer_valid_o           (responder_answer_valid),
    .answer_o                 (responder_answer),
    .answer_ready_i           (responder_answer_ready),
    .note_valid_o             (responder_note_valid),
    .note_o                   (responder_note),
    .note_ready_i             (responder_note_ready),
    .duty_valid_o             (responder_duty_valid),
    .duty_o                   (responder_duty),
    .duty_ready_i             (responder_duty_ready),
    .delivery_valid_o         (responder_delivery_valid),
    .delivery_o               (responder_delivery),
    .settled_o                (responder_settled),
    .over_o                   (responder_over),
    .load_valid_o             (responder_load_valid),
    .load_o                   (responder_load),
    .load_ready_i             (responder_load_ready),
    .packet_departure_valid_o (responder_packet_departure_valid),
    .packet_departure_o       (responder_packet_departure),
    .packet_departure_ready_i (responder_packet_departure_ready),
    .packet_beat_valid_o      (responder_packet_beat_valid),
    .packet_beat_o            (responder_packet_beat),
    .packet_beat_ready_i      (responder_packet_beat_ready),
    .answers_dropped_o        (responder_answers_dropped),
    .busy_o                   (responder_busy),
    .clearing_o               (responder_clearing),
    .credits_sent_o           (responder_credits_sent),
    .acks_sent_o              (responder_acks_sent),
    .nacks_sent_o             (responder_nacks_sent),
    .closes_asked_o           (responder_closes_asked),
    .loading_o                (responder_loading),
    .events_o                 (responder_events)
  );

  uetnic_dma_scribe_event_writer u_event_writer (
    .clk_i                 (clk_i),
    .rst_i                 (rst_i),
    .dma_status_valid_i    (ctrl_write_status_valid_i && (ctrl_write_status_i.tag[12:11] == 2'd1)),
    .dma_status_i          ({ctrl_write_status_i.failed, ctrl_write_status_i.tag[10:0]}),
    .dma_desc_valid_o      (event_writer_dma_desc_valid),
    .dma_desc_o            (event_writer_dma_desc),
    .dma_desc_ready_i      (event_writer_dma_desc_ready),
    .dma_ram_read0_valid_i (ctrl_ram_read0_valid_i && (ctrl_ram_read0_i[10:9] == 2'd1)),
    .dma_ram_read0_i       (ctrl_ram_read0_i),
    .dma_ram_data0_o       (event_writer_dma_ram_data0),
    .note_valid_i          (responder_note_valid),
    .note_i                (responder_note),
    .note_ready_o          (event_writer_note_ready),
    .done_valid_o          (event_writer_done_valid),
    .done_o                (event_writer_done),
    .done_ready_i          (event_writer_done_ready),
    .busy_o                (event_writer_busy),
    .clearing_o            (event_writer_clearing)
  );

  uetnic_atomics u_atomics (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .read_valid_i    (atomic_word_valid),
    .read_i          (atomic_word),
    .read_ready_o    (atomics_read_ready),
    .written_valid_i (atomic_written_valid),
    .written_i       (atomic_written),
    .written_ready_o (atomics_written_ready),
    .atomic_valid_i  (responder_atomic_valid),
    .atomic_i        (responder_atomic),
    .atomic_ready_o  (atomics_atomic_ready),
    .outcome_valid_o (atomics_outcome_valid),
    .outcome_o       (atomics_outcome),
    .outcome_ready_i (atomics_outcome_ready),
    .fetch_valid_o   (atomics_fetch_valid),
    .fetch_o         (atomics_fetch),
    .fetch_ready_i   (atomics_fetch_ready),
    .note_valid_o    (atomics_note_valid),
    .note_o          (atomics_note),
    .note_ready_i    (atomics_note_ready),
    .busy_o          (atomics_busy),
    .atomics_done_o  (atomics_atomics_done)
  );

  uetnic_dma_records_atomic_reader u_atomic_reader (
    .clk_i                  (clk_i),
    .rst_i                  (rst_i),
    .dma_status_valid_i     (ctrl_read_status_valid_i && (ctrl_read_status_i.tag[12:11] == 2'd2)),
    .dma_status_i           ({ctrl_read_status_i.failed, ctrl_read_status_i.tag[10:0]}),
    .dma_desc_valid_o       (atomic_reader_dma_desc_valid),
    .dma_desc_o             (atomic_reader_dma_desc),
    .dma_desc_ready_i       (atomic_reader_dma_desc_ready),
    .dma_ram_write0_valid_i (ctrl_ram_write0_valid_i && (ctrl_ram_write0_i.row[10:9] == 2'd2)),
    .dma_ram_write0_i       (ctrl_ram_write0_i),
    .dma_ram_write1_valid_i (ctrl_ram_write1_valid_i && (ctrl_ram_write1_i.row[10:9] == 2'd2)),
    .dma_ram_write1_i       (ctrl_ram_write1_i),
    .fetch_valid_i          (atomics_fetch_valid),
    .fetch_i                (atomics_fetch),
    .fetch_ready_o          (atomic_reader_fetch_ready),
    .record_valid_o         (atomic_reader_record_valid),
    .record_o               (atomic_reader_record),
    .record_ready_i         (atomic_reader_record_ready),
    .busy_o                 (atomic_reader_busy),
    .clearing_o             (atomic_reader_clearing)
  );

  uetnic_dma_scribe_atomic_writer u_atomic_writer (
    .clk_i                 (clk_i),
    .rst_i                 (rst_i),
    .dma_status_valid_i    (ctrl_write_status_valid_i && (ctrl_write_status_i.tag[12:11] == 2'd2)),
    .dma_status_i          ({ctrl_write_status_i.failed, ctrl_write_status_i.tag[10:0]}),
    .dma_desc_valid_o      (atomic_writer_dma_desc_valid),
    .dma_desc_o            (atomic_writer_dma_desc),
    .dma_desc_ready_i      (atomic_writer_dma_desc_ready),
    .dma_ram_read0_valid_i (ctrl_ram_read0_valid_i && (ctrl_ram_read0_i[10:9] == 2'd2)),
    .dma_ram_read0_i       (ctrl_ram_read0_i),
    .dma_ram_data0_o       (atomic_writer_dma_ram_data0),
    .note_valid_i          (atomics_note_valid),
    .note_i                (atomics_note),
    .note_ready_o          (atomic_writer_note_ready),
    .done_valid_o          (atomic_writer_done_valid),
    .done_o                (atomic_writer_done),
    .done_ready_i          (atomic_writer_done_ready),
    .busy_o                (atomic_writer_busy),
    .clearing_o            (atomic_writer_clearing)
  );

  uetnic_sender u_sender (
    .clk_i                  (clk_i),
    .rst_i                  (rst_i),
    .now_i                  (now_q),
    .settings_i             (settings_i),
    .store_valid_i          (store_valid_i),
    .store_i                (store_i),
    .work_valid_i           (rings_work_valid),
    .work_i                 (rings_work),
    .work_ready_o           (sender_work_ready),
    .duty_valid_i           (responder_duty_valid),
    .duty_i                 (responder_duty),
    .duty_ready_o           (sender_duty_ready),
    .free_pdc_valid_i       (pdcs_sender_pdc_valid),
    .free_pdc_i             (pdcs_sender_pdc),
    .free_pdc_ready_o       (sender_free_pdc_ready),
    .peer_waits_i           (receiver_peer_waits),
    .reply_valid_i          (receiver_reply_valid),
    .reply_i                (receiver_reply),
    .delivery_valid_i       (responder_delivery_valid),
    .delivery_i             (responder_delivery),
    .fresh_valid_i          (fresh_valid),
    .fresh_i                (fresh),
    .fresh_ready_o          (sender_fresh_ready),
    .fresh_beat_valid_i     (fresh_beat_valid),
    .fresh_beat_i           (fresh_beat),
    .fresh_beat_ready_o     (sender_fresh_beat_ready),
    .fresh_arriving_i       (fresh_arriving),
    .resent_valid_i         (resent_valid),
    .resent_i               (resent),
    .resent_ready_o         (sender_resent_ready),
    .resent_beat_valid_i    (resent_beat_valid),
    .resent_beat_i          (resent_beat),
    .resent_beat_ready_o    (sender_resent_beat_ready),
    .resent_arriving_i      (resent_arriving),
    .pocket_word_valid_i    (rings_pocket_word_valid),
    .pocket_word_i          (rings_pocket_word),
    .pocketed_valid_i       (rings_pocketed_valid),
    .pocketed_i             (rings_pocketed),
    .released_slot_valid_i  (rings_released_slot_valid),
    .released_slot_i        (rings_released_slot),
    .pockets_o              (sender_pockets),
    .answer_valid_i         (responder_answer_valid),
    .answer_i               (responder_answer),
    .answer_ready_o         (sender_answer_ready),
    .watched_i              (watch_i.destination),
    .kept_i                 (receive_buffer_kept_valid && receive_buffer_kept),
    .settled_i              (responder_settled),
    .fresh_fetch_valid_o    (sender_fresh_fetch_valid),
    .fresh_fetch_o          (sender_fresh_fetch),
    .fresh_fetch_ready_i    (sender_fresh_fetch_ready),
    .resent_fetch_valid_o   (sender_resent_fetch_valid),
    .resent_fetch_o         (sender_resent_fetch),
    .resent_fetch_ready_i   (sender_resent_fetch_ready),
    .departure_valid_o      (sender_departure_valid),
    .departure_o            (sender_departure),
    .departure_ready_i      (sender_departure_ready),
    .beat_valid_o           (sender_beat_valid),
    .beat_o                 (sender_beat),
    .beat_ready_i           (sender_beat_ready),
    .completion_valid_o     (sender_completion_valid),
    .completion_o           (sender_completion),
    .completion_ready_i     (sender_completion_ready),
    .homing_valid_o         (sender_homing_valid),
    .homing_o               (sender_homing),
    .expectation_valid_o    (sender_expectation_valid),
    .expectation_o          (sender_expectation),
    .window_o               (sender_window),
    .served_o               (sender_served),
    .freed_pdc_valid_o      (sender_freed_pdc_valid),
    .freed_pdc_o            (sender_freed_pdc),
    .freed_lent_o           (sender_freed_lent),
    .work_waits_o           (sender_work_waits),
    .alarm_valid_o          (sender_alarm_valid),
    .alarm_o                (sender_alarm),
    .busy_o                 (sender_busy),
    .route_stalls_o         (sender_route_stalls),
    .route_passed_o         (sender_route_passed),
    .schedule_stalls_o      (sender_schedule_stalls),
    .schedule_passed_o      (sender_schedule_passed),
    .payload_passed_o       (sender_payload_passed),
    .loading_o              (sender_loading),
    .pdcs_opened_o          (sender_pdcs_opened),
    .work_waited_o          (sender_work_waited),
    .clearing_o             (sender_clearing),
    .acks_received_o        (sender_acks_received),
    .nacks_received_o       (sender_nacks_received),
    .credits_received_o     (sender_credits_received),
    .pdcs_reopened_o        (sender_pdcs_reopened),
    .replies_ignored_o      (sender_replies_ignored),
    .replies_overflow_o     (sender_replies_overflow),
    .pdcs_closed_o          (sender_pdcs_closed),
    .pdcs_failed_o          (sender_pdcs_failed),
    .timeouts_o             (sender_timeouts),
    .payloads_pushed_o      (sender_payloads_pushed),
    .control_dropped_o      (sender_control_dropped),
    .headers_stalls_o       (sender_headers_stalls),
    .link_stalls_o          (sender_link_stalls),
    .paths_moved_o          (sender_paths_moved),
    .requests_sent_o        (sender_requests_sent),
    .responses_sent_o       (sender_responses_sent),
    .responses_revoked_o    (sender_responses_revoked),
    .probes_sent_o          (sender_probes_sent),
    .clears_sent_o          (sender_clears_sent),
    .credit_requests_sent_o (sender_credit_requests_sent),
    .closes_sent_o          (sender_closes_sent),
    .resends_o              (sender_resends),
    .resends_loss_o         (sender_resends_loss),
    .resends_nack_o         (sender_resends_nack),
    .resends_timeout_o      (sender_resends_timeout),
    .resends_restart_o      (sender_resends_restart),
    .resends_deferred_o     (sender_resends_deferred),
    .signals_dropped_o      (sender_signals_dropped),
    .window_decreases_o     (sender_window_decreases),
    .quick_adapts_o         (sender_quick_adapts)
  );

  uetnic_dma_reader u_resent_payload (
    .clk_i                  (clk_i),
    .rst_i                  (rst_i),
    .dma_status_valid_i     (data_read_status_valid_i && (data_read_status_i.tag[12:11] == 2'd0)),
    .dma_status_i           ({data_read_status_i.failed, data_read_status_i.tag[10:0]}),
    .dma_desc_valid_o       (resent_payload_dma_desc_valid),
    .dma_desc_o             (resent_payload_dma_desc),
    .dma_desc_ready_i       (resent_payload_dma_desc_ready),
    .dma_ram_write0_valid_i (data_ram_write0_valid_i && (data_ram_write0_i.row[10:9] == 2'd0)),
    .dma_ram_write0_i       (data_ram_write0_i),
    .dma_ram_write1_valid_i (data_ram_write1_valid_i && (data_ram_write1_i.row[10:9] == 2'd0)),
    .dma_ram_write1_i       (data_ram_write1_i),
    .fetch_valid_i          (sender_resent_fetch_valid),
    .fetch_i                (sender_resent_fetch),
    .fetch_ready_o          (resent_payload_fetch_ready),
    .done_valid_o           (resent_payload_done_valid),
    .done_o                 (resent_payload_done),
    .done_ready_i           (resent_payload_done_ready),
    .beats_valid_o          (resent_payload_beats_valid),
    .beats_o                (resent_payload_beats),
    .beats_ready_i          (resent_payload_beats_ready),
    .arriving_o             (resent_payload_arriving),
    .busy_o                 (resent_payload_busy),
    .clearing_o             (resent_payload_clearing)
  );

  uetnic_dma_reader_fresh_payload u_fresh_payload (
    .clk_i                  (clk_i),
    .rst_i                  (rst_i),
    .dma_status_valid_i     (data_read_status_valid_i && (data_read_status_i.tag[12:11] == 2'd1)),
    .dma_status_i           ({data_read_status_i.failed, data_read_status_i.tag[10:0]}),
    .dma_desc_valid_o       (fresh_payload_dma_desc_valid),
    .dma_desc_o             (fresh_payload_dma_desc),
    .dma_desc_ready_i       (fresh_payload_dma_desc_ready),
    .dma_ram_write0_valid_i (data_ram_write0_valid_i && (data_ram_write0_i.row[10:9] == 2'd1)),
    .dma_ram_write0_i       (data_ram_write0_i),
    .dma_ram_write1_valid_i (data_ram_write1_valid_i && (data_ram_write1_i.row[10:9] == 2'd1)),
    .dma_ram_write1_i       (data_ram_write1_i),
    .fetch_valid_i          (sender_fresh_fetch_valid),
    .fetch_i                (sender_fresh_fetch),
    .fetch_ready_o          (fresh_payload_fetch_ready),
    .done_valid_o           (fresh_payload_done_valid),
    .done_o                 (fresh_payload_done),
    .done_ready_i           (fresh_payload_done_ready),
    .beats_valid_o          (fresh_payload_beats_valid),
    .beats_o                (fresh_payload_beats),
    .beats_ready_i          (fresh_payload_beats_ready),
    .arriving_o             (fresh_payload_arriving),
    .busy_o                 (fresh_payload_busy),
    .clearing_o             (fresh_payload_clearing)
  );

  uetnic_dma_reader_rudi_payload u_rudi_payload (
    .clk_i                  (clk_i),
    .rst_i                  (rst_i),
    .dma_status_valid_i     (data_read_status_valid_i && (data_read_status_i.tag[12:11] == 2'd2)),
    .dma_status_i           ({data_read_status_i.failed, data_read_status_i.tag[10:0]}),
    .dma_desc_valid_o       (rudi_payload_dma_desc_valid),
    .dma_desc_o             (rudi_payload_dma_desc),
    .dma_desc_ready_i       (rudi_payload_dma_desc_ready),
    .dma_ram_write0_valid_i (data_ram_write0_valid_i && (data_ram_write0_i.row[10:9] == 2'd2)),
    .dma_ram_write0_i       (data_ram_write0_i),
    .dma_ram_write1_valid_i (data_ram_write1_valid_i && (data_ram_write1_i.row[10:9] == 2'd2)),
    .dma_ram_write1_i       (data_ram_write1_i),
    .fetch_valid_i          (responder_load_valid),
    .fetch_i                (responder_load),
    .fetch_ready_o          (rudi_payload_fetch_ready),
    .done_valid_o           (rudi_payload_done_valid),
    .done_o                 (rudi_payload_done),
    .done_ready_i           (rudi_payload_done_ready),
    .beats_valid_o          (rudi_payload_beats_valid),
    .beats_o                (rudi_payload_beats),
    .beats_ready_i          (rudi_payload_beats_ready),
    .arriving_o             (rudi_payload_arriving),
    .busy_o                 (rudi_payload_busy),
    .clearing_o             (rudi_payload_clearing)
  );

  uetnic_packet_merge u_merge (
    .clk_i                 (clk_i),
    .rst_i                 (rst_i),
    .a_departure_valid_i   (sender_departure_valid),
    .a_departure_i         (sender_departure),
    .a_departure_ready_o   (merge_a_departure_ready),
    .a_beat_valid_i        (sender_beat_valid),
    .a_beat_i              (sender_beat),
    .a_beat_ready_o        (merge_a_beat_ready),
    .b_departure_valid_i   (responder_packet_departure_valid),
    .b_departure_i         (responder_packet_departure),
    .b_departure_ready_o   (merge_b_departure_ready),
    .b_beat_valid_i        (responder_packet_beat_valid),
    .b_beat_i              (responder_packet_beat),
    .b_beat_ready_o        (merge_b_beat_ready),
    .out_departure_valid_o (merge_out_departure_valid),
    .out_departure_o       (merge_out_departure),
    .out_departure_ready_i (merge_out_departure_ready),
    .out_beat_valid_o      (merge_out_beat_valid),
    .out_beat_o            (merge_out_beat),
    .out_beat_ready_i      (merge_out_beat_ready),
    .busy_o                (merge_busy)
  );

  uetnic_raw_entry u_raw_entry (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .store_valid_i (store_valid_i),
    .store_i       (store_i),
    .working_i     (raw_working),
    .entry_o       (raw_entry_entry),
    .loading_o     (raw_entry_loading),
    .busy_o        (raw_entry_busy)
  );

  uetnic_raw_posts u_raw_posts (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .entry_i         (raw_entry_entry),
    .post_valid_i    (raw_post_valid_i),
    .post_i          (raw_post_i),
    .reported_i      (raw_send_reported),
    .fetch_valid_o   (raw_posts_fetch_valid),
    .fetch_o         (raw_posts_fetch),
    .fetch_ready_i   (raw_posts_fetch_ready),
    .pending_o       (raw_posts_pending),
    .raw_bad_posts_o (raw_posts_raw_bad_posts),
    .busy_o          (raw_posts_busy)
  );

  uetnic_dma_reader_raw_payload u_raw_payload (
    .clk_i                  (clk_i),
    .rst_i                  (rst_i),
    .dma_status_valid_i     (data_read_status_valid_i && (data_read_status_i.tag[12:11] == 2'd3)),
    .dma_status_i           ({data_read_status_i.failed, data_read_status_i.tag[10:0]}),
    .dma_desc_valid_o       (raw_payload_dma_desc_valid),
    .dma_desc_o             (raw_payload_dma_desc),
    .dma_desc_ready_i       (raw_payload_dma_desc_ready),
    .dma_ram_write0_valid_i (data_ram_write0_valid_i && (data_ram_write0_i.row[10:9] == 2'd3)),
    .dma_ram_write0_i       (data_ram_write0_i),
    .dma_ram_write1_valid_i (data_ram_write1_valid_i && (data_ram_write1_i.row[10:9] == 2'd3)),
    .dma_ram_write1_i       (data_ram_write1_i),
    .fetch_valid_i          (raw_posts_fetch_valid),
    .fetch_i                (raw_posts_fetch),
    .fetch_ready_o          (raw_payload_fetch_ready),
    .done_valid_o           (raw_payload_done_valid),
    .done_o                 (raw_payload_done),
    .done_ready_i           (raw_payload_done_ready),
    .beats_valid_o          (raw_payload_beats_valid),
    .beats_o                (raw_payload_beats),
    .beats_ready_i          (raw_payload_beats_ready),
    .arriving_o             (raw_payload_arriving),
    .busy_o                 (raw_payload_busy),
    .clearing_o             (raw_payload_clearing)
  );

  uetnic_raw_framer u_raw_framer (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .fetched_valid_i (raw_payload_done_valid),
    .fetched_i       (raw_payload_done),
    .fetched_ready_o (raw_framer_fetched_ready),
    .beat_valid_i    (raw_payload_beats_valid),
    .beat_i          (raw_payload_beats),
    .beat_ready_o    (raw_framer_beat_ready),
    .out_valid_o     (raw_framer_out_valid),
    .out_o           (raw_framer_out),
    .out_ready_i     (raw_framer_out_ready),
    .report_valid_o  (raw_framer_report_valid),
    .report_o        (raw_framer_report),
    .report_ready_i  (raw_framer_report_ready),
    .sending_o       (raw_framer_sending),
    .busy_o          (raw_framer_busy),
    .raw_sent_o      (raw_framer_raw_sent)
  );

  uetnic_raw_placer u_raw_placer (
    .clk_i             (clk_i),
    .rst_i             (rst_i),
    .entry_i           (raw_entry_entry),
    .credit_valid_i    (raw_credit_valid_i),
    .credit_i          (raw_credit_i),
    .kept_valid_i      (raw_kept_valid),
    .kept_i            (raw_kept),
    .placed_valid_i    (raw_placed_valid),
    .placed_i          (raw_placed),
    .placed_ready_o    (raw_placer_placed_ready),
    .frame_end_valid_i (receive_other_valid && receive_other.last),
    .frame_end_i       (receive_other.length),
    .placement_valid_o (raw_placer_placement_valid),
    .placement_o       (raw_placer_placement),
    .placement_ready_i (raw_placer_placement_ready),
    .report_valid_o    (raw_placer_report_valid),
    .report_o          (raw_placer_report),
    .report_ready_i    (raw_placer_report_ready),
    .pending_o         (raw_placer_pending),
    .raw_overflow_o    (raw_placer_raw_overflow),
    .busy_o            (raw_placer_busy),
    .raw_ring_full_o   (raw_placer_raw_ring_full),
    .raw_received_o    (raw_placer_raw_received)
  );

  uetnic_dma_buffer_raw_buffer u_raw_buffer (
    .clk_i                 (clk_i),
    .rst_i                 (rst_i),
    .dma_status_valid_i    (data_write_status_valid_i && (data_write_status_i.tag[12:11] == 2'd2)),
    .dma_status_i          ({data_write_status_i.failed, data_write_status_i.tag[10:0]}),
    .dma_desc_valid_o      (raw_buffer_dma_desc_valid),
    .dma_desc_o            (raw_buffer_dma_desc),
    .dma_desc_ready_i      (raw_buffer_dma_desc_ready),
    .dma_ram_read0_valid_i (data_ram_read0_valid_i && (data_ram_read0_i[10:9] == 2'd2)),
    .dma_ram_read0_i       (data_ram_read0_i),
    .dma_ram_data0_o       (raw_buffer_dma_ram_data0),
    .dma_ram_read1_valid_i (data_ram_read1_valid_i && (data_ram_read1_i[10:9] == 2'd2)),
    .dma_ram_read1_i       (data_ram_read1_i),
    .dma_ram_data1_o       (raw_buffer_dma_ram_data1),
    .beats_valid_i         (receive_other_valid),
    .beats_i               ({receive_other.last, receive_other.data}),
    .decision_valid_i      (raw_placer_placement_valid),
    .decision_i            (raw_placer_placement),
    .decision_ready_o      (raw_buffer_decision_ready),
    .kept_valid_o          (raw_buffer_kept_valid),
    .kept_o                (raw_buffer_kept),
    .done_valid_o          (raw_buffer_done_valid),
    .done_o                (raw_buffer_done),
    .done_ready_i          (raw_buffer_done_ready),
    .busy_o                (raw_buffer_busy),
    .clearing_o            (raw_buffer_clearing)
  );

  uetnic_raw_reports u_raw_reports (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .entry_i          (raw_entry_entry),
    .sent_valid_i     (raw_framer_report_valid),
    .sent_i           (raw_framer_report),
    .sent_ready_o     (raw_reports_sent_ready),
    .received_valid_i (raw_placer_report_valid),
    .received_i       (raw_placer_report),
    .received_ready_o (raw_reports_received_ready),
    .written_i        (raw_report_written),
    .note_valid_o     (raw_reports_note_valid),
    .note_o           (raw_reports_note),
    .note_ready_i     (raw_reports_note_ready),
    .send_reported_o  (raw_reports_send_reported),
    .pending_o        (raw_reports_pending),
    .busy_o           (raw_reports_busy)
  );

  uetnic_dma_scribe_raw_scribe u_raw_scribe (
    .clk_i                 (clk_i),
    .rst_i                 (rst_i),
    .dma_status_valid_i    (ctrl_write_status_valid_i && (ctrl_write_status_i.tag[12:11] == 2'd3)),
    .dma_status_i          ({ctrl_write_status_i.failed, ctrl_write_status_i.tag[10:0]}),
    .dma_desc_valid_o      (raw_scribe_dma_desc_valid),
    .dma_desc_o            (raw_scribe_dma_desc),
    .dma_desc_ready_i      (raw_scribe_dma_desc_ready),
    .dma_ram_read0_valid_i (ctrl_ram_read0_valid_i && (ctrl_ram_read0_i[10:9] == 2'd3)),
    .dma_ram_read0_i       (ctrl_ram_read0_i),
    .dma_ram_data0_o       (raw_scribe_dma_ram_data0),
    .note_valid_i          (raw_reports_note_valid),
    .note_i                (raw_reports_note),
    .note_ready_o          (raw_scribe_note_ready),
    .done_valid_o          (raw_scribe_done_valid),
    .done_o                (raw_scribe_done),
    .done_ready_i          (raw_scribe_done_ready),
    .busy_o                (raw_scribe_busy),
    .clearing_o            (raw_scribe_clearing)
  );

  uetnic_port_transmit u_transmit (
    .clk_i              (clk_i),
    .rst_i              (rst_i),
    .self_i             ({settings_i.vlan, settings_i.priority_, settings_i.mac, settings_i.udp_port,
        settings_i.ip}),
    .classes_i          ({settings_i.dscp_data, settings_i.dscp_resend, settings_i.dscp_control}),
    .departure_valid_i  (merge_out_departure_valid),
    .departure_i        (merge_out_departure),
    .departure_ready_o  (transmit_departure_ready),
    .in_valid_i         (merge_out_beat_valid),
    .in_i               (merge_out_beat),
    .in_ready_o         (transmit_in_ready),
    .store_valid_i      (store_valid_i),
    .store_i            (store_i),
    .watched_i          (watch_i.domain),
    .format_i           ({settings_i.ipv6, |settings_i.vlan, settings_i.protection == 2'd1,
        !((settings_i.protection == 2'd1) || (settings_i.protection == 2'd2))}),
    .loop_start_valid_o (transmit_loop_start_valid),
    .loop_start_o       (transmit_loop_start),
    .loop_start_ready_i (transmit_loop_start_ready),
    .loop_beat_valid_o  (transmit_loop_beat_valid),
    .loop_beat_o        (transmit_loop_beat),
    .loop_beat_ready_i  (transmit_loop_beat_ready),
    .loop_end_valid_o   (transmit_loop_end_valid),
    .loop_end_o         (transmit_loop_end),
    .loop_end_ready_i   (transmit_loop_end_ready),
    .out_valid_o        (transmit_out_valid),
    .out_o              (transmit_out),
    .out_ready_i        (transmit_out_ready),
    .key_left_o         (transmit_key_left),
    .busy_o             (transmit_busy),
    .clearing_o         (transmit_clearing),
    .loading_o          (transmit_loading),
    .tx_no_key_o        (transmit_tx_no_key),
    .tx_looped_o        (transmit_tx_looped),
    .tx_frames_o        (transmit_tx_frames)
  );

  uetnic_port_share u_share (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .uet_valid_i (transmit_out_valid),
    .uet_i       (transmit_out),
    .uet_ready_o (share_uet_ready),
    .raw_valid_i (raw_framer_out_valid),
    .raw_i       (raw_framer_out),
    .raw_ready_o (share_raw_ready),
    .out_valid_o (share_out_valid),
    .out_o       (share_out),
    .out_ready_i (share_out_ready),
    .busy_o      (share_busy)
  );

  uetnic_dma_interrupts u_interrupts (
    .clk_i                 (clk_i),
    .rst_i                 (rst_i),
    .wrote_i               ((data_write_status_valid_i && !(data_write_status_valid_i &&
        (data_write_status_i.tag[12:11] == 2'd3))) || ctrl_write_status_valid_i),
    .message0_valid_i      (interrupt_word0_valid_i),
    .message0_i            (interrupt_word0_i),
    .message1_valid_i      (interrupt_word1_valid_i),
    .message1_i            (interrupt_word1_i),
    .message2_valid_i      (interrupt_word2_valid_i),
    .message2_i            (interrupt_word2_i),
    .arm_valid_i           (interrupt_arm_valid_i),
    .arm_i                 (interrupt_arm_i),
    .dma_status_valid_i    (data_write_status_valid_i && (data_write_status_i.tag[12:11] == 2'd3)),
    .dma_status_i          ({data_write_status_i.failed, data_write_status_i.tag[10:0]}),
    .dma_desc_valid_o      (interrupts_dma_desc_valid),
    .dma_desc_o            (interrupts_dma_desc),
    .dma_desc_ready_i      (interrupts_dma_desc_ready),
    .dma_ram_read0_valid_i (data_ram_read0_valid_i && (data_ram_read0_i[10:9] == 2'd3)),
    .dma_ram_read0_i       (data_ram_read0_i),
    .dma_ram_data0_o       (interrupts_dma_ram_data0),
    .busy_o                (interrupts_busy),
    .interrupts_o          (interrupts_interrupts),
    .clearing_o            (interrupts_clearing)
  );

  uetnic_dma_errors u_dma_errors (
    .clk_i               (clk_i),
    .rst_i               (rst_i),
    .ctrl_read_failed_i  (ctrl_read_status_valid_i && ctrl_read_status_i.failed),
    .data_read_failed_i  (data_read_status_valid_i && data_read_status_i.failed),
    .ctrl_write_failed_i (ctrl_write_status_valid_i && ctrl_write_status_i.failed),
    .data_write_failed_i (data_write_status_valid_i && data_write_status_i.failed),
    .dma_read_errors_o   (dma_errors_dma_read_errors),
    .busy_o              (dma_errors_busy),
    .dma_write_errors_o  (dma_errors_dma_write_errors)
  );

  uetnic_dma_turns u_ctrl_read_desc_turns (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in0_valid_i (ctrl_reader0_valid),
    .in0_i       ({2'd0, ctrl_reader0.tag, ctrl_reader0.length, 1'b0, ctrl_reader0.ram_address[15:0],
        ctrl_reader0.host_address}),
    .in0_ready_o (ctrl_read_desc_turns_in0_ready),
    .in1_valid_i (ctrl_reader1_valid),
    .in1_i       ({2'd1, ctrl_reader1.tag, ctrl_reader1.length, 1'b1, ctrl_reader1.ram_address[15:0],
        ctrl_reader1.host_address}),
    .in1_ready_o (ctrl_read_desc_turns_in1_ready),
    .in2_valid_i (ctrl_reader2_valid),
    .in2_i       ({2'd2, ctrl_reader2.tag, ctrl_reader2.length, 1'b0, ctrl_reader2.ram_address[15:0],
        ctrl_reader2.host_address}),
    .in2_ready_o (ctrl_read_desc_turns_in2_ready),
    .out_valid_o (ctrl_read_desc_turns_out_valid),
    .out_o       (ctrl_read_desc_turns_out),
    .out_ready_i (ctrl_read_desc_turns_out_ready)
  );

  uetnic_dma_turns_ctrl_write_desc_turns u_ctrl_write_desc_turns (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in0_valid_i (ctrl_writer0_valid),
    .in0_i       ({2'd0, ctrl_writer0.tag, ctrl_writer0.length, 1'b0, ctrl_writer0.ram_address[15:0],
        ctrl_writer0.host_address}),
    .in0_ready_o (ctrl_write_desc_turns_in0_ready),
    .in1_valid_i (ctrl_writer1_valid),
    .in1_i       ({2'd1, ctrl_writer1.tag, ctrl_writer1.length, 1'b1, ctrl_writer1.ram_address[15:0],
        ctrl_writer1.host_address}),
    .in1_ready_o (ctrl_write_desc_turns_in1_ready),
    .in2_valid_i (ctrl_writer2_valid),
    .in2_i       ({2'd2, ctrl_writer2.tag, ctrl_writer2.length, 1'b0, ctrl_writer2.ram_address[15:0],
        ctrl_writer2.host_address}),
    .in2_ready_o (ctrl_write_desc_turns_in2_ready),
    .in3_valid_i (ctrl_writer3_valid),
    .in3_i       ({2'd3, ctrl_writer3.tag, ctrl_writer3.length, 1'b1, ctrl_writer3.ram_address[15:0],
        ctrl_writer3.host_address}),
    .in3_ready_o (ctrl_write_desc_turns_in3_ready),
    .out_valid_o (ctrl_write_desc_turns_out_valid),
    .out_o       (ctrl_write_desc_turns_out),
    .out_ready_i (ctrl_write_desc_turns_out_ready)
  );

  uetnic_dma_turns_ctrl_write_desc_turns u_data_read_desc_turns (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in0_valid_i (data_reader0_valid),
    .in0_i       ({2'd0, data_reader0.tag, data_reader0.length, 1'b0, data_reader0.ram_address[15:0],
        data_reader0.host_address}),
    .in0_ready_o (data_read_desc_turns_in0_ready),
    .in1_valid_i (data_reader1_valid),
    .in1_i       ({2'd1, data_reader1.tag, data_reader1.length, 1'b1, data_reader1.ram_address[15:0],
        data_reader1.host_address}),
    .in1_ready_o (data_read_desc_turns_in1_ready),
    .in2_valid_i (data_reader2_valid),
    .in2_i       ({2'd2, data_reader2.tag, data_reader2.length, 1'b0, data_reader2.ram_address[15:0],
        data_reader2.host_address}),
    .in2_ready_o (data_read_desc_turns_in2_ready),
    .in3_valid_i (data_reader3_valid),
    .in3_i       ({2'd3, data_reader3.tag, data_reader3.length, 1'b1, data_reader3.ram_address[15:0],
        data_reader3.host_address}),
    .in3_ready_o (data_read_desc_turns_in3_ready),
    .out_valid_o (data_read_desc_turns_out_valid),
    .out_o       (data_read_desc_turns_out),
    .out_ready_i (data_read_desc_turns_out_ready)
  );

  uetnic_dma_turns u_data_write_desc_turns (
    .clk_i       (clk_i),
    .rst_i       (rst_i),
    .in0_valid_i (data_writer0_valid),
    .in0_i       ({2'd0, data_writer0}),
    .in0_ready_o (data_write_desc_turns_in0_ready),
    .in1_valid_i (data_writer2_valid),
    .in1_i       ({2'd2, data_writer2.tag, data_writer2.length, 1'b0, data_writer2.ram_address[15:0],
        data_writer2.host_address}),
    .in1_ready_o (data_write_desc_turns_in1_ready),
    .in2_valid_i (data_writer3_valid),
    .in2_i       ({2'd3, data_writer3.tag, data_writer3.length, 1'b1, data_writer3.ram_address[15:0],
        data_writer3.host_address}),
    .in2_ready_o (data_write_desc_turns_in2_ready),
    .out_valid_o (data_write_desc_turns_out_valid),
    .out_o       (data_write_desc_turns_out),
    .out_ready_i (data_write_desc_turns_out_ready)
  );

  uetnic_deadline u_deadline (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .alarm_valid_i (alarm_valid_q),
    .alarm_i       (alarm_q),
    .now_i         (now_q),
    .cycle_o       (deadline_cycle),
    .near_o        (deadline_near)
  );

`ifndef SYNTHESIS
  logic tx_waited_q;
  logic ctrl_read_desc_waited_q;
  logic ctrl_write_desc_waited_q;
  logic data_read_desc_waited_q;
  logic data_write_desc_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) tx_waited_q <= 1'b0;
    else tx_waited_q <= share_out_valid && !share_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) ctrl_read_desc_waited_q <= 1'b0;
    else ctrl_read_desc_waited_q <= ctrl_read_desc_turns_out_valid && !ctrl_read_desc_turns_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) ctrl_write_desc_waited_q <= 1'b0;
    else ctrl_write_desc_waited_q <= ctrl_write_desc_turns_out_valid && !ctrl_write_desc_turns_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) data_read_desc_waited_q <= 1'b0;
    else data_read_desc_waited_q <= data_read_desc_turns_out_valid && !data_read_desc_turns_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) data_write_desc_waited_q <= 1'b0;
    else data_write_desc_waited_q <= data_write_desc_turns_out_valid && !data_write_desc_turns_out_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!tx_waited_q || share_out_valid)
        else $error("%m: tx was withdrawn before it was taken");
      assert (!ctrl_read_desc_waited_q || ctrl_read_desc_turns_out_valid)
        else $error("%m: ctrl_read_desc was withdrawn before it was taken");
      assert (!ctrl_write_desc_waited_q || ctrl_write_desc_turns_out_valid)
        else $error("%m: ctrl_write_desc was withdrawn before it was taken");
      assert (!data_read_desc_waited_q || data_read_desc_turns_out_valid)
        else $error("%m: data_read_desc was withdrawn before it was taken");
      assert (!data_write_desc_waited_q || data_write_desc_turns_out_valid)
        else $error("%m: data_write_desc was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{ctrl_ram_read1_valid_i, ctrl_ram_read1_i, ctrl_reader0, ctrl_reader1, ctrl_writer0,
      ctrl_writer1, ctrl_reader2, ctrl_writer2, data_reader0, data_reader1, data_reader2,
      rudi_payload_arriving, data_reader3, raw_payload_arriving, data_writer2, ctrl_writer3, raw_scribe_done,
      data_writer3};

endmodule
