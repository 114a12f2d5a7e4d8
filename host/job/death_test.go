package job

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/uetnic/uetnic/internal/fep"
)

// victimVariable holds the victimConfig of a test program that is a rank.
const victimVariable = "JOB_TEST_VICTIM"

type victimConfig struct {
	Rank, Size            int
	Name, Master, FEPFile string
	NoFEPs                bool
}

// beVictim joins, and does nothing until the job ends.
func beVictim(config string) error {
	cfg := Config{Silence: patience}
	if err := json.Unmarshal([]byte(config), &cfg); err != nil {
		return err
	}
	j, err := Join(context.Background(), cfg)
	if err == nil {
		<-j.Done()
	}
	return err
}

// joinWithVictim joins the last of all in a process of its own, and the others in this one.
func joinWithVictim(t testing.TB, all []Config) ([]*Job, *os.Process) {
	last := all[len(all)-1]
	config, err := json.Marshal(victimConfig{last.Rank, last.Size, last.Name, last.Master, last.FEPFile, last.NoFEPs})
	must(t, err)
	secret, _ := secretPaths.Load(last.Secret.Fingerprint())
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), victimVariable+"="+string(config), fep.SecretVariable+"="+secret.(string))
	cmd.Stderr = os.Stderr
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	return joinAll(t, all[:len(all)-1]), cmd.Process
}

func TestADeadRankIsNamedToAll(t *testing.T) {
	for _, c := range []struct {
		rank    int
		signal  syscall.Signal
		silence time.Duration
		want    string
	}{
		{2, syscall.SIGKILL, patience, "rank 2 on HOST is gone: it closed the connection without a word"},
		{0, syscall.SIGKILL, patience, "rank 0 on HOST, the master, is gone: it closed the connection without a word"},
		{2, syscall.SIGSTOP, 5 * time.Second, "rank 2 on HOST is gone: it was silent for 5s"},
		{0, syscall.SIGSTOP, 5 * time.Second, "rank 0 on HOST, the master, is gone: it was silent for 5s"},
	} {
		t.Run(fmt.Sprint(c.rank, c.signal), func(t *testing.T) {
			t.Parallel()
			all, _ := configs(t, 4)
			for i := range all {
				all[i].Silence = c.silence
			}
			jobs, victim := joinWithVictim(t, slices.Concat(all[:c.rank], all[c.rank+1:], all[c.rank:c.rank+1]))
			must(t, victim.Signal(c.signal))
			allFail(t, onAll(t, jobs, barrier), c.want)
			allFail(t, onAll(t, jobs, closeJob), c.want)
		})
	}
}

func TestHeartbeatsKeepIdleRanksAlive(t *testing.T) {
	t.Parallel()
	all, _ := configs(t, 2)
	all[0].Silence, all[1].Silence = 4*time.Second, 4*time.Second
	succeed(t, run(t, all, func(ctx context.Context, j *Job) error {
		time.Sleep(5 * time.Second)
		return j.Barrier(ctx)
	}))
}
