package fabric

import (
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
)

// Frames that take htsim's 4,160 and 64 bytes on the wire, and the card's full frame.
const (
	htsimData, htsimAck = 4136, 40
	cardData            = 4222

	dataTime = 332_800 * Time(1) // of htsimData at 100 Gb/s
	hop      = Microsecond
)

func tier(down, up int) Tier {
	return Tier{Gbps: 100, Latency: time.Microsecond, RadixDown: down, RadixUp: up, Oversubscribed: 1, Bundle: 1}
}

// twoTiers has 4 leaves of 4 hosts, and 4 spines.
func twoTiers() Topology {
	return Topology{Nodes: 16, PodSize: 16, Tiers: []Tier{tier(4, 4), tier(4, 0)}}
}

// threeTiers has 4 pods of 2 leaves and 2 spines, and 4 cores.
func threeTiers() Topology {
	return Topology{Nodes: 16, PodSize: 4, Tiers: []Tier{tier(2, 2), tier(2, 2), tier(4, 0)}}
}

// bundled has 2 such pods at 200 Gb/s, and 4 cores that reach a spine of each by two links of 100.
func bundled() Topology {
	t := Topology{Nodes: 8, PodSize: 4, Tiers: []Tier{tier(2, 2), tier(2, 4), tier(4, 0)}}
	t.Tiers[0].Gbps, t.Tiers[1].Gbps, t.Tiers[2].Bundle = 200, 200, 2
	return t
}

func hostMAC(host int) [6]byte { return [6]byte{2, 0, 0, 0, byte(host >> 8), byte(host)} }

// A datagram describes a test frame. Its UDP source port tells it from others.
type datagram struct {
	from, to, port, size int
	dscp, ecn            uint8
	v6, vlan             bool
}

func dataFrame(from, to, port int) datagram {
	return datagram{from: from, to: to, port: port, size: htsimData, dscp: DSCPTrimmable, ecn: 2}
}

func (d datagram) bytes() []byte {
	src, dst := hostMAC(d.from), hostMAC(d.to)
	address := func(prefix string, mac [6]byte) []byte {
		a := netip.MustParseAddr(prefix).AsSlice()
		return append(a[:len(a)-2], mac[4:]...)
	}
	var ip gopacket.SerializableLayer = &layers.IPv4{Version: 4, TOS: d.dscp<<2 | d.ecn, TTL: 64, Protocol: layers.IPProtocolUDP,
		SrcIP: address("10.0.0.0", src), DstIP: address("10.0.0.0", dst)}
	kind, headers := layers.EthernetTypeIPv4, 42
	if d.v6 {
		ip = &layers.IPv6{Version: 6, TrafficClass: d.dscp<<2 | d.ecn, FlowLabel: 0xfffff, NextHeader: layers.IPProtocolUDP,
			SrcIP: address("fd00::", src), DstIP: address("fd00::", dst)}
		kind, headers = layers.EthernetTypeIPv6, 62
	}
	ethernet := &layers.Ethernet{SrcMAC: src[:], DstMAC: dst[:], EthernetType: kind}
	stack := []gopacket.SerializableLayer{ethernet}
	if d.vlan {
		stack, headers = append(stack, &layers.Dot1Q{VLANIdentifier: 7, Type: kind}), headers+4
		ethernet.EthernetType = layers.EthernetTypeDot1Q
	}
	udp := make(gopacket.Payload, 8+max(0, d.size-headers))
	be.PutUint16(udp, uint16(d.port))
	be.PutUint16(udp[2:], 4793)
	be.PutUint16(udp[4:], uint16(len(udp)))
	buffer := gopacket.NewSerializeBuffer()
	options := gopacket.SerializeOptions{FixLengths: true, ComputeChecksums: true}
	if err := gopacket.SerializeLayers(buffer, options, append(stack, ip, udp)...); err != nil {
		panic(err)
	}
	return buffer.Bytes()[:d.size]
}

// read decodes a frame with gopacket, and fails the test on a wrong IPv4 checksum.
func read(t *testing.T, f Frame) datagram {
	t.Helper()
	d := datagram{from: int(be.Uint16(f.Bytes[10:])), to: int(be.Uint16(f.Bytes[4:])), size: len(f.Bytes)}
	p := gopacket.NewPacket(f.Bytes, layers.LayerTypeEthernet, gopacket.NoCopy)
	switch ip := p.NetworkLayer().(type) {
	case *layers.IPv4:
		if err, sum := ip.VerifyChecksum(); err != nil || !sum.Valid {
			t.Fatalf("bad IPv4 checksum in % x", ip.Contents)
		}
		d.dscp, d.ecn = ip.TOS>>2, ip.TOS&3
	case *layers.IPv6:
		d.dscp, d.ecn, d.v6 = ip.TrafficClass>>2, ip.TrafficClass&3, true
	}
	d.port, d.vlan = int(be.Uint16(p.NetworkLayer().LayerPayload())), p.Layer(layers.LayerTypeDot1Q) != nil
	return d
}

// A bench is a started Clos with a recorder on each host.
type bench struct {
	*Clos
	t     *testing.T
	ports []*Port
	got   []recorder
}

func newBench(t *testing.T, seed uint64, topology Topology, cfg ClosConfig, changes ...string) *bench {
	t.Helper()
	for _, text := range changes {
		change, err := ParseLinkChange(text)
		if err != nil {
			t.Fatal(err)
		}
		cfg.Changes = append(cfg.Changes, change)
	}
	c, err := New(seed).NewClos(topology, cfg)
	if err != nil {
		t.Fatal(err)
	}
	b := &bench{Clos: c, t: t, got: make([]recorder, topology.Nodes)}
	for host := range b.got {
		port, err := c.Attach(host, &b.got[host], hostMAC(host))
		if err != nil {
			t.Fatal(err)
		}
		b.ports = append(b.ports, port)
	}
	c.Start()
	return b
}

func (b *bench) send(at Time, d datagram) { b.ports[d.from].Up.Send(at, d.bytes()) }

// spray sends n frames like d back to back, with ports from d's up.
func (b *bench) spray(at Time, d datagram, n int) {
	for range n {
		b.send(at, d)
		d.port++
	}
}

// run empties the fabric, and returns what a host has got since it was last asked.
func (b *bench) run(host int) []Frame {
	b.net.RunUntil(Never)
	frames := b.got[host].frames
	b.got[host].frames = nil
	return frames
}

// burst makes frames like d reach their leaf at one instant, as no link could.
func (b *bench) burst(d datagram, n int) {
	for range n {
		b.ports[d.from].Up.to.Receive(&Frame{Bytes: d.bytes(), At: b.net.Now() + hop})
		d.port++
	}
}

func (b *bench) port(name string) PortTrace {
	b.t.Helper()
	ports := b.Ports()
	i := slices.IndexFunc(ports, func(p PortTrace) bool { return p.Name == name })
	if i < 0 {
		b.t.Fatalf("no port is named %s", name)
	}
	return ports[i]
}

// ends returns when a frame's last byte has reached its host.
func (b *bench) ends(f Frame) Time {
	return f.At + Time(len(f.Bytes)+24)*8000/Time(b.topology.Tiers[0].Gbps)
}

// A mill is a fabric of 1,024 hosts, which all send to another pod at half the rate of their links.
type mill struct {
	net      *Network
	ports    []*Port
	frames   [][]byte
	received int
}

func (m *mill) Receive(*Frame) { m.received++ }

func newMill(tb testing.TB, size int, cfg ClosConfig) *mill {
	m := &mill{net: New(1)}
	c, err := m.net.NewClos(Topology{Nodes: 1024, PodSize: 64, Tiers: []Tier{tier(8, 8), tier(8, 8), tier(16, 0)}}, cfg)
	if err != nil {
		tb.Fatal(err)
	}
	for host := range 1024 {
		port, err := c.Attach(host, m, hostMAC(host))
		if err != nil {
			tb.Fatal(err)
		}
		d := dataFrame(host, (host+100)%1024, host)
		d.size = size
		m.ports, m.frames = append(m.ports, port), append(m.frames, d.bytes())
	}
	return m
}

// turn sends a frame from each host, on a new path.
func (m *mill) turn() {
	const sourcePort = 34
	for host, f := range m.frames {
		be.PutUint16(f[sourcePort:], be.Uint16(f[sourcePort:])+1)
		m.ports[host].Up.Send(m.net.Now()+Time(host*613)%dataTime, f)
	}
	m.net.RunUntil(m.net.Now() + 2*dataTime)
}

// BenchmarkClos times a frame across five switches.
func BenchmarkClos(b *testing.B) {
	for name, size := range map[string]int{"full": cardData, "short": 128} {
		b.Run(name, func(b *testing.B) {
			m := newMill(b, size, ClosConfig{})
			for range 30 {
				m.turn()
			}
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				if i%len(m.frames) == 0 {
					m.turn()
				}
			}
		})
	}
}
