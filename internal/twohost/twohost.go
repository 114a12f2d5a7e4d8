// Package twohost runs `uetnic perf` on one of two hosts. It finds the other over TCP,
// agrees the run and a key with it, and opens the card.
package twohost

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/uetnic/uetnic/host/link"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/control"
	"github.com/uetnic/uetnic/internal/device"
	"github.com/uetnic/uetnic/internal/fep"
	"github.com/uetnic/uetnic/internal/measure"
)

// Config describes this host.
type Config struct {
	Params Params
	Given  []string // the flags that were given; a server holds the client to those among Params

	Client  bool
	Address string        // on TCP: the server's, or where to listen
	Timeout time.Duration // the longest silence of the other host

	Prefix         netip.Prefix // the card's address and subnet
	Gateway        netip.Addr
	MAC            [6]byte
	VLAN, Priority int
	LinkGbps       float64 // 0 means the device's

	Secret      uet.Secret // needed under TSS
	PacketLimit uint32
	KeyLog      io.Writer

	Log       logrus.FieldLogger
	Listening func(net.Addr)             // tells a server that a client may come
	Progress  func(arrived, total int64) // as in measure.Config
	Measured  func(Params, Row)          // gets each size that is verified; may be nil
}

// A Row is the run of one size.
type Row struct {
	measure.Outcome
	Wall time.Duration // of the timed parts, on this host
}

// A Result is all that the hosts ran.
type Result struct {
	Params Params // the client's
	Peer   netip.Addr
	Rows   []Row // after an error the last may hold what is known
}

// A session is one host's run.
type session struct {
	Config
	device *device.Device
	conn   *control.Conn
	card   *fep.Card // nil while it is closed
	host   *measure.Host
	result Result
}

// Run makes a run with the other host, on a device that it leaves open. If it fails on one host, it fails on both.
func Run(ctx context.Context, d *device.Device, cfg Config) (Result, error) {
	s := &session{Config: cfg, device: d, result: Result{Params: cfg.Params}}
	err := s.run(ctx)
	if err != nil && ctx.Err() != nil {
		err = errors.New("it was interrupted")
	}
	if s.conn != nil {
		err = s.conn.Close(err) // before the card, whose silence would mislead the other host
	}
	err = cmp.Or(err, s.closeCard())
	if s.host != nil {
		err = cmp.Or(err, s.host.Close())
	}
	return s.result, err
}

func (s *session) run(ctx context.Context) error {
	meet := s.serve
	if s.Client {
		meet = s.call
	}
	other, key, err := meet(ctx)
	if err != nil {
		return err
	}
	params := s.result.Params
	run, card, err := params.configs()
	if err != nil {
		return err
	}
	if card.Protection == uet.TSS {
		card.Domain, card.KeyLog = uet.DomainConfig{Key: key, PacketLimit: s.PacketLimit}, s.KeyLog
	}
	if err := s.openCard(ctx, card); err != nil {
		return err
	}
	side := measure.Side{Channel: channel{s.conn, s.card.Link}, Client: s.Client, PingPong: params.PingPong(), Simulated: s.device.Simulated}
	if side.Peer, err = s.reach(ctx, other.IP); err != nil {
		return err
	}

	var row Row
	var started time.Time
	run.Started, run.Stopped, run.Progress = func() { started = time.Now() }, func() { row.Wall += time.Since(started) }, s.Progress
	if s.host, err = measure.NewHost(ctx, s.card.Card, side, run); err != nil {
		return err
	}
	for _, size := range params.sizes() {
		row = Row{}
		row.Outcome, err = s.host.Run(ctx, size)
		if s.result.Rows = append(s.result.Rows, row); err != nil {
			return err
		}
		if s.Measured != nil {
			s.Measured(params, row)
		}
	}
	return nil
}

// A channel is the [measure.Channel] of a session. Whoever listens to it also answers ARP and pings.
type channel struct {
	*control.Conn
	link *link.Link
}

func (c channel) Receive(wait bool) ([]byte, error) {
	if err := c.link.Poll(); err != nil {
		return nil, err
	}
	if wait {
		return c.Conn.Receive(time.Millisecond)
	}
	return c.Conn.Receive(0)
}
