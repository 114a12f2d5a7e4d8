package sender

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
)

const (
	// arrearsCycles is the time from reading a PDC's bitmap to having written it back.
	arrearsCycles = 5
	// maxTakes is the granted resends that may be on their way to the walker, but for the turns under way.
	maxTakes = 8
)

// arrears gives, for each resend that is granted, the oldest packet that waits for one.
// While marks holds a few more packets may be entered, and while turns holds a turn may start.
func arrears(parent *hdl.Module, p arch.Params, in hdl.Flow[ses.Arrear], heads hdl.Flow[pdcHead]) (takes hdl.Stream[ses.Arrear], marks, turns hdl.Bit) {
	m := parent.Child("arrears", "arrears", "Keeps a bitmap for each PDC of the packets that wait for window or credit to be resent. "+
		"A bit may outlive its packet; the tracker has the last word.")
	in, heads = in.Into(m, "arrear"), heads.Into(m, "head")
	queued, marks := cells.Queue(m, "queued", in, 32, 16)
	asked := cells.Space(m, "spaced", queued, arrearsCycles).Accept(hdl.True)
	a, pdc := hdl.Capture(m, "current", asked.Valid, asked.Data), hdl.NewFlow(asked.Valid, asked.Data.Owner.PDC)
	bitmaps := hdl.NewRAM(m, "bitmaps", hdl.Bits(p.PDCWindow), p.PDCs, cells.StyleFor(p.PDCs))
	stored := bitmaps.Read("stored", pdc.Valid, pdc.Data)
	head := copyOf(m, "heads", p.PDCs, hdl.NewFlow(heads.Valid, heads.Data.PDC), heads.Data.Head.Low(a.Offset.Width()), pdc)

	// The oldest is the first from the head on, or else the first of all.
	read := hdl.Delay(m, "read", asked.Valid)
	later := cells.Stage(m, "later", hdl.NewFlow(read, stored.And(cells.Below(head, p.PDCWindow).Not())))
	choices := cells.Stage(m, "choices", hdl.NewFlow(later.Valid, hdl.Mux(later.Data.Any(), later.Data, stored)))
	found := cells.Stage(m, "found", hdl.NewFlow(choices.Valid, hdl.Mux(a.Takes, cells.FirstSet(choices.Data), a.Offset)))
	bit := cells.OneHot(found.Data, p.PDCWindow)
	bitmaps.Write(found.Valid, a.Owner.PDC, hdl.Mux(a.Takes, stored.And(bit.Not()), hdl.Only(a.First.Not(), stored).Or(bit)))

	a.Offset = found.Data
	takes, _ = cells.Queue(m, "takes", hdl.NewFlow(found.Valid.And(a.Takes), a), 2*maxTakes, 1)
	inside := hdl.Reg(m, "inside", hdl.Zero(hdl.CountBits(2*maxTakes)))
	inside.Next(cells.Step(inside.Q, in.Valid.And(in.Data.Takes), takes.Fire()))
	return takes.OutOf(m, "take"), hdl.Out(m, "mark_room", marks), hdl.Out(m, "turn_room", arch.InRange(inside.Q, maxTakes))
}
