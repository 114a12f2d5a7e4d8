package job

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/param"
	"github.com/uetnic/uetnic/internal/units"
)

// The collectives. All but the last are all-reduces.
const (
	Best     = "allreduce"
	Ring     = "ring"
	Tree     = "tree"
	Switch   = "switch"
	AllToAll = "alltoall"
)

// A Config is a model.Job, which describes it.
type Config struct {
	Collective string
	Bytes      int64

	Servers int
	GPUs    int
	Rails   bool

	Iterations int
	Compute    time.Duration
}

// The limits of a job.
const (
	maxGPUs       = 128 // in a server
	maxBytes      = units.TiB
	maxIterations = 100_000
	maxCompute    = time.Hour // over all iterations

	maxPayload  = 64 * units.TiB // through the fabric, which is hours of simulation
	maxSlices   = 1 << 33
	maxLinks    = 1 << 22 // in memory at once
	maxAllToAll = 1 << 13 // GPUs
)

// complete fills in the defaults for so many hosts, and refuses what is out of range.
func (c *Config) complete(hosts int) error {
	c.GPUs, c.Iterations = cmp.Or(c.GPUs, 8), cmp.Or(c.Iterations, 1)
	c.Collective = strings.ToLower(strings.TrimSpace(c.Collective))
	known := []string{Best, Ring, Tree, Switch, AllToAll}
	switch {
	case !slices.Contains(known, c.Collective):
		return fmt.Errorf("there is no collective %.40q; there are %s", c.Collective, strings.Join(known, ", "))
	case c.Bytes < 1 || c.Bytes > maxBytes:
		return fmt.Errorf("the job's buffer has %d bytes; it must have from 1 to %s", c.Bytes, units.FormatSize(maxBytes))
	case c.GPUs < 1 || c.GPUs > maxGPUs:
		return fmt.Errorf("a server has from 1 to %d GPUs, not %d", maxGPUs, c.GPUs)
	case c.Servers < 0:
		return fmt.Errorf("the job has %d servers, which is negative", c.Servers)
	case max(c.Servers, 1) > hosts/c.GPUs:
		return fmt.Errorf("each GPU needs a host: the topology's %d hold %d servers of %d GPUs, not %d", hosts, hosts/c.GPUs, c.GPUs, max(c.Servers, 1))
	case c.Iterations < 1 || c.Iterations > maxIterations:
		return fmt.Errorf("a job has from 1 to %d iterations, not %d", maxIterations, c.Iterations)
	case c.Compute < 0 || c.Compute > maxCompute/time.Duration(c.Iterations):
		return fmt.Errorf("the job computes %d times for %v; together that must be from 0 to %v", c.Iterations, c.Compute, maxCompute)
	}
	if c.Servers = cmp.Or(c.Servers, hosts/c.GPUs); c.Servers*c.GPUs < 2 {
		return errors.New("the job has one GPU; a collective needs two")
	}
	return nil
}

// settings are the parameters job.*.
type settings struct {
	channels     int
	least, slice int64
	slots        int
	share        float64
	launch       engine.Time
	notice       int64
	cross        bool

	localGbps    float64
	localLatency engine.Time
	jitter       float64
}

// protocols are NCCL's ways to tell a receiver that a slice is there.
var protocols = map[string]struct {
	share  float64
	fifo   int
	launch engine.Time
}{
	"simple": {1, 4 * units.MiB, 8400 * engine.Nanosecond},
	"ll":     {4.0 / 8, 512 * units.KiB, 6600 * engine.Nanosecond},
	"ll128":  {120.0 / 128, 4800 * units.KiB, 14 * engine.Microsecond},
}

func readSettings(set param.Scope, c Config) (s settings) {
	const usualSlots, chunk, mostSlice = 8, 128 * units.KiB, 64 * units.MiB
	protocol := protocols[set.Choice("protocol", []string{"simple", "ll", "ll128"}, param.Public, "gives the defaults of job.payload, job.slice and job.launch")]
	channels, slice := max(c.GPUs, 2), int(float64(protocol.fifo/usualSlots)*protocol.share)
	if c.Collective == AllToAll {
		channels, slice = max(c.GPUs, 8), min(slice, chunk)
		s.cross = set.Bool("cross", c.Rails, param.Public, "whether a part for another rail crosses to that rail inside its server")
	}
	s.share = set.Float("payload", protocol.share, 0.1, 1, param.Public, "the share of a slice's bytes that are not flags")
	s.slice = int64(set.Size("slice", slice, units.KiB, mostSlice, param.Public, "the most data in one slot of a FIFO, which is one message"))
	s.slots = set.Int("slots", usualSlots, 2, 64, param.Public, "in each connection's FIFO")
	s.notice = int64(set.Size("notice", 64, 1, engine.MTU, param.Recalled, "the write with which a receiver frees a slot"))
	s.channels = set.Int("channels", channels, 1, maxGPUs, param.Assumed, "the most rings, pairs of trees, switch groups, or steps of an all-to-all at once")
	s.least = int64(set.Size("least", 32*units.KiB, 1, mostSlice, param.Recalled, "data that is worth a channel, or a slice of a tree"))
	s.launch = set.Time("launch", protocol.launch, 0, engine.Millisecond, param.Public, "from a GPU's entering a collective until it moves data")
	s.localGbps = set.Float("local_gbps", 3600, 1, 1e6, param.Assumed, "into and out of each GPU, inside its server")
	s.localLatency = set.Time("local_latency", engine.Microsecond, 0, engine.Millisecond, param.Assumed, "between the GPUs of a server")
	s.jitter = set.Float("jitter", 0, 0, 10, param.Assumed, "each GPU computes longer by a random fraction, up to this")
	return s
}
