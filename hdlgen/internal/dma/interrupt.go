package dma

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// InterruptWrites is the words that the host writes to abi.Interrupt, in order, and to abi.Arm.
type InterruptWrites struct {
	Message []hdl.Flow[hdl.UInt]
	Arm     hdl.Flow[hdl.UInt]
}

// Interrupts tells the host of the writes of both channels, and takes a writer of c.
// The shell has no port for interrupts, but an MSI-X message is only a write of four bytes.
func Interrupts(c, other *Channel, in InterruptWrites) {
	const inFlight, dataBytes = 2, 4
	engine := c.attachWriter(c.port.reachOf(inFlight), dataBytes)
	m := c.core.Child("interrupts", "dma_interrupts", "Writes the interrupt's message once the host has asked and another write has ended. "+
		"That write has left the card by then, so the message cannot overtake it.")
	wrote := hdl.In(m, "wrote", c.writeStatuses.Valid.And(engine.statuses.Valid.Not()).Or(other.writeStatuses.Valid))

	var words []hdl.UInt
	for i, w := range in.Message {
		w = w.Into(m, numbered("message", i))
		words = append(words, hdl.Reg(m, numbered("message", i), hdl.ZeroOf(w.Data)).When(w.Valid, w.Data).Q)
	}
	message := hdl.Parse[abi.Interrupt](m, "message", hdl.Join(words))
	arm := in.Arm.Into(m, "arm")
	asked := hdl.Parse[abi.Arm](m, "asked", arm.Data)

	armed, news, due := hdl.Reg(m, "armed", hdl.False), hdl.Reg(m, "news", hdl.False), hdl.Reg(m, "due", hdl.False)
	firing := hdl.Let(m, "firing", armed.Q.And(news.Q, due.Q.Not()))
	armed.When(arm.Valid, asked.Flag("Armed")).When(firing, hdl.False)
	news.When(wrote.Or(arm.Valid.And(asked.Flag("Armed"), asked.Flag("Now"))), hdl.True).When(firing, hdl.False)
	cells.Busy(m, firing)

	aligned := hdl.IndexBits(dataBytes)
	notes := hdl.NewStream(m, "note", due.Q, arch.Note[hdl.Bit]{
		Meta: hdl.False, Length: hdl.Const(hdl.CountBits(dataBytes), dataBytes),
		Address: hdl.Capture(m, "address", firing, message.Get("Address").From(aligned)).AppendZeros(aligned),
		Bytes:   hdl.Capture(m, "data", firing, message.Get("Data")),
	})
	due.When(firing, hdl.True).When(notes.Ready, hdl.False)
	done := writeNotes(m, "scribe", engine.into(m, "dma"), inFlight, notes).Accept(hdl.True)
	arch.Count(m, "interrupts", done.Valid.And(done.Data.Failed.Not()))
}
