package report_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/uetnic/uetnic/internal/report"
)

const (
	us       = time.Microsecond
	kib, mib = 1 << 10, 1 << 20
)

func render(t *testing.T, r report.Run) string {
	t.Helper()
	var page bytes.Buffer
	if err := report.Write(&page, r); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

// invented is a permutation on two tiers with four spines, in which one link is dead for a while. It is the same on every call.
func invented(leaves, flows int) report.Run {
	const samples, period, dies, returns = 230, 2 * us, 50, 150
	random := rand.New(rand.NewPCG(1, 0))
	r := report.Run{
		Title: "perm32 with a dead link", Ideal: 358 * us, Sample: period,
		Settings: []report.Fact{{"Topology", "2 tiers, 32 hosts at 100 Gb/s"}, {"Congestion control", "nscc"}, {"Spraying", "recycle"}, {"TSS", "on"}, {"Seed", "1"}},
		Counts:   []report.Fact{{"resends", "212"}, {"timeouts", "0"}},
		Changes:  []report.Change{{dies * period, "leaf0-spine1 down"}, {returns * period, "leaf0-spine1 up"}},
	}
	load := func(i int) float64 {
		dip := 0.0
		if i >= dies && i < returns {
			dip = 0.06 + 0.3*math.Exp(float64(dies-i)/8)
		}
		return min(1, float64(i)/4, float64(samples-i)/35) * (0.95 - dip - 0.04*random.Float64())
	}
	for i := range flows {
		f := report.Flow{From: i, To: (7*i + 9) % flows, Bytes: 4 * mib, Ideal: r.Ideal, Finish: 375*us + time.Duration(85e3*math.Pow(random.Float64(), 3))}
		window, aim := 215.0*kib, (110+90*random.Float64())*kib
		for s := range samples {
			if window += (aim-window)/15 + 3*kib*random.NormFloat64(); s == dies+5 && i%4 == 0 {
				window /= 3
			}
			f.Window = append(f.Window, report.Point{At: time.Duration(s) * period, Bytes: int64(window)})
		}
		r.Flows = append(r.Flows, f)
	}
	var sum int64
	for s := range samples {
		sum += int64(float64(flows) * 24_000 * load(s))
		r.Delivered = append(r.Delivered, report.Point{At: time.Duration(s+1) * period, Bytes: sum})
	}
	for i := range 5 * leaves {
		leaf, spine := i/5, i%5
		p := report.Port{Name: fmt.Sprintf("leaf%d>spine%d", leaf, spine), Up: true, Gbps: 100, Marks: random.Int64N(400)}
		if spine == 4 {
			p.Name, p.Up = fmt.Sprintf("spine0>leaf%d", leaf), false
		}
		queue, aim := 0.0, 25.0*kib
		if leaf == 0 {
			p.Trims, aim = 1+random.Int64N(60), 70*kib
		}
		for s := range samples {
			busy := load(s)
			if queue = max(0, queue+(aim*busy-queue)/6+5*kib*random.NormFloat64()); i == 1 && s >= dies && s < returns {
				busy, queue, p.Drops = 0, 0, 87
			}
			p.Sent, p.Queue = append(p.Sent, int64(25_000*busy)), append(p.Queue, int64(queue))
			p.Bytes, p.MaxQueue = p.Bytes+p.Sent[s], max(p.MaxQueue, p.Queue[s])
		}
		r.Ports = append(r.Ports, p)
	}
	return r
}

// named gives everything in the run that has a name the same one.
func named(r report.Run, name string) report.Run {
	r.Title, r.Failure = name, name
	r.Settings, r.Counts = []report.Fact{{name, name}}, []report.Fact{{name, name}}
	for i := range r.Flows {
		r.Flows[i].Name = name
	}
	for i := range r.Ports {
		r.Ports[i].Name = fmt.Sprint(i, name, ">", name)
	}
	for i := range r.Changes {
		r.Changes[i].What = name
	}
	return r
}
