// Package spray chooses each packet's entropy value, and with it the packet's path.
//
// A context sends on its 64 slots in turn. A slot keeps its path for as long as nothing speaks against it, so
// recycling needs no ACK for each packet. Each round trip is compared with the context's running average:
//
//   - A path that is quicker carries the next packet too, which fills an idle link within one round trip.
//   - A path that is slower by more than a quarter of BaseTime is given up, as is one that trims or loses a packet.
//     Its slot takes its next generation, which the switches hash to some other path.
//   - Soon after a loss, resends take the last path that worked, since a slot's may be dead too.
//
// Delay shows a queue long before a mark does, and still ranks the paths when all are marked.
package spray

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

const (
	roundTripBits = 24
	// backlog holds the feedback that piles up in a burst, while picks take one cycle in four.
	backlog = 32
	// seedMix sets this block's random sequence apart from the others that start from the card's seed.
	seedMix uint64 = 0xd6e8_feb8_6659_fd93
)

// Feedback is what became of one packet. Exactly one of Good, Marked, Trimmed and Lost holds.
type Feedback struct {
	Context   hdl.UInt
	Value     hdl.UInt `doc:"The packet's entropy value."`
	Good      hdl.Bit  `doc:"An unmarked ACK, which about one packet in four gets."`
	Marked    hdl.Bit  `doc:"A marked ACK, which every marked packet gets."`
	Trimmed   hdl.Bit  `doc:"Trimmed before the last hop."`
	Lost      hdl.Bit
	Timed     hdl.Bit  `doc:"The round trip is valid. An ACK without one shows only that its path works."`
	RoundTrip hdl.UInt `doc:"In cycles."`
}

// FeedbackShape is the shape of a Feedback.
func FeedbackShape(p arch.Params) Feedback {
	return Feedback{Context: arch.Index(p.Contexts()), Value: hdl.Bits(arch.EntropyBits), RoundTrip: hdl.Bits(roundTripBits)}
}

// Inputs are what the block is told.
type Inputs struct {
	Settings arch.Settings
	Picks    hdl.Flow[hdl.UInt] // the context of a packet that is about to leave; at least 4 cycles apart
	Resend   hdl.Bit            // with a pick
	Safe     hdl.Bit            // with a pick: it is to take a path that is known to work, if there is one
	Feedback hdl.Flow[Feedback] // in any cycle; dropped if it outruns the cycles that picks leave free
}

// Outputs are what the block answers.
type Outputs struct {
	Value hdl.UInt // a pick's value, from 3 cycles after it until the next is due
	Moved hdl.Bit  // a path was given up; once for each packet that speaks against it
}

// New builds the block. Under any setting but SprayRecycle, values are random and feedback is ignored.
func New(parent *hdl.Module, p arch.Params, in Inputs) Outputs {
	m := parent.Child("spray", "spray", "Chooses each packet's entropy value. A context uses its slots in turn, "+
		"sends once more on a path that was quick, and gives up one that was slow, trimmed or lost a packet.")
	s := hdl.In(m, "settings", in.Settings)
	picks := in.Picks.Into(m, "pick")
	feedback := in.Feedback.Into(m, "feedback")

	recycles := hdl.Let(m, "recycles", s.Spraying.Is(int(abi.SprayRecycle)))
	visited := hdl.Wire(m, "visited", hdl.Bit{})
	random := hdl.Let(m, "dice", cells.Random(m, "random", s.Seed.Xor(hdl.Const(64, seedMix)), s.Enable.Not(), picks.Valid.Or(visited)))
	salt := hdl.Capture(m.Note("Sets this card's values apart from those of others."), "salt", s.Enable.Not(), random.Low(arch.EntropyBits))

	reports, _ := cells.Lossy(m, "backlog", sift(m, feedback.If(recycles), salt), backlog)
	verdict := judge(m, p, picks, hdl.In(m, "resend", in.Resend), hdl.In(m, "safe", in.Safe), reports, s.Tuning.BaseTime, random.From(arch.EntropyBits))
	hdl.Drive(visited, verdict.reported)
	turn := slots(m, p, picks, verdict.spare.Valid, verdict.moves)

	chosen := hdl.Let(m, "chosen", hdl.Mux(verdict.spare.Valid, verdict.spare.Data, turn.Data.Path))
	value := hdl.Reg(m, "value", hdl.Zero(arch.EntropyBits))
	value.When(turn.Valid, hdl.Mux(recycles, chosen.value(key(salt, turn.Data.Context)), random.Low(arch.EntropyBits)))
	return Outputs{Value: hdl.Out(m, "value", value.Q), Moved: hdl.Out(m, "moved", verdict.moves.Valid)}
}

// A report is feedback that bears on a path.
type report struct {
	Route                        route
	Marked, Trimmed, Lost, Timed hdl.Bit
	RoundTrip                    hdl.UInt
}

// sift drops feedback on values that the context never uses.
func sift(m *hdl.Module, feedback hdl.Flow[Feedback], salt hdl.UInt) hdl.Flow[report] {
	f := feedback.Data
	taken, ours := pathOf(hdl.Let(m, "unkeyed", f.Value.Xor(key(salt, f.Context))))
	return cells.Stage(m, "sifted", hdl.NewFlow(feedback.Valid.And(ours, f.Good.Or(f.Marked, f.Trimmed, f.Lost)),
		report{route{f.Context, taken}, f.Marked, f.Trimmed, f.Lost, f.Timed, f.RoundTrip}))
}
