package uet

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/uetnic/uetnic/host/uet/internal/private"
	"github.com/uetnic/uetnic/internal/secrettag"
)

const maxSecretFile = 64 << 10

var errNoSecret = errors.New("the Secret is the zero value: get one from ReadSecret")

// A Secret is what the hosts of a secure domain share for a long time. Nothing is sealed with it:
// domain keys come from it by [Secret.Offer] or [Secret.StandingKey]. It cannot be printed or
// encoded, and is safe for concurrent use. The zero value is no secret.
type Secret struct {
	key  hidden
	path string // absolute, without symbolic links
}

// CreateSecret writes a new random secret to path, and its counter file to path + ".epochs".
// Both have mode 0600. It replaces nothing, and leaves neither file if it fails.
func CreateSecret(path string) error {
	if err := createSecret(path); err != nil {
		return fmt.Errorf("cannot create the secret %q: %w", path, err)
	}
	return nil
}

func createSecret(path string) error {
	if path == "" || strings.HasSuffix(path, "/") {
		return errors.New("that is not the name of a file")
	}
	if _, err := os.Lstat(path); err == nil {
		return fs.ErrExist
	}
	s, counter := Secret{key: hide(draw())}, path+counterSuffix
	// The counter comes first, so that a secret never lacks one, even after a crash.
	if err := private.Create(counter, s.encodeCounter(nil)); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("its counter file %q: %w", counter, err)
	} else if err != nil {
		return err
	}
	err := private.Create(path, fmt.Appendf(nil, "# A uetnic secret. Whoever reads it can read and forge the traffic.\n%x\n", s.key()))
	if err != nil {
		_ = os.Remove(counter)
	}
	return err
}

// ReadSecret reads a file of 64 hexadecimal digits; blank lines and comments from a # are skipped.
// It refuses a file that another user, root aside, can read or replace.
func ReadSecret(path string) (Secret, error) {
	var key [32]byte
	data, realPath, err := private.Read(path, maxSecretFile)
	if err == nil {
		key, err = parseSecret(data)
	} else if decodeHex(key[:], strings.TrimSpace(path)) {
		return Secret{}, errors.New("cannot use the secret: what was given looks like a secret itself, and must be the name of its file")
	}
	if err != nil {
		return Secret{}, fmt.Errorf("cannot use the secret %q: %w", path, err)
	}
	return Secret{hide(key), realPath}, nil
}

// parseSecret's errors show no part of data.
func parseSecret(data []byte) (key [32]byte, err error) {
	switch lines := meaningfulLines(data); {
	case strings.ContainsRune(string(data), 0):
		err = errors.New("it is binary or UTF-16: save it as ASCII or UTF-8 text")
	case len(lines) != 1:
		err = fmt.Errorf("it must have one line of 64 hexadecimal digits, but has %d lines that are neither blank nor # comments", len(lines))
	case len(lines[0]) != 2*len(key):
		err = fmt.Errorf("it must have 64 hexadecimal digits, but its line is %d bytes long", len(lines[0]))
	case !decodeHex(key[:], lines[0]):
		err = errors.New("it has a character that is not a hexadecimal digit")
	case key == [32]byte{}:
		err = errors.New("it is all zeros: make a random one with uetnic secret new")
	}
	return key, err
}

// meaningfulLines returns the lines of a text in lower case, with single spaces, and without comments or blank lines.
func meaningfulLines(data []byte) (lines []string) {
	text := strings.ToLower(strings.TrimPrefix(string(data), "\ufeff"))
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return lines
}

// decodeHex reports whether text fills dst exactly. It drops the errors of package hex, which quote their input.
func decodeHex(dst []byte, text string) bool {
	b, err := hex.DecodeString(text)
	copy(dst, b)
	return err == nil && len(b) == len(dst)
}

// Fingerprint returns 16 hexadecimal digits that tell secrets apart and may be shown to anyone.
// It is empty for the zero Secret.
func (s Secret) Fingerprint() string {
	if s.key == nil {
		return ""
	}
	sum := s.key.expand("fingerprint", nil)
	return hex.EncodeToString(sum[:fingerprintBytes])
}

const fingerprintBytes = 8

// String names the type and no more.
func (Secret) String() string { return "uet.Secret" }

// tag authenticates a message under a key that serves only the labelled purpose.
func (s Secret) tag(label string, message []byte) []byte {
	key := s.key.expand(label, nil)
	mac := hmac.New(sha256.New, key[:])
	mac.Write(message)
	return mac.Sum(nil)
}

func init() {
	secrettag.Of = func(secret any, label string, message []byte) []byte { return secret.(Secret).tag(label, message) }
}
