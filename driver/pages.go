package driver

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"syscall"
	"unsafe"
)

// A span is a range of whole pages, by address.
type span struct{ start, end uint64 }

func (s span) empty() bool       { return s.start >= s.end }
func (s span) clip(to span) span { return span{max(s.start, to.start), min(s.end, to.end)} }
func (s span) count() int        { return int((s.end - s.start) / PageSize) }
func (s span) length() int       { return int(s.end - s.start) }

func addressOf(mem []byte) uint64  { return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(mem)))) }
func pageBelow(addr uint64) uint64 { return addr &^ (PageSize - 1) }
func pageAbove(addr uint64) uint64 { return pageBelow(addr + PageSize - 1) }

func (m *Memory) pages() span { return span{pageBelow(m.start), pageAbove(m.end)} }

// An extent is one mapping of the Bus. It counts the users of each page, and
// ends with its last user.
//
// A Bus can only unmap a mapping whole, and VFIO allows 65,535 of them. So the
// pages that a buffer fills make one extent, and a page that it only partly
// fills, which a neighbour may come to share, makes its own.
type extent struct {
	span
	shift  uint64 // from the process's addresses to the card's
	rights Rights
	users  []int32
}

// usersIn returns the counts of the pages that e has in common with s.
func (e *extent) usersIn(s span) []int32 {
	s = s.clip(e.span)
	return e.users[(s.start-e.start)/PageSize:][:s.count()]
}

// find returns the index of the first extent that ends after addr.
func (c *Card) find(addr uint64) int {
	i, _ := slices.BinarySearchFunc(c.extents, addr, func(e *extent, addr uint64) int { return cmp.Compare(e.end-1, addr) })
	return i
}

// overlapping returns a list of the extents that have pages in s.
func (c *Card) overlapping(s span) (found []*extent) {
	for i := c.find(s.start); i < len(c.extents) && !c.extents[i].clip(s).empty(); i++ {
		found = append(found, c.extents[i])
	}
	return found
}

// holdPages makes m a user of its pages, and maps those that need it.
func (c *Card) holdPages(m *Memory, wait bool) error {
	want := m.pages()
	for _, e := range c.overlapping(want) {
		// The process may have replaced a page that nobody uses, so its mapping cannot be trusted.
		if m.rights&^e.rights != 0 || slices.Contains(e.usersIn(want), 0) {
			if err := c.quiet(e, wait); err != nil {
				if m.rights&^e.rights&DeviceWrite != 0 {
					return fmt.Errorf("the memory is mapped read-only, and must stay so if the process cannot write it; otherwise %w", err)
				}
				return err
			}
			if err := c.remap(e, want, m.rights); err != nil {
				return err
			}
		}
	}
	for at := want.start; at < want.end; {
		i := c.find(at)
		if i == len(c.extents) || c.extents[i].start > at {
			fresh := span{at, pageBelow(m.end)}
			if at < m.start || fresh.empty() {
				fresh.end = at + PageSize
			}
			if i < len(c.extents) {
				fresh.end = min(fresh.end, c.extents[i].start)
			}
			if err := c.addFresh(fresh, m); err != nil {
				return errors.Join(err, c.dropPages(span{want.start, at}))
			}
		}
		e := c.extents[i]
		users := e.usersIn(want)
		for page := range users {
			users[page]++
		}
		if at == want.start {
			m.shift = e.shift
		}
		if e.shift != m.shift {
			return errors.Join(fmt.Errorf("the bus mapped the page at %#x apart from the one before it", at), c.dropPages(span{want.start, min(e.end, want.end)}))
		}
		at = e.end
	}
	return nil
}

// addFresh maps pages of m. Rights cannot be added to a page while the card uses
// it, so one that a neighbour may come to share gets them all, if the process has them.
func (c *Card) addFresh(s span, m *Memory) error {
	const all = DeviceRead | DeviceWrite
	users := make([]int32, s.count())
	if shared := s.start < m.start || s.end > m.end; shared && m.rights != all && c.addExtent(s, all, users) == nil {
		return nil
	}
	return c.addExtent(s, m.rights, users)
}

// dropPages takes one user from each page of s.
func (c *Card) dropPages(s span) (err error) {
	for _, e := range c.overlapping(s) {
		users := e.usersIn(s)
		for page := range users {
			users[page]--
		}
		if slices.Max(e.users) == 0 {
			err = cmp.Or(err, c.removeExtent(e))
		}
	}
	return err
}

// remap maps e again without its unused pages, and with more rights within s.
func (c *Card) remap(e *extent, s span, more Rights) error {
	if err := c.removeExtent(e); err != nil {
		return err
	}
	var refused error
	for at := e.start; at < e.end; {
		run := span{at, at + PageSize}
		used := e.usersIn(run)[0] > 0
		for run.end < e.end && run.end != s.start && run.end != s.end && e.users[(run.end-e.start)/PageSize] > 0 == used {
			run.end += PageSize
		}
		if at = run.end; !used {
			continue
		}
		if refused == nil && !run.clip(s).empty() {
			if refused = c.addExtent(run, e.rights|more, e.usersIn(run)); refused == nil {
				continue
			}
		}
		if err := c.addExtent(run, e.rights, e.usersIn(run)); err != nil {
			return c.lose(err)
		}
	}
	if slices.ContainsFunc(c.overlapping(e.span), func(again *extent) bool { return again.shift != e.shift }) {
		return c.lose(fmt.Errorf("the bus moved the pages at %#x when it mapped them again", e.start))
	}
	return refused
}

// quiet waits until the card has no reason to touch e, which is about to vanish for a moment.
func (c *Card) quiet(e *extent, wait bool) error {
	moving := false
	for m := range c.memories {
		if m.pages().clip(e.span).empty() {
			continue
		}
		if m.regions > 0 {
			return fmt.Errorf("the pages at %#x must be mapped again, but are %w by a region that peers may reach: deregister that first", e.start, ErrBusy)
		}
		moving = moving || m.inFlight > 0
	}
	deadline := c.Now() + c.timeout + c.timing.GiveUpTime()
	for moving && slices.ContainsFunc(c.queues, func(q *Queue) bool { return !q.drained() }) {
		if !wait || c.Now() >= deadline {
			return fmt.Errorf("the pages at %#x must be mapped again, but are %w by operations in flight: wait for their completions first", e.start, ErrBusy)
		}
		if err := c.pause(deadline); err != nil {
			return err
		}
	}
	return nil
}

func (c *Card) addExtent(s span, rights Rights, users []int32) error {
	iova, err := c.bus.Map(s.start, s.length(), rights)
	switch {
	case errors.Is(err, syscall.EFAULT) && rights&DeviceWrite != 0:
		return fmt.Errorf("the card cannot be given write access to memory that the process cannot write: %w", err)
	case err != nil:
		return err
	}
	c.extents = slices.Insert(c.extents, c.find(s.start), &extent{s, iova - s.start, rights, users})
	return nil
}

// removeExtent unmaps e. If that fails, nobody knows what the card can reach.
func (c *Card) removeExtent(e *extent) error {
	if err := c.bus.Unmap(e.start, e.length()); err != nil {
		return c.lose(err)
	}
	i := c.find(e.start)
	c.extents = slices.Delete(c.extents, i, i+1)
	return nil
}

// unmapAll ends every mapping, and unpins the memory only if all of them did end, now and before.
func (c *Card) unmapAll() error {
	err := c.exposed
	for _, e := range slices.Backward(c.extents) {
		err = cmp.Or(err, c.bus.Unmap(e.start, e.length())) // one cause would fail them all
	}
	for m := range c.memories {
		if m.card = nil; err == nil {
			m.unpin()
		}
	}
	c.extents, c.memories, c.exposed = nil, nil, err
	return err
}
