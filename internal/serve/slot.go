package serve

import (
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/uetnic/uetnic/internal/bay"
)

// postedAccesses is how many register accesses may wait for the rack, and as many again for the card.
const postedAccesses = 256

// A Host is the memory behind a card. An interrupt is just a WriteDMA.
//
// The rack's goroutine calls it, so every card waits meanwhile. Each access has at most 256 bytes
// within one page, and false means that the IOMMU refused it. Of the [Slot], it may call only Now and LinkUp.
// Nobody may call Read32, Write32 or Release while holding a lock that the Host takes.
type Host interface {
	ReadDMA(iova uint64, p []byte) bool
	WriteDMA(iova uint64, p []byte) bool
}

// A follower is a Host that keeps up with the rack's clock.
type follower interface {
	// follow gives it the time and the link's state. It returns the time that it wants to see next, if any.
	follow(now time.Duration, linkUp bool) (alarm time.Duration)
	// calling reports whether an access is on its way, which must not find that time has leapt.
	calling() bool
}

// A Slot is one host's hold on a card.
type Slot struct {
	rack         *Rack
	berth        *berth
	follower     follower // may be nil
	accesses     chan access
	txOff, rxOff atomic.Bool

	mu   sync.Mutex // held during DMA
	host Host       // nil once the claim has ended
	err  error      // set before done is closed
	done chan struct{}
}

type access struct {
	offset, value uint32
	answer        chan uint32 // nil for a write
}

// Claim gives host a card fresh from power-up, with its port enabled and its core still clearing its tables.
// It wraps [ErrClaimed] if another host has it. The caller must Release the slot.
func (r *Rack) Claim(card int, host Host) (*Slot, error) {
	if err := r.checkCard(card); err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closing.Load() {
		return nil, ErrStopped
	}
	b := r.berths[card]
	if s := b.claim.Load(); s != nil && s.Err() == nil {
		return nil, fmt.Errorf("card %d %w", card, ErrClaimed)
	}
	return r.claim(b, host), nil
}

// Renew is Release and Claim in one, so that no other host can come between. It fails if the claim has ended.
func (s *Slot) Renew(host Host) (*Slot, error) {
	s.rack.mu.Lock()
	defer s.rack.mu.Unlock()
	if err := s.Err(); err != nil {
		return nil, err
	}
	s.Release()
	return s.rack.claim(s.berth, host), nil
}

func (r *Rack) claim(b *berth, host Host) *Slot {
	s := &Slot{rack: r, berth: b, host: host, accesses: make(chan access, postedAccesses), done: make(chan struct{})}
	s.follower, _ = host.(follower)
	b.claim.Store(s)
	r.kick()
	return s
}

// Write32 posts a write to a register of the core. As on PCIe, it blocks only while the card is hundreds of
// writes behind. An offset that is not a multiple of 4 below 16 MiB is ignored.
func (s *Slot) Write32(offset, value uint32) { s.post(access{offset: offset, value: value}) }

// Read32 reads a register of the core, after all earlier writes. It gives all
// ones for an offset that Write32 would ignore, and once the claim has ended.
func (s *Slot) Read32(offset uint32) uint32 {
	answer := make(chan uint32, 1)
	if s.post(access{offset: offset, answer: answer}) {
		select {
		case value := <-answer:
			return value
		case <-s.done:
		}
	}
	return math.MaxUint32
}

func (s *Slot) post(a access) bool {
	if a.offset%4 != 0 || a.offset >= bay.RegisterSpace {
		return false
	}
	select {
	case s.accesses <- a:
		s.rack.kick()
		return true
	case <-s.done:
		return false
	}
}

// Now returns simulated time.
func (s *Slot) Now() time.Duration { return s.rack.Now() }

// LinkUp reports whether the card's cable is in, whatever SetPort has said.
func (s *Slot) LinkUp() bool { return s.Err() == nil && !s.berth.unplugged.Load() }

// SetPort enables each direction of the MAC, or has it drop all frames.
func (s *Slot) SetPort(tx, rx bool) {
	s.txOff.Store(!tx)
	s.rxOff.Store(!rx)
}

// Release frees the card. Once it returns, the host sees no more DMA, and nothing of the card's state is left for the next.
func (s *Slot) Release() { s.end(ErrReleased) }

// Done is closed when the claim has ended: by Release, by a fault of this card, or with the rack.
func (s *Slot) Done() <-chan struct{} { return s.done }

// Err returns why the claim has ended, or nil.
func (s *Slot) Err() error {
	select {
	case <-s.done:
		return s.err
	default:
		return nil
	}
}

func (s *Slot) end(why error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		s.host, s.err = nil, why
		close(s.done)
		s.rack.kick()
	}
}

// dma is a Slot as its card sees it.
type dma struct{ *Slot }

func (d dma) ReadDMA(iova uint64, p []byte) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.host != nil && d.host.ReadDMA(iova, p)
}

func (d dma) WriteDMA(iova uint64, p []byte) bool {
	d.showTime()
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.host != nil && d.host.WriteDMA(iova, p)
}

// showTime goes before all that the host can see, so that its clock is never behind what it has seen.
func (s *Slot) showTime() (alarm time.Duration) {
	now := s.rack.sim.Now()
	s.rack.now.Store(int64(now))
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.follower == nil || s.host == nil {
		return never
	}
	return s.follower.follow(now, s.LinkUp())
}

// feed passes accesses to the card, as far as it has room.
func (s *Slot) feed() {
	card := s.berth.bay
	for len(s.accesses) > 0 && s.Err() == nil && card.Backlog() < postedAccesses {
		a := <-s.accesses
		if a.answer == nil {
			s.berth.noteWrite(a)
			card.Write32(a.offset, a.value)
			continue
		}
		card.Read32(a.offset, func(value uint32) {
			s.showTime()
			a.answer <- value
		})
	}
}
