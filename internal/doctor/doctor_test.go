package doctor

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/uetnic/uetnic/driver/vfio"
	"github.com/uetnic/uetnic/internal/monitor"
)

const (
	noCapabilities = "0000000000000000"
	dmar           = "sys/firmware/acpi/tables/DMAR"
)

// Each case edits the healthy tree. GROUP stands for the number of the card's.
type testCase struct {
	name     string
	harm     func(h *host)
	findings string // each severity and name
	says     string
}

var cases = []testCase{
	{"healthy", func(*host) {}, "", "card " + card + ": read\nno findings"},
	{"healthy, in use", func(h *host) { h.owned(func(*monitor.Snapshot) {}) }, "", "through its owner, process " + strconv.Itoa(os.Getpid())},
	{"healthy, not root", func(h *host) {
		h.user("self", noCapabilities, "unlimited")
		h.write(of(card, "config"), string(h.read(of(card, "config"))[:64]))
	}, "", ""},
	{"healthy, behind a switch", func(h *host) { h.behindSwitch("16") }, "", ""},
	{"healthy, on its node", func(h *host) { h.numa("self", "8-15,24-31", "0-1") }, "", ""},
	{"a group with its bridge", func(h *host) { h.join(rootPort) }, "", ""},
	{"a link of unknown speed", func(h *host) {
		h.set(of(card, "current_link_speed"), "Unknown")
		h.set(of(card, "current_link_width"), "255")
	}, "", ""},

	{"no card", func(h *host) { h.remove(of(card, "")) }, "warning no-card", "Simulation needs no card"},
	{"no card, but asked for", func(h *host) { h.set(of(card, "vendor"), "0x10ee"); h.options.Device = "pci" }, "error no-card", card + " is an FPGA"},
	{"another device", func(h *host) { h.options.Device = "00:04.0" }, "error no-card", "1b36:000c"},
	{"no server", func(h *host) { h.options.Device = "serve:3" }, "error no-card", "start `uetnic sim serve`"},
	{"no tools", func(h *host) { h.tools, h.options.Device = nil, "sim" },
		"error tool-missing, error tool-missing, note tool-missing, note tool-missing", "apt-get install verilator"},
	{"no card and no compiler", func(h *host) { h.remove(of(card, "")); h.tools[1] = "cc" }, "error tool-missing, warning no-card", "g++"},
	{"a card and no Verilator", func(h *host) { h.tools = h.tools[1:] }, "note tool-missing", "Verilator"},
	{"a file for a run folder", func(h *host) { h.write("run", "x") }, "warning run-folder", "$UETNIC_RUN"},

	{"no IOMMU", func(h *host) { h.unguarded(); h.remove(dmar); h.driver(card, "") }, "error iommu-off, error wrong-driver", "firmware's setup"},
	{"VT-d unused", (*host).unguarded, "error iommu-off", "offers VT-d"},
	{"AMD-Vi unused", func(h *host) { h.unguarded(); h.remove(dmar); h.write("sys/firmware/acpi/tables/IVRS", "IVRS") }, "error iommu-off", "amd_iommu=off"},
	{"no-IOMMU mode", func(h *host) { h.write(of(card, "iommu_group/name"), "vfio-noiommu\n") }, "error iommu-off", "no-IOMMU mode"},
	{"a disk in the group", func(h *host) { h.mate("nvme") }, "error group-shared", "group GROUP also holds 0000:01:00.1 (nvme)"},
	{"an idle device in the group", func(h *host) { h.mate("") }, "warning group-shared", "0000:01:00.1"},
	{"Corundum's driver", func(h *host) { h.driver(card, "mqnic") }, "error wrong-driver", "sudo uetnic bind " + card},
	{"no module", func(h *host) { h.driver(card, ""); h.remove("sys/bus/pci/drivers/vfio-pci") }, "error vfio-not-loaded, error wrong-driver", "modprobe vfio-pci"},
	{"root's group", func(h *host) { h.denied = h.group }, "error permissions", "chown $USER /dev/vfio/GROUP"},
	{"root's container", func(h *host) { h.denied = "vfio" }, "error permissions", "chmod 0666 /dev/vfio/vfio"},
	{"no node", func(h *host) { h.remove("dev/vfio/" + h.group) }, "error node-missing", "--device /dev/vfio/GROUP"},

	{"the kernel's own limit", func(h *host) { h.field("proc/self/status", "CapEff:", noCapabilities) }, "warning memlock-low", "8 MiB"},
	{"64 KiB to lock", func(h *host) { h.user("self", noCapabilities, "65536") }, "error memlock-low", "limits.conf"},
	{"CAP_IPC_LOCK", func(h *host) { h.user("self", "0000000000004000", "65536") }, "", ""},
	{"root of a user namespace", func(h *host) { h.set("proc/self/uid_map", "         0       1000          1") }, "warning memlock-low", ""},
	{"CPUs of another node", func(h *host) { h.numa("self", "0-7,16", "0-1") }, "warning numa-remote", "--cpunodebind=1 --membind=1"},
	{"memory of another node", func(h *host) { h.numa("self", "8", "0") }, "warning numa-remote", "memory only"},
	{"any node", func(h *host) { h.numa("self", "0-31", "0-1") }, "note numa-remote", ""},
	{"CPUs that are not there", func(h *host) { h.numa("self", "24-127", "0-1") }, "", ""},
	{"the owner's limits", func(h *host) {
		pid := strconv.Itoa(os.Getpid())
		h.owned(func(*monitor.Snapshot) {})
		h.copy("proc/self", "*", "proc/"+pid)
		h.user(pid, noCapabilities, "8388608")
		h.numa(pid, "0", "0-1")
	}, "warning memlock-low, warning numa-remote", "its owner"},

	{"lanes lost", func(h *host) { h.set(of(card, "current_link_width"), "4") }, "warning pcie-narrow", "4 of 16 lanes, so it carries at most 32 of 126 Gb/s\n  Reseat"},
	{"lanes lost, top speed unknown", func(h *host) {
		h.set(of(card, "current_link_width"), "4")
		h.set(of(card, "max_link_speed"), "Unknown")
	}, "warning pcie-narrow", "32 of 126 Gb/s"},
	{"a narrow slot", func(h *host) {
		h.set(of(card, "current_link_width"), "8")
		h.set(of(rootPort, "max_link_width"), "8")
	}, "warning pcie-narrow", "slot has only 8 lanes"},
	{"Gen1", func(h *host) { h.set(of(card, "current_link_speed"), "2.5 GT/s PCIe") }, "warning pcie-slow", "2.5 of 8 GT/s, so it carries at most 32 of"},
	{"a Gen2 slot, old kernel", func(h *host) {
		h.set(of(card, "current_link_speed"), "5 GT/s")
		h.set(of(rootPort, "max_link_speed"), "5 GT/s")
	}, "warning pcie-slow", "no more than 5 GT/s"},
	{"a narrow switch", func(h *host) { h.behindSwitch("4") }, "warning pcie-bottleneck", "0000:40:00.0 has 4 lanes"},
	{"B1: no AER", func(h *host) { h.remove(of(card, "aer_dev_correctable")) }, "warning aer-off", "CONFIG_PCIEAER"},
	{"B1: firmware first", func(h *host) { h.remove("sys/bus/pci_express/drivers/aer/" + rootPort + ":pcie002") }, "warning aer-off", "pcie_ports=native"},
	{"B1: reporting off", func(h *host) { h.reporting(0) }, "warning aer-off", "setpci -s " + card},
	{"B1: corrected errors", func(h *host) { h.field(of(rootPort, "aer_dev_correctable"), "TOTAL_ERR_COR", "3") }, "warning aer-errors", rootPort + " has counted 3 correctable"},
	{"B1: a fatal error", func(h *host) { h.field(of(card, "aer_dev_fatal"), "TOTAL_ERR_FATAL", "1") }, "error aer-errors", "1 fatal"},
	{"B1: rising counts", func(h *host) {
		h.during = func() { h.field(of(card, "aer_dev_correctable"), "TOTAL_ERR_COR", "7") }
	}, "error aer-rising", "7 correctable"},
	{"garbled counts", func(h *host) { h.write(of(card, "aer_dev_correctable"), "RxErr 0\n") }, "warning unreadable", "has no total"},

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

func (h *host) expect(findings, says string) {
	r := h.examine()
	var found []string
	for _, f := range r.Findings {
		if found = append(found, string(f.Severity)+" "+f.Name); f.Problem == "" || f.Remedy == "" {
			h.t.Errorf("%+v is not whole", f)
		}
	}
	var text strings.Builder
	must(h.t, r.Print(&text))
	if says = strings.ReplaceAll(says, "GROUP", h.group); strings.Join(found, ", ") != findings || !strings.Contains(text.String(), says) {
		h.t.Errorf("want %q, saying %q; got:\n%s", findings, says, &text)
	}
}

// QEMU hides the card's extended capabilities. Root may lock any amount, and the guest has one CPU and no NUMA.
func TestTheGuestAsRecordedLacksOnlyAER(t *testing.T) {
	recorded(t).expect("warning aer-off", "A virtual machine may hide it")
}

func TestEachFaultIsNamedWithItsCure(t *testing.T) {
	for _, c := range slices.Concat(cases, jobCases) {
		t.Run(c.name, func(t *testing.T) {
			h := healthy(t)
			c.harm(h)
			h.expect(c.findings, c.says)
		})
	}
}

func TestEveryFindingIsTestedAndDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/operations.md")
	must(t, err)
	var tested string
	for _, c := range slices.Concat(cases, jobCases) {
		tested += c.findings + ","
	}
	for _, file := range []string{"doctor.go", "host.go", "pcie.go", "card.go", "mtu.go", "job.go"} {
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
