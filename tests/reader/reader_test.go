package reader

import (
	"bytes"
	"context"
	"encoding/json"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

const (
	seed     = 2
	fileSize = 300<<10 + 1237
)

func TestCaptureRebuildsFile(t *testing.T) {
	t.Logf("seed %d", seed)
	uetnic := build(t)
	file := make([]byte, fileSize)
	if _, err := rand.NewChaCha8([32]byte{seed}).Read(file); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name, flags string
		tss, faults bool
	}{
		{"clean", "", true, false},
		{"faults", "--loss 0.05 --dup 0.05 --reorder 0.05 --trim 0.05", true, true},
		{"crc", "--tss off", false, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := transfer(t, uetnic, file, c.flags, c.tss)
			f, rebuilt, err := follow(r.open(t))
			if err != nil {
				t.Error(err)
			}
			if !bytes.Equal(rebuilt, file) {
				t.Errorf("the %d bytes rebuilt from the capture differ from the %d sent", len(rebuilt), len(file))
			}
			t.Logf("%d frames, %d resends, %d NACKs, %d SACK bits", len(r.frames), f.resends, f.nacks, f.sacks)
			for what, n := range map[string]int{"resends": f.resends, "NACKs": f.nacks, "SACK bits": f.sacks} {
				if (n > 0) != c.faults {
					t.Errorf("%d %s, with faults %v", n, what, c.faults)
				}
			}
			if f.resends != r.Retransmits {
				t.Errorf("the capture has %d resends, the report %d", f.resends, r.Retransmits)
			}
			if c.faults {
				t.Run("altered", func(t *testing.T) { testAlteredFields(t, r) })
			} else {
				t.Run("damaged", func(t *testing.T) { testDamagedBytes(t, r) })
			}
		})
	}
}

// build compiles the command and returns its path.
func build(t *testing.T) string {
	t.Helper()
	// The test cache cannot see what a child process reads. Listing the
	// module's directories makes any change to their files rerun this test.
	const root = "../.."
	err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err == nil && path != root && d.IsDir() && strings.HasPrefix(d.Name(), ".") {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "uetnic")
	command(t, "go", "build", "-o", path, "github.com/uetnic/uetnic/cmd/uetnic")
	return path
}

// command runs a program and returns its standard output.
func command(t *testing.T, name string, args ...string) []byte {
	t.Helper()
	// The first run compiles the card with Verilator.
	ctx, cancel := context.WithTimeout(t.Context(), 9*time.Minute)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Stderr, cmd.WaitDelay = &stderr, 5*time.Second
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s%s", cmd, err, out, &stderr)
	}
	return out
}

// A run holds what one transfer reported and left behind.
type run struct {
	Verified    bool `json:"verified"`
	Retransmits int  `json:"retransmits"`

	frames []frame
	keys   map[keyID]key
}

func transfer(t *testing.T, uetnic string, file []byte, flags string, tss bool) *run {
	t.Helper()
	dir := t.TempDir()
	read := func(name string) []byte {
		b, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return b
	}
	if err := os.WriteFile(filepath.Join(dir, "payload"), file, 0o600); err != nil {
		t.Fatal(err)
	}
	args := strings.Fields("perf write --json --seed " + strconv.Itoa(seed) + " " + flags)
	files := []string{"payload", "save", "pcap"}
	if tss {
		files = append(files, "keylog")
	}
	for _, name := range files {
		args = append(args, "--"+name, filepath.Join(dir, name))
	}
	r := &run{}
	err := json.Unmarshal(command(t, uetnic, args...), r)
	if err != nil {
		t.Fatal(err)
	}
	if same := bytes.Equal(read("save"), file); !same || !r.Verified {
		t.Errorf("saved file matches: %v; reported as verified: %v", same, r.Verified)
	}
	if r.frames, err = parsePcap(read("pcap")); err != nil {
		t.Fatal(err)
	}
	if tss {
		if r.keys, err = parseKeyLog(string(read("keylog"))); err != nil || len(r.keys) == 0 {
			t.Fatalf("%d keys, error %v", len(r.keys), err)
		}
	}
	return r
}

// open verifies and decodes every frame.
func (r *run) open(t *testing.T) []*packet {
	t.Helper()
	packets := make([]*packet, len(r.frames))
	for i, f := range r.frames {
		var err error
		if packets[i], err = openFrame(f, r.keys); err != nil {
			t.Fatalf("frame %d: %v", i+1, err)
		}
	}
	return packets
}
