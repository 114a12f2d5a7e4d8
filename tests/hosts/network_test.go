package hosts

import (
	"errors"
	"net/netip"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/uetnic/uetnic/host/link"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/device"
	"github.com/uetnic/uetnic/internal/rundir"
)

// The server's card stands in for the router, so it must answer the client's question during the run.
func TestFramesGoToTheGateway(t *testing.T) {
	s := newSite(t)
	s.rack("")
	server, client := s.pair("write --tss off", "write --tss off -s 8 -n 1 --ip 192.0.2.2 --gateway 192.0.2.1")
	client.expect(0)
	server.expect(0)

	server, client = s.pair("write --tss off", "write --tss off -s 8 -n 1 --ip 192.0.2.2 --gateway 192.0.2.254")
	client.expect(1, "from the gateway 192.0.2.254")
	server.expect(1, "from the gateway 192.0.2.254")
}

// link puts this process on card 1.
func (s *site) link() *link.Link {
	d, err := device.Open(filepath.Join(s.dir, rundir.Card(1)), device.Options{})
	must(s.t, err)
	s.t.Cleanup(func() { _ = d.Close() }) // the rack has ended by then
	card, err := uet.Open(d.Bus, uet.Config{IP: netip.MustParseAddr("192.0.2.9"), MAC: [6]byte{2, 5: 9}, Protection: uet.CRC})
	must(s.t, err)
	s.t.Cleanup(func() { _ = card.Close() })
	l, err := link.Open(card, link.Config{})
	must(s.t, err)
	return l
}

func TestPollAloneReportsALostCard(t *testing.T) {
	s := newSite(t)
	rack := s.rack("")
	l := s.link()
	must(t, rack.Process.Kill())
	for end := time.Now().Add(life / 20); l.Poll() == nil && time.Now().Before(end); {
		time.Sleep(10 * time.Millisecond)
	}
	if err := l.Poll(); !errors.Is(err, uet.ErrLost) {
		t.Errorf("got %v", err)
	}
}

func TestAServerAnswersARPWhileItWaits(t *testing.T) {
	s := newSite(t)
	s.rack("")
	s.server("write --tss off --mac 02:00:00:00:00:77")
	l := s.link()
	if mac, err := l.Resolve(netip.MustParseAddr("192.0.2.1"), life/10); err != nil || mac != [6]byte{2, 5: 0x77} {
		t.Errorf("got %x, %v", mac, err)
	}
}

// The first card's warning shows that the second has begun to wait.
func TestATwinIsNoticedAndAnInterruptEndsItsWaitForTheGateway(t *testing.T) {
	s := newSite(t)
	s.rack("")
	first := s.start("link -d serve:0 --ip 192.0.2.1/24")
	first.await(&first.stdout, "up:")
	twin := s.start("link -d serve:1 --ip 192.0.2.1/24 --gateway 192.0.2.254 --timeout 1h")
	first.await(&first.stderr, "has this address too")
	must(t, twin.Process.Signal(os.Interrupt))
	twin.expect(1, "interrupted")
}
