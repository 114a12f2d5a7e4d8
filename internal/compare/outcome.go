package compare

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/uetnic/uetnic/fabric/model"
)

// An outcome is what is kept of a run. It has no real time, so it is the same wherever the run is made.
type outcome struct {
	Error string `json:"error,omitempty"` // why it failed

	Algorithm string `json:"algorithm,omitempty"` // of a job

	Flows    int `json:"flows"` // or sampled messages of a job that ended
	Finished int `json:"finished"`
	// Percentiles has the least completion time, and then each percentile, as far as flows finished.
	Percentiles []time.Duration `json:"percentiles_ns"`

	// These are 0 after an error.
	LastFinish  time.Duration `json:"last_finish_ns"`
	MeanFCT     time.Duration `json:"mean_fct_ns"`
	GoodputGbps float64       `json:"goodput_gbps"`

	Packets     uint64 `json:"packets"`
	Retransmits uint64 `json:"retransmits"`
	Timeouts    uint64 `json:"timeouts"`
	Trims       uint64 `json:"trims"`
	Drops       uint64 `json:"drops"`
	Marks       uint64 `json:"marks"`
	Lost        uint64 `json:"lost"`
}

func (o *outcome) failed() bool { return o.Error != "" }

// simulate makes a run. Whatever goes wrong in it is its result, even a fault of the model's, or one run could keep a sweep from ever ending.
func simulate(ctx context.Context, r recipe, tick func()) (o outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			o = outcome{Error: fmt.Sprint("the model crashed: ", cause)}
		}
	}()
	cfg, err := r.Config(r.Transport, r.Set, r.Seed)
	if err != nil {
		return outcome{Error: err.Error()}
	}
	cfg.Progress = func(int64, int64) { tick() }
	return measure(model.Run(ctx, cfg))
}

func measure(r model.Result, err error) outcome {
	o := outcome{
		Packets: r.Packets, Retransmits: r.Retransmits, Timeouts: r.Timeouts,
		Trims: r.Switches.Trims, Drops: r.Switches.Drops, Marks: r.Switches.Marks, Lost: r.Switches.Lost,
	}
	var times []time.Duration
	var bytes float64
	senders := map[int]bool{}
	for _, f := range r.Flows {
		if bytes, senders[f.From] = bytes+float64(f.Bytes), true; f.Finish > 0 {
			times = append(times, f.FCT())
		}
	}
	if o.Flows = len(r.Flows); r.Job != nil && err == nil {
		times, o.Flows = r.Job.Messages, len(r.Job.Messages)
	}
	if r.Job != nil {
		o.Algorithm = r.Job.Algorithm
	}
	o.Finished, o.Percentiles = len(times), percentiles(times, o.Flows)
	switch {
	case err != nil:
		o.Error = err.Error()
	case r.Job != nil:
		o.LastFinish, o.MeanFCT, o.GoodputGbps = r.LastFinish, r.MeanFCT, r.Job.BusGbps
		if len(times) > 0 { // the sample may miss the ends
			o.Percentiles[0], o.Percentiles[100] = r.MinFCT, r.MaxFCT
		}
	default:
		o.LastFinish, o.MeanFCT, o.GoodputGbps = r.LastFinish, r.MeanFCT, 8*bytes/float64(r.LastFinish)/float64(len(senders))
	}
	return o
}

// percentiles takes each by its nearest rank among all flows. Those that did not finish count as slower than any that did.
func percentiles(finished []time.Duration, all int) (times []time.Duration) {
	slices.Sort(finished)
	for p := range 101 {
		rank := max(1, (p*all+99)/100)
		if rank > len(finished) {
			break
		}
		times = append(times, finished[rank-1])
	}
	return times
}
