package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/internal/atomicfile"
	"github.com/uetnic/uetnic/internal/units"
	"github.com/uetnic/uetnic/sim"
)

// readInput reads the file or pipe that a flag names, which may block until ctx ends.
func readInput(ctx context.Context, flag, path string, limit int64) ([]byte, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = readAtMost(path, limit)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-done:
		if err != nil {
			return nil, fmt.Errorf("--%s: %w", flag, err)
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

// checkPaths refuses an empty name, and an output that would overwrite another file of the run.
// It takes the flags that name inputs, the one that names the command's own output, and the files of --wave.
func checkPaths(cmd *cobra.Command, inputs []string, own string, waves []string) error {
	type named struct{ flag, path string }
	var files []named
	for _, name := range slices.Concat(inputs, []string{own, "pcap", "keylog", "wave"}) {
		if flag := cmd.Flags().Lookup(name); flag != nil && flag.Changed && (name != "wave" || waves == nil) {
			files = append(files, named{name, flag.Value.String()})
		}
	}
	for _, path := range waves {
		files = append(files, named{"wave", path})
	}
	for i, f := range files {
		if f.path == "" {
			return fmt.Errorf("--%s needs the name of a file", f.flag)
		}
		if isStream(cmd.OutOrStdout(), f.path) {
			return fmt.Errorf("--%s names standard output, which carries the report", f.flag)
		}
		for _, earlier := range files[:i] {
			if !slices.Contains(inputs, f.flag) && sameFile(earlier.path, f.path) {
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

// runFiles are a run's outputs: the command's own, and the captures. Those not asked for are nil.
type runFiles struct{ own, pcap, keylog *output }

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

// createFiles starts every output, so that one which cannot be written stops the run before it begins.
func createFiles(own string, flags *cardFlags, cfg *sim.Config, waves []string) (files runFiles, err error) {
	create := func(path string, start func(string) (*atomicfile.File, error)) *output {
		if path == "" || err != nil {
			return nil
		}
		o := new(output)
		if o.File, err = start(path); err != nil {
			return nil
		}
		return o
	}
	files = runFiles{create(own, atomicfile.Create), create(flags.pcap, atomicfile.Create), create(flags.keylog, atomicfile.CreatePrivate)}
	if files.pcap != nil {
		cfg.Pcap = files.pcap
	}
	if files.keylog != nil {
		cfg.KeyLog = files.keylog
	}
	for _, path := range waves {
		if trial := create(path, atomicfile.Create); trial != nil {
			trial.Abort()
		}
	}
	return files, err
}

// commit keeps the capture and the key log of any run, and the own file if there is something to write it.
func (f runFiles) commit(write func(io.Writer) error) (err error) {
	for _, file := range []*output{f.pcap, f.keylog} {
		if file != nil && !file.broken {
			err = errors.Join(err, file.Commit())
		}
	}
	if f.own != nil && write != nil {
		saveErr := write(f.own)
		if saveErr == nil {
			saveErr = f.own.Commit()
		}
		err = errors.Join(err, saveErr)
	}
	return err
}

func (f runFiles) abort() {
	for _, file := range []*output{f.own, f.pcap, f.keylog} {
		if file != nil {
			file.Abort()
		}
	}
}
