package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sirupsen/logrus"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/driver/remote"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/doctor"
	"github.com/uetnic/uetnic/internal/rundir"
	"github.com/uetnic/uetnic/internal/serve"
	"github.com/uetnic/uetnic/internal/stats"
)

func emptyRunFolder(t *testing.T) { t.Setenv(rundir.Variable, filepath.Join(t.TempDir(), "run")) }

// firstObjects runs a command until it has printed an object for each pointer, and then has done.
func firstObjects(t *testing.T, line string, then func(), objects ...any) (stderr string) {
	t.Helper()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	r, w := io.Pipe()
	var errs strings.Builder
	code := make(chan int, 1)
	go func() {
		code <- run(ctx, strings.Fields(line), w, &errs)
		_ = w.Close()
	}()
	decoder := json.NewDecoder(r)
	for _, object := range objects {
		if err := decoder.Decode(object); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
	}
	then()
	interrupt()
	if _, _ = io.Copy(io.Discard, r); <-code != 0 {
		t.Errorf("%s failed: %s", line, &errs)
	}
	return errs.String()
}

func TestStatsAndDoctorFollowAServedCard(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	emptyRunFolder(t)
	log := logrus.New()
	log.SetOutput(io.Discard)
	rack, err := serve.New(t.Context(), serve.Config{Cards: 1})
	check(err)
	server, err := serve.Listen(rundir.Name(), 1, log)
	check(err)
	defer func() { check(errors.Join(server.Close(), rack.Close())) }()
	rack.Start()
	server.Serve(rack)
	look := func() stats.Card {
		var r stats.Report
		firstObjects(t, "stats -d serve:0 --json", func() {}, &r)
		return r.Cards[0]
	}
	examine := func(flags string) (r doctor.Report, code int) {
		code, out, _ := commandLine(t, "doctor -d serve:0 --json "+flags)
		check(json.Unmarshal([]byte(out), &r))
		return r, code
	}

	if r, code := examine(""); code != 0 || len(r.Findings) > 0 || !r.Cards[0].Read || look().InUse {
		t.Errorf("a free card gave %d and %+v", code, r)
	}
	bus, err := remote.Open(server.Sockets()[0])
	check(err)
	defer func() { check(bus.Close()) }()
	card, err := driver.Open(bus, driver.Config{IP: netip.MustParseAddr("2001:db8::1"), MAC: [6]byte{2, 5: 1}, Network: driver.Network{MTU: 2048}})
	check(err)
	bus.Write32(abi.CommandOffset, 0xf<<16) // there is no such table
	first := look()
	if s := first.Settings; first.PID != os.Getpid() || first.Counters["bad_commands"] != 1 || s.IP.String() != "2001:db8::1" || s.MTU != 2048 {
		t.Errorf("a card in use gave %+v with %+v", first.Snapshot, s)
	}
	if r, code := examine("--path-mtu 1500"); code != exitFailed || len(r.Findings) != 1 || r.Findings[0].Name != "mtu-too-large" || r.Cards[0].PID != os.Getpid() {
		t.Errorf("a card in use gave %d and %+v", code, r)
	}
	if _, out, _ := commandLine(t, "stats -d serve:0"); !strings.Contains(out, "link up, 2001:db8::1, MTU 2048") || !strings.Contains(out, "bad_commands") || strings.Contains(out, "resends") {
		t.Errorf("the table is:\n%s", out)
	}
	var one, two stats.Report
	if firstObjects(t, "stats -d serve:0 --json --watch 100ms", func() {}, &one, &two); one.Cards[0].Rates != nil || two.Cards[0].Rates == nil {
		t.Errorf("a watch gave %+v and %+v", one, two)
	}
	var endpoint struct{ URL string }
	firstObjects(t, "stats -d serve:0 --json --watch --prometheus :0", func() {
		answer, err := http.Get(endpoint.URL)
		check(err)
		text, err := io.ReadAll(answer.Body)
		check(errors.Join(err, answer.Body.Close()))
		if !strings.HasPrefix(endpoint.URL, "http://127.0.0.1:") || !strings.Contains(string(text), `uetnic_bad_commands_total{device="serve:0"} 1`) {
			t.Errorf("%s serves:\n%s", endpoint.URL, text)
		}
	}, &endpoint)

	if n, err := card.Counter("bad_commands"); n != 1 || err != nil {
		t.Errorf("after all that, the owner reads %d: %v", n, err)
	}
	check(card.Close())
	if next := look(); next.Epoch == first.Epoch || next.Counters["bad_commands"] != 0 || next.Settings != nil {
		t.Errorf("after a reset: %+v", next.Snapshot)
	}
	check(bus.Close())
	if left, _ := filepath.Glob(filepath.Join(rundir.Name(), "*")); look().InUse || len(left) != 1 {
		t.Errorf("after Close there are %v", left)
	}
}

func TestOperationsRefuseMisuse(t *testing.T) {
	emptyRunFolder(t)
	for line, want := range map[string]string{
		"stats --watch 2":                       "not a time",
		"stats --watch=1ms":                     "from 100ms",
		"stats --watch=":                        "not a time",
		"stats --prometheus 70000":              "no address",
		"stats serve:0":                         "--device names a card",
		"stats -d sim":                          "inside one command",
		"stats -d eth0":                         "names no device",
		"doctor --device=":                      "names no device",
		"doctor -d sim --path-mtu 0":            "from 68",
		"doctor -d sim --mtu 1K":                "needs --path-mtu",
		"doctor -d sim --mtu 9 --path-mtu 1500": "must be 1024",
		"doctor -d sim --log-level loud":        "must be info or debug or",
		"--log-format xml doctor -d sim":        "must be text or json",
	} {
		if code, out, errs := commandLine(t, line); code != exitMisused || out != "" || !strings.Contains(errs, want) {
			t.Errorf("%s gave %d: %s%s", line, code, out, errs)
		}
	}
}

func TestLogsObeyTheirFlags(t *testing.T) {
	emptyRunFolder(t)
	const watch = "stats -d serve:0 --json --watch 100ms "
	var r stats.Report
	var entry struct{ Level, Msg string }
	if errs := firstObjects(t, watch+"--log-format JSON", func() {}, &r, &r); json.Unmarshal([]byte(errs), &entry) != nil || entry.Level != "warning" {
		t.Errorf("want one warning, got %s", errs)
	}
	if errs := firstObjects(t, watch+"--log-level error", func() {}, &r); errs != "" {
		t.Errorf("want no warning, got %s", errs)
	}
	code, _, errs := commandLine(t, "--log-format json stats -d serve:0")
	if json.Unmarshal([]byte(errs), &entry) != nil || code != exitFailed || entry.Level != "error" || !strings.Contains(entry.Msg, "nothing listens") {
		t.Errorf("a failure gave %d: %s", code, errs)
	}
}
