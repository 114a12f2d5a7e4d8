package uet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

const (
	offerKind    = "uetnic-offer-"
	offerHeading = offerKind + "v1"
	maxOfferText = 4 << 20 // maxMembers addresses fit
)

var errNoOffer = errors.New("the Offer is the zero value: get one from Agreement.Offer or UnmarshalText")

// An Offer is one process's part in an [Agreement]: its addresses and a random number, authenticated
// under the secret. It is public, and travels as one line of text.
type Offer struct {
	fingerprint string
	random      [32]byte
	ips         []netip.Addr // sorted; never changed
	tag         [32]byte
}

// body is what the tag and the domain key cover. Its own bytes say where it ends.
func (o Offer) body() []byte {
	b := binary.BigEndian.AppendUint32(o.random[:], uint32(len(o.ips)))
	for _, ip := range o.ips {
		b = append(append(b, byte(ip.BitLen()/8)), ip.AsSlice()...)
	}
	return b
}

// String returns the text form, which is empty for the zero Offer.
func (o Offer) String() string {
	if len(o.ips) == 0 {
		return ""
	}
	ips := make([]string, len(o.ips))
	for i, ip := range o.ips {
		ips[i] = ip.String()
	}
	return fmt.Sprintf("%s/%s/%x/%s/%x", offerHeading, o.fingerprint, o.random, strings.Join(ips, ","), o.tag)
}

// MarshalText returns the text form.
func (o Offer) MarshalText() ([]byte, error) {
	if len(o.ips) == 0 {
		return nil, errNoOffer
	}
	return []byte(o.String()), nil
}

// UnmarshalText reads the text form. Only [Agreement.Key] can tell whether the offer is authentic.
func (o *Offer) UnmarshalText(text []byte) error {
	parsed, err := parseOffer(text)
	if err != nil {
		return fmt.Errorf("cannot read the offer: %w", err)
	}
	*o = parsed
	return nil
}

// parseOffer's errors show no part of text, which may be a secret given by mistake.
func parseOffer(text []byte) (o Offer, err error) {
	if len(text) > maxOfferText {
		return o, fmt.Errorf("it is longer than the limit of %d bytes", maxOfferText)
	}
	lines := meaningfulLines(text)
	if len(lines) != 1 || !strings.HasPrefix(lines[0], offerKind) {
		return o, fmt.Errorf("it must be one line that starts with %s", offerHeading)
	}
	fields := strings.SplitN(lines[0], "/", 5)
	switch {
	case fields[0] != offerHeading:
		return o, errors.New("it has a version of the format that this program does not know")
	case len(fields) != 5 || !decodeHex(make([]byte, fingerprintBytes), fields[1]) || !decodeHex(o.random[:], fields[2]) || !decodeHex(o.tag[:], fields[4]):
		return o, errors.New("it is cut short or damaged")
	case strings.Count(fields[3], ",") >= maxMembers:
		return o, errTooManyMembers
	}
	o.fingerprint = fields[1]
	for address := range strings.SplitSeq(fields[3], ",") {
		ip, _ := netip.ParseAddr(address)
		if checkSource(ip) != nil {
			return o, fmt.Errorf("its address number %d is not a plain IPv4 or IPv6 address", len(o.ips)+1)
		}
		o.ips = append(o.ips, ip)
	}
	slices.SortFunc(o.ips, netip.Addr.Compare)
	return o, nil
}
