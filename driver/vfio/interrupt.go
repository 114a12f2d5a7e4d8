package vfio

import (
	"errors"
	"time"

	"github.com/uetnic/uetnic/hw/abi"
)

const (
	shortestSleep = 10 * time.Microsecond
	// simulatedNap is wall time left to a simulator between looks at its card.
	simulatedNap = 200 * time.Microsecond
)

type interrupt struct{ event }

func (b *Bus) startInterrupts(abi.Info) error { return errors.New("its core cannot interrupt") }

func (b *Bus) sleep(time.Duration) {}
