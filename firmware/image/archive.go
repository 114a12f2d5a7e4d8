package image

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path"
	"slices"

	"github.com/u-root/u-root/pkg/cpio"
	"github.com/u-root/u-root/pkg/ldd"
	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/firmware/internal/boot"
)

// An archive is the files of an image by absolute path. All belong to root and date from 1970.
type archive struct{ entries map[string]entry }

type entry struct {
	cpio.Record
	source string // the file that holds its contents, if the record does not
}

func newArchive() *archive {
	a := &archive{map[string]entry{
		"/dev/console": {Record: cpio.CharDev("", 0o600, 5, 1)}, // the kernel opens it for init
		"/dev/null":    {Record: cpio.CharDev("", 0o666, 1, 3)},
		"/etc":         {Record: cpio.Directory("", 0o755)},
		"/root":        {Record: cpio.Directory("", 0o700)},
		"/tmp":         {Record: cpio.Directory("", 0o1777)},
	}}
	for _, m := range boot.Mounts {
		a.entries[m.Path] = entry{Record: cpio.Directory("", 0o755)}
	}
	return a
}

// add makes an entry and the folders above it.
func (a *archive) add(name string, e entry) error {
	if old, taken := a.entries[name]; name == "/" || taken && (e.source == "" || old.source != e.source) {
		return fmt.Errorf("the image already has %s", name)
	}
	for dir := path.Dir(name); dir != "/"; dir = path.Dir(dir) {
		if old, ok := a.entries[dir]; !ok {
			a.entries[dir] = entry{Record: cpio.Directory("", 0o755)}
		} else if old.Mode&unix.S_IFMT != unix.S_IFDIR {
			return fmt.Errorf("the image cannot hold %s, since %s is a file", name, dir)
		}
	}
	a.entries[name] = e
	return nil
}

func (a *archive) addLink(name, target string) error {
	return a.add(name, entry{Record: cpio.Symlink("", target)})
}

func (a *archive) addData(name string, data []byte, perm uint64) error {
	info := cpio.Info{Mode: unix.S_IFREG | perm, FileSize: uint64(len(data))}
	return a.add(name, entry{Record: cpio.Record{ReaderAt: bytes.NewReader(data), Info: info}})
}

// addFile adds what source holds, following links. Of its mode only two things count: the right to execute, and whether it is private.
func (a *archive) addFile(name, source string) (executable bool, err error) {
	stat, err := os.Stat(source)
	switch {
	case err != nil:
		return false, err
	case !stat.Mode().IsRegular():
		return false, fmt.Errorf("%s is not a regular file", source)
	case stat.Size() > math.MaxUint32:
		return false, fmt.Errorf("%s has %d bytes, and a file in an image must be smaller than 4 GiB", source, stat.Size())
	}
	if err := unix.Access(source, unix.R_OK); err != nil {
		return false, fmt.Errorf("read %s: %w", source, err)
	}
	info := cpio.Info{Mode: unix.S_IFREG | 0o644, FileSize: uint64(stat.Size())}
	if executable = stat.Mode()&0o111 != 0; executable {
		info.Mode |= 0o111
	}
	if stat.Mode()&0o044 == 0 {
		info.Mode &^= 0o077
	}
	return executable, a.add(name, entry{cpio.Record{Info: info}, source})
}

// addProgram is addFile, and adds the loader and libraries of a file that has them.
func (a *archive) addProgram(name, source string) error {
	if executable, err := a.addFile(name, source); err != nil || !executable {
		return err
	}
	libraries, err := librariesOf(source)
	if err != nil {
		return fmt.Errorf("find the libraries of %s: %w", source, err)
	}
	for _, library := range libraries {
		if _, err := a.addFile(path.Join("/", library), library); err != nil {
			return err
		}
	}
	return nil
}

func librariesOf(source string) ([]string, error) {
	if source == self { // to the loader, which does the listing, that would mean itself
		source = fmt.Sprintf("/proc/%d/exe", os.Getpid())
	}
	return ldd.List(source)
}

// write writes the entries in order of name, which puts each folder before what it holds.
func (a *archive) write(w io.Writer) error {
	buffered := bufio.NewWriterSize(w, 1<<16)
	records := cpio.Newc.Writer(buffered)
	for _, name := range slices.Sorted(maps.Keys(a.entries)) {
		e := a.entries[name]
		e.Name, e.NLink = name[1:], 1
		if e.source != "" {
			f, err := os.Open(e.source)
			if err != nil {
				return err
			}
			defer f.Close() //nolint:errcheck // only read
			e.ReaderAt = io.NewSectionReader(f, 0, int64(e.FileSize))
		}
		if err := records.WriteRecord(e.Record); err != nil {
			return err
		}
	}
	if err := cpio.WriteTrailer(records); err != nil {
		return err
	}
	return buffered.Flush()
}
