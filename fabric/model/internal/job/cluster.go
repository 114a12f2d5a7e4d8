package job

import (
	"math"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
)

// A cluster is a job's servers on a fabric. GPU i of server s has the rank s*GPUs+i, and is on rail i.
type cluster struct {
	Config
	settings
	net       *engine.Network
	transport engine.Transport

	ranks   int
	hosts   []int                // by rank
	groups  map[int]engine.Group // by rail
	out, in []engine.Time        // by rank: when its ports to the server's interconnect are free
}

func newCluster(n *engine.Network, t engine.Transport, c Config, s settings) *cluster {
	ranks := c.Servers * c.GPUs
	return &cluster{
		Config: c, settings: s, net: n, transport: t, ranks: ranks, hosts: place(c, n.Topology),
		groups: map[int]engine.Group{}, out: make([]engine.Time, ranks), in: make([]engine.Time, ranks),
	}
}

// place gives each rank its host. With rails, as many servers as a leaf has hosts take a leaf for each rail.
// Where too few leaves are left for that, rails share them, and only if they must does one lie across two.
func place(c Config, t fabric.Topology) (hosts []int) {
	leaf := t.Tiers[0].RadixDown
	for rank := range c.Servers * c.GPUs {
		server, rail := rank/c.GPUs, rank%c.GPUs
		block, member := server/leaf*leaf, server%leaf
		first, members := block*c.GPUs, min(leaf, c.Servers-block)
		switch sharing := ceilDiv(c.GPUs, (t.Nodes-first)/leaf); {
		case !c.Rails:
			hosts = append(hosts, rank)
		case sharing*members <= leaf:
			hosts = append(hosts, first+rail/sharing*leaf+rail%sharing*members+member)
		default:
			hosts = append(hosts, first+rail*members+member)
		}
	}
	return hosts
}

func ceilDiv[T int | int64](a, b T) T { return (a + b - 1) / b }

// rank returns a GPU. Both numbers wrap.
func (c *cluster) rank(server, rail int) int { return server%c.Servers*c.GPUs + rail%c.GPUs }

// group returns the switches that reduce for a rail, or nil if the fabric has none.
func (c *cluster) group(rail int) engine.Group {
	if reducer, can := c.transport.(engine.Reducer); can && c.groups[rail] == nil {
		var hosts []int
		for server := range c.Servers {
			hosts = append(hosts, c.hosts[c.rank(server, rail)])
		}
		c.groups[rail] = reducer.Group(hosts)
	}
	return c.groups[rail]
}

// withFlags returns the bytes that carry some data. An empty slice still has to be announced.
func (c *cluster) withFlags(bytes int64) int64 {
	return max(1, int64(math.Ceil(float64(bytes)/c.share)))
}

// copyLocal moves bytes between two GPUs of a server. Each port serves one copy at a time, and the interconnect never blocks.
func (c *cluster) copyLocal(from, to int, bytes int64, arrived func()) {
	n, takes := c.net, fabric.Serialize(int(bytes), c.localGbps)
	wait := max(0, c.out[from]-n.Now())
	c.out[from] = n.Now() + wait + takes
	n.After(wait+c.localLatency, func() {
		c.in[to] = max(c.in[to], n.Now()) + takes
		n.After(c.in[to]-n.Now(), arrived)
	})
}

// inSwitch stands for the GPU at one end of a path to or from a switch group.
const inSwitch = -1

// A path is the traffic from one GPU to another that has a FIFO of its own, in one collective.
type path struct {
	from, to int
	via      int // the GPU of the sender's server by whose NIC it leaves; to itself if it stays there
	bytes    int64
	slices   int // 0 if there is no such path
}

// newPath returns a path that leaves on the receiver's rail if it crosses, and else on the sender's.
func (c *cluster) newPath(from, to int, crosses bool, bytes int64, slices int) path {
	p := path{from: from, to: to, via: from, bytes: bytes, slices: slices}
	if crosses || from/c.GPUs == to/c.GPUs {
		p.via = c.rank(from/c.GPUs, to)
	}
	return p
}

// A span is part of a buffer.
type span struct{ offset, bytes int64 }

// cut returns one of so many parts, whose sizes differ by a byte at most.
func (s span) cut(parts, index int) span {
	size, longer := s.bytes/int64(parts), s.bytes%int64(parts)
	part := span{s.offset + int64(index)*size + min(int64(index), longer), size}
	if int64(index) < longer {
		part.bytes++
	}
	return part
}
