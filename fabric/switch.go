package fabric

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// The bytes that may wait for each port of a switch.
const (
	DefaultBuffer = 256 << 10
	minBuffer     = 9216 // a jumbo frame
	maxBuffer     = 1 << 30
)

// maxLearned is about how many addresses a switch learns.
const maxLearned = 1 << 14

// SwitchConfig describes a switch. Its zero value is the default.
type SwitchConfig struct {
	Buffer int // bytes for each port, with FrameOverhead for each frame; 0 means DefaultBuffer
}

// Validate refuses a buffer that is out of range.
func (c SwitchConfig) Validate() error {
	if c.Buffer != 0 && (c.Buffer < minBuffer || c.Buffer > maxBuffer) {
		return fmt.Errorf("the switch's buffer is %d bytes; it must be from %d to %d", c.Buffer, minBuffer, maxBuffer)
	}
	return nil
}

// A Switch forwards frames by destination MAC, and floods broadcasts and multicasts, but for those that end at a switch.
//
// Each port has one queue on the way out, and drops a frame that does not fit.
// The switch cuts through and adds no latency, so a frame with a bad FCS stays bad and goes on.
type Switch struct {
	net    *Network
	buffer int
	ports  []*Port
	byMAC  map[[6]byte]*Port
	counts SwitchCounts
}

// SwitchCounts tell what became of the frames that reached a switch. Each copy of a flooded frame counts.
type SwitchCounts struct {
	Forwarded  uint64
	Overflowed uint64 // dropped at a full buffer
	Unroutable uint64 // dropped because no other port has their address
}

// NewSwitch returns a switch without ports.
func (n *Network) NewSwitch(cfg SwitchConfig) (*Switch, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	return &Switch{net: n, buffer: cmp.Or(cfg.Buffer, DefaultBuffer), byMAC: map[[6]byte]*Port{}}, nil
}

// Attach gives the station with this address a port of its own.
//
// Given the zero address, the port learns the sources of the good frames that it receives, and
// gets all frames for addresses that the switch does not know.
func (s *Switch) Attach(station Receiver, mac [6]byte, cfg LinkConfig) (*Port, error) {
	if err := checkAddress(mac, s.byMAC[mac] != nil); err != nil {
		return nil, err
	}
	in := &ingress{Switch: s}
	p, err := s.net.newPort(station, in, cfg)
	if err != nil {
		return nil, err
	}
	in.port = p
	if s.ports, p.learns = append(s.ports, p), mac == [6]byte{}; !p.learns {
		s.byMAC[mac] = p
	}
	return p, nil
}

// Ports returns the ports in the order attached.
func (s *Switch) Ports() []*Port { return slices.Clone(s.ports) }

// Counts returns the counts so far.
func (s *Switch) Counts() SwitchCounts { return s.counts }

// An ingress is the receiving half of a port.
type ingress struct {
	*Switch
	port *Port
}

// Receive implements Receiver. The frame waits until it arrives, so that the queues fill in order of time.
func (in *ingress) Receive(f *Frame) {
	arriving := in.port.Up.newFlight(*f, true)
	arriving.into = in
	in.net.At(f.At, arriving)
}

func (in *ingress) forward(f *Frame) {
	if in.port.learns {
		in.learn(f)
	}
	to, whole := f.destination()
	switch out := in.byMAC[to]; {
	case whole && isReserved(to):
		if !in.flood(f, func(out *Port) bool { return out.Manages || in.port.Manages }) {
			in.counts.Unroutable++
		}
	case whole && isGroup(to):
		in.flood(f, func(*Port) bool { return true })
	case whole && out != nil && out != in.port:
		in.enqueue(f, out.Down)
	case !whole || out != nil || !in.flood(f, func(out *Port) bool { return out.learns }):
		in.counts.Unroutable++
	}
}

// flood copies a frame to the other ports that are chosen, and reports whether there are any.
func (in *ingress) flood(f *Frame, chosen func(*Port) bool) (flooded bool) {
	for _, out := range in.ports {
		if out != in.port && chosen(out) {
			in.enqueue(f, out.Down)
			flooded = true
		}
	}
	return flooded
}

// learn notes the frame's source. A full table forgets all that it has learned, which only costs some flooding.
func (in *ingress) learn(f *Frame) {
	if f.BadFCS || len(f.Bytes) < 12 {
		return
	}
	from := [6]byte(f.Bytes[6:])
	known := in.byMAC[from]
	if isGroup(from) || from == [6]byte{} || known != nil && !known.learns {
		return
	}
	if known == nil && len(in.byMAC) >= len(in.ports)+maxLearned {
		maps.DeleteFunc(in.byMAC, func(_ [6]byte, p *Port) bool { return p.learns })
	}
	in.byMAC[from] = in.port
}

// Forget drops the addresses that a port has learned, as when its link goes down.
func (s *Switch) Forget(port *Port) {
	maps.DeleteFunc(s.byMAC, func(_ [6]byte, p *Port) bool { return p == port && p.learns })
}

func (in *ingress) enqueue(f *Frame, out *Channel) {
	// A faster port must not run out of bytes in the middle of the frame.
	sending := out.wireTime(f.Bytes, f.At)
	start := f.At + max(0, in.port.Up.wireTime(f.Bytes, f.At)-sending)
	if max(0, out.senderFree-start)+sending > Serialize(in.buffer, out.gbps) {
		in.counts.Overflowed++
		return
	}
	in.counts.Forwarded++
	out.send(Frame{Bytes: f.Bytes, At: start, BadFCS: f.BadFCS})
}
