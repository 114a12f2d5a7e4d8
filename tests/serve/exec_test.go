package serve

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/uetnic/uetnic/internal/fep"
	"github.com/uetnic/uetnic/internal/rundir"
	"github.com/uetnic/uetnic/tests/internal/programs"
)

// spawnExec gives the script the program as $0.
func spawnExec(t *testing.T, dir, flags, script string) *process {
	t.Helper()
	path, err := programs.Uetnic()
	must(t, err)
	args := append([]string{"sim", "exec"}, strings.Fields(flags)...)
	return spawn(t, rundir.Variable+"="+dir, path, append(args, "--", "sh", "-c", script, path)...)
}

func expectEmpty(t *testing.T, dir string) {
	t.Helper()
	if left, err := os.ReadDir(dir); len(left) > 0 || err != nil {
		t.Errorf("%s still holds %v, %v", dir, left, err)
	}
}

// ready is a script that shows its environment, and waits.
const ready = `printf '{"Run": "%s", "FEPs": "%s", "Secret": "%s", "Job": %s, "Master": "%s", "PML": "%s"}' \
	"$UETNIC_RUN" "$UETNIC_FEPS" "$UETNIC_SECRET" "$UETNIC_JOB" "$UETNIC_MASTER" "$OMPI_MCA_pml"; exec sleep 1000`

type environment struct {
	Run, FEPs, Secret, Master, PML string
	Job                            int
}

func TestRunsOfExecAreApartAndLeaveNothing(t *testing.T) {
	dir, captures := filepath.Join(t.TempDir(), strings.Repeat("long", 30)), t.TempDir()
	one := spawnExec(t, dir, "-n 3 --planes 2 --cc rccc --delay 1us", ready)
	two := spawnExec(t, dir, "--pcap "+captures+"/run.pcap --keylog "+captures+"/keys", ready)
	var a, b environment
	one.read(&a)
	two.read(&b)
	secretA, err := os.ReadFile(a.Secret)
	must(t, err)
	secretB, err := os.ReadFile(b.Secret)
	must(t, err)
	if a.Run == b.Run || bytes.Equal(secretA, secretB) || a.Job == 0 || a.PML != "cm" || !strings.HasPrefix(a.Master, "127.0.0.1:") {
		t.Errorf("the runs got %+v and %+v", a, b)
	}
	file, err := fep.Read(a.FEPs)
	must(t, err)
	feps, err := file.OfLocalRank(2)
	must(t, err)
	if len(feps) != 2 || feps[1].Device != "serve:5" || feps[1].IP.String() != "10.1.0.3/24" || file.RoundTrip != 3800 || file.Congestion.Algorithm.String() != "rccc" {
		t.Errorf("local rank 2 has %+v in %+v", feps, file)
	}
	(&server{process: one, Sockets: []string{filepath.Join(a.Run, "card5.sock")}}).open(0)

	if code := one.end(syscall.SIGTERM); code != 128+15 || !strings.Contains(one.stderr.String(), "no card carried") || !strings.Contains(one.stderr.String(), "serve:5  10.1.0.3") {
		t.Errorf("after SIGTERM it exited with %d: %s", code, &one.stderr)
	}
	two.end(syscall.SIGKILL) // which waits for all that hold its standard error
	expectEmpty(t, dir)
	expectEmpty(t, captures)
}

// transfer writes 256 KiB from the second device to the first.
const transfer = `transfer() {
	"$0" perf write -d serve:$1 --ip 10.0.0.1 --secret "$UETNIC_SECRET" --listen 127.0.0.1 -p "${UETNIC_MASTER#*:}" 2>&1 |
		{ read -r waiting; "$0" perf write -d serve:$2 --ip 10.0.0.2 --secret "$UETNIC_SECRET" -p "${UETNIC_MASTER#*:}" -s 256K -n 1 127.0.0.1; }
}; `

func TestExecCountsWhatCardsCarriedAndCutsAPlaneByBytes(t *testing.T) {
	const size, cut = 256 << 10, 100 << 10
	p := spawnExec(t, runFolder(t), "--json --planes 2 --link plane1=down@100K --link card0=down@1G", transfer+"transfer 0 1 && ! transfer 2 3 && exit 7")
	var report struct {
		ExitCode int `json:"exit_code"`
		Cards    []struct {
			Opens    int
			TxBytes  int `json:"tx_bytes"`
			RxBytes  int `json:"rx_bytes"`
			Counters map[string]int
		}
	}
	p.read(&report)
	if code := p.exitCode(); code != 7 || report.ExitCode != 7 || p.out.More() || len(report.Cards) != 4 {
		t.Fatalf("it exited with %d, or printed more than %+v", code, report)
	}
	text, _ := json.Marshal(report)
	if from, to := report.Cards[1], report.Cards[0]; from.Opens != 1 || from.TxBytes < size || to.RxBytes < size || to.RxBytes > from.TxBytes ||
		from.Counters["requests_sent"] < size/4096 || to.Counters["requests_received"] != from.Counters["requests_sent"] {
		t.Errorf("plane 0 did not carry %d bytes: %s", size, text)
	}
	if sent := report.Cards[2].TxBytes + report.Cards[3].TxBytes; sent < cut || sent > cut+3*4200 {
		t.Errorf("plane 1 carried %d bytes, want just over %d", sent, cut)
	}
	for _, want := range []string{"verified", "made the change plane1=down@100KiB", "before the change card0=down@1GiB"} {
		if !strings.Contains(p.stderr.String(), want) {
			t.Errorf("standard error lacks %q", want)
		}
	}
}

func TestExecRefusesMisuseBeforeItRunsAnything(t *testing.T) {
	path, err := programs.Uetnic()
	must(t, err)
	dir := t.TempDir()
	for args, want := range map[string]struct {
		code int
		says string
	}{
		"":                                   {2, "there is no command"},
		"-n 0 true":                          {2, "-n is 0"},
		"-n 100 --planes 3 true":             {2, "--planes is 3"},
		"--link plane1=down true":            {2, "there is no plane 1"},
		"--link card0 true":                  {2, "--link"},
		"--mtu 1500 true":                    {2, "1500"},
		"--tss off --keylog keys true":       {2, "--keylog needs --tss on"},
		"--keylog " + dir + "/no/keys true":  {2, "no/keys"},
		"--pcap " + dir + "/p no-such-thing": {127, "cannot run no-such-thing"},
	} {
		p := spawn(t, rundir.Variable+"="+dir+"/run", path, strings.Fields("sim exec "+args)...)
		if code := p.exitCode(); code != want.code || !strings.Contains(p.stderr.String(), want.says) {
			t.Errorf("%s: exit %d and %q, want %v", args, code, &p.stderr, want)
		}
	}
	expectEmpty(t, dir)
}
