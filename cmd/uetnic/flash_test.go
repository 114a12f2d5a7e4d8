package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/firmware/flash"
	"github.com/uetnic/uetnic/internal/jtagtest"
)

type loader = func(context.Context, flash.USB, *flash.Bitstream, flash.Options) (flash.Result, error)

// fakeBench gives flash two files and one cable, and keeps it from this machine's USB and PCI. It counts the looks for a cable.
func fakeBench(t *testing.T, load loader) (looks *int) {
	t.Chdir(t.TempDir())
	bit := jtagtest.Bit("fpga", "xcu50-fsvh2104-2-e", jtagtest.Design(0x04b77093, 2, 10))
	if err := errors.Join(os.WriteFile("good.bit", bit, 0o644), os.WriteFile("cut.bit", bit[:500], 0o644)); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		listCables, findCable, openCable, loadFPGA = flash.Cables, flash.FindCable, flash.Cable.Open, flash.Load
	})
	looks, cable := new(int), flash.Cable{Name: "A1", Path: "1-4", Serial: "A1", Chip: "FT4232H", Description: "DMB"}
	listCables = func() ([]flash.Cable, error) { return []flash.Cable{cable}, nil }
	findCable = func(name string) (flash.Cable, error) {
		if *looks++; name == "" {
			return flash.Cable{}, flash.ErrChoose
		}
		return cable, nil
	}
	openCable = func(flash.Cable) (flash.USB, error) {
		usb := jtagtest.NewCable(&jtagtest.NewFPGA(0x14b77093, 12).TAP)
		t.Cleanup(func() {
			if !usb.Closed {
				t.Error("the cable was left open")
			}
		})
		return usb, nil
	}
	loadFPGA = load
	return looks
}

func wantFlash(ctx context.Context, t *testing.T, line string, code int, words string) (stdout string) {
	t.Helper()
	var out, errs strings.Builder
	got := run(ctx, strings.Fields("flash "+line), &out, &errs)
	if said := strings.Join(strings.Fields(out.String()+errs.String()), " "); got != code || !strings.Contains(said, words) || code == 0 && errs.Len() > 0 {
		t.Errorf("%s: exit %d and %q, want %d and %q", line, got, said, code, words)
	}
	return out.String()
}

func TestFlashChecksFlagsAndFileBeforeAnyCable(t *testing.T) {
	looks := fakeBench(t, nil)
	for line, words := range map[string]string{
		"":                        "name a .bit or .bin file",
		"missing.bit":             "uetnic: open missing.bit: no such file",
		".":                       "is a directory",
		"cut.bit --cable A1":      "cut.bit: it is cut short",
		"--list good.bit":         "--list takes no file",
		"--scan --device 01:00.0": "--device does not go with --scan",
		"good.bit --clock NaN":    "--clock is NaN",
		"good.bit --position 0":   "count from 1",
		"good.bit --device sim":   "not a PCI address",
	} {
		wantFlash(t.Context(), t, line, exitMisused, words)
	}
	wantFlash(t.Context(), t, "--check good.bit", 0, `for xcu50-fsvh2104-2-e, design "fpga" of 2026/01/02 03:04:05`)
	if *looks != 0 {
		t.Errorf("it looked for a cable %d times", *looks)
	}
}

func TestFlashListsAndScans(t *testing.T) {
	fakeBench(t, nil)
	wantFlash(t.Context(), t, "--list", 0, "A1 1-4 FT4232H DMB")
	wantFlash(t.Context(), t, "--scan", exitMisused, "choose")
	wantFlash(t.Context(), t, "--scan --cable A1", 0, "1 14B77093 12 xcu50 or xcu55n")
	wantFlash(t.Context(), t, "--scan --cable A1 --json", 0, `"idcode": "14B77093", "part": "xcu50 or xcu55n", "ir_bits": 12`)
	listCables = func() ([]flash.Cable, error) { return nil, nil }
	wantFlash(t.Context(), t, "--list --json", 0, `{ "cables": [] }`)
}

func TestFlashSaysWhatALoadHasLeft(t *testing.T) {
	gone := []string{"0000:01:00.0"}
	for words, c := range map[string]struct {
		result flash.Result
		err    error
	}{
		"no CRC error. The card's host needs a warm reboot":     {flash.Result{State: flash.Running, NeedsReboot: true}, nil},
		"no CRC error. The card is off the bus. Run `echo 1":    {flash.Result{State: flash.Running, Removed: gone}, nil},
		"wrong part The FPGA was not touched.":                  {flash.Result{State: flash.Untouched}, flash.ErrWrongPart},
		"canceled The FPGA is erased and runs no design":        {flash.Result{State: flash.Blank}, context.Canceled},
		"The bus no longer has 0000:01:00.0, so use --device n": {flash.Result{State: flash.Unknown, Removed: gone}, os.ErrClosed},
	} {
		t.Run(string(c.result.State), func(t *testing.T) {
			var cancel context.CancelFunc
			fakeBench(t, func(_ context.Context, _ flash.USB, _ *flash.Bitstream, o flash.Options) (flash.Result, error) {
				if o.Card != "01:00.0" || o.Pins != "hs3" || o.Hz != 100_000 || o.Position != 2 || o.Progress != nil {
					t.Errorf("the options are %+v", o)
				}
				cancel() // an interrupt must not hide the state
				return c.result, c.err
			})
			load := func(flags, words string) string {
				var ctx context.Context
				ctx, cancel = context.WithCancel(t.Context())
				code := map[bool]int{true: exitFailed}[c.err != nil]
				return wantFlash(ctx, t, "good.bit --cable A1 -d 01:00.0 --pins HS3 --clock 0.1 --position 2"+flags, code, words)
			}
			load("", words)
			var got struct {
				Verified bool
				State    flash.State
			}
			if err := json.Unmarshal([]byte(load(" --json", "")), &got); err != nil || got.State != c.result.State || got.Verified != (c.err == nil) {
				t.Errorf("the JSON has %+v, %v", got, err)
			}
		})
	}
}
