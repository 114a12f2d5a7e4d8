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
  input  logic                         ctrl_read_status_valid_i,
  input  uetnic_pkg::status_w14_t      ctrl_read_status_i,
  input  logic                         ctrl_write_status_valid_i,
  input  uetnic_pkg::status_w14_t      ctrl_write_status_i,
  input  logic                         ctrl_ram_write0_valid_i,
  input  uetnic_pkg::ram_write_t       ctrl_ram_write0_i,
  input  logic                         ctrl_ram_read0_valid_i,
  input  logic [9:0]                   ctrl_ram_read0_i,
  input  logic                         ctrl_ram_write1_valid_i,
  input  uetnic_pkg::ram_write_t       ctrl_ram_write1_i,
  input  logic                         ctrl_ram_read1_valid_i,
  input  logic [9:0]                   ctrl_ram_read1_i,
  input  logic                         data_read_status_valid_i,
  input  uetnic_pkg::status_w14_t      data_read_status_i,
  input  logic                         data_write_status_valid_i,
  input  uetnic_pkg::status_w14_t      data_write_status_i,
  input  logic                         data_ram_write0_valid_i,
  input  uetnic_pkg::ram_write_t       data_ram_write0_i,
  input  logic                         data_ram_read0_valid_i,
  input  logic [9:0]                   data_ram_read0_i,
  input  logic                         data_ram_write1_valid_i,
  input  uetnic_pkg::ram_write_t       data_ram_write1_i,
  input  logic                         data_ram_read1_valid_i,
  input  logic [9:0]                   data_ram_read1_i,
  input  logic                         rx_valid_i,
  input  uetnic_pkg::frame_t           rx_i,
  output logic                         tx_valid_o,
  output uetnic_pkg::frame_t           tx_o,
  input  logic                         tx_ready_i,
  output logic                         ctrl_read_desc_valid_o,
  output uetnic_pkg::descriptor_w110_t ctrl_read_desc_o,
  input  logic                         ctrl_read_desc_ready_i,
  output logic                         ctrl_write_desc_valid_o,
  output uetnic_pkg::descriptor_w110_t ctrl_write_desc_o,
  input  logic                         ctrl_write_desc_ready_i,
  output logic [127:0]                 ctrl_ram_data0_o,
  output logic [127:0]                 ctrl_ram_data1_o,
  output logic                         data_read_desc_valid_o,
  output uetnic_pkg::descriptor_w110_t data_read_desc_o,
  input  logic                         data_read_desc_ready_i,
  output logic                         data_write_desc_valid_o,
  output uetnic_pkg::descriptor_w110_t data_write_desc_o,
  input  logic                         data_write_desc_ready_i,
  output logic [511:0]                 data_ram_data0_o,
  output logic [511:0]                 data_ram_data1_o,
  output logic [47:0]                  deadline_o,
  output logic                         alarm_near_o,
  output logic                         key_miss_valid_o,
  output logic [95:0]                  key_miss_o,
  output logic                         busy_o,
  output logic                         rx_frames_o,
  output logic                         rx_bad_fcs_o,
  output logic                         rx_foreign_o,
  output logic                         rx_malformed_o,
  output logic                         rx_overflow_o,
  output logic                         rx_key_miss_o,
  output logic                         clearing_o,
  output logic                         loading_o,
  output logic                         rx_bad_crc_o,
  output logic                         rx_bad_icv_o,
  output logic                         rx_trimmed_o,
  output logic                         rx_unsupported_o,
  output logic                         pdcs_accepted_o,
  output logic                         rx_bad_pdc_o,
  output logic                         rx_no_buffer_o,
  output logic                         pdcs_released_o,
  output logic                         pdcs_expired_o,
  output logic                         requests_received_o,
  output logic                         requests_refused_o,
  output logic                         rx_duplicates_o,
  output logic                         rx_out_of_window_o,
  output logic                         answers_dropped_o,
  output logic                         acks_sent_o,
  output logic                         nacks_sent_o,
  output logic                         closes_asked_o,
  output logic                         bad_doorbells_o,
  output logic                         bad_slots_o,
  output logic                         work_fetched_o,
  output logic                         completions_o,
  output logic                         error_completions_o,
  output logic                         pdcs_opened_o,
  output logic                         work_waited_o,
  output logic                         acks_received_o,
  output logic                         nacks_received_o,
  output logic                         pdcs_reopened_o,
  output logic                         replies_ignored_o,
  output logic                         replies_overflow_o,
  output logic                         pdcs_failed_o,
  output logic                         pdcs_closed_o,
  output logic                         timeouts_o,
  output logic                         control_dropped_o,
  output logic                         requests_sent_o,
  output logic                         probes_sent_o,
  output logic                         clears_sent_o,
  output logic                         closes_sent_o,
  output logic                         resends_o,
  output logic                         resends_loss_o,
  output logic                         resends_nack_o,
  output logic                         resends_timeout_o,
  output logic                         resends_restart_o,
  output logic                         tx_no_key_o,
  output logic                         tx_frames_o,
  output logic                         dma_read_errors_o,
  output logic                         dma_write_errors_o
);

  logic [55:0]                    now_q;
  logic [9:0]                     sender_freed;
  logic                           sender_freed_valid;
  logic [9:0]                     receiver_freed;
  logic                           receiver_freed_valid;
  logic                           pdcs_receiver_pdc_valid;
  logic [9:0]                     pdcs_receiver_pdc;
  logic                           receiver_pdc_ready;
  logic                           pdcs_sender_pdc_valid;
  logic [9:0]                     pdcs_sender_pdc;
  logic                           pdcs_sender_pdc_ready;
  logic                           work_waits;
  logic                           receive_out_valid;
  uetnic_pkg::beat_t              receive_out;
  logic                           receive_arrival_valid;
  uetnic_pkg::arrival_t           receive_arrival;
  logic                           receive_miss_valid;
  logic [95:0]                    receive_miss;
  logic                           kept;
  logic                           kept_valid;
  uetnic_pkg::placed_pending_t    placed;
  logic                           placed_valid;
  logic                           placed_ready;
  logic                           receiver_placed_ready;
  logic                           receiver_free_pdc_ready;
  logic                           receiver_placement_valid;
  uetnic_pkg::placement_pending_t receiver_placement;
  logic                           receiver_placement_ready;
  logic                           receiver_answer_valid;
  uetnic_pkg::short_t             receiver_answer;
  logic                           receiver_answer_ready;
  logic                           receiver_reply_valid;
  uetnic_pkg::reply_t             receiver_reply;
  logic                           receiver_freed_pdc_valid;
  logic [9:0]                     receiver_freed_pdc;
  logic                           receiver_peer_waits;
  logic                           receiver_alarm_valid;
  logic [55:0]                    receiver_alarm;
  uetnic_pkg::descriptor_t        data_writer;
  logic                           data_writer_valid;
  logic                           data_writer_ready;
  logic [511:0]                   data_writer_data0;
  logic [511:0]                   data_writer_data1;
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
  uetnic_pkg::completion_t        completion;
  logic                           completion_valid;
  logic                           completion_ready;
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
  uetnic_pkg::descriptor_t        ctrl_writer;
  logic                           ctrl_writer_valid;
  logic                           ctrl_writer_ready;
  logic [127:0]                   ctrl_writer_data0;
  logic [127:0]                   ctrl_writer_data1;
  logic                           rings_completion_dma_desc_valid;
  uetnic_pkg::descriptor_t        rings_completion_dma_desc;
  logic                           rings_completion_dma_desc_ready;
  logic [127:0]                   rings_completion_dma_ram_data0;
  logic [127:0]                   rings_completion_dma_ram_data1;
  logic                           rings_completion_ready;
  logic                           rings_work_valid;
  uetnic_pkg::work_t              rings_work;
  logic                           rings_work_ready;
  logic                           sender_work_ready;
  logic                           sender_free_pdc_ready;
  logic                           sender_answer_ready;
  logic                           sender_fresh_ready;
  logic                           sender_fresh_beat_ready;
  logic                           sender_resent_ready;
  logic                           sender_resent_beat_ready;
  logic                           sender_fresh_fetch_valid;
  uetnic_pkg::fetch_packet_t      sender_fresh_fetch;
  logic                           sender_fresh_fetch_ready;
  logic                           sender_resent_fetch_valid;
  uetnic_pkg::fetch_packet_t      sender_resent_fetch;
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
  logic                           sender_freed_pdc_valid;
  logic [9:0]                     sender_freed_pdc;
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
  logic                           transmit_departure_ready;
  logic                           transmit_in_ready;
  logic                           transmit_out_valid;
  uetnic_pkg::frame_t             transmit_out;
  logic                           transmit_out_ready;
  logic                           tx_waited_q;
  logic                           ctrl_read_desc_valid;
  uetnic_pkg::descriptor_w110_t   ctrl_read_desc;
  logic                           ctrl_read_desc_ready;
  logic                           ctrl_read_desc_waited_q;
  logic                           ctrl_write_desc_valid;
  uetnic_pkg::descriptor_w110_t   ctrl_write_desc;
  logic                           ctrl_write_desc_ready;
  logic                           ctrl_write_desc_waited_q;
  logic                           data_read_desc_valid;
  uetnic_pkg::descriptor_w110_t   data_read_desc;
  logic                           data_read_desc_ready;
  logic                           data_read_desc_waited_q;
  logic                           data_write_desc_valid;
  uetnic_pkg::descriptor_w110_t   data_write_desc;
  logic                           data_write_desc_ready;
  logic                           data_write_desc_waited_q;
  logic [55:0]                    alarm_q;
  logic                           alarm_valid_q;
  logic [47:0]                    deadline_cycle;
  logic                           deadline_near;
  logic                           pdcs_busy;
  logic                           receive_busy;
  logic                           receive_rx_frames;
  logic                           receive_rx_bad_fcs;
  logic                           receive_rx_foreign;
  logic                           receive_rx_malformed;
  logic                           receive_rx_overflow;
  logic                           receive_rx_key_miss;
  logic                           receive_clearing;
  logic                           receive_loading;
  logic                           receive_rx_bad_crc;
  logic                           receive_rx_bad_icv;
  logic                           receiver_rx_trimmed;
  logic                           receiver_rx_unsupported;
  logic                           receiver_clearing;
  logic                           receiver_busy;
  logic                           receiver_pdcs_accepted;
  logic                           receiver_rx_bad_pdc;
  logic                           receiver_rx_no_buffer;
  logic                           receiver_pdcs_released;
  logic                           receiver_pdcs_expired;
  logic                           receiver_requests_received;
  logic                           receiver_requests_refused;
  logic                           receiver_rx_duplicates;
  logic                           receiver_rx_out_of_window;
  logic                           receiver_loading;
  logic                           receiver_answers_dropped;
  logic                           receiver_acks_sent;
  logic                           receiver_nacks_sent;
  logic                           receiver_closes_asked;
  logic                           receive_buffer_busy;
  logic                           receive_buffer_clearing;
  logic                           rings_busy;
  logic                           rings_loading;
  logic                           rings_clearing;
  logic                           rings_bad_doorbells;
  logic                           rings_bad_slots;
  logic                           rings_work_fetched;
  logic                           rings_completions;
  logic                           rings_error_completions;
  logic                           sender_busy;
  logic                           sender_loading;
  logic                           sender_pdcs_opened;
  logic                           sender_work_waited;
  logic                           sender_clearing;
  logic                           sender_acks_received;
  logic                           sender_nacks_received;
  logic                           sender_pdcs_reopened;
  logic                           sender_replies_ignored;
  logic                           sender_replies_overflow;
  logic                           sender_pdcs_failed;
  logic                           sender_pdcs_closed;
  logic                           sender_timeouts;
  logic                           sender_control_dropped;
  logic                           sender_requests_sent;
  logic                           sender_probes_sent;
  logic                           sender_clears_sent;
  logic                           sender_closes_sent;
  logic                           sender_resends;
  logic                           sender_resends_loss;
  logic                           sender_resends_nack;
  logic                           sender_resends_timeout;
  logic                           sender_resends_restart;
  logic                           resent_payload_busy;
  logic                           resent_payload_clearing;
  logic                           fresh_payload_busy;
  logic                           fresh_payload_clearing;
  logic                           transmit_busy;
  logic                           transmit_tx_no_key;
  logic                           transmit_clearing;
  logic                           transmit_loading;
  logic                           transmit_tx_frames;
  logic                           dma_errors_dma_read_errors;
  logic                           dma_errors_busy;
  logic                           dma_errors_dma_write_errors;
  logic                           busy_tap_q;
  logic                           clearing_tap_q;
  logic                           loading_tap_q;

  always_ff @(posedge clk_i) begin
    now_q <= time_i;
  end

  assign sender_freed                    = sender_freed_pdc;
  assign sender_freed_valid              = sender_freed_pdc_valid;
  assign receiver_freed                  = receiver_freed_pdc;
  assign receiver_freed_valid            = receiver_freed_pdc_valid;
  assign receiver_pdc_ready              = receiver_free_pdc_ready;
  assign pdcs_sender_pdc_ready           = sender_free_pdc_ready;
  assign work_waits                      = sender_work_waits;
  assign kept                            = receive_buffer_kept;
  assign kept_valid                      = receive_buffer_kept_valid;
  assign placed                          = receive_buffer_done;
  assign placed_valid                    = receive_buffer_done_valid;
  assign placed_ready                    = receiver_placed_ready;
  assign receiver_placement_ready        = receive_buffer_decision_ready;
  assign receiver_answer_ready           = sender_answer_ready;
  assign data_writer                     = receive_buffer_dma_desc;
  assign data_writer_valid               = receive_buffer_dma_desc_valid;
  assign data_writer_ready               = data_write_desc_ready;
  assign data_writer_data0               = receive_buffer_dma_ram_data0;
  assign data_writer_data1               = receive_buffer_dma_ram_data1;
  assign receive_buffer_dma_desc_ready   = data_writer_ready;
  assign receive_buffer_done_ready       = placed_ready;
  assign completion                      = sender_completion;
  assign completion_valid                = sender_completion_valid;
  assign completion_ready                = rings_completion_ready;
  assign fresh                           = fresh_payload_done;
  assign fresh_valid                     = fresh_payload_done_valid;
  assign fresh_ready                     = sender_fresh_ready;
  assign fresh_beat                      = fresh_payload_beats;
  assign fresh_beat_valid                = fresh_payload_beats_valid;
  assign fresh_beat_ready                = sender_fresh_beat_ready;
  assign fresh_arriving                  = fresh_payload_arriving;
  assign resent                          = resent_payload_done;
  assign resent_valid                    = resent_payload_done_valid;
  assign resent_ready                    = sender_resent_ready;
  assign resent_beat                     = resent_payload_beats;
  assign resent_beat_valid               = resent_payload_beats_valid;
  assign resent_beat_ready               = sender_resent_beat_ready;
  assign resent_arriving                 = resent_payload_arriving;
  assign ctrl_reader0                    = rings_slot_dma_desc;
  assign ctrl_reader0_valid              = rings_slot_dma_desc_valid;
  assign ctrl_reader0_ready              = ctrl_read_desc_ready;
  assign rings_slot_dma_desc_ready       = ctrl_reader0_ready;
  assign ctrl_reader1                    = rings_ring_dma_desc;
  assign ctrl_reader1_valid              = rings_ring_dma_desc_valid;
  assign ctrl_reader1_ready              = ctrl_read_desc_ready && !ctrl_reader0_valid;
  assign rings_ring_dma_desc_ready       = ctrl_reader1_ready;
  assign ctrl_writer                     = rings_completion_dma_desc;
  assign ctrl_writer_valid               = rings_completion_dma_desc_valid;
  assign ctrl_writer_ready               = ctrl_write_desc_ready;
  assign ctrl_writer_data0               = rings_completion_dma_ram_data0;
  assign ctrl_writer_data1               = rings_completion_dma_ram_data1;
  assign rings_completion_dma_desc_ready = ctrl_writer_ready;
  assign rings_work_ready                = sender_work_ready;
  assign sender_fresh_fetch_ready        = fresh_payload_fetch_ready;
  assign sender_resent_fetch_ready       = resent_payload_fetch_ready;
  assign sender_departure_ready          = transmit_departure_ready;
  assign sender_beat_ready               = transmit_in_ready;
  assign sender_completion_ready         = completion_ready;
  assign data_reader0                    = resent_payload_dma_desc;
  assign data_reader0_valid              = resent_payload_dma_desc_valid;
  assign data_reader0_ready              = data_read_desc_ready;
  assign resent_payload_dma_desc_ready   = data_reader0_ready;
  assign resent_payload_done_ready       = resent_ready;
  assign resent_payload_beats_ready      = resent_beat_ready;
  assign data_reader1                    = fresh_payload_dma_desc;
  assign data_reader1_valid              = fresh_payload_dma_desc_valid;
  assign data_reader1_ready              = data_read_desc_ready && !data_reader0_valid;
  assign fresh_payload_dma_desc_ready    = data_reader1_ready;
  assign fresh_payload_done_ready        = fresh_ready;
  assign fresh_payload_beats_ready       = fresh_beat_ready;
  assign transmit_out_ready              = tx_ready_i;
  assign tx_valid_o                      = transmit_out_valid;
  assign tx_o                            = transmit_out;

  always_ff @(posedge clk_i) begin
    if (rst_i) tx_waited_q <= 1'b0;
    else tx_waited_q <= transmit_out_valid && !transmit_out_ready;
  end

  assign ctrl_read_desc_valid        = ctrl_reader1_valid || ctrl_reader0_valid;
  assign ctrl_read_desc.tag          = ctrl_reader0_valid ? {1'b0, ctrl_reader0.tag} : {1'b1,
      ctrl_reader1.tag};
  assign ctrl_read_desc.length       = ctrl_reader0_valid ? ctrl_reader0.length : ctrl_reader1.length;
  assign ctrl_read_desc.ram_address  = ctrl_reader0_valid ? ctrl_reader0.ram_address :
      ctrl_reader1.ram_address;
  assign ctrl_read_desc.host_address = ctrl_reader0_valid ? ctrl_reader0.host_address :
      ctrl_reader1.host_address;
  assign ctrl_read_desc_ready        = ctrl_read_desc_ready_i;
  assign ctrl_read_desc_valid_o      = ctrl_read_desc_valid;
  assign ctrl_read_desc_o            = ctrl_read_desc;

  always_ff @(posedge clk_i) begin
    if (rst_i) ctrl_read_desc_waited_q <= 1'b0;
    else ctrl_read_desc_waited_q <= ctrl_read_desc_valid && !ctrl_read_desc_ready;
  end

  assign ctrl_write_desc_valid        = ctrl_writer_valid;
  assign ctrl_write_desc.tag          = {1'b0, ctrl_writer.tag};
  assign ctrl_write_desc.length       = ctrl_writer.length;
  assign ctrl_write_desc.ram_address  = ctrl_writer.ram_address;
  assign ctrl_write_desc.host_address = ctrl_writer.host_address;
  assign ctrl_write_desc_ready        = ctrl_write_desc_ready_i;
  assign ctrl_write_desc_valid_o      = ctrl_write_desc_valid;
  assign ctrl_write_desc_o            = ctrl_write_desc;

  always_ff @(posedge clk_i) begin
    if (rst_i) ctrl_write_desc_waited_q <= 1'b0;
    else ctrl_write_desc_waited_q <= ctrl_write_desc_valid && !ctrl_write_desc_ready;
  end

  assign ctrl_ram_data0_o            = ctrl_writer_data0;
  assign ctrl_ram_data1_o            = ctrl_writer_data1;
  assign data_read_desc_valid        = data_reader1_valid || data_reader0_valid;
  assign data_read_desc.tag          = data_reader0_valid ? {1'b0, data_reader0.tag} : {1'b1,
      data_reader1.tag};
  assign data_read_desc.length       = data_reader0_valid ? data_reader0.length : data_reader1.length;
  assign data_read_desc.ram_address  = data_reader0_valid ? data_reader0.ram_address :
      data_reader1.ram_address;
  assign data_read_desc.host_address = data_reader0_valid ? data_reader0.host_address :
      data_reader1.host_address;
  assign data_read_desc_ready        = data_read_desc_ready_i;
  assign data_read_desc_valid_o      = data_read_desc_valid;
  assign data_read_desc_o            = data_read_desc;

  always_ff @(posedge clk_i) begin
    if (rst_i) data_read_desc_waited_q <= 1'b0;
    else data_read_desc_waited_q <= data_read_desc_valid && !data_read_desc_ready;
  end

  assign data_write_desc_valid        = data_writer_valid;
  assign data_write_desc.tag          = {1'b0, data_writer.tag};
  assign data_write_desc.length       = data_writer.length;
  assign data_write_desc.ram_address  = data_writer.ram_address;
  assign data_write_desc.host_address = data_writer.host_address;
  assign data_write_desc_ready        = data_write_desc_ready_i;
  assign data_write_desc_valid_o      = data_write_desc_valid;
  assign data_write_desc_o            = data_write_desc;

  always_ff @(posedge clk_i) begin
    if (rst_i) data_write_desc_waited_q <= 1'b0;
    else data_write_desc_waited_q <= data_write_desc_valid && !data_write_desc_ready;
  end

  assign data_ram_data0_o = data_writer_data0;
  assign data_ram_data1_o = data_writer_data1;

  always_ff @(posedge clk_i) begin
    if (sender_alarm_valid || receiver_alarm_valid) alarm_q <= (sender_alarm_valid && (!receiver_alarm_valid
        || (sender_alarm < receiver_alarm))) ? sender_alarm : receiver_alarm;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) alarm_valid_q <= 1'b0;
    else alarm_valid_q <= sender_alarm_valid || receiver_alarm_valid;
  end

  assign deadline_o       = deadline_cycle;
  assign alarm_near_o     = deadline_near;
  assign key_miss_valid_o = receive_miss_valid;
  assign key_miss_o       = receive_miss;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= pdcs_busy || receive_busy || receiver_busy || receive_buffer_busy || rings_busy ||
        sender_busy || resent_payload_busy || fresh_payload_busy || transmit_busy || dma_errors_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= receive_clearing || receiver_clearing || receive_buffer_clearing || rings_clearing
        || sender_clearing || resent_payload_clearing || fresh_payload_clearing || transmit_clearing;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) loading_tap_q <= 1'b0;
    else loading_tap_q <= receive_loading || receiver_loading || rings_loading || sender_loading ||
        transmit_loading;
  end

  assign busy_o              = busy_tap_q;
  assign rx_frames_o         = receive_rx_frames;
  assign rx_bad_fcs_o        = receive_rx_bad_fcs;
  assign rx_foreign_o        = receive_rx_foreign;
  assign rx_malformed_o      = receive_rx_malformed;
  assign rx_overflow_o       = receive_rx_overflow;
  assign rx_key_miss_o       = receive_rx_key_miss;
  assign clearing_o          = clearing_tap_q;
  assign loading_o           = loading_tap_q;
  assign rx_bad_crc_o        = receive_rx_bad_crc;
  assign rx_bad_icv_o        = receive_rx_bad_icv;
  assign rx_trimmed_o        = receiver_rx_trimmed;
  assign rx_unsupported_o    = receiver_rx_unsupported;
  assign pdcs_accepted_o     = receiver_pdcs_accepted;
  assign rx_bad_pdc_o        = receiver_rx_bad_pdc;
  assign rx_no_buffer_o      = receiver_rx_no_buffer;
  assign pdcs_released_o     = receiver_pdcs_released;
  assign pdcs_expired_o      = receiver_pdcs_expired;
  assign requests_received_o = receiver_requests_received;
  assign requests_refused_o  = receiver_requests_refused;
  assign rx_duplicates_o     = receiver_rx_duplicates;
  assign rx_out_of_window_o  = receiver_rx_out_of_window;
  assign answers_dropped_o   = receiver_answers_dropped;
  assign acks_sent_o         = receiver_acks_sent;
  assign nacks_sent_o        = receiver_nacks_sent;
  assign closes_asked_o      = receiver_closes_asked;
  assign bad_doorbells_o     = rings_bad_doorbells;
  assign bad_slots_o         = rings_bad_slots;
  assign work_fetched_o      = rings_work_fetched;
  assign completions_o       = rings_completions;
  assign error_completions_o = rings_error_completions;
  assign pdcs_opened_o       = sender_pdcs_opened;
  assign work_waited_o       = sender_work_waited;
  assign acks_received_o     = sender_acks_received;
  assign nacks_received_o    = sender_nacks_received;
  assign pdcs_reopened_o     = sender_pdcs_reopened;
  assign replies_ignored_o   = sender_replies_ignored;
  assign replies_overflow_o  = sender_replies_overflow;
  assign pdcs_failed_o       = sender_pdcs_failed;
  assign pdcs_closed_o       = sender_pdcs_closed;
  assign timeouts_o          = sender_timeouts;
  assign control_dropped_o   = sender_control_dropped;
  assign requests_sent_o     = sender_requests_sent;
  assign probes_sent_o       = sender_probes_sent;
  assign clears_sent_o       = sender_clears_sent;
  assign closes_sent_o       = sender_closes_sent;
  assign resends_o           = sender_resends;
  assign resends_loss_o      = sender_resends_loss;
  assign resends_nack_o      = sender_resends_nack;
  assign resends_timeout_o   = sender_resends_timeout;
  assign resends_restart_o   = sender_resends_restart;
  assign tx_no_key_o         = transmit_tx_no_key;
  assign tx_frames_o         = transmit_tx_frames;
  assign dma_read_errors_o   = dma_errors_dma_read_errors;
  assign dma_write_errors_o  = dma_errors_dma_write_errors;

  uetnic_pdc_dealer u_pdcs (
    .clk_i                  (clk_i),
    .rst_i                  (rst_i),
    .sender_freed_valid_i   (sender_freed_valid),
    .sender_freed_i         (sender_freed),
    .receiver_freed_valid_i (receiver_freed_valid),
    .receiver_freed_i       (receiver_freed),
    .receiver_pdc_valid_o   (pdcs_receiver_pdc_valid),
    .receiver_pdc_o         (pdcs_receiver_pdc),
    .receiver_pdc_ready_i   (receiver_pdc_ready),
    .sender_pdc_valid_o     (pdcs_sender_pdc_valid),
    .sender_pdc_o           (pdcs_sender_pdc),
    .sender_pdc_ready_i     (pdcs_sender_pdc_ready),
    .busy_o                 (pdcs_busy)
  );

  uetnic_port_receive u_receive (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .self_i          ({settings_i.vlan, settings_i.priority_, settings_i.mac, settings_i.udp_port,
        settings_i.ip}),
    .trim_i          ({settings_i.dscp_trimmed, settings_i.dscp_trimmed_last}),
    .in_valid_i      (rx_valid_i),
    .in_i            (rx_i),
    .store_valid_i   (store_valid_i),
    .store_i         (store_i),
    .format_i        ({settings_i.ipv6, |settings_i.vlan, settings_i.protection == 2'd1,
        !((settings_i.protection == 2'd1) || (settings_i.protection == 2'd2))}),
    .enable_i        (settings_i.enable),
    .out_valid_o     (receive_out_valid),
    .out_o           (receive_out),
    .arrival_valid_o (receive_arrival_valid),
    .arrival_o       (receive_arrival),
    .miss_valid_o    (receive_miss_valid),
    .miss_o          (receive_miss),
    .busy_o          (receive_busy),
    .rx_frames_o     (receive_rx_frames),
    .rx_bad_fcs_o    (receive_rx_bad_fcs),
    .rx_foreign_o    (receive_rx_foreign),
    .rx_malformed_o  (receive_rx_malformed),
    .rx_overflow_o   (receive_rx_overflow),
    .rx_key_miss_o   (receive_rx_key_miss),
    .clearing_o      (receive_clearing),
    .loading_o       (receive_loading),
    .rx_bad_crc_o    (receive_rx_bad_crc),
    .rx_bad_icv_o    (receive_rx_bad_icv)
  );

  uetnic_pds_receiver u_receiver (
    .clk_i               (clk_i),
    .rst_i               (rst_i),
    .settings_i          (settings_i),
    .now_i               (now_q),
    .store_valid_i       (store_valid_i),
    .store_i             (store_i),
    .kept_valid_i        (kept_valid),
    .kept_i              (kept),
    .beat_valid_i        (receive_out_valid),
    .beat_i              (receive_out),
    .arrival_valid_i     (receive_arrival_valid),
    .arrival_i           (receive_arrival),
    .placed_valid_i      (placed_valid),
    .placed_i            (placed),
    .placed_ready_o      (receiver_placed_ready),
    .free_pdc_valid_i    (pdcs_receiver_pdc_valid),
    .free_pdc_i          (pdcs_receiver_pdc),
    .free_pdc_ready_o    (receiver_free_pdc_ready),
    .placement_valid_o   (receiver_placement_valid),
    .placement_o         (receiver_placement),
    .placement_ready_i   (receiver_placement_ready),
    .work_waits_i        (work_waits),
    .answer_valid_o      (receiver_answer_valid),
    .answer_o            (receiver_answer),
    .answer_ready_i      (receiver_answer_ready),
    .reply_valid_o       (receiver_reply_valid),
    .reply_o             (receiver_reply),
    .freed_pdc_valid_o   (receiver_freed_pdc_valid),
    .freed_pdc_o         (receiver_freed_pdc),
    .peer_waits_o        (receiver_peer_waits),
    .alarm_valid_o       (receiver_alarm_valid),
    .alarm_o             (receiver_alarm),
    .rx_trimmed_o        (receiver_rx_trimmed),
    .rx_unsupported_o    (receiver_rx_unsupported),
    .clearing_o          (receiver_clearing),
    .busy_o              (receiver_busy),
    .pdcs_accepted_o     (receiver_pdcs_accepted),
    .rx_bad_pdc_o        (receiver_rx_bad_pdc),
    .rx_no_buffer_o      (receiver_rx_no_buffer),
    .pdcs_released_o     (receiver_pdcs_released),
    .pdcs_expired_o      (receiver_pdcs_expired),
    .requests_received_o (receiver_requests_received),
    .requests_refused_o  (receiver_requests_refused),
    .rx_duplicates_o     (receiver_rx_duplicates),
    .rx_out_of_window_o  (receiver_rx_out_of_window),
    .loading_o           (receiver_loading),
    .answers_dropped_o   (receiver_answers_dropped),
    .acks_sent_o         (receiver_acks_sent),
    .nacks_sent_o        (receiver_nacks_sent),
    .closes_asked_o      (receiver_closes_asked)
  );

  uetnic_dma_buffer u_receive_buffer (
    .clk_i                 (clk_i),
    .rst_i                 (rst_i),
    .dma_status_valid_i    (data_write_status_valid_i && (data_write_status_i.tag[12] == 1'b0)),
    .dma_status_i          ({data_write_status_i.failed, data_write_status_i.tag[11:0]}),
    .dma_desc_valid_o      (receive_buffer_dma_desc_valid),
    .dma_desc_o            (receive_buffer_dma_desc),
    .dma_desc_ready_i      (receive_buffer_dma_desc_ready),
    .dma_ram_read0_valid_i (data_ram_read0_valid_i),
    .dma_ram_read0_i       (data_ram_read0_i),
    .dma_ram_data0_o       (receive_buffer_dma_ram_data0),
    .dma_ram_read1_valid_i (data_ram_read1_valid_i),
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

  uetnic_rings u_rings (
    .clk_i                            (clk_i),
    .rst_i                            (rst_i),
    .slot_dma_status_valid_i          (ctrl_read_status_valid_i && (ctrl_read_status_i.tag[12] == 1'b0)),
    .slot_dma_status_i                ({ctrl_read_status_i.failed, ctrl_read_status_i.tag[11:0]}),
    .slot_dma_desc_valid_o            (rings_slot_dma_desc_valid),
    .slot_dma_desc_o                  (rings_slot_dma_desc),
    .slot_dma_desc_ready_i            (rings_slot_dma_desc_ready),
    .slot_dma_ram_write0_valid_i      (ctrl_ram_write0_valid_i && (ctrl_ram_write0_i.select == 1'b0)),
    .slot_dma_ram_write0_i            (ctrl_ram_write0_i),
    .slot_dma_ram_write1_valid_i      (ctrl_ram_write1_valid_i && (ctrl_ram_write1_i.select == 1'b0)),
    .slot_dma_ram_write1_i            (ctrl_ram_write1_i),
    .ring_dma_status_valid_i          (ctrl_read_status_valid_i && (ctrl_read_status_i.tag[12] == 1'b1)),
    .ring_dma_status_i                ({ctrl_read_status_i.failed, ctrl_read_status_i.tag[11:0]}),
    .ring_dma_desc_valid_o            (rings_ring_dma_desc_valid),
    .ring_dma_desc_o                  (rings_ring_dma_desc),
    .ring_dma_desc_ready_i            (rings_ring_dma_desc_ready),
    .ring_dma_ram_write0_valid_i      (ctrl_ram_write0_valid_i && (ctrl_ram_write0_i.select == 1'b1)),
    .ring_dma_ram_write0_i            (ctrl_ram_write0_i),
    .ring_dma_ram_write1_valid_i      (ctrl_ram_write1_valid_i && (ctrl_ram_write1_i.select == 1'b1)),
    .ring_dma_ram_write1_i            (ctrl_ram_write1_i),
    .completion_dma_status_valid_i    (ctrl_write_status_valid_i && (ctrl_write_status_i.tag[12] == 1'b0)),
    .completion_dma_status_i          ({ctrl_write_status_i.failed, ctrl_write_status_i.tag[11:0]}),
    .completion_dma_desc_valid_o      (rings_completion_dma_desc_valid),
    .completion_dma_desc_o            (rings_completion_dma_desc),
    .completion_dma_desc_ready_i      (rings_completion_dma_desc_ready),
    .completion_dma_ram_read0_valid_i (ctrl_ram_read0_valid_i),
    .completion_dma_ram_read0_i       (ctrl_ram_read0_i),
    .completion_dma_ram_data0_o       (rings_completion_dma_ram_data0),
    .completion_dma_ram_read1_valid_i (ctrl_ram_read1_valid_i),
    .completion_dma_ram_read1_i       (ctrl_ram_read1_i),
    .completion_dma_ram_data1_o       (rings_completion_dma_ram_data1),
    .enable_i                         (settings_i.enable),
    .store_valid_i                    (store_valid_i),
    .store_i                          (store_i),
    .doorbell_valid_i                 (doorbell_valid_i),
    .doorbell_i                       (doorbell_i),
    .completion_valid_i               (completion_valid),
    .completion_i                     (completion),
    .completion_ready_o               (rings_completion_ready),
    .work_valid_o                     (rings_work_valid),
    .work_o                           (rings_work),
    .work_ready_i                     (rings_work_ready),
    .busy_o                           (rings_busy),
    .loading_o                        (rings_loading),
    .clearing_o                       (rings_clearing),
    .bad_doorbells_o                  (rings_bad_doorbells),
    .bad_slots_o                      (rings_bad_slots),
    .work_fetched_o                   (rings_work_fetched),
    .completions_o                    (rings_completions),
    .error_completions_o              (rings_error_completions)
  );

  uetnic_sender u_sender (
    .clk_i                (clk_i),
    .rst_i                (rst_i),
    .now_i                (now_q),
    .settings_i           (settings_i),
    .store_valid_i        (store_valid_i),
    .store_i              (store_i),
    .work_valid_i         (rings_work_valid),
    .work_i               (rings_work),
    .work_ready_o         (sender_work_ready),
    .free_pdc_valid_i     (pdcs_sender_pdc_valid),
    .free_pdc_i           (pdcs_sender_pdc),
    .free_pdc_ready_o     (sender_free_pdc_ready),
    .peer_waits_i         (receiver_peer_waits),
    .reply_valid_i        (receiver_reply_valid),
    .reply_i              (receiver_reply),
    .answer_valid_i       (receiver_answer_valid),
    .answer_i             (receiver_answer),
    .answer_ready_o       (sender_answer_ready),
    .fresh_valid_i        (fresh_valid),
    .fresh_i              (fresh),
    .fresh_ready_o        (sender_fresh_ready),
    .fresh_beat_valid_i   (fresh_beat_valid),
    .fresh_beat_i         (fresh_beat),
    .fresh_beat_ready_o   (sender_fresh_beat_ready),
    .fresh_arriving_i     (fresh_arriving),
    .resent_valid_i       (resent_valid),
    .resent_i             (resent),
    .resent_ready_o       (sender_resent_ready),
    .resent_beat_valid_i  (resent_beat_valid),
    .resent_beat_i        (resent_beat),
    .resent_beat_ready_o  (sender_resent_beat_ready),
    .resent_arriving_i    (resent_arriving),
    .fresh_fetch_valid_o  (sender_fresh_fetch_valid),
    .fresh_fetch_o        (sender_fresh_fetch),
    .fresh_fetch_ready_i  (sender_fresh_fetch_ready),
    .resent_fetch_valid_o (sender_resent_fetch_valid),
    .resent_fetch_o       (sender_resent_fetch),
    .resent_fetch_ready_i (sender_resent_fetch_ready),
    .departure_valid_o    (sender_departure_valid),
    .departure_o          (sender_departure),
    .departure_ready_i    (sender_departure_ready),
    .beat_valid_o         (sender_beat_valid),
    .beat_o               (sender_beat),
    .beat_ready_i         (sender_beat_ready),
    .completion_valid_o   (sender_completion_valid),
    .completion_o         (sender_completion),
    .completion_ready_i   (sender_completion_ready),
    .freed_pdc_valid_o    (sender_freed_pdc_valid),
    .freed_pdc_o          (sender_freed_pdc),
    .work_waits_o         (sender_work_waits),
    .alarm_valid_o        (sender_alarm_valid),
    .alarm_o              (sender_alarm),
    .busy_o               (sender_busy),
    .loading_o            (sender_loading),
    .pdcs_opened_o        (sender_pdcs_opened),
    .work_waited_o        (sender_work_waited),
    .clearing_o           (sender_clearing),
    .acks_received_o      (sender_acks_received),
    .nacks_received_o     (sender_nacks_received),
    .pdcs_reopened_o      (sender_pdcs_reopened),
    .replies_ignored_o    (sender_replies_ignored),
    .replies_overflow_o   (sender_replies_overflow),
    .pdcs_failed_o        (sender_pdcs_failed),
    .pdcs_closed_o        (sender_pdcs_closed),
    .timeouts_o           (sender_timeouts),
    .control_dropped_o    (sender_control_dropped),
    .requests_sent_o      (sender_requests_sent),
    .probes_sent_o        (sender_probes_sent),
    .clears_sent_o        (sender_clears_sent),
    .closes_sent_o        (sender_closes_sent),
    .resends_o            (sender_resends),
    .resends_loss_o       (sender_resends_loss),
    .resends_nack_o       (sender_resends_nack),
    .resends_timeout_o    (sender_resends_timeout),
    .resends_restart_o    (sender_resends_restart)
  );

  uetnic_dma_reader u_resent_payload (
    .clk_i                  (clk_i),
    .rst_i                  (rst_i),
    .dma_status_valid_i     (data_read_status_valid_i && (data_read_status_i.tag[12] == 1'b0)),
    .dma_status_i           ({data_read_status_i.failed, data_read_status_i.tag[11:0]}),
    .dma_desc_valid_o       (resent_payload_dma_desc_valid),
    .dma_desc_o             (resent_payload_dma_desc),
    .dma_desc_ready_i       (resent_payload_dma_desc_ready),
    .dma_ram_write0_valid_i (data_ram_write0_valid_i && (data_ram_write0_i.select == 1'b0)),
    .dma_ram_write0_i       (data_ram_write0_i),
    .dma_ram_write1_valid_i (data_ram_write1_valid_i && (data_ram_write1_i.select == 1'b0)),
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
    .dma_status_valid_i     (data_read_status_valid_i && (data_read_status_i.tag[12] == 1'b1)),
    .dma_status_i           ({data_read_status_i.failed, data_read_status_i.tag[11:0]}),
    .dma_desc_valid_o       (fresh_payload_dma_desc_valid),
    .dma_desc_o             (fresh_payload_dma_desc),
    .dma_desc_ready_i       (fresh_payload_dma_desc_ready),
    .dma_ram_write0_valid_i (data_ram_write0_valid_i && (data_ram_write0_i.select == 1'b1)),
    .dma_ram_write0_i       (data_ram_write0_i),
    .dma_ram_write1_valid_i (data_ram_write1_valid_i && (data_ram_write1_i.select == 1'b1)),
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

  uetnic_port_transmit u_transmit (
    .clk_i             (clk_i),
    .rst_i             (rst_i),
    .self_i            ({settings_i.vlan, settings_i.priority_, settings_i.mac, settings_i.udp_port,
        settings_i.ip}),
    .classes_i         ({settings_i.dscp_data, settings_i.dscp_resend, settings_i.dscp_control}),
    .departure_valid_i (sender_departure_valid),
    .departure_i       (sender_departure),
    .departure_ready_o (transmit_departure_ready),
    .in_valid_i        (sender_beat_valid),
    .in_i              (sender_beat),
    .in_ready_o        (transmit_in_ready),
    .store_valid_i     (store_valid_i),
    .store_i           (store_i),
    .format_i          ({settings_i.ipv6, |settings_i.vlan, settings_i.protection == 2'd1,
        !((settings_i.protection == 2'd1) || (settings_i.protection == 2'd2))}),
    .out_valid_o       (transmit_out_valid),
    .out_o             (transmit_out),
    .out_ready_i       (transmit_out_ready),
    .busy_o            (transmit_busy),
    .tx_no_key_o       (transmit_tx_no_key),
    .clearing_o        (transmit_clearing),
    .loading_o         (transmit_loading),
    .tx_frames_o       (transmit_tx_frames)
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
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!tx_waited_q || transmit_out_valid)
        else $error("%m: tx was withdrawn before it was taken");
      assert (!ctrl_read_desc_waited_q || ctrl_read_desc_valid)
        else $error("%m: ctrl_read_desc was withdrawn before it was taken");
      assert (!ctrl_write_desc_waited_q || ctrl_write_desc_valid)
        else $error("%m: ctrl_write_desc was withdrawn before it was taken");
      assert (!data_read_desc_waited_q || data_read_desc_valid)
        else $error("%m: data_read_desc was withdrawn before it was taken");
      assert (!data_write_desc_waited_q || data_write_desc_valid)
        else $error("%m: data_write_desc was withdrawn before it was taken");
    end
  end
`endif

endmodule
