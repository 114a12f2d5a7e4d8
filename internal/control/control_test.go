package control

import (
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/sirupsen/logrus/hooks/test"
)

const patience = 5 * time.Minute

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func listen(t *testing.T, timeout time.Duration) (*Listener, *test.Hook) {
	t.Helper()
	log, lines := test.NewNullLogger()
	l, err := Listen("127.0.0.1:0", Protocol{"test", 1, timeout}, func([]byte) error { return nil }, log)
	must(t, err)
	t.Cleanup(func() { must(t, l.Close()) })
	return l, lines
}

func dialRaw(t *testing.T, l *Listener, text string) net.Conn {
	t.Helper()
	tcp, err := net.Dial("tcp", l.Addr().String())
	must(t, err)
	t.Cleanup(func() { _ = tcp.Close() })
	must(t, tcp.SetDeadline(time.Now().Add(patience)))
	_, err = io.WriteString(tcp, text)
	must(t, err)
	return tcp
}

func connect(t *testing.T, l *Listener) (server, client *Conn) {
	t.Helper()
	client, err := Dial(t.Context(), l.Addr().String(), l.protocol, []byte("hello"))
	must(t, err)
	server, hello, err := l.Accept(patience)
	if must(t, err); string(hello) != "hello" {
		t.Fatalf("the first message is %q", hello)
	}
	return server, client
}

func TestMessagesComeBeforeTheFailureThatFollowsThem(t *testing.T) {
	l, _ := listen(t, patience)
	server, client := connect(t, l)
	if client.Send(make([]byte, MaxMessage+1)) == nil {
		t.Error("a message above the limit was sent")
	}
	must(t, client.Send(make([]byte, MaxMessage)))
	cause, closed := errors.New("no\x1b[2J\nluck"), make(chan error)
	go func() { closed <- client.Close(cause) }()
	if message, err := server.Receive(patience); err != nil || len(message) != MaxMessage {
		t.Errorf("got %d bytes and %v", len(message), err)
	}
	_, err := server.Receive(patience)
	if err = server.Close(err); !errors.Is(err, ErrFailed) || !strings.HasSuffix(err.Error(), "failed: no [2J luck") {
		t.Errorf("the server gave %q", err)
	}
	if err := <-closed; err.Error() != cause.Error() {
		t.Errorf("the client gave %q", err)
	}
}

func TestADeathComesBeforeTheErrorThatItCaused(t *testing.T) {
	l, _ := listen(t, patience)
	server, client := connect(t, l)
	must(t, client.tcp.Close())
	_, _ = server.Receive(patience) // so that a slow machine cannot outlast the farewell
	if err := server.Close(errors.New("no answer")); !errors.Is(err, ErrGone) || !strings.HasSuffix(err.Error(), "without a word\nno answer") {
		t.Errorf("got %q", err)
	}
}

func TestSilenceEndsAConnectionThatItselfKeepsBeating(t *testing.T) {
	l, lines := listen(t, 2*time.Second)
	stray, client := dialRaw(t, l, "uet"), dialRaw(t, l, "uetnic test 1\nM\x00\x00\x00\x00")
	server, _, err := l.Accept(patience)
	must(t, err)
	_, err = server.Receive(patience)
	if err = server.Close(err); !errors.Is(err, ErrGone) || !strings.Contains(err.Error(), "silent for 2s") {
		t.Errorf("got %v", err)
	}
	if got, _ := io.ReadAll(client); !strings.HasPrefix(string(got), "uetnic test 1\nH\x00\x00\x00\x00H\x00\x00\x00\x00") {
		t.Errorf("the server sent %q", got)
	}
	if _, _ = io.ReadAll(stray); len(lines.AllEntries()) != 1 || !strings.Contains(lines.LastEntry().Message, "silent for 2s") {
		t.Errorf("the log has %v", lines.AllEntries())
	}
}

func TestACrowdOfSilentStraysKeepsNoClientOut(t *testing.T) {
	l, lines := listen(t, patience)
	for range maxWaiting + 9 {
		dialRaw(t, l, "")
	}
	server, client := connect(t, l)
	if n := len(lines.AllEntries()); n != 10 {
		t.Errorf("%d strays were dropped, want 10", n)
	}
	go func() { _ = client.Close(nil) }()
	must(t, server.Close(nil))
}

func TestAClientNamesAnotherVersion(t *testing.T) {
	l, _ := listen(t, patience)
	if _, err := Dial(t.Context(), l.Addr().String(), Protocol{"test", 2, patience}, nil); err == nil ||
		!strings.Contains(err.Error(), "version 1 of uetnic test, and this host version 2") {
		t.Errorf("got %v", err)
	}
}
