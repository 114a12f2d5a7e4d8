package driver_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"testing"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/hw/abi"
)

// A fakeRaw plays the card's side of the raw queue.
type fakeRaw struct {
	*fake
	abi.RawQueue
	sent, received, taken uint64
}

func openRaw(t *testing.T) (*fakeRaw, *driver.Card, *driver.RawQueue) {
	f := newFake(t)
	f.info.CanRaw = true
	c, err := driver.Open(f, config())
	must(t, err)
	t.Cleanup(func() {
		must(t, c.Close())
		expect(t, "mappings left", len(f.mappings), 0)
	})
	q, err := c.OpenRaw(driver.RawConfig{BufferBytes: 16 << 10})
	must(t, err)
	return &fakeRaw{fake: f, RawQueue: entry[abi.RawQueue](f, abi.TableRaw, 0)}, c, q
}

const rawFailed = 1 << 16

// report writes the next of a ring of 256 reports.
func (f *fakeRaw) report(ring uint64, count *uint64, word uint32) {
	binary.LittleEndian.PutUint32(f.dma(ring+*count%256*4, 4, driver.DeviceWrite), word|uint32(1-*count/256%2)<<31)
	*count++
}

func (f *fakeRaw) receive(frame []byte, flags uint32) {
	copy(f.dma(f.Receives+f.taken%256*64, len(frame), driver.DeviceWrite), frame)
	f.taken += uint64(len(frame)+63) / 64
	f.report(f.ReceivedReports, &f.received, uint32(len(frame))|flags)
}

// lastPosted is the memory that the latest post names.
func (f *fakeRaw) lastPosted() []byte {
	post := f.regs[abi.RawPostOffset]
	return f.dma(f.Sends+uint64(post&0xffff)*64, int(post>>16), driver.DeviceRead)
}

func TestRawRingsWrap(t *testing.T) {
	f, _, q := openRaw(t)
	var inFlight, want [][]byte
	buf := make([]byte, driver.MaxRawReceive)
	for i := range 3000 {
		length := 14 + i%50
		if i > 600 {
			length = 14 + i*7919%(driver.MaxRawSend-13)
		}
		frame := bytes.Repeat([]byte{byte(i)}, length)
		err := q.Send(frame)
		for ; errors.Is(err, driver.ErrAgain); err = q.Send(frame) {
			if len(inFlight) < 27 || !bytes.Equal(inFlight[0], want[0]) {
				t.Fatalf("at frame %d the queue is full with %d frames, or the oldest was overwritten", i, len(inFlight))
			}
			inFlight, want = inFlight[1:], want[1:]
			f.report(f.SendReports, &f.sent, 0)
		}
		must(t, err)
		inFlight, want = append(inFlight, f.lastPosted()), append(want, frame)
		n, err := q.Sending()
		if must(t, err); n != len(want) || n > abi.RawPosts {
			t.Fatalf("%d frames are being sent, want %d", n, len(want))
		}

		f.receive(frame, 0)
		n, err = q.Receive(buf)
		if must(t, err); !bytes.Equal(buf[:n], frame) || uint16(f.taken)-uint16(f.regs[abi.RawCreditOffset]) >= 256/8 {
			t.Fatalf("frame %d came with %d bytes, and the credit is %d after %d units", i, n, f.regs[abi.RawCreditOffset], f.taken)
		}
		if n, err = q.Receive(buf); n != 0 || err != nil {
			t.Fatalf("after frame %d the empty ring gave %d, %v", i, n, err)
		}
	}
}

func TestRawFailuresAreReported(t *testing.T) {
	f, _, q := openRaw(t)
	buf, good := make([]byte, 200), bytes.Repeat([]byte{7}, 100)
	f.receive(make([]byte, 3000), rawFailed)
	f.receive(good, 0)
	_, err := q.Receive(buf)
	expectIs(t, err, driver.ErrFrameLost)
	n, err := q.Receive(buf)
	must(t, err)
	expect(t, "the frame after a lost one", string(buf[:n]), string(good))

	must(t, q.Send(good))
	f.report(f.SendReports, &f.sent, rawFailed)
	expectIs(t, q.Close(), driver.ErrFrameLost)
	expect(t, "mappings after Close", len(f.mappings), 0)
}

func TestImpossibleRawReportLosesTheCard(t *testing.T) {
	f, _, q := openRaw(t)
	f.report(f.ReceivedReports, &f.received, driver.MaxRawReceive+1)
	_, err := q.Receive(make([]byte, 1<<14))
	expectIs(t, err, driver.ErrLost)
}

func TestCardWithoutARawQueueSaysSo(t *testing.T) {
	_, c := open(t)
	_, err := c.OpenRaw(driver.RawConfig{})
	expectIs(t, err, errors.ErrUnsupported)
}
