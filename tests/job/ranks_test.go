package job

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/uetnic/uetnic/host/job"
	"github.com/uetnic/uetnic/host/link"
	"github.com/uetnic/uetnic/host/stripe"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/fep"
)

const (
	packetLimit = 128
	mtu         = 1024
)

// play is a rank's life. It returns what the rank has to say.
func play(role string) string {
	ctx := context.Background()
	cfg := job.Config{NoFEPs: role == "steps", PacketLimit: packetLimit, Silence: patience, WaitTimeout: patience}
	var err error
	if role == "route" {
		if cfg.FEPFile, err = behindGateways(); err != nil {
			return err.Error()
		}
	}
	j, err := job.Join(ctx, cfg)
	if err != nil {
		return err.Error()
	}
	result := "verified"
	switch role {
	case "steps":
		result, err = gatherSteps(ctx, j)
	case "rotate":
		err = rotate(ctx, j)
	case "cut":
		err = outlive(ctx, j)
	case "sleep":
		err = sleep(ctx, j)
	case "route":
		err = route(ctx, j)
	}
	if err != nil {
		_ = j.Abort(err)
	}
	if err := cmp.Or(err, j.Close(ctx)); err != nil {
		return err.Error()
	}
	return result
}

// mark and await pass news between processes, past the job.
func mark(name string) error { return os.WriteFile(filepath.Join(os.TempDir(), name), nil, 0o600) }

func await(j *job.Job, pattern string, count int) error {
	for end := time.Now().Add(patience); j.Err() == nil && time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
		if found, _ := filepath.Glob(filepath.Join(os.TempDir(), pattern)); len(found) >= count {
			return nil
		}
	}
	return cmp.Or(j.Err(), fmt.Errorf("%s did not come", pattern))
}

// gatherSteps lasts until both steps run.
func gatherSteps(ctx context.Context, j *job.Job) (string, error) {
	step := os.Getenv("SLURM_STEP_ID")
	steps, err := j.AllGather(ctx, []byte(step))
	return fmt.Sprintf("%s", steps), cmp.Or(err, mark("step"+step), await(j, "step*", 2))
}

func pattern(rank, size int) []byte {
	b := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(rank)}).Read(b)
	return b
}

// ring has each rank write to the next in rounds, with no call of the control channel between them, and checks every byte.
func ring(ctx context.Context, g *job.Group, rounds, size int) (*stripe.Group, error) {
	s, err := g.Open(ctx, uet.EndpointConfig{Depth: 64}, stripe.Config{})
	if err != nil {
		return nil, err
	}
	out, in := pattern(g.Rank(), rounds*size), make([]byte, rounds*size)
	region, err := s.Register(in, uet.RemoteWrite)
	if err != nil {
		return nil, err
	}
	own, _ := region.Key().MarshalBinary()
	keys, err := g.AllGather(ctx, own)
	if err != nil {
		return nil, err
	}
	w := stripe.Write{To: (g.Rank() + 1) % g.Size(), Flags: stripe.Notify}
	err = w.Key.UnmarshalBinary(keys[w.To])
	done, seen := make([]stripe.Completion, 1), map[stripe.Kind]int{}
	for round := 0; round < rounds && err == nil; round++ {
		w.Data, w.Offset = out[round*size:][:size], uint64(round*size)
		for _, err = s.Write(w); err == nil && min(seen[stripe.KindWrite], seen[stripe.KindNotice]) <= round; seen[done[0].Kind]++ {
			_, err = s.Wait(done, patience)
			err = cmp.Or(err, done[0].Err)
		}
	}
	if err == nil && !bytes.Equal(in, pattern((g.Rank()+g.Size()-1)%g.Size(), len(in))) {
		err = errors.New("the data differs")
	}
	return s, err
}

// rotate sends two and a half keys' worth of packets on each plane.
func rotate(ctx context.Context, j *job.Job) error {
	s, err := ring(ctx, j.Group, 10, packetLimit/2*mtu)
	if err != nil {
		return err
	}
	for plane, card := range s.Cards() {
		missed, err := card.Counter("rx_key_miss")
		if stats, generation := s.Stats(), card.Domain().Generation(); err != nil || generation < 2 || missed+stats.Losses+stats.Resent > 0 || stats.Bytes[plane] < packetLimit*mtu {
			return fmt.Errorf("plane %d is in generation %d, after %d key misses and %+v: %w", plane, generation, missed, stats, err)
		}
	}
	return nil
}

// sleep has ranks 0 and 1 wear out two keys on plain endpoints, while rank 2 does not poll. Then that opens its card too.
func sleep(ctx context.Context, j *job.Job) error {
	pair, err := j.Split(ctx, []int{0, 0, -1}[j.Rank()], 0)
	if err == nil && pair != nil {
		err = wearOut(ctx, j, pair)
	} else if err == nil {
		err = await(j, "held", 1)
		time.Sleep(time.Second)
		err = cmp.Or(err, mark("awake"))
	}
	if err := cmp.Or(err, j.Barrier(ctx)); err != nil {
		return err
	}
	s, err := ring(ctx, j.Group, 1, mtu)
	if err == nil && s.Cards()[0].Domain().Generation() < 2 {
		return errors.New("the keys were not rotated twice")
	}
	return err
}

func wearOut(ctx context.Context, j *job.Job, pair *job.Group) error {
	planes, err := pair.Connect(ctx, uet.EndpointConfig{Depth: 64})
	if err != nil {
		return err
	}
	e, data := planes[0].Endpoint, pattern(0, packetLimit/8*mtu)
	region, err := e.Register(data, uet.RemoteWrite)
	if err != nil {
		return err
	}
	keys, err := pair.AllGather(ctx, fmt.Appendf(nil, "%d", region.Key()))
	if err != nil || pair.Rank() == 1 {
		return err
	}
	w, done := uet.Write{To: planes[0].Peers[1], Data: data}, make([]uet.Completion, 1)
	_, err = fmt.Sscan(string(keys[1]), &w.Key)
	for d := e.Domain(); err == nil && d.Generation() < 2; {
		if _, err = e.Write(w); err == nil {
			_, err = e.Wait(done, patience)
		}
		left, leftErr := d.PacketsLeft()
		if d.Generation() == 1 && left <= packetLimit/2+8 { // a few packets may leave before Poll looks
			err = cmp.Or(err, mark("held"))
		}
		err = cmp.Or(err, done[0].Err, leftErr, j.Poll())
	}
	if _, statErr := os.Stat(filepath.Join(os.TempDir(), "awake")); err == nil && statErr != nil {
		return errors.New("it reached generation 2 while rank 2 slept")
	}
	return err
}

// behindGateways writes a FEP file in which each card is alone in its subnet, and has the next card of its plane for a gateway.
func behindGateways() (string, error) {
	f, err := fep.Load(os.Getenv)
	if err != nil {
		return "", err
	}
	routed := f
	routed.FEPs = nil
	for _, plane := range f.Planes() {
		on := f.OnPlane(plane)
		for i, p := range on {
			p.IP, p.Gateway = netip.PrefixFrom(p.IP.Addr(), 32), on[(i+1)%len(on)].IP.Addr()
			routed.FEPs = append(routed.FEPs, p)
		}
	}
	text, err := routed.Marshal()
	path := filepath.Join(os.TempDir(), "feps"+strconv.Itoa(os.Getpid()))
	return path, cmp.Or(err, os.WriteFile(path, text, 0o600))
}

// route checks the next hops. Then rank 2 is killed while the others wait on their cards.
func route(ctx context.Context, j *job.Job) error {
	planes, err := j.Connect(ctx, uet.EndpointConfig{Depth: 64})
	for i, p := range planes {
		gateway := link.DefaultMAC(j.Members()[(j.Rank()+1)%3].Addresses[i])
		if got := p.Peers[(j.Rank()+2)%3].Address(); got.MAC != gateway {
			return fmt.Errorf("the peer %v lacks the gateway's MAC address, %x", got, gateway)
		}
	}
	if err != nil {
		return err
	}
	s, err := j.Open(ctx, uet.EndpointConfig{Depth: 64}, stripe.Config{})
	if err != nil {
		return err
	}
	if j.Rank() == 2 {
		return cmp.Or(await(j, "waiting*", 2), syscall.Kill(os.Getpid(), syscall.SIGKILL))
	}
	if err = mark(fmt.Sprint("waiting", j.Rank())); err == nil {
		_, err = s.Wait(make([]stripe.Completion, 1), patience)
	}
	return err
}
