package model

import (
	"fmt"
	"maps"
	"strings"

	"github.com/uetnic/uetnic/fabric/model/internal/ddc"
	"github.com/uetnic/uetnic/fabric/model/internal/engine"
	"github.com/uetnic/uetnic/fabric/model/internal/falcon"
	"github.com/uetnic/uetnic/fabric/model/internal/ib"
	"github.com/uetnic/uetnic/fabric/model/internal/mrc"
	"github.com/uetnic/uetnic/fabric/model/internal/roce"
	"github.com/uetnic/uetnic/fabric/model/internal/spectrumx"
	"github.com/uetnic/uetnic/fabric/model/internal/uet"
)

var specs = []engine.Spec{
	uet.Spec,
	roce.Spec,
	ib.Spec,
	spectrumx.Spec,
	falcon.Spec,
	mrc.Spec,
	ddc.Spec,
}

// A Transport describes a model.
type Transport struct {
	Name, Title string
	Variants    []Variant // its public sets of parameters; the first is the defaults
}

// A Variant names values for [Config.Set].
type Variant struct {
	Name string
	Set  map[string]string
}

// Transports lists the models.
func Transports() []Transport {
	var all []Transport
	for _, s := range specs {
		t := Transport{Name: s.Name, Title: s.Title}
		for _, v := range s.Variants {
			set := map[string]string{}
			for name, value := range maps.All(v.Set) {
				set[s.Name+"."+name] = value
			}
			t.Variants = append(t.Variants, Variant{v.Name, set})
		}
		all = append(all, t)
	}
	return all
}

func findSpec(name string) (engine.Spec, error) {
	var names []string
	for _, s := range specs {
		if strings.EqualFold(s.Name, name) {
			return s, nil
		}
		names = append(names, s.Name)
	}
	return engine.Spec{}, fmt.Errorf("there is no transport %.40q; there are %s", name, strings.Join(names, ", "))
}
