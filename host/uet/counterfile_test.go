package uet

import (
	"bufio"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	usedCounter      = knownCounter + "10.0.0.1 2\nfd00::1 1\ntag 085f8ed07177ec21356b769540a8143f06e46e12987c8eb6b392f3838dea4f76\n"
	lastEpochCounter = knownCounter + "10.0.0.1 65535\ntag 98cda65ddda64d82138a0cfc3d80e300d4838a74f57571d1b01211e6667c1d7b\n"
)

func standingKeyAt(path string) DomainKey { return sure(sure(ReadSecret(path)).StandingKey()) }

func expectNextEpoch(t *testing.T, key DomainKey, want uint16) {
	t.Helper()
	if got := sure(key.claim(ipA)).epoch; got != want {
		t.Errorf("got epoch %d, want %d", got, want)
	}
}

func TestStandingKeyKnownAnswers(t *testing.T) {
	path := secretFile(t, knownSecret)
	key := standingKeyAt(path)
	expectSealingKey(t, key.opener(ip6, 0x102, 0x1_0000_0003), "7c7c8cdced0d7c9a027cfc64ae63acf9587d25911f90562c93ac9bba23452becd360c823bc19d4c8ec685117")
	sure(key.claim(ip6))
	expectSealingKey(t, sure(sure(key.claim(ipA)).key(0)), "8cd76d42d879cdd891d84c97f4fc920b06031d67e6659ea87cb34c040208068278e959e68089432cdc2a7527")
	expectNextEpoch(t, standingKeyAt(path), 1)
	if got := string(sure(os.ReadFile(path + ".epochs"))); got != usedCounter {
		t.Errorf("the counter file is\n%s", got)
	}
	refused(t, errorOf(standingKeyAt(path).claim(ip6Twin)), "same SSI")

	surely(os.WriteFile(path+".epochs", []byte("\ufeff"+strings.ReplaceAll(lastEpochCounter, "\n", "\r\n")), 0o600))
	expectNextEpoch(t, key, 65535)
	refused(t, errorOf(standingKeyAt(path).claim(ipA)), "all 65536 epochs")
}

func TestStandingKeyNeverStartsAgainFromZero(t *testing.T) {
	path := secretFile(t, knownSecret)
	s, counter := sure(ReadSecret(path)), path+".epochs"
	key := sure(s.StandingKey())
	surely(CreateSecret(path + "2"))
	bad := map[string]string{
		strings.Replace(usedCounter, " 2\n", " 1\n", 1):     "damaged",
		strings.Replace(usedCounter, "10.0.0.1 2\n", "", 1): "damaged",
		strings.Replace(usedCounter, "v1", "v2", 1):         "version",
		string(sure(os.ReadFile(path + "2.epochs"))):        "belongs to the secret with fingerprint",
		strings.Repeat("\x00", len(usedCounter)):            "damaged",
		usedCounter + freshCounter:                          "damaged",
	}
	for n := range len(usedCounter) - 1 {
		bad[usedCounter[:n]] = "cannot use the counter file"
	}
	for text, want := range bad {
		surely(os.WriteFile(counter, []byte(text), 0o600))
		refused(t, errorOf(s.StandingKey()), want)
		refused(t, errorOf(key.claim(ipA)), want)
		if string(sure(os.ReadFile(counter))) != text {
			t.Errorf("the counter file %q was changed", text)
		}
	}
	surely(os.Remove(counter))
	refused(t, errorOf(s.StandingKey()), "if it is lost, make a new secret")
	refused(t, errorOf(key.claim(ipA)), "no such file")
}

func TestStandingKeyHasOneCounterByEveryPath(t *testing.T) {
	path, elsewhere := secretFile(t, knownSecret), t.TempDir()
	t.Chdir(elsewhere)
	surely(os.Symlink(path, "link"))
	surely(os.WriteFile("link.epochs", []byte(freshCounter), 0o600))
	surely(os.Mkdir(filepath.Dir(path)+"/below", 0o700))
	surely(os.Symlink(filepath.Dir(path)+"/below", "folder"))
	surely(os.Link(path, "hard"))
	refused(t, errorOf(sure(ReadSecret("hard")).StandingKey()), "no such file")
	keys := []DomainKey{standingKeyAt(path), standingKeyAt("link"), standingKeyAt("folder/../secret")}
	t.Chdir("/")
	for i, key := range keys {
		expectNextEpoch(t, key, uint16(i))
	}

	hard := filepath.Join(elsewhere, "hard")
	for want, link := range map[string]func(string, string) error{"another hard link": os.Link, "symbolic link": os.Symlink} {
		surely(link(path+".epochs", hard+".epochs"))
		refused(t, errorOf(sure(ReadSecret(hard)).StandingKey()), want)
		surely(os.Remove(hard + ".epochs"))
	}
}

func TestStandingKeyScattersNoncesInCaseACounterIsRestored(t *testing.T) {
	path := secretFile(t, knownSecret)
	key, seen, bits := standingKeyAt(path), map[uint64]bool{}, uint64(0)
	for range 40 {
		surely(os.WriteFile(path+".epochs", []byte(freshCounter), 0o600))
		first := sure(key.claim(ipA)).firstNonce
		seen[first], bits = true, bits|first
	}
	if len(seen) != 40 || bits != 1<<47-1 { // by chance, once in 20 billion runs
		t.Errorf("%d of 40 starts differ, and they use the bits %#x", len(seen), bits)
	}
}

func TestStandingKeyGivesNoEpochTwiceToProcessesThatAreKilled(t *testing.T) {
	const variable, lanes, rounds = "UETNIC_TEST_CLAIM_FROM", 4, 15
	if path := os.Getenv(variable); path != "" {
		for key := standingKeyAt(path); ; { // until it is killed, or its output is closed
			fmt.Println(sure(key.claim(ipA)).epoch)
		}
	}
	path, seed := secretFile(t, knownSecret), rand.Uint64()
	t.Logf("seed %d", seed)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var mu sync.Mutex
	given, highest := map[int]bool{}, 0
	record := func(line string) {
		mu.Lock()
		defer mu.Unlock()
		epoch, err := strconv.Atoi(line)
		if err != nil || given[epoch] {
			t.Errorf("a process printed %q, which is no epoch or was given before", line)
		}
		given[epoch], highest = true, max(highest, epoch)
	}
	var all sync.WaitGroup
	for lane := range uint64(lanes) {
		all.Go(func() {
			random := rand.New(rand.NewPCG(seed, lane))
			for range rounds {
				child := exec.CommandContext(ctx, sure(os.Executable()), "-test.run=^"+t.Name()+"$")
				child.Env, child.Stderr = append(os.Environ(), variable+"="+path), os.Stderr
				lines := bufio.NewScanner(sure(child.StdoutPipe()))
				surely(child.Start())
				for n := 0; lines.Scan(); n++ {
					if record(lines.Text()); n == 0 {
						time.AfterFunc(time.Duration(random.IntN(20_000))*time.Microsecond, func() { _ = child.Process.Kill() })
					}
				}
				refused(t, child.Wait(), "killed")
			}
		})
	}
	all.Wait()
	// Each kill may waste one epoch.
	next, most := int(sure(standingKeyAt(path).claim(ipA)).epoch), len(given)+lanes*rounds
	t.Logf("%d epochs were given, and %d were recorded by processes that died before they could use them", len(given), next-len(given))
	if len(given) < lanes*rounds || next <= highest || next > most {
		t.Errorf("after %d epochs up to %d, the next is %d", len(given), highest, next)
	}
	if files := sure(os.ReadDir(filepath.Dir(path))); len(files) != 2 {
		t.Errorf("the folder has %v", files)
	}
}
