package tss

import (
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hw/abi"
)

func (c *card) expectLeft(domain int, want uint32) {
	c.t.Helper()
	c.Set("watched", values{"": domain})
	if c.Step(2); c.Get("left").Uint("") != uint64(want) {
		c.t.Fatalf("domain %d has %d packets left, want %d", domain, c.Get("left").Uint(""), want)
	}
}

func TestNoncesRunOutAndNeverRepeat(t *testing.T) {
	c := newCard(t, arch.Default())
	c.setDomain(2, abi.Domain{FirstNonce: 5}) // not a domain, so it has no say
	first := c.randomDomain()
	first.FirstNonce = 1<<48 - 200
	c.setDomain(0, first)
	c.setDomain(1, c.randomDomain())
	for n := 0; c.counter < 1<<48; n++ {
		c.seal(n%3, 1) // domain 2 has no key, and uses no nonce
		if n == 100 {
			c.check()
			c.setDomain(0, first) // nor does storing a key restart them
		}
	}
	c.check()
	c.setDomain(0, c.randomDomain())
	for range 20 {
		c.seal(0, 100)
	}
	c.check()
	c.expectLeft(0, 0)
}

func TestEachKeySealsUpToItsLimit(t *testing.T) {
	c := newCard(t, arch.Default())
	expectAll := func() {
		for i, d := range c.domains {
			if !d.Valid {
				d.Limit = 0
			}
			c.expectLeft(i, d.Limit)
			c.expectLeft(i+len(c.domains), 0)
		}
	}
	expectAll()
	for range 40 {
		d := c.randomDomain()
		d.Limit, d.Valid = []uint32{0, 1, 2, 7, 1 << 31, 1<<16 + 1}[c.Rand.IntN(6)], c.Rand.IntN(8) > 0
		c.setDomain(5*c.Rand.IntN(4), d)
		for range 8 {
			c.seal(5*c.Rand.IntN(4), c.Rand.IntN(100))
		}
		c.check()
		expectAll()
	}
	c.Reset()
	clear(c.domains)
	expectAll()
}
