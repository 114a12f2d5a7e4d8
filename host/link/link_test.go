package link

import (
	"bytes"
	"errors"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/host/uet"
)

// A wire is a port whose other end is the test.
type wire struct {
	*testing.T
	*Link
	now           time.Duration
	down          bool
	inbound, sent [][]byte
	sendErr       error
	onWait        func()
}

type wirePort struct{ *wire }

func (w wirePort) Now() time.Duration { return w.now }
func (w wirePort) LinkUp() bool       { return !w.down }
func (w wirePort) Close() error       { return nil }

func (w wirePort) Wait(deadline time.Duration) error {
	if w.now = max(w.now, deadline); w.onWait != nil {
		w.onWait()
	}
	return nil
}

func (w wirePort) Send(frame []byte) error {
	w.sent = append(w.sent, slices.Clone(frame))
	return w.sendErr
}

func (w wirePort) Receive(buf []byte) (n int, err error) {
	if len(w.inbound) > 0 {
		n, w.inbound = copy(buf, w.inbound[0]), w.inbound[1:]
	}
	return n, nil
}

var (
	addr               = netip.MustParseAddr
	card4, card6       = addr("10.0.0.1"), addr("fd00::1")
	station2, station3 = [6]byte{2, 5: 2}, [6]byte{2, 5: 3}
)

func newWire(t *testing.T, ip netip.Addr, cfg Config, network uet.Network) *wire {
	w := &wire{T: t}
	cfg.LLDP.Off = cfg.LLDP.SystemName == "" // only the tests that give a name expect its frames
	w.Link = newLink(wirePort{w}, cfg, ip, [6]byte{2, 5: 1}, network)
	w.hear()
	return w
}

func (w *wire) hear(frames ...[]byte) {
	w.Helper()
	w.inbound, w.sent = frames, nil
	if err := w.Poll(); err != nil {
		w.Fatal(err)
	}
}

func (w *wire) expectSent(what string, want ...string) {
	w.Helper()
	if !slices.EqualFunc(w.sent, want, func(got []byte, want string) bool { return bytes.Equal(got, frame(want)) }) {
		w.Errorf("%s: sent %x, want %s", what, w.sent, want)
	}
	w.sent = nil
}

func (w *wire) expectAt(ip string, want [6]byte) {
	w.Helper()
	if got, err := w.Resolve(addr(ip), time.Second); got != want || err != nil {
		w.Errorf("%s is at %x, %v; want %x", ip, got, err, want)
	}
}

var exchanges = []struct {
	card         netip.Addr
	heard, reply string
	guarded      [2]int // bytes in which no flipped bit may be answered
}{
	{card4, arpRequest, arpReply, [2]int{12, 22}},
	{card4, everyone + mac2 + arp + "0001" + mac2 + "00000000" + noMAC + ip1, mac2 + mac1 + arp + "0002" + mac1 + ip1 + mac2 + "00000000", [2]int{38, 42}},
	{card4, ping4, pong4, [2]int{12, 45}},
	{card6, solicitation, advertisement, [2]int{18, 86}},
	{card6, duplicateTest, hello6, [2]int{18, 78}},
	{card6, ping6, pong6, [2]int{22, 65}},
}

func TestAnswers(t *testing.T) {
	for _, x := range exchanges {
		w := newWire(t, x.card, Config{}, uet.Network{})
		w.hear(frame(x.heard), frame(tagged(x.heard, "0005")))
		w.expectSent("without a VLAN", x.reply)
		w = newWire(t, x.card, Config{}, uet.Network{VLAN: 5, Priority: 3})
		w.hear(frame(x.heard), frame(tagged(x.heard, "0006")), frame(tagged(x.heard, "0005")))
		w.expectSent("in VLAN 5", tagged(x.reply, "6005"))
		if s := w.Stats(); s.Answered+s.Pings != 1 || s.Ignored != 2 || (s.Pings == 1) != (x.reply == pong4 || x.reply == pong6) {
			t.Errorf("got %+v for %s", s, x.heard)
		}
	}
}

func TestDamagedFramesGetNoAnswer(t *testing.T) {
	for _, x := range exchanges {
		w := newWire(t, x.card, Config{}, uet.Network{})
		for bit := 8 * x.guarded[0]; bit < 8*x.guarded[1]; bit++ {
			damaged := frame(x.heard)
			damaged[bit/8] ^= 1 << (bit % 8)
			if w.hear(damaged); len(w.sent) > 0 {
				t.Errorf("%x was answered", damaged)
			}
		}
		for n := 1; n < x.guarded[1]; n++ {
			w.hear(frame(x.heard)[:n])
			w.expectSent("a frame cut short")
		}
	}
}

func TestTheCardAnnouncesItselfWhenTheLinkComesUp(t *testing.T) {
	for ip, hello := range map[netip.Addr]string{card4: arpHello, card6: hello6} {
		w := newWire(t, ip, Config{}, uet.Network{})
		w.expectSent("at first", hello)
		w.down = true
		if err := w.WaitUp(5 * time.Second); !errors.Is(err, ErrDown) || w.now != 5*time.Second {
			t.Errorf("got %v after %v", err, w.now)
		}
		w.onWait = func() { w.down = w.now < 6*time.Second }
		if err := w.WaitUp(time.Hour); err != nil || w.now != 6*time.Second {
			t.Errorf("got %v after %v", err, w.now)
		}
		if err := w.Wait(time.Minute); err != nil {
			t.Error(err)
		}
		w.expectSent("later", hello)
	}
}

func TestResolveAsksUntilItIsToldAndThenRemembers(t *testing.T) {
	for _, c := range []struct {
		card                         netip.Addr
		peer, question, answer, move string
	}{
		{card4, "10.0.0.2", arpQuestion, arpAnswer, everyone + mac3 + arp + "0001" + mac3 + ip2 + noMAC + ip2},
		{card6, "fd00::2", question6, answer6, move6},
	} {
		w := newWire(t, c.card, Config{}, uet.Network{})
		w.hear(frame(c.move)) // nobody has asked
		w.onWait = func() {
			if len(w.sent) >= 3 {
				w.inbound = append(w.inbound, frame(c.answer))
			}
		}
		w.expectAt(c.peer, station2)
		w.expectSent("questions", c.question, c.question, c.question)
		w.onWait = nil
		w.hear(frame(modestMove6))
		w.now += 59 * time.Second
		w.expectAt(c.peer, station2)
		w.hear(frame(c.move))
		w.expectAt(c.peer, station3)
		w.expectAt(c.card.String(), [6]byte{2, 5: 1})
		w.expectSent("while it is known")

		w.now += time.Minute
		start := w.now
		if _, err := w.Resolve(addr(c.peer), 10*time.Second); !errors.Is(err, ErrNoAnswer) || w.now-start != 10*time.Second || len(w.sent) != 16 {
			t.Errorf("got %v after %v and %d questions", err, w.now-start, len(w.sent))
		}
	}
}

func TestRoutes(t *testing.T) {
	subnet, alone := netip.MustParsePrefix("10.0.0.1/24"), netip.MustParsePrefix("10.0.0.1/32")
	for _, c := range []struct {
		cfg        Config
		peer, want string
	}{
		{Config{}, "10.9.0.1", "from 10.9.0.1 "},
		{Config{Prefix: alone}, "10.9.0.1", "from 10.9.0.1 "},
		{Config{Prefix: subnet, Gateway: addr("10.0.0.2")}, "10.0.0.3", "from 10.0.0.3 "},
		{Config{Prefix: subnet, Gateway: addr("10.0.0.2")}, "10.9.0.1", "from the gateway 10.0.0.2 "},
		{Config{Prefix: alone, Gateway: addr("10.0.0.2")}, "10.0.0.3", "from the gateway 10.0.0.2 "},
		{Config{Prefix: subnet}, "10.9.0.1", "outside the subnet 10.0.0.0/24, and there is no gateway"},
		{Config{}, "fd00::2", "of its own kind"},
		{Config{}, "224.0.0.1", "only unicast"},
	} {
		_, err := newWire(t, card4, c.cfg, uet.Network{}).Resolve(addr(c.peer), 0)
		if c.cfg.Validate(card4) != nil || err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v to %s: got %v, want %q", c.cfg, c.peer, err, c.want)
		}
	}
	for want, cfg := range map[string]Config{
		"does not hold":      {Prefix: netip.MustParsePrefix("10.1.0.0/16")},
		"outside the subnet": {Prefix: subnet, Gateway: addr("10.1.0.1")},
		"the same kind":      {Gateway: card6},
		"another unicast":    {Gateway: card4},
	} {
		if err := cfg.Validate(card4); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", cfg, err, want)
		}
	}
}

func TestAFloodAConflictAndAFullQueueAreCounted(t *testing.T) {
	w := newWire(t, card4, Config{}, uet.Network{})
	w.sendErr = uet.ErrAgain
	w.hear(slices.Repeat([][]byte{frame(ping4)}, 100)...)
	// The second is from a card that was given the same address, and so has the same default MAC address.
	w.hear(frame(everyone+mac3+arp+"0001"+mac3+ip1+noMAC+ip3), frame(arpHello))
	if want := (Stats{Pings: 64, Dropped: 64, Conflicts: 2}); w.Stats() != want || len(w.sent) > 0 {
		t.Errorf("got %+v and sent %x, want %+v", w.Stats(), w.sent, want)
	}
	w.sendErr, w.inbound = uet.ErrLost, [][]byte{frame(ping4)}
	if err := w.Poll(); !errors.Is(err, uet.ErrLost) {
		t.Errorf("got %v", err)
	}
}

func TestDefaultMAC(t *testing.T) {
	// The second is from sha256sum.
	for ip, want := range map[string]string{"10.1.2.3": "02000a010203", "fd00::1": "0668465f2bde"} {
		if got := DefaultMAC(addr(ip)); !bytes.Equal(got[:], frame(want)[:6]) {
			t.Errorf("%s: got %x, want %s", ip, got, want)
		}
	}
}

func FuzzFrames(f *testing.F) {
	for _, x := range exchanges {
		f.Add(frame(x.heard))
	}
	f.Add(frame(answer6))
	f.Fuzz(func(t *testing.T, heard []byte) {
		for _, ip := range []netip.Addr{card4, card6} {
			w := newWire(t, ip, Config{}, uet.Network{})
			w.hear(heard)
			if len(w.sent) > 1 || len(w.sent) == 1 && len(w.sent[0]) > max(len(heard)+8, 60) {
				t.Errorf("%x earned %x", heard, w.sent)
			}
		}
	})
}
