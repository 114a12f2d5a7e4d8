package driver

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/uetnic/uetnic/hw/abi"
)

// An Algorithm is how a card decides what it may have in flight. Under each,
// [Limits] stay the ceiling of a destination's window and rate.
type Algorithm uint8

// The algorithms.
const (
	NSCC  Algorithm = iota // the window follows delay, ECN marks and trims
	RCCC                   // the receiver grants credit, within a window that only losses inside the fabric cut
	Both                   // a packet needs NSCC's window and the receiver's credit
	Fixed                  // a fixed window
)

// A Spraying is how a card spreads packets over the fabric's paths. ROD keeps to one path under each.
type Spraying uint8

// The ways to spray.
const (
	Recycle    Spraying = iota // prefer the paths whose packets came back soonest
	Oblivious                  // use all paths evenly, whatever comes back
	SinglePath                 // keep each PDC to one path
)

var (
	algorithmNames = []string{NSCC: "nscc", RCCC: "rccc", Both: "both", Fixed: "fixed"}
	sprayingNames  = []string{Recycle: "recycle", Oblivious: "oblivious", SinglePath: "single"}
)

// String returns the name that [ParseAlgorithm] reads.
func (a Algorithm) String() string { return nameOf(a, algorithmNames) }

// String returns the name that [ParseSpraying] reads.
func (s Spraying) String() string { return nameOf(s, sprayingNames) }

// ParseAlgorithm reads nscc, rccc, both or fixed, in either case.
func ParseAlgorithm(name string) (Algorithm, error) {
	return named[Algorithm]("congestion control algorithm", name, algorithmNames)
}

// ParseSpraying reads recycle, oblivious or single, in either case.
func ParseSpraying(name string) (Spraying, error) {
	return named[Spraying]("way of spraying", name, sprayingNames)
}

func nameOf[T ~uint8](value T, names []string) string {
	if int(value) < len(names) {
		return names[value]
	}
	return fmt.Sprint(uint8(value))
}

func named[T ~uint8](what, name string, names []string) (T, error) {
	i := slices.Index(names, strings.ToLower(strings.TrimSpace(name)))
	if i < 0 {
		last := len(names) - 1
		return 0, fmt.Errorf("there is no %s %q: choose %s or %s", what, name, strings.Join(names[:last], ", "), names[last])
	}
	return T(i), nil
}

// UsesCredit reports whether packets need their receiver's credit, which only a card with RCCC grants.
func (a Algorithm) UsesCredit() bool { return a == RCCC || a == Both }

func (a Algorithm) adapts() bool { return a == NSCC || a == Both }

// Algorithms lists those that a card has.
func Algorithms(info Info) []Algorithm {
	return slices.DeleteFunc([]Algorithm{NSCC, RCCC, Both, Fixed}, func(a Algorithm) bool { return a.lacks(info) != "" })
}

// lacks names what the algorithm needs and the card has not, if anything.
func (a Algorithm) lacks(info Info) string {
	switch {
	case a.UsesCredit() && !info.CanRCCC:
		return "RCCC"
	case a.adapts() && !info.CanNSCC:
		return "NSCC"
	}
	return ""
}

// Congestion is how a card shares the fabric with others. Its zero value is NSCC and
// recycled paths, on a fabric that trims. All the parameters follow from [Timing].
type Congestion struct {
	Algorithm Algorithm
	Spraying  Spraying
	NoTrim    bool // the fabric drops packets instead of trimming them
}

// Validate refuses by name what no card can do.
func (c Congestion) Validate() error {
	_, algorithmErr := ParseAlgorithm(c.Algorithm.String())
	_, sprayingErr := ParseSpraying(c.Spraying.String())
	return errors.Join(algorithmErr, sprayingErr)
}

func (c Congestion) apply(s *abi.Settings, info Info) error {
	if err := c.Validate(); err != nil {
		return err
	}
	if part := c.Algorithm.lacks(info); part != "" {
		return fmt.Errorf("%w: the congestion control algorithm %q needs %s, and this card was generated without it: choose one of %v",
			errors.ErrUnsupported, c.Algorithm, part, Algorithms(info))
	}
	s.NSCC, s.RCCC = c.Algorithm.adapts(), c.Algorithm.UsesCredit()
	s.Spraying = [...]abi.Spraying{Recycle: abi.SprayRecycle, Oblivious: abi.SprayOblivious, SinglePath: abi.SprayNone}[c.Spraying]
	return nil
}
