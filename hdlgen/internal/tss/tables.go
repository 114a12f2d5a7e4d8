package tss

import (
	"fmt"
	"slices"

	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A substitute is a byte after SubBytes, and its double in GF(2^8).
type substitute struct {
	Twice, Once hdl.UInt
}

// tableRound is [round] for one lane and any round but the last, with four block RAMs in place of some 800 LUTs.
// The RAMs' outputs are the round's register, so the state that it gives comes through a LUT.
func tableRound(parent *hdl.Module, n int, state, keys hdl.Flow[hdl.UInt]) (nextState, nextKeys hdl.Flow[hdl.UInt]) {
	parity := []string{"even", "odd"}[n%2]
	m := parent.Child(fmt.Sprint("round", n), "aes_"+parity+"_table_round", "An "+parity+" round of AES-256, and the next step of the key schedule. "+
		"The S-boxes are in block RAM and give each byte's double too, so a bit of the result is the sum of five of theirs and one of the key.")
	state = state.Into(m, "state")
	keys = expand(m, hdl.NewROM(m, "sbox", 8, sboxTable()), n, keysInto(m, keys))

	var octets []substitute
	for pair := range slices.Chunk(state.Data.Split(8), 2) {
		octets = append(octets, substitutes(m, fmt.Sprint("bytes", len(octets)), state.Valid, pair)...)
	}
	mixed := make([]hdl.UInt, blockBytes)
	for i := range mixed {
		below := func(rows int) substitute { // in the same column, after ShiftRows
			c, r := i/4, (i+rows)%4
			return octets[4*((c+r)%4)+r]
		}
		mixed[i] = sum([]hdl.UInt{below(0).Twice, below(1).Twice, below(1).Once, below(2).Once, below(3).Once})
	}
	state = hdl.NewFlow(hdl.Delay(m, "state_valid", state.Valid), hdl.Join(mixed).Xor(keys.Data.Low(blockBits)))
	return state.OutOf(m, "state"), keys.OutOf(m, "keys")
}

// substitutes looks up two bytes, as they were when enable last held.
func substitutes(parent *hdl.Module, name string, enable hdl.Bit, pair []hdl.UInt) []substitute {
	m := parent.Child(name, "aes_table", "The S-box and its double, through both ports of half a block RAM.")
	table := sboxTable()
	for i, v := range table {
		table[i] |= uint64(double(uint8(v))) << 8
	}
	rom := hdl.NewBlockROM(m, "entries", 16, table)
	enable = hdl.In(m, "enable", enable)
	found := make([]substitute, len(pair))
	for i, octet := range pair {
		entry := rom.Read(fmt.Sprint("entry", i), enable, hdl.In(m, fmt.Sprint("byte", i), octet))
		found[i] = hdl.Out(m, fmt.Sprint("substitute", i), substitute{Twice: entry.From(8), Once: entry.Low(8)})
	}
	return found
}

// double multiplies by x in AES's field.
func double(v uint8) uint8 { return v<<1 ^ v>>7*0x1b }
