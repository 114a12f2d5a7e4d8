package compare

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/uetnic/uetnic/internal/atomicfile"
)

const (
	formatFile    = "FORMAT"
	formatName    = "uetnic compare store "
	formatVersion = "1"
	maxRecord     = 1 << 20
)

// A Store is a folder of finished runs. Each is a file that appears whole and never changes, so any
// number of processes may share the folder, and any may die at any time. A nil Store keeps nothing.
type Store struct{ runs string } // the folder of this build's

// OpenStore opens a store, or makes one of a new or empty folder. build tells this program from any other.
func OpenStore(folder, build string) (*Store, error) {
	s := &Store{filepath.Join(folder, build)}
	if err := s.open(folder); err != nil {
		return nil, fmt.Errorf("the store %s: %w", folder, err)
	}
	return s, nil
}

func (s *Store) open(folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	entries, err := os.ReadDir(folder) // before the format is read: another rank writes that first, and only then anything else
	if err != nil {
		return err
	}
	text, err := readSmall(filepath.Join(folder, formatFile))
	version, ours := strings.CutPrefix(strings.TrimSpace(string(text)), formatName)
	switch {
	case errors.Is(err, fs.ErrNotExist) && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") }):
		return fmt.Errorf("it has other files and no %s, so it is no store; name a new or empty folder", formatFile)
	case errors.Is(err, fs.ErrNotExist):
		err = atomicfile.WriteFile(filepath.Join(folder, formatFile), []byte(formatName+formatVersion+"\n"))
	case err == nil && !ours:
		return fmt.Errorf("its %s is damaged or another program's; name a new or empty folder", formatFile)
	case err == nil && version != formatVersion:
		return fmt.Errorf("it has format %.20q, and this program knows only %s; name a new or empty folder", version, formatVersion)
	}
	if err != nil {
		return err
	}
	return os.MkdirAll(s.runs, 0o777)
}

// readSmall reads the start of a file, and refuses a pipe or device, which might never end.
func readSmall(path string) ([]byte, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return io.ReadAll(io.LimitReader(f, maxRecord))
}

func (s *Store) path(key string) string { return filepath.Join(s.runs, key+".run") }

// seal returns a record's first line, which ties its body to its key.
func seal(key string, body []byte) string {
	return fmt.Sprintf("uetnic compare run %s %x", formatVersion, sha256.Sum256(slices.Concat([]byte(key), body)))
}

// load returns nil for a run that is not kept.
func (s *Store) load(key string) (*outcome, error) {
	if s == nil {
		return nil, nil
	}
	text, err := readSmall(s.path(key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("read a kept run: %w", err)
	}
	head, body, _ := bytes.Cut(text, []byte("\n"))
	o := new(outcome)
	if string(head) != seal(key, body) || json.Unmarshal(body, o) != nil {
		return nil, fmt.Errorf("the kept run %s is damaged; delete that file, and it will be run again", s.path(key))
	}
	return o, nil
}

// keptByAnother reports whether another build has kept a run.
func (s *Store) keptByAnother(key string) bool {
	if s == nil {
		return false
	}
	folder, own := filepath.Split(s.runs)
	builds, _ := os.ReadDir(folder + ".") // it is only for a hint
	return slices.ContainsFunc(builds, func(build fs.DirEntry) bool {
		_, err := os.Stat(filepath.Join(folder, build.Name(), key+".run"))
		return err == nil && build.Name() != own
	})
}

func (s *Store) save(key string, o *outcome) error {
	if s == nil {
		return nil
	}
	body, err := json.Marshal(o)
	if body = append(body, '\n'); err == nil {
		err = atomicfile.WriteFile(s.path(key), append([]byte(seal(key, body)+"\n"), body...))
	}
	if err != nil {
		return fmt.Errorf("keep a finished run: %w; the earlier ones are kept, so the same command will go on from here", err)
	}
	return nil
}

// Build returns a digest of the running program, which decides results as much as any flag does.
func Build() (string, error) {
	f, err := os.Open("/proc/self/exe") // the one that runs, even if its file has been replaced
	if err == nil {
		defer func() { _ = f.Close() }()
		sum := sha256.New()
		if _, err = io.Copy(sum, f); err == nil {
			return hex.EncodeToString(sum.Sum(nil)[:12]), nil
		}
	}
	return "", fmt.Errorf("identify this build, by which runs are kept: %w", err)
}
