package decode

import (
	"encoding/hex"
	"fmt"
	"net"
	"net/netip"
	"reflect"
	"strconv"

	"github.com/uetnic/uetnic/wire"
)

// A Header is one header of a frame, with the fields that are present in it.
type Header struct {
	Layer  string
	Format *Format
	Values []Value
}

// A Value is the content of a field.
type Value struct {
	*Field
	Text string // a number, a code's name, an address or hexadecimal bytes; 0 or 1 for a flag
}

// outerHeaders lists the headers up to UDP, or what takes its place.
func outerHeaders(f *wire.Frame) (headers []Header) {
	headers = appendHeader(headers, "ethernet", &f.Ethernet)
	headers = appendHeader(headers, "vlan", f.VLAN)
	headers = appendHeader(headers, "ipv4", f.IPv4)
	headers = appendHeader(headers, "ipv6", f.IPv6)
	headers = appendHeader(headers, "udp", f.UDP)
	return appendHeader(headers, LayerEntropy, f.Entropy)
}

// innerHeaders lists the headers that TSS would encrypt.
func innerHeaders(f *wire.Frame) (headers []Header) {
	headers = appendHeader(headers, LayerPDS, f.PDS)
	headers = appendHeader(headers, LayerSES, f.SES)
	return appendHeader(headers, LayerExtension, f.Extension)
}

// securityHeader gives h in the form that it had on the wire.
func securityHeader(h *wire.TSSWithSSI) any {
	if h == nil || h.SP {
		return h
	}
	return &wire.TSS{Type: h.Type, AN: h.AN, SDI: h.SDI, Epoch: h.Epoch, Counter: h.Counter}
}

// appendHeader adds the header that h points to, unless h is nil.
func appendHeader(headers []Header, layer string, h any) []Header {
	s := reflect.Indirect(reflect.ValueOf(h))
	if !s.IsValid() {
		return headers
	}
	format := FormatOf(h)
	values := make([]Value, 0, len(format.Fields))
	for i := range format.Fields {
		f := &format.Fields[i]
		if f.When != "" {
			if selector, want, _ := f.Condition(); unsigned(s.FieldByName(selector)) != want {
				continue
			}
		}
		values = append(values, Value{f, f.text(s.FieldByName(f.Name))})
	}
	return append(headers, Header{layer, format, values})
}

func (f *Field) text(v reflect.Value) string {
	switch {
	case f.Bytes && (f.Name == "Src" || f.Name == "Dst"):
		if ip, ok := netip.AddrFromSlice(v.Bytes()); ok {
			return ip.String()
		}
		return net.HardwareAddr(v.Bytes()).String()
	case f.Bytes:
		return hex.EncodeToString(v.Bytes())
	case f.Codes != nil:
		return fmt.Sprint(v.Interface())
	case f.Signed:
		return strconv.FormatInt(v.Int(), 10)
	case f.Hex:
		return fmt.Sprintf("0x%016x", v.Uint())
	default:
		return strconv.FormatUint(unsigned(v), 10)
	}
}

func unsigned(v reflect.Value) uint64 {
	switch {
	case v.CanUint():
		return v.Uint()
	case v.Bool():
		return 1
	default:
		return 0
	}
}

func sizeOf(headers []Header) (n int) {
	for _, h := range headers {
		n += h.Format.Bytes
	}
	return n
}
