package twohost

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/measure"
)

// Params are what both hosts must do alike. Their names in JSON are those of the flags.
type Params struct {
	Operation string `json:"operation"`
	TSS       string `json:"tss"` // on or off

	Size   int     `json:"size"`
	All    bool    `json:"all"` // each power of two from 2 to Size
	Iters  int     `json:"iters,omitzero"`
	Depth  int     `json:"depth"`
	PDCs   int     `json:"pdcs"`
	Lat    bool    `json:"lat"`
	Bidir  bool    `json:"bidir"`
	Mode   string  `json:"mode"`
	Offset int     `json:"offset"`
	Rate   float64 `json:"rate,omitzero"`
	Seed   uint64  `json:"seed"`

	MTU       int           `json:"mtu"`
	CC        string        `json:"cc"`
	Spray     string        `json:"spray"`
	RoundTrip time.Duration `json:"round-trip,omitzero"`
}

// Modes are the delivery modes by name.
var Modes = map[string]uet.Mode{"rud": uet.RUD, "rod": uet.ROD, "rudi": uet.RUDI}

// PingPong reports whether latency is half the round trip of a message and its answer.
func (p Params) PingPong() bool {
	return p.Lat && (p.Operation == measure.Write.String() || p.Operation == measure.Send.String())
}

func (p Params) sizes() (sizes []int) {
	if !p.All {
		return []int{p.Size}
	}
	for size := 2; size <= p.Size; size *= 2 {
		sizes = append(sizes, size)
	}
	return sizes
}

// Validate refuses what no two cards could do.
func (p Params) Validate() error {
	_, _, err := p.configs()
	return err
}

func (p Params) configs() (run measure.Config, card uet.Config, err error) {
	mode, known := Modes[p.Mode]
	if !known {
		return run, card, fmt.Errorf("there is no mode %.20q", p.Mode)
	}
	run = measure.Config{Mode: mode, Size: p.Size, Iters: p.Iters, Depth: p.Depth, PDCs: p.PDCs,
		Bidir: p.Bidir, RateGbps: p.Rate, Offset: p.Offset, Seed: p.Seed}
	for run.Op <= measure.Atomic && run.Op.String() != p.Operation {
		run.Op++
	}
	if p.All && (run.Op == measure.Atomic || p.Size < 2) {
		return run, card, errors.New("--all goes from 2 bytes up to --size, so it needs a size of at least 2, and is not for atomics")
	}
	if p.TSS == "off" {
		card.Protection = uet.CRC
	}
	card.Network.MTU, card.Timing.NetworkRoundTrip = p.MTU, p.RoundTrip
	algorithm, algorithmErr := uet.ParseAlgorithm(p.CC)
	spraying, sprayingErr := uet.ParseSpraying(p.Spray)
	card.Congestion = uet.Congestion{Algorithm: algorithm, Spraying: spraying}
	return run, card, cmp.Or(algorithmErr, sprayingErr, card.Network.Validate(), measure.Side{PingPong: p.PingPong()}.Validate(run))
}

// admit refuses a client that differs from the server p in the operation, in TSS, or in a flag that the server was given.
func (p Params) admit(client Params, given []string) error {
	if p.Operation != client.Operation {
		return fmt.Errorf("the operation is %q on the server and %.20q on the client: start both with the same", p.Operation, client.Operation)
	}
	if p.TSS != client.TSS {
		return fmt.Errorf("--tss is %q on the server and %.20q on the client: give both the same", p.TSS, client.TSS)
	}
	if err := client.Validate(); err != nil {
		return err
	}
	ours, theirs := p.byFlag(), client.byFlag()
	var differences []string
	for _, flag := range given {
		if ours[flag] != theirs[flag] {
			differences = append(differences, fmt.Sprintf("--%s is %s on the server and %.40s on the client", flag, ours[flag], cmp.Or(theirs[flag], "left out")))
		}
	}
	if differences != nil {
		return fmt.Errorf("%s: give both the same, or leave it out on the server, which then follows the client", strings.Join(differences, "; "))
	}
	return nil
}

func (p Params) byFlag() map[string]string {
	var fields map[string]json.RawMessage
	text, _ := json.Marshal(p) // only a rate that is not finite could fail, and no flag or message gives one
	_ = json.Unmarshal(text, &fields)
	values := map[string]string{}
	for flag, value := range fields {
		values[flag] = string(value)
	}
	if p.RoundTrip != 0 {
		values["round-trip"] = p.RoundTrip.String()
	}
	return values
}
