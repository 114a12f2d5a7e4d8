// Package model simulates AI fabrics packet by packet, at sizes that RTL cannot reach: our own
// card, and the others that one might buy. All get the same links, endpoints and payloads.
//
// The same configuration gives the same result. Runs share nothing, so any number may go on at once.
package model

import (
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/traffic"
)

// ErrDeadline is the error of a run that outlasted its deadline, or in which nothing arrived any more.
var ErrDeadline = engine.ErrDeadline

// A Config describes one run.
type Config struct {
	Transport string            // a name from [Transports]
	Set       map[string]string // parameters by name, such as "roce.qps"; a name that the run lacks is an error

	Topology fabric.Topology
	Changes  []fabric.LinkChange
	Reroute  time.Duration // after which ECMP avoids a dead link; 0 is never. Fabrics with routing of their own ignore it

	Loss      float64 // the chance that a packet is lost on its last hop
	BitErrors float64 // the chance for each bit, on every link

	Traffic traffic.Matrix // the workload, unless there is a Job
	Job     *Job
	// Background is other flows on the same fabric. The run ends without waiting for them.
	Background *Background

	Seed     uint64
	Deadline time.Duration // in simulated time; 0 sets none

	Trace bool // fills [Result.Trace], and changes nothing else

	// Progress, if set, is told now and then how much of the payload has arrived.
	Progress func(done, total int64)
}

// Background is flows of the same transport as a run's, or of another that can share its fabric: uet, roce and falcon can.
type Background struct {
	Transport string
	Traffic   traffic.Matrix
}

// A Result is what became of a run. All its times are simulated, but for Wall.
type Result struct {
	Verified bool // the workload ended, and each packet was placed once, before its message completed

	Flows      []Flow     // of Traffic, in its order
	Job        *JobResult // or of the Job
	Background []Flow

	LastFinish              time.Duration
	MinFCT, MeanFCT, MaxFCT time.Duration // of the flows or messages that completed
	Ideal                   time.Duration // the last finish if only the links held it up, with this transport's headers; 0 if unknown
	RoundTrip               time.Duration // of a full packet and its ACK on the longest path, unloaded
	PacketBytes             int           // of a full packet on the wire
	Delivered               int64         // bytes of payload placed, with those of the background

	Packets, Retransmits, Timeouts uint64 // Packets are data sent for the first time
	Switches                       fabric.ClosCounts
	Counters                       map[string]uint64 // the models' own, such as "pauses"
	Parameters                     []Parameter
	Trace                          *Trace

	Wall time.Duration
}

// A Flow is what became of one flow.
type Flow struct {
	From, To int
	Bytes    int64

	Started bool
	Start   time.Duration // when it was posted
	Finish  time.Duration // when its sender had the completion; 0 if it did not complete
}

// FCT returns the flow's completion time, or 0 if it did not complete.
func (f Flow) FCT() time.Duration { return max(0, f.Finish-f.Start) }

// A Parameter is a value that a run rests on.
type Parameter struct {
	Name, Value, Default string
	// Source is where the default comes from: "public", "recalled" from a public text and
	// not checked against it, "assumed" since the real one is private, or "ours".
	Source string
	Doc    string
}
