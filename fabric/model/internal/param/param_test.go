package param

import (
	"fmt"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/fabric"
)

func readAll(given map[string]string) (string, *Set) {
	set := New(given)
	s := set.Scope("a")
	return fmt.Sprintln(s.Int("int", 1, 0, 9, Public, ""), s.Float("float", 0.5, 0, 1, Assumed, ""), s.Size("size", 1024, 1, 1<<20, Ours, ""),
		s.Time("time", fabric.Microsecond, 0, 9*fabric.Microsecond, Ours, ""), s.Choice("word", []string{"x", "y"}, Ours, ""), set.Scope("b").Bool("flag", false, Ours, "")), set
}

func TestValuesAreReadAsPeopleWriteThem(t *testing.T) {
	got, set := readAll(map[string]string{" A.Int": "7 ", "a.float": "1e-3", "a.size": "4k", "a.time": "2.5us", "a.word": "Y", "b.flag": "On"}) //nolint:gocritic // the space is what is tested
	if want := "7 0.001 4096 2500000 y true\n"; got != want || set.Check() != nil {
		t.Errorf("got %q and %v, want %q", got, set.Check(), want)
	}
	again := map[string]string{}
	for _, v := range set.Values() {
		again[v.Name] = v.Value
	}
	if back, _ := readAll(again); back != got {
		t.Errorf("the values as listed, %v, read as %q", again, back)
	}
	if v := set.Values()[1]; v.Default != "0.5" || v.Source != Assumed {
		t.Errorf("the second is listed as %+v", v)
	}
}

func TestBadValuesAreNamedAndLeaveTheDefault(t *testing.T) {
	defaults, _ := readAll(nil)
	for given, want := range map[[2]string]string{
		{"a.int", "10"}:     `a.int is "10"; it must be a whole number from 0 to 9`,
		{"a.float", "NaN"}:  "a number from 0 to 1",
		{"a.size", "2M"}:    "a size from",
		{"a.time", "5"}:     "a time from",
		{"a.word", "z"}:     "one of x, y",
		{"b.flag", "maybe"}: "on or off",
		{"a.nit", "1"}:      `no parameter "a.nit"; it has a.int, a.float`,
		{"int", "1"}:        "it has a.*, b.*",
	} {
		got, set := readAll(map[string]string{given[0]: given[1]})
		if err := set.Check(); err == nil || !strings.Contains(err.Error(), want) || got != defaults {
			t.Errorf("%v gave %q and %v; want the defaults, and %q", given, got, err, want)
		}
	}
	if _, set := readAll(map[string]string{"a.int": "1", "A.INT": "2"}); set.Check() == nil {
		t.Error("one name in two cases was accepted")
	}
}
