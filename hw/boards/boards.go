// Package boards holds a data file for each board that the core is built for.
package boards

import "embed"

// Files has NAME.toml for each board. See docs/boards.md.
//
//go:embed *.toml
var Files embed.FS
