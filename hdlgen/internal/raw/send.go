package raw

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/eth"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

// A post is a frame that the host wants sent.
type post struct {
	Unit   hdl.UInt
	Length hdl.UInt `doc:"0 if it is refused."`
}

// posts is the frames posted, as signals of the core.
type posts struct {
	fetches  hdl.Stream[arch.Load[hdl.UInt]] // each with its length
	reported hdl.Bit                         // a wire: the oldest has its report
	pending  hdl.Bit
}

func takePosts(parent *hdl.Module, q entry, words hdl.Flow[hdl.UInt]) posts {
	m := parent.Child("raw_posts", "raw_posts", "Checks the frames that the host posts, and asks for their bytes. One of a "+
		"bad length keeps its place in the order, for the sake of its report, but causes no DMA.")
	q, words = hdl.In(m, "entry", q), words.Into(m, "post").Stage(m, "word")
	reported := hdl.Wire(parent, "raw_send_reported", hdl.Bit{})
	r := hdl.Parse[abi.RawPost](m, "post", words.Data)
	length := r.Get("Length")
	allowed := hdl.Let(m, "allowed", length.Ge(length.Lit(abi.MinRawSend)).And(length.Le(length.Lit(abi.MaxRawSend))))

	unreported := hdl.Reg(m, "unreported", hdl.Zero(hdl.CountBits(abi.RawPosts)))
	taken, leaves := hdl.Let(m, "taken", words.Valid.And(q.Open, unreported.Q.Top().Not())), hdl.In(m, "reported", reported)
	unreported.When(taken.Or(leaves), cells.Step(unreported.Q, taken, leaves))
	arch.Count(m, "raw_bad_posts", words.Valid.And(taken.And(allowed).Not()))

	waiting, _ := cells.Queue(m, "waiting", hdl.NewFlow(taken,
		post{r.Get("Unit"), hdl.Mux(allowed, length.Low(arch.LengthBits), hdl.Zero(arch.LengthBits))}), abi.RawPosts, 1)
	w := waiting.Data
	load := arch.Load[hdl.UInt]{Meta: w.Length, Headroom: hdl.Zero(arch.HeaderBits), Length: w.Length, Address: unitAddress(q.Sends, w.Unit)}
	return posts{hdl.Carry(waiting, load).OutOf(m, "fetch"), reported, hdl.Out(m, "pending", unreported.Q.Any())}
}

// paddedBytes are those at the start of a frame among which padding may lie.
const paddedBytes = 64

// A plan is how one fetch becomes a frame.
type plan struct {
	Failed, Refused hdl.Bit
	Final           hdl.UInt `doc:"The offset of the last byte, padding included."`
	Own             hdl.UInt `doc:"A bit for each of the first bytes that is not padding."`
}

// frame makes frames of the fetches that succeeded, and a report of each fetch once its last beat has gone.
func frame(parent *hdl.Module, p arch.Params, fetched hdl.Stream[arch.Fetched[hdl.UInt]], beats hdl.Stream[arch.Beat]) (
	frames hdl.Stream[eth.Frame], reports hdl.Stream[report], sending hdl.Bit) {
	m := parent.Child("raw_framer", "raw_framer", "Sends the frames that have been read whole, and pads short ones with zeros. "+
		"The beats of a failed read are thrown away. A frame starts only when there is room for its report, and so never pauses.")
	fetched, beats = fetched.Into(m, "fetched"), beats.Into(m, "beat")
	length := fetched.Data.Meta
	plans := cells.Hold(m, "plan", hdl.Carry(fetched, plan{
		Failed: fetched.Data.Failed, Refused: length.Is(0),
		Final: hdl.Max(length, length.Lit(wire.MinFrameBytes)).Plus(-1), Own: cells.Below(length, paddedBytes),
	}))
	h, laneBits := plans.Data, hdl.IndexBits(p.BeatBytes())
	dropped := hdl.Let(m, "dropped", h.Failed.Or(h.Refused))

	index := hdl.Reg(m.Note("The beat of the frame."), "index", hdl.Zero(arch.LengthBits-laneBits))
	drained := hdl.Reg(m.Note("The fetch's last beat has been taken, and only padding remains."), "drained", hdl.False)
	last := hdl.Let(m, "last", hdl.Mux(dropped, beats.Data.Last, index.Q.Eq(h.Final.From(laneBits))))
	reportable, next := hdl.Wire(m, "reportable", hdl.Bit{}), hdl.Wire(m, "next_ready", hdl.Bit{})
	supplied := hdl.Let(m, "supplied", plans.Valid.And(reportable, drained.Q.Or(beats.Valid)))
	m.Assert(supplied.Or(index.Q.Is(0)), "a raw frame ran dry")
	step := hdl.Let(m, "step", supplied.And(next))
	beats.Accept(step.And(drained.Q.Not()))
	plans.Accept(step.And(last))
	index.When(step, hdl.Mux(last, index.Q.Lit(0), index.Q.Plus(1)))
	drained.When(step, last.Not().And(drained.Q.Or(beats.Data.Last)))

	ended := hdl.NewStream(m, "ended", step.And(last), report{Length: hdl.Zero(arch.LengthBits), Failed: h.Failed, Refused: h.Refused})
	reports = cells.Hold(m, "report", ended)
	hdl.Drive(reportable, ended.Ready)
	arch.Count(m, "raw_sent", ended.Valid.And(dropped.Not()))

	keep := hdl.Mux(last, hdl.Cat(cells.Below(h.Final.Low(laneBits), p.BeatBytes()-1), hdl.True), hdl.Ones(p.BeatBytes()))
	laid := hdl.NewStream(m, "laid", supplied.And(dropped.Not()),
		eth.Frame{Bad: hdl.False, Last: last, Keep: keep, Data: pad(m, beats.Data.Data, h.Own, index.Q)})
	hdl.Drive(next, laid.Ready)
	frames = cells.Skid(m, "frame", laid)
	return frames.OutOf(m, "out"), reports.OutOf(m, "report"), hdl.Out(m, "sending", frames.Valid)
}

// pad is a frame's beat with that index, with zeros for those of the first bytes that are not its own.
func pad(m *hdl.Module, beat, own, index hdl.UInt) hdl.UInt {
	bytes := beat.Split(8)
	parts := own.Split(min(len(bytes), paddedBytes))
	part := parts[0]
	if len(parts) > 1 {
		part = hdl.Pick(index.Low(hdl.IndexBits(len(parts))), parts)
	}
	part = hdl.Let(m, "own_bytes", hdl.Mux(index.Lt(index.Lit(len(parts))), part, hdl.Ones(part.Width())))
	for i := range part.Width() {
		bytes[i] = bytes[i].And(part.Bit(i).Repeat(8))
	}
	return hdl.Join(bytes)
}
