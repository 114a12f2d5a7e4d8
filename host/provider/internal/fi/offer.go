package fi

import "cmp"

// The provider's limits.
const (
	InjectSize  = 64
	IOVLimit    = 4
	AtomicCount = 1024 // elements in one call
	CQDataSize  = 4    // the rest of a write's immediate data names the endpoint that is to hear of it

	defaultTxSize, defaultRxSize = 1024, 1 << 16
	maxQueueSize                 = 1 << 20
	defaultBuffered              = 64 << 20
)

// The flags that an endpoint may have as its defaults.
const (
	TxFlags = Completion | Inject | InjectComplete | TransmitComplete | DeliveryComplete
	RxFlags = Completion | MultiRecv
)

const (
	messageCaps, messageModifiers = Msg | Tagged, Send | Recv
	memoryCaps, memoryModifiers   = RMA | Atomic, Read | Write | RemoteRead | RemoteWrite
	freeCaps                      = MultiRecv | Fence | LocalComm | RemoteComm // they cost nothing unless used

	allCaps   = messageCaps | messageModifiers | memoryCaps | memoryModifiers | freeCaps | DirectedRecv | Source
	txCaps    = messageCaps | memoryCaps | Send | Read | Write | Fence
	rxCaps    = messageCaps | memoryCaps | Recv | RemoteRead | RemoteWrite | MultiRecv | DirectedRecv | Source
	allOrders = OrderSends | OrderMemory | OrderRMA | OrderAtomics

	// The card makes the keys, and maps the pages at once.
	memoryMode = MRProvKey | MRAllocated
)

// Terms are the attributes of an fi_info on which a program and the provider have to agree.
type Terms struct {
	Caps             uint64 // those of the whole, and of both directions
	Order            uint64 // of both directions
	MRMode           int
	TxFlags, RxFlags uint64
	TxSize, RxSize   uint64
	Buffered         uint64 // total_buffered_recv
}

// NoHints stands for a call without hints: it takes any mode, and asks for what costs no speed.
var NoHints = Terms{MRMode: memoryMode, Order: OrderAtomics}

// TxCaps returns the capabilities of the transmit side.
func (t Terms) TxCaps() uint64 { return t.Caps & txCaps }

// RxCaps returns those of the receive side.
func (t Terms) RxCaps() uint64 { return t.Caps & rxCaps }

// Memory reports whether the terms include RMA or atomics.
func (t Terms) Memory() bool { return t.Caps&memoryCaps != 0 }

// Offer answers hints, or says why it cannot, with [ENODATA]. Its answer, taken as hints, gives itself.
func Offer(hints Terms) (Terms, error) {
	legacy := hints.MRMode & (MRBasic | MRScalable)
	canMemory := legacy == 0 && hints.MRMode&memoryMode == memoryMode
	switch {
	case hints.Caps&^allCaps != 0:
		return Terms{}, ENODATA.Errorf("it lacks the capabilities %#x", hints.Caps&^allCaps)
	case hints.Memory() && !canMemory:
		return Terms{}, ENODATA.Errorf("RMA and atomics need an mr_mode with FI_MR_PROV_KEY and FI_MR_ALLOCATED")
	case hints.Order&^allOrders != 0:
		return Terms{}, ENODATA.Errorf("it does not keep the orders %#x", hints.Order&^allOrders)
	case hints.TxFlags&^TxFlags != 0 || hints.RxFlags&^RxFlags != 0:
		return Terms{}, ENODATA.Errorf("it does not take the op_flags %#x", hints.TxFlags&^TxFlags|hints.RxFlags&^RxFlags)
	case max(hints.TxSize, hints.RxSize) > maxQueueSize:
		return Terms{}, ENODATA.Errorf("a queue has at most %d places", maxQueueSize)
	}
	t := hints
	t.Caps, t.Order, t.MRMode = capsFor(hints.Caps, canMemory), hints.Order|OrderSends, legacy
	if t.Memory() {
		t.MRMode = memoryMode
	}
	t.TxSize, t.RxSize = cmp.Or(t.TxSize, defaultTxSize), cmp.Or(t.RxSize, defaultRxSize)
	t.Buffered = min(cmp.Or(t.Buffered, defaultBuffered), 1<<62)
	return t, nil
}

// capsFor gives the primary capabilities that were asked for, or else all. One without modifiers gets all of its own.
func capsFor(asked uint64, canMemory bool) uint64 {
	caps := asked | freeCaps
	if asked == 0 {
		caps |= DirectedRecv | Source
	}
	if asked&(messageCaps|memoryCaps) == 0 {
		if caps |= messageCaps; canMemory {
			caps |= memoryCaps
		}
	}
	for _, group := range [][2]uint64{{messageCaps, messageModifiers}, {memoryCaps, memoryModifiers}} {
		if kinds, modifiers := group[0], group[1]; caps&kinds == 0 {
			caps &^= modifiers
		} else if caps&modifiers == 0 {
			caps |= modifiers
		}
	}
	return caps
}
