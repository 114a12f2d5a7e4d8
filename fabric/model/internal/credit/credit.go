// Package credit is the arithmetic of link credits, which InfiniBand and Ultra Ethernet have alike: counters that only
// grow, and wrap, so that any one update makes up for all that were lost. When updates leave is each protocol's own.
package credit

// Rules are what both ends of a link agree on, for one lane.
type Rules struct {
	Bits     int // of a counter
	Unit     int // bytes to a credit
	Overhead int // bytes added to each packet before it is counted
	Buffer   int // credits of room at the receiver
}

// Window returns the most credits that counters of this width let a sender hold.
func (r *Rules) Window() int { return 1 << (r.Bits - 1) }

// Cost returns the credits that a packet takes.
func (r *Rules) Cost(bytes int) int { return (bytes + r.Overhead + r.Unit - 1) / r.Unit }

func (r *Rules) wrap(count uint32) uint32 { return count & (1<<r.Bits - 1) }

// A Sender is the counters of the sending end.
type Sender struct {
	Spent uint32
	Limit uint32 // as the receiver last gave it
}

// NewSender returns a sender that knows its receiver to be empty.
func (r *Rules) NewSender() Sender { return Sender{Limit: r.Limit(&Receiver{})} }

// Allows reports whether s has the credits for a packet.
func (r *Rules) Allows(s *Sender, bytes int) bool {
	return int(r.wrap(s.Limit-s.Spent)) >= r.Cost(bytes)
}

// Spend counts a packet as sent.
func (r *Rules) Spend(s *Sender, bytes int) { s.Spent = r.wrap(s.Spent + uint32(r.Cost(bytes))) }

// Owed reports whether s has fewer credits than an empty receiver gives.
func (r *Rules) Owed(s *Sender) bool { return int(r.wrap(s.Limit-s.Spent)) < min(r.Buffer, r.Window()) }

// A Receiver is the counters of the receiving end. Its zero value is empty.
type Receiver struct {
	// Seen counts what has arrived. Setting it to the sender's Spent, from an update
	// that came in order with the packets, recovers the credits of those that were lost.
	Seen uint32
	held int32
}

// Take counts a packet as arrived, and reports whether there is room for it.
func (r *Rules) Take(v *Receiver, bytes int) bool {
	cost := r.Cost(bytes)
	if v.Seen = r.wrap(v.Seen + uint32(cost)); int(v.held)+cost > r.Buffer {
		return false
	}
	v.held += int32(cost)
	return true
}

// Free gives back the room of a packet that had it.
func (r *Rules) Free(v *Receiver, bytes int) { v.held -= int32(r.Cost(bytes)) }

// Limit returns the count up to which v lets its sender spend.
func (r *Rules) Limit(v *Receiver) uint32 {
	return r.wrap(v.Seen + uint32(min(r.Buffer-int(v.held), r.Window())))
}
