package tap

import (
	"errors"
	"fmt"
	"slices"
)

// The limits of a chain.
const (
	maxDevices = 16
	maxIRBits  = 512
)

// ErrNoChain means that nothing answers on TDO.
var ErrNoChain = errors.New("no device answers on the JTAG chain")

// A Device is one TAP.
type Device struct {
	IDCODE  uint32 // 0 if it has none
	IRBits  int    // 0 if that cannot be told
	irAfter int    // the instruction bits between it and TDO, or -1 if that cannot be told
}

// A Chain is what a scan found.
type Chain struct {
	Devices []Device // from TDI to TDO
	IRBits  int      // of all together, as measured
	port    Port
}

// Scan reads the devices' IDCODEs, measures their instruction registers and tries the wiring. It loads no instruction but BYPASS.
// The function gives the length of a device's register, or 0 if it does not know it.
func (p Port) Scan(irBits func(idcode uint32) int) (Chain, error) {
	p.Reset()
	ids := p.scanDR(ones(32 * (maxDevices + 1)))
	// What the registers captured comes out first. Then a lone zero shows their length, and ones end up in them all.
	ir := p.scanIR(slices.Concat(ones(maxIRBits), []bool{false}, ones(maxIRBits)))
	pattern := testPattern()
	echo := p.scanDR(append(pattern, ones(maxDevices)...))
	p.Reset()
	if err := p.Sync(); err != nil {
		return Chain{}, err
	}

	c := Chain{port: p, IRBits: slices.Index(ir[maxIRBits:], false)}
	if !slices.Contains(ids, !ids[0]) {
		level := map[bool]string{false: "low", true: "high"}[ids[0]]
		return Chain{}, fmt.Errorf("%w: TDO stays %s; check the board's power, the cable, and --pins", ErrNoChain, level)
	}
	for len(c.Devices) <= maxDevices && slices.Contains(ids[:32], false) {
		if ids[0] {
			c.Devices, ids = append(c.Devices, Device{IDCODE: toNumber(ids[:32])}), ids[32:]
		} else {
			c.Devices, ids = append(c.Devices, Device{}), ids[1:]
		}
	}
	n := len(c.Devices)
	switch {
	case n > maxDevices || c.IRBits < 0:
		return Chain{}, fmt.Errorf("the JTAG chain is broken, or has more than %d devices or %d instruction bits", maxDevices, maxIRBits)
	// A TDO that comes a clock late passes for one more device, but not for a register that captures a one and a zero.
	case n == 0 || !ir[0] || ir[1] || !slices.Equal(echo[n:][:len(pattern)], pattern):
		return Chain{}, errors.New("the JTAG chain garbles a test pattern: check the cable, or lower --clock")
	}
	c.divide(ir[:c.IRBits], irBits)
	slices.Reverse(c.Devices)
	return c, nil
}

// testPattern returns 1,024 bits of a shift register's sequence, which has runs of all short lengths.
func testPattern() []bool {
	pattern := ones(1024)
	for i := 11; i < len(pattern); i++ {
		pattern[i] = pattern[i-11] != pattern[i-9]
	}
	return pattern
}

// divide shares the instruction bits out among the devices, which are in order from TDO. Each register
// captures a one and then a zero. A place or length counts only if all the divisions that fit agree on it.
func (c *Chain) divide(captured []bool, irBits func(idcode uint32) int) {
	type span struct{ from, to int }
	spans := make([][]span, len(c.Devices))
	starts := map[int]bool{0: true}
	for i, d := range c.Devices {
		known, ends := irBits(d.IDCODE), map[int]bool{}
		for from := range starts {
			for to := from + 2; to <= len(captured) && captured[from] && !captured[from+1]; to++ {
				if known == 0 || to-from == known {
					spans[i], ends[to] = append(spans[i], span{from, to}), true
				}
			}
		}
		starts = ends
	}
	ends := map[int]bool{len(captured): true}
	for i := range slices.Backward(c.Devices) {
		fits := slices.DeleteFunc(spans[i], func(s span) bool { return !ends[s.to] })
		d := &c.Devices[i]
		if d.irAfter = -1; len(fits) == 1 {
			d.irAfter, d.IRBits = fits[0].from, fits[0].to-fits[0].from
		}
		clear(ends)
		for _, s := range fits {
			ends[s.from] = true
		}
	}
}

// Target addresses the device at a position. It reports false if its place among the instruction bits is in doubt.
func (c Chain) Target(position int) (Target, bool) {
	d := c.Devices[position]
	return Target{c.port, d.IRBits, d.irAfter, c.IRBits, position, len(c.Devices) - 1 - position}, d.irAfter >= 0
}
