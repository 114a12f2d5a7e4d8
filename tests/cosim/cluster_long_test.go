//go:build long

package cosim

import "testing"

func TestHundredThousandFetchAddsActOnce(t *testing.T) {
	t.Parallel()
	fetchAddFromThreeCards(t, 100_000)
}
