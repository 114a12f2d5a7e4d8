// Command plots measures two simulated cards, and draws the plots of docs/performance.md into a folder.
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/atomicfile"
	"github.com/uetnic/uetnic/internal/report"
	"github.com/uetnic/uetnic/sim"
)

const (
	seed   = 1
	mib    = 1 << 20
	source = "make plots, simulated"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: plots FOLDER")
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	if err := draw(ctx, os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "plots:", err)
		os.Exit(1)
	}
}

func draw(ctx context.Context, folder string) error {
	if _, err := os.ReadDir(folder); err != nil {
		return err
	}
	goodput, rate, err := againstSize(ctx)
	if err != nil {
		return err
	}
	loss, err := againstLoss(ctx)
	if err != nil {
		return err
	}
	for _, p := range []report.Plot{goodput, rate, loss} {
		var svg bytes.Buffer
		if err := report.WritePlot(&svg, p); err != nil {
			return err
		}
		if err := atomicfile.WriteFile(filepath.Join(folder, p.ID+".svg"), svg.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

// A line is what one series measures.
type line struct {
	name       string
	op         perf.Op
	mode       uet.Mode
	protection uet.Protection
}

func (l line) measure(ctx context.Context, size, iters int, loss float64) (sim.Report, error) {
	pair, err := sim.NewPair(ctx, sim.Config{Seed: seed, Protection: l.protection, Faults: fabric.Faults{Loss: loss}})
	if err != nil {
		return sim.Report{}, err
	}
	r, err := pair.Perf(ctx, perf.Config{Op: l.op, Mode: l.mode, Size: size, Iters: iters, Seed: seed})
	if err = errors.Join(err, pair.Close()); err != nil {
		return r, fmt.Errorf("%s of %d bytes with loss %v: %w", l.name, size, loss, err)
	}
	fmt.Printf("%-18s %8d bytes, loss %-5v %6.2f Gb/s of %.2f, %6.2f million a second\n", l.name, size, loss, r.GoodputGbps, r.CeilingGbps, r.MmsgPerSec)
	return r, nil
}

func againstSize(ctx context.Context) (goodput, rate report.Plot, err error) {
	x := report.Axis{Title: "Message size", Of: report.Bytes, Log: true}
	notes := []string{"Two cards at 100 Gb/s, with TSS unless noted. Each point is 8,000 messages, or 8 MiB if that is less."}
	goodput = report.Plot{ID: "goodput", Title: "Goodput against size", Notes: notes, Source: source, X: x, Y: report.Axis{Title: "Goodput", Of: report.Gbps}}
	rate = report.Plot{ID: "rate", Title: "Message rate against size", Notes: notes, Source: source, X: x, Y: report.Axis{Title: "Messages", Of: report.PerSecond}}
	ceiling := report.Series{Style: 6, Name: "Link's limit", Detail: "for writes", Bare: true}
	rateCeiling := ceiling
	for i, l := range []line{{name: "Write"}, {name: "Write, no TSS", protection: uet.CRC}, {name: "Read", op: perf.Read}, {name: "Send", op: perf.Send}} {
		gbps, perSecond := report.Series{Style: i, Name: l.name}, report.Series{Style: i, Name: l.name}
		for _, size := range []int{8, 32, 64, 128, 256, 512, 1 << 10, 2 << 10, 4 << 10, 16 << 10, 32 << 10, 64 << 10, 256 << 10, mib} {
			r, err := l.measure(ctx, size, min(8000, 8*mib/size), 0)
			if err != nil {
				return goodput, rate, err
			}
			at := float64(size)
			gbps.Marks = append(gbps.Marks, report.Mark{At: at, Mean: r.GoodputGbps})
			if i == 0 {
				ceiling.Marks = append(ceiling.Marks, report.Mark{At: at, Mean: r.CeilingGbps})
			}
			if size > 4<<10 {
				continue
			}
			perSecond.Marks = append(perSecond.Marks, report.Mark{At: at, Mean: r.MmsgPerSec * 1e6})
			if i == 0 {
				rateCeiling.Marks = append(rateCeiling.Marks, report.Mark{At: at, Mean: r.CeilingGbps * 1e9 / 8 / at})
			}
		}
		goodput.Series, rate.Series = append(goodput.Series, gbps), append(rate.Series, perSecond)
	}
	goodput.Series, rate.Series = append(goodput.Series, ceiling), append(rate.Series, rateCeiling)
	return goodput, rate, nil
}

func againstLoss(ctx context.Context) (report.Plot, error) {
	p := report.Plot{
		ID: "loss", Title: "Goodput against loss", Source: source,
		Notes: []string{"Two cards at 100 Gb/s, with TSS. Frames are lost at random, both ways. Each point is 8 messages of 1 MiB."},
		X:     report.Axis{Title: "Frames lost", Of: report.Fraction, Log: true}, Y: report.Axis{Title: "Goodput", Of: report.Gbps},
	}
	ceiling := report.Series{Style: 6, Name: "Link's limit", Detail: "for writes", Bare: true}
	for i, l := range []line{{name: "Write"}, {name: "Write, in order", mode: uet.ROD}, {name: "Read", op: perf.Read}} {
		s := report.Series{Style: i, Name: l.name}
		for _, loss := range []float64{0, 0.001, 0.003, 0.01, 0.03, 0.1} {
			r, err := l.measure(ctx, mib, 8, loss)
			if err != nil {
				return p, err
			}
			if s.Marks = append(s.Marks, report.Mark{At: loss, Mean: r.GoodputGbps}); i == 0 {
				ceiling.Marks = append(ceiling.Marks, report.Mark{At: loss, Mean: r.CeilingGbps * (1 - loss)})
			}
		}
		p.Series = append(p.Series, s)
	}
	p.Series = append(p.Series, ceiling)
	return p, nil
}
