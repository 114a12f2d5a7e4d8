// Package dma moves bytes between the card and host memory through the shell's DMA engine.
//
// The card owns the RAM and the engine does the copying, at any alignment. A [Channel] is the ports of
// one engine channel. A [Reader] fetches payload through it, a [Buffer] places received payload,
// [Records] and a [Scribe] read and write a few bytes at a time, and [Rings] fetches work and writes completions.
package dma

import (
	"fmt"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A Channel is one of the shell's two DMA channels. Up to four readers and four writers attach to it
// inside the core. [Rings] counts as two readers and a writer, and a ring of more than 32 KiB (128 KiB
// at 2,048 bits) as two of its kind.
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

// Close merges the descriptors of all who have attached. Quiet, a signal of top, says that as of the
// last cycle no descriptor was offered or lacked its status.
func (c *Channel) Close() (quiet hdl.Bit) {
	reads, writes := c.merge("read", c.readers), c.merge("write", c.writers)
	var data []hdl.UInt
	for i := range segments {
		data = append(data, hdl.Out(c.core, numbered(c.name+"_ram_data", i), c.lastRead(i)))
	}
	return c.port.close(reads, writes, data)
}

// Written says, in the core, that a write to host memory has left the card.
func (c *Channel) Written() hdl.Bit { return c.writeStatuses.Valid }

// merge passes the descriptors of one direction out of the core.
func (c *Channel) merge(direction string, users []link) hdl.Stream[descriptor] {
	name := c.name + "_" + direction + "_desc"
	var offers []hdl.Stream[descriptor]
	for _, user := range users {
		offers = append(offers, user.placed())
	}
	if offers == nil {
		none := hdl.ZeroOf(c.port.descriptorShape(tagBits))
		offers = append(offers, hdl.NewStream(c.core, name+"_none", hdl.False, none))
	}
	return takeTurns(c.core, name, offers).OutOf(c.core, name)
}

// takeTurns merges streams so that none waits for more than one item of each other. Its choice may change
// until an item is taken.
func takeTurns[T any](parent *hdl.Module, name string, ins []hdl.Stream[T]) hdl.Stream[T] {
	if len(ins) == 1 {
		return ins[0]
	}
	m := parent.Child(name+"_turns", "dma_turns", "Lets the users of a channel issue descriptors in turn.")
	last := hdl.Reg(m.Note("Who was served last."), "last", hdl.Zero(hdl.IndexBits(len(ins))))
	var offers []hdl.Stream[T]
	var valid []hdl.Bit
	var data []T
	for i, in := range ins {
		in = in.Into(m, numbered("in", i))
		offers, valid, data = append(offers, in), append(valid, in.Valid), append(data, in.Data)
	}
	var after []hdl.UInt
	for served := range ins {
		var choice hdl.Choice[hdl.UInt]
		for step := 1; step < len(ins); step++ {
			i := (served + step) % len(ins)
			choice = choice.ElseIf(valid[i], last.Q.Lit(i))
		}
		after = append(after, choice.Else(last.Q.Lit(served)))
	}
	chosen := hdl.Let(m, "chosen", hdl.Pick(last.Q, after))
	out := hdl.NewStream(m, "merged", hdl.Join(valid).Any(), hdl.Pick(chosen, data))
	for i, in := range offers {
		in.Accept(out.Ready.And(chosen.Is(i)))
	}
	last.When(out.Fire(), chosen)
	return out.OutOf(m, "out")
}

// lastRead is the word that the engine last read from a segment of any writer's RAM.
func (c *Channel) lastRead(segment int) hdl.UInt {
	word, read := hdl.Zero(1), c.ramReads[segment]
	first := true
	for _, writer := range c.writers {
		if segment >= len(writer.readData) {
			continue
		}
		own := writer.readData[segment]
		if first {
			word, first = own, false
			continue
		}
		asked := hdl.Capture(c.core, numbered(numbered(c.name+"_writer", writer.first)+"_asked", segment), read.Valid, writer.owns(read.Data))
		width := max(word.Width(), own.Width())
		word = hdl.Mux(asked, own.Extend(width), word.Extend(width))
	}
	return word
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
