package link

import (
	"errors"
	"net/netip"
	"testing"

	"github.com/uetnic/uetnic/host/internal/datagram"
	"github.com/uetnic/uetnic/host/uet"
)

// The frames are written out from RFC 768.
func TestADatagramIsTakenOnlyWholeAndOnItsPort(t *testing.T) {
	for _, x := range []struct {
		card         netip.Addr
		heard, reply string
		guarded      [2]int
	}{
		{card4, mac1 + mac2 + "0800 45b8001f0000400040112614" + ip2 + ip1 + "12ba12ba000b01ff616263",
			mac2 + mac1 + "0800 45b8001f0000400040112614" + ip1 + ip2 + "12ba12ba000b01ff616263", [2]int{12, 45}},
		{card6, mac1 + mac2 + "86dd 6b800000 000b 11 40" + six2 + six1 + "12ba12ba000b1bfd616263",
			mac2 + mac1 + "86dd 6b800000 000b 11 40" + six1 + six2 + "12ba12ba000b1bfd616263", [2]int{22, 65}},
	} {
		w := newWire(t, x.card, Config{}, uet.Network{})
		var port datagram.Port
		echo := func(d datagram.Datagram) error { return port.Send(d) }
		w.hear(frame(x.heard))
		w.expectSent("with no port")
		port = datagram.Listen(w.Link, 4795, 46, echo)
		w.hear(frame(x.heard))
		w.expectSent("with another port")
		port = datagram.Listen(w.Link, 4794, 46, echo)
		w.hear(frame(x.heard))
		w.expectSent("the echo", x.reply)
		for bit := 8 * x.guarded[0]; bit < 8*x.guarded[1]; bit++ {
			damaged := frame(x.heard)
			damaged[bit/8] ^= 1 << (bit % 8)
			w.hear(damaged)
			w.expectSent("with a flipped bit")
		}
	}
}

func TestNextHopAsksForTheGatewayAndDoesNotWait(t *testing.T) {
	w := newWire(t, card4, Config{Prefix: netip.MustParsePrefix("10.0.0.0/24"), Gateway: addr("10.0.0.2")}, uet.Network{})
	port, far := datagram.Listen(w.Link, 4794, 46, nil), addr("10.9.0.1")
	w.sent = nil
	for _, ask := range []bool{false, true} {
		if _, known, err := port.NextHop(far, ask); known || err != nil || w.now != 0 {
			t.Errorf("known is %v at %v: %v", known, w.now, err)
		}
	}
	w.expectSent("asked once", arpQuestion)
	w.hear(frame(arpAnswer))
	if mac, known, err := port.NextHop(far, true); mac != station2 || !known || err != nil {
		t.Errorf("got %x, %v, %v", mac, known, err)
	}
	if _, _, err := port.NextHop(card6, true); !errors.Is(err, ErrNoRoute) {
		t.Error(err)
	}
}
