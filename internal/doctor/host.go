package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/internal/device"
	"github.com/uetnic/uetnic/internal/pci"
	"github.com/uetnic/uetnic/internal/rundir"
	"github.com/uetnic/uetnic/internal/tools"
	"github.com/uetnic/uetnic/internal/units"
)

func thisMachine() machine {
	return machine{
		sys: pci.System, proc: "/proc", dev: "/dev", root: "/", getenv: os.Getenv, linkTime: 3 * time.Second,
		access: func(path string) error {
			return unix.Faccessat(unix.AT_FDCWD, path, unix.R_OK|unix.W_OK, unix.AT_EACCESS)
		},
		observe: func(ctx context.Context) { sleep(ctx, time.Second) },
		open: func(name string) (device.Bus, error) {
			d, err := device.Open(name, device.Options{})
			if err != nil {
				return nil, err
			}
			return d.Bus, nil
		},
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// checkTools is strict if simulation is all that this machine could do.
func (e *exam) checkTools(needed bool) {
	severity := Note
	if needed {
		severity = Error
	}
	if _, err := tools.Find("verilator"); err != nil {
		e.missing(severity, "simulation needs Verilator", err)
	}
	if _, err := tools.Compiler(); err != nil {
		e.missing(severity, "simulation needs a C++ compiler", err)
	}
	if _, err := tools.Find("yosys"); err != nil {
		e.missing(Note, "`uetnic synth` needs Yosys", err)
	}
	if _, err := tools.Find("qemu-system-x86_64"); err != nil {
		e.missing(Note, "`uetnic sim serve --qemu` needs QEMU", err)
	}
}

func (e *exam) missing(severity Severity, problem string, advice error) {
	e.find(severity, "tool-missing", problem, advice.Error()+".")
}

func (e *exam) checkRunFolder() {
	if _, err := rundir.Dir(); err != nil {
		e.find(Warning, "run-folder", "owners cannot show their cards to `uetnic stats` or `uetnic doctor`", err.Error()+".")
	}
}

// checkVFIO finds what would keep the card from being opened.
func (e *exam) checkVFIO(d pci.Device) {
	guarded := e.checkIOMMU(d)
	if guarded {
		e.checkGroup(d)
	}
	if !exists(e.sys.Path("bus/pci/drivers/vfio-pci")) {
		e.find(Error, "vfio-not-loaded", "the kernel has no vfio-pci driver", "Run `sudo modprobe vfio-pci`, and list it in /etc/modules-load.d for later boots.")
	}
	switch bind := fmt.Sprintf("Run `sudo uetnic bind %s`.", d.Address); {
	case d.Driver == "":
		e.find(Error, "wrong-driver", "it is bound to no driver, and needs vfio-pci", bind)
	case d.Driver != "vfio-pci":
		e.find(Error, "wrong-driver", fmt.Sprintf("it is bound to %s, and needs vfio-pci", d.Driver), bind)
	case guarded:
		e.checkNode("vfio", "Run `sudo chmod 0666 %s`: by itself it gives access to no device.")
		e.checkNode(strconv.Itoa(d.Group), "Run `sudo chown $USER %s`, or have a udev rule for SUBSYSTEM==\"vfio\" give it to a group of yours.")
	}
}

func (e *exam) checkIOMMU(d pci.Device) (guarded bool) {
	name, _ := os.ReadFile(e.sys.Path("kernel/iommu_groups", strconv.Itoa(d.Group), "name")) // real groups have none
	if d.Group >= 0 && strings.TrimSpace(string(name)) != "vfio-noiommu" {
		return true
	}
	remedy := "Turn on VT-d, AMD-Vi or the SMMU in the firmware's setup, or give this virtual machine an IOMMU. On Intel, also boot with intel_iommu=on."
	switch {
	case exists(e.sys.Path("firmware/acpi/tables/DMAR")):
		remedy = "The firmware offers VT-d: boot with intel_iommu=on, and without iommu=off."
	case exists(e.sys.Path("firmware/acpi/tables/IVRS")):
		remedy = "The firmware offers AMD-Vi: boot without amd_iommu=off and iommu=off."
	}
	if d.Group >= 0 {
		remedy += " VFIO's no-IOMMU mode will not do."
	}
	e.find(Error, "iommu-off", "no IOMMU guards it", remedy)
	return false
}

func (e *exam) checkGroup(d pci.Device) {
	const bridgeClass = 0x0604
	mates, err := d.GroupMates()
	if err != nil {
		e.unreadable(err)
	}
	var blocking, idle []string
	for _, m := range mates {
		if m.BlocksGroup() {
			blocking = append(blocking, fmt.Sprintf("%s (%s)", m.Address, m.Driver))
		} else if m.Class>>8 != bridgeClass {
			idle = append(idle, m.Address)
		}
	}
	const move = "ove the card to a slot with a group of its own, or turn on ACS in the firmware's setup."
	if len(blocking) > 0 {
		e.find(Error, "group-shared", fmt.Sprintf("its IOMMU group %d also holds %s", d.Group, strings.Join(blocking, ", ")),
			"M"+move+" If nothing needs those devices, you can unbind their drivers instead.")
	} else if len(idle) > 0 {
		e.find(Warning, "group-shared", fmt.Sprintf("its IOMMU group %d also holds %s, and only one of them can be in use", d.Group, strings.Join(idle, ", ")),
			"To use both, m"+move)
	}
}

func (e *exam) checkNode(name, remedy string) {
	shown := filepath.Join("/dev/vfio", name)
	if err := e.access(filepath.Join(e.dev, "vfio", name)); errors.Is(err, fs.ErrNotExist) {
		e.find(Error, "node-missing", shown+" is missing", fmt.Sprintf("In a container, pass it in, as with `--device %s`. Otherwise mount devtmpfs on /dev.", shown))
	} else if err != nil {
		e.find(Error, "permissions", fmt.Sprintf("this user may not open %s: %v", shown, err), fmt.Sprintf(remedy, shown))
	}
}

func (e *exam) unreadable(err error) {
	e.find(Warning, "unreadable", "a check was left out: "+err.Error(), "Run it again; if that stays, run it as root and outside any container.")
}

// procLine returns the fields after a prefix, in a file of the process pid. For 0 that is this process.
func (e *exam) procLine(pid int, file, prefix string) []string {
	process := "self"
	if pid != 0 {
		process = strconv.Itoa(pid)
	}
	text, _ := os.ReadFile(filepath.Join(e.proc, process, file)) // the owner may have ended
	for line := range strings.Lines(string(text)) {
		if rest, found := strings.CutPrefix(line, prefix); found {
			return strings.Fields(rest)
		}
	}
	return nil
}

func who(pid int) string {
	if pid == 0 {
		return "a program started from here"
	}
	return fmt.Sprintf("its owner, process %d,", pid)
}

func (e *exam) checkLockedMemory(pid int) {
	const (
		least, ample = 1 << 20, 1 << 30
		everyUser    = "0 0 4294967295" // the map of the first user namespace, where alone the capability counts
	)
	if caps := e.procLine(pid, "status", "CapEff:"); len(caps) > 0 {
		bits, _ := strconv.ParseUint(caps[0], 16, 64)
		if users := strings.Join(e.procLine(pid, "uid_map", ""), " "); bits>>unix.CAP_IPC_LOCK&1 == 1 && (users == everyUser || users == "") {
			return
		}
	}
	fields := e.procLine(pid, "limits", "Max locked memory")
	if len(fields) == 0 || fields[0] == "unlimited" {
		return
	}
	if limit, err := strconv.ParseInt(fields[0], 10, 64); err == nil && limit < ample {
		severity := Warning
		if limit < least {
			severity = Error
		}
		e.find(severity, "memlock-low", fmt.Sprintf("%s may lock only %s, and all rings and registered buffers count against that", who(pid), units.FormatSize(limit)),
			"Set memlock to unlimited in /etc/security/limits.conf and log in again, or use systemd's LimitMEMLOCK=infinity or Docker's --ulimit memlock=-1.")
	}
}

func (e *exam) checkNUMA(d pci.Device, pid int) {
	if d.NUMANode < 0 {
		return
	}
	text, _ := d.Text("local_cpulist")
	near := parseList(text)
	cpus := parseList(strings.Join(e.procLine(pid, "status", "Cpus_allowed_list:"), ""))
	nodes := parseList(strings.Join(e.procLine(pid, "status", "Mems_allowed_list:"), ""))
	online, _ := os.ReadFile(e.sys.Path("devices/system/cpu/online"))
	var local, far int
	for cpu := range parseList(string(online)) { // the allowed list also names CPUs that could be plugged in
		if cpus[cpu] && near[cpu] {
			local++
		} else if cpus[cpu] {
			far++
		}
	}
	where := fmt.Sprintf("it is on NUMA node %d, with CPUs %s, and %s", d.NUMANode, text, who(pid))
	remedy := fmt.Sprintf("Start the program under `numactl --cpunodebind=%d --membind=%[1]d`, in a cpuset that allows that node.", d.NUMANode)
	switch {
	case len(near) == 0: // a node without CPUs
	case local == 0 && far > 0:
		e.find(Warning, "numa-remote", where+" runs only on others", remedy)
	case len(nodes) > 0 && !nodes[d.NUMANode]:
		e.find(Warning, "numa-remote", where+" gets memory only from other nodes", remedy)
	case far > 0:
		e.find(Note, "numa-remote", where+" may also run on others", remedy)
	}
}

// parseList reads the kernel's lists of numbers, such as 0-15,32-47.
func parseList(text string) map[int]bool {
	set := map[int]bool{}
	for part := range strings.SplitSeq(strings.TrimSpace(text), ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, err1 := strconv.ParseUint(from, 10, 16)
		last, err2 := strconv.ParseUint(to, 10, 16)
		for n := first; err1 == nil && err2 == nil && n <= last; n++ {
			set[int(n)] = true
		}
	}
	return set
}
