// Package traffic describes the flows of a scenario and the triggers that start
// them. It reads the connection matrices (.cm) of htsim, the Ultra Ethernet
// Consortium's simulator, and knows nothing of what carries the flows.
package traffic

import (
	"errors"
	"fmt"
	"time"
)

// The limits of a [Matrix].
const (
	MaxNodes = 1 << 20
	MaxFlows = 1 << 20 // and as many triggers
	MaxBytes = 1<<31 - 1
	MaxStart = time.Second
)

// A Matrix is flows between hosts that are numbered from 0.
type Matrix struct {
	Nodes    int
	Flows    []Flow
	Triggers []Trigger
}

// A Flow is one message. It names triggers by their IDs, and 0 is none.
type Flow struct {
	From, To int
	Bytes    int64

	Start   time.Duration // when it starts, unless it has a Trigger
	Trigger int           // starts it

	SendDone int // is activated when the sender completes
	RecvDone int // is activated when the last byte is in the receiver's memory

	Connection int // if not 0, all flows with this number share one connection
	Line       int // in its file, if it has one
}

// A Kind says which activations of a trigger start which of the flows that wait for it.
type Kind uint8

// The kinds of trigger.
const (
	Oneshot   Kind = iota // its one activation starts them all
	Multishot             // each activation starts the next, in the matrix's order
	Barrier               // activation number Count starts them all
)

// A Trigger starts flows when others end. It takes no time.
type Trigger struct {
	ID    int // not 0
	Kind  Kind
	Count int // of a Barrier
	Line  int // in its file, if it has one
}

// Name describes flow i for a message, by its line if it has one.
func (m Matrix) Name(i int) string {
	f := m.Flows[i]
	if f.Line > 0 {
		return fmt.Sprintf("line %d: flow %d->%d", f.Line, f.From, f.To)
	}
	return fmt.Sprintf("flow %d (%d->%d)", i+1, f.From, f.To)
}

func (t Trigger) name() string {
	if t.Line > 0 {
		return fmt.Sprintf("line %d: trigger %d", t.Line, t.ID)
	}
	return fmt.Sprintf("trigger %d", t.ID)
}

// Validate refuses a matrix that could not run to its end, such as one with a flow that nothing starts.
func (m Matrix) Validate() error {
	_, err := NewEngine(m)
	return err
}

func (m Matrix) checkSizes() error {
	switch {
	case m.Nodes < 2 || m.Nodes > MaxNodes:
		return fmt.Errorf("there must be from 2 to %d nodes, not %d", MaxNodes, m.Nodes)
	case len(m.Flows) == 0:
		return errors.New("there are no flows")
	case len(m.Flows) > MaxFlows || len(m.Triggers) > MaxFlows:
		return fmt.Errorf("there are %d flows and %d triggers; the limit is %d of each", len(m.Flows), len(m.Triggers), MaxFlows)
	}
	return nil
}

func (f Flow) check(nodes int) error {
	switch {
	case min(f.From, f.To) < 0 || max(f.From, f.To) >= nodes:
		return fmt.Errorf("the hosts are numbered from 0 to %d", nodes-1)
	case f.From == f.To:
		return errors.New("a host cannot send to itself")
	case f.Bytes == 0:
		return errors.New("a size of 0 means a flow without end, which is not supported")
	case f.Bytes < 0 || f.Bytes > MaxBytes:
		return fmt.Errorf("its size is %d bytes; it must be from 1 to %d", f.Bytes, MaxBytes)
	case f.Start < 0 || f.Start > MaxStart:
		return fmt.Errorf("its start is %v; it must be from 0 to %v", f.Start, MaxStart)
	}
	return nil
}

func (t Trigger) check() error {
	switch {
	case t.ID == 0:
		return errors.New("an id cannot be 0")
	case t.Kind > Barrier:
		return fmt.Errorf("there is no kind %d", t.Kind)
	case t.Kind == Barrier && t.Count < 1:
		return errors.New("a barrier needs a count of at least 1")
	case t.Kind != Barrier && t.Count != 0:
		return errors.New("only a barrier has a count")
	}
	return nil
}
