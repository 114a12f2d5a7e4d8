package security

import (
	"bytes"
	"crypto/aes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/hw/abi"
	"github.com/uetnic/uetnic/sim"
)

// fragments returns every 4 bytes in a row, forward and backward, of the logged keys, their masks and their hash keys.
func (b *bench) fragments() (all [][]byte) {
	for _, k := range readKeys(b, b.log.String()) {
		block, err := aes.NewCipher(k.key)
		must(b, err)
		hashKey := make([]byte, aes.BlockSize)
		block.Encrypt(hashKey, hashKey)
		for _, secret := range [][]byte{k.key, k.mask, hashKey} {
			for ; len(secret) >= 4; secret = secret[1:] {
				all = append(all, secret[:4], []byte{secret[3], secret[2], secret[1], secret[0]})
			}
		}
	}
	return all
}

// registers reads a range of card A's, many at a time.
func (b *bench) registers(from, to uint32) []byte {
	const readers = 64
	words := make([]byte, to-from)
	var tasks []func() error
	for i := range uint32(readers) {
		tasks = append(tasks, func() error {
			for at := 4 * i; at < to-from; at += 4 * readers {
				binary.LittleEndian.PutUint32(words[at:], b.A.Bus.Read32(from+at))
			}
			return nil
		})
	}
	must(b, b.Sim.Run(tasks...))
	return words
}

func TestNoKeyShows(t *testing.T) {
	b, key := newBench(t, sim.Config{Timing: impatient}), fixedKey(1)
	shown := map[string][]byte{}
	show := func(where string, data []byte) { shown[where] = append(shown[where], data...) }
	b.reopen(0, key, &stagingBus{Bus: b.A.Bus, staged: func(table abi.Table, _ []byte) {
		if table == abi.TableDomain || table == abi.TableKey {
			show("the registers while a key is staged", b.registers(0, abi.CountersOffset))
		}
	}})
	b.reopen(1, key, nil)

	x := b.newExchange(b.pair(uet.EndpointConfig{}), 0)
	for _, n := range b.nodes {
		n.Bus.OnWrite = func(addr uint64, length int, _ time.Duration) {
			if !x.holds(addr) { // the exchange checks that byte for byte
				show("host memory", unsafe.Slice((*byte)(unsafe.Add(nil, addr)), length))
			}
		}
	}
	must(t, b.Rotate())
	x.run()
	show("text", b.complaints(x, key))

	for domain := range b.A.Info().Domains {
		b.A.Bus.Write32(abi.WatchOffset, domain<<16)
		show("the registers of each domain", b.registers(abi.WatchedOffset, abi.KeyUseOffset+4))
	}
	// Only doorbells follow the first one's page.
	show("the registers", b.registers(0, abi.DoorbellsOffset+abi.DoorbellPageBytes*scaled(1, b.A.Info().Endpoints+1)))
	expect(t, "the first register", string(shown["the registers"][:4]), "UETN")
	for _, f := range b.frames {
		show("the headers on the wire", f.bytes[:textAt])
	}

	expect(t, "places searched", len(shown), 6)
	for _, f := range b.fragments() {
		for where, data := range shown {
			if bytes.Contains(data, f) {
				t.Errorf("%x shows in %s", f, where)
			}
		}
		for _, format := range []string{"%x", "%X", "% x", "%d", "%#v"} {
			if text := strings.Trim(strings.TrimPrefix(fmt.Sprintf(format, f), "[]byte"), "[]{}"); bytes.Contains(shown["text"], []byte(text)) {
				t.Errorf("%s shows in an error, an alarm or a printed value", text)
			}
		}
	}
}

// complaints has card A raise every kind of alarm and fail in ways that involve keys. It prints those, and what holds the keys.
func (b *bench) complaints(x *exchange, key uet.DomainKey) (text []byte) {
	b.newStream(x.ends, 0)
	genuine := b.lastFrom(1) // its ACK
	for i := range 1000 {
		b.inject(1, flipped(genuine, 8*len(genuine)-1), time.Duration(i)*us/50)
	}
	b.inject(1, flipped(genuine, 8*sourceIPAt+24), us)
	b.pass(25 * us)

	spent, err := b.A.Join(uet.DomainConfig{Key: fixedKey(2), SDI: 2, PacketLimit: 1})
	must(b, err)
	e := b.open(0, uet.EndpointConfig{Domain: spent})
	e.peer, err = e.Connect(x.ends[1].Address())
	must(b, err)
	b.posted(e.NoOp(uet.NoOp{To: e.peer}))
	_, twice := b.A.Join(uet.DomainConfig{Key: key})
	values := []any{key, spent, *spent, b.A.Card, *b.A.Card, *e.Endpoint, *e.peer}
	for _, err := range []error{b.take(e, 1)[0].Err, twice, spent.Switch(), spent.Close(), spent.SetPeerEpoch(b.A.IP, 9)} {
		if values = append(values, err, errors.Unwrap(err)); err == nil {
			b.Error("a call that should fail did not")
		}
	}
	for kind := uet.AlarmKeyWorn; kind <= uet.AlarmKeyMiss; kind++ {
		i := slices.IndexFunc(b.alarms[0], func(a uet.Alarm) bool { return a.Kind == kind })
		if i < 0 {
			b.Fatalf("no alarm %q among %v", kind, b.alarms[0])
		}
		values = append(values, b.alarms[0][i])
	}
	for _, v := range values {
		text = fmt.Appendf(text, "%[1]v %+[1]v %#[1]v %[1]x\n", v)
	}
	return text
}
