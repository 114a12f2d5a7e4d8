package jtagtest

import (
	"encoding/binary"
	"math/bits"
)

// instructions are by the length of the register.
var instructions = map[int]map[uint64]string{
	6:  {0x09: "IDCODE", 0x0b: "JPROGRAM", 0x14: "ISC_NOOP", 0x05: "CFG_IN", 0x04: "CFG_OUT", 0x0c: "JSTART"},
	12: {0x249: "IDCODE", 0x2cb: "JPROGRAM", 0x514: "ISC_NOOP", 0x164: "CFG_IN", 0x124: "CFG_OUT", 0x30c: "JSTART"},
	18: {0x09249: "IDCODE", 0x0b2cb: "JPROGRAM", 0x14514: "ISC_NOOP", 0x05924: "CFG_IN", 0x04924: "CFG_OUT", 0x0c30c: "JSTART"},
	24: {0x249249: "IDCODE", 0x2cb2cb: "JPROGRAM", 0x514514: "ISC_NOOP", 0x164924: "CFG_IN", 0x124924: "CFG_OUT", 0x30c30c: "JSTART"},
}

// An FPGA is a TAP with configuration logic. It starts with some design running.
type FPGA struct {
	TAP

	ClearSeconds   float64 // how long INIT stays low after JPROGRAM
	StartClocks    int     // how many JSTART needs
	IgnoresProgram bool
	FlipBit        int    // if not 0, that bit of the first scan arrives inverted
	OnProgram      func() // called at each JPROGRAM

	Programs int      // how many JPROGRAMs it has had
	Scans    [][]byte // the whole words of each scan through CFG_IN
	Done     bool

	master   die
	clearing float64 // seconds left
	started  int     // clocks of start-up so far
	word     uint32
	bits     int // in this scan
}

// NewFPGA returns one with a die for each 6 bits of its instruction register.
func NewFPGA(idcode uint32, irBits int) *FPGA {
	f := &FPGA{TAP: TAP{IDCODE: idcode, IRBits: irBits}, ClearSeconds: 0.15, StartClocks: 2000, Done: true}
	f.fpga = f
	return f
}

func (f *FPGA) instructed(name string) {
	if name != "JPROGRAM" {
		return
	}
	if f.Programs++; f.OnProgram != nil {
		f.OnProgram()
	}
	if !f.IgnoresProgram {
		f.Done, f.master, f.clearing, f.started = false, die{idcode: f.IDCODE}, f.ClearSeconds, 0
	}
}

// captured is the master die's field.
func (f *FPGA) captured() uint64 { return number(f.Done)<<5 | number(f.clearing <= 0)<<4 }

func (f *FPGA) startScan() { f.Scans, f.bits = append(f.Scans, nil), 0 }

// shiftIn takes words only on the boundaries of the scan, as the strictest parts do. While it clears, it loses them.
func (f *FPGA) shiftIn(high bool) {
	f.bits++
	f.word = f.word<<1 | uint32(number(high != (f.bits == f.FlipBit && len(f.Scans) == 1)))
	if f.bits%32 == 0 && f.clearing <= 0 {
		scan := &f.Scans[len(f.Scans)-1]
		*scan = binary.BigEndian.AppendUint32(*scan, f.word)
		f.master.take(f.word)
	}
}

func (f *FPGA) startClock() {
	ready := 0
	for d := &f.master; d != nil && d.armed && !d.crcError && !d.idError; d = d.next {
		ready++
	}
	if ready == f.IRBits/6 {
		f.started++
		f.Done = f.started >= f.StartClocks
	}
}

// readOut returns the status register in the order shifted, if it has been asked for.
func (f *FPGA) readOut() uint64 {
	if !f.master.statusAsked {
		return 0
	}
	f.master.statusAsked = false
	status := uint32(0x0280190c | number(f.master.crcError) | number(f.master.idError)<<15)
	if f.Done {
		status = 0x02b07afc // what Vivado expects of a good load
	}
	return uint64(bits.Reverse32(status))
}

// A die is one packet processor.
type die struct {
	idcode                                        uint32 // 0 if it takes any
	synced, armed, crcError, idError, statusAsked bool
	register, left, crc                           uint32
	next                                          *die
}

func (d *die) take(word uint32) {
	switch {
	case d.left > 0:
		d.left--
		d.write(word)
	case !d.synced:
		d.synced = word == 0xaa995566
	case word == 0x2800e001:
		d.statusAsked = true
	case word&0xf8000000 == 0x30000000:
		d.register, d.left = word>>13&31, word&0x7ff
	case word&0xf8000000 == 0x50000000:
		d.left = word &^ 0xf8000000
	}
}

func (d *die) write(word uint32) {
	before := d.crc
	d.crc = crcAfter(d.crc, d.register, word)
	switch {
	case d.register == 0:
		d.crcError, d.crc = d.crcError || word != before, 0
	case d.register == 4 && word == 7:
		d.crc = 0
	case d.register == 4 && word == 5:
		d.armed = true
	case d.register == 4 && word == 13:
		d.synced = false
	case d.register == 12:
		d.idError = d.idcode != 0 && word<<4 != d.idcode<<4
	case d.register == 30:
		if d.next == nil {
			d.next = new(die)
		}
		d.next.take(word)
	}
}

// crcAfter adds a word and the five bits of its register's address to a CRC-32C.
func crcAfter(crc, register, word uint32) uint32 {
	value := uint64(register)<<32 | uint64(word)
	for i := range 37 {
		crc = crc>>1 ^ (crc^uint32(value>>i))&1*0x82f63b78
	}
	return crc
}
