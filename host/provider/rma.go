//go:build provider

package main

// #include "provider.h"
import "C"

import (
	"github.com/uetnic/uetnic/host/provider/internal/engine"
	"github.com/uetnic/uetnic/host/provider/internal/fi"
)

const read, write = fi.RMA | fi.Read, fi.RMA | fi.Write

func postRMA(name string, ep *C.struct_object, kind uint64, m *C.struct_fi_msg_rma, flags uint64) (result int) {
	defer guard(&result)
	r := engine.Request{Kind: kind, Style: engine.Explicit, Flags: flags, Peer: uint64(m.addr), Context: uint64(*word(&m.context)), Data: uint64(m.data)}
	local := vector(*word(&m.msg_iov), uint64(m.iov_count))
	if err := aim(&r, local, *word(&m.rma_iov), uint64(m.rma_iov_count)); err != nil {
		return answer(name, err)
	}
	return post(name, ep, local, &r)
}

//export uetnicRead
func uetnicRead(ep *C.struct_object, buf uintptr, size uint64, _ uintptr, peer, offset, key, context uint64) int {
	return post("fi_read", ep, one(buf, size), &engine.Request{Kind: read, Peer: peer, Offset: offset, Key: key, Context: context})
}

//export uetnicReadV
func uetnicReadV(ep *C.struct_object, iov, _ uintptr, count, peer, offset, key, context uint64) int {
	return post("fi_readv", ep, vector(iov, count), &engine.Request{Kind: read, Peer: peer, Offset: offset, Key: key, Context: context})
}

//export uetnicReadMsg
func uetnicReadMsg(ep *C.struct_object, m *C.struct_fi_msg_rma, flags uint64) int {
	return postRMA("fi_readmsg", ep, read, m, flags)
}

//export uetnicWrite
func uetnicWrite(ep *C.struct_object, buf uintptr, size uint64, _ uintptr, peer, offset, key, context uint64) int {
	return post("fi_write", ep, one(buf, size), &engine.Request{Kind: write, Peer: peer, Offset: offset, Key: key, Context: context})
}

//export uetnicWriteV
func uetnicWriteV(ep *C.struct_object, iov, _ uintptr, count, peer, offset, key, context uint64) int {
	return post("fi_writev", ep, vector(iov, count), &engine.Request{Kind: write, Peer: peer, Offset: offset, Key: key, Context: context})
}

//export uetnicWriteMsg
func uetnicWriteMsg(ep *C.struct_object, m *C.struct_fi_msg_rma, flags uint64) int {
	return postRMA("fi_writemsg", ep, write, m, flags)
}

//export uetnicWriteData
func uetnicWriteData(ep *C.struct_object, buf uintptr, size uint64, _ uintptr, data, peer, offset, key, context uint64) int {
	return post("fi_writedata", ep, one(buf, size), &engine.Request{
		Kind: write, Flags: fi.RemoteCQData, Data: data, Peer: peer, Offset: offset, Key: key, Context: context,
	})
}

//export uetnicInjectWrite
func uetnicInjectWrite(ep *C.struct_object, buf uintptr, size, peer, offset, key uint64) int {
	return post("fi_inject_write", ep, one(buf, size), &engine.Request{Kind: write, Style: engine.Injected, Peer: peer, Offset: offset, Key: key})
}

//export uetnicInjectWriteData
func uetnicInjectWriteData(ep *C.struct_object, buf uintptr, size, data, peer, offset, key uint64) int {
	return post("fi_inject_writedata", ep, one(buf, size), &engine.Request{
		Kind: write, Style: engine.Injected, Flags: fi.RemoteCQData, Data: data, Peer: peer, Offset: offset, Key: key,
	})
}
