package cosim

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/internal/rates"
)

// PCIe describes a card's slot. Fields left at zero are those of Gen3 x16, except that a 400 Gb/s core gets the rate of Gen5.
type PCIe struct {
	Gbps    float64       // each way, before packet overhead; 126 or 504
	Tags    int           // read requests in flight; 256
	Latency time.Duration // of a posted write; 300 ns. A read takes twice that
}

const (
	packetOverhead = 24
	maxPayload     = 256
	maxReadRequest = 512
	// completionBoundary is where a host may split the data of one read.
	completionBoundary = 64

	// errUnsupported is the DMA status of a read that the host refused.
	errUnsupported = 10

	// A hostile host answers this fraction of reads late, by up to so much.
	hostileLateReads = 0.25
	hostileReadDelay = 2 * fabric.Microsecond
)

// withDefaults leaves the rate to each card.
func (p PCIe) withDefaults() (PCIe, error) {
	p = PCIe{p.Gbps, cmp.Or(p.Tags, 256), cmp.Or(p.Latency, 300*time.Nanosecond)}
	switch {
	case p.Gbps != 0 && !(p.Gbps >= 1 && p.Gbps <= 8000):
		return p, fmt.Errorf("the PCIe rate is %v Gb/s; it must be from 1 to 8000", p.Gbps)
	case p.Tags < 1 || p.Tags > 1024:
		return p, fmt.Errorf("PCIe has %d tags; it must have from 1 to 1024", p.Tags)
	case p.Latency < CycleTime || p.Latency > time.Millisecond:
		return p, fmt.Errorf("the PCIe latency is %v; it must be from %v to 1ms", p.Latency, CycleTime)
	}
	return p, nil
}

// A lane is one direction of a PCIe link.
type lane struct {
	gbps    float64
	latency fabric.Time
	free    fabric.Time
}

// send occupies the lane with a packet and returns when all of it has arrived.
// Its first word takes the latency, and the others follow at the lane's rate.
func (l *lane) send(now fabric.Time, payload int) (arrival fabric.Time) {
	start := max(now, l.free)
	l.free = start + fabric.Serialize(packetOverhead+payload, l.gbps)
	return start + l.latency + fabric.Serialize(max(payload-4, 0), l.gbps)
}

// A packet is a PCIe write, read request or completion, for part of a transfer.
type packet struct {
	link     *pcieLink
	kind     packetKind
	transfer *transfer
	hostAddr uint64
	ramAddr  int
	length   int
	last     bool        // of its transfer or, for a completion, of its request
	failed   bool        // a request or completion that brings no data
	arrival  fabric.Time // of a completion
	ramOps   int         // accesses to the core's RAM that are still open
	data     [maxPayload]byte
}

type packetKind uint8

const (
	memoryWrite packetKind = iota
	readRequest
	acceptedRequest // the host has seen it and is fetching the data
	completion
)

// payload returns the packet's data size on the link, in whole 4-byte words.
func (p *packet) payload() int { return (int(p.hostAddr%4) + p.length + 3) &^ 3 }

// Fire implements fabric.Event.
func (p *packet) Fire() {
	switch p.kind {
	case memoryWrite:
		p.link.store(p)
	case readRequest:
		p.link.accept(p)
	default:
		p.link.enqueue(p)
	}
}

// pcieLink is a card's link and the host's end of it. The card uses toHost
// during a window; the rest happens on the host's clock, between windows.
type pcieLink struct {
	card     *Card
	up, down lane
	packets  pool[packet]
	random   *rand.Rand

	outbox   []hostEvent
	requests queue[*packet] // whose data waits for the down lane
}

type hostEvent struct {
	at    fabric.Time
	event fabric.Event
}

func (l *pcieLink) init(c *Card) {
	cfg := c.sim.cfg.PCIe
	l.card, l.random = c, rand.New(rand.NewPCG(c.hostile.seed, mix(c.hostile.seed)))
	l.up = lane{gbps: cmp.Or(cfg.Gbps, rates.PCIe(c.tx.gbps)), latency: fabric.TimeOf(cfg.Latency)}
	l.down = l.up
}

// cut makes a packet of the next length bytes of a transfer or request.
func (l *pcieLink) cut(kind packetKind, t *transfer, hostAddr uint64, ramAddr, length int) *packet {
	p := l.packets.get()
	*p = packet{link: l, kind: kind, transfer: t, hostAddr: hostAddr, ramAddr: ramAddr, length: length}
	return p
}

// toHost sends a packet up, to fire e on arrival. The host's clock counts whole
// nanoseconds.
func (l *pcieLink) toHost(now fabric.Time, payload int, e fabric.Event) {
	l.outbox = append(l.outbox, hostEvent{ceilTo(l.up.send(now, payload), fabric.Nanosecond), e})
}

func (l *pcieLink) flush() {
	for _, e := range l.outbox {
		l.card.sim.host.At(e.at, e.event)
	}
	l.outbox = l.outbox[:0]
}

func (l *pcieLink) store(p *packet) {
	c := l.card
	defer l.packets.put(p)
	if !c.memory.WriteDMA(p.hostAddr, p.data[:p.length]) {
		c.stats.DroppedWrites++
		return
	}
	c.sim.writes++
	*c.news++
	c.stats.Writes++
	c.stats.WrittenBytes += uint64(p.length)
	if c.OnWrite != nil {
		c.OnWrite(p.hostAddr, p.length, c.Now())
	}
}

func (l *pcieLink) accept(request *packet) {
	c := l.card
	c.stats.Reads++
	request.kind = acceptedRequest
	request.failed = l.random.Float64() < c.sim.cfg.ReadErrors
	if c.FailRead != nil && c.FailRead(request.hostAddr, request.length) {
		request.failed = true
	}
	if c.hostile.on && l.random.Float64() < hostileLateReads {
		delay := fabric.Time(l.random.Int64N(int64(hostileReadDelay)))
		c.sim.host.At(c.sim.host.Now()+floorTo(delay, fabric.Nanosecond), request)
		return
	}
	l.enqueue(request)
}

func (l *pcieLink) enqueue(request *packet) {
	if *l.requests.push() = request; l.requests.len() == 1 {
		l.Fire()
	}
}

// Fire implements fabric.Event. It sends completions one at a time as the down
// lane frees, so that a register write need not wait for all that are due.
func (l *pcieLink) Fire() {
	host := &l.card.sim.host
	for l.requests.len() > 0 {
		if free := floorTo(l.down.free, fabric.Nanosecond); free > host.Now() {
			host.At(free, l)
			return
		}
		l.complete(*l.requests.front())
	}
}

// complete sends the next completion of the oldest request.
func (l *pcieLink) complete(request *packet) {
	c := l.card
	p := l.cut(completion, request.transfer, request.hostAddr, request.ramAddr, request.length)
	fits := p.length
	if p.payload() > maxPayload {
		fits = maxPayload - int(p.hostAddr%completionBoundary)
	}
	payload := 0
	if p.failed = request.failed || !c.memory.ReadDMA(p.hostAddr, p.data[:fits]); p.failed {
		c.stats.FailedReads++
	} else {
		p.length = fits
		payload = p.payload()
		c.stats.ReadBytes += uint64(p.length)
	}
	request.hostAddr += uint64(p.length)
	request.ramAddr += p.length
	request.length -= p.length
	if p.last = request.length == 0; p.last {
		l.packets.put(l.requests.pop())
	}
	p.arrival = l.down.send(c.sim.host.Now(), payload)
	*c.reader.completions.push() = p
}
