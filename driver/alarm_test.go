package driver_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sirupsen/logrus"
	logtest "github.com/sirupsen/logrus/hooks/test"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/hw/abi"
)

func limited(t *testing.T, limit uint32, onAlarm func(uet.Alarm)) *member {
	return newMember(t, 1, 16, uet.Config{Domain: uet.DomainConfig{Key: newDomainKey(t), PacketLimit: limit}, OnAlarm: onAlarm})
}

func (m *member) expectAlarms(want ...uet.Alarm) {
	m.f.t.Helper()
	got, err := m.Alarms()
	must(m.f.t, err)
	if !slices.Equal(got, want) {
		m.f.t.Errorf("got the alarms %q, want %q", got, want)
	}
}

func TestAKeyRaisesEachAlarmOnceInAGeneration(t *testing.T) {
	a := limited(t, 1000, func(got uet.Alarm) { t.Errorf("the hook got %v", got) })
	d := a.Domain()
	alarm := func(kind uet.AlarmKind, left uint32) uet.Alarm {
		return uet.Alarm{Kind: kind, Domain: d, SDI: 1, Generation: d.Generation(), PacketsLeft: left}
	}
	a.used[0] = 499
	a.expectAlarms()
	a.used[0] = 500
	a.expectAlarms(alarm(uet.AlarmKeyWorn, 500))
	a.used[0] = 999
	a.expectAlarms()
	a.used[0] = 1000
	a.expectAlarms(alarm(uet.AlarmKeySpent, 0))
	a.expectAlarms()

	must(t, errors.Join(d.Prepare(), d.Switch()))
	a.used[0] = 0
	a.expectAlarms()
	a.used[0] = 1000
	a.expectAlarms(alarm(uet.AlarmKeyWorn, 0), alarm(uet.AlarmKeySpent, 0))
}

func TestBadTagsAndMissingKeysRaiseAlarms(t *testing.T) {
	a := limited(t, 0, nil)
	for _, step := range [][2]uint64{{999, 0}, {1000, 1000}, {1999, 0}, {1<<48 - 1, 1<<48 - 1001}, {998, 0}, {999, 1000}} {
		if a.setCounter("rx_bad_icv", step[0]); step[1] == 0 {
			a.expectAlarms()
		} else {
			a.expectAlarms(uet.Alarm{Kind: uet.AlarmBadTags, Packets: step[1]})
		}
	}
	a.setCounter("rx_key_miss", 3)
	a.f.regs[abi.KeyMissOffset], a.f.regs[abi.KeyMissOffset+4], a.f.regs[abi.KeyMissOffset+8] = 0x0200000a, 1<<24|9, 6
	writes := len(a.f.tables)
	a.expectAlarms(uet.Alarm{Kind: uet.AlarmKeyMiss, Packets: 3, Source: peerIP, SDI: 9, AN: 1, Epoch: 6})
	a.expectAlarms()
	expect(t, "entries", len(a.f.tables), writes)
	a.f.gone = true
	_, err := a.Alarms()
	expectIs(t, err, uet.ErrLost)
}

func TestPollsAndWaitsLookOnceInAnInterval(t *testing.T) {
	done := make([]uet.Completion, 1)
	for limit, interval := range map[uint32]time.Duration{0: 100 * time.Millisecond, 1_000_000: 2 * time.Millisecond} {
		var at []time.Duration
		var a *member
		a = limited(t, limit, func(uet.Alarm) { at = append(at, a.Now()) })
		opened := a.Now()
		e, _ := a.connect(nil)
		poll := func() { _, _ = e.Poll(done) }
		a.setCounter("rx_key_miss", 1)
		a.f.now = opened + interval - 1
		reads := a.f.reads
		expect(t, "allocations", testing.AllocsPerRun(10, poll), 0)
		expect(t, "reads before the first look", a.f.reads, reads)
		a.f.now++
		poll()
		reads = a.f.reads
		poll()
		expect(t, "reads after it", a.f.reads, reads)

		a.setCounter("rx_key_miss", 2)
		_, err := e.Wait(done, interval*3/2)
		expectIs(t, err, uet.ErrDeadline)
		a.setCounter("rx_key_miss", 3)
		must(t, a.Wait(a.Now()+time.Hour))
		for i := range at {
			at[i] = (at[i] - opened).Round(interval / 50)
		}
		expect(t, "times of the alarms", fmt.Sprint(at), fmt.Sprint([]time.Duration{interval, 2 * interval, 3 * interval}))
	}
}

func TestTheSmallestLimitSetsTheIntervalAndTheHookMayRotate(t *testing.T) {
	a := limited(t, 0, func(got uet.Alarm) { must(t, errors.Join(got.Domain.Prepare(), got.Domain.Switch())) })
	d, err := a.Join(uet.DomainConfig{Key: newDomainKey(t), SDI: 2, PacketLimit: 50_000})
	must(t, err)
	a.used[1] = 25_000
	must(t, a.Wait(0)) // the first after a store never sleeps
	start := a.Now()
	must(t, a.Wait(time.Hour))
	expect(t, "the wait", (a.Now() - start).Truncate(50*time.Microsecond), 100*time.Microsecond)
	expect(t, "generations", [2]uint64{a.Domain().Generation(), d.Generation()}, [2]uint64{0, 1})
}

func TestWithoutAHookAnAlarmIsAWarningInTheLog(t *testing.T) {
	defer logrus.StandardLogger().ReplaceHooks(logrus.LevelHooks{})
	log := logtest.NewGlobal()
	a := limited(t, 0, nil)
	a.setCounter("rx_bad_icv", 1234)
	must(t, errors.Join(a.Wait(0), a.Wait(time.Hour)))
	if e := log.LastEntry(); e == nil || e.Level != logrus.WarnLevel || e.Data["card"] != "10.0.0.1" || !strings.Contains(e.Message, "1234 packets failed authentication") {
		t.Errorf("the log ends with %+v", e)
	}
}

func TestATimeoutBlamesTheKeyOnlyWhileThatIsSpent(t *testing.T) {
	a := limited(t, 100, func(uet.Alarm) {})
	e, peers := a.connect(nil, 2)
	done := make([]uet.Completion, 1)
	ends := func(outcome abi.Outcome) error {
		_, err := e.Write(uet.Write{To: peers[0], Data: []byte{1}})
		must(t, err)
		a.f.complete(0, a.f.fetch(0)[0], outcome, 0)
		_, err = e.Wait(done, time.Millisecond)
		must(t, err)
		return done[0].Err
	}
	expectIs(t, ends(abi.OutcomeTimeout), uet.ErrUnreachable)
	a.used[0] = 100
	expectIs(t, ends(abi.OutcomeTimeout), uet.ErrKeySpent)
	expectIs(t, ends(abi.OutcomeNoCredit), uet.ErrKeySpent)
	expectIs(t, ends(abi.OutcomeDMA), uet.ErrDMA)
	_, err := e.Wait(done, time.Microsecond)
	expectIs(t, err, uet.ErrKeySpent)
	expectIs(t, err, uet.ErrDeadline)

	must(t, errors.Join(a.Domain().Prepare(), a.Domain().Switch()))
	a.used[0] = 0
	expectIs(t, ends(abi.OutcomeTimeout), uet.ErrUnreachable)
}
