//go:build mpi

package mpi

import (
	"slices"
	"strings"
	"testing"
)

func TestFiInfoListsTheProvider(t *testing.T) {
	r := onCards(t, nil, "fi_info")
	for _, want := range []string{"provider: uetnic\n", "type: FI_EP_RDM\n"} {
		if !strings.Contains(r.output, want) {
			t.Errorf("fi_info does not say %q:\n%s", want, r.output)
		}
	}
}

// sizes returns the first column of fi_pingpong's table, for the rows whose one message had its answer.
func sizes(table string) (column []string) {
	for line := range strings.Lines(table) {
		if fields := strings.Fields(line); len(fields) > 2 && fields[1] == "1" && fields[2] == "=1" {
			column = append(column, fields[0])
		}
	}
	return column
}

func TestPingpongChecksItsDataAtAllSizesUnderLoss(t *testing.T) {
	const eachWay = 20 << 20 // the sizes add up to a little more
	for _, mode := range []string{"msg", "tagged"} {
		t.Run(mode, func(t *testing.T) {
			args := strings.Fields("testdata/pingpong.sh -e rdm -c -S all -I 1 -m " + mode)
			baseline, _ := isolated(t, append(args, "-p", "tcp;ofi_rxm")...)
			want := sizes(baseline)
			if len(want) < 40 {
				t.Fatalf("over TCP it printed only:\n%s", baseline)
			}
			r := onCards(t, []string{"--loss", "0.01"}, append(args, "-p", "uetnic")...)
			if got := sizes(r.output); !slices.Equal(got, want) {
				t.Errorf("it passed the sizes %v, want %v:\n%s", got, want, r.output)
			}
			for i, card := range r.Cards {
				if card.RxBytes < eachWay || card.Counters["resends"] == 0 {
					t.Errorf("card %d got %d bytes and resent %d packets, want at least %d and 1", i, card.RxBytes, card.Counters["resends"], eachWay)
				}
			}
		})
	}
}
