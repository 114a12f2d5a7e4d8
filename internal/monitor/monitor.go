// Package monitor lets the process that has a card show its state to other processes of the same user,
// which VFIO keeps from the registers. The owner never reads from a connection: it writes one
// [Snapshot] in JSON and hangs up, so nothing that a reader sends can reach the card.
package monitor

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"path/filepath"
	"time"

	"github.com/uetnic/uetnic/internal/rundir"
)

const (
	// protocol changes when a field of a message changes its meaning. New fields need no change.
	protocol = 1
	// maxBytes bounds a message.
	maxBytes = 64 << 10
	// readingTime bounds a reading once the owner has shown life. A busy simulated card takes seconds.
	readingTime = 5 * time.Minute
)

// patience is how long an owner may take to show life, or a visitor to leave.
var patience = 30 * time.Second

// ErrNoOwner means that no process of this user shows the card in this run folder.
var ErrNoOwner = errors.New("no process of this user has the card")

// A Snapshot is all that an owner shows. Only Info and LinkUp are set if the owner does not know the register map.
type Snapshot struct {
	PID       int       `json:"pid"`   // the owner's; 0 if it is in another PID namespace
	Epoch     string    `json:"epoch"` // changes whenever the counters start again from zero
	Time      time.Time `json:"time"`
	Simulated bool      `json:"simulated"`
	Info      Info      `json:"info"`
	Ready     bool      `json:"ready"` // false during a reset
	LinkUp    bool      `json:"link_up"`

	Settings *Settings         `json:"settings,omitempty"` // nil unless the card is enabled
	Counters map[string]uint64 `json:"counters,omitempty"`
}

// Info is what the card is.
type Info struct {
	ABIVersion uint32 `json:"abi_version"`
	Width      uint16 `json:"width"`
	ClockMHz   uint16 `json:"clock_mhz"`
}

// Settings are those that anyone on the card's link could learn.
type Settings struct {
	IP         netip.Addr `json:"ip"`
	MAC        string     `json:"mac"`
	UDPPort    uint16     `json:"udp_port"`
	VLAN       uint16     `json:"vlan"`
	MTU        int        `json:"mtu"`        // payload bytes
	Protection string     `json:"protection"` // tss, crc or none
	NSCC       bool       `json:"nscc"`
	RCCC       bool       `json:"rccc"`
}

type message struct {
	Protocol int       `json:"protocol"`
	Error    string    `json:"error,omitempty"`
	Snapshot *Snapshot `json:"snapshot,omitempty"`
}

// ForPCI returns the socket of a card on PCI. It does not touch the run folder.
func ForPCI(address string) string { return filepath.Join(rundir.Name(), address+".monitor") }

// ForServed returns the socket of a simulated card, which lies beside the one that it is served on.
func ForServed(socket string) string {
	if target, err := filepath.EvalSymlinks(socket); err == nil {
		socket = target
	}
	return socket + ".monitor"
}

// Fetch asks the owner at path. What it returns was read after Fetch was called.
func Fetch(ctx context.Context, path string) (Snapshot, error) {
	conn, err := rundir.Dial(path)
	if errors.Is(err, rundir.ErrNoServer) {
		return Snapshot{}, ErrNoOwner
	} else if err != nil {
		return Snapshot{}, err
	}
	defer func() { _ = conn.Close() }()
	_ = conn.SetReadDeadline(time.Now().Add(patience))
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	var m message
	var text []byte
	in, waited := bufio.NewReader(io.LimitReader(conn, maxBytes+1)), patience
	if _, err = in.Peek(1); err == nil {
		waited = readingTime
		_ = conn.SetReadDeadline(time.Now().Add(waited))
		text, err = io.ReadAll(in)
	}
	switch {
	case ctx.Err() != nil:
		return Snapshot{}, ctx.Err()
	case errors.Is(err, os.ErrDeadlineExceeded):
		err = fmt.Errorf("has not answered for %v: it may be stopped", waited)
	case len(text) > maxBytes:
		err = fmt.Errorf("sent more than %d bytes", maxBytes)
	case err != nil || len(bytes.TrimSpace(text)) == 0:
		return Snapshot{}, ErrNoOwner // it has just let go
	case json.Unmarshal(text, &m) != nil || m.Protocol != protocol || m.Snapshot == nil && m.Error == "":
		err = fmt.Errorf("does not speak version %d of the monitor's protocol: use the uetnic of its release", protocol)
	case m.Error != "":
		err = fmt.Errorf("says %q", m.Error)
	}
	if err != nil {
		return Snapshot{}, fmt.Errorf("its owner, process %d, %w", conn.PID, err)
	}
	m.Snapshot.PID = conn.PID
	return *m.Snapshot, nil
}
