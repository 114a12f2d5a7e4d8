package stripe

import (
	"errors"

	"github.com/uetnic/uetnic/host/uet"
)

// single is the state of a group with one plane, whose operations are those of its endpoint.
type single struct {
	batch []uet.Write
}

func (f Flags) silence() uet.Flags {
	if f&Silent != 0 {
		return uet.Silent
	}
	return 0
}

func (g *Group) writeSingly(writes []Write) (int, error) {
	p := g.planes[0]
	for i := range writes {
		w := &writes[i]
		u := uet.Write{
			To: p.Peers[w.To], Data: w.Data, From: w.From.on(p), Key: w.Key.keys[0], Offset: w.Offset,
			Flags: w.Flags.silence(), Context: w.Context,
		}
		if w.Flags&Notify != 0 {
			u.Flags, u.Immediate = u.Flags|uet.WithImmediate, uint64(w.Notice)
		}
		g.batch = append(g.batch, u)
	}
	n, err := p.Endpoint.Write(g.batch...)
	for i := range n {
		g.stats.Bytes[0] += uint64(len(writes[i].Data))
	}
	clear(g.batch)
	g.batch = g.batch[:0]
	return n, g.posted(err)
}

func (g *Group) sendSingly(s *Send) error {
	p := g.planes[0]
	n, err := p.Endpoint.Send(uet.Send{To: p.Peers[s.To], Data: s.Data, Tag: s.Tag, Flags: uet.Tagged | s.Flags.silence(), Context: s.Context})
	g.stats.Bytes[0] += uint64(n * len(s.Data))
	return g.posted(err)
}

func (g *Group) receiveSingly(r *Receive) error {
	_, err := g.planes[0].Endpoint.Receive(uet.Receive{Data: r.Data, Tag: r.Tag, Rank: uint32(r.From), Flags: uet.Tagged | uet.FromRank, Context: r.Context})
	return g.posted(err)
}

// posted ends the group if err says that its card is lost.
func (g *Group) posted(err error) error {
	if !errors.Is(err, uet.ErrLost) {
		return err
	}
	g.loseOnlyPlane(err)
	return g.err
}

// pollSingly moves the endpoint's completions to the group's.
func (g *Group) pollSingly() {
	for g.err == nil {
		done := g.scratch[:min(len(g.scratch), maxReady-g.ready.Len())]
		n, err := g.planes[0].Endpoint.Poll(done)
		for i := range n {
			g.pass(&done[i])
		}
		if err != nil {
			g.loseOnlyPlane(err)
		}
		if n < len(g.scratch) {
			return
		}
	}
}

func (g *Group) pass(u *uet.Completion) {
	c := Completion{Context: u.Context, Err: u.Err}
	switch u.Kind {
	case uet.KindSend:
		c.Kind = KindSend
	case uet.KindReceive:
		c.Kind, c.Rank, c.Length = KindReceive, int(u.Rank), u.Length
	case uet.KindRemoteWrite:
		c.Kind, c.Rank, c.Notice = KindNotice, int(u.Rank), uint32(u.Immediate)
	}
	switch arrival := c.Kind == KindReceive || c.Kind == KindNotice; {
	case u.Err != nil && !ownFault(u.Err):
		g.loseOnlyPlane(u.Err)
	case !arrival || !u.Source.IsValid() || g.vouch(g.planes[0], u):
		g.ready.Push(c)
	}
}

// loseOnlyPlane ends the group. The cause names the rank, unless it is the card's.
func (g *Group) loseOnlyPlane(cause error) {
	if g.err != nil {
		return
	}
	loss := Loss{Cause: cause}
	var op *uet.OpError
	toOne := errors.As(cause, &op) && !errors.Is(cause, uet.ErrLost)
	for rank, peer := range g.planes[0].Peers {
		if rank != g.rank && (!toOne || peer.Address().IP == op.To.IP) {
			loss.Ranks = append(loss.Ranks, rank)
		}
	}
	g.report(loss)
	g.end(g.cutOff(loss.Ranks, []error{cause}))
}
