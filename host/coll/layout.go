package coll

import (
	"slices"

	"github.com/uetnic/uetnic/host/coll/internal/flagged"
	"github.com/uetnic/uetnic/internal/shape"
)

const (
	slots       = 16       // of a pipe; a ring's has twice as many, since its tracks hold some
	bulkSlot    = 32 << 10 // bytes; a tree's are half that, and each link's flagged slots an eighth of its bulk ones
	directBytes = 8 << 20  // the bulk slots of all direct pipes shrink to fit this, as far as they can
	sendBuffers = 64
)

// own stands for the rank's input among a step's sources, which are otherwise links.
const own = -1

var justOwn = []int{own}

// A layout is a rank's links and its memory. A link has the same number at both ends, and its
// slots the same offset on every rank, so a key is all that ranks need to know of each other.
type layout struct {
	rank, size, planes, channels int

	pipes []pipe // two for each link, one for each protocol
	bytes int    // of memory so far
	rooms [Direct + 1][Bulk + 1]int

	rings, trees []lane
	mesh         lane
}

// A lane is the rank's part in a ring, a tree or the mesh of direct links.
type lane struct {
	order, places []int // the rank at each place, and the place of each rank
	place         int   // this rank's
	node          shape.Node

	sources []int // all that a reduction combines, in its order
	onward  []int // to the next rank, to the parent, or by distance to all others
	down    []int // to the children
	above   []int // from the parent
}

func newLayout(rank, size, planes, channels int, hosts shape.Hosts) *layout {
	l := &layout{rank: rank, size: size, planes: planes, channels: channels, bytes: agreementBytes}
	l.addMesh()
	for channel := range channels {
		order := hosts.Ring(channel)
		l.addRing(order)
		l.addTree(order)
		l.addTree(slices.Concat(order[1:], order[:1])) // its inner nodes are the other's leaves
	}
	return l
}

func (l *layout) pipe(link int, p Protocol) *pipe { return &l.pipes[2*link+int(p-LowLatency)] }

// room is the most data in a slice.
func (l *layout) room(a Algorithm, p Protocol) int { return l.rooms[a][p] }

// addLink adds a link on which this rank hears from one rank and writes to another. Either may be shape.None.
func (l *layout) addLink(a Algorithm, from, to, count, bulkBytes int) (link int) {
	flaggedBytes := bulkBytes / 8
	l.rooms[a][LowLatency], l.rooms[a][Bulk] = flagged.Room(flaggedBytes), bulkBytes
	for i, size := range [...]int{flaggedBytes, bulkBytes} {
		l.pipes = append(l.pipes, pipe{id: uint32(len(l.pipes)), flagged: i == 0, from: from, to: to, base: l.bytes, slots: count, slotBytes: size})
		l.bytes += count * size
	}
	return len(l.pipes)/2 - 1
}

func (l *layout) addMesh() {
	const fewestSlots = 4
	n, count, size := l.size, slots, bulkSlot
	for (n-1)*count*size > directBytes && size > leastSlice {
		if count > fewestSlots {
			count /= 2
		} else {
			size /= 2
		}
	}
	l.rooms[Direct] = [...]int{LowLatency: bulkSlot, Bulk: bulkSlot} // a lone rank has no link
	l.mesh.sources = slices.Repeat(justOwn, n)
	for distance := 1; distance < n; distance++ {
		from := (l.rank + n - distance) % n
		link := l.addLink(Direct, from, (l.rank+distance)%n, count, size)
		l.mesh.sources[from], l.mesh.onward = link, append(l.mesh.onward, link)
	}
}

func (l *layout) newLane(order []int) lane {
	places := make([]int, len(order))
	for place, rank := range order {
		places[rank] = place
	}
	return lane{order: order, places: places, place: places[l.rank]}
}

// at returns the rank at a place, counted round and round.
func (a *lane) at(place int) int { return a.order[(place%len(a.order)+len(a.order))%len(a.order)] }

func (l *layout) addRing(order []int) {
	r := l.newLane(order)
	link := l.addLink(Ring, r.at(r.place-1), r.at(r.place+1), 2*slots, bulkSlot)
	r.sources, r.onward = []int{own, link}, []int{link}
	l.rings = append(l.rings, r)
}

// addTree adds a link up from a left child, one up from a right child, and two down.
func (l *layout) addTree(order []int) {
	t := l.newLane(order)
	t.node, t.sources = shape.NodeAt(t.place, l.size), []int{own}
	for side, place := range t.node.Children {
		parent, child := shape.None, shape.None
		if t.node.Parent != shape.None && t.node.Side == side {
			parent = order[t.node.Parent]
		}
		if place != shape.None {
			child = order[place]
		}
		up := l.addLink(Tree, child, parent, slots, bulkSlot/2)
		down := l.addLink(Tree, parent, child, slots, bulkSlot/2)
		if child != shape.None {
			t.sources, t.down = append(t.sources, up), append(t.down, down)
		}
		if parent != shape.None {
			t.onward, t.above = []int{up}, []int{down}
		}
	}
	l.trees = append(l.trees, t)
}
