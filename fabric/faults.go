package fabric

import (
	"fmt"
	"math/rand/v2"
	"time"
)

// MaxReorder is the most by which a reordered frame is late.
const MaxReorder = time.Microsecond

// Faults are what a channel does wrong. Each fraction is the chance, from 0 to
// 1, for each frame; a frame that is not lost may suffer several faults.
type Faults struct {
	Loss    float64
	Corrupt float64       // one bit is flipped; half of these frames keep a good FCS
	Dup     float64       // a copy follows the frame
	Reorder float64       // the frame is late by up to MaxReorder, and others pass it
	Trim    float64       // applies to frames with the trimmable DSCP only
	Delay   time.Duration // added to every frame
}

// Validate reports the first value that is out of range.
func (f Faults) Validate() error {
	names := [...]string{"loss", "corrupt", "dup", "reorder", "trim"}
	for i, p := range [...]float64{f.Loss, f.Corrupt, f.Dup, f.Reorder, f.Trim} {
		if !(p >= 0 && p <= 1) {
			return fmt.Errorf("%s is %v; it must be a fraction from 0 to 1", names[i], p)
		}
	}
	if f.Delay < 0 || f.Delay > maxDelay {
		return fmt.Errorf("delay is %v; it must be from 0 to %v", f.Delay, maxDelay)
	}
	return nil
}

// A Verdict is the fate of one frame. The zero value lets it pass.
type Verdict struct {
	Drop      bool
	Trim      bool // as a switch would; no effect without the trimmable DSCP
	Corrupt   bool // flip a random bit and leave the FCS good
	BadFCS    bool
	Duplicate bool
	Delay     time.Duration // frames behind it pass meanwhile
}

// draw adds the random faults to v. It takes the same count of numbers for
// every frame, so that changing one rate does not move the other faults.
func (f Faults) draw(random *rand.Rand, v Verdict) Verdict {
	hit := func(p float64) bool { return random.Float64() < p }
	corrupt, caught := hit(f.Corrupt), hit(0.5)
	v.Corrupt = corrupt || v.Corrupt
	v.BadFCS = corrupt && caught || v.BadFCS
	v.Drop = hit(f.Loss) || v.Drop
	v.Trim = hit(f.Trim) || v.Trim
	v.Duplicate = hit(f.Dup) || v.Duplicate
	v.Delay = min(max(v.Delay, 0), maxDelay)
	if late := 1 + time.Duration(random.Uint64()%uint64(MaxReorder)); hit(f.Reorder) {
		v.Delay += late
	}
	return v
}

// Counts tell what a channel has carried, and what faults and filters did.
type Counts struct {
	Frames, Bytes uint64 // as sent

	Lost, Corrupted, Trimmed, Duplicated, Reordered uint64

	DataFrames uint64 // IP frames without the control DSCP, so not ACKs
	DataLost   uint64 // data frames lost, corrupted or trimmed, each counted once
}
