package hdlgen

import (
	"fmt"
	"strings"

	"github.com/uetnic/uetnic/internal/tomlfile"
)

// ReadConfig reads and validates a TOML file of at most 1 MiB. Keys may be in any case. Those left
// out keep their defaults, except that the default pdc_window shrinks to fit trackers and pdcs.
func ReadConfig(path string) (Config, error) {
	text, err := tomlfile.Read(path, "configuration file")
	if err != nil {
		return Config{}, err
	}
	c, line, err := parseConfig(text)
	if err != nil {
		return Config{}, fmt.Errorf("%s:%d: %w", path, line, err)
	}
	return c, nil
}

func parseConfig(text []byte) (c Config, line int, err error) {
	c = DefaultConfig()
	lines := map[string]int{} // where each key was set
	line, err = tomlfile.Walk(text, func(s tomlfile.Statement) error {
		if s.Section {
			return fmt.Errorf("unknown section %q: the file has no sections", s.Key)
		}
		lines[s.Key] = s.Line
		return c.set(s)
	})
	if err != nil {
		return c, line, err
	}
	if lines["pdc_window"] == 0 {
		c.fitWindow()
	}
	key, err := c.check()
	return c, lines[key], err
}

func (c *Config) set(s tomlfile.Statement) (err error) {
	var known []string
	for _, f := range c.features() {
		if known = append(known, f.key); f.key == s.Key {
			*f.value, err = s.Bool()
			return err
		}
	}
	for _, n := range append([]count{{key: "width", value: &c.Width}}, c.counts()...) {
		if known = append(known, n.key); n.key == s.Key {
			*n.value, err = s.Int()
			return err
		}
	}
	return fmt.Errorf("unknown key %.40q; the keys are %s", s.Key, strings.Join(known, ", "))
}
