package stripe

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
	"unsafe"

	"github.com/uetnic/uetnic/host/uet"
)

// A Key lets the other ranks write a region. It stays good when planes are lost.
type Key struct {
	rank, id uint32
	length   uint64
	planes   uint8
	keys     [MaxPlanes]uet.Key // as they were; a fence changes them, and senders then ask by id
}

const keyHead = 16

// MaxKeyBytes is the longest binary form of a [Key]. The keys of one group's regions all have the same length.
const MaxKeyBytes = keyHead + 8*MaxPlanes

// MarshalBinary implements encoding.BinaryMarshaler.
func (k Key) MarshalBinary() ([]byte, error) {
	if k.planes == 0 {
		return nil, errors.New("only a region with RemoteWrite has a key")
	}
	le := binary.LittleEndian
	b := le.AppendUint64(le.AppendUint32(le.AppendUint32(nil, k.rank), k.id), k.length)
	for _, key := range k.keys[:k.planes] {
		b = le.AppendUint64(b, uint64(key))
	}
	return b, nil
}

// UnmarshalBinary implements encoding.BinaryUnmarshaler.
func (k *Key) UnmarshalBinary(b []byte) error {
	if len(b) <= keyHead || len(b) > MaxKeyBytes || len(b)%8 != 0 {
		return fmt.Errorf("%d bytes are not a key, which has %d and 8 more for each of 1 to %d planes", len(b), keyHead, MaxPlanes)
	}
	le := binary.LittleEndian
	*k = Key{rank: le.Uint32(b), id: le.Uint32(b[4:]), length: le.Uint64(b[8:]), planes: uint8((len(b) - keyHead) / 8)}
	for i := range k.keys[:k.planes] {
		k.keys[i] = uet.Key(le.Uint64(b[keyHead+8*i:]))
	}
	return nil
}

// A Region is memory that is registered on every plane.
type Region struct {
	group *Group // nil once deregistered
	mem   []byte
	key   Key
	uses  int // by writes that have not ended, with several planes

	// A fence replaces what is exposed while writes go on from the same memory, so the two are apart.
	local, exposed [MaxPlanes]*uet.Region
}

// Register lets the cards reach mem, as [uet.Endpoint.Register] does. The access is uet.Source,
// uet.RemoteWrite or both; data may be sent from any region.
func (g *Group) Register(mem []byte, access uet.Access) (*Region, error) {
	if g.err != nil {
		return nil, g.err
	}
	if access == 0 || access&^(uet.Source|uet.RemoteWrite) != 0 {
		return nil, fmt.Errorf("register %d bytes: the access is %#x; it must be Source, RemoteWrite or both", len(mem), uint8(access))
	}
	r := &Region{group: g, mem: mem}
	for _, p := range g.planes {
		if err := g.excuse(p, r.register(p, access)); err != nil {
			return nil, errors.Join(fmt.Errorf("plane %d: %w", p.index, err), r.Deregister())
		}
	}
	if access&uet.RemoteWrite != 0 {
		r.name()
	}
	return r, nil
}

func (r *Region) register(p *plane, access uet.Access) (err error) {
	if p.down {
		return nil
	}
	if access&uet.RemoteWrite == 0 {
		r.local[p.index], err = p.Endpoint.Register(r.mem, uet.Source)
		return err
	}
	if r.local[p.index], err = p.Endpoint.Register(r.mem, uet.Destination); err != nil {
		return err
	}
	return r.expose(p)
}

func (r *Region) expose(p *plane) (err error) {
	if r.exposed[p.index], err = p.Endpoint.Register(r.mem, uet.RemoteWrite); err == nil {
		r.key.keys[p.index] = r.exposed[p.index].Key()
	}
	return err
}

// name gives r its id. Ids count up from a random start, so that neither an old key nor another group's finds a region.
func (r *Region) name() {
	g := r.group
	if g.lastID == 0 {
		g.lastID = uint32(cmp.Or(r.key.keys[:]...) >> 16)
	}
	for g.lastID++; g.regions[g.lastID] != nil; {
		g.lastID++
	}
	g.regions[g.lastID] = r
	r.key.rank, r.key.id, r.key.length, r.key.planes = uint32(g.rank), g.lastID, uint64(len(r.mem)), uint8(len(g.planes))
}

// Key returns what the other ranks need to write the region. Without RemoteWrite it is the zero Key.
func (r *Region) Key() Key { return r.key }

// on returns the registration from which p's card sends. r may be nil.
func (r *Region) on(p *plane) *uet.Region {
	if r == nil {
		return nil
	}
	return r.local[p.index]
}

func (r *Region) holds(data []byte) bool {
	at := uintptr(unsafe.Pointer(unsafe.SliceData(data))) - uintptr(unsafe.Pointer(unsafe.SliceData(r.mem)))
	return len(data) <= len(r.mem) && at <= uintptr(len(r.mem)-len(data))
}

// Deregister takes the memory back. Once it returns nil, no rank can still write it.
// While this rank's own writes name the region, it returns [uet.ErrBusy].
func (r *Region) Deregister() error {
	g := r.group
	switch {
	case g == nil:
		return nil
	case g.err != nil:
		return g.exposed
	case r.uses > 0:
		return fmt.Errorf("deregister: the region is %w by %d writes: wait for their completions first", uet.ErrBusy, r.uses)
	}
	for _, p := range g.planes {
		for _, part := range []**uet.Region{&r.local[p.index], &r.exposed[p.index]} {
			if err := g.withdraw(p, part); err != nil {
				return fmt.Errorf("plane %d: %w", p.index, err)
			}
		}
	}
	if r.group = nil; g.regions[r.key.id] == r {
		delete(g.regions, r.key.id)
	}
	return nil
}

// withdraw ends one registration, if there is any.
func (g *Group) withdraw(p *plane, part **uet.Region) error {
	if *part == nil {
		return nil
	}
	err := g.excuse(p, (*part).Deregister())
	if err == nil {
		*part = nil
	}
	return err
}

// rekey shuts out every packet that has been sent to p's regions so far.
func (g *Group) rekey(p *plane) error {
	for _, id := range slices.Sorted(maps.Keys(g.regions)) { // so that a simulation repeats
		r := g.regions[id]
		err := g.withdraw(p, &r.exposed[p.index])
		if err == nil && !p.down {
			err = g.excuse(p, r.expose(p))
		}
		if err != nil {
			return fmt.Errorf("fence plane %d: %w", p.index, err)
		}
	}
	return nil
}
