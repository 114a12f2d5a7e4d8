package flash

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/firmware/flash/internal/usbfs"
)

func TestCablesAreListedAndNeverGuessed(t *testing.T) {
	was, root := usbRoot, t.TempDir()
	t.Cleanup(func() { usbRoot = was })
	usbRoot = usbfs.Root(root)
	plug := func(path, vendor, product, release, serial, text string) {
		writeFiles(t, filepath.Join(root, "sys/bus/usb/devices", path), map[string]string{
			"idVendor": vendor + "\n", "idProduct": product + "\n", "bcdDevice": release + "\n", "serial": serial + "\n", "product": text + "\n",
		})
	}
	_, err := FindCable("A1")
	wantWords(t, err, "no JTAG cable is plugged in")

	plug("1-1", "0403", "6011", "0800", "A1", "A-U50")
	if _, err := FindCable(""); !errors.Is(err, ErrChoose) {
		t.Errorf("the only cable, unnamed: %v", err)
	}
	plug("1-2.1", "0403", "6010", "0700", "twin", "")
	plug("1-2.2", "0403", "6010", "0700", "twin", "")
	plug("1-3", "0403", "6014", "0900", "", "evil\x1b[2J\n\u202ename")
	plug("1-4", "0403", "6014", "0900", "1-9", "")
	plug("1-5", "0403", "6014", "0900", "$(x)", "")
	plug("2-1", "0403", "6001", "0600", "UART", "")
	plug("2-2", "0403", "6010", "0500", "OLD", "")
	plug("2-3", "1234", "6010", "0700", "OTHER", "")
	plug("1-1:1.0", "0403", "6011", "0800", "INTERFACE", "")
	cables, err := Cables()
	want := []Cable{
		{"A1", "1-1", "A1", "FT4232H", "A-U50"}, {"1-2.1", "1-2.1", "twin", "FT2232H", ""}, {"1-2.2", "1-2.2", "twin", "FT2232H", ""},
		{"1-3", "1-3", "", "FT232H", "evil [2J  name"}, {"1-4", "1-4", "1-9", "FT232H", ""}, {"1-5", "1-5", "$(x)", "FT232H", ""},
	}
	if err != nil || !slices.Equal(cables, want) {
		t.Fatalf("got %q and %v, want %q", cables, err, want)
	}
	for name, path := range map[string]string{"A1": "1-1", "a1": "1-1", "1-1": "1-1", "1-2.2": "1-2.2", "1-3": "1-3"} {
		if c, err := FindCable(name); c.Path != path {
			t.Errorf("%q is %v, %v", name, c, err)
		}
	}
	for name, words := range map[string]string{"": "may be a serial adapter", " ": "may be a serial adapter", "twin": "one of 1-2.1", "UART": "no JTAG cable is called", "1-9": "no JTAG cable is called", "A": "A1 (FT4232H"} {
		_, err := FindCable(name)
		wantWords(t, err, words)
	}

	_, err = cables[0].Open()
	wantWords(t, err, "lacks a bulk endpoint")
	plug("1-1", "0403", "6011", "0800", "B2", "")
	_, err = cables[0].Open()
	wantWords(t, err, "A1 is no longer at 1-1")
}
