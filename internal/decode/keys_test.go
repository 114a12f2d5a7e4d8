package decode_test

import (
	"strings"
	"testing"

	"github.com/uetnic/uetnic/internal/decode"
	"github.com/uetnic/uetnic/wire"
)

// rotating returns a source's key of a generation in a domain, and a frame sealed with it.
func rotating(sdi uint32, generation int) (wire.KeyLogEntry, []byte) {
	e := wire.KeyLogEntry{Source: source, AN: uint8(generation % 2), Key: wire.Key{AES: [32]byte{byte(sdi), byte(generation), byte(generation >> 8)}}}
	return e, must(must(plain.Seal(wire.TSSWithSSI{SDI: sdi, AN: e.AN}, e.Key)).Marshal())
}

// Each try of a key allocates, so the allocations count the tries.
func TestManyKeysCostNoMoreTriesThanFew(t *testing.T) {
	perFrame := func(generations int) float64 {
		var log wire.KeyLog
		var frames [2][][]byte
		for domain := range frames {
			for g := range generations {
				e, frame := rotating(uint32(1+domain), g)
				log, frames[domain] = append(log, e), append(frames[domain], frame)
			}
		}
		return testing.AllocsPerRun(1, func() {
			d := decode.NewDecoder(wire.Parser{}, log)
			for i := range 2 * generations {
				if f := d.Decode(packetOf(frames[i%2][i/2], 0)); !f.Verified() {
					t.Fatalf("frame %d: %v", i, f.Causes)
				}
			}
		}) / float64(2*generations)
	}
	if few, many := perFrame(20), perFrame(400); many > 1.5*few {
		t.Errorf("a frame takes %.0f allocations among 40 keys, and %.0f among 800", few, many)
	}
}

func TestACutFrameIsNotDecryptedWithAKeyThatHasBeenRotatedAway(t *testing.T) {
	var log wire.KeyLog
	var frames [][]byte
	for g := range 3 {
		e, frame := rotating(1, g)
		log, frames = append(log, e), append(frames, frame)
	}
	d := decode.NewDecoder(wire.Parser{}, log)
	for _, step := range []struct {
		generation, cut int
		want            string
	}{{0, 0, ""}, {0, 1, "without authentication"}, {1, 0, ""}, {2, 1, "no whole frame"}, {2, 0, ""}, {2, 1, "without authentication"}} {
		if f := d.Decode(packetOf(frames[step.generation], step.cut)); !strings.Contains(strings.Join(f.Causes, ";"), step.want) {
			t.Errorf("%+v: got %q", step, f.Causes)
		}
	}
}
