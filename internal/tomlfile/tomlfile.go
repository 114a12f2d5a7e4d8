// Package tomlfile reads TOML files that users write. It goes a statement at a time, since
// decoding the whole text would lose the lines.
package tomlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const maxBytes = 1 << 20

// Read returns the text of a file of at most 1 MiB, without its byte order mark. what names the kind of file.
func Read(path, what string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the %s: %w", what, err)
	}
	defer func() { _ = f.Close() }()
	text, err := io.ReadAll(io.LimitReader(f, maxBytes+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read the %s: %w", what, err)
	case len(text) > maxBytes:
		return nil, fmt.Errorf("%s: a %s is at most 1 MiB", path, what)
	case bytes.IndexByte(text, 0) >= 0:
		return nil, fmt.Errorf("%s: not UTF-8 text; save it as UTF-8", path)
	}
	return bytes.TrimPrefix(text, []byte("\ufeff")), nil
}

// A Statement sets a key, or starts a section.
type Statement struct {
	Key      string // in lower case
	Line     int
	Section  bool // [key] or [[key]]
	Repeated bool // [[key]]

	kind  unstable.Kind
	value string
}

// Walk hands each statement to take, and refuses a key that a section sets twice. With an error it returns the line.
func Walk(text []byte, take func(Statement) error) (line int, err error) {
	lines := map[string]int{}
	var p unstable.Parser
	line, counted := 1, uint32(0) // the parser would count each line from the start
	for p.Reset(text); p.NextExpression(); {
		node := p.Expression()
		var parts []string
		for part := node.Key(); part.Next(); {
			at := part.Node().Raw.Offset
			line, counted = line+bytes.Count(text[counted:at], []byte("\n")), at
			parts = append(parts, string(part.Node().Data))
		}
		s := Statement{
			Key: strings.ToLower(strings.Join(parts, ".")), Line: line,
			Section: node.Kind != unstable.KeyValue, Repeated: node.Kind == unstable.ArrayTable,
		}
		if s.Section {
			clear(lines)
		} else if first, twice := lines[s.Key]; twice {
			return line, fmt.Errorf("%s is already set on line %d", s.Key, first)
		} else {
			lines[s.Key], s.kind, s.value = line, node.Value().Kind, string(node.Value().Data)
		}
		if err := take(s); err != nil {
			return line, err
		}
	}
	if syntax, ok := errors.AsType[*unstable.ParserError](p.Error()); ok {
		return p.Shape(p.Range(syntax.Highlight)).Start.Line, fmt.Errorf("not valid TOML: %w", syntax)
	}
	return line, p.Error()
}

// Bool returns the value, which must be true or false.
func (s Statement) Bool() (bool, error) {
	if s.kind != unstable.Bool {
		return false, fmt.Errorf("%s must be true or false, without quotes", s.Key)
	}
	return s.value == "true", nil
}

// Int returns the value, which must be a whole number.
func (s Statement) Int() (int, error) {
	if s.kind != unstable.Integer {
		return 0, fmt.Errorf("%s must be a whole number, without quotes", s.Key)
	}
	var number struct{ N int }
	if toml.Unmarshal([]byte("n="+s.value), &number) != nil {
		return 0, fmt.Errorf("%s is %.40s, which is out of range", s.Key, s.value)
	}
	return number.N, nil
}

// Text returns the value, which must be a string that is not blank, without the spaces around it.
func (s Statement) Text() (string, error) {
	text := strings.TrimSpace(s.value)
	switch {
	case s.kind != unstable.String:
		return "", fmt.Errorf("%s must be text in quotes", s.Key)
	case text == "":
		return "", fmt.Errorf("%s is empty", s.Key)
	}
	return text, nil
}
