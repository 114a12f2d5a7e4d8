package remote

import (
	"errors"
	"net"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/uetnic/uetnic/internal/rundir"
	"github.com/uetnic/uetnic/internal/simlink"
)

func TestAPushWaitsForTheNextMessageAndKeepsItsOrder(t *testing.T) {
	address := &net.UnixAddr{Net: "unix", Name: filepath.Join(t.TempDir(), "s")}
	listener, err := net.ListenUnix("unix", address)
	must(t, err)
	near, err := net.DialUnix("unix", nil, address)
	must(t, err)
	far, err := listener.AcceptUnix()
	must(t, err)
	t.Cleanup(func() { must(t, errors.Join(near.Close(), far.Close(), listener.Close())) })

	bus := &Bus{conn: &rundir.Conn{UnixConn: near}, patience: time.Minute}
	var written []simlink.Message
	write := func(offset uint32) {
		bus.Write32(offset, ^offset)
		written = append(written, simlink.Message{Kind: simlink.Write, Address: uint64(offset), Word: ^offset})
	}
	expect := func(what string, count int) {
		t.Helper()
		const mark = 0xff // which follows all that the bus has sent
		_, err := near.Write([]byte{mark})
		must(t, errors.Join(err, far.SetReadDeadline(time.Now().Add(time.Minute))))
		sent := make([]byte, 4096)
		n, err := far.Read(sent)
		must(t, err)
		var want []byte
		for _, m := range written[:count] {
			want = m.Append(want)
		}
		if written = written[count:]; !slices.Equal(sent[:n], append(want, mark)) {
			t.Fatalf("after %s the bus has sent %x, want %x", what, sent[:n-1], want)
		}
	}
	write(0x800)
	expect("a register below the doorbells", 1)
	write(0x11800)
	write(0x11ffc)
	expect("a push", 0)
	write(0x11000)
	expect("its doorbell", 3)
	for word := range uint32(32) {
		write(0x10880 + 4*word)
	}
	expect("a whole slot", 0)
	write(0x10900)
	expect("more than a slot", 33)
}
