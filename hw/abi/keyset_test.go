package abi_test

import (
	"fmt"
	"hash/crc32"
	"net/netip"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/hw/abi"
)

// fit counts the cards, in order, whose keys of both ANs a table of 2,048 takes before a set overflows.
func fit(address func(card int) string) (cards int) {
	held := map[int]int{}
	for ; ; cards++ {
		var k abi.Key
		if ip := netip.MustParseAddr(address(cards)); ip.Is4() {
			k.Source = ip.As4()
		} else {
			ssi := crc32.ChecksumIEEE(ip.AsSlice())
			k.Source = [4]byte{byte(ssi >> 24), byte(ssi >> 16), byte(ssi >> 8), byte(ssi)}
		}
		for k.AN = range 2 {
			set := k.Set(2048)
			if held[set]++; held[set] > abi.KeyWays {
				return cards
			}
		}
	}
}

func TestUsualAddressesFillTheTableOfKeys(t *testing.T) {
	for _, test := range []struct {
		patterns []string
		fromOne  int // the least that must fit if the counts start at 1
	}{
		{[]string{"10.0.HIGH.LOW", "fd00::NUMBER"}, 1023},
		{[]string{"10.0.CARD.HOST", "10.0.HOST.CARD", "10.HOST.0.CARD", "10.CARD.HOST.1", "10.HOST.CARD.1", "fd00::CARD:HOST", "fd00:0:0:CARD::HOST"}, 1016},
		{[]string{"10.CARD.0.HOST", "fd00::HOST:CARD"}, 500},
		{[]string{"10.RACK.SLOT.CARD", "10.RACK.CARD.SLOT", "10.CARD.RACK.SLOT"}, 375},
	} {
		for _, pattern := range test.patterns {
			for first, want := range []int{1024, test.fromOne} {
				number := map[bool]string{false: "%d", true: "%x"}[strings.Contains(pattern, ":")]
				got := fit(func(i int) string {
					address := pattern
					for name, n := range map[string]int{"CARD": first + i%8, "HOST": first + i/8, "RACK": first + i/128, "SLOT": first + i/8%16,
						"NUMBER": first + i, "HIGH": (first + i) / 256, "LOW": (first + i) % 256} {
						address = strings.Replace(address, name, fmt.Sprintf(number, n), 1)
					}
					return address
				})
				if got < want {
					t.Errorf("of %s, counted from %d, %d cards fit; want %d", pattern, first, got, want)
				}
			}
		}
	}
}
