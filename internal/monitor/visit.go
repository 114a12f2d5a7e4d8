package monitor

import (
	"os"
	"time"

	"github.com/uetnic/uetnic/internal/rundir"
)

const visitSuffix = ".visit"

// self is the process that need not wait for its own visit.
var self = os.Getpid

// Visit says that this process takes the card whose monitor is at path only for a look, until
// it calls leave. If it cannot say so, others find the card in use, as they would with any owner.
func Visit(path string) (leave func()) {
	listener, err := rundir.Listen(path + visitSuffix) // it never accepts: closing it wakes all who wait
	if err != nil {
		return func() {}
	}
	return func() { _ = listener.Close() }
}

// AfterVisit opens a card, and waits for a visitor rather than fail because of one.
func AfterVisit[Bus any](path string, open func() (Bus, error)) (Bus, error) {
	awaitVisitor(path)
	bus, err := open()
	if err != nil && awaitVisitor(path) {
		return open()
	}
	return bus, err
}

func awaitVisitor(path string) (waited bool) {
	conn, err := rundir.Dial(path + visitSuffix)
	if err != nil {
		return false
	}
	defer func() { _ = conn.Close() }()
	if conn.PID == self() {
		return false
	}
	_ = conn.SetReadDeadline(time.Now().Add(patience))
	_, _ = conn.Read(make([]byte, 1))
	return true
}
