// Package treetext records parts of a file tree, such as sysfs, as text for tests. A line is a comment after #, or one of
//
//	PATH dir
//	PATH link TARGET
//	PATH text "QUOTED AS IN GO"
//	PATH data LENGTH HEX, where the zeros at the end are left out
package treetext

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"
)

// A recorder holds the rest of each line by its path.
type recorder struct {
	root  string
	lines map[string]string
}

// Record describes the files below root that match the patterns, and each symbolic link on the way to them.
// Links must be relative, and names without spaces. A device becomes an empty file.
func Record(root string, patterns []string) (string, error) {
	r := recorder{root, map[string]string{}}
	for _, pattern := range patterns {
		names, err := fs.Glob(os.DirFS(root), pattern)
		if err != nil {
			return "", fmt.Errorf("%s: %w", pattern, err)
		}
		for _, name := range names {
			if name, err = r.follow(".", name); err == nil {
				err = r.add(name)
			}
			if err != nil {
				return "", err
			}
		}
	}
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(r.lines)) {
		fmt.Fprintln(&text, name, r.lines[name])
	}
	return text.String(), nil
}

// follow returns where a name leads from the folder at, and records the links that it passes.
func (r recorder) follow(at, name string) (_ string, err error) {
	if _, err := os.Stat(filepath.Join(r.root, at, name)); err != nil { // such as a loop
		return "", err
	}
	for part := range strings.SplitSeq(name, "/") {
		at = path.Join(at, part)
		if target, notLink := os.Readlink(filepath.Join(r.root, at)); notLink == nil {
			r.lines[at] = "link " + target
			if at, err = r.follow(path.Dir(at), target); err != nil {
				return "", err
			}
		}
	}
	return at, nil
}

func (r recorder) add(name string) error {
	var data []byte
	info, err := os.Stat(filepath.Join(r.root, name))
	if err == nil && info.Mode().IsRegular() {
		data, err = os.ReadFile(filepath.Join(r.root, name))
	}
	switch {
	case err != nil:
		return err
	case info.IsDir():
		r.lines[name] = "dir"
	case bytes.IndexByte(data, 0) < 0:
		r.lines[name] = fmt.Sprintf("text %q", data)
	default:
		r.lines[name] = fmt.Sprintf("data %d %x", len(data), bytes.TrimRight(data, "\x00"))
	}
	return nil
}

// Parse reads a recording. [os.CopyFS] makes a real tree of the result.
func Parse(text string) (fstest.MapFS, error) {
	tree := fstest.MapFS{}
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		name, rest, _ := strings.Cut(line, " ")
		file, ok := parseFile(rest)
		if !ok || !fs.ValidPath(name) {
			return nil, fmt.Errorf("line %d describes no file: %.80q", i+1, line)
		}
		tree[name] = file
	}
	return tree, nil
}

func parseFile(text string) (_ *fstest.MapFile, ok bool) {
	switch kind, rest, _ := strings.Cut(text, " "); kind {
	case "dir":
		return &fstest.MapFile{Mode: fs.ModeDir}, rest == ""
	case "link":
		return &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(rest)}, rest != ""
	case "text":
		content, err := strconv.Unquote(rest)
		return &fstest.MapFile{Data: []byte(content)}, err == nil
	case "data":
		number, digits, _ := strings.Cut(rest, " ")
		length, lengthErr := strconv.ParseUint(number, 10, 20)
		start, err := hex.DecodeString(digits)
		data := make([]byte, length)
		return &fstest.MapFile{Data: data}, lengthErr == nil && err == nil && copy(data, start) == len(start)
	}
	return nil, false
}
