package responder

import (
	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/cells"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hw/abi"
)

const (
	// storeCycles is the most that admission may take to heed a store.
	storeCycles = 8
	// backlogBits counts more packets than any receive buffer holds.
	backlogBits = 16
)

// A passage is the two ends of something that keeps its items in order.
type passage struct{ In, Out hdl.Bit }

// fence makes a store to a region or an endpoint wait for every packet that may have been judged by the old entry.
func fence(parent *hdl.Module, stores hdl.Flow[arch.Store], packets, events, reads passage) {
	m := parent.Child("fence", "pds_fence", "After a store to a region or an endpoint, reports loading until every packet "+
		"then in the receive buffer has had its turn, and then until the event writes and RUDI reads of those turns "+
		"have ended. Later packets are judged by the new entry, so traffic cannot prolong the wait.")
	table := hdl.NewFlow(stores.Valid, stores.Data.Table).Into(m, "store_table")
	store := hdl.Let(m, "store", table.Valid.And(table.Data.Is(int(abi.TableRegion)).Or(table.Data.Is(int(abi.TableEndpoint)))))

	heeding := linger(m, "heeding", store, storeCycles)
	placing := linger(m, "placing", heeding.Or(drain(m, "packets", heeding, packets)), eventCycles)
	cells.Loading(m, store.Or(heeding, placing, drain(m, "events", placing, events), drain(m, "reads", placing, reads)))
}

// linger holds in the n cycles after each in which cond does.
func linger(m *hdl.Module, name string, cond hdl.Bit, n int) hdl.Bit {
	r := hdl.Reg(m, name, hdl.Zero(n))
	r.When(cond, hdl.Ones(n)).Next(r.Q.Shr(1))
	return r.Q.Bit(0)
}

// drain holds while the passage has an item that entered before the last cycle of mark.
func drain(m *hdl.Module, name string, mark hdl.Bit, p passage) hdl.Bit {
	p = hdl.Delay(m, name, hdl.In(m, name, p))
	backlog := hdl.Reg(m.Note("Those that have entered and not left."), name+"_backlog", hdl.Zero(backlogBits))
	next := hdl.Let(m, name+"_next", cells.Step(backlog.Q, p.In, p.Out))
	backlog.When(p.In.Or(p.Out), next)
	older := hdl.Reg(m.Note("Those of them that the store waits for."), name+"_older", hdl.Zero(backlogBits))
	waiting := hdl.Let(m, name+"_waiting", older.Q.Any())
	older.When(mark, next).When(p.Out.And(waiting), older.Q.Plus(-1))
	return waiting
}
