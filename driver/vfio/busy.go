package vfio

import (
	"context"
	"errors"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/internal/monitor"
)

// leaveTime is how long the kernel may take to free the card of a killed process. It unpins the memory, and may reset the bus.
const leaveTime = 3 * time.Second

// afterLastOwner tries a busy card again for up to limit, unless an owner answers on its socket.
func afterLastOwner(socket string, limit time.Duration, open func() (*Bus, error)) (*Bus, error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	for ; ; time.Sleep(50 * time.Millisecond) {
		b, err := open()
		if !errors.Is(err, driver.ErrBusy) || ctx.Err() != nil {
			return b, err
		}
		if _, silent := monitor.Fetch(ctx, socket); silent == nil {
			return nil, err
		}
	}
}
