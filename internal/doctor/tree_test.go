package doctor

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/device"
	"github.com/uetnic/uetnic/internal/monitor"
	"github.com/uetnic/uetnic/internal/pci"
	"github.com/uetnic/uetnic/internal/rundir"
	"github.com/uetnic/uetnic/internal/treetext"
)

// The devices of testdata/guest.txt.
const (
	rootPort = "0000:00:04.0"
	card     = "0000:01:00.0"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A host is a copy of the recorded tree, and what no file tells.
type host struct {
	t      *testing.T
	dir    string
	group  string // the card's, as recorded
	denied string // a node of /dev/vfio
	tools  []string
	env    map[string]string

	bus     fakeBus
	openErr error
	owner   func() (monitor.Snapshot, error)
	during  func() // happens while the doctor watches
	options Options
}

func recorded(t *testing.T) *host {
	h := &host{t: t, dir: t.TempDir(), env: map[string]string{}, tools: []string{"verilator", "g++", "yosys", "qemu-system-x86_64"}, bus: fakeBus{magic: 0x4e544555, version: abi.Version}}
	text, err := os.ReadFile("testdata/guest.txt")
	must(t, err)
	tree, err := treetext.Parse(string(text))
	must(t, err)
	must(t, os.CopyFS(h.dir, tree))
	h.group = filepath.Base(h.resolve(of(card, "iommu_group")))
	return h
}

// of names a file of a device.
func of(address, file string) string { return filepath.Join("sys/bus/pci/devices", address, file) }

func (h *host) path(name string) string { return filepath.Join(h.dir, name) }

// resolve follows all links.
func (h *host) resolve(name string) string {
	top, err := filepath.EvalSymlinks(h.dir)
	must(h.t, err)
	target, err := filepath.EvalSymlinks(h.path(name))
	must(h.t, err)
	return strings.TrimPrefix(target, top)
}

func (h *host) read(name string) []byte {
	data, err := os.ReadFile(h.path(name))
	must(h.t, err)
	return data
}

func (h *host) write(name, text string) {
	must(h.t, os.MkdirAll(filepath.Dir(h.path(name)), 0o700))
	must(h.t, os.WriteFile(h.path(name), []byte(text), 0o700))
}

func (h *host) remove(name string) { must(h.t, os.Remove(h.path(name))) }

// link makes or replaces a link to a folder.
func (h *host) link(name, target string) {
	must(h.t, os.MkdirAll(h.path(target), 0o700))
	_ = os.Remove(h.path(name))
	must(h.t, os.Symlink(h.path(target), h.path(name)))
}

// copy copies the files of a folder that match a pattern.
func (h *host) copy(from, pattern, to string) {
	files, err := filepath.Glob(filepath.Join(h.path(from), pattern))
	must(h.t, err)
	for _, file := range files {
		if data, err := os.ReadFile(file); err == nil { // not a folder
			h.write(filepath.Join(to, filepath.Base(file)), string(data))
		}
	}
}

// set changes the value of a file that the kernel has.
func (h *host) set(name, value string) { h.edit(name, `^().+`, value) }

// field changes the first word after a label.
func (h *host) field(name, label, value string) { h.edit(name, `(?m)^(`+label+`\s+)\S+`, value) }

// edit puts value in place of what follows the pattern's group.
func (h *host) edit(name, pattern, value string) {
	text, expression := string(h.read(name)), regexp.MustCompile(pattern)
	if !expression.MatchString(text) {
		h.t.Fatalf("%s has no %s", name, pattern)
	}
	h.write(name, expression.ReplaceAllString(text, "${1}"+value))
}

// A fakeBus panics at anything but what a visitor may do.
type fakeBus struct {
	device.Bus
	magic, version uint32
	down           bool
	opens, closes  int
}

func (b *fakeBus) Read32(offset uint32) uint32 { return []uint32{b.magic, b.version}[offset/4] }
func (b *fakeBus) LinkUp() bool                { return !b.down }
func (b *fakeBus) Close() error                { b.closes++; return nil }

func (h *host) examine() Report {
	t, dir := h.t, h.dir
	for _, name := range h.tools {
		h.write("bin/"+name, "#!/bin/sh\n")
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "UETNIC_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("PATH", filepath.Join(dir, "bin"))
	t.Setenv("XDG_CACHE_HOME", dir)
	t.Setenv(rundir.Variable, filepath.Join(dir, "run"))
	if h.owner != nil {
		server, err := monitor.Serve(monitor.ForPCI(card), h.owner)
		must(t, err)
		defer func() { must(t, server.Close()) }()
	}
	r, err := machine{
		sys: pci.Tree(filepath.Join(dir, "sys")), proc: filepath.Join(dir, "proc"), dev: filepath.Join(dir, "dev"),
		root: dir, getenv: func(name string) string { return h.env[name] },
		access: func(path string) error { // modes would not stop root
			if filepath.Base(path) == h.denied {
				return os.ErrPermission
			}
			_, err := os.Stat(path)
			return err
		},
		open: func(string) (device.Bus, error) {
			if h.openErr != nil {
				return nil, h.openErr
			}
			h.bus.opens++
			return &h.bus, nil
		},
		observe: func(context.Context) {
			if h.during != nil {
				h.during()
			}
		},
	}.examine(t.Context(), h.options)
	must(t, err)
	if h.bus.opens != h.bus.closes || h.owner != nil && h.bus.opens > 0 {
		t.Errorf("the card was opened %d times and closed %d times", h.bus.opens, h.bus.closes)
	}
	if broken := slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity == "error" }); r.OK == broken {
		t.Errorf("OK is %v with %v", r.OK, r.Findings)
	}
	return r
}
