package formal

import (
	"strings"

	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// promised is the assertion that [Queues] adds for each queue.
const promised = "more items than its room promised"

// Queues is the proof that the cells.Queue at each path never overflows, because its writer keeps within the slack.
//
// Each queue's reader is cut, and its room may also be off in any cycle, which only adds runs.
// So a cover or a bug shows without filling a queue. The seeded bug is that the writer of the first queue ignores its room.
func Queues(build func(top *hdl.Module), paths ...string) Proof {
	p := Proof{Method: Reachability(), Depth: 32, Only: []string{promised}, Build: func(top *hdl.Module) {
		build(top)
		for _, path := range paths {
			pinch(top, path)
		}
	}}
	claim := Claim{Assertion: promised, Bugs: []Bug{{"the room is ignored", paths[0] + "/room_o", StuckAt(1)}}}
	for _, path := range paths {
		p.Only = append(p.Only, path+": the queue overflowed")
		claim.Covers = append(claim.Covers, path+" loses its room")
	}
	p.Claims = []Claim{claim}
	return p
}

// QueuesByInduction is [Queues] for writers whose pipelines are so many cycles long at most, and too wide for reachability.
// Each queue has a seeded bug of its own.
func QueuesByInduction(cycles int, build func(top *hdl.Module), paths ...string) Proof {
	p := Queues(build, paths...)
	p.Method, p.Only, p.Claims = Induction(cycles), append(p.Only, Counted), nil
	for _, path := range paths {
		p.Only = append(p.Only, path+": ")
		p.Claims = append(p.Claims, Claim{Assertion: path + " had " + promised, Covers: []string{path + " loses its room"},
			Bugs: []Bug{Stuck("the room of "+path+" is ignored", path+"/room_o", 1)}})
	}
	return p
}

func pinch(top *hdl.Module, path string) {
	hdl.Cut(top, path+"/out_ready_i")
	hdl.Tamper(top, path+"/room_o", func(m *hdl.Module, sound hdl.UInt) hdl.UInt {
		return hdl.Let(m, "pinched", sound.And(hdl.Any(m, "loose", hdl.Ones(1))))
	})
	room, comes := hdl.Find[hdl.Bit](top, path+"/pinched"), hdl.Find[hdl.Bit](top, path+"/in_valid_i")
	slack := hdl.Find[hdl.UInt](top, path+"/slack")
	name := strings.ReplaceAll(path, "/", "_")
	used := hdl.Reg(top.Note("The items since the last cycle with room, that cycle's included."), name+"_used", hdl.ZeroOf(slack))
	used.When(room, comes.UInt(slack.Width())).When(comes, used.Q.Plus(1))
	top.Assert(comes.And(room.Not(), used.Q.Ge(slack)).Not(), path+" had "+promised)
	level := hdl.Find[hdl.UInt](top, path+"/level_q")
	depth := 1 << (level.Width() - 1)
	Scope{top, path + "/"}.Lemma(used.Q.Le(slack).And(Sum(level, slack).Le(Sum(used.Q).Plus(depth))), "has risen above its room only by those items")
	top.Cover(room.Not().And(used.Q.Any()), path+" loses its room after an item has come")
}
