package measure

// SetRoundBytes lets a short run have several rounds.
func (h *Host) SetRoundBytes(n int) { h.roundBytes = n }

// Destination returns a buffer of this host that messages go to, or nil if there is none yet.
func (h *Host) Destination(i int) []byte {
	for _, part := range h.halves {
		if part.target.mem != nil {
			return part.target.buffer(i, part.cfg.Size)
		}
	}
	if h.in != nil && h.plan.Op == Atomic {
		return h.in.op.(*counter).word.buffer(0, h.plan.Size)
	}
	return nil
}
