//go:build provider

package main

// #include "provider.h"
import "C"

import (
	"runtime/debug"

	"github.com/uetnic/uetnic/host/provider/internal/engine"
	"github.com/uetnic/uetnic/host/provider/internal/fi"
)

// A piece is a struct iovec, or a struct fi_ioc.
type piece struct {
	address uintptr
	count   uint64
}

// memory is one piece, or with vector an array of them.
type memory struct {
	piece
	vector bool
}

func one(buf uintptr, count uint64) memory    { return memory{piece{buf, count}, false} }
func vector(iov uintptr, count uint64) memory { return memory{piece{iov, count}, true} }

func (m memory) pieces(single *[1]piece) ([]piece, error) {
	if single[0] = m.piece; !m.vector {
		return single[:], nil
	}
	pieces, ok := array[piece](m.address, m.count)
	if !ok || m.count > fi.IOVLimit {
		return nil, fi.EINVAL.Errorf("it has %d buffers at %#x, and the iov_limit is %d", m.count, m.address, fi.IOVLimit)
	}
	return pieces, nil
}

// fill lists m's bytes. Its counts are of elements of that size.
func (m memory) fill(l *engine.List, size uint64) error {
	var single [1]piece
	pieces, err := m.pieces(&single)
	for i, p := range pieces {
		var ok bool
		if l.Pieces[i], ok = array[byte](p.address, min(p.count, 1<<60)*size); !ok {
			return errBuffer(p.address, p.count)
		}
	}
	l.Count = len(pieces)
	return err
}

// post runs a call that sends, receives, writes or reads.
func post(name string, ep *C.struct_object, m memory, r *engine.Request) (result int) {
	defer guard(&result)
	debug.SetPanicOnFault(true)
	var err error
	if r.Kind&fi.Recv == 0 || r.Flags&(fi.Peek|fi.Discard) == 0 { // those use no buffer, and programs leave it unset
		err = m.fill(&r.List, 1)
	}
	switch e := valueOf[engine.Endpoint](ep); {
	case err != nil:
	case r.Kind&fi.Recv != 0:
		err = e.Receive(r)
	default:
		err = e.Transmit(r)
	}
	return answer(name, err)
}

// An extent is a struct fi_rma_iov, or a struct fi_rma_ioc.
type extent struct{ offset, count, key uint64 }

// aim points r at the one remote extent that a call may have, which must hold all of m.
func aim(r *engine.Request, m memory, extents uintptr, count uint64) error {
	list, ok := array[extent](extents, count)
	if !ok || count != 1 {
		return fi.EINVAL.Errorf("it has %d remote buffers at %#x, and must have one", count, extents)
	}
	local, err := m.total()
	if err == nil && local > list[0].count {
		return fi.EINVAL.Errorf("its local buffers have a length of %d, and the remote one of %d", local, list[0].count)
	}
	r.Offset, r.Key = list[0].offset, list[0].key
	return err
}

func (m memory) total() (count uint64, err error) {
	var single [1]piece
	pieces, err := m.pieces(&single)
	for _, p := range pieces {
		count += min(p.count, 1<<60)
	}
	return count, err
}
