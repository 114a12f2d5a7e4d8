package uet

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"unsafe"

	"github.com/uetnic/uetnic/driver"
)

// A buffer is the caller's memory in one operation.
type buffer struct {
	data   []byte   // if it is in one piece
	list   [][]byte // otherwise
	size   int
	region *Region // holds data, and counts this use

	mapped *driver.Memory // for this operation alone
	staged []byte         // a copy, through which the card reaches a buffer that it cannot reach itself
}

// set checks what an operation says of its memory, and makes an empty b that.
func (b *buffer) set(data []byte, list [][]byte) error {
	if b.data, b.size = data, len(data); len(list) == 0 {
		return nil
	}
	return b.setList(list)
}

func (b *buffer) setList(list [][]byte) error {
	if b.size > 0 {
		return errors.New("it has both Data and a List")
	}
	for _, piece := range list {
		if b.size += len(piece); len(piece) > 0 {
			b.data = piece
		}
	}
	if b.size > len(b.data) {
		b.data, b.list = nil, slices.Clone(list)
	}
	return nil
}

// within notes that b is registered as r, which may be nil.
func (b *buffer) within(c *Card, r *Region, rights driver.Rights) error {
	switch {
	case r == nil || b.size == 0:
		return nil
	case r.endpoint == nil || r.endpoint.card != c:
		return errors.New("its region is deregistered, or another card's")
	case b.list != nil:
		return nil
	case !r.memory.Holds(b.data, 0):
		return fmt.Errorf("its %d bytes must lie within the registered memory that it names", b.size)
	case !r.memory.Holds(b.data, rights):
		return errors.New("its region must be registered as a Destination or for RemoteWrite")
	}
	b.region = r
	return nil
}

// span yields the pieces that make up n bytes from offset on, as far as the buffer goes.
func (b *buffer) span(offset, n int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		pieces := b.list
		if pieces == nil {
			pieces = [][]byte{b.data}
		}
		for _, piece := range pieces {
			skip := min(offset, len(piece))
			piece = piece[skip:][:min(n, len(piece)-skip)]
			if offset, n = offset-skip, n-len(piece); !yield(piece) || n == 0 {
				return
			}
		}
	}
}

// put copies in as much of src as fits from offset on.
func (b *buffer) put(offset int, src []byte) {
	for piece := range b.span(offset, len(src)) {
		src = src[copy(piece, src):]
	}
}

// get fills dst from offset on.
func (b *buffer) get(offset int, dst []byte) {
	if b.list == nil {
		copy(dst, b.data[min(offset, len(b.data)):])
		return
	}
	for piece := range b.span(offset, len(dst)) {
		dst = dst[copy(dst, piece):]
	}
}

// reach lets the card reach n bytes of the buffer from offset on. With
// DeviceRead alone they go out; otherwise they come in, and the caller must put what is staged.
func (b *buffer) reach(c *Card, offset, n int, rights driver.Rights) (data []byte, m *driver.Memory, err error) {
	if b.list == nil {
		if data = b.data[offset:][:n]; b.region != nil {
			return data, b.region.memory, nil
		}
		// ErrBusy means that the pages must be mapped afresh, while other work uses them.
		if b.mapped, err = c.dev.TryMap(data, rights); !errors.Is(err, ErrBusy) {
			return data, b.mapped, err
		}
	}
	pages := ownPages(n)
	if b.staged = pages[:n]; rights == driver.DeviceRead {
		b.get(offset, b.staged)
	}
	b.mapped, err = c.dev.TryMap(pages, rights)
	return b.staged, b.mapped, err
}

// ownPages allocates whole pages for n bytes.
func ownPages(n int) []byte {
	const mask = driver.PageSize - 1
	n = (n + mask) &^ mask
	b := make([]byte, n+mask)
	return b[-uintptr(unsafe.Pointer(unsafe.SliceData(b)))&mask:][:n]
}

// release takes the memory back from the card.
func (b *buffer) release() (err error) {
	if b.region != nil {
		b.region.uses--
	}
	if b.mapped != nil {
		err = b.mapped.Close()
	}
	*b = buffer{}
	return err
}
