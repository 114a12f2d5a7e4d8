package coll

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/uetnic/uetnic/host/stripe"
	"github.com/uetnic/uetnic/host/uet"
)

// keyTag marks the messages that carry keys. Its low byte is the version of all that the ranks say to each other.
const keyTag = 0x636f6c6c_01

// striped is the transport of a group.
type striped struct {
	*stripe.Group
	region *stripe.Region
	keys   []stripe.Key
	coded  [][]byte // each rank's key as it came, while they are exchanged
	unsent int      // sends of our key that have not completed

	batch  []stripe.Write
	done   [64]stripe.Completion
	events []event
}

func (s *striped) expose(ctx context.Context, mem []byte, drive driver) (err error) {
	if s.region, err = s.Register(mem, uet.RemoteWrite); err != nil {
		return err
	}
	mine, err := s.region.Key().MarshalBinary()
	if err != nil {
		return err
	}
	n, me := s.Size(), s.Rank()
	s.keys, s.coded, s.unsent = make([]stripe.Key, n), make([][]byte, n), n-1
	s.keys[me] = s.region.Key()
	for rank := range n {
		if rank == me {
			continue
		}
		s.coded[rank] = make([]byte, stripe.MaxKeyBytes)
		if err := s.Receive(stripe.Receive{From: rank, Data: s.coded[rank], Tag: keyTag}); err != nil {
			return err
		}
	}
	var failure error
	sent := 1
	turn := func() (moved, done bool) {
		for ; sent < n; sent++ {
			if err := s.Send(stripe.Send{To: (me + sent) % n, Data: mine, Tag: keyTag}); errors.Is(err, uet.ErrAgain) {
				break
			} else if failure = err; err != nil {
				return false, true
			}
		}
		return false, s.unsent == 0 && !slices.Contains(s.keys, stripe.Key{})
	}
	err = drive(ctx, turn, func() string {
		if rank := slices.Index(s.keys, stripe.Key{}); rank >= 0 {
			return fmt.Sprintf("rank %d to call New", rank)
		}
		return ownWrites()
	})
	s.coded = nil
	return errors.Join(err, failure)
}

func (s *striped) write(writes []write) (int, error) {
	s.batch = s.batch[:0]
	for i := range writes {
		w := &writes[i]
		var flags stripe.Flags
		if w.notify {
			flags = stripe.Notify
		}
		s.batch = append(s.batch, stripe.Write{
			To: w.rank, Data: w.data, From: s.region, Key: s.keys[w.rank], Offset: uint64(w.offset),
			Notice: uint32(w.notice), Flags: flags, Context: uint64(w.kind)<<8 | uint64(w.buffer),
		})
	}
	n, err := s.Write(s.batch...)
	if errors.Is(err, uet.ErrAgain) {
		err = nil
	}
	return n, err
}

func (s *striped) poll() ([]event, error) {
	for s.events = s.events[:0]; ; {
		n, err := s.Poll(s.done[:])
		for i := 0; i < n && err == nil; i++ {
			err = s.take(&s.done[i])
		}
		if err != nil || n < len(s.done) {
			return s.events, err
		}
	}
}

func (s *striped) take(c *stripe.Completion) error {
	switch exchanging := s.coded != nil; {
	case exchanging && c.Kind == stripe.KindSend:
		s.unsent--
		return c.Err
	case exchanging && c.Kind == stripe.KindReceive && c.Err == nil:
		return s.keys[c.Rank].UnmarshalBinary(s.coded[c.Rank][:c.Length])
	case exchanging: // a credit for the group's last Comm, perhaps; this one's traffic waits until all have the keys
		return c.Err
	case c.Kind == stripe.KindNotice:
		s.events = append(s.events, event{notified: true, rank: c.Rank, notice: notice(c.Notice)})
	case c.Kind == stripe.KindWrite && c.Context>>8 < kinds && c.Context&0xff < sendBuffers:
		s.events = append(s.events, event{kind: uint8(c.Context >> 8), buffer: uint8(c.Context), err: c.Err})
	default:
		return errors.New("the group completed an operation that is none of this Comm's: nothing else may use it")
	}
	return nil
}

func (s *striped) wait(deadline time.Duration) error {
	if err := s.Watch(deadline); !errors.Is(err, uet.ErrDeadline) {
		return err
	}
	return nil
}

func (s *striped) settled() bool { return s.Flush(0) == nil }

func (s *striped) now() time.Duration { return s.Now() }

func (s *striped) withdraw() error {
	if s.region == nil {
		return nil
	}
	if err := s.region.Deregister(); !errors.Is(err, uet.ErrBusy) {
		return err
	}
	return s.Close()
}
