package uet_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model"
	"github.com/uetnic/uetnic/fabric/traffic"
)

func usage(b *testing.B) (cpu time.Duration, peakMiB float64) {
	var u syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &u); err != nil {
		b.Fatal(err)
	}
	return time.Duration(u.Utime.Nano() + u.Stime.Nano()), float64(u.Maxrss) / 1024
}

// BenchmarkPermutation times whole runs of 2 MB flows on fat trees of three tiers, with the building
// of the network and the collection of garbage. The peak is the process's, so the smaller goes first.
func BenchmarkPermutation(b *testing.B) {
	for _, hosts := range []int{1024, 8192} {
		text, err := os.ReadFile(fmt.Sprintf("../../../../scenarios/fat%d.topo", hosts))
		if err != nil {
			b.Fatal(err)
		}
		topology, err := fabric.ParseTopology(bytes.NewReader(text))
		if err != nil {
			b.Fatal(err)
		}
		b.Run(fmt.Sprint(topology.Nodes), func(b *testing.B) {
			flows, err := traffic.Permutation(topology.Nodes, 2_000_000, 1)
			if err != nil {
				b.Fatal(err)
			}
			var r model.Result
			before, _ := usage(b)
			for b.Loop() {
				if r, err = model.Run(b.Context(), model.Config{Transport: "uet", Topology: topology, Traffic: flows, Seed: 1}); err != nil {
					b.Fatal(err)
				}
			}
			after, peak := usage(b)
			b.ReportMetric((after-before).Seconds()/float64(b.N), "cpu-s/op")
			b.ReportMetric(peak, "peak-MiB")
			b.ReportMetric(float64(r.MaxFCT)/float64(time.Microsecond), "slowest-us")
		})
	}
}

// BenchmarkCalibration times gzip -6 on the numbers from 1 to 20 million. htsim takes 3.3 times as long for the permutation of 1,024.
func BenchmarkCalibration(b *testing.B) {
	var text []byte
	for i := range int64(20_000_000) {
		text = append(strconv.AppendInt(text, i+1, 10), '\n')
	}
	file := filepath.Join(b.TempDir(), "numbers")
	if err := os.WriteFile(file, text, 0o600); err != nil {
		b.Fatal(err)
	}
	var cpu time.Duration
	for b.Loop() {
		gzip := exec.CommandContext(b.Context(), "gzip", "-6", "-c", file)
		if err := gzip.Run(); err != nil {
			b.Fatal(err)
		}
		cpu += gzip.ProcessState.UserTime() + gzip.ProcessState.SystemTime()
	}
	b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-s/op")
}
