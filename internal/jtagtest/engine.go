package jtagtest

import "fmt"

// An opcode below 0x80 is a set of these.
const (
	writeOnFall = 1 << iota
	bitWise
	readOnFall
	lowBitFirst
	writesTDI
	readsTDO
	writesTMS
)

// The pins.
const (
	tck = 1 << iota
	tdi
	tdo
	tms
)

// run executes what has arrived, until it lacks bytes or room for an answer.
func (c *Cable) run() {
	if !c.mpsse {
		c.Faults = append(c.Faults, "bytes went to the serial port")
		c.fromHost = nil
	}
	for len(c.fromHost) > 0 && len(c.toHost) <= fifoBytes-2 {
		used := c.step(c.fromHost)
		if used == 0 {
			return
		}
		c.fromHost = c.fromHost[:copy(c.fromHost, c.fromHost[used:])]
	}
}

// step returns how many bytes it has used.
func (c *Cable) step(in []byte) int {
	op := in[0]
	if c.left > 0 {
		c.left--
		c.clockOut(c.shift, op, 8)
		return 1
	}
	shifts := op < 0x80 && (op&writesTDI != 0) != (op&writesTMS != 0) && (op&writesTMS == 0 || op&bitWise != 0)
	if !shifts && op != 0x80 && op != 0x82 && op != 0x86 {
		switch op {
		case 0x8a, 0x8b:
			c.slowBase = op == 0x8b
		case 0x85, 0x87, 0x8d, 0x97:
		default: // the clock-only commands too, which some cables ignore
			c.toHost = append(c.toHost, 0xfa, op)
		}
		return 1
	}
	if len(in) < 3 {
		return 0
	}
	first, second := uint16(in[1]), uint16(in[2])
	switch {
	case op == 0x80:
		c.levels, c.outputs = c.levels&0xff00|first, c.outputs&0xff00|second
	case op == 0x82:
		c.levels, c.outputs = c.levels&0xff|first<<8, c.outputs&0xff|second<<8
	case op == 0x86:
		c.divisor = int(second<<8 | first)
	case op&(writeOnFall|readOnFall) != writeOnFall || c.levels&tck != 0 || c.outputs&tdo != 0:
		c.Faults = append(c.Faults, fmt.Sprintf("command %#x has the wrong edges or pins for JTAG", op))
	case op&bitWise == 0:
		c.shift, c.left = op, int(second<<8|first)+1
	case first > 7 || op&writesTMS != 0 && first > 6:
		c.Faults = append(c.Faults, fmt.Sprintf("command %#x has the length %d", op, first))
	default:
		c.clockOut(op, in[2], int(first)+1)
	}
	return 3
}

func (c *Cable) set(pin uint16, high bool) {
	if c.levels &^= pin; high {
		c.levels |= pin
	}
}

func (c *Cable) clockOut(op, data byte, n int) {
	pin := uint16(tdi)
	if op&writesTMS != 0 {
		pin = tms
		c.set(tdi, data&0x80 != 0)
	}
	read, period := byte(0x5a), 1/c.Hz() // what a short read does not replace is rubbish
	for i := range n {
		if op&lowBitFirst != 0 {
			c.set(pin, data>>i&1 != 0)
			read = read>>1 | byte(number(c.clock(period)))<<7
		} else {
			c.set(pin, data<<i&0x80 != 0)
			read = read<<1 | byte(number(c.clock(period)))
		}
	}
	if op&readsTDO != 0 {
		c.toHost = append(c.toHost, read)
	}
}

// clock gives one pulse of TCK, and returns TDO as it was at the rising edge. TDO has a pull-up.
func (c *Cable) clock(period float64) bool {
	if driven := tck | tdi | tms | c.Enable; c.outputs&driven != driven || c.levels&c.Enable != c.Enable || len(c.Chain) == 0 {
		return true
	}
	level := c.levels&tdi != 0
	for _, t := range c.Chain {
		level = t.clock(c.levels&tms != 0, level, period)
	}
	if c.FastestHz > 0 && c.Hz() > c.FastestHz {
		level, c.lastTDO = c.lastTDO, level
	}
	return level
}

func number(high bool) uint64 {
	if high {
		return 1
	}
	return 0
}
