package fi

import (
	"bytes"
	"errors"
	"net/netip"
	"testing"
)

func TestOfferGivesWhatWasAskedAndNoOtherPrimaryCapability(t *testing.T) {
	const always = MultiRecv | Fence | LocalComm | RemoteComm
	const keys = MRProvKey | MRAllocated
	for name, c := range map[string]struct {
		hints Terms
		caps  uint64
		mode  int
	}{
		"tagged":          {Terms{Caps: Tagged | DirectedRecv, MRMode: keys}, Tagged | DirectedRecv | Send | Recv, 0},
		"only sending":    {Terms{Caps: Msg | Send}, Msg | Send, 0},
		"only reading":    {Terms{Caps: RMA | Read, MRMode: keys | 1<<4}, RMA | Read, keys},
		"atomics":         {Terms{Caps: Atomic, MRMode: keys}, Atomic | Read | Write | RemoteRead | RemoteWrite, keys},
		"any, own keys":   {Terms{}, Msg | Tagged | Send | Recv | DirectedRecv | Source, 0},
		"any, basic mode": {Terms{Caps: Source, MRMode: MRBasic}, Msg | Tagged | Send | Recv | Source, MRBasic},
	} {
		got, err := Offer(c.hints)
		if err != nil || got.Caps != c.caps|always || got.MRMode != c.mode || got.Order != OrderSends {
			t.Errorf("%s: got %+v and %v, want the capabilities %#x and the mode %#x", name, got, err, c.caps|always, c.mode)
		}
		if again, err := Offer(got); again != got {
			t.Errorf("%s: its own offer %+v gives %+v and %v", name, got, again, err)
		}
	}
}

func TestOfferRefusesWhatDoesNotWork(t *testing.T) {
	for _, hints := range []Terms{
		{Caps: RMA}, {Caps: Atomic, MRMode: MRProvKey}, {Caps: RMA, MRMode: MRBasic}, {Caps: Msg | 1<<47},
		{Order: 1 << 7}, {TxFlags: MatchComplete}, {RxFlags: Peek}, {TxSize: 1<<20 + 1},
	} {
		if got, err := Offer(hints); !errors.Is(err, ENODATA) {
			t.Errorf("%+v gives %+v and %v", hints, got, err)
		}
	}
}

const sample = "UE\x01\x00" + "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\xff\xff\x0a\x00\x00\x07" + "\x01\x02" + "\xff\xff" + "\x00\x00\x00\x03" + "\x00\x00\x00\x04"

func TestAnAddressHasTheDocumentedLayout(t *testing.T) {
	want := Address{IP: netip.MustParseAddr("10.0.0.7"), PID: 0x102, MemoryPID: NoMemory, Rank: 3, Plane: 4}
	if got, err := ParseAddress([]byte(sample)); got != want || string(want.Bytes()) != sample {
		t.Errorf("got %v, %v and %q", got, err, want.Bytes())
	}
	for _, at := range []int{0, 2, 3, 4, 20, 22} {
		damaged := []byte(sample)
		if damaged[at] ^= 0xff; at == 22 {
			damaged[at] = 0x10
		}
		if got, err := ParseAddress(damaged); !errors.Is(err, EINVAL) {
			t.Errorf("with byte %d damaged it gives %v and %v", at, got, err)
		}
	}
}

func FuzzParseAddress(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte(sample[:5]))
	f.Fuzz(func(t *testing.T, b []byte) {
		if a, err := ParseAddress(b); err == nil && !bytes.Equal(a.Bytes(), b) {
			t.Errorf("%q reads as %v, which is %q", b, a, a.Bytes())
		}
	})
}
