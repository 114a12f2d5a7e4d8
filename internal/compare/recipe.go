package compare

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/uetnic/uetnic/fabric/traffic"
	"github.com/uetnic/uetnic/internal/scenario"
)

// A recipe is all that a run is made from, so all that decides its result, but for the program.
type recipe struct {
	scenario.Setup
	Transport string
	Set       map[string]string
	Seed      uint64
}

func (s *Sweep) recipe(r run) recipe {
	set := r.set
	if r.load != 0 {
		set = r.loadSet
	}
	return recipe{s.setup(r.point, r.seed), r.transport, set, r.seed}
}

// keys returns a digest of each run's recipe. The flows of files may be many, so they are digested once.
func (s *Sweep) keys() ([]string, error) {
	var err error
	digest := func(values ...any) string {
		sum := sha256.New()
		if failure := json.NewEncoder(sum).Encode(values); failure != nil {
			err = failure
		}
		return hex.EncodeToString(sum.Sum(nil)[:16])
	}
	flows, background := digest(s.spec.Traffic), digest(s.spec.Background)
	keys := make([]string, len(s.runs))
	for i, run := range s.runs {
		r, own := s.recipe(run), ""
		if len(r.Traffic.Flows) > 0 {
			own = flows
		}
		r.Traffic, r.Background = traffic.Matrix{}, nil
		keys[i] = digest(r, own, background)
	}
	return keys, err
}
