package reader

import (
	"crypto/subtle"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"net/netip"
	"slices"
)

const (
	ethSize, ipSize, udpSize = 14, 20, 8
	minFrame                 = 60
	udpPort                  = 4793
	payloadMTU               = 4096

	dscpData    = 8 // TRIMMABLE, and TRIMMABLE_RTX
	dscpControl = 46
)

var be = binary.BigEndian

// A packet is a frame that has been verified, opened and decoded.
type packet struct {
	frame
	src, dst  netip.Addr
	dscp, ecn uint64
	keyHex    string // with nonce and tss, set only under TSS
	nonce     [12]byte
	tss       header
	pds, ses  header // ses is nil where none follows
	payload   []byte
}

// openFrame decodes a frame sealed with one of keys, or protected by a CRC if
// there are none.
func openFrame(f frame, keys map[keyID]key) (*packet, error) {
	ip, err := datagram(f.data)
	if err != nil {
		return nil, err
	}
	p := &packet{
		frame: f,
		src:   netip.AddrFrom4([4]byte(ip[12:])), dst: netip.AddrFrom4([4]byte(ip[16:])),
		dscp: uint64(ip[1] >> 2), ecn: uint64(ip[1] & 3),
	}
	var plain []byte
	if len(keys) > 0 {
		plain, err = p.decrypt(ip, keys)
	} else {
		plain, err = stripCRC(ip)
	}
	if err != nil {
		return nil, err
	}
	return p, p.decodeTransport(plain)
}

// datagram checks the Ethernet, IPv4 and UDP headers, and returns the IP packet.
func datagram(b []byte) ([]byte, error) {
	if len(b) < minFrame {
		return nil, fmt.Errorf("runt of %d bytes", len(b))
	}
	ip := b[ethSize:]
	udp, length := ip[ipSize:], int(be.Uint16(ip[2:]))
	sum := 0
	for word := range slices.Chunk(ip[:ipSize], 2) {
		sum += int(be.Uint16(word))
	}
	switch {
	case be.Uint16(b[12:]) != 0x0800 || ip[0] != 0x45 || ip[9] != 17:
		return nil, fmt.Errorf("not UDP over IPv4 without options: %x", b[:ethSize+ipSize])
	case sum%0xffff != 0:
		return nil, fmt.Errorf("bad IPv4 checksum in %x", ip[:ipSize])
	case be.Uint16(ip[6:]) != 0x4000:
		return nil, fmt.Errorf("IPv4 flags and offset are %x, want DF alone", ip[6:8])
	case ip[8] == 0:
		return nil, errors.New("TTL is 0")
	case length < ipSize+udpSize+16 || len(b) != max(minFrame, ethSize+length):
		return nil, fmt.Errorf("IP length %d in a frame of %d bytes", length, len(b))
	case int(be.Uint16(udp[4:])) != length-ipSize:
		return nil, fmt.Errorf("UDP length %d with IP length %d", be.Uint16(udp[4:]), length)
	case be.Uint16(udp[2:]) != udpPort:
		return nil, fmt.Errorf("UDP port %d, want %d", be.Uint16(udp[2:]), udpPort)
	case be.Uint16(udp[6:]) != 0:
		return nil, fmt.Errorf("UDP checksum %x, want 0", udp[6:8])
	}
	return ip[:length], nil
}

// stripCRC checks the CRC-32C, which covers all from the source address on.
func stripCRC(ip []byte) ([]byte, error) {
	end := len(ip) - 4
	if got, want := be.Uint32(ip[end:]), crc32.Checksum(ip[12:end], crc32.MakeTable(crc32.Castagnoli)); got != want {
		return nil, fmt.Errorf("CRC-32C is %08x, want %08x", got, want)
	}
	return ip[ipSize+udpSize : end], nil
}

// decrypt opens AES-256-GCM. The addresses, UDP and TSS headers are the AAD.
func (p *packet) decrypt(ip []byte, keys map[keyID]key) ([]byte, error) {
	tss, sealed, err := tssHeader.decode(ip[ipSize+udpSize:])
	if err != nil {
		return nil, err
	}
	if tss["type"] != typeTSS || tss["sdi"] == 0 {
		return nil, fmt.Errorf("TSS header has type %d and SDI %d", tss["type"], tss["sdi"])
	}
	k, ok := keys[keyID{p.src, tss["an"]}]
	if !ok {
		return nil, fmt.Errorf("no key for %v with AN %d", p.src, tss["an"])
	}
	p.tss, p.keyHex = tss, k.hex
	subtle.XORBytes(p.nonce[:], be.AppendUint64(p.src.AsSlice(), tss["tsc"]), k.ivMask[:])
	return k.gcm.Open(nil, p.nonce[:], sealed, ip[12:len(ip)-len(sealed)])
}

// decodeTransport splits plaintext into PDS, SES and payload.
func (p *packet) decodeTransport(b []byte) (err error) {
	if len(b) < prologue.size {
		return errors.New("no PDS header")
	}
	kind := uint64(b[0] >> 3)
	pds, ok := pdsHeaders[kind]
	if !ok {
		return fmt.Errorf("PDS type %x has no part in a RUD write", kind)
	}
	if p.pds, b, err = pds.decode(b); err != nil {
		return err
	}
	switch next := p.pds["next_hdr"]; {
	case kind == typeRUD && next == nextStandard:
		ses := laterRequest
		if len(b) > 1 && b[1]&1 == 1 {
			ses = firstRequest
		}
		p.ses, p.payload, err = ses.decode(b)
		return err
	case (kind == typeACK || kind == typeACKCC) && next == nextResponse:
		if p.ses, b, err = response.decode(b); err != nil {
			return err
		}
	case kind == typeRUD, kind != typeControl && next != nextNone:
		return fmt.Errorf("%s with next_hdr %d", pds.name, next)
	}
	if len(b) > 0 {
		return fmt.Errorf("%d stray bytes end a %s", len(b), pds.name)
	}
	return nil
}
