package uet_test

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/uet"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectIs(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

func expectText(t testing.TB, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestAddressAsText(t *testing.T) {
	const text = "10.0.0.9/02:00:00:00:0a:01/4095"
	want := uet.Address{IP: netip.MustParseAddr("10.0.0.9"), MAC: [6]byte{2, 0, 0, 0, 10, 1}, PID: 4095}
	var got uet.Address
	must(t, got.UnmarshalText([]byte(strings.ToUpper(text)+"\r\n")))
	if back, _ := got.MarshalText(); got != want || string(back) != text {
		t.Errorf("read %#v and wrote %s", got, back)
	}
	for _, bad := range []string{"", "10.0.0.9", "x/02:00:00:00:0a:01/1", "10.0.0.9/02:00/1", "10.0.0.9/02:00:00:00:0a:01/4096", text + "/1"} {
		expectText(t, got.UnmarshalText([]byte(bad)), "not an endpoint's address")
	}
}

func TestOpenRefusesBeforeItTouchesTheCard(t *testing.T) {
	untouchable := struct{ driver.Bus }{}
	key, err := uet.NewDomainKey()
	must(t, err)
	for want, cfg := range map[string]uet.Config{
		"TSS needs a fresh DomainKey": {},
		"nothing would be encrypted":  {Protection: uet.CRC, Domain: uet.DomainConfig{Key: key}},
		"source of randomness":        {Protection: uet.CRC, Rand: strings.NewReader("")},
	} {
		_, err := uet.Open(untouchable, cfg)
		expectText(t, err, want)
	}
}

func TestProfilesNameWhatTheyLack(t *testing.T) {
	info := driver.Info{CanWrite: true, CanROD: true, CanUUD: true, CanSend: true, CanAtomics: true, CanNSCC: true, CanUseOnce: true}
	const want = "[{AI Base []} {AI Full [reads]} {HPC [reads RUDI small and medium headers]}]"
	expect(t, "profiles", fmt.Sprint(uet.Profiles(info)), want)
	expect(t, "AI Base is whole", uet.Profiles(info)[0].Whole(), true)
	info.CanNSCC = false
	expect(t, "and without NSCC", uet.Profiles(info)[0].Whole(), false)
}
