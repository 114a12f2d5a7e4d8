// Package doctor finds out why a card does not work, or works badly, and says what to do.
// It changes no setting, and reads a card in use only through its owner.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/uetnic/uetnic/internal/device"
	"github.com/uetnic/uetnic/internal/pci"
	"github.com/uetnic/uetnic/internal/rundir"
)

// A Severity says how much a finding matters.
type Severity string

const (
	Error   Severity = "error"   // something is broken
	Warning Severity = "warning" // it works, but slowly or at a risk
	Note    Severity = "note"
)

// A Finding is one thing that is wrong. Scripts depend on its Name.
type Finding struct {
	Name     string   `json:"name"`
	Severity Severity `json:"severity"`
	Device   string   `json:"device,omitempty"` // empty if it is about the machine
	Problem  string   `json:"problem"`
	Remedy   string   `json:"remedy"`
}

// A Report is the JSON of `uetnic doctor`.
type Report struct {
	OK       bool      `json:"ok"` // no finding is an error
	Cards    []Card    `json:"cards"`
	Findings []Finding `json:"findings"` // the worst first
}

// A Card is one that was examined.
type Card struct {
	Device string `json:"device"`
	Read   bool   `json:"registers_read"`
	PID    int    `json:"pid,omitempty"` // of its owner
}

// Options say what to examine, and what is known of the network.
type Options struct {
	Device  string // as for device.Find, or Simulation
	PathMTU int    // the longest IP packet that the switches carry; 0 if unknown
	MTU     int    // the payload MTU that a card which is not set up will get
}

// Simulation is the Device that stands for cards inside a process.
const Simulation = "sim"

// A machine is all that the doctor looks at.
type machine struct {
	sys       pci.Tree
	proc, dev string
	root      string // of /etc and /usr
	getenv    func(string) string
	access    func(path string) error // whether this user may read and write it
	open      func(name string) (device.Bus, error)
	observe   func(context.Context) // lets time pass between two looks at counts
	linkTime  time.Duration         // for a link to come up once its port is enabled
}

// An exam gathers the findings about one card, or about the machine.
type exam struct {
	machine
	Options
	card     device.Card
	findings []Finding
}

func (e *exam) find(severity Severity, name, problem, remedy string) {
	e.findings = append(e.findings, Finding{name, severity, e.card.Name, problem, remedy})
}

func (e *exam) broken() bool {
	return slices.ContainsFunc(e.findings, func(f Finding) bool { return f.Severity == Error })
}

// Examine looks at this machine. It fails only if ctx ends.
func Examine(ctx context.Context, o Options) (Report, error) { return thisMachine().examine(ctx, o) }

func (m machine) examine(ctx context.Context, o Options) (Report, error) {
	r, host := Report{Cards: []Card{}}, exam{machine: m, Options: o, findings: []Finding{}}
	var cards []device.Card
	if o.Device != Simulation {
		cards = host.findCards()
	}
	if o.Device == "" || o.Device == Simulation {
		host.checkTools(len(cards) == 0)
	}
	if o.Device == "" {
		host.checkJob(ctx)
	}
	if len(cards) > 0 {
		host.checkRunFolder()
	}
	for _, card := range cards {
		e := exam{machine: m, Options: o, card: card}
		r.Cards = append(r.Cards, e.examineCard(ctx))
		host.findings = append(host.findings, e.findings...)
	}
	rank := func(f Finding) int { return slices.Index([]Severity{Error, Warning, Note}, f.Severity) }
	slices.SortStableFunc(host.findings, func(a, b Finding) int { return cmp.Compare(rank(a), rank(b)) })
	r.OK, r.Findings = !host.broken(), host.findings
	return r, ctx.Err()
}

func (e *exam) findCards() []device.Card {
	const xilinx = 0x10ee
	cards, err := device.Find(e.sys, e.Device)
	if err != nil {
		e.find(Error, "no-card", err.Error(), "Run `uetnic doctor` without --device to see which cards there are.")
	}
	if err != nil || len(cards) > 0 {
		return cards
	}
	problem := fmt.Sprintf("no PCI device has the ID %04x:%04x", pci.CardVendor, pci.CardDevice)
	remedy := "If a board is installed, check its power, load a uetnic bitstream and reboot."
	devices, _ := e.sys.Devices() // Find has just read them
	if i := slices.IndexFunc(devices, func(d pci.Device) bool { return d.Vendor == xilinx }); i >= 0 {
		remedy = fmt.Sprintf("%s is an FPGA with another design: load a uetnic bitstream and reboot.", devices[i].Address)
	}
	if e.Device != "" {
		e.find(Error, "no-card", problem, remedy)
	} else {
		e.find(Warning, "no-card", problem+", and no `uetnic sim serve` runs in "+rundir.Name(), remedy+" Simulation needs no card.")
	}
	return nil
}

func (e *exam) examineCard(ctx context.Context) Card {
	d := e.card.PCI
	var before []portErrors
	if d != nil {
		e.checkVFIO(*d)
		before = countErrors(*d)
	}
	first, owned := e.askOwner(ctx)
	if owned || before != nil {
		e.observe(ctx)
	}
	if d != nil {
		e.checkErrorCounts(before, countErrors(*d)) // before opening the card, which may reset its link
	}
	seen := e.checkRegisters(ctx, first, owned)
	if d != nil {
		e.checkLink(*d)
		e.checkReporting(*d)
		e.checkLockedMemory(seen.PID)
		e.checkNUMA(*d, seen.PID)
	}
	return seen
}

// Print writes the report for people.
func (r Report) Print(w io.Writer) error {
	var b strings.Builder
	for _, c := range r.Cards {
		switch {
		case c.PID != 0:
			fmt.Fprintf(&b, "card %s: read through its owner, process %d\n", c.Device, c.PID)
		case c.Read:
			fmt.Fprintf(&b, "card %s: read\n", c.Device)
		default:
			fmt.Fprintf(&b, "card %s: its registers were not read\n", c.Device)
		}
	}
	for _, f := range r.Findings {
		if b.Len() > 0 {
			b.WriteByte('\n')
		}
		fmt.Fprintf(&b, "%s: %s\n  %s\n  %s\n", f.Severity, strings.TrimSpace(f.Name+" "+f.Device), f.Problem, f.Remedy)
	}
	if len(r.Findings) == 0 {
		b.WriteString("no findings\n")
	}
	_, err := io.WriteString(w, b.String())
	return err
}
