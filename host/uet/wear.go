package uet

import "time"

// wear is what the host knows of how far a domain's sealing key is used up.
type wear struct {
	limit  uint32
	left   uint32        // packets
	leftAt time.Duration // when there were at least so many

	toldWorn, toldSpent bool
}

// PacketsLeft reads how many packets the card may still seal before [Domain.Switch]. ACKs and resends count too.
func (d *Domain) PacketsLeft() (uint32, error) {
	if err := d.err(); err != nil {
		return 0, err
	}
	before := d.card.Now()
	left, err := d.dev.PacketsLeft()
	if err == nil {
		d.left, d.leftAt = left, before
	}
	return left, err
}

// Spent reports whether the domain's key has reached its limit, so that the card sends nothing in the domain.
// It reads a register only if the key could have run out since the last reading.
func (d *Domain) Spent() bool {
	if d.err() != nil {
		return false
	}
	// No card seals more than a packet a cycle.
	soonest := d.leftAt + time.Duration(d.left)*time.Microsecond/time.Duration(d.card.info.ClockMHz)
	if d.left > 0 && d.card.Now() >= soonest {
		_, _ = d.PacketsLeft() // a failure loses the card, which the next call reports
	}
	return d.left == 0
}

// wornAlarms reads the key's use, and appends the alarms that this generation has not raised yet.
func (d *Domain) wornAlarms(alarms []Alarm) ([]Alarm, error) {
	if d.toldSpent {
		return alarms, nil
	}
	left, err := d.PacketsLeft()
	if err != nil {
		return alarms, err
	}
	alarm := Alarm{Domain: d, SDI: d.sdi, Generation: d.generation, PacketsLeft: left}
	if left <= d.limit/2 && !d.toldWorn {
		d.toldWorn, alarm.Kind = true, AlarmKeyWorn
		alarms = append(alarms, alarm)
	}
	if left == 0 {
		d.toldSpent, alarm.Kind = true, AlarmKeySpent
		alarms = append(alarms, alarm)
	}
	return alarms, nil
}
