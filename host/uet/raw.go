package uet

import "github.com/uetnic/uetnic/driver"

// A RawQueue sends and receives the Ethernet frames that are not UET, such as ARP, LLDP and RoCEv2.
// Its calls do not wait: use [Card.Wait] between them.
type RawQueue = driver.RawQueue

// RawConfig describes the raw queue. Its zero value is the default.
type RawConfig = driver.RawConfig

// MaxFrame is the length of the longest frame that a [RawQueue] receives.
const MaxFrame = driver.MaxRawReceive

// ErrFrameLost says that the card could not read a raw frame from host memory, or write one to it.
var ErrFrameLost = driver.ErrFrameLost

// OpenRaw opens the card's one raw queue. Closing the card closes it too.
func (c *Card) OpenRaw(cfg RawConfig) (*RawQueue, error) { return c.dev.OpenRaw(cfg) }
