//go:build provider

package main

// #include "provider.h"
import "C"

import (
	"cmp"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/uetnic/uetnic/host/provider/internal/engine"
	"github.com/uetnic/uetnic/host/provider/internal/fi"
)

// checkWait allows the kinds of wait that need no object of the kernel's.
func checkWait(wait C.enum_fi_wait_obj, flags C.uint64_t) error {
	if wait != C.FI_WAIT_NONE && wait != C.FI_WAIT_UNSPEC && wait != C.FI_WAIT_YIELD {
		note(1, "the wait object must be FI_WAIT_NONE, FI_WAIT_UNSPEC or FI_WAIT_YIELD")
		return fi.ENOSYS
	}
	if flags&^C.FI_AFFINITY != 0 {
		return fi.EBADFLAGS.Errorf("it does not take the flags %#x", flags)
	}
	return nil
}

// entryWords gives the size of an entry in each format.
var entryWords = map[C.enum_fi_cq_format]int{C.FI_CQ_FORMAT_CONTEXT: 1, C.FI_CQ_FORMAT_MSG: 3, C.FI_CQ_FORMAT_DATA: 5, C.FI_CQ_FORMAT_TAGGED: 6}

//export uetnicCQOpen
func uetnicCQOpen(domain *C.struct_object, attr *C.struct_fi_cq_attr, out *uintptr, context uintptr) int {
	return call("fi_cq_open", func() error {
		if err := checkWait(attr.wait_obj, attr.flags); err != nil {
			return err
		}
		attr.format = cmp.Or(attr.format, C.FI_CQ_FORMAT_CONTEXT)
		words := entryWords[attr.format]
		if words == 0 {
			return fi.EINVAL.Errorf("the format %d is not known", attr.format)
		}
		o := newObject()
		o.version, o.board, o.text = domain.version, domain.board, (*C.char)(allocate(C.UETNIC_ERR_DATA))
		publish(o, C.FI_CLASS_CQ, valueOf[engine.Domain](domain).OpenQueue(words, (*atomic.Bool)(unsafe.Pointer(&o.ready))), context, out)
		return nil
	})
}

func readQueue(cq *C.struct_object, buf uintptr, count uint64, from uintptr, wait bool, timeout time.Duration) (n int) {
	defer guard(&n)
	q := valueOf[engine.Queue](cq)
	count = min(count, 1<<30)
	out, ok := array[uint64](buf, count*uint64(q.Words()))
	sources, _ := array[uint64](from, count)
	var err error
	switch {
	case !ok:
		err = errBuffer(buf, count)
	case wait:
		n, err = q.Wait(out, sources, timeout)
	default:
		n, err = q.Read(out, sources)
	}
	return cmp.Or(answer("fi_cq_read", err), n)
}

//export uetnicCQRead
func uetnicCQRead(cq *C.struct_object, buf uintptr, count uint64, from uintptr) int {
	return readQueue(cq, buf, count, from, false, 0)
}

//export uetnicCQWait
func uetnicCQWait(cq *C.struct_object, buf uintptr, count uint64, _ uintptr, ms int32) int {
	return readQueue(cq, buf, count, 0, true, timeout(ms))
}

//export uetnicCQWaitFrom
func uetnicCQWaitFrom(cq *C.struct_object, buf uintptr, count uint64, from, _ uintptr, ms int32) int {
	return readQueue(cq, buf, count, from, true, timeout(ms))
}

//export uetnicCQSignal
func uetnicCQSignal(cq *C.struct_object) int {
	return call("fi_cq_signal", func() error { return valueOf[engine.Queue](cq).Signal() })
}

//export uetnicCQReadError
func uetnicCQReadError(cq *C.struct_object, out *C.struct_fi_cq_err_entry, _ uint64) int {
	return cmp.Or(call("fi_cq_readerr", func() error {
		e, err := valueOf[engine.Queue](cq).ReadError()
		if err != nil {
			return err
		}
		code, text := engine.Code(e.Err), ""
		*word(&out.op_context), *word(&out.buf) = uintptr(e.Context), uintptr(e.Buffer)
		out.flags, out.len, out.olen, out.data, out.tag = C.uint64_t(e.Flags), C.size_t(e.Length), C.size_t(e.Dropped), C.uint64_t(e.Data), C.uint64_t(e.Tag)
		out.err, out.prov_errno = C.int(code), C.int(code)
		if code == fi.ENOMSG {
			C.uetnic_rest(cq.board) // a probe that spins is an empty poll too
		} else if text = e.Err.Error(); code != fi.ECANCELED {
			note(1, text)
		}
		var room []byte
		if cq.version >= version15 {
			room, _ = array[byte](*word(&out.err_data), uint64(out.err_data_size))
		}
		size := putText(room, text)
		if room == nil { // the size is then 0, so an entry that is used again offers no room
			putText(unsafe.Slice((*byte)(unsafe.Pointer(cq.text)), C.UETNIC_ERR_DATA), text)
			*word(&out.err_data) = *word(&cq.text)
		}
		if cq.version >= version15 {
			out.err_data_size = C.size_t(size)
		}
		return nil
	}), 1)
}

// A counter is an engine.Counter, and what the program last read of it.
type counter struct {
	*engine.Counter
	last atomic.Uint64
}

//export uetnicCounterOpen
func uetnicCounterOpen(domain *C.struct_object, attr *C.struct_fi_cntr_attr, out *uintptr, context uintptr) int {
	return call("fi_cntr_open", func() error {
		attr := orZero(attr)
		if err := checkWait(attr.wait_obj, attr.flags); err != nil {
			return err
		}
		if attr.events != C.FI_CNTR_EVENTS_COMP {
			return fi.EINVAL.Errorf("a counter counts only FI_CNTR_EVENTS_COMP")
		}
		o := newObject()
		o.board = domain.board
		publish(o, C.FI_CLASS_CNTR, &counter{Counter: valueOf[engine.Domain](domain).OpenCounter()}, context, out)
		return nil
	})
}

//export uetnicCounterRead
func uetnicCounterRead(o *C.struct_object) (n uint64) {
	call("fi_cntr_read", func() error {
		c := valueOf[counter](o)
		if n = c.Read(engine.Succeeded); c.last.Swap(n) == n {
			C.uetnic_rest(o.board)
		}
		return nil
	})
	return n
}

//export uetnicCounterReadError
func uetnicCounterReadError(o *C.struct_object) (n uint64) {
	call("fi_cntr_readerr", func() error { n = valueOf[counter](o).Read(engine.Failed); return nil })
	return n
}

//export uetnicCounterAdd
func uetnicCounterAdd(o *C.struct_object, n uint64) int {
	return call("fi_cntr_add", func() error { return valueOf[counter](o).Add(engine.Succeeded, n) })
}

//export uetnicCounterAddError
func uetnicCounterAddError(o *C.struct_object, n uint64) int {
	return call("fi_cntr_adderr", func() error { return valueOf[counter](o).Add(engine.Failed, n) })
}

//export uetnicCounterSet
func uetnicCounterSet(o *C.struct_object, n uint64) int {
	return call("fi_cntr_set", func() error { return valueOf[counter](o).Set(engine.Succeeded, n) })
}

//export uetnicCounterSetError
func uetnicCounterSetError(o *C.struct_object, n uint64) int {
	return call("fi_cntr_seterr", func() error { return valueOf[counter](o).Set(engine.Failed, n) })
}

//export uetnicCounterWait
func uetnicCounterWait(o *C.struct_object, threshold uint64, ms int32) int {
	return call("fi_cntr_wait", func() error { return valueOf[counter](o).Wait(threshold, timeout(ms)) })
}

//export uetnicEQOpen
func uetnicEQOpen(_ *C.struct_object, attr *C.struct_fi_eq_attr, out *uintptr, context uintptr) int {
	return call("fi_eq_open", func() error {
		if err := checkWait(attr.wait_obj, attr.flags&^fi.Write); err != nil {
			return err
		}
		publish(newObject(), C.FI_CLASS_EQ, &engine.Events{}, context, out)
		return nil
	})
}

//export uetnicEQWait
func uetnicEQWait(eq *C.struct_object, kind *uint32, buf uintptr, size uint64, ms int32, flags uint64) int {
	var n int
	result := call("fi_eq_read", func() error {
		room, _ := array[byte](buf, size)
		found, length, err := valueOf[engine.Events](eq).Read(room, flags&fi.Peek != 0, timeout(ms))
		if n = length; err == nil && kind != nil {
			*kind = found
		}
		return err
	})
	return cmp.Or(result, n)
}

//export uetnicEQRead
func uetnicEQRead(eq *C.struct_object, kind *uint32, buf uintptr, size, flags uint64) int {
	return uetnicEQWait(eq, kind, buf, size, 0, flags)
}

//export uetnicEQReadError
func uetnicEQReadError() int { return -int(fi.EAGAIN) }

//export uetnicEQWrite
func uetnicEQWrite(eq *C.struct_object, kind uint32, buf uintptr, size, _ uint64) int {
	return cmp.Or(call("fi_eq_write", func() error {
		data, ok := array[byte](buf, size)
		if !ok {
			return errBuffer(buf, size)
		}
		return valueOf[engine.Events](eq).Write(kind, data)
	}), int(size))
}
