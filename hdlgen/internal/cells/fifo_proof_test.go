package cells_test

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/formal"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

func TestProofAFIFONeverOverflows(t *testing.T) {
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			hdl.OutputStream(top, "out", cells.FIFO(top, "queue", hdl.InputStream(top, "in", hdl.Bits(8)), 8))
		},
		Method: formal.Induction(1),
		Depth:  16,
		Claims: []formal.Claim{{
			Assertion: "the queue overflowed",
			Covers:    []string{"the queue is full"},
			Bugs:      []formal.Bug{{Name: "there is always room", Signal: "queue/room_q", Change: formal.StuckAt(1)}},
		}},
	})
}
