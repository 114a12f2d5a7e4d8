package falcon

import "github.com/uetnic/uetnic/fabric/model/internal/engine"

type state uint8

const (
	flying state = iota
	lost         // and waits to be sent again
	arrived
)

// A record is what a sender keeps of a packet.
type record struct {
	message *engine.Message
	sent    engine.Time // last
	index   int32
	flow    uint8
	state   state
	resent  bool
}

func (r *record) isLast() bool { return int(r.index) == r.message.Packets()-1 }
