package measure

import (
	"fmt"
	"time"

	"github.com/uetnic/uetnic/host/uet"
)

// A half is one host's part of a transfer. The messages of a round take the buffers in order.
type half struct {
	*transfer
	pingPong     bool
	first, count int // the round's messages
	arrived      int // of those, as far as their target needs to know
}

// load readies a buffer before its round.
func (p *half) load(i int) error {
	if p.fill(i, p.first+i); p.cfg.Op == Send && p.to != nil {
		return p.receive(i, uint64(i))
	}
	return nil
}

func (p *half) stage(slot int) (length, completions int, err error) {
	p.inSlot[slot] = p.messages[slot].number - p.first
	return p.cfg.Size, 1, nil
}

func (p *half) post(slots []int) (int, error) { return p.submit(slots) }

func (p *half) check(c uet.Completion, now time.Duration) error {
	if !p.pingPong {
		p.timed(int(c.Context), now)
	}
	return confirm(c, p.messages[c.Context].number, p.cfg.Size)
}

// take checks the completion of a receive.
func (p *half) take(c uet.Completion) error {
	if c.Context >= uint64(p.count) || p.buffers[c.Context].taken {
		return fmt.Errorf("%w: %v: a receive completed that was not posted", ErrCorrupt, p)
	}
	b := &p.buffers[c.Context]
	if c.Err != nil {
		return fmt.Errorf("message %d, %v: %w", b.number, p, c.Err)
	}
	if err := confirm(c, b.number, b.length); err != nil {
		return corrupt(p.flow, fmt.Errorf("message %d: %w", b.number, err))
	}
	b.taken = true
	p.arrived++
	return nil
}

// spot looks for the next write of a ping-pong. Packets land in any order, so no one byte tells that all have.
func (p *half) spot() {
	if p.cfg.Op == Write && p.arrived < p.count {
		if p.look(p.arrived); p.buffers[p.arrived].arrived == p.cfg.Size {
			p.arrived++
		}
	}
}
