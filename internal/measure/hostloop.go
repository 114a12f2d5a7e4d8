package measure

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/uetnic/uetnic/host/uet"
)

// drive polls the endpoint and calls step, until that says that it has finished. It allocates nothing.
//
// The card ends this host's own operations, if only with an error, and the channel tells of the
// other host's death. Patience is for what remains: a message that completed there and never came here.
func (h *Host) drive(ctx context.Context, step step) error {
	const longestWait = time.Millisecond
	patience, now := h.patience(), h.card.Now()
	deadline, nextReport := now+patience, now
	for {
		n, err := h.poll()
		if err != nil {
			return err
		}
		if finished, err := step(); finished || err != nil {
			return err
		}
		if err := h.listen(ctx, false); err != nil {
			return err
		}
		if now = h.card.Now(); n > 0 {
			deadline = now + patience
		} else if now >= deadline {
			return h.stalled(patience)
		}
		// A report takes the host microseconds, which only a simulated card does not notice.
		if h.terms.Simulated && h.plan.Progress != nil && h.out != nil && now >= nextReport {
			h.plan.Progress(int64(h.out.completed), int64(h.plan.Iters))
			nextReport = now + lookEvery
		}
		if n == len(h.done) || h.out != nil && h.out.ready {
			continue
		}
		if err := h.card.Wait(now + longestWait); err != nil {
			return err
		}
	}
}

func (h *Host) patience() time.Duration {
	inFlight := 8 * float64(h.plan.Size) * float64(h.plan.Depth) / cmp.Or(h.plan.RateGbps, h.terms.LinkGbps)
	return cmp.Or(h.side.Patience, 30*time.Second) + 2*(h.card.Timing().StaleTime()+time.Duration(inFlight))
}

func (h *Host) stalled(patience time.Duration) error {
	err := fmt.Errorf("nothing has come or completed for %v, with %d operations in flight", patience.Round(time.Millisecond), h.endpoint.InFlight())
	if t := h.target; h.side.PingPong && h.plan.Op == Write && t.arrived < t.count {
		if wrong := t.verify(t.arrived); wrong != nil {
			return corrupt(h.in, fmt.Errorf("%w; %w", wrong, err))
		}
	}
	return err
}

// poll hands over the completions that are ready, and reports how many.
func (h *Host) poll() (int, error) {
	n, err := h.endpoint.Poll(h.done)
	if d := h.endpoint.Domain(); err == nil && d.Spent() {
		err = fmt.Errorf("%w: raise the limit, or make the run shorter", uet.ErrKeySpent)
	}
	if n == 0 || err != nil {
		return 0, err
	}
	now := h.card.Now()
	for _, c := range h.done[:n] {
		switch {
		case c.Context == chore:
			h.chores, err = h.chores-1, c.Err
		case c.Kind == uet.KindReceive && h.target != nil:
			err = h.target.take(c)
		case c.Kind != uet.KindReceive && h.out != nil:
			err = h.out.complete(c, now)
		default:
			err = fmt.Errorf("%w: a %v completed that was never posted", ErrCorrupt, c.Kind)
		}
		if err != nil {
			return n, err
		}
	}
	return n, nil
}

// A beacon is where the other host writes the number of each meeting. The
// numbers take turns among some words, as RUDI may bring an old one again.
type beacon struct {
	words    *arena
	key      uet.Key // of the other host's
	meetings uint64
}

const beaconWords = 8

func (h *Host) openBeacon(ctx context.Context) error {
	h.beacon.words = layOut(beaconWords, 8, 0)
	region, err := h.lasting.place(h.beacon.words, targetGuard, h.endpoint, uet.RemoteWrite|h.cfg.idempotent())
	if err == nil {
		h.beacon.key, err = swap(ctx, h, "beacon", region.Key())
	}
	return err
}

// meet returns on both hosts within a round trip of the cards, which is closer than the channel can bring them.
func (h *Host) meet(ctx context.Context) error {
	b := &h.beacon
	b.meetings++
	word := int(b.meetings % beaconWords)
	_, err := h.endpoint.Write(uet.Write{To: h.peers[0], Data: binary.LittleEndian.AppendUint64(nil, b.meetings),
		Key: b.key, Offset: uint64(b.words.at(word)), Context: chore})
	if err == nil {
		h.chores++
		err = h.drive(ctx, func() (bool, error) {
			return h.chores == 0 && binary.LittleEndian.Uint64(b.words.buffer(word, 8)) == b.meetings, nil
		})
	}
	if err != nil {
		return fmt.Errorf("reach the other card: %w", err)
	}
	return nil
}
