package stripe

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/uetnic/uetnic/host/uet"
)

// MaxMessage is the most bytes in a [Send].
const MaxMessage = 4096

// Flags change what an operation does.
type Flags uint8

// The flags, which may be combined. A Send takes only Silent.
const (
	// Silent gives a completion only if the operation fails.
	Silent Flags = 1 << iota
	// Notify gives the target a KindNotice once the write, and all earlier ones from this rank to it,
	// are in place. Until then the target must neither rely on the bytes nor change them.
	// An earlier write that has failed does not hold the notice back.
	Notify
	// Unwatched promises that the target leaves the bytes alone until a later notice or message from
	// this rank, or until the write has completed. With several planes that spares its host a copy.
	Unwatched
)

// A Write copies bytes into another rank's region. Writes land in any order, and so do the bytes of one.
//
// Without Notify or Unwatched the target may watch its memory, and reuse each byte as soon as it has seen it:
// none is written twice. With several planes the target's polling puts such a write in place.
type Write struct {
	To      int     // a rank other than the caller's
	Data    []byte  // up to uet.MaxInline bytes are copied at once; more must not change until the completion
	From    *Region // holds Data; if nil, Data is mapped for this write alone
	Key     Key
	Offset  uint64
	Notice  uint32 // with Notify
	Flags   Flags
	Context uint64 // the caller's own; it comes back in the completion
}

// A Send is a small message for another rank's [Receive]. It arrives after the earlier writes to that rank.
type Send struct {
	To      int
	Data    []byte // at most MaxMessage bytes, held as those of a Write
	Tag     uint64
	Flags   Flags
	Context uint64
}

// A Receive is a buffer for the oldest message of one rank with one tag.
type Receive struct {
	From    int
	Data    []byte
	Tag     uint64
	Context uint64
}

// A Kind says what a [Completion] tells.
type Kind uint8

// The kinds of completion.
const (
	KindWrite Kind = iota
	KindSend
	KindReceive
	KindNotice // of another rank's write with Notify; those of one rank come in the order posted
)

// A Completion ends an operation, or brings a notice.
type Completion struct {
	Kind    Kind
	Context uint64 // not of a notice
	Err     error  // what was wrong with this operation alone; it wraps uet.ErrRefused, ErrDMA or ErrTruncated
	Rank    int    // the sender, of a receive or a notice
	Length  int    // the bytes placed, of a receive
	Notice  uint32
}

// Write posts writes and reports how many. If that is not all, the error is about the next one;
// [uet.ErrAgain] means only that it must wait for a poll.
func (g *Group) Write(writes ...Write) (int, error) {
	if g.err != nil {
		return 0, g.err
	}
	for i := range writes {
		if fault := g.checkWrite(&writes[i]); fault != nil {
			n, err := g.write(writes[:i])
			return n, cmp.Or(err, fmt.Errorf("post the write: %w", fault))
		}
	}
	return g.write(writes)
}

func (g *Group) write(writes []Write) (int, error) {
	if g.pairs == nil {
		return g.writeSingly(writes)
	}
	for i := range writes {
		if err := g.queueWrite(&writes[i]); err != nil {
			return i, err
		}
	}
	return len(writes), nil
}

func (g *Group) checkWrite(w *Write) error {
	size := uint64(len(w.Data))
	switch err := g.checkRank(w.To); {
	case err != nil:
		return err
	case w.Flags >= Unwatched<<1:
		return fmt.Errorf("it does not take the flags %#x", uint8(w.Flags))
	case w.Key.planes == 0:
		return errors.New("it needs the key of a region with RemoteWrite")
	case int(w.Key.rank) != w.To || int(w.Key.planes) != len(g.planes):
		return fmt.Errorf("it goes to rank %d on %d planes, but its key is that of rank %d on %d", w.To, len(g.planes), w.Key.rank, w.Key.planes)
	case size > uet.MaxMessage:
		return fmt.Errorf("its %d bytes are more than the limit of 4 GiB - 1", size)
	case w.Offset > w.Key.length || size > w.Key.length-w.Offset:
		return fmt.Errorf("its %d bytes at offset %d end beyond the region's %d", size, w.Offset, w.Key.length)
	case w.From != nil && w.From.group != g:
		return errors.New("its region is deregistered, or another group's")
	case w.From != nil && size > uet.MaxInline && !w.From.holds(w.Data):
		return fmt.Errorf("its %d bytes must lie within the region that it names", size)
	}
	return nil
}

func (g *Group) checkRank(rank int) error {
	if rank < 0 || rank >= g.Size() || rank == g.rank {
		return fmt.Errorf("it names rank %d; it must name one of the group's %d other than its own, %d", rank, g.Size(), g.rank)
	}
	return nil
}

// Send posts a message. [uet.ErrAgain] means that it must wait for a poll.
func (g *Group) Send(s Send) error {
	switch err := g.checkRank(s.To); {
	case g.err != nil:
		return g.err
	case err != nil:
		return fmt.Errorf("post the send: %w", err)
	case s.Flags&^Silent != 0:
		return fmt.Errorf("post the send: it does not take the flags %#x", uint8(s.Flags&^Silent))
	case len(s.Data) > MaxMessage:
		return fmt.Errorf("post the send: it has %d bytes, and the limit is %d: write them instead", len(s.Data), MaxMessage)
	case g.pairs == nil:
		return g.sendSingly(&s)
	}
	return g.queueSend(&s)
}

// Receive posts a buffer. A longer message fills it, and ends it with [uet.ErrTruncated].
// [uet.ErrAgain] means that too many are posted.
func (g *Group) Receive(r Receive) error {
	switch err := g.checkRank(r.From); {
	case g.err != nil:
		return g.err
	case err != nil:
		return fmt.Errorf("post the receive: %w", err)
	case g.pairs == nil:
		return g.receiveSingly(&r)
	}
	return g.postReceive(r)
}
