package bitfile

import (
	"encoding/binary"
	"errors"
	"fmt"
)

const (
	syncWord = 0xaa995566
	maxDies  = 4

	opWrite = 2

	regFrames  = 2 // FDRI
	regCommand = 4
	regCBC     = 11 // the start of decryption
	regIDCODE  = 12
	regNextDie = 30 // takes the next die's whole bitstream

	cmdStart  = 5
	cmdDesync = 13
	cmdReboot = 15 // IPROG
)

// isPadding reports whether a word may stand outside the packets: a dummy, the bus width pattern or a no-op.
func isPadding(word uint32) bool {
	return word == 0xffffffff || word == 0x000000bb || word == 0x11220044 || word == 0x20000000
}

// A die is what one die has made of its packets so far.
type die struct {
	index                               int
	synced, identified, filled, started bool
}

// walk follows one die's packets to their end. The data starts at that offset in f.Data.
func (f *File) walk(data []byte, offset int) error {
	d := die{index: f.Dies}
	if f.Dies++; f.Dies > maxDies {
		return fmt.Errorf("it is damaged: it has data for more than %d dies", maxDies)
	}
	var register uint32
	at := 0
	for at+4 <= len(data) {
		header, where := binary.BigEndian.Uint32(data[at:]), offset+at
		at += 4
		var words uint32
		switch {
		case header == syncWord:
			d.synced = true
			continue
		case !d.synced && isPadding(header):
			continue
		case d.synced && header>>29 == 1:
			register, words = header>>13&0x3fff, header&0x7ff
		case d.synced && header>>29 == 2:
			words = header & 0x7ffffff
		default:
			return fmt.Errorf("it is damaged: the word %08X at byte %d of its data starts no packet", header, where)
		}
		size := 4 * int(words)
		switch {
		case size == 0:
			continue
		case header>>27&3 != opWrite:
			return fmt.Errorf("it is damaged: the packet %08X at byte %d of its data is not a write", header, where)
		case size > len(data)-at:
			return fmt.Errorf("%w: the packet at byte %d of its data lacks %d of its %d bytes", ErrCut, where, size-(len(data)-at), size)
		}
		if err := f.write(&d, register, data[at:at+size], offset+at); err != nil {
			return err
		}
		at += size
	}
	switch {
	case at < len(data):
		return fmt.Errorf("%w: it ends within a word", ErrCut)
	case d.synced || !d.started:
		return fmt.Errorf("%w: its packets end before the commands that start the design", ErrCut)
	case !d.identified || !d.filled:
		return errors.New("it is not a whole design: it lacks the IDCODE or the frames")
	}
	return nil
}

func (f *File) write(d *die, register uint32, payload []byte, offset int) error {
	switch value := binary.BigEndian.Uint32(payload); {
	case register == regNextDie:
		return f.walk(payload, offset)
	case register == regCBC:
		return errors.New("it is encrypted, so it cannot be checked: load it with Vivado")
	case register == regFrames:
		d.filled = true
	case register == regIDCODE:
		if d.index == 0 && !d.identified {
			f.IDCODE = value
		}
		d.identified = true
	case register == regCommand && value == cmdStart:
		d.started = true
	case register == regCommand && value == cmdDesync:
		d.synced = false
	case register == regCommand && value == cmdReboot:
		return errors.New("it is a fallback image, which tells the FPGA to load another from flash: use the design's own .bit file")
	}
	return nil
}
