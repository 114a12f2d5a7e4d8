package stats

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/internal/monitor"
	"github.com/uetnic/uetnic/internal/pci"
	"github.com/uetnic/uetnic/internal/rundir"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTotalsOutliveWrapsResetsAndOwners(t *testing.T) {
	t.Setenv(rundir.Variable, filepath.Join(t.TempDir(), "run"))
	socket, err := rundir.Path(rundir.Card(0))
	must(t, err)
	card, err := rundir.Listen(socket)
	must(t, err)
	defer func() { must(t, card.Close()) }()

	const top, nobody, silent = 1 << 48, "", "silent"
	w := Watcher{Tree: pci.Tree(t.TempDir())}
	for i, step := range []struct {
		epoch        string
		count, total uint64
		rate         float64 // the looks are 2 s apart
	}{
		{nobody, 0, 0, 0},
		{"a", top - 10, top - 10, 0},
		{"a", 30, top + 30, 20}, // a wrap
		{silent, 0, top + 30, 0},
		{"a", 34, top + 34, 1},
		{"a", 4, top + 38, 2}, // a reset from outside
		{nobody, 0, top + 38, 0},
		{"b", 100, top + 138, 0}, // an owner who has already passed the last
	} {
		var owner *monitor.Server
		if step.epoch != nobody {
			owner, err = monitor.Serve(monitor.ForServed(socket), func() (monitor.Snapshot, error) {
				if step.epoch == silent {
					return monitor.Snapshot{}, errors.New("all ones")
				}
				return monitor.Snapshot{Epoch: step.epoch, Time: time.Unix(2*int64(i), 0), Counters: map[string]uint64{"resends": step.count}}, nil
			})
			must(t, err)
		}
		r, err := w.Look(t.Context())
		must(t, err)
		c := r.Cards[0]
		if c.Device != "serve:0" || c.InUse != (step.epoch != nobody) || (c.Error != "") != (step.epoch == silent) ||
			c.Totals["resends"] != step.total || c.Rates["resends"] != step.rate {
			t.Errorf("step %d gave %+v, want %+v", i, c, step)
		}
		if owner != nil {
			must(t, owner.Close())
		}
	}
}

func TestTheEndpointServesTotals(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	var e Exporter
	e.Set(Report{Cards: []Card{
		{Device: "serve:0", InUse: true, Snapshot: &monitor.Snapshot{LinkUp: true}, Totals: map[string]uint64{"resends": 7}, Epochs: 2},
		{Device: "a\"b\n\xff"},
	}})
	ctx, stop := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- e.Serve(ctx, listener) }()
	answer, err := http.Get("http://" + listener.Addr().String() + "/metrics")
	must(t, err)
	text, err := io.ReadAll(answer.Body)
	must(t, errors.Join(err, answer.Body.Close()))
	for _, line := range []string{
		"# TYPE uetnic_resends_total counter", `uetnic_resends_total{device="serve:0"} 7`, `uetnic_epochs_total{device="serve:0"} 2`,
		`uetnic_link_up{device="serve:0"} 1`, `uetnic_up{device="a\"b\n?"} 0`,
	} {
		if !strings.Contains(string(text), "\n"+line+"\n") {
			t.Errorf("no line %s in:\n%.500s", line, text)
		}
	}
	stop()
	must(t, <-served)
}

func TestAnAddressStaysOnLoopbackUnlessItNamesAHost(t *testing.T) {
	for text, want := range map[string]string{
		"9100": "127.0.0.1:9100", ":9100": "127.0.0.1:9100", "[::1]:1": "[::1]:1", "0.0.0.0:80": "0.0.0.0:80",
		"": "", "localhost": "", ":65536": "", "2s": "", "::1": "",
	} {
		if got, err := ParseAddress(text); got != want || (err != nil) != (want == "") {
			t.Errorf("%q gave %q, %v", text, got, err)
		}
	}
}
