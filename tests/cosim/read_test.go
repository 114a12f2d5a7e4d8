package cosim

import (
	"bytes"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
	"github.com/uetnic/uetnic/wire"
)

// No CRC or ICV covers a frame's source address, which is all that a target has to send read data to.
func TestReadSurvivesADamagedSourceAddress(t *testing.T) {
	r := newRig(t, sim.Config{}, 0)
	want, got := random(100), make([]byte, 100)
	source, err := r.b.Register(want, uet.RemoteRead)
	must(t, err)
	damaged := 0
	r.Link.AtoB.Filter = func(f *fabric.Frame) fabric.Verdict {
		if request, ok := r.open(f).PDS.(*wire.Request); ok && !request.Retx {
			damaged++
			f.Bytes[6] ^= 0x20
		}
		return fabric.Verdict{}
	}
	// The first ACK finds its way, as on a switch that floods, so the request is not sent again.
	r.Link.BtoA.Filter = func(f *fabric.Frame) fabric.Verdict {
		if _, ok := r.open(f).PDS.(*wire.AckCC); ok {
			copy(f.Bytes, r.A.MAC[:])
		}
		return fabric.Verdict{}
	}
	start := r.A.Now()
	_, err = r.a.Read(uet.Read{From: r.a.Peer, Data: got, Key: source.Key()})
	must(t, err)
	must(t, r.await())
	if took := r.A.Now() - start; damaged != 1 || !bytes.Equal(got, want) || took > 2*time.Millisecond || r.count(r.A, "rx_foreign") == 0 {
		t.Errorf("%d requests were damaged, and the read took %v and gave %x", damaged, took, got)
	}
}
