package abi

import (
	"encoding/binary"
	"math/bits"
)

// A Table is one of the card's tables that the host fills, through Command.
type Table uint8

// The tables, each named after its entry.
const (
	TableEndpoint Table = iota
	TableRoute
	TableDestination
	TableRegion
	TableDomain
	TableKey
)

// Endpoint is a process's queues and identity. Its index is its pid_on_fep.
type Endpoint struct {
	_           struct{} `bytes:"56" order:"little" doc:"An endpoint, whose index is its pid_on_fep. Storing one restarts its ring, completion queue and inbox, so it must have no work in flight."`
	Ring        uint64   `bits:"0,64" doc:"The address of its ring: a 16-bit slot number for each entry. A multiple of 64."`
	Slots       uint64   `bits:"64,64" doc:"The address of its work slots. A multiple of 128."`
	Completions uint64   `bits:"128,64" doc:"The address of its completion queue. A multiple of 64."`
	JobID       uint32   `bits:"192,24" doc:"The job for which it sends and receives."`
	Domain      uint8    `bits:"216,8" doc:"Under TSS, the index of its secure domain."`
	Initiator   uint32   `bits:"224,32" doc:"Its identity in requests, such as its rank."`
	FirstSlot   uint16   `bits:"256,16" doc:"The first of the card's work slots that are its own."`
	DepthLog2   uint8    `bits:"272,4" doc:"It has 2^n slots, ring entries and completion entries."`
	Valid       bool     `bits:"280,1" doc:"The endpoint is open."`
	Replayable  bool     `bits:"281,1" doc:"It takes RUDI and UUD under TSS, although they can be replayed."`
	Service     bool     `bits:"282,1" doc:"It takes requests with absolute addressing from any job."`
	EventsLog2  uint8    `bits:"288,4" doc:"Its inbox has 2^n events; n is at least 2."`
	UnitsLog2   uint8    `bits:"296,4" doc:"And 2^n units of 64 bytes for payloads; n is at least 8."`
	Events      uint64   `bits:"320,64" doc:"The address of its ring of events. A multiple of 64."`
	Payloads    uint64   `bits:"384,64" doc:"The address of its ring of payloads, which 8,256 spare bytes follow. A multiple of 64."`
}

// A Mode is how a route delivers.
type Mode uint8

// The delivery modes.
const (
	ModeRUD  Mode = iota // exactly once, in any order
	ModeROD              // exactly once, in order
	ModeRUDI             // at least once; only reads, and writes without header data
	ModeUUD              // at most one try; only datagrams
)

// Route leads from an endpoint to a remote process.
type Route struct {
	_           struct{} `bytes:"32" order:"little" doc:"The way from an endpoint to a remote process. Its first work opens a PDC; storing it again cancels its work."`
	IP          [16]byte `bits:"0,128" doc:"The remote card. An IPv4 address is followed by zeros."`
	MAC         [6]byte  `bits:"128,48" doc:"The next hop."`
	PID         uint16   `bits:"176,12" doc:"The remote process: its pid_on_fep."`
	Endpoint    uint16   `bits:"192,16" doc:"The only endpoint that may use the route."`
	Destination uint16   `bits:"208,16" doc:"The congestion context that governs it."`
	Valid       bool     `bits:"224,1" doc:"The route exists."`
	Mode        Mode     `bits:"232,2" doc:"0 RUD, 1 ROD, 2 RUDI, 3 UUD."`
	Absolute    bool     `bits:"234,1" doc:"Its requests have absolute addressing, not relative."`
}

// Destination is the settings of a congestion context.
type Destination struct {
	_        struct{} `bytes:"12" order:"little" doc:"A congestion context, shared by the routes to one card. It may be stored while in use."`
	Window   uint32   `bits:"0,24" doc:"Nominal bytes (UDP length + 40) in flight. One packet may always fly."`
	ByteTime uint32   `bits:"32,24" doc:"Cycles for each 65,536 bytes of payload; 0 for no rate limit."`
	Burst    uint32   `bits:"64,24" doc:"Cycles of unused rate that may be made up later."`
}

// Region is memory that peers may reach.
type Region struct {
	_           struct{} `bytes:"32" order:"little" doc:"Memory that peers may reach. Once Loading falls, the card no longer reads or writes under the old entry."`
	Address     uint64   `bits:"0,64" doc:"Where it starts; requests give offsets from here."`
	Length      uint64   `bits:"64,48" doc:"Its bytes."`
	Key         uint64   `bits:"128,48" doc:"Its memory key, whose low bits are the entry's index."`
	Endpoint    uint16   `bits:"192,16" doc:"The endpoint that owns it."`
	RemoteWrite bool     `bits:"208,1" doc:"Peers may write it."`
	Valid       bool     `bits:"216,1" doc:"The region exists."`
	RemoteRead  bool     `bits:"209,1" doc:"Peers may read it. An atomic needs the right to write, and a fetching one both."`
	Idempotent  bool     `bits:"210,1" doc:"RUDI may reach it. Requests must then add IDEMPOTENT_SAFE to the key."`
	Optimized   bool     `bits:"211,1" doc:"A small header may reach it by the low 12 bits of its key. Other requests must add OPTIMIZED to the key."`
	UseOnce     bool     `bits:"212,1" doc:"Only the first message that reaches it is served."`
	Restart     bool     `bits:"213,1" doc:"It takes a restarted send whose target token is the low 32 bits of its key, from its start, and nothing else."`
}

// The flags of a memory key on the wire.
const (
	KeyIdempotent uint64 = 1 << 63
	KeyOptimized  uint64 = 1 << 62
)

// Domain is how this card seals packets in a secure domain.
type Domain struct {
	_          struct{} `bytes:"64" order:"little" doc:"How this card seals packets in a secure domain. The card owns the counter, which all domains share and only reset restarts."`
	Key        [32]byte `bits:"0,256" doc:"The AES-256 key."`
	IVMask     [12]byte `bits:"256,96" doc:"Combined with each nonce."`
	SDI        uint32   `bits:"352,24" doc:"The domain's number on the wire."`
	AN         uint8    `bits:"376,1" doc:"The association number."`
	Valid      bool     `bits:"377,1" doc:"The domain exists."`
	Epoch      uint16   `bits:"384,16" doc:"The top of the TSC."`
	FirstNonce uint64   `bits:"400,48" doc:"Where the counter starts. Only the first valid domain stored after reset says that."`
	SSI        [4]byte  `bits:"448,32" doc:"Over IPv6, this card's identifier in the domain."`
	Limit      uint32   `bits:"480,32" doc:"The packets that the key may seal. After those the domain sends nothing until it is stored again."`
}

// Key is how this card opens one peer's packets.
type Key struct {
	_      struct{} `bytes:"56" order:"little" doc:"How this card opens one peer's packets. It must be stored in one of the four entries of its set."`
	Key    [32]byte `bits:"0,256" doc:"The AES-256 key."`
	IVMask [12]byte `bits:"256,96" doc:"Combined with each nonce."`
	SDI    uint32   `bits:"352,24" doc:"The domain's number on the wire."`
	AN     uint8    `bits:"376,1" doc:"The association number."`
	Valid  bool     `bits:"377,1" doc:"The key exists."`
	Epoch  uint16   `bits:"384,16" doc:"The peer's epoch."`
	Domain uint8    `bits:"400,8" doc:"The index of the domain in which its packets count, and are answered."`
	Source [4]byte  `bits:"416,32" doc:"The peer's IPv4 address, or over IPv6 its SSI."`
}

// KeyWays is the number of entries in a set of receive keys.
const KeyWays = 4

// Set is the first of the KeyWays entries where the card looks for k, in a table of so many keys.
// The key's name is its SDI (24 bits), AN, epoch (16) and source (32), joined in that order with the source lowest.
// Each bit of that which is 1 flips some bits of the set's number.
func (k *Key) Set(keys int) int {
	low := uint64(k.AN)<<48 | uint64(k.Epoch)<<32 | uint64(binary.BigEndian.Uint32(k.Source[:]))
	width := bits.TrailingZeros64(uint64(keys / KeyWays))
	set := 0
	for i := 0; i < 49+24 && width > 0; i++ {
		bit := low >> i
		if i >= 49 {
			bit = uint64(k.SDI) >> (i - 49)
		}
		if bit&1 != 0 {
			set ^= flips(i, width)
		}
	}
	return set * KeyWays
}

// flips returns the bits of a set's number that bit i of a name flips. Networks count racks, hosts and cards in the
// last three bytes of their addresses. So those bytes take the identity matrix, its mirror image and Pascal's
// triangle modulo 2, of which any first columns, up to width in all, are independent: the counts never share a set.
func flips(i, width int) (mask int) {
	switch column := i % 8 % width; i / 8 {
	case 1:
		return 1 << (width - 1 - column)
	case 2:
		for row := range width {
			if row&column == column {
				mask |= 1 << row
			}
		}
		return mask
	case 3: // of all rotations, this spreads the SSIs of usual IPv6 addresses best
		return 1 << ((column + 1) % width)
	}
	return 1 << (i % width)
}
