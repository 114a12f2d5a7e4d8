package engine

import (
	"errors"
	"unsafe"

	"github.com/uetnic/uetnic/host/provider/internal/fi"
	"github.com/uetnic/uetnic/host/uet"
)

// Receive posts a receive, or with the flags for that, peeks at a waiting message, claims it or discards it.
func (e *Endpoint) Receive(r *Request) (err error) {
	e.dev.enter()
	defer e.dev.leave(&err)
	if err := e.usable(); err != nil {
		return err
	}
	want, err := e.pattern(r)
	if err != nil {
		return err
	}
	if e.rx.unread >= e.terms.RxSize {
		return fi.EAGAIN
	}
	if r.Flags&fi.Peek != 0 {
		if done, err := e.peek(r, want); done {
			return err
		}
	} else if r.Flags&fi.Claim != 0 {
		if want.Claim = e.claims[r.Context]; want.Claim == 0 {
			return fi.EINVAL.Errorf("FI_CLAIM needs the context of an FI_PEEK with FI_CLAIM that found a message")
		}
	}
	op := e.operations.get(r)
	op.receiving, op.reported, want.Context = true, r.Flags&fi.Peek != 0 || e.rx.wants(r.Flags), op.index
	switch {
	case r.Flags&fi.Discard != 0:
	case r.Count > 1:
		want.List = op.Pieces[:op.Count]
	default:
		want.Data = op.Pieces[0]
	}
	if _, err := e.uet.Receive(want); err != nil {
		if e.operations.put(op); errors.Is(err, uet.ErrAgain) {
			return fi.EAGAIN
		}
		return err
	}
	if want.Claim != 0 {
		delete(e.claims, r.Context)
	}
	e.dev.stir()
	return nil
}

// pattern completes and checks r's flags, and returns what it is to match.
func (e *Endpoint) pattern(r *Request) (want uet.Receive, err error) {
	allowed := uint64(fi.Completion | fi.More | fi.MultiRecv)
	if r.Kind&fi.Tagged != 0 {
		allowed ^= fi.MultiRecv | fi.Peek | fi.Claim | fi.Discard
		want.Flags, want.Tag, want.Ignore = uet.Tagged, r.Tag, r.Ignore
	}
	if r.Style == Plain {
		r.Flags |= e.terms.RxFlags & allowed
	}
	// Programs pass these to receives too, where they mean nothing.
	r.Flags &^= fi.RemoteCQData | fi.InjectComplete | fi.TransmitComplete | fi.DeliveryComplete
	switch {
	case r.Flags&^allowed != 0:
		return want, fi.EBADFLAGS.Errorf("this receive does not take the flags %#x", r.Flags&^allowed)
	case r.Flags&(fi.Peek|fi.Claim|fi.Discard) == fi.Discard:
		return want, fi.EBADFLAGS.Errorf("FI_DISCARD needs FI_PEEK or FI_CLAIM")
	case r.Flags&fi.MultiRecv != 0 && r.Count != 1:
		return want, fi.EINVAL.Errorf("FI_MULTI_RECV needs one buffer, not %d", r.Count)
	case r.Flags&fi.MultiRecv != 0:
		want.Flags, want.MinFree = uet.Many, int(min(e.minMultiRecv, 1<<62))
	}
	claimed := r.Flags&(fi.Peek|fi.Claim) == fi.Claim
	if e.terms.Caps&fi.DirectedRecv != 0 && r.Peer != fi.NoAddress && !claimed {
		from, err := e.vector.at(r.Peer)
		if err != nil {
			return want, err
		}
		want.Flags, want.Source, want.Rank = want.Flags|uet.FromRank, from.IP, from.Rank
	}
	return want, nil
}

// peek reports false if it has found a message that is now to be received into nothing.
func (e *Endpoint) peek(r *Request, want uet.Receive) (done bool, err error) {
	e.progress()
	c, found := e.uet.Peek(want)
	switch {
	case !found:
		e.rx.queue.push(Entry{Context: r.Context, Flags: r.Kind, Tag: r.Tag, Err: fi.ENOMSG, unread: &e.rx.unread})
		return true, nil
	case r.Flags&fi.Discard != 0:
		return false, nil
	case r.Flags&fi.Claim != 0 && e.claims[r.Context] != 0:
		return true, fi.EINVAL.Errorf("the context already holds a claim")
	case r.Flags&fi.Claim != 0:
		_, e.claims[r.Context] = e.uet.Claim(want)
	}
	e.rx.queue.push(e.describe(r.Context, r.Kind, &c))
	return true, nil
}

// describe returns the entry for what has come.
func (e *Endpoint) describe(context, flags uint64, c *uet.Completion) Entry {
	entry := Entry{
		Context: context, Flags: flags, Length: uint64(c.Length), Tag: c.Tag,
		Source: fi.NoAddress, Dropped: uint64(c.Dropped), Err: c.Err, unread: &e.rx.unread,
	}
	if c.Flags&uet.WithImmediate != 0 {
		entry.Flags, entry.Data = flags|fi.RemoteCQData, uint64(uint32(c.Immediate))
	}
	if e.terms.Caps&fi.Source != 0 && e.vector != nil {
		entry.Source = e.vector.indexOf(sender{c.Source, c.Rank})
	}
	return entry
}

func (e *Endpoint) received(c *uet.Completion) {
	op := e.operations.all[c.Context]
	entry, released := e.describe(op.Context, op.Kind, c), c.Flags&uet.Many != 0
	switch {
	case op.Flags&fi.Discard != 0:
		if entry.Length = entry.Dropped; errors.Is(c.Err, uet.ErrTruncated) {
			entry.Err, entry.Dropped = nil, 0
		}
	case released:
		entry.Flags = fi.MultiRecv
	case !e.closing:
		entry.Buffer = uint64(uintptr(unsafe.Pointer(unsafe.SliceData(op.Pieces[0])))) + uint64(c.Offset)
		e.receives.count(c.Err)
	}
	if !e.closing && (op.reported || released || entry.Err != nil) {
		e.rx.queue.push(entry)
	}
	if released || op.Flags&fi.MultiRecv == 0 {
		e.operations.put(op)
	}
}

// written reports a peer's write with data.
func (e *Endpoint) written(c *uet.Completion) {
	if !e.closing {
		entry := e.describe(0, fi.RMA|fi.RemoteWrite, c)
		entry.unread = &e.unreadWrites
		e.rx.queue.push(entry)
	}
}

// Cancel ends a receive that has this context and still waits for a message, if there is one.
func (e *Endpoint) Cancel(context uint64) error {
	return e.domain.do(func() error {
		for _, op := range e.operations.all {
			if op.receiving && op.Context == context && e.uet.Cancel(op.index) {
				break
			}
		}
		return nil
	})
}
