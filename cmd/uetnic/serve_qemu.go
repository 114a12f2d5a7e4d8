package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/sirupsen/logrus"
	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/internal/qemu"
	"github.com/uetnic/uetnic/internal/serve"
	"github.com/uetnic/uetnic/internal/tools"
)

// serveGuest is the part of sim serve that boots a guest in QEMU.
type serveGuest struct {
	wanted bool
	config qemu.Config
}

func (g *serveGuest) register(cmd *cobra.Command) {
	set := cmd.Flags()
	set.BoolVar(&g.wanted, "qemu", false, "boot a Linux guest that has cards as PCI devices, with its console on this terminal")
	set.StringVar(&g.config.Kernel, "kernel", "", "with --qemu, boot the kernel in `FILE`")
	set.StringVar(&g.config.Initrd, "initrd", "", "with --qemu, the initramfs in `FILE`, such as uetnic image makes")
	set.StringVar(&g.config.Append, "append", "", "with --qemu, more kernel `ARGUMENTS`")
	set.IntVar(&g.config.Cards, "guest-cards", 1, "with --qemu, give the guest the first `N` cards")
	set.IntVar(&g.config.IOMMUBits, "iommu-bits", 39, "with --qemu, the IOMMU's width in `BITS`: 39 or 48")
	set.Uint16Var(&g.config.Forward, "forward", 0, "with --qemu, lead this TCP `PORT` of 127.0.0.1 to the same port of the guest")
}

func (g *serveGuest) check(cmd *cobra.Command, cards int) error {
	if !g.wanted {
		for _, name := range []string{"kernel", "initrd", "append", "guest-cards", "iommu-bits", "forward"} {
			if cmd.Flags().Changed(name) {
				return fmt.Errorf("--%s needs --qemu", name)
			}
		}
		return nil
	}
	switch {
	case g.config.Kernel == "" || g.config.Initrd == "":
		return errors.New("--qemu needs --kernel and --initrd")
	case g.config.Cards > cards:
		return fmt.Errorf("--guest-cards is %d, but --cards is only %d", g.config.Cards, cards)
	case cmd.Flags().Changed("forward") && g.config.Forward == 0:
		return errors.New("--forward needs a port from 1 to 65535")
	}
	if err := checkPaths(cmd, []string{"kernel", "initrd"}, "", nil); err != nil {
		return err
	}
	if err := g.config.Check(); err != nil {
		return err
	}
	_, err := tools.Find(qemu.Program)
	return err
}

func (g *serveGuest) attach(cmd *cobra.Command, rack *serve.Rack, out *serveReport) (func(context.Context) error, error) {
	if !g.wanted {
		return nil, nil
	}
	g.config.Log = logrus.StandardLogger()
	machine, err := qemu.Start(rack, g.config)
	if err != nil {
		return nil, err
	}
	for card := range g.config.Cards {
		out.Guest = append(out.Guest, qemu.Address(card))
		out.lines = append(out.lines, fmt.Sprintf("The guest has card %d, as %s.", card, qemu.Address(card)))
	}
	out.lines = append(out.lines, "At a terminal, Ctrl-] ends the guest and the server.")
	console := cmd.OutOrStdout()
	if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
		console = cmd.ErrOrStderr()
	}
	return func(ctx context.Context) error { return machine.Attend(ctx, cmd.InOrStdin(), console) }, nil
}
