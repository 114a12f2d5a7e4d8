package csr

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/dma"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

const (
	addressBits = 24
	wordBytes   = 4
	wordBits    = 8 * wordBytes
)

// A RegisterWrite is a write of a whole register.
type RegisterWrite struct {
	Address hdl.UInt `doc:"In bytes; a multiple of 4."`
	Value   hdl.UInt
}

// A WriteAddress is decoded as it arrives, which saves a doorbell a cycle.
type WriteAddress struct {
	Doorbell hdl.Bit
	Credit   hdl.Bit
	Push     hdl.Bit
	Endpoint hdl.UInt `doc:"Whose page it is."`
	Address  hdl.UInt
}

// WriteData is the other half of a write.
type WriteData struct {
	Whole hdl.Bit `doc:"All four strobes were set."`
	Value hdl.UInt
}

// A hostPort is the host's accesses, as signals of the top module.
type hostPort struct {
	writes     hdl.Flow[RegisterWrite] // at least two cycles apart, and only while the card is ready
	doorbells  hdl.Flow[dma.Doorbell]
	pushes     hdl.Flow[dma.PushWord]
	credits    hdl.Flow[arch.Credit]
	resetAsked hdl.Bit
	refused    hdl.Bit
	reads      hdl.Flow[hdl.UInt] // addresses
}

// newHostPort declares the AXI-Lite slave. Answer is the value of the register that was read a cycle ago.
func newHostPort(top *hdl.Module, p arch.Params, ready hdl.Bit, answer hdl.UInt) hostPort {
	a := axiLite{top, top.Child("axil", "register_port", "The AXI-Lite slave. It answers every access with OKAY, "+
		"in a soft reset too, and takes a write every other cycle. It refuses a write of less than a whole register, "+
		"and any write before the card is ready.")}
	h := a.writeSide(p, hdl.In(a.m, "ready", ready))
	h.reads = a.readSide(hdl.In(a.m, "answer", answer))
	return h
}

// axiLite joins the module of the slave to ports of the top module.
type axiLite struct{ top, m *hdl.Module }

func (a axiLite) vector(name string, width int) hdl.UInt {
	return hdl.In(a.m, name, hdl.Input(a.top, "axil_"+name, hdl.Bits(width)))
}

func (a axiLite) bit(name string) hdl.Bit { return a.vector(name, 1).Bit(0) }

func (a axiLite) output(name string, v hdl.Vector) {
	hdl.Output(a.top, "axil_"+name, hdl.Out(a.m, name, hdl.Cat(v)))
}

// address is a channel's address, without the bits that select a byte.
func (a axiLite) address(name string) hdl.UInt {
	bits := hdl.IndexBits(wordBytes)
	return a.vector(name, addressBits).From(bits).AppendZeros(bits)
}

// receive holds one item of a channel from the master.
func receive[T any](a axiLite, channel string, data T) hdl.Stream[T] {
	in := hdl.NewStream(a.m, channel+"_in", a.bit(channel+"valid"), data)
	a.output(channel+"ready", in.Ready)
	return cells.Hold(a.m, channel, in)
}

// respond offers the master a response from the cycle after start, and reports whether one is waiting.
func (a axiLite) respond(channel string, start hdl.Bit) hdl.Bit {
	valid := hdl.Reg(a.m, channel+"_valid", hdl.False)
	a.output(channel+"resp", hdl.Named("AxiOkay", 2, 0))
	a.output(channel+"valid", valid.Q)
	valid.When(start, hdl.True).When(a.bit(channel+"ready"), hdl.False)
	cells.Busy(a.m, valid.Q)
	return valid.Q
}

func (a axiLite) writeSide(p arch.Params, ready hdl.Bit) hostPort {
	m, pageBits := a.m, hdl.IndexBits(abi.DoorbellPageBytes)
	address := a.address("awaddr")
	page := hdl.Let(m, "doorbell_page", address.From(pageBits).Plus(-abi.DoorbellsOffset/abi.DoorbellPageBytes))
	aw := receive(a, "aw", WriteAddress{
		Doorbell: arch.InRange(page, p.Endpoints).And(address.Low(pageBits).Is(0)),
		Credit:   arch.InRange(page, p.Endpoints).And(address.Low(pageBits).Is(abi.CreditOffset)),
		Push:     arch.InRange(page, p.Endpoints).And(address.Bit(hdl.IndexBits(abi.PushOffset))),
		Endpoint: page.Low(hdl.IndexBits(p.Endpoints)),
		Address:  address,
	})
	w := receive(a, "w", WriteData{Value: a.vector("wdata", wordBits), Whole: a.vector("wstrb", wordBytes).All()})

	writing := hdl.Wire(m, "writing", hdl.Bit{})
	hdl.Drive(writing, aw.Valid.And(w.Valid, a.respond("b", writing).Not()))
	aw.Accept(writing)
	w.Accept(writing)

	allowed := hdl.Let(m, "allowed", ready.And(w.Data.Whole))
	writes := hdl.NewFlow(writing.And(allowed), RegisterWrite{Address: aw.Data.Address, Value: w.Data.Value})
	rung := hdl.Parse[abi.Doorbell](m, "doorbell", w.Data.Value)
	doorbell := dma.Doorbell{Endpoint: aw.Data.Endpoint, Posted: rung.Get("Posted"), Pushed: rung.Flag("Pushed"), Slot: rung.Get("Slot")}
	returned := hdl.Parse[abi.Credit](m, "credit", w.Data.Value)
	credit := arch.Credit{Endpoint: aw.Data.Endpoint, Events: returned.Get("Events"), Units: returned.Get("Units")}
	reset := hdl.Parse[abi.Control](m, "control", w.Data.Value).Flag("Reset")
	reset = hdl.Let(m.Note("No fault while the card is not ready, since it is then resetting already."), "is_reset",
		aw.Data.Address.Eq(offset("Control", abi.ControlOffset)).And(w.Data.Whole, reset))
	h := hostPort{
		writes:     writes.OutOf(m, "write"),
		doorbells:  hdl.NewFlow(writes.Valid.And(aw.Data.Doorbell), doorbell).OutOf(m, "doorbell"),
		credits:    hdl.NewFlow(writes.Valid.And(aw.Data.Credit), credit).OutOf(m, "credit"),
		resetAsked: hdl.Out(m, "reset_asked", writing.And(reset)),
		refused:    hdl.Out(m, "refused", writing.And(allowed.Not(), reset.Not())),
	}
	if p.Push {
		inPage, slotBits := aw.Data.Address, hdl.IndexBits(abi.SlotBytes)
		h.pushes = hdl.NewFlow(writes.Valid.And(aw.Data.Push), dma.PushWord{Endpoint: aw.Data.Endpoint, Window: inPage.Field(slotBits, hdl.IndexBits(abi.PushWindows)),
			Index: inPage.Low(slotBits).From(hdl.IndexBits(wordBytes)), Value: w.Data.Value}).OutOf(m, "push")
	}
	return h
}

func (a axiLite) readSide(answer hdl.UInt) hdl.Flow[hdl.UInt] {
	m := a.m
	ar := receive(a, "ar", a.address("araddr"))
	answered := hdl.Delay(m, "answered", ar.Fire())
	a.output("rdata", hdl.Capture(m, "rdata", answered, answer))
	return ar.Accept(answered.Or(a.respond("r", answered)).Not()).OutOf(m, "read")
}

// offset is the address of a block of registers, under its name.
func offset(block string, address int) hdl.UInt {
	return hdl.Named(block+"Offset", addressBits, address)
}

// locate reports whether an address lies in a block of at least two words, rounded up to a power of two, and at which word.
func locate(address hdl.UInt, block string, start, words int) (inside hdl.Bit, word hdl.UInt) {
	low, bits := hdl.IndexBits(wordBytes), hdl.IndexBits(words*wordBytes)
	hdl.Require(start%(1<<bits) == 0, "the %d registers of %s are not aligned to their size", words, block)
	return address.From(bits).AppendZeros(bits).Eq(offset(block, start)), address.Field(low, bits-low)
}

// wordAt is the word of a block that an address names, or zero outside the block.
func wordAt(address hdl.UInt, block string, start int, words []hdl.UInt) hdl.UInt {
	zero := hdl.Zero(wordBits)
	if len(words) == 1 {
		return hdl.Mux(address.Eq(offset(block, start)), words[0], zero)
	}
	inside, word := locate(address, block, start, len(words))
	for len(words) < 1<<word.Width() {
		words = append(words, zero)
	}
	return hdl.Mux(inside, hdl.Pick(word, words), zero)
}

// answerRead passes value, which belongs to this cycle's read, to the top module a cycle later.
func answerRead(m *hdl.Module, read hdl.Flow[hdl.UInt], value hdl.UInt) hdl.UInt {
	return hdl.Out(m, "answer", hdl.Capture(m.Note("Zero unless the read was of a register here."), "answer", read.Valid, value))
}
