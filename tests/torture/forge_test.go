package torture

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/uetnic/uetnic/internal/layout"
	"github.com/uetnic/uetnic/wire"
)

// A specimen is a frame that one of the simulated cards sent, taken apart.
type specimen struct {
	node   int // where it was going
	frame  []byte
	plain  *wire.Frame
	packet []byte // from the PDS header to the end of the payload
	tss    *wire.TSSWithSSI
	key    wire.Key
}

// A forger makes wrong frames of right ones, and protects them again so that they get past the port.
type forger struct {
	*bench
	keys  wire.KeyLog
	ahead uint64 // unless 0, the counter of the last forgery, which is then no copy of its specimen's
}

// check is must for code that the simulation calls, which cannot read counters.
func (f *forger) check(err error) {
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *forger) dissect(node int, frame []byte) *specimen {
	s := &specimen{node: node, frame: bytes.Clone(frame)}
	var err error
	if s.plain, err = wire.Parse(s.frame); err == nil && s.plain.TSS != nil {
		s.tss = s.plain.TSS
		s.key = f.keys[slices.IndexFunc(f.keys, func(e wire.KeyLogEntry) bool { return e.Source == s.plain.Source() })].Key
		s.plain, err = s.plain.Open(s.key)
	}
	if err != nil {
		f.t.Fatalf("a card sent a frame that cannot be read, %x: %v", frame, err)
	}
	s.plain.CRC, s.plain.Padding = false, nil
	s.packet = f.marshal(s.plain)[len(f.marshal(s.around(nil))):]
	return s
}

func (f *forger) marshal(frame *wire.Frame) []byte {
	b, err := frame.Marshal()
	f.check(err)
	return b
}

// kind names the specimen's headers and opcode.
func (s *specimen) kind() string {
	kind := fmt.Sprintf("%x", []byte{s.packet[0], s.packet[1] & 0x80}) // the type, and the next header or control type
	if s.plain.SES != nil {
		kind += fmt.Sprint("/", s.packet[layout.OfValue(s.plain.PDS).Bytes]&0x3f)
	}
	return kind
}

// around returns the specimen's outer headers around another packet.
func (s *specimen) around(packet []byte) *wire.Frame {
	p := s.plain
	return &wire.Frame{Ethernet: p.Ethernet, VLAN: p.VLAN, IPv4: p.IPv4, IPv6: p.IPv6, UDP: p.UDP, Payload: packet}
}

// protect gives a frame the CRC or seal that its card expects.
func (f *forger) protect(s *specimen, frame *wire.Frame) []byte {
	if frame.CRC = true; s.tss != nil {
		header := *s.tss
		if f.ahead != 0 {
			f.ahead++
			header.Counter = f.ahead
		}
		var err error
		frame, err = frame.Seal(header, s.key)
		f.check(err)
	}
	return f.marshal(frame)
}

// unreadable reports whether package wire finds the packet's PDS or SES header unknown or cut off.
func (f *forger) unreadable(s *specimen, packet []byte) bool {
	b := f.marshal(s.around(packet))
	frame, faults := wire.Parser{NoCRC: true}.Inspect(b, len(b))
	return len(faults) > 0 && frame.SES == nil
}

// mutate returns a frame that differs from s in one of many ways. It may take a part from other.
func (f *forger) mutate(s, other *specimen) []byte {
	packet := bytes.Clone(s.packet)
	pds := layout.OfValue(s.plain.PDS).Bytes
	switch way := f.IntN(20); {
	case way < 10:
		for range pick(f.bench, 1, 1, 1, 2, 4) {
			headers := slices.DeleteFunc([]any{s.plain.PDS, s.plain.SES, s.plain.Extension}, func(h any) bool { return h == nil })
			at, chosen := 0, f.IntN(len(headers))
			for _, h := range headers[:chosen] {
				at += layout.OfValue(h).Bytes
			}
			f.scramble(packet[at:], layout.OfValue(headers[chosen]))
		}
	case way < 12:
		packet[f.IntN(min(len(packet), 80))] ^= 1 << f.IntN(8)
	case way < 14:
		packet = packet[:f.IntN(len(packet))]
	case way < 15:
		packet = append(packet, f.bytes(pick(f.bench, 1, 4, 64, f.IntN(300), f.IntN(300), f.IntN(9000)))...)
		packet = packet[:min(len(packet), 9000)]
	case way < 16:
		packet = append(packet[:pds], other.packet[layout.OfValue(other.plain.PDS).Bytes:]...)
		packet[0], packet[1] = packet[0]&^7|other.packet[0]&7, packet[1]&^0x80|other.packet[1]&0x80
	case way < 17:
		kept := pick(f.bench, 0, 2, pds)
		packet = append(packet[:kept], f.bytes(f.IntN(120))...)
	default:
		return f.mutateOuter(s)
	}
	return f.protect(s, s.around(packet))
}

// mutateOuter changes a field of the IP or UDP header before the frame is protected, or any outer byte after.
func (f *forger) mutateOuter(s *specimen) []byte {
	frame := s.around(s.packet)
	switch way := f.IntN(3); {
	case way == 0:
		b := bytes.Clone(s.frame)
		b[f.IntN(len(b)-len(s.packet))] ^= 1 << f.IntN(8)
		return b
	case way == 1 && frame.IPv4 != nil:
		frame.IPv4 = scrambled(f, frame.IPv4)
	case way == 1:
		frame.IPv6 = scrambled(f, frame.IPv6)
	default:
		frame.UDP = scrambled(f, frame.UDP)
	}
	return f.protect(s, frame)
}

func scrambled[T any](f *forger, header *T) *T {
	record, changed := layout.Of[T](), new(T)
	b := make([]byte, record.Bytes)
	f.check(layout.Encode(b, header))
	f.scramble(b, record)
	f.check(layout.Decode(b, changed))
	return changed
}

// scramble changes one field of a record: to an extreme, to a neighbouring value, or to anything.
func (b *bench) scramble(bytes []byte, r layout.Record) {
	field := pick(b, r.Fields...)
	width := min(field.Width, 64)
	place := func(i int) (index int, mask byte) { // of the field's bit of value 2^i
		if r.Order == layout.BigEndian {
			bit := field.Bit + field.Width - 1 - i
			return bit / 8, 0x80 >> (bit % 8)
		}
		return (field.Bit + i) / 8, 1 << ((field.Bit + i) % 8)
	}
	var old uint64
	for i := range width {
		if index, mask := place(i); bytes[index]&mask != 0 {
			old |= 1 << i
		}
	}
	change := old ^ pick(b, 0, ^uint64(0), 1<<(width-1), old+1, old-1, old+b.Uint64N(300), old-b.Uint64N(300), old^1<<b.IntN(width), b.Uint64())
	if change<<(64-width) == 0 {
		change = 1
	}
	for i := range width {
		if index, mask := place(i); change>>i&1 != 0 {
			bytes[index] ^= mask
		}
	}
}
