package job

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"net"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/uetnic/uetnic/host/job/internal/channel"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/control"
	"github.com/uetnic/uetnic/internal/fep"
	"github.com/uetnic/uetnic/internal/launch"
	"github.com/uetnic/uetnic/internal/secrettag"
)

const (
	masterVariable = "UETNIC_MASTER"

	// A job's ports follow from its name. They lie below torchrun's 29400 and 29500, and Linux's ephemeral ones.
	firstPort, ports, portsPerJob = 21000, 8000, 4

	maxName    = 1024
	minSilence = 100 * time.Millisecond
	lingerTime = 5 * time.Second
)

// Config says how to join a job. What is left at zero comes from the environment, or takes its default.
type Config struct {
	// The process's place. If Size is 0, all three come from the launcher.
	Rank, Size, LocalRank int

	Name    string     // tells this job from others; UETNIC_JOB, or else the launcher's job
	Master  string     // HOST or HOST:PORT of rank 0; UETNIC_MASTER, or else the launcher's host
	Secret  uet.Secret // that of the file UETNIC_SECRET
	FEPFile string     // UETNIC_FEPS, or else /etc/uetnic/feps.toml
	NoFEPs  bool       // the job uses only the control channel

	JoinTimeout time.Duration // for all ranks to join; 5 minutes
	WaitTimeout time.Duration // for any later wait on other ranks; 30 minutes
	Silence     time.Duration // after which a rank counts as dead; 10 s, and at least 100 ms

	PacketLimit uint32             // as in [uet.DomainConfig]
	OnAlarm     func(uet.Alarm)    // gets the cards' alarms but AlarmKeyWorn, which the job answers; without it they go to Log
	Log         logrus.FieldLogger // logrus's standard logger
}

// complete fills cfg in from the environment.
func (cfg *Config) complete(getenv func(string) string) error {
	id, numbered, err := fep.JobID(getenv)
	if err != nil {
		return err
	} else if numbered {
		cfg.Name = cmp.Or(cfg.Name, strconv.Itoa(int(id)))
	}
	cfg.Master = cmp.Or(cfg.Master, strings.TrimSpace(getenv(masterVariable)))
	if cfg.Size == 0 {
		if err := cfg.takePlace(getenv); err != nil {
			return err
		}
	}
	if cfg.Size == 1 {
		cfg.Master = cmp.Or(cfg.Master, "127.0.0.1")
	}
	cfg.FEPFile = cmp.Or(cfg.FEPFile, strings.TrimSpace(getenv(fep.FileVariable)))
	cfg.JoinTimeout, cfg.WaitTimeout = cmp.Or(cfg.JoinTimeout, 5*time.Minute), cmp.Or(cfg.WaitTimeout, 30*time.Minute)
	cfg.Silence = cmp.Or(cfg.Silence, 10*time.Second)
	if cfg.Log == nil {
		cfg.Log = logrus.StandardLogger()
	}
	if err = cfg.check(); err == nil && cfg.Secret.Fingerprint() == "" {
		cfg.Secret, err = fep.Secret(getenv)
	}
	return err
}

func (cfg *Config) takePlace(getenv func(string) string) error {
	place, found, err := launch.Find(getenv)
	switch {
	case err != nil:
		return err
	case cfg.Rank != 0 || cfg.LocalRank != 0:
		return errors.New("the Config has a Rank or LocalRank, but no Size")
	case !found:
		return errors.New("no launcher has given this process a rank: start it with torchrun, mpirun or srun, or set RANK, WORLD_SIZE and LOCAL_RANK")
	}
	cfg.Rank, cfg.Size, cfg.LocalRank = place.Rank, place.Size, place.LocalRank
	cfg.Name, cfg.Master = cmp.Or(cfg.Name, place.Job), cmp.Or(cfg.Master, place.Master)
	return nil
}

func (cfg *Config) check() error {
	switch {
	case cfg.Size < 1 || cfg.Size > MaxRanks:
		return fmt.Errorf("the world size is %d; it must be from 1 to %d", cfg.Size, MaxRanks)
	case cfg.Rank < 0 || cfg.Rank >= cfg.Size:
		return fmt.Errorf("rank %d is out of range, since the world size is %d", cfg.Rank, cfg.Size)
	case cfg.LocalRank < 0 || cfg.LocalRank >= MaxRanks:
		return fmt.Errorf("the local rank is %d; it must be from 0 to %d", cfg.LocalRank, MaxRanks-1)
	case cfg.Name == "":
		return fmt.Errorf("nothing tells this job from others: set %s to a number of its own, on all ranks", fep.JobVariable)
	case len(cfg.Name) > maxName:
		return fmt.Errorf("the job's name has %d bytes, and the limit is %d", len(cfg.Name), maxName)
	case cfg.Master == "":
		return fmt.Errorf("nothing names the master: set %s to the host of rank 0, on all ranks", masterVariable)
	case cfg.JoinTimeout < 0 || cfg.WaitTimeout < 0 || cfg.Silence < minSilence:
		return fmt.Errorf("JoinTimeout is %v, WaitTimeout %v and Silence %v; none may be negative, nor the last below %v", cfg.JoinTimeout, cfg.WaitTimeout, cfg.Silence, minSilence)
	}
	return nil
}

// masterAddresses returns where the master of the named job may listen.
func masterAddresses(master, name string) (addresses []string, err error) {
	host, port, splitErr := net.SplitHostPort(master)
	if splitErr != nil {
		host = master
		if strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]") {
			host = host[1 : len(host)-1]
		}
	}
	const inNames = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_"
	_, ipErr := netip.ParseAddr(host)
	number, portErr := strconv.ParseUint(port, 10, 16)
	if host == "" || strings.ContainsAny(host, "[]") || ipErr != nil && strings.Trim(host, inNames) != "" || splitErr == nil && (portErr != nil || number == 0) {
		return nil, fmt.Errorf("the master is %.80q; it must be like n01, n01:21000 or [fd00::1]:21000, with a port from 1 to 65535", master)
	}
	if splitErr == nil {
		return []string{master}, nil
	}
	for i := range uint32(portsPerJob) {
		port := firstPort + (crc32.ChecksumIEEE([]byte(name))%ports+i)%ports
		addresses = append(addresses, net.JoinHostPort(host, strconv.Itoa(int(port))))
	}
	return addresses, nil
}

// channel returns the control channel's part of a complete Config.
func (cfg *Config) channel() (c channel.Config, err error) {
	secret := cfg.Secret
	c = channel.Config{
		Club: control.Club{
			Name: cfg.Name, Fingerprint: secret.Fingerprint(),
			Tag: func(message []byte) []byte { return secrettag.Of(secret, "job channel", message) },
		},
		Rank: cfg.Rank, Size: cfg.Size, Log: cfg.Log,
		JoinTimeout: cfg.JoinTimeout, WaitTimeout: cfg.WaitTimeout, Silence: cfg.Silence, Linger: lingerTime,
	}
	if c.Addresses, err = masterAddresses(cfg.Master, cfg.Name); err == nil {
		c.Host, err = os.Hostname()
	}
	return c, err
}
