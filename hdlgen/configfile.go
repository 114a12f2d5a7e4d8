package hdlgen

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

const (
	maxConfigBytes = 1 << 20
	byteOrderMark  = "\ufeff"
)

// ReadConfig reads and validates a TOML file of at most 1 MiB. Keys may be in any case. Those left
// out keep their defaults, except that the default pdc_window shrinks to fit trackers and pdcs.
func ReadConfig(path string) (Config, error) {
	f, err := os.Open(path)
	if err != nil {
		return Config{}, fmt.Errorf("cannot read the configuration: %w", err)
	}
	defer func() { _ = f.Close() }()
	text, err := io.ReadAll(io.LimitReader(f, maxConfigBytes+1))
	switch {
	case err != nil:
		return Config{}, fmt.Errorf("cannot read the configuration: %w", err)
	case len(text) > maxConfigBytes:
		return Config{}, fmt.Errorf("%s: a configuration file is at most 1 MiB", path)
	case bytes.IndexByte(text, 0) >= 0:
		return Config{}, fmt.Errorf("%s: not UTF-8 text; save it as UTF-8", path)
	}
	c, line, err := parseConfig(bytes.TrimPrefix(text, []byte(byteOrderMark)))
	if err != nil {
		return Config{}, fmt.Errorf("%s:%d: %w", path, line, err)
	}
	return c, nil
}

// parseConfig goes a statement at a time, since decoding the whole text would lose the lines.
func parseConfig(text []byte) (c Config, line int, err error) {
	c = DefaultConfig()
	lines := map[string]int{} // where each key was set
	var p unstable.Parser
	for p.Reset(text); p.NextExpression(); {
		statement := p.Expression()
		var parts []string
		for part := statement.Key(); part.Next(); {
			parts, line = append(parts, string(part.Node().Data)), p.Shape(part.Node().Raw).Start.Line
		}
		key := strings.ToLower(strings.Join(parts, "."))
		if statement.Kind != unstable.KeyValue {
			return c, line, fmt.Errorf("unknown section %q: the file has no sections", key)
		}
		if first, twice := lines[key]; twice {
			return c, line, fmt.Errorf("%s is already set on line %d", key, first)
		}
		if err := c.set(key, statement.Value()); err != nil {
			return c, line, err
		}
		lines[key] = line
	}
	if syntax, ok := errors.AsType[*unstable.ParserError](p.Error()); ok {
		return c, p.Shape(p.Range(syntax.Highlight)).Start.Line, fmt.Errorf("not valid TOML: %w", syntax)
	}
	if lines["pdc_window"] == 0 {
		c.fitWindow()
	}
	key, err := c.check()
	return c, lines[key], errors.Join(p.Error(), err)
}

func (c *Config) set(key string, value *unstable.Node) error {
	var known []string
	for _, f := range c.features() {
		if known = append(known, f.key); f.key != key {
			continue
		}
		if value.Kind != unstable.Bool {
			return fmt.Errorf("%s must be true or false, without quotes", key)
		}
		*f.value = string(value.Data) == "true"
		return nil
	}
	for _, n := range append([]count{{key: "width", value: &c.Width}}, c.counts()...) {
		if known = append(known, n.key); n.key != key {
			continue
		}
		if value.Kind != unstable.Integer {
			return fmt.Errorf("%s must be a whole number, without quotes", key)
		}
		var number struct{ N int }
		if toml.Unmarshal(append([]byte("n="), value.Data...), &number) != nil {
			return fmt.Errorf("%s is %.40s, which is out of range", key, value.Data)
		}
		*n.value = number.N
		return nil
	}
	return fmt.Errorf("unknown key %.40q; the keys are %s", key, strings.Join(known, ", "))
}
