// Package launch finds a process's place in a job from the variables that its launcher sets.
package launch

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// A Place is what a launcher says of one rank.
type Place struct {
	Launcher              string // "torchrun", "Open MPI", "MPICH" or "srun"
	Rank, Size, LocalRank int
	Job                   string // the same on all ranks, and another after a restart; "" under MPICH
	Master                string // rank 0's host, or "" if the launcher does not tell
}

// loopback is the master of a job whose ranks are all on this host.
const loopback = "127.0.0.1"

// A launcher names the variables that one launcher sets.
type launcher struct {
	name              string
	rank, size, local string
	mark              string   // nothing else sets it, so the three above must be there
	localSize         string   // the ranks on this host
	job               []string // together they tell one job from another
	host, hostList    string
}

// launchers has the innermost first, since ranks inherit the variables of outer launchers.
var launchers = []launcher{
	{
		name: "torchrun", rank: "RANK", size: "WORLD_SIZE", local: "LOCAL_RANK", mark: "TORCHELASTIC_RUN_ID", localSize: "LOCAL_WORLD_SIZE",
		// With a static master the run ID is always "none", and only the port sets jobs apart.
		job: []string{"TORCHELASTIC_RUN_ID", "TORCHELASTIC_RESTART_COUNT", "MASTER_PORT"}, host: "MASTER_ADDR",
	},
	{
		name: "Open MPI", rank: "OMPI_COMM_WORLD_RANK", size: "OMPI_COMM_WORLD_SIZE", local: "OMPI_COMM_WORLD_LOCAL_RANK",
		mark: "OMPI_COMM_WORLD_RANK", localSize: "OMPI_COMM_WORLD_LOCAL_SIZE", job: []string{"PMIX_NAMESPACE"},
	},
	// srun --mpi=pmi2 sets PMI_RANK and PMI_SIZE too.
	{name: "MPICH", rank: "PMI_RANK", size: "PMI_SIZE", local: "MPI_LOCALRANKID", mark: "MPI_LOCALRANKID", localSize: "MPI_LOCALNRANKS"},
	// sbatch gives its script SLURM_PROCID and SLURM_LOCALID, but that is no rank.
	{
		name: "srun", rank: "SLURM_PROCID", size: "SLURM_STEP_NUM_TASKS", local: "SLURM_LOCALID", mark: "SLURM_STEP_NUM_TASKS",
		job: []string{"SLURM_JOB_ID", "SLURM_STEP_ID"}, hostList: "SLURM_STEP_NODELIST",
	},
}

// Find returns the place that the innermost launcher gives: torchrun, then Open MPI, MPICH and srun.
// All values come from that one. It reports false if no launcher started the process.
func Find(getenv func(string) string) (place Place, found bool, err error) {
	get := func(name string) string {
		if name == "" {
			return ""
		}
		return strings.TrimSpace(getenv(name))
	}
	var partial error
	for _, l := range launchers {
		ranked := get(l.rank) != "" && get(l.size) != ""
		if get(l.mark) != "" || ranked && get(l.local) != "" {
			if place, err = l.read(get); err != nil {
				return Place{}, false, fmt.Errorf("the variables of %s: %w", l.name, err)
			}
			return place, true, nil
		}
		if ranked {
			partial = cmp.Or(partial, fmt.Errorf("%s and %s are set, as by %s, but %s is not", l.rank, l.size, l.name, l.local))
		}
	}
	return Place{}, false, partial
}

func (l launcher) read(get func(string) string) (p Place, err error) {
	number := func(name string) int {
		n, parseErr := strconv.ParseUint(get(name), 10, 31)
		if get(name) == "" {
			err = cmp.Or(err, fmt.Errorf("%s is not set", name))
		} else if parseErr != nil {
			err = cmp.Or(err, fmt.Errorf("%s is %.40q; it must be a whole number from 0 to 2^31 - 1", name, get(name)))
		}
		return int(n)
	}
	p = Place{Launcher: l.name, Rank: number(l.rank), Size: number(l.size), LocalRank: number(l.local), Master: get(l.host)}
	switch {
	case err != nil:
		return p, err
	case p.Rank >= p.Size:
		return p, fmt.Errorf("%s is %d; it must be below %s, which is %d", l.rank, p.Rank, l.size, p.Size)
	case p.LocalRank >= p.Size:
		return p, fmt.Errorf("%s is %d; it must be below %s, which is %d", l.local, p.LocalRank, l.size, p.Size)
	}
	var job []string
	for _, name := range l.job {
		if part := get(name); part != "" {
			job = append(job, part)
		}
	}
	p.Job = strings.Join(job, ".")
	if list := get(l.hostList); list != "" {
		if p.Master, err = firstHost(list); err != nil {
			return p, fmt.Errorf("%s is %.80q: %w", l.hostList, list, err)
		}
	}
	if p.Master == "" && get(l.localSize) == get(l.size) {
		p.Master = loopback
	}
	return p, nil
}
