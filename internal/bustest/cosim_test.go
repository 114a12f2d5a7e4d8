package bustest_test

import (
	"testing"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/internal/bustest"
	"github.com/uetnic/uetnic/verilator"
	"github.com/uetnic/uetnic/verilator/cosim"
)

func TestCosimIsABus(t *testing.T) {
	core, err := verilator.Build(t.Context(), hdlgen.DefaultConfig(), verilator.Options{})
	if err != nil {
		t.Fatal(err)
	}
	bustest.Run(t, func(t *testing.T) driver.Bus {
		s, err := cosim.New(cosim.Config{})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			if err := s.Close(); err != nil {
				t.Error(err)
			}
		})
		card, err := s.AddCard(core)
		if err != nil {
			t.Fatal(err)
		}
		return card
	})
}
