package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/uetnic/uetnic/driver/vfio"
	"github.com/uetnic/uetnic/internal/pci"
)

func newBindCommand() *cobra.Command {
	return newHandOverCommand("bind", "Give a card to the kernel's vfio-pci driver, until the next boot", "is bound to vfio-pci", vfio.Bind)
}

func newUnbindCommand() *cobra.Command {
	return newHandOverCommand("unbind", "Take a card from vfio-pci, and from any process that has it open", "is not bound to vfio-pci", vfio.Unbind)
}

func newHandOverCommand(name, short, outcome string, handOver func(address string) error) *cobra.Command {
	return &cobra.Command{
		Use:     name + " [ADDRESS]",
		Short:   short,
		Long:    short + ".\n\nIt needs root. The PCI address may be left out if the machine has one card.",
		Example: "  sudo uetnic " + name + " 0000:01:00.0",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			address, err := chooseCard(args)
			if err == nil {
				err = handOver(address)
			}
			if err == nil {
				fmt.Fprintf(cmd.OutOrStdout(), "%s %s.\n", address, outcome)
			}
			return err
		},
	}
}

// chooseCard returns the address in args, or else that of the only card.
func chooseCard(args []string) (string, error) {
	if len(args) > 0 {
		address, err := pci.ParseAddress(args[0])
		return address, misuse(err)
	}
	cards, err := vfio.List()
	switch {
	case err != nil:
		return "", err
	case len(cards) == 0:
		return "", errors.New("this machine has no card")
	case len(cards) == 1:
		return cards[0].Address, nil
	}
	var addresses []string
	for _, c := range cards {
		addresses = append(addresses, c.Address)
	}
	return "", misuse(fmt.Errorf("name one of the cards %v", addresses))
}
