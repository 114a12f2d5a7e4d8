package remote

import (
	"io"
	"testing"

	"github.com/sirupsen/logrus"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/internal/bustest"
	"github.com/uetnic/uetnic/internal/serve"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// start serves one card from this process.
func start(t *testing.T) (rack *serve.Rack, socket string) {
	t.Helper()
	log := logrus.New()
	log.SetOutput(io.Discard)
	rack, err := serve.New(t.Context(), serve.Config{Cards: 1})
	must(t, err)
	server, err := serve.Listen(t.TempDir(), 1, log)
	must(t, err)
	t.Cleanup(func() {
		must(t, server.Close())
		must(t, rack.Close())
	})
	rack.Start()
	server.Serve(rack)
	return rack, server.Sockets()[0]
}

func open(t *testing.T, socket string) *Bus {
	t.Helper()
	bus, err := Open(socket)
	must(t, err)
	t.Cleanup(func() { must(t, bus.Close()) })
	return bus
}

func TestRemoteIsABus(t *testing.T) {
	_, socket := start(t)
	bustest.Run(t, func(t *testing.T) driver.Bus { return open(t, socket) })
}
