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

func (g geometry) descriptorShape(tagBits int) descriptor {
	return descriptor{Tag: hdl.Bits(tagBits), Length: hdl.Bits(lengthBits),
		RAMAddress: hdl.Bits(g.addressBits), HostAddress: hdl.Bits(hostAddressBits)}
}

// address is the RAM address of the piece with that index, where each has so many bytes.
func (g geometry) address(index hdl.UInt, bytes int) hdl.UInt {
	return index.AppendZeros(hdl.IndexBits(bytes)).Extend(g.addressBits)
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

// landingRAM declares the RAM that takes the engine's writes to the first bytes of each row, and
// returns its segments.
func (l link) landingRAM(m *hdl.Module, rows, bytes int) []*hdl.RAM[hdl.UInt] {
	hdl.Require(rows*l.rowBytes() <= 1<<l.addressBits, "the DMA engine cannot reach %d rows of RAM", rows)
	var rams []*hdl.RAM[hdl.UInt]
	for i, w := range l.writes {
		n := min(l.segmentBytes, bytes-i*l.segmentBytes)
		if n <= 0 {
			break
		}
		ram := hdl.NewRAM(m, numbered("segment", i), hdl.Bits(8*n), rows, cells.StyleFor(rows))
		ram.WriteLanes(w.Valid, w.Data.Row.Low(hdl.IndexBits(rows)), w.Data.Data.Low(8*n), w.Data.Lanes.Low(n))
		rams = append(rams, ram)
	}
	return rams
}
