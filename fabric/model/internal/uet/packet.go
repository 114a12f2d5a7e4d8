package uet

import "github.com/uetnic/uetnic/fabric/model/internal/engine"

// A packet's Kind is one of these types, and any of the flags.
const (
	request       uint8 = iota // Seq is its PSN
	probe                      // Sent is its tag
	creditRequest              //
	ack                        // Seq is the PSN that drew it, and Ack the first that has not come
	probeAck                   // likewise, with the probe's tag
	nack                       // of a trimmed packet, whose PSN is Seq
	grant                      //

	typeMask uint8 = 7
)

const (
	asksAck uint8 = 8 << iota
	resent        // the packet is, or the one that it answers was
	marked        // the one that it answers was
	lastHop       // that one was trimmed there
)

// A packet's Words.
const (
	bitmapWord = iota // of an ACK
	countWord         // cumulative: an ACK's bytes received, a grant's credit, and the demand of the others
)

// sackAlign is what the first PSN of a bitmap is a multiple of.
const sackAlign = 8

func has(p *engine.Packet, flag uint8) bool { return p.Kind&flag != 0 }

func flagIf(cond bool, flag uint8) uint8 {
	if cond {
		return flag
	}
	return 0
}

// A line is things that take turns, linked by a field of their own. Each is in one at most.
type line[T any, P interface {
	*T
	Link() **T
}] struct{ head, tail *T }

func (l *line[T, P]) push(v *T) {
	if *P(v).Link() = nil; l.head == nil {
		l.head = v
	} else {
		*P(l.tail).Link() = v
	}
	l.tail = v
}

func (l *line[T, P]) pop() *T {
	v := l.head
	l.head = *P(v).Link()
	return v
}
