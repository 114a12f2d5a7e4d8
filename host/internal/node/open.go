package node

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/uetnic/uetnic/host/uet"
	"github.com/uetnic/uetnic/internal/fep"
	"github.com/uetnic/uetnic/internal/launch"
)

// List returns a FEP for each plane, and opens nothing. Under a launcher that is the local rank's.
// With none it is the plane's first, which stands for whichever [Open] finds free.
func List(getenv func(string) string) ([]fep.FEP, error) {
	_, feps, _, err := list(getenv)
	return feps, err
}

func list(getenv func(string) string) (file fep.File, feps []fep.FEP, launched bool, err error) {
	if file, err = fep.Load(getenv); err != nil {
		return file, nil, false, err
	}
	place, launched, err := launch.Find(getenv)
	if err != nil {
		return file, nil, false, err
	}
	feps, err = file.OfLocalRank(place.LocalRank)
	return file, feps, launched, err
}

// Open opens the local rank's card on a plane, or with no launcher the first there that is not in use.
// The plane is its number in the FEP file. The caller must Close the Node.
func Open(getenv func(string) string, plane int) (*Node, error) {
	file, feps, launched, err := list(getenv)
	if err != nil {
		return nil, err
	}
	if feps = slices.DeleteFunc(feps, func(p fep.FEP) bool { return p.Plane != plane }); len(feps) == 0 {
		return nil, fmt.Errorf("%s has no plane %d, only %v", fep.Path(getenv), plane, file.Planes())
	}
	cfg, err := readSettings(getenv, file)
	if err != nil {
		return nil, err
	}
	open := func(card uet.Config) (*fep.Card, error) { return file.Open(feps[0], card) }
	if !launched {
		open = func(card uet.Config) (*fep.Card, error) { return openFirstFree(file, plane, card) }
	}
	return start(cfg, open)
}

func readSettings(getenv func(string) string, file fep.File) (cfg settings, err error) {
	job, set, err := fep.JobID(getenv)
	if !set {
		err = fmt.Errorf("%s is not set: it must be the job's ID, a number from 0 to %d that all its processes share", fep.JobVariable, fep.MaxJobID)
	}
	if cfg = (settings{job: job, tss: file.Protection == uet.TSS}); !cfg.tss {
		return cfg, err
	}
	secret, secretErr := fep.Secret(getenv)
	if err = errors.Join(err, secretErr); err != nil {
		return cfg, err
	}
	cfg.secret = secret
	cfg.keyLog, err = fep.KeyLog(getenv)
	return cfg, err
}

func openFirstFree(file fep.File, plane int, cfg uet.Config) (*fep.Card, error) {
	var owners []string
	for _, p := range file.OnPlane(plane) {
		card, err := file.Open(p, cfg)
		if !errors.Is(err, uet.ErrBusy) {
			return card, err
		}
		owners = append(owners, err.Error())
	}
	return nil, fmt.Errorf("every card of plane %d is %w, and each process needs its own: %s", plane, uet.ErrBusy, strings.Join(owners, "; "))
}
