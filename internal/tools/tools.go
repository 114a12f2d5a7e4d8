// Package tools finds the outside programs that uetnic runs, and its cache.
package tools

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// CacheDir returns the folder for built models and installed tools: $UETNIC_CACHE,
// or else uetnic in the user's cache folder. It does not create the folder.
func CacheDir() (string, error) {
	if dir := os.Getenv("UETNIC_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no cache folder; set UETNIC_CACHE: %w", err)
	}
	return filepath.Join(dir, "uetnic"), nil
}

// Find returns the absolute path of a program. It tries the environment
// variable UETNIC_<NAME>, then the PATH, then the conda environment that make
// installs in the cache. The error says what to install.
func Find(name string) (path string, err error) {
	variable := envName(name)
	if chosen := os.Getenv(variable); chosen != "" {
		if path, err = exec.LookPath(chosen); err != nil {
			return "", fmt.Errorf("%s does not name a program: %w", variable, err)
		}
		return filepath.Abs(path)
	}
	if path, err = exec.LookPath(name); err == nil {
		return filepath.Abs(path)
	}
	prefixes := condaPrefixes()
	for _, prefix := range prefixes {
		if path, err = exec.LookPath(filepath.Join(prefix, "bin", name)); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not installed: %s, or set %s to its path", name, advice(name, prefixes), variable)
}

// Compiler returns the path of the system's C++ compiler.
func Compiler() (string, error) {
	for _, name := range []string{"g++", "c++"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("no C++ compiler on the PATH: install g++ (on Debian: apt-get install g++)")
}

// condaPrefixes lists where tools may be installed. The user's own cache comes
// last, so that pointing UETNIC_CACHE at an empty folder does not hide them.
func condaPrefixes() []string {
	var prefixes []string
	if dir, err := CacheDir(); err == nil {
		prefixes = append(prefixes, filepath.Join(dir, "tools", "conda"))
	}
	if dir, err := os.UserCacheDir(); err == nil {
		prefixes = append(prefixes, filepath.Join(dir, "uetnic", "tools", "conda"))
	}
	return prefixes
}

func advice(name string, prefixes []string) string {
	switch name {
	case "verilator", "yosys", "cadical":
		apt := fmt.Sprintf("run `sudo apt-get install %s`", name)
		if len(prefixes) == 0 {
			return apt
		}
		verb := "create"
		if _, err := os.Stat(filepath.Join(prefixes[0], "conda-meta")); err == nil {
			verb = "install"
		}
		return fmt.Sprintf("%s or `micromamba %s -p %q -c conda-forge %s`", apt, verb, prefixes[0], name)
	case "tshark", "chromium":
		return fmt.Sprintf("run `sudo apt-get install %s`", name)
	case "tclsh":
		return "run `sudo apt-get install tcl`"
	case "qemu-system-x86_64":
		return "run `sudo apt-get install qemu-system-x86`"
	default:
		return "put it on the PATH"
	}
}

// envName gives UETNIC_GOLANGCI_LINT for golangci-lint.
func envName(name string) string {
	return "UETNIC_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
}
