package ib

import "github.com/uetnic/uetnic/fabric/model/internal/engine"

// A mailer sends the manager's SMPs, a few at a time, and again if they go unanswered.
type mailer struct {
	home            *device
	window, retries int
	timeout         engine.Time
	failed          func() // an SMP has run out of retries, and all others are forgotten

	waiting  []query
	slots    []slot
	inFlight int
	drained  func()
	lastID   uint64

	sent, timeouts *uint64
}

type query struct {
	request
	done func(reply)
}

// A slot holds a query that is in flight, unless its id is 0.
type slot struct {
	query
	id    uint64
	tries int
	timer *engine.Timer
}

func (m *mailer) open(n *engine.Network) {
	m.sent, m.timeouts, m.slots = n.Counter("smps"), n.Counter("smp_timeouts"), make([]slot, m.window)
	for i := range m.slots {
		m.slots[i].timer = n.NewTimer(func() { m.timeOut(&m.slots[i]) })
	}
}

// ask queues a request. done, which may be nil, gets its reply.
func (m *mailer) ask(r request, done func(reply)) { m.waiting = append(m.waiting, query{r, done}) }

// then sends what is queued, and what the replies add to that, and calls f when all is answered.
func (m *mailer) then(f func()) {
	m.drained = f
	m.pump()
}

func (m *mailer) pump() {
	for i := 0; i < len(m.slots) && len(m.waiting) > 0; i++ {
		if s := &m.slots[i]; s.id == 0 {
			m.lastID++
			m.inFlight++
			s.query, s.id, s.tries, m.waiting = m.waiting[0], m.lastID, 0, m.waiting[1:]
			m.send(s)
		}
	}
	if f := m.drained; m.inFlight == 0 && f != nil {
		m.drained = nil
		f()
	}
}

func (m *mailer) send(s *slot) {
	subnet := m.home.subnet
	*m.sent++
	s.timer.Set(subnet.net.Now() + m.timeout)
	m.home.manage(subnet.managementPacket(&smp{request: s.request, id: s.id, back: make([]uint8, 0, len(s.route))}))
}

func (m *mailer) answered(answer *smp) {
	for i := range m.slots {
		if s := &m.slots[i]; s.id == answer.id {
			s.timer.Clear()
			if s.id, m.inFlight = 0, m.inFlight-1; s.done != nil {
				s.done(answer.reply)
			}
			m.pump()
			return
		}
	}
}

func (m *mailer) timeOut(s *slot) {
	*m.timeouts++
	if s.tries++; s.tries <= m.retries {
		m.send(s)
		return
	}
	m.forget()
	m.failed()
}

// forget drops all queries, and ignores their replies.
func (m *mailer) forget() {
	for i := range m.slots {
		m.slots[i].id = 0
		m.slots[i].timer.Clear()
	}
	m.waiting, m.inFlight, m.drained = nil, 0, nil
}
