package security

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
	"github.com/uetnic/uetnic/wire"
)

// credited makes the cards send credits too.
var credited = uet.Congestion{Algorithm: uet.Both}

// effects are the counters of all that a packet can make happen in a host.
var effects = []string{"requests_received", "requests_refused", "atomics_done", "responses_sent", "events", "completions"}

// A recording is an exchange that is over, and its frames from the first SYN to the last Close.
// Its memory is blank again and a receive waits for its send, so any frame that gets in shows.
type recording struct {
	*exchange
	tape   []record
	key    uet.DomainKey
	landed *int
}

func newRecording(t *testing.T, cfg sim.Config) *recording {
	t.Helper()
	cfg.Congestion = credited
	b, key := newBench(t, cfg), fixedKey(1)
	b.reopen(0, key, nil)
	b.reopen(1, key, nil)
	b.filter(b.trimOnce())
	x := b.newExchange(b.pair(uet.EndpointConfig{}), 0).run()
	b.idle()
	b.expectEveryKind(b.frames)
	for side := range x.ends {
		copy(x.mem[side], blank(arenaBytes))
		x.receive(side)
	}
	return &recording{exchange: x, tape: slices.Clone(b.frames), key: key, landed: x.watch()}
}

// play starts the tape, with its pauses cut to 5 us, and returns how long it takes.
func (r *recording) play() time.Duration {
	at := us
	for i, f := range r.tape {
		at += min(f.at-r.tape[max(i-1, 0)].at, 5*us)
		r.inject(f.side(), f.bytes, at)
	}
	return at + 10*us
}

// harm says what the tape has done, if anything.
func (r *recording) harm() string {
	if done := slices.Concat(r.ends[0].done, r.ends[1].done); *r.landed > 0 || len(done) > 0 || !isBlank(r.mem[0]) || !isBlank(r.mem[1]) {
		return fmt.Sprintf("the cards wrote %d bytes of its memory, and completed %+v", *r.landed, done)
	}
	return ""
}

// replay plays the tape to cards that have no work, and returns how many of its frames a counter took.
func (r *recording) replay(counter string) int {
	r.Helper()
	writes := func() uint64 { return r.A.Bus.Stats().Writes + r.B.Bus.Stats().Writes }
	r.pass(10 * us)
	effectsBefore, counted, writesBefore := r.total(effects...), r.total(counter), writes()
	r.pass(r.play())
	expect(r, "the replay", r.harm(), "")
	expect(r, "its writes to any host memory", writes()-writesBefore, 0)
	expect(r, "its effects", r.total(effects...)-effectsBefore, 0)
	return int(r.total(counter) - counted)
}

// replayOver plays the tape, and runs a new exchange from a time into it.
func (r *recording) replayOver(id int, head time.Duration) {
	r.Helper()
	live := r.newExchange(r.ends, id)
	over := r.Sim.Now() + r.play()
	r.pass(head)
	live.run()
	r.pass(over - r.Sim.Now())
	expect(r, "the replay", r.harm(), "")
	for _, region := range live.region {
		must(r, region.Deregister())
	}
}

// reloadKeys has each card wipe the other's key and store it again, which makes it forget the horizon.
func (r *recording) reloadKeys() {
	r.Helper()
	for _, e := range r.ends {
		must(r, e.peer.Close())
	}
	r.connect(r.ends)
}

// reset opens a card again, with the same endpoint, memory key and waiting receive.
func (r *recording) reset(side int) {
	r.Helper()
	old, key := r.ends[side].Address(), r.region[side].Key()
	r.reopen(side, r.key, nil)
	e := r.open(side, uet.EndpointConfig{})
	r.ends[side] = e
	var err error
	e.peer, err = e.Connect(r.ends[1-side].Address())
	must(r, err)
	r.expose(side)
	r.receive(side)
	if e.Address() != old || r.region[side].Key() != key {
		r.Fatal("the tape no longer names the endpoint and its memory")
	}
}

func TestAnExchangeReplayedWhileItRunsActsOnce(t *testing.T) {
	b := newBench(t, sim.Config{Congestion: credited})
	trim := b.trimOnce()
	b.filter(func(side int, f *fabric.Frame) fabric.Verdict {
		for _, late := range []time.Duration{2 * us, 11 * us, 60 * us} {
			b.nodes[side].Out.Inject(fabric.Frame{Bytes: f.Bytes, At: f.At + fabric.TimeOf(late)})
		}
		return trim(side, f)
	})
	x := b.newExchange(b.pair(uet.EndpointConfig{}), 0)
	landed := x.watch()
	x.run()
	b.idle()
	b.expectEveryKind(b.frames)
	// On each side two writes, a read and a word. The host copies the send.
	expect(t, "bytes written", *landed, 2*(3*partBytes+8))
	expect(t, "further completions", len(x.ends[0].done)+len(x.ends[1].done), 0)
	expect(t, "atomics", b.total("atomics_done"), 2)
	expect(t, "packets of read data", b.total("responses_sent"), 4)
}

func TestAnExchangeReplayedAfterItsPDCsClosedDoesNothing(t *testing.T) {
	r := newRecording(t, sim.Config{})
	// Only the Closes and their ACKs can be recent enough to get past the horizon.
	if stale := r.replay("rx_stale"); stale < len(r.tape)-4 {
		t.Errorf("%d of %d frames were stale", stale, len(r.tape))
	}
	r.reloadKeys()
	expect(t, "stale frames under reloaded keys", r.replay("rx_stale"), 0)
	r.reloadKeys()
	r.replayOver(1, 0)
}

// The cards' source of randomness repeats, so that gives no protection here.
func TestAnExchangeReplayedAfterAResetDoesNothing(t *testing.T) {
	for name, sides := range map[string][]int{"A": {0}, "B": {1}, "both": {0, 1}} {
		t.Run(name, func(t *testing.T) {
			r := newRecording(t, sim.Config{})
			for _, side := range sides {
				r.reset(side)
			}
			// Neither card has heard of a new epoch, so each opens the whole tape and challenges its SYNs.
			r.reloadKeys()
			before := r.total("rx_stale", "rx_bad_icv", "pdcs_accepted")
			r.replay("pdcs_accepted")
			expect(t, "PDCs left pending, and frames that did not open", r.total("rx_stale", "rx_bad_icv", "pdcs_accepted")-before, 2)
			r.tellEpochs()
			r.replayOver(1, 0)
		})
	}
}

// This shows that the tape is able to do harm.
func TestInClearTheSameReplayGetsIn(t *testing.T) {
	r := newRecording(t, sim.Config{Protection: uet.CRC})
	r.reset(1)
	r.pass(r.play())
	if !bytes.Equal(r.part(1, writtenAt), r.content(0, writtenAt)) || len(r.ends[1].done) == 0 || r.harm() == "" {
		t.Errorf("want a write to land and a completion; got %q", r.harm())
	}
}

// fewPDCs soon uses a PDC number again. It is the narrow core that other packages' tests build.
func fewPDCs() hdlgen.Config {
	core := hdlgen.DefaultConfig()
	core.Width, core.PDCs, core.Trackers, core.PDCWindow, core.Keys, core.WorkSlots = 128, 4, 32, 16, 8, 32
	core.Endpoints, core.Routes, core.Destinations, core.Domains = 4, 4, 4, 4
	return core
}

// pdcNumbers returns those of the first PDC that each side closes among the frames.
func (b *bench) pdcNumbers(frames []record) (numbers [2][2]uint16) {
	for _, f := range slices.Backward(frames) {
		_, plain := b.read(f.bytes)
		if c, ok := plain.PDS.(*wire.Control); ok && c.CtlType == wire.CtlCloseCommand {
			numbers[f.side()] = [2]uint16{c.SPDCID, c.DPDCID}
		}
	}
	return numbers
}

func TestAnExchangeReplayedIntoLaterPDCsOfTheSameNumbersDoesNothing(t *testing.T) {
	for name, reload := range map[string]bool{"behind the horizon": false, "under reloaded keys": true} {
		t.Run(name, func(t *testing.T) {
			// A long round trip makes the horizon's period outlast a round.
			r := newRecording(t, sim.Config{Core: fewPDCs(), Timing: driver.Timing{NetworkRoundTrip: 20 * us}})
			recorded, met := r.pdcNumbers(r.tape), [2]bool{}
			// Who opens a PDC first decides the numbers. Head starts that repeat could keep them in a cycle without the recorded ones.
			heads := rand.New(rand.NewPCG(1, 0))
			for round := 1; met != [2]bool{true, true}; round++ {
				if round > 64 {
					t.Fatalf("the PDC numbers %v did not come again", recorded)
				}
				from := len(r.frames)
				if reload {
					r.reloadKeys()
				}
				// First while the PDCs open, and then while they are open.
				r.replayOver(round, time.Duration(heads.Int64N(int64(4*us))))
				expect(t, "frames were stale", r.replay("rx_stale") > 0, !reload)
				r.idle()
				for side, numbers := range r.pdcNumbers(r.frames[from:]) {
					met[side] = met[side] || numbers == recorded[side]
				}
			}
		})
	}
}

// RUDI has no PSNs, so only the horizon stands in the way.
func TestTheHorizonEndsTheReplayOfRUDI(t *testing.T) {
	b := newBench(t, sim.Config{})
	s := b.newStream(b.pair(uet.EndpointConfig{Replayable: true}, uet.Delivery(uet.RUDI)), 100)
	s.write(100)
	sent, frame := b.Sim.Now(), b.lastFrom(0)
	lands := func(age time.Duration) bool {
		copy(s.mem, blank(100))
		b.inject(0, frame, sent+age-b.Sim.Now())
		b.pass(sent + age + 5*us - b.Sim.Now())
		return !isBlank(s.mem)
	}
	// A period is from one packet lifetime to two, and a packet is good for one period or two.
	lifetime := b.A.Timing().PacketLifetime()
	expect(t, "a copy lands after a packet's lifetime", lands(lifetime-5*us), true)
	expect(t, "stale packets", b.count(b.B, "rx_stale"), 0)
	expect(t, "a copy lands after four", lands(4*lifetime), false)
	expect(t, "a copy lands after a hundred", lands(100*lifetime), false)
	expect(t, "stale packets", b.count(b.B, "rx_stale"), 2)
	s.write(100)
}
