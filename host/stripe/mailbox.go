package stripe

import (
	"fmt"

	"github.com/uetnic/uetnic/host/uet"
)

// The limits of a mailbox are those of an endpoint by default.
const (
	maxReceives   = 1 << 16
	maxUnexpected = 64 << 20
	messageCost   = 256 // beside its data
)

// A letter is what a receive and a message must agree on.
type letter struct {
	rank int
	tag  uint64
}

// A mailbox matches messages with receives, whichever plane they came by.
type mailbox struct {
	receives   pile[Receive]
	unexpected pile[[]byte]
	posts      int
	cost       int
}

// A pile holds values for each letter, oldest first.
type pile[T any] map[letter][]T

func (p *pile[T]) add(l letter, v T) {
	if *p == nil {
		*p = pile[T]{}
	}
	(*p)[l] = append((*p)[l], v)
}

func (p pile[T]) take(l letter) (v T, found bool) {
	values := p[l]
	if len(values) == 0 {
		return v, false
	}
	v, values[0] = values[0], v
	if p[l] = values[1:]; len(values) == 1 {
		delete(p, l)
	}
	return v, true
}

func (g *Group) postReceive(r Receive) error {
	if g.posts >= maxReceives || g.ready.Len() >= maxReady {
		return uet.ErrAgain
	}
	l := letter{r.From, r.Tag}
	if data, found := g.unexpected.take(l); found {
		g.cost -= messageCost + len(data)
		g.fill(r, data)
	} else {
		g.posts++
		g.receives.add(l, r)
	}
	g.again = true
	return nil
}

// match reports false if a message has neither a receive nor room to wait for one.
func (g *Group) match(l letter, data []byte) bool {
	if r, found := g.receives.take(l); found {
		g.posts--
		g.fill(r, data)
		return true
	}
	if g.cost >= maxUnexpected {
		return false
	}
	g.cost += messageCost + len(data)
	g.unexpected.add(l, data)
	return true
}

func (g *Group) fill(r Receive, data []byte) {
	c := Completion{Kind: KindReceive, Context: r.Context, Rank: r.From, Length: copy(r.Data, data)}
	if c.Length < len(data) {
		c.Err = fmt.Errorf("receive from rank %d: %w: %d of its %d bytes were dropped", r.From, uet.ErrTruncated, len(data)-c.Length, len(data))
	}
	g.ready.Push(c)
}
