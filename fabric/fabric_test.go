package fabric

import (
	"bytes"
	"encoding/hex"
	"math"
	"math/bits"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

type recorder struct{ frames []Frame }

func (r *recorder) Receive(f *Frame) {
	r.frames = append(r.frames, Frame{slices.Clone(f.Bytes), f.At, f.BadFCS})
}

func connect(t *testing.T, seed uint64, faults Faults) (*Network, *Channel, *recorder) {
	t.Helper()
	net, far := New(seed), new(recorder)
	link, err := net.Connect(new(recorder), far, LinkConfig{Faults: faults})
	if err != nil {
		t.Fatal(err)
	}
	return net, link.AtoB, far
}

// numbered makes an IPv4 frame that takes 80 ns at 100 Gb/s.
func numbered(n int, dscp uint8) []byte {
	f := make([]byte, 976)
	be.PutUint32(f, uint32(n))
	copy(f[12:], []byte{0x08, 0x00, 0x45, dscp << 2, 0x03, 0xc2})
	return f
}

func number(f Frame) int { return int(be.Uint32(f.Bytes)) }

// flood sends n data frames back to back.
func flood(t *testing.T, seed uint64, faults Faults, n int) ([]Frame, Counts) {
	t.Helper()
	net, c, far := connect(t, seed, faults)
	for i := range n {
		c.Send(0, numbered(i, DSCPTrimmable))
	}
	net.RunUntil(Never)
	return far.frames, c.Counts()
}

func TestTimingAndTap(t *testing.T) {
	net, c, far := connect(t, 1, Faults{Delay: 5 * time.Microsecond})
	var tapped []time.Duration
	net.Tap = func(at time.Duration, _ []byte) { tapped = append(tapped, at) }
	c.Filter = func(f *Frame) Verdict { return Verdict{Drop: number(*f) == 1} }
	for i := range 3 {
		c.Send(10*Nanosecond, numbered(i, DSCPControl))
	}
	net.RunUntil(Never)
	if want := []time.Duration{10, 90, 170}; !slices.Equal(tapped, want) {
		t.Errorf("frames left at %v, want %v", tapped, want)
	}
	if len(far.frames) != 2 || far.frames[0].At != 5310*Nanosecond || far.frames[1].At != 5470*Nanosecond {
		t.Errorf("want arrivals at 5,310 and 5,470 ns, got %d frames, the first at %d ps", len(far.frames), far.frames[0].At)
	}
	if got, want := c.Counts(), (Counts{Frames: 3, Bytes: 2928, Lost: 1}); got != want {
		t.Errorf("counts are %+v, want %+v", got, want)
	}
}

func TestFilterDelaysAltersAndInjects(t *testing.T) {
	net, c, far := connect(t, 1, Faults{})
	c.Filter = func(f *Frame) Verdict {
		switch number(*f) {
		case 0:
			return Verdict{Delay: 500}
		case 1:
			f.Bytes[3] = 7
		case 2:
			c.Inject(Frame{Bytes: numbered(9, 0), At: 1000 * Nanosecond})
			return Verdict{Duplicate: true}
		}
		return Verdict{}
	}
	for i := range 3 {
		c.Send(0, numbered(i, DSCPTrimmable))
	}
	net.RunUntil(Never)
	var got [][2]int
	for _, f := range far.frames {
		got = append(got, [2]int{number(f), int(f.At.Duration())})
	}
	if want := [][2]int{{7, 380}, {2, 460}, {2, 540}, {0, 800}, {9, 1300}}; !slices.Equal(got, want) {
		t.Errorf("frames and their times are %v, want %v", got, want)
	}
}

func TestFaultsHappenAtTheirRates(t *testing.T) {
	const n = 4000
	near := func(name string, got, counted uint64, p float64) {
		t.Helper()
		if got != counted || math.Abs(float64(got)-n*p) > 4*math.Sqrt(n*p) {
			t.Errorf("%s: saw %d and counted %d, want about %v", name, got, counted, n*p)
		}
	}
	frames, counts := flood(t, 1, Faults{Loss: 0.1}, n)
	near("loss", uint64(n-len(frames)), counts.Lost, 0.1)
	near("data loss", counts.Lost, counts.DataLost, 0.1)

	frames, counts = flood(t, 2, Faults{Dup: 0.02}, n)
	near("dup", uint64(len(frames)-n), counts.Duplicated, 0.02)

	frames, counts = flood(t, 3, Faults{Corrupt: 0.2}, n)
	var flipped, bad uint64
	for i, f := range frames {
		for j, b := range numbered(i, DSCPTrimmable) {
			flipped += uint64(bits.OnesCount8(b ^ f.Bytes[j]))
		}
		count(&bad, f.BadFCS)
	}
	near("corrupt", flipped, counts.Corrupted, 0.2)
	near("bad FCS", bad, bad, 0.1)

	_, counts = flood(t, 4, Faults{Corrupt: 1, Trim: 1}, n)
	if counts.DataLost != n || counts.Trimmed != n {
		t.Errorf("frames with two faults were counted as %+v", counts)
	}
}

func TestReorderIsBoundedAndFramesNeverOverlap(t *testing.T) {
	frames, _ := flood(t, 5, Faults{Reorder: 0.3, Dup: 0.5}, 4000)
	newest, furthest := 0, 0
	for i, f := range frames {
		newest = max(newest, number(f))
		furthest = max(furthest, newest-number(f))
		if i > 0 && f.At-frames[i-1].At < 80*Nanosecond {
			t.Fatalf("frame %d arrives %d ps after the one before", i, f.At-frames[i-1].At)
		}
		if late := f.At - Time(number(f))*80*Nanosecond; late > 13*Microsecond {
			t.Fatalf("frame %d took %v", i, late.Duration())
		}
	}
	if furthest != 12 {
		t.Errorf("a frame was passed by one sent %d later, want 12, as 1 us holds 12.5", furthest)
	}
}

func TestSeedDecidesTheRun(t *testing.T) {
	faults := Faults{Loss: 0.1, Corrupt: 0.1, Dup: 0.1, Reorder: 0.1, Trim: 0.1}
	first, _ := flood(t, 6, faults, 200)
	again, _ := flood(t, 6, faults, 200)
	other, _ := flood(t, 7, faults, 200)
	if !reflect.DeepEqual(first, again) || reflect.DeepEqual(first, other) {
		t.Error("runs must be equal exactly when their seeds are")
	}
}

func TestTrim(t *testing.T) {
	const (
		macs = "020000000001 020000000002"
		v4   = "c0a80001 c0a800c7"
	)
	v6 := strings.Repeat("ab", 32)
	payload := func(n int) string { return strings.Repeat("5a", n) }
	for name, c := range map[string]struct{ sent, want string }{
		"IPv4 with ECN": {
			"0800 4522 0414 0000 4000 4011 b49e" + v4 + payload(1024),
			"0800 4542 0054 0000 4000 4011 b83e" + v4 + payload(64),
		},
		"short IPv4 in a VLAN": {
			"8100 0005 0800 4520 001c 0000 4000 4011 b898" + v4 + payload(22),
			"8100 0005 0800 4540 001c 0000 4000 4011 b878" + v4 + payload(8) + strings.Repeat("00", 14),
		},
		"IPv6 with ECN": {
			"86dd 6231 2345 0400 1140" + v6 + payload(1024),
			"86dd 6431 2345 0040 1140" + v6 + payload(64),
		},
		"control":    {sent: "0800 45b8 0414 0000 4000 4011 b408" + v4 + payload(1024)},
		"not IP":     {sent: "0806 4520" + payload(100)},
		"cut header": {sent: "0800 4f20" + payload(44)},
	} {
		if c.want == "" {
			c.want = c.sent
		}
		decode := func(s string) []byte {
			b, err := hex.DecodeString(strings.ReplaceAll(macs+s, " ", ""))
			if err != nil {
				t.Fatal(err)
			}
			return b
		}
		net, channel, far := connect(t, 1, Faults{Trim: 1})
		channel.Send(0, decode(c.sent))
		net.RunUntil(Never)
		if got, want := far.frames[0].Bytes, decode(c.want); !bytes.Equal(got, want) {
			t.Errorf("%s:\n got %x\nwant %x", name, got, want)
		}
	}
}

func TestBadLinksAreRefused(t *testing.T) {
	for want, cfg := range map[string]LinkConfig{
		"rate":    {Gbps: -1},
		"latency": {Latency: -1},
		"loss":    {Faults: Faults{Loss: 1.5}},
		"trim":    {Faults: Faults{Trim: math.NaN()}},
		"delay":   {Faults: Faults{Delay: time.Hour}},
	} {
		if _, err := New(1).Connect(nil, nil, cfg); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
}
