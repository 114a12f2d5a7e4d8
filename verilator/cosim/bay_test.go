package cosim

import (
	"strings"
	"testing"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/internal/bay"
)

func TestAFaultInABayStopsOnlyThatCardUntilItIsSwapped(t *testing.T) {
	s, err := New(Config{})
	must(t, err)
	sw, err := s.AddSwitch(fabric.SwitchConfig{})
	must(t, err)
	var cards [2]*Card
	for i := range cards {
		cards[i], err = s.AddCard(testCore(t, 512, false))
		must(t, err)
		_, err = sw.Attach(cards[i], [6]byte{}, fabric.LinkConfig{})
		must(t, err)
	}
	other := cards[0]
	b, err := bay.Of(cards[1])
	must(t, err)
	must(t, b.Insert(new(ownMemory)))
	b.Write32(regScratch, 7)
	b.Write32(regVice, viceAssertion)
	must(t, s.Sleep(2*us))
	if err := b.Err(); err == nil || !strings.Contains(err.Error(), "asked to fail") {
		t.Errorf("the card's fault is %v", err)
	}

	must(t, b.Eject())
	send(other, 100, 1) // to an empty bay
	must(t, s.Sleep(2*us))
	must(t, b.Insert(new(ownMemory)))
	send(other, 100, 2)
	b.Write32(regTxLength, 100)
	b.Write32(regTxCount, 3)
	must(t, s.Sleep(2*us))
	var got [2]uint32
	b.Read32(regScratch, func(value uint32) { got[0] = value + 1 })
	b.Read32(regRxCount, func(value uint32) { got[1] = value })
	must(t, s.Sleep(2*us))
	expect(t, "the new card's scratch register plus 1, and its frames", got, [2]uint32{1, 2})
	expect(t, "the other's frames", other.Read32(regRxCount), 3)
	must(t, s.Close())
}
