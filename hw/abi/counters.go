package abi

// A Counter is one of the card's event counts.
type Counter struct {
	Name, Doc string
}

// Counters lists the counts in the order of their registers, so a new one goes last.
func Counters() []Counter {
	return []Counter{
		{"tx_frames", "UET frames sent."},
		{"tx_no_key", "Packets not sent because their domain had no key, its key was spent or the nonces ran out."},
		{"tx_looped", "Packets for the card's own address, which turned around in the port."},
		{"rx_frames", "Frames that reached the port."},
		{"rx_overflow", "Frames dropped because the port's queue was full or the card not enabled."},
		{"rx_bad_fcs", "Frames with a bad FCS."},
		{"rx_foreign", "Frames that were not UET for this card."},
		{"rx_malformed", "Frames with impossible lengths, a bad IP header or the wrong kind of protection."},
		{"rx_bad_crc", "Packets with a bad CRC-32C."},
		{"rx_bad_icv", "Packets that failed authentication."},
		{"rx_key_miss", "Packets for which no receive key was loaded."},
		{"rx_stale", "Packets that were sound but behind the replay horizon: replays, or delayed for more than a period."},

		{"raw_sent", "Frames sent from the raw queue."},
		{"raw_bad_posts", "Raw frames refused for their length, or posted to a queue that was closed or full."},
		{"raw_received", "Frames delivered to the raw queue. They count in rx_foreign too."},
		{"raw_overflow", "Frames for the raw queue that came faster than the card could write them to host memory."},
		{"raw_ring_full", "Frames for the raw queue that found no room in host memory."},

		{"work_fetched", "Descriptors read or pushed."},
		{"bad_doorbells", "Doorbells for a closed endpoint, or for more than its ring holds."},
		{"bad_slots", "Ring entries that named a slot out of range or in use, or could not be read."},
		{"bad_commands", "Commands for an unknown table or index or while Loading, partial register writes, and writes before Ready."},
		{"completions", "Completions written."},
		{"error_completions", "Completions that report an error."},
		{"dma_read_errors", "Reads of host memory that failed."},
		{"dma_write_errors", "Writes to host memory that failed."},

		{"pdcs_opened", "PDCs opened by this card."},
		{"pdcs_failed", "PDCs that ran out of retries, were rejected or were cancelled."},
		{"pdcs_reopened", "PDCs begun afresh because the target had lost them."},
		{"pdcs_closed", "PDCs that this card opened and has freed again."},
		{"closes_sent", "Close commands sent."},
		{"work_waited", "Operations that had to wait for a PDC."},
		{"requests_sent", "Data packets sent for the first time."},
		{"resends", "Data packets sent again, for any reason."},
		{"resends_nack", "Resends on a NACK, those of ROD going back too."},
		{"resends_loss", "Resends because a packet sent later was acknowledged."},
		{"resends_timeout", "Resends on a timeout."},
		{"resends_restart", "Resends under the start PSN that a secure target chose."},
		{"resends_deferred", "Lost packets that had to wait for window, rate or credit."},
		{"responses_sent", "Packets of read data sent for the first time."},
		{"responses_revoked", "Packets of read data sent as errors, because their region was gone."},
		{"timeouts", "Timeouts, and ends of the wait after a NACK for lack of room."},
		{"probes_sent", "Probes sent."},
		{"clears_sent", "Clear commands sent."},
		{"control_dropped", "Probes, Clear commands and Credit requests dropped for lack of room."},
		{"acks_received", "ACKs received."},
		{"nacks_received", "NACKs received."},
		{"replies_ignored", "ACKs and NACKs for no PDC of this card, or no packet in flight."},
		{"replies_overflow", "ACKs and NACKs dropped for lack of room."},

		{"window_decreases", "Times that NSCC cut a window for marks and delay."},
		{"quick_adapts", "Times that it set a window to what had been delivered."},
		{"signals_dropped", "ACKs, trims and losses that it had no room to act on."},
		{"paths_moved", "Entropy values given up for a mark, a trim, a loss or delay."},
		{"credits_received", "Credit packets received."},
		{"credit_requests_sent", "Credit requests sent."},

		{"pdcs_accepted", "PDCs opened by peers, pending ones too."},
		{"pdcs_released", "PDCs closed by the peers that opened them."},
		{"pdcs_expired", "PDCs of peers, pending ones too, freed without a Close."},
		{"closes_asked", "ACKs that asked for a close because PDCs were short."},
		{"requests_received", "New data packets placed."},
		{"requests_refused", "Data packets answered with an SES error."},
		{"rx_duplicates", "Data packets that had arrived before."},
		{"rx_out_of_window", "Data packets outside the PSN window."},
		{"rx_trimmed", "Trimmed packets."},
		{"rx_no_buffer", "Packets that found the receive buffer or its queues full."},
		{"rx_bad_pdc", "Packets for no PDC or another's, or for which no PDC was free."},
		{"rx_unsupported", "Packets of a PDS type that the card does not serve, or too short for their headers."},
		{"rx_out_of_order", "Packets turned away because they were not the next of their PDC."},
		{"rx_inbox_full", "Packets that found no room in their endpoint's inbox."},
		{"rx_no_response_room", "Requests that found no room for their response."},
		{"rx_stray_responses", "Read data that no open read had asked for."},
		{"atomics_done", "Atomic operations executed."},
		{"events", "Events written to inboxes."},
		{"acks_sent", "ACKs sent."},
		{"nacks_sent", "NACKs sent."},
		{"credits_sent", "Credit packets sent."},
		{"credit_requests_received", "Credit requests received."},
		{"answers_dropped", "ACKs and NACKs not sent for lack of room."},

		{"interrupts", "Interrupts raised."},

		{"work_pushed", "Descriptors that came by a push, and were not read."},
		{"payloads_pushed", "Packets whose inline data came by a push, and was not read."},
	}
}
