package engine

// As in our driver, a host pushes its work while at most pushBurst messages are in flight, and
// otherwise for the first pushBurst after a pause.
const (
	pushBurst = 8
	pushPause = 2 * Microsecond
)

// posts are those of one host.
type posts struct {
	inFlight, hurried int
	lastHurried       Time
	lastFetched       Time
}

// fetched returns when the NIC has the descriptor of a message that is posted now. None passes an earlier one.
func (p *posts) fetched(now Time, e Endpoint) Time {
	at := now + e.Fetch
	if p.inFlight++; p.inFlight > pushBurst {
		if now-p.lastHurried >= pushPause {
			p.hurried = 0
		}
		if p.lastHurried, p.hurried = now, p.hurried+1; p.hurried > pushBurst {
			at += e.Ring
		}
	}
	p.lastFetched = max(p.lastFetched, at)
	return p.lastFetched
}
