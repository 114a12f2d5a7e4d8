package usbfs

import (
	"errors"
	"fmt"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The arguments of the calls in linux/usbdevice_fs.h.
type (
	controlTransfer struct {
		kind, request        uint8
		value, index, length uint16
		timeoutMS            uint32
		data                 *byte
	}
	bulkTransfer struct {
		endpoint, length, timeoutMS uint32
		data                        *byte
	}
	driverName struct {
		number uint32
		name   [256]byte
	}
	disconnectClaim struct {
		number, flags uint32
		name          [256]byte
	}
	driverCall struct {
		number, code int32
		data         *byte
	}
)

// The calls, without the size of their argument.
const (
	callControl         = 0xc0005500
	callBulk            = 0xc0005502
	callGetDriver       = 0x40005508
	callRelease         = 0x80005510
	callDriver          = 0xc0005512
	callDisconnectClaim = 0x8000551b

	driverConnect = 0x5517
	onlyIfNamed   = 1
	first         = 0 // the number of the interface
)

// serialDriver is the one driver from which an interface is taken.
const serialDriver = "ftdi_sio"

func ioctl[T any](fd int, call uintptr, argument *T) (int, error) {
	n, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(fd), call|unsafe.Sizeof(*argument)<<16, uintptr(unsafe.Pointer(argument)))
	switch errno {
	case 0:
		return int(n), nil
	case unix.ETIMEDOUT:
		return 0, os.ErrDeadlineExceeded
	}
	return 0, errno
}

// An Interface is interface 0 of a device, which this process has claimed. The others keep their drivers.
type Interface struct {
	endpoints
	fd       int
	reattach bool
}

// Open claims the first interface of the device at a path. It takes it from the kernel's serial driver, but from nothing else.
func (r Root) Open(path string) (*Interface, error) {
	e, err := r.endpoints(path)
	if err != nil {
		return nil, err
	}
	node := r.node(path)
	fd, err := unix.Open(node, unix.O_RDWR|unix.O_CLOEXEC, 0)
	if errors.Is(err, os.ErrPermission) {
		return nil, fmt.Errorf("this user may not open %s; use sudo: %w", node, err)
	} else if err != nil {
		return nil, fmt.Errorf("open %s: %w", node, err)
	}
	had := driverName{number: first}
	_, _ = ioctl(fd, callGetDriver, &had) // it fails if there is none
	driver := unix.ByteSliceToString(had.name[:])
	claim := disconnectClaim{number: first, flags: onlyIfNamed}
	copy(claim.name[:], serialDriver)
	if _, err := ioctl(fd, callDisconnectClaim, &claim); err != nil {
		_ = unix.Close(fd)
		switch {
		case !errors.Is(err, unix.EBUSY):
			return nil, fmt.Errorf("claim %s: %w", node, err)
		case driver == "usbfs" || driver == "":
			return nil, fmt.Errorf("another program has it, such as Vivado's hw_server; `sudo fuser -v %s` names it: %w", node, err)
		}
		return nil, fmt.Errorf("the kernel's %s driver has it: %w", driver, err)
	}
	return &Interface{e, fd, driver == serialDriver}, nil
}

// milliseconds is never 0, which would mean for ever.
func milliseconds(d time.Duration) uint32 { return uint32(min(max(d.Milliseconds(), 1), 1<<31-1)) }

// Control sends a vendor request with no data to an FTDI chip's channel A.
func (i *Interface) Control(request uint8, value uint16, timeout time.Duration) error {
	const vendorOut, channelA = 0x40, 1
	_, err := ioctl(i.fd, callControl, &controlTransfer{vendorOut, request, value, channelA, 0, milliseconds(timeout), nil})
	return err
}

func (i *Interface) Write(p []byte, timeout time.Duration) (int, error) {
	return i.bulk(i.out, p, timeout)
}
func (i *Interface) Read(p []byte, timeout time.Duration) (int, error) {
	return i.bulk(i.in, p, timeout)
}
func (i *Interface) PacketSize() int { return i.packetSize }

func (i *Interface) bulk(endpoint uint32, p []byte, timeout time.Duration) (int, error) {
	return ioctl(i.fd, callBulk, &bulkTransfer{endpoint, uint32(len(p)), milliseconds(timeout), unsafe.SliceData(p)})
}

// Close gives the interface back to the serial driver, if that had it. A device that is gone is no error.
func (i *Interface) Close() error {
	if i.fd < 0 {
		return nil
	}
	_, err := ioctl(i.fd, callRelease, new(uint32(first)))
	if err == nil && i.reattach {
		_, err = ioctl(i.fd, callDriver, &driverCall{first, driverConnect, nil})
	}
	_ = unix.Close(i.fd)
	if i.fd = -1; err == nil || errors.Is(err, unix.ENODEV) {
		return nil
	}
	return fmt.Errorf("the cable could not be given back to the kernel: %w", err)
}
