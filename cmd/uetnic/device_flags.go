package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/internal/device"
)

// deviceFlags are --device and --interrupts, of a command that can also simulate its cards itself.
type deviceFlags struct {
	name    string
	options device.Options
}

func (f *deviceFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.name, "device", "d", "sim", "the `CARD`: sim (in this process), "+device.Names)
	cmd.Flags().BoolVar(&f.options.Interrupts, "interrupts", false, "sleep until a card on PCI interrupts, and do not poll it")
}

func (f *deviceFlags) inProcess() bool { return strings.EqualFold(strings.TrimSpace(f.name), "sim") }

func (f *deviceFlags) check() error {
	switch {
	case !f.inProcess():
		return device.Check(f.name, f.options)
	case f.options.Interrupts:
		return errors.New("--interrupts is for a card on PCI: name one with --device")
	}
	return nil
}
