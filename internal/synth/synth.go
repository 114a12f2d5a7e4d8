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
	DefaultTimeout    = 2 * time.Hour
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
func Run(ctx context.Context, d Design, opt Options) (r *Report, err error) {
	start := time.Now()
	err = mapped(ctx, d, opt, "", func(_ string, result *yosysResult) error {
		if r, err = analyse(result, d.Top, cmp.Or(opt.LevelLimit, DefaultLevelLimit)); err == nil {
			r.WallSeconds = time.Since(start).Round(time.Millisecond).Seconds()
		}
		return err
	})
	return r, err
}

// Netlist is d as the cells that Run counts, with Yosys's simulation models of them. Block RAM and UltraRAM have none.
func Netlist(ctx context.Context, d Design, opt Options) (Design, error) {
	const more = "splitnets; write_verilog -noattr ../netlist.v\nwrite_file ../cells.v +/xilinx/cells_sim.v\n"
	netlist := Design{Top: d.Top}
	err := mapped(ctx, d, opt, more, func(dir string, _ *yosysResult) error {
		for _, name := range []string{"cells.v", "netlist.v"} {
			text, err := os.ReadFile(filepath.Join(dir, name))
			if err != nil {
				return err
			}
			netlist.Files = append(netlist.Files, File{name, string(text)})
		}
		return nil
	})
	return netlist, err
}

// mapped runs the script and some more commands in a folder that lasts until use returns.
func mapped(ctx context.Context, d Design, opt Options, more string, use func(dir string, result *yosysResult) error) (err error) {
	if err := d.check(); err != nil {
		return err
	}
	if opt.Yosys == "" {
		if opt.Yosys, err = tools.Find("yosys"); err != nil {
			return err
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
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	result, err := runYosys(ctx, dir, d, opt, more)
	if err != nil {
		return err
	}
	return use(dir, result)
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
