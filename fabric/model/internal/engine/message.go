package engine

import "fmt"

// A Message is one write. It checks its transport: every packet must be placed once, and before the completion.
type Message struct {
	From, To int
	Bytes    int64 // at least 1

	// Each of these may be nil.
	OnReceived func() // the last byte is in the receiver's memory
	OnSent     func() // the sender has its completion

	Posted Time // set by [Network.Post]

	net       *Network
	conn      Conn
	placed    []uint64 // a bit for each packet
	few       [1]uint64
	missing   int
	completed bool
}

// Post starts m on a connection or a group of t, as a host would now.
func (n *Network) Post(t Transport, c Conn, m *Message) {
	m.net, m.conn, m.Posted, m.missing, m.completed = n, c, n.now, m.Packets(), false
	if m.few[0] = 0; m.missing <= 64 {
		m.placed = m.few[:]
	} else {
		m.placed = make([]uint64, (m.missing+63)/64)
	}
	traits := t.Traits()
	n.opened(traits.Patience)
	at := n.Hosts[m.From].posts.fetched(n.now, n.Endpoint)
	if !traits.ReadsPayload {
		at += n.Endpoint.Read
	}
	n.At(at, (*fetching)(m), nil)
}

type fetching Message

func (m *fetching) Handle(*Packet) { m.conn.Send((*Message)(m)) }

// Packets returns how many m has.
func (m *Message) Packets() int { return int((m.Bytes + MTU - 1) / MTU) }

// Payload returns the bytes in one of its packets.
func (m *Message) Payload(index int) int { return int(min(MTU, m.Bytes-int64(index)*MTU)) }

// Missing returns how many of its packets have yet to be placed.
func (m *Message) Missing() int { return m.missing }

// Place writes one of m's packets to the receiver's memory.
func (m *Message) Place(index int) {
	n, bit := m.net, uint64(1)<<(index%64)
	if m.placed[index/64]&bit != 0 {
		m.Fail(fmt.Errorf("the model placed packet %d twice", index))
		return
	}
	m.placed[index/64] |= bit
	n.Delivered, n.lastSign = n.Delivered+int64(m.Payload(index)), n.now
	if m.missing--; m.missing == 0 && m.OnReceived != nil {
		n.After(n.Endpoint.Land, m.OnReceived)
	}
}

// Complete tells the sender that all of m has been acknowledged.
func (m *Message) Complete() {
	n := m.net
	switch {
	case m.completed:
		m.Fail(fmt.Errorf("the model completed its %d bytes twice", m.Bytes))
	case m.missing > 0:
		m.Fail(fmt.Errorf("the model completed it with %d of %d packets missing", m.missing, m.Packets()))
	default:
		m.completed, n.lastSign = true, n.now
		n.unfinished--
		n.Hosts[m.From].posts.inFlight--
		if m.OnSent != nil {
			n.After(n.Endpoint.Complete, m.OnSent)
		}
	}
}

// Fail ends the run, because the transport has given m up.
func (m *Message) Fail(err error) {
	m.net.Fail(fmt.Errorf("a message from host %d to %d failed at %v: %w", m.From, m.To, m.net.Elapsed().Duration(), err))
}

// Warm fetches what placing a packet will read, for a [Warmer].
func (m *Message) Warm(index int) uint32 { return uint32(m.placed[min(index/64, len(m.placed)-1)]) }
