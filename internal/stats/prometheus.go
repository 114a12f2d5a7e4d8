package stats

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/net/netutil"

	"github.com/uetnic/uetnic/hw/abi"
)

// DefaultAddress is where the endpoint listens unless told otherwise.
const DefaultAddress = loopback + ":9793"

const (
	loopback       = "127.0.0.1"
	maxConnections = 64
	maxHeaderBytes = 16 << 10
	requestTime    = 10 * time.Second
	idleTime       = 2 * time.Minute
)

// ParseAddress takes HOST:PORT, or else :PORT or PORT, which stay on loopback.
func ParseAddress(text string) (string, error) {
	address := strings.TrimSpace(text)
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return "", fmt.Errorf("%q is no address to listen on, such as %s, [::1]:9793 or 9793", text, DefaultAddress)
	}
	return net.JoinHostPort(cmp.Or(host, loopback), port), nil
}

// An Exporter offers the latest Report to Prometheus. A scrape never reaches a card or waits for one.
type Exporter struct{ latest atomic.Pointer[Report] }

// Set replaces the Report.
func (e *Exporter) Set(r Report) { e.latest.Store(&r) }

// Serve answers GET /metrics until ctx ends, and closes the listener.
func (e *Exporter) Serve(ctx context.Context, listener net.Listener) error {
	registry := prometheus.NewRegistry()
	registry.MustRegister(prometheus.CollectorFunc(e.collect))
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	mux.Handle("GET /{$}", http.RedirectHandler("/metrics", http.StatusFound))
	server := &http.Server{Handler: mux, MaxHeaderBytes: maxHeaderBytes,
		ReadHeaderTimeout: requestTime, ReadTimeout: requestTime, WriteTimeout: requestTime, IdleTimeout: idleTime}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(netutil.LimitListener(listener, maxConnections)); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (e *Exporter) collect(out chan<- prometheus.Metric) {
	r := e.latest.Load()
	if r == nil {
		return
	}
	for _, c := range r.Cards {
		put := func(kind prometheus.ValueType, name, help string, value float64) {
			desc := prometheus.NewDesc("uetnic_"+name, help, []string{"device"}, nil)
			out <- prometheus.MustNewConstMetric(desc, kind, value, strings.ToValidUTF8(c.Device, "?"))
		}
		flag := func(name, help string, set bool) {
			put(prometheus.GaugeValue, name, help, map[bool]float64{true: 1}[set])
		}
		flag("in_use", "Whether a process of this user has the card.", c.InUse)
		flag("up", "Whether the card's owner answered the last time that it was asked.", c.Snapshot != nil)
		put(prometheus.CounterValue, "epochs_total", "Times that the card's counters were seen to start afresh: new owners and resets.", float64(c.Epochs))
		for _, counter := range abi.Counters() {
			put(prometheus.CounterValue, counter.Name+"_total", counter.Doc, float64(c.Totals[counter.Name]))
		}
		if c.Snapshot == nil {
			continue
		}
		flag("link_up", "Whether the Ethernet link is up.", c.LinkUp)
		flag("enabled", "Whether the card has been set up, and takes frames and work.", c.Settings != nil)
		flag("simulated", "Whether the card is simulated.", c.Simulated)
		put(prometheus.GaugeValue, "read_timestamp_seconds", "When the card was last read.", float64(c.Time.UnixMilli())/1000)
		if c.Settings != nil {
			put(prometheus.GaugeValue, "mtu_bytes", "The payload of a full packet.", float64(c.Settings.MTU))
		}
	}
}
