package cells_test

import (
	"fmt"
	"math/bits"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
)

type item struct {
	Odd    hdl.Bit
	Number hdl.UInt
}

func TestBuffersKeepOrderAndRate(t *testing.T) {
	type stream = hdl.Stream[item]
	buffers := []struct {
		name         string
		build        func(m *hdl.Module, name string, in stream) stream
		latency, gap int
	}{
		{"register", cells.Register[item], 1, 1},
		{"hold", cells.Hold[item], 1, 2},
		{"skid", cells.Skid[item], 1, 1},
		{"shallow", func(m *hdl.Module, name string, in stream) stream { return cells.FIFO(m, name, in, 4) }, 2, 1},
		{"deep", func(m *hdl.Module, name string, in stream) stream { return cells.FIFO(m, name, in, 128) }, 3, 1},
		{"space", func(m *hdl.Module, name string, in stream) stream { return cells.Space(m, name, in, 4) }, 0, 4},
	}
	b := hdltest.New(t, func(m *hdl.Module) {
		for _, c := range buffers {
			hdl.OutputStream(m, c.name+"_out", c.build(m, c.name, hdl.InputStream(m, c.name+"_in", item{Number: hdl.Bits(12)})))
		}
	})
	for _, c := range buffers {
		in, out := b.Source(c.name+"_in"), b.Sink(c.name+"_out")
		for round, odds := range [][2]float64{{0, 0}, {0.1, 0.7}, {0.7, 0.1}} {
			in.Idle, out.Stall = odds[0], odds[1]
			for i := range 400 {
				in.Send(hdltest.Values{"odd": i%2 == 1, "number": 400*round + i})
			}
			out.Await(400*(round+1), 5000)
		}
		for i, got := range out.Items {
			if got.Int("number") != i || got.Int("odd") != i%2 {
				t.Fatalf("%s: item %d is %v", c.name, i, got)
			}
		}
		if latency, span := out.Cycles[0]-in.Cycles[0], out.Cycles[399]-out.Cycles[0]; latency != c.latency || span != 399*c.gap {
			t.Errorf("%s: latency %d and %d cycles for 399 items; want %d and %d", c.name, latency, span, c.latency, 399*c.gap)
		}
	}
}

func TestTableForwardsBackToBackUpdates(t *testing.T) {
	for _, c := range []struct{ depth, late int }{{128, 0}, {128, 3}, {64, 0}} {
		depth, late := c.depth, c.late
		t.Run(fmt.Sprintf("%d entries written %d cycles late", depth, late), func(t *testing.T) {
			b := hdltest.New(t, func(m *hdl.Module) {
				m.BeFrugal() // which changes only the table in LUT RAM
				table := cells.NewTable(m, "counts", hdl.Bits(16), depth, hdl.InputFlow(m, "request", hdl.Bits(hdl.IndexBits(depth))))
				index, count := hdl.NewFlow(table.Valid, table.Index), table.State
				hdl.OutputFlow(m, "count", hdl.NewFlow(table.Valid, count))
				for i := range late {
					index, count = index.Stage(m, fmt.Sprint("index", i)), hdl.Delay(m, fmt.Sprint("count", i), count)
				}
				table.Write(index.Valid, index.Data, count.Plus(1))
			})
			in, out := b.Source("request"), b.Sink("count")
			in.Gap, in.Idle = late+1, 0.3
			var want []int
			for range 2 { // the second round finds the table cleared
				counts := map[int]int{}
				for range 1000 {
					i := b.Rand.IntN(3) * (depth/2 - 1)
					in.Send(hdltest.Values{"": i})
					want = append(want, counts[i])
					counts[i]++
				}
				out.Await(len(want), 10_000)
				b.Reset()
				in.Cycles = nil
			}
			for i, got := range out.Items {
				if got.Int("") != want[i] {
					t.Fatalf("request %d saw %d, want %d", i, got.Int(""), want[i])
				}
			}
		})
	}
}

func TestPoolNeverGivesANumberTwice(t *testing.T) {
	b := hdltest.New(t, func(m *hdl.Module) {
		hdl.OutputStream(m, "free", cells.Pool(m, "pool", 8, hdl.InputFlow(m, "back", hdl.Bits(3))))
	})
	back, free := b.Source("back"), b.Sink("free")
	want := []int{0, 1, 2, 3, 4, 5, 6, 7}
	for range 20 {
		b.Step(50)
		var got []int
		for _, v := range free.Items {
			got = append(got, v.Int(""))
		}
		if !slices.Equal(got, want) {
			t.Fatalf("handed out %v, want %v", got, want)
		}
		for _, n := range b.Rand.Perm(8)[:1+b.Rand.IntN(8)] {
			back.Send(hdltest.Values{"": n})
			want = append(want, n)
		}
	}
}

func TestArbiters(t *testing.T) {
	b := hdltest.New(t, func(m *hdl.Module) {
		in := func(name string) hdl.Stream[hdl.UInt] { return hdl.InputStream(m, name, hdl.Bits(8)) }
		hdl.OutputStream(m, "out", cells.Priority(m, "first", in("a"), cells.Alternate(m, "fair", in("b"), in("c"))))
	})
	for _, name := range []string{"a", "b", "c"} {
		b.Source(name).Send(slices.Repeat([]hdltest.Values{{"": name[0]}}, 3)...)
	}
	var got []byte
	for _, v := range b.Sink("out").Await(9, 9) {
		got = append(got, byte(v.Int("")))
	}
	if string(got) != "aaabcbcbc" {
		t.Errorf("order %s, want aaabcbcbc", got)
	}
}

func TestBitTricks(t *testing.T) {
	b := hdltest.New(t, func(m *hdl.Module) {
		n := hdl.Input(m, "n", hdl.Bits(7))
		hdl.Output(m, "first", cells.FirstSet(hdl.Input(m, "word", hdl.Bits(64))))
		hdl.Output(m, "below", cells.Below(n, 64))
		hdl.Output(m, "hot", cells.OneHot(n, 64))
	})
	for n := range 70 {
		word := (b.Rand.Uint64() | 1) << n
		b.Set("n", hdltest.Values{"": n})
		b.Set("word", hdltest.Values{"": word})
		b.Step(1)
		got := [3]uint64{b.Get("first").Uint(""), b.Get("below").Uint(""), b.Get("hot").Uint("")}
		if want := [3]uint64{uint64(min(63, bits.TrailingZeros64(word))), 1<<n - 1, 1 << n}; got != want {
			t.Errorf("n = %d: got %x, want %x", n, got, want)
		}
	}
}
