package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/fabric/model"
	page "github.com/uetnic/uetnic/internal/report"
	"github.com/uetnic/uetnic/internal/scenario"
)

// runModel is sim run with --endpoint model.
func runModel(cmd *cobra.Command, flags *simFlags, setup scenario.Setup, set map[string]string) error {
	cfg, err := flags.modelConfig(cmd, setup, set)
	if err != nil {
		return misuse(err)
	}
	if flags.parameters {
		return listParameters(cmd, cfg)
	}
	files, err := createFiles(flags.report, &flags.cardFlags, nil, nil)
	defer files.abort()
	if err != nil {
		return misuse(err)
	}
	progress := newProgress(cmd.ErrOrStderr())
	cfg.Progress = progress.update
	result, err := model.Run(cmd.Context(), cfg)
	progress.clear()
	if result.Parameters == nil {
		return misuse(err)
	}
	failure := err
	err = errors.Join(err, files.commit(func(w io.Writer) error {
		return page.Write(w, setup.Page(flags.title(), flags.modelName(), cfg.Seed, result, failure))
	}))
	return finishSim(cmd, cfg.Seed, err, func(err error) simReport { return newModelReport(flags, setup, result, err) })
}

// modelName includes the changes to the variant, whose name alone would mislead under --cc, say.
func (f *simFlags) modelName() string {
	variant := f.variant
	if len(f.changes) > 0 {
		variant += ", but " + strings.Join(f.changes, ", ")
	}
	return fmt.Sprintf("model of %s (%s)", f.transport.value, variant)
}

// parameterList is the JSON of sim run --parameters.
type parameterList struct {
	Transport  string               `json:"transport"`
	Title      string               `json:"title"`
	Parameters []scenario.Parameter `json:"parameters"`
	Variants   []variantList        `json:"variants"`
}

type variantList struct {
	Name string            `json:"name"`
	Set  map[string]string `json:"set"`
}

func listParameters(cmd *cobra.Command, cfg model.Config) error {
	parameters, err := cfg.Validate()
	transport, findErr := scenario.FindTransport(cfg.Transport)
	if err = errors.Join(err, findErr); err != nil {
		return misuse(err)
	}
	list := parameterList{Transport: transport.Name, Title: transport.Title, Parameters: scenario.Parameters(parameters)}
	for _, v := range transport.Variants {
		list.Variants = append(list.Variants, variantList(v))
	}
	return report(cmd, list, func(w io.Writer) error {
		t := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		fmt.Fprintf(t, "%s, on %s\n\nparameter\tvalue\tdefault\tsource\tmeaning\n", list.Title, scenario.DescribeTopology(cfg.Topology))
		for _, p := range list.Parameters {
			fmt.Fprintf(t, "%s\t%s\t%s\t%s\t%s\n", p.Name, p.Value, p.Default, p.Source, p.Doc)
		}
		fmt.Fprint(t, "\nvariant\tsets\n")
		for _, v := range list.Variants {
			settings := []string{"the defaults"}
			for _, name := range slices.Sorted(maps.Keys(v.Set)) {
				settings = append(settings, name+"="+v.Set[name])
			}
			fmt.Fprintf(t, "%s\t%s\n", v.Name, strings.Join(settings[min(1, len(v.Set)):], ", "))
		}
		return t.Flush()
	})
}
