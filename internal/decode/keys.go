package decode

import (
	"errors"
	"net/netip"

	"github.com/uetnic/uetnic/wire"
)

type sender struct {
	source netip.Addr
	an     uint8
}

// A keyring is a key log, sorted by sender.
type keyring map[sender]*senderKeys

type senderKeys struct {
	keys    []wire.Key
	latest  map[lineage]cursor
	otherAN *senderKeys // may be nil
}

// A lineage is the keys that a source has in one domain and epoch. It uses them in the order logged.
type lineage struct {
	sdi   uint32
	epoch uint16
}

func lineageOf(f *wire.Frame) lineage { return lineage{f.TSS.SDI, f.TSS.Epoch} }

type cursor struct {
	at     int  // the last key that passed an ICV, where the search starts
	proven bool // the source has not been seen with the other AN since
}

func newKeyring(log wire.KeyLog) keyring {
	if len(log) == 0 {
		return nil
	}
	ring, seen := keyring{}, map[wire.KeyLogEntry]bool{}
	for _, e := range log {
		s := sender{e.Source, e.AN}
		if ring[s] == nil {
			ring[s] = &senderKeys{latest: map[lineage]cursor{}}
		}
		if !seen[e] {
			seen[e], ring[s].keys = true, append(ring[s].keys, e.Key)
		}
	}
	for s, keys := range ring {
		keys.otherAN = ring[sender{s.source, 1 - s.an}]
	}
	return ring
}

// open finds the key that passes the ICV. An error other than wire.ErrICV is about the plaintext.
func (s *senderKeys) open(sealed *wire.Frame) (plain *wire.Frame, err error) {
	l := lineageOf(sealed)
	for n, from := 0, s.latest[l].at; n < len(s.keys); n++ {
		i := (from + n) % len(s.keys)
		if plain, err = sealed.Open(s.keys[i]); errors.Is(err, wire.ErrICV) {
			continue
		}
		s.latest[l] = cursor{i, true}
		if other := s.otherAN; other != nil {
			other.latest[l] = cursor{at: other.latest[l].at}
		}
		break
	}
	return plain, err
}

// openUnchecked decrypts a frame that has lost its ICV, and so cannot prove its key.
func (s *senderKeys) openUnchecked(start *wire.Frame) (*wire.Frame, error) {
	latest := s.latest[lineageOf(start)]
	if !latest.proven && len(s.keys) > 1 {
		return nil, errors.New("no whole frame has yet shown which of the sender's keys is in use")
	}
	plain, err := start.Open(s.keys[latest.at])
	if err != nil {
		return nil, errors.New("what is left does not decrypt to a PDS header")
	}
	return plain, nil
}
