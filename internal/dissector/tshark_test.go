package dissector_test

import (
	"bytes"
	"context"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/internal/decode"
	"github.com/uetnic/uetnic/internal/dissector"
	"github.com/uetnic/uetnic/internal/tools"
	"github.com/uetnic/uetnic/wire"
)

// tshark reads a capture with the dissector for p, and none of the user's settings.
func tshark(t *testing.T, p wire.Parser, capture []byte, args ...string) []byte {
	t.Helper()
	dir := t.TempDir()
	script, file := filepath.Join(dir, "uetnic.lua"), filepath.Join(dir, "in.pcap")
	must(0, os.WriteFile(script, must(dissector.Generate(p))(t), 0o600))(t)
	must(0, os.WriteFile(file, capture, 0o600))(t)
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, must(tools.Find("tshark"))(t), append([]string{"-n", "-X", "lua_script:" + script, "-r", file}, args...)...)
	cmd.Env = append(os.Environ(), "HOME="+dir, "XDG_CONFIG_HOME="+dir, "WIRESHARK_CONFIG_DIR="+dir)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil || strings.Contains(stderr.String(), "Lua") {
		t.Fatalf("tshark: %v\n%s", err, &stderr)
	}
	if _, after, found := bytes.Cut(out, []byte("Lua Error")); found {
		t.Fatalf("Lua error%.300s", after)
	}
	return out
}

// fields holds what a tool says of one frame, by the dissector's names less its prefix.
type fields map[string]string

// A node is an element of tshark's PDML.
type node struct {
	Name     string `xml:"name,attr"`
	Show     string `xml:"show,attr"`
	ShowName string `xml:"showname,attr"`
	Value    string `xml:"value,attr"`
	Children []node `xml:",any"`
}

var codeName = regexp.MustCompile(`: (\w+) \(\d+\)$`)

func (n node) collect(t *testing.T, into fields) {
	for _, child := range n.Children {
		child.collect(t, into)
	}
	name, ours := strings.CutPrefix(n.Name, dissector.Protocol+".")
	if !ours {
		return
	}
	value := n.Show
	switch code := codeName.FindStringSubmatch(n.ShowName); {
	case name == "ciphertext", name == "icv", name == "crc", name == "wrong_crc", name == "cut":
		return // decode does not print these
	case name == "malformed", value == "True":
		value = "1"
	case value == "False":
		value = "0"
	case name == "payload", name == "pds.state":
		value = n.Value
	case code != nil && code[1] == "Unknown":
		value = fmt.Sprintf("%#02x", must(strconv.Atoi(value))(t))
	case code != nil:
		value = code[1]
	}
	if _, twice := into[name]; twice && name != "malformed" {
		t.Errorf("tshark shows %s twice", name)
	}
	into[name] = value
}

func fromTshark(t *testing.T, p wire.Parser, capture []byte, args ...string) (frames []fields) {
	var pdml struct {
		Packets []node `xml:"packet"`
	}
	must(0, xml.Unmarshal(tshark(t, p, capture, append(args, "-T", "pdml", "-J", dissector.Protocol+" _ws.lua.error")...), &pdml))(t)
	for _, packet := range pdml.Packets {
		f := fields{}
		packet.collect(t, f)
		frames = append(frames, f)
	}
	return frames
}

func fromDecode(t *testing.T, p wire.Parser, capture []byte) (frames []fields) {
	var out bytes.Buffer
	must(decode.Print(&out, bytes.NewReader(capture), decode.Options{Parser: p, JSON: true, Data: true}))(t)
	var result struct{ Frames []map[string]any }
	in := json.NewDecoder(&out)
	in.UseNumber()
	must(0, in.Decode(&result))(t)
	for _, frame := range result.Frames {
		f := fields{}
		frames = append(frames, f)
		if frame["status"] == "not_uet" {
			continue
		}
		f.set("malformed", map[any]any{"malformed": true}[frame["status"]])
		for _, name := range []string{"check", "trimmed", "payload_bytes", "payload"} {
			f.set(name, frame[name])
		}
		for _, layer := range []string{"entropy", "tss", "pds", "ses", "extension"} {
			header, _ := frame[layer].(map[string]any)
			for name, value := range header {
				f.set(strings.TrimSuffix(layer+"."+name, ".header"), value)
			}
		}
	}
	return frames
}

func (f fields) set(name string, value any) {
	switch value {
	case nil, "":
	case true:
		f[name] = "1"
	case false:
		f[name] = "0"
	default:
		f[name] = fmt.Sprint(value)
	}
}

// agree fails unless both tools show the same fields with the same values, and returns them.
func agree(t *testing.T, p wire.Parser, capture []byte) []fields {
	t.Helper()
	theirs := fromTshark(t, p, capture)
	compare(t, theirs, fromDecode(t, p, capture))
	return theirs
}

func compare(t *testing.T, theirs, ours []fields) {
	t.Helper()
	if len(theirs) != len(ours) || len(ours) == 0 {
		t.Fatalf("tshark read %d frames, and decode %d", len(theirs), len(ours))
	}
	compared, wrong := 0, 0
	for i := range ours {
		names := map[string]bool{}
		for _, f := range []fields{theirs[i], ours[i]} {
			for name := range f {
				names[name] = true
			}
		}
		for name := range names {
			if compared++; theirs[i][name] != ours[i][name] {
				t.Errorf("frame %d: %s is %q in tshark, and %q in decode", i+1, name, theirs[i][name], ours[i][name])
				wrong++
			}
		}
		if wrong > 20 {
			t.FailNow()
		}
	}
	t.Logf("compared %d fields of %d frames", compared, len(ours))
}
