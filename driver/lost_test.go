package driver_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/hw/abi"
)

// A frail is a fake whose Wait and Unmap can fail.
type frail struct {
	*fake
	waitErr, unmapErr error
}

func (f *frail) Wait(deadline time.Duration) error {
	return errors.Join(f.fake.Wait(deadline), f.waitErr)
}

func (f *frail) Unmap(start uint64, size int) error {
	if f.unmapErr != nil {
		return f.unmapErr
	}
	return f.fake.Unmap(start, size)
}

func TestFrequentCallsOfAlarmsHideNoLostCard(t *testing.T) {
	for _, cfg := range []uet.Config{{Protection: uet.CRC}, inDomain(newDomainKey(t))} {
		a := newMember(t, 1, 16, cfg)
		e, _ := a.connect(nil)
		a.f.regs[abi.SettingsOffset] = 0 // as after a reset
		var err error
		for end := a.f.now + 2*driver.CheckInterval; err == nil && a.f.now < end; a.f.now += driver.CheckInterval / 10 {
			_, _ = a.Alarms()
			_, err = e.Poll(nil)
		}
		expectIs(t, err, uet.ErrLost)
	}
}

func TestNoMemoryComesBackWhileItIsStillMapped(t *testing.T) {
	for _, pollsFirst := range []bool{true, false} {
		f := &frail{fake: newFake(t)}
		self := hostAddress(1)
		card, err := uet.Open(f, uet.Config{IP: self.IP, MAC: self.MAC, Protection: uet.CRC})
		must(t, err)
		e, err := card.OpenEndpoint(uet.EndpointConfig{Depth: 4})
		must(t, err)
		peer, err := e.Connect(hostAddress(2))
		must(t, err)
		region, err := e.Register(pages(t, 1), uet.RemoteWrite)
		must(t, err)
		_, err = e.Read(uet.Read{From: peer, Data: pages(t, 1)})
		must(t, err)
		expectWithheld := func() {
			t.Helper()
			n, err := e.Poll(make([]uet.Completion, 1))
			expect(t, "completions", n, 0)
			expectIs(t, err, uet.ErrLost)
			expectIs(t, err, f.unmapErr)
			expectIs(t, region.Deregister(), f.unmapErr)
		}

		f.gone, f.unmapErr = true, errors.New("the IOMMU is stuck")
		if f.now += driver.CheckInterval; pollsFirst {
			expectWithheld()
		}
		err = card.Close()
		expectIs(t, err, f.unmapErr)
		expect(t, "times that the error names its cause", strings.Count(err.Error(), "stuck"), 1)
		expectWithheld()
	}
}

func TestACardWhoseBusWasClosedFirstStillCloses(t *testing.T) {
	f := &frail{fake: newFake(t)}
	c, err := driver.Open(f, config())
	must(t, err)
	openQueue(t, c, 8, 1)
	f.waitErr = fmt.Errorf("its bus is %w", driver.ErrClosed)
	expectIs(t, c.Wait(0), driver.ErrLost)
	must(t, c.Close())
	expect(t, "mappings", len(f.mappings), 0)
}
