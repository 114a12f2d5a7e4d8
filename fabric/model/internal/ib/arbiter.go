package ib

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
)

const (
	maxVLs        = 15
	maxTableTurns = 64
	maxWeight     = 255
	highLimitUnit = 4096
	noHighLimit   = 255
)

// An arbiter shares each link among the virtual lanes, by weighted round robin over a high and a low table.
type arbiter struct {
	high, low turns
	limit     int          // bytes from the high table, after which a packet of the low one may go
	ports     []arbitrated // by [engine.Port.ID]
}

// turns are an arbitration table.
type turns struct {
	list  []turn
	lanes uint64 // a bit for each that has a turn
}

type turn struct {
	lane   engine.LaneID
	blocks int
}

type arbitrated struct {
	high, low cursor
	highBytes int // since the last low packet
}

// A cursor is the turn that a port is in, and the blocks that it has sent in it.
type cursor struct{ turn, used int }

func readArbiter(set param.Scope, vls, ports int) (*arbiter, error) {
	if vls == 1 {
		return nil, nil
	}
	read := func(name, usual, which string) turns {
		want := fmt.Sprintf("none, or up to %d of LANE:WEIGHT such as 0:4,1:8, with lanes below %d and weights up to %d", maxTableTurns, vls, maxWeight)
		valid := func(text string) bool { _, ok := parseTurns(text, vls); return ok }
		t, _ := parseTurns(set.Text(name, usual, want, valid, param.Recalled, "the "+which+" table: lanes, and the 64-byte blocks of each turn"), vls)
		return t
	}
	var others []string
	for vl := 1; vl < vls; vl++ {
		others = append(others, fmt.Sprint(vl, ":4"))
	}
	a := &arbiter{high: read("vl_high", "0:4", "high"), low: read("vl_low", strings.Join(others, ","), "low"), ports: make([]arbitrated, ports)}
	a.limit = highLimitUnit * set.Int("high_limit", 0, 0, noHighLimit, param.Recalled, "4 KiB units from the high table before a low packet may go; 0 is one packet, 255 no limit")
	for vl := range vls {
		if (a.high.lanes|a.low.lanes)&(1<<vl) == 0 {
			return nil, fmt.Errorf("neither ib.vl_high nor ib.vl_low gives lane %d a turn, so it could never send", vl)
		}
	}
	return a, nil
}

// parseTurns reads a table as OpenSM has it. A weight of 0 is no turn.
func parseTurns(text string, vls int) (t turns, ok bool) {
	if text == "none" {
		return t, true
	}
	for item := range strings.SplitSeq(text, ",") {
		laneText, weightText, _ := strings.Cut(item, ":")
		lane, laneErr := strconv.Atoi(strings.TrimSpace(laneText))
		weight, weightErr := strconv.Atoi(strings.TrimSpace(weightText))
		if laneErr != nil || weightErr != nil || lane < 0 || lane >= vls || weight < 0 || weight > maxWeight || len(t.list) == maxTableTurns {
			return turns{}, false
		}
		if weight > 0 {
			t.list, t.lanes = append(t.list, turn{engine.LaneID(lane), weight}), t.lanes|1<<lane
		}
	}
	return t, true
}

// Choose implements engine.Arbiter.
func (a *arbiter) Choose(out *engine.Port, ready uint64) engine.LaneID {
	s := &a.ports[out.ID]
	spent := s.highBytes > a.limit && a.limit != noHighLimit*highLimitUnit
	if ready&a.low.lanes != 0 && (spent || ready&a.high.lanes == 0) {
		s.highBytes = 0
		return a.low.serve(&s.low, out, ready)
	}
	lane := a.high.serve(&s.high, out, ready)
	s.highBytes += int(out.Head(lane).Bytes)
	return lane
}

// serve picks one of the ready lanes. A turn with any weight left sends a whole packet, and owes nothing for the excess.
func (t *turns) serve(c *cursor, out *engine.Port, ready uint64) engine.LaneID {
	for c.used >= t.list[c.turn].blocks || ready&(1<<t.list[c.turn].lane) == 0 {
		*c = cursor{turn: (c.turn + 1) % len(t.list)}
	}
	lane := t.list[c.turn].lane
	c.used += (int(out.Head(lane).Bytes) + blockBytes - 1) / blockBytes
	return lane
}
