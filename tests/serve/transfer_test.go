package serve

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/driver/remote"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/pcap"
)

// A host is the test's own end, on card 0. Its clients get card 1.
type host struct {
	*uet.Endpoint
	t      *testing.T
	server *server
	secret string
	peer   *uet.Peer
	memory []byte
	region *uet.Region
}

func newSecret(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "secret")
	must(t, uet.CreateSecret(path))
	return path
}

func newHost(t *testing.T, s *server, size int) *host {
	t.Helper()
	h := &host{t: t, server: s, secret: newSecret(t), memory: make([]byte, size)}
	var err error
	h.Endpoint, err = openEndpoint(s.open(0), h.secret, 1)
	must(t, err)
	return h
}

func (h *host) expect(client *process, step string) (n news) {
	h.t.Helper()
	if client.read(&n); n.Step != step {
		h.t.Fatalf("the client is at %q, want %q", n.Step, step)
	}
	return n
}

// exchange starts a client, and returns once both ends have verified its write, read and send.
func (h *host) exchange(o orders) *process {
	t := h.t
	t.Helper()
	var err error
	h.region, err = h.Register(h.memory, uet.RemoteRead|uet.RemoteWrite)
	must(t, err)
	o.Socket, o.Secret, o.Peer, o.Epoch, o.Key = h.server.Sockets[1], h.secret, h.Address(), h.Domain().Epoch(), h.region.Key()
	text, err := json.Marshal(o)
	must(t, err)
	client := spawn(t, ordersVariable+"="+string(text), os.Args[0])

	opened, received := h.expect(client, "open"), make([]byte, o.Size)
	must(t, h.Domain().SetPeerEpoch(opened.Address.IP, opened.Epoch))
	if h.peer != nil {
		must(t, h.peer.Close())
	}
	h.peer, err = h.Connect(opened.Address)
	must(t, err)
	_, receiveErr := h.Receive(uet.Receive{Data: received})
	_, sendErr := h.Send(uet.Send{To: h.peer})
	must(t, errors.Join(receiveErr, sendErr))
	must(t, finish(h.Endpoint))
	must(t, finish(h.Endpoint))
	h.expect(client, "verified")
	if want := pattern(o.Seed, o.Size); !bytes.Equal(h.memory[:o.Size], want) || !bytes.Equal(received, want) {
		t.Fatalf("seed %d: the write or the send brought other bytes", o.Seed)
	}
	return client
}

func TestTwoProcessesMoveDataOverALossySealedLink(t *testing.T) {
	const size = 16 << 10
	capture := filepath.Join(t.TempDir(), "run.pcap")
	s := startServer(t, runFolder(t), "--loss", "0.15", "--seed", "7", "--pcap", capture)
	h := newHost(t, s, size)
	for seed := range uint64(3) {
		if code := h.exchange(orders{Seed: seed, Size: size}).exitCode(); code != 0 {
			t.Fatalf("the client exited with %d", code)
		}
		must(t, h.region.Deregister())
	}
	received, err := h.Card().Counter("rx_frames")
	must(t, err)
	if code := s.end(syscall.SIGINT); code != 0 || s.Seed != 7 {
		t.Errorf("the server exited with %d, and reported seed %d", code, s.Seed)
	}

	file, err := os.ReadFile(capture)
	must(t, err)
	records, err := pcap.ReadAll(bytes.NewReader(file))
	must(t, err)
	var sent uint64
	for _, r := range records {
		if r.Frame[5] == 1 {
			sent++
		}
	}
	if t.Logf("the clients sent %d frames, and %d arrived", sent, received); received == 0 || received >= sent {
		t.Error("no frame was lost, or none arrived")
	}
	if len(file) < 9*size || bytes.Contains(file, pattern(0, 32)) {
		t.Errorf("the capture of %d bytes lacks some of the data, or has it in clear", len(file))
	}
}

// Each client is the new run after the last one's death, and is then killed with the card reading or writing its memory.
func TestANewRunWorksAfterAKillInMidTransfer(t *testing.T) {
	const kills, size = 20, 5000
	s := startServer(t, runFolder(t))
	h := newHost(t, s, size+longSize)
	long := h.memory[size:]
	for round := range uint64(kills) {
		then := "write"
		if clear(long); round%2 == 1 {
			then = "read"
			copy(long, bytes.Repeat([]byte{marker}, longSize))
		}
		client := h.exchange(orders{Seed: round, Size: size, Then: then})
		h.expect(client, "flying")
		for deadline := h.Card().Now() + patience; long[0] != marker && h.Card().Now() < deadline; {
			must(t, h.Card().Wait(deadline))
		}
		if _, err := remote.Open(s.Sockets[1]); !errors.Is(err, driver.ErrBusy) || !strings.HasSuffix(err.Error(), fmt.Sprint("process ", client.Process.Pid)) {
			t.Errorf("opening the card of process %d gave %v", client.Process.Pid, err)
		}

		if code := client.end(syscall.SIGKILL); code != -1 || client.out.More() {
			t.Fatalf("round %d: the client exited with %d, or finished its %s", round, code, then)
		}
		must(t, h.region.Deregister())
		if landed := bytes.Count(long, []byte{marker}); then == "write" && (landed == 0 || landed == longSize) {
			t.Fatalf("round %d: %d of %d bytes had landed", round, landed, longSize)
		}
	}
	if code := h.exchange(orders{Seed: kills, Size: size}).exitCode(); code != 0 {
		t.Errorf("the last client exited with %d", code)
	}
}
