package cosim

import (
	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/internal/vmodel"
)

// channelNames are the DMA channels in order of priority.
var channelNames = [...]string{"ctrl", "data"}

const channels = len(channelNames)

// A transfer is one DMA descriptor at work.
type transfer struct {
	channel  int
	sel, tag uint64
	status   uint64

	hostAddr uint64 // of the next byte to go into a packet
	ramAddr  int
	uncut    int // bytes not yet in a packet
	unread   int // bytes of a read that are not yet in the core's RAM
}

// descriptorPorts are the descriptor and status ports of one direction.
type descriptorPorts struct {
	card      *Card
	ports     [channels]descriptorPort
	current   *transfer // being cut into packets
	transfers pool[transfer]
}

type descriptorPort struct {
	offer                               offer
	hostAddr, sel, ramAddr, length, tag vmodel.Pin
	statusTag, statusError, statusValid vmodel.Pin
	stall, statusStall                  stallPoint
	statuses                            queue[status]
}

type status struct {
	at        fabric.Time
	tag, code uint64
}

func (d *descriptorPorts) init(c *Card, direction string) {
	d.card = c
	for i, name := range channelNames {
		desc, stat := name+"_dma_"+direction+"_desc_", name+"_dma_"+direction+"_status_"
		p := &d.ports[i]
		p.hostAddr, p.sel, p.ramAddr = c.pin(desc+"dma_addr_o"), c.pin(desc+"ram_sel_o"), c.pin(desc+"ram_addr_o")
		p.length, p.tag = c.pin(desc+"len_o"), c.pin(desc+"tag_o")
		p.offer = c.newOffer(desc+"valid_o", desc+"ready_i", 0,
			p.hostAddr.Bytes(), p.sel.Bytes(), p.ramAddr.Bytes(), p.length.Bytes(), p.tag.Bytes())
		p.statusTag, p.statusError, p.statusValid = c.pin(stat+"tag_i"), c.pin(stat+"error_i"), c.pin(stat+"valid_i")
		p.stall, p.statusStall = c.hostile.newPoint(), c.hostile.newPoint()
	}
}

func (d *descriptorPorts) offered() bool {
	return d.ports[0].offer.valid.Bool() || d.ports[1].offer.valid.Bool()
}

// step takes a descriptor if the last is all cut, and reports finished ones.
func (d *descriptorPorts) step() {
	c := d.card
	for i := range d.ports {
		p := &d.ports[i]
		if p.offer.take(d.current == nil && !c.hostile.stalled(p.stall)) {
			d.start(i)
		}
		pending := p.statuses.len() > 0
		due := pending && p.statuses.front().at <= c.now && !c.hostile.stalled(p.statusStall)
		if p.statusValid.SetBool(due); due {
			s := p.statuses.pop()
			p.statusTag.SetUint(s.tag)
			p.statusError.SetUint(s.code)
		}
		if pending || d.current != nil {
			c.stayAwake()
		}
	}
}

func (d *descriptorPorts) start(channel int) {
	p := &d.ports[channel]
	length := int(p.length.Uint())
	if length == 0 {
		d.card.fault("the core asked for a DMA of length 0 on %s, tag %#x", p.offer.name, p.tag.Uint())
		return
	}
	d.current = d.transfers.get()
	*d.current = transfer{
		channel: channel, sel: p.sel.Uint(), tag: p.tag.Uint(),
		hostAddr: p.hostAddr.Uint(), ramAddr: int(p.ramAddr.Uint()), uncut: length, unread: length,
	}
}

// cut takes the next packet from the current transfer. A packet spans at most
// limit bytes of whole words, and no page boundary.
func (d *descriptorPorts) cut(kind packetKind, limit int) *packet {
	t := d.current
	n := min(t.uncut, limit-int(t.hostAddr%4), driver.PageSize-int(t.hostAddr%driver.PageSize))
	p := d.card.pcie.cut(kind, t, t.hostAddr, t.ramAddr, n)
	t.hostAddr, t.ramAddr, t.uncut = t.hostAddr+uint64(n), t.ramAddr+n, t.uncut-n
	if p.last = t.uncut == 0; p.last {
		d.current = nil
	}
	return p
}

// finish reports a transfer to the core, no sooner than at.
func (d *descriptorPorts) finish(t *transfer, at fabric.Time) {
	*d.ports[t.channel].statuses.push() = status{at, t.tag, t.status}
	d.transfers.put(t)
	d.card.stayAwake()
}

// dmaReader copies from the host to the core's RAM.
type dmaReader struct {
	card        *Card
	descriptors descriptorPorts
	ram         [channels]ramWritePort
	freeTags    int
	completions queue[*packet] // on their way, in order of arrival
}

func (r *dmaReader) init(c *Card) {
	r.card, r.freeTags = c, c.sim.cfg.PCIe.Tags
	r.descriptors.init(c, "read")
	for i, name := range channelNames {
		r.ram[i].init(c, name, r.stored)
	}
}

func (r *dmaReader) nextWork() fabric.Time {
	if r.completions.len() == 0 {
		return fabric.Never
	}
	return (*r.completions.front()).arrival
}

func (r *dmaReader) step() {
	c := r.card
	if r.descriptors.current != nil && r.freeTags > 0 {
		r.freeTags--
		c.pcie.toHost(c.now, 0, r.descriptors.cut(readRequest, maxReadRequest))
	}
	r.descriptors.step()
	for r.nextWork() <= c.now {
		c.stayAwake()
		if p := r.completions.pop(); p.failed {
			p.transfer.status = errUnsupported
			r.stored(p)
		} else {
			r.ram[p.transfer.channel].add(p)
		}
	}
	for i := range r.ram {
		r.ram[i].step()
	}
}

// stored retires a completion whose data, if it had any, the core can now read.
func (r *dmaReader) stored(p *packet) {
	if p.last {
		r.freeTags++
	}
	if p.transfer.unread -= p.length; p.transfer.unread == 0 {
		r.descriptors.finish(p.transfer, r.card.now+cycleTime)
	}
	r.card.pcie.packets.put(p)
}

// writePackets is how many packets the engine gathers ahead of the link.
const writePackets = 16

// dmaWriter copies from the core's RAM to the host, in order.
type dmaWriter struct {
	card        *Card
	descriptors descriptorPorts
	ram         [channels]ramReadPort
	gathering   queue[*packet]
}

func (w *dmaWriter) init(c *Card) {
	w.card = c
	w.descriptors.init(c, "write")
	for i, name := range channelNames {
		w.ram[i].init(c, name)
	}
}

func (w *dmaWriter) step() {
	c := w.card
	if w.gathering.len() > 0 {
		c.stayAwake()
		// Taking the lane only when it is about to be free lets read requests by.
		if (*w.gathering.front()).ramOps == 0 && c.pcie.up.free < c.now+cycleTime {
			p := w.gathering.pop()
			c.pcie.toHost(c.now, p.payload(), p)
			if p.last {
				w.descriptors.finish(p.transfer, c.pcie.up.free)
			}
		}
	}
	if w.descriptors.current != nil && w.gathering.len() < writePackets {
		p := w.descriptors.cut(memoryWrite, maxPayload)
		w.ram[p.transfer.channel].add(p)
		*w.gathering.push() = p
	}
	w.descriptors.step()
	for i := range w.ram {
		w.ram[i].step()
	}
}
