package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/internal/atomicfile"
	"github.com/uetnic/uetnic/internal/units"
	"github.com/uetnic/uetnic/sim"
)

// readPayload reads a file or a pipe, which may block until ctx ends.
func readPayload(ctx context.Context, path string) ([]byte, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = readAtMost(path, perf.MaxSize)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-done:
		if err != nil {
			return nil, fmt.Errorf("--payload: %w", err)
		}
		return data, nil
	}
}

// readAtMost returns a slice that is not nil, even for an empty file.
func readAtMost(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() <= limit {
		data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
		if n, err := data.ReadFrom(io.LimitReader(f, limit+1)); err != nil || n <= limit {
			return data.Bytes(), err
		}
	}
	return nil, fmt.Errorf("%s is longer than the limit of %s", path, units.FormatSize(limit))
}

// checkPerfPaths refuses an empty name, and an output that would overwrite another file of the run.
func checkPerfPaths(cmd *cobra.Command, pair sim.Config) error {
	type named struct{ flag, path string }
	var files []named
	for _, name := range []string{"config", "payload", "save", "pcap", "keylog", "wave"} {
		if flag := cmd.Flags().Lookup(name); flag.Changed {
			files = append(files, named{name, flag.Value.String()})
		}
	}
	if waves := pair.WaveFiles(); waves != nil {
		files = append(files, named{"wave", waves[1]})
	}
	for i, f := range files {
		if f.path == "" {
			return fmt.Errorf("--%s needs the name of a file", f.flag)
		}
		if isStream(cmd.OutOrStdout(), f.path) {
			return fmt.Errorf("--%s names standard output, which carries the report", f.flag)
		}
		for _, earlier := range files[:i] {
			if f.flag != "payload" && sameFile(earlier.path, f.path) {
				return fmt.Errorf("--%s and --%s both name %s", earlier.flag, f.flag, f.path)
			}
		}
	}
	return nil
}

// isStream reports whether path is the file or pipe behind w. A terminal and /dev/null may be shared.
func isStream(w io.Writer, path string) bool {
	f, isFile := w.(*os.File)
	if !isFile {
		return false
	}
	infoA, errA := f.Stat()
	infoB, errB := os.Stat(path)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB) && infoA.Mode()&os.ModeCharDevice == 0
}

// sameFile reports whether two paths are one regular file, which need not exist yet.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB) && infoA.Mode().IsRegular()
	}
	dirA, errA := os.Stat(filepath.Dir(a))
	dirB, errB := os.Stat(filepath.Dir(b))
	return errA == nil && errB == nil && os.SameFile(dirA, dirB) && filepath.Base(a) == filepath.Base(b)
}

// perfFiles are a run's outputs. Those not asked for are nil.
type perfFiles struct{ save, pcap, keylog *output }

// An output is a file that is not kept once a write to it has failed.
type output struct {
	*atomicfile.File
	broken bool
}

func (o *output) Write(p []byte) (int, error) {
	n, err := o.File.Write(p)
	o.broken = o.broken || err != nil
	return n, err
}

// createPerfFiles starts every output, so that one which cannot be written stops the run before it begins.
func createPerfFiles(flags *perfFlags, pair *sim.Config) (files perfFiles, err error) {
	create := func(path string) *output {
		if path == "" || err != nil {
			return nil
		}
		o := new(output)
		if o.File, err = atomicfile.Create(path); err != nil {
			return nil
		}
		return o
	}
	files = perfFiles{create(flags.save), create(flags.pcap), create(flags.keylog)}
	if files.pcap != nil {
		pair.Pcap = files.pcap
	}
	if files.keylog != nil {
		pair.KeyLog = files.keylog
	}
	for _, path := range pair.WaveFiles() {
		if trial := create(path); trial != nil {
			trial.Abort()
		}
	}
	return files, err
}

// commit keeps the capture and the key log of any run, and the payload of a good one.
func (f perfFiles) commit(r sim.Report, good bool) (err error) {
	for _, file := range []*output{f.pcap, f.keylog} {
		if file != nil && !file.broken {
			err = errors.Join(err, file.Commit())
		}
	}
	if f.save != nil && good {
		_, saveErr := f.save.Write(r.Received)
		if saveErr == nil {
			saveErr = f.save.Commit()
		}
		err = errors.Join(err, saveErr)
	}
	return err
}

func (f perfFiles) abort() {
	for _, file := range []*output{f.save, f.pcap, f.keylog} {
		if file != nil {
			file.Abort()
		}
	}
}
