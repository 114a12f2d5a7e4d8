package decode

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/pcapgo"
)

const (
	maxFrameBytes = 256 << 10 // libpcap's and Wireshark's limit
	maxGapBytes   = 16 << 20  // from the end of one frame to the end of the next
)

var (
	gzipMagic   = []byte{0x1f, 0x8b}
	pcapngMagic = "\x0a\x0d\x0d\x0a"
	pcapMagics  = map[string]bool{
		"\xa1\xb2\xc3\xd4": true, "\xd4\xc3\xb2\xa1": true, // microseconds
		"\xa1\xb2\x3c\x4d": true, "\x4d\x3c\xb2\xa1": true, // nanoseconds
	}
	otherCompressors = map[string]string{"\x28\xb5\x2f\xfd": "zstd", "\x04\x22\x4d\x18": "lz4", "\xfd7zX": "xz", "PK\x03\x04": "zip"}
)

// A Packet is one record of a capture.
type Packet struct {
	Time   time.Time
	Link   layers.LinkType
	Bytes  []byte // those captured
	Length int    // on the wire
}

// A Capture reads a pcap or pcapng file, which may be gzipped, one packet at a time.
type Capture struct {
	source   gopacket.ZeroCopyPacketDataSource
	budget   *budgetReader
	link     layers.LinkType // of the latest packet
	packets  int
	ethernet bool // some packet was Ethernet
}

// OpenCapture reads the start of a capture.
func OpenCapture(r io.Reader) (*Capture, error) {
	in := bufio.NewReaderSize(r, 64<<10)
	magic, err := in.Peek(4)
	if bytes.HasPrefix(magic, gzipMagic) {
		unzipped, zipErr := gzip.NewReader(in)
		if zipErr != nil {
			return nil, headerError(zipErr)
		}
		in = bufio.NewReader(unzipped)
		magic, err = in.Peek(4)
	}
	c := &Capture{budget: &budgetReader{r: in, left: maxGapBytes}}
	switch m := string(magic); {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, headerError(err)
	case m == "":
		return nil, errors.New("the capture is empty")
	case m == pcapngMagic:
		if c.source, err = pcapgo.NewNgReader(c.budget, pcapgo.NgReaderOptions{WantMixedLinkType: true}); err != nil {
			return nil, headerError(c.budget.explain(err))
		}
	case pcapMagics[m]:
		classic, err := pcapgo.NewReader(c.budget)
		if err != nil {
			return nil, headerError(err)
		}
		classic.SetSnaplen(maxFrameBytes)
		if c.source, c.link = classic, classic.LinkType(); c.link != layers.LinkTypeEthernet {
			return nil, linkError(c.link)
		}
	case otherCompressors[m] != "":
		return nil, fmt.Errorf("the file is compressed with %s: unpack it first, since only gzip is read directly", otherCompressors[m])
	default:
		return nil, fmt.Errorf("not a pcap or pcapng file: it starts with the bytes %x", magic)
	}
	return c, nil
}

// Next returns a packet, whose bytes last until the next call, or io.EOF after the last.
func (c *Capture) Next() (Packet, error) {
	c.budget.left = maxGapBytes
	data, info, err := c.source.ZeroCopyReadPacketData()
	switch err = c.budget.explain(err); {
	case errors.Is(err, io.EOF) && info.CaptureLength == 0:
		if c.packets > 0 && !c.ethernet {
			return Packet{}, linkError(c.link)
		}
		return Packet{}, io.EOF
	case endsEarly(err):
		return Packet{}, fmt.Errorf("the file is truncated after %s", count(c.packets, "whole frame"))
	case err != nil:
		return Packet{}, fmt.Errorf("the file cannot be read past %s: %w", count(c.packets, "frame"), err)
	}
	if len(info.AncillaryData) > 0 {
		c.link, _ = info.AncillaryData[0].(layers.LinkType)
	}
	c.packets++
	c.ethernet = c.ethernet || c.link == layers.LinkTypeEthernet
	if info.Timestamp.IsZero() { // pcapng's simple packets have no time
		info.Timestamp = time.Unix(0, 0)
	}
	return Packet{Time: info.Timestamp, Link: c.link, Bytes: data, Length: max(info.Length, len(data))}, nil
}

func endsEarly(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }

func headerError(err error) error {
	if endsEarly(err) {
		return errors.New("the file is truncated inside its header")
	}
	return fmt.Errorf("the file's header cannot be read: %w", err)
}

func linkError(link layers.LinkType) error {
	return fmt.Errorf("the capture has %s, not Ethernet: capture on one Ethernet interface", linkName(link))
}

func linkName(link layers.LinkType) string { return fmt.Sprintf("link type %d (%v)", int(link), link) }

// A budgetReader keeps a damaged length field from drawing a whole file into memory.
type budgetReader struct {
	r    io.Reader
	left int
	cut  bool // a gzip stream ended early
}

func (b *budgetReader) Read(p []byte) (int, error) {
	if b.left <= 0 {
		return 0, fmt.Errorf("more than %d MiB hold no whole frame", maxGapBytes>>20)
	}
	n, err := b.r.Read(p)
	b.left -= n
	b.cut = b.cut || errors.Is(err, io.ErrUnexpectedEOF)
	return n, err
}

// explain restores a cause that the pcapng reader reduces to text, or takes for the end of the file.
func (b *budgetReader) explain(err error) error {
	if err != nil && b.cut {
		return io.ErrUnexpectedEOF
	}
	return err
}
