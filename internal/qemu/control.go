package qemu

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// answerTimeout bounds the wait for QEMU's answer to a command, on a host that may be overloaded.
const answerTimeout = 2 * time.Minute

// A monitor gives commands to QEMU in its QMP protocol.
type monitor struct {
	conn    net.Conn
	answers *json.Decoder
}

func newMonitor(conn net.Conn) *monitor { return &monitor{conn, json.NewDecoder(conn)} }

func (m *monitor) execute(name string, arguments map[string]string) error {
	if err := m.conn.SetDeadline(time.Now().Add(answerTimeout)); err != nil {
		return err
	}
	err := json.NewEncoder(m.conn).Encode(struct {
		Execute   string            `json:"execute"`
		Arguments map[string]string `json:"arguments,omitempty"`
	}{name, arguments})
	for err == nil { // the greeting and events come between answers
		var answer struct {
			Return json.RawMessage
			Error  *struct{ Desc string }
		}
		err = m.answers.Decode(&answer)
		if answer.Error != nil {
			return fmt.Errorf("QEMU refused %s: %s", name, answer.Error.Desc)
		} else if answer.Return != nil {
			return nil
		}
	}
	return fmt.Errorf("QEMU did not answer %s: %w", name, err)
}

// A chipset reaches the guest's physical addresses, devices included, by QEMU's qtest protocol.
type chipset struct {
	conn    net.Conn
	answers *bufio.Reader
}

func newChipset(conn net.Conn) *chipset { return &chipset{conn, bufio.NewReader(conn)} }

// ask sends one line, and returns the number in the answer, if it has one.
func (c *chipset) ask(format string, args ...any) (uint64, error) {
	question := fmt.Sprintf(format, args...)
	var line string
	err := c.conn.SetDeadline(time.Now().Add(answerTimeout))
	if err == nil {
		_, err = fmt.Fprintln(c.conn, question)
	}
	if err == nil {
		line, err = c.answers.ReadString('\n')
	}
	if err != nil {
		return 0, fmt.Errorf("QEMU did not answer %q: %w", question, err)
	}
	switch words := strings.Fields(line); {
	case len(words) == 1 && words[0] == "OK":
		return 0, nil
	case len(words) == 2 && words[0] == "OK":
		return strconv.ParseUint(words[1], 0, 64)
	}
	return 0, fmt.Errorf("QEMU answered %q to %q", line, question)
}

// findIOMMU reads where the guest keeps its tables, which stay put once it has turned translation on.
func (c *chipset) findIOMMU() (u iommu, on bool, err error) {
	const (
		base           = 0xfed90000 // on the q35 machine
		status         = base + 0x1c
		rootTable      = base + 0x20
		interruptTable = base + 0xb8

		translating, remapping = 1 << 31, 1 << 25
		tableMode              = 3 << 10
	)
	state, err := c.ask("readl %#x", status)
	if err != nil || state&translating == 0 {
		return u, false, err
	}
	if u.rootTable, err = c.ask("readq %#x", rootTable); err != nil {
		return u, false, err
	}
	if state&remapping == 0 || u.rootTable&tableMode != 0 {
		return u, false, fmt.Errorf("the guest must remap interrupts and run its IOMMU in legacy mode (status %#x, root table %#x)", state, u.rootTable)
	}
	u.interruptTable, err = c.ask("readq %#x", interruptTable)
	return u, err == nil, err
}

// deliver sends a remapped interrupt to the guest's APIC.
func (c *chipset) deliver(m message) error {
	_, err := c.ask("writel %#x %#x", m.address, m.data)
	return err
}

func socketPair() (ours *net.UnixConn, theirs *os.File, err error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, fmt.Errorf("making a socket for QEMU: %w", err)
	}
	file, theirs := os.NewFile(uintptr(pair[0]), "qemu"), os.NewFile(uintptr(pair[1]), "qemu")
	conn, err := net.FileConn(file)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, nil, errors.Join(err, theirs.Close())
	}
	return conn.(*net.UnixConn), theirs, nil
}

// A tail keeps the last of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const kept = 8192
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-kept):]
	return len(p), nil
}
