package measure

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/uet"
)

// A Channel carries messages of some kilobytes between two hosts, in order, and not through their cards.
type Channel interface {
	Send(message []byte) error
	// Receive returns the next message, or nil if none has come. With wait it may block for a
	// millisecond or so. Without, it must cost next to nothing, as the timed loop calls it.
	// It must fail once the other host has failed or gone.
	Receive(wait bool) ([]byte, error)
}

// A Side describes one of two hosts.
type Side struct {
	Channel Channel
	Peer    uet.Address // of the other host's card; the hosts tell each other the PID
	Client  bool        // this host is A, and the other B

	// PingPong has B answer each write or send with one of its own, before A starts the next.
	// The latency is half of that round trip. Both hosts must have the same.
	PingPong bool
	// Simulated says that the card is too slow for a long run. Otherwise Iters is 64 times as many by default.
	Simulated bool
	// Patience is the longest wait for the other host's messages, by the card's clock,
	// beyond what the network needs. 0 means 30 s.
	Patience time.Duration
}

// An Outcome is what a run between two hosts measured. Both hosts get the same.
//
// Its latencies end at a message's completion, unless it is a ping-pong. Under Bidir they are
// the slower direction's. Elapsed is the sum of the rounds, and the counters include their warm-ups.
type Outcome struct {
	Result
	Rounds      int
	Retransmits uint64 // both cards' resends, without the warm-ups
	Simulated   bool   // either card is
}

// A Host makes runs with another, whose clock and memory it does not share.
//
// A run goes in rounds, in which each message has its own buffers. The hosts fill those before a
// round and verify them after it, so the timed part only posts and polls, however fast the cards are.
type Host struct {
	side     Side
	cfg      Config
	card     *uet.Card
	endpoint *uet.Endpoint
	peers    []*uet.Peer
	terms    terms // that both hosts can meet
	beacon   beacon

	lasting, passing stock // for all runs, and for the latest
	early            []byte
	done             []uet.Completion
	chores           int // completions owed to operations that are not messages
	roundBytes       int

	trial // the latest run
}

// terms are what a host can do.
type terms struct {
	PID       uint16
	Depth     int
	LinkGbps  float64
	Simulated bool
}

// Validate refuses what two hosts cannot do, beside what [Config.Validate] refuses.
func (s Side) Validate(c Config) error {
	switch err := c.Validate(); {
	case err != nil:
		return err
	case c.Payload != nil || c.Rotate != 0:
		return errors.New("two hosts can neither move a payload nor rotate their keys")
	case s.PingPong && (c.Bidir || c.Depth != 1 || c.Op != Write && c.Op != Send):
		return errors.New("a ping-pong is of writes or sends, at a depth of 1, and only A starts it")
	case s.PingPong && c.Op == Write && c.Size == 0:
		return errors.New("an empty write leaves nothing for the other host to see and answer: give it a size")
	}
	return nil
}

// NewHost opens an endpoint on card, and connects it to that of the other host, which must make
// the same call with the same cfg. The caller must Close the Host.
func NewHost(ctx context.Context, card *uet.Card, side Side, cfg Config) (*Host, error) {
	const (
		leastDepth = 16 // so that a ping-pong never waits for an ACK
		roundBytes = 128 << 20
	)
	if err := side.Validate(cfg); err != nil {
		return nil, err
	}
	if cfg.Op == Atomic && !card.Info().CanAtomics {
		return nil, errors.New("this card was generated without atomics")
	}
	h := &Host{side: side, cfg: cfg, card: card, roundBytes: roundBytes, passing: stock{huge: true}}
	h.cfg.PDCs = max(cfg.PDCs, 1)
	endpoint := uet.EndpointConfig{EagerLimit: cfg.EagerLimit, Replayable: cfg.Mode == uet.RUDI}
	if cfg.Depth > 0 {
		endpoint.Depth = min(max(cfg.Depth, leastDepth), int(card.Info().WorkSlots))
	}
	var err error
	if h.endpoint, err = card.OpenEndpoint(endpoint); err != nil {
		return nil, err
	}
	h.done = make([]uet.Completion, 2*h.endpoint.Depth())
	if err := h.join(ctx); err != nil {
		return nil, errors.Join(err, h.Close())
	}
	return h, nil
}

func (h *Host) join(ctx context.Context) (err error) {
	own := terms{h.endpoint.Address().PID, h.endpoint.Depth(), h.card.Timing().LinkGbps, h.side.Simulated}
	other, err := swap(ctx, h, "terms", own)
	if err != nil {
		return err
	}
	if other.Depth < 1 || !(other.LinkGbps > 0) {
		return fmt.Errorf("the other host has a depth of %d and a link of %v Gb/s", other.Depth, other.LinkGbps)
	}
	h.terms = terms{Depth: min(own.Depth, other.Depth), LinkGbps: min(own.LinkGbps, other.LinkGbps), Simulated: own.Simulated || other.Simulated}
	h.side.Peer.PID = other.PID
	pdcs := 1
	if h.side.Client || h.bothStart() {
		pdcs = h.cfg.PDCs
	}
	if h.peers, err = h.lasting.connect(ctx, h.cfg, h.endpoint, h.side.Peer, pdcs); err != nil {
		return err
	}
	return h.openBeacon(ctx)
}

func (h *Host) bothStart() bool { return h.cfg.Bidir || h.side.PingPong }

// Close closes the endpoint and frees the buffers. It is quicker once the card is closed.
func (h *Host) Close() error {
	if err := h.endpoint.Close(); err != nil {
		return err // the card may still reach the buffers
	}
	return h.passing.free()
}

// Run measures messages of one size, in place of the Config's. The other host must do the same.
// After an error the outcome holds what this host knows, the caller must tell the other, and only Close is left.
func (h *Host) Run(ctx context.Context, size int) (Outcome, error) {
	cfg := h.cfg
	cfg.Size = size
	if err := h.side.Validate(cfg); err != nil {
		return Outcome{}, err
	}
	baseline, err := h.card.Counters()
	if err != nil {
		return Outcome{}, err
	}
	err = h.measure(ctx, cfg)
	own := h.tally()
	if ctx.Err() == nil {
		now, countErr := h.card.Counters()
		own.Counters, err = now.Since(baseline), cmp.Or(err, countErr)
	}
	var other tally
	if err == nil {
		other, err = swap(ctx, h, "tally", own)
	}
	if !h.side.Client {
		own, other = other, own
	}
	return h.outcome(own, other, err == nil), err
}

// A tally is what one host measured, of the messages that it started.
type tally struct {
	Messages int
	Elapsed  time.Duration
	Latency  Latency
	Resends  uint64
	Counters driver.Counters
}

func (h *Host) tally() tally {
	t := tally{Elapsed: h.elapsed, Latency: h.latencies.latency(), Resends: h.resends}
	if h.out != nil {
		t.Messages = h.out.completed
	}
	return t
}

func (h *Host) outcome(a, b tally, verified bool) Outcome {
	slower := a
	if h.cfg.Bidir && b.Elapsed > a.Elapsed {
		slower = b
	}
	o := Outcome{Rounds: h.rounds, Retransmits: a.Resends + b.Resends, Simulated: h.terms.Simulated, Result: Result{
		Verified: verified, Size: h.plan.Size, Depth: h.plan.Depth, Messages: slower.Messages, Bytes: int64(slower.Messages) * int64(h.plan.Size),
		Elapsed: slower.Elapsed, Latency: slower.Latency, CeilingGbps: h.plan.ceilingOn(h.card) * h.terms.LinkGbps,
		Counters: [2]driver.Counters{a.Counters, b.Counters},
	}}
	if verified {
		o.setRates()
	}
	return o
}

// swap sends a value to the other host and returns its own, once it has come to the same step. Meanwhile it serves the card.
func swap[T any](ctx context.Context, h *Host, step string, own T) (T, error) {
	message := struct {
		Step  string
		Value T
	}{step, own}
	text, err := json.Marshal(message)
	if err == nil {
		err = h.side.Channel.Send(text)
	}
	for err == nil && h.early == nil {
		if _, err = h.poll(); err == nil {
			err = cmp.Or(h.card.Wait(h.card.Now()), h.listen(ctx, true))
		}
	}
	var none T
	if err != nil {
		return none, err
	}
	text, h.early, message.Step, message.Value = h.early, nil, "", none
	if err := json.Unmarshal(text, &message); err != nil || message.Step != step {
		return none, fmt.Errorf("the other host is out of step: it sent %.40q where %q was due", text, step)
	}
	return message.Value, nil
}

// listen keeps any message for the next swap, and fails if the run must end.
func (h *Host) listen(ctx context.Context, wait bool) error {
	message, err := h.side.Channel.Receive(wait)
	switch {
	case err != nil:
		return err
	case message != nil && h.early != nil:
		return errors.New("the other host is out of step: it has sent two messages at once")
	case message != nil:
		h.early = message
	}
	return ctx.Err()
}
