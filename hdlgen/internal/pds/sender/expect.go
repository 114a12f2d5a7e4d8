package sender

import (
	"fmt"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

const (
	// closingCycles exceeds the time until the receive half has heard of a closed buffer and counted the packets judged before.
	closingCycles = 4
	// backlogBits counts twice the packets that any receive buffer holds.
	backlogBits = 16
)

type closedRead struct {
	Kept       hdl.UInt `doc:"The count of packets that had arrived when its buffer closed."`
	Completion arch.Completion
}

// expect tells the receive half which reads' buffers are open, and passes on each read's completion once its buffer is the host's again.
func expect(parent *hdl.Module, opened hdl.Flow[arch.Expectation], reads hdl.Stream[arch.Completion], kept, settled hdl.Bit) (hdl.Flow[arch.Expectation], hdl.Stream[arch.Completion]) {
	m := parent.Child("expect", "expect", "Closes the buffer of a read that has ended, and holds its completion until every packet "+
		"that had arrived by then has been placed. So no late or repeated data lands after the completion, whatever the peer sends.")
	opened, reads = opened.Into(m, "opened"), reads.Into(m, "read")
	count := func(name string, step hdl.Bit) hdl.UInt {
		n := hdl.Reg(m, name+"_count", hdl.Zero(backlogBits))
		return n.When(hdl.In(m, name, step), n.Q.Plus(1)).Q
	}
	room := hdl.Wire(m, "room", hdl.Bit{})
	closed := opened.Data
	closed.Open, closed.Slot = hdl.False, reads.Data.Ticket.Slot
	told := cells.Fill(m, "change", opened, hdl.Carry(reads, closed).Gate(m, "roomy", room)).Stage(m, "told")

	closing := reads.Taken()
	for i := range closingCycles {
		closing = cells.Stage(m, fmt.Sprint("closing_", i), closing)
	}
	waiting, fits := cells.Queue(m, "waiting", hdl.NewFlow(closing.Valid, closedRead{count("kept", kept), closing.Data}), 64, closingCycles+1)
	hdl.Drive(room, fits)
	placed := waiting.Gate(m, "placed", cells.Reached(count("settled", settled), waiting.Data.Kept))
	return told.OutOf(m, "expectation"), cells.Hold(m, "completion", hdl.Carry(placed, placed.Data.Completion)).OutOf(m, "completion")
}
