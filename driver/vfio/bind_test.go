package vfio

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/uetnic/uetnic/internal/pci"
)

const (
	cardAt  = "0000:01:00.0"
	otherAt = "0000:02:00.0"
)

// A machine is a sysfs tree with a card that mqnic has and another NIC, and the kernel's part in binding.
type machine struct {
	system
	t        *testing.T
	stores   int
	override string
	refuses  bool // vfio-pci does
	failing  int  // the store, counted from 1, that fails
}

func newMachine(t *testing.T) *machine {
	m := &machine{system: system{tree: pci.Tree(t.TempDir()), nodes: t.TempDir()}, t: t}
	for address, id := range map[string][2]string{cardAt: {"0x1234", "0x1001"}, otherAt: {"0x8086", "0x1521"}} {
		m.put(address, "vendor", id[0])
		m.put(address, "device", id[1])
		m.put(address, "class", "0x020000")
	}
	must(t, os.MkdirAll(m.tree.Path("bus/pci/drivers/vfio-pci"), 0o755))
	m.link("iommu_group", "7")
	m.link("driver", "mqnic")
	m.setOverride("")
	m.store = func(file, text string) error {
		switch m.stores++; {
		case m.stores == m.failing:
			return syscall.EIO
		case file == m.path("driver_override"):
			m.setOverride(text)
		case file == m.path("driver/unbind") && text == cardAt:
			return os.Remove(m.path("driver"))
		case file != m.tree.Path("bus/pci/drivers_probe") || text != cardAt:
			t.Errorf("wrote %q to %s", text, file)
		case m.override == "":
			m.link("driver", "mqnic")
		case !m.refuses || m.override != "vfio-pci":
			m.link("driver", m.override)
		}
		return nil
	}
	return m
}

func (m *machine) path(name string) string { return m.tree.Path("bus/pci/devices", cardAt, name) }
func (m *machine) link(name, to string)    { must(m.t, os.Symlink("../"+to, m.path(name))) }

func (m *machine) put(address, name, text string) {
	file := m.tree.Path("bus/pci/devices", address, name)
	must(m.t, os.MkdirAll(filepath.Dir(file), 0o755))
	must(m.t, os.WriteFile(file, []byte(text+"\n"), 0o644))
}

func (m *machine) setOverride(name string) {
	m.override = name
	m.put(cardAt, "driver_override", cmp.Or(name, "(null)"))
}

func (m *machine) wantDriver(name string) {
	m.t.Helper()
	if got, err := m.list(); err != nil || !slices.Equal(got, []Device{{cardAt, name}}) {
		m.t.Errorf("got %v, %v, want the card with %s", got, err, name)
	}
}

func TestBindAndUnbindHandTheCardOver(t *testing.T) {
	m := newMachine(t)
	m.put(cardAt, "net/eth1/flags", "0x1002")
	for range 2 {
		must(t, m.bind("01:00.0"))
		m.wantDriver("vfio-pci")
	}
	for range 2 {
		must(t, m.unbind(cardAt))
		m.wantDriver("mqnic")
	}
}

func TestABindThatFailsLeavesTheCardItsDriver(t *testing.T) {
	for want, spoil := range map[string]func(*machine){
		"intel_iommu=on":        func(m *machine) { must(t, os.Remove(m.path("iommu_group"))) },
		"modprobe vfio-pci":     func(m *machine) { must(t, os.Remove(m.tree.Path("bus/pci/drivers/vfio-pci"))) },
		"ip link set eth1 down": func(m *machine) { m.put(cardAt, "net/eth1/flags", "0x1003") },
		"vfio-pci refused it":   func(m *machine) { m.refuses = true },
	} {
		m := newMachine(t)
		spoil(m)
		wantError(t, m.bind(cardAt), want)
		if m.wantDriver("mqnic"); m.override != "" || m.stores > 0 && !m.refuses {
			t.Errorf("%s: %d writes left the override %q", want, m.stores, m.override)
		}
	}
}

func TestAFailedHandOverLeavesOverrideAndDriverAsTheyWere(t *testing.T) {
	const stores = 3 // unbind, override and probe
	for _, override := range []string{"", "pci-stub", "vfio-pci"} {
		for failing := 1; failing <= stores+1; failing++ {
			m, driver := newMachine(t), cmp.Or(override, "mqnic")
			must(t, os.Remove(m.path("driver")))
			m.link("driver", driver)
			m.setOverride(override)
			hand, want := m.bind, syscall.EIO.Error()
			switch m.failing = failing; {
			case override == "vfio-pci" && failing > stores:
				continue // no driver need take the card
			case override == "vfio-pci":
				hand = m.unbind
			case failing > stores:
				m.failing, m.refuses, want = 0, true, "refused it"
			}
			wantError(t, hand(cardAt), want)
			if m.wantDriver(driver); m.override != override {
				t.Errorf("a failure at step %d changed the override from %q to %q", failing, override, m.override)
			}
		}
	}
}

func TestOnlyCardsAreTouched(t *testing.T) {
	m := newMachine(t)
	for address, want := range map[string]string{otherAt: "its PCI ID is 8086:1521", "03:00.0": "no PCI device 0000:03:00.0", "../" + cardAt: "not a PCI address"} {
		_, err := m.open(address, Config{})
		for _, err := range []error{err, m.bind(address), m.unbind(address)} {
			wantError(t, err, want)
		}
	}
	if m.stores > 0 {
		t.Errorf("%d writes", m.stores)
	}
}

func TestOpenSaysWhatToDoAndBindsNothing(t *testing.T) {
	m := newMachine(t)
	refused := func(want string) {
		t.Helper()
		_, err := m.open(cardAt, Config{})
		wantError(t, err, want)
	}
	refused("mqnic driver has it: to take it away, run `sudo uetnic bind " + cardAt)
	must(t, os.Remove(m.path("driver")))
	refused("not bound to vfio-pci")
	m.link("driver", "vfio-pci")
	refused("vfio is missing")
	must(t, os.WriteFile(filepath.Join(m.nodes, "vfio"), nil, 0o600))
	refused("7 is missing")
	must(t, os.Remove(m.path("iommu_group")))
	refused("no IOMMU")
	if m.stores > 0 {
		t.Errorf("%d writes", m.stores)
	}
	files, _ := filepath.Glob("/proc/self/fd/*")
	for _, file := range files {
		if target, _ := os.Readlink(file); strings.HasPrefix(target, m.nodes) {
			t.Errorf("%s is still open", target)
		}
	}
}
