//go:build long

package faults

import (
	"testing"
	"time"

	"github.com/uetnic/uetnic/driver"
)

func TestTheLastOfTwentyThousandMessagesCanBeTakenFirst(t *testing.T) {
	takeTheLastFirst(t, 20_000, 16)
}

func TestNoMappingOfAMebibyteOutlivesItsUse(t *testing.T) { moveFreshPages(t, mib) }

// The counters that the host shares with the card have 16 bits.
func TestQueuesFillAndDrainAcrossTheWrapOfTheirCounters(t *testing.T) { fillAndDrain(t, 1<<16-5) }

// The bystander's 3 MiB take longer than the longest wait after a NACK.
func TestAReceiverMayStopPollingForTenStaleTimes(t *testing.T) {
	stopPolling(t, driver.Timing{}, 200*time.Millisecond, 3*mib)
}
