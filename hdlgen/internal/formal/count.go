package formal

import (
	"fmt"
	"strings"

	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A Scope is an instance beneath a proof's top module, and what lemmas that count items need of it. Its paths start there.
type Scope struct {
	Top  *hdl.Module
	Path string // empty, or with a slash at its end
}

// In is the scope of an instance beneath.
func (s Scope) In(instance string) Scope { return Scope{s.Top, s.Path + instance + "/"} }

// Flag observes whether some signals of one bit are all set.
func (s Scope) Flag(paths ...string) hdl.Bit {
	all := hdl.Find[hdl.Bit](s.Top, s.Path+paths[0])
	for _, path := range paths[1:] {
		all = all.And(s.Flag(path))
	}
	return all
}

// Number observes a signal.
func (s Scope) Number(path string) hdl.UInt { return hdl.Find[hdl.UInt](s.Top, s.Path+path) }

// Cut frees signals.
func (s Scope) Cut(paths ...string) {
	for _, path := range paths {
		hdl.Cut(s.Top, s.Path+path)
	}
}

// Stick holds signals at a value after reset. It takes a register, since Yosys drops a property that is constant.
func (s Scope) Stick(value int, paths ...string) {
	for _, path := range paths {
		hdl.Tamper(s.Top, s.Path+path, func(m *hdl.Module, sound hdl.UInt) hdl.UInt {
			r := hdl.Reg(m, strings.NewReplacer("/", "_", ".", "_").Replace("stuck_"+s.Path+path+"_at"), sound.Lit(value))
			r.Next(sound.Lit(value))
			return r.Q
		})
	}
}

// Counted starts the name of each lemma of a [Scope].
const Counted = "counted: "

// Lemma states one, under the scope's name.
func (s Scope) Lemma(holds hdl.Bit, message string) { s.Top.Lemma(holds, Counted+s.Path+" "+message) }

// Implies holds unless a does and b does not.
func Implies(a, b hdl.Bit) hdl.Bit { return a.Not().Or(b) }

// Same holds if both do, or neither.
func Same(a, b hdl.Bit) hdl.Bit { return a.Xor(b).Not() }

// sumBits is the width of every [Sum], so that any two can be compared.
const sumBits = 16

// Sum adds bits and numbers, and cannot wrap.
func Sum(parts ...hdl.Vector) hdl.UInt {
	total, most := hdl.Zero(1), 0
	for _, part := range parts {
		n := hdl.Cat(part)
		most += 1<<n.Width() - 1
		total = total.Extend(hdl.CountBits(most)).Add(n.Extend(hdl.CountBits(most)))
	}
	return total.Extend(sumBits)
}

// AtMost compares a number with a bound.
func AtMost(n hdl.UInt, bound int) hdl.Bit { return n.Le(n.Lit(bound)) }

// Population is the number of bits set, in as few bits as will hold it.
func Population(bits hdl.UInt) hdl.UInt {
	var parts []hdl.Vector
	for i := range bits.Width() {
		parts = append(parts, bits.Bit(i))
	}
	return Sum(parts...).Low(hdl.CountBits(bits.Width()))
}

// Marks counts the items that have a flag set in a cells.Queue of LUT RAM. Newest is the flag of the last item to come, or set if none has.
//
// It keeps the last flags in a shift register, and beside each the count from there on, so that no lemma adds up more than two.
func (s Scope) Marks(queue, flag string) (count hdl.UInt, newest hdl.Bit) {
	q, name := s.In(queue), strings.ReplaceAll(s.Path+queue, "/", "_")
	level, write, items := q.Number("level_q"), q.Number("write_q"), hdl.Entries[hdl.UInt](s.Top, q.Path+"items")
	for i, item := range items {
		items[i] = hdl.FieldOf(s.Top, q.Path+"head_q."+flag, item)
	}
	comes, marked := q.Flag("in_valid_i"), q.Flag("in_i."+flag)
	history := hdl.Reg(s.Top, name+"_history", hdl.Ones(len(items)))
	history.When(comes, hdl.Cat(history.Q, marked).Low(len(items)))
	newest = history.Q.Bit(0)
	among := []hdl.UInt{hdl.ZeroOf(level)} // the marks among so many of the newest items
	for i, item := range items {
		n := hdl.Reg(s.Top, fmt.Sprint(name, "_marks_among_", i+1), level.Lit(i+1)).When(comes, among[i].Add(marked.UInt(level.Width()))).Q
		q.Lemma(n.Eq(among[i].Add(history.Q.Bit(i).UInt(level.Width()))).And(AtMost(Sum(n, newest.Not()), i+1)), "adds up its newest marks")
		among = append(among, n)
		younger := write.Sub(write.Lit(i)).Plus(-1)
		q.Lemma(Implies(Sum(younger).Lt(Sum(level)), Same(item.Bit(0), history.Q.At(younger))), "has the marks that came")
	}
	own := hdl.Pick(q.Number("read_q"), items).Bit(0)
	stored := hdl.Reg(s.Top, name+"_stored_marks", hdl.ZeroOf(level))
	stored.Next(stored.Q.Add(comes.And(marked).UInt(level.Width())).Sub(q.Flag("stored_q", "oldest_ready").And(own).UInt(level.Width())))
	for i, n := range among {
		q.Lemma(Implies(level.Is(i), stored.Q.Eq(n)), "counts its marks")
	}
	q.Lemma(Implies(level.Any(), Sum(stored.Q, newest.Not()).Le(Sum(level))), "has no more marks than items")
	q.Lemma(Implies(level.Is(0).And(q.Flag("head_valid_q")), Same(q.Flag("head_q."+flag), newest)), "has a lone item at its head")
	return hdl.Let(s.Top, name+"_marks", Sum(stored.Q, q.Flag("head_valid_q", "head_q."+flag)).Low(level.Width()+1)), newest
}

// Ring observes the places of a RAM that lie between the registers read_q and write_q, which have a bit for the lap.
// Level is the count that cells.AssertFits keeps of them.
func (s Scope) Ring(ram, level string) []hdl.Flow[hdl.UInt] {
	read, held := s.Number("read_q"), s.Number(level)
	items := hdl.Entries[hdl.UInt](s.Top, s.Path+ram)
	s.Lemma(held.Eq(s.Number("write_q").Sub(read)).And(AtMost(held, len(items))), "counts what lies between its pointers")
	places := make([]hdl.Flow[hdl.UInt], len(items))
	for i, item := range items {
		places[i] = hdl.NewFlow(read.Lit(i).Sub(read).Low(read.Width()-1).Extend(read.Width()).Lt(held), item)
	}
	return places
}

// Sleepers observes the places of a cells.Alarm. Field is a part of its items, such as ".destination", or empty for all.
func (s Scope) Sleepers(field string) []hdl.Flow[hdl.UInt] {
	places := s.Ring("ring", "sleepers_level_q")
	for i, place := range places {
		places[i].Data = hdl.FieldOf(s.Top, s.Path+"stored_q.item"+field, place.Data)
	}
	s.Lemma(s.Number("lap_end_q").Sub(s.Number("read_q")).Le(s.Number("sleepers_level_q")), "ends a lap within the ring")
	at := func(stage, item string) hdl.Flow[hdl.UInt] {
		return hdl.NewFlow(s.Flag(stage+"_valid_q"), s.Number(item+field))
	}
	return append(places, at("added", "added_q.item"), at("reading", "stored_q.item"), at("visited", "visited_q.item"), at("due", "due_q"))
}

// Cleared observes whether the scope's cells.Table has been cleared, and assumes that it has no request until then.
func (s Scope) Cleared() hdl.Bit {
	cleared := s.Number("sweep_q").Top()
	s.Top.Assume(Implies(s.Flag("request_valid_i"), cleared), s.Path+" has no request while it is cleared")
	return cleared
}

// Once says that an index is in at most one of some places, and only while a flag is set in its entry of a cells.Table.
// It assumes that the table has no request while it is cleared.
func (s Scope) Once(table, flag string, places []hdl.Flow[hdl.UInt]) {
	t := s.In(table)
	cleared := t.Cleared()
	for i, entry := range hdl.Entries[hdl.UInt](s.Top, t.Path+"entries") {
		var found []hdl.Vector
		for _, place := range places {
			found = append(found, place.Valid.And(place.Data.Is(i)))
		}
		flagged := hdl.FieldOf(s.Top, t.Path+"state_q."+flag, entry).Bit(0)
		s.Lemma(Sum(found...).Le(Sum(cleared.And(flagged))), "has each index in one place, if it is "+flag)
	}
}

// Fits is the claim that the cells.Queue at a path never overflows, with the cover that [Scope.Gathers] gives it.
func Fits(queue string, bugs ...Bug) Claim {
	return Claim{Assertion: queue + ": the queue overflowed", Covers: []string{queue + "/ gathers"}, Bugs: bugs}
}

// Gathers covers so many items in the RAM of each cells.Queue.
func (s Scope) Gathers(items int, queues ...string) {
	for _, queue := range queues {
		q := s.In(queue)
		s.Top.Cover(q.Number("level_q").Is(items), fmt.Sprintf("%s gathers %d items", q.Path, items))
	}
}

// Stuck is the bug that holds a signal at a value.
func Stuck(name, signal string, value int) Bug { return Bug{name, signal, StuckAt(value)} }
