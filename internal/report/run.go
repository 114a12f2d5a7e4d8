// Package report draws a simulated run of many cards as one self-contained HTML page.
package report

import "time"

// A Run is what a page shows. All times count from its start, and none of
// its numbers is negative. A chart for which it has no data is left out.
type Run struct {
	Title    string // such as the scenario's name
	Settings []Fact // how it was run, in the order to show them
	Counts   []Fact // of packets; the page adds up the ports' trims, drops and marks itself
	Failure  string // why it ended early or did not verify; empty if all went well

	Ideal     time.Duration // the earliest that the last flow could finish; 0 if unknown
	Flows     []Flow
	Delivered []Point  // payload bytes that have arrived so far, over all flows
	Changes   []Change // of links

	Ports  []Port
	Sample time.Duration // the period of Port.Queue and Port.Sent

	Job        *Job        // in place of Flows, if it ended
	Parameters []Parameter // of the models
}

// A Job is a training loop.
type Job struct {
	Algorithm   string
	Finish      time.Duration
	Collectives []time.Duration // at least one
	BusGbps     float64
}

// A Parameter is a value that a model rests on. Those that are not at their
// Default, or whose Source is "assumed", are in plain view.
type Parameter struct{ Name, Value, Default, Source, Doc string }

// A Fact is a line of the summary.
type Fact struct{ Name, Value string }

// A Point is a number of bytes at a time. Points come in the order of their times.
type Point struct {
	At    time.Duration
	Bytes int64
}

// A Flow is one transfer between two hosts.
type Flow struct {
	Name     string // may be empty; the page adds the hosts
	From, To int
	Bytes    int64 // of payload

	Start, Finish time.Duration // Finish is 0 if it never finished
	Ideal         time.Duration // from Start to Finish with the fabric to itself; 0 if unknown
	Window        []Point       // its sender's
}

// A Change is a link that slows down, fails or returns.
type Change struct {
	At   time.Duration
	What string // such as "leaf0-spine1 down"
}

// A Port is one output of a switch.
type Port struct {
	Name string  // the switch and where the port leads, as "leaf0>spine1"
	Up   bool    // it leads away from the hosts, so it is one of several paths
	Gbps float64 // nominal

	Bytes               int64 // sent
	Trims, Drops, Marks int64
	Lost                int64 // frames, while its link was dead
	MaxQueue            int64 // in bytes

	Queue []int64 // the most bytes queued in each Sample; it may stop early
	Sent  []int64 // the bytes sent in each, likewise
}
