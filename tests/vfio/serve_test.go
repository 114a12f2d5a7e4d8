//go:build vfio

package vfio_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/tests/vfio/guest"
)

func listen(t *testing.T) (*net.TCPListener, int) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	check(t, err)
	return listener, listener.Addr().(*net.TCPAddr).Port
}

// TestServeBootsAGuestForAHostProcess follows docs/testbed.md, in a guest of its own.
func TestServeBootsAGuestForAHostProcess(t *testing.T) {
	t.Setenv("UETNIC_RUN", filepath.Join(scratch, "run"))
	secret, image := filepath.Join(scratch, "perf.secret"), filepath.Join(scratch, "plain.cpio")
	_, err := command(uetnic, "secret", "new", secret)
	check(t, err)
	_, err = command(uetnic, "image", "--out", image, "--modules", modules, "--load", "virtio_pci", "--load", "virtio_net", "--file", secret)
	check(t, err)
	spare, port := listen(t)
	private, privatePort := listen(t)
	check(t, spare.Close())
	defer func() { check(t, private.Close()) }()

	ctx, cancel := context.WithTimeout(t.Context(), 3*patience)
	defer cancel()
	serve := exec.CommandContext(ctx, uetnic, "sim", "serve", "--loss", fmt.Sprint(loss), "--seed", fmt.Sprint(*seed),
		"--qemu", "--kernel", kernel, "--initrd", image, "--iommu-bits", "48", "--forward", fmt.Sprint(port))
	var console guest.Output
	serve.Stdout, serve.Stderr = &console, &console
	keys, err := serve.StdinPipe()
	check(t, err)
	check(t, serve.Start())
	ended := make(chan error, 1)
	go func() { ended <- serve.Wait() }()
	defer func() { t.Log(console.String()) }()
	const prompt = "/root# "
	shown := 0
	says := func(words string) bool { return strings.Contains(console.String()[shown:], words) }
	await := func(words string) {
		t.Helper()
		eventually(func() bool { return says(words) || says(prompt) || len(ended) > 0 })
		at := strings.Index(console.String()[shown:], words)
		if at < 0 {
			t.Fatalf("the console does not say %q", words)
		}
		shown += at + len(words)
	}
	enter := func(format string, args ...any) {
		t.Helper()
		await(prompt)
		_, err := fmt.Fprintf(keys, format+"\r", args...)
		check(t, err)
	}

	eventually(func() bool { return says("bound card 0000:01:00.0") || len(ended) > 0 })
	enter("net eth0 10.0.2.15/24")
	const perf = "perf read --size 20K --iters 20 --timeout 5m"
	enter("uetnic %s --device pci --interrupts --ip 10.0.0.1/24 --secret perf.secret --port %d; echo status=$?", perf, port)
	await("waiting for a client")
	sockets, err := os.ReadFile("/proc/net/tcp")
	check(t, err)
	if listening := fmt.Sprintf("0100007F:%04X 00000000:0000 0A", port); !strings.Contains(string(sockets), listening) {
		t.Errorf("port %d is not bound to 127.0.0.1 alone", port)
	}
	out, err := command(append(append([]string{uetnic}, strings.Fields(perf)...),
		"--json", "--device", "serve:1", "--ip", "10.0.0.2/24", "--secret", secret, "--port", fmt.Sprint(port), "127.0.0.1")...)
	check(t, err)
	parseReport(t, out, 20)
	await("status=0")

	// Unless QEMU restricts the guest, 10.0.2.2 is the host's loopback.
	enter("uetnic perf write --device pci --ip 10.0.0.1 --tss off --timeout 3s --port %d 10.0.2.2; echo status=$?", privatePort)
	await("status=1")
	check(t, private.SetDeadline(time.Now().Add(100*time.Millisecond)))
	if _, err := private.Accept(); !os.IsTimeout(err) {
		t.Errorf("the guest reached a port of the host that was not forwarded (%v)", err)
	}

	enter("poweroff")
	check(t, <-ended)
}
