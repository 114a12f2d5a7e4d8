package uet

import (
	"fmt"
	"net/netip"
	"sync"
	"testing"

	"github.com/uetnic/uetnic/wire"
)

func expectSealingKey(t *testing.T, k wire.Key, want string) {
	t.Helper()
	if got := fmt.Sprintf("%x%x", k.AES, k.IVMask); got != want {
		t.Errorf("the key and IV mask are %s, want %s", got, want)
	}
}

func numberedIPs(first, n int) (ips []netip.Addr) {
	for i := first; i < first+n; i++ {
		ips = append(ips, netip.AddrFrom4([4]byte{11, byte(i >> 16), byte(i >> 8), byte(i)}))
	}
	return ips
}

func TestDomainKeyGivesEachEpochOnceAndThenStops(t *testing.T) {
	key := sure(NewDomainKey())
	var seen sync.Map
	var all sync.WaitGroup
	for range 4 {
		copied := key
		all.Go(func() {
			for range 65536 / 4 {
				s := sure(copied.claim(ipA))
				if _, twice := seen.LoadOrStore(s.epoch, true); twice || s.firstNonce != 0 {
					t.Errorf("epoch %d starts at nonce %d; given before: %v", s.epoch, s.firstNonce, twice)
					return
				}
			}
		})
	}
	all.Wait()
	for range 2 {
		refused(t, errorOf(key.claim(ipA)), "all 65536 epochs")
	}
	if epoch := sure(key.claim(ipB)).epoch; epoch != 0 {
		t.Errorf("another address starts at epoch %d", epoch)
	}
	if key.root() == sure(NewDomainKey()).root() {
		t.Error("two new keys are the same")
	}
}

func TestDomainKeyRefusesASecondNameForASource(t *testing.T) {
	key := sure(NewDomainKey())
	sure(key.claim(ip6))
	for ip, want := range map[netip.Addr]string{
		ip6Twin: "same SSI", ip6.WithZone("eth0"): "has a zone", netip.AddrFrom16(ipA.As16()): "write it as 10.0.0.1", {}: "needs an IP address",
	} {
		refused(t, errorOf(key.claim(ip)), want)
	}
	for _, ip := range numberedIPs(0, 65535) {
		sure(key.claim(ip))
	}
	refused(t, errorOf(key.claim(ipA)), "65536 addresses")
	sure(key.claim(ip6))
}

func TestDomainKeySealsWithEachGenerationOnce(t *testing.T) {
	key := sure(NewDomainKey())
	seen := map[wire.Key]bool{}
	for _, ip := range []netip.Addr{ipA, ipA, ipB} {
		s := sure(key.claim(ip))
		for _, generation := range []uint64{0, 1, 2, 1 << 32, 1<<64 - 1} {
			k := sure(s.key(generation))
			if seen[k] || k != key.opener(ip, s.epoch, generation) {
				t.Errorf("the key of %v, epoch %d, generation %d is not new, or not its opener", ip, s.epoch, generation)
			}
			seen[k] = true
			refused(t, errorOf(s.key(generation)), "has sealed")
			refused(t, errorOf(s.key(0)), "has sealed")
		}
	}
}
