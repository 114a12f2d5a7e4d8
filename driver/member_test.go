package driver_test

import (
	"fmt"
	"net/netip"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/hw/abi"
)

// A member is package uet's card on a fake, under TSS.
type member struct {
	*uet.Card
	f    *fake
	ip   netip.Addr
	used [4]uint32 // packets that each domain's key has sealed
}

func hostAddress(host byte) uet.Address {
	return uet.Address{IP: netip.AddrFrom4([4]byte{10, 0, 0, host}), MAC: [6]byte{2, 5: host}}
}

func newDomainKey(t *testing.T) uet.DomainKey {
	key, err := uet.NewDomainKey()
	must(t, err)
	return key
}

// newMember opens host's card, whose table of receive keys has so many entries.
func newMember(t *testing.T, host byte, keys uint32, cfg uet.Config) *member {
	t.Helper()
	m := &member{f: newFake(t), ip: hostAddress(host).IP}
	m.f.info.Keys, m.f.info.CanLoopback = keys, true
	m.f.onRead = func(offset uint32) {
		if index := int(m.f.regs[abi.WatchOffset] >> 16); offset == abi.KeyUseOffset {
			m.f.regs[offset] = m.sealing(index).Limit - m.used[index]
		}
	}
	cfg.IP, cfg.MAC = m.ip, hostAddress(host).MAC
	var err error
	m.Card, err = uet.Open(m.f, cfg)
	must(t, err)
	t.Cleanup(func() { must(t, m.Close()) })
	return m
}

func (m *member) sealing(index int) abi.Domain { return entry[abi.Domain](m.f, abi.TableDomain, index) }

// connect opens an endpoint in a domain, with a peer on each of the hosts.
func (m *member) connect(d *uet.Domain, hosts ...byte) (e *uet.Endpoint, peers []*uet.Peer) {
	e, err := m.OpenEndpoint(uet.EndpointConfig{Depth: 4, Domain: d})
	must(m.f.t, err)
	for _, host := range hosts {
		p, err := e.Connect(hostAddress(host))
		must(m.f.t, err)
		peers = append(peers, p)
	}
	return e, peers
}

// opens reports whether the card holds the receive key for what source seals with s.
func (m *member) opens(source *member, s abi.Domain) bool {
	for i := range int(m.f.info.Keys) {
		k := entry[abi.Key](m.f, abi.TableKey, i)
		if k.Domain = 0; k == (abi.Key{Key: s.Key, IVMask: s.IVMask, SDI: s.SDI, AN: s.AN, Epoch: s.Epoch, Source: source.ip.As4(), Valid: true}) {
			return true
		}
	}
	return false
}

func (m *member) setCounter(name string, n uint64) {
	at := abi.CountersOffset + 8*uint32(slices.IndexFunc(abi.Counters(), func(c abi.Counter) bool { return c.Name == name }))
	m.f.regs[at], m.f.regs[at+4] = uint32(n), uint32(n>>32)
}

// receiveKeys names, in order, the entries that are not all zeros.
func receiveKeys(f *fake) (names []string) {
	for i := range int(f.info.Keys) {
		if k := entry[abi.Key](f, abi.TableKey, i); k != (abi.Key{}) {
			names = append(names, fmt.Sprintf("%v SDI %d AN %d epoch %d", netip.AddrFrom4(k.Source), k.SDI, k.AN, k.Epoch))
		}
	}
	slices.Sort(names)
	return names
}
