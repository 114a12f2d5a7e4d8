package uet

import "github.com/uetnic/uetnic/fabric/model/internal/engine"

const (
	creditUnit  = 256
	packetUnits = engine.MTU / creditUnit
	// spareUnits is the credit that a PDC asks for beyond its needs, so that a loss at its tail costs no round trip for more.
	spareUnits = 2 * packetUnits
	// headerShare says that headers add about a 32nd to a full packet.
	headerShare = 32
)

// credit is the two ends of RCCC for one PDC. All counts are cumulative.
type credit struct {
	wallet
	account account
}

// A wallet is the initiator's.
type wallet struct {
	granted, target int64 // in units
	spent           int64 // in bytes

	speculating bool // it sends its first window without credit
	untold      bool // its demand has grown since its last packet
	asked       bool // it has sent a credit request since its last grant
	starved     bool // at its last turn it had a packet but no credit, and none has come since
}

// openCredit returns the credit of an open PDC. The packet that opened it asked for the spare, and got it.
func openCredit() *credit {
	return &credit{wallet{granted: spareUnits, target: spareUnits}, account{demand: spareUnits, grant: spareUnits}}
}

// post notes a new message.
func (w *wallet) post(wasIdle bool) {
	if w.untold = true; wasIdle {
		w.speculating, w.asked = true, false
	}
}

func (w *wallet) pay(nominal int32) {
	if w.untold, w.starved = false, false; !w.speculating {
		w.spent += int64(nominal)
	}
}

// isScant reports whether a full packet would use the credit up.
func (w *wallet) isScant() bool { return !w.speculating && w.granted*creditUnit-w.spent <= engine.MTU }

// consultWallet begins a turn. It works out what to ask for: the PDC's needs, but no more than its window. It reports whether the PDC can pay.
func (d *pdc) consultWallet() bool {
	w := &d.credit.wallet
	wanted, most := int64(d.owed)*packetUnits, int64(d.context.threshold/creditUnit)
	if len(d.queue) > 0 {
		wanted += (d.queue[0].Bytes - int64(d.index)*engine.MTU) / creditUnit
	}
	if wanted = min(most, wanted+wanted/headerShare); len(d.queue) > 1 {
		wanted = most
	}
	w.target = w.spent/creditUnit + spareUnits + wanted

	solvent := w.speculating || w.granted*creditUnit > w.spent
	if w.starved = !solvent && d.hasWork(); w.starved && w.untold && !w.asked {
		w.untold, w.asked = false, true
		d.sendControl(creditRequest, false, d.t.counts.requests)
	}
	d.watch(false, false)
	return solvent
}

func (d *pdc) takeGrant(units int64) {
	w := &d.credit.wallet
	if w.speculating, w.asked = false, false; units > w.granted {
		w.granted, w.starved = units, false
	}
	d.watch(false, false)
	d.context.list(d)
}
