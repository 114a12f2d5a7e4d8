package compare

import (
	"io/fs"
	"math"
	"path"
	"strconv"
	"strings"

	"github.com/uetnic/uetnic/fabric/traffic"
	"github.com/uetnic/uetnic/internal/scenario"
	"github.com/uetnic/uetnic/internal/units"
)

// RunMemory estimates the most bytes that one of the sweep's runs takes, with the garbage collector's slack.
func (spec Spec) RunMemory() int64 {
	const base, perHost, perFlow = 32 * units.MiB, 384 * units.KiB, 3 * units.KiB
	// More than the most flows are refused, with a better reason than memory.
	among := func(each int) int {
		return min(min(spec.Nodes, traffic.MaxFlows)*min(each, traffic.MaxFlows), traffic.MaxFlows)
	}
	flows := max(len(spec.Traffic.Flows), among(spec.Flows))
	if spec.Pattern == scenario.AllToAll || spec.Job != nil && spec.Job.Collective == "alltoall" {
		flows = among(spec.Nodes) // a job has only a few of its steps under way
	}
	if len(spec.Loads) > 0 {
		flows = max(flows, among(spec.LoadFlows))
	}
	if spec.Background != nil {
		flows += len(spec.Background.Traffic.Flows)
	}
	return base + perHost*int64(spec.Topology.Nodes) + perFlow*int64(flows)
}

// FreeMemory returns the bytes that this process can still take: what Linux has available, within the limits of its control groups.
// root is the file system. What cannot be read sets no bound.
func FreeMemory(root fs.FS) int64 {
	// number reads the one that follows a word in a file, or that begins it.
	number := func(file, word string) (int64, bool) {
		text, _ := fs.ReadFile(root, file)
		_, rest, _ := strings.Cut(string(text), word)
		n, err := strconv.ParseInt(append(strings.Fields(rest), "")[0], 10, 64)
		return n, err == nil
	}
	free := int64(math.MaxInt64)
	if kib, known := number("proc/meminfo", "MemAvailable:"); known {
		free = kib * units.KiB
	}
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		top, limitFile, usedWord := "sys/fs/cgroup", "memory.max", "anon "
		_, group, found := strings.Cut(line, "::")
		if !found { // version 1
			top, limitFile, usedWord = "sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "
			_, group, found = strings.Cut(line, ":memory:")
		}
		for folder := path.Join(top, strings.TrimSpace(group)); found && strings.HasPrefix(folder, top); folder = path.Dir(folder) {
			if limit, known := number(path.Join(folder, limitFile), ""); known {
				used, _ := number(path.Join(folder, "memory.stat"), usedWord)
				free = min(free, max(0, limit-used))
			}
		}
	}
	return free
}
