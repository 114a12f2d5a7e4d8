package main

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/u-root/u-root/pkg/cpio"
)

func TestImageReplacesItsFileOnlyWhenWhole(t *testing.T) {
	dir := t.TempDir()
	out, script := filepath.Join(dir, "image.cpio"), filepath.Join(dir, "start.sh")
	for file, text := range map[string]string{out: "old", script: "echo started"} {
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	base := []string{"image", "--out", out, "--modules", "none"}
	for want, args := range map[string][]string{
		"--out must name":     {"--out", ""},
		"of 0 kernels":        {"--modules", dir},
		"--run: ":             {"--run", script + ".missing"},
		"/root/start.sh twic": {"--file", script, "--file", script},
		"would replace":       {"--file", out + ":/x"},
	} {
		var stderr strings.Builder
		code := run(t.Context(), append(base, args...), io.Discard, &stderr)
		if kept, _ := os.ReadFile(out); code != exitMisused || !strings.Contains(stderr.String(), want) || string(kept) != "old" {
			t.Errorf("%v: exit %d and %q, want %q and the old file", args, code, &stderr, want)
		}
	}
	code := run(t.Context(), append(base, "--run", script, "--file", script+":/opt/x"), io.Discard, t.Output())
	archive, _ := os.ReadFile(out)
	// The script's text is in this binary too, so look for it as an entry's contents.
	for _, entry := range []string{"etc/uetnic/run", "opt/x"} {
		at := bytes.LastIndex(archive, []byte(entry+"\x00"))
		if code != 0 || at < 0 || !bytes.HasPrefix(bytes.TrimLeft(archive[at+len(entry):], "\x00"), []byte("echo started")) {
			t.Errorf("exit %d, and %s is not the script", code, entry)
		}
	}
	if left, _ := os.ReadDir(dir); len(left) != 2 {
		t.Errorf("the folder holds %v", left)
	}
}

func TestFilesWithKeysArePrivate(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0))
	if err := os.WriteFile("old.keys", nil, 0o666); err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{"secret new secret", "image --out image --modules none --file secret",
		"perf write --size 8 --iters 1 --keylog new.keys", "perf write --size 8 --iters 1 --keylog old.keys"} {
		if code := run(t.Context(), strings.Fields(line), io.Discard, t.Output()); code != 0 {
			t.Fatalf("%s exited with %d", line, code)
		}
	}
	for _, name := range []string{"image", "new.keys", "old.keys"} {
		if info, err := os.Stat(name); err != nil || info.Mode() != 0o600 {
			t.Errorf("%s is %v, %v", name, info, err)
		}
	}
	archive, _ := os.ReadFile("image")
	records, err := cpio.ReadAllRecords(cpio.Newc.Reader(bytes.NewReader(archive)))
	modes := map[string]uint64{}
	for _, r := range records {
		modes[r.Name] = r.Mode & 0o777
	}
	if err != nil || modes["root/secret"] != 0o600 || modes["bin/uetnic"]&0o100 == 0 {
		t.Errorf("the image has the modes %v, %v", modes, err)
	}
}
