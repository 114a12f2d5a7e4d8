package security

import (
	"bufio"
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/perf"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
)

func newSecretFile(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "secret")
	must(t, uet.CreateSecret(path))
	return path
}

func readSecret(t *testing.T, path string) uet.Secret {
	t.Helper()
	secret, err := uet.ReadSecret(path)
	must(t, err)
	return secret
}

func TestTwoRunsOfAJobRepeatNoKeyAndNonce(t *testing.T) {
	path, both := newSecretFile(t), newAudit()
	rotations := []int{scaled(4, 100), 4}
	for i, least := range rotations {
		t.Run(fmt.Sprint("run ", i+1), func(t *testing.T) {
			b := newBench(t, sim.Config{Secret: readSecret(t, path), Faults: lossy})
			b.audit = both
			b.measure(perf.Config{Size: 256 * kib, Iters: least + 1, Rotate: 20 * us})
			b.expectRotations(least)
			b.resendChangedPayload()
			for _, restart := range []func() error{
				func() error { return b.Restart(0) },
				func() error { return errors.Join(b.Rotate(), b.Restart(1)) },
				b.Reopen,
			} {
				b.interrupt(restart)
			}
			b.useTwoDomains(readSecret(t, path))
		})
	}
	t.Logf("%d frames under %d keys", len(both.nonces), both.keysUsed())
	if least := 2 * (rotations[0] + rotations[1] + 2*5); both.keysUsed() < least {
		t.Errorf("want at least %d keys", least)
	}
}

// resendChangedPayload has one packet leave twice, with other bytes. Under one nonce, that would give the key away.
func (b *bench) resendChangedPayload() {
	s := b.newStream(b.pair(uet.EndpointConfig{}), 4*kib)
	var first []byte
	b.A.Out.Filter = func(f *fabric.Frame) fabric.Verdict {
		if len(f.Bytes) < 4*kib {
			return fabric.Verdict{}
		}
		first, b.A.Out.Filter = bytes.Clone(f.Bytes), nil
		copy(s.latest, pattern(4*kib, 0))
		return fabric.Verdict{Drop: true}
	}
	s.write(4 * kib)
	if _, plain := b.read(first); len(plain.Payload) != 4*kib || bytes.Equal(plain.Payload, s.mem) {
		b.Error("the resend did not differ from the first copy")
	}
}

// interrupt calls restart while two endpoints on each card are in the middle of their transfers.
func (b *bench) interrupt(restart func() error) {
	b.closeEnds()
	there, back := b.pair(uet.EndpointConfig{}), b.pair(uet.EndpointConfig{})
	streams := []*stream{b.newStream(there, mib), b.newStream([2]*end{back[1], back[0]}, mib)}
	for _, s := range streams {
		s.post(mib)
	}
	b.pass(8 * us)
	for _, s := range streams {
		if isBlank(s.mem) || len(s.ends[0].done) > 0 {
			b.Error("a transfer has not begun, or has ended")
		}
	}
	must(b, restart())
	b.closeEnds()
}

func (b *bench) closeEnds() {
	for _, e := range b.ends {
		must(b, e.Close())
	}
	b.ends = nil
}

// useTwoDomains has the cards send in two domains at once, whose keys come from the same secret and addresses.
func (b *bench) useTwoDomains(secret uet.Secret) {
	agreement, err := secret.Offer(b.A.IP, b.B.IP)
	must(b, err)
	key, err := agreement.Key(agreement.Offer())
	must(b, err)
	first, second := b.newExchange(b.pair(uet.EndpointConfig{}), 1), b.newExchange(b.join(2, key), 2)
	first.start()
	second.run()
	first.finish()
}

// secretVariable names the secret file to a process that TestKilledProcessesRepeatNoKeyAndNonce starts.
const secretVariable = "UETNIC_TEST_SECRET_FILE"

func TestKilledProcessesRepeatNoKeyAndNonce(t *testing.T) {
	if path := os.Getenv(secretVariable); path != "" {
		sendUntilKilled(t, path)
		return
	}
	path, all := newSecretFile(t), newAudit()
	for _, frames := range []int{40, 1, 100} {
		log, capture := killAfter(t, path, frames)
		all.add(t, log, capture)
	}
	// The second process may die before its card B has answered.
	if t.Logf("%d frames under %d keys", len(all.nonces), all.keysUsed()); all.keysUsed() < 5 {
		t.Error("want each card of each process to have sealed with a key of its own")
	}
}

// sendUntilKilled writes a line to standard output for each key and frame.
func sendUntilKilled(t *testing.T, path string) {
	key, err := readSecret(t, path).StandingKey()
	must(t, err)
	b := newBench(t, sim.Config{})
	b.cfg.KeyLog = os.Stdout
	b.Sim.Tap(func(_ time.Duration, frame []byte) { fmt.Printf("frame %x\n", frame) })
	b.reopen(0, key, nil)
	b.reopen(1, key, nil)
	b.tellEpochs()
	s := b.newStream(b.pair(uet.EndpointConfig{}), mib)
	for range 16 {
		s.write(mib)
	}
}

// killAfter starts a process that sends, kills it once it has sent so many frames, and returns all that it told.
func killAfter(t *testing.T, path string, frames int) (log string, capture []record) {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 15*time.Minute) // it may have to build the core
	defer cancel()
	cmd := exec.CommandContext(ctx, self, "-test.run=^"+t.Name()+"$")
	cmd.Env, cmd.Stderr = append(os.Environ(), secretVariable+"="+path), os.Stderr
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	for lines := bufio.NewReader(out); ; {
		line, err := lines.ReadString('\n')
		if errors.Is(err, io.EOF) {
			break // and forget a line that was cut short
		}
		must(t, err)
		digits, isFrame := strings.CutPrefix(line, "frame ")
		if !isFrame {
			log += line
			continue
		}
		frame, err := hex.DecodeString(strings.TrimSpace(digits))
		must(t, err)
		if capture = append(capture, record{bytes: frame}); len(capture) == frames {
			must(t, cmd.Process.Signal(syscall.SIGKILL))
		}
	}
	err = cmd.Wait()
	if status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != syscall.SIGKILL || len(capture) < frames {
		t.Fatalf("the process ended with %v after %d frames, and said:\n%s", err, len(capture), log)
	}
	return log, capture
}
