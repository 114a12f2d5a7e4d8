package uet

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// The values that these tests expect of this secret were computed from docs/keys.md with Python and OpenSSL.
const (
	knownSecret      = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f"
	knownFingerprint = "c6721cc1c0a5f695"
	knownCounter     = "uetnic epochs v1\nsecret " + knownFingerprint + "\n"
	freshCounter     = knownCounter + "tag 2ff3410cbd4b6c94f565a428d704867f94131f27f358b2fcc0cfcb96ad20e9ad\n"
)

var (
	ipA, ipB = netip.MustParseAddr("10.0.0.1"), netip.MustParseAddr("10.0.0.2")
	// These differ by the polynomial of CRC-32, so they have one SSI.
	ip6, ip6Twin = netip.MustParseAddr("fd00::1"), netip.MustParseAddr("fd00:4106:71db:100::1")
)

// sure returns the value of a call that the test cannot go on without.
func sure[T any](v T, err error) T {
	surely(err)
	return v
}

func surely(err error) {
	if err != nil {
		panic(err)
	}
}

func errorOf[T any](_ T, err error) error { return err }

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

// secretFile writes a secret's file in a new folder, beside a fresh counter file of knownSecret.
func secretFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "secret")
	surely(os.WriteFile(path, []byte(text), 0o600))
	surely(os.WriteFile(path+".epochs", []byte(freshCounter), 0o600))
	return path
}

func readKnown(t *testing.T) Secret { return sure(ReadSecret(secretFile(t, knownSecret))) }

func TestSecretFileAsPeopleSaveIt(t *testing.T) {
	for _, text := range []string{
		knownSecret, "\ufeff" + strings.ToUpper(knownSecret) + "\r\n", "# rack 7\r\r" + knownSecret + "\r",
		"\n# caf\xe9\n\t " + knownSecret + "\u00a0 # rack 7\n\n",
	} {
		if s, err := ReadSecret(secretFile(t, text)); err != nil || s.Fingerprint() != knownFingerprint {
			t.Errorf("%q has fingerprint %q, %v", text, s.Fingerprint(), err)
		}
	}
}

func TestSecretFileThatIsBadIsNotQuoted(t *testing.T) {
	for text, want := range map[string]string{
		"":                               "has 0 lines",
		knownSecret + "\n" + knownSecret: "has 2 lines",
		knownSecret[:62]:                 "62 bytes long",
		knownSecret + "20":               "66 bytes long",
		knownSecret[:63] + "~":           "not a hexadecimal digit",
		strings.Repeat("0", 64):          "all zeros",
		"\xff\xfe0\x001\x00":             "UTF-16",
		strings.Repeat("\n", 65537):      "limit of 65536 bytes",
	} {
		_, err := ReadSecret(secretFile(t, text))
		refused(t, err, want)
		if got := fmt.Sprint(err); strings.Contains(got, "0a0b0c") || strings.Contains(got, "~") {
			t.Errorf("the error shows the contents: %s", got)
		}
	}
	_, err := ReadSecret(knownSecret)
	refused(t, err, "looks like a secret itself")
	for _, err := range []error{err, new(Offer).UnmarshalText([]byte(knownSecret)), errorOf(readKnown(t).decodeCounter([]byte(knownSecret)))} {
		if err == nil || strings.Contains(err.Error(), "0a0b0c") {
			t.Errorf("a secret in the wrong place gave %v", err)
		}
	}
}

func TestSecretIsCreatedOnce(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "secret")
	made := make(chan bool, 8)
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			if err := CreateSecret(path); err == nil {
				made <- true
			} else {
				refused(t, err, "exists")
			}
		})
	}
	all.Wait()
	if files := sure(os.ReadDir(dir)); len(made) != 1 || len(files) != 2 {
		t.Fatalf("%d calls succeeded, and left %v", len(made), files)
	}
	s := sure(ReadSecret(path))
	if epoch := sure(sure(s.StandingKey()).claim(ipA)).epoch; epoch != 0 {
		t.Errorf("the first epoch is %d", epoch)
	}
	surely(CreateSecret(path + "2"))
	if sure(ReadSecret(path+"2")).Fingerprint() == s.Fingerprint() {
		t.Error("two new secrets are the same")
	}

	// Whichever file is lost, the other is not given a new partner.
	for lost, want := range map[string]string{path + ".epochs": "exists", path + "2": "its counter file"} {
		surely(os.Remove(lost))
		refused(t, CreateSecret(strings.TrimSuffix(lost, ".epochs")), want)
		refused(t, errorOf(os.Lstat(lost)), "no such file")
	}
	refused(t, CreateSecret(""), "not the name of a file")
	refused(t, CreateSecret(dir+"/"), "not the name of a file")
	refused(t, CreateSecret(dir+"/absent/secret"), "no such file")
	refused(t, CreateSecret(dir), fs.ErrExist.Error())
}

func TestSecretAndKeysNeverShow(t *testing.T) {
	s := readKnown(t)
	a := sure(s.Offer(ipA))
	agreed, standing, local := sure(a.Key(a.Offer())), sure(s.StandingKey()), sure(NewDomainKey())
	var out bytes.Buffer
	for _, v := range []any{s, &s, a, *a, agreed, &standing, local, sure(local.claim(ipA)), struct {
		s Secret
		a Agreement
		k DomainKey
	}{s, *a, agreed}, struct {
		S Secret
		A *Agreement
		K []DomainKey
	}{s, a, []DomainKey{agreed, standing, local}}} {
		for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%x", "%X", "%d"} {
			fmt.Fprintf(&out, verb, v)
		}
		surely(json.NewEncoder(&out).Encode(v))
		slog.New(slog.NewTextHandler(&out, nil)).Info("", "v", v)
		slog.New(slog.NewJSONHandler(&out, nil)).Info("", "v", v)
	}
	for _, h := range []hidden{s.key, agreed.root, standing.root, local.root} {
		key := h()
		b := key[:9]
		numbers := strings.Trim(fmt.Sprintf("%d", b), "[]")
		for _, form := range []string{
			string(b), fmt.Sprintf("%x", b), fmt.Sprintf("%X", b), base64.StdEncoding.EncodeToString(b),
			numbers, strings.ReplaceAll(numbers, " ", ","), strings.Trim(fmt.Sprintf("%#v", b)[len("[]byte"):], "{}"),
		} {
			if strings.Contains(out.String(), form) {
				t.Errorf("a key shows as %q", form)
			}
		}
	}
	if got := fmt.Sprint(s, local); got != "uet.Secret uet.DomainKey" {
		t.Errorf("they print as %s", got)
	}
}

func TestSecretAndKeysRefuseZeroValues(t *testing.T) {
	a := sure(readKnown(t).Offer(ipA))
	for _, err := range []error{
		errorOf(Secret{}.Offer(ipA)), errorOf(Secret{}.StandingKey()), errorOf(DomainKey{}.claim(ipA)), errorOf(Offer{}.MarshalText()),
		errorOf(new(Agreement).Key(a.Offer())), errorOf((*Agreement)(nil).Key()), errorOf(a.Key(a.Offer(), (*Agreement)(nil).Offer())),
	} {
		refused(t, err, "zero value")
	}
	if got := (Secret{}).Fingerprint() + (Offer{}).String(); got != "" {
		t.Errorf("zero values give %q", got)
	}
}
