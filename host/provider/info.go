//go:build provider

package main

// #include "provider.h"
import "C"

import (
	"cmp"
	"errors"
	"strings"
	"unsafe"

	"github.com/uetnic/uetnic/host/provider/internal/engine"
	"github.com/uetnic/uetnic/host/provider/internal/fi"
	"github.com/uetnic/uetnic/host/uet"
)

const (
	protocol   = C.FI_PROV_SPECIFIC | 'U'<<16 | 'E'<<8 | 'T'
	tagFormat  = 0xaaaaaaaaaaaaaaaa // 64 bits, to be divided in any way
	domainCaps = fi.LocalComm | fi.RemoteComm

	// From this version of the API on, mr_mode is bits, and an error entry has err_data_size.
	version15 = 1<<16 | 5
)

// attributes are an fi_info with all its parts. Those that hints leave out are zero.
type attributes struct {
	info   *C.struct_fi_info
	tx     *C.struct_fi_tx_attr
	rx     *C.struct_fi_rx_attr
	ep     *C.struct_fi_ep_attr
	domain *C.struct_fi_domain_attr
	fabric *C.struct_fi_fabric_attr
}

func orZero[T any](p *T) *T { return cmp.Or(p, new(T)) }

func attributesOf(info *C.struct_fi_info) attributes {
	info = orZero(info)
	return attributes{info, orZero(info.tx_attr), orZero(info.rx_attr), orZero(info.ep_attr), orZero(info.domain_attr), orZero(info.fabric_attr)}
}

// A limit is an attribute that is always the same, and of which hints may ask no more.
type limit struct {
	name  string
	field *C.size_t
	value C.size_t
}

func (a attributes) limits() []limit {
	const (
		many = 1 << 16
		// Of the default core: one endpoint has the regions, and large sends may hold half of those.
		endpoints, regions = 15, 512
	)
	return []limit{
		{"inject_size", &a.tx.inject_size, fi.InjectSize},
		{"iov_limit", &a.tx.iov_limit, fi.IOVLimit},
		{"iov_limit", &a.rx.iov_limit, fi.IOVLimit},
		{"rma_iov_limit", &a.tx.rma_iov_limit, 1},
		{"max_msg_size", &a.ep.max_msg_size, uet.MaxMessage},
		{"max_order_raw_size", &a.ep.max_order_raw_size, uet.MaxMessage},
		{"max_order_war_size", &a.ep.max_order_war_size, uet.MaxMessage},
		{"max_order_waw_size", &a.ep.max_order_waw_size, uet.MaxMessage},
		{"tx_ctx_cnt", &a.ep.tx_ctx_cnt, 1},
		{"rx_ctx_cnt", &a.ep.rx_ctx_cnt, 1},
		{"mr_key_size", &a.domain.mr_key_size, 8},
		{"cq_data_size", &a.domain.cq_data_size, fi.CQDataSize},
		{"cq_cnt", &a.domain.cq_cnt, many},
		{"cntr_cnt", &a.domain.cntr_cnt, many},
		{"ep_cnt", &a.domain.ep_cnt, endpoints},
		{"tx_ctx_cnt", &a.domain.tx_ctx_cnt, endpoints},
		{"rx_ctx_cnt", &a.domain.rx_ctx_cnt, endpoints},
		{"max_ep_tx_ctx", &a.domain.max_ep_tx_ctx, 1},
		{"max_ep_rx_ctx", &a.domain.max_ep_rx_ctx, 1},
		{"max_ep_stx_ctx", &a.domain.max_ep_stx_ctx, 0},
		{"max_ep_srx_ctx", &a.domain.max_ep_srx_ctx, 0},
		{"mr_iov_limit", &a.domain.mr_iov_limit, 1},
		{"mr_cnt", &a.domain.mr_cnt, regions},
		{"max_err_data", &a.domain.max_err_data, C.UETNIC_ERR_DATA},
	}
}

// terms checks hints, or an fi_info with which something is opened, and returns what the provider gives for them.
func terms(version uint32, info *C.struct_fi_info) (fi.Terms, error) {
	a := attributesOf(info)
	for _, l := range a.limits() {
		if *l.field > l.value {
			return fi.Terms{}, fi.ENODATA.Errorf("its %s is %d, not %d", l.name, l.value, *l.field)
		}
	}
	usual := func(class C.uint32_t) bool { return class == C.FI_TC_UNSPEC || class == C.FI_TC_BEST_EFFORT }
	switch {
	case a.ep._type != C.FI_EP_UNSPEC && a.ep._type != C.FI_EP_RDM:
		return fi.Terms{}, fi.ENODATA.Errorf("its endpoints are FI_EP_RDM")
	case a.ep.protocol != C.FI_PROTO_UNSPEC && a.ep.protocol != protocol, a.info.addr_format != C.FI_FORMAT_UNSPEC:
		return fi.Terms{}, fi.ENODATA.Errorf("it has a protocol and an address format of its own")
	case a.tx.comp_order|a.rx.comp_order != 0:
		return fi.Terms{}, fi.ENODATA.Errorf("its completions come in any order")
	case a.domain.caps&^domainCaps != 0:
		return fi.Terms{}, fi.ENODATA.Errorf("its domains lack the capabilities %#x", a.domain.caps&^domainCaps)
	case max(a.domain.auth_key_size, a.ep.auth_key_size) > fi.AuthKeySize:
		return fi.Terms{}, fi.ENODATA.Errorf("an auth_key must be a uint32_t, and cannot be in the address vector")
	case !usual(a.tx.tclass) || !usual(a.domain.tclass):
		return fi.Terms{}, fi.ENODATA.Errorf("it has one traffic class")
	}
	hints := fi.NoHints
	if info != nil {
		hints = fi.Terms{
			Caps: uint64(a.info.caps | a.tx.caps | a.rx.caps), Order: uint64(a.tx.msg_order | a.rx.msg_order), MRMode: int(a.domain.mr_mode),
			TxFlags: uint64(a.tx.op_flags), RxFlags: uint64(a.rx.op_flags),
			TxSize: uint64(a.tx.size), RxSize: uint64(a.rx.size), Buffered: uint64(a.rx.total_buffered_recv),
		}
	}
	if a.info.domain_attr == nil {
		hints.MRMode = fi.NoHints.MRMode
	}
	if version < version15 && hints.MRMode != fi.MRBasic {
		hints.MRMode = fi.MRScalable
	}
	return fi.Offer(hints)
}

//export uetnicGetInfo
func uetnicGetInfo(version uint32, node, service uintptr, _ uint64, hints *C.struct_fi_info, out *uintptr) int {
	return call("fi_getinfo", func() error {
		err := fi.ENODATA.Errorf("it resolves no node or service: exchange what fi_getname gives")
		if node|service == 0 {
			err = getInfo(version, hints, out)
		}
		if err != nil {
			note(0, "not listed: "+err.Error())
			return fi.ENODATA
		}
		return nil
	})
}

func getInfo(version uint32, hints *C.struct_fi_info, out *uintptr) error {
	t, err := terms(version, hints)
	if err != nil {
		return err
	}
	h := attributesOf(hints)
	if h.info.src_addr != nil || h.info.dest_addr != nil && h.info.dest_addrlen != fi.AddressSize {
		return errors.New("it takes no src_addr, and only a dest_addr that fi_getname gave")
	}
	domain, fabric := C.GoString(h.domain.name), C.GoString(h.fabric.name)
	plane, err := engine.Plane(getenv, cmp.Or(domain, fabric))
	// Without a card it is listed only for a program that asks for it by name, which then learns from fi_domain what is missing.
	named := strings.Contains(strings.ToLower(C.GoString(h.fabric.prov_name)+","+getenv("FI_PROVIDER")), C.UETNIC_NAME)
	if err != nil && (!named || errors.Is(err, fi.ENODATA)) {
		return err
	}
	if fabric != "" && fabric != engine.Name(plane) {
		return errors.New("that domain is not in that fabric")
	}
	info := C.fi_dupinfo(nil)
	if info == nil {
		return errors.New("there is no memory")
	}
	attributesOf(info).fill(t, h, engine.Name(plane))
	*out = uintptr(unsafe.Pointer(info))
	return nil
}

// fill describes the provider in a, which is zero.
func (a attributes) fill(t fi.Terms, hints attributes, name string) {
	for _, l := range a.limits() {
		*l.field = l.value
	}
	a.info.caps, a.tx.caps, a.rx.caps, a.domain.caps = C.uint64_t(t.Caps), C.uint64_t(t.TxCaps()), C.uint64_t(t.RxCaps()), domainCaps
	a.tx.msg_order, a.tx.op_flags, a.tx.size = C.uint64_t(t.Order), C.uint64_t(t.TxFlags), C.size_t(t.TxSize)
	a.rx.msg_order, a.rx.op_flags, a.rx.size = C.uint64_t(t.Order), C.uint64_t(t.RxFlags), C.size_t(t.RxSize)
	a.rx.total_buffered_recv = C.size_t(t.Buffered)
	a.ep._type, a.ep.protocol, a.ep.protocol_version, a.ep.mem_tag_format = C.FI_EP_RDM, protocol, 1, tagFormat
	if t.Order == fi.OrderSends {
		a.ep.max_order_raw_size, a.ep.max_order_war_size, a.ep.max_order_waw_size = 0, 0, 0
	}

	// It can do the most of each, but programs expect to get what they asked for.
	d, want := a.domain, hints.domain
	d.threading, d.av_type = cmp.Or(want.threading, C.FI_THREAD_SAFE), cmp.Or(want.av_type, C.FI_AV_TABLE)
	d.control_progress, d.data_progress = cmp.Or(want.control_progress, C.FI_PROGRESS_AUTO), cmp.Or(want.data_progress, C.FI_PROGRESS_AUTO)
	d.resource_mgmt, d.mr_mode = cmp.Or(want.resource_mgmt, C.FI_RM_ENABLED), C.int(t.MRMode)
	d.name, a.fabric.name = C.CString(name), C.CString(name)

	if key := bytesOf(want.auth_key, want.auth_key_size); len(key) > 0 {
		d.auth_key, d.auth_key_size = (*C.uint8_t)(C.CBytes(key)), C.size_t(len(key))
	}
	if key := bytesOf(hints.ep.auth_key, hints.ep.auth_key_size); len(key) > 0 {
		a.ep.auth_key, a.ep.auth_key_size = (*C.uint8_t)(C.CBytes(key)), C.size_t(len(key))
	}
	if hints.info.dest_addr != nil {
		a.info.dest_addr, a.info.dest_addrlen = C.CBytes(unsafe.Slice((*byte)(hints.info.dest_addr), fi.AddressSize)), fi.AddressSize
	}
}
