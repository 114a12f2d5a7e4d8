package receiver_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// A model is the target's side of one flow. It counts packets from the start PSN.
type model struct {
	flow
	received       map[int]bool
	next, top      int // the oldest hole, and one past the highest packet seen
	headWord       int
	asked          bool
	bytes, unacked int
}

// word numbers the groups of 64 PSNs.
func (m *model) word(n int) int { return (int(m.start) + n) / 64 }

// advance applies a CLEAR_PSN and moves on to the oldest hole.
func (m *model) advance(cleared int) {
	last := m.word(m.top)
	if cleared <= m.top {
		// A clear that reaches into a later word and completes it moves CACK_PSN no further than that word.
		if first := m.word(cleared)*64 - int(m.start); m.word(cleared) > m.headWord {
			for n := first; n < first+64; n++ {
				if !m.received[n] {
					last = m.word(cleared)
				}
			}
		}
		for n := m.next; n < cleared; n++ {
			m.received[n] = true
		}
	}
	for m.received[m.next] && m.word(m.next) <= last {
		m.next++
	}
	m.headWord = min(last, m.word(m.next))
}

// take says what a request must cause.
func (m *model) take(p packet) (placement, []answer) {
	request, header := p.request(), p.write()
	n := int(request.PSN - m.start)
	duplicate := m.received[n]
	unseen := !duplicate && n < m.next+1024
	refused := unseen && header.MatchBits != key
	due, write := refused || duplicate && request.Retx, placement{}
	if unseen && !refused {
		nominal := 8 + 12 + 44 + p.payload + 4 + 40
		m.received[n], m.bytes, m.unacked = true, m.bytes+nominal, m.unacked+max(1024, nominal)
		write = placement{regionAddress + header.BufferOffset, p.payload}
		due = request.AR || request.Syn || request.Retx || p.marked || m.unacked >= 16<<10 || n < m.top && m.asked
	}
	if unseen && n >= m.top {
		m.top, m.asked = n+1, request.AR
	}
	m.advance(n + int(request.ClearPSNOffset) + 1)
	if !due {
		return write, nil
	}
	a := m.ack(p)
	a.ack.NextHdr, a.ack.Retx, a.ack.AckPSNOffset = wire.NextResponse, request.Retx, int16(n-m.next+1)
	a.response = wire.Response{ReturnCode: wire.RCOK, MessageID: header.MessageID, JobID: job, ModifiedLength: header.RequestLength}
	if refused {
		a.ack.Req, a.response.Opcode, a.response.ReturnCode, a.response.ModifiedLength = wire.ReqClear, wire.OpResponse, wire.RCBadMKey, 0
	}
	return write, []answer{a}
}

func (m *model) ack(p packet) answer {
	m.unacked = 0
	base := m.next - int(m.psn(m.next)%8)
	a := wire.AckCC{Type: wire.TypeAckCC, M: p.marked, CackPSN: m.psn(m.next - 1), SPDCID: m.remote, DPDCID: m.local, MPR: 8,
		SackPSNOffset: int16(base - m.next + 1), RcvdBytes: uint32((m.bytes + 255) / 256), OOOCount: 0xffff}
	for i := range 64 {
		if base+i < m.next || m.received[base+i] {
			a.SackBitmap |= 1 << i
		}
	}
	return answer{host: m.host, entropy: p.entropy, ack: a}
}

// traffic is the order in which a bad network delivers n packets: a few come late, very late or twice.
func traffic(random *rand.Rand, n int) []int {
	type delivery struct{ time, n int }
	var list []delivery
	for i := range n {
		delay := 0
		switch chance := random.IntN(1000); {
		case chance < 2:
			delay = random.IntN(1100)
		case chance < 200:
			delay = random.IntN(80)
		}
		if list = append(list, delivery{i + delay, i}); random.IntN(20) == 0 {
			list = append(list, delivery{i + random.IntN(1500), i})
		}
	}
	slices.SortStableFunc(list, func(a, b delivery) int { return a.time - b.time })
	order := make([]int, len(list))
	for i, d := range list {
		order[i] = d.n
	}
	return order
}

// packet makes a flow's packet n, now and then with a CLEAR_PSN that gives up on holes.
func (m *model) packet(random *rand.Rand, n int) packet {
	p := m.write(n, sized(1+random.IntN(40)))
	for i, change := range []func(*packet){ar, retx, marked, sized(1500), badKey} {
		if random.IntN(15+40*i*i) == 0 {
			change(&p)
		}
	}
	if random.IntN(300) == 0 || n > m.next+1030 {
		m.clearing(min(n, m.next+random.IntN(200)))(&p)
	}
	return p
}

func randomRun(t *testing.T, p arch.Params, packets int) {
	r := newRig(t, p, abi.ProtectCRC)
	r.jitter, r.dmaTime, r.placementSink.Stall, r.answerSink.Stall = true, 60, 0.5, 0.3
	models, orders := make([]*model, 4), make([][]int, 4)
	for i := range models {
		m := &model{flow: flow{host: i / 2, local: uint16(1 + i%2), start: -uint32(r.Rand.IntN(packets))}, received: map[int]bool{}}
		m.headWord, m.flow = m.word(0), r.open(m.flow)
		m.take(m.write(0, retx)) // as the SYN did, it gets an ACK without asking
		models[i], orders[i] = m, traffic(r.Rand, packets)
	}

	var wantPlacements []placement
	var wantAnswers []answer
	for i := 0; slices.ContainsFunc(orders, func(order []int) bool { return len(order) > 0 }); {
		if r.Rand.IntN(4) == 0 || len(orders[i]) == 0 {
			i = r.Rand.IntN(len(models))
			continue
		}
		m, write := models[i], placement{}
		var answers []answer
		switch chance := r.Rand.IntN(1000); {
		case chance < 2:
			cleared := m.next - 20 + r.Rand.IntN(300)
			r.send(m.clear(cleared))
			m.advance(cleared)
		case chance < 20:
			r.send(m.probe())
			m.advance(0)
			answers = []answer{m.ack(m.probe())}
			answers[0].ack.P, answers[0].ack.AckPSNOffset = true, -0x4111
		case chance < 40:
			r.send(m.write(orders[i][0], func(p *packet) { p.bad = true }))
		case chance < 43:
			p := m.write(m.next+1020+r.Rand.IntN(8), ar) // about the window's edge
			r.send(p)
			write, answers = m.take(p)
		default:
			p := m.packet(r.Rand, orders[i][0])
			orders[i] = orders[i][1:]
			r.send(p)
			write, answers = m.take(p)
		}
		wantPlacements, wantAnswers = append(wantPlacements, write), append(wantAnswers, answers...)
	}

	placements, answers := r.run()
	for i := range answers {
		answers[i].ack.ServiceTime = 0
	}
	compare(t, "placement", placements, wantPlacements)
	compare(t, "answer", answers, wantAnswers)
	for _, counter := range []string{"requests_refused", "rx_duplicates", "rx_out_of_window"} {
		if *r.counts[counter] == 0 {
			t.Errorf("the run had no %s", counter)
		}
	}
}

func compare[T comparable](t *testing.T, what string, got, want []T) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("%s %d:\n got %+v\nwant %+v", what, i, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("got %d of %d %ss", len(got), len(want), what)
	}
}

func TestRandomTraffic(t *testing.T) {
	t.Run("default", func(t *testing.T) { randomRun(t, arch.Default(), 2500) })
	t.Run("narrow", func(t *testing.T) { randomRun(t, small(128), 2500) })
}
