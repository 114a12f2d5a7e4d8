package node

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/uetnic/uetnic/host/internal/member"
)

const (
	// A key is to be replaced once a half of its packets is left, and is replaced whoever is silent once an eighth is.
	// That deadline is in packets, so a peer that is slow to poll gets all the time that there is.
	wornShare, lastShare = 2, 8

	fastestPacket = 16 * time.Nanosecond
	looksPerKey   = 32 // at most, at that rate
)

// rotation is the state of the card's own sealing key.
type rotation struct {
	step     step
	nextLook time.Duration
}

func (r *rotation) announced() bool { return r.step%2 == 1 }

// noteProgress has the next Poll see whether all members have the next key.
func (n *Node) noteProgress() {
	if n.announced() && !slices.ContainsFunc(n.known, n.behind) {
		n.nextLook = 0
	}
}

// rotate takes the steps that the key's wear calls for, and plans to look again before it could call for another.
func (n *Node) rotate(now time.Duration) error {
	if !n.tss {
		n.nextLook = never
		return nil
	}
	domain, limit := n.card.Domain(), cmp.Or(n.packetLimit, math.MaxUint32)
	left, err := domain.PacketsLeft()
	if err == nil && !n.announced() && left <= limit/wornShare {
		if err = domain.Prepare(); err == nil {
			err = n.stepTo(n.step + 1)
		}
	}
	if err == nil && n.announced() && (left <= limit/lastShare || !slices.ContainsFunc(n.known, n.behind)) {
		if err = domain.Switch(); err == nil {
			left, err = limit, n.stepTo(n.step+1)
		}
	}
	if err != nil {
		return fmt.Errorf("rotate the sealing key of %v: %w", n.card.IP(), err)
	}
	next := limit / wornShare
	if n.announced() {
		next = limit / lastShare
	}
	n.nextLook = now + time.Duration(max(left-next, limit/looksPerKey))*fastestPacket
	return nil
}

// stepTo has all members told of a step, this card first.
func (n *Node) stepTo(s step) error {
	n.step, n.self.holds, n.self.holdsStep = s, true, s
	n.follow(n.self, n.ring.Life(), s)
	for _, p := range n.known {
		if n.behind(p) {
			n.hurry(p)
		}
	}
	return n.self.noRoom
}

// follow has the card hold the keys of p's step, unless it knows a later one of that life. It always holds two
// generations, so a peer that has been admitted never lacks room to rotate. The second is the next, or
// the one that p has left, for as long as its packets may be under way.
func (n *Node) follow(p *peer, life member.Life, s step) {
	same := life == p.life
	if same && s <= p.held {
		return
	}
	first := s.sealing()
	lingers := same && first == s.newest() && first == p.held.sealing()+1
	if lingers {
		first--
	}
	p.retireAt = never
	if err := n.ring.Admit(n.card.Domain(), p.ip, life, first); err != nil {
		p.life, p.held, p.noRoom = member.Life{}, 0, fmt.Errorf("this card cannot take its keys: %w", err)
		return
	}
	if p.life, p.held, p.noRoom = life, s, nil; lingers {
		p.retireAt = n.card.Now() + n.card.Timing().PacketLifetime()
		n.watch(p)
	}
}
