package flagged

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestSevenBitsGoInEachByte(t *testing.T) {
	got := Encode(make([]byte, 16), []byte{0xff, 0x01, 0, 0, 0, 0, 0x80, 0x05})
	want := []byte{0xff, 0x83, 0x80, 0x80, 0x80, 0x80, 0x80, 0xc0, 0x85, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80}
	if !bytes.Equal(got, want) {
		t.Errorf("got % x, want % x", got, want)
	}
}

// One buffer takes messages of any length. Their bytes land one by one in any order.
func TestAMessageArrivesWithItsLastByteAndNoSooner(t *testing.T) {
	const seed, size = 1, 128
	source := rand.NewChaCha8([32]byte{seed})
	random, buf := rand.New(source), make([]byte, size)
	for use := range 2000 {
		want := make([]byte, 1+random.IntN(Room(size)))
		_, _ = source.Read(want)
		coded := Encode(make([]byte, size), want)
		for landed, at := range random.Perm(len(coded)) {
			if Arrived(buf[:len(coded)]) == len(coded) {
				t.Fatalf("seed %d: message %d seems whole after %d of %d bytes", seed, use, landed, len(coded))
			}
			buf[at] = coded[at]
		}
		got := make([]byte, len(want))
		whole := Arrived(buf) == len(coded)
		if Take(got, buf); !whole || !bytes.Equal(got, want) {
			t.Fatalf("seed %d: message %d is % x, want % x; whole is %v", seed, use, got, want, whole)
		}
	}
}
