package main

import (
	"strings"
	"testing"
)

func TestServeRefusesABadGuestBeforeAnyBuild(t *testing.T) {
	inFolderOf(t, map[string]string{"kernel": "k", "image": "i", "empty": ""})
	t.Setenv("UETNIC_VERILATOR", "absent")
	t.Setenv("UETNIC_QEMU_SYSTEM_X86_64", "absent")
	const guest = "--qemu --kernel kernel --initrd image "
	for flags, says := range map[string]string{
		"--kernel kernel":                        "--kernel needs --qemu",
		"--forward 18515":                        "--forward needs --qemu",
		"--qemu --kernel kernel":                 "needs --kernel and --initrd",
		"--qemu --kernel nowhere --initrd image": "kernel: stat nowhere",
		"--qemu --kernel kernel --initrd empty":  "empty, is empty",
		"--qemu --kernel . --initrd image":       "not a plain file",
		guest + "--guest-cards 3":                "--cards is only 2",
		guest + "--guest-cards 0":                "1 to 8 cards",
		guest + "--guest-cards 9 --cards 9":      "1 to 8 cards",
		guest + "--iommu-bits 57":                "39 or 48",
		guest + "--forward 0":                    "from 1 to 65535",
		guest + "--forward 65536":                "out of range",
		guest + "--pcap image":                   "--initrd and --pcap both name",
		guest:                                    "UETNIC_QEMU_SYSTEM_X86_64",
	} {
		if code, _, stderr := commandLine(t, "sim serve "+flags); code != exitMisused || !strings.Contains(stderr, says) {
			t.Errorf("%s: exit %d and %q, want %d and %q", flags, code, stderr, exitMisused, says)
		}
	}
}
