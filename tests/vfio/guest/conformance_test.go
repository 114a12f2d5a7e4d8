//go:build vfio

package guest

import (
	"testing"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/driver/vfio"
	"github.com/uetnic/uetnic/internal/bustest"
)

func conform(t *testing.T, cfg vfio.Config) {
	bustest.Run(t, func(t *testing.T) driver.Bus {
		bus, err := vfio.Open(addresses[0], cfg)
		check(t, err)
		t.Cleanup(func() { check(t, bus.Close()) })
		return bus
	})
}

func TestConformanceByPolling(t *testing.T)    { conform(t, vfio.Config{}) }
func TestConformanceByInterrupts(t *testing.T) { conform(t, vfio.Config{Interrupts: true}) }
