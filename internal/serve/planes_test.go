package serve

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/hw/abi"
)

// A prober sends broadcasts from a port of plane 0.
type prober struct {
	*testing.T
	port  *Port
	slots []*Slot
}

func newProber(t *testing.T, r *Rack) prober {
	port, err := r.AddPort(func([]byte) {})
	must(t, err)
	r.Start()
	p := prober{T: t, port: port}
	for card := range r.Cards() {
		p.slots = append(p.slots, claim(t, r, card, new(counter)))
	}
	return p
}

// probe sends one frame of 100 bytes, and returns each card's count of frames.
func (p prober) probe() (counts []uint32) {
	must(p.T, p.port.Send(frame(9, 0, 100)))
	for range 5 { // each takes longer than a link does
		p.slots[0].Read32(abi.InfoOffset)
	}
	rxFrames := slices.IndexFunc(abi.Counters(), func(c abi.Counter) bool { return c.Name == "rx_frames" })
	for _, s := range p.slots {
		counts = append(counts, s.Read32(abi.CountersOffset+8*uint32(rxFrames)))
	}
	return counts
}

func changes(t *testing.T, texts ...string) (all []Change) {
	for _, text := range texts {
		c, err := ParseChange(text)
		must(t, err)
		all = append(all, c)
	}
	return all
}

func TestNoFramePassesBetweenPlanes(t *testing.T) {
	if got := newProber(t, newRack(t, Config{Cards: 2, Planes: 2})).probe(); !slices.Equal(got, []uint32{1, 1, 0, 0}) {
		t.Errorf("a flood on plane 0 gave the cards %v frames", got)
	}
}

func TestLinksChangeWhenTheirMomentComes(t *testing.T) {
	const later = 300 * time.Millisecond
	var madeAt time.Duration
	r := newRack(t, Config{
		Cards: 2, Planes: 2, Changes: changes(t, "card0=silent", "plane1=down@300ms", "card3=up@300ms", "card1=down@1"),
		OnChange: func(_ Change, at time.Duration) { madeAt = at },
	})
	p := newProber(t, r)
	await(t, "the time to pass", func() bool { return r.Now() > later+tick })
	var up []bool
	for _, s := range p.slots {
		up = append(up, s.LinkUp())
	}
	if got := p.probe(); !slices.Equal(got, []uint32{0, 1, 0, 0}) || !slices.Equal(up, []bool{true, true, false, true}) {
		t.Errorf("the cards got %v frames, and their links are up: %v", got, up)
	}
	must(t, r.Close())
	if unmade := r.Unmade(); madeAt < later || madeAt > later+stride || len(unmade) != 1 || unmade[0].String() != "card1=down@1B" {
		t.Errorf("the last change came at %v, and %v never did", madeAt, unmade)
	}
}

func TestChangesAreReadOrRefused(t *testing.T) {
	for text, want := range map[string]Change{
		"Plane1 = DOWN @ 4MiB": {Plane: true, Index: 1, State: LinkDown, Bytes: 4 << 20},
		"card3=silent@5M":      {Index: 3, State: LinkSilent, Bytes: 5 << 20},
		"card3=up@5ms":         {Index: 3, State: LinkUp, At: 5 * time.Millisecond},
	} {
		if got := changes(t, text)[0]; got != want || changes(t, got.String())[0] != want {
			t.Errorf("%q gave %+v, want %+v", text, got, want)
		}
	}
	for text, want := range map[string]string{
		"plane=down": "is not planeN", "card0=off": "is not planeN", "card0=down@": "is not planeN", "card0=down@-1s": "negative",
		"card0=down@soon": "not a size", "card4=down": "no card 4", "plane2=down": "no plane 2",
	} {
		c, err := ParseChange(text)
		if err == nil {
			err = Config{Cards: 2, Planes: 2, Changes: []Change{c}}.Validate()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func TestCountsOutliveResetsAndClaims(t *testing.T) {
	const scratch, reset = abi.SettingsOffset + 64, 1
	r := newRack(t, Config{Cards: 1, Count: true})
	p := newProber(t, r)
	use := func(frames int) {
		await(t, "the card to be ready", func() bool { return p.slots[0].Read32(abi.StatusOffset) == 1 })
		p.slots[0].Write32(scratch, 7)
		for range frames {
			p.probe()
		}
	}
	use(1)
	for range 2 { // the second comes while the card is still in reset
		p.slots[0].Write32(abi.ControlOffset, reset)
		p.slots[0].Write32(scratch, 7)
	}
	use(2)
	p.slots[0].Release()
	p.slots[0] = claim(t, r, 0, new(counter))
	use(4)
	must(t, r.Close())
	if got := r.Traffic()[0]; got.Counters["rx_frames"] != 7 || got.ReceivedBytes != 700 || got.SentBytes != 0 || got.Claims != 2 {
		t.Errorf("after 7 frames of 100 bytes in 2 claims: %+v", got)
	}
}
