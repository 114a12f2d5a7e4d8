package launch

import (
	"strings"
	"testing"
)

// What the launchers set, less what is of no concern here.
const (
	torchrun = "RANK=5 WORLD_SIZE=8 LOCAL_RANK=1 LOCAL_WORLD_SIZE=4 TORCHELASTIC_RUN_ID=none TORCHELASTIC_RESTART_COUNT=0 MASTER_ADDR=head MASTER_PORT=29500 "
	openMPI  = "OMPI_COMM_WORLD_RANK=2 OMPI_COMM_WORLD_SIZE=4 OMPI_COMM_WORLD_LOCAL_RANK=0 OMPI_COMM_WORLD_LOCAL_SIZE=2 PMIX_NAMESPACE=1771831297 "
	mpich    = "PMI_RANK=1 PMI_SIZE=3 MPI_LOCALRANKID=1 MPI_LOCALNRANKS=3 "
	sbatch   = "SLURM_PROCID=0 SLURM_LOCALID=0 SLURM_JOB_ID=811 "
	srun     = sbatch + "SLURM_PROCID=6 SLURM_LOCALID=2 SLURM_STEP_NUM_TASKS=16 SLURM_STEP_ID=3 SLURM_STEP_NODELIST=n[01-04,07] "
)

// environment takes NAME=VALUE words, of which the last for a name holds.
func environment(words string) func(string) string {
	values := map[string]string{}
	for word := range strings.FieldsSeq(words) {
		name, value, _ := strings.Cut(word, "=")
		values[name] = value
	}
	return func(name string) string { return values[name] }
}

func TestTheInnermostLauncherGivesAllValues(t *testing.T) {
	for words, want := range map[string]Place{
		torchrun:                  {"torchrun", 5, 8, 1, "none.0.29500", "head"},
		srun + openMPI + torchrun: {"torchrun", 5, 8, 1, "none.0.29500", "head"},
		torchrun + "TORCHELASTIC_RESTART_COUNT=1": {"torchrun", 5, 8, 1, "none.1.29500", "head"},
		"RANK=0 WORLD_SIZE=2 LOCAL_RANK=0":        {"torchrun", 0, 2, 0, "", ""},
		srun + openMPI:                            {"Open MPI", 2, 4, 0, "1771831297", ""},
		openMPI + "RANK=2 WORLD_SIZE=4":           {"Open MPI", 2, 4, 0, "1771831297", ""},
		openMPI + "OMPI_COMM_WORLD_LOCAL_SIZE=4":  {"Open MPI", 2, 4, 0, "1771831297", "127.0.0.1"},
		srun + mpich:                              {"MPICH", 1, 3, 1, "", "127.0.0.1"},
		srun:                                      {"srun", 6, 16, 2, "811.3", "n01"},
		srun + "PMI_RANK=6 PMI_SIZE=16":           {"srun", 6, 16, 2, "811.3", "n01"},
		sbatch:                                    {},
		"RANK=sergeant":                           {},
		"":                                        {},
	} {
		got, found, err := Find(environment(words))
		if got != want || found != (want != Place{}) || err != nil {
			t.Errorf("%s:\n got %+v, %v, %v\nwant %+v", words, got, found, err, want)
		}
	}
}

func TestBadVariablesAreNamed(t *testing.T) {
	for words, want := range map[string]string{
		srun + torchrun + "LOCAL_RANK=":       "torchrun: LOCAL_RANK is not set",
		torchrun + "RANK=-1":                  `RANK is "-1"`,
		torchrun + "WORLD_SIZE=99999999999":   `WORLD_SIZE is "99999999999"`,
		torchrun + "RANK=8":                   "RANK is 8; it must be below WORLD_SIZE, which is 8",
		mpich + "MPI_LOCALRANKID=3":           "MPI_LOCALRANKID is 3",
		"RANK=0 WORLD_SIZE=2":                 "but LOCAL_RANK is not",
		srun + "SLURM_STEP_NODELIST=n[01-04":  `SLURM_STEP_NODELIST is "n[01-04"`,
		srun + "SLURM_STEP_NODELIST=n[a-b],c": "not a list of hosts",
	} {
		if _, found, err := Find(environment(words)); found || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: found is %v and the error %v; want %q", words, found, err, want)
		}
	}
}

var firstHosts = map[string]string{
	"login":                   "login",
	"a.example,b.example":     "a.example",
	"n[007,009-012]":          "n007",
	"gpu-3,gpu-[5-9]":         "gpu-3",
	"r[2-3]n[01-04,07],login": "r2n01",
	"n[1-99999999999]-ib":     "n1-ib",
}

func TestFirstHost(t *testing.T) {
	for list, want := range firstHosts {
		if got, err := firstHost(list); got != want || err != nil {
			t.Errorf("the first of %s is %q, %v; want %q", list, got, err, want)
		}
	}
}

func FuzzFirstHost(f *testing.F) {
	for list := range firstHosts {
		f.Add(list)
	}
	f.Fuzz(func(t *testing.T, list string) {
		if host, err := firstHost(list); err == nil && (host == "" || strings.ContainsAny(host, "[], ")) {
			t.Errorf("the first of %q is %q", list, host)
		}
	})
}
