//go:build vfio

package vfio_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/internal/board"
	"github.com/uetnic/uetnic/internal/tools"
)

// firmwareBlock gives the offsets in BAR0 at which Corundum shows its parameters.
var firmwareBlock = map[string]uint32{"FW_ID": 0x10, "FW_VER": 0x14, "BOARD_ID": 0x18, "BUILD_DATE": 0x20, "GIT_HASH": 0x24, "RELEASE_INFO": 0x28}

// hollowShell writes the least that passes for the K3P-S's Corundum. Its application has whatever ports the wrapper has.
func hollowShell(t *testing.T) (dir string) {
	b, err := board.Load("k3p-s")
	check(t, err)
	design, err := b.Design()
	check(t, err)
	connections := func(declaration string) (text string) {
		for _, m := range regexp.MustCompile(`(?m)^  `+declaration+`(\w+)`).FindAllStringSubmatch(design.Files[len(design.Files)-1].Text, -1) {
			text += "." + m[1] + "()"
		}
		return text
	}
	config := "dict set params BOARD_ID 32'h1ce40009\ndict set params BUILD_DATE 32'h6b3643c0\n"
	for name := range strings.FieldsSeq(`FW_ID FW_VER GIT_HASH RELEASE_INFO TDMA_BER_ENABLE IF_COUNT PORTS_PER_IF RAM_ADDR_WIDTH
		TX_QUEUE_INDEX_WIDTH RX_QUEUE_INDEX_WIDTH APP_ID APP_ENABLE APP_CTRL_ENABLE APP_DMA_ENABLE APP_STAT_ENABLE
		APP_AXIS_DIRECT_ENABLE APP_AXIS_SYNC_ENABLE APP_AXIS_IF_ENABLE`) {
		config += "dict set params " + name + " 0\n"
	}
	dir = t.TempDir()
	target := filepath.Join(dir, b.Shell.Target)
	check(t, os.MkdirAll(target, 0o755))
	for name, text := range map[string]string{
		"Makefile":     "FPGA_PART = " + b.Part + "\nFPGA_TOP = fpga\nSYN_FILES = ./mqnic_core.v\nCONFIG_TCL_FILES = ./config.tcl\n",
		"config.tcl":   config + "dict for {k v} $params { set_property generic $k=$v }\n",
		"mqnic_core.v": fmt.Sprintf("mqnic_app_block #(%s) app (%s);\n", connections(`parameter int `), connections(`\w+put +logic (?:\S+\] )?`)),
	} {
		check(t, os.WriteFile(filepath.Join(target, name), []byte(text), 0o644))
	}
	return dir
}

// buildWithStandIn runs uetnic board, and gives its manifest and the firmware block of the design that Vivado was asked for.
func buildWithStandIn(t *testing.T) (manifest map[string]any, firmware map[uint32]uint32) {
	tclsh, err := tools.Find("tclsh")
	check(t, err)
	script, err := filepath.Abs("../../internal/board/testdata/vivado.tcl")
	check(t, err)
	vivado, out := filepath.Join(t.TempDir(), "vivado"), t.TempDir()
	check(t, os.WriteFile(vivado, []byte("#!/bin/sh\nexec \"$TCLSH\" \"$SCRIPT\" \"$@\" > calls\n"), 0o755))
	t.Setenv("TCLSH", tclsh)
	t.Setenv("SCRIPT", script)
	t.Setenv("UETNIC_VIVADO", vivado)
	_, err = command(uetnic, "board", "k3p-s", "--any-shell", "--shell", hollowShell(t), "--out", out)
	check(t, err)

	text, err := os.ReadFile(filepath.Join(out, "manifest.json"))
	check(t, err)
	check(t, json.Unmarshal(text, &manifest))
	calls, err := os.ReadFile(filepath.Join(out, "calls"))
	check(t, err)
	firmware = map[uint32]uint32{}
	for _, m := range regexp.MustCompile(`generic (\w+)=32'h(\w+)`).FindAllStringSubmatch(string(calls), -1) {
		word, err := strconv.ParseUint(m[2], 16, 32)
		check(t, err)
		if offset, shown := firmwareBlock[m[1]]; shown {
			firmware[offset] = uint32(word)
		}
	}
	return manifest, firmware
}

func TestInfoReportsTheManifestsIdentity(t *testing.T) {
	var info struct {
		LinkGbps float64 `json:"link_gbps"`
		Build    map[string]any
	}
	if runJSON(t, &info, "info"); info.Build != nil || info.LinkGbps != 100 {
		t.Errorf("with no identity in the shell, info says %+v", info)
	}
	manifest, firmware := buildWithStandIn(t)
	machine.Device(client).SetFirmware(firmware)
	defer machine.Device(client).SetFirmware(nil)
	runJSON(t, &info, "info")
	t.Logf("info says %+v", info)

	for key, want := range map[string]any{
		"board": manifest["board"], "tool_version": manifest["tool_version"], "modified": manifest["modified"], "time": "2026-12-31T12:00:00Z",
		"commit": fmt.Sprintf("%.8s", manifest["commit"]), "design_sha256": fmt.Sprintf("%.8s", manifest["design_sha256"]),
	} {
		if got, has := info.Build[key]; !has || got != want {
			t.Errorf("%s is %v, want %v", key, got, want)
		}
	}
	if info.LinkGbps != manifest["link_gbps"] || info.LinkGbps != 25 {
		t.Errorf("the link has %v Gb/s, and %v in the manifest", info.LinkGbps, manifest["link_gbps"])
	}
}
