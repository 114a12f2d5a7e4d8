// Package fi holds libfabric's vocabulary without cgo, and what the provider offers in it:
// flags, error codes, the choice of attributes, and the layouts of an address and an auth_key.
// The provider's build checks each constant against libfabric's headers.
package fi

import "fmt"

// Capabilities, and the flags of operations and completions.
const (
	Msg          = 1 << 1
	RMA          = 1 << 2
	Tagged       = 1 << 3
	Atomic       = 1 << 4
	Read         = 1 << 8
	Write        = 1 << 9
	Recv         = 1 << 10
	Send         = 1 << 11
	RemoteRead   = 1 << 12
	RemoteWrite  = 1 << 13
	MultiRecv    = 1 << 16
	RemoteCQData = 1 << 17
	More         = 1 << 18
	Peek         = 1 << 19
	Fence        = 1 << 21
	Completion   = 1 << 24
	Inject       = 1 << 25

	InjectComplete   = 1 << 26
	TransmitComplete = 1 << 27
	DeliveryComplete = 1 << 28
	MatchComplete    = 1 << 31

	LocalComm    = 1 << 51
	RemoteComm   = 1 << 52
	Source       = 1 << 57
	DirectedRecv = 1 << 59

	Discard             = 1 << 58
	Claim               = 1 << 59
	SelectiveCompletion = 1 << 59
)

// Orderings. Each of the last three has the four bits of reads and writes after reads and writes.
const (
	OrderSends   = 1 << 8
	OrderMemory  = 0x1b // RMA and atomics, among each other too
	OrderRMA     = 0xf << 32
	OrderAtomics = 0xf << 36
)

// Modes of memory registration.
const (
	MRBasic     = 1 << 0
	MRScalable  = 1 << 1
	MRAllocated = 1 << 5
	MRProvKey   = 1 << 6
)

// NoAddress is FI_ADDR_UNSPEC and FI_ADDR_NOTAVAIL.
const NoAddress = 1<<64 - 1

// An Errno is one of libfabric's error codes, positive. Returned bare, it is an answer that callers
// expect, and gets no explanation.
type Errno int

// The codes that the provider uses.
const (
	EIO          Errno = 5
	EAGAIN       Errno = 11
	EACCES       Errno = 13
	EFAULT       Errno = 14
	EBUSY        Errno = 16
	ENODEV       Errno = 19
	EINVAL       Errno = 22
	ENOSPC       Errno = 28
	ENOSYS       Errno = 38
	ENOMSG       Errno = 42
	ENODATA      Errno = 61
	EMSGSIZE     Errno = 90
	ENOPROTOOPT  Errno = 92
	EOPNOTSUPP   Errno = 95
	ECONNRESET   Errno = 104
	ETIMEDOUT    Errno = 110
	EHOSTUNREACH Errno = 113
	EREMOTEIO    Errno = 121
	ECANCELED    Errno = 125
	EKEYREJECTED Errno = 129
	ETOOSMALL    Errno = 257
	EOPBADSTATE  Errno = 258
	EAVAIL       Errno = 259
	EBADFLAGS    Errno = 260
	EDOMAIN      Errno = 262
	ENOCQ        Errno = 263
	ETRUNC       Errno = 265
	ENOAV        Errno = 267
)

func (e Errno) Error() string { return fmt.Sprintf("libfabric error %d", int(e)) }

// Errorf returns an error that explains e, and wraps it.
func (e Errno) Errorf(format string, args ...any) error {
	return &explained{e, fmt.Sprintf(format, args...)}
}

type explained struct {
	code Errno
	text string
}

func (e *explained) Error() string { return e.text }
func (e *explained) Unwrap() error { return e.code }
