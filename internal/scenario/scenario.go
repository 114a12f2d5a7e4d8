// Package scenario turns what a user asks to simulate into a topology, flows and the configuration of a model.
package scenario

import (
	"cmp"
	"fmt"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model"
	"github.com/uetnic/uetnic/fabric/traffic"
	"github.com/uetnic/uetnic/internal/units"
)

// The built-in patterns.
const (
	Incast      = "incast"
	Permutation = "permutation"
	AllToAll    = "alltoall"
	Random      = "random"
)

// A Setup is all of a run but its endpoints and its seed.
type Setup struct {
	Topology          fabric.Topology
	Changes           []fabric.LinkChange
	Reroute, Deadline time.Duration
	Loss, BitErrors   float64

	Workload
	Background *model.Background
}

// A Workload is a pattern, a file's flows or a job.
type Workload struct {
	Nodes int // the hosts that it is for

	Pattern string
	Bytes   int64   // in each of its flows
	Load    float64 // of Random: each host's payload, as a fraction of its link's rate
	Flows   int     // of Random: from each host, on average

	Traffic traffic.Matrix
	Job     *model.Job
}

// Matrix returns the flows. A job has none.
func (s Setup) Matrix(seed uint64) (traffic.Matrix, error) {
	switch s.Pattern {
	case Incast:
		return traffic.Incast(s.Nodes, s.Bytes)
	case Permutation:
		return traffic.Permutation(s.Nodes, s.Bytes, seed)
	case AllToAll:
		return traffic.AllToAll(s.Nodes, s.Bytes)
	case Random:
		return traffic.Random(traffic.Arrivals{Nodes: s.Nodes, Flows: s.Flows, Bytes: s.Bytes, Gbps: s.Load * s.Topology.HostGbps()}, seed)
	}
	return s.Traffic, nil
}

// Config returns the run of one model.
func (s Setup) Config(transport string, set map[string]string, seed uint64) (model.Config, error) {
	flows, err := s.Matrix(seed)
	return model.Config{
		Transport: transport, Set: set, Seed: seed, Traffic: flows, Job: s.Job, Background: s.Background,
		Topology: s.Topology, Changes: s.Changes, Reroute: s.Reroute, Deadline: s.Deadline, Loss: s.Loss, BitErrors: s.BitErrors,
	}, err
}

// MaxLoad is twice what a link carries, so that overload can be shown.
const MaxLoad = 2

// CheckLoad refuses a [Workload.Load] that is none, or was meant as a percentage.
func CheckLoad(load float64) error {
	if !(load > 0 && load <= MaxLoad) {
		return fmt.Errorf("a load of %v is out of range: it is a fraction of the link's rate, such as 0.7, above 0 and at most %d", load, MaxLoad)
	}
	return nil
}

// Describe puts the workload in a few words.
func (w Workload) Describe() string {
	switch j := w.Job; {
	case j != nil:
		text := fmt.Sprintf("%s of %s on %s of %s", CollectiveName(j.Collective), units.FormatSize(j.Bytes), Plural(j.Servers, "server"), Plural(j.GPUs, "GPU"))
		if j.Rails {
			text += ", on rails"
		}
		if j.Iterations > 1 {
			text += fmt.Sprintf(", %d iterations", j.Iterations)
		}
		if j.Compute > 0 {
			text += ", " + units.FormatDuration(j.Compute) + " of compute"
		}
		return text
	case w.Pattern == "":
		return fmt.Sprintf("%s among %d hosts", Plural(len(w.Traffic.Flows), "flow"), w.Nodes)
	case w.Pattern == Random:
		return fmt.Sprintf("%d random flows of %s among %d hosts, at a load of %v", w.Nodes*w.Flows, units.FormatSize(w.Bytes), w.Nodes, w.Load)
	}
	return fmt.Sprintf("%s of %s among %d hosts", w.Pattern, units.FormatSize(w.Bytes), w.Nodes)
}

// CollectiveName puts a [model.Job]'s Collective in words.
func CollectiveName(collective string) string {
	return cmp.Or(map[string]string{
		"allreduce": "all-reduce", "ring": "ring all-reduce", "tree": "tree all-reduce", "switch": "in-switch all-reduce", "alltoall": "all-to-all",
	}[collective], collective)
}

// Plural returns such as "1 flow" or "2 flows".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
