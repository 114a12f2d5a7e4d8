package dissector_test

import (
	"bytes"
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"

	"github.com/uetnic/uetnic/wire"
)

const rawProtocol = 253

func must[T any](v T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

// A maker builds frames with random content.
type maker struct {
	t *testing.T
	*rand.Rand
}

func newMaker(t *testing.T) maker {
	const seed = 1
	t.Log("seed", seed)
	return maker{t, rand.New(rand.NewPCG(seed, 0))}
}

func (m maker) bytes(n int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte(m.Uint32())
	}
	return b
}

// pdsBytes gives the size of each PDS type's header, as the specification does.
var pdsBytes = []int{2: 12, 3: 12, 4: 8, 5: 8, 6: 4, 7: 12, 8: 32, 9: 40, 10: 16, 11: 16, 12: 32, 13: 16, 14: 16, 31: 0}

// inner returns random bytes that start with these codes, with room for any headers.
func (m maker) inner(pds, next, opcode int) []byte {
	b := m.bytes(110 + m.IntN(20))
	b[0], b[1] = byte(pds<<3|next>>1), byte(next<<7)|b[1]&0x7f
	b[12] &= 0x1f // an ACK_CC has one of the two known kinds of state
	if at := pdsBytes[pds]; at > 0 {
		b[at] = b[at]&0xc0 | byte(opcode)
	}
	return b
}

// frame puts inner behind any of the encapsulations.
func (m maker) frame(inner []byte) *wire.Frame {
	path := wire.Path{Src: netip.MustParseAddr("10.0.0.1"), Dst: netip.MustParseAddr("10.0.0.2"), Entropy: 0xc000 | uint16(m.Uint32())}
	if m.IntN(2) == 0 {
		path.Src, path.Dst = netip.MustParseAddr("fd00::1"), netip.MustParseAddr("fd00::2")
	}
	f := must(wire.NewFrame(path))(m.t)
	f.Payload, f.UDP.Checksum = inner, uint16(m.Uint32())
	if m.IntN(4) == 0 {
		f.VLAN, f.Ethernet.EtherType = &wire.VLAN{VID: 5, EtherType: f.Ethernet.EtherType}, wire.EtherTypeVLAN
	}
	if m.IntN(4) == 0 {
		f.UDP, f.Entropy = nil, &wire.Entropy{Entropy: path.Entropy}
		if f.IPv4 != nil {
			f.IPv4.Protocol = rawProtocol
		} else {
			f.IPv6.NextHeader = rawProtocol
		}
	}
	return f
}

func (m maker) sealed(inner []byte) *wire.Frame {
	h := wire.TSSWithSSI{
		SP: m.IntN(2) == 0, AN: uint8(m.IntN(2)), SDI: m.Uint32() >> 8, SSI: m.Uint32(),
		Epoch: uint16(m.Uint32()), Counter: m.Uint64() >> 16,
	}
	return must(m.frame(inner).Seal(h, wire.Key{}))(m.t)
}

func whole(b []byte) packet { return packet{b, len(b)} }

// everyHeader has each PDS type before each next header, and each opcode in each SES header. Many codes are unknown.
func (m maker) everyHeader() (packets []packet) {
	add := func(f *wire.Frame) { packets = append(packets, whole(must(f.Marshal())(m.t))) }
	for pds := range 17 {
		for next := range 16 {
			add(m.frame(m.inner(pds, next, m.IntN(16))))
		}
	}
	for next := 1; next <= 6; next++ {
		for opcode := range 64 {
			add(m.frame(m.inner(2+m.IntN(13), next, opcode)))
		}
	}
	for range 16 {
		add(m.sealed(m.inner(2, 3, 1)))
	}
	return packets
}

// damaged has frames that end early at each length, in each way that one can, and some with a changed byte.
func (m maker) damaged() (packets []packet) {
	const rudRequest, standard, rendezvous = 2, 3, 6
	for n := 1; n < 100; n++ {
		inner := m.inner(rudRequest, standard, rendezvous)
		for _, f := range []*wire.Frame{m.frame(inner), m.sealed(inner)} {
			b := must(f.Marshal())(m.t)
			changed := slices.Clone(b)
			changed[len(b)-n] ^= 1 << m.IntN(8)
			short := m.frame(b[len(b)-len(f.Payload)-16:][:n])
			if short.CRC = f.CRC; f.CRC {
				short.Payload = inner[:n]
			}
			short.Padding = make([]byte, m.IntN(2)*6)
			packets = append(packets, whole(changed), whole(must(short.Marshal())(m.t)), packet{b[:len(b)-n], len(b)})
			if trimmed, err := f.Trim(8+n, wire.DSCPTrimmed); err == nil {
				packets = append(packets, whole(trimmed), packet{trimmed[:len(trimmed)-n/3], len(trimmed)})
			}
		}
	}
	return packets
}

// A packet is the captured start of a frame of some length.
type packet struct {
	captured []byte
	length   int
}

func pcapOf(t *testing.T, packets []packet) []byte {
	var file bytes.Buffer
	w := pcapgo.NewWriter(&file)
	must(0, w.WriteFileHeader(65535, layers.LinkTypeEthernet))(t)
	for _, p := range packets {
		must(0, w.WritePacket(gopacket.CaptureInfo{CaptureLength: len(p.captured), Length: p.length}, p.captured))(t)
	}
	return file.Bytes()
}
