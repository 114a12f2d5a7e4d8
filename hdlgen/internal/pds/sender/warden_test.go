package sender_test

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// The host may free a region's memory once its store has loaded, so that waits for the read data under way, and for nothing else.
func TestAStoreToARegionLoadsForAsLongAsReadDataIsFetched(t *testing.T) {
	r := newRig(t, 1, patient)
	loading := func() bool { return r.Get(cells.LoadingFlag).Bool("") }
	// Each step brings one packet, and the store comes while its payload is on the way.
	step := func(what string, waits bool, cause func()) packet {
		t.Helper()
		sent := len(r.sent)
		cause()
		r.Step(readCycles / 2)
		r.store(abi.TableRegion, 6, &abi.Region{})
		if r.Step(readCycles / 3); loading() != waits || len(r.sent) != sent {
			t.Fatalf("while %s is fetched, loading is %t and %d packets have left", what, loading(), len(r.sent)-sent)
		}
		p := r.await(sent+1, 1000)
		if r.Step(10); loading() {
			t.Fatalf("the store still loads after %s has left", what)
		}
		return p
	}
	r.store(abi.TableRegion, 5, &abi.Region{Valid: true})
	for slot := range 2 {
		p := step("a write", false, func() { r.post(slot, 0, 8) })
		step("a write's resend", false, func() { r.nack(p, wire.NackTrimmed, 0) })
		p = step("read data", true, func() {
			r.duties.Send(values{"pdc": 900, "peer.ip": peerIP[:], "remote": 901 + remotePDC, "length": 100, "permit.region": 5, "permit.edition": 1})
		})
		step("read data's resend", true, func() { r.nack(p, wire.NackTrimmed, 0) })
	}
}
