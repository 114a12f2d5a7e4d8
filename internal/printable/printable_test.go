package printable

import "testing"

func TestOnlyWhatPrintsIsKept(t *testing.T) {
	if got, want := Text([]byte("é\x1b[2J\r\n\u202e\u009b\x9bz")), "é [2J    \ufffdz"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
