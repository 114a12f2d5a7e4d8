package serve

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/uetnic/uetnic/driver/remote"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/iommu"
	"github.com/uetnic/uetnic/internal/rundir"
	"github.com/uetnic/uetnic/internal/simlink"
)

// A bench is a server of two cards. Card 1 has a client that must come to no harm.
type bench struct {
	*testing.T
	socket    string // of card 0
	bystander *remote.Bus
}

func newBench(t *testing.T) *bench {
	log := logrus.New()
	log.SetOutput(io.Discard)
	rack := newRack(t, Config{Cards: 2})
	server, err := Listen(filepath.Join(t.TempDir(), "run"), 2, log)
	must(t, err)
	t.Cleanup(func() { must(t, server.Close()) })
	rack.Start()
	server.Serve(rack)
	b := &bench{T: t, socket: server.Sockets()[0]}
	b.bystander, err = remote.Open(server.Sockets()[1])
	must(t, err)
	t.Cleanup(func() { must(t, b.bystander.Close()) })
	return b
}

func (b *bench) expectNoHarm() {
	b.Helper()
	for deadline := b.bystander.Now() + 10*time.Microsecond; b.bystander.Now() < deadline; {
		must(b.T, b.bystander.Wait(deadline))
	}
	if got := b.bystander.Read32(abi.InfoOffset); got != abi.Magic {
		b.Fatalf("the other client reads %#x", got)
	}
}

func (b *bench) dial() *rundir.Conn {
	b.Helper()
	conn, err := rundir.Dial(b.socket)
	must(b.T, err)
	b.Cleanup(func() { _ = conn.Close() })
	must(b.T, conn.SetDeadline(time.Now().Add(patience)))
	return conn
}

var hello = simlink.Message{Kind: simlink.Hello, Word: simlink.Version, Address: simlink.Magic}

// greet sends m with the file at path, if there is one. It returns the page, or else the refusal.
func (b *bench) greet(m simlink.Message, path string) (conn *rundir.Conn, page *simlink.Page, refusal string) {
	b.Helper()
	conn = b.dial()
	if file, err := os.Open(path); err == nil {
		must(b.T, errors.Join(simlink.SendWithFile(conn.UnixConn, m, file), file.Close()))
	} else {
		_, err := conn.Write(m.Append(nil))
		must(b.T, err)
	}
	answer, file, err := simlink.ReceiveWithFile(conn.UnixConn)
	must(b.T, err)
	if answer.Kind == simlink.Refusal {
		refusal, err = simlink.ReadRefusal(conn, answer)
	} else {
		page, err = simlink.OpenPage(file)
	}
	must(b.T, err)
	return conn, page, refusal
}

func (b *bench) claim() (*rundir.Conn, *simlink.Page) {
	b.Helper()
	conn, page, refusal := b.greet(hello, "/proc/self/mem")
	if page == nil {
		b.Fatal(refusal)
	}
	return conn, page
}

func TestBadGreetingsAreRefused(t *testing.T) {
	b, newer, lookalike := newBench(t), hello, filepath.Join(t.TempDir(), "mem")
	newer.Word++
	must(t, os.WriteFile(lookalike, nil, 0o600))
	for _, c := range []struct {
		m          simlink.Message
		file, want string
	}{
		{simlink.Parse([]byte("GET /metrics HTTP/1.1\r\n\r\n")), "", "not its greeting"},
		{newer, "/proc/self/mem", "speaks version 2 of the protocol and the server version 1"},
		{hello, "", "without a descriptor"},
		{hello, "/proc/self/stat", "not of /proc/self/mem"},
		{hello, lookalike, "not of /proc/self/mem"},
	} {
		if _, _, got := b.greet(c.m, c.file); !strings.Contains(got, c.want) {
			t.Errorf("%+v with %q was answered %q, want %q", c.m, c.file, got, c.want)
		}
	}
	_, err := b.dial().Write([]byte{1, 0, 0}) // and then it stalls
	must(t, err)
	b.dial()
	b.claim()
	b.expectNoHarm()

	for range maxConnections {
		b.dial()
	}
	if _, err := remote.Open(b.socket); err == nil || !strings.Contains(err.Error(), "which is the most") {
		t.Errorf("one connection too many gave %v", err)
	}
	b.expectNoHarm()
}

func TestAClientThatSendsJunkLosesOnlyItsOwnCard(t *testing.T) {
	b := newBench(t)
	mapping := simlink.Message{Kind: simlink.Map, Word: 3, Length: iommu.PageSize}
	for want, messages := range map[string][]simlink.Message{
		"no message of kind 99":     {{Kind: 99}},
		"no message of kind 1":      {hello},
		"no register at 0x2":        {{Kind: simlink.Write, Address: 2}},
		"no register at 0x10000000": {{Kind: simlink.Read, Address: 1 << 32}},
		"not whole pages":           {{Kind: simlink.Map, Word: 3, Length: 1 << 63}},
		"rights must be":            {{Kind: simlink.Map, Word: 0x101, Length: iommu.PageSize}},
		"overlaps":                  {mapping, mapping},
		"not mapped":                {{Kind: simlink.Unmap, Length: iommu.PageSize}},
		"does not read its answers": slices.Repeat([]simlink.Message{mapping, {Kind: simlink.Unmap, Length: iommu.PageSize}}, 50_000),
	} {
		conn, page := b.claim()
		var all []byte
		for _, m := range messages {
			all = m.Append(all)
		}
		_, _ = conn.Write(all) // the server may hang up first
		await(t, want, func() bool { return page.Ended() != "" })
		if !strings.Contains(page.Ended(), want) {
			t.Errorf("the client was told %q, want %q", page.Ended(), want)
		}
	}
	b.expectNoHarm()
}

func TestAFloodOfRandomWritesHoldsUpOnlyItsSender(t *testing.T) {
	const seed = 1
	b, random := newBench(t), rand.New(rand.NewPCG(seed, 0))
	conn, _ := b.claim()
	var flood []byte
	for range 100_000 {
		// Settings, doorbells and all, but no reset, which would have the card ignore the rest.
		offset := []uint64{0x88, 0x100, 0x200, 0x10000}[random.IntN(4)] + 4*random.Uint64N(32)
		flood = simlink.Message{Kind: simlink.Write, Address: offset, Word: random.Uint32()}.Append(flood)
	}
	must(t, conn.SetWriteBuffer(4096))
	sent, began := make(chan int, 1), b.bystander.Now()
	go func() {
		n, _ := conn.Write(flood)
		sent <- n / simlink.MessageBytes
	}()
	for range 4 {
		b.expectNoHarm()
	}
	must(t, conn.Close())
	// The card takes a write in 16 ns, and the socket and the queues hold fewer than 2,000.
	if n, most := <-sent, 2000+int((b.bystander.Now()-began)/16); n > most {
		t.Errorf("the server took %d writes, though the card can have had only %d (seed %d)", n, most, seed)
	}
	b.claim() // at once, with much of the flood unread
	b.expectNoHarm()
}

func TestADeadClientGivesWayEvenIfItsSocketLivesOn(t *testing.T) {
	b, owner := newBench(t), exec.CommandContext(t.Context(), "sleep", "600")
	must(t, owner.Start())
	if _, page, refusal := b.greet(hello, fmt.Sprintf("/proc/%d/mem", owner.Process.Pid)); page == nil {
		t.Fatal(refusal)
	}
	if _, _, refusal := b.greet(hello, "/proc/self/mem"); !strings.Contains(refusal, "in use") {
		t.Errorf("while the owner lives, a second client is told %q", refusal)
	}
	must(t, owner.Process.Kill())
	_ = owner.Wait()
	b.claim()
}

// A watched is memory whose bytes land in the worst order: within one call, from the last down.
type watched struct {
	io.ReaderAt
	bytes []byte
	look  func()
}

func (w *watched) WriteAt(p []byte, at int64) (int, error) {
	for i, b := range slices.Backward(p) {
		w.bytes[int(at)+i] = b
		w.look()
	}
	return len(p), nil
}

func TestARecordIsWholeBeforeItsPhaseOrItsCountShows(t *testing.T) {
	page, file, err := simlink.NewPage()
	must(t, errors.Join(err, file.Close()))
	defer page.Free()
	for _, size := range []int{1, abi.RawReportBytes, 16, abi.EventBytes} {
		record, before := slices.Repeat([]byte{0x81}, size), page.Writes.Load()
		memory := &watched{bytes: make([]byte, size)}
		memory.look = func() {
			if memory.bytes[size-1] != 0 && !slices.Equal(memory.bytes, record) || page.Writes.Load() != before {
				t.Fatalf("the host can see %x, after %d writes", memory.bytes, page.Writes.Load()-before)
			}
		}
		p := &process{memory: memory, page: page, alarm: time.Hour}
		must(t, p.mappings.Add(0, iommu.PageSize, iommu.Write))
		if !p.WriteDMA(0, record) || !slices.Equal(memory.bytes, record) || page.Writes.Load() != before+1 {
			t.Errorf("a record of %d bytes landed as %x, or was not counted", size, memory.bytes)
		}
		if uint64(page.Wakes()) != page.Writes.Load() {
			t.Error("the write did not wake the host")
		}
	}
}
