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

	"github.com/uetnic/uetnic/internal/vmodel"
)

// linted holds the hashes of the designs that this process has linted.
var linted sync.Map

// Mutated reports whether tests/mutate runs this test, and so wants to know only whether the design behaves.
func Mutated() bool { return os.Getenv("UETNIC_MUTATE") != "" }

// CheckSetup ends a test whose design could not be generated, built or analysed, in words that tests/mutate takes for no catch.
func CheckSetup(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("no design to test: %v", err)
	}
}

// build compiles a design, and lints it unless it is a mutant.
func build(ctx context.Context, source vmodel.Design, options vmodel.Options) (*vmodel.Library, error) {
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
