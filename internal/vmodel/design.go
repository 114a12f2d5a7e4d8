// Package vmodel compiles a SystemVerilog design with Verilator into a shared
// library, keeps that in the user's cache, and steps it from Go without cgo.
//
// A design has one clock, clk_i, which [Model.Tick] drives, and uses only its
// rising edge. Every other port, reset included, is a [Pin].
package vmodel

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
)

const (
	clockPort = "clk_i"
	timePort  = "time_i" // in a design that has it, an input that counts cycles
)

// A File is one SystemVerilog source file.
type File struct{ Name, Text string }

// A Port is a port of the top module. A packed struct counts as a vector.
type Port struct {
	Name  string
	Width int
	Input bool
}

// A Design is everything that Verilator needs to know.
type Design struct {
	Top   string
	Files []File // in compile order
	Ports []Port // all but clk_i
}

// Options adjust a [Build].
type Options struct {
	Progress io.Writer // told of builds that take more than a moment; may be nil
	Trace    bool      // compile in what Model.Wave needs, at some cost in speed
	Zeroed   bool      // power registers and RAMs up with zeros, not junk
}

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func (d Design) validate() error {
	if !identifier.MatchString(d.Top) {
		return fmt.Errorf("top module name %q is not an identifier", d.Top)
	}
	if len(d.Files) == 0 {
		return fmt.Errorf("design %s has no files", d.Top)
	}
	seen := map[string]bool{}
	for _, f := range d.Files {
		if !filepath.IsLocal(f.Name) || seen[f.Name] {
			return fmt.Errorf("file name %q must be relative and unique", f.Name)
		}
		seen[f.Name] = true
	}
	return nil
}

// writeSources puts the files in dir and returns Verilator's arguments for
// them, relative to dir so that messages name no temporary folder.
func (d Design) writeSources(dir string) ([]string, error) {
	args := []string{"--top-module", d.Top}
	for _, f := range d.Files {
		path := filepath.Join(dir, f.Name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return nil, err
		}
		if err := os.WriteFile(path, []byte(f.Text), 0o644); err != nil {
			return nil, err
		}
		args = append(args, "./"+f.Name)
	}
	return args, nil
}

var portDecl = regexp.MustCompile(`VL_(IN|OUT)(?:8|16|64|W)?\(&?(\w+),(\d+),(\d+)`)

// checkPorts compares d.Ports with the header that Verilator wrote, since a
// wrong width would let a Pin reach past its storage.
func (d Design) checkPorts(header []byte) (hasClock bool, err error) {
	actual := map[string]Port{}
	for _, m := range portDecl.FindAllStringSubmatch(string(header), -1) {
		msb, _ := strconv.Atoi(m[3])
		lsb, _ := strconv.Atoi(m[4])
		actual[m[2]] = Port{Name: m[2], Width: msb - lsb + 1, Input: m[1] == "IN"}
	}
	for _, want := range d.Ports {
		got, ok := actual[want.Name]
		if !ok {
			err = errors.Join(err, fmt.Errorf("%s has no port %q", d.Top, want.Name))
		} else if got != want {
			err = errors.Join(err, fmt.Errorf("%s has port %+v, but it is listed as %+v", d.Top, got, want))
		}
	}
	_, hasClock = actual[clockPort]
	return hasClock, err
}

// Lint runs verilator --lint-only -Wall. The error holds the warnings.
func Lint(ctx context.Context, d Design) error {
	if err := d.validate(); err != nil {
		return err
	}
	verilator, err := findVerilator(ctx)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "uetnic-lint-")
	if err != nil {
		return err
	}
	defer removeAll(dir)
	args, err := d.writeSources(dir)
	if err != nil {
		return err
	}
	_, err = run(ctx, dir, verilator.path, append([]string{"--lint-only", "-Wall", "--assert"}, args...)...)
	return err
}
