package remote

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
	"unsafe"

	"github.com/sirupsen/logrus"
	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/bustest"
	"github.com/uetnic/uetnic/internal/rundir"
	"github.com/uetnic/uetnic/internal/serve"
	"github.com/uetnic/uetnic/internal/simlink"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// start serves one card from this process.
func start(t *testing.T) (rack *serve.Rack, socket string) {
	t.Helper()
	log := logrus.New()
	log.SetOutput(io.Discard)
	rack, err := serve.New(t.Context(), serve.Config{Cards: 1})
	must(t, err)
	server, err := serve.Listen(filepath.Join(t.TempDir(), "run"), 1, log)
	must(t, err)
	t.Cleanup(func() {
		must(t, server.Close())
		must(t, rack.Close())
	})
	rack.Start()
	server.Serve(rack)
	return rack, server.Sockets()[0]
}

func open(t *testing.T, socket string) *Bus {
	t.Helper()
	bus, err := Open(socket)
	must(t, err)
	t.Cleanup(func() { must(t, bus.Close()) })
	return bus
}

func TestRemoteIsABus(t *testing.T) {
	_, socket := start(t)
	bustest.Run(t, func(t *testing.T) driver.Bus { return open(t, socket) })
}

func TestACardHasOneOwnerAtATime(t *testing.T) {
	_, socket := start(t)
	first := open(t, socket)
	if _, err := Open(socket); !errors.Is(err, driver.ErrBusy) || !strings.HasSuffix(err.Error(), fmt.Sprint("in use by process ", os.Getpid())) {
		t.Errorf("a second Open gave %v", err)
	}
	must(t, first.Close())
	if got := open(t, socket).Read32(abi.InfoOffset); got != abi.Magic {
		t.Errorf("the next owner reads %#x", got)
	}
	if _, err := Open(socket + "x"); err == nil || !strings.Contains(err.Error(), "start `uetnic sim serve`") {
		t.Errorf("a missing socket gave %v", err)
	}
}

func TestWaitSleepsUntilItsDeadline(t *testing.T) {
	const wait = 100 * time.Millisecond
	rack, socket := start(t)
	bus := open(t, socket)
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var before, after unix.Timespec
	deadline := bus.Now() + wait
	must(t, errors.Join(unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &before), bus.Wait(deadline), unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &after)))
	if used := time.Duration(after.Nano() - before.Nano()); bus.Now() < deadline || used > wait/2 || bus.page.Wakes() != 1 {
		t.Errorf("Wait returned %v after its deadline and %d wakes, and used the processor for %v", bus.Now()-deadline, bus.page.Wakes(), used)
	}

	for _, up := range []bool{false, true} {
		must(t, rack.SetLink(0, up))
		if bus.Read32(abi.InfoOffset); bus.LinkUp() != up {
			t.Errorf("LinkUp is not %t", up)
		}
	}
}

func TestNothingLandsAfterUnmap(t *testing.T) {
	const size = 256 << 10
	_, socket := start(t)
	bus := open(t, socket)
	card, err := uet.Open(bus, uet.Config{IP: netip.MustParseAddr("192.0.2.1"), MAC: [6]byte{2}, Protection: uet.CRC, Timeout: time.Minute})
	must(t, err)
	e, err := card.OpenEndpoint(uet.EndpointConfig{JobID: 1})
	must(t, err)
	self, err := e.Connect(e.Address())
	must(t, err)
	mem, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	must(t, err)
	region, err := e.Register(mem, uet.RemoteWrite)
	must(t, err)
	_, err = e.Write(uet.Write{To: self, Data: bytes.Repeat([]byte{1}, size), Key: region.Key()})
	must(t, err)
	for mem[0] == 0 {
		must(t, bus.Wait(bus.Now()+time.Second))
	}

	must(t, bus.Unmap(uint64(uintptr(unsafe.Pointer(&mem[0]))), size)) // behind the driver's back
	landed := bytes.Count(mem, []byte{1})
	_, err = e.Wait(make([]uet.Completion, 1), time.Minute)
	must(t, err)
	if later := bytes.Count(mem, []byte{1}); later != landed {
		t.Errorf("%d bytes had landed when Unmap returned, and %d in the end", landed, later)
	}
	t.Logf("Unmap came after %d of %d bytes", landed, size)
}

// expectLost checks that every call ends, and that Wait says why.
func expectLost(t *testing.T, bus *Bus, want string) {
	t.Helper()
	if err := bus.Wait(math.MaxInt64); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("Wait gave %v, want %q", err, want)
	}
	bus.Write32(abi.ControlOffset, 1)
	before := bus.Now()
	_, err := bus.Map(driver.PageSize, driver.PageSize, driver.DeviceRead)
	if time.Sleep(time.Millisecond); bus.Read32(abi.InfoOffset) != math.MaxUint32 || err == nil || bus.LinkUp() || bus.Now() <= before {
		t.Error("a lost card answers, maps or has a link, or its clock stands still")
	}
}

func TestALostCardSaysWhy(t *testing.T) {
	rack, socket := start(t)
	bus := open(t, socket)
	bus.Write32(6, 0)
	expectLost(t, bus, "register offset 0x6 must be a multiple of 4")

	bus = open(t, socket)
	var users sync.WaitGroup
	users.Go(func() { expectLost(t, bus, "its bus is closed") })
	for range 2 {
		users.Go(func() {
			for bus.Read32(abi.InfoOffset) == abi.Magic {
				bus.Write32(abi.WatchOffset, 0)
			}
		})
	}
	bus.Read32(abi.InfoOffset)
	must(t, bus.Close())
	users.Wait()

	bus = open(t, socket)
	must(t, rack.Close())
	expectLost(t, bus, "took the card back: the simulation has stopped")
}

func TestAServerThatStandsStillIsGivenUp(t *testing.T) {
	listener, err := rundir.Listen(filepath.Join(t.TempDir(), "run", "still.sock"))
	must(t, err)
	defer func() { must(t, listener.Close()) }()
	_, file, err := simlink.NewPage()
	must(t, err)
	for _, use := range []func(*Bus){func(*Bus) {}, func(bus *Bus) { bus.Read32(0) }} {
		conn, err := rundir.Dial(listener.Addr().String())
		must(t, err)
		server, err := listener.AcceptConn()
		must(t, err)
		must(t, simlink.SendWithFile(server.UnixConn, simlink.Message{Kind: simlink.Welcome}, file))
		page, err := greet(conn)
		must(t, err)
		bus := newBus("still.sock", conn, page, 120*time.Millisecond)
		use(bus)
		expectLost(t, bus, "has not answered for 120ms")
		if err := bus.Close(); err == nil || !strings.Contains(err.Error(), "may still touch mapped memory") {
			t.Errorf("Close gave %v", err)
		}
		must(t, server.Close())
	}
}
