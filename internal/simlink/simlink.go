// Package simlink is the protocol between `uetnic sim serve` and a process that uses one of its cards.
//
// The client opens with Hello and a descriptor of its own /proc/self/mem, through which the card does DMA.
// The server answers with Welcome and the descriptor of a [Page], or with Refusal. From then
// on it takes the client's messages in order, answers those that have an answer, and hangs up on any
// that is wrong. Hello and Refusal keep their form in every version.
package simlink

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"

	"golang.org/x/sys/unix"
)

const (
	// Magic is "uetnsim1".
	Magic = 0x316d_6973_6e74_6575
	// Version changes with any change to the messages or the page.
	Version = 1

	// MessageBytes is the size of every message.
	MessageBytes = 24
	// MaxText is the most bytes that explain a refusal or an end.
	MaxText = 2048
)

// A Kind is what a message means.
type Kind uint32

const (
	Hello   Kind = 1 + iota // Word is the version and Address the magic
	Welcome                 // Word is the card's number
	Refusal                 // Word is a Reason, and Length bytes of text follow
	Write                   // Word to the register at Address
	Read                    // the register at Address; Answer has it in Word
	Map                     // Length bytes at Address, with the rights in Word; has an Answer
	Unmap                   // Length bytes at Address; has an Answer
	Alarm                   // wake the page once, at time Length or when the count of writes is not Address
	Answer
)

// Reasons for a Refusal.
const (
	RefusedOther = iota
	RefusedInUse
)

// A Message is all that either side sends, but for the text of a Refusal.
type Message struct {
	Kind            Kind
	Word            uint32
	Address, Length uint64
}

// Append appends the message, little-endian.
func (m Message) Append(b []byte) []byte {
	le := binary.LittleEndian
	return le.AppendUint64(le.AppendUint64(le.AppendUint32(le.AppendUint32(b, uint32(m.Kind)), m.Word), m.Address), m.Length)
}

// Parse reads the first MessageBytes of b.
func Parse(b []byte) Message {
	le := binary.LittleEndian
	return Message{Kind(le.Uint32(b)), le.Uint32(b[4:]), le.Uint64(b[8:]), le.Uint64(b[16:])}
}

// SendWithFile sends a message and a descriptor.
func SendWithFile(conn *net.UnixConn, m Message, file *os.File) error {
	_, _, err := conn.WriteMsgUnix(m.Append(nil), unix.UnixRights(int(file.Fd())), nil)
	return err
}

// ReceiveWithFile receives a message, and the first descriptor that came with it, if any did.
func ReceiveWithFile(conn *net.UnixConn) (m Message, file *os.File, err error) {
	b, control := make([]byte, MessageBytes), make([]byte, unix.CmsgSpace(4))
	n, controlBytes, _, _, err := conn.ReadMsgUnix(b, control)
	if err != nil {
		return m, nil, err
	}
	var fds []int
	messages, _ := unix.ParseSocketControlMessage(control[:controlBytes])
	for i := range messages {
		rights, _ := unix.ParseUnixRights(&messages[i])
		fds = append(fds, rights...)
	}
	_, err = io.ReadFull(conn, b[n:])
	for _, fd := range fds {
		if err == nil && file == nil {
			file = os.NewFile(uintptr(fd), "passed descriptor")
		} else {
			_ = unix.Close(fd)
		}
	}
	return Parse(b), file, err
}

// Refuse sends a Refusal.
func Refuse(w io.Writer, reason uint32, text string) error {
	text = text[:min(len(text), MaxText)]
	_, err := w.Write(append(Message{Kind: Refusal, Word: reason, Length: uint64(len(text))}.Append(nil), text...))
	return err
}

// ReadRefusal reads the text that follows a Refusal.
func ReadRefusal(r io.Reader, m Message) (string, error) {
	if m.Length > MaxText {
		return "", fmt.Errorf("a refusal of %d bytes is too long", m.Length)
	}
	text := make([]byte, m.Length)
	_, err := io.ReadFull(r, text)
	return string(text), err
}

// Poll waits up to so many milliseconds for events on conn. It reports whether one came, or the peer has hung up.
func Poll(conn *net.UnixConn, events int16, milliseconds int) bool {
	raw, err := conn.SyscallConn()
	if err != nil {
		return true
	}
	ready := 0
	err = raw.Control(func(fd uintptr) {
		for again := true; again; {
			var err error
			ready, err = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: events | unix.POLLRDHUP}}, milliseconds)
			again = errors.Is(err, unix.EINTR)
		}
	})
	return err != nil || ready > 0
}
