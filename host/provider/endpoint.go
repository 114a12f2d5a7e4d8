//go:build provider

package main

// #include "provider.h"
import "C"

import (
	"github.com/uetnic/uetnic/host/provider/internal/engine"
	"github.com/uetnic/uetnic/host/provider/internal/fi"
)

//export uetnicEndpoint
func uetnicEndpoint(domain *C.struct_object, info *C.struct_fi_info, out *uintptr, context uintptr) int {
	return call("fi_endpoint", func() error {
		t, err := openingTerms(domain, info)
		if err != nil {
			return err
		}
		attr := attributesOf(info).ep
		e, err := valueOf[engine.Domain](domain).OpenEndpoint(t, bytesOf(attr.auth_key, attr.auth_key_size))
		if err == nil {
			publish(newObject(), C.FI_CLASS_EP, e, context, out)
		}
		return err
	})
}

//export uetnicBind
func uetnicBind(o, other *C.struct_object, flags uint64) int {
	return call("fi_bind", func() error {
		e, isEndpoint := held(o).(*engine.Endpoint)
		_, isDomain := held(o).(*engine.Domain)
		if _, isEvents := held(other).(*engine.Events); isEvents && (isEndpoint || isDomain) && flags == 0 {
			return nil // neither has anything to report there
		}
		if !isEndpoint {
			return fi.ENOSYS
		}
		switch other := held(other).(type) {
		case *engine.Vector:
			return e.BindVector(other)
		case *engine.Queue:
			return e.BindQueue(other, flags)
		case *counter:
			return e.BindCounter(other.Counter, flags)
		}
		return fi.EINVAL.Errorf("an endpoint takes an address vector, completion queues, counters and an event queue")
	})
}

//export uetnicControl
func uetnicControl(o *C.struct_object, command int32, arg uintptr) int {
	return call("fi_control", func() error {
		e, isEndpoint := held(o).(*engine.Endpoint)
		_, isRegion := held(o).(*region)
		switch {
		case isRegion && command == C.FI_ENABLE:
			return nil
		case isEndpoint && command == C.FI_ENABLE:
			return e.Enable()
		case !isEndpoint || command != C.FI_GETOPSFLAG && command != C.FI_SETOPSFLAG:
			return fi.ENOSYS
		}
		flags, ok := array[uint64](arg, 1)
		if !ok || (flags[0]&fi.Send == 0) == (flags[0]&fi.Recv == 0) {
			return fi.EINVAL.Errorf("the flags must have one of FI_TRANSMIT and FI_RECV")
		}
		return e.Configure(func(s *engine.Settings) {
			defaults := &s.TxFlags
			if flags[0]&fi.Recv != 0 {
				defaults = &s.RxFlags
			}
			if command == C.FI_GETOPSFLAG {
				flags[0] = *defaults
			} else {
				*defaults = flags[0] &^ (fi.Send | fi.Recv)
			}
		})
	})
}

// option runs use on the value of the one option that there is.
func option(ep *C.struct_object, level, name int32, value uintptr, size uint64, use func(given, kept *uint64)) error {
	if level != C.FI_OPT_ENDPOINT || name != C.FI_OPT_MIN_MULTI_RECV {
		return fi.ENOPROTOOPT
	}
	given, ok := array[uint64](value, 1)
	if !ok || size < C.sizeof_size_t {
		return fi.EINVAL.Errorf("FI_OPT_MIN_MULTI_RECV is a size_t")
	}
	return valueOf[engine.Endpoint](ep).Configure(func(s *engine.Settings) { use(&given[0], &s.MinMultiRecv) })
}

//export uetnicGetOption
func uetnicGetOption(ep *C.struct_object, level, name int32, value uintptr, size *uint64) int {
	return call("fi_getopt", func() error {
		return option(ep, level, name, value, *size, func(given, kept *uint64) { *given, *size = *kept, C.sizeof_size_t })
	})
}

//export uetnicSetOption
func uetnicSetOption(ep *C.struct_object, level, name int32, value uintptr, size uint64) int {
	return call("fi_setopt", func() error {
		return option(ep, level, name, value, size, func(given, kept *uint64) { *kept = *given })
	})
}

//export uetnicGetName
func uetnicGetName(ep *C.struct_object, out uintptr, size *uint64) int {
	return call("fi_getname", func() error {
		if !copyOut(out, size, valueOf[engine.Endpoint](ep).Address().Bytes()) {
			return fi.ETOOSMALL
		}
		return nil
	})
}

//export uetnicCancel
func uetnicCancel(ep *C.struct_object, context uint64) int {
	return call("fi_cancel", func() error { return valueOf[engine.Endpoint](ep).Cancel(context) })
}
