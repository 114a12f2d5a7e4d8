package engine

import (
	"cmp"
	"errors"
	"time"

	"github.com/uetnic/uetnic/host/provider/internal/fi"
	"github.com/uetnic/uetnic/host/uet"
)

// maxDepth bounds the work slots of one endpoint.
const maxDepth = 256

// transmitter is the part of an endpoint that sends, writes, reads and applies atomics.
type transmitter struct {
	peers   map[fi.Address]*peer
	byIndex []*peer // those last used for each index of the vector
	waiting []*peer // those with a queue
	held    uint64  // places of TxSize, beside the unread completions
	owed    int     // transfers that can end without a receive, and have not
}

// large reports whether op is a send that waits for its receive, which may take for ever.
func (op *operation) large() bool { return op.Kind&fi.Send != 0 && op.size > uet.DefaultEagerLimit }

// Transmit posts a send, a write or a read.
func (e *Endpoint) Transmit(r *Request) (err error) {
	e.dev.enter()
	defer e.dev.leave(&err)
	op, err := e.accept(r)
	if err != nil {
		return err
	}
	if op.size <= fi.InjectSize && r.Kind&fi.Read == 0 && !op.late() {
		op.copied = op.small[:op.size]
		op.gather(op.copied)
	}
	e.submit(op)
	return nil
}

// accept checks r and finds it a place. The caller must submit the operation.
func (e *Endpoint) accept(r *Request) (*operation, error) {
	if err := e.usable(); err != nil {
		return nil, err
	}
	switch r.Style {
	case Plain:
		r.Flags |= e.terms.TxFlags
	case Injected:
		r.Flags |= fi.Inject
	}
	if err := checkTransmit(r); err != nil {
		return nil, err
	}
	p, err := e.peerAt(r.Peer)
	if err != nil {
		return nil, err
	}
	if r.Kind&fi.Send == 0 && p.address.MemoryPID == fi.NoMemory {
		return nil, fi.EOPNOTSUPP.Errorf("%v was opened without RMA and atomics", p.address)
	}
	// Each peer may have one beyond the limit, so that those which stall cannot keep the others out.
	if e.tx.unread >= e.terms.TxSize || e.tx.unread+e.held >= e.terms.TxSize && p.held > 0 {
		return nil, fi.EAGAIN
	}
	op := e.operations.get(r)
	op.peer, op.reported = p, r.Style != Injected && e.tx.wants(r.Flags)
	op.fenced = r.Flags&fi.Fence != 0 || p.queue.Len() > 0 && (*p.queue.At(p.queue.Len() - 1)).fenced
	return op, nil
}

func checkTransmit(r *Request) error {
	allowed, size := uint64(fi.TxFlags|fi.Fence|fi.More), r.size()
	if r.Kind&(fi.Atomic|fi.Read) == 0 {
		allowed |= fi.RemoteCQData
	}
	if r.Kind&fi.Send != 0 && size > uet.DefaultEagerLimit {
		allowed |= fi.MatchComplete
	}
	switch {
	case r.Flags&^allowed != 0:
		return fi.EBADFLAGS.Errorf("this transfer does not take the flags %#x", r.Flags&^allowed)
	case size > uet.MaxMessage:
		return fi.EMSGSIZE.Errorf("%d bytes are more than the max_msg_size of 4 GiB - 1", size)
	case r.Flags&fi.Inject != 0 && size > fi.InjectSize && r.Kind != fi.RMA|fi.Read:
		return fi.EMSGSIZE.Errorf("%d bytes are more than the inject_size of %d", size, fi.InjectSize)
	}
	return nil
}

func (e *Endpoint) submit(op *operation) {
	p := op.peer
	op.queued, op.holds = true, true
	e.held, p.held = e.held+1, p.held+1
	if !op.large() {
		e.owed++
	}
	e.dev.stir()
	if p.open == 0 && time.Since(e.dev.nodePolled) > shortestTick {
		e.dev.pollNode() // word that the peer has restarted may wait there
	}
	if p.queue.Push(op); !p.waiting && !e.flush(p) {
		p.waiting, e.waiting = true, append(e.waiting, p)
	}
}

func (e *Endpoint) vacate(op *operation) {
	if op.holds {
		op.holds, e.held, op.peer.held = false, e.held-1, op.peer.held-1
	}
}

// start gives the card all that is left of op. After [uet.ErrAgain] it may be repeated.
func (e *Endpoint) start(op *operation, to *uet.Peer) (err error) {
	if op.Kind&fi.Atomic != 0 {
		return e.startAtomic(op, to)
	}
	e.bounce.lend(op)
	var (
		list   [][]byte
		region *uet.Region
		flags  uet.Flags
	)
	if op.copied == nil {
		list = op.Pieces[:op.Count]
	} else if op.bounced {
		region = e.bounce.region
	}
	if op.Flags&fi.RemoteCQData != 0 {
		flags |= uet.WithImmediate
	}
	if op.Kind&fi.Tagged != 0 {
		flags |= uet.Tagged
	}
	switch data, key := uint64(uint32(op.Data)), uet.Key(op.Key); {
	case op.Kind&fi.Send != 0:
		_, err = e.uet.Send(uet.Send{To: to, Data: op.copied, From: region, List: list, Tag: op.Tag, Immediate: data, Flags: flags, Context: op.index})
	case op.Kind&fi.Write != 0:
		_, err = e.uet.Write(uet.Write{
			To: to, Data: op.copied, From: region, List: list, Key: key, Offset: op.Offset,
			Immediate: uint64(op.peer.address.Rank)<<32 | data, Flags: flags, Context: op.index,
		})
	default:
		_, err = e.uet.Read(uet.Read{From: to, Data: op.copied, Into: region, List: list, Key: key, Offset: op.Offset, Context: op.index})
	}
	if err == nil {
		e.count(op, 1)
	}
	return err
}

// count adds n to the pieces of op that the card has.
func (e *Endpoint) count(op *operation, n int) {
	op.open += n
	op.peer.open += n
	e.dev.open += n
}

// transferred handles the completion of one piece. Above the index, its context has the element of an atomic.
func (e *Endpoint) transferred(c *uet.Completion) {
	op := e.operations.all[uint32(c.Context)]
	e.count(op, -1)
	switch {
	case c.Err != nil:
		op.err = cmp.Or(op.err, c.Err)
		if errors.Is(c.Err, uet.ErrUnreachable) && e.dev.failed == nil {
			e.dev.node.Forget(op.peer.address.IP)
			op.peer.complain(c.Err)
		}
	case e.closing: // at exit the buffers may be gone
	case op.Kind == fi.Atomic|fi.Read:
		op.elements[c.Context>>32].found(c.Value)
	case op.bounced && op.Kind&fi.Read != 0:
		op.scatter(op.copied)
	}
	e.finish(op)
}

// finish ends op if nothing more is to come of it.
func (e *Endpoint) finish(op *operation) {
	if op.queued || op.open > 0 {
		return
	}
	if e.vacate(op); !op.large() {
		e.owed--
	}
	if op.err == nil {
		op.peer.silent = false
	}
	counter := e.writes
	if op.Kind&fi.Send != 0 {
		counter = e.sends
	} else if op.Kind&fi.Read != 0 {
		counter = e.reads
	}
	switch {
	case e.closing && op.err != nil && !op.large():
		op.peer.complain(op.err)
	case e.closing:
	case op.reported || op.err != nil:
		e.tx.queue.push(Entry{Context: op.Context, Flags: op.Kind, Source: fi.NoAddress, Err: op.err, unread: &e.tx.unread})
		fallthrough
	default:
		counter.count(op.err)
	}
	e.bounce.takeBack(op)
	e.operations.put(op)
}
