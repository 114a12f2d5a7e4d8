package reader

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"net/netip"
	"strings"
)

// A frame is one record of a capture, without its FCS.
type frame struct {
	ns   int64 // when it began to leave its card
	data []byte
}

// wireBytes counts the frame with its preamble, FCS and gap.
func (f frame) wireBytes() int { return len(f.data) + 8 + 4 + 12 }

// wireNS is the frame's time at 100 Gb/s, rounded down because timestamps are
// whole nanoseconds.
func (f frame) wireNS() int64 { return int64(f.wireBytes()) * 8 / 100 }

// parsePcap reads a classic Ethernet capture with nanosecond timestamps.
func parsePcap(b []byte) ([]frame, error) {
	const magic, fileHeader, recordHeader = 0xa1b23c4d, 24, 16
	if len(b) < fileHeader {
		return nil, errors.New("pcap: no file header")
	}
	var order binary.ByteOrder = binary.LittleEndian
	if order.Uint32(b) != magic {
		order = binary.BigEndian
	}
	if order.Uint32(b) != magic || order.Uint16(b[4:]) != 2 || order.Uint16(b[6:]) != 4 || order.Uint32(b[20:]) != 1 {
		return nil, fmt.Errorf("pcap: header %x is not version 2.4, nanoseconds, Ethernet", b[:fileHeader])
	}
	snap := int(order.Uint32(b[16:]))
	var frames []frame
	for b = b[fileHeader:]; len(b) > 0; {
		if len(b) < recordHeader {
			return nil, fmt.Errorf("pcap: the header of frame %d is cut short", len(frames)+1)
		}
		sec, ns := int64(order.Uint32(b)), int64(order.Uint32(b[4:]))
		saved, sent := int(order.Uint32(b[8:])), int(order.Uint32(b[12:]))
		b = b[recordHeader:]
		if saved != sent || saved > min(snap, len(b)) || ns >= 1e9 {
			return nil, fmt.Errorf("pcap: frame %d at %d ns has %d of %d bytes, with %d left", len(frames)+1, ns, saved, sent, len(b))
		}
		frames = append(frames, frame{sec*1e9 + ns, b[:saved]})
		b = b[saved:]
	}
	return frames, nil
}

type keyID struct {
	source netip.Addr
	an     uint64
}

type key struct {
	hex    string
	gcm    cipher.AEAD
	ivMask [12]byte
}

// parseKeyLog reads lines of the form SOURCE-IP AN KEY-HEX IVMASK-HEX.
func parseKeyLog(text string) (map[keyID]key, error) {
	keys := map[keyID]key{}
	for line := range strings.Lines(text) {
		var source string
		var an uint64
		var secret, mask []byte
		if _, err := fmt.Sscanf(line, "%s %d %x %x\n", &source, &an, &secret, &mask); err != nil {
			return nil, fmt.Errorf("key log: %q: %w", line, err)
		}
		addr, err := netip.ParseAddr(source)
		if err != nil {
			return nil, fmt.Errorf("key log: %w", err)
		}
		if an > 1 || len(secret) != 32 || len(mask) != 12 {
			return nil, fmt.Errorf("key log: %q: want AN 0 or 1, a 32-byte key and a 12-byte mask", line)
		}
		block, err := aes.NewCipher(secret)
		if err != nil {
			return nil, err
		}
		gcm, err := cipher.NewGCM(block)
		if err != nil {
			return nil, err
		}
		keys[keyID{addr, an}] = key{hex.EncodeToString(secret), gcm, [12]byte(mask)}
	}
	return keys, nil
}
