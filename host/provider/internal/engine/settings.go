package engine

import (
	"strconv"
	"strings"

	"github.com/uetnic/uetnic/host/internal/node"
	"github.com/uetnic/uetnic/host/provider/internal/fi"
	"github.com/uetnic/uetnic/internal/fep"
)

// The provider's own variables, named as libfabric names a provider's.
const (
	PlaneVariable = "FI_UETNIC_PLANE"
	NapVariable   = "FI_UETNIC_NAP"
)

const (
	maxPlane             = 1<<16 - 1
	simulatedNap, maxNap = 1000, 1000000 // microseconds
)

func readSetting(getenv func(string) string, name string, most int) (value int, set bool, err error) {
	text := strings.TrimSpace(getenv(name))
	if text == "" {
		return 0, false, nil
	}
	if value, err = strconv.Atoi(text); err != nil || value < 0 || value > most {
		return 0, true, fi.EINVAL.Errorf("%s is %.40q; it must be a number from 0 to %d", name, text, most)
	}
	return value, true, nil
}

// Plane returns the plane of the one domain that is listed: that of the name, if there is one, or else of
// PlaneVariable, or else the first. MPI libraries spread their ranks over all that are listed, and planes
// cannot reach each other. With an error that does not wrap [fi.ENODATA], opening the domain would fail as it says.
func Plane(getenv func(string) string, name string) (int, error) {
	plane, chosen, err := readSetting(getenv, PlaneVariable, maxPlane)
	if name != "" {
		digits, ours := strings.CutPrefix(name, namePrefix)
		if plane, _ = strconv.Atoi(digits); !ours || plane < 0 || Name(plane) != name {
			return 0, fi.ENODATA.Errorf("it has no domain or fabric named %.40q", name)
		}
		chosen = true
	}
	if err != nil {
		return 0, err
	}
	feps, err := node.List(getenv)
	if err != nil {
		return plane, fi.ENODEV.Errorf("%v", err)
	}
	for _, p := range feps {
		if !chosen || p.Plane == plane {
			return p.Plane, nil
		}
	}
	return plane, fi.ENODEV.Errorf("%s has no plane %d: check %s and the domain's name", fep.Path(getenv), plane, PlaneVariable)
}

const namePrefix = "uetnic"

// Name returns that of a plane's fabric and domain.
func Name(plane int) string { return namePrefix + strconv.Itoa(plane) }
