package wire

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/subtle"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// A Key seals the packets of one source.
type Key struct {
	AES    [32]byte
	IVMask [12]byte
}

// TSC joins the epoch and the counter.
func (h *TSSWithSSI) TSC() uint64 { return uint64(h.Epoch)<<48 | h.Counter }

// Seal returns f encrypted with AES-256-GCM under header h, whose Type it sets.
// The ICV takes the place of the CRC. The result shares its outer headers with f.
// The caller must never use one TSC twice with a key.
func (f *Frame) Seal(h TSSWithSSI, k Key) (*Frame, error) {
	if f.TSS != nil || f.Trimmed {
		return nil, errors.New("cannot seal a frame that is sealed or trimmed")
	}
	h.Type = TypeTSS
	sealed := *f
	sealed.TSS, sealed.CRC = &h, false
	// Room for the ICV makes the authenticated UDP length the final one.
	sealed.Payload = slices.Concat(f.Payload, make([]byte, ICVBytes))
	b, at, err := sealed.marshal()
	if err != nil {
		return nil, err
	}
	_, gcm := k.ciphers()
	sealed.Payload = gcm.Seal(nil, sealed.iv(k), b[at.inner:len(b)-ICVBytes], sealed.covered(b[:at.inner], at))
	sealed.PDS, sealed.SES, sealed.Extension = nil, nil, nil
	return &sealed, nil
}

// Open checks and decrypts a sealed frame. The result has neither TSS nor CRC,
// and shares its outer headers with f. A trimmed frame has lost its ICV, so
// Open decrypts what is left of it without any check.
func (f *Frame) Open(k Key) (*Frame, error) {
	if f.TSS == nil {
		return nil, errors.New("the frame is not sealed")
	}
	b, at, err := f.marshal()
	if err != nil {
		return nil, err
	}
	block, gcm := k.ciphers()
	text := b[at.inner:]
	if f.Trimmed {
		const firstBlock = 2 // GCM keeps block 1 for the tag
		cipher.NewCTR(block, binary.BigEndian.AppendUint32(f.iv(k), firstBlock)).XORKeyStream(text, text)
	} else if text, err = gcm.Open(nil, f.iv(k), text, f.covered(b[:at.inner], at)); err != nil {
		return nil, fmt.Errorf("%w: the frame from %v was altered, or sealed with another key", ErrICV, f.Source())
	}
	plain := *f
	plain.TSS, plain.reserved = nil, maps.Clone(f.reserved)
	r := reader{frame: &plain, rest: text}
	if err := r.inner(); err != nil {
		return nil, err
	}
	return &plain, nil
}

// iv is the source's identifier and the TSC, masked.
func (f *Frame) iv(k Key) []byte {
	var iv []byte
	switch {
	case f.TSS.SP:
		iv = binary.BigEndian.AppendUint32(iv, f.TSS.SSI)
	case f.IPv4 != nil:
		iv = append(iv, f.IPv4.Src[:]...)
	default: // IPv6 without an SSI, which is safe only with derived keys
		iv = binary.BigEndian.AppendUint32(iv, f.TSS.SDI)
	}
	iv = binary.BigEndian.AppendUint64(iv, f.TSS.TSC())
	subtle.XORBytes(iv, iv, k.IVMask[:])
	return iv
}

func (k Key) ciphers() (cipher.Block, cipher.AEAD) {
	block := newAES(k.AES)
	gcm, err := cipher.NewGCM(block)
	if err != nil {
		panic(err) // only if the program forbids GCM with its own nonces
	}
	return block, gcm
}

func newAES(key [32]byte) cipher.Block {
	block, err := aes.NewCipher(key[:])
	if err != nil {
		panic(err) // 32 bytes is a valid size
	}
	return block
}
