package control

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"

	"github.com/uetnic/uetnic/internal/printable"
)

// The kinds of frame.
const (
	kindMessage   = 'M'
	kindHeartbeat = 'H'
	kindEnd       = 'E' // the last; it says why the sender failed, or is empty
)

const headerBytes = 5

// A versionError comes from a peer that speaks the protocol, but in another version.
type versionError struct{ error }

func (versionError) Is(target error) bool { return target == ErrOtherVersion }

// readLine refuses a stranger at its first wrong byte.
func (c *Conn) readLine() error {
	name := "uetnic " + c.protocol.Name
	stranger := fmt.Errorf("it does not speak the protocol of %s", name)
	for _, want := range []byte(name + " ") {
		if got, err := c.in.ReadByte(); err != nil {
			return err
		} else if got != want {
			return stranger
		}
	}
	switch version, err := c.in.ReadSlice('\n'); {
	case errors.Is(err, bufio.ErrBufferFull):
		return stranger
	case err != nil:
		return err
	case name+" "+string(version) != c.protocol.line():
		return versionError{fmt.Errorf("it speaks version %s of %s, and this host version %d: use one release on both",
			printable.Text(version[:len(version)-1]), name, c.protocol.Version)}
	}
	return nil
}

func header(kind byte, length int) []byte {
	return binary.BigEndian.AppendUint32([]byte{kind}, uint32(length))
}

func frame(kind byte, body []byte) []byte { return append(header(kind, len(body)), body...) }

func (c *Conn) readFrame() (kind byte, body []byte, err error) {
	var header [headerBytes]byte
	if _, err := io.ReadFull(c.in, header[:]); err != nil {
		return 0, nil, err
	}
	kind, length := header[0], binary.BigEndian.Uint32(header[1:])
	switch {
	case length > uint32(c.limit):
		return 0, nil, fmt.Errorf("it announced a message of %d bytes, and the limit is %d", length, c.limit)
	case kind != kindMessage && kind != kindHeartbeat && kind != kindEnd:
		return 0, nil, fmt.Errorf("it sent a frame of the unknown kind %#02x", kind)
	}
	if c.opener != nil {
		body, err = c.opener.read(c.in, header[:], int(length))
		return kind, body, err
	}
	body = make([]byte, length)
	_, err = io.ReadFull(c.in, body)
	return kind, body, err
}

func (c *Conn) explain(err error) error {
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return fmt.Errorf("it was silent for %v", c.protocol.Timeout)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.As(err, new(*net.OpError)):
		return errors.New("it closed the connection without a word")
	}
	return err
}
