package device

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/uetnic/uetnic/internal/monitor"
	"github.com/uetnic/uetnic/internal/pci"
	"github.com/uetnic/uetnic/internal/rundir"
)

// A Card is where a card is. Finding one does not touch it.
type Card struct {
	Name    string      // which Open takes
	PCI     *pci.Device // nil if it is served on a socket
	Monitor string      // the socket of its owner, if it has one
}

// Find returns the card that has one of the [Names]. But "pci" gives all on
// PCI, and no name at all gives those and the served cards of the run folder.
func Find(tree pci.Tree, name string) ([]Card, error) {
	if name == "" {
		cards, err := onPCI(tree)
		return append(cards, served()...), err
	}
	p, err := parse(name, Options{})
	switch {
	case err != nil:
		return nil, err
	case p.onlyCard:
		return onPCI(tree)
	case p.address != "":
		d, err := tree.Device(p.address)
		if err != nil {
			return nil, err
		}
		if !d.IsCard() {
			return nil, fmt.Errorf("%s is not a uetnic card: its PCI ID is %04x:%04x, not %04x:%04x", d.Address, d.Vendor, d.Device, pci.CardVendor, pci.CardDevice)
		}
		return []Card{pciCard(d)}, nil
	case p.served != nil:
		name, p.socket = servedName(*p.served)
	}
	card, err := servedCard(name, p.socket)
	if err != nil {
		return nil, err
	}
	return []Card{card}, nil
}

func pciCard(d pci.Device) Card { return Card{d.Address, &d, monitor.ForPCI(d.Address)} }

func onPCI(tree pci.Tree) (cards []Card, err error) {
	devices, err := tree.Cards()
	for _, d := range devices {
		cards = append(cards, pciCard(d))
	}
	return cards, err
}

func servedName(n int) (name, socket string) {
	return fmt.Sprintf("serve:%d", n), filepath.Join(rundir.Name(), rundir.Card(n))
}

// servedCard checks that the server is alive, which it takes no note of.
func servedCard(name, socket string) (Card, error) {
	conn, err := rundir.Dial(socket)
	if errors.Is(err, rundir.ErrNoServer) {
		return Card{}, fmt.Errorf("%w: start `uetnic sim serve` with enough --cards, and the same $%s", err, rundir.Variable)
	} else if err != nil {
		return Card{}, err
	}
	return Card{Name: name, Monitor: monitor.ForServed(socket)}, conn.Close()
}

func served() (cards []Card) {
	entries, _ := os.ReadDir(rundir.Name()) // without the folder there are none
	var numbers []int
	for _, entry := range entries {
		var n int
		if _, err := fmt.Sscanf(entry.Name(), "card%d", &n); err == nil && entry.Name() == rundir.Card(n) {
			numbers = append(numbers, n)
		}
	}
	slices.Sort(numbers)
	for _, n := range numbers {
		if card, err := servedCard(servedName(n)); err == nil {
			cards = append(cards, card)
		}
	}
	return cards
}
