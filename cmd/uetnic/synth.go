package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/internal/area"
	"github.com/uetnic/uetnic/internal/board"
	"github.com/uetnic/uetnic/internal/synth"
)

func newSynthCommand() *cobra.Command {
	var name, out string
	cmd := &cobra.Command{
		Use:   "synth",
		Short: "Estimate the core's area and logic depth with Yosys",
		Long: fmt.Sprintf(`Map the core to UltraScale+ cells with Yosys, and estimate its area and logic depth. This takes minutes.

It fails if a path has more than %d LUT levels, if a table meant for block RAM became something else,
or if a board's core takes more of the part than the board allows.`, synth.DefaultLevelLimit),
		Example: "  uetnic synth --config small.toml\n  uetnic synth --board k3p-s --out bitstreams/k3p-s",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch given := cmd.Flags().Changed; {
			case given("board") && given("config"):
				return misuse(errors.New("--board and --config each choose the core; give one"))
			case given("out") && (out == "" || !given("board")):
				return misuse(errors.New("--out needs the name of a folder, and --board"))
			case given("board"):
				return synthBoard(cmd, name, out)
			}
			config, design, err := generate(cmd)
			if err != nil {
				return err
			}
			r, err := synth.Run(cmd.Context(), area.Source(design), synth.Options{Progress: cmd.ErrOrStderr()})
			if err != nil {
				return err
			}
			return errors.Join(report(cmd, synthResult{Report: r, Config: config}, r.WriteText), brokenRules(r, design.BlockRAMs))
		},
	}
	cmd.Flags().StringVar(&name, "board", "", "take the core of the board with this `NAME`, and give its share of the part")
	cmd.Flags().StringVar(&out, "out", "", "with --board, also write "+area.ManifestFile+" and "+area.ReportFile+" to this `DIR`")
	addConfigFlag(cmd)
	addJSONFlag(cmd)
	return cmd
}

type synthResult struct {
	*synth.Report
	Config hdlgen.Config `json:"config"`
	Fit    *area.Fit     `json:"fit,omitempty"`
}

func synthBoard(cmd *cobra.Command, name, out string) error {
	b, err := board.Load(name)
	if err != nil {
		return misuse(err)
	}
	if out != "" { // now, and not after minutes of work
		if err := os.MkdirAll(out, 0o777); err != nil {
			return err
		}
	}
	design, err := hdlgen.Generate(b.Core)
	if err != nil {
		return err
	}
	r, err := synth.Run(cmd.Context(), area.Source(design), synth.Options{Progress: cmd.ErrOrStderr()})
	if err != nil {
		return err
	}
	fit := area.FitOf(b, r.Resources)
	err = report(cmd, synthResult{r, b.Core, &fit}, func(w io.Writer) error { return area.WriteText(w, r, fit) })
	if out != "" {
		err = errors.Join(err, area.Save(out, b, design, r))
	}
	return errors.Join(err, brokenRules(r, design.BlockRAMs), fit.Check())
}

// brokenRules says where a report falls short of the design rules.
func brokenRules(r *synth.Report, blockRAMs []string) error {
	var broken []error
	if len(r.Paths) > 0 {
		broken = append(broken, fmt.Errorf("the deepest path has %d LUT levels, and the limit is %d", r.MaxLogicLevels, r.LevelLimit))
	}
	for _, m := range r.Memories {
		if name := m.Module + "." + m.Name; m.Kind != synth.BlockRAM && slices.Contains(blockRAMs, name) {
			broken = append(broken, fmt.Errorf("%s became %s, not block RAM", name, m.Kind))
		}
	}
	return errors.Join(broken...)
}
