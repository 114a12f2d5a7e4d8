package fep

import (
	"errors"
	"io/fs"
	"net/netip"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/uetnic/uetnic/host/uet"
)

// sample has every key of version 1, and must open for ever.
const sample = `version = 1
tss = false
cc = "rccc"
spray = "single"
trim = false
mtu = 1024
vlan = 5
priority = 3
round_trip = "1.8us"

[[fep]]
device = "3b:00.0"
ip = "fd00::1/64"
plane = 2
mac = "02:aa:00:00:00:01"

[[fep]]
device = "serve:0"
ip = "10.0.0.1/24"
gateway = "10.0.0.254"

[[fep]]
device = "/run/card1.sock"
ip = "10.0.0.2"
`

var sampleFile = File{
	Protection: uet.CRC, Congestion: uet.Congestion{Algorithm: uet.RCCC, Spraying: uet.SinglePath, NoTrim: true},
	Network: uet.Network{MTU: 1024, VLAN: 5, Priority: 3}, RoundTrip: 1800 * time.Nanosecond,
	FEPs: []FEP{
		{Device: "0000:3b:00.0", IP: netip.MustParsePrefix("fd00::1/64"), Plane: 2, MAC: [6]byte{2, 0xaa, 5: 1}},
		{Device: "serve:0", IP: netip.MustParsePrefix("10.0.0.1/24"), Gateway: netip.MustParseAddr("10.0.0.254"), MAC: [6]byte{2, 0, 10, 0, 0, 1}},
		{Device: "/run/card1.sock", IP: netip.MustParsePrefix("10.0.0.2/32"), MAC: [6]byte{2, 0, 10, 0, 0, 2}},
	},
}

func env(pairs ...string) func(string) string {
	values := map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		values[pairs[i]] = pairs[i+1]
	}
	return func(name string) string { return values[name] }
}

func save(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "f.toml")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func expectError(t *testing.T, what string, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%q gave %v; want %s", what, err, want)
	}
}

func TestTheSampleOpensHoweverItIsSaved(t *testing.T) {
	written, err := sampleFile.Marshal()
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"clean":      sample,
		"by Marshal": string(written),
		"on Windows": "\ufeff" + strings.ReplaceAll(strings.TrimSpace(sample), "\n", "\r\n"),
		"commented":  "# cards\n\n" + strings.ReplaceAll(sample, "\n", " # note\n\n\t"),
		"by hand":    strings.NewReplacer(`= "`, `=' `, `"`, ` '`, "[[fep]]", "[[ FEP ]]", "ip ", "IP", "rccc", "RCCC", "serve", "Serve", "8us", "8 µs", "02:aa:00:00:00:01", "02-AA-00-00-00-01").Replace(sample),
	} {
		if f, err := Load(env(FileVariable, save(t, text))); err != nil || !reflect.DeepEqual(f, sampleFile) {
			t.Errorf("%s: %+v, %v", name, f, err)
		}
	}
}

func TestDefaultsAreTSSAndSocketsBesideTheFile(t *testing.T) {
	path := save(t, "version = 1\n[[fep]]\ndevice = 'a.sock'\nip = '10.0.0.1'")
	f, err := Read(path)
	if err != nil || f.FEPs[0].Device != filepath.Join(filepath.Dir(path), "a.sock") || !reflect.DeepEqual(f, File{Protection: uet.TSS, FEPs: f.FEPs}) {
		t.Errorf("%+v, %v", f, err)
	}
}

func TestEachMistakeIsNamedWithItsLine(t *testing.T) {
	const v, first = "version = 1\n", "version = 1\n[[fep]]\ndevice = 'serve:0'\nip = '10.0.0.1/24'\n"
	const second = first + "[[fep]]\n"
	for text, want := range map[string]string{
		"":                                  ":1: it has no version",
		"later = 1\nversion = 2\n[x]":       ":2: the file is of version 2",
		"version = '1'":                     ":1: version must be a whole number",
		"\xff\xfev\x00":                     "save it as UTF-8",
		v:                                   ":1: it lists no card",
		v + "tss = 'off'":                   ":2: tss must be true or false",
		v + "tss = true\nTSS = false":       ":3: tss is already set on line 2",
		v + "cc = 'reno'":                   `:2: there is no congestion control algorithm "reno"`,
		v + "mtu = 1500":                    ":2: the payload MTU is 1500",
		v + "mtu = 0":                       ":2: mtu is 0",
		v + "vlan = 4095":                   ":2: vlan is 4095",
		v + "priority = 1":                  ":2: the priority is 1, but without a VLAN",
		v + "round_trip = 2":                ":2: round_trip must be text in quotes",
		v + "round_trip = '2'":              `:2: "2" is not a time`,
		v + "ip = '10.0.0.1'":               `:2: unknown key "ip"`,
		v + "[fep]":                         `:2: unknown section "fep"`,
		v + "[[feps]]":                      `:2: unknown section "feps"`,
		v + "[[fep]]\nip = 10.0.0.1":        ":3: ",
		v + "[[fep]]\nip = '10.0.0.1'":      ":2: this [[fep]] has no device",
		v + "[[fep]]\ndevice = 'pci'":       ":2: this [[fep]] has no ip",
		v + "[[fep]]\ndevice = 'eth0'":      `:3: "eth0" names no device`,
		v + "[[fep]]\nip = '10.0.0/8'":      `:3: ip is "10.0.0/8"`,
		first + "tss = false":               "go before the first [[fep]]",
		first + "ip = '10.0.0.2'":           ":5: ip is already set on line 4",
		first + "plane = -1":                ":5: plane is -1",
		first + "mac = ''":                  ":5: mac is empty",
		first + "mac = '01:00:00:00:00:01'": ":5: ",
		first + "mac = '00:00:00:00:00:00'": ":5: ",
		first + "gateway = '10.0.1.1'":      ":5: the gateway 10.0.1.1 is outside the subnet",

		second + "device = 'pci'\nip = '224.0.0.1'":                           ":7: ",
		second + "device = 'SERVE:00'\nip = '10.0.0.2'":                       ":6: the device serve:0 belongs to another FEP, on line 3",
		second + "device = 'pci'\nip = '10.0.0.1/8'\nplane = 1":               ":7: the address 10.0.0.1 belongs to another FEP, on line 4",
		second + "device = 'pci'\nip = '10.0.0.2'\nmac = '02:00:0a:00:00:01'": ":8: the MAC address 02:00:0a:00:00:01 belongs to another FEP",
		second + "device = 'pci'\nip = 'fd00::1'":                             ":7: plane 0 has both IPv4 and IPv6",
	} {
		_, err := Read(save(t, text))
		expectError(t, text, err, want)
	}
}

// Counting each statement's line from the file's start would take minutes.
func TestTheLongestFileIsReadToItsLastLine(t *testing.T) {
	_, err := Read(save(t, strings.Repeat("[a]\n", 262_000)+"b = 1\nb = 2"))
	expectError(t, "the file", err, ":262002: b is already set on line 262001")
}

func FuzzWhatIsReadCanBeWrittenAndReadAgain(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		file, _, err := parse([]byte(text), "/")
		if err != nil {
			return
		}
		written, err := file.Marshal()
		if again, _, _ := parse(written, "/"); err != nil || !reflect.DeepEqual(file, again) {
			t.Errorf("%+v came back as %+v: %v", file, again, err)
		}
	})
}

func TestMarshalRefusesWhatWouldNotComeBack(t *testing.T) {
	for want, f := range map[string]File{
		"lists no card": {},
		"unprotected":   {Protection: uet.Unprotected, FEPs: sampleFile.FEPs},
		"classes":       {Network: uet.Network{Classes: uet.Classes{Data: 1}}, FEPs: sampleFile.FEPs},
	} {
		_, err := f.Marshal()
		expectError(t, "Marshal", err, want)
	}
}

func TestALocalRankHasOneFEPOnEachPlane(t *testing.T) {
	all := sampleFile.FEPs
	if feps, err := sampleFile.OfLocalRank(0); err != nil || !reflect.DeepEqual(feps, []FEP{all[1], all[0]}) {
		t.Errorf("%+v, %v", feps, err)
	}
	_, err := sampleFile.OfLocalRank(1)
	expectError(t, "rank 1", err, "local rank 1 has no card on plane 2, where the FEP file lists 1")
	if feps, err := (File{FEPs: all[1:]}).OfLocalRank(1); err != nil || !reflect.DeepEqual(feps, all[2:]) {
		t.Errorf("%+v, %v", feps, err)
	}
}

func TestErrorsNameTheirVariables(t *testing.T) {
	absent := filepath.Join(t.TempDir(), "absent")
	_, err := Load(env(FileVariable, absent))
	if expectError(t, "Load", err, "UETNIC_FEPS"); !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
	_, err = Secret(env())
	expectError(t, "no secret", err, "UETNIC_SECRET is not set")
	_, err = Secret(env(SecretVariable, absent))
	expectError(t, "an absent secret", err, "UETNIC_SECRET: ")
	for _, text := range []string{"-1", "16777216", "0x", "1.5", "job"} {
		_, _, err = JobID(env(JobVariable, text))
		expectError(t, text, err, "UETNIC_JOB is")
	}
	for text, want := range map[string]uint32{"": 0, "0": 0, "\t010\r": 10, "0XFFffff": 16777215} {
		if id, set, err := JobID(env(JobVariable, text)); id != want || set != (text != "") || err != nil {
			t.Errorf("%q gave %d, %v, %v", text, id, set, err)
		}
	}
}

func TestTheKeyLogIsPrivateAndSpoilsNothing(t *testing.T) {
	if log, err := KeyLog(env()); log != nil || err != nil {
		t.Errorf("%v, %v", log, err)
	}
	path := save(t, "first\n")
	for _, input := range []string{SecretVariable, FileVariable} {
		_, err := KeyLog(env(KeyLogVariable, path, input, path))
		expectError(t, input, err, "would spoil")
	}
	log, err := KeyLog(env(KeyLogVariable, path))
	if err != nil {
		t.Fatal(err)
	}
	_, err = log.Write([]byte("second\n"))
	text, _ := os.ReadFile(path)
	if info, _ := os.Stat(path); errors.Join(err, log.Close()) != nil || string(text) != "first\nsecond\n" || info.Mode() != 0o600 {
		t.Errorf("%q, mode %v: %v", text, info.Mode(), err)
	}
	if err := syscall.Mkfifo(path+".pipe", 0o600); err != nil {
		t.Fatal(err)
	}
	_, err = KeyLog(env(KeyLogVariable, path+".pipe"))
	expectError(t, "a pipe that nobody reads", err, "UETNIC_KEYLOG")
}
