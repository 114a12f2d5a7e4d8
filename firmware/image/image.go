// Package image makes an initramfs that turns any server into a test host for cards:
// it holds uetnic, a shell and the kernel modules that VFIO needs.
package image

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/uetnic/uetnic/firmware/internal/boot"
	"github.com/uetnic/uetnic/firmware/internal/shell"
)

const (
	program = "/bin/uetnic"
	self    = "/proc/self/exe"
)

// Config says what goes in an image.
type Config struct {
	// Binary is the uetnic to pack, or another program that calls [Main]. Empty means the running one.
	Binary string
	// Modules is the folder of modules of the kernel that will boot the image, such as /lib/modules/6.1.0-9-amd64,
	// or a folder into which one kernel's package was unpacked. Empty means a kernel with VFIO built in.
	Modules string
	// Load names more modules to load at boot, each with any parameters after it: "igb max_vfs=0".
	Load []string
	// Files gives, for each absolute path in the image, the file to put there. Programs bring their libraries.
	Files map[string]string
	// Run is the text of a shell script, which runs before the prompt, once the cards present at boot are bound.
	Run string
}

// Main does not return if the program was started as an image's init, or as one of its commands.
// A program that is packed as [Config.Binary] calls it first.
func Main() {
	name := path.Base(os.Args[0])
	if name == "init" {
		fmt.Fprintln(os.Stderr, "init:", boot.Run())
		os.Exit(1)
	}
	if slices.Contains(shell.Commands(), name) {
		os.Exit(shell.Run(name, os.Args[1:]))
	}
}

// Write writes an image as a cpio archive, uncompressed. The same files always give the same
// bytes. It writes nothing unless all that cfg names is there and fits.
func Write(w io.Writer, cfg Config) error {
	a := newArchive()
	binary := cmp.Or(cfg.Binary, self)
	machine, err := machineOf(binary)
	if err != nil {
		return err
	}
	err = errors.Join(a.addProgram(program, binary), a.addLink("/init", program))
	for _, name := range shell.Commands() {
		err = errors.Join(err, a.addLink("/bin/"+name, program))
	}
	err = errors.Join(err, addModules(a, cfg, machine), addScript(a, cfg.Run))
	for _, name := range slices.Sorted(maps.Keys(cfg.Files)) {
		err = errors.Join(err, addUserFile(a, name, cfg.Files[name]))
	}
	if err != nil {
		return err
	}
	return a.write(w)
}

func machineOf(binary string) (elf.Machine, error) {
	f, err := elf.Open(binary)
	if err != nil {
		return 0, fmt.Errorf("%s is not a program: %w", binary, err)
	}
	return f.Machine, f.Close()
}

func addScript(a *archive, script string) error {
	if script == "" {
		return nil
	}
	if err := shell.Check(script); err != nil {
		return fmt.Errorf("the script to run: %w", err)
	}
	return a.addData(boot.Script, []byte(script), 0o755)
}

func addUserFile(a *archive, name, source string) error {
	if !path.IsAbs(name) || strings.HasSuffix(name, "/") || strings.ContainsRune(name, 0) {
		return fmt.Errorf("%q must be the absolute path of a file in the image", name)
	}
	name = path.Clean(name)
	for _, m := range boot.Mounts {
		if strings.HasPrefix(name, m.Path+"/") {
			return fmt.Errorf("%s would be hidden, since the image mounts %s", name, m.Path)
		}
	}
	return a.addProgram(name, source)
}
