//go:build vfio

package vfio_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/internal/qemu"
	"github.com/uetnic/uetnic/internal/treetext"
)

var update = flag.Bool("update", false, "record the guest's sysfs again for the doctor's tests")

const recording = "../../internal/doctor/testdata/guest.txt"

// record returns all that the doctor reads about card 0.
func record(t *testing.T) (text string) {
	const rootPort = "0000:00:04.0"
	patterns := []string{
		"sys/bus/pci_express/drivers/aer/" + rootPort + ":*", "sys/devices/system/cpu/online", "sys/firmware/acpi/tables/DMAR",
		"proc/self/limits", "proc/self/status", "proc/self/uid_map", "dev/vfio/*",
	}
	for _, address := range []string{rootPort, qemu.Address(0)} {
		for name := range strings.FieldsSeq("vendor device class config driver numa_node local_cpulist *_link_speed *_link_width aer_dev_*") {
			patterns = append(patterns, "sys/bus/pci/devices/"+address+"/iommu_group/devices/*/"+name)
		}
	}
	check(t, call("Record", patterns, &text))
	return text
}

func header(t *testing.T) string {
	says := func(files ...string) string {
		var words []string
		for _, file := range files {
			var text []byte
			if err := call("Read", file, &text); err != nil {
				t.Error(err)
			}
			words = append(words, strings.TrimSpace(string(text)))
		}
		return strings.Join(words, " ")
	}
	const kernel, dmi = "/proc/sys/kernel/", "/sys/class/dmi/id/"
	return fmt.Sprintf(`# What the doctor reads about a card and its root port, as root in the guest of tests/vfio. Do not edit.
# Kernel: %s
# Arguments: %s
# Machine: %s, with the test bed's model of the card
# To record it again: go test -tags vfio ./tests/vfio -run Recording -update
`, says(kernel+"ostype", kernel+"osrelease", kernel+"version"), says("/proc/cmdline"), says(dmi+"sys_vendor", dmi+"product_name", dmi+"product_version"))
}

var (
	numbered = regexp.MustCompile(`/\d+(/|$)`) // a group or a process
	number   = regexp.MustCompile(`\b(0x)?[0-9a-f]+\b`)
	heeded   = regexp.MustCompile(`^(CapEff|Cpus_allowed_list|Mems_allowed_list):`)
)

// forms lists the names in a recording, and each line of each file without its numbers.
func forms(t *testing.T, text string) (names, lines map[string]bool) {
	tree, err := treetext.Parse(text)
	check(t, err)
	names, lines = map[string]bool{}, map[string]bool{}
	for name, file := range tree {
		name = numbered.ReplaceAllString(name, "/N$1")
		names[fmt.Sprint(file.Mode.Type(), " ", name)] = true
		if bytes.IndexByte(file.Data, 0) >= 0 {
			lines[fmt.Sprintf("%s: starts with %.4x", name, file.Data)] = true
			continue
		}
		for line := range strings.Lines(string(file.Data)) {
			if !strings.HasSuffix(name, "/status") || heeded.MatchString(line) {
				lines[name+": "+strings.Join(strings.Fields(number.ReplaceAllString(line, "${1}N")), " ")] = true
			}
		}
	}
	return names, lines
}

// A later kernel may add lines to a file, but must keep those on which the doctor is tested.
func TestTheDoctorsRecordingIsTrueOfTheKernel(t *testing.T) {
	if *update {
		check(t, os.WriteFile(recording, []byte(header(t)+record(t)), 0o644))
	}
	text, err := os.ReadFile(recording)
	check(t, err)
	names, lines := forms(t, string(text))
	liveNames, liveLines := forms(t, record(t))
	within := func(some, all map[string]bool, where string) {
		for form := range some {
			if !all[form] {
				t.Errorf("only the %s has %s; -update records it again", where, form)
			}
		}
	}
	within(names, liveNames, "recording")
	within(liveNames, names, "guest")
	within(lines, liveLines, "recording")
}
