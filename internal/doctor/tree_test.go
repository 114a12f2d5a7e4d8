package doctor

import (
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/device"
	"github.com/uetnic/uetnic/internal/monitor"
	"github.com/uetnic/uetnic/internal/pci"
	"github.com/uetnic/uetnic/internal/rundir"
)

const (
	rootPort = "0000:3a:00.0"
	card     = "0000:3b:00.0"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A function is one PCI device, with its values as Linux writes them.
type function struct {
	path                  string // below the host bridge
	vendor, device, class int
	driver                string
	group                 int    // or -1
	speed, maxSpeed       string // as pci_speed_string gives them
	width, maxWidth       int
	aer                   *pci.ErrorCounts // nil without the capability
	deviceControl         uint16
}

// A host describes a machine. The zero values of its faults are healthy.
type host struct {
	root, card function
	others     []function
	files      map[string]string // by path; an empty one is left out
	configSize int               // 4096 for root, 64 for others
	denied     string            // a node of /dev/vfio
	tools      []string

	bus     fakeBus
	openErr error
	owner   func() (monitor.Snapshot, error)
	during  func() // happens while the doctor watches
	options Options
}

func healthy() *host {
	const gen3 = "8.0 GT/s PCIe"
	h := &host{
		root: function{rootPort, 0x8086, 0x2030, 0x060400, "pcieport", 16, gen3, gen3, 16, 16, new(pci.ErrorCounts), 0x012f},
		card: function{rootPort + "/" + card, 0x1234, 0x1001, 0x020000, "vfio-pci", 17, gen3, gen3, 16, 16, new(pci.ErrorCounts), 0x293f},
		files: map[string]string{
			"sys/bus/pci/drivers/vfio-pci/bind":                               "\n",
			"sys/bus/pci_express/drivers/aer/" + rootPort + ":pcie002/uevent": "DRIVER=aer\n",
			"sys/devices/system/cpu/online":                                   "0-31\n",
			"dev/vfio/vfio":                                                   "\n",
			"dev/vfio/17":                                                     "\n",
		},
		configSize: 4096,
		tools:      []string{"verilator", "g++", "yosys", "qemu-system-x86_64"},
		bus:        fakeBus{magic: 0x4e544555, version: abi.Version},
	}
	h.process("self", "unlimited", "0000000000000000", "8-15,24-31", "0-1")
	return h
}

// process writes what /proc says of one. The card's node is 1, with CPUs 8-15 and 24-31.
func (h *host) process(pid, memlock, capabilities, cpus, nodes string) {
	const row = "%-25s %-20s %-20s %-10s\n"
	h.files["proc/"+pid+"/limits"] = fmt.Sprintf(row+row+row, "Limit", "Soft Limit", "Hard Limit", "Units",
		"Max open files", "1024", "524288", "files", "Max locked memory", memlock, "unlimited", "bytes")
	h.files["proc/"+pid+"/status"] = fmt.Sprintf("Name:\tuetnic\nCapPrm:\t000001ffffffffff\nCapEff:\t%s\nCpus_allowed:\tffffffff\n"+
		"Cpus_allowed_list:\t%s\nMems_allowed:\t00000003\nMems_allowed_list:\t%s\n", capabilities, cpus, nodes)
	h.files["proc/"+pid+"/uid_map"] = "         0          0 4294967295\n"
}

func (h *host) write(t *testing.T, dir string) {
	put := func(path, text string) {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, path), []byte(text), 0o700))
	}
	link := func(path, target string) {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o700))
		must(t, os.MkdirAll(filepath.Join(dir, target), 0o700))
		relative, err := filepath.Rel(filepath.Dir(path), target)
		must(t, err)
		_ = os.Remove(filepath.Join(dir, path))
		must(t, os.Symlink(relative, filepath.Join(dir, path)))
	}
	for path, text := range h.files {
		if text != "" {
			put(path, text)
		}
	}
	for _, name := range h.tools {
		put("bin/"+name, "#!/bin/sh\n")
	}
	for _, f := range append([]function{h.root, h.card}, h.others...) {
		home, address := "sys/devices/pci0000:3a/"+f.path, filepath.Base(f.path)
		for name, text := range f.attributes() {
			put(home+"/"+name, text+"\n")
		}
		put(home+"/config", string(f.config()[:h.configSize]))
		link("sys/bus/pci/devices/"+address, home)
		if f.driver != "" {
			link(home+"/driver", "sys/bus/pci/drivers/"+f.driver)
		}
		if group := fmt.Sprint("sys/kernel/iommu_groups/", f.group); f.group >= 0 {
			link(home+"/iommu_group", group)
			link(group+"/devices/"+address, home)
		}
	}
}

func (f function) attributes() map[string]string {
	all := map[string]string{
		"vendor": fmt.Sprintf("0x%04x", f.vendor), "device": fmt.Sprintf("0x%04x", f.device), "class": fmt.Sprintf("0x%06x", f.class),
		"numa_node": "1", "local_cpulist": "8-15,24-31",
		"current_link_speed": f.speed, "max_link_speed": f.maxSpeed, "current_link_width": fmt.Sprint(f.width), "max_link_width": fmt.Sprint(f.maxWidth),
	}
	if f.aer != nil {
		const uncorrectable = "Undefined 0\nDLP 0\nSDES 0\nTLP 0\nFCP 0\nCmpltTO %d\nCmpltAbrt 0\nUnxCmplt 0\nRxOF 0\nMalfTLP 0\nECRC 0\nUnsupReq 0\nTOTAL_ERR_%s %[1]d"
		all["aer_dev_correctable"] = fmt.Sprintf("RxErr 0\nBadTLP %d\nBadDLLP 0\nRollover 0\nTimeout 0\nNonFatalErr 0\nCorrIntErr 0\nHeaderOF 0\nTOTAL_ERR_COR %[1]d", f.aer.Correctable)
		all["aer_dev_nonfatal"] = fmt.Sprintf(uncorrectable, f.aer.NonFatal, "NONFATAL")
		all["aer_dev_fatal"] = fmt.Sprintf(uncorrectable, f.aer.Fatal, "FATAL")
	}
	return all
}

// config has the capabilities of power management, at 0x40, and of PCIe, at 0x70.
func (f function) config() []byte {
	config := make([]byte, 4096)
	for offset, value := range map[int]uint16{0: uint16(f.vendor), 2: uint16(f.device), 6: 0x0010, 0x34: 0x40, 0x40: 0x7001, 0x70: 0x0010, 0x78: f.deviceControl} {
		binary.LittleEndian.PutUint16(config[offset:], value)
	}
	return config
}

// A fakeBus panics at anything but what a visitor may do.
type fakeBus struct {
	device.Bus
	magic, version uint32
	down           bool
	opens, closes  int
}

func (b *fakeBus) Read32(offset uint32) uint32 { return []uint32{b.magic, b.version}[offset/4] }
func (b *fakeBus) LinkUp() bool                { return !b.down }
func (b *fakeBus) Close() error                { b.closes++; return nil }

func (h *host) examine(t *testing.T) Report {
	dir := t.TempDir()
	h.write(t, dir)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "UETNIC_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("PATH", filepath.Join(dir, "bin"))
	t.Setenv("XDG_CACHE_HOME", dir)
	t.Setenv(rundir.Variable, filepath.Join(dir, "run"))
	if h.owner != nil {
		server, err := monitor.Serve(monitor.ForPCI(card), h.owner)
		must(t, err)
		defer func() { must(t, server.Close()) }()
	}
	r, err := machine{
		sys: pci.Tree(filepath.Join(dir, "sys")), proc: filepath.Join(dir, "proc"), dev: filepath.Join(dir, "dev"),
		access: func(path string) error { // modes would not stop root
			if filepath.Base(path) == h.denied {
				return os.ErrPermission
			}
			_, err := os.Stat(path)
			return err
		},
		open: func(string) (device.Bus, error) {
			if h.openErr != nil {
				return nil, h.openErr
			}
			h.bus.opens++
			return &h.bus, nil
		},
		observe: func(context.Context) {
			if h.during != nil {
				h.during()
				h.write(t, dir)
			}
		},
	}.examine(t.Context(), h.options)
	must(t, err)
	if h.bus.opens != h.bus.closes || h.owner != nil && h.bus.opens > 0 {
		t.Errorf("the card was opened %d times and closed %d times", h.bus.opens, h.bus.closes)
	}
	if broken := slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity == "error" }); r.OK == broken {
		t.Errorf("OK is %v with %v", r.OK, r.Findings)
	}
	return r
}
