//go:build vfio

// Package vfio_test boots the image in QEMU, once, and drives two Verilated cards through the guest's real vfio-pci.
package vfio_test

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/rpc"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/internal/qemu"
	"github.com/uetnic/uetnic/internal/serve"
	"github.com/uetnic/uetnic/tests/vfio/guest"
)

var seed = flag.Uint64("seed", uint64(rand.Uint32()), "seed the link's faults")

const (
	// patience bounds each wait. It suits a machine with far more work than cores.
	patience = 5 * time.Minute
	loss     = 0.03
	// guestTests is where the image holds package guest's test binary.
	guestTests  = "/bin/guest.test"
	guestSecret = "/root/perf.secret"
)

// What TestMain makes.
var (
	scratch, uetnic string // a folder, and the program in it
	kernel, modules string
	machine         *qemu.Machine
	agent           *rpc.Client
)

func TestMain(m *testing.M) {
	flag.Parse()
	fmt.Println("seed", *seed)
	if err := bootAndRun(m); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func bootAndRun(m *testing.M) (err error) {
	if scratch, err = os.MkdirTemp("", "uetnic-vfio"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	image, err := makeImage()
	if err != nil {
		return err
	}
	rack, err := serve.New(context.Background(), serve.Config{Cards: 2, Seed: *seed, Faults: fabric.Faults{Loss: loss}, Progress: os.Stdout})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rack.Close()) }()
	rack.Start()

	// QEMU then crashes at once, and not by chance, if it uses memory that it has freed.
	if err := os.Setenv("MALLOC_PERTURB_", "165"); err != nil {
		return err
	}
	loop := filepath.Join(scratch, "usb.fifo")
	if err := syscall.Mkfifo(loop, 0o600); err != nil {
		return err
	}
	machine, err = qemu.Start(rack, qemu.Config{
		Kernel: kernel, Initrd: image, Append: guest.Mark, Cards: 2, IOMMUBits: 39, USBSerial: loop, Log: logrus.StandardLogger(),
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, machine.Close()) }()
	if err := awaitGuest(); err != nil {
		return err
	}
	m.Run()
	return nil
}

// makeImage builds uetnic, and has it pack itself with the guest's tests.
func makeImage() (string, error) {
	root, err := command("../../scripts/tool", "kernel")
	if err != nil {
		return "", err
	}
	kernels, _ := filepath.Glob(filepath.Join(root, "boot/vmlinuz-*"))
	if len(kernels) != 1 {
		return "", fmt.Errorf("%s must hold one kernel, and holds %d", root, len(kernels))
	}
	kernel, modules = kernels[0], filepath.Join(root, "lib/modules", strings.TrimPrefix(filepath.Base(kernels[0]), "vmlinuz-"))
	uetnic = filepath.Join(scratch, "uetnic")
	tests, script, image := filepath.Join(scratch, "guest.test"), filepath.Join(scratch, "start.sh"), filepath.Join(scratch, "test.cpio")
	if err := os.WriteFile(script, []byte("uetnic secret new "+guestSecret+"\n"+guestTests+" -agent\n"), 0o600); err != nil {
		return "", err
	}
	for _, args := range [][]string{
		{"go", "build", "-o", uetnic, "../../cmd/uetnic"},
		{"go", "test", "-c", "-tags", "vfio", "-o", tests, "./guest"},
		{uetnic, "image", "--out", image, "--modules", modules, "--load", "xhci_pci", "--load", "ftdi_sio", "--file", tests + ":" + guestTests, "--run", script},
	} {
		if _, err := command(args...); err != nil {
			return "", err
		}
	}
	return image, nil
}

func command(args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", strings.Join(args, " "), err)
	}
	return strings.TrimSpace(string(out)), nil
}

// awaitGuest shows the console from now on, and returns once the agent listens and init has bound the cards.
func awaitGuest() error {
	ready := make(chan struct{})
	go func() {
		for lines := bufio.NewScanner(machine.Console()); lines.Scan(); {
			fmt.Println("console:", lines.Text())
			if strings.Contains(lines.Text(), guest.Ready) {
				close(ready)
			}
		}
	}()
	if !machine.Plug(context.Background()) {
		return errors.New("the cards could not be plugged in")
	}
	select {
	case <-ready:
	case <-machine.Done():
		return errors.New("the guest ended before its agent started")
	case <-time.After(patience):
		return errors.New("the guest's agent did not start")
	}
	agent = rpc.NewClient(machine.Serial())
	if !eventually(func() bool { return bound(0) && bound(1) }) {
		return errors.New("init did not bind the cards")
	}
	return nil
}

func bound(card int) bool {
	var text []byte
	return call("Read", sysfs(card, "uevent"), &text) == nil && strings.Contains(string(text), "DRIVER=vfio-pci")
}

func sysfs(card int, file string) string {
	return "/sys/bus/pci/devices/" + qemu.Address(card) + "/" + file
}

func eventually(done func() bool) bool {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if done() {
			return true
		}
		select {
		case <-machine.Done():
			return false
		default:
		}
	}
	return false
}
