package engine

import (
	"net/netip"
	"slices"

	"github.com/uetnic/uetnic/host/provider/internal/fi"
)

// A Vector is an address vector. Whatever its type, an address gets the lowest index that is free.
// Inserting sends nothing: cards meet when one first has something for the other.
type Vector struct {
	child
	addresses []fi.Address // a free index has the zero value
	firstFree int          // none below it is
	senders   map[sender][]uint64
}

// A sender is what a message says of its origin.
type sender struct {
	ip   netip.Addr
	rank uint32
}

// OpenVector returns an empty address vector.
func (d *Domain) OpenVector() *Vector {
	return &Vector{child: d.adopt(), senders: map[sender][]uint64{}}
}

// Insert adds an address in the form that fi_getname gives, and returns its index.
func (v *Vector) Insert(b []byte) (index uint64, err error) {
	a, err := fi.ParseAddress(b)
	if err != nil {
		return fi.NoAddress, err
	}
	switch plane, own := v.domain.dev.plane, v.domain.card.IP(); {
	case int(a.Plane) != plane:
		return fi.NoAddress, fi.EHOSTUNREACH.Errorf("%v cannot be reached from plane %d: give all ranks the same %s", a, plane, PlaneVariable)
	case a.IP.Is4() != own.Is4():
		return fi.NoAddress, fi.EHOSTUNREACH.Errorf("%v cannot be reached from %v, which has another version of IP", a, own)
	}
	err = v.domain.locked(func() error {
		for v.firstFree < len(v.addresses) && v.addresses[v.firstFree].IP.IsValid() {
			v.firstFree++
		}
		if v.firstFree == len(v.addresses) {
			v.addresses = append(v.addresses, a)
		}
		index, v.addresses[v.firstFree] = uint64(v.firstFree), a
		v.senders[sender{a.IP, a.Rank}] = append(v.senders[sender{a.IP, a.Rank}], index)
		return nil
	})
	return index, err
}

// Remove frees an index. Transfers to it that have been posted go on.
func (v *Vector) Remove(index uint64) error {
	return v.domain.locked(func() error {
		a, err := v.at(index)
		if err != nil {
			return err
		}
		s := sender{a.IP, a.Rank}
		if v.senders[s] = slices.DeleteFunc(v.senders[s], func(i uint64) bool { return i == index }); len(v.senders[s]) == 0 {
			delete(v.senders, s)
		}
		v.addresses[index], v.firstFree = fi.Address{}, min(v.firstFree, int(index))
		return nil
	})
}

// Lookup returns the address at an index.
func (v *Vector) Lookup(index uint64) (a fi.Address, err error) {
	err = v.domain.locked(func() (err error) { a, err = v.at(index); return err })
	return a, err
}

func (v *Vector) at(index uint64) (fi.Address, error) {
	if index >= uint64(len(v.addresses)) || !v.addresses[index].IP.IsValid() {
		return fi.Address{}, fi.EINVAL.Errorf("the address vector has no address %d", int64(index))
	}
	return v.addresses[index], nil
}

func (v *Vector) indexOf(s sender) uint64 {
	if indexes := v.senders[s]; len(indexes) > 0 {
		return indexes[0]
	}
	return fi.NoAddress
}
