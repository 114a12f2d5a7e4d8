package doctor

import (
	"net/netip"
	"path/filepath"
	"testing"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/monitor"
)

const gen3 = "8.0 GT/s PCIe"

// healthy is the recording, with a card that has what the test bed's lacks: AER, which reports, and a known top speed.
func healthy(t *testing.T) *host {
	h := recorded(t)
	h.copy(of(rootPort, ""), "aer_dev_*", of(card, ""))
	h.reporting(0xf)
	h.set(of(card, "max_link_speed"), gen3)
	return h
}

// reporting sets the four bits of the card's Device Control that report errors.
func (h *host) reporting(bits byte) {
	const deviceControl = 0x78
	config := h.read(of(card, "config"))
	config[deviceControl] = config[deviceControl]&^0xf | bits
	h.write(of(card, "config"), string(config))
}

func (h *host) driver(address, name string) {
	if name == "" {
		h.remove(of(address, "driver"))
	} else {
		h.link(of(address, "driver"), "sys/bus/pci/drivers/"+name)
	}
}

// join puts a device in the card's group.
func (h *host) join(address string) {
	group := "sys/kernel/iommu_groups/" + h.group
	h.link(of(address, "iommu_group"), group)
	h.link(group+"/devices/"+address, h.resolve(of(address, "")))
}

// plug puts a device below a port, with the files and the driver of another.
func (h *host) plug(address, below, like string) {
	home := filepath.Join(h.resolve(of(below, "")), address)
	h.copy(of(like, ""), "*", home)
	h.link(home+"/driver", h.resolve(of(like, "driver")))
	h.link(of(address, ""), home)
}

// mate puts a disk in the card's group.
func (h *host) mate(driver string) {
	const disk = "0000:01:00.1"
	h.plug(disk, rootPort, card)
	h.set(of(disk, "vendor"), "0x144d")
	h.set(of(disk, "class"), "0x010802")
	h.driver(disk, driver)
	h.join(disk)
}

// behindSwitch puts a Gen3 switch above the card, whose own link has so many lanes.
func (h *host) behindSwitch(lanes string) {
	const up, down = "0000:40:00.0", "0000:41:08.0"
	h.plug(up, rootPort, rootPort)
	h.plug(down, up, rootPort)
	h.plug(card, down, card)
	h.join(card)
	h.set(of(up, "current_link_speed"), gen3)
	h.set(of(up, "current_link_width"), lanes)
}

func (h *host) unguarded() { h.remove(of(card, "iommu_group")) }

// user leaves a process those capabilities, and so many bytes to lock.
func (h *host) user(pid, capabilities, memlock string) {
	h.field("proc/"+pid+"/status", "CapEff:", capabilities)
	h.field("proc/"+pid+"/limits", "Max locked memory", memlock)
}

// numa puts the card on node 1, which has CPUs 8-15 and 24-31 of 32, and confines a process.
func (h *host) numa(pid, cpus, nodes string) {
	h.set("sys/devices/system/cpu/online", "0-31")
	h.set(of(card, "numa_node"), "1")
	h.set(of(card, "local_cpulist"), "8-15,24-31")
	h.field("proc/"+pid+"/status", "Cpus_allowed_list:", cpus)
	h.field("proc/"+pid+"/status", "Mems_allowed_list:", nodes)
}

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
