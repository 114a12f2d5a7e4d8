package sim

import (
	"errors"
	"math"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/verilator/cosim"
)

// Unplug pulls the card's cable for good: no frame passes either way, and LinkUp is false.
func (n *Node) Unplug() {
	n.unplugged = true
	for _, c := range []*fabric.Channel{n.In, n.Out} {
		_ = c.SetFaults(fabric.Faults{Loss: 1}) // which is valid
	}
}

// Fail has the card fall off its bus for good: no frame passes, its registers read as all ones,
// and its next wait gives [uet.ErrLost].
func (n *Node) Fail() {
	n.Unplug()
	n.unplugged, n.failed = false, true
}

// A socket is the Bus of a node, which may be unplugged or fail.
type socket struct {
	*cosim.Card
	node *Node
}

func (s socket) LinkUp() bool { return !s.node.unplugged }

func (s socket) Read32(offset uint32) uint32 {
	if s.node.failed {
		return math.MaxUint32
	}
	return s.Card.Read32(offset)
}

func (s socket) Wait(deadline time.Duration) error {
	if s.node.failed {
		return errors.New("it has fallen off its bus")
	}
	return s.Card.Wait(deadline)
}
