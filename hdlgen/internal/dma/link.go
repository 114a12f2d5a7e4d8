package dma

import (
	"slices"

	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// The engine reaches two RAMs in each direction, and each half of a RAM is an area. A user has one area,
// or both of a RAM. The number of its first is the top of its tags.
const (
	areaBits = 2
	areas    = 1 << areaBits
)

// A link is one user's share of a channel, as signals of some module.
type link struct {
	geometry
	first, areas int
	descriptors  hdl.Stream[descriptor] // a wire that the user drives
	statuses     hdl.Flow[status]

	writes   []hdl.Flow[ramWrite] // to each segment of a reader's RAM
	reads    []hdl.Flow[hdl.UInt] // rows of each segment of a writer's RAM
	readData []hdl.UInt           // wires that a writer drives with the last row read
}

func (l link) has(area int) bool { return area >= l.first && area < l.first+l.areas }

// owns reports whether a row, with its RAM's select on top, is the user's.
func (l link) owns(row hdl.UInt) hdl.Bit {
	return row.From(row.Width() - areaBits + l.areas - 1).Is(l.first / l.areas)
}

// placed is the user's descriptors as the engine must see them.
func (l link) placed() hdl.Stream[descriptor] {
	d := l.descriptors.Data
	d.Tag = hdl.Cat(hdl.Const(areaBits, l.first), d.Tag)
	if l.areas == 1 {
		d.RAMAddress = hdl.Cat(hdl.Const(1, l.first%2), d.RAMAddress.Low(l.addressBits-1))
	}
	return hdl.Carry(l.descriptors, d)
}

// newLink finds areas for a user whose copies stay below the RAM address reach. A copy that wraps around
// a ring runs on past the ring's end.
func (c *Channel) newLink(role string, others []link, reach int, statuses hdl.Flow[status]) link {
	l := link{geometry: c.port.geometry, areas: 1}
	hdl.Require(reach <= 1<<l.addressBits, "the DMA engine cannot reach %d bytes of RAM", reach)
	if reach > 1<<(l.addressBits-1) {
		l.areas = 2
	}
	for slices.ContainsFunc(others, func(o link) bool { return o.has(l.first) || l.has(o.first) }) {
		l.first += l.areas
	}
	hdl.Require(l.first < areas, "the %s channel has no room for another %s", c.name, role)
	tag := statuses.Data.Tag
	l.descriptors = hdl.StreamWire(c.core, numbered(c.name+"_"+role, l.first), l.descriptorShape(userTagBits))
	l.statuses = hdl.NewFlow(statuses.Valid.And(tag.From(userTagBits).Is(l.first)), status{Failed: statuses.Data.Failed, Tag: tag.Low(userTagBits)})
	return l
}

// attachReader is the link, in the core, of a user that reads host memory.
func (c *Channel) attachReader(reach int) link {
	l := c.newLink("reader", c.readers, reach, c.readStatuses)
	for _, w := range c.ramWrites {
		l.writes = append(l.writes, w.If(l.owns(w.Data.Row)))
	}
	c.readers = append(c.readers, l)
	return l
}

// attachWriter is the link, in the core, of a user that writes host memory. Only so many of the first
// bytes of its rows hold anything.
func (c *Channel) attachWriter(reach, bytes int) link {
	l := c.newLink("writer", c.writers, reach, c.writeStatuses)
	for i, n := range l.spread(bytes) {
		l.reads = append(l.reads, c.ramReads[i].If(l.owns(c.ramReads[i].Data)))
		l.readData = append(l.readData, hdl.Wire(c.core, numbered(numbered(c.name+"_writer", l.first)+"_data", i), hdl.Bits(8*n)))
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
