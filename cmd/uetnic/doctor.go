package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/internal/device"
	"github.com/uetnic/uetnic/internal/doctor"
	"github.com/uetnic/uetnic/internal/units"
)

const cardNames = "pci (all on PCI), a PCI address, serve:N, or the path of a served card's socket"

func newDoctorCommand() *cobra.Command {
	var options doctor.Options
	mtu := units.Size(driver.DefaultMTU)
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Find out why a card does not work, and what to do",
		Long: "Doctor examines every card, on PCI or served, and the tools that simulation needs. It reads a card\n" +
			"in use through its owner, and opens a free one briefly. It exits with 1 if a finding is an error.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options.MTU = int(mtu)
			if err := checkDoctorFlags(cmd, &options); err != nil {
				return misuse(err)
			}
			r, err := doctor.Examine(cmd.Context(), options)
			if err == nil {
				err = report(cmd, r, r.Print)
			}
			if err == nil && !r.OK {
				err = fmt.Errorf("something is broken: see %s", r.Findings[0].Name)
			}
			return err
		},
	}
	cmd.Flags().StringVarP(&options.Device, "device", "d", "", "examine only this `CARD`: sim (the tools), "+cardNames)
	cmd.Flags().IntVar(&options.PathMTU, "path-mtu", 0, "the longest IP packet that the switches carry, in `BYTES`, such as 1500 or 9000")
	cmd.Flags().Var(&mtu, "mtu", "the payload MTU that you will give a card which is not in use")
	addJSONFlag(cmd)
	return cmd
}

func checkDoctorFlags(cmd *cobra.Command, o *doctor.Options) error {
	const leastMTU, mostMTU = 68, 65535
	given := cmd.Flags().Changed
	switch {
	case given("path-mtu") && (o.PathMTU < leastMTU || o.PathMTU > mostMTU):
		return fmt.Errorf("--path-mtu is %d; it must be from %d to %d", o.PathMTU, leastMTU, mostMTU)
	case given("mtu") && !given("path-mtu"):
		return errors.New("--mtu needs --path-mtu to be compared with")
	case o.MTU == 0:
		return errors.New("--mtu must be 1024, 2048, 4096 or 8192")
	case strings.EqualFold(strings.TrimSpace(o.Device), doctor.Simulation):
		o.Device = doctor.Simulation
	case given("device"):
		if err := device.Check(o.Device, device.Options{}); err != nil {
			return err
		}
	}
	return driver.Network{MTU: o.MTU}.Validate()
}
