package tools

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// falseInstaller stands in for micromamba. It notes its arguments and makes the program asked for.
const falseInstaller = `#!/bin/sh
echo "installer: $*"
prefix=$4
for name; do :; done
mkdir -p "$prefix/bin" "$prefix/conda-meta"
echo '#!/bin/sh' > "$prefix/bin/$name"
chmod +x "$prefix/bin/$name"
`

// scriptMachine is emptyMachine with just the programs that scripts/tool needs to run.
func scriptMachine(t *testing.T) string {
	var needed []string
	for _, name := range []string{"bash", "tr", "mkdir", "chmod"} {
		path, err := exec.LookPath(name)
		if err != nil {
			t.Fatal(err)
		}
		needed = append(needed, path)
	}
	dir := emptyMachine(t)
	t.Setenv("UETNIC_VERILATOR", "")
	if err := os.Mkdir(filepath.Join(dir, "path"), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, path := range needed {
		if err := os.Symlink(path, filepath.Join(dir, "path", filepath.Base(path))); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func runScript(t *testing.T, args ...string) (path, messages string, err error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "../../scripts/tool", args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), stderr.String(), err
}

func TestScriptInstallsOnceWhereFindLooks(t *testing.T) {
	dir := scriptMachine(t)
	if err := os.WriteFile(filepath.Join(dir, "path", "micromamba"), []byte(falseInstaller), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct{ tool, says string }{
		{"verilator", "GB there.\ninstaller: create"},
		{"yosys", "MB there.\ninstaller: install"},
		{"verilator", ""},
	} {
		if _, err := Find(step.tool); (err == nil) != (step.says == "") {
			t.Fatalf("before the script looks for %s: %v", step.tool, err)
		}
		path, messages, err := runScript(t, step.tool)
		if err != nil || !strings.Contains(messages, step.says) || step.says == "" && messages != "" {
			t.Fatalf("%s: %v; it said %q, want %q", step.tool, err, messages, step.says)
		}
		if found, err := Find(step.tool); found != path {
			t.Errorf("the script gave %q, but Find %q, %v", path, found, err)
		}
	}
}

func TestScriptSaysWhatToInstall(t *testing.T) {
	scriptMachine(t)
	if path, messages, err := runScript(t, "yosys", "conda"); err == nil || !strings.Contains(messages, "-c conda-forge yosys") {
		t.Errorf("got %q, %v; it said %q", path, err, messages)
	}
}
