package stripe_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/uetnic/uetnic/host/stripe"
	"github.com/uetnic/uetnic/host/uet"
)

// Bytes that no pattern has.
const (
	guard  = 0xa5 // around every target, and in it until the transfer
	reused = 0xee // in a target from the moment that it has been seen
	spent  = 0xdd // in a source from the moment of its completion
)

const guardBytes = 24

// A way is how a transfer travels, and so how its target learns of it.
type way int

const (
	noticed way = iota
	watched
	message
	ways
)

// A transfer is one operation, with a source and a target of its own.
type transfer struct {
	way                  way
	from, to, offset     int
	want, source, target []byte
	registered           bool
	completed, seen      int
}

// traffic is seeded transfers among all ranks. Each side reuses a buffer as soon as the rules allow.
type traffic struct {
	*rig
	transfers []*transfer
	arenas    [][]byte // by rank: its targets and their guards
	sources   []*stripe.Region
	keys      []stripe.Key
}

func (r *rig) newTraffic(seed uint64, perPair int) *traffic {
	random, ranks := rand.New(rand.NewPCG(seed, 2)), len(r.groups)
	tr, used, sent := &traffic{rig: r}, make([]int, ranks), make([]int, ranks)
	for i := range perPair * ranks * ranks {
		x := &transfer{way: way(random.IntN(int(ways))), from: i % ranks, to: i / ranks % ranks, registered: random.IntN(4) > 0}
		if x.from == x.to {
			continue
		}
		most := [ways]int{noticed: 60_000, watched: 10_000, message: stripe.MaxMessage}[x.way]
		if random.IntN(4) == 0 {
			most = uet.MaxInline
		}
		x.want, x.offset = pattern(random.Uint64(), 1+random.IntN(most)), used[x.to]+guardBytes
		used[x.to], sent[x.from] = x.offset+len(x.want), sent[x.from]+len(x.want)
		tr.transfers = append(tr.transfers, x)
	}
	sources := make([][]byte, ranks)
	for rank := range ranks {
		arena := bytes.Repeat([]byte{guard}, used[rank]+guardBytes)
		sources[rank] = make([]byte, sent[rank])
		tr.arenas, tr.keys = append(tr.arenas, arena), append(tr.keys, r.register(rank, arena, uet.RemoteWrite).Key())
		tr.sources = append(tr.sources, r.register(rank, sources[rank], uet.Source))
	}
	for _, x := range tr.transfers {
		x.source, x.target = bytes.Clone(x.want), tr.arenas[x.to][x.offset:][:len(x.want)]
		if x.registered {
			x.source, sources[x.from] = sources[x.from][:copy(sources[x.from], x.want)], sources[x.from][len(x.want):]
		}
	}
	return tr
}

func (tr *traffic) post(rank int) (err error) {
	g := tr.groups[rank]
	for i := 0; err == nil && i < len(tr.transfers); i++ {
		x := tr.transfers[i]
		w := stripe.Write{To: x.to, Data: x.source, Key: tr.keys[x.to], Offset: uint64(x.offset), Notice: uint32(i), Context: uint64(i)}
		if x.registered {
			w.From = tr.sources[rank]
		}
		if x.way == noticed {
			w.Flags = stripe.Notify
		}
		switch {
		case x.way == message && x.to == rank:
			err = g.Receive(stripe.Receive{From: x.from, Data: x.target, Context: uint64(i)})
		case x.way == message && x.from == rank:
			err = g.Send(stripe.Send{To: x.to, Data: x.source, Context: uint64(i)})
		case x.from == rank:
			_, err = g.Write(w)
		}
	}
	return err
}

// run is one rank's part. It goes on polling until all transfers have ended, at both ends.
func (tr *traffic) run(rank int) error {
	g, done := tr.groups[rank], make([]stripe.Completion, 1000)
	err := tr.post(rank)
	for deadline := g.Now() + patience; err == nil && !tr.over(); {
		if g.Now() > deadline {
			return uet.ErrDeadline
		}
		var n int
		n, err = g.Poll(done)
		for i := 0; err == nil && i < n; i++ {
			err = tr.take(done[i])
		}
		for _, x := range tr.transfers {
			if x.way == watched && x.to == rank {
				x.consume()
			}
		}
		if err == nil && !tr.over() {
			err = g.Watch(g.Now() + 200*time.Microsecond)
		}
	}
	return err
}

func (tr *traffic) over() bool {
	return !slices.ContainsFunc(tr.transfers, func(x *transfer) bool { return x.completed == 0 || x.seen < len(x.want) })
}

func (tr *traffic) take(c stripe.Completion) error {
	i := int(c.Context) + int(c.Notice)
	x := tr.transfers[i]
	switch {
	case c.Err != nil:
		return c.Err
	case c.Kind == stripe.KindWrite || c.Kind == stripe.KindSend:
		x.completed++
		fill(x.source, spent)
		return nil
	case x.seen > 0 || c.Rank != x.from || !bytes.Equal(x.target, x.want):
		return fmt.Errorf("transfer %d came twice, from the wrong rank or without its bytes: %+v", i, c)
	}
	for j, y := range tr.transfers[:i] {
		if y.from == x.from && y.to == x.to && y.way == watched {
			y.consume()
		}
		if y.from == x.from && y.to == x.to && y.seen < len(y.want) {
			return fmt.Errorf("transfer %d came before %d", i, j)
		}
	}
	x.consume()
	return nil
}

// consume reuses each byte that has come, as far as they are without a gap.
func (x *transfer) consume() {
	for ; x.seen < len(x.want) && x.target[x.seen] == x.want[x.seen]; x.seen++ {
		x.target[x.seen] = reused
	}
}

func fill(b []byte, with byte) {
	for i := range b {
		b[i] = with
	}
}

// verify lets stragglers arrive, and checks that they change nothing.
func (tr *traffic) verify() {
	tr.t.Helper()
	must(tr.t, tr.Run(func(rank int) error {
		done := make([]stripe.Completion, 1)
		if n, err := tr.groups[rank].Wait(done, 100*time.Microsecond); !errors.Is(err, uet.ErrDeadline) {
			return fmt.Errorf("after the end came %+v, and the error %w", done[:n], err)
		}
		return nil
	}))
	for i, x := range tr.transfers {
		if at := slices.IndexFunc(x.target, func(b byte) bool { return b != reused }); at >= 0 || x.completed != 1 {
			tr.t.Errorf("transfer %d, of way %d: %d completions; first byte written again: %d", i, x.way, x.completed, at)
		}
		fill(x.target, guard)
	}
	for rank, arena := range tr.arenas {
		if bytes.Count(arena, []byte{guard}) != len(arena) {
			tr.t.Errorf("a guard byte of rank %d has changed", rank)
		}
	}
}
