package driver_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/sealkey"
)

func sealing(first byte) driver.Sealing {
	return driver.Sealing{Key: sealkey.New([32]byte{first, 31: 0xad}, [12]byte{7}), Limit: 100}
}

func addDomain(t *testing.T, c *driver.Card, sdi uint32) *driver.Domain {
	t.Helper()
	d, err := c.AddDomain(sdi)
	must(t, err)
	must(t, d.Seal(sealing(byte(sdi))))
	return d
}

func TestASealingKeyIsStoredOnce(t *testing.T) {
	f, c := open(t)
	d, err := c.AddDomain(9)
	must(t, err)
	s := sealing(0xde)
	s.AN, s.Epoch, s.FirstNonce = 1, 3, 1<<47
	if text := fmt.Sprintf("%v %+v %#v", s, s, s); strings.Contains(text, "222 0") || strings.Contains(text, "0xde,") {
		t.Errorf("the key shows in %s", text)
	}
	must(t, d.Seal(s))
	expect(t, "entry", entry[abi.Domain](f, abi.TableDomain, 0), abi.Domain{
		Key: [32]byte{0xde, 31: 0xad}, IVMask: [12]byte{7}, SDI: 9, AN: 1, Epoch: 3, FirstNonce: 1 << 47, Limit: 100, Valid: true,
	})
	expectText(t, d.Seal(s), "stored before")

	must(t, c.Close())
	c, err = driver.Open(f, config())
	must(t, err)
	d, err = c.AddDomain(9)
	must(t, err)
	expectText(t, d.Seal(s), "stored before")
	expectText(t, d.Seal(driver.Sealing{Limit: 1}), "no sealing key")
	for _, bad := range []driver.Sealing{{AN: 2, Limit: 1}, {}, {Limit: 1, FirstNonce: 1 << 48}} {
		bad.Key = sealing(1).Key
		expectText(t, d.Seal(bad), "they must be")
	}
	expect(t, "entries stored", len(f.tables), 0)
}

func TestClosingADomainWipesOnlyItsKeys(t *testing.T) {
	f, c := open(t)
	key := driver.Key{AES: [32]byte{1}}
	first, second := addDomain(t, c, 1), addDomain(t, c, 2)
	gone, err := first.AddPeer(peerIP, key)
	must(t, err)
	_, err = second.AddPeer(peerIP, key)
	must(t, err)
	q, err := c.OpenQueue(driver.QueueConfig{Depth: 1, Domain: first})
	must(t, err)
	expectIs(t, first.Close(), driver.ErrBusy)
	must(t, q.Close())
	must(t, first.Close())
	expect(t, "the closed domain", entry[abi.Domain](f, abi.TableDomain, 0), abi.Domain{})
	expect(t, "the other", entry[abi.Domain](f, abi.TableDomain, 1).SDI, 2)
	expect(t, "keys", fmt.Sprint(receiveKeys(f)), "[10.0.0.2 SDI 2 AN 0 epoch 0]")

	_, queueErr := c.OpenQueue(driver.QueueConfig{Depth: 1, Domain: first})
	_, peerErr := first.AddPeer(peerIP, key)
	_, useErr := first.PacketsLeft()
	for _, err := range []error{queueErr, peerErr, useErr, first.Seal(sealing(1)), gone.Replace(key)} {
		expectIs(t, err, driver.ErrClosed)
	}

	// The old handle must not wipe the key that has its place now.
	_, err = addDomain(t, c, 1).AddPeer(peerIP, key)
	must(t, err)
	must(t, gone.Close())
	expect(t, "keys", len(receiveKeys(f)), 2)
}

func TestADomainsIndexRestsAndItsSDIIsItsOwn(t *testing.T) {
	f, c := open(t)
	for index := range 4 {
		d := addDomain(t, c, 5)
		expect(t, "dealt in turn", entry[abi.Domain](f, abi.TableDomain, index).SDI, 5)
		_, err := c.AddDomain(5)
		expectText(t, err, "already has a domain with SDI 5")
		must(t, d.Close())
	}
	f.now += c.Timing().StaleTime()
	_, err := c.AddDomain(6)
	expectIs(t, err, driver.ErrFull)
	expectText(t, err, "comes free in")
	f.now += c.Timing().StaleTime()
	addDomain(t, c, 6)
	expect(t, "after its rest", entry[abi.Domain](f, abi.TableDomain, 0).SDI, 6)
	for _, sdi := range []uint32{0, 1 << 24} {
		_, err := c.AddDomain(sdi)
		expectText(t, err, "from 1 to 16777215")
	}
}

func TestPacketsLeftWaitsForItsOwnDomain(t *testing.T) {
	f, c := open(t)
	addDomain(t, c, 1)
	d := addDomain(t, c, 2)
	stale := 3
	f.onRead = func(uint32) {
		f.regs[abi.WatchedOffset], f.regs[abi.KeyUseOffset] = 1<<24, 5
		if stale--; stale < 0 && f.regs[abi.WatchOffset] == 1<<16 {
			f.regs[abi.WatchedOffset], f.regs[abi.KeyUseOffset] = 0, math.MaxUint32
		}
	}
	left, err := d.PacketsLeft()
	must(t, err)
	expect(t, "left", left, math.MaxUint32)
}

func TestTheReplayPeriodJustCoversThePacketLifetime(t *testing.T) {
	// 32 round trips of 4,096 ns are 256 << 7 cycles.
	for trip, want := range map[time.Duration]uint8{2: 0, 2048: 6, 2049: 7, 4096: 7, 4097: 8, 8 * time.Millisecond: 18} {
		s := settingsOf(t, func(c *driver.Config) { c.Timing = driver.Timing{NetworkRoundTrip: trip - 1, CardDelay: 1} })
		expect(t, trip.String(), s.ReplayPeriod, want)
	}
}

func TestTrimmedPacketsAreIgnoredUnderTSSOnAFabricThatDrops(t *testing.T) {
	for _, p := range []driver.Protection{driver.ProtectTSS, driver.ProtectCRC} {
		for _, noTrim := range []bool{false, true} {
			s := settingsOf(t, func(c *driver.Config) { c.Protection, c.Congestion.NoTrim = p, noTrim })
			expect(t, fmt.Sprint(p, noTrim), s.IgnoreTrimmed, noTrim && p == driver.ProtectTSS)
		}
	}
}
