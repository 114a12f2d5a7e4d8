package tss

import (
	"fmt"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
)

// A slot's ages as it is mixed, and as its hash is known.
const (
	mixAge  = keystreamCycles
	hashAge = mixAge + hashCycles
)

func implies(a, b hdl.Bit) hdl.Bit { return a.Not().Or(b) }

func same[T any](a, b T) hdl.Bit { return hdl.Pack(a).Eq(hdl.Pack(b)) }

func count(bits ...hdl.Bit) hdl.UInt {
	n := hdl.Zero(5)
	for _, b := range bits {
		n = n.Add(b.UInt(5))
	}
	return n
}

// A block is the module at a path, as a proof's top sees it.
type block struct {
	*hdl.Module
	path string
}

func (b block) in(child string) block    { return block{b.Module, b.path + child + "/"} }
func (b block) bit(name string) hdl.Bit  { return hdl.Find[hdl.Bit](b.Module, b.path+name) }
func (b block) num(name string) hdl.UInt { return hdl.Find[hdl.UInt](b.Module, b.path+name) }

// aged is v at each age from 0 on.
func aged[T any](m *hdl.Module, name string, v T, oldest int) []T {
	past := []T{v}
	for age := range oldest {
		past = append(past, hdl.Delay(m, fmt.Sprint(name, "_", age+1), past[age]))
	}
	return past
}

// A pipeline is a cipher and its table of keys, both beneath a block, with the slots of each age.
type pipeline struct {
	gcm, schedule, keys block
	lanes               int
	phase               phase
	slots               []hdl.Flow[slot]
	after               []hdl.UInt // for each age, the address after the metas of all older first beats
}

// pipelineOf frees the results of AES and GHASH, and states the lemmas that every proof needs.
func pipelineOf(b block, p arch.Params) pipeline {
	hdl.Cut(b.Module, b.path+"gcm/ghash/y_o")
	hdl.Cut(b.Module, b.path+"gcm/aes/keystream_o")
	s := b.in("gcm").in("schedule")
	pipe := pipeline{gcm: b.in("gcm"), schedule: s, keys: b.in("keys"), lanes: p.Width / blockBits, phase: hdl.Find[phase](b.Module, s.path+"phase_q"),
		slots: aged(b.Module, "slot", hdl.NewFlow(s.bit("slot_valid_o"), hdl.Find[slot](b.Module, s.path+"slot_o")), hashAge)}
	pipe.scheduleLemmas()
	pipe.delayLemmas()
	return pipe
}

func (p *pipeline) text(age int) hdl.Bit { return p.slots[age].Valid.And(p.slots[age].Data.Text) }

func (p *pipeline) lastPower(age int) hdl.Bit {
	return p.slots[age].Valid.And(p.slots[age].Data.Derive, p.slots[age].Data.Power.Is(p.lanes-1))
}

func (p *pipeline) scheduleLemmas() {
	s, in := p.schedule, p.phase
	derive, pause, power := s.bit("derive_q"), s.num("pause_q"), s.num("power_q")
	s.Lemma(count(in.AAD, in.Text, in.Lengths, in.Pad, in.Powers).From(1).Is(0).And(pause.And(pause.Plus(1)).Is(0)), "the schedule is in one phase")
	s.Lemma(implies(in.AAD.Or(in.Text, in.Lengths), derive.Not()).And(implies(in.Powers, derive), implies(in.AAD, s.bit("first_q"))), "the phase suits the job")
	s.Lemma(implies(in.Text.Or(in.Lengths, in.Pad.And(derive.Not())), pause.Is(0)), "no packet runs while a power is on its way")
	s.Lemma(implies(hdl.Pack(in).Any(), same(in.Powers, power.Any()).And(power.Le(power.Lit(p.lanes-1)))), "the pad makes the first power")
}

// delayLemmas say that the ring of slots, and the stages after it, act as a shift register.
func (p *pipeline) delayLemmas() {
	const stored = mixAge - 2
	m, ring := p.gcm.Module, p.gcm.in("slots")
	entries, at := hdl.Entries[slot](m, ring.path+"items"), aged(m, "slot_address", ring.num("items_write_q"), stored)
	m.Lemma(at[stored].Eq(ring.num("items_read_q")), "the oldest slot is read next")
	level, data := ring.num("items_level_q"), p.gcm.in("data")
	m.Lemma(level.Eq(at[0].Sub(at[stored]).Extend(level.Width())), "the ring of slots counts them")
	m.Lemma(data.num("valid_q").Low(stored+1).Eq(ring.num("valid_q")).
		And(data.num("items_level_q").Eq(level.Add(ring.num("valid_q").Top().UInt(level.Width())))), "the data stays a cycle longer than its slot")
	for age := 1; age <= stored; age++ {
		s, behind := p.slots[age], at[0].Sub(at[age])
		m.Lemma(same(ring.num("valid_q").Bit(age-1), s.Valid).And(at[age-1].Eq(at[age].Add(s.Valid.UInt(behind.Width()))), behind.Le(behind.Lit(age)),
			implies(s.Valid, behind.Any().And(same(hdl.Pick(at[age], entries), s.Data)))), fmt.Sprint("the ring holds slot ", age))
	}
	holds := func(age int, wanted, valid hdl.Bit, name string) {
		s := p.slots[age].If(wanted)
		m.Lemma(same(valid, s.Valid).And(implies(valid, p.gcm.num(name).Eq(hdl.Pack(s.Data)))), name+" holds its slot")
	}
	holds(mixAge-1, hdl.True, ring.num("valid_q").Top(), "slots/items_oldest_q")
	holds(mixAge, hdl.True, p.gcm.bit("mixing_valid_q"), "mixing_q")
	for i := range hashCycles {
		s, name := p.slots[mixAge+1+i].Data, fmt.Sprint("hashing", i)
		holds(mixAge+1+i, s.Pad.Or(s.Derive), p.gcm.bit(name+"_valid_q"), name+"_q")
	}
}

// loadingLemmas say that one new key at a time is on its way, and that Loading or Clearing shows it.
func (p *pipeline) loadingLemmas() {
	keys := p.keys
	sweeping, looking := keys.num("sweep_q").Top().Not(), keys.bit("comparing_q").Or(keys.bit("offered_q"))
	places := []hdl.Bit{sweeping, keys.bit("fresh_valid_q"), looking.And(keys.bit("derive_q")), p.schedule.bit("derive_q").And(p.phase.Pad.Or(p.phase.Powers))}
	for age := 1; age <= hashAge; age++ {
		places = append(places, p.lastPower(age))
	}
	occupied := hdl.Join(places)
	keys.Lemma(occupied.And(occupied.Plus(-1)).Is(0).And(same(occupied.Any(), keys.bit("loading_q").Or(keys.bit("rinsing_q")))), "one key is loading")
	keys.Lemma(keys.bit("comparing_q").And(keys.bit("offered_q")).Not().And(implies(sweeping, looking.Not().And(keys.bit("rinsing_q")))),
		"the table does one thing at a time")
}

// metaLemmas say that the ring of metas holds one for each first beat on its way.
func (p *pipeline) metaLemmas() {
	m, gcm := p.gcm.Module, p.gcm
	write, read := gcm.num("metas_write_q"), gcm.num("metas_read_q")
	unstarted := p.phase.AAD.Or(p.phase.Text).And(p.schedule.bit("first_q"))
	first := func(age int) hdl.Bit { return p.text(age).And(p.slots[age].Data.First) }
	after := aged(m, "meta_address", write.Sub(unstarted.UInt(write.Width())), mixAge)
	m.Lemma(after[mixAge].Eq(read).And(implies(first(1), unstarted.Or(first(2)).Not())), "the oldest meta is read next")
	level := gcm.num("metas_level_q")
	m.Lemma(level.Eq(write.Sub(read).Extend(level.Width())), "the ring of metas counts them")
	for age := 1; age <= mixAge; age++ {
		behind := after[0].Sub(after[age])
		m.Lemma(after[age-1].Eq(after[age].Add(first(age).UInt(write.Width()))).And(behind.Le(behind.Lit(max(1, age-1))),
			after[age].Sub(read).Le(behind.Lit(mixAge-age)), after[age].Sub(read).Le(after[0].Sub(read))), fmt.Sprint("the ring has a meta for slot ", age))
	}
	p.after = after
}

// ownerLemmas say which meta belongs to the followed beat.
func (p *pipeline) ownerLemmas() {
	m, gcm, after := p.gcm.Module, p.gcm, p.after
	write, read, entries := gcm.num("metas_write_q"), gcm.num("metas_read_q"), hdl.Entries[hdl.UInt](m, gcm.path+"metas")
	before := func(address hdl.UInt) hdl.UInt {
		return hdl.Mux(address.Eq(read), gcm.num("metas_oldest_q"), hdl.Pick(address.Plus(-1), entries))
	}
	m.Lemma(implies(p.phase.AAD.Or(p.phase.Text), before(write).Eq(gcm.num("owner_q"))), "the schedule's meta is the newest")
	followed, address, beat := gcm.num("followed_q"), hdl.ZeroOf(read), hdl.True
	for i := range Latency {
		address, beat = address.Or(hdl.Only(followed.Bit(i), after[i])), beat.And(implies(followed.Bit(i), p.text(i+1)))
	}
	m.Lemma(beat.And(followed.And(followed.Plus(-1)).Is(0)), "one beat is followed")
	m.Lemma(implies(followed.Any(), before(hdl.Let(m, "followed_address", address)).Eq(gcm.num("followed_owner_q"))), "the followed beat's meta waits for it")
}
