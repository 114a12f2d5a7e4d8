// Package built carries a compiled core from package verilator to package
// cosim, so that neither shows an internal type.
package built

import "github.com/uetnic/uetnic/internal/vmodel"

// A Core hides a library. cosim.Core has the same fields and converts to it.
type Core struct{ library *vmodel.Library }

// Wrap hides l in a Core.
func Wrap(l *vmodel.Library) *Core { return &Core{l} }

// Library returns what Wrap was given.
func (c *Core) Library() *vmodel.Library { return c.library }
