package node

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/subtle"
	"encoding/binary"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
	"github.com/uetnic/uetnic/wire"
)

// audit opens every sealed frame of IPv4 with crypto/cipher and the key log. It fails if a key
// is logged twice, or a key and nonce repeat, and returns the number of keys that sealed something.
func (r *rig) audit() int {
	r.t.Helper()
	log, err := wire.ReadKeyLog(bytes.NewReader(r.keyLog.Bytes()))
	must(r.t, err)
	ciphers, nonces := map[[32]byte]cipher.AEAD{}, map[[32]byte]map[[12]byte]bool{}
	for _, e := range log {
		if ciphers[e.Key.AES] != nil {
			r.t.Fatalf("%v is given a key that has sealed before", e.Source)
		}
		block, err := aes.NewCipher(e.Key.AES[:])
		must(r.t, err)
		ciphers[e.Key.AES], err = cipher.NewGCM(block)
		must(r.t, err)
	}
	const source, udpChecksum, tsc, text = 26, 40, 46, 54
	for i, f := range r.frames {
		if binary.BigEndian.Uint16(f[12:]) != 0x0800 || payloadOf(f) != nil {
			continue
		}
		aad := bytes.Clone(f[source:text])
		clear(aad[udpChecksum-source:][:2])
		var nonce [12]byte
		at := slices.IndexFunc(log, func(e wire.KeyLogEntry) bool {
			subtle.XORBytes(nonce[:], slices.Concat(f[source:source+4], f[tsc:text]), e.Key.IVMask[:])
			_, err := ciphers[e.Key.AES].Open(nil, nonce[:], f[text:], aad)
			return err == nil
		})
		if at < 0 {
			r.t.Fatalf("no key opens frame %d: %.80x", i, f)
		}
		key := log[at].Key.AES
		if nonces[key] == nil {
			nonces[key] = map[[12]byte]bool{}
		}
		if nonces[key][nonce] {
			r.t.Fatalf("frame %d repeats a key and nonce", i)
		}
		nonces[key][nonce] = true
	}
	return len(nonces)
}

func generation(h *host) uint64 { return h.Card().Domain().Generation() }

// wearOut sends from one host to another until done.
func (r *rig) wearOut(from *host, peer *uet.Peer, to *host, done func() bool) {
	r.t.Helper()
	for rounds := 0; !done(); rounds++ {
		if rounds == 500 {
			r.t.Fatalf("%v is still at step %d", from.ip, from.step)
		}
		r.exchange(from, peer, to, 8, 8)
	}
}

func TestEachCardRotatesAtItsOwnPaceUnderLossAndNoPacketLacksItsKey(t *testing.T) {
	r := newRig(t, 3, sim.Config{PacketLimit: 400, Faults: fabric.Faults{Loss: 0.05, Reorder: 0.1}})
	a, b, idle := r.start(0), r.start(1), r.start(2)
	toB, toIdle, toSelf := r.connect(a, b, time.Second), r.connect(a, idle, time.Second), r.connect(a, a, 0)
	r.wearOut(a, toB, b, func() bool { return generation(a) == 3 })
	r.exchange(a, toIdle, idle, 1, 8)
	r.exchange(a, toSelf, a, 1, 8)
	if generation(b) == 0 || generation(idle) != 0 {
		t.Errorf("the busy peer is in generation %d, and the idle one in %d", generation(b), generation(idle))
	}
	for _, h := range r.hosts {
		if n := r.count(h, "rx_key_miss") + r.count(h, "rx_bad_icv"); n != 0 || len(h.logged.AllEntries()) != 0 {
			t.Errorf("%v could not open %d packets, and logged %v", h.ip, n, h.logged.AllEntries())
		}
	}
	if keys := r.audit(); keys < 7 {
		t.Errorf("%d keys sealed packets; want at least 4 + 2 + 1", keys)
	}
}

func TestARetiredKeyOpensNothing(t *testing.T) {
	r := newRig(t, 2, sim.Config{PacketLimit: 200})
	a, b := r.start(0), r.start(1)
	toB := r.connect(a, b, time.Millisecond)
	r.frames = nil
	r.exchange(a, toB, b, 1, 8)
	old := r.frames[0]
	r.wearOut(a, toB, b, func() bool { return generation(a) == 1 })
	for missed, after := range []time.Duration{quick, a.Card().Timing().PacketLifetime()} {
		r.pass(after)
		r.inject(1, old)
		if r.pass(quick); r.count(b, "rx_bad_icv") != uint64(missed) {
			t.Fatalf("a further %v after the switch, %d packets of the old key have been turned away", after, r.count(b, "rx_bad_icv"))
		}
	}
}

func TestASilentPeerDelaysRotationOnlyToTheLastEighthAndThenCatchesUp(t *testing.T) {
	const limit = 200
	r := newRig(t, 4, sim.Config{PacketLimit: limit})
	a, b, sleeper := r.start(0), r.start(1), r.start(2)
	toB, toSleeper := r.connect(a, b, time.Millisecond), r.connect(a, sleeper, time.Millisecond)
	sleeper.asleep = true
	least := uint32(limit)
	r.wearOut(a, toB, b, func() bool {
		left, err := a.Card().Domain().PacketsLeft()
		must(t, err)
		least = min(least, left)
		return generation(a) == 2
	})
	if least == 0 || least > limit/4 {
		t.Errorf("the keys were used until %d of %d packets were left", least, limit)
	}
	if _, ready, _ := a.Reach(sleeper.ip); ready {
		t.Error("a peer without the present key is ready")
	}
	sleeper.asleep = false
	r.connect(a, sleeper, time.Millisecond)
	r.exchange(a, toSleeper, sleeper, 1, 8)

	late := r.start(3)
	r.exchange(late, r.connect(late, a, time.Millisecond), a, 1, 8)
	r.audit()
}

func TestLaterCardsCannotTakeTheRoomThatAPeerNeedsToRotate(t *testing.T) {
	r := newRig(t, 2, sim.Config{PacketLimit: 100})
	a, b := r.start(0), r.start(1)
	toA := r.connect(b, a, time.Millisecond)
	a.crowd(t)
	r.wearOut(b, toA, a, func() bool { return generation(b) == 2 })
}

type failingLog struct{ openLog }

var errDiskFull = errors.New("the disk is full")

func (failingLog) Write([]byte) (int, error) { return 0, errDiskFull }

func TestNoKeySealsThatTheKeyLogLacks(t *testing.T) {
	r := newRig(t, 2, sim.Config{PacketLimit: 40})
	log := &openLog{&r.keyLog}
	r.settings.keyLog = log
	a := r.start(0)
	toSelf := r.connect(a, a, 0)
	log.Writer = failingLog{}
	var err error
	for i := 0; err == nil && i < 40; i++ {
		_, err = a.endpoint.Send(uet.Send{To: toSelf})
		must(t, errors.Join(err, r.Sim.Sleep(quick/4)))
		err = a.Poll()
	}
	if !errors.Is(err, errDiskFull) || generation(a) != 0 {
		t.Fatalf("in generation %d, Poll gave %v", generation(a), err)
	}
	// Introductions keep their deadline meanwhile.
	err = nil
	for end := r.Sim.Now() + 2*Timeout; err == nil && r.Sim.Now() < end; _ = a.Poll() {
		_, _, err = a.Reach(r.Nodes[1].IP)
		must(t, r.Sim.Sleep(longestPause))
	}
	expectText(t, err, "no answer came")

	log.Writer = &r.keyLog
	if must(t, a.Poll()); generation(a) != 1 {
		t.Error("the rotation did not go on")
	}
}
