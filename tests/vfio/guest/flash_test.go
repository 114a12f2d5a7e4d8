//go:build vfio

package guest

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/driver/vfio"
	"github.com/uetnic/uetnic/firmware/flash"
	"github.com/uetnic/uetnic/internal/jtagtest"
)

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s has not come after %v", what, patience)
		}
	}
}

// serialPort returns the folder of the USB device that is the kernel's serial port, if there is one.
func serialPort() string {
	ports, _ := filepath.Glob("/sys/bus/usb/devices/*-*/*:1.0/ttyUSB*")
	if len(ports) == 0 {
		return ""
	}
	return filepath.Dir(filepath.Dir(ports[0]))
}

// QEMU's adapter is an FT232B, with no JTAG engine, so this shows the calls of usbfs and no more.
func TestFlashBorrowsAUSBInterface(t *testing.T) {
	await(t, "the serial port", func() bool { return serialPort() != "" })
	dir := serialPort()
	serial, err := os.ReadFile(filepath.Join(dir, "serial"))
	check(t, err)
	if cables, err := flash.Cables(); err != nil || len(cables) != 0 {
		t.Errorf("a serial adapter is listed: %v, %v", cables, err)
	}
	cable := flash.Cable{Name: "adapter", Path: filepath.Base(dir), Serial: strings.TrimSpace(string(serial))}
	usb, err := cable.Open()
	check(t, err)
	if serialPort() != "" || usb.PacketSize() != 64 {
		t.Errorf("the kernel's serial port is %q, and packets have %d bytes", serialPort(), usb.PacketSize())
	}
	if _, err := cable.Open(); !errors.Is(err, unix.EBUSY) || !strings.Contains(err.Error(), "another program has it") {
		t.Errorf("a second claim: %v", err)
	}

	const setLatency = 9
	check(t, usb.Control(setLatency, 7, patience))
	sent, packet := fill(make([]byte, 300), 1), make([]byte, usb.PacketSize())
	check(t, posted(usb.Write(sent, patience)))
	var got []byte
	for len(got) < len(sent) {
		n, err := usb.Read(packet, patience)
		check(t, err)
		got = append(got, packet[2:n]...)
	}
	if !bytes.Equal(got, sent) {
		t.Errorf("sent % x and got % x", sent, got)
	}
	if _, err := usb.Read(packet, 100*time.Millisecond); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("reading from a silent device: %v", err)
	}
	if _, err := flash.Scan(usb, flash.Options{}); !errors.Is(err, unix.EPIPE) {
		t.Errorf("asking it for a JTAG engine: %v", err)
	}
	check(t, usb.Close())
	if serialPort() != dir {
		t.Error("the kernel did not get its serial port back")
	}
}

// The cable and the FPGA are models. The card's owner, its removal and its return are the kernel's.
func TestFlashTakesOnlyAFreeCardOffTheBus(t *testing.T) {
	const ku3p = 0x04a63093
	fpga := jtagtest.NewFPGA(ku3p, 6)
	design, err := flash.Parse(jtagtest.Design(ku3p, 1, 100))
	check(t, err)
	load := func() (flash.Result, error) {
		return flash.Load(t.Context(), jtagtest.NewCable(&fpga.TAP), design, flash.Options{Card: addresses[0], Hz: 100_000})
	}
	for _, address := range addresses {
		bus, err := vfio.Open(address, vfio.Config{})
		check(t, err)
		if _, err := load(); !errors.Is(err, flash.ErrInUse) || fpga.Programs != 0 {
			t.Errorf("while %s is open: %v", address, err)
		}
		check(t, bus.Close())
	}

	fpga.OnProgram = func() {
		if cards, err := vfio.List(); err != nil || len(cards) != 1 || cards[0].Address != addresses[1] {
			t.Errorf("at JPROGRAM the bus has %v, %v", cards, err)
		}
	}
	if r, err := load(); err != nil || fpga.Programs != 1 || r.NeedsReboot || !slices.Equal(r.Removed, addresses[:1]) {
		t.Errorf("got %+v and %v", r, err)
	}
	check(t, os.WriteFile("/sys/bus/pci/rescan", []byte("1\n"), 0))
	await(t, "the card", func() bool { return boundTo(addresses[0]) == "vfio-pci" }) // init binds it
	for _, address := range addresses {
		openAndClose(t, address)
	}
}
