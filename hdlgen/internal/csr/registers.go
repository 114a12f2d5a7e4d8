package csr

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/layout"
)

// bytesOf is a record as a constant.
func bytesOf(record any) hdl.UInt {
	bytes := make([]byte, layout.OfValue(record).Bytes)
	err := layout.Encode(bytes, record)
	hdl.Require(err == nil, "%v", err)
	slices.Reverse(bytes)
	return hdl.Big(8*len(bytes), new(big.Int).SetBytes(bytes))
}

func infoOf(p arch.Params) abi.Info {
	info := abi.Info{Magic: abi.Magic, Version: abi.Version, CanTSS: p.TSS, CanAtomics: p.Atomics, CanNSCC: true, CanRCCC: p.RCCC, CanPush: p.Push,
		CanWrite: true, CanRead: true, CanSend: true, CanROD: true, CanRUDI: true, CanUUD: true,
		CanCompact: true, CanUseOnce: true, CanRaw: true, CanLoopback: true, CanInterrupt: true, CanTrace: true,
		Width: uint16(p.Width), ClockMHz: arch.ClockMHz, PDCs: uint32(p.PDCs), Trackers: uint32(p.Trackers),
		PDCWindow: uint32(p.PDCWindow), Regions: uint32(p.Regions), Endpoints: uint32(p.Endpoints),
		WorkSlots: uint32(p.WorkSlots), Routes: uint32(p.Routes), Destinations: uint32(p.Destinations)}
	if p.TSS {
		info.Keys, info.Domains = uint32(p.Keys), uint32(p.Domains)
	}
	return info
}

// status serves Info, Status and KeyMiss.
func (c *Card) status(misses hdl.Flow[hdl.UInt]) hdl.UInt {
	m := c.top.Child("status", "status_registers", "The registers that say what the card is and how it fares.")
	read := c.host.reads.Into(m, "read")
	misses = misses.Into(m, "key_miss")
	ready := hdl.In(m, "ready", c.life.ready)
	status := hdl.Compose[abi.Status](m, "status", hdl.Fields{"Ready": ready, "Loading": hdl.In(m, "loading", c.storing)})

	none := hdl.Zero(8 * hdl.SizeOf[abi.KeyMiss]())
	miss := hdl.Reg(m, "key_miss", none).When(ready.Not(), none).When(misses.Valid, misses.Data)
	return answerRead(m, read, wordAt(read.Data, "Info", abi.InfoOffset, bytesOf(infoOf(c.p)).Split(wordBits)).
		Or(wordAt(read.Data, "Status", abi.StatusOffset, status.Split(wordBits))).
		Or(wordAt(read.Data, "KeyMiss", abi.KeyMissOffset, miss.Q.Split(wordBits))))
}

// settings gives each field of abi.Settings a register.
func (c *Card) settings() (settings arch.Settings, answer hdl.UInt) {
	m := c.child("settings", "settings_registers", "The card-wide settings. Reserved bits read as zero. "+
		"Enable falls when a soft reset is asked for; the rest stay until it strikes.")
	write, read := c.host.writes.Into(m, "write"), c.host.reads.Into(m, "read")
	ready := hdl.In(m, "ready", c.life.ready)
	record, defaults := layout.Of[abi.Settings](), bytesOf(abi.DefaultSettings())
	inside, word := locate(write.Data.Address, "Settings", abi.SettingsOffset, record.Bytes/wordBytes)
	writing := hdl.Let(m, "writing", write.Valid.And(inside))

	fields := hdl.Fields{}
	for _, f := range record.Fields {
		var parts []hdl.UInt // one for each word that the field touches
		for lo, end := f.Bit, f.Bit+f.Width; lo < end; {
			name, width := layout.Snake(f.Name), min(end-lo, wordBits-lo%wordBits)
			if width < f.Width {
				name = fmt.Sprint(name, "_", len(parts))
			}
			if lo == f.Bit {
				m.Note(f.Doc)
			}
			part := hdl.Reg(m, name, defaults.Field(lo, width))
			if f.Name == "Enable" {
				part.When(ready.Not(), hdl.Zero(1))
			}
			part.When(writing.And(word.Is(lo/wordBits)), write.Data.Value.Field(lo%wordBits, width))
			parts, lo = append(parts, part.Q), lo+width
		}
		fields[f.Name] = hdl.Join(parts)
	}
	bytes := hdl.Compose[abi.Settings](m, "words", fields)
	return hdl.Out(m, "values", arch.ParseSettings(m, "field", bytes)),
		answerRead(m, read, wordAt(read.Data, "Settings", abi.SettingsOffset, bytes.Split(wordBits)))
}

// counters counts the events, which are in the order of abi.Counters, and reports whether there is one now.
func (c *Card) counters(events []hdl.Bit) (answer hdl.UInt, counting hdl.Bit) {
	m := c.child("counters", "counters", "A wrapping count of each event, read as a low word and a high one.")
	read := c.host.reads.Into(m, "read")
	var words []hdl.UInt
	counting = hdl.False
	for i, counter := range abi.Counters() {
		event := hdl.In(m, counter.Name, events[i])
		count := hdl.Reg(m.Note(counter.Doc), counter.Name, hdl.Zero(abi.CounterBits))
		count.When(event, count.Q.Plus(1))
		words = append(words, count.Q.Extend(2*wordBits).Split(wordBits)...)
		counting = counting.Or(event)
	}
	return answerRead(m, read, wordAt(read.Data, "Counters", abi.CountersOffset, words)), hdl.Out(m, "counting", counting)
}
