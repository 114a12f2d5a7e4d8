// Package dma moves bytes between the card and host memory through the shell's DMA engine.
//
// The card owns the RAM and the engine does the copying, at any alignment. A [Channel] is the ports of
// one engine channel. A [Reader] fetches payload through it, a [Buffer] places received payload,
// and [Rings] fetches work and writes completions.
package dma

import (
	"fmt"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A Channel is one of the shell's two DMA channels. Up to two readers and one writer attach to it
// inside the core; [Rings] counts as all three.
type Channel struct {
	core *hdl.Module
	p    arch.Params
	name string
	port *port

	// These are signals of the core.
	readStatuses, writeStatuses hdl.Flow[status]
	ramWrites                   []hdl.Flow[ramWrite]
	ramReads                    []hdl.Flow[hdl.UInt]
	readers, writers            []link
}

// NewChannel declares the ports of the channel "ctrl" or "data" on top, and brings them into core, a
// child of top. While halt, a signal of top, holds, no new descriptor is issued. The ports' registers
// are outside core, so core may be reset alone while halt holds and the channel is quiet.
func NewChannel(top, core *hdl.Module, p arch.Params, name string, halt hdl.Bit) *Channel {
	c := &Channel{core: core, p: p, name: name, port: newPort(top, name, geometryOf(p), halt)}
	c.readStatuses = c.port.read.statuses.Into(core, name+"_read_status")
	c.writeStatuses = c.port.write.statuses.Into(core, name+"_write_status")
	for i := range segments {
		c.ramWrites = append(c.ramWrites, c.port.ramWrites[i].Into(core, numbered(name+"_ram_write", i)))
		c.ramReads = append(c.ramReads, c.port.ramReads[i].Into(core, numbered(name+"_ram_read", i)))
	}
	return c
}

// Close merges the descriptors of all who have attached, earlier readers first. Quiet, a signal of top,
// says that as of the last cycle no descriptor was offered or lacked its status.
func (c *Channel) Close() (quiet hdl.Bit) {
	reads, writes := c.merge("read", c.readers), c.merge("write", c.writers)
	data := []hdl.UInt{hdl.Zero(1), hdl.Zero(1)}
	for _, writer := range c.writers {
		for i, word := range writer.readData {
			data[i] = hdl.Out(c.core, numbered(c.name+"_ram_data", i), word)
		}
	}
	return c.port.close(reads, writes, data)
}

// merge passes the descriptors of one direction out of the core. Each user's number becomes the top bit
// of its tags, and selects its RAM.
func (c *Channel) merge(direction string, users []link) hdl.Stream[descriptor] {
	name := c.name + "_" + direction + "_desc"
	var offers []hdl.Stream[descriptor]
	for i, user := range users {
		d := user.descriptors.Data
		d.Tag = hdl.Cat(hdl.Const(1, i), d.Tag)
		offers = append(offers, hdl.Carry(user.descriptors, d))
	}
	if offers == nil {
		none := hdl.ZeroOf(c.port.descriptorShape(tagBits))
		offers = append(offers, hdl.NewStream(c.core, name+"_none", hdl.False, none))
	}
	return cells.Priority(c.core, name, offers...).OutOf(c.core, name)
}

// A link is one user's share of a channel, as signals of some module.
type link struct {
	geometry
	descriptors hdl.Stream[descriptor] // a wire that the user drives
	statuses    hdl.Flow[status]

	writes   []hdl.Flow[ramWrite] // to each segment of a reader's RAM
	reads    []hdl.Flow[hdl.UInt] // rows of each segment of a writer's RAM
	readData []hdl.UInt           // wires that a writer drives with the last row read
}

func (c *Channel) newLink(name string, user int, statuses hdl.Flow[status]) link {
	tag := statuses.Data.Tag
	return link{
		geometry:    c.port.geometry,
		descriptors: hdl.StreamWire(c.core, name, c.port.descriptorShape(userTagBits)),
		statuses: hdl.NewFlow(statuses.Valid.And(tag.From(userTagBits).Is(user)),
			status{Failed: statuses.Data.Failed, Tag: tag.Low(userTagBits)}),
	}
}

// attachReader is the link, in the core, of a user that reads host memory.
func (c *Channel) attachReader() link {
	user := len(c.readers)
	hdl.Require(user < 2, "the %s channel has room for only two readers", c.name)
	l := c.newLink(numbered(c.name+"_reader", user), user, c.readStatuses)
	for _, w := range c.ramWrites {
		l.writes = append(l.writes, w.If(w.Data.Select.Is(user)))
	}
	c.readers = append(c.readers, l)
	return l
}

// attachWriter is the link, in the core, of the user that writes host memory. Only the low bits of its
// segments hold anything.
func (c *Channel) attachWriter(bits int) link {
	hdl.Require(c.writers == nil, "the %s channel has room for only one writer", c.name)
	l := c.newLink(c.name+"_writer", 0, c.writeStatuses)
	l.reads = c.ramReads
	for i := range segments {
		l.readData = append(l.readData, hdl.Wire(c.core, numbered(c.name+"_writer_data", i), hdl.Bits(bits)))
	}
	c.writers = append(c.writers, l)
	return l
}

// into passes a link of m's parent into m.
func (l link) into(m *hdl.Module, name string) link {
	inner := link{
		geometry:    l.geometry,
		descriptors: hdl.StreamWire(m, name+"_desc", l.descriptors.Data),
		statuses:    l.statuses.Into(m, name+"_status"),
	}
	l.descriptors.Drive(inner.descriptors.OutOf(m, name+"_desc"))
	for i, w := range l.writes {
		inner.writes = append(inner.writes, w.Into(m, numbered(name+"_ram_write", i)))
	}
	for i, r := range l.reads {
		inner.reads = append(inner.reads, r.Into(m, numbered(name+"_ram_read", i)))
		data := numbered(name+"_ram_data", i)
		inner.readData = append(inner.readData, hdl.Wire(m, data, l.readData[i]))
		hdl.Drive(l.readData[i], hdl.Out(m, data, inner.readData[i]))
	}
	return inner
}

// CountErrors counts the failed transfers of both channels.
func CountErrors(a, b *Channel) {
	m := a.core.Child("dma_errors", "dma_errors",
		"Counts failed transfers. Both channels may report one in the same cycle, so each direction keeps a backlog.")
	count := func(direction string, first, second hdl.Flow[status]) {
		const bits = tagBits + 1 // enough for every transfer in flight
		failures := func(c *Channel, s hdl.Flow[status]) hdl.UInt {
			return hdl.In(m, c.name+"_"+direction+"_failed", s.Valid.And(s.Data.Failed)).UInt(2)
		}
		fresh := hdl.Let(m, direction+"_failures", failures(a, first).Add(failures(b, second)))
		backlog := hdl.Reg(m, direction+"_backlog", hdl.Zero(bits))
		owed := hdl.Let(m, direction+"_owed", backlog.Q.Any())
		backlog.Next(backlog.Q.Add(fresh.Extend(bits)).Sub(owed.UInt(bits)))
		arch.Count(m, "dma_"+direction+"_errors", owed)
		cells.Busy(m, owed)
	}
	count("read", a.readStatuses, b.readStatuses)
	count("write", a.writeStatuses, b.writeStatuses)
}

func numbered(name string, i int) string { return fmt.Sprint(name, i) }
