package main

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/sirupsen/logrus"
	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/internal/atomicfile"
	"github.com/uetnic/uetnic/internal/serve"
	"github.com/uetnic/uetnic/internal/units"
)

// serveFlags describe a rack. All that a driver sets is its clients' business.
type serveFlags struct {
	cards   int
	planes  int
	links   []string
	faults  fabric.Faults
	hostile bool
	seed    uint64
	pcap    string
}

// register adds all but the number of cards, which commands name differently.
func (f *serveFlags) register(cmd *cobra.Command) {
	set := cmd.Flags()
	set.IntVar(&f.planes, "planes", 1, "make `P` planes, each with cards and a switch of its own")
	set.StringArrayVar(&f.links, "link", nil, "make a `CHANGE` to links, by bytes sent or by time: plane1=down@4M, card0=silent@2s, card0=up@3s")
	addFaultFlags(cmd, &f.faults, &f.hostile)
	set.Uint64Var(&f.seed, "seed", 0, "seed the faults (default: drawn and printed)")
	set.StringVar(&f.pcap, "pcap", "", "capture every frame, before faults, to `FILE`, which appears at the end")
	addConfigFlag(cmd)
	addJSONFlag(cmd)
}

// config turns the flags into what package serve takes, but for the capture.
func (f *serveFlags) config(cmd *cobra.Command, cardsFlag string) (cfg serve.Config, err error) {
	cfg = serve.Config{Cards: f.cards, Planes: f.planes, Seed: f.seed, Faults: f.faults, Hostile: f.hostile, Progress: cmd.ErrOrStderr()}
	if f.cards < 1 || f.cards > serve.MaxCards {
		return cfg, fmt.Errorf("%s is %d; it must be from 1 to %d", cardsFlag, f.cards, serve.MaxCards)
	}
	if most := serve.MaxCards / f.cards; f.planes < 1 || f.planes > most {
		return cfg, fmt.Errorf("--planes is %d; with %d cards on each it must be from 1 to %d", f.planes, f.cards, most)
	}
	for _, text := range f.links {
		change, err := serve.ParseChange(text)
		if err != nil {
			return cfg, fmt.Errorf("--link: %w", err)
		}
		cfg.Changes = append(cfg.Changes, change)
	}
	cfg.OnChange = func(c serve.Change, at time.Duration) {
		logrus.Infof("made the change %v at %s of simulated time", c, units.FormatDuration(at))
	}
	if !cmd.Flags().Changed("seed") {
		cfg.Seed = uint64(rand.Uint32()) // short to type, and exact in any reader of JSON
	}
	if err := checkPaths(cmd, []string{"config"}, "", nil); err != nil {
		return cfg, err
	}
	if cfg.Core, err = readConfig(cmd); err != nil {
		return cfg, err
	}
	return cfg, cfg.Validate()
}

func warnOfUnmade(changes []serve.Change) {
	for _, c := range changes {
		logrus.Warnf("the run ended before the change %v was due", c)
	}
}

// createFiles starts the capture, so that one which cannot be written stops the server before it begins.
func (f *serveFlags) createFiles(cfg *serve.Config) (files runFiles, err error) {
	if f.pcap == "" {
		return files, nil
	}
	file, err := atomicfile.Create(f.pcap)
	if err == nil {
		files.pcap = &output{File: file}
		cfg.Pcap = files.pcap
	}
	return files, err
}
