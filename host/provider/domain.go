//go:build provider

package main

// #include "provider.h"
import "C"

import (
	"cmp"
	"errors"
	"unsafe"

	"github.com/uetnic/uetnic/host/provider/internal/engine"
	"github.com/uetnic/uetnic/host/provider/internal/fi"
)

// A fabric holds nothing, so it may be closed at any time.
type fabric struct{}

//export uetnicFabric
func uetnicFabric(attr *C.struct_fi_fabric_attr, out *uintptr, context uintptr) int {
	return call("fi_fabric", func() error {
		version := cmp.Or(attr.api_version, C.fi_version())
		o := newObject()
		o.version = version
		publish(o, C.FI_CLASS_FABRIC, &fabric{}, context, out)
		return nil
	})
}

// openingTerms is terms for an fi_info with which parent is to open something.
func openingTerms(parent *C.struct_object, info *C.struct_fi_info) (fi.Terms, error) {
	t, err := terms(uint32(parent.version), info)
	if err != nil {
		return t, fi.EINVAL.Errorf("the provider cannot meet the fi_info: %v", err)
	}
	return t, nil
}

//export uetnicDomain
func uetnicDomain(parent *C.struct_object, info *C.struct_fi_info, out *uintptr, context uintptr) int {
	return call("fi_domain", func() error {
		t, err := openingTerms(parent, info)
		if err != nil {
			return err
		}
		attr := attributesOf(info).domain
		d, err := engine.OpenDomain(getenv, C.GoString(attr.name), t, bytesOf(attr.auth_key, attr.auth_key_size))
		if err != nil {
			return err
		}
		o := newObject()
		o.version, o.board = parent.version, (*C.struct_board)(unsafe.Pointer(d.Board()))
		publish(o, C.FI_CLASS_DOMAIN, d, context, out)
		return nil
	})
}

// A region is an engine.Region, and the key that the program sees.
type region struct {
	*engine.Region
	key uint64
}

// A registration is what the three calls that register memory have in common.
type registration struct {
	buf, context                     uintptr
	size, access, offset, key, flags uint64
	authKey                          []byte
}

func (r registration) register(domain *C.struct_object, out *uintptr) error {
	mem, ok := array[byte](r.buf, r.size)
	switch {
	case !ok:
		return errBuffer(r.buf, r.size)
	case r.flags&^C.FI_HMEM_HOST_ALLOC != 0:
		return fi.EBADFLAGS.Errorf("it does not take the flags %#x", r.flags)
	case r.offset != 0:
		return fi.EINVAL.Errorf("the offset must be 0")
	}
	registered, err := valueOf[engine.Domain](domain).Register(mem, r.access, r.authKey)
	if err == nil {
		publish(newObject(), C.FI_CLASS_MR, &region{registered, cmp.Or(registered.Key(), r.key)}, r.context, out)
	}
	return err
}

func (r registration) registerVector(domain *C.struct_object, iov uintptr, count uint64, out *uintptr) error {
	pieces, ok := array[piece](iov, count)
	if !ok || count != 1 {
		return fi.EINVAL.Errorf("a region has one buffer, not %d at %#x", count, iov)
	}
	r.buf, r.size = pieces[0].address, pieces[0].count
	return r.register(domain, out)
}

//export uetnicReg
func uetnicReg(domain *C.struct_object, buf uintptr, size, access, offset, key, flags uint64, out *uintptr, context uintptr) int {
	return call("fi_mr_reg", func() error {
		return registration{buf, context, size, access, offset, key, flags, nil}.register(domain, out)
	})
}

//export uetnicRegV
func uetnicRegV(domain *C.struct_object, iov uintptr, count, access, offset, key, flags uint64, out *uintptr, context uintptr) int {
	return call("fi_mr_regv", func() error {
		return registration{0, context, 0, access, offset, key, flags, nil}.registerVector(domain, iov, count, out)
	})
}

//export uetnicRegAttr
func uetnicRegAttr(domain *C.struct_object, a *C.struct_fi_mr_attr, flags uint64, out *uintptr) int {
	return call("fi_mr_regattr", func() error {
		r := registration{context: *word(&a.context), access: uint64(a.access), offset: uint64(a.offset), key: uint64(a.requested_key), flags: flags}
		if domain.version >= version15 && a.auth_key_size > 0 {
			r.authKey = bytesOf(a.auth_key, a.auth_key_size)
		}
		return r.registerVector(domain, *word(&a.mr_iov), uint64(a.iov_count), out)
	})
}

//export uetnicAVOpen
func uetnicAVOpen(domain *C.struct_object, attr *C.struct_fi_av_attr, out *uintptr, context uintptr) int {
	return call("fi_av_open", func() error {
		if attr.name != nil || attr.flags&^C.FI_SYMMETRIC != 0 {
			return fi.ENOSYS // MPICH tries a shared one first
		}
		attr._type = cmp.Or(attr._type, C.FI_AV_TABLE)
		publish(newObject(), C.FI_CLASS_AV, valueOf[engine.Domain](domain).OpenVector(), context, out)
		return nil
	})
}

//export uetnicAVInsert
func uetnicAVInsert(av *C.struct_object, addresses uintptr, count uint64, out uintptr, flags uint64, context uintptr) int {
	var inserted int
	result := call("fi_av_insert", func() error {
		list, ok := array[[fi.AddressSize]byte](addresses, count)
		if !ok {
			return errBuffer(addresses, count)
		}
		if flags&^(fi.More|C.FI_SYNC_ERR) != 0 {
			return fi.EBADFLAGS.Errorf("it does not take the flags %#x", flags)
		}
		indexes, _ := array[uint64](out, count) // a table's may be left out
		var (
			codes []int32
			first error
		)
		if flags&C.FI_SYNC_ERR != 0 {
			codes, _ = array[int32](context, count)
		}
		for i := range list {
			index, err := valueOf[engine.Vector](av).Insert(list[i][:])
			var code fi.Errno
			if first = cmp.Or(first, err); err != nil {
				code = engine.Code(err)
			} else {
				inserted++
			}
			if indexes != nil {
				indexes[i] = index
			}
			if codes != nil {
				codes[i] = int32(code)
			}
		}
		if first != nil {
			engine.Warn("fi_av_insert: %d of %d addresses are refused, the first because %v", len(list)-inserted, len(list), first)
		}
		return nil
	})
	return cmp.Or(result, inserted)
}

//export uetnicAVRemove
func uetnicAVRemove(av *C.struct_object, indexes uintptr, count, _ uint64) int {
	return call("fi_av_remove", func() (err error) {
		list, ok := array[uint64](indexes, count)
		if !ok {
			return errBuffer(indexes, count)
		}
		for _, index := range list {
			err = cmp.Or(err, valueOf[engine.Vector](av).Remove(index))
		}
		return err
	})
}

//export uetnicAVLookup
func uetnicAVLookup(av *C.struct_object, index uint64, out uintptr, size *uint64) int {
	return call("fi_av_lookup", func() error {
		a, err := valueOf[engine.Vector](av).Lookup(index)
		if errors.Is(err, fi.EINVAL) {
			return fi.EINVAL // programs look to see whether it is there
		}
		copyOut(out, size, a.Bytes())
		return err
	})
}

//export uetnicAVString
func uetnicAVString(_ *C.struct_object, address, out uintptr, size *uint64) uintptr {
	call("fi_av_straddr", func() error {
		text := "uetnic://invalid"
		b, _ := array[byte](address, fi.AddressSize)
		if a, err := fi.ParseAddress(b); err == nil {
			text = a.String()
		}
		room, _ := array[byte](out, *size)
		putText(room, text)
		*size = uint64(len(text) + 1)
		return nil
	})
	return out
}
