package link

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/host/uet"
)

// agreedTLVs are those of a capable port that has agreed with its like, written out from docs/conformance.md.
const agreedTLVs = "fe05 fa7acb 00 e0" +
	"fe20 fa7acb 08 0080 14 80000002 60c8 14 001000 02 0000 c1 000200 0000 df 000000 0000"

func capable() abilities {
	return abilities{llr: true, cbfc: &creditAbilities{
		buffer:      buffer{cell: 200, overhead: 20, credits: 4096, want: 1<<1 | 1<<31, limits: [maxVCs]uint32{1: 512}},
		creditSizes: []uint16{64, 256, 128, 32}, vcs: ^vcSet(0), maxCredits: 1<<20 - 1,
	}}
}

// A cable joins two ports.
type cable struct {
	*testing.T
	ends [2]*wire
	last [2][]byte // LLDP frame that each has sent
	lose func() bool
}

func newCable(t *testing.T, a, b abilities) *cable {
	c := &cable{T: t, lose: func() bool { return false }}
	for i, can := range []abilities{a, b} {
		w := &wire{T: t}
		w.Link = newLink(wirePort{w}, Config{}, addr(fmt.Sprint("10.0.0.", i+1)), [6]byte{2, 5: byte(i + 1)}, uet.Network{})
		w.lldp.can, c.ends[i] = can, w
	}
	return c
}

// run checks after every poll that neither port is ahead of the other.
func (c *cable) run(span time.Duration) {
	c.Helper()
	for range span / portInterval {
		for i, w := range c.ends {
			other, before := c.ends[1-i], w.lldp.offered.cbfc
			w.now += portInterval
			w.hear(w.inbound...)
			for _, f := range w.sent {
				if !isLLDP(f) {
					continue
				}
				_, n, _ := readLLDP(f)
				now := readOffer(n.TLVs).cbfc
				if before.rts != 0 && now.rts != 0 && before.creditSize != now.creditSize {
					c.Fatalf("port %d changed its credit from %d to %d bytes while ready to send", i, before.creditSize, now.creditSize)
				}
				if before, c.last[i] = now, f; !c.lose() {
					other.inbound = append(other.inbound, f)
				}
			}
			if o := w.Options(); o.LLR.On && !other.lldp.offered.llrEnabled && other.lldp.up && other.lldp.can.llr {
				c.Fatalf("port %d retries before the other has enabled that", i)
			}
		}
	}
}

func (c *cable) expect(end int, llr, cbfc string) {
	c.Helper()
	if got := c.ends[end].Options(); !strings.Contains(got.LLR.String(), llr) || !strings.Contains(got.CBFC.String(), cbfc) {
		c.Errorf("port %d has LLR %v, and CBFC %v; want %q and %q", end, got.LLR, got.CBFC, llr, cbfc)
	}
}

const (
	lossless = "on channels [1 31] in credits of 128 bytes"
	bothWays = "on: sending " + lossless + "; receiving " + lossless
)

func TestCapablePortsAgree(t *testing.T) {
	c := newCable(t, capable(), capable())
	c.run(portInterval)
	c.expect(0, "off: no neighbour", "off: no neighbour")
	c.expect(1, "off: both ports want it, but", "off: sending without credits, as the ports have yet to agree")
	c.run(2 * portInterval)
	for end := range 2 {
		c.expect(end, "on: ", bothWays)
		if want := frame(agreedTLVs + "0000")[:43]; !bytes.HasSuffix(c.last[end], want) {
			t.Errorf("port %d sent %x, which does not end with %x", end, c.last[end], want)
		}
	}
}

func TestOurCardOffersNothing(t *testing.T) {
	c := newCable(t, abilities{}, capable())
	c.run(5 * time.Second)
	c.expect(0, "off: the port's MAC has no", "off: the port's MAC has no")
	c.expect(1, "off: the neighbour does not want it", "off: the neighbour does not offer it")
	if len(c.last[0]) == 0 || bytes.Contains(c.last[0], []byte{0xfa, 0x7a, 0xcb}) {
		t.Errorf("it sent %x", c.last[0])
	}
}

func TestEachDirectionOfCBFCIsAgreedApart(t *testing.T) {
	for want, change := range map[string]func(*creditAbilities){
		"without credits, as the sender refuses (it has no credit as small":           func(c *creditAbilities) { c.creditSizes = []uint16{256} },
		"without credits, as the sender refuses (it cannot count the receiver's pool": func(c *creditAbilities) { c.maxCredits = 4095 },
		"on channels [1] in credits of 128 bytes, as the sender refuses (it lacks a":  func(c *creditAbilities) { c.vcs = 0xff },
		"on channels [1 31] in credits of 200 bytes":                                  func(c *creditAbilities) { c.creditSizes = []uint16{200, 201} },
	} {
		sender := capable()
		change(sender.cbfc)
		c := newCable(t, sender, capable())
		c.run(5 * time.Second)
		c.expect(0, "on:", "on: sending "+want)
		c.expect(1, "on:", "on: sending "+lossless+"; receiving "+want)
	}
	receiver := capable()
	receiver.cbfc.limits[1] = 1 << 20
	c := newCable(t, capable(), receiver)
	c.run(5 * time.Second)
	c.expect(0, "on:", "sending on channels [31] in credits of 128 bytes, as the sender refuses (it cannot count the limit")
}

func TestAnAgreementFollowsChanges(t *testing.T) {
	c := newCable(t, capable(), capable())
	c.run(10 * time.Second)
	can := &c.ends[1].lldp.can
	can.cbfc.cell = 100
	c.run(10 * time.Second)
	c.expect(0, "on:", "on: sending on channels [1 31] in credits of 64 bytes; receiving "+lossless)
	can.llr, can.cbfc.want = false, 0
	c.run(time.Second)
	c.expect(0, "off: the neighbour does not want it", "on: sending without credits, as the receiver wants; receiving "+lossless)
	if rts := c.ends[0].lldp.offered.cbfc.rts; rts != 0 {
		t.Errorf("RTS is still %#x", rts)
	}

	*can = capable()
	c.ends[0].inbound = append(c.ends[0].inbound, frame(switchAdvert))
	c.run(5 * time.Second)
	c.expect(0, "off: the port has more than one", "off: the port has more than one")
	c.expect(1, "off:", "off:")
	c.run(10 * time.Second)
	c.expect(0, "on:", bothWays)

	c.ends[0].down = true
	c.run(time.Second)
	c.expect(0, "off: the link is down", "off: the link is down")
	c.run(2 * time.Minute)
	c.expect(1, "off: no neighbour", "off: no neighbour")
}

func TestNegotiationSurvivesLoss(t *testing.T) {
	for seed := range uint64(20) {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			c, random := newCable(t, capable(), capable()), rand.New(rand.NewPCG(seed, 0))
			c.lose = func() bool { return random.IntN(2) == 0 }
			c.run(5 * time.Second)
			c.lose = func() bool { return false }
			c.run(35 * time.Second)
			c.expect(0, "on:", bothWays)
			c.expect(1, "on:", bothWays)
		})
	}
}

func TestOffersOfOtherMakes(t *testing.T) {
	const none = "off: the neighbour does not offer it"
	for _, c := range []struct{ name, tlvs, llr, cbfc string }{
		{
			"a later version, with longer fields",
			"fe06 fa7acb 01 e0 ff fe24 fa7acb 09 0080 14 80000002 80c8 14 001000 02 ffff 81 000200 0000 ffff 9f 000000 0000 ffff",
			"on", "on: sending without credits, as the ports have yet to agree; receiving " + lossless,
		},
		{"another organisation", strings.ReplaceAll(agreedTLVs, "fa7acb", "fa7acc"), "off", none},
		{"reserved and short", "fe05 fa7acb 00 60 fe14 fa7acb 08 0080 14 80000002 60c8 14 001000 01 0000", "off", none},
		{"credits larger than our cell", "fe14 fa7acb 08 0100 14 80000002 60c8 14 001000 00 0000", "off", "off: sending"},
		{"too little overhead", "fe14 fa7acb 08 0080 13 80000002 60c8 14 001000 00 0000", "off", "off: sending"},
		{"an RTR from before", agreedTLVs, "on", "sending without credits, as the ports have yet to agree"},
	} {
		t.Run(c.name, func(t *testing.T) {
			cable := newCable(t, capable(), abilities{})
			cable.ends[0].hear(frame(switchAdvert + c.tlvs))
			cable.expect(0, c.llr+":", c.cbfc)
		})
	}
}
