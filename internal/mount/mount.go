// Package mount lets a test simulate the core as a board has it, with no option in the public API.
package mount

import (
	"context"

	"github.com/uetnic/uetnic/internal/vmodel"
)

// A Mount is what differs from a bare core in the default slot. The zero value changes nothing.
type Mount struct {
	Wrap     func(core vmodel.Design) vmodel.Design // the result has the core's ports
	PCIeGbps float64
}

type key struct{}

// With returns a context under which cores are built, and simulations made, as m says.
func With(ctx context.Context, m Mount) context.Context { return context.WithValue(ctx, key{}, m) }

// From returns what With was given.
func From(ctx context.Context) Mount {
	m, _ := ctx.Value(key{}).(Mount)
	return m
}
