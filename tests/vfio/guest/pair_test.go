//go:build vfio

package guest

import (
	"errors"
	"math/rand/v2"
	"net/netip"
	"testing"
	"time"

	"github.com/uetnic/uetnic/driver/vfio"
	"github.com/uetnic/uetnic/host/uet"
)

const patience = 3 * time.Minute

// A side is an endpoint on one of the two cards, with its peer on the other.
type side struct {
	*uet.Endpoint
	peer *uet.Peer
}

// openPair opens both cards under TSS. When the test ends, no page may be left pinned.
func openPair(t *testing.T) (near, far side) {
	key, err := uet.NewDomainKey()
	check(t, err)
	var sides [2]side
	var buses [2]*vfio.Bus
	for i, address := range addresses {
		buses[i], err = vfio.Open(address, vfio.Config{})
		check(t, err)
		t.Cleanup(func() { check(t, buses[i].Close()) })
	}
	t.Cleanup(func() { // before the buses close, which would hide a leak
		if left := pinnedKiB(t); left != 0 {
			t.Errorf("the closed cards have left %d KiB pinned", left)
		}
	})
	for i, bus := range buses {
		card, err := uet.Open(bus, uet.Config{
			IP:     netip.AddrFrom4([4]byte{10, 0, 0, byte(1 + i)}),
			MAC:    [6]byte{2, 0, 0, 0, 0, byte(1 + i)},
			Domain: uet.DomainConfig{Key: key},
		})
		check(t, err)
		t.Cleanup(func() {
			if err := card.Close(); err != nil && !errors.Is(err, uet.ErrLost) {
				t.Error(err)
			}
		})
		sides[i].Endpoint, err = card.OpenEndpoint(uet.EndpointConfig{JobID: 7, Rank: uint32(i)})
		check(t, err)
	}
	for i := range sides {
		sides[i].peer, err = sides[i].Connect(sides[1-i].Address())
		check(t, err)
	}
	return sides[0], sides[1]
}

func (s side) register(t *testing.T, memory []byte, access uet.Access) *uet.Region {
	t.Helper()
	region, err := s.Register(memory, access)
	check(t, err)
	return region
}

// posted takes the results of a call that posts one operation.
func posted(_ int, err error) error { return err }

// complete polls the sides until each has had one completion, which must be a success.
func complete(t *testing.T, sides ...side) {
	t.Helper()
	done := make([]uet.Completion, 1)
	deadline := time.Now().Add(patience)
	for left := len(sides); left > 0; time.Sleep(time.Millisecond) {
		for _, s := range sides {
			n, err := s.Poll(done)
			check(t, errors.Join(err, done[0].Err))
			left -= n
		}
		if time.Now().After(deadline) {
			t.Fatalf("%d completions have not come after %v", left, patience)
		}
	}
}

// fill fills p with bytes that follow from the seed.
func fill(p []byte, seed byte) []byte {
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(p) // it cannot fail
	return p
}
