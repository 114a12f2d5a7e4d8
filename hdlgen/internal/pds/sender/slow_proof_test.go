//go:build formal

package sender

import "testing"

func TestProofTheLedgerEndsEachPacketOnce(t *testing.T) {
	prove(t, ledgerStation,
		claimed("not the oldest in flight", "one ACK ends two packets; a packet ends by its own answer",
			stuck("an ACK may cover what was never sent", "ledger/survey/bearings_o.covers_cut", 1),
			stuck("a repeated ACK reads a stale head", "ledger/accounts/missed_q", 0)),
		claimed("the ledger lost or made a packet", "a failure ends two packets", stuck("an ACK that resends moves the head too", "ledger/judge/may_move_i", 1)))
}

func TestProofTheWalkerFindsEachTracker(t *testing.T) {
	prove(t, walkerStation,
		claimed("the walker gave a packet another's", "a second run has two packets and holes", stuck("a hole's place is added to a run's", "walker/hole_q", 1)),
		claimed("the walker lost or made a packet", "a second run has two packets and holes", stuck("a sample counts as a step of the run", "walker/in_run", 1)))
}
