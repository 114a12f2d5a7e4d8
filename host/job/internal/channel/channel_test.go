package channel

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sirupsen/logrus/hooks/test"

	"github.com/uetnic/uetnic/internal/control"
)

const patience = 2 * time.Minute

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func config(name string, rank, size int, addresses ...string) Config {
	log, _ := test.NewNullLogger()
	return Config{
		Club: control.Club{Name: name, Tag: func(message []byte) []byte {
			sum := sha256.Sum256(message)
			return sum[:]
		}},
		Rank: rank, Size: size, Host: "n" + string(rune('0'+rank)), Addresses: addresses,
		JoinTimeout: patience, WaitTimeout: patience, Silence: 2 * patience, Log: log,
	}
}

// startOn starts a hub on a port that the kernel chooses.
func startOn(t testing.TB, cfg Config) (h *hub, address string) {
	h, err := startHub(cfg, "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { h.close(context.Background()) })
	return h, h.listener.Addr().String()
}

func TestARankFindsItsMasterBehindOtherUsersOfItsPorts(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer func() { _ = silent.Close() }()
	_, otherJob := startOn(t, config("other", 0, 2))
	master := config("ours", 0, 2, silent.Addr().String(), otherJob, "127.0.0.1:0")
	h, conn, err := master.preside(t.Context())
	must(t, err)
	first := newMember(master, conn, h)
	second, err := Join(t.Context(), config("ours", 1, 2, silent.Addr().String(), otherJob, h.listener.Addr().String()))
	must(t, err)
	closed := make(chan error)
	go func() { closed <- first.Close(t.Context()) }()
	must(t, errors.Join(second.Close(t.Context()), <-closed))
}

func TestTheHubRefusesWhatNoRankShouldSend(t *testing.T) {
	for want, c := range map[string]struct {
		rank int
		then []byte
	}{
		"rank 1 on n1 is out of range, since the world size is 1":                      {1, nil},
		"rank 0 on n0 broke the protocol: a message is malformed":                      {0, []byte("b")},
		"rank 0 on n0 broke the protocol: its message of the kind 'b' is out of place": {0, message{kind: kindBarrier, group: 1, values: text("")}.encode()},
		"its message of the kind 't' is out of place":                                  {0, message{kind: kindStep, a: 2}.encode()},
	} {
		_, address := startOn(t, config("ours", 0, 1))
		cfg := config("ours", c.rank, 1, address)
		conn, err := cfg.dial(t.Context(), address)
		must(t, err)
		m := newMember(cfg, conn, nil)
		must(t, conn.Send(c.then))
		if <-m.Done(); !strings.Contains(m.Err().Error(), want) {
			t.Errorf("got %v; want %s", m.Err(), want)
		}
	}
}

func TestAMasterWithTooFewFilesSaysSo(t *testing.T) {
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 1024, Max: limit.Max}))
	defer func() { must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit)) }()
	cfg := config("ours", 0, 1024, "127.0.0.1:0")
	cfg.JoinTimeout = time.Second
	if _, err := Join(t.Context(), cfg); err == nil || !strings.Contains(err.Error(), "needs 1088 open files, and its limit is 1024") {
		t.Errorf("got %v", err)
	}
}

func TestAFloodOfSilentStrangersKeepsNoRankOut(t *testing.T) {
	_, address := startOn(t, config("ours", 0, 1))
	var strangers []net.Conn
	for range 200 {
		tcp, err := net.Dial("tcp", address)
		must(t, err)
		defer func() { _ = tcp.Close() }()
		strangers = append(strangers, tcp)
	}
	cfg := config("ours", 0, 1, address)
	conn, err := cfg.seek(t.Context())
	must(t, err)
	m := newMember(cfg, conn, nil)
	_, err = m.await(t.Context(), patience, kindHello, "Join")
	must(t, errors.Join(err, strangers[0].SetDeadline(time.Now().Add(patience))))
	if _, err := strangers[0].Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("the first stranger was not pushed out: %v", err)
	}
	must(t, m.Close(t.Context()))
}

func TestListsOfRanksStayShort(t *testing.T) {
	var odd []int
	for rank := 1; rank < 100; rank += 2 {
		odd = append(odd, rank)
	}
	for want, ranks := range map[string][]int{"rank 7": {7}, "ranks 0-1, 3, 5-7": {0, 1, 3, 5, 6, 7}, ", 61, 63 and 18 more": odd} {
		if got := listRanks(ranks); !strings.HasSuffix(got, want) {
			t.Errorf("got %q; want %q", got, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(config("ours", 1, 2).hello().encode())
	f.Fuzz(func(t *testing.T, b []byte) {
		if m, err := decode(b); err == nil && !bytes.Equal(m.encode(), b) {
			t.Errorf("%x reads as %v", b, m)
		}
	})
}

// FuzzConversation has two ranks send any messages, eight bytes for each, and then leave. The job must end for both.
func FuzzConversation(f *testing.F) {
	f.Add([]byte("\x00s\x00\x00\x01\x00\x01\x00\x01s\x00\x01\x01\x00\x01\x00\x00b\x01\x00\x00\x00\x01\x00"))
	f.Add([]byte("\x00t\x00\x00\x01\x00\x00\x00\x01m\x00\x00\x00\x00\x01\x09\x01w\x00\x00\x00\x00\x00\x00\x00f\x00\x00t\x00\x01\x03"))
	f.Fuzz(func(t *testing.T, script []byte) {
		_, address := startOn(t, config("ours", 0, 2))
		var members []*Member
		for rank := range 2 {
			cfg := config("ours", rank, 2, address)
			conn, err := cfg.dial(t.Context(), address)
			must(t, err)
			members = append(members, newMember(cfg, conn, nil))
		}
		for _, m := range members {
			_, err := m.await(t.Context(), patience, kindHello, "Join")
			must(t, err)
		}
		for b := range slices.Chunk(script[:len(script)&^7], 8) {
			_ = members[b[0]%2].send(message{
				kind: kind(b[1]), group: int(int8(b[2])), rank: int(int8(b[3])), a: int(int8(b[4])), b: int(int8(b[5])),
				values: slices.Repeat([][]byte{make([]byte, b[7])}, int(b[6]%3)),
			})
		}
		closed := make(chan error)
		go func() { closed <- members[0].Close(t.Context()) }()
		for _, err := range []error{members[1].Close(t.Context()), <-closed} {
			if err != nil && !errors.Is(err, ErrFailed) || errors.Is(err, context.DeadlineExceeded) {
				t.Error(err)
			}
		}
	})
}
