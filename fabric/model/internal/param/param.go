// Package param holds the named parameters of the fabric models. A model reads each with its default, its
// range and where the default comes from, so that a result can list all that it rests on.
package param

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/internal/units"
)

// A Source says where a default comes from.
type Source string

// The sources.
const (
	Public   Source = "public"   // a specification, paper or open implementation
	Recalled Source = "recalled" // one of those, but from memory and not checked against it
	Assumed  Source = "assumed"  // the real value is private or unknown
	Ours     Source = "ours"     // our card, or our fabric of frames
)

// A Value is a parameter as a run had it.
type Value struct {
	Name, Value, Default string
	Source               Source
	Doc                  string
}

// A Set is the values that a user has given, and the parameters that have been read.
type Set struct {
	given map[string]string
	read  []Value
	err   error
}

// New returns a set with these values, by full names such as "roce.qps". Case and surrounding space do not matter.
func New(given map[string]string) *Set {
	s := &Set{given: map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		key := tidy(name)
		if _, twice := s.given[key]; twice {
			s.err = cmp.Or(s.err, fmt.Errorf("the parameter %.80q is given twice", key))
		}
		s.given[key] = strings.TrimSpace(given[name])
	}
	return s
}

func tidy(s string) string { return strings.ToLower(strings.TrimSpace(s)) }

// Values returns the parameters that have been read, in that order.
func (s *Set) Values() []Value { return slices.Clone(s.read) }

// Err returns the first bad value so far.
func (s *Set) Err() error { return s.err }

// Check is Err, and also refuses a name that nothing has read.
func (s *Set) Check() error {
	for _, name := range slices.Sorted(maps.Keys(s.given)) {
		if s.err != nil || slices.ContainsFunc(s.read, func(v Value) bool { return v.Name == name }) {
			continue
		}
		prefix, _, _ := strings.Cut(name, ".")
		var like, prefixes []string
		for _, v := range s.read {
			if own, _, _ := strings.Cut(v.Name, "."); own == prefix {
				like = append(like, v.Name)
			} else if !slices.Contains(prefixes, own+".*") {
				prefixes = append(prefixes, own+".*")
			}
		}
		if like == nil {
			like = prefixes
		}
		return fmt.Errorf("this run has no parameter %.80q; it has %s", name, strings.Join(like, ", "))
	}
	return s.err
}

// A Scope reads the parameters with one prefix. After a bad value it returns the default, and the Set has the error.
type Scope struct {
	set    *Set
	prefix string
}

// Scope returns the parameters whose names begin with this one and a dot.
func (s *Set) Scope(name string) Scope { return Scope{s, name + "."} }

// Err returns the first bad value so far, of any scope.
func (s Scope) Err() error { return s.set.err }

// Given returns the full names in this scope to which the user has given a value, in order.
func (s Scope) Given() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.set.given)), func(name string) bool { return !strings.HasPrefix(name, s.prefix) })
}

// A kind is how values of a type are read, written and bounded.
type kind[T any] struct {
	parse   func(string) (T, error)
	format  func(T) string
	allowed func(T) bool
	want    string
}

func (k kind[T]) read(s Scope, name string, usual T, source Source, doc string) T {
	name = s.prefix + name
	value := usual
	if text, given := s.set.given[name]; given {
		if v, err := k.parse(text); err == nil && k.allowed(v) {
			value = v
		} else {
			s.set.err = cmp.Or(s.set.err, fmt.Errorf("%s is %.40q; it must be %s", name, text, k.want))
		}
	}
	if !slices.ContainsFunc(s.set.read, func(v Value) bool { return v.Name == name }) {
		s.set.read = append(s.set.read, Value{name, k.format(value), k.format(usual), source, doc})
	}
	return value
}

func ranged[T cmp.Ordered](what string, least, most T, parse func(string) (T, error), format func(T) string) kind[T] {
	want := fmt.Sprintf("%s from %s to %s", what, format(least), format(most))
	return kind[T]{parse, format, func(v T) bool { return v >= least && v <= most }, want}
}

// Int reads a whole number.
func (s Scope) Int(name string, usual, least, most int, source Source, doc string) int {
	return ranged("a whole number", least, most, strconv.Atoi, strconv.Itoa).read(s, name, usual, source, doc)
}

// Float reads any number.
func (s Scope) Float(name string, usual, least, most float64, source Source, doc string) float64 {
	parse := func(text string) (float64, error) { return strconv.ParseFloat(text, 64) }
	format := func(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }
	return ranged("a number", least, most, parse, format).read(s, name, usual, source, doc)
}

// Size reads bytes, such as 4096 or 32M.
func (s Scope) Size(name string, usual, least, most int, source Source, doc string) int {
	format := func(v int64) string { return units.Size(v).String() }
	return int(ranged("a size", int64(least), int64(most), units.ParseSize, format).read(s, name, int64(usual), source, doc))
}

// Time reads a time, such as 5us. A default is rounded to nanoseconds, as users write them.
func (s Scope) Time(name string, usual, least, most fabric.Time, source Source, doc string) fabric.Time {
	k := ranged("a time", least.Duration(), most.Duration(), units.ParseDuration, units.FormatDuration)
	return fabric.TimeOf(k.read(s, name, (usual + fabric.Nanosecond/2).Duration(), source, doc))
}

// Choice reads one of some words in lower case. The first is the default.
func (s Scope) Choice(name string, words []string, source Source, doc string) string {
	return choice(words).read(s, name, words[0], source, doc)
}

func choice(words []string) kind[string] {
	parse := func(text string) (string, error) { return tidy(text), nil }
	return kind[string]{parse, tidy, func(v string) bool { return slices.Contains(words, v) }, "one of " + strings.Join(words, ", ")}
}

// Text reads a value with a syntax of its own, which want describes.
func (s Scope) Text(name, usual, want string, valid func(string) bool, source Source, doc string) string {
	parse := func(text string) (string, error) { return tidy(text), nil }
	return kind[string]{parse, tidy, valid, want}.read(s, name, usual, source, doc)
}

// Bool reads on or off, or true or false.
func (s Scope) Bool(name string, usual bool, source Source, doc string) bool {
	words := map[bool]string{true: "on", false: "off"}
	parse := func(text string) (bool, error) {
		if text = tidy(text); text == "on" || text == "off" {
			return text == "on", nil
		}
		return strconv.ParseBool(text)
	}
	return kind[bool]{parse, func(v bool) string { return words[v] }, func(bool) bool { return true }, "on or off"}.read(s, name, usual, source, doc)
}
