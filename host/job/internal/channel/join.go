package channel

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/uetnic/uetnic/internal/control"
)

const (
	firstPause, longestPause = 10 * time.Millisecond, 500 * time.Millisecond // between a rank's calls to one address
	foreignPause             = 10 * time.Second                              // after another job's master has answered there
	headStart                = 200 * time.Millisecond                        // of each address over the next
	probeTime                = 2 * time.Second                               // for whoever has a port that rank 0 could do without
	quietTime                = 30 * time.Second                              // before a rank says that it waits
	spareFiles               = 64
)

// Config is a rank's place, and how to reach the hub.
type Config struct {
	Club       control.Club
	Rank, Size int
	Host       string
	Entry      []byte   // its row in the table; with the host and the settings, under 4 KiB
	Settings   []string // that all ranks must share, such as "mtu = 4096"
	Addresses  []string // where the hub may be; rank 0 takes the first that is free

	JoinTimeout time.Duration
	WaitTimeout time.Duration // of any later wait
	Silence     time.Duration
	Linger      time.Duration // of a doomed job's hub, for the ranks that have yet to come
	Log         logrus.FieldLogger
}

func (cfg Config) protocol() control.Protocol {
	return control.Protocol{Name: "job", Version: version, Timeout: cfg.Silence}
}

func (cfg Config) hello() message {
	m := message{kind: kindHello, rank: cfg.Rank, a: cfg.Size, values: [][]byte{[]byte(cfg.Host), cfg.Entry}}
	for _, setting := range cfg.Settings {
		m.values = append(m.values, []byte(setting))
	}
	return m
}

func (cfg Config) dial(ctx context.Context, address string) (*control.Conn, error) {
	return cfg.Club.Dial(ctx, address, cfg.protocol(), cfg.hello().encode())
}

// Join returns once all ranks have joined.
func Join(ctx context.Context, cfg Config) (*Member, error) {
	timely, cancel := context.WithTimeoutCause(ctx, cfg.JoinTimeout, fmt.Errorf("%w after %v", context.DeadlineExceeded, cfg.JoinTimeout))
	defer cancel()
	var h *hub
	var conn *control.Conn
	var err error
	if cfg.Rank == 0 {
		h, conn, err = cfg.preside(timely)
	} else {
		conn, err = cfg.seek(timely)
	}
	if err != nil {
		return nil, err
	}
	m := newMember(cfg, conn, h)
	reply, err := m.await(timely, 0, kindHello, "Join")
	if err == nil && (len(reply.values) != 1+2*cfg.Size || len(reply.values[0]) != len(m.ID)) {
		err = m.Fail("got a malformed table")
	}
	if err != nil {
		m.finish(ctx)
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.ID, m.table = ID(reply.values[0]), reply.values[1:]
	return m, nil
}

// preside starts the hub and connects to it. If the job has a hub already, it connects to that, which will say so to all.
func (cfg Config) preside(ctx context.Context) (*hub, *control.Conn, error) {
	var limit syscall.Rlimit
	if need := uint64(cfg.Size + spareFiles); syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) == nil && limit.Cur < need {
		return nil, nil, fmt.Errorf("the master of %d ranks needs %d open files, and its limit is %d: raise it with ulimit -n", cfg.Size, need, limit.Cur)
	}
	var troubles []string
	for _, address := range cfg.Addresses {
		address = listenAddress(address)
		h, err := startHub(cfg, address)
		if err == nil {
			host, _, _ := net.SplitHostPort(address)
			conn, err := cfg.knock(ctx, net.JoinHostPort(host, strconv.Itoa(h.listener.Addr().(*net.TCPAddr).Port)), true)
			if err != nil {
				h.close(ctx)
				return nil, nil, fmt.Errorf("the master cannot reach itself: %w", err)
			}
			return h, conn, nil
		}
		if errors.Is(err, syscall.EADDRINUSE) {
			probing, cancel := context.WithTimeout(ctx, probeTime)
			conn, probeErr := cfg.dial(probing, address)
			if cancel(); probeErr == nil {
				return nil, conn, nil
			} else if errors.Is(probeErr, control.ErrOtherSecret) {
				return nil, nil, fmt.Errorf("a job of this name has a master here already: %w", probeErr)
			} else if errors.Is(probeErr, control.ErrOtherClub) {
				err = probeErr
			}
		}
		troubles = append(troubles, err.Error())
	}
	return nil, nil, fmt.Errorf("the master has no port: %s", strings.Join(troubles, "; "))
}

// listenAddress returns where the hub at address listens.
// Unless address is a loopback one it listens everywhere, since a host's name may mean 127.0.1.1 to itself.
func listenAddress(address string) string {
	host, port, _ := net.SplitHostPort(address)
	if strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback() {
		return address
	}
	return ":" + port
}

// seek calls all the addresses until the hub answers at one.
func (cfg Config) seek(ctx context.Context) (conn *control.Conn, err error) {
	seeking, stop := context.WithCancel(ctx)
	defer stop()
	where := strings.Join(cfg.Addresses, ", ")
	defer time.AfterFunc(quietTime, func() { cfg.Log.Warnf("rank %d is still waiting for the job's master at %s", cfg.Rank, where) }).Stop()
	conns, errs := make([]*control.Conn, len(cfg.Addresses)), make([]error, len(cfg.Addresses))
	ended := make(chan int)
	for i, address := range cfg.Addresses {
		go func() {
			if sleep(seeking, time.Duration(i)*headStart) {
				conns[i], errs[i] = cfg.knock(seeking, address, len(cfg.Addresses) == 1)
			}
			ended <- i
		}()
	}
	first := <-ended // it has found the hub, a reason to stop, or that the time is up
	stop()
	for range len(cfg.Addresses) - 1 {
		if i := <-ended; conns[i] != nil {
			_ = conns[i].Close(nil)
		}
	}
	switch {
	case conns[first] != nil:
		return conns[first], nil
	case ctx.Err() == nil:
		return nil, fmt.Errorf("the master refuses this rank: %w", errs[first])
	}
	return nil, errors.Join(append([]error{
		fmt.Errorf("rank 0 is missing: no master of the job %q answered at %s: %w", cfg.Club.Name, where, context.Cause(ctx)),
	}, errs...)...)
}

// knock calls an address until the hub answers, or something that rules it out. Another job's does only if there is no other address.
// When ctx ends, it returns the last error that has a cause of its own.
func (cfg Config) knock(ctx context.Context, address string, only bool) (*control.Conn, error) {
	var last error
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		conn, err := cfg.dial(ctx, address)
		foreign := errors.Is(err, control.ErrOtherClub) || errors.Is(err, control.ErrOtherVersion)
		if err == nil || errors.Is(err, control.ErrOtherSecret) || foreign && only {
			return conn, err
		}
		if last == nil || ctx.Err() == nil {
			last = err
		}
		if foreign {
			pause = foreignPause
		}
		if !sleep(ctx, pause) {
			return nil, last
		}
	}
}

// sleep reports whether ctx has lasted.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}
