package fep

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"path/filepath"
	"slices"
	"strings"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/device"
	"github.com/uetnic/uetnic/internal/tomlfile"
	"github.com/uetnic/uetnic/internal/units"
)

const (
	version   = 1
	lastPlane = 255
)

// Read reads a FEP file. The path of a socket in it starts at the file's folder.
func Read(path string) (File, error) {
	text, err := tomlfile.Read(path, "FEP file")
	if err != nil {
		return File{}, err
	}
	f, line, err := parse(text, filepath.Dir(path))
	if err != nil {
		return File{}, fmt.Errorf("%s:%d: %w", path, line, err)
	}
	return f, nil
}

// A section is the statements that follow its header, or those before the first.
type section struct {
	header     tomlfile.Statement
	statements []tomlfile.Statement
}

func (s section) find(key string) (tomlfile.Statement, bool) {
	i := slices.IndexFunc(s.statements, func(st tomlfile.Statement) bool { return st.Key == key })
	if i < 0 {
		return s.header, false
	}
	return s.statements[i], true
}

// lineOf returns the line of a key, or else that of the header.
func (s section) lineOf(key string) int {
	st, _ := s.find(key)
	return st.Line
}

// A setter stores the value of one key.
type setter = func(tomlfile.Statement) error

// apply stores the section's values. unknown adds to the error for any other key.
func (s section) apply(setters map[string]setter, unknown string) (line int, err error) {
	for _, st := range s.statements {
		set, known := setters[st.Key]
		if !known {
			return st.Line, fmt.Errorf("unknown key %.40q; the keys here are %s%s", st.Key, strings.Join(slices.Sorted(maps.Keys(setters)), ", "), unknown)
		}
		if err := set(st); err != nil {
			return st.Line, err
		}
	}
	return 0, nil
}

func number(to *int, least, most int) setter {
	return func(s tomlfile.Statement) (err error) {
		if *to, err = s.Int(); err == nil && (*to < least || *to > most) {
			return fmt.Errorf("%s is %d; it must be from %d to %d", s.Key, *to, least, most)
		}
		return err
	}
}

func text[T any](to *T, parse func(string) (T, error)) setter {
	return func(s tomlfile.Statement) error {
		value, err := s.Text()
		if err == nil {
			*to, err = parse(value)
		}
		return err
	}
}

func parse(data []byte, folder string) (f File, line int, err error) {
	sections := []section{{header: tomlfile.Statement{Line: 1}}}
	line, err = tomlfile.Walk(data, func(s tomlfile.Statement) error {
		if last := &sections[len(sections)-1]; s.Section {
			sections = append(sections, section{header: s})
		} else {
			last.statements = append(last.statements, s)
		}
		return nil
	})
	if err != nil {
		return f, line, err
	}
	if line, err = f.readSettings(sections[0]); err != nil {
		return f, line, err
	}
	if len(sections) == 1 {
		return f, 1, errors.New("it lists no card: add a [[fep]] section with a device and an ip")
	}
	taken := map[string]int{}
	for _, s := range sections[1:] {
		p, line, err := readFEP(s, folder)
		if err == nil {
			line, err = f.add(p, s, taken)
		}
		if err != nil {
			return f, line, err
		}
	}
	return f, 0, nil
}

// readSettings looks at the version first, since a later one may have other keys.
func (f *File) readSettings(s section) (line int, err error) {
	st, found := s.find("version")
	if !found {
		return 1, fmt.Errorf("it has no version: begin it with the line version = %d", version)
	}
	if n, err := st.Int(); err != nil || n != version {
		return st.Line, cmp.Or(err, fmt.Errorf("the file is of version %d, and this uetnic reads only version %d", n, version))
	}
	const lastVLAN, lastPriority = 4094, 7
	line, err = s.apply(map[string]setter{
		"version":    func(tomlfile.Statement) error { return nil },
		"cc":         text(&f.Congestion.Algorithm, uet.ParseAlgorithm),
		"spray":      text(&f.Congestion.Spraying, uet.ParseSpraying),
		"vlan":       number(&f.Network.VLAN, 0, lastVLAN),
		"priority":   number(&f.Network.Priority, 0, lastPriority),
		"round_trip": text(&f.RoundTrip, units.ParseDuration),
		"tss": func(s tomlfile.Statement) error {
			on, err := s.Bool()
			if !on {
				f.Protection = uet.CRC
			}
			return err
		},
		"trim": func(s tomlfile.Statement) error {
			on, err := s.Bool()
			f.Congestion.NoTrim = !on
			return err
		},
		"mtu": func(s tomlfile.Statement) (err error) {
			if f.Network.MTU, err = s.Int(); err == nil && f.Network.MTU == 0 {
				return errors.New("mtu is 0; it must be 1024, 2048, 4096 or 8192")
			}
			return cmp.Or(err, uet.Network{MTU: f.Network.MTU}.Validate())
		},
	}, ", and each card has a section that starts with [[fep]]")
	if err != nil {
		return line, err
	}
	return s.lineOf("priority"), f.Network.Validate()
}

func readFEP(s section, folder string) (p FEP, line int, err error) {
	if h := s.header; h.Key != "fep" || !h.Repeated {
		return p, h.Line, fmt.Errorf("unknown section %.40q: each card has one that starts with [[fep]], in double brackets", h.Key)
	}
	line, err = s.apply(map[string]setter{
		"device":  text(&p.Device, func(name string) (string, error) { return device.Resolve(name, folder) }),
		"ip":      text(&p.IP, named("ip", parseIP)),
		"gateway": text(&p.Gateway, named("gateway", parseGateway)),
		"mac":     text(&p.MAC, named("mac", parseMAC)),
		"plane":   number(&p.Plane, 0, lastPlane),
	}, "; settings of all cards go before the first [[fep]]")
	switch {
	case err != nil:
		return p, line, err
	case p.Device == "":
		return p, s.header.Line, errors.New(`this [[fep]] has no device: add one, as in device = "0000:01:00.0"`)
	case !p.IP.IsValid():
		return p, s.header.Line, errors.New(`this [[fep]] has no ip: add one that is free on its network, as in ip = "10.0.0.1/24"`)
	}
	if err := driver.CheckAddress(p.IP.Addr(), [6]byte{2}); err != nil {
		return p, s.lineOf("ip"), err
	}
	if _, given := s.find("mac"); !given {
		p.MAC = p.mac()
	}
	if err := driver.CheckAddress(p.IP.Addr(), p.MAC); err != nil {
		return p, s.lineOf("mac"), err
	}
	return p, s.lineOf("gateway"), p.link().Validate(p.IP.Addr())
}

func named[T any](name string, parse func(name, text string) (T, error)) func(string) (T, error) {
	return func(text string) (T, error) { return parse(name, text) }
}

// add refuses a FEP that clashes with an earlier one. taken has the lines of all that those use.
func (f *File) add(p FEP, s section, taken map[string]int) (line int, err error) {
	for _, use := range [][2]string{
		{"device", "the device " + p.Device},
		{"ip", "the address " + p.IP.Addr().String()},
		{"mac", "the MAC address " + net.HardwareAddr(p.MAC[:]).String()},
	} {
		if first, twice := taken[use[1]]; twice {
			return s.lineOf(use[0]), fmt.Errorf("%s belongs to another FEP, on line %d", use[1], first)
		}
		taken[use[1]] = s.lineOf(use[0])
	}
	kind := func(is4 bool) string { return fmt.Sprint("plane ", p.Plane, is4) }
	if other, mixed := taken[kind(!p.IP.Addr().Is4())]; mixed {
		return s.lineOf("ip"), fmt.Errorf("plane %d has both IPv4 and IPv6 addresses, here and on line %d, and those cannot reach each other", p.Plane, other)
	}
	taken[kind(p.IP.Addr().Is4())] = s.lineOf("ip")
	f.FEPs = append(f.FEPs, p)
	return 0, nil
}
