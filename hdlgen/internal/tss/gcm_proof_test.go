package tss

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/formal"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

const misnamedBeat = "a beat left the cipher under another packet's name"

func TestProofTheCipherKeepsPacketsApart(t *testing.T) {
	formal.Prove(t, formal.Proof{
		Build: func(top *hdl.Module) {
			p := small(512)
			tasks := hdl.InputStream(top, "task", task[hdl.UInt]{hdl.Bits(2), job{Index: arch.Index(p.Domains), Length: hdl.Bits(arch.LengthBits),
				AADLength: hdl.Bits(hdl.CountBits(LongAADBytes)), AAD: hdl.Bits(8 * LongAADBytes), IV: hdl.Bits(ivBits), Key: hdl.Bits(keyBits)}})
			gcm(top, opening, p.Domains, tasks, hdl.InputStream(top, "beat", p.BeatShape()))
			pipe := pipelineOf(block{top, ""}, p)
			pipe.metaLemmas()
			pipe.ownerLemmas()
		},
		Method: formal.Induction(1),
		Depth:  24,
		Claims: []formal.Claim{{
			Assertion: misnamedBeat,
			Covers:    []string{"a beat leaves with another packet behind it"},
			Bugs:      []formal.Bug{{Name: "metas overwrite each other", Signal: "gcm/metas_write_q", Change: formal.StuckAt(0)}},
		}},
	})
}
