package uet

// Read posts reads, as [Endpoint.Write] does writes. Data belongs to the card until the completion.
func (e *Endpoint) Read(reads ...Read) (int, error) { return 0, errUnbuilt }

// Send posts sends, as [Endpoint.Write] does writes. Those to one Peer match in the order posted.
//
// A send of up to the EagerLimit completes once the target's card has it. A
// longer one completes once a Receive has taken it, so both sides must poll.
// While it waits for that, it does not count against the Depth.
func (e *Endpoint) Send(sends ...Send) (int, error) { return 0, errUnbuilt }

// Receive posts buffers, and reports how many. Each takes the oldest waiting
// message that it matches, or else waits behind the receives posted before it.
// [ErrAgain] means that MaxReceives are posted and not yet polled.
func (e *Endpoint) Receive(receives ...Receive) (int, error) { return 0, errUnbuilt }

// Cancel ends the oldest posted receive that has this context, with a completion that
// wraps [ErrCancelled]. It reports false if there is none, or if the card is fetching its message.
func (e *Endpoint) Cancel(context uint64) bool { return false }

// Atomic posts atomics, as [Endpoint.Write] does writes. Each acts exactly once.
// A tagged one completes once the target's host has applied it, so both sides must poll.
func (e *Endpoint) Atomic(atomics ...Atomic) (int, error) { return 0, errUnbuilt }

// NoOp posts no-ops, as [Endpoint.Write] does writes.
func (e *Endpoint) NoOp(noOps ...NoOp) (int, error) { return 0, errUnbuilt }

// Stats are an endpoint's counts, kept by the host.
type Stats struct {
	Receives        int // posted and not yet polled
	Waiting         int // sends and tagged atomics that wait for their targets' hosts
	Unexpected      int // messages that wait for a Receive
	UnexpectedBytes int // what they cost

	Stalled bool   // they have reached MaxUnexpected, and the next in the inbox matches no Receive
	Stalls  uint64 // times that came to pass
	Ignored uint64 // events that made no sense, or were for an operation that had ended
}

// Stats returns the endpoint's counts.
func (e *Endpoint) Stats() Stats { return Stats{} }
