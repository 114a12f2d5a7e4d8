package job

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
	"github.com/uetnic/uetnic/fabric/model/internal/rig"
	"github.com/uetnic/uetnic/internal/units"
)

const (
	us     = engine.Microsecond
	notice = 64 // bytes
)

// A post is a transport without packets, so that a test sees the job alone. A message takes its NIC for its
// bytes, and arrives 2 us later; or up to its jitter more, which reorders messages.
type post struct {
	net      *engine.Network
	free     []engine.Time
	jitter   engine.Time
	reduces  bool
	careless bool // its switches answer without waiting for the others
	log      []*engine.Message
}

func (p *post) Traits() engine.Traits        { return engine.Traits{Patience: 1000 * engine.Millisecond} }
func (p *post) Connect(int, int) engine.Conn { return p }
func (p *post) Send(m *engine.Message)       { p.deliver(m, p.leave(m)) }

func (p *post) leave(m *engine.Message) engine.Time {
	if p.log = append(p.log, m); m.Bytes <= notice {
		return p.net.Now() // a NIC's connections take turns
	}
	p.free[m.From] = max(p.free[m.From], p.net.Now()) + fabric.Serialize(int(m.Bytes), p.net.HostGbps())
	return p.free[m.From]
}

func (p *post) deliver(m *engine.Message, left engine.Time) {
	p.net.After(left-p.net.Now()+2*us+engine.Time(p.net.Random.Int64N(int64(p.jitter)+1)), func() {
		for i := range m.Packets() {
			m.Place(i)
		}
		m.Complete()
	})
}

func (p *post) Group(hosts []int) engine.Group {
	if !p.reduces {
		return nil
	}
	return &group{post: p, hosts: hosts, waiting: map[int][]*engine.Message{}}
}

type group struct {
	*post
	hosts   []int
	waiting map[int][]*engine.Message
}

func (g *group) Send(m *engine.Message) {
	left := g.leave(m)
	if g.careless {
		g.deliver(m, left)
		return
	}
	g.waiting[m.From] = append(g.waiting[m.From], m)
	if !slices.ContainsFunc(g.hosts, func(h int) bool { return len(g.waiting[h]) == 0 }) {
		for _, h := range g.hosts {
			g.deliver(g.waiting[h][0], left)
			g.waiting[h] = g.waiting[h][1:]
		}
	}
}

// sent returns the bytes that each host has sent, without notices.
func (p *post) sent() []int64 {
	bytes := make([]int64, len(p.free))
	for _, m := range p.log {
		if m.Bytes > notice {
			bytes[m.From] += m.Bytes
		}
	}
	return bytes
}

// prepare takes parameters as "name=value", without their prefix. Links are 200G.
func prepare(t testing.TB, c Config, p *post, set ...string) (*Job, error) {
	t.Helper()
	params, leaves := param.New(rig.Settings("job", set...)), 8
	if ranks := c.Servers * c.GPUs; ranks > 64 && ranks <= 1<<15 {
		leaves = ranks / 8
	}
	n, err := engine.New(engine.Setup{Topology: rig.LeafSpine(leaves, 8, 8, 200), Endpoint: engine.ReadEndpoint(params.Scope("host")), Seed: 1}, 1)
	if err != nil {
		t.Fatal(err)
	}
	p.net, p.free = n, make([]engine.Time, len(n.Hosts))
	j, err := New(n, p, c, params.Scope("job"))
	return j, cmp.Or(params.Check(), err)
}

func finish(t testing.TB, j *Job) error {
	j.net.Start()
	j.Start(j.net.Finish)
	return j.net.RunToEnd(t.Context(), engine.Never, nil)
}

func run(t testing.TB, c Config, p *post, set ...string) *Job {
	t.Helper()
	j, err := prepare(t, c, p, set...)
	if err == nil {
		err = finish(t, j)
	}
	if err != nil {
		t.Fatalf("%+v with %v: %v", c, set, err)
	}
	return j
}

func near[T ~int64 | float64](t *testing.T, what string, got, want T, share float64) {
	t.Helper()
	if !(math.Abs(float64(got-want)) <= share*float64(want)) {
		t.Errorf("%s is %v; want %v, within %g%%", what, got, want, 100*share)
	}
}

func TestJobsOfAnyShapeEndWithTheRightResult(t *testing.T) {
	const seed = 1
	t.Logf("seed %d", seed)
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 200 {
		c := Config{
			Collective: pick(Best, Ring, Tree, Switch, AllToAll), Bytes: 1 + random.Int64N(1<<random.IntN(17)), Servers: 1 + random.IntN(7), GPUs: 1 + random.IntN(5),
			Rails: random.IntN(2) == 0, Iterations: 1 + random.IntN(3), Compute: time.Duration(random.IntN(2)) * 50 * time.Microsecond,
		}
		if c.Servers == 1 && (c.GPUs == 1 || c.Collective == Switch) {
			continue
		}
		set := []string{
			"slots=" + pick("2", "3", "8", "64"), "slice=" + pick("1K", "5000", "1M"), "channels=" + pick("1", "3", "9"), "least=" + pick("1", "32K"),
			"protocol=" + pick("simple", "ll", "ll128"), "jitter=" + pick("0", "2"), "local_latency=" + pick("0", "1us"),
		}
		j := run(t, c, &post{jitter: 20 * us, reduces: true}, set...)
		if len(j.Collectives) != c.Iterations || j.Ideal() <= 0 || j.Finish < j.Ideal() || len(j.rounds) > 0 {
			t.Errorf("%+v with %v: collectives %v, finish %v, ideal %v, %d rounds left", c, set, j.Collectives, j.Finish, j.Ideal(), len(j.rounds))
		}
	}
}

func TestAWrongCollectiveFailsItsRun(t *testing.T) {
	for name, c := range map[string]struct {
		collective string
		spoil      func(j *Job, p *post)
		want       string
	}{
		"a GPU left out of its tree": {Tree, func(j *Job, _ *post) {
			a := j.collective.algorithm.(*forest)
			parent := a.parent
			a.parent = func(tree, rank int) int { return map[bool]int{true: rank, false: parent(tree, rank)}[rank == 5] }
		}, "each contribution once"},
		"switches that do not wait": {Switch, func(_ *Job, p *post) { p.careless = true }, "each contribution once"},
		"a byte left out":           {Ring, func(j *Job, _ *post) { j.collective.algorithm.(*ring).data.bytes-- }, "each byte of the result once"},
		"parts that overlap":        {AllToAll, func(j *Job, _ *post) { j.collective.algorithm.(*exchange).part++ }, "each byte of the result once"},
	} {
		p := &post{reduces: true}
		j, err := prepare(t, Config{Collective: c.collective, Bytes: units.MiB, Servers: 4, GPUs: 2, Compute: time.Millisecond}, p, "jitter=1")
		if err != nil {
			t.Fatal(err)
		}
		c.spoil(j, p)
		if err := finish(t, j); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: the error is %v; want one with %q", name, err, c.want)
		}
	}
}

func TestEachNICSendsItsShare(t *testing.T) {
	const size = 64 * units.MiB
	for _, c := range []struct {
		collective, set string
		share           float64 // of the buffer, from the busiest NIC
		nics            int     // that send
		bus             float64 // GB/s
	}{
		{Ring, "channels=8", 62.0 / 32 / 8, 32, 200},
		{Ring, "channels=1", 62.0 / 32, 4, 25},
		{Ring, "protocol=ll", 62.0 / 32 / 8 * 2, 32, 100},
		{Ring, "protocol=ll128", 62.0 / 32 / 8 * 128 / 120, 32, 187.5},
		{Tree, "channels=8", 2.0 / 8, 32, 193.75},
		{Switch, "channels=8", 1.0 / 8, 32, 387.5},
		{AllToAll, "cross=on", 24.0 / 32, 32, 25 * 31.0 / 24},
		{AllToAll, "cross=off", 24.0 / 32, 32, 25 * 31.0 / 24},
	} {
		p := &post{reduces: true}
		j := run(t, Config{Collective: c.collective, Bytes: size, Servers: 4, Rails: true}, p, c.set)
		what, sent := c.collective+" with "+c.set, p.sent()
		near(t, what+": the most from a NIC", float64(slices.Max(sent)), c.share*size, 1e-4)
		near(t, what+": the ideal", j.Ideal(), time.Duration(c.share*size/25), 1e-4)
		near(t, what+": the bus bandwidth", j.BusGbps()/8, c.bus, 0.15)
		var total int64
		for _, bytes := range sent {
			total += bytes
		}
		near(t, what+": the payload", j.Payload(), total, 1e-4)
		if nics := len(slices.DeleteFunc(sent, func(b int64) bool { return b == 0 })); nics != c.nics {
			t.Errorf("%s: %d NICs send; want %d", what, nics, c.nics)
		}
		if crosses := slices.ContainsFunc(p.log, func(m *engine.Message) bool { return m.From/8 != m.To/8 }); crosses != (c.set == "cross=off") {
			t.Errorf("%s: traffic between leaves is %v", what, crosses)
		}
	}
}

func TestOneServerIsHeldUpByItsInterconnect(t *testing.T) {
	p := &post{}
	j := run(t, Config{Collective: Ring, Bytes: units.GiB, Servers: 1}, p)
	if near(t, "the bus bandwidth", j.BusGbps()/8, 450, 0.01); len(p.log) > 0 {
		t.Errorf("%d messages went through the fabric", len(p.log))
	}
	small := run(t, Config{Collective: Ring, Bytes: 8, Servers: 1}, p, "local_latency=3us")
	near(t, "a launch and 14 steps", small.Finish, (8400+14*3000)*time.Nanosecond, 0.001)
}

// A slot is busy until its slice has crossed and the notice has come back, however fast the link.
func TestTheFIFOBoundsWhatIsInFlight(t *testing.T) {
	const slice, turns = units.KiB, 100
	for _, slots := range []int{2, 8} {
		p := &post{}
		j := run(t, Config{Collective: AllToAll, Bytes: 2 * slice * turns * int64(slots), Servers: 2, GPUs: 1}, p, "slice=1K", "launch=0", fmt.Sprint("slots=", slots))
		e := j.net.Endpoint
		near(t, "the time", j.Finish, (2 * turns * (e.Fetch + e.Read + 2*us + e.Land)).Duration(), 0.01)
		if want := 2 * slots * (2*turns - 1); len(p.log) != want {
			t.Errorf("with %d slots there are %d slices and notices; want %d", slots, len(p.log), want)
		}
	}
}

func TestTreesAreNCCLs(t *testing.T) {
	for n := 1; n < 70; n++ {
		inner := make([]int, n) // in how many trees a server has two children
		for _, second := range []bool{false, true} {
			children := make([]int, n)
			for r := range n {
				want := 0
				if low := r & -r; r > 0 {
					if want = (r ^ low) | 2*low; want >= n {
						want = r ^ low
					}
				}
				at := r
				if second && n%2 == 0 {
					at, want = n-1-r, n-1-want
				} else if second {
					at, want = (r+1)%n, (want+1)%n
				}
				if got := parentServer(at, n, second); got != want {
					t.Fatalf("of %d, the parent of %d is %d; want %d", n, at, got, want)
				}
				if children[want]++; children[want] == 2 && r > 1 {
					inner[want]++
				}
			}
		}
		if slices.Max(inner) > 1 {
			t.Errorf("of %d, some server is inside both trees: %v", n, inner)
		}
	}
}

func TestPlacement(t *testing.T) {
	for _, c := range []struct {
		leaves, servers, gpus int // leaves have 4 hosts
		rails                 bool
		want                  []int
	}{
		{2, 2, 3, false, []int{0, 1, 2, 3, 4, 5}},
		{2, 4, 2, true, []int{0, 4, 1, 5, 2, 6, 3, 7}},
		{3, 2, 3, true, []int{0, 4, 8, 1, 5, 9}},                     // a leaf each, with room to spare
		{2, 2, 4, true, []int{0, 2, 4, 6, 1, 3, 5, 7}},               // two rails on each
		{3, 5, 2, true, []int{0, 4, 1, 5, 2, 6, 3, 7, 8, 9}},         // the fifth server begins anew
		{3, 3, 4, true, []int{0, 3, 6, 9, 1, 4, 7, 10, 2, 5, 8, 11}}, // no room for whole rails
	} {
		if got := place(Config{Servers: c.servers, GPUs: c.gpus, Rails: c.rails}, rig.LeafSpine(c.leaves, 4, 4, 100)); !slices.Equal(got, c.want) {
			t.Errorf("%+v: the hosts are %v", c, got)
		}
	}
}

func TestAllReduceIsAboutAsGoodAsTheBestAlgorithm(t *testing.T) {
	for _, shape := range [][2]int{{4, 8}, {16, 1}, {8, 4}, {2, 8}} {
		for _, bytes := range []int64{8, 256 * units.KiB, 4 * units.MiB, 16 * units.MiB, 64 * units.MiB} {
			takes := func(collective string, reduces bool) time.Duration {
				return run(t, Config{Collective: collective, Bytes: bytes, Servers: shape[0], GPUs: shape[1]}, &post{reduces: reduces}).Finish
			}
			best := min(takes(Ring, false), takes(Tree, false))
			near(t, fmt.Sprint(shape, bytes, " bytes: the time"), takes(Best, false), best, 0.15)
			near(t, fmt.Sprint(shape, bytes, " bytes: the time with switches"), takes(Best, true), min(best, takes(Switch, true)), 0.15)
		}
	}
}

func TestTheLoopComputesCommunicatesAndSynchronises(t *testing.T) {
	const compute = 10 * time.Millisecond
	c := Config{Collective: Ring, Bytes: 8, Servers: 8}
	once := run(t, c, &post{}).Finish
	barrier := run(t, Config{Collective: Best, Bytes: 8, Servers: 8}, &post{}).Finish
	c.Iterations, c.Compute = 5, compute
	steady := run(t, c, &post{})
	near(t, "the time without computing", steady.Finish-5*compute, 5*once+4*barrier, 0.05)
	near(t, "the last collective", steady.Collectives[4], once, 0.15)
	// The slowest of 64 uniform draws is at 64/65 of their range, on average.
	near(t, "the cost of jitter", run(t, c, &post{}, "jitter=0.5").Finish-steady.Finish, 5*compute/2*64/65, 0.03)
}

func TestTheSampleOfMessagesIsBoundedAndFair(t *testing.T) {
	const count = 20 * sampleSize
	s := sample{random: rand.New(rand.NewPCG(1, 1))}
	for i := range count {
		s.add(engine.Time(i+1) * us)
	}
	m := s.summary()
	if len(m.Sample) != sampleSize || m.Min != time.Microsecond || m.Max != count*time.Microsecond || m.Mean != (count+1)*time.Microsecond/2 {
		t.Errorf("%d kept, from %v to %v with the mean %v", len(m.Sample), m.Min, m.Max, m.Mean)
	}
	near(t, "the median", m.Sample[sampleSize/2], m.Mean, 0.03)
}

func TestWorkIsMadeAsItIsNeeded(t *testing.T) {
	for _, collective := range []string{Ring, Tree, Switch, AllToAll} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		j, err := prepare(t, Config{Collective: collective, Bytes: units.GiB, Servers: 128, GPUs: 8, Rails: true}, &post{reduces: true})
		if err != nil {
			t.Fatal(err)
		}
		for j.Start(j.net.Finish); j.net.Delivered == 0 && j.net.Next() != engine.Never; {
			j.net.Run(engine.Never, 1000)
		}
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > 100*units.MiB || j.net.Delivered == 0 {
			t.Errorf("%s of 1 GiB on 1,024 GPUs took %d MiB to deliver its first %d bytes", collective, used/units.MiB, j.net.Delivered)
		}
	}
}

func TestImpossibleAndAbsurdJobsAreRefused(t *testing.T) {
	for want, c := range map[string]Config{
		`no collective "gather"`:             {Collective: "gather", Bytes: 1},
		"has 0 bytes":                        {Collective: Ring},
		"from 1 to 1 TiB":                    {Collective: Ring, Bytes: math.MaxInt64},
		"GPUs, not -1":                       {Collective: Ring, Bytes: 1, GPUs: -1},
		"-1 servers":                         {Collective: Ring, Bytes: 1, Servers: -1},
		"hold 9 servers of 7 GPUs, not 9223": {Collective: Ring, Bytes: 1, Servers: math.MaxInt64, GPUs: 7},
		"hold 0 servers of 72 GPUs, not 1":   {Collective: Ring, Bytes: 1, GPUs: 72},
		"needs two":                          {Collective: Ring, Bytes: 1, Servers: 1, GPUs: 1},
		"iterations, not -1":                 {Collective: Ring, Bytes: 1, Iterations: -1},
		"computes 1 times for -1ns":          {Collective: Ring, Bytes: 1, Compute: -1},
		"computes 61 times for 1m":           {Collective: Ring, Bytes: 1, Compute: time.Minute, Iterations: 61},
		"whose switches reduce":              {Collective: " Switch ", Bytes: 1},
		"sends 140 TiB":                      {Collective: Best, Bytes: units.TiB, Iterations: 10},
		"slices; the most":                   {Collective: Ring, Bytes: 1, Servers: 128, GPUs: 8, Iterations: 100_000},
		"16384 GPUs; the most is 8192":       {Collective: AllToAll, Bytes: 1, Servers: 2048, GPUs: 8},
		"keeps 16777216 connections":         {Collective: AllToAll, Bytes: 1, Servers: 512, GPUs: 8, Iterations: 2},
	} {
		if _, err := prepare(t, c, &post{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: the error is %v; want one with %q", c, err, want)
		}
	}
}
