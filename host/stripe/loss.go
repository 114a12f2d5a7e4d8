package stripe

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sirupsen/logrus"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/wire"
)

// ErrNoPlane ends a group that has lost its last plane toward a rank. The error also wraps the cause of each loss.
var ErrNoPlane = errors.New("no plane is left")

// A Loss is a plane that the group no longer uses toward some ranks.
type Loss struct {
	Plane int
	Ranks []int
	Cause error
}

// String says what was lost and why.
func (l Loss) String() string {
	return fmt.Sprintf("plane %d is lost toward %s: %v", l.Plane, nameRanks(l.Ranks), l.Cause)
}

func nameRanks(ranks []int) string {
	const most = 8
	switch {
	case len(ranks) == 1:
		return fmt.Sprintf("rank %d", ranks[0])
	case len(ranks) > most:
		return fmt.Sprintf("ranks %v and %d more", ranks[:most], len(ranks)-most)
	}
	return fmt.Sprintf("ranks %v", ranks)
}

func (g *Group) logLoss(l Loss) { logrus.WithField("rank", g.rank).Warn(l.String()) }

func (g *Group) report(l Loss) {
	if g.stats.Losses += uint64(len(l.Ranks)); len(l.Ranks) > 0 {
		l.Ranks = slices.Clone(l.Ranks)
		g.cfg.OnLoss(l)
	}
}

// cutOff is the error of a group that can no longer reach some ranks, given the cause on each plane.
func (g *Group) cutOff(ranks []int, causes []error) error {
	err := fmt.Errorf("%w from rank %d to %s", ErrNoPlane, g.rank, nameRanks(ranks))
	for i, cause := range causes {
		err = fmt.Errorf("%w; plane %d: %w", err, i, cause)
	}
	return err
}

// ownFault reports whether an operation would have failed on any plane.
func ownFault(err error) bool {
	code := refusal(err)
	return code == wire.RCBadMKey || code == wire.RCBadAddr || code == wire.RCPermViolation ||
		errors.Is(err, uet.ErrDMA) || errors.Is(err, uet.ErrTruncated)
}

// refusal returns the target's reason, or 0.
func refusal(err error) wire.ReturnCode {
	if op, ok := errors.AsType[*uet.OpError](err); ok {
		return op.ReturnCode
	}
	return 0
}
