package hdl

import (
	"fmt"
	"path"
	"regexp"
	"runtime"
	"strings"
)

// An Error is a mistake in a generator, with the Go line that made it.
type Error struct {
	Where, Problem string
}

func (e *Error) Error() string { return e.Where + ": " + e.Problem }

// site is the call stack of a DSL call, kept raw because few are ever printed.
type site [32]uintptr

func here() site {
	var s site
	runtime.Callers(2, s[:])
	return s
}

// frames lists the callers outside this package and the iterators that it uses, innermost first.
func (s site) frames() []runtime.Frame {
	var outside []runtime.Frame
	for frames, more := runtime.CallersFrames(s[:]), true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		if f.File != "" && folder(f) != "slices" && (folder(f) != "hdl" || strings.HasSuffix(f.File, "_test.go")) {
			outside = append(outside, f)
		}
	}
	return outside
}

func folder(f runtime.Frame) string { return path.Base(path.Dir(f.File)) }

func (s site) file() string {
	for _, f := range s.frames() {
		return folder(f) + "/" + path.Base(f.File)
	}
	return "Go"
}

// String names the calling line and, where that is in a cell, the line that used the cell.
func (s site) String() string {
	var lines []string
	for _, f := range s.frames() {
		lines = append(lines, fmt.Sprintf("%s/%s:%d", folder(f), path.Base(f.File), f.Line))
		if folder(f) != "cells" {
			break
		}
	}
	return strings.Join(lines, ", from ")
}

func (s site) fail(format string, args ...any) {
	panic(&Error{Where: s.String(), Problem: fmt.Sprintf(format, args...)})
}

func fail(format string, args ...any) { here().fail(format, args...) }

// Require stops generation unless ok holds.
func Require(ok bool, format string, args ...any) {
	if !ok {
		fail(format, args...)
	}
}

var identifier = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)

const keywords = ` accept_on alias always always_comb always_ff always_latch and assert assign assume automatic
 before begin bind bins binsof bit break buf bufif0 bufif1 byte case casex casez cell chandle checker class
 clocking cmos config const constraint context continue cover covergroup coverpoint cross deassign default
 defparam design disable dist do edge else end endcase endchecker endclass endclocking endconfig endfunction
 endgenerate endgroup endinterface endmodule endpackage endprimitive endprogram endproperty endsequence
 endspecify endtable endtask enum event eventually expect export extends extern final first_match for force
 foreach forever fork forkjoin function generate genvar global highz0 highz1 if iff ifnone ignore_bins
 illegal_bins implements implies import incdir include initial inout input inside instance int integer
 interconnect interface intersect join join_any join_none large let liblist library local localparam logic
 longint macromodule mailbox matches medium modport module nand negedge nettype new nexttime nmos nor
 noshowcancelled not notif0 notif1 null or output package packed parameter pmos posedge primitive priority
 process program property protected pull0 pull1 pulldown pullup pure rand randc randcase randsequence rcmos real
 realtime ref reg reject_on release repeat restrict return rnmos rpmos rtran rtranif0 rtranif1 scalared
 semaphore sequence shortint shortreal showcancelled signed small soft solve specify specparam static string
 strong strong0 strong1 struct super supply0 supply1 table tagged task this throughout time timeprecision
 timeunit tran tranif0 tranif1 tri tri0 tri1 triand trior trireg type typedef union unique unique0 unsigned
 until until_with untyped use uwire var vectored virtual void wait wait_order wand weak weak0 weak1 while
 wildcard wire with within wor xnor xor `

var reserved = func() map[string]bool {
	set := map[string]bool{}
	for _, word := range strings.Fields(keywords) {
		set[word] = true
	}
	return set
}()

// checkName refuses a name that SystemVerilog would.
func checkName(name string) {
	Require(identifier.MatchString(name), "%q is not a SystemVerilog identifier", name)
	Require(!reserved[name], "%q is a SystemVerilog keyword", name)
}
