//go:build provider

package main

// #include "provider.h"
import "C"

import (
	"unsafe"

	"github.com/uetnic/uetnic/host/provider/internal/engine"
	"github.com/uetnic/uetnic/host/provider/internal/fi"
)

// The packages without cgo must agree with the headers. Each of these compiles only if its length is 0.
//
//nolint:dupl // lists of one shape
var (
	_ [0]bool = [fi.Msg ^ C.FI_MSG | (fi.RMA ^ C.FI_RMA) | (fi.Tagged ^ C.FI_TAGGED) | (fi.Atomic ^ C.FI_ATOMIC) |
		(fi.Read ^ C.FI_READ) | (fi.Write ^ C.FI_WRITE) | (fi.Recv ^ C.FI_RECV) | (fi.Send ^ C.FI_SEND) |
		(fi.RemoteRead ^ C.FI_REMOTE_READ) | (fi.RemoteWrite ^ C.FI_REMOTE_WRITE) | (fi.MultiRecv ^ C.FI_MULTI_RECV) |
		(fi.RemoteCQData ^ C.FI_REMOTE_CQ_DATA) | (fi.More ^ C.FI_MORE) | (fi.Peek ^ C.FI_PEEK) | (fi.Fence ^ C.FI_FENCE) |
		(fi.Completion ^ C.FI_COMPLETION) | (fi.Inject ^ C.FI_INJECT) | (fi.InjectComplete ^ C.FI_INJECT_COMPLETE) |
		(fi.TransmitComplete ^ C.FI_TRANSMIT_COMPLETE) | (fi.DeliveryComplete ^ C.FI_DELIVERY_COMPLETE) |
		(fi.MatchComplete ^ C.FI_MATCH_COMPLETE) | (fi.LocalComm ^ C.FI_LOCAL_COMM) | (fi.RemoteComm ^ C.FI_REMOTE_COMM) |
		(fi.Source ^ C.FI_SOURCE) | (fi.DirectedRecv ^ C.FI_DIRECTED_RECV) | (fi.Discard ^ C.FI_DISCARD) | (fi.Claim ^ C.FI_CLAIM) |
		(fi.SelectiveCompletion ^ C.FI_SELECTIVE_COMPLETION) | (fi.NoAddress ^ C.FI_ADDR_UNSPEC)]bool{}

	_ [0]bool = [fi.OrderSends ^ C.FI_ORDER_SAS | (fi.OrderMemory ^ (C.FI_ORDER_RAR | C.FI_ORDER_RAW | C.FI_ORDER_WAR | C.FI_ORDER_WAW)) |
		(fi.OrderRMA ^ (C.FI_ORDER_RMA_RAR | C.FI_ORDER_RMA_RAW | C.FI_ORDER_RMA_WAR | C.FI_ORDER_RMA_WAW)) |
		(fi.OrderAtomics ^ (C.FI_ORDER_ATOMIC_RAR | C.FI_ORDER_ATOMIC_RAW | C.FI_ORDER_ATOMIC_WAR | C.FI_ORDER_ATOMIC_WAW)) |
		(fi.MRAllocated ^ C.FI_MR_ALLOCATED) | (fi.MRProvKey ^ C.FI_MR_PROV_KEY) | (fi.MRBasic ^ C.FI_MR_BASIC) | (fi.MRScalable ^ C.FI_MR_SCALABLE)]bool{}

	_ [0]bool = [fi.EIO ^ C.FI_EIO | (fi.EAGAIN ^ C.FI_EAGAIN) | (fi.EACCES ^ C.FI_EACCES) | (fi.EFAULT ^ C.FI_EFAULT) | (fi.EBUSY ^ C.FI_EBUSY) |
		(fi.ENODEV ^ C.FI_ENODEV) | (fi.EINVAL ^ C.FI_EINVAL) | (fi.ENOSPC ^ C.FI_ENOSPC) | (fi.ENOSYS ^ C.FI_ENOSYS) | (fi.ENOMSG ^ C.FI_ENOMSG) |
		(fi.ENODATA ^ C.FI_ENODATA) | (fi.EMSGSIZE ^ C.FI_EMSGSIZE) | (fi.ENOPROTOOPT ^ C.FI_ENOPROTOOPT) | (fi.EOPNOTSUPP ^ C.FI_EOPNOTSUPP) |
		(fi.ECONNRESET ^ C.FI_ECONNRESET) | (fi.ETIMEDOUT ^ C.FI_ETIMEDOUT) | (fi.EHOSTUNREACH ^ C.FI_EHOSTUNREACH) |
		(fi.EREMOTEIO ^ C.FI_EREMOTEIO) | (fi.ECANCELED ^ C.FI_ECANCELED) | (fi.EKEYREJECTED ^ C.FI_EKEYREJECTED) |
		(fi.ETOOSMALL ^ C.FI_ETOOSMALL) | (fi.EOPBADSTATE ^ C.FI_EOPBADSTATE) | (fi.EAVAIL ^ C.FI_EAVAIL) | (fi.EBADFLAGS ^ C.FI_EBADFLAGS) |
		(fi.EDOMAIN ^ C.FI_EDOMAIN) | (fi.ENOCQ ^ C.FI_ENOCQ) | (fi.ETRUNC ^ C.FI_ETRUNC) | (fi.ENOAV ^ C.FI_ENOAV)]bool{}

	_ [0]bool = [unsafe.Offsetof(engine.Board{}.Readers) ^ unsafe.Offsetof(C.struct_board{}.readers) |
		(unsafe.Offsetof(engine.Board{}.Count) ^ unsafe.Offsetof(C.struct_board{}.count)) |
		(unsafe.Offsetof(engine.Board{}.Empties) ^ unsafe.Offsetof(C.struct_board{}.empties)) |
		(unsafe.Offsetof(engine.Board{}.Nap) ^ unsafe.Offsetof(C.struct_board{}.nap)) |
		(unsafe.Offsetof(engine.Board{}.Watches) ^ unsafe.Offsetof(C.struct_board{}.watches)) |
		(C.sizeof_struct_fi_cq_tagged_entry ^ 6*8)]bool{}
)
