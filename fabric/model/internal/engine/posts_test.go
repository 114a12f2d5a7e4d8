package engine

import "testing"

func TestABusyHostKeepsToItsRing(t *testing.T) {
	var p posts
	expect := func(what string, now, want Time) {
		t.Helper()
		if got := p.fetched(now, Endpoint{Fetch: Microsecond, Ring: 5 * Microsecond}); got != want {
			t.Fatalf("%s is fetched at %v, want %v", what, got, want)
		}
	}
	for range 16 {
		expect("one of the first 16", 0, Microsecond)
	}
	expect("the next", 0, 6*Microsecond)
	expect("a push behind that", 2*Microsecond, 6*Microsecond)
	expect("a push after a long pause", 9*Microsecond, 10*Microsecond)
}
