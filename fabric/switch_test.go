package fabric

import (
	"slices"
	"testing"
	"time"
)

func mac(n byte) [6]byte { return [6]byte{2, 5: n} }

// star attaches a station at each rate. Station i has the address mac(i).
func star(t *testing.T, cfg SwitchConfig, gbps ...float64) (*Network, *Switch, []recorder) {
	t.Helper()
	net, stations := New(1), make([]recorder, len(gbps))
	s, err := net.NewSwitch(cfg)
	for i := 0; err == nil && i < len(gbps); i++ {
		_, err = s.Attach(&stations[i], mac(byte(i)), LinkConfig{Gbps: gbps[i]})
	}
	if err != nil {
		t.Fatal(err)
	}
	return net, s, stations
}

// addressed makes a frame that takes 80 ns at 100 Gb/s.
func addressed(to [6]byte) []byte { return append(to[:], numbered(0, DSCPTrimmable)[6:]...) }

func arrivals(r recorder) (ns []time.Duration) {
	for _, f := range r.frames {
		ns = append(ns, f.At.Duration())
	}
	return ns
}

func TestSwitchForwardsByAddress(t *testing.T) {
	net, s, stations := star(t, SwitchConfig{}, 100, 100, 100, 25)
	tapped := 0
	net.Tap = func(time.Duration, []byte) { tapped++ }
	for _, to := range [][6]byte{mac(1), mac(9), mac(0), {255, 255, 255, 255, 255, 255}, mac(2)} {
		s.Ports()[0].Up.Send(0, addressed(to))
	}
	s.Ports()[1].Up.Send(0, []byte{2, 0})
	s.Ports()[3].Up.Inject(Frame{Bytes: addressed(mac(0)), BadFCS: true})
	net.RunUntil(Never)
	// The last frame takes 320 ns to come in, and 80 to go out.
	for i, want := range [][]time.Duration{{840}, {600, 840}, {840, 920}, {840}} {
		if got := arrivals(stations[i]); !slices.Equal(got, want) {
			t.Fatalf("station %d got frames at %v, want %v", i, got, want)
		}
	}
	if got := s.Counts(); got != (SwitchCounts{Forwarded: 6, Unroutable: 3}) || tapped != 6 || !stations[0].frames[0].BadFCS {
		t.Errorf("counts are %+v, the tap saw %d frames, and BadFCS is %v", got, tapped, stations[0].frames[0].BadFCS)
	}
}

func TestReservedAddressesEndAtTheSwitch(t *testing.T) {
	lldp, firstOrdinary := [6]byte{0x01, 0x80, 0xc2, 5: 0x0e}, [6]byte{0x01, 0x80, 0xc2, 5: 0x10}
	for _, c := range []struct {
		to      [6]byte
		manager int
		want    [3]int
	}{{lldp, -1, [3]int{}}, {lldp, 2, [3]int{0, 0, 1}}, {lldp, 0, [3]int{0, 1, 1}}, {firstOrdinary, -1, [3]int{0, 1, 1}}} {
		net, s, stations := star(t, SwitchConfig{}, 100, 100, 100)
		for i, p := range s.Ports() {
			p.Manages = i == c.manager
		}
		s.Ports()[0].Up.Send(0, addressed(c.to))
		net.RunUntil(Never)
		got := [3]int{len(stations[0].frames), len(stations[1].frames), len(stations[2].frames)}
		if got != c.want || (s.Counts().Unroutable == 1) != (got == [3]int{}) {
			t.Errorf("%+v: the stations got %v; counts are %+v", c, got, s.Counts())
		}
	}
}

func TestSwitchDropsAtTheTailOfOnePortOnly(t *testing.T) {
	net, s, stations := star(t, SwitchConfig{Buffer: 10_000}, 100, 100, 100)
	for range 20 {
		s.Ports()[0].Up.Send(0, addressed(mac(2)))
		s.Ports()[1].Up.Send(0, addressed(mac(2)))
		s.Ports()[2].Up.Send(0, addressed(mac(0)))
	}
	net.RunUntil(Never)
	// When the last two arrive, 19 frames have left the port, and its buffer holds 10.
	got := arrivals(stations[2])
	if len(got) != 29 || got[28] != 600+28*80 || len(stations[0].frames) != 20 || s.Counts().Overflowed != 11 {
		t.Errorf("the busy port delivered at %v, the other %d frames; counts are %+v", got, len(stations[0].frames), s.Counts())
	}
}

func TestBadSwitchesAreRefused(t *testing.T) {
	net, s, _ := star(t, SwitchConfig{}, 100)
	_, small := net.NewSwitch(SwitchConfig{Buffer: 1500})
	_, taken := s.Attach(nil, mac(0), LinkConfig{})
	_, group := s.Attach(nil, [6]byte{1}, LinkConfig{})
	if small == nil || taken == nil || group == nil {
		t.Errorf("got %v, %v and %v; want three errors", small, taken, group)
	}
}

func TestSwitchLearnsWhereStationsAre(t *testing.T) {
	net, s, fixed := star(t, SwitchConfig{}, 100)
	stations := make([]recorder, 3)
	for i := range stations {
		if _, err := s.Attach(&stations[i], [6]byte{}, LinkConfig{}); err != nil {
			t.Fatal(err)
		}
	}
	ports := s.Ports()
	expect := func(what string, port int, from, to [6]byte, bad bool, want ...int) {
		t.Helper()
		frame := addressed(to)
		copy(frame[6:], from[:])
		ports[port].Up.Inject(Frame{Bytes: frame, BadFCS: bad})
		net.RunUntil(Never)
		var got []int
		for i, r := range []*recorder{&fixed[0], &stations[0], &stations[1], &stations[2]} {
			if len(r.frames) > 0 {
				got, r.frames = append(got, i), nil
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s reached ports %v, want %v", what, got, want)
		}
	}
	expect("a frame for an unknown address", 1, mac(1), mac(2), false, 2, 3)
	expect("its answer", 2, mac(2), mac(1), false, 1)
	expect("a bad frame", 3, mac(1), mac(2), true, 2)
	expect("a frame for the bad one's source", 2, mac(2), mac(1), false, 1)
	expect("a frame from a station that has moved", 3, mac(1), mac(2), false, 2)
	expect("a frame for that station", 2, mac(0), mac(1), false, 3)
	expect("a frame for a fixed address that another has used", 3, mac(1), mac(0), false, 0)
	s.Forget(ports[3])
	expect("a frame for a forgotten address", 2, mac(2), mac(1), false, 1, 3)
	for i := range 2 * maxLearned {
		expect("one of many sources", 1, [6]byte{4, byte(i >> 8), byte(i)}, mac(0), false, 0)
	}
	if len(s.byMAC) > maxLearned+len(ports) {
		t.Errorf("the switch holds %d addresses", len(s.byMAC))
	}
}
