package tss

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
)

type values = hdltest.Values

// A port feeds beats to one cipher and collects what it gives back.
type port struct {
	*hdltest.Bench
	t          testing.TB
	beatBytes  int
	requests   *hdltest.Source
	beats      *hdltest.Source
	text, tags *hdltest.Sink
	want       []outcome
}

// An outcome is what must come back for a packet.
type outcome struct {
	text []byte // whole beats
	tag  []byte
}

func newPort(t testing.TB, b *hdltest.Bench, name string, width int) *port {
	return &port{Bench: b, t: t, beatBytes: width / 8, requests: b.Source(name + "_request"), beats: b.Source(name + "_beat"),
		text: b.Sink(name + "_text"), tags: b.Sink(name + "_tag")}
}

// A tagged is a tag alone, in a field of the name that a Verdict gives it.
type tagged struct{ Tag hdl.UInt }

func outputTags(m *hdl.Module, name string, tags hdl.Flow[hdl.UInt]) {
	hdl.OutputFlow(m, name+"_tag", hdl.NewFlow(tags.Valid, tagged{tags.Data}))
}

func (p *port) random(n int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte(p.Rand.Uint32())
	}
	return b
}

// send queues a packet, whose last beat it fills with noise, and notes what must come back.
func (p *port) send(request values, in, out, tag []byte) {
	size := max(1, (len(in)+p.beatBytes-1)/p.beatBytes) * p.beatBytes
	in = append(bytes.Clone(in), p.random(size-len(in))...)
	p.requests.Send(request)
	for at := 0; at < size; at += p.beatBytes {
		p.beats.Send(values{"data": in[at : at+p.beatBytes], "last": at+p.beatBytes == size})
	}
	p.want = append(p.want, outcome{append(bytes.Clone(out), make([]byte, size-len(out))...), tag})
}

// check waits for all that was sent and compares it. It returns each packet's tag item, and the cycle in which that came.
func (p *port) check() (tags []values, cycles []int) {
	p.t.Helper()
	p.tags.Await(len(p.want), 1000+20*p.beats.Waiting()+20*len(p.want))
	beats := p.text.Items
	for i, want := range p.want {
		var text []byte
		for last := false; !last && len(beats) > 0; beats = beats[1:] {
			text, last = append(text, beats[0].Bytes("data")...), beats[0].Bool("last")
		}
		if !bytes.Equal(text, want.text) {
			p.t.Fatalf("packet %d came out as\n%x, want\n%x", i, text, want.text)
		}
		if tag := p.tags.Items[i].Bytes("tag"); !bytes.Equal(tag, want.tag) {
			p.t.Fatalf("packet %d has the tag %x, want %x", i, tag, want.tag)
		}
	}
	if len(beats) > 0 || len(p.tags.Items) > len(p.want) {
		p.t.Fatalf("%d beats and %d tags too many", len(beats), len(p.tags.Items)-len(p.want))
	}
	p.checkTiming()
	tags, cycles = p.tags.Items, p.tags.Cycles
	p.forget()
	return tags, cycles
}

// forget drops the record of all packets so far.
func (p *port) forget() {
	p.want, p.text.Items, p.text.Cycles, p.tags.Items, p.tags.Cycles = nil, nil, nil, nil, nil
	p.beats.Cycles, p.requests.Cycles = nil, nil
}

// checkTiming checks the promises that hold for any traffic.
func (p *port) checkTiming() {
	p.t.Helper()
	packet, lastEnd := 0, -arch.PacketCycles
	for i, at := range p.text.Cycles {
		if took := at - p.beats.Cycles[i]; took != Latency {
			p.t.Fatalf("beat %d took %d cycles, want %d", i, took, Latency)
		}
		if i > 0 && p.beats.Idle == 0 && !p.text.Items[i-1].Bool("last") && at != p.text.Cycles[i-1]+1 {
			p.t.Fatalf("packet %d has a gap", packet)
		}
		if !p.text.Items[i].Bool("last") {
			continue
		}
		if got, want := p.tags.Cycles[packet]-at, TagDelay(arch.Params{Width: 8 * p.beatBytes}); got != want {
			p.t.Fatalf("tag %d came %d cycles after the last beat, want %d", packet, got, want)
		}
		if at-lastEnd < arch.PacketCycles {
			p.t.Fatalf("packet %d ended only %d cycles after the one before", packet, at-lastEnd)
		}
		packet, lastEnd = packet+1, at
	}
}

// reference seals with the standard library.
func reference(t testing.TB, key, iv, aad, plain []byte) (text, tag []byte) {
	t.Helper()
	block, err := aes.NewCipher(key)
	if err != nil {
		t.Fatal(err)
	}
	aead, err := cipher.NewGCM(block)
	if err != nil {
		t.Fatal(err)
	}
	sealed := aead.Seal(nil, iv, plain, aad)
	return sealed[:len(plain)], sealed[len(plain):]
}
