package decode

import (
	"errors"
	"net/netip"
	"slices"

	"github.com/uetnic/uetnic/wire"
)

type sender struct {
	source netip.Addr
	an     uint8
}

// A keyring is a key log, sorted by sender.
type keyring map[sender]*senderKeys

type senderKeys struct {
	keys   []wire.Key
	latest int  // where the search starts: senders use their keys in the order logged
	proven bool // keys[latest] passed an ICV
}

func newKeyring(log wire.KeyLog) keyring {
	if len(log) == 0 {
		return nil
	}
	ring := keyring{}
	for _, e := range log {
		s := sender{e.Source, e.AN}
		if ring[s] == nil {
			ring[s] = &senderKeys{}
		}
		if !slices.Contains(ring[s].keys, e.Key) {
			ring[s].keys = append(ring[s].keys, e.Key)
		}
	}
	return ring
}

// open finds the key that passes the ICV. An error other than wire.ErrICV is about the plaintext.
func (s *senderKeys) open(sealed *wire.Frame) (plain *wire.Frame, err error) {
	for n := range s.keys {
		i := (s.latest + n) % len(s.keys)
		if plain, err = sealed.Open(s.keys[i]); !errors.Is(err, wire.ErrICV) {
			s.latest, s.proven = i, true
			break
		}
	}
	return plain, err
}

// openUnchecked decrypts a frame that has lost its ICV, and so cannot prove its key.
func (s *senderKeys) openUnchecked(start *wire.Frame) (*wire.Frame, error) {
	if !s.proven && len(s.keys) > 1 {
		return nil, errors.New("no whole frame has yet shown which of the sender's keys is in use")
	}
	plain, err := start.Open(s.keys[s.latest])
	if err != nil {
		return nil, errors.New("what is left does not decrypt to a PDS header")
	}
	return plain, nil
}
