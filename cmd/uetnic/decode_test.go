package main

import (
	"context"
	"errors"
	"io"
	"net/netip"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/internal/pcap"
	"github.com/uetnic/uetnic/wire"
)

// decodeFiles returns captures of one datagram each, and key logs.
func decodeFiles(t *testing.T) map[string]string {
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	entry := wire.KeyLogEntry{Source: netip.MustParseAddr("fd00::a"), Key: wire.Key{AES: [32]byte{0xab}}}
	capture := func(change func(*wire.Frame)) string {
		f, err := wire.NewFrame(wire.Path{Src: entry.Source, Dst: entry.Source.Next()})
		check(err)
		f.PDS, f.Payload = &wire.UUD{Type: wire.TypeUUDReq}, []byte("hello")
		change(f)
		b, err := f.Marshal()
		check(err)
		var file strings.Builder
		w := pcap.NewWriter(&file)
		w.Add(0, b)
		check(w.Flush())
		return file.String()
	}
	sealed := capture(func(f *wire.Frame) {
		s, err := f.Seal(wire.TSSWithSSI{SDI: 1}, entry.Key)
		check(err)
		*f = *s
	})
	return map[string]string{
		"sealed": sealed, "short": sealed[:len(sealed)-1],
		"bare":    capture(func(f *wire.Frame) { f.CRC = false }),
		"port":    capture(func(f *wire.Frame) { f.UDP.DstPort = 49150 }),
		"trimmed": capture(func(f *wire.Frame) { f.CRC, f.IPv6.DSCP = false, 9 }),
		"raw":     capture(func(f *wire.Frame) { f.UDP, f.Entropy, f.IPv6.NextHeader = nil, &wire.Entropy{}, 253 }),
		"keys":    entry.String() + "\n",
		"saved":   "\ufeff# keys\r\n\r\n  " + strings.ToUpper(entry.String()) + "\t# card A\r\n",
		"wrong":   strings.Replace(entry.String(), "ab", "ac", 1),
		"others":  strings.Replace(entry.String(), "::a", "::b", 1),
		"blank":   "# none\n",
	}
}

func TestDecodeFlagsAndExitCodes(t *testing.T) {
	list := inFolderOf(t, decodeFiles(t))
	before := list()
	for _, c := range []struct {
		line string
		code int
		want string
	}{
		{"sealed", 0, "encrypted=9  (no key log)"},
		{"sealed --keylog keys --data", 0, "|hello|"},
		{"sealed --keylog saved", 0, "ICV ok"},
		{"sealed --keylog keys -v", 0, "pds: UUD"},
		{"sealed --keylog keys --json", 0, `"check":"icv_passed"`},
		{"bare --no-crc", 0, "unverified  fd00::a > fd00::b  UUD_REQ  payload=5"},
		{"port", 0, "give --port"},
		{"port --port 49150", 0, "CRC ok"},
		{"raw --protocol 253", 0, "CRC ok"},
		{"trimmed --trimmed-dscp 7,9", 0, "trimmed by a switch"},
		{"bare", 1, "give --no-crc"},
		{"sealed --keylog wrong", 1, "1 with a wrong ICV"},
		{"sealed --keylog others", 1, "no key for fd00::a"},
		{"short", 1, "short: the file is truncated"},
		{"", 2, "one capture file"},
		{"absent", 2, "no such file"},
		{".", 2, "is a directory"},
		{"keys", 2, "keys: not a pcap"},
		{"sealed --keylog absent", 2, "no such file"},
		{"sealed --keylog=", 2, "name of a file"},
		{"sealed --keylog blank", 2, "holds no keys"},
		{"sealed --keylog sealed", 2, "key log line 1"},
		{"sealed --port 0", 2, "from 1 to 65535"},
		{"sealed --protocol 17", 2, "--port"},
		{"sealed --trimmed-dscp 64", 2, "at most 63"},
		{"--dissector sealed", 2, "end in .lua"},
		{"--dissector a.lua sealed", 2, "no capture"},
		{"--dissector absent/a.lua", 2, "no such file"},
	} {
		code, stdout, stderr := commandLine(t, "decode "+c.line)
		if code != c.code || !strings.Contains(stdout+stderr, c.want) || code == exitMisused && stdout != "" {
			t.Errorf("decode %s: exit %d, want %d and %q:\n%s%s", c.line, code, c.code, c.want, stdout, stderr)
		}
	}
	if after := list(); !slices.Equal(after, before) {
		t.Errorf("the folder now holds %v", after)
	}
}

func TestDecodeWritesTheDissectorWithItsSettings(t *testing.T) {
	t.Chdir(t.TempDir())
	code, stdout, stderr := commandLine(t, "decode --dissector u.lua --port 49150 --no-crc --json")
	lua, err := os.ReadFile("u.lua")
	if code != 0 || !strings.Contains(stdout, `"protocol": "uetnic"`) || !strings.Contains(string(lua), "port = 49150, protocol = 0, crc = false") {
		t.Errorf("exit %d, %v: %s%s", code, err, stdout, stderr)
	}
}

func TestDecodeStopsWaitingForInputWhenInterrupted(t *testing.T) {
	silent, w := io.Pipe()
	defer func() { _ = w.Close() }()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	cmd := newDecodeCommand()
	cmd.SetArgs([]string{"-"})
	cmd.SetIn(silent)
	cmd.SetOut(io.Discard)
	cmd.SetErr(io.Discard)
	if err := cmd.ExecuteContext(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
