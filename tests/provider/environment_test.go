package provider

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/tests/internal/programs"
)

// awaitLine starts cmd, and returns once it has printed a line with that start.
func awaitLine(t *testing.T, cmd *exec.Cmd, start string) {
	t.Helper()
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), start) {
			return
		}
	}
	t.Fatalf("%v ended without the line %q: %v\n%s", cmd.Args, start, cmd.Wait(), cmd.Stderr)
}

// serve starts two cards, and returns the variables of a user who has set them up as two planes.
func serve(t *testing.T) (server *exec.Cmd, env []string) {
	t.Helper()
	dir, err := os.MkdirTemp(programs.Folder(), "") //nolint:usetesting // a socket's path must be short
	must(t, err)
	feps, secret := filepath.Join(dir, "feps.toml"), filepath.Join(dir, "secret")
	const file = "version = 1\n[[fep]]\ndevice = 'serve:0'\nip = '10.0.0.1/24'\n[[fep]]\ndevice = 'serve:1'\nip = '10.1.0.1/24'\nplane = 1\n"
	must(t, os.WriteFile(feps, []byte(file), 0o600))
	must(t, command(t, "uetnic", "secret", "new", secret).Run())
	env = []string{"UETNIC_RUN=" + dir, "UETNIC_FEPS=" + feps, "UETNIC_SECRET=" + secret, "UETNIC_JOB=7", "FI_PROVIDER_PATH=" + programs.Folder()}
	server = command(t, "uetnic", "sim", "serve")
	server.Env, server.Stderr = append(server.Env, env[0]), new(strings.Builder)
	awaitLine(t, server, "ready")
	t.Cleanup(func() { _ = server.Wait() }) // the test's end has stopped it
	return server, env
}

func TestOpeningADomainSaysWhatIsMissing(t *testing.T) {
	t.Parallel()
	const noDevice, invalid = -19, -22
	_, env := serve(t)
	for _, c := range []struct {
		env           string
		listed, plane int
		result        int
		says          []string
	}{
		{env: "UETNIC_FEPS=/missing/feps.toml", result: noDevice, says: []string{"UETNIC_FEPS", "/missing/feps.toml"}},
		{env: "UETNIC_FEPS=/missing/feps.toml FI_PROVIDER=uetnic", listed: 1, result: noDevice, says: []string{"UETNIC_FEPS"}},
		{env: "UETNIC_JOB= UETNIC_SECRET=", listed: 1, result: noDevice, says: []string{"UETNIC_JOB is not set", "UETNIC_SECRET is not set"}},
		{env: "UETNIC_JOB= LATE_JOB=5", listed: 1},
		{env: "FI_UETNIC_PLANE=1", listed: 1, plane: 1},
		{env: "FI_UETNIC_PLANE=2", plane: 2, result: noDevice, says: []string{"has no plane 2"}},
		{env: "FI_UETNIC_PLANE=first", result: invalid, says: []string{`FI_UETNIC_PLANE is "first"`}},
		{env: "FI_UETNIC_NAP=-1", listed: 1, result: invalid, says: []string{`FI_UETNIC_NAP is "-1"`}},
	} {
		var stderr strings.Builder
		cmd := command(t, "check", "environment")
		cmd.Env, cmd.Stderr = append(append(cmd.Env, env...), strings.Fields(c.env)...), &stderr
		stdout, err := cmd.Output()
		if want := fmt.Sprintf("listed %d, uetnic%d gives %d\n", c.listed, c.plane, c.result); string(stdout) != want || err != nil {
			t.Errorf("with %s it printed %q, want %q: %v\n%s", c.env, stdout, want, err, &stderr)
		}
		before, after, _ := strings.Cut(stderr.String(), "enumerated\n")
		if strings.Contains(before, "uetnic") || c.says == nil && strings.Contains(after, "uetnic") {
			t.Errorf("with %s it was not silent:\n%s", c.env, &stderr)
		}
		for _, want := range c.says {
			if !strings.Contains(after, want) {
				t.Errorf("with %s it did not say %q:\n%s", c.env, want, &stderr)
			}
		}
	}
}

func TestALostCardEndsAllThatWaits(t *testing.T) {
	t.Parallel()
	server, env := serve(t)
	var stderr strings.Builder
	cmd := command(t, "check", "lost_card")
	cmd.Env, cmd.Stderr = append(cmd.Env, env...), &stderr
	awaitLine(t, cmd, "waiting")
	must(t, server.Process.Kill())
	if err := cmd.Wait(); err != nil || !strings.Contains(stderr.String(), "uetnic: the card can do no more") {
		t.Errorf("it ended with %v, and said:\n%s", err, &stderr)
	}
}
