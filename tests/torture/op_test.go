package torture

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/wire"
)

// An op is an operation, and what the model expects of it.
type op struct {
	id             int
	kind           uet.Kind
	flags          uet.Flags
	lane           *lane
	to             *member // the endpoint that it was meant for
	size           int
	local          *buffer
	data           []byte // what it carries
	key            uet.Key
	offset         uint64
	tag, immediate uint64
	atomic         uet.Atomic
	filler         bool // it is not one of the random ones, and is not tallied

	remote      *cell
	chain       *[]*op // all operations on that cell, in order
	found, left []byte // the cell before and after it
	aside       *arena // the region that it names, if it has no cell of its own there
	counter     *counter

	refusal    wire.ReturnCode // what it must fail with
	unreadable uint64          // an address in its source at which DMA fails
	shaken     bool            // its PDC may have been lost in a reset

	posted    time.Duration // 0 until then
	ended     bool
	err       error
	delivered int // completions at the target
}

// errAbandoned ends the operations that can get no completion: never posted, or posted to a card that was reset.
var errAbandoned = errors.New("abandoned")

func (o *op) String() string {
	l := o.lane
	text := fmt.Sprintf("operation %d (%v of %d bytes, flags %#b, %s, from %v to %v, posted at %v",
		o.id, o.kind, o.size, o.flags, [...]string{"RUD", "ROD", "RUDI", "UUD"}[l.mode], l.from, o.to, o.posted)
	for _, fact := range []struct {
		holds bool
		text  string
	}{
		{o.key != 0, fmt.Sprintf("key %#x, offset %#x", o.key, o.offset)}, {o.flags&uet.Tagged != 0, fmt.Sprintf("tag %#x", o.tag)},
		{o.kind == uet.KindAtomic, fmt.Sprint(o.atomic.Op, " ", o.atomic.Type)}, {o.local != nil && o.local.list, "a list"},
		{o.chain != nil && len(*o.chain) > 1, "chained"}, {l.compact, "compact"}, {l.absolute, "absolute"},
		{o.hosted(), fmt.Sprint("waits for the target's host, deferrable ", l.deferrable)},
		{o.refusal != 0, fmt.Sprint("to be refused with ", o.refusal)}, {o.unreadable != 0, "unreadable"},
		{o.shaken, "after a reset"}, {o.to.dead, "target closed"}, {l.closed, "peer closed"}, {o.err != nil, fmt.Sprint("ended in: ", o.err)},
	} {
		if fact.holds {
			text += ", " + fact.text
		}
	}
	return text + ")"
}

func (o *op) silent() bool { return o.flags&(uet.Silent|uet.Inject) != 0 }

// hosted reports whether the operation ends only once the target's host has matched it.
func (o *op) hosted() bool {
	return o.kind == uet.KindAtomic && o.flags&uet.Tagged != 0 ||
		o.kind == uet.KindSend && o.lane.reliable() && !o.lane.absolute && o.size > o.lane.from.cfg.EagerLimit
}

// excuses lists the failures that the harm done so far explains.
func (o *op) excuses() (causes []error) {
	if o.lane.closed {
		causes = append(causes, uet.ErrCancelled, errAbandoned)
	}
	if o.shaken {
		causes = append(causes, uet.ErrRejected, uet.ErrUnreachable)
	}
	if o.to.dead || o.remote != nil && o.remote.revoked || o.aside != nil && o.aside.revoked {
		causes = append(causes, uet.ErrRefused)
	}
	if o.unreadable != 0 && o.kind != uet.KindRead {
		causes = append(causes, uet.ErrDMA)
	}
	if o.unreadable != 0 && (o.kind == uet.KindRead || o.hosted()) || o.shaken && o.hosted() {
		causes = append(causes, uet.ErrRefused)
	}
	return causes
}

func (e *episode) postBacklog(l *lane) {
	for ; len(l.backlog) > 0; l.backlog = l.backlog[1:] {
		o := l.backlog[0]
		n, err := o.post()
		if n == 0 && errors.Is(err, uet.ErrAgain) {
			return
		}
		if n != 1 || err != nil {
			e.fail("%v: posting gave %d, %v", o, n, err)
		}
		o.posted, l.flying = e.Sim.Now(), append(l.flying, o)
		// The answers to a hosted operation take a PDC whose recovery the model cannot see.
		o.shaken = l.shaken || o.hosted() && (e.wasReset[l.from.site.node] || e.wasReset[l.to.node])
		if o.kind == uet.KindSend {
			l.to.messages = append(l.to.messages, o)
		}
		if o.data != nil && o.size <= uet.MaxInline && !o.hosted() {
			o.local.release()
		}
	}
}

func (o *op) post() (int, error) {
	var data []byte
	var region *uet.Region
	var list [][]byte
	if o.local != nil {
		data, region, list = o.local.fields()
	}
	switch m, peer, id := o.lane.from, o.lane.Peer, uint64(o.id); o.kind {
	case uet.KindWrite:
		return m.Write(uet.Write{To: peer, Data: data, From: region, List: list, Key: o.key, Offset: o.offset, Immediate: o.immediate, Flags: o.flags, Context: id})
	case uet.KindRead:
		return m.Read(uet.Read{From: peer, Data: data, Into: region, List: list, Key: o.key, Offset: o.offset, Flags: o.flags, Context: id})
	case uet.KindSend:
		return m.Send(uet.Send{To: peer, Data: data, From: region, List: list, Tag: o.tag, Immediate: o.immediate, Flags: o.flags, Context: id})
	case uet.KindAtomic:
		a := o.atomic
		a.To, a.Key, a.Tag, a.Offset, a.Flags, a.Context = peer, o.key, o.tag, o.offset, o.flags, id
		return m.Atomic(a)
	default:
		return m.NoOp(uet.NoOp{To: peer, Flags: o.flags, Context: id})
	}
}

// poll takes all of a member's completions.
func (e *episode) poll(m *member) {
	var done [16]uet.Completion
	for n := len(done); n > 0; {
		var err error
		if n, err = m.Poll(done[:]); !m.dead || !errors.Is(err, uet.ErrClosed) {
			e.must(err)
		}
		for _, c := range done[:n] {
			switch c.Kind {
			case uet.KindReceive:
				e.completeReceive(m, c)
			case uet.KindRemoteWrite:
				e.notice(m, c)
			default:
				e.complete(m, c)
			}
		}
	}
	if m.InFlight() == 0 {
		for _, l := range m.lanes {
			e.endSilent(l, len(l.flying), "its endpoint has nothing in flight")
		}
	}
}

// endSilent ends the lane's first n operations, which must have succeeded without a completion.
func (e *episode) endSilent(l *lane, n int, because string) {
	for _, o := range slices.Clone(l.flying[:n]) {
		if !o.silent() {
			e.fail("%v has had no completion, but %s", o, because)
		}
		e.end(o, uet.Completion{})
	}
}

func (e *episode) complete(m *member, c uet.Completion) {
	if c.Context >= uint64(len(e.ops)) {
		e.fail("%v got a completion for no operation: %+v", m, c)
	}
	o := e.ops[c.Context]
	if o.ended || o.posted == 0 || o.lane.from != m || o.kind != c.Kind || c.Err == nil && o.silent() {
		e.fail("%v got a completion that is not due, %+v, for %v", m, c, o)
	}
	if c.Err == nil && o.flags&uet.Fence != 0 {
		e.endSilent(o.lane, slices.Index(o.lane.flying, o), fmt.Sprintf("the fenced %v has", o))
	}
	// A send that waits for its receive may move only what that takes.
	if c.Err == nil && c.Length != o.size && o.data != nil && !o.hosted() && !e.lawless {
		e.fail("%v completed with a length of %d", o, c.Length)
	}
	e.end(o, c)
}

// notice checks the target's completion of a write with immediate data.
func (e *episode) notice(m *member, c uet.Completion) {
	if e.lawless {
		return
	}
	o := e.notices[c.Immediate]
	if o == nil || o.to != m || o.posted == 0 || o.refusal != 0 || o.delivered > 0 ||
		c.Rank != o.lane.from.cfg.Rank || c.Source != o.lane.from.Address().IP || c.Err == nil && c.Length != o.size {
		e.fail("%v was told of a write, %+v, which does not fit %v", m, c, o)
	}
	if c.Err != nil {
		e.fail("%v was told of the failure of %v: %v", m, o, c.Err)
	}
	o.delivered++
	e.expect(o, "at the target's completion, the target", o.remote.of(o.remote.mem), o.data)
	e.tally["immediate"]++
}
