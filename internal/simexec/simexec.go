// Package simexec runs one command with simulated cards, and with all that a job needs to use them.
package simexec

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/netip"
	"os"
	"time"

	"github.com/sirupsen/logrus"
	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/fep"
	"github.com/uetnic/uetnic/internal/keeper"
	"github.com/uetnic/uetnic/internal/rundir"
	"github.com/uetnic/uetnic/internal/serve"
)

// The files in a run's folder, beside the sockets.
const (
	fepsName   = "feps.toml"
	secretName = "secret"
	keyLogName = "keys.log"
)

// Config describes a run.
type Config struct {
	Rack   serve.Config
	Fabric fep.File // its settings; Run adds the FEPs and the round trip

	Command        []string
	Stdout, Stderr io.Writer
	KeyLog         io.Writer // gets the keys that the command's processes have logged, when they have ended
	Litter         []string  // the caller's temporary files, to be removed if it is killed
	Log            *logrus.Logger
}

// An Outcome is what became of a command that ran.
type Outcome struct {
	ExitCode int
	Time     time.Duration // simulated
	Cards    []Card
	Unmade   []serve.Change
}

// A Card is one card's FEP, and what it carried.
type Card struct {
	fep.FEP
	serve.Traffic
}

// file lists the cards: card k of plane p is at 10.p.0.k+1.
func (c Config) file() fep.File {
	f := c.Fabric
	f.RoundTrip = driver.DefaultNetworkRoundTrip + 2*(fabric.DefaultLatency+c.Rack.Faults.Delay)
	for card := range c.Rack.AllCards() {
		plane, k := card/c.Rack.Cards, card%c.Rack.Cards
		ip := netip.AddrFrom4([4]byte{10, byte(plane), 0, byte(k + 1)})
		f.FEPs = append(f.FEPs, fep.FEP{Device: fmt.Sprint("serve:", card), IP: netip.PrefixFrom(ip, 24), Plane: plane})
	}
	return f
}

// Validate refuses what it can without building the core.
func (c Config) Validate() error {
	if len(c.Command) == 0 {
		return errors.New("there is no command to run")
	}
	if err := c.Rack.Validate(); err != nil {
		return err
	}
	_, err := c.file().Marshal()
	return err
}

// Run returns once the command and all that it started have ended, and the run's folder has gone. The outcome
// is nil unless the command ran to an end. ctx governs the build of the core; after that, signals go to the command.
// With an outcome it calls commit, once the captures are whole and before the litter goes. The program must have called [keeper.Main].
func Run(ctx context.Context, cfg Config, commit func() error) (*Outcome, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	path, err := keeper.Find(cfg.Command[0])
	if err != nil {
		return nil, err
	}
	cfg.Rack.Count = true
	rack, err := serve.New(ctx, cfg.Rack)
	if err != nil {
		return nil, err
	}
	k := keeper.New()
	defer k.Close()
	out, err := cfg.run(ctx, k, rack, path)
	if err = errors.Join(err, rack.Close()); out != nil {
		out.Time, out.Unmade = rack.Now(), rack.Unmade()
		feps := cfg.file().FEPs
		for i, traffic := range rack.Traffic() {
			out.Cards = append(out.Cards, Card{feps[i], traffic})
		}
		err = errors.Join(err, commit())
	}
	return out, err
}

func (c Config) run(ctx context.Context, k *keeper.Keeper, rack *serve.Rack, path string) (_ *Outcome, err error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	dir, err := newFolder()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, dir.remove()) }()
	env, err := c.furnish(dir)
	if err != nil {
		return nil, err
	}
	server, err := serve.Listen(dir.path, rack.Cards(), quiet(c.Log))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	rack.Start()
	server.Serve(rack)

	result, err := k.Run(keeper.Command{
		Path: path, Args: c.Command, Env: env, Stdout: c.Stdout, Stderr: c.Stderr, Abort: rack.Done(), Litter: append(c.Litter, dir.path),
	})
	if err != nil {
		return nil, err
	}
	if result.Ended > 0 {
		c.Log.Warnf("ended the processes that %s left behind: %d", c.Command[0], result.Ended)
	}
	if len(result.Survivors) > 0 {
		err = fmt.Errorf("%s left the processes %v, which cannot be killed", c.Command[0], result.Survivors)
	}
	return &Outcome{ExitCode: result.Code}, errors.Join(err, c.copyKeys(dir))
}

// furnish writes the folder's files, and returns the command's environment.
func (c Config) furnish(dir *folder) ([]string, error) {
	feps, err := c.file().Marshal()
	if err != nil {
		return nil, err
	}
	master, err := freePort()
	if err = errors.Join(err, os.WriteFile(dir.file(fepsName), feps, 0o600), uet.CreateSecret(dir.file(secretName))); err != nil {
		return nil, err
	}
	env := append(os.Environ(), rundir.Variable+"="+dir.path)
	if c.KeyLog != nil {
		env = append(env, fep.KeyLogVariable+"="+dir.file(keyLogName))
	}
	folders, advice := findProvider(env)
	if advice != "" {
		c.Log.Info(advice)
	}
	return apply(env, append(mpiSettings(dir.path),
		setting{fep.FileVariable, dir.file(fepsName), only()},
		setting{fep.SecretVariable, dir.file(secretName), nil},
		setting{fep.JobVariable, fmt.Sprint(1 + rand.N(fep.MaxJobID-1)), nil},
		setting{masterVariable, master, nil},
		setting{providerVariable, folders, nil},
	), c.Log), nil
}

// freePort returns a loopback address whose port is free now. It only binds, and to no
// address, since in a new network namespace loopback may be for the command to bring up.
func freePort() (string, error) {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err == nil {
		defer func() { _ = unix.Close(fd) }()
		err = unix.Bind(fd, new(unix.SockaddrInet4))
	}
	var bound unix.Sockaddr
	if err == nil {
		bound, err = unix.Getsockname(fd)
	}
	if err != nil {
		return "", fmt.Errorf("find a port for the job's master: %w", err)
	}
	return fmt.Sprint("127.0.0.1:", bound.(*unix.SockaddrInet4).Port), nil
}

func (c Config) copyKeys(dir *folder) error {
	if c.KeyLog == nil {
		return nil
	}
	keys, err := os.ReadFile(dir.file(keyLogName))
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err == nil {
		_, err = c.KeyLog.Write(keys)
	}
	return err
}

// quiet leaves out the server's news of each client, unless all is wanted.
func quiet(log *logrus.Logger) *logrus.Logger {
	if log.Level != logrus.InfoLevel {
		return log
	}
	return &logrus.Logger{Out: log.Out, Formatter: log.Formatter, Hooks: log.Hooks, Level: logrus.WarnLevel}
}
