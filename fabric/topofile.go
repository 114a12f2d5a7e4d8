package fabric

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
)

const maxTopologyFile = 1 << 20

// The keywords of a .topo file.
const (
	keyNodes          = "Nodes"
	keyTiers          = "Tiers"
	keyPodSize        = "Podsize"
	keyTier           = "Tier"
	keyGbps           = "Downlink_speed_Gbps"
	keyLatency        = "Downlink_Latency_ns"
	keySwitchLatency  = "Switch_Latency_ns"
	keyRadixDown      = "Radix_Down"
	keyRadixUp        = "Radix_Up"
	keyOversubscribed = "Oversubscribed"
	keyBundle         = "Bundle"
)

var (
	headerKeys = []string{keyNodes, keyTiers, keyPodSize}
	tierKeys   = []string{keyGbps, keyLatency, keySwitchLatency, keyRadixDown, keyRadixUp, keyOversubscribed, keyBundle,
		"Queue_Down", "Queue_Up"} // htsim too reads these two and uses neither
	allKeys = slices.Concat(headerKeys, tierKeys, []string{keyTier})
)

// ParseTopology reads and validates a .topo file of the Ultra Ethernet Consortium's htsim.
func ParseTopology(r io.Reader) (Topology, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxTopologyFile+1))
	switch {
	case err != nil:
		return Topology{}, err
	case len(data) > maxTopologyFile:
		return Topology{}, fmt.Errorf("the file is over %d bytes, too long for a topology", maxTopologyFile)
	case slices.Contains(data, 0):
		return Topology{}, errors.New("the file is binary or UTF-16; save it as UTF-8 text")
	}
	text := strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n").Replace(string(data))
	file := topoFile{tier: header, settings: map[place]setting{}}
	for i, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(line, "#")
		if err := file.add(i+1, strings.Fields(line)); err != nil {
			return Topology{}, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	t, err := file.topology()
	if err != nil {
		return Topology{}, file.locate(err)
	}
	return t, nil
}

// A topoFile is what the lines so far have set.
type topoFile struct {
	tier     int // of the open block
	settings map[place]setting
}

type setting struct{ value, line int }

func (f *topoFile) add(line int, words []string) error {
	if len(words) == 0 {
		return nil
	}
	known := slices.IndexFunc(allKeys, func(k string) bool { return strings.EqualFold(k, words[0]) })
	if f.tier == header && (known < 0 || slices.Contains(tierKeys, allKeys[known])) {
		return nil // as htsim does
	}
	if known < 0 {
		return fmt.Errorf("unknown keyword %.40q; a tier takes %s", words[0], strings.Join(tierKeys, ", "))
	}
	keyword := allKeys[known]
	if len(words) < 2 {
		return fmt.Errorf("%s needs a number", keyword)
	}
	number, err := strconv.ParseUint(words[1], 10, 31)
	if err != nil {
		return fmt.Errorf("%s needs a whole number below 2^31, not %.40q", keyword, words[1])
	}
	value := int(number)
	switch {
	case keyword == keyTier:
		f.tier = value
		err = inRange(header, keyTier, value, 0, 2)
	case f.tier != header && slices.Contains(headerKeys, keyword):
		err = fmt.Errorf("%s belongs before the first Tier", keyword)
	case keyword == keyTiers:
		err = inRange(header, keyTiers, value, 2, 3)
	case keyword == keyRadixUp && f.tier == 2:
		err = errors.New("tier 2 is the top, and takes no Radix_Up")
	case keyword == keyOversubscribed || keyword == keyBundle: // in a Tier, 0 would mean 1
		err = inRange(f.tier, keyword, value, 1, maxHosts)
	}
	at := place{f.tier, keyword}
	if first, repeated := f.settings[at]; repeated && err == nil {
		err = fmt.Errorf("%s repeats line %d", keyword, first.line)
	}
	f.settings[at] = setting{value, line}
	return err
}

func (f *topoFile) has(tier int, keyword string) bool {
	return f.settings[place{tier, keyword}].line > 0
}

func (f *topoFile) topology() (Topology, error) {
	var missing error
	optional := func(tier int, keyword string) int { return f.settings[place{tier, keyword}].value }
	required := func(tier int, keyword string) int {
		if missing == nil && !f.has(tier, keyword) {
			missing = blame(tier, keyword, "is missing")
		}
		return optional(tier, keyword)
	}
	t := Topology{Nodes: required(header, keyNodes), Tiers: make([]Tier, required(header, keyTiers)), PodSize: required(header, keyPodSize)}
	for i := range t.Tiers {
		if missing == nil && !f.has(i, keyTier) {
			missing = blame(header, keyTiers, "is %d, but no block starts with \"Tier %d\"", len(t.Tiers), i)
		}
		t.Tiers[i] = Tier{
			Gbps: required(i, keyGbps), Latency: time.Duration(required(i, keyLatency)), RadixDown: required(i, keyRadixDown),
			SwitchLatency:  time.Duration(optional(i, keySwitchLatency)),
			Oversubscribed: max(1, optional(i, keyOversubscribed)), Bundle: max(1, optional(i, keyBundle)),
		}
		if i < len(t.Tiers)-1 {
			t.Tiers[i].RadixUp = required(i, keyRadixUp)
		}
	}
	switch {
	case missing != nil:
		return t, missing
	case f.has(len(t.Tiers), keyTier):
		return t, blame(header, keyTiers, "is 2, but a block starts with \"Tier 2\"")
	}
	return t, t.Validate()
}

// locate adds the line of the value that err blames or, if that was left out, of its block.
func (f *topoFile) locate(err error) error {
	if e, ok := errors.AsType[*keywordError](err); ok {
		for _, keyword := range []string{e.keyword, keyTier} {
			if f.has(e.tier, keyword) {
				return fmt.Errorf("line %d: %w", f.settings[place{e.tier, keyword}].line, err)
			}
		}
	}
	return err
}
