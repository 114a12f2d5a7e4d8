package hdlgen

import (
	"fmt"
	"strings"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
)

// Config holds the generator's options. Start from [DefaultConfig]. Every count is a power of two;
// docs/configuration.md gives the limits.
type Config struct {
	Width        int  `toml:"width" json:"width"`               // bits in the datapath: 128, 512 or 2048
	TSS          bool `toml:"tss" json:"tss"`                   // include AES-256-GCM
	Atomics      bool `toml:"atomics" json:"atomics"`           // include the atomic unit
	RCCC         bool `toml:"rccc" json:"rccc"`                 // include receiver credit
	Push         bool `toml:"push" json:"push"`                 // take work that the host writes to its doorbell page
	PDCs         int  `toml:"pdcs" json:"pdcs"`                 // packet delivery contexts
	Trackers     int  `toml:"trackers" json:"trackers"`         // packets in flight, over all PDCs
	PDCWindow    int  `toml:"pdc_window" json:"pdc_window"`     // packets in flight on one PDC
	Keys         int  `toml:"keys" json:"keys"`                 // receive keys
	Regions      int  `toml:"regions" json:"regions"`           // memory regions
	Endpoints    int  `toml:"endpoints" json:"endpoints"`       // endpoints, each with a doorbell page
	WorkSlots    int  `toml:"work_slots" json:"work_slots"`     // operations in flight
	Routes       int  `toml:"routes" json:"routes"`             // pairs of an endpoint and a remote process
	Destinations int  `toml:"destinations" json:"destinations"` // congestion contexts
	Domains      int  `toml:"domains" json:"domains"`           // secure domains
}

// DefaultConfig is the 100 Gb/s core.
func DefaultConfig() Config { return Config(arch.Default()) }

const (
	minWindow = 16
	// maxWindowTotal bounds the tables that have an entry for each place in each PDC's window.
	maxWindowTotal = 1 << 22
)

// A count is an option that sizes a table.
type count struct {
	key      string
	value    *int
	min, max int
}

func (c *Config) counts() []count {
	return []count{
		{"pdcs", &c.PDCs, 4, 1 << 15},
		{"trackers", &c.Trackers, 2 * minWindow, 1 << 16},
		{"pdc_window", &c.PDCWindow, minWindow, 1 << 10},
		{"keys", &c.Keys, 8, 1 << 16},
		{"regions", &c.Regions, 4, 1 << 16},
		{"endpoints", &c.Endpoints, 4, 1 << 8},
		{"work_slots", &c.WorkSlots, 32, 1 << 15},
		{"routes", &c.Routes, 4, 1 << 16},
		{"destinations", &c.Destinations, 4, 1 << 16},
		{"domains", &c.Domains, 4, 1 << 8},
	}
}

// A feature is an option that adds a block.
type feature struct {
	key   string
	value *bool
}

func (c *Config) features() []feature {
	return []feature{{"tss", &c.TSS}, {"atomics", &c.Atomics}, {"rccc", &c.RCCC}, {"push", &c.Push}}
}

// String lists the options as key=value.
func (c Config) String() string {
	pairs := []string{fmt.Sprint("width=", c.Width)}
	for _, f := range c.features() {
		pairs = append(pairs, fmt.Sprint(f.key, "=", *f.value))
	}
	for _, n := range c.counts() {
		pairs = append(pairs, fmt.Sprint(n.key, "=", *n.value))
	}
	return strings.Join(pairs, " ")
}

// Validate reports the first option that is out of range.
func (c Config) Validate() error {
	_, err := c.check()
	return err
}

// check is Validate, with the key to blame.
func (c Config) check() (key string, err error) {
	if c.Width != 128 && c.Width != 512 && c.Width != 2048 {
		return "width", fmt.Errorf("width is %d, but must be 128, 512 or 2048", c.Width)
	}
	for _, n := range c.counts() {
		if v := *n.value; v < n.min || v > n.max || v&(v-1) != 0 {
			return n.key, fmt.Errorf("%s is %d, but must be a power of two from %d to %d", n.key, v, n.min, n.max)
		}
	}
	if c.PDCWindow > c.Trackers/2 {
		return "pdc_window", fmt.Errorf("pdc_window is %d, but must be at most %d, half of trackers", c.PDCWindow, c.Trackers/2)
	}
	if c.PDCWindow > maxWindowTotal/c.PDCs {
		return "pdc_window", fmt.Errorf("pdc_window is %d, but with %d pdcs must be at most %d", c.PDCWindow, c.PDCs, maxWindowTotal/c.PDCs)
	}
	return "", nil
}

// fitWindow shrinks PDCWindow to what the trackers and PDCs allow.
func (c *Config) fitWindow() {
	for c.PDCWindow > minWindow && (c.PDCWindow > c.Trackers/2 || c.PDCs > maxWindowTotal/c.PDCWindow) {
		c.PDCWindow /= 2
	}
}
