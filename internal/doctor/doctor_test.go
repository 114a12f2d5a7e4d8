package doctor

import (
	"errors"
	"fmt"
	"net/netip"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/uetnic/uetnic/driver/vfio"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/monitor"
)

// owned gives the card an owner, who shows what edit makes of a healthy card.
func (h *host) owned(edit func(*monitor.Snapshot)) {
	h.owner = func() (monitor.Snapshot, error) {
		s := monitor.Snapshot{Epoch: "a", Info: monitor.Info{ABIVersion: abi.Version}, Ready: true, LinkUp: true,
			Settings: &monitor.Settings{IP: netip.MustParseAddr("192.0.2.1"), MTU: 4096, Protection: "crc"},
			Counters: map[string]uint64{"requests_sent": 1000, "resends_loss": 50, "acks_received": 250, "rx_frames": 250}}
		edit(&s)
		return s, nil
	}
}

func (h *host) counting(name string, n uint64) {
	h.owned(func(s *monitor.Snapshot) { s.Counters[name] = n })
}

func (h *host) mate(driver string) {
	h.others = []function{{path: rootPort + "/0000:3b:00.1", vendor: 0x144d, device: 0xa808, class: 0x010802, driver: driver, group: 17}}
}

// behindSwitch puts a PCIe switch above the card, whose own link has so many lanes.
func (h *host) behindSwitch(lanes int) {
	up, down := h.root, h.root
	up.path, up.group, up.width, h.root.width = rootPort+"/0000:40:00.0", 20, lanes, lanes
	down.path, down.group = up.path+"/0000:41:08.0", 21
	h.card.path, h.others = down.path+"/"+card, []function{up, down}
}

const noCapabilities, allCapabilities = "0000000000000000", "000001ffffffffff"

var cases = []struct {
	name     string
	harm     func(h *host)
	findings string // each severity and name
	says     string
}{
	{"healthy", func(*host) {}, "", "card 0000:3b:00.0: read\nno findings"},
	{"healthy, in use", func(h *host) { h.owned(func(*monitor.Snapshot) {}) }, "", "through its owner, process " + strconv.Itoa(os.Getpid())},
	{"healthy, not root", func(h *host) { h.configSize = 64 }, "", ""},
	{"healthy, behind a switch", func(h *host) { h.behindSwitch(16) }, "", ""},
	{"a group with its bridge", func(h *host) { h.root.group = 17 }, "", ""},
	{"a link of unknown speed", func(h *host) { h.card.speed, h.card.width = "Unknown", 255 }, "", ""},

	{"no card", func(h *host) { h.card.vendor = 0x15b3 }, "warning no-card", "Simulation needs no card"},
	{"no card, but asked for", func(h *host) { h.card.vendor, h.options.Device = 0x10ee, "pci" }, "error no-card", card + " is an FPGA"},
	{"another device", func(h *host) { h.options.Device = "3a:00.0" }, "error no-card", "8086:2030"},
	{"no server", func(h *host) { h.options.Device = "serve:3" }, "error no-card", "start `uetnic sim serve`"},
	{"no tools", func(h *host) { h.tools, h.options.Device = nil, "sim" },
		"error tool-missing, error tool-missing, note tool-missing, note tool-missing", "apt-get install verilator"},
	{"no card and no compiler", func(h *host) { h.card.vendor, h.tools[1] = 0x15b3, "cc" }, "error tool-missing, warning no-card", "g++"},
	{"a card and no Verilator", func(h *host) { h.tools = h.tools[1:] }, "note tool-missing", "Verilator"},
	{"a file for a run folder", func(h *host) { h.files["run"] = "x" }, "warning run-folder", "$UETNIC_RUN"},

	{"no IOMMU", func(h *host) { h.card.group, h.card.driver = -1, "" }, "error iommu-off, error wrong-driver", "firmware's setup"},
	{"VT-d unused", func(h *host) { h.card.group, h.files["sys/firmware/acpi/tables/DMAR"] = -1, "DMAR" }, "error iommu-off", "offers VT-d"},
	{"AMD-Vi unused", func(h *host) { h.card.group, h.files["sys/firmware/acpi/tables/IVRS"] = -1, "IVRS" }, "error iommu-off", "amd_iommu=off"},
	{"no-IOMMU mode", func(h *host) { h.files["sys/kernel/iommu_groups/17/name"] = "vfio-noiommu\n" }, "error iommu-off", "no-IOMMU mode"},
	{"a disk in the group", func(h *host) { h.mate("nvme") }, "error group-shared", "0000:3b:00.1 (nvme)"},
	{"an idle device in the group", func(h *host) { h.mate("") }, "warning group-shared", "0000:3b:00.1"},
	{"Corundum's driver", func(h *host) { h.card.driver = "mqnic" }, "error wrong-driver", "sudo uetnic bind " + card},
	{"no module", func(h *host) { h.card.driver, h.files["sys/bus/pci/drivers/vfio-pci/bind"] = "", "" }, "error vfio-not-loaded, error wrong-driver", "modprobe vfio-pci"},
	{"root's group", func(h *host) { h.denied = "17" }, "error permissions", "chown $USER /dev/vfio/17"},
	{"root's container", func(h *host) { h.denied = "vfio" }, "error permissions", "chmod 0666 /dev/vfio/vfio"},
	{"no node", func(h *host) { h.files["dev/vfio/17"] = "" }, "error node-missing", "--device /dev/vfio/17"},

	{"8 MiB to lock", func(h *host) { h.process("self", "8388608", noCapabilities, "8", "1") }, "warning memlock-low", "8 MiB"},
	{"64 KiB to lock", func(h *host) { h.process("self", "65536", noCapabilities, "8", "1") }, "error memlock-low", "limits.conf"},
	{"CAP_IPC_LOCK", func(h *host) { h.process("self", "65536", "0000000000004000", "8", "1") }, "", ""},
	{"root of a user namespace", func(h *host) {
		h.process("self", "65536", allCapabilities, "8", "1")
		h.files["proc/self/uid_map"] = "         0       1000          1\n"
	}, "error memlock-low", ""},
	{"CPUs of another node", func(h *host) { h.process("self", "unlimited", noCapabilities, "0-7,16", "0-1") }, "warning numa-remote", "--cpunodebind=1 --membind=1"},
	{"memory of another node", func(h *host) { h.process("self", "unlimited", noCapabilities, "8", "0") }, "warning numa-remote", "memory only"},
	{"any node", func(h *host) { h.process("self", "unlimited", noCapabilities, "0-31", "0-1") }, "note numa-remote", ""},
	{"CPUs that are not there", func(h *host) { h.process("self", "unlimited", noCapabilities, "24-127", "0-1") }, "", ""},
	{"the owner's limits", func(h *host) {
		h.owned(func(*monitor.Snapshot) {})
		h.process(strconv.Itoa(os.Getpid()), "8388608", noCapabilities, "0", "0-1")
	}, "warning memlock-low, warning numa-remote", "its owner"},

	{"lanes lost", func(h *host) { h.card.width, h.root.width = 4, 4 }, "warning pcie-narrow", "4 of 16 lanes, so it carries at most 32 of 126 Gb/s\n  Reseat"},
	{"a narrow slot", func(h *host) { h.card.width, h.root.width, h.root.maxWidth = 8, 8, 8 }, "warning pcie-narrow", "slot has only 8 lanes"},
	{"Gen1", func(h *host) { h.card.speed = "2.5 GT/s PCIe" }, "warning pcie-slow", "2.5 of 8 GT/s, so it carries at most 32 of"},
	{"a Gen2 slot, old kernel", func(h *host) { h.card.speed, h.root.maxSpeed = "5 GT/s", "5 GT/s" }, "warning pcie-slow", "no more than 5 GT/s"},
	{"a narrow switch", func(h *host) { h.behindSwitch(4) }, "warning pcie-bottleneck", "0000:40:00.0 has 4 lanes"},
	{"B1: no AER", func(h *host) { h.card.aer = nil }, "warning aer-off", "CONFIG_PCIEAER"},
	{"B1: firmware first", func(h *host) { h.files["sys/bus/pci_express/drivers/aer/"+rootPort+":pcie002/uevent"] = "" }, "warning aer-off", "pcie_ports=native"},
	{"B1: reporting off", func(h *host) { h.card.deviceControl = 0x2930 }, "warning aer-off", "setpci -s " + card},
	{"B1: corrected errors", func(h *host) { h.root.aer.Correctable = 3 }, "warning aer-errors", rootPort + " has counted 3 correctable"},
	{"B1: a fatal error", func(h *host) { h.card.aer.Fatal = 1 }, "error aer-errors", "1 fatal"},
	{"B1: rising counts", func(h *host) { h.during = func() { h.card.aer.Correctable += 7 } }, "error aer-rising", "7 correctable"},
	{"garbled counts", func(h *host) {
		h.card.aer, h.files["sys/devices/pci0000:3a/"+h.card.path+"/aer_dev_correctable"] = nil, "RxErr 0\n"
	}, "warning unreadable", "has no total"},

	{"another register map", func(h *host) { h.bus.version = 99 }, "error abi-mismatch", "version 99"},
	{"refused for its version", func(h *host) { h.openErr = fmt.Errorf("version 99: %w", vfio.ErrVersion) }, "error abi-mismatch", "version 99"},
	{"an owner of another release", func(h *host) { h.owned(func(s *monitor.Snapshot) { s.Info.ABIVersion = 99 }) }, "error abi-mismatch", "version 99"},
	{"all ones", func(h *host) { h.bus.magic = 1<<32 - 1 }, "error open-failed", "0xffffffff"},
	{"another user's", func(h *host) { h.openErr = syscall.EBUSY }, "note owner-hidden", "registers were not read"},
	{"an owner in trouble", func(h *host) {
		h.owner = func() (monitor.Snapshot, error) { return monitor.Snapshot{}, errors.New("all ones") }
	}, "error owner-silent", "all ones"},
	{"no cable", func(h *host) { h.bus.down = true }, "error link-down", "RS-FEC"},
	{"no cable, in use", func(h *host) { h.owned(func(s *monitor.Snapshot) { s.LinkUp = false }) }, "error link-down", ""},
	{"a bad cable", func(h *host) { h.counting("rx_bad_fcs", 5) }, "warning link-errors", "5 of 250"},
	{"B1: a failed read", func(h *host) { h.counting("dma_read_errors", 1) }, "error dma-errors", "1 reads"},

	// 4,096 of payload, 20 of IPv4, 8 of UDP, 12 of PDS and 44 of SES, and then a CRC of 4, or 12 of TSS and an ICV of 16.
	{"a plain Ethernet", func(h *host) { h.options.PathMTU = 1500 }, "error mtu-too-large", "at least 4208, or give all cards --mtu 1024."},
	{"small packets planned", func(h *host) { h.options.PathMTU, h.options.MTU = 1500, 1024 }, "", ""},
	{"a path one byte short", func(h *host) { h.counting("", 0); h.options.PathMTU = 4183 }, "error mtu-too-large", "at least 4184, or give all cards --mtu 2048."},
	{"a path just wide enough", func(h *host) { h.counting("resends_timeout", 900); h.options.PathMTU = 4184 }, "", ""},
	{"data vanishes", func(h *host) { h.counting("resends_timeout", 900) }, "warning mtu-suspect", "packets of 4184 bytes"},
	{"data has begun to vanish", func(h *host) {
		n := uint64(0)
		h.owned(func(s *monitor.Snapshot) { s.Counters["resends_timeout"], s.Counters["raw_received"], n = n, n, n+20 })
	}, "warning mtu-suspect", "resent 20 lost"},
	{"nothing arrives at all", func(h *host) {
		h.owned(func(s *monitor.Snapshot) { s.Counters["resends_timeout"], s.Counters["acks_received"] = 900, 0 })
	}, "", ""},
	{"small packets vanish", func(h *host) {
		h.owned(func(s *monitor.Snapshot) { s.Counters["resends_timeout"], s.Settings.MTU = 900, 1024 })
	}, "", ""},
}

func TestEachFaultIsNamedWithItsCure(t *testing.T) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			h := healthy()
			c.harm(h)
			r := h.examine(t)
			var found []string
			for _, f := range r.Findings {
				if found = append(found, string(f.Severity)+" "+f.Name); f.Problem == "" || f.Remedy == "" {
					t.Errorf("%+v is not whole", f)
				}
			}
			var text strings.Builder
			must(t, r.Print(&text))
			if got := strings.Join(found, ", "); got != c.findings || !strings.Contains(text.String(), c.says) {
				t.Errorf("want %q, saying %q; got:\n%s", c.findings, c.says, &text)
			}
		})
	}
}

func TestEveryFindingIsTestedAndDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/operations.md")
	must(t, err)
	var tested string
	for _, c := range cases {
		tested += c.findings + ","
	}
	for _, file := range []string{"doctor.go", "host.go", "pcie.go", "card.go", "mtu.go"} {
		source, err := os.ReadFile(file)
		must(t, err)
		calls := regexp.MustCompile(`e\.find\(\w+, "([a-z-]+)"`).FindAllStringSubmatch(string(source), -1)
		if len(calls) == 0 {
			t.Errorf("%s seems to have no finding", file)
		}
		for _, call := range calls {
			if name := call[1]; !strings.Contains(tested, " "+name+",") || !strings.Contains(string(page), "`"+name+"`") {
				t.Errorf("%s lacks a case or a row in the manual", name)
			}
		}
	}
}
