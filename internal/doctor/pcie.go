package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/uetnic/uetnic/internal/pci"
)

// portsAbove lists the bridges between a device and the processor, the nearest first.
func portsAbove(d pci.Device) (ports []pci.Device) {
	dir, err := filepath.EvalSymlinks(d.Path())
	for err == nil {
		var port pci.Device
		dir = filepath.Dir(dir)
		if port, err = d.Tree.Device(filepath.Base(dir)); err == nil {
			ports = append(ports, port)
		}
	}
	return ports
}

// gbps is what lanes carry each way, after their line code.
func gbps(speed float64, width int) float64 {
	if speed < 8 {
		return speed * float64(width) * 8 / 10
	}
	return speed * float64(width) * 128 / 130
}

func (e *exam) checkLink(d pci.Device) {
	link, err := d.Link()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		e.unreadable(err)
	}
	if link.Speed == 0 || link.Width == 0 {
		return
	}
	link.MaxSpeed, link.MaxWidth = max(link.MaxSpeed, link.Speed), max(link.MaxWidth, link.Width) // the kernel may not know them
	var slot pci.Link
	ports := portsAbove(d)
	if len(ports) > 0 {
		slot, _ = ports[0].Link() // unknown if it cannot be read
	}
	has := gbps(link.Speed, link.Width)
	cost := fmt.Sprintf(", so it carries at most %.0f of %.0f Gb/s", has, gbps(link.MaxSpeed, link.MaxWidth))
	if link.Width < link.MaxWidth {
		remedy := "Reseat the card, take out any riser, and check in the server's manual and the firmware's setup that the slot has all its lanes and is not bifurcated."
		if slot.MaxWidth != 0 && slot.MaxWidth < link.MaxWidth {
			remedy = fmt.Sprintf("Its slot has only %d lanes: move the card to one with %d, or turn bifurcation off.", slot.MaxWidth, link.MaxWidth)
		}
		e.find(Warning, "pcie-narrow", fmt.Sprintf("its link trained with %d of %d lanes%s", link.Width, link.MaxWidth, cost), remedy)
	}
	if link.Speed < link.MaxSpeed {
		remedy := "Check the slot's speed in the firmware's setup, reseat the card, and take out any riser."
		if slot.MaxSpeed != 0 && slot.MaxSpeed < link.MaxSpeed {
			remedy = fmt.Sprintf("Its slot runs at no more than %v GT/s: move the card to a faster one.", slot.MaxSpeed)
		}
		e.find(Warning, "pcie-slow", fmt.Sprintf("its link trained at %v of %v GT/s%s", link.Speed, link.MaxSpeed, cost), remedy)
	}
	for i := 1; i < len(ports); i++ {
		if l, _ := ports[i].Link(); l.Speed != 0 && l.Width != 0 && gbps(l.Speed, l.Width) < has {
			e.find(Warning, "pcie-bottleneck", fmt.Sprintf("on the way to the processor, the link of %s has %d lanes at %v GT/s, and carries %.0f of the card's %.0f Gb/s",
				ports[i].Address, l.Width, l.Speed, gbps(l.Speed, l.Width), has), "Move the card to a slot that is wired to the processor, and not to a switch or the chipset.")
			return
		}
	}
}

// checkReporting follows an error's way: the card must have AER and send messages, and the kernel must take them at the root port.
func (e *exam) checkReporting(d pci.Device) {
	const (
		silent        = ", so PCIe errors go unreported"
		deviceControl = 8   // in the PCIe capability
		reportAll     = 0x7 // correctable, non-fatal and fatal errors
	)
	if _, err := d.AER(); errors.Is(err, fs.ErrNotExist) {
		e.find(Warning, "aer-off", "the kernel finds no Advanced Error Reporting on it"+silent,
			"Use a bitstream whose PCIe block has AER, and a kernel with CONFIG_PCIEAER. A virtual machine may hide it.")
		return
	} else if err != nil {
		e.unreadable(err)
	}
	if ports := portsAbove(d); len(ports) > 0 {
		root := ports[len(ports)-1].Address
		services, _ := os.ReadDir(e.sys.Path("bus/pci_express/drivers/aer")) // missing under pci=noaer
		if !slices.ContainsFunc(services, func(s fs.DirEntry) bool { return strings.HasPrefix(s.Name(), root+":pcie") }) {
			e.find(Warning, "aer-off", "the kernel does not handle AER at root port "+root+silent+", or only to the firmware",
				"Boot without pci=noaer. Give AER to the operating system in the firmware's setup, or boot with pcie_ports=native.")
			return
		}
	}
	config, _ := d.Config() // only root sees as far as the capabilities
	if express, found := config.Capability(pci.CapExpress); found && config.Uint32(express+deviceControl)&reportAll != reportAll {
		e.find(Warning, "aer-off", "error reporting is off in its Device Control register"+silent,
			fmt.Sprintf("Run `sudo setpci -s %s CAP_EXP+8.w=000f:000f`.", d.Address))
	}
}

type portErrors struct {
	address string
	pci.ErrorCounts
}

// countErrors reads both ends of the card's link, since each counts what it receives.
func countErrors(d pci.Device) (all []portErrors) {
	ports := portsAbove(d)
	for _, end := range append([]pci.Device{d}, ports[:min(1, len(ports))]...) {
		if counts, err := end.AER(); err == nil {
			all = append(all, portErrors{end.Address, counts})
		}
	}
	return all
}

func (e *exam) checkErrorCounts(before, after []portErrors) {
	const remedy = "Reseat the card, take out any riser, check its power and cooling, and try another slot. `sudo dmesg | grep AER` names the errors."
	for _, now := range after {
		problem := fmt.Sprintf("%s has counted %d correctable, %d non-fatal and %d fatal PCIe errors since boot", now.address, now.Correctable, now.NonFatal, now.Fatal)
		switch {
		case slices.ContainsFunc(before, func(then portErrors) bool { return then.address == now.address && then != now }):
			e.find(Error, "aer-rising", problem+", and is counting more", remedy)
		case now.NonFatal+now.Fatal > 0:
			e.find(Error, "aer-errors", problem, remedy)
		case now.Correctable > 0:
			e.find(Warning, "aer-errors", problem, remedy)
		}
	}
}
