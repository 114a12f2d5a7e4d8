package uet

import "github.com/uetnic/uetnic/driver"

// StartTrace clears the card's trace of its stages, and starts it.
func (c *Card) StartTrace() { c.dev.StartTrace() }

// StopTrace stops the trace, and returns what it has seen of each stage.
func (c *Card) StopTrace() ([]driver.StageTrace, error) { return c.dev.StopTrace() }
