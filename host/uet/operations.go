package uet

import (
	"fmt"
	"net/netip"

	"github.com/uetnic/uetnic/driver"
)

// Sizes of an operation, in bytes.
const (
	MaxInline  = driver.MaxInline  // up to this, outgoing data is copied when it is posted
	MaxMessage = driver.MaxMessage // 4 GiB - 1
)

// Flags change what an operation does. A call refuses those that its operation does not take.
type Flags uint8

// The flags, which may be combined.
const (
	// Fence starts the operation only when all earlier ones on its Peer have
	// completed. Later ones wait behind it. Not for a Receive.
	Fence Flags = 1 << iota
	// Silent gives a completion only if the operation fails.
	Silent
	// Inject is Silent for a Write or Send of at most MaxInline bytes, whose buffer is free at once.
	Inject
	// WithImmediate hands the Immediate of a Write or Send to the target, in a completion.
	WithImmediate
	// Tagged matches a Send, Receive or Atomic by its Tag. Tagged and untagged ones never meet.
	Tagged
	// FromRank lets a Receive match only messages from its Rank.
	FromRank
	// Fetch returns the value that an Atomic found.
	Fetch
	// Many lets an untagged Receive take one message after another, each at the next multiple of 8 bytes
	// and with a completion of its own. A last completion, which has this flag, gives the buffer back.
	Many
)

// A Write copies bytes into a peer's region.
type Write struct {
	To        *Peer
	Data      []byte   // of any alignment, from 0 to MaxMessage bytes
	From      *Region  // holds Data; if nil, Data is mapped for this operation alone
	List      [][]byte // pieces to gather, in place of Data
	Key       Key      // of the peer's region
	Offset    uint64   // in the peer's region
	Immediate uint64   // with WithImmediate
	Flags     Flags
	Context   uint64 // the caller's own; it comes back in the completion
}

// A Read copies bytes out of a peer's region.
type Read struct {
	From    *Peer
	Data    []byte   // where they go
	Into    *Region  // holds Data; if nil, Data is mapped for this operation alone
	List    [][]byte // pieces to scatter into, in place of Data
	Key     Key
	Offset  uint64
	Flags   Flags
	Context uint64
}

// A Send is a message for a peer's Receive. On a UUD peer it is a datagram:
// untagged, at most one MTU, and complete once it has left.
type Send struct {
	To        *Peer
	Data      []byte
	From      *Region  // holds Data; if nil, Data is mapped for this operation alone
	List      [][]byte // pieces to gather, in place of Data
	Tag       uint64   // with Tagged
	Immediate uint64   // with WithImmediate
	Flags     Flags
	Context   uint64
}

// A Receive is a buffer for one message, from any peer. An untagged one takes
// datagrams too, and a tagged one tagged atomics.
type Receive struct {
	Data    []byte
	Into    *Region    // holds Data; if nil, Data is mapped while the card fills it
	List    [][]byte   // pieces to scatter into, in place of Data
	Tag     uint64     // with Tagged
	Ignore  uint64     // with Tagged: the bits of the tag that need not match
	Rank    uint32     // with FromRank
	Source  netip.Addr // if set, it matches only messages from that card
	Claim   Claim      // if set, it takes that message, and nothing else is matched
	MinFree int        // with Many: it takes no more once fewer bytes than this are left
	Flags   Flags
	Context uint64
}

// An Atomic changes one aligned integer in a peer's region, or with Tagged in
// the buffer of the Receive that it matches. Integers in memory are little-endian.
type Atomic struct {
	To      *Peer
	Op      AtomicOp
	Type    AtomicType
	Operand uint64 // of a 32-bit type, only the low half counts
	Compare uint64 // for CompareSwap
	Key     Key    // without Tagged
	Tag     uint64 // with Tagged
	Offset  uint64 // in the region or buffer; a multiple of the type's size
	Flags   Flags
	Context uint64
}

// A NoOp goes to a peer and back, and does nothing there. It opens the PDC, and
// with Fence it tells when all earlier operations have completed.
type NoOp struct {
	To      *Peer
	Flags   Flags
	Context uint64
}

// A Kind says what a Completion ends.
type Kind uint8

// The kinds of completion.
const (
	KindWrite Kind = iota
	KindRead
	KindSend
	KindAtomic
	KindNoOp
	KindReceive
	// KindRemoteWrite tells that all the bytes of a peer's write with immediate
	// data are in place. It takes no Receive, and has no Context.
	KindRemoteWrite
)

// String names the operation.
func (k Kind) String() string {
	if names := [...]string{"write", "read", "send", "atomic", "no-op", "receive", "remote write"}; int(k) < len(names) {
		return names[k]
	}
	return fmt.Sprintf("kind %d", uint8(k))
}

// A Completion ends one operation.
type Completion struct {
	Context uint64
	Err     error // nil, or an *OpError
	Kind    Kind
	Length  int    // the bytes moved; of a receive, the bytes placed
	Value   uint64 // what an Atomic with Fetch found, extended with zeros

	// The rest describes what came, in a KindReceive or KindRemoteWrite.
	Flags     Flags      // WithImmediate and Tagged, as the sender set them
	Source    netip.Addr // the sender's card
	Rank      uint32     // and its rank
	Tag       uint64
	Immediate uint64
	Dropped   int // the bytes that did not fit; Err then wraps ErrTruncated
	Offset    int // where the message starts in the buffer of a Receive with Many
}
