package flash

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"

	"github.com/uetnic/uetnic/firmware/flash/internal/slot"
	"github.com/uetnic/uetnic/internal/jtagtest"
	"github.com/uetnic/uetnic/internal/pci"
)

// IDCODEs, with a revision.
const (
	ku3p = 0x14a63093
	u50  = 0x14b77093
	u200 = 0x24b37093
	u250 = 0x04b57093
)

const ourCard = "0000:01:00.0"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantWords(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, w := range words {
		if err == nil || !strings.Contains(err.Error(), w) {
			t.Errorf("got %v, want the words %q", err, w)
		}
	}
}

func writeFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
}

// A rig is a host with one free card, whose FPGA is on a cable.
type rig struct {
	t       *testing.T
	ctx     context.Context
	fpga    *jtagtest.FPGA
	cable   *jtagtest.Cable
	bin     []byte
	options Options
	busy    map[int]bool // IOMMU groups
	held    []*os.File
}

func newRig(t *testing.T, idcode uint32, irBits int) *rig {
	r := &rig{t: t, ctx: t.Context(), fpga: jtagtest.NewFPGA(idcode, irBits), busy: map[int]bool{}}
	r.cable, r.bin = jtagtest.NewCable(&r.fpga.TAP), jtagtest.Design(idcode, irBits/6, 15000)
	r.options = Options{Card: "01:00.0", Hz: 100_000} // few clocks to the second
	was := host
	t.Cleanup(func() { host = was })
	host = slot.Host{Tree: pci.Tree(t.TempDir()), OpenGroup: func(group int) (*os.File, error) {
		if r.busy[group] {
			return nil, syscall.EBUSY
		}
		f, err := os.Open(os.DevNull)
		r.held = append(r.held, f)
		return f, err
	}}
	r.plug(ourCard, "1234:1001", "vfio-pci", 1)
	return r
}

func (r *rig) plug(address, id, driver string, group int) {
	dir := host.Tree.Path("bus/pci/devices", address)
	check(r.t, os.RemoveAll(dir))
	writeFiles(r.t, dir, map[string]string{"vendor": "0x" + id[:4], "device": "0x" + id[5:], "class": "0x020000", "remove": "", "resource2": ""})
	check(r.t, os.Symlink("../"+strconv.Itoa(group), filepath.Join(dir, "iommu_group")))
	if driver != "" {
		check(r.t, os.Symlink("../"+driver, filepath.Join(dir, "driver")))
	}
}

// removed lists the devices that the kernel has been told to remove.
func (r *rig) removed() (addresses []string) {
	devices, err := host.Tree.Devices()
	check(r.t, err)
	for _, d := range devices {
		if text, _ := d.Text("remove"); text == "1" {
			addresses = append(addresses, d.Address)
		}
	}
	return addresses
}

// load runs on a clock of its own, and checks what must hold after any load.
func (r *rig) load() (result Result, err error) {
	r.t.Helper()
	b, err := Parse(r.bin)
	if err != nil {
		return Result{State: Untouched}, err
	}
	synctest.Test(r.t, func(*testing.T) { result, err = Load(r.ctx, r.cable, b, r.options) })
	faults := r.cable.Faults
	for _, device := range r.cable.Chain {
		faults = append(faults, device.Faults...)
	}
	if len(faults) > 0 {
		r.t.Errorf("the model says %q", faults[:min(len(faults), 3)])
	}
	if r.cable.UnplugAfter == 0 && r.cable.Taken > 0 && !r.cable.Released() {
		r.t.Error("the chip was left driving JTAG")
	}
	if got := slices.Sorted(slices.Values(result.Removed)); !slices.Equal(got, r.removed()) {
		r.t.Errorf("it says that it removed %v, and removed %v", got, r.removed())
	}
	for _, group := range r.held {
		if group.Close() == nil {
			r.t.Error("an IOMMU group was left open")
		}
	}
	return result, err
}

// refused wants a load to fail with those words, and to touch nothing.
func (r *rig) refused(words ...string) error {
	r.t.Helper()
	result, err := r.load()
	wantWords(r.t, err, words...)
	if result.State != Untouched || r.fpga.Programs != 0 || len(r.fpga.Scans) != 0 || r.removed() != nil {
		r.t.Errorf("the state is %s, after %d JPROGRAMs and %d scans, and without %v", result.State, r.fpga.Programs, len(r.fpga.Scans), r.removed())
	}
	return err
}
