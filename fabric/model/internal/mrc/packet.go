package mrc

import "github.com/uetnic/uetnic/fabric/model/internal/engine"

// A packet's Kind is one of these, with the flags below. Seq is the PSN of data and of a NACK, and the first of a SACK's
// bitmap, whose Ack is the first PSN missing. Sent is the timestamp of data, which answers reflect.
const (
	write uint8 = iota
	probe
	sacked
	nacked
	probed
	notice
	kindMask = 7

	asksSack = 1 << 3
	marked   = 1 << 4 // the packet that this answers was
	lastHop  = 1 << 5 // and was trimmed there
	short    = 1 << 6 // and had less than a full payload
)

// A packet's Words.
const (
	bitmapWord = iota
	stateWord  // its EV in the upper half, and in a control packet its sender's portState in the lower
)

func evOf(p *engine.Packet) ev { return ev(p.Words[stateWord] >> 32) }

func setEV(p *engine.Packet, e ev) { p.Words[stateWord] |= uint64(e) << 32 }

func stateOf(p *engine.Packet) portState {
	return portState{planeSet(p.Words[stateWord]), uint16(p.Words[stateWord] >> 16)}
}

func flagIf(yes bool, flag uint8) uint8 {
	if yes {
		return flag
	}
	return 0
}
