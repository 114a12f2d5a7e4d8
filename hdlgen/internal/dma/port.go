package dma

import (
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// Widths of the shell's ports.
const (
	hostAddressBits = 64
	lengthBits      = 16
	errorBits       = 4
	tagBits         = 13
	userTagBits     = tagBits - areaBits
)

// A descriptor asks the engine for one copy.
type descriptor struct {
	Tag         hdl.UInt
	Length      hdl.UInt `doc:"Never 0."`
	RAMAddress  hdl.UInt
	HostAddress hdl.UInt
}

// A status ends the copy with that tag.
type status struct {
	Failed hdl.Bit
	Tag    hdl.UInt
}

// A ramWrite is the engine's write to one segment.
type ramWrite struct {
	Row   hdl.UInt `doc:"With the RAM's select on top."`
	Lanes hdl.UInt `doc:"A bit for each byte to write."`
	Data  hdl.UInt
}

// A port is the registers between a channel's pins and the core.
type port struct {
	geometry
	top, m *hdl.Module
	name   string
	halt   hdl.Bit // of m

	read, write direction
	ramWrites   []hdl.Flow[ramWrite]   // of top
	ramReads    []hdl.Flow[hdl.UInt]   // of top: rows, with the RAM's select on top
	beingRead   []hdl.Stream[hdl.UInt] // of m: the rows that the writers' RAMs show
}

// A direction is the reads or the writes of a port.
type direction struct {
	name     string
	statuses hdl.Flow[status] // of top
	ended    hdl.Bit          // of the port's module
}

func newPort(top *hdl.Module, name string, g geometry, halt hdl.Bit) *port {
	m := top.Child(name+"_dma", "dma_port", "The registers at the pins of one DMA channel. A soft reset leaves them "+
		"alone: halt stops new descriptors, and quiet says that the engine has finished those it had.")
	p := &port{geometry: g, top: top, m: m, name: name, halt: hdl.In(m, "halt", halt)}
	p.read, p.write = p.takeStatuses("read"), p.takeStatuses("write")
	p.takeRAMWrites()
	p.takeRAMReads()
	return p
}

// close drives the remaining pins from the core's descriptors and the data of its writers' RAMs.
func (p *port) close(reads, writes hdl.Stream[descriptor], data []hdl.UInt) (quiet hdl.Bit) {
	active := p.giveDescriptors(p.read, reads).Or(p.giveDescriptors(p.write, writes))
	p.giveRAMData(data)
	return hdl.Out(p.m, "quiet", hdl.Delay(p.m, "quiet", active.Not()))
}

func (p *port) input(name string, width int) hdl.UInt {
	return hdl.Input(p.top, p.name+"_"+name, hdl.Bits(width))
}

// inputs is a pin that has a part for each segment.
func (p *port) inputs(name string, width int) []hdl.UInt {
	return p.input(name, segments*width).Split(width)
}

func (p *port) output(name string, v hdl.Vector) { hdl.Output(p.top, p.name+"_"+name, hdl.Cat(v)) }

func (p *port) takeStatuses(name string) direction {
	pins := "dma_" + name + "_status_"
	s := status{Tag: p.input(pins+"tag", tagBits), Failed: p.input(pins+"error", errorBits).Any()}
	staged := hdl.NewFlow(p.input(pins+"valid", 1).Bit(0), s).Into(p.m, name+"_status").Stage(p.m, name+"_status")
	return direction{name: name, statuses: staged.OutOf(p.m, name+"_status"), ended: staged.Valid}
}

func (p *port) giveDescriptors(d direction, in hdl.Stream[descriptor]) (active hdl.Bit) {
	name := d.name + "_desc"
	allowed := in.Into(p.m, name).Gate(p.m, name+"_allowed", p.halt.Not())
	out := cells.Hold(p.m, name+"_held", allowed).OutOf(p.m, name+"_pins")
	open := hdl.Reg(p.m.Note("Descriptors that lack their status."), d.name+"s_open", hdl.Zero(tagBits+1))
	open.Next(cells.Step(open.Q, allowed.Fire(), d.ended))

	pins := "dma_" + name + "_"
	p.output(pins+"dma_addr", out.Data.HostAddress)
	p.output(pins+"ram_sel", out.Data.Tag.Top())
	p.output(pins+"ram_addr", out.Data.RAMAddress)
	p.output(pins+"len", out.Data.Length)
	p.output(pins+"tag", out.Data.Tag)
	p.output(pins+"valid", out.Valid)
	out.Accept(p.input(pins+"ready", 1).Bit(0))
	return open.Q.Any()
}

// takeRAMWrites never stalls. A write is done as it enters the RAM, before any status can follow it.
func (p *port) takeRAMWrites() {
	selects, lanes := p.inputs("ram_wr_sel", 1), p.inputs("ram_wr_be", p.segmentBytes)
	rows, data := p.inputs("ram_wr_addr", p.rowBits()), p.inputs("ram_wr_data", 8*p.segmentBytes)
	var done []hdl.Bit
	for i, valid := range p.inputs("ram_wr_valid", 1) {
		name := numbered("ram_write", i)
		valid, row := hdl.In(p.m, name+"_valid", valid.Bit(0)), hdl.In(p.m, name+"_row", hdl.Cat(selects[i], rows[i]))
		write := hdl.NewFlow(valid, ramWrite{Row: row,
			Lanes: hdl.In(p.m, name+"_lanes", lanes[i]), Data: hdl.In(p.m, name+"_data", data[i])})
		write = write.Stage(p.m, name).OutOf(p.m, name)
		p.ramWrites, done = append(p.ramWrites, write), append(done, write.Valid)
	}
	p.output("ram_wr_ready", hdl.Ones(segments))
	p.output("ram_wr_done", hdl.Join(done))
}

func (p *port) takeRAMReads() {
	selects, rows := p.inputs("ram_rd_sel", 1), p.inputs("ram_rd_addr", p.rowBits())
	var ready []hdl.Bit
	for i, valid := range p.inputs("ram_rd_valid", 1) {
		name := numbered("ram_read", i)
		pins := hdl.NewStream(p.top, p.name+"_"+name, valid.Bit(0), hdl.Cat(selects[i], rows[i]))
		reads := cells.Skid(p.m, name, pins.Into(p.m, name+"_pins"))
		p.beingRead = append(p.beingRead, cells.Register(p.m, name+"_shown", reads))
		p.ramReads, ready = append(p.ramReads, reads.Taken().OutOf(p.m, name)), append(ready, pins.Ready)
	}
	p.output("ram_rd_ready", hdl.Join(ready))
}

func (p *port) giveRAMData(data []hdl.UInt) {
	var valid []hdl.Bit
	var words []hdl.UInt
	for i, ready := range p.inputs("ram_rd_resp_ready", 1) {
		name := numbered("ram_data", i)
		out := cells.Register(p.m, name, hdl.Carry(p.beingRead[i], hdl.In(p.m, name, data[i]))).OutOf(p.m, name+"_pins")
		out.Accept(ready.Bit(0))
		valid, words = append(valid, out.Valid), append(words, out.Data.Extend(8*p.segmentBytes))
	}
	p.output("ram_rd_resp_data", hdl.Join(words))
	p.output("ram_rd_resp_valid", hdl.Join(valid))
}
