//go:build provider

package main

// #include "provider.h"
import "C"

import (
	"github.com/uetnic/uetnic/host/provider/internal/engine"
	"github.com/uetnic/uetnic/host/provider/internal/fi"
)

const (
	send, receive             = fi.Msg | fi.Send, fi.Msg | fi.Recv
	taggedSend, taggedReceive = fi.Tagged | fi.Send, fi.Tagged | fi.Recv
)

func postMessage(name string, ep *C.struct_object, kind uint64, m *C.struct_fi_msg, flags uint64) (result int) {
	defer guard(&result)
	return post(name, ep, vector(*word(&m.msg_iov), uint64(m.iov_count)), &engine.Request{
		Kind: kind, Style: engine.Explicit, Flags: flags, Peer: uint64(m.addr), Context: uint64(*word(&m.context)), Data: uint64(m.data),
	})
}

func postTagged(name string, ep *C.struct_object, kind uint64, m *C.struct_fi_msg_tagged, flags uint64) (result int) {
	defer guard(&result)
	return post(name, ep, vector(*word(&m.msg_iov), uint64(m.iov_count)), &engine.Request{
		Kind: kind, Style: engine.Explicit, Flags: flags, Peer: uint64(m.addr), Context: uint64(*word(&m.context)), Data: uint64(m.data),
		Tag: uint64(m.tag), Ignore: uint64(m.ignore),
	})
}

//export uetnicRecv
func uetnicRecv(ep *C.struct_object, buf uintptr, size uint64, _ uintptr, peer, context uint64) int {
	return post("fi_recv", ep, one(buf, size), &engine.Request{Kind: receive, Peer: peer, Context: context})
}

//export uetnicRecvV
func uetnicRecvV(ep *C.struct_object, iov, _ uintptr, count, peer, context uint64) int {
	return post("fi_recvv", ep, vector(iov, count), &engine.Request{Kind: receive, Peer: peer, Context: context})
}

//export uetnicRecvMsg
func uetnicRecvMsg(ep *C.struct_object, m *C.struct_fi_msg, flags uint64) int {
	return postMessage("fi_recvmsg", ep, receive, m, flags)
}

//export uetnicSend
func uetnicSend(ep *C.struct_object, buf uintptr, size uint64, _ uintptr, peer, context uint64) int {
	return post("fi_send", ep, one(buf, size), &engine.Request{Kind: send, Peer: peer, Context: context})
}

//export uetnicSendV
func uetnicSendV(ep *C.struct_object, iov, _ uintptr, count, peer, context uint64) int {
	return post("fi_sendv", ep, vector(iov, count), &engine.Request{Kind: send, Peer: peer, Context: context})
}

//export uetnicSendMsg
func uetnicSendMsg(ep *C.struct_object, m *C.struct_fi_msg, flags uint64) int {
	return postMessage("fi_sendmsg", ep, send, m, flags)
}

//export uetnicSendData
func uetnicSendData(ep *C.struct_object, buf uintptr, size uint64, _ uintptr, data, peer, context uint64) int {
	return post("fi_senddata", ep, one(buf, size), &engine.Request{Kind: send, Flags: fi.RemoteCQData, Data: data, Peer: peer, Context: context})
}

//export uetnicInject
func uetnicInject(ep *C.struct_object, buf uintptr, size, peer uint64) int {
	return post("fi_inject", ep, one(buf, size), &engine.Request{Kind: send, Style: engine.Injected, Peer: peer})
}

//export uetnicInjectData
func uetnicInjectData(ep *C.struct_object, buf uintptr, size, data, peer uint64) int {
	return post("fi_injectdata", ep, one(buf, size), &engine.Request{Kind: send, Style: engine.Injected, Flags: fi.RemoteCQData, Data: data, Peer: peer})
}

//export uetnicTRecv
func uetnicTRecv(ep *C.struct_object, buf uintptr, size uint64, _ uintptr, peer, tag, ignore, context uint64) int {
	return post("fi_trecv", ep, one(buf, size), &engine.Request{Kind: taggedReceive, Peer: peer, Tag: tag, Ignore: ignore, Context: context})
}

//export uetnicTRecvV
func uetnicTRecvV(ep *C.struct_object, iov, _ uintptr, count, peer, tag, ignore, context uint64) int {
	return post("fi_trecvv", ep, vector(iov, count), &engine.Request{Kind: taggedReceive, Peer: peer, Tag: tag, Ignore: ignore, Context: context})
}

//export uetnicTRecvMsg
func uetnicTRecvMsg(ep *C.struct_object, m *C.struct_fi_msg_tagged, flags uint64) int {
	return postTagged("fi_trecvmsg", ep, taggedReceive, m, flags)
}

//export uetnicTSend
func uetnicTSend(ep *C.struct_object, buf uintptr, size uint64, _ uintptr, peer, tag, context uint64) int {
	return post("fi_tsend", ep, one(buf, size), &engine.Request{Kind: taggedSend, Peer: peer, Tag: tag, Context: context})
}

//export uetnicTSendV
func uetnicTSendV(ep *C.struct_object, iov, _ uintptr, count, peer, tag, context uint64) int {
	return post("fi_tsendv", ep, vector(iov, count), &engine.Request{Kind: taggedSend, Peer: peer, Tag: tag, Context: context})
}

//export uetnicTSendMsg
func uetnicTSendMsg(ep *C.struct_object, m *C.struct_fi_msg_tagged, flags uint64) int {
	return postTagged("fi_tsendmsg", ep, taggedSend, m, flags)
}

//export uetnicTSendData
func uetnicTSendData(ep *C.struct_object, buf uintptr, size uint64, _ uintptr, data, peer, tag, context uint64) int {
	return post("fi_tsenddata", ep, one(buf, size), &engine.Request{Kind: taggedSend, Flags: fi.RemoteCQData, Data: data, Peer: peer, Tag: tag, Context: context})
}

//export uetnicTInject
func uetnicTInject(ep *C.struct_object, buf uintptr, size, peer, tag uint64) int {
	return post("fi_tinject", ep, one(buf, size), &engine.Request{Kind: taggedSend, Style: engine.Injected, Peer: peer, Tag: tag})
}

//export uetnicTInjectData
func uetnicTInjectData(ep *C.struct_object, buf uintptr, size, data, peer, tag uint64) int {
	return post("fi_tinjectdata", ep, one(buf, size), &engine.Request{Kind: taggedSend, Style: engine.Injected, Flags: fi.RemoteCQData, Data: data, Peer: peer, Tag: tag})
}
