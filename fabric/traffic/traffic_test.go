package traffic_test

import (
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric/traffic"
)

const us = time.Microsecond

const everything = `Nodes 8
Connections 6
Triggers 3
0->7 id 1 start 2.5 size 2000000 send_done_trigger 1 recv_done_trigger 2
7->3 id 2 trigger 1 size 4096 prio 3 send_done_trigger 3
1->2 start 9 trigger 2 size 1 send_done_trigger 3
4->5 id 9 msg start 0 size 10
4->5 id 9 msg 2 start 1 size 20
5->4 trigger 3 size 30
trigger id 1 oneshot
trigger id 2 multishot
trigger id 3 barrier count 2
`

// file puts a header before lines that are parted by semicolons.
func file(body string) string {
	body = strings.ReplaceAll(body, "; ", "\n")
	return fmt.Sprintf("Nodes 8\nConnections %d\nTriggers %d\n%s", strings.Count(body, "->"), strings.Count(body, "trigger id"), body)
}

func engine(t *testing.T, text string) *traffic.Engine {
	t.Helper()
	m, err := traffic.Parse(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	e, err := traffic.NewEngine(m)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestEveryKeyIsReadHoweverTheFileWasSaved(t *testing.T) {
	want := traffic.Matrix{
		Nodes: 8,
		Flows: []traffic.Flow{
			{From: 0, To: 7, Bytes: 2000000, Start: 2500, SendDone: 1, RecvDone: 2, Line: 4},
			{From: 7, To: 3, Bytes: 4096, Trigger: 1, SendDone: 3, Line: 5},
			{From: 1, To: 2, Bytes: 1, Trigger: 2, SendDone: 3, Line: 6},
			{From: 4, To: 5, Bytes: 10, Connection: 9, Line: 7},
			{From: 4, To: 5, Bytes: 20, Start: us, Connection: 9, Line: 8},
			{From: 5, To: 4, Bytes: 30, Trigger: 3, Line: 9},
		},
		Triggers: []traffic.Trigger{{ID: 1, Line: 10}, {ID: 2, Kind: traffic.Multishot, Line: 11}, {ID: 3, Kind: traffic.Barrier, Count: 2, Line: 12}},
	}
	for name, text := range map[string]string{
		"clean":        everything,
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(everything, "\n", "\r\n"),
		"CR":           strings.ReplaceAll(everything, "\n", "\r"),
		"upper case":   strings.ToUpper(everything),
		"spaces":       strings.ReplaceAll(everything, " ", " \t "),
		"wide arrows":  strings.ReplaceAll(everything, "->", " -> "),
		"comments":     strings.ReplaceAll(everything, "\n", " # 1->2\n") + "\n\n# the end",
		"no newline":   strings.TrimSpace(everything),
	} {
		if got, err := traffic.Parse(strings.NewReader(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	engine(t, "A title\nFailures 0\n"+everything)
}

func TestBadFilesAreRefusedByLineAndCause(t *testing.T) {
	const good, waits = "0->1 start 0 size 1", "1->2 trigger 1 size 1"
	for _, c := range [][2]string{
		{"", "no Nodes line"},
		{"Nodes 8\nTiers 2", "no Connections line"},
		{"N\x00o\x00", "line 1: this is not plain text"},
		{"Nodes 8\nNodes 8", "line 2: the count of nodes is given twice"},
		{"Nodes", "line 1: nodes must be followed by one number"},
		{"Nodes 8\nConnections 2\n" + good, "Connections 2, but the file has 1"},
		{"Nodes 1\nConnections 1\n" + good, "from 2 to"},
		{strings.Repeat("x", 1<<17), "line 1 is longer than 64 KiB"},
		{file(""), "no flows"},
		{file(good + "; hello"), `line 5: "hello" begins neither`},
		{file(good + "; failure switch_type AGG switch_id 0 link_id 0"), "line 5: failure lines are not supported"},
		{file("0->8 start 0 size 1"), "line 4: flow 0->8: the hosts are numbered from 0 to 7"},
		{file("3->3 start 0 size 1"), "to itself"},
		{file("0-> start 0 size 1"), `destination is ""`},
		{file("0->1 start 0 size 0"), "without end"},
		{file("0->1 start 0 size 2147483648"), "to 2147483647"},
		{file("0->1 start 0 size 2M"), `size is "2m"`},
		{file("0->1 start 0"), "no size"},
		{file("0->1 start 0 size"), "size has no value"},
		{file("0->1 size 1"), "neither a start nor a trigger"},
		{file("0->1 start 16000000 size 1"), "microseconds"},
		{file("0->1 start nan size 1"), "microseconds"},
		{file(good + " size 2"), "size is given twice"},
		{file(good + " colour 2"), `"colour" is not one of`},
		{file(good + " id 0"), `id is "0"`},
		{file(good + " id 4; " + good + " id 4"), "line 5: line 4 has id 4 too"},
		{file(good + " msg"), "msg needs the id"},
		{file(good + " id 4 msg; 0->2 id 4 msg start 0 size 1"), "line 5: flow 0->2: its connection, 4, goes from host 0 to 1"},
		{file(waits + " start 0"), "a start after its trigger"},
		{file(waits), "line 4: flow 1->2: trigger 1 is not defined"},
		{file(good + "; trigger id 1"), "must be one of"},
		{file(good + "; trigger id 1 barrier"), "line 5: trigger 1: a barrier needs a count"},
		{file(good + "; trigger id 1 barrier 2"), "barrier takes no number"},
		{file(good + "; trigger id 1 oneshot count 2"), "only a barrier"},
		{file(good + "; trigger id 1 oneshot; trigger id 1 oneshot"), "line 6: trigger 1 is defined twice"},
		{file(good + " send_done_trigger 1 recv_done_trigger 1; trigger id 1 oneshot"), "a second time"},
		{file(waits + " send_done_trigger 1; trigger id 1 oneshot"), "line 4: flow 1->2 can never start"},
		{file(good + " send_done_trigger 1; " + waits + "; trigger id 1 barrier count 2"), "activation 2 of trigger 1, which gets 1"},
		{file(good + " send_done_trigger 1; " + waits + "; " + waits + "; trigger id 1 multishot"), "line 6: flow 1->2 can never start"},
	} {
		if _, err := traffic.Parse(strings.NewReader(c[0])); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.80q: got %v, want %q", c[0], err, c[1])
		}
	}
}

// comments is a file without end.
type comments struct{}

func (comments) Read(p []byte) (int, error) { return copy(p, strings.Repeat("#", 4000)+"\n"), nil }

func TestAFileWithoutEndIsRefused(t *testing.T) {
	_, err := traffic.Parse(io.MultiReader(strings.NewReader(everything), comments{}))
	if err == nil || !strings.Contains(err.Error(), "128 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestEachKindOfTriggerStartsItsFlows(t *testing.T) {
	e := engine(t, file(`0->1 start 5 size 1 send_done_trigger 1 recv_done_trigger 2
0->2 start 0 size 1 send_done_trigger 3 recv_done_trigger 2
0->3 start 5 size 1 send_done_trigger 3 recv_done_trigger 2
1->0 trigger 1 size 1 send_done_trigger 3; 1->2 trigger 1 size 1
2->0 trigger 2 size 1; 2->1 trigger 2 size 1
3->0 trigger 3 size 1; 3->1 trigger 3 size 1
trigger id 1 oneshot; trigger id 2 multishot; trigger id 3 barrier count 2`))
	got := [][]int{e.Timed(), e.Received(2), e.Sent(2), e.Received(0), e.Sent(0), e.Received(1), e.Sent(1), e.Sent(3), e.Sent(4)}
	want := [][]int{{1, 0, 2}, {5}, nil, {6}, {3, 4}, nil, {7, 8}, nil, nil}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOnlyFlowsThatCannotOverlapShareAChain(t *testing.T) {
	e := engine(t, file(`0->1 trigger 1 size 1 send_done_trigger 3
0->1 start 0 size 1 send_done_trigger 1 recv_done_trigger 2
0->1 trigger 1 size 1 send_done_trigger 3
0->1 trigger 2 size 1 send_done_trigger 4
0->1 trigger 3 size 1 send_done_trigger 4; 0->1 trigger 3 size 1
0->1 trigger 4 size 1
trigger id 1 oneshot; trigger id 2 oneshot; trigger id 3 barrier count 2; trigger id 4 multishot`))
	if got, want := e.Chains(), []int{1, 1, 2, 3, 1, 2, 6}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// hostFloor is htsim's: 100 Gb/s, and 64 bytes more for each 4,096.
func hostFloor(flows []traffic.Flow) time.Duration {
	var out, in [8]int64
	for _, f := range flows {
		bytes := f.Bytes + (f.Bytes+4095)/4096*64
		out[f.From] += bytes
		in[f.To] += bytes
	}
	return time.Duration(max(slices.Max(out[:]), slices.Max(in[:])) * 8 / 100)
}

func TestIdeal(t *testing.T) {
	read := func(name string) string {
		text, err := os.ReadFile("../../scenarios/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	const trip, big = 9352, 162503 // big is the floor of 2 MB
	for name, c := range map[string]struct {
		text string
		want time.Duration
	}{
		"one":           {read("one.cm"), 171855},
		"alltoall8":     {read("alltoall8.cm"), 154970},
		"ring8":         {read("ring8.cm"), 415368},
		"a late incast": {file("1->0 start 0 size 1; 2->0 start 500 size 2000000; 3->0 start 500 size 2000000"), 500*us + 2*big + trip},
		"a receiver's trigger": {
			file("0->1 start 0 size 2000000 recv_done_trigger 1; 1->2 trigger 1 size 2000000; trigger id 1 oneshot"), 2*big + trip*3/2},
	} {
		if got := engine(t, c.text).Ideal(trip, hostFloor); (got - c.want).Abs() > 14 { // a nanosecond for each step
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestPatterns(t *testing.T) {
	hosts := func(m traffic.Matrix, err error) (list string) {
		if err != nil {
			return err.Error()
		}
		if err := m.Validate(); err != nil {
			t.Error(err)
		}
		for _, f := range m.Flows {
			list += fmt.Sprintf("%d>%d:%d ", f.From, f.To, f.Bytes)
		}
		return list
	}
	for _, c := range [][2]string{
		{hosts(traffic.Incast(3, 5)), "1>0:5 2>0:5 "},
		{hosts(traffic.AllToAll(3, 5)), "0>1:5 0>2:5 1>2:5 1>0:5 2>0:5 2>1:5 "},
		{hosts(traffic.AllToAll(2000, 5)), "this pattern has 3998000 flows on 2000 nodes; the limit is 1048576"},
		{hosts(traffic.Permutation(1, 5, 0)), "a pattern needs from 2 to 1048576 nodes, not 1"},
		{hosts(traffic.Incast(3, 0)), "the size is 0 bytes; it must be from 1 to 2147483647"},
		{hosts(traffic.Permutation(16, 5, 1)), hosts(traffic.Permutation(16, 5, 1))},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
	one, other := hosts(traffic.Permutation(10, 5, 1)), hosts(traffic.Permutation(10, 5, 2))
	for h := range 10 {
		if strings.Count(one, fmt.Sprintf("%d>", h)) != 1 || strings.Count(one, fmt.Sprintf(">%d", h)) != 1 || one == other {
			t.Fatalf("seeds 1 and 2 give %s and %s", one, other)
		}
	}
}

// FuzzParse checks that in any file which is accepted, each flow starts exactly once.
func FuzzParse(f *testing.F) {
	f.Add(everything)
	f.Add(file("0->1 start 0 size 1"))
	f.Fuzz(func(t *testing.T, text string) {
		m, err := traffic.Parse(strings.NewReader(text))
		if err != nil {
			return
		}
		e := engine(t, text)
		e.Chains()
		if e.Ideal(us, func([]traffic.Flow) time.Duration { return us }) < 2*us {
			t.Error("the ideal is less than one step")
		}
		starts := make([]int, len(m.Flows))
		for open := slices.Clone(e.Timed()); len(open) > 0; {
			i := open[len(open)-1]
			starts[i]++
			open = slices.Concat(open[:len(open)-1], e.Sent(i), e.Received(i))
		}
		if slices.Min(starts) != 1 || slices.Max(starts) != 1 {
			t.Errorf("the flows start %v times", starts)
		}
	})
}
