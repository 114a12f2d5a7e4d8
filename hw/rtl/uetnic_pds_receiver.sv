// Code generated from receiver/receiver.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// The target's half of PDS, up to admission. It finds each packet's PDC, has SES check it, reserves all that
// it needs, and tells the receive buffer where its payload goes. Its ACK is decided then too, and travels
// with the placement. Nothing here waits for the transmit side or the host: a lack of room costs a NACK, and
// is counted.
module uetnic_pds_receiver (
  input  logic                           clk_i,
  input  logic                           rst_i,
  input  uetnic_pkg::settings_t          settings_i,
  input  logic [55:0]                    now_i,
  input  logic                           store_valid_i,
  input  uetnic_pkg::store_t             store_i,
  input  logic                           kept_valid_i,
  input  logic                           kept_i,
  input  logic                           free_pdc_valid_i,
  input  logic [9:0]                     free_pdc_i,
  output logic                           free_pdc_ready_o,
  input  logic                           beat_valid_i,
  input  uetnic_pkg::beat_t              beat_i,
  input  logic                           arrival_valid_i,
  input  uetnic_pkg::arrival_t           arrival_i,
  input  logic                           expectation_valid_i,
  input  uetnic_pkg::expectation_t       expectation_i,
  input  logic                           homing_valid_i,
  input  uetnic_pkg::homing_t            homing_i,
  input  logic                           credit_valid_i,
  input  uetnic_pkg::credit_t            credit_i,
  input  logic                           served_i,
  output logic                           placement_valid_o,
  output uetnic_pkg::placement_pending_t placement_o,
  input  logic                           placement_ready_i,
  output logic                           nack_valid_o,
  output uetnic_pkg::nack_t              nack_o,
  output logic                           reply_valid_o,
  output uetnic_pkg::reply_t             reply_o,
  output logic                           ended_pdc_valid_o,
  output logic [9:0]                     ended_pdc_o,
  output logic                           peer_waits_o,
  output logic                           alarm_valid_o,
  output logic [55:0]                    alarm_o,
  output logic                           demand_valid_o,
  output uetnic_pkg::demand_w232_t       demand_o,
  output logic                           lapse_valid_o,
  output logic [9:0]                     lapse_o,
  output logic                           rx_trimmed_o,
  output logic                           credit_requests_received_o,
  output logic                           rx_unsupported_o,
  output logic                           busy_o,
  output logic                           clearing_o,
  output logic                           pdcs_accepted_o,
  output logic                           rx_bad_pdc_o,
  output logic                           rx_no_buffer_o,
  output logic                           pdcs_released_o,
  output logic                           pdcs_expired_o,
  output logic                           loading_o,
  output logic                           requests_received_o,
  output logic                           requests_refused_o,
  output logic                           rx_stray_responses_o,
  output logic                           rx_duplicates_o,
  output logic                           rx_out_of_window_o,
  output logic                           rx_out_of_order_o,
  output logic                           rx_no_response_room_o,
  output logic                           rx_inbox_full_o
);

  logic                           free_pdc_ready;
  // One more placement fits, besides those in the pipeline.
  logic                           room;
  logic                           headers_header_valid;
  uetnic_pkg::header_t            headers_header;
  logic                           classify_packet_valid;
  uetnic_pkg::packet_t            classify_packet;
  logic                           classify_semantic_valid;
  uetnic_pkg::packet_w693_t       classify_semantic;
  logic                           classify_reply_valid;
  uetnic_pkg::reply_t             classify_reply;
  logic                           check_verdict_valid;
  uetnic_pkg::verdict_t           check_verdict;
  logic [9:0]                     closing;
  logic                           closing_valid;
  logic                           lookup_free_pdc_ready;
  logic                           lookup_lapse_valid;
  logic [9:0]                     lookup_lapse;
  logic                           lookup_located_valid;
  uetnic_pkg::located_t           lookup_located;
  logic                           lookup_freed_valid;
  logic [9:0]                     lookup_freed;
  logic                           lookup_refused;
  logic                           lookup_alarm_valid;
  logic [55:0]                    lookup_alarm;
  logic                           admit_demand_valid;
  uetnic_pkg::demand_w232_t       admit_demand;
  logic                           admit_ruling_valid;
  uetnic_pkg::ruling_t            admit_ruling;
  logic                           admit_nack_valid;
  uetnic_pkg::nack_t              admit_nack;
  logic                           admit_closed_valid;
  logic [9:0]                     admit_closed;
  logic                           placements_placement_valid;
  uetnic_pkg::placement_pending_t placements_placement;
  logic                           placements_placement_ready;
  logic                           placements_room;
  logic                           trail_late_valid;
  logic [9:0]                     trail_late;
  logic                           classify_rx_trimmed;
  logic                           classify_credit_requests_received;
  logic                           classify_rx_unsupported;
  logic                           classify_busy;
  logic                           check_busy;
  logic                           check_clearing;
  logic                           lookup_busy;
  logic                           lookup_pdcs_accepted;
  logic                           lookup_rx_bad_pdc;
  logic                           lookup_rx_no_buffer;
  logic                           lookup_clearing;
  logic                           lookup_pdcs_released;
  logic                           lookup_pdcs_expired;
  logic                           admit_busy;
  logic                           admit_clearing;
  logic                           admit_loading;
  logic                           admit_requests_received;
  logic                           admit_requests_refused;
  logic                           admit_rx_stray_responses;
  logic                           admit_rx_duplicates;
  logic                           admit_rx_out_of_window;
  logic                           admit_rx_out_of_order;
  logic                           admit_rx_no_response_room;
  logic                           admit_rx_inbox_full;
  logic                           placements_busy;
  logic                           trail_busy;
  logic                           busy_tap_q;
  logic                           clearing_tap_q;

  assign free_pdc_ready             = lookup_free_pdc_ready;
  assign free_pdc_ready_o           = free_pdc_ready;
  assign room                       = placements_room;
  assign closing                    = admit_closed;
  assign closing_valid              = admit_closed_valid;
  assign placements_placement_ready = placement_ready_i;
  assign placement_valid_o          = placements_placement_valid;
  assign placement_o                = placements_placement;
  assign nack_valid_o               = admit_nack_valid;
  assign nack_o                     = admit_nack;
  assign reply_valid_o              = classify_reply_valid;
  assign reply_o                    = classify_reply;
  assign ended_pdc_valid_o          = lookup_freed_valid;
  assign ended_pdc_o                = lookup_freed;
  assign peer_waits_o               = lookup_refused;
  assign alarm_valid_o              = lookup_alarm_valid;
  assign alarm_o                    = lookup_alarm;
  assign demand_valid_o             = admit_demand_valid;
  assign demand_o                   = admit_demand;
  assign lapse_valid_o              = trail_late_valid;
  assign lapse_o                    = trail_late;

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= classify_busy || check_busy || lookup_busy || admit_busy || placements_busy ||
        trail_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= check_clearing || lookup_clearing || admit_clearing;
  end

  assign rx_trimmed_o               = classify_rx_trimmed;
  assign credit_requests_received_o = classify_credit_requests_received;
  assign rx_unsupported_o           = classify_rx_unsupported;
  assign busy_o                     = busy_tap_q;
  assign clearing_o                 = clearing_tap_q;
  assign pdcs_accepted_o            = lookup_pdcs_accepted;
  assign rx_bad_pdc_o               = lookup_rx_bad_pdc;
  assign rx_no_buffer_o             = lookup_rx_no_buffer;
  assign pdcs_released_o            = lookup_pdcs_released;
  assign pdcs_expired_o             = lookup_pdcs_expired;
  assign loading_o                  = admit_loading;
  assign requests_received_o        = admit_requests_received;
  assign requests_refused_o         = admit_requests_refused;
  assign rx_stray_responses_o       = admit_rx_stray_responses;
  assign rx_duplicates_o            = admit_rx_duplicates;
  assign rx_out_of_window_o         = admit_rx_out_of_window;
  assign rx_out_of_order_o          = admit_rx_out_of_order;
  assign rx_no_response_room_o      = admit_rx_no_response_room;
  assign rx_inbox_full_o            = admit_rx_inbox_full;

  uetnic_pds_headers u_headers (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .beat_valid_i    (beat_valid_i),
    .beat_i          (beat_i),
    .arrival_valid_i (arrival_valid_i),
    .arrival_i       (arrival_i),
    .kept_valid_i    (kept_valid_i),
    .kept_i          (kept_i),
    .header_valid_o  (headers_header_valid),
    .header_o        (headers_header)
  );

  uetnic_pds_classify u_classify (
    .clk_i                      (clk_i),
    .rst_i                      (rst_i),
    .settings_i                 (settings_i),
    .now_i                      (now_i[23:0]),
    .room_i                     (room),
    .header_valid_i             (headers_header_valid),
    .header_i                   (headers_header),
    .packet_valid_o             (classify_packet_valid),
    .packet_o                   (classify_packet),
    .semantic_valid_o           (classify_semantic_valid),
    .semantic_o                 (classify_semantic),
    .reply_valid_o              (classify_reply_valid),
    .reply_o                    (classify_reply),
    .rx_trimmed_o               (classify_rx_trimmed),
    .credit_requests_received_o (classify_credit_requests_received),
    .rx_unsupported_o           (classify_rx_unsupported),
    .busy_o                     (classify_busy)
  );

  uetnic_ses_check u_check (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .store_valid_i    (store_valid_i),
    .store_i          (store_i),
    .expected_valid_i (expectation_valid_i),
    .expected_i       (expectation_i),
    .packet_valid_i   (classify_semantic_valid),
    .packet_i         (classify_semantic),
    .verdict_valid_o  (check_verdict_valid),
    .verdict_o        (check_verdict),
    .busy_o           (check_busy),
    .clearing_o       (check_clearing)
  );

  uetnic_pds_lookup u_lookup (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .settings_i       (settings_i),
    .packet_valid_i   (classify_packet_valid),
    .packet_i         (classify_packet),
    .free_pdc_valid_i (free_pdc_valid_i),
    .free_pdc_i       (free_pdc_i),
    .free_pdc_ready_o (lookup_free_pdc_ready),
    .homing_valid_i   (homing_valid_i),
    .homing_i         (homing_i),
    .now_i            (now_i),
    .closed_valid_i   (closing_valid),
    .closed_i         (closing),
    .lapse_valid_o    (lookup_lapse_valid),
    .lapse_o          (lookup_lapse),
    .located_valid_o  (lookup_located_valid),
    .located_o        (lookup_located),
    .freed_valid_o    (lookup_freed_valid),
    .freed_o          (lookup_freed),
    .refused_o        (lookup_refused),
    .alarm_valid_o    (lookup_alarm_valid),
    .alarm_o          (lookup_alarm),
    .busy_o           (lookup_busy),
    .pdcs_accepted_o  (lookup_pdcs_accepted),
    .rx_bad_pdc_o     (lookup_rx_bad_pdc),
    .rx_no_buffer_o   (lookup_rx_no_buffer),
    .clearing_o       (lookup_clearing),
    .pdcs_released_o  (lookup_pdcs_released),
    .pdcs_expired_o   (lookup_pdcs_expired)
  );

  uetnic_pds_admit u_admit (
    .clk_i                 (clk_i),
    .rst_i                 (rst_i),
    .located_valid_i       (lookup_located_valid),
    .located_i             (lookup_located),
    .verdict_i             (check_verdict),
    .store_valid_i         (store_valid_i),
    .store_i               (store_i),
    .credit_valid_i        (credit_valid_i),
    .credit_i              (credit_i),
    .served_i              (served_i),
    .ack_bytes_i           (settings_i.ack_bytes),
    .demand_valid_o        (admit_demand_valid),
    .demand_o              (admit_demand),
    .ruling_valid_o        (admit_ruling_valid),
    .ruling_o              (admit_ruling),
    .nack_valid_o          (admit_nack_valid),
    .nack_o                (admit_nack),
    .closed_valid_o        (admit_closed_valid),
    .closed_o              (admit_closed),
    .busy_o                (admit_busy),
    .clearing_o            (admit_clearing),
    .loading_o             (admit_loading),
    .requests_received_o   (admit_requests_received),
    .requests_refused_o    (admit_requests_refused),
    .rx_stray_responses_o  (admit_rx_stray_responses),
    .rx_duplicates_o       (admit_rx_duplicates),
    .rx_out_of_window_o    (admit_rx_out_of_window),
    .rx_out_of_order_o     (admit_rx_out_of_order),
    .rx_no_response_room_o (admit_rx_no_response_room),
    .rx_inbox_full_o       (admit_rx_inbox_full)
  );

  uetnic_pds_placements u_placements (
    .clk_i             (clk_i),
    .rst_i             (rst_i),
    .ruling_valid_i    (admit_ruling_valid),
    .ruling_i          (admit_ruling),
    .placement_valid_o (placements_placement_valid),
    .placement_o       (placements_placement),
    .placement_ready_i (placements_placement_ready),
    .room_o            (placements_room),
    .busy_o            (placements_busy)
  );

  uetnic_pds_trail u_trail (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .lapse_valid_i (lookup_lapse_valid),
    .lapse_i       (lookup_lapse),
    .late_valid_o  (trail_late_valid),
    .late_o        (trail_late),
    .busy_o        (trail_busy)
  );

`ifndef SYNTHESIS
  logic placement_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) placement_waited_q <= 1'b0;
    else placement_waited_q <= placements_placement_valid && !placements_placement_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!placement_waited_q || placements_placement_valid)
        else $error("%m: placement was withdrawn before it was taken");
    end
  end
`endif

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{check_verdict_valid};

endmodule
