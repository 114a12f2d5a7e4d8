package job

import (
	"net"
	"slices"
	"strings"
	"testing"
	"time"
)

const srun = "SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=4 SLURM_LOCALID=1 SLURM_JOB_ID=811 SLURM_STEP_ID=3 SLURM_STEP_NODELIST=n[01-02] "

func environment(words string) func(string) string {
	return func(name string) string {
		_, rest, _ := strings.Cut(" "+words, " "+name+"=")
		value, _, _ := strings.Cut(rest, " ")
		return value
	}
}

func TestConfigComesBeforeOurVariablesAndThoseBeforeTheLaunchers(t *testing.T) {
	type place struct {
		rank, size   int
		name, master string
	}
	const ours = srun + "UETNIC_JOB=0x10 UETNIC_MASTER=head:7"
	for _, c := range []struct {
		cfg   Config
		words string
		want  place
	}{
		{Config{}, srun, place{1, 4, "811.3", "n01"}},
		{Config{}, ours, place{1, 4, "16", "head:7"}},
		{Config{Name: "mine", Master: "m"}, ours, place{1, 4, "mine", "m"}},
		{Config{Size: 2}, ours, place{0, 2, "16", "head:7"}},
	} {
		c.cfg.Secret = newSecret(t)
		must(t, c.cfg.complete(environment(c.words)))
		if got := (place{c.cfg.Rank, c.cfg.Size, c.cfg.Name, c.cfg.Master}); got != c.want {
			t.Errorf("got %v; want %v", got, c.want)
		}
	}
}

func TestWhatIsMissingOrWrongIsNamed(t *testing.T) {
	for _, c := range []struct {
		cfg         Config
		words, want string
	}{
		{Config{}, "", "no launcher has given this process a rank"},
		{Config{}, srun, "UETNIC_SECRET is not set"},
		{Config{}, srun + "UETNIC_JOB=seven", "UETNIC_JOB"},
		{Config{}, "PMI_RANK=0 PMI_SIZE=2 MPI_LOCALRANKID=0", "set UETNIC_JOB"},
		{Config{}, "PMI_RANK=0 PMI_SIZE=2 MPI_LOCALRANKID=0 UETNIC_JOB=1", "set UETNIC_MASTER"},
		{Config{Rank: 1}, srun, "no Size"},
		{Config{Rank: 4, Size: 4}, "", "rank 4 is out of range, since the world size is 4"},
		{Config{Size: MaxRanks + 1}, "", "from 1 to 4096"},
		{Config{Size: 1, LocalRank: -1}, "", "the local rank is -1"},
		{Config{Name: strings.Repeat("n", 1025)}, srun, "the limit is 1024"},
		{Config{Silence: time.Millisecond}, srun, "below 100ms"},
	} {
		says(t, c.cfg.complete(environment(c.words)), c.want)
	}
}

// The CRC-32 of "123456789" is 0xcbf43926, which leaves 4262 when divided by 8000.
var masters = map[string][]string{
	"n01:7":       {"n01:7"},
	"[fd00::1]:7": {"[fd00::1]:7"},
	"n01":         {"n01:25262", "n01:25263", "n01:25264", "n01:25265"},
	"fd00::1":     {"[fd00::1]:25262", "[fd00::1]:25263", "[fd00::1]:25264", "[fd00::1]:25265"},
	"[fd00::1]":   {"[fd00::1]:25262", "[fd00::1]:25263", "[fd00::1]:25264", "[fd00::1]:25265"},
	":7":          nil, "n01:": nil, "n01:0": nil, "n01:65536": nil, "n01:http": nil, "tcp://n01:7": nil, "n 01": nil, "n[01-02]": nil,
}

func TestTheMastersAddresses(t *testing.T) {
	for master, want := range masters {
		if got, err := masterAddresses(master, "123456789"); !slices.Equal(got, want) || (err == nil) != (want != nil) {
			t.Errorf("%q gives %q, %v; want %q", master, got, err, want)
		}
	}
}

func FuzzMasterAddresses(f *testing.F) {
	for master := range masters {
		f.Add(master)
	}
	f.Fuzz(func(t *testing.T, master string) {
		addresses, _ := masterAddresses(master, "job")
		for _, address := range addresses {
			if host, port, err := net.SplitHostPort(address); err != nil || host == "" || port == "" {
				t.Errorf("%q gives %q", master, address)
			}
		}
	})
}

func FuzzEntry(f *testing.F) {
	f.Add([]byte("\x00\x02\x00\x07\x00\x01o\x00\x04\x0a\x00\x00\x01"))
	f.Fuzz(func(t *testing.T, row []byte) {
		if e := decodeEntry(row); e.offer != nil && !slices.Equal(e.encode(), row) {
			t.Errorf("%x reads as %v", row, e)
		}
	})
}
