// Code generated from responder/responder.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// Does all that follows a packet's placement, in the order of arrival: its atomic, its answer, its events,
// and what it means for a read. Nothing here waits for the link: a full queue costs an answer, and is
// counted.
module uetnic_pds_responder (
  input  logic                        clk_i,
  input  logic                        rst_i,
  input  logic [23:0]                 now_i,
  input  logic                        store_valid_i,
  input  uetnic_pkg::store_t          store_i,
  input  logic                        kept_i,
  input  logic                        nack_valid_i,
  input  uetnic_pkg::nack_t           nack_i,
  input  logic                        placed_valid_i,
  input  uetnic_pkg::placed_pending_t placed_i,
  output logic                        placed_ready_o,
  input  logic                        outcome_valid_i,
  input  uetnic_pkg::outcome_w65_t    outcome_i,
  output logic                        outcome_ready_o,
  output logic                        atomic_valid_o,
  output uetnic_pkg::atomic_t         atomic_o,
  input  logic                        atomic_ready_i,
  input  logic                        grant_valid_i,
  input  uetnic_pkg::grant_t          grant_i,
  output logic                        grant_ready_o,
  input  logic                        scarce_i,
  input  logic                        noted_valid_i,
  input  uetnic_pkg::placed_bit_t     noted_i,
  output logic                        noted_ready_o,
  input  logic                        ended_valid_i,
  input  logic [9:0]                  ended_i,
  input  logic                        loaded_valid_i,
  input  uetnic_pkg::fetched_parcel_t loaded_i,
  output logic                        loaded_ready_o,
  input  logic                        loaded_beat_valid_i,
  input  uetnic_pkg::beat_t           loaded_beat_i,
  output logic                        loaded_beat_ready_o,
  output logic                        answer_valid_o,
  output uetnic_pkg::short_t          answer_o,
  input  logic                        answer_ready_i,
  output logic                        note_valid_o,
  output uetnic_pkg::note_bit_w584_t  note_o,
  input  logic                        note_ready_i,
  output logic                        duty_valid_o,
  output uetnic_pkg::duty_t           duty_o,
  input  logic                        duty_ready_i,
  output logic                        delivery_valid_o,
  output uetnic_pkg::delivery_t       delivery_o,
  output logic                        settled_o,
  output logic                        over_o,
  output logic                        load_valid_o,
  output uetnic_pkg::load_parcel_t    load_o,
  input  logic                        load_ready_i,
  output logic                        packet_departure_valid_o,
  output uetnic_pkg::departure_t      packet_departure_o,
  input  logic                        packet_departure_ready_i,
  output logic                        packet_beat_valid_o,
  output uetnic_pkg::beat_t           packet_beat_o,
  input  logic                        packet_beat_ready_i,
  output logic                        answers_dropped_o,
  output logic                        busy_o,
  output logic                        clearing_o,
  output logic                        credits_sent_o,
  output logic                        acks_sent_o,
  output logic                        nacks_sent_o,
  output logic                        closes_asked_o,
  output logic                        loading_o,
  output logic                        events_o
);

  logic                       placed_ready;
  logic                       outcome_ready;
  logic                       atomics_placed_ready;
  logic                       atomics_outcome_ready;
  logic                       atomics_oldest_valid;
  uetnic_pkg::pending_t       atomics_oldest;
  logic                       atomics_oldest_ready;
  uetnic_pkg::outcome_w65_t   atomics_result;
  logic                       atomics_atomic_valid;
  uetnic_pkg::atomic_t        atomics_atomic;
  logic                       atomics_atomic_ready;
  // A turn that starts now finds room for all that it may cause.
  logic                       free;
  logic [9:0]                 over;
  logic                       over_valid;
  logic                       turns_oldest_ready;
  logic                       turns_starts;
  logic                       turns_ends;
  uetnic_pkg::fate_w3_t       turns_fate;
  logic                       grant_ready;
  uetnic_pkg::response_t      responses_response;
  logic                       answers_grant_ready;
  logic                       answers_answer_valid;
  uetnic_pkg::short_t         answers_answer;
  logic                       answers_answer_ready;
  logic                       answers_dropped;
  logic                       noted_ready;
  logic                       events_noted_ready;
  logic                       events_note_valid;
  uetnic_pkg::note_bit_w584_t events_note;
  logic                       events_note_ready;
  logic                       events_fits;
  uetnic_pkg::passage_t       events_writes;
  logic                       duties_duty_valid;
  uetnic_pkg::duty_t          duties_duty;
  logic                       duties_duty_ready;
  logic                       duties_fits;
  logic                       duties_over_valid;
  logic [9:0]                 duties_over;
  logic                       deliveries_delivery_valid;
  uetnic_pkg::delivery_t      deliveries_delivery;
  logic                       deliveries_settled;
  logic                       loaded_ready;
  logic                       loaded_beat_ready;
  logic                       reads_loaded_ready;
  logic                       reads_beat_ready;
  logic                       reads_load_valid;
  uetnic_pkg::load_parcel_t   reads_load;
  logic                       reads_load_ready;
  logic                       reads_packet_departure_valid;
  uetnic_pkg::departure_t     reads_packet_departure;
  logic                       reads_packet_departure_ready;
  logic                       reads_packet_beat_valid;
  uetnic_pkg::beat_t          reads_packet_beat;
  logic                       reads_packet_beat_ready;
  uetnic_pkg::passage_t       reads_reads;
  logic                       reads_dropped;
  logic                       atomics_busy;
  logic                       turns_clearing;
  logic                       answers_busy;
  logic                       answers_credits_sent;
  logic                       answers_acks_sent;
  logic                       answers_nacks_sent;
  logic                       answers_closes_asked;
  logic                       events_busy;
  logic                       events_loading;
  logic                       events_events;
  logic                       events_clearing;
  logic                       duties_busy;
  logic                       deliveries_busy;
  logic                       reads_busy;
  logic                       fence_loading;
  logic                       fence_busy;
  logic                       answers_dropped_tap_q;
  logic                       busy_tap_q;
  logic                       clearing_tap_q;
  logic                       loading_tap_q;

  assign placed_ready                 = atomics_placed_ready;
  assign placed_ready_o               = placed_ready;
  assign outcome_ready                = atomics_outcome_ready;
  assign outcome_ready_o              = outcome_ready;
  assign atomics_oldest_ready         = turns_oldest_ready;
  assign atomics_atomic_ready         = atomic_ready_i;
  assign atomic_valid_o               = atomics_atomic_valid;
  assign atomic_o                     = atomics_atomic;
  assign free                         = events_fits && duties_fits && !nack_valid_i;
  assign over                         = duties_over;
  assign over_valid                   = duties_over_valid;
  assign grant_ready                  = answers_grant_ready;
  assign grant_ready_o                = grant_ready;
  assign answers_answer_ready         = answer_ready_i;
  assign noted_ready                  = events_noted_ready;
  assign noted_ready_o                = noted_ready;
  assign events_note_ready            = note_ready_i;
  assign duties_duty_ready            = duty_ready_i;
  assign loaded_ready                 = reads_loaded_ready;
  assign loaded_ready_o               = loaded_ready;
  assign loaded_beat_ready            = reads_beat_ready;
  assign loaded_beat_ready_o          = loaded_beat_ready;
  assign reads_load_ready             = load_ready_i;
  assign reads_packet_departure_ready = packet_departure_ready_i;
  assign reads_packet_beat_ready      = packet_beat_ready_i;
  assign answer_valid_o               = answers_answer_valid;
  assign answer_o                     = answers_answer;
  assign note_valid_o                 = events_note_valid;
  assign note_o                       = events_note;
  assign duty_valid_o                 = duties_duty_valid;
  assign duty_o                       = duties_duty;
  assign delivery_valid_o             = deliveries_delivery_valid;
  assign delivery_o                   = deliveries_delivery;
  assign settled_o                    = deliveries_settled;
  assign over_o                       = duties_over_valid;
  assign load_valid_o                 = reads_load_valid;
  assign load_o                       = reads_load;
  assign packet_departure_valid_o     = reads_packet_departure_valid;
  assign packet_departure_o           = reads_packet_departure;
  assign packet_beat_valid_o          = reads_packet_beat_valid;
  assign packet_beat_o                = reads_packet_beat;

  always_ff @(posedge clk_i) begin
    if (rst_i) answers_dropped_tap_q <= 1'b0;
    else answers_dropped_tap_q <= answers_dropped || reads_dropped;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) busy_tap_q <= 1'b0;
    else busy_tap_q <= atomics_busy || answers_busy || events_busy || duties_busy || deliveries_busy ||
        reads_busy || fence_busy;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) clearing_tap_q <= 1'b0;
    else clearing_tap_q <= turns_clearing || events_clearing;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) loading_tap_q <= 1'b0;
    else loading_tap_q <= events_loading || fence_loading;
  end

  assign answers_dropped_o = answers_dropped_tap_q;
  assign busy_o            = busy_tap_q;
  assign clearing_o        = clearing_tap_q;
  assign credits_sent_o    = answers_credits_sent;
  assign acks_sent_o       = answers_acks_sent;
  assign nacks_sent_o      = answers_nacks_sent;
  assign closes_asked_o    = answers_closes_asked;
  assign loading_o         = loading_tap_q;
  assign events_o          = events_events;

  uetnic_pds_await_atomics u_atomics (
    .clk_i           (clk_i),
    .rst_i           (rst_i),
    .placed_valid_i  (placed_valid_i),
    .placed_i        (placed_i),
    .placed_ready_o  (atomics_placed_ready),
    .outcome_valid_i (outcome_valid_i),
    .outcome_i       (outcome_i),
    .outcome_ready_o (atomics_outcome_ready),
    .oldest_valid_o  (atomics_oldest_valid),
    .oldest_o        (atomics_oldest),
    .oldest_ready_i  (atomics_oldest_ready),
    .result_o        (atomics_result),
    .atomic_valid_o  (atomics_atomic_valid),
    .atomic_o        (atomics_atomic),
    .atomic_ready_i  (atomics_atomic_ready),
    .busy_o          (atomics_busy)
  );

  uetnic_pds_turns u_turns (
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .oldest_valid_i (atomics_oldest_valid),
    .oldest_i       (atomics_oldest),
    .oldest_ready_o (turns_oldest_ready),
    .failed_i       (atomics_result.failed),
    .free_i         (free),
    .over_valid_i   (over_valid),
    .over_i         (over),
    .starts_o       (turns_starts),
    .ends_o         (turns_ends),
    .fate_o         (turns_fate),
    .clearing_o     (turns_clearing)
  );

  uetnic_pds_responses u_responses (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .turn_starts_i (turns_starts),
    .turn_ends_i   (turns_ends),
    .packet_i      (atomics_oldest),
    .result_i      (atomics_result),
    .fate_i        (turns_fate),
    .response_o    (responses_response)
  );

  uetnic_pds_answers u_answers (
`ifndef SYNTHESIS
    .probe_1_i (over_valid),
    .probe_2_i (over),
`endif
    .clk_i          (clk_i),
    .rst_i          (rst_i),
    .now_i          (now_i),
    .turn_starts_i  (turns_starts),
    .turn_ends_i    (turns_ends),
    .packet_i       (atomics_oldest),
    .result_i       (atomics_result),
    .fate_i         (turns_fate),
    .response_i     (responses_response),
    .nack_valid_i   (nack_valid_i),
    .nack_i         (nack_i),
    .grant_valid_i  (grant_valid_i),
    .grant_i        (grant_i),
    .grant_ready_o  (answers_grant_ready),
    .scarce_i       (scarce_i),
    .answer_valid_o (answers_answer_valid),
    .answer_o       (answers_answer),
    .answer_ready_i (answers_answer_ready),
    .dropped_o      (answers_dropped),
    .busy_o         (answers_busy),
    .credits_sent_o (answers_credits_sent),
    .acks_sent_o    (answers_acks_sent),
    .nacks_sent_o   (answers_nacks_sent),
    .closes_asked_o (answers_closes_asked)
  );

  uetnic_pds_events u_events (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .turn_starts_i (turns_starts),
    .turn_ends_i   (turns_ends),
    .packet_i      (atomics_oldest),
    .result_i      (atomics_result),
    .fate_i        (turns_fate),
    .store_valid_i (store_valid_i),
    .store_i       (store_i),
    .noted_valid_i (noted_valid_i),
    .noted_i       (noted_i),
    .noted_ready_o (events_noted_ready),
    .note_valid_o  (events_note_valid),
    .note_o        (events_note),
    .note_ready_i  (events_note_ready),
    .fits_o        (events_fits),
    .writes_o      (events_writes),
    .busy_o        (events_busy),
    .loading_o     (events_loading),
    .events_o      (events_events),
    .clearing_o    (events_clearing)
  );

  uetnic_pds_duties u_duties (
    .clk_i         (clk_i),
    .rst_i         (rst_i),
    .turn_starts_i (turns_starts),
    .turn_ends_i   (turns_ends),
    .packet_i      (atomics_oldest),
    .result_i      (atomics_result),
    .fate_i        (turns_fate),
    .ended_valid_i (ended_valid_i),
    .ended_i       (ended_i),
    .kept_i        (kept_i),
    .duty_valid_o  (duties_duty_valid),
    .duty_o        (duties_duty),
    .duty_ready_i  (duties_duty_ready),
    .fits_o        (duties_fits),
    .over_valid_o  (duties_over_valid),
    .over_o        (duties_over),
    .busy_o        (duties_busy)
  );

  uetnic_pds_deliveries u_deliveries (
    .clk_i            (clk_i),
    .rst_i            (rst_i),
    .turn_starts_i    (turns_starts),
    .turn_ends_i      (turns_ends),
    .packet_i         (atomics_oldest),
    .result_i         (atomics_result),
    .fate_i           (turns_fate),
    .delivery_valid_o (deliveries_delivery_valid),
    .delivery_o       (deliveries_delivery),
    .settled_o        (deliveries_settled),
    .busy_o           (deliveries_busy)
  );

  uetnic_rudi_reads u_reads (
    .clk_i                    (clk_i),
    .rst_i                    (rst_i),
    .turn_starts_i            (turns_starts),
    .turn_ends_i              (turns_ends),
    .packet_i                 (atomics_oldest),
    .result_i                 (atomics_result),
    .fate_i                   (turns_fate),
    .loaded_valid_i           (loaded_valid_i),
    .loaded_i                 (loaded_i),
    .loaded_ready_o           (reads_loaded_ready),
    .beat_valid_i             (loaded_beat_valid_i),
    .beat_i                   (loaded_beat_i),
    .beat_ready_o             (reads_beat_ready),
    .load_valid_o             (reads_load_valid),
    .load_o                   (reads_load),
    .load_ready_i             (reads_load_ready),
    .packet_departure_valid_o (reads_packet_departure_valid),
    .packet_departure_o       (reads_packet_departure),
    .packet_departure_ready_i (reads_packet_departure_ready),
    .packet_beat_valid_o      (reads_packet_beat_valid),
    .packet_beat_o            (reads_packet_beat),
    .packet_beat_ready_i      (reads_packet_beat_ready),
    .reads_o                  (reads_reads),
    .dropped_o                (reads_dropped),
    .busy_o                   (reads_busy)
  );

  uetnic_pds_fence u_fence (
    .clk_i               (clk_i),
    .rst_i               (rst_i),
    .store_table_valid_i (store_valid_i),
    .store_table_i       (store_i.table_),
    .packets_i           ({kept_i, turns_ends}),
    .events_i            (events_writes),
    .reads_i             (reads_reads),
    .loading_o           (fence_loading),
    .busy_o              (fence_busy)
  );

`ifndef SYNTHESIS
  logic atomic_waited_q;
  logic answer_waited_q;
  logic note_waited_q;
  logic duty_waited_q;
  logic load_waited_q;
  logic packet_departure_waited_q;
  logic packet_beat_waited_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) atomic_waited_q <= 1'b0;
    else atomic_waited_q <= atomics_atomic_valid && !atomics_atomic_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) answer_waited_q <= 1'b0;
    else answer_waited_q <= answers_answer_valid && !answers_answer_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) note_waited_q <= 1'b0;
    else note_waited_q <= events_note_valid && !events_note_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) duty_waited_q <= 1'b0;
    else duty_waited_q <= duties_duty_valid && !duties_duty_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) load_waited_q <= 1'b0;
    else load_waited_q <= reads_load_valid && !reads_load_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) packet_departure_waited_q <= 1'b0;
    else packet_departure_waited_q <= reads_packet_departure_valid && !reads_packet_departure_ready;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) packet_beat_waited_q <= 1'b0;
    else packet_beat_waited_q <= reads_packet_beat_valid && !reads_packet_beat_ready;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      assert (!atomic_waited_q || atomics_atomic_valid)
        else $error("%m: atomic was withdrawn before it was taken");
      assert (!answer_waited_q || answers_answer_valid)
        else $error("%m: answer was withdrawn before it was taken");
      assert (!note_waited_q || events_note_valid)
        else $error("%m: note was withdrawn before it was taken");
      assert (!duty_waited_q || duties_duty_valid)
        else $error("%m: duty was withdrawn before it was taken");
      assert (!load_waited_q || reads_load_valid)
        else $error("%m: load was withdrawn before it was taken");
      assert (!packet_departure_waited_q || reads_packet_departure_valid)
        else $error("%m: packet_departure was withdrawn before it was taken");
      assert (!packet_beat_waited_q || reads_packet_beat_valid)
        else $error("%m: packet_beat was withdrawn before it was taken");
    end
  end
`endif

endmodule
