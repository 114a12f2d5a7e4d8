// Package verilator generates the core for a configuration and compiles it for
// simulation. Package cosim makes cards of the result.
package verilator

import (
	"context"
	"io"
	"sync"

	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/internal/mount"
	"github.com/uetnic/uetnic/internal/vmodel"
	"github.com/uetnic/uetnic/verilator/cosim"
	"github.com/uetnic/uetnic/verilator/internal/built"
)

// Options adjust a [Build].
type Options struct {
	Progress io.Writer // told of builds that take more than a moment; may be nil
	Trace    bool      // compile in what [cosim.Card.Wave] needs, at some cost in speed
}

// Build returns the core for cfg. The first call for a configuration needs
// Verilator and g++ and takes a while; later ones load it from the user's cache.
// It is safe to call from many goroutines and processes at once.
func Build(ctx context.Context, cfg hdlgen.Config, opt Options) (*cosim.Core, error) {
	design, err := designOf(cfg)
	if err != nil {
		return nil, err
	}
	if wrap := mount.From(ctx).Wrap; wrap != nil {
		design = wrap(design)
	}
	library, err := vmodel.Build(ctx, design, vmodel.Options{Progress: opt.Progress, Trace: opt.Trace})
	if err != nil {
		return nil, err
	}
	return (*cosim.Core)(built.Wrap(library)), nil
}

// designs has the sources of each configuration so far, since generating takes longer than most simulations.
var designs sync.Map

func designOf(cfg hdlgen.Config) (vmodel.Design, error) {
	if known, ok := designs.Load(cfg); ok {
		return known.(vmodel.Design), nil
	}
	generated, err := hdlgen.Generate(cfg)
	if err != nil {
		return vmodel.Design{}, err
	}
	design := vmodel.Design{Top: generated.Top}
	for _, f := range generated.Files {
		design.Files = append(design.Files, vmodel.File{Name: f.Name, Text: f.Text})
	}
	for _, p := range generated.Ports {
		design.Ports = append(design.Ports, vmodel.Port{Name: p.Name, Width: p.Width, Input: p.Input})
	}
	designs.Store(cfg, design)
	return design, nil
}
