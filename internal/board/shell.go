package board

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/uetnic/uetnic/hdlgen"
)

// ShellCommit is the commit of Corundum that the boards are made for.
const ShellCommit = "1ca0151b97af85aa5dd306d74b6bcec65904d2ce"

const (
	// instantiator is the file of the shell that connects the application block.
	instantiator = "mqnic_core.v"
	maxFileBytes = 16 << 20
)

// A shellCopy is what a board's target needs of the user's Corundum. Files have their paths from its top folder.
type shellCopy struct {
	top                      string // the module
	sources, constraints, ip []hdlgen.File
	config                   hdlgen.File
}

// readShell reads the target's Makefile and all that it lists.
func (b Board) readShell(dir string) (*shellCopy, error) {
	makefile, err := readText(dir, path.Join(b.Shell.Target, "Makefile"))
	if err != nil {
		return nil, fmt.Errorf("%s is not the top folder of Corundum at commit %.8s: %w", dir, ShellCommit, err)
	}
	variables := makeVariables(makefile.Text)
	if part := strings.Join(variables["FPGA_PART"], " "); part != b.Part {
		return nil, fmt.Errorf("the shell's %s is for the part %.40q, and the %s has %s", makefile.Name, part, b.Title, b.Part)
	}
	s := &shellCopy{top: strings.Join(variables["FPGA_TOP"], " ")}
	var configs []hdlgen.File
	for _, list := range []struct {
		variable string
		files    *[]hdlgen.File
	}{{"SYN_FILES", &s.sources}, {"XDC_FILES", &s.constraints}, {"IP_TCL_FILES", &s.ip}, {"CONFIG_TCL_FILES", &configs}} {
		for _, word := range variables[list.variable] {
			// The shell's rules count paths from the folder above the target, but those that start with ./ from the target.
			name := path.Join(b.Shell.Target, "..", word)
			if strings.HasPrefix(word, "./") {
				name = path.Join(b.Shell.Target, word)
			}
			if !plainWord.MatchString(word) || path.IsAbs(word) || !filepath.IsLocal(name) {
				return nil, fmt.Errorf("the shell's %s lists %.80q, which is not a plain path within the shell", makefile.Name, word)
			}
			file, err := readText(dir, name)
			if err != nil {
				return nil, fmt.Errorf("the shell is not whole; copy it with git, which keeps its symbolic links: %w", err)
			}
			*list.files = append(*list.files, file)
		}
	}
	if len(configs) != 1 || !plainWord.MatchString(s.top) {
		return nil, fmt.Errorf("the shell's %s must set FPGA_TOP, and list one file in CONFIG_TCL_FILES", makefile.Name)
	}
	s.config = configs[0]
	return s, nil
}

var (
	// plainWord means the same to make and to Tcl as it does to the file system.
	plainWord  = regexp.MustCompile(`^[\w./-]+$`)
	assignment = regexp.MustCompile(`(?m)^(\w+)[ \t]*(\+|:)?=([^#\n]*)`)
)

func makeVariables(makefile string) map[string][]string {
	variables := map[string][]string{}
	for _, m := range assignment.FindAllStringSubmatch(strings.ReplaceAll(makefile, "\\\n", " "), -1) {
		if m[2] != "+" {
			delete(variables, m[1])
		}
		variables[m[1]] = append(variables[m[1]], strings.Fields(m[3])...)
	}
	return variables
}

// readText reads a file as git would have it without conversions.
func readText(dir, name string) (hdlgen.File, error) {
	full := filepath.Join(dir, name)
	if info, err := os.Stat(full); err != nil {
		return hdlgen.File{}, err
	} else if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return hdlgen.File{}, fmt.Errorf("%s is not a file of at most %d MiB", full, maxFileBytes>>20)
	}
	text, err := os.ReadFile(full)
	return hdlgen.File{Name: name, Text: strings.ReplaceAll(strings.TrimPrefix(string(text), "\ufeff"), "\r\n", "\n")}, err
}

func (s *shellCopy) files() []hdlgen.File {
	return slices.Concat(s.sources, s.constraints, s.ip, []hdlgen.File{s.config})
}

// digest is the SHA-256 of what sha256sum would print for the files.
func digest(files []hdlgen.File) string {
	all := sha256.New()
	for _, f := range files {
		fmt.Fprintf(all, "%x  %s\n", sha256.Sum256([]byte(f.Text)), f.Name)
	}
	return fmt.Sprintf("%x", all.Sum(nil))
}

var (
	comments   = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/`)
	instance   = regexp.MustCompile(`\b` + wrapperName + `\s*#\s*\(([^;]*?\))\s*\)\s*\w+\s*\(([^;]*)\)\s*;`)
	connection = regexp.MustCompile(`\.(\w+)\s*\(`)
)

// checkInterface compares the names by which the shell connects the application block with the wrapper's.
func (b Board) checkInterface(s *shellCopy) error {
	i := slices.IndexFunc(s.sources, func(f hdlgen.File) bool { return path.Base(f.Name) == instantiator })
	if i < 0 {
		return fmt.Errorf("the shell's target %s has no %s", b.Shell.Target, instantiator)
	}
	found := instance.FindStringSubmatch(comments.ReplaceAllString(s.sources[i].Text, " "))
	if found == nil {
		return fmt.Errorf("the shell's %s has no instance of %s", s.sources[i].Name, wrapperName)
	}
	parameters, ports := map[string]bool{}, map[string]bool{}
	for _, p := range b.parameters() {
		parameters[p.Name] = true
	}
	for _, p := range shellPorts() {
		ports[p.Name] = true
	}
	return errors.Join(compareNames("parameters", found[1], parameters), compareNames("ports", found[2], ports))
}

func compareNames(kind, connections string, ours map[string]bool) error {
	var extra []string
	for _, m := range connection.FindAllStringSubmatch(connections, -1) {
		if !ours[m[1]] {
			extra = append(extra, m[1])
		}
		delete(ours, m[1])
	}
	var errs []error
	tell := func(what string, names []string) {
		const most = 5
		if len(names) > most {
			names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
		}
		if len(names) > 0 {
			errs = append(errs, fmt.Errorf("the shell %s: %s", fmt.Sprintf(what, kind), strings.Join(names, ", ")))
		}
	}
	tell("gives its application %s that ours lacks", extra)
	tell("leaves out %s of our application", slices.Sorted(maps.Keys(ours)))
	return errors.Join(errs...)
}

// configure returns a config.tcl with other values. They go in place, since its later lines derive more from them.
func configure(config hdlgen.File, values map[string]string) (hdlgen.File, error) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		line := regexp.MustCompile(`(?m)^[ \t]*dict set params ` + regexp.QuoteMeta(name) + `[ \t].*$`)
		if n := len(line.FindAllString(config.Text, -1)); n != 1 {
			return config, fmt.Errorf("the shell's %s sets %s %d times, not once", config.Name, name, n)
		}
		config.Text = line.ReplaceAllLiteralString(config.Text, "dict set params "+name+" "+values[name])
	}
	return config, nil
}
