package board

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/uetnic/uetnic/internal/atomicfile"
)

// Names within a project's folder. Vivado's own files, and what the script leaves for [Project.Build], are in workFolder.
const (
	ManifestName  = "manifest.json"
	bitstreamName = "uetnic.bit"
	logName       = "vivado.log"
	workFolder    = "vivado"
	resultName    = "result.json"
)

const (
	longestBuild = 24 * time.Hour
	// stopTime is how long Vivado has to end after it is asked to.
	stopTime = 10 * time.Second
)

// A Manifest describes a bitstream that met timing.
type Manifest struct {
	Identity
	Outcome
	Bitstream       string `json:"bitstream"` // beside the manifest
	BitstreamSHA256 string `json:"bitstream_sha256"`
}

// An Outcome is what the script reports of a good build.
type Outcome struct {
	Tool       string  `json:"tool_version"`
	SetupSlack float64 `json:"setup_slack_ns"`
	HoldSlack  float64 `json:"hold_slack_ns"`
}

// Build runs the program vivado on the project that is in dir, and passes its output on.
// Only a good build replaces the folder's bitstream and manifest.
func (p *Project) Build(ctx context.Context, vivado, dir string, jobs int, output io.Writer) (*Manifest, error) {
	held, err := lock(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = held.Close() }()
	work := filepath.Join(dir, workFolder)
	if err := os.RemoveAll(work); err != nil {
		return nil, err
	}
	ranErr := runVivado(ctx, vivado, held, jobs, output)
	var result struct {
		Outcome
		Failure string `json:"failure"`
	}
	text, err := os.ReadFile(filepath.Join(work, resultName))
	if err == nil {
		err = json.Unmarshal(text, &result)
	}
	switch log := filepath.Join(dir, logName); {
	case result.Failure != "":
		return nil, fmt.Errorf("%s; see %s", result.Failure, log)
	case ranErr != nil:
		return nil, fmt.Errorf("the build in Vivado failed (%w); see %s", ranErr, log)
	case err != nil:
		return nil, fmt.Errorf("the build in Vivado ended without a result (%w); see %s", err, log)
	}
	return p.publish(dir, result.Outcome)
}

// runVivado runs it in a folder that is locked.
func runVivado(ctx context.Context, vivado string, dir *os.File, jobs int, output io.Writer) error {
	ctx, cancel := context.WithTimeoutCause(ctx, longestBuild, fmt.Errorf("it had not ended after %v", longestBuild))
	defer cancel()
	cmd := exec.CommandContext(ctx, vivado, "-mode", "batch", "-nojournal", "-log", logName, "-source", ScriptName, "-tclargs", strconv.Itoa(jobs))
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir.Name(), output, output, stopTime
	// Vivado outlives a uetnic that is killed or hung up on. It then keeps the lock, or the next build would clear its files away.
	cmd.ExtraFiles = []*os.File{dir}
	// The program is a script around the real one, which starts more for each run.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	if err := cmd.Run(); ctx.Err() == nil {
		return err
	}
	return context.Cause(ctx)
}

// publish moves the bitstream into place. A manifest never stands beside another bitstream than its own.
func (p *Project) publish(dir string, outcome Outcome) (*Manifest, error) {
	built, manifest := filepath.Join(dir, workFolder, bitstreamName), filepath.Join(dir, ManifestName)
	bitstream, err := os.ReadFile(built)
	if err != nil {
		return nil, fmt.Errorf("the build left no bitstream: %w", err)
	}
	m := &Manifest{p.Identity, outcome, bitstreamName, fmt.Sprintf("%x", sha256.Sum256(bitstream))}
	text, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(manifest); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err := os.Rename(built, filepath.Join(dir, bitstreamName)); err != nil {
		return nil, err
	}
	return m, atomicfile.WriteFile(manifest, append(text, '\n'))
}
