package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/host/uet"
)

func perfJSON(t *testing.T, line string) (r perfReport, code int, stderr string) {
	t.Helper()
	code, stdout, stderr := commandLine(t, "perf "+line+" --seed 5 --json")
	if err := json.Unmarshal([]byte(stdout), &r); err != nil {
		t.Fatalf("exit %d, %v: %s", code, err, stderr)
	}
	return r, code, stderr
}

func TestPerfRotatesKeysThatDecodeFollows(t *testing.T) {
	inFolderOf(t, nil)
	r, code, stderr := perfJSON(t, "write --size 256K --iters 6 --rotate 20us --pcap p --keylog k")
	if want := int(r.TimeNS / 20_000); code != 0 || want < 6 || r.Rotations < want-1 || r.Rotations > want {
		t.Errorf("exit %d, and %d rotations in %d ns: %s", code, r.Rotations, r.TimeNS, stderr)
	}
	if lost := r.Retransmits + r.Counters["rx_bad_icv"] + r.Counters["rx_key_miss"] + r.Counters["tx_no_key"]; lost != 0 {
		t.Errorf("rotation cost packets: %v", r.Counters)
	}
	if code, _, stderr := commandLine(t, "decode p --keylog k"); code != 0 {
		t.Errorf("decode: exit %d: %s", code, stderr)
	}
}

func TestPerfEndsAsSoonAsAKeyIsSpent(t *testing.T) {
	r, code, stderr := perfJSON(t, "write --key-limit 200") // packets that take 68 us
	if code != exitFailed || r.TimeNS > 100_000 || !strings.Contains(stderr, `level=warning msg="card A: key worn`) ||
		!strings.Contains(r.Error, "card A, generation 0: the secure domain's key has reached its packet limit") {
		t.Errorf("exit %d after %d ns: %s", code, r.TimeNS, stderr)
	}
}

func TestPerfWithASecretNeverRepeatsAKey(t *testing.T) {
	inFolderOf(t, nil)
	if err := uet.CreateSecret("secret"); err != nil {
		t.Fatal(err)
	}
	keys := map[string]bool{}
	for range 2 {
		if _, code, stderr := perfJSON(t, "write --size 8 --iters 1 --secret secret --keylog k"); code != 0 {
			t.Fatalf("exit %d: %s", code, stderr)
		}
		log, _ := os.ReadFile("k") // the count below tells
		for line := range strings.Lines(string(log)) {
			keys[line] = true
		}
	}
	if len(keys) != 4 {
		t.Errorf("two runs with one seed had %d keys", len(keys))
	}
}
