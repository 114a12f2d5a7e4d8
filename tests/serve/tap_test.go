package serve

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/uetnic/uetnic/internal/rundir"
	"github.com/uetnic/uetnic/tests/internal/programs"
)

const linuxMAC = "02:00:00:00:00:fe"

// A namespace is a network of its own, in which a server has a TAP device.
type namespace struct {
	*server
	dir string
}

func newNamespace(t *testing.T, flags ...string) namespace {
	path, err := programs.Uetnic()
	must(t, err)
	n := namespace{dir: runFolder(t)}
	args := []string{"--map-root-user", "--net", path, "sim", "serve", "--json", "--tap", "uet0"}
	n.server = &server{process: spawn(t, rundir.Variable+"="+n.dir, "unshare", append(args, flags...)...)}
	n.read(n.server)
	n.run("ip link set uet0 address " + linuxMAC + " mtu 9000 up")
	return n
}

// enter gives the arguments with which nsenter runs a command in the namespace.
func (n namespace) enter(command ...string) []string {
	return append([]string{"--target", fmt.Sprint(n.PID), "--user", "--preserve-credentials", "--net"}, command...)
}

func (n namespace) try(line string) (string, error) {
	ctx, cancel := context.WithTimeout(n.t.Context(), life)
	defer cancel()
	cmd := exec.CommandContext(ctx, "nsenter", n.enter(strings.Fields(line)...)...)
	cmd.Env = append(os.Environ(), "LC_ALL=C", "PATH="+os.Getenv("PATH")+":/usr/sbin:/sbin")
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (n namespace) run(line string, wants ...string) {
	n.t.Helper()
	out, err := n.try(line)
	if err != nil || strings.Contains(out, "wrong data") || strings.Contains(out, "BAD CHECKSUM") {
		n.t.Fatalf("%s: %v\n%s", line, err, out)
	}
	for _, want := range wants {
		if !strings.Contains(out, want) {
			n.t.Errorf("%s does not say %q:\n%s", line, want, out)
		}
	}
}

func (n namespace) link(flags string) *process {
	path, err := programs.Uetnic()
	must(n.t, err)
	return spawn(n.t, rundir.Variable+"="+n.dir, path, strings.Fields("link --json "+flags)...)
}

func TestLinuxPingsACardThroughTAP(t *testing.T) {
	n := newNamespace(t)
	n.run("ip address add 10.0.0.254/24 dev uet0")
	n.run("ip address add fd00::fe/64 dev uet0 nodad")
	for _, c := range []struct{ device, ip, prefix, gateway, mac string }{
		{"serve:0", "10.0.0.1", "/24", "10.0.0.254", "02:00:0a:00:00:01"},
		{"serve:1", "fd00::2", "/64 --mac 02:00:00:00:00:02", "fd00::fe", "02:00:00:00:00:02"},
	} {
		card := n.link(fmt.Sprintf("--device %s --ip %s%s --gateway %s --timeout 300s", c.device, c.ip, c.prefix, c.gateway))
		var up struct {
			IP, MAC string
			Gateway string `json:"gateway_mac"`
		}
		if card.read(&up); up.IP != c.ip || up.MAC != c.mac || up.Gateway != linuxMAC {
			t.Errorf("the card reported %+v", up)
		}
		n.run("ip neighbour flush all") // Linux has learnt from the card's question, and must now ask its own
		for _, size := range []int{0, 57, 8000} {
			n.run(fmt.Sprintf("ping -n -c 1 -w 300 -s %d -p c0ffee %s", size, c.ip), fmt.Sprintf("%d bytes from %s", size+8, c.ip), "ttl=64")
		}
		n.run("ip neighbour show "+c.ip, c.mac)
		if code := card.end(syscall.SIGINT); code != 0 {
			t.Errorf("the card's owner exited with %d", code)
		}
		if out, err := n.try("ping -n -c 1 -w 1 " + c.ip); err == nil {
			t.Errorf("something else answers:\n%s", out)
		}
	}

	lonely := n.link("--device serve:0 --ip 10.0.0.1/24 --gateway 10.0.0.9 --timeout 50ms")
	if code := lonely.exitCode(); code != 1 || !strings.Contains(lonely.stderr.String(), "no answer came from the gateway 10.0.0.9") {
		t.Errorf("without a gateway it exited with %d: %s", code, &lonely.stderr)
	}
	n.run("ip link delete uet0")
	if code := n.exitCode(); code != 1 || !strings.Contains(n.stderr.String(), "the TAP device has gone") {
		t.Errorf("without its device the server exited with %d: %s", code, &n.stderr)
	}
}

func TestBadTAPNamesAreRefused(t *testing.T) {
	for _, name := range []string{"", "a/b", "tap%d", "sixteen-letters0", "a b"} {
		s := spawnServer(t, runFolder(t), "--tap", name)
		if code := s.exitCode(); code != 2 || !strings.Contains(s.stderr.String(), "cannot name an interface") {
			t.Errorf("--tap %q exited with %d: %s", name, code, &s.stderr)
		}
	}
}
