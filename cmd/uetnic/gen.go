package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/hdlgen"
)

func newGenCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "gen --out DIR",
		Short: "Write the core's SystemVerilog, a file list and the register reference",
		Long: `Write the core's SystemVerilog, the file list files.f and the register reference registers.md.

Sources that an earlier run left in DIR are replaced or removed. Other files are left alone.`,
		Example: "  uetnic gen --out rtl\n  uetnic gen --out rtl --config small.toml",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if out == "" {
				return misuse(errors.New("--out must name the folder to write to"))
			}
			config, design, err := generate(cmd)
			if err != nil {
				return err
			}
			files, err := design.Write(out)
			if err != nil {
				return err
			}
			result := struct {
				Top    string        `json:"top"`
				Dir    string        `json:"dir"`
				Files  []string      `json:"files"`
				Config hdlgen.Config `json:"config"`
			}{design.Top, out, files, config}
			return report(cmd, result, func(w io.Writer) error {
				_, err := fmt.Fprintf(w, "Wrote %d files to %s. The top module is %s, with\n%v\n", len(files), out, design.Top, config)
				return err
			})
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "write to this `DIR`, which is created if need be")
	addConfigFlag(cmd)
	addJSONFlag(cmd)
	return cmd
}

// generate builds the core that --config describes.
func generate(cmd *cobra.Command) (hdlgen.Config, *hdlgen.Design, error) {
	config, err := readConfig(cmd)
	if err != nil {
		return config, nil, err
	}
	design, err := hdlgen.Generate(config)
	if err == nil {
		err = cmd.Context().Err()
	}
	return config, design, err
}
