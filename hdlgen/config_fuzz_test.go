package hdlgen_test

import (
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/uetnic/uetnic/hdlgen"
)

// FuzzConfig checks that an accepted file is valid, and means what it does to an ordinary TOML decoder.
func FuzzConfig(f *testing.F) {
	for _, seed := range []string{
		"", "width = 128\ntss = false # small\n", "\ufeffPDCs = 0x10\r\n'trackers' = 1_024", "pdc_window = 16\npdc_window = 32",
		"[core]\nwidth = 512", "keys = 99999999999999999999", "routes = \"4\"", "a.b = [",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := readText(t, text)
		if err != nil {
			return
		}
		want := hdlgen.DefaultConfig()
		want.PDCWindow = got.PDCWindow // its default follows other keys
		if err := toml.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &want); err != nil || got != want || got.Validate() != nil {
			t.Errorf("got %v; the decoder gives %v, %v", got, want, err)
		}
	})
}
