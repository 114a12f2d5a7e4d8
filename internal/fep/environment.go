package fep

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/uetnic/uetnic/host/uet"
)

// The variables of the environment.
const (
	FileVariable   = "UETNIC_FEPS"
	SecretVariable = "UETNIC_SECRET"
	JobVariable    = "UETNIC_JOB"
	KeyLogVariable = "UETNIC_KEYLOG"
)

// DefaultPath is where the FEP file is unless [FileVariable] names another.
const DefaultPath = "/etc/uetnic/feps.toml"

// MaxJobID is the last job ID.
const MaxJobID = 1<<24 - 1

// Path returns the name of this host's FEP file.
func Path(getenv func(string) string) string { return cmp.Or(getenv(FileVariable), DefaultPath) }

// Load reads this host's FEP file. If there is none, the error wraps [fs.ErrNotExist].
func Load(getenv func(string) string) (File, error) {
	f, err := Read(Path(getenv))
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return f, err
	case getenv(FileVariable) == "":
		return f, fmt.Errorf("%w; list this host's cards there, or set %s to a file that does", err, FileVariable)
	}
	return f, fmt.Errorf("%s: %w", FileVariable, err)
}

// Secret reads the job's secret.
func Secret(getenv func(string) string) (uet.Secret, error) {
	path := getenv(SecretVariable)
	if path == "" {
		return uet.Secret{}, fmt.Errorf("%s is not set: it must name the job's secret file, which 'uetnic secret new FILE' makes", SecretVariable)
	}
	secret, err := uet.ReadSecret(path)
	if err != nil {
		return secret, fmt.Errorf("%s: %w", SecretVariable, err)
	}
	return secret, nil
}

// JobID reads the job ID, which is decimal, or hexadecimal after 0x.
func JobID(getenv func(string) string) (id uint32, set bool, err error) {
	text := strings.ToLower(strings.TrimSpace(getenv(JobVariable)))
	if text == "" {
		return 0, false, nil
	}
	base := 10
	if digits, hex := strings.CutPrefix(text, "0x"); hex {
		text, base = digits, 16
	}
	n, err := strconv.ParseUint(text, base, 32)
	if err != nil || n > MaxJobID {
		return 0, true, fmt.Errorf("%s is %.40q; it must be a number from 0 to %d", JobVariable, getenv(JobVariable), MaxJobID)
	}
	return uint32(n), true, nil
}

// KeyLog opens the key log for appending, and makes it private. It returns nil if none is wanted.
func KeyLog(getenv func(string) string) (io.WriteCloser, error) {
	path := getenv(KeyLogVariable)
	if path == "" {
		return nil, nil
	}
	// Without O_NONBLOCK, a pipe that nobody reads would hold the call for ever.
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE|syscall.O_NONBLOCK, 0o600)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", KeyLogVariable, err)
	}
	if err := makePrivate(f, getenv(SecretVariable), Path(getenv)); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", KeyLogVariable, err), f.Close())
	}
	return f, nil
}

// makePrivate refuses a log that is one of the inputs.
func makePrivate(log *os.File, inputs ...string) error {
	info, err := log.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	for _, path := range inputs {
		if input, err := os.Stat(path); err == nil && os.SameFile(info, input) {
			return fmt.Errorf("it names %s, which the keys would spoil", path)
		}
	}
	return log.Chmod(0o600)
}
