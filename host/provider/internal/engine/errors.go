package engine

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"syscall"

	"github.com/uetnic/uetnic/host/provider/internal/fi"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/wire"
)

// Warn writes a line on standard error. libfabric's calls return only a number, which rarely tells what to do.
func Warn(format string, args ...any) { fmt.Fprintf(os.Stderr, "uetnic: "+format+"\n", args...) }

// Panicked describes what recover returned, from within the deferred call.
func Panicked(r any) error {
	if fault, ok := r.(interface{ Addr() uintptr }); ok {
		return fi.EIO.Errorf("a call was given the address %#x, which is not mapped, or not writable", fault.Addr())
	}
	return fi.EIO.Errorf("a fault in the provider, or a bad pointer: %v\n%s", r, debug.Stack())
}

// codes gives the code for each cause. The first that matches counts.
var codes = []struct {
	cause error
	code  fi.Errno
}{
	{uet.ErrLost, fi.EIO},
	{uet.ErrTruncated, fi.ETRUNC},
	{uet.ErrCancelled, fi.ECANCELED},
	{uet.ErrUnsupported, fi.EOPNOTSUPP},
	{uet.ErrRefused, fi.EREMOTEIO},
	{uet.ErrUnreachable, fi.EHOSTUNREACH},
	{uet.ErrNoPeer, fi.EHOSTUNREACH},
	{uet.ErrNoCredit, fi.ETIMEDOUT},
	{uet.ErrRejected, fi.ECONNRESET},
	{uet.ErrIncomplete, fi.ECONNRESET},
	{uet.ErrDMA, fi.EFAULT},
	{syscall.EFAULT, fi.EFAULT},
	{uet.ErrFull, fi.ENOSPC},
	{uet.ErrNoPDC, fi.ENOSPC},
	{uet.ErrBusy, fi.EBUSY},
}

// Code returns libfabric's code for an error.
func Code(err error) fi.Errno {
	if code, ok := errors.AsType[fi.Errno](err); ok {
		return code
	}
	if op, ok := errors.AsType[*uet.OpError](err); ok {
		switch op.ReturnCode {
		case wire.RCBadMKey:
			return fi.EKEYREJECTED
		case wire.RCPermViolation, wire.RCBadAddr, wire.RCBadJobID:
			return fi.EACCES
		}
	}
	for _, c := range codes {
		if errors.Is(err, c.cause) {
			return c.code
		}
	}
	return fi.EIO
}
