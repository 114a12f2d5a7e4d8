package pfc

import (
	"fmt"
	"math"
	"slices"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
	"github.com/uetnic/uetnic/internal/units"
)

// MaxBuffer keeps a lane's count of bytes within its 32 bits.
const MaxBuffer = 1 << 30

// longestFrame is a full packet on the wire, with room for any model's headers.
const longestFrame = engine.MTU + 192

// A Config is how switches divide their buffers, and when they pause. Sizes are bytes on the wire.
type Config struct {
	Buffer   int     // of a switch; its planes each have a part
	Alpha    float64 // XOFF is this fraction of the free shared buffer
	MostXOFF int

	Reserve  int // for each port, outside the shared buffer
	Resume   int // how far under XOFF
	Reaction engine.Time
	Headroom float64 // as a multiple of what the link needs
}

// Read returns the parameters of an Ethernet switch with a shared buffer.
func Read(n *engine.Network, set param.Scope) Config {
	c := ReadPorts(set)
	buffer := int(32 << 20 * max(1, n.HostGbps()/100))
	for _, s := range n.Switches {
		buffer = max(buffer, 2*n.Planes*c.setAside(s))
	}
	c.Buffer = set.Size("buffer", min(buffer, MaxBuffer), 64<<10, MaxBuffer, param.Assumed,
		"of a switch: 32M for each 100 Gb/s of a host, and at least twice its ports' reserve and headroom")
	c.Alpha = set.Float("alpha", 0.125, 0.001, 64, param.Public, "a port pauses when it holds this fraction of the free shared buffer")
	return c
}

// ReadPorts returns the parameters that concern one port, and leaves Buffer and Alpha to the caller.
func ReadPorts(set param.Scope) Config {
	return Config{
		MostXOFF: MaxBuffer,
		Reserve:  set.Size("reserve", 4<<10, 0, 1<<20, param.Public, "of the buffer for each port alone"),
		Resume:   set.Size("resume", 3<<10, 0, 1<<24, param.Public, "how far under XOFF a port resumes"),
		Reaction: set.Time("reaction", engine.Microsecond, 0, 10*engine.Microsecond, param.Assumed, "from a pause frame's arrival until it takes effect"),
		Headroom: set.Float("headroom", 1, 0, 16, param.Public, "as a multiple of rate x (2 x link delay + reaction) + 2 frames"),
	}
}

// LoneQueue returns what one queue may hold under the dynamic threshold, when no other is in use.
func (c Config) LoneQueue() int { return int(float64(c.Buffer) * c.Alpha / (1 + c.Alpha)) }

// headroom covers the pause frame's way there, the frames that it waits for at both ends, and the data's way back.
func (c Config) headroom(o *engine.Port) int {
	inFlight := o.Gbps() * float64(2*o.Latency()+c.Reaction) / 8000
	return int(math.Ceil(c.Headroom * (inFlight + 2*longestFrame + frameBytes)))
}

func (c Config) setAside(s *engine.Node) (bytes int) {
	for _, o := range slices.Concat(s.Downlinks, s.Uplinks) {
		bytes += c.Reserve + c.headroom(o)
	}
	return bytes
}

// shared returns what the ports of a switch have in common.
func (c Config) shared(s *engine.Node, planes int) (int, error) {
	aside := c.setAside(s)
	if need := planes * (aside + longestFrame); c.Buffer < need {
		return 0, fmt.Errorf("the buffer of %v is %v, but PFC needs %v for the reserve and headroom of its ports; give it more, or shorten its links",
			s.End, units.Size(c.Buffer), units.Size(need))
	}
	return c.Buffer/planes - aside, nil
}
