package link

import (
	"fmt"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/uetnic/uetnic/host/uet"
)

// These frames are written out from IEEE 802.1AB. tests/serve has the card meet lldpd and tshark.
const (
	bridge = "0180c200000e"

	cardIDs    = bridge + mac1 + "88cc 0207 04" + mac1 + "0407 03" + mac1
	cardIs     = "0a02 6e31 0c1a 7565746e696320556c7472612045746865726e65742063617264 0e04 0080 0080"
	cardAdvert = cardIDs + "0602 0079" + cardIs + "100c 05 01" + ip1 + "01 00000000 00 0000"

	switchHead   = bridge + mac2 + "88cc"
	switchIDs    = switchHead + "0207 04" + mac3 + "0405 05 65746837"
	switchAdvert = switchIDs + "0602 000a"
)

func isLLDP(frame []byte) bool { return string(frame[12:14]) == "\x88\xcc" }

// A watched wire notes when LLDP frames leave, and the changes reported.
type watched struct {
	*wire
	times   []time.Duration
	changes []string
}

func newWatched(t *testing.T, network uet.Network) *watched {
	w := &watched{wire: newWire(t, card4, Config{LLDP: LLDPConfig{SystemName: "n1"}}, network)}
	w.Watch(func(c Change, n Neighbour) {
		w.changes = append(w.changes, fmt.Sprint(n.PortID, " ", c, " at ", w.now))
	})
	return w
}

// run polls every 100 ms, and hears these frames each time.
func (w *watched) run(span time.Duration, frames ...[]byte) {
	for end := w.now + span; w.now < end; {
		w.now += 100 * time.Millisecond
		w.hear(frames...)
		for _, f := range w.sent {
			if isLLDP(f) {
				w.times = append(w.times, w.now)
			}
		}
	}
}

func (w *watched) expect(times string, changes ...string) {
	w.Helper()
	if got := fmt.Sprint(w.times); got != times || !slices.Equal(w.changes, changes) {
		w.Errorf("sent at %s and reported %q; want %s and %q", got, w.changes, times, changes)
	}
	w.times, w.changes = nil, nil
}

func numberedSwitch(n int) []byte {
	return frame(fmt.Sprintf("%s 0207 04 %s 0404 07 %x 0602 0078", switchHead, mac3, fmt.Sprintf("%03d", n)))
}

func TestLLDPIsUntaggedAndEndsWithAFarewell(t *testing.T) {
	w := newWatched(t, uet.Network{VLAN: 5})
	w.expectSent("at first", cardAdvert, tagged(arpHello, "0005"))
	w.hear(frame(tagged(switchAdvert, "0005")), frame(cardAdvert), frame("0180c2000003"+switchAdvert[12:]))
	if w.expect("[]"); w.Stats().Ignored != 3 {
		t.Errorf("got %+v", w.Stats())
	}
	w.hear(frame(switchAdvert), frame(tagged(switchAdvert+"0a01 78", "e000")))
	w.expect("[]", "eth7 found at 0s", "eth7 changed at 0s")
	w.sent = nil
	for range 2 {
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
	}
	if len(w.sent) != 1 || fmt.Sprintf("%x", w.sent[0]) != strings.ReplaceAll(cardIDs+"0602 0000 0000", " ", "") {
		t.Errorf("closing sent %x", w.sent)
	}

	w.wire = newWire(t, card6, Config{LLDP: LLDPConfig{SystemName: "n1", Interval: time.Hour}}, uet.Network{})
	w.expectSent("over IPv6", cardIDs+"0602 3841"+cardIs+"1018 11 02"+six1+"01 00000000 00 0000", hello6)
}

func TestLLDPCanBeOff(t *testing.T) {
	w := newWire(t, card4, Config{LLDP: LLDPConfig{Off: true}}, uet.Network{})
	w.expectSent("at first", arpHello)
	w.hear(frame(switchAdvert))
	if err := w.Close(); err != nil || len(w.sent) > 0 || w.Stats().Ignored != 1 {
		t.Errorf("got %v and %+v, and sent %x", err, w.Stats(), w.sent)
	}
	for want, cfg := range map[string]LLDPConfig{
		"up to 255": {SystemName: strings.Repeat("x", 256)}, "is 1.5s": {Interval: 1500 * time.Millisecond},
		"is -1s": {Interval: -time.Second}, "is 1h0m1s": {Interval: time.Hour + time.Second},
	} {
		if err := (Config{LLDP: cfg}).Validate(card4); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", cfg, err, want)
		}
	}
}

func TestNeighboursComeAndGo(t *testing.T) {
	w := newWatched(t, uet.Network{})
	w.run(70 * time.Second)
	w.expect("[1s 2s 3s 33s 1m3s]")
	w.run(5*time.Second, frame(switchAdvert))
	w.expect("[1m10.1s 1m11.1s 1m12.1s 1m13.1s]", "eth7 found at 1m10.1s")
	w.run(15 * time.Second)
	w.expect("[]", "eth7 expired at 1m25s")

	w.hear(frame(switchAdvert), numberedSwitch(1), frame(switchIDs+"0602 0000"), frame(switchIDs+"0602 0000"))
	w.expect("[]", "eth7 found at 1m30s", "001 found at 1m30s", "eth7 shut down at 1m30s")
	w.down = true
	w.run(time.Minute, frame(switchAdvert)) // as if they had been queued
	w.expect("[]", "001 unplugged at 1m30.1s")
	w.down = false
	w.hear(frame(switchAdvert)) // before the next look at the link
	w.run(5 * time.Second)
	w.expect("[2m31s 2m32s]", "eth7 found at 2m30s")

	var again []Change
	if w.Watch(func(c Change, _ Neighbour) { again = append(again, c) }); !slices.Equal(again, []Change{NeighbourFound}) {
		t.Errorf("a new watcher was told %v", again)
	}
}

func TestAFrameThatFindsNoRoomStaysDue(t *testing.T) {
	w := newWatched(t, uet.Network{})
	w.run(32900 * time.Millisecond)
	w.sendErr = uet.ErrAgain
	w.run(time.Second)
	w.sendErr, w.times = nil, nil
	w.run(time.Second)
	w.expect("[34s]")
}

func TestAFloodOfNeighboursIsBoundedInRoomAndRate(t *testing.T) {
	w := newWatched(t, uet.Network{})
	for n := range 100 {
		w.hear(numberedSwitch(n))
	}
	if all := w.Neighbours(); len(all) != 32 || all[0].PortID != "000" || all[31].PortID != "031" || w.Stats().Ignored != 68 {
		t.Errorf("got %+v and %d neighbours", w.Stats(), len(all))
	}
	w = newWatched(t, uet.Network{})
	w.run(3*time.Second, frame(switchAdvert), frame(switchIDs+"0602 0000"))
	w.changes = nil
	w.expect("[100ms 200ms 300ms 400ms 1s 2s 3s]")
}

func TestAnIdleLinkAllocatesNothing(t *testing.T) {
	w := newWatched(t, uet.Network{})
	w.hear(numberedSwitch(1))
	w.run(5 * time.Second)
	if n := testing.AllocsPerRun(200, func() { w.now += portInterval; _ = w.Poll() }); n != 0 {
		t.Errorf("a poll makes %v allocations", n)
	}
}

const richAdvert = switchHead + "0206 05 01" + ip3 + "0407 03" + mac2 + "0602 ffff" +
	"0803 757000" + // a port description that ends with NUL
	"0a10 1b5b324a 0a 22 5c ff c29b e280ae c3a9 78" + // a name that would clear a screen, break a line and reverse text
	"0c01 73 1201 00" + // a description, and a type that is not known
	"1018 11 02" + six2 + "02 00000007 00 100c 05 01" + ip2 + "02 00000007 00" +
	"1000 1001 00 1002 09 01 100c 05 02" + ip2 + "02 00000007 00 fe03 0080c2" + // each too short for its kind
	"fe06 0080c2 01 0064 0000 ffff"

func TestANeighbourIsReadAndItsTextMadeSafe(t *testing.T) {
	w := newWatched(t, uet.Network{})
	w.hear(frame(richAdvert), frame(arpRequest))
	w.Neighbours()[0].TLVs[0].Info[1]++
	want := []Neighbour{{
		MAC: station2, ChassisID: "10.0.0.3", PortID: "02:00:00:00:00:02", TTL: 65535 * time.Second,
		SystemName: `\x1b[2J\n"\\\xff\u009b\u202eéx`, SystemDescription: "s", PortDescription: "up",
		Addresses: []netip.Addr{addr("fd00::2"), addr("10.0.0.2")}, TLVs: []OrgTLV{{[3]byte{0, 0x80, 0xc2}, 1, []byte{0, 100}}},
	}}
	if got := w.Neighbours(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

var badAdverts = map[string]string{
	"no TTL":            switchIDs + "0000",
	"a short TTL":       switchIDs + "0601 0a",
	"the port first":    switchHead + "0402 0731 0202 0731 0602 000a",
	"a name too early":  switchIDs + "0a02 7878 0602 000a",
	"an empty chassis":  switchHead + "0201 07 0402 0731 0602 000a",
	"a long chassis":    switchHead + "0301 07" + strings.Repeat("78", 256) + "0402 0731 0602 000a",
	"a second chassis":  switchAdvert + "0202 0731",
	"a second TTL":      switchAdvert + "0602 0000",
	"a TLV cut short":   switchAdvert + "0bff 78",
	"a group as source": bridge + everyone + switchAdvert[24:],
}

func TestBadLLDPFramesAreIgnored(t *testing.T) {
	for name, text := range badAdverts {
		w := newWatched(t, uet.Network{})
		if w.hear(frame(text)); len(w.Neighbours())+len(w.sent) > 0 || w.Stats().Ignored != 1 {
			t.Errorf("with %s: got %+v and %+v", name, w.Neighbours(), w.Stats())
		}
	}
	w := newWatched(t, uet.Network{})
	if w.hear(frame(switchAdvert)[:34]); len(w.Neighbours()) != 1 {
		t.Error("a frame without the End TLV was refused")
	}
}

func FuzzLLDP(f *testing.F) {
	for _, text := range badAdverts {
		f.Add(frame(text))
	}
	f.Add(frame(richAdvert))
	f.Add(frame(switchAdvert + agreedTLVs))
	f.Fuzz(func(t *testing.T, heard []byte) {
		w := newWatched(t, uet.Network{})
		w.lldp.can = capable()
		w.hear(heard)
		for _, n := range w.Neighbours() {
			text := n.ChassisID + n.PortID + n.SystemName + n.SystemDescription + n.PortDescription
			if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
				t.Errorf("%x gave the text %q", heard, text)
			}
		}
		if o := w.Options(); o.CBFC.On && w.lldp.offered.cbfc.rtr == 0 {
			t.Errorf("%x made the port send with credits before its RTS was answered: %v", heard, o)
		}
		for _, sent := range slices.DeleteFunc(w.sent, func(f []byte) bool { return !isLLDP(f) }) {
			if _, n, ok := readLLDP(sent); !ok || readOffer(n.TLVs) != w.lldp.offered {
				t.Errorf("%x earned %x, which does not say %+v", heard, sent, w.lldp.offered)
			}
		}
	})
}
