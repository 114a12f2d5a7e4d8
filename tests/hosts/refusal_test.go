package hosts

import (
	"net"
	"strings"
	"testing"
)

// No rack runs, so a command that got as far as its card would give another exit code.
func TestMisuseIsRefusedBeforeTheCardIsOpened(t *testing.T) {
	s := newSite(t)
	const card, server = "-d serve:0 --listen 127.0.0.1 -p 0 ", "-d serve:0 --listen 127.0.0.1 -p 0 --ip 192.0.2.1 --tss off "
	for flags, want := range map[string]string{
		card:                                  "no address of its own",
		card + "--ip 192.0.2.1":               "uetnic secret new perf.secret",
		card + "--ip 192.0.2.1 --secret none": "no such file",
		server + "--loss 0.1":                 "uetnic sim serve",
		server + "--pcap x":                   "uetnic sim serve",
		server + "--payload ours":             "--payload needs both cards in this process",
		server + "--interrupts":               "for a card on PCI",
		server + "--ip 192.0.2.1/33":          "--ip is",
		server + "--ip 224.0.0.1":             "unicast",
		server + "--mac 01:00:00:00:00:01":    "unicast",
		server + "--gateway fd00::1":          "of the same kind",
		server + "--ipv6":                     "needs an IPv6 address",
		server + "--timeout 1s":               "at least 3s",
		server + "--lat -s 0":                 "an empty write",
		server + "-a -s 1":                    "--all",
		server + "--rate Inf":                 "finite",
		server + "--listen 127.0.0.1:0":       "--port",
		server + "127.0.0.1":                  "--listen is for the server",
		server + "-d serve:x":                 "number of a card",
		"--ip 192.0.2.1":                      "--device",
	} {
		s.start("perf write "+flags).expect(2, want)
	}
}

func TestAMismatchFailsBothHostsByName(t *testing.T) {
	s := newSite(t)
	s.rack("")
	for _, c := range [][3]string{
		{"write --tss off", "read --tss off", `"write" on the server and "read" on the client`},
		{"write --secret ours", "write --tss off", `--tss is "on" on the server and "off" on the client`},
		{"write --secret ours", "write --secret theirs", "has another secret"},
		{"write --tss off -s 8 -n 5", "write --tss off -s 1K", "--size is 8 on the server and 1024 on the client; --iters is 5 on the server and left out on the client"},
		{"write --tss off", "write --tss off --ip 192.0.2.1", "both cards have the address 192.0.2.1"},
		{"write --tss off", "write --tss off --ip fd00::2", "as IPv4 on both"},
		{"write --tss off", "write --tss off --ip 198.51.100.2/24", "there is no gateway"},
		{"write --tss off --vlan 5", "write --tss off -s 8", "on the same subnet and VLAN"},
	} {
		server, client := s.pair(c[0], c[1])
		client.expect(1, c[2])
		server.expect(1, c[2])
	}
}

func TestStraysAreDroppedAndHoldNobodyUp(t *testing.T) {
	s := newSite(t)
	s.rack("")
	server, port := s.server("atomic --tss off --timeout 1h")
	strays := []struct{ sends, why string }{
		{"", "closed the connection"},
		{"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n", "does not speak the protocol"},
		{"uetnic perf 1\nM\xff\xff\xff\xff", "4294967295 bytes"},
		{"uetnic perf 1\nM\x00\x00\x00\x02{}", "does not introduce a card"},
		{"uetnic perf 7\nM\x00\x00\x00\x00", "version 7"},
		{"uet", ""}, // and waits
	}
	for _, stray := range strays {
		conn, err := net.Dial("tcp", "127.0.0.1:"+port)
		must(t, err)
		t.Cleanup(func() { _ = conn.Close() })
		_, err = conn.Write([]byte(stray.sends))
		if must(t, err); stray.sends == "" {
			must(t, conn.Close())
		}
		if stray.why != "" {
			server.await(&server.stderr, conn.LocalAddr().String()+": .*"+stray.why)
		}
	}
	client := s.client(port, "atomic --tss off --lat -n 3")
	client.expect(0)
	server.expect(0)
	server.await(&server.stdout, `there and back(?s:.*)each value fetched once`)
	if log := server.stderr.String(); strings.Count(log, "dropped a connection") != len(strays) {
		t.Errorf("want a line for each of %d strays:\n%s", len(strays), log)
	}
}
