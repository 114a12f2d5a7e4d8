package control

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sirupsen/logrus/hooks/test"
)

func club(name, fingerprint, secret string) Club {
	return Club{name, fingerprint, func(message []byte) []byte {
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write(message)
		return mac.Sum(nil)
	}}
}

var (
	ours         = club("seven", "aa", "secret")
	clubProtocol = Protocol{"test", 1, patience}
)

func listenAs(t *testing.T, c Club) (*Listener, *test.Hook) {
	t.Helper()
	log, lines := test.NewNullLogger()
	l, err := c.Listen("127.0.0.1:0", clubProtocol, 2, func([]byte) error { return nil }, log)
	must(t, err)
	t.Cleanup(func() { must(t, l.Close()) })
	return l, lines
}

func wantLine(t *testing.T, lines *test.Hook, want string) {
	t.Helper()
	for end := time.Now().Add(patience); lines.LastEntry() == nil && time.Now().Before(end); {
		time.Sleep(time.Millisecond)
	}
	if all := lines.AllEntries(); len(all) != 1 || !strings.Contains(all[0].Message, want) {
		t.Fatalf("the log has %v; want one line with %q", all, want)
	}
	lines.Reset()
}

func TestOutsidersAreToldWhy(t *testing.T) {
	l, lines := listenAs(t, ours)
	for _, c := range []struct {
		club   Club
		err    error
		logged string
	}{
		{club("eight", "aa", "secret"), ErrOtherClub, `another job: "eight", and this process to "seven"`},
		{club("seven", "bb", "guess"), ErrOtherSecret, "its fingerprint is bb, and this process's is aa"},
		{club("seven", "aa", "guess"), nil, "failed authentication"},
	} {
		if _, err := c.club.Dial(t.Context(), l.Addr().String(), clubProtocol, []byte("hello")); err == nil || c.err != nil && !errors.Is(err, c.err) {
			t.Errorf("Dial gave %v; want %v", err, c.err)
		}
		wantLine(t, lines, c.logged)
	}
}

// A tap passes one connection on, and keeps what each side has sent.
type tap struct {
	server, client     net.Conn
	toServer, toClient bytes.Buffer
	copying            sync.WaitGroup
}

// converse has a client say "hello" through a tap, and the server answer "the table".
func converse(t *testing.T, l *Listener) *tap {
	t.Helper()
	front, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer func() { _ = front.Close() }()
	tp := &tap{server: dialRaw(t, l, "")}
	tp.copying.Go(func() {
		if tp.client, _ = front.Accept(); tp.client != nil {
			tp.copying.Go(func() { _, _ = io.Copy(io.MultiWriter(&tp.toClient, tp.client), tp.server) })
			_, _ = io.Copy(io.MultiWriter(&tp.toServer, tp.server), tp.client)
		}
	})
	tp.copying.Go(func() {
		if server, hello, _ := l.Accept(patience); string(hello) == "hello" {
			_ = server.Send([]byte("the table"))
		}
	})
	client, err := ours.Dial(t.Context(), front.Addr().String(), clubProtocol, []byte("hello"))
	must(t, err)
	if got, err := client.Receive(patience); string(got) != "the table" {
		t.Fatalf("got %q, %v", got, err)
	}
	must(t, tp.server.SetDeadline(time.Now()))
	must(t, tp.client.SetReadDeadline(time.Now()))
	tp.copying.Wait()
	t.Cleanup(func() { _ = tp.client.Close() })
	return tp
}

func TestARecordingOfEitherSideIsRefused(t *testing.T) {
	l, lines := listenAs(t, ours)
	tp := converse(t, l)
	if bytes.Contains(tp.toClient.Bytes(), []byte("the table")) {
		t.Error("the answer went in clear")
	}
	dialRaw(t, l, tp.toServer.String())
	wantLine(t, lines, "failed authentication")

	mock, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer func() { _ = mock.Close() }()
	go func() {
		if tcp, err := mock.Accept(); err == nil {
			_, _ = tcp.Write(tp.toClient.Bytes())
			_, _ = io.Copy(io.Discard, tcp)
			_ = tcp.Close()
		}
	}()
	if _, err := ours.Dial(t.Context(), mock.Addr().String(), clubProtocol, []byte("hello")); !errors.Is(err, errForged) {
		t.Errorf("Dial gave %v", err)
	}
}

func TestFramesCountOnceUnchangedAndInTheirOrder(t *testing.T) {
	for name, deliver := range map[string]func(first, second, reflected []byte) []byte{
		"untouched":    func(a, b, _ []byte) []byte { return slices.Concat(a, b) },
		"repeated":     func(a, _, _ []byte) []byte { return slices.Concat(a, a) },
		"swapped":      func(a, b, _ []byte) []byte { return slices.Concat(b, a) },
		"reflected":    func(_, b, r []byte) []byte { return slices.Concat(r, b) },
		"another body": func(a, b, _ []byte) []byte { b[headerBytes]++; return slices.Concat(a, b) },
		"another kind": func(a, b, _ []byte) []byte { b[0] = kindHeartbeat; return slices.Concat(a, b) },
	} {
		client, server := ours.greeting(), ours.greeting()
		out, back := ours.streams(client, server)
		c := newConn(&net.TCPConn{}, clubProtocol, "client")
		c.opener, _ = ours.streams(client, server)
		c.in.Reset(bytes.NewReader(deliver(out.frame(kindMessage, []byte("1")), out.frame(kindMessage, []byte("2")), back.frame(kindMessage, []byte("1")))))
		_, first, err1 := c.readFrame()
		_, second, err2 := c.readFrame()
		if err := errors.Join(err1, err2); name == "untouched" && string(first)+string(second) != "12" || name != "untouched" && !errors.Is(err, errForged) {
			t.Errorf("%s: got %q, %q and %v", name, first, second, err)
		}
	}
}

func FuzzGreeting(f *testing.F) {
	f.Add(ours.greeting())
	f.Add([]byte("short"))
	f.Fuzz(func(t *testing.T, greeting []byte) {
		if ours.compare(greeting) == nil && string(greeting[challengeBytes:]) != "aa\x00seven" {
			t.Errorf("%q passes", greeting)
		}
	})
}
