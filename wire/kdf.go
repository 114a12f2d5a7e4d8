package wire

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/subtle"
	"encoding/binary"
	"net/netip"
	"slices"
)

// KeyMode says how the members of a secure domain come by their keys.
type KeyMode uint8

// The key modes.
const (
	KeyCluster      KeyMode = iota // a key for each sender and epoch
	KeyClientServer                // a key for each client and epoch, used both ways
	KeyDirect                      // all seal with the domain key itself
)

// A Domain holds what the members of a secure domain share.
type Domain struct {
	Key  [32]byte
	Mode KeyMode

	// In cluster mode the key changes with (TSC & RekeyMask) >> RekeyShift.
	RekeyMask  uint64
	RekeyShift uint8

	IVMask [12]byte // direct mode only; the others derive it
}

// Derive returns the key for packets with the given TSC, by NIST SP 800-108 in
// counter mode over AES-256-CMAC. The address is the sender's, or in
// client-server mode the client's. Pass an SSI as the IPv4 address with the same bytes.
func (d Domain) Derive(source netip.Addr, tsc uint64) Key {
	label, rekey := "U1", uint32(tsc&d.RekeyMask>>d.RekeyShift)
	switch d.Mode {
	case KeyDirect:
		return Key{AES: d.Key, IVMask: d.IVMask}
	case KeyClientServer:
		label, rekey = "U2", 0
	}
	var k Key
	input := slices.Concat([]byte{0}, []byte(label), []byte{0}) // the first byte counts blocks
	if source.Is6() {
		input = append(input, 0, 0, 0, 0)
	}
	input = binary.BigEndian.AppendUint16(input, uint16(tsc>>48))
	input = binary.BigEndian.AppendUint32(input, rekey)
	input = append(input, source.AsSlice()...)
	input = binary.BigEndian.AppendUint16(input, uint16(8*(len(k.AES)+len(k.IVMask))))

	block := newAES(d.Key)
	for _, part := range [][]byte{k.AES[:aes.BlockSize], k.AES[aes.BlockSize:], k.IVMask[:]} {
		input[0]++
		copy(part, cmac(block, input))
	}
	return k
}

// cmac is the MAC of NIST SP 800-38B.
func cmac(block cipher.Block, message []byte) []byte {
	subkey, sum := make([]byte, aes.BlockSize), make([]byte, aes.BlockSize)
	block.Encrypt(subkey, subkey)
	double(subkey)
	for ; len(message) > aes.BlockSize; message = message[aes.BlockSize:] {
		subtle.XORBytes(sum, sum, message)
		block.Encrypt(sum, sum)
	}
	subtle.XORBytes(sum, sum, message)
	if len(message) < aes.BlockSize {
		sum[len(message)] ^= 0x80
		double(subkey)
	}
	subtle.XORBytes(sum, sum, subkey)
	block.Encrypt(sum, sum)
	return sum
}

// double multiplies a block by x in GF(2^128), without branching on it.
func double(b []byte) {
	hi, lo := binary.BigEndian.Uint64(b), binary.BigEndian.Uint64(b[8:])
	binary.BigEndian.PutUint64(b, hi<<1|lo>>63)
	binary.BigEndian.PutUint64(b[8:], lo<<1^0x87*(hi>>63))
}
