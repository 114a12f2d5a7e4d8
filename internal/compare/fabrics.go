package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/uetnic/uetnic/fabric/model"
	"github.com/uetnic/uetnic/internal/scenario"
)

// An entrant is a fabric in a sweep.
type entrant struct {
	model.Transport
	variants []*variant
	unable   error // why it has no variant that can run the setup
}

// A variant is a model with its parameters.
type variant struct {
	transport, name string
	set, loadSet    map[string]string // for the workload, and for the random flows
	parameters      []model.Parameter
	altered         bool // by the user
}

// An unfit is why a model cannot run a setup at all, whatever the user has set.
type unfit struct{ error }

// enter finds the fabrics. One that cannot run the setup is an error if it was named, or if none can.
func (s *Sweep) enter(ctx context.Context) error {
	names := s.spec.Fabrics
	if len(names) > maxFabrics {
		return fmt.Errorf("there are %d fabrics; the limit is %d", len(names), maxFabrics)
	} else if len(names) == 0 {
		names = scenario.TransportNames()
	}
	unused, able := maps.Clone(s.spec.Set), false
	for i, name := range names {
		f, err := s.newEntrant(ctx, name)
		switch {
		case err != nil:
			return err
		case f.unable != nil && len(s.spec.Fabrics) > 0:
			return fmt.Errorf("%s: %w", f.Name, f.unable)
		case slices.ContainsFunc(names[:i], func(earlier string) bool {
			return strings.EqualFold(strings.TrimSpace(earlier), strings.TrimSpace(name))
		}):
			return fmt.Errorf("%s is named twice", name)
		}
		for _, v := range f.variants {
			for _, p := range v.parameters {
				delete(unused, p.Name)
			}
		}
		s.fabrics, able = append(s.fabrics, f), able || f.unable == nil
	}
	if !able {
		return s.fabrics[0].unable
	} else if len(unused) > 0 {
		return fmt.Errorf("none of these fabrics has the parameter %.80q; 'uetnic sim run --endpoint model --transport NAME --parameters' lists those of one",
			slices.Min(slices.Collect(maps.Keys(unused))))
	}
	return nil
}

func (s *Sweep) newEntrant(ctx context.Context, text string) (f *entrant, err error) {
	name, only, chosen := strings.Cut(text, ":")
	f = new(entrant)
	if f.Transport, err = scenario.FindTransport(name); err != nil {
		return nil, err
	}
	candidates := f.Variants
	if chosen {
		v, err := scenario.FindVariant(f.Transport, only)
		if candidates = []model.Variant{v}; err != nil {
			return nil, err
		}
	}
	for _, c := range candidates {
		v, err := s.newVariant(f.Name, c)
		if err = cmp.Or(ctx.Err(), err); errors.As(err, new(unfit)) {
			f.unable = cmp.Or(f.unable, err)
			continue
		} else if err != nil && ctx.Err() == nil && s.proven(f, v) {
			continue // the user's values leave no place for its own
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Name, err)
		}
		// Variants that the user's values have made alike run once, under a name that still holds if there is one.
		switch twin := slices.IndexFunc(f.variants, func(e *variant) bool { return slices.Equal(e.parameters, v.parameters) }); {
		case twin < 0:
			f.variants = append(f.variants, v)
		case !s.contradicts(c):
			f.variants[twin] = v
		}
	}
	if len(f.variants) > 0 {
		f.unable = nil
	}
	return f, nil
}

// proven reports whether another variant has taken all the user's values that v was given.
func (s *Sweep) proven(f *entrant, v *variant) bool {
	return slices.ContainsFunc(f.variants, func(other *variant) bool {
		for name, value := range s.spec.Set {
			if v.set[name] == value && other.set[name] != value {
				return false
			}
		}
		return true
	})
}

// contradicts reports whether the user has given another value to a parameter that makes the variant.
func (s *Sweep) contradicts(v model.Variant) bool {
	for name, value := range v.Set {
		if own, given := s.spec.Set[name]; given && !strings.EqualFold(own, value) {
			return true
		}
	}
	return false
}

// newVariant returns the values that it has tried even with an error.
func (s *Sweep) newVariant(transport string, from model.Variant) (v *variant, err error) {
	v = &variant{transport: transport, name: from.Name}
	if v.set, v.parameters, err = s.settle(transport, from.Set, point{}); err != nil {
		return v, err
	}
	v.loadSet, v.altered = v.set, !maps.Equal(v.set, from.Set)
	if loads := s.points[loadStudy]; len(loads) > 0 && s.spec.Job != nil { // flows lack a job's parameters
		v.loadSet, _, err = s.settle(transport, from.Set, loads[0])
	}
	return v, err
}

// settle adds the user's values to a variant's, for the parameters that its run has. One value may bring more parameters.
func (s *Sweep) settle(transport string, base map[string]string, at point) (map[string]string, []model.Parameter, error) {
	seed := s.spec.FirstSeed
	cfg, err := s.setup(at, seed).Config(transport, maps.Clone(base), seed)
	if err != nil {
		return nil, nil, unfit{err}
	}
	for first := true; ; first = false {
		parameters, err := cfg.Validate()
		added := false
		for name, value := range s.spec.Set {
			// A model that cannot run as it is may do so with its own values.
			has := slices.ContainsFunc(parameters, func(p model.Parameter) bool { return p.Name == name })
			if (has || err != nil && strings.HasPrefix(name, transport+".")) && cfg.Set[name] != value {
				cfg.Set[name], added = value, true
			}
		}
		if !added && err != nil && first {
			return nil, nil, unfit{err}
		} else if !added {
			return cfg.Set, parameters, err
		}
	}
}
