package flash

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/firmware/flash/internal/bitfile"
	"github.com/uetnic/uetnic/firmware/flash/internal/fpga"
	"github.com/uetnic/uetnic/firmware/flash/internal/mpsse"
	"github.com/uetnic/uetnic/internal/jtagtest"
)

// others returns a debug port, a device with no IDCODE, and a CPLD.
func others() (dap, bare, cpld *jtagtest.TAP) {
	return &jtagtest.TAP{IDCODE: 0x5ba00477, IRBits: 4}, &jtagtest.TAP{IRBits: 3}, &jtagtest.TAP{IDCODE: 0x06e5e093, IRBits: 8, Capture: 0xf0}
}

func TestTheFPGAGetsExactlyTheFilesBytes(t *testing.T) {
	for _, part := range []struct {
		name   string
		idcode uint32
		irBits int
	}{{"xcku3p-ffvb676-2-e", ku3p, 6}, {"xcu50-fsvh2104-2-e", u50, 12}, {"xcu200-fsgd2104-2-e", u200, 18}, {"xcu250-figd2104-2-e", u250, 24}} {
		for _, layout := range []string{"F", "dF", "Fc", "bdFc", "cFbd"} {
			t.Run(fmt.Sprintf("%d bits in %s", part.irBits, layout), func(t *testing.T) {
				r := newRig(t, part.idcode, part.irBits)
				dap, bare, cpld := others()
				r.cable.Chain = nil
				for _, letter := range layout {
					r.cable.Chain = append(r.cable.Chain, map[rune]*jtagtest.TAP{'F': &r.fpga.TAP, 'd': dap, 'b': bare, 'c': cpld}[letter])
				}
				want := r.bin
				if layout[0] != 'F' {
					want = append([]byte{0, 0, 0, 0}, want...) // the bypass bits, made up to a word
				}
				if len(layout) > 1 {
					r.bin = jtagtest.Bit("fpga;Version=2025.1", part.name, r.bin)
				}
				r.fpga.OnProgram = func() {
					if r.removed() == nil {
						t.Error("JPROGRAM came while the card was on the bus")
					}
				}
				result, err := r.load()
				check(t, err)
				if !bytes.Equal(r.fpga.Scans[0], want) {
					t.Errorf("the FPGA got %d bytes that are not the file's %d", len(r.fpga.Scans[0]), len(want))
				}
				if !r.fpga.Done || !r.fpga.AtRest() || r.fpga.Programs != 1 || result.State != Running || result.Status != 0x02b07afc || result.NeedsReboot {
					t.Errorf("got %+v; DONE is %v after %d JPROGRAMs", result, r.fpga.Done, r.fpga.Programs)
				}
			})
		}
	}
}

func TestAwkwardCablesAndSlowFPGAsLoad(t *testing.T) {
	for name, change := range map[string]func(*rig){
		"a full-speed hub":    func(r *rig) { r.cable.Packet = 64 },
		"answers in dribbles": func(r *rig) { r.cable.Trickle = 3 },
		"an HS3":              func(r *rig) { r.cable.Enable, r.options.Pins = 0x2080, "hs3" },
		"slow to clear":       func(r *rig) { r.fpga.ClearSeconds = 1.9 },
		"slow to start":       func(r *rig) { r.fpga.StartClocks = 150_000 },
		"the default clock":   func(r *rig) { r.options.Hz = 0 },
		"a clock in between":  func(r *rig) { r.options.Hz, r.cable.FastestHz = 7_000_000, 7e6 },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, u50, 12)
			change(r)
			var reports []int64
			r.options.Progress = func(sent, _ int64) { reports = append(reports, sent) }
			_, err := r.load()
			check(t, err)
			if !bytes.Equal(r.fpga.Scans[0], r.bin) || r.options.Hz != 100_000 && r.cable.Hz() != 6e6 {
				t.Errorf("the FPGA got %d of %d bytes at %v Hz", len(r.fpga.Scans[0]), len(r.bin), r.cable.Hz())
			}
			if len(reports) < 5 || !slices.IsSorted(reports) || slices.Max(reports) != int64(len(r.bin)) {
				t.Errorf("the progress was %v", reports)
			}
		})
	}
}

func TestEachFaultHasItsOwnError(t *testing.T) {
	afterProgram := func(spoil func([]byte) []byte) func(*rig) {
		return func(r *rig) { r.fpga.OnProgram = func() { r.cable.Spoil = spoil } }
	}
	cases := map[string]struct {
		change func(*rig)
		want   error
		state  State
	}{
		"wrong part":          {func(r *rig) { r.bin = jtagtest.Design(ku3p, 1, 100) }, ErrWrongPart, Untouched},
		"cut file":            {func(r *rig) { r.bin = r.bin[:len(r.bin)-8] }, bitfile.ErrCut, Untouched},
		"card in use":         {func(r *rig) { r.busy[1] = true }, ErrInUse, Untouched},
		"pulled at once":      {func(r *rig) { r.cable.UnplugAfter = 100 }, mpsse.ErrUnplugged, Untouched},
		"pulled while erased": {func(r *rig) { r.cable.UnplugAfter = 1000 }, mpsse.ErrUnplugged, Unknown},
		"pulled in mid-load":  {func(r *rig) { r.cable.UnplugAfter = 60_000 }, mpsse.ErrUnplugged, Blank},
		"pulled at the end":   {func(r *rig) { r.cable.UnplugAfter = len(r.bin) + 20_000 }, mpsse.ErrUnplugged, Unknown},
		"half a status":       {afterProgram(func(p []byte) []byte { return p[:1] }), mpsse.ErrShortRead, Unknown},
		"a byte lost":         {afterProgram(func(p []byte) []byte { return p[:max(2, len(p)-1)] }), mpsse.ErrShortRead, Unknown},
		"DONE stays low":      {func(r *rig) { r.fpga.StartClocks = 1 << 30 }, fpga.ErrNotDone, Blank},
		"a bit flipped":       {func(r *rig) { r.fpga.FlipBit = 9999 }, fpga.ErrCRC, Blank},
		"in the second die":   {func(r *rig) { r.fpga.FlipBit = 8 * (len(r.bin) - 9999) }, fpga.ErrNotDone, Blank},
		"INIT stays low":      {func(r *rig) { r.fpga.ClearSeconds = 100 }, fpga.ErrNotErased, Unknown},
		"the old design runs": {func(r *rig) { r.fpga.IgnoresProgram = true }, fpga.ErrNotErased, Unknown},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, u50, 12)
			c.change(r)
			result, err := r.load()
			for _, other := range cases {
				if errors.Is(err, other.want) != errors.Is(c.want, other.want) {
					t.Fatalf("got %v, want only %v", err, c.want)
				}
			}
			touched := c.state != Untouched
			if result.State != c.state || result.NeedsReboot || (r.fpga.Programs > 0) != touched || (r.removed() != nil) != touched || c.state == Blank && r.fpga.Done {
				t.Errorf("got %+v after %d JPROGRAMs, want %s", result, r.fpga.Programs, c.state)
			}
		})
	}
}

func TestADoubtfulChainIsLeftAlone(t *testing.T) {
	for words, change := range map[string]func(*rig){
		"TDO stays high": func(r *rig) { r.cable.Enable = 0x80 },
		"lower --clock":  func(r *rig) { r.cable.FastestHz = 1000 },
		"garbles a test pattern": func(r *rig) {
			r.cable.Spoil = func(p []byte) []byte {
				if len(p) > 130 && p[50] != 0xff { // the pattern's echo
					p[50] ^= 1
				}
				return p
			}
		},
		"measure 18 bits":       func(r *rig) { r.fpga.IRBits = 18 },
		"last position is 1":    func(r *rig) { r.options.Position = 2 },
		"sent 3 bytes where 2":  func(r *rig) { r.cable.Spoil = func(p []byte) []byte { return append(p, 0) } },
		"answered a test with":  func(r *rig) { r.cable.Spoil = func(p []byte) []byte { return make([]byte, len(p)) } },
		"xcku3p (IDCODE 14A630": func(r *rig) { r.fpga.IDCODE, r.fpga.IRBits = ku3p, 6 },
		"more than 16 devices": func(r *rig) {
			for range 16 {
				r.cable.Chain = append(r.cable.Chain, &jtagtest.TAP{IRBits: 2})
			}
		},
		"does not show where": func(r *rig) { // the FPGA's 12 bits fit in two places
			r.cable.Chain = []*jtagtest.TAP{{IRBits: 4, Capture: 0b0100}, &r.fpga.TAP, {IRBits: 2}}
			r.fpga.Capture = 0b0100
		},
	} {
		t.Run(words, func(t *testing.T) {
			r := newRig(t, u50, 12)
			change(r)
			_ = r.refused(words)
		})
	}
}

func TestTwinFPGAsNeedAPosition(t *testing.T) {
	r, twin := newRig(t, ku3p, 6), jtagtest.NewFPGA(ku3p, 6)
	r.cable.Chain = []*jtagtest.TAP{&twin.TAP, &r.fpga.TAP}
	if err := r.refused("--position one of [1 2]"); !errors.Is(err, ErrChoose) {
		t.Errorf("%v is not a choice", err)
	}
	r.options.Position = 2
	if _, err := r.load(); err != nil || r.fpga.Programs != 1 || twin.Programs != 0 {
		t.Errorf("got %v, with %d JPROGRAMs for the first and %d for the second", err, twin.Programs, r.fpga.Programs)
	}
}

func TestAnInterruptSaysWhatItLeaves(t *testing.T) {
	for after, want := range map[int64]State{0: Untouched, 30_000: Blank, 120_000: Running} {
		r := newRig(t, u50, 12)
		ctx, cancel := context.WithCancel(t.Context())
		r.ctx, r.options.Progress = ctx, func(sent, _ int64) {
			if sent >= after {
				cancel()
			}
		}
		r.options.Progress(0, 0)
		result, err := r.load()
		if result.State != want || errors.Is(err, context.Canceled) == (want == Running) || r.fpga.Done == (want == Blank) || !r.fpga.AtRest() {
			t.Errorf("after %d bytes: got %+v and %v, want %s; DONE is %v", after, result, err, want, r.fpga.Done)
		}
		if want == Blank {
			r.ctx = t.Context()
			if _, err := r.load(); err != nil || !r.fpga.Done {
				t.Errorf("the next load: %v", err)
			}
		}
		cancel()
	}
}

func TestScan(t *testing.T) {
	dap, bare, cpld := others()
	card := jtagtest.NewFPGA(u200, 18)
	got, err := Scan(jtagtest.NewCable(cpld, &card.TAP, bare, dap), Options{})
	want := []Device{{1, 0x06e5e093, "", 8}, {2, u200, "xcu200", 18}, {3, 0, "", 3}, {4, 0x5ba00477, "", 4}}
	if err != nil || got.IRBits != 33 || !slices.Equal(got.Devices, want) || !card.Done {
		t.Errorf("got %+v and %v, want %v", got, err, want)
	}
}
