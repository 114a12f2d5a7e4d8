package tss

import (
	"encoding/hex"
	"fmt"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
)

func unhex(t *testing.T, s string) []byte {
	t.Helper()
	b, err := hex.DecodeString(s)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestCipher(t *testing.T) {
	for _, width := range []int{128, 512} {
		t.Run(fmt.Sprint(width), func(t *testing.T) { testCipher(t, width) })
	}
}

// testCipher runs the bare cipher, with room for the AAD of IPv6.
func testCipher(t *testing.T, width int) {
	const keys, aadBytes = 4, 56
	names := map[direction]string{sealing: "seal", opening: "open"}
	directions := []direction{sealing, opening}
	b := hdltest.New(t, func(top *hdl.Module) {
		for _, d := range directions {
			name := names[d]
			jobs := hdl.InputStream(top, name+"_request", job{Index: arch.Index(keys), Length: hdl.Bits(arch.LengthBits),
				AADLength: hdl.Bits(hdl.CountBits(aadBytes)), AAD: hdl.Bits(8 * aadBytes), IV: hdl.Bits(ivBits), Key: hdl.Bits(keyBits)})
			beats := hdl.InputStream(top, name+"_beat", arch.Params{Width: width}.BeatShape())
			m := top.Child(name+"er", name, "One direction.")
			jobs = jobs.Into(m, "job")
			out := gcm(m, d, keys, hdl.Carry(jobs, task[hdl.Bit]{Meta: hdl.False, Job: jobs.Data}), beats.Into(m, "beat"))
			hdl.OutputFlow(top, name+"_text", out.beats.OutOf(m, "text"))
			outputTags(top, name, out.tags.OutOf(m, "tag"))
		}
	})
	for _, d := range directions {
		p := newPort(t, b, names[d], width)
		// Each packet follows its key at once, and takes over the place of the last one's.
		send := func(key, iv, aad, in, out, tag []byte) {
			if d == opening {
				in, out = out, in
			}
			p.requests.Send(values{"derive": true, "keyed": true, "index": 1, "key": key, "iv": p.random(12)})
			p.send(values{"keyed": true, "index": 1, "key": key, "iv": iv, "length": len(in), "aad_length": len(aad),
				"aad": append(aad[:len(aad):len(aad)], p.random(aadBytes-len(aad))...)}, in, out, tag)
		}

		// Test cases 13 to 16 of McGrew and Viega, "The Galois/Counter Mode of Operation".
		key, iv := unhex(t, "feffe9928665731c6d6a8f9467308308feffe9928665731c6d6a8f9467308308"), unhex(t, "cafebabefacedbaddecaf888")
		plain := unhex(t, "d9313225f88406e5a55909c5aff5269a86a7a9531534f7da2e4c303d8a318a72"+
			"1c3c0c95956809532fcf0e2449a6b525b16aedf5aa0de657ba637b391aafd255")
		text := unhex(t, "522dc1f099567d07f47f37a32a84427d643a8cdcbfe5c0c97598a2bd2555d1aa"+
			"8cb08e48590dbb3da7b08b1056828838c5f61e6393ba7a0abcc9f662898015ad")
		zeros := make([]byte, 32)
		send(zeros, zeros[:12], nil, nil, nil, unhex(t, "530f8afbc74536b9a963b4f1c4cb738b"))
		send(zeros, zeros[:12], nil, zeros[:16], unhex(t, "cea7403d4d606b6e074ec5d3baf39d18"), unhex(t, "d0d1c8a799996bf0265b98b5d48ab919"))
		send(key, iv, nil, plain, text, unhex(t, "b094dac5d93471bdec1a502270e3cc6c"))
		send(key, iv, unhex(t, "feedfacedeadbeeffeedfacedeadbeefabaddad2"), plain[:60], text[:60], unhex(t, "76fc6ece0f4e1768cddf8853bb2d551b"))
		p.check()

		for n := range aadBytes + 1 {
			key, iv, aad, plain := p.random(32), p.random(12), p.random(n), p.random(p.Rand.IntN(width/2))
			text, tag := reference(t, key, iv, aad, plain)
			send(key, iv, aad, plain, text, tag)
		}
		p.check()
	}
}
