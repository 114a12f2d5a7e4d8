package driver

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/hw/abi"
)

// The lengths of raw frames, in bytes and without the FCS.
const (
	MinRawSend    = abi.MinRawSend // the card pads a frame to 60 bytes
	MaxRawSend    = abi.MaxRawSend
	MaxRawReceive = abi.MaxRawReceive
)

// ErrFrameLost says that the card could not read a raw frame from host memory, or write one to it.
var ErrFrameLost = errors.New("a DMA failed")

const (
	minRawBuffer, defaultRawBuffer, maxRawBuffer = 16 << 10, 256 << 10, 2 << 20
	// rawSendUnits is the room for frames to send: enough to fill the link, and little for Close to wait for.
	rawSendUnits = 256 << 10 / abi.RawUnit
)

var (
	errRawClosed = fmt.Errorf("the raw queue is %w", ErrClosed)
	errRawFull   = fmt.Errorf("the raw queue is full of frames to send: %w", ErrAgain)
)

// RawConfig describes the raw queue.
type RawConfig struct {
	// BufferBytes is the room for received frames, each of which takes a multiple of 64 bytes.
	// It is a power of two from 16 KiB to 2 MiB; 0 means 256 KiB.
	BufferBytes int
}

// A RawQueue sends and receives the Ethernet frames that are not UET. It copies them, and none of its calls but Close waits.
type RawQueue struct {
	card     *Card
	closed   bool
	pages    []byte // all rings, outside the Go heap
	mappings []*Memory

	// Counts are free-running, and those of bytes are in units. A frame runs on past the end of its ring.
	sends           []byte
	sendReports     reportRing
	ends            [abi.RawPosts]uint32 // staged, as it was after each frame in flight
	posted          uint32
	staged, retired uint32
	unsent          int // failures that the caller has yet to hear of

	receives           []byte
	receivedReports    reportRing
	consumed, credited uint32
}

// A reportRing is a ring of abi.RawReport that the card writes.
type reportRing struct {
	memory []byte
	read   uint32
}

func (r *reportRing) entries() uint32 { return uint32(len(r.memory) / abi.RawReportBytes) }

// peek returns the next report, if the card has written it. The atomic load keeps later reads behind it.
func (r *reportRing) peek() (report abi.RawReport, written bool) {
	var b [abi.RawReportBytes]byte
	binary.NativeEndian.PutUint32(b[:], atomic.LoadUint32((*uint32)(unsafe.Pointer(&r.memory[r.read%r.entries()*abi.RawReportBytes]))))
	report.Get(b[:])
	return report, report.Phase == (r.read&r.entries() == 0)
}

func rawUnits(bytes int) uint32 { return uint32(bytes+abi.RawUnit-1) / abi.RawUnit }

// OpenRaw opens the card's one raw queue. Until then the card drops the frames that are not UET.
func (c *Card) OpenRaw(cfg RawConfig) (*RawQueue, error) {
	size := cmp.Or(cfg.BufferBytes, defaultRawBuffer)
	switch {
	case c.err != nil:
		return nil, c.err
	case !c.info.CanRaw:
		return nil, fmt.Errorf("the card has no raw queue: %w", errors.ErrUnsupported)
	case size < minRawBuffer || size > maxRawBuffer || size&(size-1) != 0:
		return nil, fmt.Errorf("the raw queue's buffer is %d bytes; it must be a power of two from %d to %d", size, minRawBuffer, maxRawBuffer)
	case c.raw != nil:
		return nil, fmt.Errorf("the card's one raw queue is %w", ErrBusy)
	}
	q := &RawQueue{card: c}
	c.raw = q
	err := q.allocate(size)
	if err == nil {
		read, written := q.mappings[0], q.mappings[1]
		err = c.store(abi.TableRaw, 0, abi.RawQueue{
			Sends: read.iova(q.sends), SendReports: written.iova(q.sendReports.memory),
			Receives: written.iova(q.receives), ReceivedReports: written.iova(q.receivedReports.memory),
			UnitsLog2: uint8(bits.TrailingZeros32(rawUnits(size))), Valid: true,
		})
	}
	if err != nil {
		return nil, errors.Join(err, q.release())
	}
	return q, nil
}

// allocate lays out the rings. The card may only read the frames to send, and only write the rest.
func (q *RawQueue) allocate(bufferBytes int) (err error) {
	readable := int(pageAbove(rawSendUnits*abi.RawUnit + MaxRawSend))
	sendReports, receivedReports := abi.RawPosts*abi.RawReportBytes, bufferBytes/abi.RawUnit*abi.RawReportBytes
	size := readable + sendReports + receivedReports + bufferBytes + MaxRawReceive
	if q.pages, err = unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS); err != nil {
		return fmt.Errorf("allocate %d bytes for the raw queue: %w", size, err)
	}
	writable := q.pages[readable:]
	q.sends, q.sendReports.memory = q.pages[:readable], writable[:sendReports]
	q.receivedReports.memory, q.receives = writable[sendReports:][:receivedReports], writable[sendReports+receivedReports:]
	if err := q.share(q.sends, DeviceRead); err != nil {
		return err
	}
	return q.share(writable, DeviceWrite)
}

func (q *RawQueue) share(mem []byte, rights Rights) error {
	m, err := q.card.Map(mem, rights)
	if err == nil {
		q.mappings = append(q.mappings, m)
	}
	return err
}

func (q *RawQueue) err() error {
	if q.closed {
		return errRawClosed
	}
	return q.card.err
}

// Send queues a frame, from its destination address to the end of its payload. Frames leave in order.
// If there is no room until some have left, the error wraps [ErrAgain].
func (q *RawQueue) Send(frame []byte) error {
	if len(frame) < MinRawSend || len(frame) > MaxRawSend {
		return fmt.Errorf("the frame has %d bytes; it must have %d to %d", len(frame), MinRawSend, MaxRawSend)
	}
	if err := q.err(); err != nil {
		return err
	}
	q.retire()
	end := q.staged + rawUnits(len(frame))
	if q.posted-q.sendReports.read == abi.RawPosts || end-q.retired > rawSendUnits {
		return errRawFull
	}
	post := abi.RawPost{Unit: uint16(q.staged % rawSendUnits), Length: uint16(len(frame))}
	copy(q.sends[int(post.Unit)*abi.RawUnit:], frame)
	q.ends[q.posted%abi.RawPosts], q.staged = end, end
	q.posted++
	var word [4]byte
	post.Put(word[:])
	q.card.bus.Write32(abi.RawPostOffset, binary.LittleEndian.Uint32(word[:]))
	return nil
}

// retire takes back the room of the frames that the card has finished with.
func (q *RawQueue) retire() {
	for ring := &q.sendReports; ring.read != q.posted; ring.read++ {
		report, written := ring.peek()
		if !written {
			return
		}
		if report.Failed || report.Refused {
			q.unsent++
		}
		q.retired = q.ends[ring.read%abi.RawPosts]
	}
}

// Sending counts the frames that are still to leave. If some could not be sent since the last call,
// the error says how many and wraps [ErrFrameLost]; the queue carries on.
func (q *RawQueue) Sending() (int, error) {
	if err := q.err(); err != nil {
		return 0, err
	}
	q.retire()
	var err error
	if q.unsent > 0 {
		err, q.unsent = fmt.Errorf("%d raw frames were not sent: %w", q.unsent, ErrFrameLost), 0
	}
	return int(q.posted - q.sendReports.read), err
}

// Receive copies the oldest frame to buf and returns its length, which is 0 if there is none. A frame that does
// not fit stays, and the error wraps [io.ErrShortBuffer]. After [ErrFrameLost] the queue carries on.
// While nothing comes it calls [Card.Check], so a lost card does not pass for a quiet one.
func (q *RawQueue) Receive(buf []byte) (n int, err error) {
	if err := q.err(); err != nil {
		return 0, err
	}
	ring := &q.receivedReports
	report, written := ring.peek()
	switch length := int(report.Length); {
	case !written:
		return 0, q.card.Check()
	case length == 0 || length > MaxRawReceive:
		return 0, q.card.lose(fmt.Errorf("it reported a raw frame of %d bytes", length))
	case report.Failed:
		err = fmt.Errorf("a raw frame of %d bytes did not reach host memory: %w", length, ErrFrameLost)
	case length > len(buf):
		return 0, fmt.Errorf("the frame has %d bytes and the buffer %d: %w", length, len(buf), io.ErrShortBuffer)
	default:
		n = copy(buf, q.receives[q.consumed%ring.entries()*abi.RawUnit:][:length])
	}
	ring.read++
	q.consumed += rawUnits(int(report.Length))
	if q.consumed-q.credited >= ring.entries()/8 { // what is held back leaves room for the longest frame
		var word [4]byte
		(&abi.RawCredit{Units: uint16(q.consumed)}).Put(word[:])
		q.card.bus.Write32(abi.RawCreditOffset, binary.LittleEndian.Uint32(word[:]))
		q.credited = q.consumed
	}
	return n, err
}

// Close waits until the frames queued have left and the card has finished with the queue's memory.
// Frames that have not been received are lost. It reports failed sends as [RawQueue.Sending] does.
func (q *RawQueue) Close() error {
	if q.closed || q.card.closed() {
		return nil
	}
	if err := q.card.store(abi.TableRaw, 0, abi.RawQueue{}); err != nil {
		return err
	}
	_, unsent := q.Sending()
	return errors.Join(unsent, q.release())
}

// release gives back all that OpenRaw took.
func (q *RawQueue) release() (err error) {
	q.closed = true
	for _, m := range q.mappings {
		err = cmp.Or(err, m.Close())
	}
	if err != nil {
		return err // the memory stays until the card closes
	}
	return q.card.freeRaw()
}

// freeRaw frees the memory of the raw queue, if there is one. The card must no longer reach it.
func (c *Card) freeRaw() error {
	q := c.raw
	if c.raw = nil; q == nil || q.pages == nil {
		return nil
	}
	return unix.Munmap(q.pages)
}
