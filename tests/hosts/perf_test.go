package hosts

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestBothHostsReportTheClientsRunUnderLoss(t *testing.T) {
	s := newSite(t)
	s.rack("--loss 0.05")
	var retransmits float64
	for _, c := range []struct {
		operation, server, client string
		want                      string // fields of the JSON
	}{
		{"write", "--keylog keys", "-s 20K -n 6 -t 4 -b --offset 3", "bytes=122880 depth=4 bidir=true ping_pong=false tss=true"},
		{"read", "--size 16384", "-s 16K -n 6 --mtu 1024 --cc rccc", "bytes=98304 mtu=1024 cc=rccc"},
		{"send", "", "-s 20K -n 6 --pdcs 2 --seed 9", "bytes=122880 pdcs=2 seed=9"},
		{"atomic", "--ip fd00::1", "--ip fd00::2 -n 40 --mode rod", "messages=40 size=8 mode=rod ipv6=true"},
		{"write", "--lat", "--lat -n 5", "messages=5 size=8 depth=1 ping_pong=true"},
		{"send", "", "--lat -n 5", "messages=5 ping_pong=true"},
		{"read", "", "--lat -n 5", "messages=5 depth=1 ping_pong=false"},
	} {
		common := c.operation + " --secret ours --json "
		server, client := s.pair(common+c.server, common+c.client)
		client.expect(0)
		server.expect(0)
		a, b := client.object(), server.object()
		for field := range strings.FieldsSeq(c.want + " verified=true simulated=true role=client device=serve:1 operation=" + c.operation) {
			if name, want, _ := strings.Cut(field, "="); fmt.Sprint(a[name]) != want {
				t.Errorf("%+v: %s is %v", c, name, a[name])
			}
		}
		if a["sim_ns"] != a["time_ns"] || a["latency_ns"].(map[string]any)["p50"].(float64) < 1000 || b["role"] != "server" {
			t.Errorf("%+v: got %v and a server that is a %v", c, a, b["role"])
		}
		for _, own := range []string{"role", "device", "peer", "wall_s"} {
			b[own] = a[own]
		}
		if !reflect.DeepEqual(a, b) {
			t.Errorf("%+v: the hosts differ:\n%v\n%v", c, a, b)
		}
		retransmits += a["retransmits"].(float64)
	}
	if retransmits == 0 {
		t.Error("no run reported a retransmit")
	}
	if keys, err := os.ReadFile(filepath.Join(s.dir, "keys")); !strings.HasPrefix(string(keys), "192.0.2.1 0 ") {
		t.Errorf("the key log has %d bytes: %v", len(keys), err)
	}
}

func TestASweepPrintsEachSize(t *testing.T) {
	s := newSite(t)
	s.rack("")
	server, client := s.pair("write --tss off --json", "write --tss off -a -s 5 -n 3 --lat")
	client.expect(0)
	server.expect(0)
	client.await(&client.stdout, `simulated, TSS off.*\n.*half a ping-pong.*\n.*\n +2 B +3 .*\n +4 B +3 .*\nEvery byte was verified`)
	object := server.object()
	if rows := object["rows"].([]any); object["verified"] != true || len(rows) != 2 || rows[1].(map[string]any)["bytes"] != 12.0 {
		t.Errorf("got %v", object)
	}
}

func TestInfoOpensAServedCardByNumberOrSocket(t *testing.T) {
	s := newSite(t)
	s.start("info -d serve:0").expect(1, "sim serve")
	s.rack("")
	for name, want := range map[string]string{"SERVE:1": "serve:1", "./card0.sock": "./card0.sock"} {
		p := s.start("info --json -d " + name)
		p.expect(0)
		if got := p.object(); got["device"] != want || got["simulated"] != true || got["width"] != 512.0 || got["link_gbps"] != 100.0 {
			t.Errorf("%s: got %v", name, got)
		}
	}
	server, _ := s.server("write --tss off")
	s.start("info -d serve:0").expect(1, fmt.Sprint(server.Process.Pid))
}
