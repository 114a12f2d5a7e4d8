package ddc

import "github.com/uetnic/uetnic/fabric/model/internal/engine"

// A scheduler grants the bytes of one egress port.
type scheduler struct {
	*leaf
	port  *engine.Port
	timer *engine.Timer

	asking   [classes]struct{ head, tail *stream }
	inFabric int64       // granted, and not yet at the port
	paid     engine.Time // when the port's rate has covered the grants so far
	shaped   engine.Time // and when the leaf's links have
}

// takeRequest learns of a queue's backlog. A repeated request may mean that a grant was lost, so the last is repeated too.
func (s *stream) takeRequest(upTo int64, repeated bool) {
	if repeated {
		s.sendGrant()
	}
	if upTo <= s.requested {
		return
	}
	if s.granted == s.requested {
		s.scheduler.enlist(s)
	}
	s.requested = upTo
	s.scheduler.wake()
}

func (s *stream) sendGrant() {
	*s.scheduler.grants++
	s.scheduler.tell(grant, s.voq, s.granted)
}

func (s *scheduler) enlist(st *stream) {
	if q := &s.asking[st.class]; q.head == nil {
		q.head, q.tail = st, st
	} else {
		q.tail.next, q.tail = st, st
	}
}

func (s *scheduler) wake() {
	if s.asking[acks].head != nil || s.asking[data].head != nil {
		s.timer.Set(max(s.paid, s.shaped))
	}
}

// run gives each class up to a grant's worth, round robin among its queues.
func (s *scheduler) run() {
	now := s.net.Now()
	// A port may make up for one grant's time, which it may have lost to its leaf's other ports.
	s.paid = max(s.paid, now-s.port.WireTime(s.grant))
	for class := range s.asking {
		for given := 0; given < s.grant && s.asking[class].head != nil; {
			if queued := s.port.Queued(s.lanes[acks]) + s.port.Queued(s.lanes[data]); s.inFabric+int64(queued) >= int64(s.window) {
				if queued > 0 { // otherwise an arrival wakes it
					s.timer.Set(max(s.paid, s.shaped, now+s.port.WireTime(s.grant/2)))
				}
				return
			}
			given += s.serve(class)
		}
	}
	s.wake()
}

// serve sends one grant, and returns its bytes.
func (s *scheduler) serve(class int) int {
	q := &s.asking[class]
	st := q.head
	q.head, st.next = st.next, nil
	bytes := int(min(int64(s.grant), st.requested-st.granted))
	st.account(st.granted+int64(bytes), st.settled)
	if st.sendGrant(); st.granted < st.requested {
		s.enlist(st)
	}
	if !st.timer.IsSet() {
		st.watch()
	}
	if s.paid += engine.Time(float64(s.port.WireTime(bytes)) / s.speedup); !st.voq.local() {
		s.shaped = s.reserve(s.net.Now(), s.estimate(bytes))
	}
	return bytes
}

// estimate returns the bytes of the cells that a grant will bring, if all are full.
func (c *chassis) estimate(bytes int) float64 {
	return float64(bytes*(c.cell+c.header)) / float64(c.cell)
}

// A shaper holds the grants of all a leaf's ports to what its fabric links carry.
type shaper struct {
	perByte float64 // picoseconds
	free    engine.Time
	owed    float64 // bytes that came beyond the grants' estimates
}

// measure adds up the live links. With none, no grant gets out anyway.
func (l *leaf) measure() {
	var gbps float64
	for _, o := range l.node.Uplinks {
		gbps += o.Gbps() * l.routes.Speed(o)
	}
	if l.perByte = 0; gbps > 0 {
		l.perByte = 8000 / gbps
	}
}

// owe charges the next grant with bytes that have come in. What came while there was none to make is forgiven.
func (l *leaf) owe(bytes float64) {
	l.owed = max(-float64(l.grant), min(l.owed+bytes, float64(l.grant)))
}

// reserve returns when the links will have carried so many more bytes.
func (s *shaper) reserve(now engine.Time, bytes float64) engine.Time {
	s.free, s.owed = max(s.free, now)+engine.Time((bytes+s.owed)*s.perByte), 0
	return s.free
}
