package serve

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/uetnic/uetnic/internal/rundir"
	"github.com/uetnic/uetnic/internal/tools"
	"github.com/uetnic/uetnic/tests/internal/programs"
)

const lldpdConfig = `configure system hostname leaf1
configure system description "a switch"
configure lldp portidsubtype ifname
configure lldp custom-tlv oui 33,44,55 subtype 44 oui-info c0,ff,ee
`

func output(t *testing.T, path string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), path, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// An lldpd speaks on the TAP device of a namespace.
type lldpd struct {
	*process
	cli []string // nsenter's arguments
}

func (n namespace) lldpd() lldpd {
	t, dir := n.t, n.t.TempDir()
	root := output(t, "../../scripts/tool", "lldpd")
	compiler, err := tools.Compiler()
	must(t, err)
	account, config, socket := filepath.Join(dir, "account.so"), filepath.Join(dir, "lldpd.conf"), filepath.Join(dir, "s")
	output(t, compiler, "-shared", "-fPIC", "-o", account, "testdata/account.cc")
	must(t, os.WriteFile(config, []byte(lldpdConfig), 0o600))
	entries, err := os.ReadDir(filepath.Join(root, "usr/lib"))
	must(t, err)
	libraries := "LD_LIBRARY_PATH=" + root + "/usr/lib"
	for _, e := range entries {
		libraries += fmt.Sprintf(":%[1]s/usr/lib/%[2]s:%[1]s/lib/%[2]s", root, e.Name())
	}
	// It makes its chroot in /run, so it gets a /run of its own.
	daemon := n.enter("unshare", "--mount", "sh", "-c", `mount -n -t tmpfs run /run && mkdir /run/lock && exec "$@"`, "sh",
		"env", libraries, "LD_PRELOAD="+account,
		root+"/usr/sbin/lldpd", "-d", "-I", "uet0", "-u", socket, "-L", root+"/usr/sbin/lldpcli", "-O", config)
	d := lldpd{spawn(t, "LC_ALL=C", "nsenter", daemon...), n.enter("env", libraries, root+"/usr/sbin/lldpcli", "-u", socket, "-f", "keyvalue")}
	d.await("show chassis", "leaf1")
	return d
}

func (d lldpd) ask(command string) string {
	d.t.Helper()
	return output(d.t, "nsenter", slices.Concat(d.cli, strings.Fields(command))...)
}

// await asks until the answer holds want. It gives up long before the TTL of a card's frames ends.
func (d lldpd) await(command, want string) string {
	d.t.Helper()
	for end := time.Now().Add(3 * time.Minute); ; time.Sleep(50 * time.Millisecond) {
		shown, err := exec.CommandContext(d.t.Context(), "nsenter", slices.Concat(d.cli, strings.Fields(command))...).CombinedOutput()
		if strings.Contains(string(shown), want) {
			return string(shown)
		}
		if time.Now().After(end) {
			d.t.Fatalf("%s does not say %q: %v\n%s", command, want, err, shown)
		}
	}
}

type neighbour struct {
	MAC         string
	Port        string `json:"port_id"`
	TTL         int    `json:"ttl_s"`
	Name        string `json:"system_name"`
	Description string `json:"system_description"`
	TLVs        []tlv
}

type tlv struct {
	OUI     string
	Subtype int
	Info    string
}

// awaitChange reads a card's log, in which no station but lldpd may appear.
func awaitChange(card *process, change string) neighbour {
	card.t.Helper()
	for {
		var line struct {
			Change    string
			Neighbour neighbour
		}
		if card.read(&line); line.Change != "" && line.Neighbour.MAC != linuxMAC {
			card.t.Errorf("the card heard %+v", line)
		}
		if line.Change == change {
			return line.Neighbour
		}
	}
}

func TestLldpdAndACardSeeEachOther(t *testing.T) {
	const mac1, mac2 = "02:00:0a:00:00:01", "02:00:00:00:00:02"
	capture := filepath.Join(t.TempDir(), "lldp.pcap")
	n := newNamespace(t, "--pcap", capture)
	path, err := programs.Uetnic()
	must(t, err)
	lonely := n.link("-d serve:0 --ip 10.0.0.1 --lldp-name node1 --lldp-interval 3600s --wait-neighbour 10ms")
	if code := lonely.exitCode(); code != 1 || !strings.Contains(lonely.stderr.String(), "no LLDP neighbour was heard in 10ms") {
		t.Errorf("without a neighbour it exited with %d: %s", code, &lonely.stderr)
	}
	card := spawn(t, rundir.Variable+"="+n.dir, "sh", "-c",
		`exec "$0" link --json --log-format json -d serve:0 --ip 10.0.0.1 --lldp-name node1 --lldp-interval 3600s 2>&1`, path)
	card.read(new(json.RawMessage))

	d := n.lldpd()
	got := awaitChange(card, "found")
	got.TLVs = slices.DeleteFunc(got.TLVs, func(t tlv) bool { return t.OUI == "00:12:0f" }) // IEEE 802.3's
	if want := (neighbour{linuxMAC, "uet0", 120, "leaf1", "a switch", []tlv{{"33:44:55", 44, "c0ffee"}}}); !reflect.DeepEqual(got, want) {
		t.Errorf("the card found %+v, want %+v", got, want)
	}
	shown := d.await("show neighbors details", mac1)
	for _, want := range []string{"chassis.mac=" + mac1, "chassis.name=node1", "chassis.mgmt-ip=10.0.0.1", "Station.enabled=on", "port.mac=" + mac1, "ttl=14401"} {
		if !strings.Contains(shown, want) || strings.Contains(shown, "unknown-tlv") {
			t.Errorf("lldpd should show %s, and no unknown TLV:\n%s", want, shown)
		}
	}

	d.ask("configure lldp tx-interval 1")
	second := n.link("-d serve:1 --ip fd00::2 --mac " + mac2 + " --vlan 5 --lldp-name node2 --lldp-interval 3600s --wait-neighbour 300s")
	var report struct {
		LLR, CBFC  struct{ Reason string }
		Neighbours []neighbour
	}
	second.read(&report)
	if len(report.Neighbours) != 1 || report.Neighbours[0].Name != "leaf1" || !strings.Contains(report.LLR.Reason, "MAC has no") || second.exitCode() != 0 || second.out.More() {
		t.Errorf("the card in a VLAN reported %+v, and exited with %d", report, second.exitCode())
	}

	if shown := d.await("show statistics", "delete_cnt=1"); !strings.Contains(shown, "insert_cnt=2") || strings.Contains(d.ask("show neighbors"), mac2) {
		t.Errorf("lldpd should have learnt both cards, and dropped the second:\n%s", shown)
	}

	d.ask("configure lldp tx-hold 2")
	for awaitChange(card, "changed").TTL != 2 {
	}
	d.ask("pause")
	awaitChange(card, "expired")
	d.ask("configure lldp tx-hold 1000")
	d.ask("resume")
	for awaitChange(card, "found").TTL != 1000 {
	}
	d.end(syscall.SIGTERM)
	awaitChange(card, "shut down")
	if a, b := card.end(syscall.SIGINT), n.end(syscall.SIGINT); a != 0 || b != 0 {
		t.Errorf("the card's owner exited with %d, and the server with %d", a, b)
	}

	tshark, err := tools.Find("tshark")
	must(t, err)
	args := []string{"-n", "-r", capture, "-Y", "lldp && eth.src != " + linuxMAC, "-T", "fields", "-E", "separator=|"}
	for _, field := range strings.Fields("lldp.chassis.id.mac lldp.port.id.mac eth.dst vlan.id lldp.time_to_live lldp.tlv.system.name lldp.mgn.addr.ip4 lldp.mgn.addr.ip6 _ws.expert") {
		args = append(args, "-e", field)
	}
	frames := slices.Compact(slices.Sorted(slices.Values(strings.Split(output(t, tshark, args...), "\n"))))
	from := func(mac, rest string) string { return mac + "|" + mac + "|01:80:c2:00:00:0e||" + rest }
	if want := []string{from(mac2, "0||||"), from(mac2, "14401|node2||fd00::2|"), from(mac1, "0||||"), from(mac1, "14401|node1|10.0.0.1||")}; !slices.Equal(frames, want) {
		t.Errorf("tshark read\n%s\nwant\n%s", strings.Join(frames, "\n"), strings.Join(want, "\n"))
	}
}
