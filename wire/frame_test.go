package wire_test

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"pgregory.net/rapid"

	"github.com/uetnic/uetnic/internal/layout"
	"github.com/uetnic/uetnic/wire"
)

// fataler is what testing and rapid have in common.
type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

func must[T any](v T, err error) func(fataler) T {
	return func(t fataler) T {
		t.Helper()
		if err != nil {
			t.Fatalf("%v", err)
		}
		return v
	}
}

func unhex(s string) []byte {
	b, err := hex.DecodeString(strings.Join(strings.Fields(s), ""))
	if err != nil {
		panic(err)
	}
	return b
}

func wantBytes(t fataler, got, want []byte) {
	t.Helper()
	if !bytes.Equal(got, want) {
		t.Fatalf("bytes differ:\n got %x\nwant %x", got, want)
	}
}

func wantEqual(t fataler, got, want []any) {
	t.Helper()
	for i := range want {
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Fatalf("part %d differs:\n got %+v\nwant %+v", i, got[i], want[i])
		}
	}
}

var (
	path4 = wire.Path{
		SrcMAC: [6]byte{2, 0, 0, 0, 0, 0xa}, DstMAC: [6]byte{2, 0, 0, 0, 0, 0xb},
		Src: netip.MustParseAddr("10.0.0.1"), Dst: netip.MustParseAddr("10.0.0.2"),
		Entropy: 0xbeef, DSCP: wire.DSCPTrimmable, ECN: wire.ECNCapable,
	}
	path6 = wire.Path{Src: netip.MustParseAddr("fd00::1"), Dst: netip.MustParseAddr("fd00::2"), Entropy: 0xbeef}
)

// writeInner is the last packet of a write, by hand: PDS, SES and five bytes of data.
var writeInner = unhex(`1198 fffd 00000102 0007 0009
	010a 0033 00000044 00050006 0000000000002000 00000001 0000000000abcdef 00000005 00001000 00001005
	68656c6c6f`)

// writeFrame is the same packet as structs.
func writeFrame(t fataler, p wire.Path) *wire.Frame {
	f := must(wire.NewFrame(p))(t)
	f.PDS = &wire.Request{
		Type: wire.TypeRUDReq, NextHdr: wire.NextStandardRequest, Retx: true, AR: true,
		ClearPSNOffset: -3, PSN: 0x102, SPDCID: 7, DPDCID: 9,
	}
	f.SES = &wire.StandardRequest{
		Opcode: wire.OpWrite, Rel: true, EOM: true, MessageID: 0x33, JobID: 0x44, PIDOnFEP: 5, ResourceIndex: 6,
		BufferOffset: 0x2000, Initiator: 1, MatchBits: 0xabcdef, PayloadLength: 5, MessageOffset: 0x1000, RequestLength: 0x1005,
	}
	f.Payload = []byte("hello")
	return f
}

// encapsulate has gopacket put path4's headers before a UDP payload.
func encapsulate(t fataler, payload []byte) []byte {
	ip := &layers.IPv4{
		Version: 4, TOS: 8<<2 | 2, Flags: layers.IPv4DontFragment, TTL: 64, Protocol: layers.IPProtocolUDP,
		SrcIP: path4.Src.AsSlice(), DstIP: path4.Dst.AsSlice(),
	}
	udp := binary.BigEndian.AppendUint16(unhex("beef 12b9"), uint16(8+len(payload)))
	out := gopacket.NewSerializeBuffer()
	err := gopacket.SerializeLayers(out, gopacket.SerializeOptions{FixLengths: true, ComputeChecksums: true},
		&layers.Ethernet{SrcMAC: path4.SrcMAC[:], DstMAC: path4.DstMAC[:], EthernetType: layers.EthernetTypeIPv4},
		ip, gopacket.Payload(slices.Concat(udp, []byte{0, 0}, payload)))
	return must(out.Bytes(), err)(t)
}

// withCRC is encapsulate, with a trailer.
func withCRC(t fataler, inner []byte) []byte {
	b := encapsulate(t, slices.Concat(inner, make([]byte, 4)))
	end := 42 + len(inner)
	binary.BigEndian.PutUint32(b[end:], crc32.Checksum(b[26:end], crc32.MakeTable(crc32.Castagnoli)))
	return b
}

func TestWriteMatchesHandMadeBytes(t *testing.T) {
	want, b := writeFrame(t, path4), withCRC(t, writeInner)
	wantBytes(t, must(want.Marshal())(t), b)
	got := must(wire.Parse(b))(t)
	wantEqual(t, []any{got.PDS, got.SES, got.Payload, got.Source()}, []any{want.PDS, want.SES, want.Payload, path4.Src})
}

func TestIPv6AndVLANMatchHandMadeBytes(t *testing.T) {
	f := writeFrame(t, path6)
	f.CRC, f.IPv6.DSCP, f.IPv6.ECN = false, wire.DSCPControl, wire.ECNCongested
	f.Ethernet.EtherType, f.VLAN = wire.EtherTypeVLAN, &wire.VLAN{PCP: 3, VID: 0x123, EtherType: wire.EtherTypeIPv6}
	wantBytes(t, must(f.Marshal())(t), slices.Concat(unhex(`000000000000 000000000000 8100 6123 86dd
		6bb00000 0045 11 40 fd000000000000000000000000000001 fd000000000000000000000000000002 beef 12b9 0045 0000`), writeInner))
}

func TestCRCCoversAllButWhatSwitchesChange(t *testing.T) {
	good := withCRC(t, writeInner)
	for i := range good {
		b := bytes.Clone(good)
		b[i] ^= 0x10
		macs, udpChecksum := i < 12, i == 40 || i == 41
		if _, err := wire.Parse(b); (err == nil) != (macs || udpChecksum) || i >= 42 && !errors.Is(err, wire.ErrCRC) {
			t.Errorf("byte %d changed: %v", i, err)
		}
	}
}

func TestParseErrors(t *testing.T) {
	changed := func(change func(*wire.Frame)) []byte {
		f := writeFrame(t, path4)
		change(f)
		return must(f.Marshal())(t)
	}
	good := withCRC(t, writeInner)
	for _, tc := range []struct {
		frame []byte
		kind  error
		text  string
	}{
		{nil, wire.ErrMalformed, "Ethernet needs 14 bytes"},
		{good[:len(good)-1], wire.ErrMalformed, "IP claims 73 payload bytes"},
		{slices.Concat(good[:39], []byte{0}, good[40:]), wire.ErrMalformed, "UDP length is 0"},
		{withCRC(t, writeInner[:20]), wire.ErrMalformed, "StandardRequest needs 44 bytes"},
		{withCRC(t, unhex("7800 0000")), wire.ErrMalformed, "unknown PDS type 0x0f"},
		{withCRC(t, unhex("3380 0000")), wire.ErrMalformed, "unknown next header 0x07"},
		{encapsulate(t, unhex("3000")), wire.ErrMalformed, "no room for a CRC"},
		{encapsulate(t, unhex("08000001 0000000000000001 00")), wire.ErrMalformed, "no room for an ICV"},
		{changed(func(f *wire.Frame) { f.Ethernet.EtherType = 0x0806 }), wire.ErrNotUET, "EtherType 0x0806"},
		{changed(func(f *wire.Frame) { f.UDP.DstPort = 4791 }), wire.ErrNotUET, "UDP port 4791"},
		{changed(func(f *wire.Frame) { f.IPv4.Protocol = 0 }), wire.ErrNotUET, "IP protocol 0"},
		{changed(func(f *wire.Frame) { f.IPv4.MF = true }), wire.ErrNotUET, "fragment"},
		{changed(func(f *wire.Frame) { f.IPv4.IHL = 6 }), wire.ErrNotUET, "options"},
	} {
		if _, err := wire.Parse(tc.frame); !errors.Is(err, tc.kind) || !strings.Contains(err.Error(), tc.text) {
			t.Errorf("got %v, want %v: %s", err, tc.kind, tc.text)
		}
	}
}

func TestMarshalErrors(t *testing.T) {
	for want, change := range map[string]func(*wire.Frame){
		"StandardRequest.JobID":         func(f *wire.Frame) { f.SES.(*wire.StandardRequest).JobID = 1 << 24 },
		"cannot hold":                   func(f *wire.Frame) { f.Payload = make([]byte, 1<<16) },
		"one of IPv4 and IPv6":          func(f *wire.Frame) { f.IPv4 = nil },
		"wire.Request is not a pointer": func(f *wire.Frame) { f.PDS = wire.Request{} },
	} {
		f := writeFrame(t, path4)
		change(f)
		if _, err := f.Marshal(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestReservedBitsSurviveAChange(t *testing.T) {
	inner := bytes.Clone(writeInner)
	inner[1] |= 0x63
	f := must(wire.Parse(withCRC(t, inner)))(t)
	f.PDS.(*wire.Request).Retx = false
	inner[1] &^= 0x10
	wantBytes(t, must(f.Marshal())(t), withCRC(t, inner))
}

func TestTrimmedFrameKeepsItsPDSHeader(t *testing.T) {
	for _, p := range []wire.Path{path4, path6} {
		whole := writeFrame(t, p)
		b := must(whole.Trim(24, wire.DSCPTrimmedLastHop))(t)
		f := must(wire.Parse(b))(t)
		wantEqual(t, []any{f.Trimmed, f.PDS, f.SES, f.Payload, f.UDP.Length}, []any{true, whole.PDS, nil, writeInner[12:16], uint16(73)})
		wantBytes(t, must(f.Marshal())(t), b)
		if _, err := (wire.Parser{TrimmedDSCPs: []uint8{9}}).Parse(b); !errors.Is(err, wire.ErrMalformed) {
			t.Errorf("under another DSCP for trimming: %v", err)
		}
	}
}

// random returns a header with any values, and then sets the ones given.
func random(t *rapid.T, zero any, set map[string]uint64) any {
	h, n := reflect.New(reflect.TypeOf(zero)), layout.OfValue(zero).Bytes
	if err := layout.Decode(rapid.SliceOfN(rapid.Byte(), n, n).Draw(t, h.Type().String()), h.Interface()); err != nil {
		t.Fatal(err)
	}
	for name, value := range set {
		h.Elem().FieldByName(name).SetUint(value)
	}
	return h.Interface()
}

func randomFrame(t *rapid.T) *wire.Frame {
	pds := []any{
		2: wire.Request{}, wire.Request{}, wire.RUDI{}, wire.RUDI{}, wire.UUD{}, wire.Ack{}, wire.AckCC{},
		wire.AckCCX{}, wire.Nack{}, wire.Control{}, wire.NackCCX{}, wire.RequestCC{}, wire.RequestCC{},
	}
	ses := []any{
		1: wire.SmallRequest{}, wire.MediumRequest{}, wire.StandardRequest{},
		wire.Response{}, wire.ResponseWithData{}, wire.SmallResponseWithData{},
	}
	f := must(wire.NewFrame(rapid.SampledFrom([]wire.Path{path4, path6}).Draw(t, "path")))(t)
	if rapid.Bool().Draw(t, "vlan") {
		f.VLAN = random(t, wire.VLAN{}, map[string]uint64{"EtherType": uint64(f.Ethernet.EtherType)}).(*wire.VLAN)
		f.Ethernet.EtherType = wire.EtherTypeVLAN
	}
	if f.IPv4 != nil && rapid.Bool().Draw(t, "without UDP") {
		f.UDP, f.Entropy, f.IPv4.Protocol = nil, &wire.Entropy{Entropy: 7}, 253
	}
	f.Payload = rapid.SliceOfN(rapid.Byte(), 1, 80).Draw(t, "payload")
	f.Padding = rapid.SliceOfN(rapid.Byte(), 0, 8).Draw(t, "padding")
	typ, next, op := rapid.Uint64Range(2, 14).Draw(t, "type"), rapid.Uint64Range(0, 6).Draw(t, "next"), rapid.Uint64Range(0, 15).Draw(t, "op")
	if typ == 0xb {
		f.PDS = random(t, pds[typ], map[string]uint64{"Type": typ})
		return f
	}
	f.PDS = random(t, pds[typ], map[string]uint64{"Type": typ, "NextHdr": next})
	if next > 0 {
		f.SES = random(t, ses[next], map[string]uint64{"Opcode": op})
	}
	if next >= 1 && next <= 3 && slices.Contains([]uint64{3, 4, 0xd, 0xe}, op) {
		f.Extension = random(t, wire.AtomicExtension{}, nil)
	} else if next == 3 && (op == 6 || op == 0xa) {
		f.Extension = random(t, wire.RendezvousExtension{}, nil)
	}
	return f
}

func TestAnyFrameRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := randomFrame(t)
		sent := want
		sealed := rapid.Bool().Draw(t, "sealed")
		if sealed {
			sent = must(want.Seal(*random(t, wire.TSSWithSSI{}, nil).(*wire.TSSWithSSI), testKey))(t)
		}
		b := must(sent.Marshal())(t)
		got := must(wire.Parser{Protocol: 253}.Parse(b))(t)
		wantBytes(t, must(got.Marshal())(t), b)
		if sealed {
			got = must(got.Open(testKey))(t)
		}
		wantEqual(t, []any{got.VLAN, got.PDS, got.SES, got.Extension, got.Payload}, []any{want.VLAN, want.PDS, want.SES, want.Extension, want.Payload})
	})
}

// FuzzParse checks that whatever parses is written again unchanged.
func FuzzParse(f *testing.F) {
	for _, p := range []wire.Path{path4, path6} {
		plain := writeFrame(f, p)
		for _, frame := range []*wire.Frame{plain, must(plain.Seal(testTSS, testKey))(f)} {
			f.Add(must(frame.Marshal())(f), false)
			f.Add(must(frame.Marshal())(f), true)
			f.Add(must(frame.Trim(40, wire.DSCPTrimmed))(f), false)
		}
	}
	f.Fuzz(func(t *testing.T, b []byte, noCRC bool) {
		frame, err := wire.Parser{NoCRC: noCRC, Protocol: 253}.Parse(b)
		if err != nil {
			return
		}
		if plain, err := frame.Open(testKey); err == nil {
			must(plain.Marshal())(t)
		}
		wantBytes(t, must(frame.Marshal())(t), b)
	})
}

func TestCeilings(t *testing.T) {
	write := []any{wire.Request{}, wire.StandardRequest{}}
	for _, tc := range []struct {
		e        wire.Encapsulation
		overhead int
		ceiling  float64
	}{
		{wire.Encapsulation{Protection: wire.ProtectNone}, 122, 97.11},
		{wire.Encapsulation{}, 126, 97.02},
		{wire.Encapsulation{Protection: wire.ProtectTSS}, 150, 96.47},
		{wire.Encapsulation{Protection: wire.ProtectTSS, IPv6: true, VLAN: true}, 178, 95.84},
	} {
		overhead, ceiling := tc.e.LinkBytes(0, write...), tc.e.Ceiling(100, 1<<20, 4096, write...)
		if overhead != tc.overhead || math.Abs(ceiling-tc.ceiling) > 0.005 {
			t.Errorf("%+v: %d bytes and %.3f Gb/s, want %d and %.2f", tc.e, overhead, ceiling, tc.overhead, tc.ceiling)
		}
	}
	if got, want := (wire.Encapsulation{}).Ceiling(100, 4097, 4096, write...), 100*4097.0/(4097+2*126); math.Abs(got-want) > 1e-9 {
		t.Errorf("a message one byte over the MTU: %v Gb/s, want %v", got, want)
	}
	if got := (wire.Encapsulation{}).LinkBytes(0, wire.UUD{}); got != 84 {
		t.Errorf("the shortest frame takes %d bytes of link, want 84", got)
	}
}

func TestCodeNames(t *testing.T) {
	got := fmt.Sprint(wire.PDSType(0xe), wire.NextHdr(3), wire.CtlType(9), wire.NackCode(0x1a), wire.NackCode(0xc),
		wire.Opcode(0xf), wire.ResponseOpcode(2), wire.ReturnCode(0x1c), wire.AtomicOpcode(0x13), wire.AtomicDatatype(0x10))
	want := "ROD_CC_REQ STANDARD_REQUEST NEGOTIATION RCVR_INFER_LOSS 0x0c MSG_ERROR RESPONSE_W_DATA BAD_MKEY MSWAP BF16"
	if got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
