package link

import (
	"reflect"
	"slices"
	"time"
)

// maxEntries is far more than the one neighbour of a real cable. Past it newcomers are ignored, so a flood displaces nobody.
const maxEntries = 32

// A Change is what became of a [Neighbour].
type Change string

// The changes.
const (
	NeighbourFound     Change = "found"
	NeighbourChanged   Change = "changed"   // it describes itself otherwise
	NeighbourShutDown  Change = "shut down" // it sent a TTL of 0
	NeighbourExpired   Change = "expired"   // it was silent for its TTL
	NeighbourUnplugged Change = "unplugged" // the link went down
)

// A table holds the neighbours in the order found.
type table struct {
	entries []*entry
	watcher func(Change, Neighbour)
}

type entry struct {
	id      identity
	frame   []byte
	offer   offer
	expires time.Duration
}

// neighbour returns a copy that the caller may keep and change.
func (e *entry) neighbour() Neighbour {
	_, n, _ := readLLDP(e.frame)
	return n
}

func (t *table) find(id identity) *entry {
	if i := slices.IndexFunc(t.entries, func(e *entry) bool { return e.id == id }); i >= 0 {
		return t.entries[i]
	}
	return nil
}

// store reports whether there was room for n, which frame describes.
func (t *table) store(id identity, n Neighbour, frame []byte, now time.Duration) bool {
	e, change := t.find(id), NeighbourChanged
	if e == nil {
		if len(t.entries) == maxEntries {
			return false
		}
		e, change = &entry{id: id}, NeighbourFound
		t.entries = append(t.entries, e)
	}
	if e.expires = now + n.TTL; !reflect.DeepEqual(e.neighbour(), n) {
		e.frame, e.offer = slices.Clone(frame), readOffer(n.TLVs)
		t.tell(change, e)
	}
	return true
}

func (t *table) remove(why Change, gone func(*entry) bool) {
	for i := slices.IndexFunc(t.entries, gone); i >= 0; i = slices.IndexFunc(t.entries, gone) {
		e := t.entries[i]
		t.entries = slices.Delete(t.entries, i, i+1)
		t.tell(why, e)
	}
}

func (t *table) tell(c Change, e *entry) {
	if t.watcher != nil {
		t.watcher(c, e.neighbour())
	}
}

// Neighbours returns those that LLDP knows as of the last poll, in the order found. There are at most 32.
func (l *Link) Neighbours() []Neighbour {
	var all []Neighbour
	for _, e := range l.lldp.entries {
		all = append(all, e.neighbour())
	}
	return all
}

// Watch calls f with each neighbour known now, as found, and then with each change, from within the calls that poll.
// So f must not poll or close the link. It replaces any earlier f, and may be nil.
func (l *Link) Watch(f func(Change, Neighbour)) {
	l.lldp.watcher = f
	for _, e := range l.lldp.entries {
		l.lldp.tell(NeighbourFound, e)
	}
}
