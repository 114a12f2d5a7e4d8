package security

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/uetnic/uetnic/driver"
)

// scaled is the first, or under the build tag long the second.
func scaled[T any](usual, thorough T) T {
	if long {
		return thorough
	}
	return usual
}

// pattern returns n bytes that follow from n and id.
func pattern(n, id int) []byte {
	b := blank(n)
	_, _ = rand.NewChaCha8([32]byte{byte(n), byte(id), byte(id >> 8)}).Read(b) // it cannot fail
	return b
}

// blank returns memory that starts on a page. DMA times depend on that, and runs must repeat exactly.
func blank(n int) []byte {
	b := bytes.Repeat([]byte{untouched}, n+driver.PageSize)
	return b[-address(b)%driver.PageSize:][:n]
}

func address(b []byte) uint64 { return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(b)))) }

func isBlank(b []byte) bool { return bytes.Count(b, []byte{untouched}) == len(b) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func expectIs(t testing.TB, what string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("%s ended with %v, want %v", what, got, want)
	}
}
