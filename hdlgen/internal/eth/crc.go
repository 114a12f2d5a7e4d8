package eth

import (
	"fmt"
	"hash/crc32"
	"math/big"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/tss"
)

// A crcRequest announces a packet to the CRC.
type crcRequest[M any] struct {
	Meta   M `doc:"Comes back unchanged."`
	Length hdl.UInt
	Outer  hdl.UInt `doc:"The IP addresses and the UDP header, which the CRC covers too."`
}

// summed is what comes out of the CRC. It has the form of tss.Sealed, so that either can serve a packet.
type summed[M any] struct {
	starts   hdl.Flow[M]         // with the first beat
	beats    hdl.Flow[arch.Beat] // with the bytes past Length zero
	trailers hdl.Flow[hdl.UInt]  // the four bytes, crcDelay after the last beat; zero unless enabled
}

// crcDelay is the cycles from a packet's last beat coming out until its trailer does.
func crcDelay(p arch.Params) int {
	const rewindsPerCycle = 3
	return 1 + (laneBits(p)+rewindsPerCycle-1)/rewindsPerCycle
}

// A crcBlock is one cycle's input to the division.
type crcBlock struct {
	Outer hdl.Bit `doc:"It holds outer headers."`
	Start hdl.Bit `doc:"It starts a packet."`
	Last  hdl.Bit
	Data  hdl.UInt
}

// A crcRemainder has taken in Excess zero bytes beyond its packet's end.
type crcRemainder struct{ Excess, Value hdl.UInt }

// crc32c passes packets on and works out their trailers. A packet takes the cycles of its outer headers beside its beats,
// which may have gaps. It ends with the beat marked Last; if that comes early, the trailer is useless.
func crc32c[M any](parent *hdl.Module, p arch.Params, mode format, requests hdl.Stream[crcRequest[M]], beats hdl.Stream[arch.Beat]) summed[M] {
	m := parent.Child("crc", "port_crc", "Works out the CRC-32C of packets, a beat in every cycle. The outer headers "+
		"go first, at the top of a beat of zeros, which leave a zero remainder as it is. The last beat is filled "+
		"with zeros too, and their effect is undone afterwards, so one network of XORs serves every length.")
	enabled, ipv6 := hdl.In(m, "enabled", mode.Checked), hdl.In(m, "ipv6", mode.IPv6)
	requests, beats = requests.Into(m, "request"), beats.Into(m, "in")

	inside := hdl.Reg(m.Note("A request has been taken, and its last beat has not."), "in_packet", hdl.False)
	offered := hdl.NewFlow(requests.Valid.And(inside.Q.Not()), requests.Data.Outer)
	outer, outerEnds := outerBlock(m, p, ipv6, offered)
	request, beat := requests.Accept(inside.Q.Not().And(outerEnds)), beats.Accept(inside.Q)
	inside.When(request.Valid, hdl.True).When(beat.Valid.And(beat.Data.Last), hdl.False)
	left := hdl.DataReg(m.Note("The packet's bytes that are still to come."), "left", request.Data.Length)
	left.When(request.Valid, request.Data.Length).When(beat.Valid, left.Q.Plus(-p.BeatBytes()))
	excess := hdl.Capture(m, "excess", request.Valid, hdl.Zero(laneBits(p)).Sub(request.Data.Length.Low(laneBits(p))))
	meta := hdl.Capture(m, "meta", request.Valid, request.Data.Meta)

	own := hdl.Mux(left.Q.From(laneBits(p)).Any(), beat.Data.Data,
		beat.Data.Data.And(cells.Below(left.Q.Low(laneBits(p)).AppendZeros(3), p.Width)))
	block := cells.Stage(m, "block", hdl.NewFlow(offered.Valid.Or(beat.Valid),
		hdl.Mux(inside.Q, crcBlock{hdl.False, hdl.False, beat.Data.Last, own}, outer)))
	out := hdl.NewFlow(block.Valid.And(block.Data.Outer.Not()), arch.Beat{Last: block.Data.Last, Data: block.Data.Data})
	first := hdl.Capture(m, "first", block.Valid, block.Data.Outer)

	ends := block.Valid.And(block.Data.Last)
	value := divide(m, block.If(enabled))
	remainder := hdl.NewFlow(hdl.Delay(m, "ended", ends), crcRemainder{hdl.Capture(m, "ended_excess", ends, excess), value})
	crc := rewind(m, p, remainder)
	return summed[M]{
		starts:   hdl.NewFlow(out.Valid.And(first), meta).OutOf(m, "start"),
		beats:    out.OutOf(m, "out"),
		trailers: hdl.NewFlow(crc.Valid, hdl.Mux(enabled, crc.Data.Not().SwapBytes(), hdl.Zero(32))).OutOf(m, "trailer"),
	}
}

// outerBlock is the next block of a packet's outer headers, and whether it is the last. Only those of IPv6 on a
// narrow datapath take more than one.
func outerBlock(m *hdl.Module, p arch.Params, ipv6 hdl.Bit, outer hdl.Flow[hdl.UInt]) (block crcBlock, last hdl.Bit) {
	// Inverting the first four bytes stands for the CRC's initial value of all ones.
	long := hdl.Cat(outer.Data.From(32), outer.Data.Low(32).Not())
	short := long.Low(8 * tss.OuterBytes).AppendZeros(p.Width - 8*tss.OuterBytes)
	parts := long.AppendZeros((p.Width - long.Width()%p.Width) % p.Width).Split(p.Width)
	if len(parts) == 1 {
		return crcBlock{hdl.True, hdl.True, hdl.False, hdl.Mux(ipv6, parts[0], short)}, hdl.True
	}
	part := hdl.Reg(m, "outer_part", hdl.ZeroOf(arch.Index(len(parts))))
	last = hdl.Let(m, "outer_ends", ipv6.Not().Or(part.Q.Is(len(parts)-1)))
	part.When(outer.Valid, hdl.Mux(last, part.Q.Lit(0), part.Q.Plus(1)))
	return crcBlock{hdl.True, part.Q.Is(0), hdl.False, hdl.Mux(ipv6, hdl.Pick(part.Q, parts), short)}, last
}

// divide is the remainder of a packet's blocks so far.
func divide(parent *hdl.Module, blocks hdl.Flow[crcBlock]) hdl.UInt {
	m := parent.Child("divide", "crc_divide", "Divides by the Castagnoli polynomial, a beat in every cycle.")
	blocks = blocks.Into(m, "block")
	data := blocks.Data.Data
	columns, column := make([]uint32, data.Width()), uint32(1)
	for i := range columns {
		column = stepForward(column)
		columns[len(columns)-1-i] = column
	}
	remainderOf := linearMap(m, "remainder_of", "The remainder of one beat.", columns)
	remainder := hdl.DataReg(m, "remainder", hdl.Bits(32))
	carried := hdl.Mux(blocks.Data.Start, hdl.Zero(32), remainder.Q)
	remainder.When(blocks.Valid, remainderOf.Call(hdl.Cat(data.From(32), data.Low(32).Xor(carried))))
	return hdl.Out(m, "remainder", remainder.Q)
}

// rewind takes the excess zeros out of remainders again, a power of two of them for each bit of their number.
func rewind(parent *hdl.Module, p arch.Params, in hdl.Flow[crcRemainder]) hdl.Flow[hdl.UInt] {
	m := parent.Child("rewind", "crc_rewind", "Runs the division backward over the zeros that filled a packet's last beat.")
	in = in.Into(m, "in")
	stages := crcDelay(p) - 1
	for stage := range stages {
		var steps []*hdl.Function
		for bit := stage; bit < laneBits(p); bit += stages {
			columns := make([]uint32, 32)
			for i := range columns {
				columns[i] = 1 << i
				for range 8 << bit {
					columns[i] = stepBack(columns[i])
				}
			}
			steps = append(steps, linearMap(m, fmt.Sprint("back_", 1<<bit), fmt.Sprintf("Undoes %d bits of zero.", 8<<bit), columns))
		}
		undo := m.Func(fmt.Sprint("undo_", stage), "One cycle's share of the steps.", func(f *hdl.Module) hdl.UInt {
			excess, value := hdl.Arg(f, "excess", in.Data.Excess), hdl.Arg(f, "value_0", in.Data.Value)
			for i, step := range steps {
				value = hdl.Let(f, fmt.Sprint("value_", i+1), hdl.Mux(excess.Bit(stage+i*stages), step.Call(value), value))
			}
			return value
		})
		in = cells.Stage(m, fmt.Sprint("stage_", stage),
			hdl.NewFlow(in.Valid, crcRemainder{in.Data.Excess, undo.Call(in.Data.Excess, in.Data.Value)}))
	}
	return hdl.NewFlow(in.Valid, in.Data.Value).OutOf(m, "out")
}

// linearMap declares the function that is the exclusive or of the columns whose bit is set in its argument.
func linearMap(m *hdl.Module, name, doc string, columns []uint32) *hdl.Function {
	return m.Func(name, doc, func(f *hdl.Module) hdl.UInt {
		x := hdl.Arg(f, "x", hdl.Bits(len(columns)))
		bits := make([]hdl.Bit, 32)
		for row := range bits {
			taps := new(big.Int)
			for i, column := range columns {
				taps.SetBit(taps, i, uint(column>>row&1))
			}
			bits[row] = hdl.Let(f, fmt.Sprint("y", row), x.And(hdl.Big(len(columns), taps)).Parity())
		}
		return hdl.Join(bits)
	})
}

// stepForward is a remainder after one more zero bit.
func stepForward(r uint32) uint32 { return r>>1 ^ r&1*crc32.Castagnoli }

// stepBack undoes stepForward.
func stepBack(r uint32) uint32 { return (r^r>>31*crc32.Castagnoli)<<1 | r>>31 }
