package flash

import (
	"errors"
	"os"
	"slices"
	"testing"
)

func TestTheCardMustBeNamedAndFree(t *testing.T) {
	const second = "0000:02:00.0"
	for words, change := range map[string]func(*rig){
		"give --device 0000:01:00.0 (a uetnic or Corundum card), or 0000:02:00.0 (Xilinx 10ee:5020), or none": func(r *rig) {
			r.plug(second, "10ee:5020", "", 2)
			r.plug("0000:02:00.1", "10ee:5021", "", 2)
			r.plug("0000:03:00.0", "1234:1111", "", 3)
			r.options.Card = ""
		},
		"is not a PCI address":                 func(r *rig) { r.options.Card = "../01:00.0" },
		"there is no PCI device 0000:09:00.0":  func(r *rig) { r.options.Card = "09:00.0" },
		"its PCI ID is 144d:a808":              func(r *rig) { r.plug(ourCard, "144d:a808", "", 1) },
		"`sudo fuser -v /dev/vfio/1`":          func(r *rig) { r.busy[1] = true },
		"is in use by the kernel's mqnic":      func(r *rig) { r.plug(ourCard, "1234:1001", "mqnic", 1) },
		"01:00.1 is in use by the kernel's xo": func(r *rig) { r.plug("0000:01:00.1", "10ee:5021", "xocl", 1) },
		"another card, and 0000:02:00.0 is in": func(r *rig) { r.plug(second, "1234:1001", "vfio-pci", 2); r.busy[2] = true },
		"another card, and 0000:01:00.0 is in": func(r *rig) { r.options.Card, r.busy[1] = "None", true },
		"cannot take 0000:01:00.0 off the bus": func(r *rig) { check(t, os.Remove(host.Tree.Path("bus/pci/devices", ourCard, "remove"))) },
	} {
		r := newRig(t, ku3p, 6)
		change(r)
		if err := r.refused(words); r.cable.Taken != 0 || errors.Is(err, ErrChoose) != (r.options.Card == "") {
			t.Errorf("%v came after %d bytes to the cable", err, r.cable.Taken)
		}
	}
}

func TestAFactoryImageLosesAllItsFunctionsAndNeedsAReboot(t *testing.T) {
	r := newRig(t, u50, 12)
	r.plug("0000:3b:00.0", "10ee:5020", "", 2)
	r.plug("0000:3b:00.1", "10ee:5021", "", 2)
	r.plug("0000:3b:01.0", "8086:1572", "i40e", 3)
	r.options.Card = "3B:00.1"
	r.fpga.OnProgram = func() {
		if _, err := r.held[0].Stat(); err != nil {
			t.Errorf("a process could open the other card during the load: %v", err)
		}
	}
	if result, err := r.load(); err != nil || !result.NeedsReboot || !slices.Equal(result.Removed, []string{"0000:3b:00.1", "0000:3b:00.0"}) {
		t.Errorf("got %+v and %v", result, err)
	}
}

func TestAnFPGAElsewhereRemovesNothing(t *testing.T) {
	r := newRig(t, ku3p, 6)
	r.options.Card = NoCard
	if result, err := r.load(); err != nil || !result.NeedsReboot || r.removed() != nil {
		t.Errorf("got %+v and %v", result, err)
	}
}

func TestAFailedRemovalStopsTheLoad(t *testing.T) {
	r := newRig(t, ku3p, 6)
	b, err := Parse(r.bin)
	check(t, err)
	remove := host.Tree.Path("bus/pci/devices", ourCard, "remove")
	check(t, errors.Join(os.Remove(remove), os.Symlink("/dev/full", remove)))
	result, err := Load(t.Context(), r.cable, b, r.options)
	if wantWords(t, err, "taking 0000:01:00.0 off the bus"); result.State != Untouched || r.fpga.Programs != 0 {
		t.Errorf("got %+v after %d JPROGRAMs", result, r.fpga.Programs)
	}
}
