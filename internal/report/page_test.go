package report_test

import (
	"errors"
	"io"
	"math"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/internal/report"
)

// tiny is a run whose figures and shapes can be worked out by hand.
func tiny() report.Run {
	return report.Run{
		Ideal: 80 * us, Sample: 25 * us,
		Flows: []report.Flow{
			{From: 1, To: 0, Bytes: 750_000, Finish: 100 * us, Ideal: 80 * us, Window: []report.Point{{0, 40 * kib}, {50*us + 1, 10 * kib}}},
			{Name: "short", From: 2, To: 0, Bytes: 250_000, Start: 25 * us, Finish: 75 * us, Ideal: 60 * us, Window: []report.Point{{0, 20 * kib}}},
		},
		Delivered: []report.Point{{50 * us, 625_000}, {100 * us, 1_000_000}},
		Changes:   []report.Change{{200 * us, "too late"}, {50 * us, "spine1 down"}, {51 * us, "spine2 down"}, {0, "spine3 slow"}},
		Ports: []report.Port{
			{Name: "leaf0>spine0", Up: true, Gbps: 100, Bytes: mib, Marks: 1200, MaxQueue: 8 * kib, Queue: []int64{8 * kib, 2 * kib}, Sent: []int64{312_500, 78_125}},
			{Name: "leaf0>spine1", Up: true, Gbps: 100, Bytes: mib / 4, Drops: 3},
			{Name: "leaf1>host0", Gbps: 100, Bytes: 5, Trims: 4, Marks: 34},
		},
	}
}

func expectAll(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}

// words is what a page says, with single spaces.
func words(page string) string {
	_, body, _ := strings.Cut(page, "<body>")
	return strings.Join(strings.Fields(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(body, " ")), " ")
}

func TestFigures(t *testing.T) {
	text := words(render(t, tiny()))
	expectAll(t, text, "Last finish 100 µs 1.25× the ideal of 80 µs", "from 50 µs to 100 µs", "Mean goodput 80 Gb/s 976.6 KiB in 2 flows",
		"Deepest queue 8 KiB leaf0 → spine0", "Trims and drops 7 4 trimmed, 3 dropped", "ECN marks 1,234",
		"1 → 0 732.4 KiB 0 ns 100 µs 80 µs 1.25× short: 2 → 0 244.1 KiB 25 µs 50 µs 60 µs 0.83×",
		"Link changes spine3 slow from the start A spine1 down at 50 µs A spine2 down at 51 µs Goodput", "Gb/s 0 20 40 60 80 100 0 20 µs 40 µs",
		"leaf0 least used has 25% of the most", "spine0 1 MiB 1,200 0 0 spine1 256 KiB 0 0 3", "leaf1 → host0 5 B 34 4 0")
}

func TestPathsShowWhatADeadLinkLost(t *testing.T) {
	r := tiny()
	r.Ports[1].Lost = 17
	r.Ports = append(r.Ports, report.Port{Name: "spine1>leaf0", Gbps: 100, Bytes: 9, Lost: 21})
	expectAll(t, words(render(t, r)), "Drops Lost spine0 1 MiB 1,200 0 0 0 spine1 256 KiB 0 0 3 17",
		"Congested or dead on the way down", "spine1 → leaf0 9 B 0 0 0 21 leaf1 → host0 5 B 34 4 0 0")
}

func TestShapes(t *testing.T) {
	expectAll(t, render(t, tiny()),
		// Completion times, on an axis of 100 us.
		`class="ideal" x="19" width="12" y="50" height="50"`, `class="rest" x="19" width="12" y="40" height="10"`,
		`class="ideal" x="69" width="12" y="20" height="80"`, `class="excess" x="69" width="12" y="0" height="20"`,
		// Goodput is 100 Gb/s and then 60.
		`d="M0,0 25,0 75,40 100,40"`, `class="change" x1="50%"`,
		// Windows, on an axis of 40 KiB, last as long as their flows.
		`d="M0,0 49.79,0 50.21,75 100,75"`, `d="M25,50 75,50"`,
		// A queue, on an axis of 8 KiB, and the use of its port: all, a quarter, and none after the trace ends.
		`d="M0,0 24.79,0 25.21,75 49.79,75 50.21,100 100,100"`, `d="M0,0 23.96,0 26.04,75 48.96,75 51.04,100 100,100 100,100 0,100Z"`,
		`<rect width="25%"`)
}

func TestAnUnfinishedRunClaimsNoFinish(t *testing.T) {
	r := tiny()
	r.Flows[1].Finish, r.Failure = 0, "the retries ran out"
	text := words(render(t, r))
	expectAll(t, text, "The run failed. the retries ran out", "Flows finished 1 of 2", "never finished", "Ratio short: 2 → 0 244.1 KiB 25 µs unfinished 60 µs –")
	if strings.Contains(text, "Last finish") {
		t.Error("the page gives a last finish")
	}
}

func TestOddRunsDrawOnlyNumbers(t *testing.T) {
	const longest = math.MaxInt64 / 2
	for name, r := range map[string]report.Run{
		"empty":     {},
		"zeros":     {Flows: make([]report.Flow, 9), Ports: []report.Port{{Up: true, Queue: []int64{0}, Sent: []int64{0}}}, Delivered: make([]report.Point, 3), Sample: 1},
		"no period": {Flows: tiny().Flows, Ports: tiny().Ports},
		"no rate":   {Ports: []report.Port{{Marks: 1, Gbps: math.NaN(), Sent: []int64{1}}}, Sample: us},
		"instant":   {Flows: []report.Flow{{Start: 1, Finish: 1, Window: []report.Point{{5, 1}}}}, Delivered: []report.Point{{1, 0}}, Changes: make([]report.Change, 2)},
		"unsorted":  {Delivered: []report.Point{{9 * us, 9}, {us, 1}, {us, 7}, {5 * us, 0}}},
		"endless":   {Flows: []report.Flow{{Bytes: longest, Finish: longest}}, Ports: tiny().Ports, Sample: 1},
	} {
		if bad := regexp.MustCompile(`NaN|Inf|ZgotmplZ|%!|[=M,]"?-\d+(\.\d+)?[%,]`).FindString(render(t, r)); bad != "" {
			t.Errorf("%s: the page has %q", name, bad)
		}
	}
}

func TestALargeRunKeepsItsWorstAndStaysSmall(t *testing.T) {
	r := invented(400, 3000)
	for i := range 500 {
		r.Changes = append(r.Changes, report.Change{At: time.Duration(i) * us / 2})
	}
	r.Flows[1234].Finish, r.Ports[5*321].Bytes = 470*us, 0
	page := render(t, r)
	expectAll(t, words(page), "1234 → 2647, 4 MiB: 470 µs, 1.31× ideal", "The slowest 200 of 3,000 flows", "slowest, 1234 → 2647",
		"96 of the 1,600 uplinks", "least evenly. leaf321 least used has 0%", "the worst 8 of ", "and 490 more")
	worst := len(render(t, named(r, strings.Repeat("&", 5000))))
	if t.Logf("%d bytes, and %d with the longest names", len(page), worst); len(page) > mib/4 || worst > mib {
		t.Error("the page is too large")
	}
}

func TestAFailedWriteIsReported(t *testing.T) {
	r, w := io.Pipe()
	if err := errors.Join(r.Close(), report.Write(w, tiny())); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}
