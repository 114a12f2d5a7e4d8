package qemu

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"

	"golang.org/x/sys/unix"
)

// This file speaks the protocol of x-pci-proxy-dev. QEMU calls it experimental and gives it
// no version, so each request's size is checked. QEMU asks; a device only ever answers.

var le = binary.LittleEndian

type command uint32

const (
	commandMemoryMap command = iota
	commandAnswer
	commandConfigWrite
	commandConfigRead
	commandBARWrite
	commandBARRead
	commandInterruptFiles
	commandReset
)

const (
	headerBytes = 16 // a command, padding, and the body's size in 64 bits
	maxSpans    = 8
)

var bodyBytes = map[command]uint64{
	commandMemoryMap:      3 * 8 * maxSpans,
	commandConfigWrite:    12,
	commandConfigRead:     12,
	commandBARWrite:       24,
	commandBARRead:        24,
	commandInterruptFiles: 0,
	commandReset:          0,
}

// A function is what QEMU's requests reach. Lengths are in bytes.
type function interface {
	setMemory(spans []span, files []int) error
	readConfig(offset, length uint32) uint32
	writeConfig(offset, length, value uint32)
	readBAR(address uint64, length uint32) uint64
	writeBAR(address uint64, length uint32, value uint64)
	reset() error
}

type request struct {
	command command
	body    []byte
	files   []int
}

// serveProxy answers QEMU until it hangs up, which is no error.
func serveProxy(conn *net.UnixConn, f function) error {
	answer := make([]byte, headerBytes+8)
	le.PutUint32(answer, uint32(commandAnswer))
	le.PutUint64(answer[8:], 8)
	for {
		var r request
		var value uint64
		err := r.receive(conn)
		if err == nil {
			value, err = r.apply(f)
		}
		for _, file := range r.files {
			err = errors.Join(err, unix.Close(file))
		}
		if err == nil && r.command != commandMemoryMap && r.command != commandInterruptFiles {
			le.PutUint64(answer[headerBytes:], value)
			_, err = conn.Write(answer)
		}
		if hungUp(err) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func hungUp(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, unix.ECONNRESET) || errors.Is(err, unix.EPIPE)
}

// receive reads the header by itself, since a longer read could take the next request's files.
func (r *request) receive(conn *net.UnixConn) error {
	header, control := make([]byte, headerBytes), make([]byte, unix.CmsgSpace(4*maxSpans))
	n, controlBytes, _, _, err := conn.ReadMsgUnix(header, control)
	if err != nil {
		return err
	}
	messages, err := unix.ParseSocketControlMessage(control[:controlBytes])
	if err != nil {
		return err
	}
	for _, m := range messages {
		files, err := unix.ParseUnixRights(&m)
		if err != nil {
			return err
		}
		r.files = append(r.files, files...)
	}
	if _, err := io.ReadFull(conn, header[n:]); err != nil {
		return err
	}
	r.command = command(le.Uint32(header))
	size := le.Uint64(header[8:])
	if want, known := bodyBytes[r.command]; !known || size != want || len(r.files) > maxSpans {
		return fmt.Errorf("this QEMU speaks another x-pci-proxy-dev protocol than 7.2: it sent command %d with %d bytes", r.command, size)
	}
	r.body = make([]byte, size)
	_, err = io.ReadFull(conn, r.body)
	return err
}

func (r *request) apply(f function) (value uint64, err error) {
	u32 := func(i int) uint32 { return le.Uint32(r.body[4*i:]) }
	u64 := func(i int) uint64 { return le.Uint64(r.body[8*i:]) }
	switch r.command {
	case commandMemoryMap:
		spans := make([]span, len(r.files))
		for i := range spans {
			spans[i] = span{start: u64(i), size: u64(maxSpans + i), offset: u64(2*maxSpans + i)}
		}
		err = f.setMemory(spans, r.files)
	case commandConfigWrite:
		f.writeConfig(u32(0), u32(2), u32(1))
	case commandConfigRead:
		value = uint64(f.readConfig(u32(0), u32(2)))
	case commandBARWrite:
		f.writeBAR(u64(0), u32(4), u64(1))
	case commandBARRead:
		value = f.readBAR(u64(0), u32(4))
	case commandReset:
		err = f.reset()
	case commandInterruptFiles: // for INTx under KVM, and the card has no INTx
	}
	return value, err
}
