package board

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/uetnic/uetnic/internal/stamp"
)

func program(t *testing.T, script string) string {
	path := filepath.Join(t.TempDir(), "vivado")
	must(t, os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o755))
	return path
}

func standInScript(t *testing.T) string {
	path, err := filepath.Abs("testdata/vivado.tcl")
	must(t, err)
	return path
}

// standIn returns a program that runs a script under tclsh as Vivado would.
func standIn(t *testing.T) string {
	t.Setenv("TCLSH", tool(t, "tclsh"))
	t.Setenv("SCRIPT", standInScript(t))
	return program(t, `exec "$TCLSH" "$SCRIPT" "$@"`)
}

func written(t *testing.T) (*Project, string) {
	p, dir := fakeProject(t), filepath.Join(t.TempDir(), awkward)
	must(t, p.Write(dir))
	return p, dir
}

func TestAGoodBuildLeavesABitstreamAndItsManifest(t *testing.T) {
	p, dir := written(t)
	var calls strings.Builder
	_, err := p.Build(t.Context(), standIn(t), dir, 3, &calls)
	must(t, err)
	rest := calls.String()
	for _, want := range []string{
		"create_project -force -part xcu50-fsvh2104-2-e uetnic vivado", "add_files sources_1 shell/" + coreFile,
		"add_files sources_1 rtl/uetnic_pkg.sv", "add_files sources_1 rtl/mqnic_app_block.sv", "add_files constrs_1 shell/" + pinsFile,
		"add_files constrs_1 uetnic.xdc", "set_property top fpga sources_1", "create_ip pcie", "set_property app_bar 1",
		"set_property generic APP_AXIS_IF_ENABLE=0", fmt.Sprint("set_property generic APP_ID=", 0x4e544555), "set_property generic HBM_ENABLE=0",
		"set_property generic IF_COUNT=1", "launch_runs synth_1 -jobs 3", "wait_on_run synth_1", "launch_runs impl_1 -jobs 3",
		"wait_on_run impl_1", "open_run impl_1", "write_bitstream vivado/uetnic.bit",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, "call: "+want+"\n"); !found {
			t.Fatalf("%q is missing or out of order in\n%s", want, &calls)
		}
	}

	text, err := os.ReadFile(filepath.Join(dir, "manifest.json"))
	must(t, err)
	var m map[string]any
	must(t, json.Unmarshal(text, &m))
	for key, want := range map[string]any{
		"board": "u50", "tool_version": "2023.2.1", "setup_slack_ns": 0.042, "hold_slack_ns": 0.01, "shell_commit": ShellCommit, "design_sha256": p.Design,
		"bitstream": "uetnic.bit", "bitstream_sha256": "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad", // FIPS 180's, of abc
	} {
		if m[key] != want {
			t.Errorf("%s is %v, want %v", key, m[key], want)
		}
	}
	if bits, err := os.ReadFile(filepath.Join(dir, "uetnic.bit")); string(bits) != "abc" || !strings.Contains(string(text), `"width": 512`) {
		t.Errorf("the bitstream is %q, %v, and the manifest %s", bits, err, text)
	}
}

func TestTheCardWouldReportTheManifestsIdentity(t *testing.T) {
	p := fakeProject(t)
	p.Commit, p.Modified = "89abcdef01", true
	config, err := configure(p.files[slices.IndexFunc(p.files, isConfig)], p.stampSettings())
	must(t, err)
	p.files[slices.IndexFunc(p.files, isConfig)] = config
	dir := t.TempDir()
	must(t, p.Write(dir))
	var calls strings.Builder
	m, err := p.Build(t.Context(), standIn(t), dir, 1, &calls)
	must(t, err)

	block := map[uint32]uint32{0x18: 0x10ee9032, 0x20: 1798718400} // where Corundum shows its parameters
	for offset, name := range map[uint32]string{0x10: "FW_ID", 0x14: "FW_VER", 0x24: "GIT_HASH", 0x28: "RELEASE_INFO"} {
		word, err := strconv.ParseUint(strings.Join(matches(name+`=32'h(\w+)`, calls.String()), ""), 16, 32)
		must(t, err)
		block[offset] = uint32(word)
	}
	s, ok := stamp.Read(func(offset uint32) uint32 { return block[offset] })
	got := fmt.Sprintf("%v %s %d %08x %v %08x %s %v", ok, NameOf(s.BoardID), s.LinkGbps, s.Commit, s.Modified, s.Design, s.Tool, s.Time)
	if want := "true u50 100 89abcdef true " + m.Design[:8] + " 2023.2.1 2026-12-31 12:00:00 +0000 UTC"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if s, ok := stamp.Read(func(uint32) uint32 { return 0 }); ok {
		t.Errorf("a shell without a stamp gave %+v", s)
	}
}

func TestTheScriptRunsFromAnotherFolder(t *testing.T) {
	_, dir := written(t)
	out, err := runIn(t, t.TempDir(), "tclsh", standInScript(t), "-source", filepath.Join(dir, ScriptName))
	if _, statErr := os.Stat(filepath.Join(dir, "vivado/uetnic.bit")); err != nil || statErr != nil {
		t.Errorf("%v, %v\n%s", err, statErr, out)
	}
}

func TestABadBuildFailsAndLeavesNoBitstream(t *testing.T) {
	p, dir := written(t)
	vivado := standIn(t)
	fails := func(vivado, want string) {
		t.Helper()
		var calls strings.Builder
		_, err := p.Build(t.Context(), vivado, dir, 1, &calls)
		wantError(t, err, want)
		if left := list(t, dir); slices.Contains(left, "uetnic.bit") || slices.Contains(left, "manifest.json") || strings.Contains(calls.String(), "write_bitstream") {
			t.Errorf("%q left %v after\n%s", want, left, &calls)
		}
	}
	for properties, want := range map[string]string{
		"impl_1.STATS.WNS -0.001":  "misses timing: its setup slack is -0.001 ns",
		"impl_1.STATS.WNS -0.000":  "misses timing",
		"impl_1.STATS.WHS -0.02":   "its hold slack is -0.02 ns",
		"impl_1.STATS.TPWS -1.5":   "its pulse width slack",
		"impl_1.STATS.WNS {}":      "timing is unknown",
		"synth_1.PROGRESS 0%":      "synthesis failed",
		"impl_1.PROGRESS 50%":      "place and route failed",
		"version {something else}": "not like 2023.2",
	} {
		t.Setenv("STANDIN", properties)
		fails(vivado, want)
	}
	fails(program(t, "exit 7"), "exit status 7")
	fails(program(t, "exit 0"), "without a result")
}

func TestAnInterruptEndsVivadoAndItsRuns(t *testing.T) {
	p, dir := written(t)
	vivado := program(t, `sh -c 'trap "echo stopped; exit" TERM; echo started; for i in $(seq 600); do sleep 0.1; done' 2> /dev/null & wait`)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	from, to := io.Pipe()
	heard := make(chan []string)
	go func() {
		var lines []string
		for s := bufio.NewScanner(from); s.Scan(); cancel() {
			lines = append(lines, s.Text())
		}
		heard <- lines
	}()
	_, err := p.Build(ctx, vivado, dir, 1, to)
	must(t, to.Close())
	if lines := <-heard; !errors.Is(err, context.Canceled) || !slices.Equal(lines, []string{"started", "stopped"}) {
		t.Errorf("got %v after %q", err, lines)
	}
}

func TestAVivadoThatLivesOnKeepsItsFolder(t *testing.T) {
	p, dir := written(t)
	_, err := p.Build(t.Context(), program(t, `sleep 60 > /dev/null 2>&1 & echo $! > pid; mkdir vivado; echo mine > vivado/run`), dir, 1, io.Discard)
	wantError(t, err, "without a result")
	text, err := os.ReadFile(filepath.Join(dir, "pid"))
	must(t, err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	must(t, err)
	defer func() { must(t, syscall.Kill(pid, syscall.SIGKILL)) }()
	_, err = p.Build(t.Context(), standIn(t), dir, 1, io.Discard)
	wantError(t, err, "a Vivado that outlived one")
	if _, err := os.Stat(filepath.Join(dir, "vivado/run")); err != nil {
		t.Errorf("its files are gone: %v", err)
	}
}
