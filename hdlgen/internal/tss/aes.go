package tss

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

const (
	blockBytes = 16
	blockBits  = 8 * blockBytes
	keyBits    = 256
	ivBits     = 96
	rounds     = 14
	// groupLanes is the most lanes in one module, once they differ in every byte.
	groupLanes = 4
	// keystreamCycles is the latency of keystream.
	keystreamCycles = 1 + rounds
)

// A run is consecutive counter blocks, one for each lane.
type run struct {
	Counter hdl.UInt `doc:"Of lane 0."`
	IV      hdl.UInt
}

// keystream encrypts each run with AES-256. A key must be announced no later than its first run, and hold until its last.
func keystream(parent *hdl.Module, lanes int, key hdl.Flow[hdl.UInt], runs hdl.Flow[run]) hdl.UInt {
	m := parent.Child("aes", "aes", "AES-256 in counter mode: a round in each cycle, and a lane for each 128 bits. "+
		"A new key is expanded as it travels beside its first blocks, so changing keys costs no time.")
	key, runs = key.Into(m, "key"), runs.Into(m, "run")
	whiten := m.Func("whiten", "A counter block plus the first round key.", func(f *hdl.Module) hdl.UInt {
		iv, counter := hdl.Arg(f, "iv", runs.Data.IV), hdl.Arg(f, "counter", runs.Data.Counter)
		return hdl.Cat(counter.Extend(32).SwapBytes(), iv).Xor(hdl.Arg(f, "round_key", hdl.Bits(blockBits)))
	})
	hdl.Require(runs.Data.Counter.Width() <= 8*ownBytes(1).count, "a counter of %d bits makes the lanes differ in more bytes", runs.Data.Counter.Width())
	blocks := make([]hdl.UInt, lanes)
	for i := range blocks {
		blocks[i] = whiten.Call(runs.Data.IV, runs.Data.Counter.Plus(i), key.Data.Low(blockBits))
		if i > 0 {
			blocks[i] = ownBytes(1).of(blocks[i])
		}
	}
	state := hdl.NewFlow(runs.Valid, hdl.Join(blocks)).Stage(m, "whitened")
	keys := key.Stage(m, "first_keys")
	for n := 1; n <= rounds; n++ {
		if lanes == 1 && n < rounds {
			state, keys = tableRound(m, n, state, keys)
		} else {
			state, keys = round(m, n, state, keys)
		}
	}
	return hdl.Out(m, "keystream", state.Data)
}

// A span is a run of the bytes of a block.
type span struct{ first, count int }

func (s span) of(block hdl.UInt) hdl.UInt { return block.Field(8*s.first, 8*s.count) }

func (s span) has(octet int) bool { return s.first <= octet && octet < s.first+s.count }

// ownBytes is where the lanes differ as they enter round n: at first in the counter's low bytes, then in the two columns that those
// reach, and then everywhere. A round's state is lane 0's block and then these bytes of each other lane, which so shares the S-boxes of the rest.
func ownBytes(n int) span {
	switch n {
	case 1:
		return span{14, 2}
	case 2:
		return span{0, 8}
	}
	return span{0, blockBytes}
}

// lanesOf is the 16 bytes of each lane, from the state that enters round n.
func lanesOf(n int, state hdl.UInt) [][]hdl.UInt {
	own, octets := ownBytes(n), state.Split(8)
	lanes := [][]hdl.UInt{octets[:blockBytes]}
	for some := range slices.Chunk(octets[blockBytes:], own.count) {
		lane := slices.Clone(lanes[0])
		copy(lane[own.first:], some)
		lanes = append(lanes, lane)
	}
	return lanes
}

// round is round n of AES-256, from 1 on. It takes round keys n-1 and n, and gives n and n+1.
func round(parent *hdl.Module, n int, state, keys hdl.Flow[hdl.UInt]) (nextState, nextKeys hdl.Flow[hdl.UInt]) {
	kind, doc := "aes_even_round", "An even round of AES-256 on every lane, and the next step of the key schedule."
	switch {
	case n == rounds:
		kind, doc = "aes_last_round", "The last round of AES-256 on every lane."
	case n <= 2 && state.Data.Width() > blockBits:
		kind, doc = fmt.Sprint("aes_round", n), "An early round of AES-256, and the next step of the key schedule. The lanes' counter blocks "+
			"still agree in many bytes, so the state is lane 0's block and then only the bytes in which each other lane may differ."
	case n%2 == 1:
		kind, doc = "aes_odd_round", "An odd round of AES-256 on every lane, and the next step of the key schedule."
	}
	m := parent.Child(fmt.Sprint("round", n), kind, doc)
	sbox := hdl.NewROM(m, "sbox", 8, sboxTable())
	state = state.Into(m, "state")
	if n == rounds {
		keys.Data = hdl.In(m, "key", keys.Data.From(blockBits))
		return encrypt(m, sbox, n, state, keys.Data), hdl.Flow[hdl.UInt]{}
	}
	keys = keysInto(m, keys)
	nextState = encrypt(m, sbox, n, state, keys.Data.From(blockBits))
	return nextState, expand(m, sbox, n, keys).OutOf(m, "keys")
}

func keysInto(m *hdl.Module, keys hdl.Flow[hdl.UInt]) hdl.Flow[hdl.UInt] {
	keys.Valid = hdl.In(m.Note("The round keys are new."), "keys_valid", keys.Valid)
	keys.Data = hdl.In(m.Note("The previous round's key in the low half, and this one's in the high."), "keys", keys.Data)
	return keys
}

// encrypt is the data's side of round n, as an output of m. It works by columns, since
// Verilator clears a function's variables of more than 64 bits in every cycle, called or not.
func encrypt(m *hdl.Module, sbox hdl.ROM, n int, state hdl.Flow[hdl.UInt], key hdl.UInt) hdl.Flow[hdl.UInt] {
	if n > 2 && state.Data.Width() > groupLanes*blockBits {
		return encryptGroups(m, n, state, key)
	}
	var mix *hdl.Function
	if n < rounds {
		mix = mixColumn(m)
	}
	step := m.Func("column", "One column of the round's result, before the key. ShiftRows is the caller's choice of bytes.", func(f *hdl.Module) hdl.UInt {
		rows := make([]hdl.UInt, 4)
		for r := range rows {
			rows[r] = sbox.At(hdl.Arg(f, fmt.Sprint("row", r), hdl.Bits(8)))
		}
		if mix == nil {
			return hdl.Join(rows)
		}
		return mix.Call(hdl.Join(rows))
	})
	var columns []hdl.UInt
	for lane, octets := range lanesOf(n, state.Data) {
		for c, word := range key.Split(32) {
			if lane > 0 && !ownBytes(n+1).has(4*c) {
				continue
			}
			row := func(r int) hdl.UInt { return octets[4*((c+r)%4)+r] }
			columns = append(columns, step.Call(row(0), row(1), row(2), row(3)).Xor(word))
		}
	}
	return hdl.NewFlow(state.Valid, hdl.Join(columns)).Stage(m, "state").OutOf(m, "state")
}

// encryptGroups is [encrypt] by modules of a few lanes each, which synthesis then maps only once.
func encryptGroups(parent *hdl.Module, n int, state hdl.Flow[hdl.UInt], key hdl.UInt) hdl.Flow[hdl.UInt] {
	groups, valid := state.Data.Split(groupLanes*blockBits), hdl.Bit{}
	for i, blocks := range groups {
		m := parent.Child(fmt.Sprint("group", i), "aes_lanes", "The data's side of a round of AES, on some of the lanes.")
		out := encrypt(m, hdl.NewROM(m, "sbox", 8, sboxTable()), n, hdl.NewFlow(state.Valid, blocks).Into(m, "state"), hdl.In(m, "key", key))
		groups[i], valid = out.Data, out.Valid
	}
	return hdl.NewFlow(valid, hdl.Join(groups)).OutOf(parent, "state")
}

// expand is the key schedule's side of round n.
func expand(m *hdl.Module, sbox hdl.ROM, n int, keys hdl.Flow[hdl.UInt]) hdl.Flow[hdl.UInt] {
	step := m.Func("expand", "A round key from the one two rounds before and a substituted word.", func(f *hdl.Module) hdl.UInt {
		words, word := hdl.Arg(f, "older", hdl.Bits(blockBits)).Split(32), hdl.Arg(f, "substituted", hdl.Bits(32))
		for i := range words {
			word = hdl.Let(f, fmt.Sprint("word", i), word.Xor(words[i]))
			words[i] = word
		}
		return hdl.Join(words)
	})
	octets := keys.Data.From(keyBits - 32).Split(8)
	for i, octet := range octets {
		octets[i] = sbox.At(octet)
	}
	if n%2 == 1 {
		constant := hdl.In(m, "round_constant", hdl.Const(8, 1<<(n/2)))
		octets = []hdl.UInt{octets[1].Xor(constant), octets[2], octets[3], octets[0]}
	}
	next := hdl.Cat(step.Call(keys.Data.Low(blockBits), hdl.Join(octets)), keys.Data.From(blockBits))
	return hdl.NewFlow(keys.Valid, next).Stage(m, "keys")
}

func mixColumn(m *hdl.Module) *hdl.Function {
	return m.Func("mix", "MixColumns on one column, whose row 0 is in the low byte.", func(f *hdl.Module) hdl.UInt {
		column := hdl.Arg(f, "rows", hdl.Bits(32))
		rotated := hdl.Let(f, "rotated", hdl.Cat(column.Low(8), column.From(8)))
		pairs := hdl.Let(f, "pairs", column.Xor(rotated))
		carries := hdl.Let(f, "carries", pairs.Shr(7).And(hdl.Const(32, 0x01010101)))
		doubled := hdl.Let(f, "doubled", pairs.And(hdl.Const(32, 0x7f7f7f7f)).Shl(1).
			Xor(carries).Xor(carries.Shl(1)).Xor(carries.Shl(3)).Xor(carries.Shl(4)))
		return doubled.Xor(rotated).Xor(hdl.Cat(pairs.Low(16), pairs.From(16)))
	})
}

// sboxTable is the S-box of FIPS 197: the inverse in GF(2^8), then an affine map.
func sboxTable() []uint64 {
	var powers [255]uint8 // of the generator x + 1
	p := uint8(1)
	for i := range powers {
		powers[i] = p
		p ^= double(p)
	}
	table := make([]uint64, 256)
	table[0] = 0x63
	for i, p := range powers {
		v := uint8(0x63)
		for turn := range 5 {
			v ^= bits.RotateLeft8(powers[(255-i)%255], turn)
		}
		table[p] = uint64(v)
	}
	return table
}
