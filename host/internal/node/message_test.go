package node

import (
	"bytes"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"net/netip"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/host/internal/datagram"
	"github.com/uetnic/uetnic/host/internal/member"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
	"github.com/uetnic/uetnic/wire"
)

func TestMessagesAndKeysAreAsTheManualSays(t *testing.T) {
	r := newRig(t, 2, sim.Config{})
	a, b := r.start(0), r.start(1)
	r.pass(quick)
	r.connect(a, b, quick)
	file, err := os.ReadFile(r.secretPath)
	must(t, err)
	secret, err := hex.DecodeString(strings.Split(string(file), "\n")[1])
	must(t, err)
	expand := func(key []byte, label string, context ...byte) []byte {
		derived, err := hkdf.Expand(sha256.New, key, "uetnic v1 "+label+"\x00"+string(context), 32)
		must(t, err)
		return derived
	}
	fromA, fromB := r.introductions(0), r.introductions(1)
	if len(fromA) != 3 || len(fromB) != 3 {
		t.Fatalf("the cards sent %d and %d messages; want an arrival and two greetings each", len(fromA), len(fromB))
	}
	lifeA, lifeB, answer, third := payloadOf(fromA[0])[24:56], payloadOf(fromB[0])[24:56], payloadOf(fromB[1]), payloadOf(fromA[2])
	step0, job := make([]byte, 8), []byte{0, 0, 0, testJob}
	want := slices.Concat([]byte("uetnic\x00\x01\x01\x01\x00\x00"), job, expand(secret, "fingerprint")[:8], lifeA, step0, lifeB, step0, third[104:120], answer[104:120])
	tag := hmac.New(sha256.New, expand(secret, "introduction"))
	tag.Write(slices.Concat(netip.MustParseAddr("::ffff:10.0.0.1").AsSlice(), netip.MustParseAddr("::ffff:10.0.0.2").AsSlice(), want))
	if want = tag.Sum(want); !bytes.Equal(third, want) {
		t.Errorf("the third greeting is\n%x, not\n%x", third, want)
	}

	generation0 := expand(expand(secret, "member key", slices.Concat(job, lifeA)...), "generation", step0...)
	key := wire.Domain{Mode: wire.KeyCluster, Key: [32]byte(generation0)}.Derive(a.ip, 0)
	if log, err := wire.ReadKeyLog(&r.keyLog); err != nil || log[0].Key != key {
		t.Errorf("the card seals with another key: %v", err)
	}
}

func TestRecordedIntroductionsChangeNoKeyAndProveNoLife(t *testing.T) {
	r := newRig(t, 2, sim.Config{})
	a, b := r.start(0), r.start(1)
	r.connect(b, a, 2*quick)
	firstLife := r.introductions(1)
	replay := func(frames [][]byte) {
		for _, f := range frames {
			r.inject(0, f)
			r.pass(quick)
		}
	}

	r.stop(1)
	b, r.frames = r.start(1), nil
	toB, toA := r.connect(a, b, 2*quick), r.connect(b, a, 2*quick)
	a.Forget(b.ip)
	r.connect(a, b, quick)
	secondLife := r.introductions(1)
	b.asleep = true // so that it cannot put right what a replay does
	replay(firstLife)
	if life := a.peers[b.ip].life; life != b.ring.Life() {
		t.Fatal("a replay brought an old life back")
	}
	b.asleep = false
	r.exchange(b, toA, a, 1, 8)
	r.exchange(a, toB, b, 1, 8)

	r.connect(a, b, quick)
	r.stop(1)
	a.Forget(b.ip)
	replay(secondLife)
	if _, ready, _ := a.Reach(b.ip); ready {
		t.Error("a replay passed for a peer that has gone")
	}

	r.stop(0)
	a = r.start(0)
	if replay(slices.Concat(firstLife, secondLife)); len(a.peers) != 1 {
		t.Error("a card that has restarted remembers the sender of a replay")
	}
}

// A tap is a port that keeps what is sent.
type tap struct {
	datagram.Port
	sent []datagram.Datagram
}

func (p *tap) Send(d datagram.Datagram) error {
	p.sent = append(p.sent, d)
	return nil
}

func tapped(h *host) *tap {
	p := &tap{Port: h.port}
	h.port = p
	return p
}

// greetingFor returns what a member at ip would say to h.
func greetingFor(h *host, ip netip.Addr, echo nonce) message {
	return message{Kind: greeting, Replies: 1, Job: h.job, Fingerprint: h.fingerprint, Life: member.Life{1, 2, ip.As4()[3]}, Echo: echo}
}

func (h *host) hear(t testing.TB, m message, from netip.Addr) {
	must(t, h.take(datagram.Datagram{IP: from, MAC: [6]byte{2}, Payload: h.tagger.encode(m, from, h.ip)}))
}

func TestAGreetingCountsOnlyWholeAndBetweenItsOwnAddresses(t *testing.T) {
	r := newRig(t, 1, sim.Config{})
	a, from, other := r.start(0), netip.MustParseAddr("10.0.0.2"), netip.MustParseAddr("10.0.0.3")
	port, m := tapped(a), greetingFor(a, from, a.challenge(from))
	good := a.tagger.encode(m, from, a.ip)
	bad := [][]byte{append(bytes.Clone(good), 0), a.tagger.encode(m, other, a.ip), a.tagger.encode(m, from, other), tagger(checksum).encode(m, from, a.ip)}
	for i := range good {
		flipped := bytes.Clone(good)
		flipped[i] ^= 1 << (i % 8)
		bad = append(bad, good[:i], flipped)
	}
	for _, change := range []func(*message){
		func(m *message) { m.Step = 1 << 63 }, func(m *message) { m.Replies = 4 }, func(m *message) { m.Kind = 4 }, func(m *message) { m.Life = member.Life{} },
	} {
		m := m
		change(&m)
		bad = append(bad, a.tagger.encode(m, from, a.ip))
	}
	for _, payload := range bad {
		must(t, a.take(datagram.Datagram{IP: from, MAC: [6]byte{2}, Payload: payload}))
	}
	// A flip in the fingerprint looks like another secret.
	if len(a.peers) != 1 || len(port.sent) != len(a.fingerprint) || slices.ContainsFunc(port.sent, func(d datagram.Datagram) bool { return d.Payload[8] != refusal }) {
		t.Errorf("bad greetings made %d peers and earned %d replies", len(a.peers)-1, len(port.sent))
	}
	if a.hear(t, m, from); len(a.peers) != 2 {
		t.Error("the good one does not count")
	}
}

func TestStrangersCostNoMemoryAndEarnRepliesAtABoundedRate(t *testing.T) {
	r := newRig(t, 1, sim.Config{})
	a := r.start(0)
	port := tapped(a)
	flood := func(job uint32) int {
		port.sent = nil
		for i := range 10_000 {
			from := netip.AddrFrom4([4]byte{10, 1, byte(i >> 8), byte(i)})
			m := greetingFor(a, from, nonce{})
			m.Job = job
			a.hear(t, m, from)
		}
		return len(port.sent)
	}
	got := []int{flood(testJob + 1), flood(testJob)}
	must(t, r.Sim.Sleep(100*time.Millisecond))
	if got = append(got, flood(testJob+1), flood(testJob)); !slices.Equal(got, []int{64, 8192, 10, 2000}) || len(a.peers) != 1 || len(a.logged.AllEntries()) != 1 {
		t.Errorf("the floods earned %v replies, %d peers and %d lines of log", got, len(a.peers)-1, len(a.logged.AllEntries()))
	}
}

// crowd has four cards meet h whose keys of AN 0 want the same set of its table as 10.0.0.2's key of AN 1.
func (h *host) crowd(t testing.TB) {
	for i := range uint32(4) {
		from := netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint32(nil, 0x0a000002^1<<3^(i+1)*(1<<24+2))))
		h.hear(t, greetingFor(h, from, h.challenge(from)), from)
	}
}

func TestAFullTableOfKeysIsNamedOnBothSides(t *testing.T) {
	r := newRig(t, 2, sim.Config{})
	a, b := r.start(0), r.start(1)
	a.crowd(t)
	_, _, err := r.try(b, a.ip, 2*time.Second)
	expectText(t, err, "its card has no room for this one's keys")
	_, _, err = r.try(a, b.ip, 2*time.Second)
	expectText(t, err, "this card cannot take its keys", uet.ErrFull.Error())
}

// Without TSS anyone can make a tag, so the fuzzer gets behind it.
func FuzzADatagramIsAnsweredAtMostOnceAndAdmitsNoStranger(f *testing.F) {
	r := newRig(f, 1, sim.Config{Protection: uet.CRC})
	a, from := r.start(0), netip.MustParseAddr("10.0.0.2")
	port := tapped(a)
	for kind := range uint8(4) {
		m := greetingFor(a, from, nonce{})
		m.Kind = kind
		f.Add(a.tagger.encode(m, from, a.ip)[:bodyBytes])
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, payload := range [][]byte{body, slices.Concat(body, a.tagger.tag(from, a.ip, body))} {
			port.sent, a.replies.fullAt, a.refusals.fullAt = nil, 0, 0
			must(t, a.take(datagram.Datagram{IP: from, MAC: [6]byte{2}, Payload: payload}))
			if len(a.peers) != 1 || len(port.sent) > 1 || len(port.sent) == 1 && len(port.sent[0].Payload) > len(payload) {
				t.Errorf("it made %d peers and earned %v", len(a.peers)-1, port.sent)
			}
		}
	})
}
