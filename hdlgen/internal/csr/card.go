// Package csr generates the frame of the core: the registers that package abi describes, behind an
// AXI-Lite port, the soft reset, and the outputs that let a simulator skip idle time.
package csr

import (
	"maps"
	"slices"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/dma"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

// settleCycles is longer than a flag takes to come up from the deepest block.
const settleCycles = 16

// windowBits is the width of a window.
const windowBits = 24

// Card is the frame of the core.
type Card struct {
	// Core is the child of top that a soft reset resets.
	Core *hdl.Module
	// Halt, a signal of top, holds from the request for a soft reset until that reset has ended.
	Halt hdl.Bit

	// Now is time_i a cycle ago. It is stale in the first cycle after a jump, which is the cycle of a new
	// input or of the deadline, so an input must pass a register before it meets the time.
	// Like the fields below it is a signal of Core.
	Now       hdl.UInt
	Settings  arch.Settings
	Stores    hdl.Flow[arch.Store]
	Doorbells hdl.Flow[dma.Doorbell]
	Pushes    hdl.Flow[dma.PushWord] // only if the core takes pushed work
	Credits   hdl.Flow[arch.Credit]
	Watch     Watch

	top   *hdl.Module
	p     arch.Params
	host  hostPort
	life  lifeCycle
	reset hdl.Bit // hard or soft

	storing                   hdl.Bit
	settingsWord, watchedWord hdl.UInt

	// Wires that Close drives.
	quiet, clearing, loading hdl.Bit
	answer                   hdl.UInt
	watched                  Watched
}

// Open declares time_i and the AXI-Lite ports on top, and opens Core. [Card.Close] must follow.
func Open(top *hdl.Module, p arch.Params) *Card {
	c := &Card{top: top, p: p,
		quiet:    hdl.Wire(top, "may_reset", hdl.Bit{}),
		clearing: hdl.Wire(top, "tables_clearing", hdl.Bit{}),
		loading:  hdl.Wire(top, "tables_loading", hdl.Bit{}),
		answer:   hdl.Wire(top, "register_value", hdl.Bits(wordBits)),
		watched:  hdl.Wire(top, "watched", Watched{Window: hdl.Bits(windowBits), KeyLeft: hdl.Bits(wordBits)}),
	}
	time := hdl.Input(top.Note("The time in cycles. A simulator makes it jump while the core is idle."), "time", hdl.Bits(arch.TimeBits))
	ready := hdl.Wire(top, "card_ready", hdl.Bit{})
	c.host = newHostPort(top, p, ready, c.answer)
	c.life = newLifeCycle(top, c.host.resetAsked, c.quiet, c.clearing)
	hdl.Drive(ready, c.life.ready)
	c.Halt, c.reset = c.life.halt, hdl.Let(top, "any_reset", top.Resetting().Or(c.life.strike))

	var settings arch.Settings
	var stores hdl.Flow[arch.Store]
	settings, c.settingsWord = c.settings()
	stores, c.storing = c.commands()
	var watch Watch
	watch, c.watchedWord = c.watch()

	c.Core = c.child("core", "transport", "All of the card that a soft reset resets, apart from its registers.")
	now := hdl.DataReg(c.Core, "now", time)
	now.Next(hdl.In(c.Core, "time", time))
	c.Now = now.Q
	c.Settings = hdl.In(c.Core, "settings", settings)
	c.Stores = stores.Into(c.Core, "store")
	c.Doorbells = c.host.doorbells.Into(c.Core, "doorbell")
	if p.Push {
		c.Pushes = c.host.pushes.Into(c.Core, "push")
	}
	c.Credits = c.host.credits.Into(c.Core, "credit")
	c.Watch = hdl.In(c.Core, "watch", watch)
	return c
}

// child opens a module of top that a soft reset resets.
func (c *Card) child(instance, kind, doc string) *hdl.Module {
	m := c.top.Child(instance, kind, doc)
	m.ResetBy(c.reset)
	return m
}

// Close gathers the flags and events of all blocks, so it comes last, and declares idle_o and deadline_o.
//
// Quiet, a signal of top, says that the soft reset may strike. The rest are signals of Core:
// the bytes of an abi.KeyMiss, the earliest value of Now at which something wakes by itself,
// and what Watch named at most 4 cycles ago.
func (c *Card) Close(quiet hdl.Bit, misses hdl.Flow[hdl.UInt], alarm hdl.Flow[hdl.UInt], watched Watched) {
	hdl.Drive(c.watched, hdl.Out(c.Core, "watched", watched))
	wake := newWake(c.Core, c.Now, alarm)
	statusWord := c.status(misses.OutOf(c.Core, "key_miss"))

	taps := c.top.Taps()
	flag := func(name string) hdl.Bit {
		bit, raised := taps[name]
		if delete(taps, name); !raised {
			return hdl.False
		}
		return bit
	}
	hdl.Drive(c.quiet, quiet)
	hdl.Drive(c.clearing, flag(cells.ClearingFlag))
	hdl.Drive(c.loading, flag(cells.LoadingFlag))
	busy := flag(cells.BusyFlag)

	traceWord, tracing := c.trace(taps)
	var events []hdl.Bit
	var undriven []string
	for _, counter := range abi.Counters() {
		if _, driven := taps[counter.Name]; !driven {
			undriven = append(undriven, counter.Name)
		}
		events = append(events, flag(counter.Name))
	}
	hdl.Require(len(taps) == 0, "the taps %v are neither flags nor in abi.Counters", slices.Sorted(maps.Keys(taps)))
	hdl.Require(undriven == nil, "nothing drives the counters %v", undriven)
	counterWord, counting := c.counters(events)

	hdl.Drive(c.answer, statusWord.Or(c.settingsWord).Or(c.watchedWord).Or(counterWord).Or(traceWord))
	reportIdle(c.top, busy.Or(c.clearing, c.loading, counting, tracing, wake.near), wake.deadline)
}
