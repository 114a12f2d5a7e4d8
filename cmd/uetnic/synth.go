package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/internal/synth"
)

func newSynthCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "synth",
		Short: "Estimate the core's area and logic depth with Yosys",
		Long: fmt.Sprintf(`Map the core to UltraScale+ cells with Yosys, and estimate its area and logic depth. This takes minutes.

It fails if a path has more than %d LUT levels, or a table meant for block RAM became something else.`, synth.DefaultLevelLimit),
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, design, err := generate(cmd)
			if err != nil {
				return err
			}
			source := synth.Design{Top: design.Top}
			for _, f := range design.Files {
				source.Files = append(source.Files, synth.File(f))
			}
			r, err := synth.Run(cmd.Context(), source, synth.Options{Progress: cmd.ErrOrStderr()})
			if err != nil {
				return err
			}
			result := struct {
				*synth.Report
				Config hdlgen.Config `json:"config"`
			}{r, config}
			return errors.Join(report(cmd, result, r.WriteText), brokenRules(r, design.BlockRAMs))
		},
	}
	addConfigFlag(cmd)
	addJSONFlag(cmd)
	return cmd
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
