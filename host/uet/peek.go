package uet

// A Claim is the right to one unexpected message. The zero value is none.
type Claim uint64

// Peek describes the waiting message that want would take, with its whole length, and leaves it there.
// It reports false if there is none. Only what Poll has found so far counts, and want's buffer is not used.
func (e *Endpoint) Peek(want Receive) (Completion, bool) {
	c, m := e.peek(&want)
	return c, m != nil
}

// Claim is Peek, but sets the message aside for the one Receive that has the Claim. That is 0 if there
// is no message. To discard a message, receive it into no bytes. Until then it counts as unexpected.
func (e *Endpoint) Claim(want Receive) (Completion, Claim) {
	c, m := e.peek(&want)
	if m == nil {
		return c, 0
	}
	e.queuesFor(m.flags).unexpected.Remove(m.entry)
	if e.claims == nil {
		e.claims = map[Claim]*message{}
	}
	e.lastClaim++
	m.entry, m.claim = nil, Claim(e.queue.PID())<<48|e.lastClaim
	e.claims[m.claim] = m
	return c, m.claim
}

func (e *Endpoint) peek(want *Receive) (c Completion, m *message) {
	if found := e.queuesFor(want.Flags).unexpected.Find(want.pattern()); found != nil {
		m = found.Value
		c = Completion{Context: want.Context, Kind: KindReceive, Length: int(m.length)}
		m.describe(&c)
	}
	return c, m
}

// redeem gives a claimed message to its receive.
func (e *Endpoint) redeem(op *operation, claim Claim) {
	if m := e.claims[claim]; m != nil {
		e.deliver(op, m)
	} else {
		op.fail(ErrIncomplete, senderFailed)
		e.end(op)
	}
	delete(e.claims, claim)
}
