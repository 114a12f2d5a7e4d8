package control

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/sirupsen/logrus"

	"github.com/uetnic/uetnic/internal/printable"
)

const (
	challengeBytes = 32
	// maxGreeting bounds the frames of a side that has yet to prove itself.
	maxGreeting = 4 << 10
)

// Errors that the calls of Dial wrap.
var (
	ErrOtherVersion = errors.New("another version")
	ErrOtherClub    = errors.New("it belongs to another job")
	ErrOtherSecret  = errors.New("it has another secret")
	errForged       = errors.New("a message failed authentication: it was altered or replayed, or its sender lacks the secret")
)

// A Club is the processes that have one name and one secret.
//
// Each side's first frame is its greeting: a random challenge, the fingerprint, a zero byte and the name. The keys of both
// directions follow from the secret and both greetings, and seal all later frames. So each of those proves that its sender has the secret now.
type Club struct {
	Name        string
	Fingerprint string                      // of the secret; it only makes for a better error
	Tag         func(message []byte) []byte // 32 bytes that only those with the secret can make
}

// Dial is the package's Dial for a member. It succeeds once the server has proved itself, and has accepted the connection.
func (club Club) Dial(ctx context.Context, address string, p Protocol, hello []byte) (*Conn, error) {
	return dial(ctx, address, p, func(c *Conn) error {
		own := club.greeting()
		c.limit = maxGreeting
		if err := c.open(kindMessage, own); err != nil {
			return err
		}
		_, other, err := c.readFrame()
		if err == nil {
			err = club.compare(other)
		}
		if err != nil {
			return err
		}
		c.sealer, c.opener = club.streams(own, other)
		if err := c.writeFrame(kindMessage, hello); err != nil {
			return err
		}
		_, _, err = c.readFrame() // the heartbeat that comes first
		c.limit = MaxMessage
		return err
	})
}

// Listen is the package's Listen for a club with so many members, who may all connect at once. A hello has at most 4 KiB.
func (club Club) Listen(address string, p Protocol, members int, check func(hello []byte) error, log logrus.FieldLogger) (*Listener, error) {
	return (&Listener{protocol: p, club: &club, room: members + maxWaiting, check: check, log: log}).listen(address)
}

// answer takes a client's greeting, and returns its hello.
func (club Club) answer(c *Conn, other []byte) (hello []byte, err error) {
	own := club.greeting()
	_ = c.writeFrame(kindMessage, own) // if it fails, so does the read
	if err := club.compare(other); err != nil {
		return nil, err
	}
	c.opener, c.sealer = club.streams(other, own)
	_, hello, err = c.readFrame()
	c.limit = MaxMessage
	return hello, err
}

func (club Club) greeting() []byte {
	challenge := make([]byte, challengeBytes)
	_, _ = rand.Read(challenge) // it never fails
	return slices.Concat(challenge, []byte(club.Fingerprint+"\x00"+club.Name))
}

func (club Club) compare(greeting []byte) error {
	switch fingerprint, name, found := bytes.Cut(greeting[min(challengeBytes, len(greeting)):], []byte{0}); {
	case !found:
		return errors.New("its first message is no greeting")
	case string(name) != club.Name:
		return fmt.Errorf("%w: %.200q, and this process to %q", ErrOtherClub, name, club.Name)
	case string(fingerprint) != club.Fingerprint:
		return fmt.Errorf("%w: its fingerprint is %.32s, and this process's is %s", ErrOtherSecret, printable.Text(fingerprint), club.Fingerprint)
	}
	return nil
}

// streams returns the two directions of a connection with these greetings, which have one length.
func (club Club) streams(client, server []byte) (toServer, toClient *stream) {
	return newStream(club.Tag(slices.Concat([]byte{'C'}, client, server))), newStream(club.Tag(slices.Concat([]byte{'S'}, client, server)))
}

// A stream is one direction of a club's connection, under AES-256-GCM. A frame's number is its
// nonce, so none can be dropped, repeated or moved. The tag follows the body, and covers the header too.
type stream struct {
	cipher.AEAD
	frames uint64
}

func newStream(key []byte) *stream {
	block, err := aes.NewCipher(key)
	s := new(stream)
	if err == nil {
		s.AEAD, err = cipher.NewGCM(block)
	}
	if err != nil {
		panic(err) // only for a key of the wrong length
	}
	return s
}

func (s *stream) nonce() []byte {
	s.frames++
	return binary.BigEndian.AppendUint64(make([]byte, 4, s.NonceSize()), s.frames)
}

func (s *stream) frame(kind byte, body []byte) []byte {
	h := header(kind, len(body))
	return s.Seal(append(make([]byte, 0, len(h)+len(body)+s.Overhead()), h...), s.nonce(), body, h)
}

func (s *stream) read(in io.Reader, header []byte, length int) ([]byte, error) {
	sealed := make([]byte, length+s.Overhead())
	if _, err := io.ReadFull(in, sealed); err != nil {
		return nil, err
	}
	body, err := s.Open(sealed[:0], s.nonce(), sealed, header)
	if err != nil {
		return nil, errForged
	}
	return body, nil
}
