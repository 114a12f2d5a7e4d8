package synth

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// script is synth_xilinx with its LUT mapping replaced by plain ABC, because the
// built-in choices of Yosys versions give very different depths. It pauses once
// to list the memories while they still exist. Yosys copies the packages that it knows into
// each module that it reads, so it must forget ours before it reads its hundreds of cells.
const script = `read_verilog -sv -defer %[1]s; design -reset-vlog
synth_xilinx -family xcup -top %[2]s -noiopad -noclkbuf -run :map_memory
json -o ../memories.json t:$mem_v2
synth_xilinx -family xcup -top %[2]s -noiopad -noclkbuf -run map_memory:map_luts
opt_expr -mux_undef -noclkinv; abc -lut 6; clean
techmap -map +/xilinx/ff_map.v; xilinx_srl -fixed -minlen 3
techmap -map +/xilinx/lut_map.v -map +/xilinx/cells_map.v -D LUT_WIDTH=6
clean; blackbox =A:whitebox; write_json ../netlist.json
`

const progressEvery = 10 * time.Second

// A yosysResult is all that one run of Yosys tells.
type yosysResult struct {
	netlist, memories *netlist
	log               *yosysLog
	peakMiB           int
}

func runYosys(ctx context.Context, dir string, d Design, opt Options, more string) (*yosysResult, error) {
	src := filepath.Join(dir, "src")
	var names []string
	for _, f := range d.Files {
		path := filepath.Join(src, f.Name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return nil, err
		}
		if err := os.WriteFile(path, []byte(f.Text), 0o600); err != nil {
			return nil, err
		}
		names = append(names, f.Name)
	}
	commands := append(fmt.Appendf(nil, script, strings.Join(names, " "), d.Top), more...)
	if err := os.WriteFile(filepath.Join(dir, "synth.ys"), commands, 0o600); err != nil {
		return nil, err
	}

	log := &yosysLog{}
	cmd := exec.CommandContext(ctx, opt.Yosys, "-s", "../synth.ys")
	cmd.Dir, cmd.Stdout, cmd.Stderr = src, log, log
	cmd.Env = append(os.Environ(), "TMPDIR="+dir) // so that ABC's files go when dir does
	cmd.WaitDelay = time.Second

	fmt.Fprintf(opt.Progress, "synth: mapping %s with %s\n", d.Top, opt.Yosys)
	stop := log.report(opt.Progress)
	err := cmd.Run()
	stop()
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, fmt.Errorf("yosys stopped in %s: %w", log.place(), context.Cause(ctx))
	case err != nil && len(log.errors) > 0:
		return nil, fmt.Errorf("yosys: %s", strings.Join(log.errors, "\n"))
	case err != nil:
		return nil, fmt.Errorf("yosys failed in %s: %w", log.place(), err)
	}

	r := &yosysResult{log: log}
	if usage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
		r.peakMiB = int(usage.Maxrss >> 10)
	}
	if r.memories, err = readNetlist(filepath.Join(dir, "memories.json")); err != nil {
		return nil, err
	}
	if r.netlist, err = readNetlist(filepath.Join(dir, "netlist.json")); err != nil {
		return nil, err
	}
	return r, nil
}

// A yosysLog reads Yosys's output as it comes, and keeps what matters.
type yosysLog struct {
	mu           sync.Mutex
	partial      []byte
	pass, module string // where Yosys is now
	errors       []string
	warnings     []string
	unrolled     []Memory // arrays that the parser turned into registers
}

var (
	logPass     = regexp.MustCompile(`^[\d.]+ Executing (\S+)`)
	logModule   = regexp.MustCompile("^(?:[\\d.]+ Extracting gate netlist of|Generating RTLIL representation for) module `(.+?)'(?:\\.$| to )")
	logUnrolled = regexp.MustCompile(`Replacing memory \\(\S+) with list of registers`)
)

func (l *yosysLog) Write(b []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.partial = append(l.partial, b...)
	for {
		line, rest, whole := bytes.Cut(l.partial, []byte("\n"))
		if !whole {
			return len(b), nil
		}
		l.read(string(line))
		l.partial = rest
	}
}

func (l *yosysLog) read(line string) {
	if m := logPass.FindStringSubmatch(line); m != nil {
		l.pass, l.module = strings.ToLower(m[1]), ""
	} else if m := logModule.FindStringSubmatch(line); m != nil {
		l.module = strings.TrimPrefix(m[1], `\`)
	} else if strings.Contains(line, "ERROR: ") {
		l.errors = append(l.errors, line)
	} else if strings.Contains(line, "Warning: ") && !strings.HasPrefix(line, "ABC: ") {
		if m := logUnrolled.FindStringSubmatch(line); m != nil {
			l.unrolled = append(l.unrolled, Memory{Module: l.module, Name: m[1], Kind: FlipFlops})
		} else if !slices.Contains(l.warnings, line) {
			l.warnings = append(l.warnings, line)
		}
	}
}

func (l *yosysLog) place() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.module != "" {
		return l.pass + " of " + l.module
	}
	return cmp.Or(l.pass, "start-up")
}

// report says where Yosys is, now and then, until stop returns.
func (l *yosysLog) report(w io.Writer) (stop func()) {
	start, done := time.Now(), make(chan struct{})
	var wg sync.WaitGroup
	wg.Go(func() {
		for tick := time.Tick(progressEvery); ; {
			select {
			case <-tick:
				fmt.Fprintf(w, "synth: %v, in %s\n", time.Since(start).Round(time.Second), l.place())
			case <-done:
				return
			}
		}
	})
	return func() {
		close(done)
		wg.Wait()
	}
}
