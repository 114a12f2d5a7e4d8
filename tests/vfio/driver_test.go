//go:build vfio

package vfio_test

import (
	"strings"
	"testing"

	"github.com/uetnic/uetnic/internal/qemu"
)

// counts returns what the two cards have seen on PCIe.
func counts() [2]qemu.Counts {
	return [2]qemu.Counts{machine.Device(0).Counts(), machine.Device(1).Counts()}
}

// watchPCIe fails the test if a card strays from its mappings, or a register is touched with the wrong width.
func watchPCIe(t *testing.T) (before [2]qemu.Counts) {
	before = counts()
	t.Cleanup(func() {
		for card, after := range counts() {
			if faults := after.Faults - before[card].Faults; faults != 0 || after.OddAccesses != 0 {
				t.Errorf("card %d: the IOMMU refused %d DMAs, and %d register accesses were not whole words", card, faults, after.OddAccesses)
			}
		}
	})
	return before
}

// TestDriver runs each test of package guest in a process of its own, and looks on from the cards' side.
func TestDriver(t *testing.T) {
	names := strings.Fields(start(t, "%s -test.list .", guestTests).expect(succeeded, "TestConformanceByPolling", "TestConformanceByInterrupts", "TestHugePagesCarryData").Stdout)
	for _, name := range names {
		t.Run(strings.TrimPrefix(name, "Test"), func(t *testing.T) {
			before := counts()
			conformance := strings.HasPrefix(name, "TestConformance")
			if !conformance {
				watchPCIe(t)
			}
			t.Log(start(t, "%s -test.v -test.run ^%s$", guestTests, name).expect(succeeded, "--- PASS: "+name).Stdout)
			after := counts()
			if conformance && after[0].Faults == before[0].Faults {
				t.Error("the suite oversteps its mappings on purpose, but the IOMMU refused nothing")
			}
			if raised := after[0].Interrupts - before[0].Interrupts; (raised > 0) != (name == "TestConformanceByInterrupts") {
				t.Errorf("the card raised %d interrupts", raised)
			}
			for card := range after {
				if name == "TestHugePagesCarryData" && after[card].LargePages == before[card].LargePages {
					t.Errorf("no DMA of card %d went through a large page of the IOMMU", card)
				}
			}
		})
	}
}
