//go:build provider

package main

// #include "provider.h"
import "C"

import (
	"cmp"
	"runtime/debug"

	"github.com/uetnic/uetnic/host/provider/internal/engine"
	"github.com/uetnic/uetnic/host/provider/internal/fi"
)

// An atomicCall is what the ten calls that post an atomic have in common.
type atomicCall struct {
	engine.AtomicRequest
	operands, compares, results memory
}

func newAtomic(class engine.Class, peer, offset, key uint64, typ, op uint32, context uint64) atomicCall {
	r := engine.Request{Peer: peer, Offset: offset, Key: key, Context: context}
	return atomicCall{AtomicRequest: engine.AtomicRequest{Request: r, Class: class, Op: op, Type: typ}}
}

func (a *atomicCall) post(name string, ep *C.struct_object) (result int) {
	defer guard(&result)
	debug.SetPanicOnFault(true)
	e := valueOf[engine.Endpoint](ep)
	size, err := e.Domain().QueryAtomic(a.Class, a.Op, a.Type)
	if err != nil {
		return answer(name, err)
	}
	counted := a.results
	if engine.TakesOperands(a.Op) {
		counted, err = a.operands, a.operands.fill(&a.List, uint64(size))
	}
	count, uncounted := counted.total()
	a.Elements = int(count)
	if err := cmp.Or(err, uncounted, a.compares.fill(&a.Compares, uint64(size)), a.results.fill(&a.Results, uint64(size))); err != nil {
		return answer(name, err)
	}
	return answer(name, e.Atomic(&a.AtomicRequest))
}

func postAtomic(name string, ep *C.struct_object, class engine.Class, m *C.struct_fi_msg_atomic, compares, results memory, flags uint64) (result int) {
	defer guard(&result)
	a := newAtomic(class, uint64(m.addr), 0, 0, m.datatype, m.op, uint64(*word(&m.context)))
	a.Style, a.Flags, a.compares, a.results = engine.Explicit, flags, compares, results
	local := results
	if a.operands = vector(*word(&m.msg_iov), uint64(m.iov_count)); engine.TakesOperands(a.Op) {
		local = a.operands
	}
	if err := aim(&a.Request, local, *word(&m.rma_iov), uint64(m.rma_iov_count)); err != nil {
		return answer(name, err)
	}
	return a.post(name, ep)
}

//export uetnicAtomic
func uetnicAtomic(ep *C.struct_object, buf uintptr, count uint64, _ uintptr, peer, offset, key uint64, typ, op uint32, context uint64) int {
	a := newAtomic(engine.Base, peer, offset, key, typ, op, context)
	a.operands = one(buf, count)
	return a.post("fi_atomic", ep)
}

//export uetnicAtomicV
func uetnicAtomicV(ep *C.struct_object, iov, desc uintptr, count, peer, offset, key uint64, typ, op uint32, context uint64) int {
	a := newAtomic(engine.Base, peer, offset, key, typ, op, context)
	a.operands = vector(iov, count)
	return a.post("fi_atomicv", ep)
}

//export uetnicAtomicMsg
func uetnicAtomicMsg(ep *C.struct_object, m *C.struct_fi_msg_atomic, flags uint64) int {
	return postAtomic("fi_atomicmsg", ep, engine.Base, m, memory{}, memory{}, flags)
}

//export uetnicInjectAtomic
func uetnicInjectAtomic(ep *C.struct_object, buf uintptr, count, peer, offset, key uint64, typ, op uint32) int {
	a := newAtomic(engine.Base, peer, offset, key, typ, op, 0)
	a.Style, a.operands = engine.Injected, one(buf, count)
	return a.post("fi_inject_atomic", ep)
}

//export uetnicFetch
func uetnicFetch(ep *C.struct_object, buf uintptr, count uint64, desc, result, resultDesc uintptr, peer, offset, key uint64, typ, op uint32, context uint64) int {
	a := newAtomic(engine.Fetching, peer, offset, key, typ, op, context)
	a.operands, a.results = one(buf, count), one(result, count)
	return a.post("fi_fetch_atomic", ep)
}

//export uetnicFetchV
func uetnicFetchV(ep *C.struct_object, iov, desc uintptr, count uint64, results, resultDesc uintptr, resultCount, peer, offset, key uint64, typ, op uint32, context uint64) int {
	a := newAtomic(engine.Fetching, peer, offset, key, typ, op, context)
	a.operands, a.results = vector(iov, count), vector(results, resultCount)
	return a.post("fi_fetch_atomicv", ep)
}

//export uetnicFetchMsg
func uetnicFetchMsg(ep *C.struct_object, m *C.struct_fi_msg_atomic, results, resultDesc uintptr, resultCount, flags uint64) int {
	return postAtomic("fi_fetch_atomicmsg", ep, engine.Fetching, m, memory{}, vector(results, resultCount), flags)
}

//export uetnicCompare
func uetnicCompare(ep *C.struct_object, buf uintptr, count uint64, desc, compare, compareDesc, result, resultDesc uintptr, peer, offset, key uint64, typ, op uint32, context uint64) int {
	a := newAtomic(engine.Comparing, peer, offset, key, typ, op, context)
	a.operands, a.compares, a.results = one(buf, count), one(compare, count), one(result, count)
	return a.post("fi_compare_atomic", ep)
}

//export uetnicCompareV
func uetnicCompareV(ep *C.struct_object, iov, desc uintptr, count uint64, compares, compareDesc uintptr, compareCount uint64,
	results, resultDesc uintptr, resultCount, peer, offset, key uint64, typ, op uint32, context uint64,
) int {
	a := newAtomic(engine.Comparing, peer, offset, key, typ, op, context)
	a.operands, a.compares, a.results = vector(iov, count), vector(compares, compareCount), vector(results, resultCount)
	return a.post("fi_compare_atomicv", ep)
}

//export uetnicCompareMsg
func uetnicCompareMsg(ep *C.struct_object, m *C.struct_fi_msg_atomic, compares, compareDesc uintptr, compareCount uint64, results, resultDesc uintptr, resultCount, flags uint64) int {
	return postAtomic("fi_compare_atomicmsg", ep, engine.Comparing, m, vector(compares, compareCount), vector(results, resultCount), flags)
}

// query answers without a word, since programs ask about every pair.
func query(d *engine.Domain, class engine.Class, typ, op uint32, count, size *C.size_t) error {
	bytes, err := d.QueryAtomic(class, op, typ)
	if err != nil {
		return fi.EOPNOTSUPP
	}
	*orZero(count), *orZero(size) = fi.AtomicCount, C.size_t(bytes)
	return nil
}

func valid(ep *C.struct_object, class engine.Class, typ, op uint32, count *C.size_t) int {
	return call("fi_atomicvalid", func() error { return query(valueOf[engine.Endpoint](ep).Domain(), class, typ, op, count, nil) })
}

//export uetnicAtomicValid
func uetnicAtomicValid(ep *C.struct_object, typ, op uint32, count *C.size_t) int {
	return valid(ep, engine.Base, typ, op, count)
}

//export uetnicFetchValid
func uetnicFetchValid(ep *C.struct_object, typ, op uint32, count *C.size_t) int {
	return valid(ep, engine.Fetching, typ, op, count)
}

//export uetnicCompareValid
func uetnicCompareValid(ep *C.struct_object, typ, op uint32, count *C.size_t) int {
	return valid(ep, engine.Comparing, typ, op, count)
}

//export uetnicQueryAtomic
func uetnicQueryAtomic(domain *C.struct_object, typ, op uint32, attr *C.struct_fi_atomic_attr, flags uint64) int {
	return call("fi_query_atomic", func() error {
		class, known := map[uint64]engine.Class{0: engine.Base, C.FI_FETCH_ATOMIC: engine.Fetching, C.FI_COMPARE_ATOMIC: engine.Comparing}[flags]
		if !known {
			return fi.EOPNOTSUPP
		}
		attr := orZero(attr)
		return query(valueOf[engine.Domain](domain), class, typ, op, &attr.count, &attr.size)
	})
}
