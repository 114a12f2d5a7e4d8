package hdltest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"testing"

	"github.com/uetnic/uetnic/internal/synth"
	"github.com/uetnic/uetnic/internal/vmodel"
)

// linted holds the hashes of the designs that this process has linted.
var linted sync.Map

// netlists holds the files of the designs that it has synthesised, by the same hashes.
var netlists sync.Map

// Mutated reports whether tests/mutate runs this test, and so wants to know only whether the design behaves.
func Mutated() bool { return os.Getenv("UETNIC_MUTATE") != "" }

// CheckSetup ends a test whose design could not be generated, built or analysed, in words that tests/mutate takes for no catch.
func CheckSetup(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("no design to test: %v", err)
	}
}

// NetlistVariable names the environment variable that, if set, makes benches run their synthesised netlists.
const NetlistVariable = "UETNIC_NETLIST"

// buildNetlist compiles the cells that synthesis makes of a design.
func buildNetlist(ctx context.Context, source vmodel.Design, options vmodel.Options) (*vmodel.Library, error) {
	d := synth.Design{Top: source.Top}
	for _, f := range source.Files {
		d.Files = append(d.Files, synth.File(f))
	}
	key := sha256.Sum256(fmt.Append(nil, source.Files))
	files, done := netlists.Load(key)
	if !done {
		netlist, err := synth.Netlist(ctx, d, synth.Options{})
		if err != nil {
			return nil, err
		}
		files, _ = netlists.LoadOrStore(key, netlist.Files)
	}
	source.Files = nil
	for _, f := range files.([]synth.File) {
		source.Files = append(source.Files, vmodel.File(f))
	}
	return vmodel.Build(ctx, source, options)
}

// build compiles a design, and lints it unless it is a mutant or a netlist.
func build(ctx context.Context, source vmodel.Design, options vmodel.Options) (*vmodel.Library, error) {
	if os.Getenv(NetlistVariable) != "" {
		return buildNetlist(ctx, source, options)
	}
	if Mutated() {
		ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM) // or the compilers would outlive an interrupted run
		defer stop()
		return vmodel.Build(ctx, source, options)
	}
	library, err := vmodel.Build(ctx, source, options)
	if err != nil {
		return nil, err
	}
	if _, done := linted.LoadOrStore(sha256.Sum256(fmt.Append(nil, source.Files)), true); !done {
		err = vmodel.Lint(ctx, source)
	}
	return library, err
}
