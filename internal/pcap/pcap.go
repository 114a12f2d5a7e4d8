// Package pcap writes and reads captures of Ethernet frames in the classic
// pcap format, with nanosecond timestamps that count from zero.
package pcap

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"
)

const snapLength = 65535

// A Writer buffers a capture. It keeps its first error for Flush, so that Add
// can serve as a tap.
type Writer struct {
	buf *bufio.Writer
	out *pcapgo.Writer
	err error
}

// NewWriter starts a capture on w.
func NewWriter(w io.Writer) *Writer {
	buf := bufio.NewWriterSize(w, 256<<10)
	out := pcapgo.NewWriterNanos(buf)
	return &Writer{buf: buf, out: out, err: out.WriteFileHeader(snapLength, layers.LinkTypeEthernet)}
}

// Add records a frame, without its FCS.
func (w *Writer) Add(at time.Duration, frame []byte) {
	if w.err != nil {
		return
	}
	kept := frame[:min(len(frame), snapLength)]
	info := gopacket.CaptureInfo{Timestamp: time.Unix(0, int64(at)), CaptureLength: len(kept), Length: len(frame)}
	w.err = w.out.WritePacket(info, kept)
}

// Flush writes what is buffered and returns the first error so far.
func (w *Writer) Flush() error {
	if w.err == nil {
		w.err = w.buf.Flush()
	}
	return w.err
}

// A Record is one captured frame.
type Record struct {
	At    time.Duration
	Frame []byte
}

// ReadAll reads a whole capture, of either timestamp resolution.
func ReadAll(r io.Reader) ([]Record, error) {
	in, err := pcapgo.NewReader(r)
	if err != nil {
		return nil, fmt.Errorf("not a pcap file: %w", err)
	}
	if in.LinkType() != layers.LinkTypeEthernet {
		return nil, fmt.Errorf("the capture holds %v, not Ethernet", in.LinkType())
	}
	var records []Record
	for {
		frame, info, err := in.ReadPacketData()
		if errors.Is(err, io.EOF) && info.CaptureLength == 0 {
			return records, nil
		}
		if err != nil {
			return records, fmt.Errorf("frame %d of the capture: %w", len(records)+1, err)
		}
		records = append(records, Record{time.Duration(info.Timestamp.UnixNano()), frame})
	}
}
