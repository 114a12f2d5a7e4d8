package uet

import (
	"crypto/hmac"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/uet/internal/private"
)

const (
	counterSuffix   = ".epochs"
	counterKind     = "uetnic epochs "
	counterHeading  = counterKind + "v1"
	maxCounterFile  = 4 << 20 // maxMembers lines fit
	counterPatience = 10 * time.Second

	firstNonceBits = 47 // which leaves at least half of the card's nonces
)

// StandingKey returns the domain key that is the same on every host with this secret, for members
// that have no control channel. Each time an address joins, its new epoch is first recorded on disk
// in the secret's counter file: the secret's real path plus ".epochs". That file must be there.
//
// All epochs of an address must come from one counter file, which is never restored from a copy.
// Nothing can check that, so prefer [Secret.Offer].
func (s Secret) StandingKey() (DomainKey, error) {
	if s.key == nil {
		return DomainKey{}, errNoSecret
	}
	if err := s.updateCounter(func(claims) ([]byte, error) { return nil, nil }); err != nil {
		return DomainKey{}, err
	}
	return DomainKey{root: hide(s.key.expand("standing key", nil)), epochs: s.standingEpoch}, nil
}

func (s Secret) standingEpoch(ip netip.Addr) (epoch uint16, firstNonce uint64, err error) {
	err = s.updateCounter(func(c claims) (_ []byte, err error) {
		if epoch, err = c.take(ip); err != nil {
			return nil, err
		}
		return s.encodeCounter(c), nil
	})
	if err != nil {
		return 0, 0, err
	}
	// If an old counter file has come back and the epoch repeats, the nonces most likely still do not.
	random := draw()
	return epoch, binary.BigEndian.Uint64(random[:]) >> (64 - firstNonceBits), nil
}

func (s Secret) updateCounter(change func(claims) ([]byte, error)) error {
	path := s.path + counterSuffix
	err := private.Update(path, maxCounterFile, counterPatience, func(old []byte) ([]byte, error) {
		c, err := s.decodeCounter(old)
		if err != nil {
			return nil, err
		}
		return change(c)
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w; if this host has never had it, copy it from where the secret was made; if it is lost, %s", err, noOldCounter)
	}
	if err != nil {
		return fmt.Errorf("cannot use the counter file %q: %w", path, err)
	}
	return nil
}

const noOldCounter = "make a new secret, since an older copy would repeat epochs"

func (s Secret) encodeCounter(c claims) []byte {
	text := fmt.Appendf(nil, "%s\nsecret %s\n", counterHeading, s.Fingerprint())
	for _, entry := range slices.SortedFunc(maps.Values(c), func(a, b claimed) int { return a.holder.Compare(b.holder) }) {
		text = fmt.Appendf(text, "%v %d\n", entry.holder, entry.count)
	}
	return fmt.Appendf(text, "tag %x\n", s.tag("counter file", text))
}

// decodeCounter's errors show no part of data, which may be a secret under the wrong name.
func (s Secret) decodeCounter(data []byte) (claims, error) {
	damaged := errors.New("it is damaged: " + noOldCounter)
	lines := meaningfulLines(data)
	if len(lines) > 0 && lines[0] != counterHeading && strings.HasPrefix(lines[0], counterKind+"v") {
		return nil, errors.New("it has a version of the format that this program does not know")
	}
	if len(lines) < 3 {
		return nil, damaged
	}
	var owner [fingerprintBytes]byte
	if name, ok := strings.CutPrefix(lines[1], "secret "); ok && decodeHex(owner[:], name) && name != s.Fingerprint() {
		return nil, fmt.Errorf("it belongs to the secret with fingerprint %s, and this one has %s", name, s.Fingerprint())
	}
	body, last := lines[:len(lines)-1], lines[len(lines)-1]
	want := fmt.Appendf(nil, "tag %x", s.tag("counter file", []byte(strings.Join(body, "\n")+"\n")))
	if !hmac.Equal([]byte(last), want) {
		return nil, damaged
	}
	c := claims{}
	for _, line := range body[2:] {
		address, number, _ := strings.Cut(line, " ")
		ip, _ := netip.ParseAddr(address)
		count, err := strconv.ParseUint(number, 10, 32)
		id := driver.SourceID(ip)
		if _, twice := c[id]; twice || err != nil || checkSource(ip) != nil {
			return nil, damaged
		}
		c[id] = claimed{ip, uint32(count)}
	}
	return c, nil
}
