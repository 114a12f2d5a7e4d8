package uet

import (
	"errors"
	"fmt"
	"math"
)

// A phase says which generation a domain opens beside the one that it seals with.
type phase uint8

const (
	steady   phase = iota // none
	prepared              // the next
	switched              // the previous
)

// openGenerations returns those whose packets the domain accepts.
func (d *Domain) openGenerations() []uint64 {
	switch d.phase {
	case prepared:
		return []uint64{d.generation, d.generation + 1}
	case switched:
		return []uint64{d.generation, d.generation - 1}
	default:
		return []uint64{d.generation}
	}
}

// Prepare begins a rotation: the card also opens its peers' packets of the next generation.
// That takes the place of the previous generation, if it has not been retired.
//
// Each peer then takes two places in the table of receive keys. After [ErrFull] nothing has changed.
func (d *Domain) Prepare() error {
	switch err := d.err(); {
	case err != nil:
		return err
	case d.phase == prepared:
		return fmt.Errorf("%w: generation %d is prepared already, and Switch comes next", ErrOutOfOrder, d.generation+1)
	case d.generation == math.MaxUint64:
		return fmt.Errorf("generation %d is the last: give the domain a new key", d.generation)
	}
	next := d.generation + 1
	for _, l := range d.links() {
		if l.keys[anOf(d.generation)] == nil {
			continue // it has had no keys since SetPeerEpoch found no room
		}
		// Only a steady domain needs new places, so undoing this loses no previous generation.
		if err := l.load(next); err != nil {
			return errors.Join(fmt.Errorf("prepare generation %d: %w", next, err), d.wipe(next))
		}
	}
	d.phase = prepared
	return nil
}

// Switch has the card seal with the generation that it has prepared, under a whole new packet limit.
// Call it once all members have prepared. Work in flight goes on, and the previous generation stays open.
// If the key log cannot be written, the old key stays in force and the call may be repeated.
func (d *Domain) Switch() error {
	switch err := d.err(); {
	case err != nil:
		return err
	case d.phase != prepared:
		return fmt.Errorf("%w: generation %d is not prepared; call Prepare on every member first", ErrOutOfOrder, d.generation+1)
	}
	if err := d.seal(d.generation + 1); err != nil {
		return fmt.Errorf("switch to generation %d: %w", d.generation+1, err)
	}
	d.phase = switched
	d.card.planLook()
	return nil
}

// Retire wipes the previous generation from the card. Call it once all members have switched,
// and their earlier packets have arrived; any that come later are lost, and resent under the new key.
func (d *Domain) Retire() error {
	switch err := d.err(); {
	case err != nil:
		return err
	case d.phase != switched:
		return fmt.Errorf("%w: no generation before %d is open; Retire comes after Switch", ErrOutOfOrder, d.generation)
	}
	d.phase = steady
	return d.wipe(d.generation - 1)
}

// wipe takes a generation's receive keys out of the card.
func (d *Domain) wipe(generation uint64) error {
	for _, l := range d.links() {
		if err := l.wipe(anOf(generation)); err != nil {
			return err
		}
	}
	return nil
}
