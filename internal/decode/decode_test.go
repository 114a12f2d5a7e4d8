package decode_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gopacket/gopacket/layers"

	"github.com/uetnic/uetnic/internal/decode"
	"github.com/uetnic/uetnic/internal/pcap"
	"github.com/uetnic/uetnic/wire"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func unhex(s string) []byte { return must(hex.DecodeString(strings.Join(strings.Fields(s), ""))) }

// writeInner is the last packet of a write, by hand: PDS, SES and five bytes of data.
var writeInner = unhex(`1198 fffd 00000102 0007 0009
	010a 0033 00000044 00050006 0000000000002000 00000001 fedcba9876543210 00000005 00001000 00001005
	68656c6c6f`)

var (
	source         = netip.MustParseAddr("10.0.0.1")
	key, otherKey  = wire.Key{AES: [32]byte{1}, IVMask: [12]byte{2}}, wire.Key{AES: [32]byte{3}}
	plain, sealed  = frameOf(writeInner), sealedOf(writeInner, key)
	plainB, sealB  = must(plain.Marshal()), must(sealed.Marshal())
	trimmedSealedB = must(sealed.Trim(36, wire.DSCPTrimmed))
)

func frameOf(inner []byte) *wire.Frame {
	f := must(wire.NewFrame(wire.Path{Src: source, Dst: source.Next(), Entropy: 0xbeef}))
	f.Payload = inner
	return f
}

func sealedOf(inner []byte, k wire.Key) *wire.Frame {
	return must(frameOf(inner).Seal(wire.TSSWithSSI{SDI: 1, Counter: 7}, k))
}

func logOf(keys ...wire.Key) (log wire.KeyLog) {
	for _, k := range keys {
		log = append(log, wire.KeyLogEntry{Source: source, Key: k})
	}
	return log
}

// flip returns b with a changed byte. A negative index counts from the end.
func flip(b []byte, i int) []byte {
	b = slices.Clone(b)
	b[(i+len(b))%len(b)] ^= 1
	return b
}

func packetOf(b []byte, cut int) decode.Packet {
	return decode.Packet{Link: layers.LinkTypeEthernet, Bytes: b[:len(b)-cut], Length: len(b)}
}

func captureOf(frames ...[]byte) []byte {
	var file bytes.Buffer
	w := pcap.NewWriter(&file)
	for i, f := range frames {
		w.Add(time.Duration(i+1)*1500, f)
	}
	return must(&file, w.Flush()).Bytes()
}

func printed(t *testing.T, capture []byte, o decode.Options) string {
	t.Helper()
	var out strings.Builder
	if _, err := decode.Print(&out, bytes.NewReader(capture), o); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEachKindOfFrame(t *testing.T) {
	elsewhere := wire.KeyLog{{Source: source, AN: 1, Key: key}, {Source: source.Next(), Key: key}}
	for name, c := range map[string]struct {
		frame   []byte
		cut     int
		log     wire.KeyLog
		want    string // status, check, the last header, and the payload
		payload int
		cause   string
	}{
		"plain":               {plainB, 0, nil, "whole crc_passed ses hello", 5, ""},
		"changed":             {flip(plainB, -5), 0, nil, "whole crc_failed ses helln", 5, "wrong CRC"},
		"cut in the CRC":      {plainB, 1, nil, "cut unchecked ses hello", 5, "106 of 107 bytes"},
		"cut in the payload":  {plainB, 6, nil, "cut unchecked ses hel", 5, "cut short"},
		"cut in a header":     {plainB, 20, nil, "cut unchecked pds ", -1, "cut short"},
		"shorter than its IP": {plainB[:100], 0, nil, "malformed unchecked ses he", 5, "IP claims 73"},
		"wrong IP checksum":   {flip(plainB, 24), 0, nil, "malformed crc_passed ses hello", 5, "IPv4 checksum"},
		"unknown type":        {must(frameOf(unhex("7800 0000")).Marshal()), 0, nil, "malformed crc_passed udp ", -1, "unknown PDS type 0x0f"},
		"trimmed":             {must(plain.Trim(24, wire.DSCPTrimmed)), 0, nil, "whole unchecked pds \x01\x0a\x00\x33", 4, "trimmed"},
		"another port":        {flip(flip(plainB, 37), 24), 0, nil, "not_uet unchecked udp ", -1, "UDP port 4792"},
		"another EtherType":   {flip(plainB, 13), 0, nil, "not_uet unchecked ethernet ", -1, "EtherType 0x0801"},
		"sealed":              {sealB, 0, logOf(otherKey, key), "whole icv_passed ses hello", 5, ""},
		"no key log":          {sealB, 0, nil, "whole unchecked tss ", 61, "no key log"},
		"no key":              {sealB, 0, elsewhere, "whole no_key tss ", 61, "no key for 10.0.0.1 with AN 0"},
		"wrong key":           {sealB, 0, logOf(otherKey), "whole icv_failed tss ", 61, "wrong ICV"},
		"sealed and changed":  {flip(sealB, -17), 0, logOf(key), "whole icv_failed tss ", 61, "wrong ICV"},
		"sealed and cut":      {sealB, 3, logOf(key, key), "cut unchecked ses hello", 5, "without authentication"},
		"sealed and trimmed":  {trimmedSealedB, 0, logOf(key), "whole unchecked pds \x01\x0a\x00\x33", 4, "without authentication"},
		"trimmed, two keys":   {trimmedSealedB, 0, logOf(key, otherKey), "whole unchecked tss ", 16, "which of the sender's keys"},
		"sealed nonsense":     {must(sealedOf(unhex("7800"), key).Marshal()), 0, logOf(key), "malformed icv_passed tss ", -1, "unknown PDS type"},
	} {
		f := decode.NewDecoder(wire.Parser{}, c.log).Decode(packetOf(c.frame, c.cut))
		got := strings.Join([]string{string(f.Status), string(f.Check), f.Headers[len(f.Headers)-1].Layer, string(f.Payload)}, " ")
		causes := strings.Join(f.Causes, "; ")
		if got != c.want || f.PayloadBytes != c.payload || !strings.Contains(causes, c.cause) || f.Verified() != (c.cause == "") {
			t.Errorf("%s: got %q with %d payload bytes, verified %v, because %q", name, got, f.PayloadBytes, f.Verified(), causes)
		}
	}
}

func TestATrimmedFrameTakesTheKeyLastProved(t *testing.T) {
	d := decode.NewDecoder(wire.Parser{}, logOf(key, otherKey))
	for _, k := range []wire.Key{otherKey, key} {
		f := sealedOf(writeInner, k)
		d.Decode(packetOf(must(f.Marshal()), 0))
		got := d.Decode(packetOf(must(f.Trim(79, wire.DSCPTrimmed)), 0))
		if string(got.Payload) != "hel" || got.Verified() {
			t.Errorf("got %+v", got)
		}
	}
}

// Only the MAC addresses and the UDP checksum are outside every check.
func TestNoChangedFrameIsVerified(t *testing.T) {
	for _, good := range [][]byte{plainB, sealB} {
		for bit := range 8 * len(good) {
			b, i := slices.Clone(good), bit/8
			b[i] ^= 1 << (bit % 8)
			f := decode.NewDecoder(wire.Parser{}, logOf(key)).Decode(packetOf(b, 0))
			if f.Verified() != (i < 12 || i == 40 || i == 41) {
				t.Errorf("with bit %d of %d bytes changed: %+v", bit, len(b), f)
			}
		}
	}
}

func TestOneLineForEachFrame(t *testing.T) {
	const write = "10.0.0.1 > 10.0.0.2  RUD_REQ retx ar psn=258 spdcid=7 dpdcid=9"
	const ses = "  WRITE rel eom message_id=51 message_offset=4096 request_length=4101  payload=5"
	got := printed(t, captureOf(plainB, nil, flip(plainB, 13), sealB, flip(sealB, -1), trimmedSealedB), decode.Options{Keys: logOf(key)})
	want := `    1 0.000001500  CRC ok      ` + write + ses + `
    2 0.000003000  MALFORMED   (malformed frame: Ethernet needs 14 bytes, but there are only 0)
    3 0.000004500  not UET     (not a UET frame: EtherType 0x0801)
    4 0.000006000  ICV ok      ` + write + ses + `
    5 0.000007500  ICV FAILED  10.0.0.1 > 10.0.0.2  TSS an=0 sdi=1 epoch=0 counter=7  encrypted=61  (wrong ICV: the frame from 10.0.0.1 was altered, or sealed with another key)
    6 0.000009000  unverified  ` + write + `  payload=4  (trimmed by a switch; decrypted without authentication)
6 frames: 2 verified, 1 unverified, 1 with a wrong ICV, 1 malformed, 1 not UET
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestVerboseShowsTheFieldsThatArePresent(t *testing.T) {
	got := strings.Join(strings.Fields(printed(t, captureOf(plainB), decode.Options{Verbose: true, Data: true})), " ")
	for _, want := range []string{
		"dst 00:00:00:00:00:00", "src 10.0.0.1", "|hello|", "match_bits 0xfedcba9876543210 payload_length 5",
		"pds: Request type RUD_REQ next_hdr STANDARD_REQUEST retx 1 ar 1 syn 0 clear_psn_offset -3 psn 258 spdcid 7 dpdcid 9 ses:",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in %s", want, got)
		}
	}
}

func TestJSONOfASealedFrame(t *testing.T) {
	got := printed(t, captureOf(sealB), decode.Options{JSON: true, Data: true, Keys: logOf(key)})
	for _, want := range []string{
		`{"number":1,"time_ns":1500,"length":131,"captured":131,"status":"whole","check":"icv_passed","verified":true,"trimmed":false,"encrypted":false,`,
		`"tss":{"header":"TSS","type":"TSS","sp":false,"an":0,"sdi":1,"epoch":0,"counter":7}`,
		`"clear_psn_offset":-3,`, `"match_bits":"0xfedcba9876543210"`, `"payload_bytes":5,"payload":"68656c6c6f"}`, `},"verified":true}`,
	} {
		if !strings.Contains(got, want) || !json.Valid([]byte(got)) {
			t.Errorf("want valid JSON with %s; got %s", want, got)
		}
	}
	for _, capture := range [][]byte{captureOf(), captureOf(sealB, trimmedSealedB), captureOf(flip(plainB, 13))} {
		if got := printed(t, capture, decode.Options{JSON: true, Keys: logOf(key)}); !strings.HasSuffix(got, `},"verified":false}`+"\n") {
			t.Errorf("got %s", got)
		}
	}
}

// FuzzFrame checks the decoder against the strict parser, and that only an ICV vouches for a sealed frame.
func FuzzFrame(f *testing.F) {
	for _, b := range [][]byte{plainB, sealB, trimmedSealedB, flip(plainB, 13)} {
		f.Add(b, uint8(0), false)
		f.Add(b, uint8(20), true)
	}
	f.Fuzz(func(t *testing.T, b []byte, cut uint8, noCRC bool) {
		parser, packet := wire.Parser{NoCRC: noCRC, Protocol: 253}, packetOf(b, min(int(cut), len(b)))
		got := decode.NewDecoder(parser, logOf(key)).Decode(packet)
		strict, err := parser.Parse(packet.Bytes)
		checked := err == nil && !strict.Trimmed && strict.CRC
		if err == nil && !strict.Trimmed && strict.TSS != nil {
			_, err = strict.Open(key)
			checked = err == nil && strict.Source() == source && strict.TSS.AN == 0
		}
		if got.Verified() != checked || len(got.Payload) > max(got.PayloadBytes, 0) || got.Status != decode.Whole && got.Causes == nil {
			t.Errorf("got %+v; the parser says %v", got, err)
		}
	})
}

func FuzzKeyLog(f *testing.F) {
	line := logOf(key)[0].String()
	for _, seed := range []string{line, "\ufeff# keys\r\n\r\n" + strings.ToUpper(line) + " # A\r\n", "fd00::1 1 00 00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		log, err := wire.ReadKeyLog(strings.NewReader(text))
		if err != nil {
			return
		}
		var clean bytes.Buffer
		must(log.WriteTo(&clean))
		if again, err := wire.ReadKeyLog(&clean); err != nil || !slices.Equal(again, log) {
			t.Errorf("%v was read again as %v, %v", log, again, err)
		}
	})
}
