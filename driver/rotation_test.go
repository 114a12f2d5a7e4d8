package driver_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/wire"
)

func inDomain(key uet.DomainKey) uet.Config { return uet.Config{Domain: uet.DomainConfig{Key: key}} }

func TestEachStepOfARotationOpensWhatItShould(t *testing.T) {
	cfg := inDomain(newDomainKey(t))
	a, b := newMember(t, 1, 16, cfg), newMember(t, 2, 16, cfg)
	a.connect(nil, 1, 2)
	b.connect(nil, 1)
	sealed := []abi.Domain{a.sealing(0)}
	for g := 1; g <= 5; g++ {
		must(t, errors.Join(a.Domain().Prepare(), b.Domain().Prepare()))
		expect(t, "sealing after Prepare", a.sealing(0), sealed[g-1])
		must(t, a.Domain().Switch())
		sealed = append(sealed, a.sealing(0))
		expect(t, "generation and AN", [2]int{int(a.Domain().Generation()), int(sealed[g].AN)}, [2]int{g, g % 2})
		oldest := g - 1
		check := func(step string) {
			for i, s := range sealed {
				expect(t, fmt.Sprintf("%s %d: B and A itself open %d", step, g, i), [2]bool{b.opens(a, s), a.opens(a, s)}, [2]bool{i >= oldest, i >= oldest})
			}
		}
		check("A switched to")
		must(t, b.Domain().Switch())
		check("both switched to")
		if g%3 == 0 {
			must(t, errors.Join(a.Domain().Retire(), b.Domain().Retire()))
			oldest = g
			check("retired before")
			expect(t, "B's keys", len(receiveKeys(b.f)), 1)
		}
	}

	cfg.Domain.Generation = 5
	late := newMember(t, 3, 16, cfg)
	late.connect(nil, 1)
	b.connect(nil, 3)
	expect(t, "a card that joins late", [2]bool{late.opens(a, sealed[5]), b.opens(late, late.sealing(0))}, [2]bool{true, true})
}

func TestAConnectOrANewEpochInMidRotationLoadsBothGenerations(t *testing.T) {
	cfg := inDomain(newDomainKey(t))
	a := newMember(t, 1, 16, cfg)
	for epoch, step := range []func() error{a.Domain().Prepare, a.Domain().Switch} {
		b := newMember(t, 2, 16, cfg)
		expect(t, "epoch", b.Domain().Epoch(), uint16(epoch))
		old := b.sealing(0)
		must(t, errors.Join(b.Domain().Prepare(), b.Domain().Switch(), step(), a.Domain().SetPeerEpoch(b.ip, uint16(epoch))))
		a.connect(nil, 2)
		expect(t, "opens both", [2]bool{a.opens(b, old), a.opens(b, b.sealing(0))}, [2]bool{true, true})
		expect(t, "keys", len(receiveKeys(a.f)), 2)
	}
}

func TestWhatFindsNoRoomIsUndone(t *testing.T) {
	a := newMember(t, 1, 4, inDomain(newDomainKey(t))) // one set
	d := a.Domain()
	e, peers := a.connect(nil, 2, 3, 4)
	before := receiveKeys(a.f)
	expectIs(t, d.Prepare(), uet.ErrFull)
	expect(t, "keys", fmt.Sprint(receiveKeys(a.f)), fmt.Sprint(before))
	expectIs(t, d.Switch(), uet.ErrOutOfOrder)

	must(t, errors.Join(peers[2].Close(), peers[1].Close(), d.Prepare()))
	other, err := a.Join(uet.DomainConfig{Key: newDomainKey(t), SDI: 2})
	must(t, err)
	a.connect(other, 5)
	before = receiveKeys(a.f)
	_, err = e.Connect(hostAddress(3)) // it needs two places, and one is free
	expectIs(t, err, uet.ErrFull)
	expect(t, "keys", fmt.Sprint(receiveKeys(a.f)), fmt.Sprint(before))
	must(t, d.Switch())
}

func TestCallsOutOfOrderChangeNothing(t *testing.T) {
	a := newMember(t, 1, 16, uet.Config{Domain: uet.DomainConfig{Key: newDomainKey(t), Generation: math.MaxUint64 - 1}})
	a.connect(nil, 2)
	d := a.Domain()
	refused := func(calls ...func() error) {
		t.Helper()
		before := maps.Clone(a.f.tables)
		for _, call := range calls {
			expectIs(t, call(), uet.ErrOutOfOrder)
		}
		expect(t, "tables are the same", maps.Equal(before, a.f.tables), true)
	}
	refused(d.Switch, d.Retire)
	must(t, d.Prepare())
	refused(d.Prepare, d.Retire)
	must(t, d.Switch())
	refused(d.Switch)
	must(t, d.Retire())
	refused(d.Switch, d.Retire)
	expectText(t, d.Prepare(), "is the last")
	must(t, a.Close())
	expectIs(t, d.Prepare(), uet.ErrClosed)
}

type writerFunc func([]byte) (int, error)

func (w writerFunc) Write(p []byte) (int, error) { return w(p) }

func TestAKeyIsLoggedBeforeItSeals(t *testing.T) {
	var log bytes.Buffer
	var failure error
	cfg := inDomain(newDomainKey(t))
	cfg.KeyLog = writerFunc(func(p []byte) (int, error) {
		if failure != nil {
			return 0, failure
		}
		return log.Write(p)
	})
	a := newMember(t, 1, 16, cfg)
	first := a.sealing(0)
	must(t, a.Domain().Prepare())
	failure = io.ErrShortWrite
	expectIs(t, a.Domain().Switch(), failure)
	_, err := a.Join(uet.DomainConfig{Key: newDomainKey(t), SDI: 2})
	expectIs(t, err, failure)
	expect(t, "the keys in force", [2]abi.Domain{a.sealing(0), a.sealing(1)}, [2]abi.Domain{first})
	expect(t, "generation", a.Domain().Generation(), 0)

	failure = nil
	must(t, a.Domain().Switch())
	got, err := wire.ReadKeyLog(&log)
	must(t, err)
	var want wire.KeyLog
	for _, s := range []abi.Domain{first, a.sealing(0)} {
		want = append(want, wire.KeyLogEntry{Source: a.ip, AN: s.AN, Key: wire.Key{AES: s.Key, IVMask: s.IVMask}})
	}
	expect(t, "the log is what was stored", slices.Equal(got, want), true)
}

func TestDomainsShareACongestionContextAndNoKeys(t *testing.T) {
	key := newDomainKey(t)
	a := newMember(t, 1, 16, inDomain(key))
	_, err := a.Join(uet.DomainConfig{Key: key})
	expectText(t, err, "already has a domain with SDI 1")
	second, err := a.Join(uet.DomainConfig{Key: key, SDI: 7, PacketLimit: 1 << 30})
	must(t, err)
	expect(t, "the refused Join took no epoch", second.Epoch(), 1)
	expect(t, "limits", [2]uint32{a.sealing(0).Limit, a.sealing(1).Limit}, [2]uint32{math.MaxUint32, 1 << 30})
	expect(t, "one DomainKey seals two domains alike", a.sealing(0).Key == a.sealing(1).Key, false)

	_, peers := a.connect(nil, 2)
	e, _ := a.connect(second, 2)
	expect(t, "the endpoint's domain", entry[abi.Endpoint](a.f, abi.TableEndpoint, 1).Domain, 1)
	expect(t, "context", entry[abi.Route](a.f, abi.TableRoute, 1).Destination, entry[abi.Route](a.f, abi.TableRoute, 0).Destination)
	must(t, errors.Join(second.SetPeerEpoch(peerIP, 4), second.Prepare()))
	expect(t, "keys", fmt.Sprint(receiveKeys(a.f)), "[10.0.0.2 SDI 1 AN 0 epoch 0 10.0.0.2 SDI 7 AN 0 epoch 4 10.0.0.2 SDI 7 AN 1 epoch 4]")

	expectIs(t, second.Close(), uet.ErrBusy)
	must(t, errors.Join(e.Close(), second.Close(), second.Close()))
	expect(t, "keys", fmt.Sprint(receiveKeys(a.f)), "[10.0.0.2 SDI 1 AN 0 epoch 0]")
	expect(t, "the closed domain", a.sealing(1), abi.Domain{})
	_, windowErr := peers[0].Window()
	_, alarmErr := a.Alarms()
	must(t, errors.Join(windowErr, alarmErr))
	_, err = a.OpenEndpoint(uet.EndpointConfig{Domain: second})
	expectIs(t, err, uet.ErrClosed)
	_, err = a.OpenEndpoint(uet.EndpointConfig{Domain: newMember(t, 3, 16, inDomain(key)).Domain()})
	expectText(t, err, "its own card")
}

func TestACardWithoutTSSHasNoDomains(t *testing.T) {
	a := newMember(t, 1, 16, uet.Config{Protection: uet.CRC})
	d := a.Domain()
	expect(t, "epoch and generation", [2]uint64{uint64(d.Epoch()), d.Generation()}, [2]uint64{})
	_, joinErr := a.Join(uet.DomainConfig{Key: newDomainKey(t)})
	_, leftErr := d.PacketsLeft()
	for _, err := range []error{joinErr, leftErr, d.Prepare(), d.Switch(), d.Retire(), d.SetPeerEpoch(peerIP, 1)} {
		expectText(t, err, "only a card under TSS")
	}
	_, err := uet.Open(a.f, uet.Config{Protection: uet.CRC, Domain: uet.DomainConfig{PacketLimit: 5}})
	expectText(t, err, "nothing would be encrypted")
}

func TestEachOpenHasNewStartsWhateverItsRandomness(t *testing.T) {
	cfg, seeds := inDomain(newDomainKey(t)), map[[2]uint32]bool{}
	cfg.Timing.MaxRetries, cfg.IP, cfg.MAC = -1, config().IP, config().MAC
	_, err := uet.Open(newFake(t), cfg)
	expectText(t, err, "MaxRetries")
	for epoch := range 3 {
		cfg.Timing.MaxRetries, cfg.Rand = 0, bytes.NewReader(make([]byte, 8))
		a := newMember(t, 1, 16, cfg)
		expect(t, "epoch", a.sealing(0).Epoch, uint16(epoch))
		seeds[[2]uint32{a.f.regs[abi.SettingsOffset+24], a.f.regs[abi.SettingsOffset+28]}] = true
	}
	expect(t, "distinct seeds", len(seeds), 3)
}
