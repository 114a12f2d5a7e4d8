package abi

// A push is a copy of a work slot that the host writes to the endpoint's page just before the Doorbell,
// which saves the card the reads of the ring, the slot and any inline data.
const (
	// PushOffset is the first of PushWindows windows in an endpoint's page, each the size of a slot.
	// A push takes the one that its Doorbell's Posted names, modulo their number, so a late word joins no other push.
	PushOffset  = 0x800
	PushWindows = 16
	// PushWords is the words of a Work that have any field.
	PushWords = 11
)
