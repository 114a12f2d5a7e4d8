package board

import (
	"errors"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/hdlgen"
)

// awkward is a folder's name with all that Tcl or a shell would act on.
const awkward = `a b [exit 3] $x {"; é`

const (
	targetFolder = "fpga/mqnic/Alveo/fpga_100g/fpga_AU50/"
	makefile     = targetFolder + "Makefile"
	configFile   = targetFolder + "config.tcl"
	coreFile     = "fpga/common/mqnic_core.v"
	pinsFile     = "fpga/mqnic/Alveo/fpga_100g/pins.xdc"
	ipFile       = "fpga/mqnic/Alveo/fpga_100g/ip/pcie.tcl"
)

func connections(names ...[]string) string {
	var all []string
	for _, name := range slices.Concat(names...) {
		all = append(all, "."+name+"(f("+name+"))")
	}
	return strings.Join(all, ",\n")
}

// fakeShell has the layout of Corundum, and none of its design.
func fakeShell() map[string]string {
	config := ""
	for _, name := range expand(`FW_ID FW_VER GIT_HASH RELEASE_INFO IF_COUNT PORTS_PER_IF HBM_ENABLE RAM_ADDR_WIDTH {TX,RX}_QUEUE_INDEX_WIDTH
		APP_ID APP_ENABLE APP_{CTRL,DMA,AXIS_DIRECT,AXIS_SYNC,AXIS_IF,STAT}_ENABLE`) {
		config += "dict set params " + name + " \"7\"\n"
	}
	return map[string]string{
		makefile: "FPGA_PART = xcu50-fsvh2104-2-e\nFPGA_TOP = fpga\nSYN_FILES = ../../../common/mqnic_core.v\nXDC_FILES = gone.xdc\n" +
			"XDC_FILES = pins.xdc # of the board\nIP_TCL_FILES += \\\n ip/pcie.tcl\n#IP_TCL_FILES += ip/hbm.tcl\nCONFIG_TCL_FILES = ./config.tcl\n",
		coreFile: "mqnic_app_block #(\n// .OLD(1);\n" + connections(shellParameterNames) + "\n)\napp (\n/* .old(x); */\n" +
			connections(shellInputNames, shellOutputNames) + "\n);\n",
		pinsFile:   "# pins\n",
		ipFile:     "create_ip pcie\n",
		configFile: config + "set_property app_bar [dict get $params APP_ENABLE]\ndict for {k v} $params { set_property generic $k=$v }\n",
	}
}

func writeTree(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), awkward)
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return dir
}

// fakeBoard is the U50, with the fake shell for the right version.
func fakeBoard(t *testing.T) Board {
	b := load(t, "u50")
	sums, err := runIn(t, writeTree(t, fakeShell()), "sh", "-c", `sha256sum "$@" | sha256sum`, "sh", coreFile, pinsFile, ipFile, configFile)
	must(t, err)
	b.Shell.SHA256 = strings.Fields(sums)[0]
	return b
}

func fakeDesign() (*hdlgen.Design, error) {
	return &hdlgen.Design{Files: []hdlgen.File{{Name: "uetnic_pkg.sv", Text: "// first\n"}, {Name: "mqnic_app_block.sv", Text: "// last\n"}}}, nil
}

func fakeProject(t *testing.T) *Project {
	t.Helper()
	p, err := fakeBoard(t).project(writeTree(t, fakeShell()), false, fakeDesign)
	must(t, err)
	return p
}

func TestOtherShellsAreRefusedBeforeAnythingIsGenerated(t *testing.T) {
	b := fakeBoard(t)
	for _, c := range []struct{ file, old, new, want string }{
		{makefile, "xcu50", "xcu55n", `for the part "xcu55n`},
		{makefile, "pins.xdc", "lost.xdc", "symbolic links"},
		{makefile, "pins.xdc", "[exit].xdc", "not a plain path"},
		{makefile, "pins.xdc", "../../../../../pins.xdc", "not a plain path"},
		{makefile, "pins.xdc", "ip", "is not a file"},
		{makefile, "FPGA_TOP = fpga", "", "must set FPGA_TOP"},
		{makefile, "SYN_FILES", "OTHER", "has no mqnic_core.v"},
		{coreFile, "mqnic_app_block", "other_block", "no instance of mqnic_app_block"},
		{coreFile, ".gpio_in(", ".custom(", "ports that ours lacks: custom"},
		{coreFile, ".gpio_in(f(gpio_in)),", "", "leaves out ports of our application: gpio_in"},
		{coreFile, ".APP_ID(", ".APP_KEY(", "parameters that ours lacks: APP_KEY"},
		{configFile, "params APP_ID", "params APP_KEY", "sets APP_ID 0 times"},
	} {
		files := fakeShell()
		files[c.file] = strings.Replace(files[c.file], c.old, c.new, 1)
		_, err := b.project(writeTree(t, files), true, nil)
		wantError(t, err, c.want)
	}
	_, err := b.project(t.TempDir(), true, nil)
	wantError(t, err, "not the top folder of Corundum")
}

func TestOnlyTheShellsTextDecidesItsVersion(t *testing.T) {
	b, usual, files := fakeBoard(t), fakeProject(t), fakeShell()
	for name, text := range files {
		files[name] = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
	}
	p, err := b.project(writeTree(t, files), false, fakeDesign)
	if must(t, err); p.Identity != usual.Identity || p.ShellCommit != ShellCommit {
		t.Errorf("a copy from Windows gave %+v, want %+v", p.Identity, usual.Identity)
	}
	files[pinsFile] += "# moved\n"
	if _, err = b.project(writeTree(t, files), false, nil); !errors.Is(err, ErrShellVersion) {
		t.Errorf("a changed shell gave %v", err)
	}
	p, err = b.project(writeTree(t, files), true, fakeDesign)
	if must(t, err); p.ShellCommit != "" || p.Shell == usual.Shell || p.Design == usual.Design {
		t.Errorf("a changed shell passes for the usual one: %+v", p.Identity)
	}
}

func list(t *testing.T, dir string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
}

func TestWriteIsWholeAndReplacesNothing(t *testing.T) {
	p, dir := fakeProject(t), filepath.Join(t.TempDir(), "new", awkward)
	broken := *p
	broken.files = slices.Insert(slices.Clone(p.files), 3, hdlgen.File{Name: "rtl/" + strings.Repeat("x", 300)})
	if err := broken.Write(dir); err == nil || len(list(t, dir)) > 0 {
		t.Errorf("a failed write gave %v, and left %v", err, list(t, dir))
	}
	must(t, p.Write(dir))
	must(t, p.Write(dir))
	if got, want := list(t, dir), []string{"build.tcl", "rtl", "shell", "uetnic.xdc"}; !slices.Equal(got, want) {
		t.Errorf("wrote %v, want %v", got, want)
	}
	edited := filepath.Join(dir, "uetnic.xdc")
	must(t, os.WriteFile(edited, []byte("mine"), 0o644))
	wantError(t, p.Write(dir), "uetnic.xdc differs")
	if text, err := os.ReadFile(edited); err != nil || string(text) != "mine" {
		t.Errorf("the user's file now holds %q, %v", text, err)
	}
	wantError(t, p.Write(edited), "cannot make the output folder")
	held, err := lock(dir)
	must(t, err)
	wantError(t, p.Write(dir), "another build")
	must(t, held.Close())
}

func TestTheCommitIsFoundHoweverTheProgramWasBuilt(t *testing.T) {
	for want, info := range map[string]debug.BuildInfo{
		"":             {Main: debug.Module{Version: "(devel)"}},
		"0123456789ab": {Main: debug.Module{Version: "v0.0.0-20261231120000-0123456789ab"}},
		"fedcba+":      {Settings: []debug.BuildSetting{{Key: "vcs.revision", Value: "fedcba"}, {Key: "vcs.modified", Value: "true"}}},
	} {
		if got, modified := commitOf(&info); got+map[bool]string{true: "+"}[modified] != want {
			t.Errorf("got %q, %v, want %q", got, modified, want)
		}
	}
}

func isConfig(f hdlgen.File) bool { return f.Name == "shell/"+configFile }
