package image

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/u-root/u-root/pkg/kmodule"

	"github.com/uetnic/uetnic/firmware/internal/boot"
)

// vfioModules are what the driver needs. Nothing depends on the first.
var vfioModules = []string{"vfio_iommu_type1", "vfio_pci"}

// A kernel is a folder of modules. An unpacked package has no modules.dep, so each module is asked what it needs.
type kernel struct {
	dir     string
	files   map[string]string // by the module's name
	builtIn map[string]bool
}

type module struct {
	name    string
	data    []byte // uncompressed
	machine elf.Machine
}

// addModules packs the modules that cfg needs, and the list by which init loads them.
func addModules(a *archive, cfg Config, machine elf.Machine) error {
	if cfg.Modules == "" {
		if len(cfg.Load) > 0 {
			return errors.New("modules can only be loaded from a folder of modules")
		}
		return a.addData(boot.ModuleList, nil, 0o644)
	}
	k, err := readKernel(cfg.Modules)
	if err != nil {
		return err
	}
	wanted, parameters := slices.Clone(vfioModules), map[string][]string{}
	for _, line := range cfg.Load {
		words := strings.Fields(line)
		if len(words) == 0 {
			return errors.New("a module to load has no name")
		}
		name := moduleName(words[0])
		if k.builtIn[name] && len(words) > 1 {
			return fmt.Errorf("%s is built into the kernel: give it %[1]s.%s on the kernel's command line", name, words[1])
		}
		wanted, parameters[name] = append(wanted, name), append(parameters[name], words[1:]...)
	}
	var ordered []module
	for _, name := range wanted {
		if ordered, err = k.appendModule(ordered, name, nil); err != nil {
			return err
		}
	}
	var list []byte
	for _, m := range ordered {
		if m.machine != machine {
			return fmt.Errorf("module %s is for %v, and uetnic for %v", m.name, m.machine, machine)
		}
		file := "/lib/modules/" + m.name + ".ko"
		if err := a.addData(file, m.data, 0o644); err != nil {
			return err
		}
		list = fmt.Appendln(list, strings.Join(append([]string{file}, parameters[m.name]...), " "))
	}
	return a.addData(boot.ModuleList, list, 0o644)
}

// moduleName gives vfio_pci for kernel/drivers/vfio/pci/vfio-pci.ko.xz.
func moduleName(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".ko")
	return strings.ReplaceAll(name, "-", "_")
}

func readKernel(dir string) (kernel, error) {
	if _, err := os.Stat(dir); err != nil {
		return kernel{}, fmt.Errorf("the folder of modules: %w", err)
	}
	var lists []string
	for _, pattern := range []string{"", "*/", "lib/modules/*/", "usr/lib/modules/*/"} {
		if lists, _ = fs.Glob(os.DirFS(dir), pattern+"modules.builtin"); len(lists) > 0 {
			break
		}
	}
	if len(lists) != 1 {
		return kernel{}, fmt.Errorf("%s holds the modules of %d kernels: name one folder that has a modules.builtin, such as /lib/modules/VERSION", dir, len(lists))
	}
	k := kernel{filepath.Join(dir, path.Dir(lists[0])), map[string]string{}, map[string]bool{}}
	builtIn, err := os.ReadFile(filepath.Join(dir, lists[0]))
	if err != nil {
		return k, err
	}
	for _, file := range strings.Fields(string(builtIn)) {
		k.builtIn[moduleName(file)] = true
	}
	err = fs.WalkDir(os.DirFS(k.dir), ".", func(file string, _ fs.DirEntry, err error) error {
		_, compression, isModule := strings.Cut(path.Base(file), ".ko")
		if isModule && slices.Contains([]string{"", ".xz", ".zst", ".gz"}, compression) {
			// As for depmod, a module under updates replaces the kernel's own.
			if name := moduleName(file); k.files[name] == "" || strings.HasPrefix(file, "updates/") {
				k.files[name] = file
			}
		}
		return err
	})
	return k, err
}

// appendModule appends a module after all that it needs. Its dependents are those that wait for it.
func (k kernel) appendModule(ordered []module, name string, dependents []string) ([]module, error) {
	switch {
	case k.builtIn[name], slices.ContainsFunc(ordered, func(m module) bool { return m.name == name }):
		return ordered, nil
	case slices.Contains(dependents, name):
		return nil, fmt.Errorf("modules need each other: %s, %s", strings.Join(dependents, ", "), name)
	case k.files[name] == "" && len(dependents) > 0:
		return nil, fmt.Errorf("%s has no module %s, which %s needs", k.dir, name, dependents[len(dependents)-1])
	case k.files[name] == "":
		return nil, fmt.Errorf("%s has no module %s, and it is not built in", k.dir, name)
	}
	file := filepath.Join(k.dir, k.files[name])
	m, info, err := readModule(file)
	if err != nil {
		return nil, fmt.Errorf("read module %s: %w", file, err)
	}
	dependents = append(dependents, name)
	for _, need := range k.needs(info, dependents) {
		if ordered, err = k.appendModule(ordered, need, dependents); err != nil {
			return nil, err
		}
	}
	return append(ordered, m), nil
}

// needs lists the modules that must come first by a .modinfo section, and those there are that should.
func (k kernel) needs(info []byte, dependents []string) (names []string) {
	for field := range strings.SplitSeq(string(info), "\x00") {
		switch key, value, _ := strings.Cut(field, "="); key {
		case "depends":
			for _, name := range strings.Fields(strings.ReplaceAll(value, ",", " ")) {
				names = append(names, moduleName(name))
			}
		case "softdep":
			before := false
			for _, word := range strings.Fields(value) {
				if name := moduleName(word); strings.HasSuffix(word, ":") {
					before = word == "pre:"
				} else if before && k.files[name] != "" && !slices.Contains(dependents, name) {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

func readModule(file string) (m module, info []byte, err error) {
	f, err := os.Open(file)
	if err != nil {
		return m, nil, err
	}
	defer f.Close() //nolint:errcheck // only read
	var r io.Reader = f
	if path.Ext(file) != ".ko" {
		if r, err = kmodule.CompressionReader(f); err != nil {
			return m, nil, err
		}
	}
	if m.data, err = io.ReadAll(r); err != nil {
		return m, nil, err
	}
	object, err := elf.NewFile(bytes.NewReader(m.data))
	if err != nil {
		return m, nil, err
	}
	section := object.Section(".modinfo")
	if section == nil {
		return m, nil, errors.New("it has no .modinfo section")
	}
	m.name, m.machine = moduleName(file), object.Machine
	info, err = section.Data()
	return m, info, err
}
