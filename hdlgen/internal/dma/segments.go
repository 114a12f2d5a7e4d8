package dma

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// segments is the number of parts of a RAM that the engine reaches independently.
const segments = 2

// A geometry is how the engine sees a RAM: rows of two segments. A RAM ignores the address bits that
// it has no use for, so a copy may wrap around its end.
type geometry struct {
	segmentBytes int
	addressBits  int
}

func geometryOf(p arch.Params) geometry {
	g := geometry{segmentBytes: max(p.BeatBytes(), 32), addressBits: 17}
	if p.Width > 1024 {
		g.addressBits = 19
	}
	return g
}

func (g geometry) rowBytes() int { return segments * g.segmentBytes }

func (g geometry) rowBits() int { return g.addressBits - hdl.IndexBits(g.rowBytes()) }

// reachOf is the bytes of so many rows.
func (g geometry) reachOf(rows int) int { return rows * g.rowBytes() }

// spread is how many of a row's first bytes lie in each segment that has any.
func (g geometry) spread(bytes int) (parts []int) {
	for ; bytes > 0 && len(parts) < segments; bytes -= g.segmentBytes {
		parts = append(parts, min(bytes, g.segmentBytes))
	}
	return parts
}

func (g geometry) descriptorShape(tagBits int) descriptor {
	return descriptor{Tag: hdl.Bits(tagBits), Length: hdl.Bits(lengthBits),
		RAMAddress: hdl.Bits(g.addressBits), HostAddress: hdl.Bits(hostAddressBits)}
}

// address is the RAM address of the piece with that index, where each has so many bytes.
func (g geometry) address(index hdl.UInt, bytes int) hdl.UInt {
	return index.AppendZeros(hdl.IndexBits(bytes)).Extend(g.addressBits)
}

// behind is the RAM address of the byte so far from the start of a beat.
func (g geometry) behind(beat hdl.UInt, beatBytes int, offset hdl.UInt) hdl.UInt {
	if bits := hdl.IndexBits(beatBytes); offset.Width() <= bits {
		return hdl.Cat(beat, offset.Extend(bits)).Extend(g.addressBits)
	}
	return g.address(beat, beatBytes).Add(offset.Extend(g.addressBits))
}

// A beatPlace is where a beat is in a RAM.
type beatPlace struct {
	row    hdl.UInt
	column hdl.UInt // among the beats of the row; its top bit is the segment
}

func (g geometry) placeOf(beat hdl.UInt, beatBytes int) beatPlace {
	bits := hdl.IndexBits(g.rowBytes() / beatBytes)
	return beatPlace{row: beat.From(bits), column: beat.Low(bits)}
}

func (b beatPlace) inSegment(i int) hdl.Bit { return b.column.Top().UInt(1).Is(i) }

// bankBytes is the width of one block RAM with byte enables. A wider array would map to the same
// blocks, but takes Yosys a time that grows with the square of its width.
const bankBytes = 8

// A segment is banks side by side, the lowest bytes first.
type segment []*hdl.RAM[hdl.UInt]

// Read is the row that was named when enable last held.
func (s segment) Read(name string, enable hdl.Bit, row hdl.UInt) hdl.UInt {
	words := make([]hdl.UInt, len(s))
	for i, bank := range s {
		words[i] = bank.Read(numbered(name+"_bank", i), enable, row)
	}
	return hdl.Join(words)
}

// landingRAM declares the RAM that takes the engine's writes to the first bytes of each row, and
// returns its segments.
func (l link) landingRAM(m *hdl.Module, rows, bytes int) []segment {
	var rams []segment
	for i, n := range l.spread(bytes) {
		w, banks := l.writes[i], make(segment, (n+bankBytes-1)/bankBytes)
		for j := range banks {
			banks[j] = hdl.NewRAM(m, numbered(numbered("segment", i)+"_bank", j), hdl.Bits(8*bankBytes), rows, cells.StyleFor(rows))
			banks[j].WriteLanes(w.Valid, w.Data.Row.Low(hdl.IndexBits(rows)),
				w.Data.Data.Field(8*bankBytes*j, 8*bankBytes), w.Data.Lanes.Field(bankBytes*j, bankBytes))
		}
		rams = append(rams, banks)
	}
	return rams
}
