package uet

import (
	"encoding/json"
	"net/netip"
	"strings"
	"sync"
	"testing"
)

var (
	knownOfferA = "uetnic-offer-v1/c6721cc1c0a5f695/" + strings.Repeat("bb", 32) + "/10.0.0.1/c1c67275c6285c34806ca089da9048fa919c78877febe7489cca2f6d476a18d9"
	knownOfferB = "uetnic-offer-v1/c6721cc1c0a5f695/" + strings.Repeat("aa", 32) + "/10.0.0.2,fd00::1/313c80891b16dd4494b5412eda97cd84d68fb923c828101d4b7c807cca682a9a"
)

func offerOf(text string) (o Offer) {
	surely(o.UnmarshalText([]byte(text)))
	return o
}

func TestAgreementKnownAnswer(t *testing.T) {
	a := Agreement{secret: readKnown(t), own: offerOf(knownOfferA), keys: new(sync.Map)}
	b := offerOf("\ufeff " + strings.ToUpper(knownOfferB) + "\r\n")
	if b.String() != knownOfferB {
		t.Errorf("the offer is written %v", b)
	}
	expectSealingKey(t, sure(sure(sure(a.Key(a.Offer(), b)).claim(ipA)).key(0)),
		"f81a3d7b2a6806fcbd6b9e2219fec607f0732827de27151ffd0f03eabe08ac218e6b06e7aa20f0e001b6cfbd")
}

func TestAgreementGivesOneKeyThatOpensOnlyOwnAddresses(t *testing.T) {
	ips := []netip.Addr{ip6, ipB}
	a, b := sure(readKnown(t).Offer(ipA)), sure(readKnown(t).Offer(ips...))
	ips[0] = ipA // the caller's slice is not kept
	var sent []Offer
	surely(json.Unmarshal(sure(json.Marshal([]Offer{a.Offer(), b.Offer()})), &sent))
	keyA, keyB := sure(a.Key(sent...)), sure(b.Key(sent[1], sent[0]))
	for _, ip := range []netip.Addr{ipB, ip6} {
		if s := sure(keyB.claim(ip)); sure(s.key(3)) != keyA.opener(ip, 0, 3) || s.firstNonce != 0 {
			t.Errorf("the members disagree on the key of %v, or its nonces start at %d", ip, s.firstNonce)
		}
		refused(t, errorOf(keyA.claim(ip)), "not among the addresses")
	}
	refused(t, errorOf(keyB.claim(ipA)), "not among the addresses")
	refused(t, errorOf(keyB.claim(ip6Twin)), "not among the addresses")
}

func TestAgreementNeverRepeatsASealingKey(t *testing.T) {
	s := readKnown(t)
	a, again, b := sure(s.Offer(ipA)), sure(s.Offer(ipA)), offerOf(knownOfferB)
	copied := *a
	reordered := offerOf(strings.Replace(knownOfferB, "10.0.0.2,fd00::1", "fd00:0::1,10.0.0.2", 1))
	var seen sync.Map
	var all sync.WaitGroup
	for i, key := range []func() (DomainKey, error){
		func() (DomainKey, error) { return a.Key(a.Offer(), b) },
		func() (DomainKey, error) { return a.Key(b, a.Offer()) },
		func() (DomainKey, error) { return copied.Key(a.Offer(), reordered) },
		func() (DomainKey, error) { return a.Key(a.Offer()) },
		func() (DomainKey, error) { return again.Key(again.Offer(), b) }, // a new process, to which b is replayed
		s.StandingKey,
	} {
		for range 4 {
			all.Go(func() {
				if other, twice := seen.LoadOrStore(sure(sure(sure(key()).claim(ipA)).key(0)), i); twice {
					t.Errorf("ways %d and %d gave one key", other, i)
				}
			})
		}
	}
	all.Wait()
	if epoch := sure(sure(a.Key(a.Offer(), sure(s.Offer(ipB)).Offer())).claim(ipA)).epoch; epoch != 0 {
		t.Errorf("a new key starts at epoch %d, where the other members expect 0", epoch)
	}
}

func TestAgreementRefusesBadOffers(t *testing.T) {
	s, other := readKnown(t), sure(ReadSecret(secretFile(t, strings.Repeat("5", 64))))
	a := sure(s.Offer(ipA, ip6Twin))
	own := a.Offer()
	from := func(s Secret, ips ...netip.Addr) Offer { return sure(s.Offer(ips...)).Offer() }
	changed := func(old, with string) Offer { return offerOf(strings.Replace(knownOfferB, old, with, 1)) }
	for _, c := range []struct {
		want   string
		offers []Offer
	}{
		{"lack this agreement's own", nil},
		{"lack this agreement's own", []Offer{from(s, ipA, ip6Twin)}},
		{"10.0.0.1 is offered twice", []Offer{own, from(s, ipA)}},
		{"offered twice", []Offer{own, own}},
		{"same SSI", []Offer{own, from(s, ip6)}},
		{"offer 2 of 2: 10.0.0.2 has another secret: its fingerprint is " + other.Fingerprint(), []Offer{own, from(other, ipB)}},
		{"forged", []Offer{own, offerOf(strings.Replace(from(other, ipB).String(), other.Fingerprint(), knownFingerprint, 1))}},
		{"forged", []Offer{own, changed(",fd00::1", "")}},
		{"forged", []Offer{own, changed("/aa", "/ab")}},
		{"forged", []Offer{own, changed("2a9a", "2a9b")}},
		{"at most 65536", []Offer{own, from(s, numberedIPs(0, 65535)...)}},
	} {
		refused(t, errorOf(a.Key(c.offers...)), c.want)
	}
	sure(a.Key(own, offerOf(from(s, numberedIPs(0, 65534)...).String())))

	for want, ips := range map[string][]netip.Addr{
		"at least one": nil, "offered twice": {ipA, ipA}, "same SSI": {ip6, ip6Twin}, "needs an IP address": {{}},
		"has a zone": {ip6.WithZone("1")}, "IPv4-mapped": {netip.AddrFrom16(ipA.As16())}, "at most 65536": numberedIPs(0, 65537),
	} {
		refused(t, errorOf(s.Offer(ips...)), want)
	}
}

func TestAgreementRefusesBadText(t *testing.T) {
	with := func(old, text string) string { return strings.Replace(knownOfferA, old, text, 1) }
	for text, want := range map[string]string{
		"":                                 "one line",
		knownOfferA + "\n" + knownOfferB:   "one line",
		with("v1", "v2"):                   "version",
		knownOfferA[:len(knownOfferA)-2]:   "cut short",
		knownOfferA[:90]:                   "cut short",
		knownOfferA + "/":                  "damaged",
		with("c672", "\x1b[2J"):            "damaged",
		with("10.0.0.1", ""):               "address number 1",
		with("10.0.0.1", "::1,fe80::1%e0"): "address number 2",
		with("10.0.0.1", "::ffff:1.2.3.4"): "address number 1",
		strings.Repeat(" ", 4<<20+1):       "limit",

		with("10.0.0.1", strings.Repeat("::1,", 65536)+"::1"): "at most 65536",
	} {
		o := offerOf(knownOfferB)
		refused(t, o.UnmarshalText([]byte(text)), want)
		if o.String() != knownOfferB {
			t.Errorf("a failed read left %v", o)
		}
	}
}

func FuzzOfferText(f *testing.F) {
	f.Add(knownOfferA)
	f.Add(knownOfferB)
	f.Fuzz(func(t *testing.T, text string) {
		var o Offer
		if o.UnmarshalText([]byte(text)) == nil && string(offerOf(o.String()).body()) != string(o.body()) {
			t.Errorf("%q changes when it is written as %v", text, o)
		}
	})
}
