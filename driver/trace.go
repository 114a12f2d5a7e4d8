package driver

import (
	"errors"
	"math"
	"time"

	"github.com/uetnic/uetnic/hw/abi"
)

// A StageTrace is what the card's trace has seen of one of [abi.Stages].
type StageTrace struct {
	Name, Doc string // the stage's

	Passed bool          // work has passed the stage's end
	At     time.Duration // when it first did, by [Card.Now]; that must be within the last 67 ms
	Stalls time.Duration // how long the stage kept work waiting, modulo 17 s
}

// StartTrace clears the card's trace and starts it, after all that has been posted. On a card without one, [Card.StopTrace] fails.
func (c *Card) StartTrace() {
	if c.err == nil && c.info.CanTrace {
		c.write(abi.TraceOffset, abi.Trace{Run: true})
	}
}

// StopTrace stops the trace, and returns what it has seen of each of [abi.Stages].
// It relates the card's clock to the host's by a read, which it takes to be as long each way.
func (c *Card) StopTrace() ([]StageTrace, error) {
	const (
		answerCycles = 4 // as abi.Clock says
		stageBytes   = 8
	)
	switch {
	case c.err != nil:
		return nil, c.err
	case !c.info.CanTrace:
		return nil, errors.New("this card has no trace of its stages")
	}
	cycles := func(n uint32) time.Duration {
		return time.Duration(n) * time.Microsecond / time.Duration(c.info.ClockMHz)
	}
	c.write(abi.TraceOffset, abi.Trace{})
	stages := make([]abi.StageTrace, len(abi.Stages()))
	for i := range stages {
		stages[i] = read[abi.StageTrace](c, abi.StagesOffset+stageBytes*uint32(i))
	}
	asked := c.bus.Now()
	clock, err := readWord[abi.Clock](c, abi.ClockOffset)
	if err != nil {
		return nil, err
	}
	now := asked + (c.bus.Now()-asked-cycles(answerCycles))/2
	traces := make([]StageTrace, len(stages))
	for i, stage := range abi.Stages() {
		s := stages[i]
		if traces[i] = (StageTrace{Name: stage.Name, Doc: stage.Doc, Passed: s.Passed, Stalls: cycles(s.Stalls)}); s.Passed {
			traces[i].At = now - cycles((clock.Now-s.At)&(math.MaxUint32>>(32-abi.ClockBits)))
		}
	}
	return traces, nil
}
