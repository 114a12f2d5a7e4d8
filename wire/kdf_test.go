package wire

import (
	"encoding/hex"
	"net/netip"
	"testing"
)

// The cases are the AES-256 examples of NIST SP 800-38B.
func TestCMAC(t *testing.T) {
	key, _ := hex.DecodeString("603deb1015ca71be2b73aef0857d77811f352c073b6108d72d9810a30914dff4")
	message, _ := hex.DecodeString("6bc1bee22e409f96e93d7e117393172aae2d8a571e03ac9c9eb76fac45af8e51" +
		"30c81c46a35ce411e5fbc1191a0a52eff69f2445df4f9b17ad2b417be66c3710")
	for length, want := range map[int]string{
		0:  "028962f61b7bf89efc6b551f4667d983",
		16: "28a7023f452e8f82bd4bf28d8c37c35c",
		40: "aaf3d8f1de5640c232f5b169b9c911e6",
		64: "e1992190549f6ed5696a2c056c315410",
	} {
		if got := hex.EncodeToString(cmac(newAES([32]byte(key)), message[:length])); got != want {
			t.Errorf("%d bytes: got %s, want %s", length, got, want)
		}
	}
}

func TestDeriveFeedsCMACTheRightBytes(t *testing.T) {
	d := Domain{Key: [32]byte{1, 2, 3}, RekeyMask: 0xff_0000, RekeyShift: 16}
	const tsc = 0x0102_0000_00ab_cdef
	for _, tc := range []struct {
		mode          KeyMode
		source, input string
	}{
		{KeyCluster, "10.0.0.1", "553100" + "0102" + "000000ab" + "0a000001" + "0160"},
		{KeyClientServer, "fd00::1", "553200" + "00000000" + "0102" + "00000000" + "fd000000000000000000000000000001" + "0160"},
	} {
		input, _ := hex.DecodeString(tc.input)
		var stream []byte
		for i := range byte(3) {
			stream = append(stream, cmac(newAES(d.Key), append([]byte{i + 1}, input...))...)
		}
		d.Mode = tc.mode
		if got, want := d.Derive(netip.MustParseAddr(tc.source), tsc), (Key{[32]byte(stream), [12]byte(stream[32:])}); got != want {
			t.Errorf("%s: got %x, want %x", tc.source, got, want)
		}
	}
}
