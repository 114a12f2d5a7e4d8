// Package abi describes what the host and the card share: registers, table entries, work
// descriptors, completions and counters. The RTL, the driver's codecs and the register reference
// all come from the structs here. Everything is little-endian, and registers are 32 bits wide.
package abi

// Magic is the first register of every card: "UETN" in memory.
const Magic = 0x4e544555

// Version numbers this description. A driver refuses a version that it does not know.
const Version = 1

// Where each block of registers starts in the card's BAR. Other addresses read as zero and ignore writes.
const (
	InfoOffset     = 0x0000
	StatusOffset   = 0x0080
	ControlOffset  = 0x0084
	CommandOffset  = 0x0088
	KeyMissOffset  = 0x00c0
	WatchOffset    = 0x00d0
	WatchedOffset  = 0x00d4
	KeyUseOffset   = 0x00d8
	SettingsOffset = 0x0100
	// EntryOffset holds the entry that the next Command stores. It reads as zero, and the card clears it after use.
	EntryOffset = 0x0200
	// CountersOffset holds each Counter in 8 bytes. Read high, low and high again for a consistent value.
	CountersOffset = 0x0400
	// DoorbellsOffset is the first endpoint's page, which starts with its Doorbell.
	DoorbellsOffset = 0x10000
)

// Sizes in the BAR, in bytes.
const (
	EntryBytes        = 64
	DoorbellPageBytes = 4096
)

// CounterBits is the width of a counter, which wraps.
const CounterBits = 48

// Info tells the host what the card is.
type Info struct {
	_            struct{} `bytes:"64" order:"little" doc:"What the card is. Read only."`
	Magic        uint32   `bits:"0,32" doc:"0x4e544555."`
	Version      uint32   `bits:"32,32" doc:"The version of this register map."`
	CanWrite     bool     `bits:"64,1" doc:"The card does RMA writes in RUD mode."`
	CanTSS       bool     `bits:"65,1" doc:"The card seals and opens packets with AES-256-GCM."`
	CanRead      bool     `bits:"66,1" doc:"It does RMA reads."`
	CanSend      bool     `bits:"67,1" doc:"It delivers sends of every kind, and header data, to an inbox."`
	CanAtomics   bool     `bits:"68,1" doc:"It sends and serves integer atomics."`
	CanROD       bool     `bits:"69,1" doc:"It has ordered delivery."`
	CanRUDI      bool     `bits:"70,1" doc:"It has delivery without a PDC, for idempotent operations."`
	CanUUD       bool     `bits:"71,1" doc:"It has datagrams."`
	CanCompact   bool     `bits:"72,1" doc:"It sends and takes small and medium headers."`
	CanUseOnce   bool     `bits:"73,1" doc:"It has regions that serve one message."`
	CanRaw       bool     `bits:"74,1" doc:"It passes other traffic through a raw queue."`
	CanLoopback  bool     `bits:"75,1" doc:"It can reach itself."`
	CanNSCC      bool     `bits:"76,1" doc:"It has network signal congestion control."`
	CanRCCC      bool     `bits:"77,1" doc:"It asks for receiver credit, and grants it."`
	CanInterrupt bool     `bits:"78,1" doc:"It raises interrupts."`
	CanPush      bool     `bits:"79,1" doc:"It takes pushed work."`
	CanTrace     bool     `bits:"80,1" doc:"It has Trace, Clock and each StageTrace."`
	Width        uint16   `bits:"96,16" doc:"Bits in the datapath."`
	ClockMHz     uint16   `bits:"112,16" doc:"The core's clock, in which all times are counted."`
	PDCs         uint32   `bits:"128,32" doc:"Packet delivery contexts, opened by this card or its peers."`
	Trackers     uint32   `bits:"160,32" doc:"Packets in flight, over all PDCs."`
	PDCWindow    uint32   `bits:"192,32" doc:"Packets in flight on one PDC."`
	Keys         uint32   `bits:"224,32" doc:"Entries in the table of receive keys."`
	Regions      uint32   `bits:"256,32" doc:"Entries in the table of memory regions."`
	Endpoints    uint32   `bits:"288,32" doc:"Entries in the table of endpoints."`
	WorkSlots    uint32   `bits:"320,32" doc:"Operations in flight, which the host shares out among endpoints."`
	Routes       uint32   `bits:"352,32" doc:"Entries in the table of routes."`
	Destinations uint32   `bits:"384,32" doc:"Entries in the table of congestion contexts."`
	Domains      uint32   `bits:"416,32" doc:"Entries in the table of secure domains."`
}

// Status is the card's condition.
type Status struct {
	_       struct{} `bytes:"4" order:"little" doc:"The card's condition. Read only."`
	Ready   bool     `bits:"0,1" doc:"Reset is over and the tables are clear. Until then the card ignores all writes."`
	Loading bool     `bits:"1,1" doc:"The last Command has not taken full effect. Wait before staging another."`
}

// Control resets the card.
type Control struct {
	_     struct{} `bytes:"4" order:"little" doc:"Write only."`
	Reset bool     `bits:"0,1" doc:"Stop, wait for DMA in flight, then clear all settings, tables, keys and counters. Ready falls at once."`
}

// Command stores the staged entry in a table.
type Command struct {
	_     struct{} `bytes:"4" order:"little" doc:"Stores the staged entry in a table. Write only. The card counts and ignores an unknown table or index."`
	Index uint16   `bits:"0,16" doc:"Which entry."`
	Table Table    `bits:"16,4" doc:"Which table."`
}

// KeyMiss names the last key that the card lacked.
type KeyMiss struct {
	_      struct{} `bytes:"12" order:"little" doc:"The last packet for which the card had no receive key. Read only."`
	Source [4]byte  `bits:"0,32" doc:"Its sender's IPv4 address, or SSI."`
	SDI    uint32   `bits:"32,24" doc:"Its secure domain."`
	AN     uint8    `bits:"56,1" doc:"Its association number."`
	Epoch  uint16   `bits:"64,16" doc:"Its epoch."`
}

// Watch names the destination that Watched shows, and the domain that KeyUse does.
type Watch struct {
	_           struct{} `bytes:"4" order:"little" doc:"Names the destination that Watched shows, and the secure domain that KeyUse does. Write only."`
	Destination uint16   `bits:"0,16" doc:"Its index in the table of congestion contexts."`
	Domain      uint8    `bits:"16,8" doc:"Its index in the table of secure domains."`
}

// Watched shows one destination's congestion context.
type Watched struct {
	_      struct{} `bytes:"4" order:"little" doc:"The congestion context that Watch names. Read only."`
	Window uint32   `bits:"0,24" doc:"Its present window, in nominal bytes."`
	Stale  bool     `bits:"24,1" doc:"Watch has just been written, and Window and KeyUse may still be another's. Read again."`
}

// KeyUse shows how far one domain's key is used up.
type KeyUse struct {
	_    struct{} `bytes:"4" order:"little" doc:"The key of the secure domain that Watch names. Read only."`
	Left uint32   `bits:"0,32" doc:"The packets that it may still seal: 0 without a key, or once the card's counter has run out."`
}

// Doorbell tells the card of new work.
type Doorbell struct {
	_      struct{} `bytes:"4" order:"little" doc:"The first word of an endpoint's page. Write only."`
	Posted uint16   `bits:"0,16" doc:"Ring entries written since the endpoint was stored, modulo 65,536."`
	Slot   uint16   `bits:"16,15" doc:"With Pushed, the slot that the last entry names."`
	Pushed bool     `bits:"31,1" doc:"That slot has just been pushed."`
}

// A Protection is what guards each packet. A whole fabric uses the same.
type Protection uint8

// The kinds of protection.
const (
	ProtectCRC  Protection = 0
	ProtectTSS  Protection = 1
	ProtectNone Protection = 2
)

// A Spraying is how a card chooses each packet's entropy value. ROD keeps to one in any case.
type Spraying uint8

// The ways to choose.
const (
	SprayRecycle   Spraying = 0 // prefer the paths that come back soonest
	SprayOblivious Spraying = 1
	SprayNone      Spraying = 2 // one path for each PDC
)

// Settings are the card-wide registers. Times are in cycles of the core's clock.
type Settings struct {
	_               struct{}   `bytes:"124" order:"little" doc:"Card-wide settings. Read and write. Times are in cycles. Set Enable last."`
	Enable          bool       `bits:"0,1" doc:"Take frames from the port and work from the rings."`
	Protection      Protection `bits:"8,2" doc:"0 CRC-32C, 1 TSS, 2 none. A card without TSS sends and accepts nothing under 1."`
	MTU             uint8      `bits:"16,2" doc:"A full packet has 1,024 << n bytes of payload. Change it only while no work is in flight, and then store the destinations again."`
	IPv6            bool       `bits:"24,1" doc:"Frames are IPv6, and TSS headers have an SSI."`
	MAC             [6]byte    `bits:"32,48" doc:"The card's Ethernet address."`
	UDPPort         uint16     `bits:"80,16" doc:"UET's UDP port."`
	VLAN            uint16     `bits:"96,12" doc:"The VLAN that frames are tagged with, and must arrive with; 0 for no tag."`
	Priority        uint8      `bits:"112,3" doc:"The priority in the tags sent."`
	DSCPData        uint8      `bits:"128,6" doc:"The class of data."`
	DSCPResend      uint8      `bits:"136,6" doc:"The class of resent data."`
	DSCPControl     uint8      `bits:"144,6" doc:"The class of ACKs, NACKs and control packets."`
	DSCPTrimmed     uint8      `bits:"160,6" doc:"The class that marks a trimmed packet."`
	DSCPTrimmedLast uint8      `bits:"168,6" doc:"The class that marks a packet trimmed at the last hop."`
	AckBytes        uint16     `bits:"176,16" doc:"Bytes received between ACKs that the sender did not ask for."`
	ReplayPeriod    uint8      `bits:"152,5" doc:"Under TSS, a period of 256 << n cycles. A packet is dropped as stale if it, or a later one under its key, arrived before the last period. No packet may stay in the network for a whole one."`
	IgnoreTrimmed   bool       `bits:"157,1" doc:"Trimmed packets earn no NACK. Nothing authenticates them."`
	Seed            uint64     `bits:"192,64" doc:"Seeds the start PSNs while Enable is clear. Write fresh random bits after every reset."`
	LinkRate        uint32     `bits:"256,20" doc:"Bytes that the link carries in 256 cycles. The card holds packets back to this rate, so that urgent ones can overtake."`
	ReorderTime     uint32     `bits:"288,24" doc:"A packet is lost once one sent this much later is acknowledged."`
	ProbeTime       uint32     `bits:"320,24" doc:"How long a PDC waits without progress before each of its three probes."`
	RetryTime       uint32     `bits:"352,24" doc:"The wait after the first timeout. It doubles with each retry, up to 64 times."`
	ShortageTime    uint32     `bits:"384,24" doc:"The wait after a NACK for lack of room."`
	MaxRetries      uint8      `bits:"416,8" doc:"Timeouts in a row, without progress, after which a PDC fails."`
	IdlePatrols     uint16     `bits:"432,16" doc:"Patrols without work after which the card closes a PDC that it opened."`
	PatrolTime      uint32     `bits:"448,32" doc:"The pause between patrols, which age all PDCs. No packet may stay in the network longer."`
	StalePatrols    uint32     `bits:"480,24" doc:"Patrols after which a silent peer's PDC is freed, and work that waits for a PDC fails. They must outlast every peer's retries."`
	IP              [16]byte   `bits:"512,128" doc:"The card's address. An IPv4 address is followed by zeros."`
	ResponseWindow  uint32     `bits:"640,24" doc:"Nominal bytes of read data in flight on each PDC that a peer opened. One packet may always fly."`
	NSCC            bool       `bits:"672,1" doc:"Windows follow delay, marks and trims, up to their configured size. Under RCCC alone they ignore marks, and with neither they are fixed."`
	RCCC            bool       `bits:"673,1" doc:"RUD and ROD packets need their receiver's credit. Change it only while no PDC is open. A card without RCCC ignores it."`
	Spraying        Spraying   `bits:"680,2" doc:"0 recycle the paths that come back soonest, 1 oblivious, 2 one path for each PDC."`
	CardTime        uint16     `bits:"688,16" doc:"What the two cards add to the round trip that they measure. A window covers both."`
	BaseTime        uint32     `bits:"704,24" doc:"The unloaded round trip on the longest path, as the card measures it: the first base, and the period of adjustment."`
	TargetTime      uint32     `bits:"736,24" doc:"The queueing delay that NSCC aims for."`
	QuickTime       uint32     `bits:"768,24" doc:"The queueing delay above which quick adapt fires without a trim."`
	QuickGate       uint8      `bits:"792,2" doc:"Quick adapt fires only after a period that delivered less than the greatest window >> n."`
	CalmTime        uint16     `bits:"800,16" doc:"Queueing delay below this counts as none, and allows fast increase."`
	WindowGain      uint16     `bits:"816,16" doc:"The greatest window, in sixteenths of a byte for each cycle of base and CardTime."`
	Alpha           uint32     `bits:"832,24" doc:"Proportional increase: bytes a round trip for each cycle below the target, with 12 bits of fraction."`
	FairGain        uint32     `bits:"864,24" doc:"Fair increase: bytes a round trip."`
	Eta             uint32     `bits:"896,24" doc:"Bytes added in each period, whatever the signals."`
	FastGain        uint32     `bits:"928,24" doc:"Fast increase: bytes for each byte acknowledged, with 12 bits of fraction."`
	CreditRate      uint32     `bits:"960,20" doc:"Nominal bytes of credit that the card grants in 256 cycles, over all its peers; 0 grants none."`
}

// DefaultSettings are the settings after reset. They are what the driver
// derives by default, and suit two cards joined by a short 100 Gb/s link.
func DefaultSettings() Settings {
	return Settings{
		MTU: 2, UDPPort: 4793, DSCPData: 8, DSCPResend: 8, DSCPControl: 46, DSCPTrimmed: 16, DSCPTrimmedLast: 32,
		AckBytes: 16 << 10, ReplayPeriod: 7, Seed: 0x9e3779b97f4a7c15, LinkRate: 50 * 256,
		ReorderTime: 500, ProbeTime: 1800, RetryTime: 6300, ShortageTime: 900, MaxRetries: 12,
		PatrolTime: 28800, IdlePatrols: 16, StalePatrols: 164, ResponseWindow: 67500,
		NSCC: true, CardTime: 600, BaseTime: 500, TargetTime: 500, QuickTime: 2000, QuickGate: 2, CalmTime: 250, WindowGain: 75 * 16,
		Alpha: 6711, FairGain: 6144, Eta: 184, FastGain: 307, CreditRate: 12682,
	}
}
