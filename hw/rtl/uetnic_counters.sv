// Code generated from csr/card.go. DO NOT EDIT.
// SPDX-License-Identifier: Apache-2.0

// A wrapping count of each event, read as a low word and a high one.
module uetnic_counters (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        read_valid_i,
  input  logic [23:0] read_i,
  input  logic        tx_frames_i,
  input  logic        tx_no_key_i,
  input  logic        tx_looped_i,
  input  logic        rx_frames_i,
  input  logic        rx_overflow_i,
  input  logic        rx_bad_fcs_i,
  input  logic        rx_foreign_i,
  input  logic        rx_malformed_i,
  input  logic        rx_bad_crc_i,
  input  logic        rx_bad_icv_i,
  input  logic        rx_key_miss_i,
  input  logic        rx_stale_i,
  input  logic        raw_sent_i,
  input  logic        raw_bad_posts_i,
  input  logic        raw_received_i,
  input  logic        raw_overflow_i,
  input  logic        raw_ring_full_i,
  input  logic        work_fetched_i,
  input  logic        bad_doorbells_i,
  input  logic        bad_slots_i,
  input  logic        bad_commands_i,
  input  logic        completions_i,
  input  logic        error_completions_i,
  input  logic        dma_read_errors_i,
  input  logic        dma_write_errors_i,
  input  logic        pdcs_opened_i,
  input  logic        pdcs_failed_i,
  input  logic        pdcs_reopened_i,
  input  logic        pdcs_closed_i,
  input  logic        closes_sent_i,
  input  logic        work_waited_i,
  input  logic        requests_sent_i,
  input  logic        resends_i,
  input  logic        resends_nack_i,
  input  logic        resends_loss_i,
  input  logic        resends_timeout_i,
  input  logic        resends_restart_i,
  input  logic        resends_deferred_i,
  input  logic        responses_sent_i,
  input  logic        responses_revoked_i,
  input  logic        timeouts_i,
  input  logic        probes_sent_i,
  input  logic        clears_sent_i,
  input  logic        control_dropped_i,
  input  logic        acks_received_i,
  input  logic        nacks_received_i,
  input  logic        replies_ignored_i,
  input  logic        replies_overflow_i,
  input  logic        window_decreases_i,
  input  logic        quick_adapts_i,
  input  logic        signals_dropped_i,
  input  logic        paths_moved_i,
  input  logic        credits_received_i,
  input  logic        credit_requests_sent_i,
  input  logic        pdcs_accepted_i,
  input  logic        pdcs_released_i,
  input  logic        pdcs_expired_i,
  input  logic        closes_asked_i,
  input  logic        requests_received_i,
  input  logic        requests_refused_i,
  input  logic        rx_duplicates_i,
  input  logic        rx_out_of_window_i,
  input  logic        rx_trimmed_i,
  input  logic        rx_no_buffer_i,
  input  logic        rx_bad_pdc_i,
  input  logic        rx_unsupported_i,
  input  logic        rx_out_of_order_i,
  input  logic        rx_inbox_full_i,
  input  logic        rx_no_response_room_i,
  input  logic        rx_stray_responses_i,
  input  logic        atomics_done_i,
  input  logic        events_i,
  input  logic        acks_sent_i,
  input  logic        nacks_sent_i,
  input  logic        credits_sent_i,
  input  logic        credit_requests_received_i,
  input  logic        answers_dropped_i,
  input  logic        interrupts_i,
  input  logic        work_pushed_i,
  input  logic        payloads_pushed_i,
  output logic [31:0] answer_o,
  output logic        counting_o
);

  // UET frames sent.
  logic [47:0] tx_frames_q;
  // Packets not sent because their domain had no key, its key was spent or the nonces ran out.
  logic [47:0] tx_no_key_q;
  // Packets for the card's own address, which turned around in the port.
  logic [47:0] tx_looped_q;
  // Frames that reached the port.
  logic [47:0] rx_frames_q;
  // Frames dropped because the port's queue was full or the card not enabled.
  logic [47:0] rx_overflow_q;
  // Frames with a bad FCS.
  logic [47:0] rx_bad_fcs_q;
  // Frames that were not UET for this card.
  logic [47:0] rx_foreign_q;
  // Frames with impossible lengths, a bad IP header or the wrong kind of protection.
  logic [47:0] rx_malformed_q;
  // Packets with a bad CRC-32C.
  logic [47:0] rx_bad_crc_q;
  // Packets that failed authentication.
  logic [47:0] rx_bad_icv_q;
  // Packets for which no receive key was loaded.
  logic [47:0] rx_key_miss_q;
  // Packets that were sound but behind the replay horizon: replays, or delayed for more than a period.
  logic [47:0] rx_stale_q;
  // Frames sent from the raw queue.
  logic [47:0] raw_sent_q;
  // Raw frames refused for their length, or posted to a queue that was closed or full.
  logic [47:0] raw_bad_posts_q;
  // Frames delivered to the raw queue. They count in rx_foreign too.
  logic [47:0] raw_received_q;
  // Frames for the raw queue that came faster than the card could write them to host memory.
  logic [47:0] raw_overflow_q;
  // Frames for the raw queue that found no room in host memory.
  logic [47:0] raw_ring_full_q;
  // Descriptors read or pushed.
  logic [47:0] work_fetched_q;
  // Doorbells for a closed endpoint, or for more than its ring holds.
  logic [47:0] bad_doorbells_q;
  // Ring entries that named a slot out of range or in use, or could not be read.
  logic [47:0] bad_slots_q;
  // Commands for an unknown table or index or while Loading, partial register writes, and writes before
  // Ready.
  logic [47:0] bad_commands_q;
  // Completions written.
  logic [47:0] completions_q;
  // Completions that report an error.
  logic [47:0] error_completions_q;
  // Reads of host memory that failed.
  logic [47:0] dma_read_errors_q;
  // Writes to host memory that failed.
  logic [47:0] dma_write_errors_q;
  // PDCs opened by this card.
  logic [47:0] pdcs_opened_q;
  // PDCs that ran out of retries, were rejected or were cancelled.
  logic [47:0] pdcs_failed_q;
  // PDCs begun afresh because the target had lost them.
  logic [47:0] pdcs_reopened_q;
  // PDCs that this card opened and has freed again.
  logic [47:0] pdcs_closed_q;
  // Close commands sent.
  logic [47:0] closes_sent_q;
  // Operations that had to wait for a PDC.
  logic [47:0] work_waited_q;
  // Data packets sent for the first time.
  logic [47:0] requests_sent_q;
  // Data packets sent again, for any reason.
  logic [47:0] resends_q;
  // Resends on a NACK, those of ROD going back too.
  logic [47:0] resends_nack_q;
  // Resends because a packet sent later was acknowledged.
  logic [47:0] resends_loss_q;
  // Resends on a timeout.
  logic [47:0] resends_timeout_q;
  // Resends under the start PSN that a secure target chose.
  logic [47:0] resends_restart_q;
  // Lost packets that had to wait for window, rate or credit.
  logic [47:0] resends_deferred_q;
  // Packets of read data sent for the first time.
  logic [47:0] responses_sent_q;
  // Packets of read data sent as errors, because their region was gone.
  logic [47:0] responses_revoked_q;
  // Timeouts, and ends of the wait after a NACK for lack of room.
  logic [47:0] timeouts_q;
  // Probes sent.
  logic [47:0] probes_sent_q;
  // Clear commands sent.
  logic [47:0] clears_sent_q;
  // Probes, Clear commands and Credit requests dropped for lack of room.
  logic [47:0] control_dropped_q;
  // ACKs received.
  logic [47:0] acks_received_q;
  // NACKs received.
  logic [47:0] nacks_received_q;
  // ACKs and NACKs for no PDC of this card, or no packet in flight.
  logic [47:0] replies_ignored_q;
  // ACKs and NACKs dropped for lack of room.
  logic [47:0] replies_overflow_q;
  // Times that NSCC cut a window for marks and delay.
  logic [47:0] window_decreases_q;
  // Times that it set a window to what had been delivered.
  logic [47:0] quick_adapts_q;
  // ACKs, trims and losses that it had no room to act on.
  logic [47:0] signals_dropped_q;
  // Entropy values given up for a mark, a trim, a loss or delay.
  logic [47:0] paths_moved_q;
  // Credit packets received.
  logic [47:0] credits_received_q;
  // Credit requests sent.
  logic [47:0] credit_requests_sent_q;
  // PDCs opened by peers, pending ones too.
  logic [47:0] pdcs_accepted_q;
  // PDCs closed by the peers that opened them.
  logic [47:0] pdcs_released_q;
  // PDCs of peers, pending ones too, freed without a Close.
  logic [47:0] pdcs_expired_q;
  // ACKs that asked for a close because PDCs were short.
  logic [47:0] closes_asked_q;
  // New data packets placed.
  logic [47:0] requests_received_q;
  // Data packets answered with an SES error.
  logic [47:0] requests_refused_q;
  // Data packets that had arrived before.
  logic [47:0] rx_duplicates_q;
  // Data packets outside the PSN window.
  logic [47:0] rx_out_of_window_q;
  // Trimmed packets.
  logic [47:0] rx_trimmed_q;
  // Packets that found the receive buffer or its queues full.
  logic [47:0] rx_no_buffer_q;
  // Packets for no PDC or another's, or for which no PDC was free.
  logic [47:0] rx_bad_pdc_q;
  // Packets of a PDS type that the card does not serve, or too short for their headers.
  logic [47:0] rx_unsupported_q;
  // Packets turned away because they were not the next of their PDC.
  logic [47:0] rx_out_of_order_q;
  // Packets that found no room in their endpoint's inbox.
  logic [47:0] rx_inbox_full_q;
  // Requests that found no room for their response.
  logic [47:0] rx_no_response_room_q;
  // Read data that no open read had asked for.
  logic [47:0] rx_stray_responses_q;
  // Atomic operations executed.
  logic [47:0] atomics_done_q;
  // Events written to inboxes.
  logic [47:0] events_q;
  // ACKs sent.
  logic [47:0] acks_sent_q;
  // NACKs sent.
  logic [47:0] nacks_sent_q;
  // Credit packets sent.
  logic [47:0] credits_sent_q;
  // Credit requests received.
  logic [47:0] credit_requests_received_q;
  // ACKs and NACKs not sent for lack of room.
  logic [47:0] answers_dropped_q;
  // Interrupts raised.
  logic [47:0] interrupts_q;
  // Descriptors that came by a push, and were not read.
  logic [47:0] work_pushed_q;
  // Packets whose inline data came by a push, and was not read.
  logic [47:0] payloads_pushed_q;
  // Zero unless the read was of a register here.
  logic [31:0] answer_q;

  always_ff @(posedge clk_i) begin
    if (rst_i) tx_frames_q <= 48'd0;
    else if (tx_frames_i) tx_frames_q <= tx_frames_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) tx_no_key_q <= 48'd0;
    else if (tx_no_key_i) tx_no_key_q <= tx_no_key_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) tx_looped_q <= 48'd0;
    else if (tx_looped_i) tx_looped_q <= tx_looped_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_frames_q <= 48'd0;
    else if (rx_frames_i) rx_frames_q <= rx_frames_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_overflow_q <= 48'd0;
    else if (rx_overflow_i) rx_overflow_q <= rx_overflow_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_bad_fcs_q <= 48'd0;
    else if (rx_bad_fcs_i) rx_bad_fcs_q <= rx_bad_fcs_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_foreign_q <= 48'd0;
    else if (rx_foreign_i) rx_foreign_q <= rx_foreign_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_malformed_q <= 48'd0;
    else if (rx_malformed_i) rx_malformed_q <= rx_malformed_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_bad_crc_q <= 48'd0;
    else if (rx_bad_crc_i) rx_bad_crc_q <= rx_bad_crc_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_bad_icv_q <= 48'd0;
    else if (rx_bad_icv_i) rx_bad_icv_q <= rx_bad_icv_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_key_miss_q <= 48'd0;
    else if (rx_key_miss_i) rx_key_miss_q <= rx_key_miss_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_stale_q <= 48'd0;
    else if (rx_stale_i) rx_stale_q <= rx_stale_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) raw_sent_q <= 48'd0;
    else if (raw_sent_i) raw_sent_q <= raw_sent_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) raw_bad_posts_q <= 48'd0;
    else if (raw_bad_posts_i) raw_bad_posts_q <= raw_bad_posts_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) raw_received_q <= 48'd0;
    else if (raw_received_i) raw_received_q <= raw_received_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) raw_overflow_q <= 48'd0;
    else if (raw_overflow_i) raw_overflow_q <= raw_overflow_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) raw_ring_full_q <= 48'd0;
    else if (raw_ring_full_i) raw_ring_full_q <= raw_ring_full_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) work_fetched_q <= 48'd0;
    else if (work_fetched_i) work_fetched_q <= work_fetched_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) bad_doorbells_q <= 48'd0;
    else if (bad_doorbells_i) bad_doorbells_q <= bad_doorbells_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) bad_slots_q <= 48'd0;
    else if (bad_slots_i) bad_slots_q <= bad_slots_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) bad_commands_q <= 48'd0;
    else if (bad_commands_i) bad_commands_q <= bad_commands_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) completions_q <= 48'd0;
    else if (completions_i) completions_q <= completions_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) error_completions_q <= 48'd0;
    else if (error_completions_i) error_completions_q <= error_completions_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) dma_read_errors_q <= 48'd0;
    else if (dma_read_errors_i) dma_read_errors_q <= dma_read_errors_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) dma_write_errors_q <= 48'd0;
    else if (dma_write_errors_i) dma_write_errors_q <= dma_write_errors_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) pdcs_opened_q <= 48'd0;
    else if (pdcs_opened_i) pdcs_opened_q <= pdcs_opened_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) pdcs_failed_q <= 48'd0;
    else if (pdcs_failed_i) pdcs_failed_q <= pdcs_failed_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) pdcs_reopened_q <= 48'd0;
    else if (pdcs_reopened_i) pdcs_reopened_q <= pdcs_reopened_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) pdcs_closed_q <= 48'd0;
    else if (pdcs_closed_i) pdcs_closed_q <= pdcs_closed_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) closes_sent_q <= 48'd0;
    else if (closes_sent_i) closes_sent_q <= closes_sent_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) work_waited_q <= 48'd0;
    else if (work_waited_i) work_waited_q <= work_waited_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) requests_sent_q <= 48'd0;
    else if (requests_sent_i) requests_sent_q <= requests_sent_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) resends_q <= 48'd0;
    else if (resends_i) resends_q <= resends_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) resends_nack_q <= 48'd0;
    else if (resends_nack_i) resends_nack_q <= resends_nack_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) resends_loss_q <= 48'd0;
    else if (resends_loss_i) resends_loss_q <= resends_loss_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) resends_timeout_q <= 48'd0;
    else if (resends_timeout_i) resends_timeout_q <= resends_timeout_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) resends_restart_q <= 48'd0;
    else if (resends_restart_i) resends_restart_q <= resends_restart_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) resends_deferred_q <= 48'd0;
    else if (resends_deferred_i) resends_deferred_q <= resends_deferred_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) responses_sent_q <= 48'd0;
    else if (responses_sent_i) responses_sent_q <= responses_sent_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) responses_revoked_q <= 48'd0;
    else if (responses_revoked_i) responses_revoked_q <= responses_revoked_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) timeouts_q <= 48'd0;
    else if (timeouts_i) timeouts_q <= timeouts_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) probes_sent_q <= 48'd0;
    else if (probes_sent_i) probes_sent_q <= probes_sent_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) clears_sent_q <= 48'd0;
    else if (clears_sent_i) clears_sent_q <= clears_sent_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) control_dropped_q <= 48'd0;
    else if (control_dropped_i) control_dropped_q <= control_dropped_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) acks_received_q <= 48'd0;
    else if (acks_received_i) acks_received_q <= acks_received_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) nacks_received_q <= 48'd0;
    else if (nacks_received_i) nacks_received_q <= nacks_received_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) replies_ignored_q <= 48'd0;
    else if (replies_ignored_i) replies_ignored_q <= replies_ignored_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) replies_overflow_q <= 48'd0;
    else if (replies_overflow_i) replies_overflow_q <= replies_overflow_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) window_decreases_q <= 48'd0;
    else if (window_decreases_i) window_decreases_q <= window_decreases_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) quick_adapts_q <= 48'd0;
    else if (quick_adapts_i) quick_adapts_q <= quick_adapts_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) signals_dropped_q <= 48'd0;
    else if (signals_dropped_i) signals_dropped_q <= signals_dropped_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) paths_moved_q <= 48'd0;
    else if (paths_moved_i) paths_moved_q <= paths_moved_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) credits_received_q <= 48'd0;
    else if (credits_received_i) credits_received_q <= credits_received_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) credit_requests_sent_q <= 48'd0;
    else if (credit_requests_sent_i) credit_requests_sent_q <= credit_requests_sent_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) pdcs_accepted_q <= 48'd0;
    else if (pdcs_accepted_i) pdcs_accepted_q <= pdcs_accepted_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) pdcs_released_q <= 48'd0;
    else if (pdcs_released_i) pdcs_released_q <= pdcs_released_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) pdcs_expired_q <= 48'd0;
    else if (pdcs_expired_i) pdcs_expired_q <= pdcs_expired_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) closes_asked_q <= 48'd0;
    else if (closes_asked_i) closes_asked_q <= closes_asked_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) requests_received_q <= 48'd0;
    else if (requests_received_i) requests_received_q <= requests_received_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) requests_refused_q <= 48'd0;
    else if (requests_refused_i) requests_refused_q <= requests_refused_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_duplicates_q <= 48'd0;
    else if (rx_duplicates_i) rx_duplicates_q <= rx_duplicates_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_out_of_window_q <= 48'd0;
    else if (rx_out_of_window_i) rx_out_of_window_q <= rx_out_of_window_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_trimmed_q <= 48'd0;
    else if (rx_trimmed_i) rx_trimmed_q <= rx_trimmed_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_no_buffer_q <= 48'd0;
    else if (rx_no_buffer_i) rx_no_buffer_q <= rx_no_buffer_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_bad_pdc_q <= 48'd0;
    else if (rx_bad_pdc_i) rx_bad_pdc_q <= rx_bad_pdc_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_unsupported_q <= 48'd0;
    else if (rx_unsupported_i) rx_unsupported_q <= rx_unsupported_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_out_of_order_q <= 48'd0;
    else if (rx_out_of_order_i) rx_out_of_order_q <= rx_out_of_order_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_inbox_full_q <= 48'd0;
    else if (rx_inbox_full_i) rx_inbox_full_q <= rx_inbox_full_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_no_response_room_q <= 48'd0;
    else if (rx_no_response_room_i) rx_no_response_room_q <= rx_no_response_room_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) rx_stray_responses_q <= 48'd0;
    else if (rx_stray_responses_i) rx_stray_responses_q <= rx_stray_responses_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) atomics_done_q <= 48'd0;
    else if (atomics_done_i) atomics_done_q <= atomics_done_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) events_q <= 48'd0;
    else if (events_i) events_q <= events_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) acks_sent_q <= 48'd0;
    else if (acks_sent_i) acks_sent_q <= acks_sent_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) nacks_sent_q <= 48'd0;
    else if (nacks_sent_i) nacks_sent_q <= nacks_sent_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) credits_sent_q <= 48'd0;
    else if (credits_sent_i) credits_sent_q <= credits_sent_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) credit_requests_received_q <= 48'd0;
    else if (credit_requests_received_i) credit_requests_received_q <= credit_requests_received_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) answers_dropped_q <= 48'd0;
    else if (answers_dropped_i) answers_dropped_q <= answers_dropped_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) interrupts_q <= 48'd0;
    else if (interrupts_i) interrupts_q <= interrupts_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) work_pushed_q <= 48'd0;
    else if (work_pushed_i) work_pushed_q <= work_pushed_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) payloads_pushed_q <= 48'd0;
    else if (payloads_pushed_i) payloads_pushed_q <= payloads_pushed_q + 48'd1;
  end

  always_ff @(posedge clk_i) begin
    if (read_valid_i) answer_q <= ({read_i[23:10], 10'd0} == uetnic_pkg::CountersOffset) ? (read_i[9] ?
        (read_i[8] ? 32'd0 : read_i[7] ? 32'd0 : read_i[6] ? (read_i[5] ? (read_i[4] ? (read_i[3] ? (read_i[2]
        ? {16'd0, payloads_pushed_q[47:32]} : payloads_pushed_q[31:0]) : read_i[2] ? {16'd0,
        work_pushed_q[47:32]} : work_pushed_q[31:0]) : read_i[3] ? (read_i[2] ? {16'd0, interrupts_q[47:32]} :
        interrupts_q[31:0]) : read_i[2] ? {16'd0, answers_dropped_q[47:32]} : answers_dropped_q[31:0]) :
        read_i[4] ? (read_i[3] ? (read_i[2] ? {16'd0, credit_requests_received_q[47:32]} :
        credit_requests_received_q[31:0]) : read_i[2] ? {16'd0, credits_sent_q[47:32]} : credits_sent_q[31:0])
        : read_i[3] ? (read_i[2] ? {16'd0, nacks_sent_q[47:32]} : nacks_sent_q[31:0]) : read_i[2] ? {16'd0,
        acks_sent_q[47:32]} : acks_sent_q[31:0]) : read_i[5] ? (read_i[4] ? (read_i[3] ? (read_i[2] ? {16'd0,
        events_q[47:32]} : events_q[31:0]) : read_i[2] ? {16'd0, atomics_done_q[47:32]} :
        atomics_done_q[31:0]) : read_i[3] ? (read_i[2] ? {16'd0, rx_stray_responses_q[47:32]} :
        rx_stray_responses_q[31:0]) : read_i[2] ? {16'd0, rx_no_response_room_q[47:32]} :
        rx_no_response_room_q[31:0]) : read_i[4] ? (read_i[3] ? (read_i[2] ? {16'd0, rx_inbox_full_q[47:32]} :
        rx_inbox_full_q[31:0]) : read_i[2] ? {16'd0, rx_out_of_order_q[47:32]} : rx_out_of_order_q[31:0]) :
        read_i[3] ? (read_i[2] ? {16'd0, rx_unsupported_q[47:32]} : rx_unsupported_q[31:0]) : read_i[2] ?
        {16'd0, rx_bad_pdc_q[47:32]} : rx_bad_pdc_q[31:0]) : read_i[8] ? (read_i[7] ? (read_i[6] ? (read_i[5]
        ? (read_i[4] ? (read_i[3] ? (read_i[2] ? {16'd0, rx_no_buffer_q[47:32]} : rx_no_buffer_q[31:0]) :
        read_i[2] ? {16'd0, rx_trimmed_q[47:32]} : rx_trimmed_q[31:0]) : read_i[3] ? (read_i[2] ? {16'd0,
        rx_out_of_window_q[47:32]} : rx_out_of_window_q[31:0]) : read_i[2] ? {16'd0, rx_duplicates_q[47:32]} :
        rx_duplicates_q[31:0]) : read_i[4] ? (read_i[3] ? (read_i[2] ? {16'd0, requests_refused_q[47:32]} :
        requests_refused_q[31:0]) : read_i[2] ? {16'd0, requests_received_q[47:32]} :
        requests_received_q[31:0]) : read_i[3] ? (read_i[2] ? {16'd0, closes_asked_q[47:32]} :
        closes_asked_q[31:0]) : read_i[2] ? {16'd0, pdcs_expired_q[47:32]} : pdcs_expired_q[31:0]) : read_i[5]
        ? (read_i[4] ? (read_i[3] ? (read_i[2] ? {16'd0, pdcs_released_q[47:32]} : pdcs_released_q[31:0]) :
        read_i[2] ? {16'd0, pdcs_accepted_q[47:32]} : pdcs_accepted_q[31:0]) : read_i[3] ? (read_i[2] ?
        {16'd0, credit_requests_sent_q[47:32]} : credit_requests_sent_q[31:0]) : read_i[2] ? {16'd0,
        credits_received_q[47:32]} : credits_received_q[31:0]) : read_i[4] ? (read_i[3] ? (read_i[2] ? {16'd0,
        paths_moved_q[47:32]} : paths_moved_q[31:0]) : read_i[2] ? {16'd0, signals_dropped_q[47:32]} :
        signals_dropped_q[31:0]) : read_i[3] ? (read_i[2] ? {16'd0, quick_adapts_q[47:32]} :
        quick_adapts_q[31:0]) : read_i[2] ? {16'd0, window_decreases_q[47:32]} : window_decreases_q[31:0]) :
        read_i[6] ? (read_i[5] ? (read_i[4] ? (read_i[3] ? (read_i[2] ? {16'd0, replies_overflow_q[47:32]} :
        replies_overflow_q[31:0]) : read_i[2] ? {16'd0, replies_ignored_q[47:32]} : replies_ignored_q[31:0]) :
        read_i[3] ? (read_i[2] ? {16'd0, nacks_received_q[47:32]} : nacks_received_q[31:0]) : read_i[2] ?
        {16'd0, acks_received_q[47:32]} : acks_received_q[31:0]) : read_i[4] ? (read_i[3] ? (read_i[2] ?
        {16'd0, control_dropped_q[47:32]} : control_dropped_q[31:0]) : read_i[2] ? {16'd0,
        clears_sent_q[47:32]} : clears_sent_q[31:0]) : read_i[3] ? (read_i[2] ? {16'd0, probes_sent_q[47:32]}
        : probes_sent_q[31:0]) : read_i[2] ? {16'd0, timeouts_q[47:32]} : timeouts_q[31:0]) : read_i[5] ?
        (read_i[4] ? (read_i[3] ? (read_i[2] ? {16'd0, responses_revoked_q[47:32]} :
        responses_revoked_q[31:0]) : read_i[2] ? {16'd0, responses_sent_q[47:32]} : responses_sent_q[31:0]) :
        read_i[3] ? (read_i[2] ? {16'd0, resends_deferred_q[47:32]} : resends_deferred_q[31:0]) : read_i[2] ?
        {16'd0, resends_restart_q[47:32]} : resends_restart_q[31:0]) : read_i[4] ? (read_i[3] ? (read_i[2] ?
        {16'd0, resends_timeout_q[47:32]} : resends_timeout_q[31:0]) : read_i[2] ? {16'd0,
        resends_loss_q[47:32]} : resends_loss_q[31:0]) : read_i[3] ? (read_i[2] ? {16'd0,
        resends_nack_q[47:32]} : resends_nack_q[31:0]) : read_i[2] ? {16'd0, resends_q[47:32]} :
        resends_q[31:0]) : read_i[7] ? (read_i[6] ? (read_i[5] ? (read_i[4] ? (read_i[3] ? (read_i[2] ?
        {16'd0, requests_sent_q[47:32]} : requests_sent_q[31:0]) : read_i[2] ? {16'd0, work_waited_q[47:32]} :
        work_waited_q[31:0]) : read_i[3] ? (read_i[2] ? {16'd0, closes_sent_q[47:32]} : closes_sent_q[31:0]) :
        read_i[2] ? {16'd0, pdcs_closed_q[47:32]} : pdcs_closed_q[31:0]) : read_i[4] ? (read_i[3] ? (read_i[2]
        ? {16'd0, pdcs_reopened_q[47:32]} : pdcs_reopened_q[31:0]) : read_i[2] ? {16'd0, pdcs_failed_q[47:32]}
        : pdcs_failed_q[31:0]) : read_i[3] ? (read_i[2] ? {16'd0, pdcs_opened_q[47:32]} : pdcs_opened_q[31:0])
        : read_i[2] ? {16'd0, dma_write_errors_q[47:32]} : dma_write_errors_q[31:0]) : read_i[5] ? (read_i[4]
        ? (read_i[3] ? (read_i[2] ? {16'd0, dma_read_errors_q[47:32]} : dma_read_errors_q[31:0]) : read_i[2] ?
        {16'd0, error_completions_q[47:32]} : error_completions_q[31:0]) : read_i[3] ? (read_i[2] ? {16'd0,
        completions_q[47:32]} : completions_q[31:0]) : read_i[2] ? {16'd0, bad_commands_q[47:32]} :
        bad_commands_q[31:0]) : read_i[4] ? (read_i[3] ? (read_i[2] ? {16'd0, bad_slots_q[47:32]} :
        bad_slots_q[31:0]) : read_i[2] ? {16'd0, bad_doorbells_q[47:32]} : bad_doorbells_q[31:0]) : read_i[3]
        ? (read_i[2] ? {16'd0, work_fetched_q[47:32]} : work_fetched_q[31:0]) : read_i[2] ? {16'd0,
        raw_ring_full_q[47:32]} : raw_ring_full_q[31:0]) : read_i[6] ? (read_i[5] ? (read_i[4] ? (read_i[3] ?
        (read_i[2] ? {16'd0, raw_overflow_q[47:32]} : raw_overflow_q[31:0]) : read_i[2] ? {16'd0,
        raw_received_q[47:32]} : raw_received_q[31:0]) : read_i[3] ? (read_i[2] ? {16'd0,
        raw_bad_posts_q[47:32]} : raw_bad_posts_q[31:0]) : read_i[2] ? {16'd0, raw_sent_q[47:32]} :
        raw_sent_q[31:0]) : read_i[4] ? (read_i[3] ? (read_i[2] ? {16'd0, rx_stale_q[47:32]} :
        rx_stale_q[31:0]) : read_i[2] ? {16'd0, rx_key_miss_q[47:32]} : rx_key_miss_q[31:0]) : read_i[3] ?
        (read_i[2] ? {16'd0, rx_bad_icv_q[47:32]} : rx_bad_icv_q[31:0]) : read_i[2] ? {16'd0,
        rx_bad_crc_q[47:32]} : rx_bad_crc_q[31:0]) : read_i[5] ? (read_i[4] ? (read_i[3] ? (read_i[2] ?
        {16'd0, rx_malformed_q[47:32]} : rx_malformed_q[31:0]) : read_i[2] ? {16'd0, rx_foreign_q[47:32]} :
        rx_foreign_q[31:0]) : read_i[3] ? (read_i[2] ? {16'd0, rx_bad_fcs_q[47:32]} : rx_bad_fcs_q[31:0]) :
        read_i[2] ? {16'd0, rx_overflow_q[47:32]} : rx_overflow_q[31:0]) : read_i[4] ? (read_i[3] ? (read_i[2]
        ? {16'd0, rx_frames_q[47:32]} : rx_frames_q[31:0]) : read_i[2] ? {16'd0, tx_looped_q[47:32]} :
        tx_looped_q[31:0]) : read_i[3] ? (read_i[2] ? {16'd0, tx_no_key_q[47:32]} : tx_no_key_q[31:0]) :
        read_i[2] ? {16'd0, tx_frames_q[47:32]} : tx_frames_q[31:0]) : 32'd0;
  end

  assign answer_o   = answer_q;
  assign counting_o = tx_frames_i || tx_no_key_i || tx_looped_i || rx_frames_i || rx_overflow_i ||
      rx_bad_fcs_i || rx_foreign_i || rx_malformed_i || rx_bad_crc_i || rx_bad_icv_i || rx_key_miss_i ||
      rx_stale_i || raw_sent_i || raw_bad_posts_i || raw_received_i || raw_overflow_i || raw_ring_full_i ||
      work_fetched_i || bad_doorbells_i || bad_slots_i || bad_commands_i || completions_i ||
      error_completions_i || dma_read_errors_i || dma_write_errors_i || pdcs_opened_i || pdcs_failed_i ||
      pdcs_reopened_i || pdcs_closed_i || closes_sent_i || work_waited_i || requests_sent_i || resends_i ||
      resends_nack_i || resends_loss_i || resends_timeout_i || resends_restart_i || resends_deferred_i ||
      responses_sent_i || responses_revoked_i || timeouts_i || probes_sent_i || clears_sent_i ||
      control_dropped_i || acks_received_i || nacks_received_i || replies_ignored_i || replies_overflow_i ||
      window_decreases_i || quick_adapts_i || signals_dropped_i || paths_moved_i || credits_received_i ||
      credit_requests_sent_i || pdcs_accepted_i || pdcs_released_i || pdcs_expired_i || closes_asked_i ||
      requests_received_i || requests_refused_i || rx_duplicates_i || rx_out_of_window_i || rx_trimmed_i ||
      rx_no_buffer_i || rx_bad_pdc_i || rx_unsupported_i || rx_out_of_order_i || rx_inbox_full_i ||
      rx_no_response_room_i || rx_stray_responses_i || atomics_done_i || events_i || acks_sent_i ||
      nacks_sent_i || credits_sent_i || credit_requests_received_i || answers_dropped_i || interrupts_i ||
      work_pushed_i || payloads_pushed_i;

  // Read only in part, or not at all.
  logic unused_bits;
  assign unused_bits = ^{read_i};

endmodule
