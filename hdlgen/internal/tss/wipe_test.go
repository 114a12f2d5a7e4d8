package tss

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/hdltest"
	"github.com/uetnic/uetnic/hw/abi"
)

// tracedWidths gains 128 under the build tag long.
var tracedWidths = []int{512}

// residue runs the same packets through two cards whose keys and masks differ, lets each end as told, and
// names the signals and RAM entries that then differ: all that anything can be learnt from.
func residue(t *testing.T, width int, end func(c *card, key int)) (names []string) {
	var states [2]map[string]string
	for i := range states {
		p := small(width)
		c := cardOn(t, p, hdltest.NewTraced(t, bothDirections(p)))
		d, k, secrets := c.randomDomain(), c.randomKey(), rand.NewChaCha8([32]byte{byte(i)})
		for _, secret := range [][]byte{d.Key[:], d.IVMask[:], k.Key[:], k.IVMask[:]} {
			_, _ = secrets.Read(secret)
		}
		index := k.Set(p.Keys) + 3
		c.setDomain(3, d)
		c.store(abi.TableKey, index, &k)
		c.both([]abi.Key{k}, 3, 200)
		c.check()
		end(c, index)
		c.Set("store", values{})
		states[i] = c.Dissect()
	}
	for name, bits := range states[0] {
		if bits != states[1][name] {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func TestNothingOfAKeyOutlivesIt(t *testing.T) {
	// The packets' own ciphertext stays, on the way in and on the way out. The wire has shown it to everyone.
	ciphertext := regexp.MustCompile(`(rx_beat_i|u_open.*\.beat_i|u_open.u_gcm.u_data\..*|u_open.u_gcm.*data(_[io])?|tx_text_o|seal_text|u_seal.*text(_[qo])?)(\.data)?$`)
	for _, width := range tracedWidths {
		kept := residue(t, width, func(*card, int) {})
		for _, place := range []string{`u_seal.u_keys.way0.*\[3\]`, `u_open.u_keys.way3_q`, `u_open.*h1_table.*\[`, `u_seal.*u_round13.keys_q`} {
			if !slices.ContainsFunc(kept, regexp.MustCompile(place).MatchString) {
				t.Fatalf("a key in use does not show in %s, but in %v", place, kept)
			}
		}
		for how, end := range map[string]func(*card, int){
			"freed": func(c *card, key int) {
				c.setDomain(3, abi.Domain{})
				c.store(abi.TableKey, key, &abi.Key{})
			},
			"reset": func(c *card, _ int) { c.Reset() },
		} {
			t.Run(fmt.Sprint(how, width), func(t *testing.T) {
				if left := slices.DeleteFunc(residue(t, width, end), ciphertext.MatchString); len(left) > 0 {
					t.Errorf("the key has left its mark on %v", left)
				}
			})
		}
	}
}
