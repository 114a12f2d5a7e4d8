package abi_test

import (
	"bytes"
	"encoding/hex"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/internal/layout"
)

type codec interface {
	Put([]byte)
	Get([]byte)
}

func TestRecordsHaveTheirBytes(t *testing.T) {
	key, mask := [32]byte{0: 0xa0, 31: 0xbf}, [12]byte{0: 0xc0, 11: 0xcb}
	keyAndMask := "a0" + strings.Repeat("00", 30) + "bf c0" + strings.Repeat("00", 10) + "cb"
	for _, c := range []struct {
		record any
		bytes  string
	}{
		{&abi.Info{Magic: abi.Magic, Version: 1, CanTSS: true, CanAtomics: true, CanUUD: true, CanLoopback: true, CanRCCC: true,
			Width: 512, ClockMHz: 250, PDCs: 1, Trackers: 2, PDCWindow: 3,
			Keys: 4, Regions: 5, Endpoints: 6, WorkSlots: 7, Routes: 8, Destinations: 9, Domains: 10},
			"5545544e 01000000 92280000 0002 fa00 01000000 02000000 03000000 04000000 05000000 06000000 07000000 08000000 09000000 0a000000 0000000000000000"},
		{&abi.Status{Loading: true}, "02000000"},
		{&abi.Control{Reset: true}, "01000000"},
		{&abi.Command{Index: 0x1234, Table: abi.TableKey}, "3412 05 00"},
		{&abi.KeyMiss{Source: [4]byte{10, 0, 0, 2}, SDI: 0x123456, AN: 1, Epoch: 0x789a}, "0a000002 563412 01 9a78 0000"},
		{&abi.Watch{Destination: 0x8102, Domain: 0x83}, "0281 83 00"},
		{&abi.KeyUse{Left: 0x81020304}, "04030281"},
		{&abi.Settings{ReplayPeriod: 0x11, IgnoreTrimmed: true}, strings.Repeat("00", 19) + "31" + strings.Repeat("00", 104)},
		{&abi.Watched{Window: 0x810203, Stale: true}, "030281 01"},
		{&abi.Completion{Outcome: abi.OutcomeNoCredit}, "0000 0a" + strings.Repeat("00", 13)},
		{&abi.Doorbell{Posted: 0xbeef}, "efbe0000"},
		{&abi.Interrupt{Address: 0x8102030405060708, Data: 0x890a0b0c}, "0807060504030281 0c0b0a89"},
		{&abi.Arm{Armed: true}, "01000000"},
		{&abi.Arm{Now: true}, "02000000"},
		{&abi.RawPost{Unit: 0x8102, Length: 0x8304}, "0281 0483"},
		{&abi.RawCredit{Units: 0x8102}, "0281 0000"},
		{&abi.RawReport{Length: 9216, Refused: true, Phase: true}, "0024 02 80"},
		{&abi.RawQueue{Sends: 0x1040, SendReports: 0x2080, Receives: 0x30c0, ReceivedReports: 1 << 63, UnitsLog2: 12, Valid: true},
			"4010000000000000 8020000000000000 c030000000000000 0000000000000080 0c 01 0000"},
		{&abi.Credit{Events: 0x8102, Units: 0x8304}, "0281 0483"},
		{new(abi.DefaultSettings()), "00000200 000000000000 b912 00000000 08 08 2e 07 10 20 0040 157c4a7fb979379e " +
			"00320000 f4010000 08070000 9c180000 84030000 0c00 1000 80700000 a4000000" + strings.Repeat("00", 16) + "ac070100" +
			"01 00 5802 f4010000 f4010000 d00700 02 fa00 b004 371a0000 00180000 b8000000 33010000 8a310000"},
		{&abi.Settings{Enable: true, Protection: abi.ProtectNone, MAC: [6]byte{2, 3, 4, 5, 6, 7}, IPv6: true,
			VLAN: 0xabc, Priority: 5, IP: [16]byte{0xfd, 15: 1}, ResponseWindow: 0x818283, RCCC: true, Spraying: abi.SprayNone, CreditRate: 0x89abc},
			"01 02 00 01 020304050607 0000 bc0a 0500" + strings.Repeat("00", 48) + "fd000000 00000000 00000000 00000001 83828100" +
				"02 02 0000" + strings.Repeat("00", 32) + "bc9a0800"},
		{&abi.Endpoint{Ring: 0x1040, Slots: 0x2080, Completions: 1<<63 | 0x30c0, JobID: 0x123456, Domain: 7, Initiator: 0x89abcdef,
			FirstSlot: 0x0102, DepthLog2: 9, Valid: true, Service: true, EventsLog2: 10, UnitsLog2: 12, Events: 1<<63 | 0x4040, Payloads: 1<<62 | 0x5080},
			"4010000000000000 8020000000000000 c030000000000080 563412 07 efcdab89 0201 09 05 0a 0c 0000 4040000000000080 8050000000000040"},
		{&abi.Route{IP: [16]byte{10, 0, 0, 2}, MAC: [6]byte{2, 3, 4, 5, 6, 7}, PID: 0xabc, Endpoint: 0x0102, Destination: 0x0304,
			Valid: true, Mode: abi.ModeRUDI, Absolute: true},
			"0a000002 000000000000000000000000 020304050607 bc0a 0201 0403 01 06 0000"},
		{&abi.Destination{Window: 0x010203, ByteTime: 0x040506, Burst: 0x070809}, "03020100 06050400 09080700"},
		{&abi.Region{Address: 0x0102030405060708, Length: 0x111213141516, Key: 0x212223242526, Endpoint: 0x3132, RemoteWrite: true},
			"0807060504030201 1615141312110000 2625242322210000 3231 01 00 00000000"},
		{&abi.Region{Valid: true, RemoteRead: true, Optimized: true, Restart: true}, strings.Repeat("00", 26) + "2a 01 00000000"},
		{&abi.Region{Idempotent: true, UseOnce: true}, strings.Repeat("00", 26) + "14 00 00000000"},
		{&abi.Domain{Key: key, IVMask: mask, SDI: 0x123456, Valid: true, Epoch: 0x789a, FirstNonce: 0x818283848586, SSI: [4]byte{1, 2, 3, 4}, Limit: 0x91929394},
			keyAndMask + "563412 02 9a78 868584838281 01020304 94939291"},
		{&abi.Key{Key: key, IVMask: mask, SDI: 0x123456, AN: 1, Epoch: 0x789a, Domain: 5, Source: [4]byte{10, 0, 0, 2}},
			keyAndMask + "563412 01 9a78 05 00 0a000002"},
		{&abi.Work{Op: abi.OpWrite, Inline: true, Route: 0x0102, Length: 0x83040506, Address: 0x9112131415161718,
			RemoteOffset: 0xa122232425262728, RemoteKey: 0xb132333435363738},
			"01 01 0201 06050483 1817161514131291 28272625242322a1 38373635343332b1" + strings.Repeat("00", 32)},
		{&abi.Work{Op: abi.OpNone, HasData: true, Form: abi.FormSmall, HeaderData: 0xc142434445464748, RequestLength: 0xd1525354},
			"10 0a" + strings.Repeat("00", 30) + "48474645444342c1 545352d1" + strings.Repeat("00", 20)},
		{&abi.Event{Source: [16]byte{0xfd, 15: 1}, MatchBits: 0x8102030405060708, HeaderData: 0x9112131415161718, BufferOffset: 0xa122232425262728,
			Initiator: 0xb1323334, RequestLength: 0xc1424344, PSN: 0xd1525354, Gap: -2, PDC: 0xe162, Life: 0xf172, MessageID: 0x8182,
			Payload: 0x2018, Kind: abi.EventProgress, Opcode: 0x29, First: true, HasData: true, Deferred: true, Phase: true},
			"fd000000 00000000 00000000 00000001 0807060504030281 1817161514131291 28272625242322a1 " +
				"343332b1 444342c1 545352d1 feff 62e1 72f1 8281 18a0 69 85"},
		{&abi.Event{Kind: abi.EventPlaced, Last: true, Datagram: true}, strings.Repeat("00", 60) + "0040 80 02"},
		{&abi.Completion{Outcome: abi.OutcomeDeferred, Value: 0x8102030405060788}, "0000 09 00 8807060504030281 00000000"},
		{&abi.Completion{Slot: 0x8102, Outcome: abi.OutcomeNoPDC, Code: 0x9c, Phase: true}, "0281 07 9c 00000000 00000000000000 80"},
	} {
		want, err := hex.DecodeString(strings.ReplaceAll(c.bytes, " ", ""))
		if err != nil {
			t.Fatal(err)
		}
		got := bytes.Repeat([]byte{0xff}, layout.OfValue(c.record).Bytes)
		if err := layout.Encode(got, c.record); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%T is %x, %v; want %x", c.record, got, err, want)
		}
		fast, generated := c.record.(codec)
		if !generated {
			continue
		}
		got, back := bytes.Repeat([]byte{0xff}, len(want)), reflect.New(reflect.TypeOf(fast).Elem()).Interface().(codec)
		allocations := testing.AllocsPerRun(10, func() {
			fast.Put(got)
			back.Get(want)
		})
		if !bytes.Equal(got, want) || !reflect.DeepEqual(back, fast) || allocations > 0 {
			t.Errorf("%T: Put gave %x and Get %+v, with %v allocations", fast, got, back, allocations)
		}
	}
}

func TestKeySet(t *testing.T) {
	// With 2,048 keys a set's number has 9 bits, so bit i of the joined fields lands on bit i mod 9.
	for _, c := range []struct {
		key       abi.Key
		keys, set int
	}{
		{abi.Key{Source: [4]byte{0, 0, 0, 5}}, 2048, 5},
		{abi.Key{Source: [4]byte{0, 0, 2, 1}}, 2048, 128 | 1},       // the third byte counts from the top
		{abi.Key{Source: [4]byte{0, 2, 0, 0}}, 2048, 0b0_1010_1010}, // row n of Pascal's triangle has n there
		{abi.Key{Source: [4]byte{10, 0, 0, 2}}, 2048, 10<<1 | 2},
		{abi.Key{Epoch: 1}, 2048, 1 << 5},      // bit 32
		{abi.Key{Epoch: 0x8000}, 2048, 1 << 2}, // bit 47
		{abi.Key{AN: 1}, 2048, 1 << 3},         // bit 48
		{abi.Key{SDI: 1}, 2048, 1 << 4},        // bit 49
		{abi.Key{SDI: 0x800000}, 2048, 1},      // bit 72
		{abi.Key{Key: [32]byte{1}, Domain: 1, Valid: true}, 2048, 0},
		{abi.Key{SDI: 3, AN: 1}, 8, 1}, // the parity
		{abi.Key{SDI: 3}, 8, 0},
		{abi.Key{Source: [4]byte{0, 0, 0x7f, 0xff}}, 65536, 0x3f80 ^ 0xff},
		{abi.Key{SDI: 1}, 4, 0},
	} {
		if got := c.key.Set(c.keys); got != 4*c.set {
			t.Errorf("%+v among %d keys: entry %d, want %d", c.key, c.keys, got, 4*c.set)
		}
	}
}

func TestBlocksOfRegistersDoNotOverlap(t *testing.T) {
	end := 0
	for _, block := range [][2]int{
		{abi.InfoOffset, layout.Of[abi.Info]().Bytes}, {abi.StatusOffset, layout.Of[abi.Status]().Bytes},
		{abi.ControlOffset, layout.Of[abi.Control]().Bytes}, {abi.CommandOffset, layout.Of[abi.Command]().Bytes},
		{abi.RawPostOffset, layout.Of[abi.RawPost]().Bytes}, {abi.RawCreditOffset, layout.Of[abi.RawCredit]().Bytes},
		{abi.InterruptOffset, layout.Of[abi.Interrupt]().Bytes}, {abi.ArmOffset, layout.Of[abi.Arm]().Bytes},
		{abi.KeyMissOffset, layout.Of[abi.KeyMiss]().Bytes}, {abi.WatchOffset, layout.Of[abi.Watch]().Bytes},
		{abi.WatchedOffset, layout.Of[abi.Watched]().Bytes}, {abi.KeyUseOffset, layout.Of[abi.KeyUse]().Bytes},
		{abi.TraceOffset, layout.Of[abi.Trace]().Bytes}, {abi.ClockOffset, layout.Of[abi.Clock]().Bytes},
		{abi.SettingsOffset, layout.Of[abi.Settings]().Bytes},
		{abi.EntryOffset, abi.EntryBytes}, {abi.StagesOffset, layout.Of[abi.StageTrace]().Bytes * len(abi.Stages())},
		{abi.CountersOffset, 8 * len(abi.Counters())}, {abi.DoorbellsOffset, abi.DoorbellPageBytes},
	} {
		if block[0] < end {
			t.Errorf("the block at %#x starts before %#x, where the last ends", block[0], end)
		}
		end = block[0] + block[1]
	}
}

func TestCountersHaveDistinctNamesAndDocs(t *testing.T) {
	seen, plain := map[string]bool{}, regexp.MustCompile(`^[a-z][a-z_]*$`)
	for _, c := range abi.Counters() {
		if seen[c.Name] || !plain.MatchString(c.Name) || !strings.HasSuffix(c.Doc, ".") {
			t.Errorf("bad or repeated counter %q", c)
		}
		seen[c.Name] = true
	}
}
