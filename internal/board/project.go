package board

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"

	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/internal/stamp"
)

// Names within a project's folder.
const (
	ScriptName     = "build.tcl"
	constraintName = "uetnic.xdc"
	rtlFolder      = "rtl"
	shellFolder    = "shell"
)

// An Identity says what goes into a bitstream.
type Identity struct {
	Board       string        `json:"board"`
	Part        string        `json:"part"`
	LinkGbps    int           `json:"link_gbps"`
	Config      hdlgen.Config `json:"config"`
	Commit      string        `json:"commit"` // of uetnic; empty if the program does not know it
	Modified    bool          `json:"modified"`
	ShellCommit string        `json:"shell_commit"` // empty if the shell's files are not those of [ShellCommit]
	Shell       string        `json:"shell_sha256"`
	Design      string        `json:"design_sha256"` // of our RTL, and the shell as configured
}

// A Project is all that Vivado needs. It holds copies of the shell's files, so no path of the user's
// appears in it, and what is built is what was hashed.
type Project struct {
	Identity
	files []hdlgen.File // the script is last
}

// ErrShellVersion is wrapped by [Board.Project] if the shell's files are not the expected ones.
var ErrShellVersion = errors.New("the shell's files are not those of Corundum's commit " + ShellCommit)

// Project checks the shell in dir, and generates the project against it. With anyVersion only its interface must match.
func (b Board) Project(dir string, anyVersion bool) (*Project, error) {
	return b.project(dir, anyVersion, b.Design)
}

func (b Board) project(dir string, anyVersion bool, generate func() (*hdlgen.Design, error)) (*Project, error) {
	shell, err := b.readShell(dir)
	if err != nil {
		return nil, err
	}
	if err := b.checkInterface(shell); err != nil {
		return nil, fmt.Errorf("%w\ncheck out Corundum's commit %s", err, ShellCommit)
	}
	p := &Project{Identity: Identity{Board: b.Name, Part: b.Part, LinkGbps: b.LinkGbps, Config: b.Core, Shell: digest(shell.files())}}
	if p.Shell == b.Shell.SHA256 {
		p.ShellCommit = ShellCommit
	} else if !anyVersion {
		return nil, fmt.Errorf("%s: %w", dir, ErrShellVersion)
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		p.Commit, p.Modified = commitOf(info)
	}
	settings := map[string]string{}
	for name, value := range b.settings() {
		settings[name] = strconv.Itoa(value)
	}
	if shell.config, err = configure(shell.config, settings); err != nil {
		return nil, err
	}
	design, err := generate()
	if err != nil {
		return nil, err
	}
	p.Design = digest(slices.Concat(design.Files, shell.files()))
	if shell.config, err = configure(shell.config, p.stampSettings()); err != nil {
		return nil, err
	}
	return p, p.gather(shell, design)
}

func (p *Project) stampSettings() map[string]string {
	s := stamp.Stamp{LinkGbps: p.LinkGbps, Commit: firstWord(p.Commit), Modified: p.Modified, Design: firstWord(p.Design)}
	settings := map[string]string{"FW_VER": "$uetnic_tool_word"}
	for name, value := range s.Parameters() {
		settings[name] = fmt.Sprintf(`"32'h%08x"`, value)
	}
	return settings
}

// firstWord is the first eight digits of a hash, or 0 if there are none.
func firstWord(hash string) uint32 {
	word, _ := strconv.ParseUint(hash[:min(len(hash), 8)], 16, 32)
	return uint32(word)
}

var pseudoVersion = regexp.MustCompile(`\d{14}-([0-9a-f]{12})$`)

// commitOf finds the commit of a program that was built in a checkout, or installed from a commit without a tag.
func commitOf(info *debug.BuildInfo) (commit string, modified bool) {
	if m := pseudoVersion.FindStringSubmatch(info.Main.Version); m != nil {
		commit = m[1]
	}
	for _, s := range info.Settings {
		switch s.Key {
		case "vcs.revision":
			commit = s.Value
		case "vcs.modified":
			modified = s.Value == "true"
		}
	}
	return commit, modified
}

// gather lays the files out, and writes the script that names them.
func (p *Project) gather(shell *shellCopy, design *hdlgen.Design) error {
	add := func(folder string, files ...hdlgen.File) (names []string) {
		for _, f := range files {
			f.Name = path.Join(folder, f.Name)
			p.files, names = append(p.files, f), append(names, f.Name)
		}
		return names
	}
	data := map[string]any{
		"Identity": p.Identity, "Top": shell.top, "Work": workFolder, "Result": resultName, "Bitstream": bitstreamName,
		"Sources":     slices.Concat(add(shellFolder, shell.sources...), add(rtlFolder, design.Files...)),
		"Constraints": append(add(shellFolder, shell.constraints...), constraintName),
		"Scripts":     slices.Concat(add(shellFolder, shell.ip...), add(shellFolder, shell.config)),
	}
	for _, name := range []string{constraintName, ScriptName} {
		file, err := render(name, data)
		if err != nil {
			return err
		}
		add("", file)
	}
	return nil
}
