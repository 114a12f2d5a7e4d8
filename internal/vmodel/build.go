package vmodel

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/uetnic/uetnic/internal/vmodel/activity"
)

var (
	//go:embed cxx/prelude.h
	preludeSource string
	//go:embed cxx/shim.cc
	shimSource string
)

var (
	verilatorFlags = []string{
		"--cc", "--assert", "-O3", "--x-assign", "fast", "--x-initial", "unique",
		"-Wno-fatal", "-Wno-lint", "-Wno-style",
		"--output-split", "20000", "--output-split-cfuncs", "2000",
	}
	compilerFlags = []string{"-std=gnu++17", "-fPIC", "-fvisibility=hidden", "-pthread", "-w"}
)

const (
	// Code that runs every cycle gains nothing beyond -O1. Code that runs once,
	// at start-up, is about as large and is not worth optimising.
	hot, cold = "-O1", "-O0"
	// unitBytes is how much C++ one run of the compiler takes: enough to repay
	// its start, and little enough to keep all cores busy.
	unitBytes = 2 << 20

	libraryFile = "model.so"
)

// Build returns the design's library, compiling it unless the cache has it.
// It is safe to call from many goroutines and processes at once.
func Build(ctx context.Context, d Design, opt Options) (*Library, error) {
	if err := d.validate(); err != nil {
		return nil, err
	}
	b := builder{design: d, trace: opt.Trace, flags: slices.Concat(verilatorFlags, activity.Flags), notes: opt.Progress}
	if opt.Zeroed {
		b.flags = append(b.flags, "--x-initial", "0")
	}
	var err error
	if b.verilator, err = findVerilator(ctx); err != nil {
		return nil, err
	}
	if b.verilator.version >= "Verilator 5.052" { // looking for changed inputs costs more than the logic that they feed
		b.flags = append(b.flags, "-fno-ico-change-detect")
	}
	if b.cxx, err = findCompiler(ctx); err != nil {
		return nil, err
	}
	defer b.progress.report(opt.Progress, d.Top)()

	key := cacheKey(b.toolKey(), b.flags, shimSource, activity.Source(), d, opt.Trace)
	dir, err := cached(ctx, d.Top+"-"+key, &b.progress, func(dir string) error { return b.model(ctx, dir) })
	if err != nil {
		return nil, fmt.Errorf("build %s: %w", d.Top, err)
	}
	return load(filepath.Join(dir, libraryFile), d.Ports, opt.Trace)
}

type builder struct {
	flags          []string // for Verilator
	design         Design
	trace          bool
	verilator, cxx tool
	include        string // Verilator's C++ runtime
	progress       progress
	notes          io.Writer // may be nil
}

func (b *builder) toolKey() string {
	return cacheKey(b.verilator, b.cxx.version, compilerFlags, hot, cold, preludeSource)
}

func (b *builder) compile(args ...string) []string {
	return slices.Concat(compilerFlags, []string{"-I", b.include, "-I", filepath.Join(b.include, "vltstd")}, args)
}

// model builds the library in dir and leaves nothing else there.
func (b *builder) model(ctx context.Context, dir string) error {
	src, obj := filepath.Join(dir, "src"), filepath.Join(dir, "obj")
	defer removeAll(src)
	defer removeAll(obj)
	if err := b.verilate(ctx, src, obj); err != nil {
		return err
	}
	runtime, runtimeObjects, err := b.runtime(ctx)
	if err != nil {
		return err
	}
	units, err := planUnits(obj)
	if err != nil {
		return err
	}
	var jobs [][]string
	link := []string{"-shared", "-pthread", "-Wl,-z,defs", "-o", filepath.Join(dir, libraryFile)}
	for i, u := range units {
		name := fmt.Sprintf("unit%d", i)
		if err := os.WriteFile(filepath.Join(obj, name+".cc"), []byte(u.text), 0o644); err != nil {
			return err
		}
		jobs = append(jobs, b.compile(u.level, "-include", filepath.Join(runtime, "prelude.h"), "-c", name+".cc"))
		link = append(link, name+".o")
	}
	b.progress.begin("compiling", len(jobs))
	if err := compileAll(ctx, b.cxx, obj, jobs, &b.progress); err != nil {
		return err
	}
	b.progress.begin("linking", 0)
	_, err = run(ctx, obj, b.cxx.path, append(link, runtimeObjects...)...)
	return err
}

// verilate fills obj with the design's C++ and the shim that exports it.
func (b *builder) verilate(ctx context.Context, src, obj string) error {
	b.progress.begin("running Verilator", 0)
	args, err := b.design.writeSources(src)
	if err != nil {
		return err
	}
	if b.trace {
		args = append(args, "--trace", "--trace-structs", "--trace-max-width", "8192")
	}
	if _, err := run(ctx, src, b.verilator.path, slices.Concat(b.flags, []string{"--Mdir", "../obj"}, args)...); err != nil {
		return err
	}
	header, err := os.ReadFile(filepath.Join(obj, "Vmodel.h"))
	if err != nil {
		return err
	}
	hasClock, err := b.design.checkPorts(header)
	if err != nil {
		return err
	}
	root, err := os.ReadFile(filepath.Join(obj, activity.RootHeader))
	if err != nil {
		return err
	}
	if !b.trace { // a wave shows both edges, and finds what changed in its own way
		if err := b.skipStillLogic(obj, string(root)); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(obj, "shim.cpp"), []byte(b.shim(hasClock, string(root))), 0o644)
}

// runsOnce reports whether one of Verilator's files has only code for start-up.
func runsOnce(name string) bool {
	return strings.Contains(name, "__Slow") || strings.Contains(name, "__Syms")
}

// isSource reports whether a file is to be compiled. Newer Verilators may write groups of their own, which repeat the rest.
func isSource(name string) bool {
	return filepath.Ext(name) == ".cpp" && !strings.Contains(name, "_vm_classes_")
}

// runtime returns the folder with the precompiled prelude, and the objects of
// Verilator's runtime. All designs share them.
func (b *builder) runtime(ctx context.Context) (dir string, objects []string, err error) {
	root, err := run(ctx, "", b.verilator.path, "--getenv", "VERILATOR_ROOT")
	if err != nil {
		return "", nil, err
	}
	b.include = filepath.Join(root, "include")
	parts := []string{"verilated", "verilated_threads", "verilated_vcd_c"}
	dir, err = cached(ctx, "runtime-"+b.toolKey(), &b.progress, func(dir string) error {
		if err := os.WriteFile(filepath.Join(dir, "prelude.h"), []byte(preludeSource), 0o644); err != nil {
			return err
		}
		// The compiler picks from this folder the header made with its own flags.
		if err := os.Mkdir(filepath.Join(dir, "prelude.h.gch"), 0o755); err != nil {
			return err
		}
		var jobs [][]string
		for _, part := range parts {
			jobs = append(jobs, b.compile(hot, "-DVMODEL_RUNTIME", "-include", "prelude.h", "-c", filepath.Join(b.include, part+".cpp")))
		}
		for _, level := range []string{hot, cold} {
			jobs = append(jobs, b.compile(level, "-x", "c++-header", "prelude.h", "-o", "prelude.h.gch/"+level[1:]))
		}
		b.progress.begin("compiling Verilator's runtime", len(jobs))
		return compileAll(ctx, b.cxx, dir, jobs, &b.progress)
	})
	for _, part := range parts {
		objects = append(objects, filepath.Join(dir, part+".o"))
	}
	return dir, objects, err
}

// A unit is one run of the compiler over several of Verilator's files.
type unit struct {
	level, text string
	size        int64
}

// planUnits groups the C++ files in dir. Hot units come first, so that the
// linker keeps their copies of inline functions, and large before small.
func planUnits(dir string) ([]unit, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var units []unit
	for _, e := range entries {
		if !isSource(e.Name()) {
			continue
		}
		info, err := e.Info()
		if err != nil {
			return nil, err
		}
		level := hot
		if runsOnce(e.Name()) {
			level = cold
		}
		i := slices.IndexFunc(units, func(u unit) bool { return u.level == level && u.size+info.Size() <= unitBytes })
		if i < 0 {
			i, units = len(units), append(units, unit{level: level})
		}
		units[i].text += "#include \"" + e.Name() + "\"\n"
		units[i].size += info.Size()
	}
	slices.SortStableFunc(units, func(a, b unit) int {
		return cmp.Or(cmp.Compare(b.level, a.level), cmp.Compare(b.size, a.size))
	})
	return units, nil
}
