package main

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestSecretNewThenCheck(t *testing.T) {
	list := inFolderOf(t, nil)
	code, made, stderr := commandLine(t, "secret new s")
	if code != 0 || !slices.Equal(list(), []string{"s", "s.epochs"}) {
		t.Fatalf("exit %d, with the files %v: %s", code, list(), stderr)
	}
	code, stdout, stderr := commandLine(t, "secret check s --json")
	var got map[string]any
	if err := json.Unmarshal([]byte(stdout), &got); code != 0 || err != nil || len(got) != 2 || got["standing_key"] != true {
		t.Fatalf("exit %d, %v: %s%s", code, err, stdout, stderr)
	}
	if want := "fingerprint   " + got["fingerprint"].(string) + "\nstanding key  ready\n"; made != want {
		t.Errorf("new printed %q, want %q", made, want)
	}
}

func TestSecretCheckPassesASecretWithoutACounter(t *testing.T) {
	inFolderOf(t, map[string]string{"s": "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f\n"})
	for line, want := range map[string]string{
		"secret check s":        "fingerprint   c6721cc1c0a5f695\nstanding key  none: cannot use the counter file",
		"secret check s --json": `"standing_key": false,` + "\n" + `  "standing_key_error": "cannot use the counter file`,
	} {
		if code, stdout, stderr := commandLine(t, line); code != 0 || !strings.Contains(stdout, want) {
			t.Errorf("%s: exit %d: %s%s", line, code, stdout, stderr)
		}
	}
}

func TestSecretRefusesMisuse(t *testing.T) {
	list := inFolderOf(t, map[string]string{"short": "abcdef", "open": strings.Repeat("ab", 32)})
	if err := os.Chmod("open", 0o644); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"secret":                   "needs a command: check, new",
		"secret new":               "1 arg",
		"secret new a b":           "1 arg",
		"secret new short":         "exists",
		"secret new absent/s":      "no such file",
		"secret check absent":      "no such file",
		"secret check short":       "64 hexadecimal digits",
		"secret check open --json": "run chmod 600 open",
	} {
		if code, stdout, stderr := commandLine(t, line); code != exitMisused || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d: %s%s", line, code, stdout, stderr)
		}
	}
	if !slices.Equal(list(), []string{"open", "short"}) {
		t.Errorf("the folder has %v", list())
	}
}
