package doctor

import (
	"cmp"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/uetnic/uetnic/internal/device"
	"github.com/uetnic/uetnic/internal/fep"
)

const (
	providerVariable = "FI_PROVIDER_PATH"
	providerFile     = "libuetnic-fi.so"
	providerEntry    = "fi_prov_ini"
)

// providerFolders are where builds of libfabric look unless providerVariable is set.
var providerFolders = []string{"usr/lib/*/libfabric", "usr/lib*/libfabric", "usr/local/lib*/libfabric"}

// checkJob examines what jobs and libfabric programs need, as far as the user has set it up.
func (e *exam) checkJob(ctx context.Context) {
	e.checkFEPs()
	_, _, err := fep.JobID(e.getenv)
	if err != nil {
		e.find(Error, "job-id", err.Error(), "Give all processes of a job the same number.")
	}
	if _, err := fep.Secret(e.getenv); err != nil && e.getenv(fep.SecretVariable) != "" {
		e.find(Error, "secret-unusable", err.Error(), "`uetnic secret new FILE` makes a secret; copy it to each host with `scp -p`.")
	}
	for _, path := range e.findProviders() {
		e.checkProvider(ctx, path)
	}
}

func (e *exam) checkFEPs() {
	named := e.getenv(fep.FileVariable)
	path := cmp.Or(named, filepath.Join(e.root, fep.DefaultPath))
	file, err := fep.Read(path)
	if err != nil && (named != "" || !errors.Is(err, fs.ErrNotExist)) {
		e.find(Error, "fep-file", err.Error(), "Correct the file, or name another in $"+fep.FileVariable+". docs/feps.md has the format.")
	}
	for _, p := range file.FEPs {
		cards, err := device.Find(e.sys, p.Device)
		if err == nil && len(cards) != 1 {
			err = fmt.Errorf("this machine has %d cards on PCI, not one", len(cards))
		}
		if err != nil {
			e.find(Error, "fep-device", fmt.Sprintf("%s gives %v the device %s: %v", path, p.IP.Addr(), p.Device, err),
				"Name a card that is there, or take the FEP out of the file.")
		}
	}
}

// findProviders returns the copies of the provider that libfabric would try.
func (e *exam) findProviders() (paths []string) {
	list := e.getenv(providerVariable)
	if list == "" {
		for _, pattern := range providerFolders {
			found, _ := filepath.Glob(filepath.Join(e.root, pattern, providerFile)) // the patterns are sound
			paths = append(paths, found...)
		}
		return paths // libfabric may have been built with yet another folder
	}
	for _, entry := range filepath.SplitList(list) {
		// Later versions of libfabric take marks before an entry, and files among the folders.
		path := strings.TrimLeft(entry, "@+")
		if filepath.Base(path) != providerFile {
			path = filepath.Join(path, providerFile)
		}
		if _, err := os.Lstat(path); entry != "" && err == nil {
			paths = append(paths, path)
		}
	}
	asked := slices.Contains(strings.Split(strings.ToLower(e.getenv("FI_PROVIDER")), ","), "uetnic")
	if problem := fmt.Sprintf("no folder of %s, which is %s, has %s", providerVariable, list, providerFile); len(paths) == 0 && asked {
		e.find(Error, "provider-missing", problem, "Run `make provider`, and add the folder build to $"+providerVariable+".")
	}
	return paths
}

// checkProvider asks the dynamic linker, and runs none of the library's code, which would start a second Go runtime.
func (e *exam) checkProvider(ctx context.Context, path string) {
	err := hasEntry(path)
	if err == nil {
		err = links(ctx, path)
	}
	switch {
	case errors.Is(err, exec.ErrNotFound):
		e.find(Warning, "unreadable", "without ldd, nothing shows whether "+path+" loads", "Install the C library's tools.")
	case err != nil:
		e.find(Error, "provider-broken", fmt.Sprintf("libfabric cannot load %s, and skips it in silence: %v", path, err),
			"Install what it lacks, or build it on this machine with `make provider`.")
	}
}

func hasEntry(path string) error {
	f, err := elf.Open(path)
	if err != nil {
		return fmt.Errorf("it cannot be read as a shared library: %w", err)
	}
	defer func() { _ = f.Close() }()
	symbols, _ := f.DynamicSymbols() // without them it lacks this one too
	if !slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return s.Name == providerEntry && s.Section != elf.SHN_UNDEF }) {
		return fmt.Errorf("it has no function %s", providerEntry)
	}
	return nil
}

// links reports the libraries, versions and symbols that are missing. Those of libfabric itself come from the program.
func links(ctx context.Context, path string) error {
	const patience, mostLines = time.Minute, 5
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	ldd := exec.CommandContext(ctx, "ldd", "-r", path)
	ldd.Env, ldd.WaitDelay = append(os.Environ(), "LC_ALL=C"), time.Second
	out, err := ldd.CombinedOutput()
	var faults []string
	for line := range strings.Lines(string(out)) {
		undefined := strings.Contains(line, "undefined symbol: ") && !strings.Contains(line, "undefined symbol: fi_")
		if err != nil || undefined || strings.Contains(line, "not found") {
			faults = append(faults, strings.Join(strings.Fields(line), " "))
		}
	}
	if len(faults) > 0 {
		return errors.New(strings.Join(faults[:min(len(faults), mostLines)], "; "))
	}
	return err
}
