package wire_test

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"errors"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/wire"
)

var (
	testKey = wire.Key{AES: [32]byte{0: 0xaa, 31: 0xbb}, IVMask: [12]byte{0: 0xf0, 11: 0x0f}}
	testTSS = wire.TSSWithSSI{AN: 1, SDI: 0x42, Epoch: 3, Counter: 0x100}
)

func TestSealMatchesGCMByHand(t *testing.T) {
	gcm := must(cipher.NewGCM(must(aes.NewCipher(testKey.AES[:]))(t)))(t)
	tss := unhex("09 000042 0003 000000000100")
	iv := unhex("fa000001 0003 00000000010f")
	aad := slices.Concat(unhex("0a000001 0a000002 beef 12b9 0061 0000"), tss)
	want := encapsulate(t, gcm.Seal(tss, iv, writeInner, aad))

	sealed := must(writeFrame(t, path4).Seal(testTSS, testKey))(t)
	wantBytes(t, must(sealed.Marshal())(t), want)
}

func TestOpenRefusesAnyAuthenticatedBit(t *testing.T) {
	h := testTSS
	h.SP, h.SSI = true, 77
	good := must(must(writeFrame(t, path6).Seal(h, testKey))(t).Marshal())(t)
	const hopLimit, udpChecksum = 21, 60
	for bit := 8 * hopLimit; bit < 8*len(good); bit++ {
		b := bytes.Clone(good)
		b[bit/8] ^= 1 << (bit % 8)
		f, err := wire.Parse(b)
		if err == nil {
			_, err = f.Open(testKey)
		}
		if free := slices.Contains([]int{hopLimit, udpChecksum, udpChecksum + 1}, bit/8); (err == nil) != free {
			t.Errorf("bit %d of byte %d flipped: %v", bit%8, bit/8, err)
		}
	}
}

func TestOpenReadsATrimmedFrame(t *testing.T) {
	whole := writeFrame(t, path4)
	b := must(must(whole.Seal(testTSS, testKey))(t).Trim(36, wire.DSCPTrimmed))(t)
	f := must(must(wire.Parse(b))(t).Open(testKey))(t)
	wantEqual(t, []any{len(b), f.Trimmed, f.PDS, f.Payload}, []any{70, true, whole.PDS, writeInner[12:16]})
}

func TestWhatChangesADerivedKey(t *testing.T) {
	d := wire.Domain{Key: testKey.AES, RekeyMask: 0xff00, RekeyShift: 8, IVMask: testKey.IVMask}
	base := d.Derive(path4.Src, 0)
	if d.Derive(path4.Src, 0xff) != base {
		t.Error("counter bits outside the rekey mask changed the key")
	}
	for what, k := range map[string]wire.Key{
		"source": d.Derive(path4.Dst, 0), "epoch": d.Derive(path4.Src, 1<<48), "rekey bits": d.Derive(path4.Src, 0x100),
	} {
		if k.AES == base.AES || k.IVMask == base.IVMask {
			t.Errorf("other %s, same key or mask", what)
		}
	}
	if d.Mode = wire.KeyDirect; d.Derive(path4.Src, 1<<48) != testKey {
		t.Error("direct mode did not give the domain's own key")
	}
}

const testKeyLine = "10.0.0.1 1 aa000000000000000000000000000000000000000000000000000000000000bb f0000000000000000000000f"

func TestKeyLogText(t *testing.T) {
	want := wire.KeyLog{{Source: path4.Src, AN: 1, Key: testKey}}
	var text strings.Builder
	must(want.WriteTo(&text))(t)
	if text.String() != testKeyLine+"\n" {
		t.Errorf("wrote %q", text.String())
	}
	saved := "\ufeff# keys\r\n\r\n\t" + strings.ToUpper(testKeyLine) + " # card A\r\n"
	if got := must(wire.ReadKeyLog(strings.NewReader(saved)))(t); !slices.Equal(got, want) {
		t.Errorf("read %v, want %v", got, want)
	}
	for want, line := range map[string]string{
		"line 2: 5 words":     testKeyLine + " x",
		"line 2: the source":  "x" + testKeyLine,
		"line 2: the AN":      strings.Replace(testKeyLine, " 1 ", " 2 ", 1),
		"line 2: the key":     strings.Replace(testKeyLine, "aa", "", 1),
		"line 2: the IV mask": testKeyLine + "0",
	} {
		if _, err := wire.ReadKeyLog(strings.NewReader("\n" + line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestKeyLogFindsTheKeyThatFits(t *testing.T) {
	plain := writeFrame(t, path4)
	sealed := must(plain.Seal(testTSS, testKey))(t)
	log := wire.KeyLog{
		{Source: path4.Src, AN: 0, Key: testKey},
		{Source: netip.MustParseAddr("10.9.9.9"), AN: 1, Key: testKey},
	}
	if _, err := log.Open(sealed); err == nil || !strings.Contains(err.Error(), "no key for 10.0.0.1 with AN 1") {
		t.Errorf("without the key: %v", err)
	}
	log = append(log, wire.KeyLogEntry{Source: path4.Src, AN: 1})
	if _, err := log.Open(sealed); !errors.Is(err, wire.ErrICV) {
		t.Errorf("with a wrong key: %v", err)
	}
	log = slices.Insert(log, 0, wire.KeyLogEntry{Source: path4.Src, AN: 1, Key: testKey})
	wantBytes(t, must(log.Open(sealed))(t).Payload, plain.Payload)
}
