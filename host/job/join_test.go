package job

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestRanksThatComeBeforeTheMasterGetOneIDAndTable(t *testing.T) {
	all, _ := configs(t, 3)
	for i := range all {
		withFEPs(t, &all[i], "", 0, 2)
	}
	var ids sync.Map
	body := func(_ context.Context, j *Job) error {
		ids.Store(j.ID(), true)
		want := []netip.Addr{netip.MustParseAddr("10.0.0.3"), netip.MustParseAddr("10.2.0.3")}
		if m := j.Members(); len(m) != 3 || m[2].Rank != 2 || m[2].Host == "" || !slices.Equal(m[2].Addresses, want) {
			return fmt.Errorf("the table is %v", m)
		}
		_, err := j.agree()
		return err
	}
	early := make(chan []error)
	go func() { early <- run(t, all[1:], body) }()
	time.Sleep(50 * time.Millisecond)
	succeed(t, append(run(t, all[:1], body), <-early...))
	succeed(t, run(t, all, body))
	count := 0
	for range ids.Range {
		count++
	}
	if count != 2 {
		t.Errorf("two runs had %d IDs", count)
	}
}

func TestRanksCanJoinAgainAsSoonAsTheyHaveClosed(t *testing.T) {
	all, _ := configs(t, 4)
	var ranks sync.WaitGroup
	for _, cfg := range all {
		ranks.Go(func() {
			for range 10 {
				if err := runRank(t.Context(), cfg, barrier); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	ranks.Wait()
}

func TestAMisfitDoomsTheJobAndAllHearWhy(t *testing.T) {
	for want, spoil := range map[string]func(t *testing.T, all []Config){
		"rank 1 is repeated: both HOST and HOST claim it":                            func(_ *testing.T, all []Config) { all[2].Rank = 1 },
		"rank 0 is repeated":                                                         func(_ *testing.T, all []Config) { all[2].Rank = 0 },
		"the world sizes differ: rank 2 on HOST has 4, and rank 0 on HOST has 3":     func(_ *testing.T, all []Config) { all[2].Size = 4 },
		"rank 1 on HOST has mtu = 1024, and rank 0 on HOST has mtu = 4096":           func(t *testing.T, all []Config) { withFEPs(t, &all[1], "mtu = 1024", 0) },
		"rank 1 on HOST has tss = false, and rank 0 on HOST has tss = true":          func(t *testing.T, all []Config) { withFEPs(t, &all[1], "tss = false", 0) },
		`rank 1 on HOST has cc = "rccc", and rank 0 on HOST has cc = "nscc"`:         func(t *testing.T, all []Config) { withFEPs(t, &all[1], `cc = "rccc"`, 0) },
		"rank 2 on HOST has the planes [0 1], and rank 0 on HOST has the planes [0]": func(t *testing.T, all []Config) { withFEPs(t, &all[2], "", 0, 1) },
		"rank 2 on HOST has no FEPs":                                                 func(_ *testing.T, all []Config) { all[2].NoFEPs = true },
	} {
		t.Run(want[:18], func(t *testing.T) {
			t.Parallel()
			all, _ := configs(t, 3)
			for i := range all {
				withFEPs(t, &all[i], "", 0)
			}
			spoil(t, all)
			allFail(t, run(t, all, barrier), want)
		})
	}
}

func TestARankThatComesAfterTheDoomHearsOfIt(t *testing.T) {
	all, _ := configs(t, 3)
	all[1].Size = 2
	master := make(chan []error)
	go func() { master <- run(t, all[:1], barrier) }()
	allFail(t, slices.Concat(run(t, all[1:2], barrier), run(t, all[2:], barrier), <-master), "the world sizes differ")
}

func TestMissingRanksAreListed(t *testing.T) {
	t.Parallel()
	all, _ := configs(t, 12)
	present := []Config{all[0], all[2], all[7], all[8]}
	// A loaded machine may need longer for those that are present.
	for present[1].JoinTimeout = time.Second; ; present[1].JoinTimeout *= 2 {
		errs := run(t, present, barrier)
		want := fmt.Sprintf("gave up waiting in Join (context deadline exceeded after %v): ranks 1, 3-6, 9-11 are missing", present[1].JoinTimeout)
		if strings.Contains(fmt.Sprint(errs[0]), want) || present[1].JoinTimeout > patience/4 {
			if allFail(t, errs, "rank 2 on HOST "+want); !errors.Is(errs[1], context.DeadlineExceeded) {
				t.Error("the error of the rank that gave up does not wrap that of its deadline")
			}
			return
		}
	}
}

func TestAMissingMasterIsNamed(t *testing.T) {
	all, _ := configs(t, 2)
	all[1].JoinTimeout = 100 * time.Millisecond
	says(t, run(t, all[1:], barrier)[0], `rank 0 is missing: no master of the job "test" answered at `+all[1].Master)
}

func TestOutsidersAreToldWhyAndTheJobGoesOn(t *testing.T) {
	all, lines := configs(t, 2)
	otherJob, otherSecret, otherMaster := all[1], all[1], all[0]
	otherJob.Name, otherSecret.Secret, otherMaster.Name = "other", newSecret(t), "other"
	master := make(chan []error)
	go func() { master <- run(t, all[:1], barrier) }()
	says(t, run(t, []Config{otherJob}, barrier)[0], `it belongs to another job: "test", and this process to "other"`)
	says(t, run(t, []Config{otherMaster}, barrier)[0], "the master has no port")
	says(t, run(t, []Config{otherSecret}, barrier)[0],
		fmt.Sprintf("it has another secret: its fingerprint is %s, and this process's is %s", all[0].Secret.Fingerprint(), otherSecret.Secret.Fingerprint()))
	succeed(t, append(run(t, all[1:], func(ctx context.Context, j *Job) error {
		says(t, runRank(ctx, all[1], barrier), "rank 1 is repeated: both HOST and HOST claim it; the job goes on without this process")
		return j.Barrier(ctx)
	}), <-master...))
	if n := len(lines.AllEntries()); n != 4 {
		t.Errorf("the master logged %d lines for 4 outsiders", n)
	}
}

// The silent stray outlasts the test's patience, so a master that waited for it would fail.
func TestStrayConnectionsDoNotHoldTheStartUp(t *testing.T) {
	all, lines := configs(t, 4)
	for i := range all {
		all[i].Silence = 10 * patience
	}
	early := make(chan []error)
	go func() { early <- run(t, all[:2], barrier) }()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	strays := map[string]string{}
	for _, stray := range []struct{ sends, logged string }{
		{"", "it closed the connection without a word"},
		{"uet", "the server takes no more clients"},
		{"GET / HTTP/1.1\r\nHost: master\r\n\r\n", "it does not speak the protocol of uetnic job"},
		{"uetnic job 1\nM\xff\xff\xff\xff", "it announced a message of 4294967295 bytes, and the limit is 4096"},
	} {
		var tcp net.Conn
		eventually(t, "listening", func() bool {
			tcp, _ = net.Dial("tcp", all[0].Master)
			return tcp != nil
		})
		defer func() { _ = tcp.Close() }()
		strays[fmt.Sprintf("dropped a connection from %v: %s", tcp.LocalAddr(), stray.logged)] = stray.sends
		_, err := io.WriteString(tcp, stray.sends)
		if must(t, err); stray.sends == "" {
			must(t, tcp.Close())
		}
	}
	eventually(t, "three strays dropped", func() bool { return len(lines.AllEntries()) == 3 })
	succeed(t, append(run(t, all[2:], barrier), <-early...))
	for _, line := range lines.AllEntries() {
		if _, found := strays[line.Message]; !found {
			t.Errorf("the log has %q", line.Message)
		}
		delete(strays, line.Message)
	}
	if runtime.ReadMemStats(&after); len(strays) > 0 || after.TotalAlloc-before.TotalAlloc > 64<<20 {
		t.Errorf("the log lacks %q, or the %d bytes allocated are too many", strays, after.TotalAlloc-before.TotalAlloc)
	}
}

func TestTwoRanksWithOneAddressAreNamed(t *testing.T) {
	all, _ := configs(t, 2)
	withFEPs(t, &all[0], "", 0)
	all[1].NoFEPs, all[1].FEPFile = false, all[0].FEPFile
	allFail(t, run(t, all, connect), "rank 0 on HOST and rank 1 on HOST both have the address 10.0.0.1")
}

func TestACardThatCannotBeOpenedFailsTheJob(t *testing.T) {
	all, _ := configs(t, 2)
	withFEPs(t, &all[0], "", 0)
	withFEPs(t, &all[1], "", 0)
	allFail(t, run(t, all, func(ctx context.Context, j *Job) error {
		if j.Rank() == 0 {
			return j.Barrier(ctx)
		}
		return connect(ctx, j)
	}), "rank 1 on HOST aborted: the FEP 10.0.0.2")
}
