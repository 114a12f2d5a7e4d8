package uet

import (
	"fmt"
	"math"
	"net/netip"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/uetnic/uetnic/driver"
)

// An AlarmKind is what an [Alarm] is about.
type AlarmKind uint8

// The kinds of alarm.
const (
	AlarmKeyWorn  AlarmKind = iota + 1 // a domain's key has sealed half of its limit; once in a generation
	AlarmKeySpent                      // it has sealed all, and the domain sends nothing; once in a generation
	AlarmBadTags                       // 1,000 more packets have failed authentication; traffic goes on
	AlarmKeyMiss                       // packets have come for which the card has no key
)

// String returns the name in lower case.
func (k AlarmKind) String() string {
	if k < AlarmKeyWorn || k > AlarmKeyMiss {
		return fmt.Sprintf("alarm %d", uint8(k))
	}
	return [...]string{"key worn", "key spent", "bad tags", "key miss"}[k-AlarmKeyWorn]
}

// An Alarm is news of a card's security. It holds nothing secret.
type Alarm struct {
	Kind AlarmKind
	SDI  uint32 // of all but AlarmBadTags

	// Of AlarmKeyWorn and AlarmKeySpent.
	Domain      *Domain
	Generation  uint64
	PacketsLeft uint32

	// Of AlarmBadTags and AlarmKeyMiss: the packets since the last alarm of that kind.
	Packets uint64

	// Of AlarmKeyMiss: what the last such packet claimed. Anyone may have forged
	// that, so report it, and never pass it to [Domain.SetPeerEpoch].
	Source netip.Addr // over IPv6 the SSI, written as an IPv4 address
	AN     uint8
	Epoch  uint16
}

// String says what happened and what to try.
func (a Alarm) String() string {
	switch a.Kind {
	case AlarmKeyWorn:
		return fmt.Sprintf("%v: generation %d of SDI %d may seal %d more packets; rotate the domain's keys", a.Kind, a.Generation, a.SDI, a.PacketsLeft)
	case AlarmKeySpent:
		return fmt.Sprintf("%v: generation %d of SDI %d has reached its packet limit, and the domain sends nothing until its keys are rotated", a.Kind, a.Generation, a.SDI)
	case AlarmBadTags:
		return fmt.Sprintf("%v: %d packets failed authentication; a peer has another key or generation, or frames are damaged or forged", a.Kind, a.Packets)
	case AlarmKeyMiss:
		return fmt.Sprintf("%v: %d packets had no key, the last claiming source %v, SDI %d, AN %d and epoch %d; if that is a member, connect to it and check its epoch and generation",
			a.Kind, a.Packets, a.Source, a.SDI, a.AN, a.Epoch)
	default:
		return a.Kind.String()
	}
}

const (
	badTagsPerAlarm = 1000

	fastestPacket = 16 * time.Nanosecond
	looksPerKey   = 8 // at that rate
	longestLook   = driver.CheckInterval
	never         = time.Duration(math.MaxInt64)
)

// A lookout is the part of a card that looks for alarms.
type lookout struct {
	onAlarm  func(Alarm)
	nextLook time.Duration
	told     driver.Counters // as at the last alarm about each
}

func (c *Card) logAlarm(a Alarm) { logrus.WithField("card", c.ip.String()).Warn(a.String()) }

// planLook brings the next look forward to one interval from now, unless it is sooner.
func (c *Card) planLook() {
	interval := longestLook
	for _, d := range c.domains {
		if !d.toldSpent {
			interval = min(interval, time.Duration(d.limit)*fastestPacket/looksPerKey)
		}
	}
	c.nextLook = min(c.nextLook, c.Now()+interval)
}

// lookIfDue checks the card's health, and hands any new alarms to the hook, which may call the card in turn.
func (c *Card) lookIfDue() error {
	if c.Now() < c.nextLook {
		return nil
	}
	alarms, err := c.Alarms()
	for _, a := range alarms {
		c.onAlarm(a)
	}
	return err
}

// Alarms looks now, and returns the alarms that are new since the last look. [Config.OnAlarm]
// does not get those. It reads two registers for each domain, and six or nine more.
// Like Poll, it checks the card's health once in a [driver.CheckInterval].
func (c *Card) Alarms() (alarms []Alarm, err error) {
	c.nextLook = never
	defer c.planLook()
	if err := c.dev.Check(); err != nil || c.protection != TSS {
		return nil, err
	}
	for _, d := range c.domains {
		if alarms, err = d.wornAlarms(alarms); err != nil {
			return alarms, err
		}
	}
	bad, err := c.risen("rx_bad_icv", badTagsPerAlarm)
	if err != nil {
		return alarms, err
	}
	if bad > 0 {
		alarms = append(alarms, Alarm{Kind: AlarmBadTags, Packets: bad})
	}
	missed, err := c.risen("rx_key_miss", 1)
	if err != nil || missed == 0 {
		return alarms, err
	}
	last, err := c.dev.KeyMiss()
	if err != nil {
		return alarms, err
	}
	return append(alarms, Alarm{Kind: AlarmKeyMiss, Packets: missed, Source: netip.AddrFrom4(last.Source), SDI: last.SDI, AN: last.AN, Epoch: last.Epoch}), nil
}

// risen returns how far a counter has risen since it last returned more than 0, or 0 if that is below least.
func (c *Card) risen(counter string, least uint64) (uint64, error) {
	now, err := c.dev.Counter(counter)
	if err != nil {
		return 0, err
	}
	rise := driver.Counters{counter: now}.Since(c.told)[counter]
	if rise < least {
		return 0, nil
	}
	c.told[counter] = now
	return rise, nil
}
