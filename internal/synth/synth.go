// Package synth estimates a design's area and logic depth. It maps the design
// to UltraScale+ cells with Yosys, hierarchy kept, and walks the netlist.
// docs/synthesis.md gives the method.
package synth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/uetnic/uetnic/internal/tools"
)

// Defaults of Options.
const (
	DefaultLevelLimit = 8
	DefaultTimeout    = 30 * time.Minute
)

// A Design is SystemVerilog text and the name of its top module.
type Design struct {
	Top   string
	Files []File // in compile order, packages first
}

// A File is one source file. Its name appears in messages.
type File struct{ Name, Text string }

// Options adjust a run. The zero value is usable.
type Options struct {
	Yosys      string        // the program to run; by default, what tools.Find finds
	Progress   io.Writer     // gets a line every few seconds; may be nil
	Timeout    time.Duration // for the whole run; 0 means DefaultTimeout
	LevelLimit int           // deeper paths are listed in the report; 0 means DefaultLevelLimit
}

// Run synthesises d. Paths over the limit are part of the report, not an error.
func Run(ctx context.Context, d Design, opt Options) (_ *Report, err error) {
	if err := d.check(); err != nil {
		return nil, err
	}
	if opt.Yosys == "" {
		if opt.Yosys, err = tools.Find("yosys"); err != nil {
			return nil, err
		}
	}
	if opt.Progress == nil {
		opt.Progress = io.Discard
	}
	timeout := cmp.Or(opt.Timeout, DefaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("%w after %v", context.DeadlineExceeded, timeout))
	defer cancel()

	dir, err := os.MkdirTemp("", "uetnic-synth-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	start := time.Now()
	result, err := runYosys(ctx, dir, d, opt)
	if err != nil {
		return nil, err
	}
	r, err := analyse(result, d.Top, cmp.Or(opt.LevelLimit, DefaultLevelLimit))
	if err != nil {
		return nil, err
	}
	r.WallSeconds = time.Since(start).Round(time.Millisecond).Seconds()
	return r, nil
}

// Names go into a Yosys script, which has no reliable quoting.
var (
	moduleName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	fileName   = regexp.MustCompile(`^\w[\w./-]*$`)
)

func (d Design) check() error {
	if !moduleName.MatchString(d.Top) {
		return fmt.Errorf("top module %q is not a plain identifier", d.Top)
	}
	if len(d.Files) == 0 {
		return errors.New("the design has no files")
	}
	seen := map[string]bool{}
	for _, f := range d.Files {
		if !fileName.MatchString(f.Name) || !filepath.IsLocal(f.Name) {
			return fmt.Errorf("file name %q must be a relative path of letters, digits and _ . - /, with no way up", f.Name)
		}
		name := filepath.Clean(f.Name)
		if seen[name] {
			return fmt.Errorf("file %s is listed twice", f.Name)
		}
		seen[name] = true
	}
	return nil
}

// ReadDesign reads the files that dir/files.f lists, one a line, relative to dir.
func ReadDesign(dir, top string) (Design, error) {
	list, err := os.ReadFile(filepath.Join(dir, "files.f"))
	if err != nil {
		return Design{}, err
	}
	const byteOrderMark = "\ufeff"
	d := Design{Top: top}
	for line := range strings.Lines(strings.TrimPrefix(string(list), byteOrderMark)) {
		line, _, _ = strings.Cut(line, "//")
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, line))
		if err != nil {
			return Design{}, fmt.Errorf("files.f: %w", err)
		}
		d.Files = append(d.Files, File{Name: filepath.Clean(line), Text: strings.TrimPrefix(string(text), byteOrderMark)})
	}
	return d, nil
}
