package publish

import (
	"math"
	"net/netip"
	"path/filepath"
	"testing"

	"github.com/uetnic/uetnic/internal/monitor"
)

// registers are at the offsets of the register reference.
type registers struct {
	words  map[uint32]uint32
	onRead func(offset uint32)
}

func (r *registers) LinkUp() bool { return true }

func (r *registers) Read32(offset uint32) uint32 {
	defer r.onRead(offset)
	return r.words[offset]
}

func enabledCard() *registers {
	return &registers{onRead: func(uint32) {}, words: map[uint32]uint32{
		0x00: 0x4e544555, 0x04: 1, 0x0c: 250<<16 | 512, 0x80: 1,
		0x100: 3<<16 | 1<<8 | 1, 0x104: 0x0c0b0a02, 0x108: 4793<<16 | 0x0e0d, 0x10c: 7, 0x140: 0x010200c0, 0x154: 2,
		0x400: 5, 0x408: 6, 0x40c: 1,
	}}
}

func TestItShowsTheSettingsButNeverReadsTheSeed(t *testing.T) {
	card := enabledCard()
	card.onRead = func(offset uint32) {
		if offset == 0x118 || offset == 0x11c || offset >= 0x200 && offset < 0x400 {
			t.Errorf("it read %#x", offset)
		}
	}
	s, err := read(card)
	want := monitor.Settings{IP: netip.MustParseAddr("192.0.2.1"), MAC: "02:0a:0b:0c:0d:0e", UDPPort: 4793, VLAN: 7, MTU: 8192, Protection: "tss", RCCC: true}
	if err != nil || *s.Settings != want || s.Info.Width != 512 || s.Counters["tx_frames"] != 5 || s.Counters["tx_no_key"] != 1<<32+6 {
		t.Errorf("got %+v with %+v: %v", s, s.Settings, err)
	}
}

func TestAnUnknownMapIsReadNoFurtherThanInfo(t *testing.T) {
	card := enabledCard()
	card.words[4] = 2
	card.onRead = func(offset uint32) {
		if offset >= 64 {
			t.Errorf("it read %#x", offset)
		}
	}
	if s, err := read(card); err != nil || s.Info.ABIVersion != 2 {
		t.Errorf("got %+v: %v", s, err)
	}
}

func TestACarryOrALossInMidReadingGivesNoWrongCount(t *testing.T) {
	card := enabledCard()
	card.words[0x400] = math.MaxUint32
	card.onRead = func(offset uint32) {
		if offset == 0x400 {
			card.words[0x400], card.words[0x404] = 2, 1
		}
	}
	if s, err := read(card); err != nil || s.Counters["tx_frames"] != 1<<32+2 {
		t.Errorf("across a carry it read %#x: %v", s.Counters["tx_frames"], err)
	}
	card.onRead = func(offset uint32) {
		if offset == 0x400 {
			card.words[0] = math.MaxUint32
		}
	}
	if _, err := read(card); err == nil {
		t.Error("a lost card was read")
	}
}

func TestAResetInMidReadingStartsAnEpoch(t *testing.T) {
	var p Publisher
	card, path, passes := enabledCard(), filepath.Join(t.TempDir(), "run", "m"), 0
	card.onRead = func(offset uint32) {
		if offset != 0x400 {
			return
		}
		if passes++; passes == 2 {
			p.BeginReset()
			card.words[0x80] = 0
			p.EndReset()
		}
	}
	p.Start(path, card, false)
	defer p.Stop()
	before, err1 := monitor.Fetch(t.Context(), path)
	after, err2 := monitor.Fetch(t.Context(), path)
	if err1 != nil || err2 != nil || before.Epoch == after.Epoch || after.Ready || after.Counters["tx_frames"] != 0 {
		t.Errorf("got %+v (%v), then %+v (%v)", before, err1, after, err2)
	}
}
