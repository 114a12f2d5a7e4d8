package cosim

import (
	"math"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/internal/bay"
	"github.com/uetnic/uetnic/internal/vmodel"
)

const (
	registerSpace = bay.RegisterSpace
	// accessInterval is the least time from one register access to the next.
	accessInterval = 4 * cycleTime
	// accessTimeout is the shortest completion timeout of a PCIe host.
	accessTimeout = 50 * fabric.Microsecond
)

// An access is a register read or write on its way to the core.
type access struct {
	at            fabric.Time // when it reaches the card; later, when the core was offered it
	offset, value uint32
	answer        *registerAnswer // nil for a write
	probe         bool            // see [Sim.Probe]
}

// A registerAnswer is the event of a read's value reaching the host.
type registerAnswer struct {
	value   uint32
	arrived uint64
	done    func(uint32) // may be nil
}

// Fire implements fabric.Event.
func (a *registerAnswer) Fire() {
	if a.arrived++; a.done != nil {
		a.done(a.value)
	}
}

// registerPort is the AXI-Lite master. Writes overlap their responses; a read
// has the port to itself, as AXI would not keep it in order otherwise.
type registerPort struct {
	card *Card

	writeAddr, writeData, writeStrobe, readAddr, readData, readResp vmodel.Pin

	aw, w, ar                         request
	b, r                              offer
	awStall, wStall, bStall, readSlow stallPoint

	queue                 queue[access] // not yet offered to the core
	probes                queue[access] // likewise
	open                  queue[access] // offered and not yet answered
	needAW, needW, needAR bool          // what the core has yet to take of the newest
	free                  fabric.Time
}

func (p *registerPort) init(c *Card) {
	p.card = c
	p.writeAddr, p.writeData, p.writeStrobe = c.pin("axil_awaddr_i"), c.pin("axil_wdata_i"), c.pin("axil_wstrb_i")
	p.readAddr, p.readData, p.readResp = c.pin("axil_araddr_i"), c.pin("axil_rdata_o"), c.pin("axil_rresp_o")
	p.aw = c.newRequest("axil_awvalid_i", "axil_awready_o", 0)
	p.w = c.newRequest("axil_wvalid_i", "axil_wready_o", 0)
	p.ar = c.newRequest("axil_arvalid_i", "axil_arready_o", 0)
	p.b = c.newOffer("axil_bvalid_o", "axil_bready_i", 0)
	p.r = c.newOffer("axil_rvalid_o", "axil_rready_i", 0, p.readData.Bytes(), p.readResp.Bytes())
	p.awStall, p.wStall, p.bStall, p.readSlow = c.hostile.newPoint(), c.hostile.newPoint(), c.hostile.newPoint(), c.hostile.newPoint()
}

func (p *registerPort) nextWork() fabric.Time { return min(arrival(&p.queue), arrival(&p.probes)) }

func arrival(q *queue[access]) fabric.Time {
	if q.len() == 0 {
		return fabric.Never
	}
	return q.front().at
}

func (p *registerPort) step() {
	c := p.card
	p.takeAnswers()
	if p.nextWork() <= c.now && p.free <= c.now && !p.offering() {
		if arrival(&p.queue) <= c.now {
			p.start(&p.queue)
		} else if p.probeFits() {
			p.start(&p.probes)
		}
	}
	p.needAW = !p.aw.give(p.needAW && !c.hostile.stalled(p.awStall)) && p.needAW
	p.needW = !p.w.give(p.needW && !c.hostile.stalled(p.wStall)) && p.needW
	p.needAR = !p.ar.give(p.needAR) && p.needAR
	if p.open.len() > 0 {
		c.stayAwake()
		if oldest := p.open.front(); c.now-oldest.at >= accessTimeout {
			c.fault("the core left an access to register %#x unanswered for %v", oldest.offset, accessTimeout.Duration())
		}
	}
}

func (p *registerPort) offering() bool { return p.needAW || p.needW || p.needAR }

func (p *registerPort) start(from *queue[access]) {
	if p.open.len() > 0 && (from.front().answer != nil || p.open.front().answer != nil) {
		return
	}
	a := from.pop()
	a.at, p.free = p.card.now, p.card.now+accessInterval
	*p.open.push() = a
	if a.answer != nil {
		p.readAddr.SetUint(uint64(a.offset))
		p.needAR = true
		return
	}
	p.writeAddr.SetUint(uint64(a.offset))
	p.writeData.SetUint(uint64(a.value))
	p.writeStrobe.SetUint(0xf)
	p.needAW, p.needW = true, true
}

func (p *registerPort) takeAnswers() {
	c := p.card
	if p.b.take(!c.hostile.stalled(p.bStall)) && p.expects(false) {
		p.open.pop()
	}
	if p.r.take(!c.hostile.stalled(p.readSlow)) && p.expects(true) {
		read := p.open.pop()
		answer := read.answer
		if answer.value = uint32(p.readData.Uint()); p.readResp.Uint() != 0 {
			answer.value = math.MaxUint32
		}
		if read.probe {
			c.pcie.outbox = append(c.pcie.outbox, hostEvent{ceilTo(c.now+c.pcie.up.latency, fabric.Nanosecond), answer})
		} else {
			c.pcie.toHost(c.now+cycleTime, 4, answer)
		}
	}
}

// expects reports whether the core owes such an answer, and faults it if not.
func (p *registerPort) expects(read bool) bool {
	n := p.open.len()
	if n == 0 || n == 1 && p.offering() || (p.open.front().answer != nil) != read {
		p.card.fault("the core answered a register access that it had not taken")
		return false
	}
	return true
}
