//go:build vfio

package guest

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var serve = flag.Bool("agent", false, "run the agent and no test")

// addresses are where QEMU puts the two cards.
var addresses = [2]string{"0000:01:00.0", "0000:02:00.0"}

func TestMain(m *testing.M) {
	flag.Parse()
	// These tests unbind cards and change the kernel's settings, so they keep off any other machine.
	if arguments, _ := os.ReadFile("/proc/cmdline"); !strings.Contains(string(arguments), Mark) {
		fmt.Println("These tests run only in the guest that `make test-vfio` boots.")
		os.Exit(1)
	}
	if *serve {
		fmt.Println(Serve())
		os.Exit(1)
	}
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// kernelFigure reads a line such as "VmLck: 12 kB" from a file of /proc.
func kernelFigure(t *testing.T, file, name string) int {
	t.Helper()
	text, err := os.ReadFile(file)
	check(t, err)
	match := regexp.MustCompile(name + `:\s*(\d+)`).FindSubmatch(text)
	if match == nil {
		t.Fatalf("%s has no %s", file, name)
	}
	figure, err := strconv.Atoi(string(match[1]))
	check(t, err)
	return figure
}

// pinnedKiB is how much of this process the kernel holds for the cards.
func pinnedKiB(t *testing.T) int { return kernelFigure(t, "/proc/self/status", "VmLck") }
