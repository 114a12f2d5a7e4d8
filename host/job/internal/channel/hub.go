package channel

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/uetnic/uetnic/internal/control"
	"github.com/uetnic/uetnic/internal/printable"
)

// tellingTime bounds how long rank 0 holds a failure back from its program, which may exit at once, while the hub tells the others.
const tellingTime = time.Second

// A hub is the master's part of the channel. Rank 0 connects to it like any other.
type hub struct {
	cfg      Config
	own      message // rank 0's hello
	listener *control.Listener
	tasks    sync.WaitGroup
	over     chan struct{} // closed once verdict is set
	told     chan struct{} // closed once the seats have had it
	allHeard chan struct{} // closed once no more ranks are worth waiting for

	mu      sync.Mutex
	seats   []*seat // by rank
	seated  int
	heard   map[int]bool // ranks that have sent a hello
	verdict []byte
	groups  []*group
	calling map[*group]bool // those in which some ranks wait for others
	members int             // of all groups
	left    int
	level   int // the last step that all ranks have taken
	ahead   int // ranks that have taken the next
}

// A seat is what the hub knows of a rank.
type seat struct {
	conn     *control.Conn
	hello    message
	name     string
	call     *message // that it waits in
	left     bool
	watchers []*seat
	step     int
}

func parseHello(b []byte) (message, error) {
	m, err := decode(b)
	if err != nil || m.kind != kindHello || len(m.values) < 2 {
		return m, errors.New("its first message does not introduce a rank")
	}
	return m, nil
}

func startHub(cfg Config, address string) (h *hub, err error) {
	h = &hub{
		cfg: cfg, own: cfg.hello(), over: make(chan struct{}), told: make(chan struct{}), allHeard: make(chan struct{}),
		seats: make([]*seat, cfg.Size), heard: map[int]bool{}, calling: map[*group]bool{},
	}
	h.listener, err = cfg.Club.Listen(address, cfg.protocol(), cfg.Size, func(b []byte) error {
		_, err := parseHello(b)
		return err
	}, cfg.Log)
	if err != nil {
		return nil, err
	}
	h.tasks.Go(h.accept)
	return h, nil
}

func (h *hub) accept() {
	for {
		conn, b, err := h.listener.Accept(time.Hour)
		h.mu.Lock()
		switch {
		case err != nil && !h.started(): // after that, only strangers come
			h.fail("rank 0 on %s cannot accept connections: %v", h.cfg.Host, err)
		case conn != nil:
			hello, _ := parseHello(b) // the listener has checked it
			h.admit(&seat{conn: conn, hello: hello, name: nameOf(hello.rank, hello.values[0])})
		}
		h.mu.Unlock()
		if err != nil {
			return
		}
	}
}

func (h *hub) started() bool { return h.seated == len(h.seats) }

// admit seats a rank or turns it away. One that does not fit dooms the job, unless that has started.
func (h *hub) admit(s *seat) {
	if rank := s.hello.rank; rank >= 0 && rank < len(h.seats) && h.heard != nil {
		if h.heard[rank] = true; len(h.heard) == len(h.seats) {
			h.stopLingering()
		}
	}
	switch misfit := h.misfit(s); {
	case misfit != "" && h.started() && h.verdict == nil:
		h.cfg.Log.Warnf("turned away %s: %s", s.conn.Peer(), misfit)
		h.turnAway(s, message{kind: kindVerdict, values: text(misfit + "; the job goes on without this process")}.encode())
		return
	case misfit != "":
		h.fail("%s", misfit)
	}
	if h.verdict != nil {
		h.turnAway(s, h.verdict)
		return
	}
	h.seats[s.hello.rank] = s
	h.tasks.Go(func() { h.attend(s) })
	if h.seated++; h.started() {
		h.start()
	}
}

func (h *hub) turnAway(s *seat, verdict []byte) {
	h.tasks.Go(func() { _ = s.conn.Close(s.conn.Send(verdict)) })
}

// misfit says why a rank cannot be in the job, or nothing.
func (h *hub) misfit(s *seat) string {
	master, rank := nameOf(0, h.own.values[0]), s.hello.rank
	switch {
	case s.hello.a != len(h.seats):
		return fmt.Sprintf("the world sizes differ: %s has %d, and %s has %d", s.name, s.hello.a, master, len(h.seats))
	case rank < 0 || rank >= len(h.seats):
		return fmt.Sprintf("%s is out of range, since the world size is %d", s.name, len(h.seats))
	case h.seats[rank] != nil:
		return fmt.Sprintf("rank %d is repeated: both %s and %s claim it", rank, printable.Text(h.seats[rank].hello.values[0]), printable.Text(s.hello.values[0]))
	}
	theirs, ours := s.hello.values[2:], h.own.values[2:]
	if slices.EqualFunc(theirs, ours, bytes.Equal) {
		return ""
	}
	return fmt.Sprintf("the fabric's settings differ: %s has %s, and %s has %s", s.name, firstLacking(theirs, ours), master, firstLacking(ours, theirs))
}

// firstLacking returns the first setting that others lacks in its place.
func firstLacking(settings, others [][]byte) string {
	for i, setting := range settings {
		if i >= len(others) || !bytes.Equal(setting, others[i]) {
			return printable.Text(setting)
		}
	}
	return "no such setting"
}

// start answers the hellos.
func (h *hub) start() {
	id := make([]byte, len(ID{}))
	_, _ = rand.Read(id) // it never fails
	table, world := [][]byte{id}, make([]int, len(h.seats))
	for rank, s := range h.seats {
		table, world[rank] = append(table, s.hello.values[:2]...), rank
	}
	h.tell(world, answer(h.addGroup(world), table...)...)
}

// tell sends messages to ranks, so that none waits for another.
func (h *hub) tell(ranks []int, encoded ...[]byte) {
	for _, rank := range ranks {
		conn := h.seats[rank].conn
		h.tasks.Go(func() {
			for _, b := range encoded {
				if conn.Send(b) != nil {
					return // its silence will fail the job
				}
			}
		})
	}
}

// attend acts on a rank's messages until the job is over.
func (h *hub) attend(s *seat) {
	for {
		select {
		case <-h.over:
			return
		case b, open := <-s.conn.Messages():
			m, err := decode(b)
			var to *seat
			h.mu.Lock()
			if open && err == nil && h.verdict == nil {
				to, err = h.take(s, m)
			}
			if !open {
				h.fail("%s%s", s.name, fate(s.conn))
			} else if err != nil {
				h.fail("%s broke the protocol: %v", s.name, err)
			}
			h.mu.Unlock()
			if to != nil {
				// Sending here keeps mail in order, ahead of the news that its sender has left, and holds a fast sender back.
				m.rank = s.hello.rank
				_ = to.conn.Send(m.encode()) // its silence will fail the job
			}
		}
	}
}

func (h *hub) fail(format string, args ...any) { h.end(text(fmt.Sprintf(format, args...))) }

// end gives all ranks the job's first verdict.
func (h *hub) end(why [][]byte) {
	if h.verdict != nil {
		return
	}
	verdict := message{kind: kindVerdict, values: why}.encode()
	h.verdict = verdict
	close(h.over)
	var sending sync.WaitGroup
	for _, s := range h.seats {
		if s != nil {
			sending.Add(1)
			h.tasks.Go(func() {
				err := s.conn.Send(verdict)
				sending.Done()
				_ = s.conn.Close(err)
			})
		}
	}
	h.tasks.Go(func() {
		sending.Wait()
		close(h.told)
	})
}

func (h *hub) stopLingering() {
	if h.heard != nil {
		h.heard = nil
		close(h.allHeard)
	}
}

// close ends the hub. If the job was doomed before all ranks had come, it lingers to tell them why.
func (h *hub) close(ctx context.Context) {
	h.mu.Lock()
	h.fail("%s has stopped", nameOf(0, h.own.values[0]))
	h.mu.Unlock()
	select {
	case <-h.allHeard:
	case <-ctx.Done():
	case <-time.After(h.cfg.Linger):
	}
	_ = h.listener.Close()
	h.tasks.Wait()
}
