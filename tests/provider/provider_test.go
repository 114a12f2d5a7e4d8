package provider

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
)

const (
	rough = "--loss 0.03 --dup 0.03 --reorder 0.2"
	lossy = "--loss 0.2"
)

func TestWhatIsAdvertisedWorks(t *testing.T) {
	checkAll(t, []trial{
		{name: "attributes"},
		{name: "objects", says: []string{
			"fi_send: the endpoint is not enabled", "for which the endpoint has another", "more than the inject_size", "more than the max_msg_size",
			"no buffer of length 1 at 0x0", "has no address 7", "the iov_limit is 4", "does not take the flags 0x40000000", "the address has version 2",
		}},
		{name: "formats"},
		{name: "every_call", flags: rough},
		{name: "senders"},
		{name: "peek_claim_cancel", flags: rough, says: []string{"FI_CLAIM needs the context"}},
		{name: "multi_receive", flags: rough},
		{name: "counters_and_selective_completion"},
		{name: "domains_and_jobs", says: []string{"an auth_key must be"}},
		{name: "reads_and_writes", flags: rough},
		{name: "refusals"},
		{name: "fence", flags: rough},
		{name: "fenced_sources"},
		{name: "orders", flags: rough},
		{name: "atomics", flags: rough},
	})
}

func TestProcessesComeAndGo(t *testing.T) {
	checkAll(t, []trial{
		{name: "nobody_polls", flags: lossy},
		{name: "last_words_before_exit", flags: lossy},
		{name: "last_words_before_close", flags: lossy},
		{name: "last_answers", flags: lossy},
		{name: "dead_peer", says: []string{"the target did not answer"}},
		{name: "one_verdict", says: []string{"it is in job"}},
		{name: "threads"},
		{name: "signal_ends_all_waits"},
		{name: "forks", says: []string{"a forked child cannot use the provider"}},
		{name: "bad_buffer", says: []string{"which is not mapped, or not writable"}},
	})
}

var (
	readOnly = []string{"memory that the process cannot write"}

	// Those whose sizes are cut down unless they are full.
	sizedFaults = []trial{
		{name: "truncation"},                       // L1
		{name: "fresh_pages", says: readOnly},      // L2
		{name: "flood"},                            // L3
		{name: "unread_queue"},                     // B5
		{name: "unmatched_message"},                // T3
		{name: "read_only_memory", says: readOnly}, // D3
	}
)

func TestFieldFaults(t *testing.T) {
	checkAll(t, append([]trial{
		{name: "flood_beyond_the_limit", says: []string{"have reached their limit of 1000 bytes (times so far: "}},        // L3
		{name: "unsupported_atomics", says: []string{"FI_SUM on FI_FLOAT", "FI_SUM on FI_UINT16", "FI_SUM on FI_UINT64"}}, // B3
		{name: "restart", says: []string{"the target did not answer"}},                                                    // T1
		{name: "quiet_restart"},            // T1
		{name: "zero_bytes", flags: lossy}, // T2
	}, sizedFaults...))
}

// The C program keeps the time, so that opening the card does not count.
func BenchmarkEmptyPoll(b *testing.B) {
	const polls = 10_000_000
	var total float64
	for b.Loop() {
		stdout, _ := trial{name: "empty_poll", env: fmt.Sprint("FI_UETNIC_NAP=0 POLLS=", polls)}.run(b)
		ns, err := strconv.ParseFloat(strings.TrimSpace(stdout), 64)
		must(b, err)
		total += ns
	}
	b.ReportMetric(total/float64(b.N), "ns/op")
}
