package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/internal/atomicfile"
	"github.com/uetnic/uetnic/internal/serve"
)

// serveFlags describe a rack. All that a driver sets is its clients' business.
type serveFlags struct {
	cards   int
	faults  fabric.Faults
	hostile bool
	seed    uint64
	pcap    string
}

func (f *serveFlags) register(cmd *cobra.Command) {
	set := cmd.Flags()
	set.IntVar(&f.cards, "cards", 2, "offer `N` cards")
	addFaultFlags(cmd, &f.faults, &f.hostile)
	set.Uint64Var(&f.seed, "seed", 0, "seed the faults (default: drawn and printed)")
	set.StringVar(&f.pcap, "pcap", "", "capture every frame, before faults, to `FILE`, which appears when the server ends")
	addConfigFlag(cmd)
	addJSONFlag(cmd)
}

// config turns the flags into what package serve takes, but for the capture.
func (f *serveFlags) config(cmd *cobra.Command) (cfg serve.Config, err error) {
	cfg = serve.Config{Cards: f.cards, Seed: f.seed, Faults: f.faults, Hostile: f.hostile, Progress: cmd.ErrOrStderr()}
	if f.cards < 1 || f.cards > serve.MaxCards {
		return cfg, fmt.Errorf("--cards is %d; it must be from 1 to %d", f.cards, serve.MaxCards)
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
