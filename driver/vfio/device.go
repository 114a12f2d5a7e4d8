package vfio

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/internal/pci"
)

// The command register in configuration space, and its bits.
const (
	commandOffset = 4
	commandMemory = 1 << 1
	commandMaster = 1 << 2
)

// A device is the kernel's files for one card. It has a container, and so an IOMMU domain, to itself.
type device struct {
	files     []int // all that are open, in the order opened
	container int
	fd        int
	canReset  bool
	config    regionInfo
}

// open joins the card's group to a new container, and gets the card from it.
func (d *device) open(nodes string, card pci.Device) (err error) {
	switch {
	case card.Group < 0:
		return errNoIOMMU
	case card.Driver == "":
		return fmt.Errorf("it is not bound to %s: run `sudo uetnic bind %s`", kernelDriver, card.Address)
	case card.Driver != kernelDriver:
		return fmt.Errorf("the kernel's %s driver has it: to take it away, run `sudo uetnic bind %s`", card.Driver, card.Address)
	}
	if d.container, err = d.openNode(filepath.Join(nodes, "vfio")); err != nil {
		return err
	}
	group, err := d.openNode(filepath.Join(nodes, strconv.Itoa(card.Group)))
	if err != nil {
		return err
	}
	if err := d.join(group, card); err != nil {
		return err
	}
	name := []byte(card.Address + "\x00")
	if d.fd, err = ioctl(group, groupGetDeviceFD, &name[0]); err != nil {
		return fmt.Errorf("get it from its group: %w", err)
	}
	d.files = append(d.files, d.fd)
	info := deviceInfo{argsz: sizeOf[deviceInfo]()}
	if _, err := ioctl(d.fd, deviceGetInfo, &info); err != nil {
		return fmt.Errorf("ask about it: %w", err)
	}
	d.canReset = info.flags&deviceCanReset != 0
	d.config, err = d.region(configRegion)
	return err
}

func (d *device) openNode(path string) (int, error) {
	fd, err := unix.Open(path, unix.O_RDWR|unix.O_CLOEXEC, 0)
	switch {
	case err == nil:
		d.files = append(d.files, fd)
		return fd, nil
	case errors.Is(err, unix.EBUSY):
		return 0, fmt.Errorf("it is open already, or another device of its IOMMU group is %w; `sudo fuser -v %s` names the process: %w", driver.ErrBusy, path, err)
	case errors.Is(err, unix.EACCES), errors.Is(err, unix.EPERM):
		return 0, fmt.Errorf("this user may not open %s; run `sudo chown $USER %[1]s`: %w", path, err)
	case errors.Is(err, unix.ENOENT):
		return 0, fmt.Errorf("%s is missing; run `sudo modprobe vfio-pci`, or pass it into this container: %w", path, err)
	}
	return 0, fmt.Errorf("open %s: %w", path, err)
}

// join puts a group in the container, and gives that an IOMMU.
func (d *device) join(group int, card pci.Device) error {
	if version, err := ioctlValue(d.container, getAPIVersion, 0); err != nil {
		return fmt.Errorf("ask for VFIO's version: %w", err)
	} else if version != apiVersion {
		return fmt.Errorf("the kernel has VFIO version %d, and this driver knows only %d", version, apiVersion)
	}
	if has, _ := ioctlValue(d.container, checkExtension, type1v2IOMMU); has <= 0 {
		return errors.New("VFIO has no type 1 IOMMU: run `sudo modprobe vfio_iommu_type1`")
	}
	status := groupStatus{argsz: sizeOf[groupStatus]()}
	if _, err := ioctl(group, groupGetStatus, &status); err != nil {
		return fmt.Errorf("ask about its group: %w", err)
	}
	if status.flags&groupViable == 0 {
		return sharedGroup(card)
	}
	container := int32(d.container)
	if _, err := ioctl(group, groupSetContainer, &container); err != nil {
		return fmt.Errorf("put its group in a container: %w", err)
	}
	if _, err := ioctlValue(d.container, setIOMMU, type1v2IOMMU); errors.Is(err, unix.EPERM) {
		return fmt.Errorf("VFIO needs interrupt remapping; turn it on in the firmware, and do not boot with intremap=off: %w", err)
	} else if err != nil {
		return fmt.Errorf("give it an IOMMU domain: %w", err)
	}
	return nil
}

func sharedGroup(card pci.Device) error {
	mates, err := card.GroupMates()
	var names []string
	for _, m := range mates {
		if m.BlocksGroup() {
			names = append(names, fmt.Sprintf("%s (%s)", m.Address, m.Driver))
		}
	}
	return errors.Join(fmt.Errorf("kernel drivers have other devices of its IOMMU group %d: unbind [%s], or move the card to another slot", card.Group, strings.Join(names, ", ")), err)
}

func (d *device) region(index uint32) (regionInfo, error) {
	info := regionInfo{argsz: sizeOf[regionInfo](), index: index}
	if _, err := ioctl(d.fd, deviceGetRegionInfo, &info); err != nil {
		return info, fmt.Errorf("ask about region %d: %w", index, err)
	}
	return info, nil
}

func (d *device) mapBAR(index uint32, fail func(error)) (*bar, error) {
	info, err := d.region(index)
	if err != nil {
		return nil, err
	}
	if info.size == 0 || info.flags&regionCanMap == 0 {
		return nil, fmt.Errorf("it has no BAR%d that can be mapped: load a uetnic bitstream, and then reboot so that its BARs get addresses", index)
	}
	b, err := mapBAR(d.fd, int64(info.offset), int(info.size), fail)
	if err != nil {
		return nil, fmt.Errorf("map BAR%d: %w", index, err)
	}
	return b, nil
}

// readConfig reads the first n bytes of configuration space.
func (d *device) readConfig(n int) (pci.Config, error) {
	config := make(pci.Config, n)
	if _, err := unix.Pread(d.fd, config, int64(d.config.offset)); err != nil {
		return nil, fmt.Errorf("read its configuration space: %w", err)
	}
	return config, nil
}

// allow sets which of memory decoding and bus mastering are on.
func (d *device) allow(bits byte) error {
	config, err := d.readConfig(commandOffset + 4)
	if err != nil {
		return err
	}
	if config.Uint32(commandOffset) == allOnes {
		return errSilent
	}
	command := config[commandOffset:][:2]
	command[0] = command[0]&^(commandMemory|commandMaster) | bits
	if _, err := unix.Pwrite(d.fd, command, int64(d.config.offset)+commandOffset); err != nil {
		return fmt.Errorf("write its command register: %w", err)
	}
	return nil
}

var errNoIRQ = errors.New("it has no such interrupt")

// route has the first interrupt of a kind signal e.
func (d *device) route(index uint32, e event) error {
	info := irqInfo{argsz: sizeOf[irqInfo](), index: index}
	if _, err := ioctl(d.fd, deviceGetIRQInfo, &info); err != nil || info.count == 0 {
		return errNoIRQ
	}
	return e.use(func(fd int) error {
		_, err := ioctl(d.fd, deviceSetIRQs, &irqSet{sizeOf[irqSet](), irqDataEventfd | irqActionTrigger, index, 0, 1, int32(fd)})
		return err
	})
}

// close ends bus mastering, interrupts and all mappings, as the death of the process would.
func (d *device) close() (err error) {
	for i := len(d.files) - 1; i >= 0; i-- {
		err = errors.Join(err, unix.Close(d.files[i]))
	}
	*d = device{container: -1, fd: -1}
	return err
}
