// Package tap opens a TAP device of Linux.
package tap

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

const clone = "/dev/net/tun"

// CheckName refuses what Linux does not take as the name of an interface, or would take for a pattern.
func CheckName(name string) error {
	odd := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune("/:%", r) }
	if name == "" || name == "." || name == ".." || len(name) >= unix.IFNAMSIZ || strings.ContainsFunc(name, odd) {
		return fmt.Errorf("%q cannot name an interface: give 1 to %d ASCII characters, without spaces, /, : or %%", name, unix.IFNAMSIZ-1)
	}
	return nil
}

// Open attaches to the device of that name. If there is none it makes one, which ends with the file.
// Each read or write is one frame, and Close interrupts a read.
func Open(name string) (*os.File, error) {
	if err := CheckName(name); err != nil {
		return nil, err
	}
	request, err := unix.NewIfreq(name)
	if err != nil {
		return nil, err
	}
	fd, err := unix.Open(clone, unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w; it needs the module tun, and the mode 0666 for users other than root", clone, err)
	}
	request.SetUint16(unix.IFF_TAP | unix.IFF_NO_PI)
	if err := unix.IoctlIfreq(fd, unix.TUNSETIFF, request); err != nil {
		return nil, errors.Join(fmt.Errorf("attach to the TAP device %s: %w%s", name, err, advice(err)), unix.Close(fd))
	}
	return os.NewFile(uintptr(fd), name), nil
}

func advice(err error) string {
	switch {
	case errors.Is(err, unix.EPERM):
		return "; make it first with 'sudo ip tuntap add NAME mode tap user $USER', or work in a namespace of your own under 'unshare -Urn'"
	case errors.Is(err, unix.EBUSY):
		return "; another process has it"
	case errors.Is(err, unix.EINVAL):
		return "; an interface of another kind has that name"
	}
	return ""
}
