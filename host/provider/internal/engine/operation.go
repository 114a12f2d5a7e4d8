package engine

import (
	"github.com/uetnic/uetnic/host/provider/internal/fi"
	"github.com/uetnic/uetnic/host/uet"
)

// A List is the memory of one call, in pieces.
type List struct {
	Pieces [fi.IOVLimit][]byte
	Count  int
}

func (l *List) size() (n int) {
	for _, piece := range l.Pieces[:l.Count] {
		n += len(piece)
	}
	return n
}

func (l *List) gather(to []byte) {
	for _, piece := range l.Pieces[:l.Count] {
		to = to[copy(to, piece):]
	}
}

func (l *List) scatter(from []byte) {
	for _, piece := range l.Pieces[:l.Count] {
		from = from[copy(piece, from):]
	}
}

// A Style says how a call gets its flags.
type Style uint8

// The styles.
const (
	Plain    Style = iota // it has the endpoint's defaults
	Explicit              // it has its own, as fi_sendmsg does
	Injected              // its buffer is free at once, and it gets an entry only if it fails
)

// A Request is one call that moves data.
type Request struct {
	Kind  uint64 // the flags of its completion, such as Tagged and Send, or RMA and Read
	Style Style
	Flags uint64
	List
	Peer        uint64
	Context     uint64
	Data        uint64 // with RemoteCQData
	Tag, Ignore uint64
	Key, Offset uint64
}

// An operation is a request that has been accepted and has not ended.
type operation struct {
	index, serial uint64 // the first is its context in uet
	Request
	size      int
	reported  bool // it gets an entry when it succeeds
	receiving bool

	peer     *peer
	queued   bool // at its peer, with something still to be given to the card
	open     int  // pieces that the card has
	fenced   bool // it has a fence, or was posted while one waited
	holds    bool // one of the endpoint's TxSize places
	err      error
	copied   []byte // its data, in small or a bounce buffer
	bounced  bool
	small    [fi.InjectSize]byte
	atomic   uet.Atomic
	elements []element
	next     int // of those
}

// late reports whether op's data must not be read until it starts: a read before its fence may yet fill that.
func (op *operation) late() bool { return op.fenced && op.Flags&fi.Inject == 0 }

type pool struct {
	all, free []*operation
	serial    uint64
}

func (p *pool) get(r *Request) (op *operation) {
	if n := len(p.free); n > 0 {
		op, p.free = p.free[n-1], p.free[:n-1]
	} else {
		op = &operation{index: uint64(len(p.all))}
		p.all = append(p.all, op)
	}
	p.serial++
	op.serial, op.Request, op.size = p.serial, *r, r.size()
	return op
}

func (p *pool) put(op *operation) {
	*op = operation{index: op.index, elements: op.elements[:0]}
	p.free = append(p.free, op)
}

// A bouncer has registered buffers through which short transfers go, since
// copying them costs less than the two calls to the IOMMU that would map them.
type bouncer struct {
	memory []byte
	region *uet.Region
	free   [][]byte
}

const bounceSize = uet.DefaultEagerLimit

func (b *bouncer) open(e *uet.Endpoint) (err error) {
	if b.memory, err = uet.Alloc((e.Depth() + 1) * bounceSize); err != nil {
		return err
	}
	if b.region, err = e.Register(b.memory, uet.Destination); err != nil {
		b.close()
		return err
	}
	for at := len(b.memory); at > 0; at -= bounceSize {
		b.free = append(b.free, b.memory[at-bounceSize:at:at])
	}
	return nil
}

func (b *bouncer) close() { _ = uet.Free(b.memory) } // a failure only keeps the memory

// lend gives op a buffer, if it is short and there is one.
func (b *bouncer) lend(op *operation) {
	n := len(b.free)
	if op.copied != nil || op.size == 0 || op.size > bounceSize || n == 0 {
		return
	}
	op.copied, op.bounced, b.free = b.free[n-1][:op.size], true, b.free[:n-1]
	if op.Kind&fi.Read == 0 {
		op.gather(op.copied)
	}
}

func (b *bouncer) takeBack(op *operation) {
	if op.bounced {
		b.free = append(b.free, op.copied[:bounceSize])
	}
}
