package cosim

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/uetnic/uetnic/fabric"
	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/sim"
	"github.com/uetnic/uetnic/wire"
)

var edgeSizes = []int{0, 1, 63, 64, 65, 4095, 4096, 4097}

// moveFiles writes each size in turn to the very end of a region, where an overrun meets the guard.
func moveFiles(t *testing.T, cfg sim.Config, sizes ...int) {
	largest := sizes[len(sizes)-1]
	r := newRig(t, cfg, largest)
	for _, size := range sizes {
		for range max(1, min(8, 64*kib/max(1, size))) { // so that small ones meet faults too
			copy(r.memory[guard:guard+largest], bytes.Repeat([]byte{untapped}, largest))
			copy(r.want, r.memory[:guard+largest])
			r.post(random(size), largest-size)
			must(t, r.await())
			r.checkMemory()
		}
	}
	must(t, r.Sim.Sleep(20*us))
	r.checkMemory()
	if (cfg.Faults.Loss > 0) && r.Link.Counts().DataLost == 0 {
		t.Error("the link lost nothing")
	}
}

func TestFilesSurviveEveryFault(t *testing.T) {
	t.Parallel()
	moveFiles(t, sim.Config{Faults: everyFault}, append(edgeSizes, scaled(1, 4)*mib)...)
}

func TestFilesSurviveAHostileShell(t *testing.T) {
	for name, protection := range map[string]uet.Protection{"TSS": uet.TSS, "CRC": uet.CRC} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			faults := everyFault
			faults.Trim = 0.05
			moveFiles(t, sim.Config{Faults: faults, Hostile: true, Protection: protection}, append(edgeSizes, scaled(256, 512)*kib)...)
		})
	}
}

func TestNarrowCoreWithSmallTables(t *testing.T) {
	t.Parallel()
	moveFiles(t, sim.Config{Core: narrowCore(), Faults: everyFault, Hostile: true}, append(edgeSizes, scaled(96, 256)*kib)...)
}

// Many writes at once, on several PDCs, of which some are refused.
func TestMixedWritesEachEndOnceAndRightly(t *testing.T) {
	t.Parallel()
	const most, room = 400, 12 * kib
	faults := everyFault
	faults.Trim = 0.05
	r := newRig(t, sim.Config{Faults: faults, Hostile: true}, most*room)
	writes := min(most, r.a.Depth()*4/5)
	peers := []*uet.Peer{r.a.Peer}
	for range 4 {
		peer, err := r.a.Connect(r.b.Address())
		must(t, err)
		peers = append(peers, peer)
	}
	source, rng := random(mib), rand.New(rand.NewPCG(seed, 0))
	from, err := r.a.Register(source, uet.Source)
	must(t, err)
	refused := map[uint64]bool{}
	for i := range writes {
		w := uet.Write{To: peers[i%len(peers)], From: from, Key: r.region.Key(), Context: uint64(i), Offset: uint64(i*room + rng.IntN(64)),
			Data: source[rng.IntN(mib-room):][:rng.IntN(1+[]int{64, 300, room - 64}[rng.IntN(3)])]}
		if refused[w.Context] = rng.IntN(10) == 0; refused[w.Context] {
			w.Key ^= 1 << 40
		} else {
			copy(r.want[guard+w.Offset:], w.Data)
		}
		_, err := r.a.Write(w)
		must(t, err)
	}
	for range writes {
		var done [1]uet.Completion
		_, err := r.a.Wait(done[:], 5000*us)
		must(t, err)
		bad, open := refused[done[0].Context]
		if !open || bad != errors.Is(done[0].Err, uet.ErrRefused) || !bad && done[0].Err != nil {
			t.Fatalf("write %d (open: %t, to be refused: %t) ended with %v", done[0].Context, open, bad, done[0].Err)
		}
		delete(refused, done[0].Context)
	}
	r.checkMemory()
}

func TestRefusedWritesChangeNothing(t *testing.T) {
	t.Parallel()
	const size = 16 * kib
	r := newRig(t, sim.Config{Faults: fabric.Faults{Loss: 0.2}}, size)
	gone, err := r.b.Register(r.memory, uet.RemoteWrite)
	must(t, err)
	goneKey, key := gone.Key(), r.region.Key()
	must(t, gone.Deregister())
	for _, c := range []struct {
		key    uet.Key
		offset uint64
		length int
		want   wire.ReturnCode
	}{
		{key ^ 1<<47, 0, 8, wire.RCBadMKey},
		{goneKey, 0, 8, wire.RCBadMKey},
		{key, size, 1, wire.RCBadAddr},
		{key, 1, size, wire.RCBadAddr}, // only the last byte is outside, and none may land
		{key, 1 << 32, 8, wire.RCBadAddr},
		{key, 1<<48 - 9, 8, wire.RCBadAddr},
	} {
		r.postTo(random(c.length), c.key, c.offset)
		var failure *uet.OpError
		if err := r.await(); !errors.As(err, &failure) || failure.ReturnCode != c.want {
			t.Errorf("%+v ended with %v", c, err)
		}
		r.checkMemory()
	}
	r.post(random(size), 0)
	must(t, r.await())
	r.checkMemory()
}

func TestUnreadableDataFailsItsWriteAndNeverLands(t *testing.T) {
	t.Parallel()
	r := newRig(t, sim.Config{}, 12*kib)
	data := random(12 * kib)
	middle := uint64(uintptr(unsafe.Pointer(&data[6*kib])))
	r.A.Bus.FailRead = func(address uint64, length int) bool { return middle-address < uint64(length) }
	r.post(data, 0)
	if err := r.await(); !errors.Is(err, uet.ErrDMA) || r.count(r.A, "dma_read_errors") != 1 {
		t.Errorf("got %v with %d errors counted, want ErrDMA and 1", err, r.count(r.A, "dma_read_errors"))
	}
	copy(r.want[guard+4*kib:], bytes.Repeat([]byte{untapped}, 4*kib))
	r.checkMemory()
}
