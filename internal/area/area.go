// Package area holds a core's synthesis report against a board's part, and writes the files of bitstreams/.
package area

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"text/tabwriter"

	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/internal/atomicfile"
	"github.com/uetnic/uetnic/internal/board"
	"github.com/uetnic/uetnic/internal/synth"
)

// The files that Save writes.
const (
	ManifestFile = "manifest.json"
	ReportFile   = "report.txt"
)

// A Fit is how much of a board's part its core takes.
type Fit struct {
	Board        string  `json:"board"`
	Part         string  `json:"part"`
	LimitPercent int     `json:"limit_percent"`
	Shares       []Share `json:"shares"`
}

// A Share is that for one kind of resource.
type Share struct {
	Resource string  `json:"resource"`
	Used     float64 `json:"used"`
	Capacity int     `json:"capacity"`
	Percent  float64 `json:"percent"` // to one decimal; 0 if the part has none
}

// FitOf compares a core with a board.
func FitOf(b board.Board, r synth.Resources) Fit {
	share := func(resource string, used float64, capacity int) Share {
		s := Share{Resource: resource, Used: used, Capacity: capacity}
		if capacity > 0 {
			s.Percent = math.Round(1000*used/float64(capacity)) / 10
		}
		return s
	}
	c := b.Capacity
	return Fit{Board: b.Name, Part: b.Part, LimitPercent: c.CorePercent, Shares: []Share{
		share("luts", float64(r.LUTs), c.LUTs), share("bram36", r.BRAM36, c.BRAM36), share("uram", float64(r.URAM), c.URAM),
	}}
}

// Check names each resource of which the core takes more than the board allows.
func (f Fit) Check() (err error) {
	for _, s := range f.Shares {
		if limit := float64(f.LimitPercent*s.Capacity) / 100; s.Used > limit {
			err = errors.Join(err, fmt.Errorf("the core takes %g %s, and %s allows %g: %d%% of %d",
				s.Used, s.Resource, f.Board, limit, f.LimitPercent, s.Capacity))
		}
	}
	return err
}

// WriteText writes the report, and then the shares.
func WriteText(w io.Writer, r *synth.Report, f Fit) error {
	if err := r.WriteText(w); err != nil {
		return err
	}
	t := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(t, "\n%s\tcore\t%s\tshare\tlimit\n", f.Board, f.Part)
	for _, s := range f.Shares {
		fmt.Fprintf(t, "%s\t%g\t%d\t%.1f%%\t%d%%\n", s.Resource, s.Used, s.Capacity, s.Percent, f.LimitPercent)
	}
	return t.Flush()
}

// A manifest says what was synthesised, and what came of it.
type manifest struct {
	Fit
	synth.Resources
	Config hdlgen.Config `json:"config"`
	Hash   string        `json:"rtl_sha256"`
	Yosys  string        `json:"yosys"`
}

// Save writes the manifest and the report into a folder. They leave out what a run cost, so that the same RTL gives the same files.
func Save(dir string, b board.Board, design *hdlgen.Design, r *synth.Report) error {
	fit, untimed := FitOf(b, r.Resources), *r
	untimed.WallSeconds = 0
	var report bytes.Buffer
	if err := WriteText(&report, &untimed, fit); err != nil {
		return err
	}
	text, err := json.MarshalIndent(manifest{fit, r.Resources, b.Core, hash(design), r.Yosys}, "", "  ")
	if err != nil {
		return err
	}
	if err := atomicfile.WriteFile(filepath.Join(dir, ReportFile), report.Bytes()); err != nil {
		return err
	}
	return atomicfile.WriteFile(filepath.Join(dir, ManifestFile), append(text, '\n'))
}

// hash is that of the sources, one after another in compile order.
func hash(design *hdlgen.Design) string {
	h := sha256.New()
	for _, f := range design.Files {
		h.Write([]byte(f.Text))
	}
	return hex.EncodeToString(h.Sum(nil))
}

// Source is a core as synthesis takes it.
func Source(design *hdlgen.Design) synth.Design {
	source := synth.Design{Top: design.Top}
	for _, f := range design.Files {
		source.Files = append(source.Files, synth.File(f))
	}
	return source
}
