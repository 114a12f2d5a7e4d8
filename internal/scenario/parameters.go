package scenario

import (
	"fmt"
	"slices"
	"strings"

	"github.com/uetnic/uetnic/fabric/model"
)

// Assumed is the source of a parameter whose real value is private.
const Assumed = "assumed"

// A Parameter is a [model.Parameter] with the names that it has in JSON.
type Parameter struct {
	Name    string `json:"name"`
	Value   string `json:"value"`
	Default string `json:"default"`
	Source  string `json:"source"`
	Doc     string `json:"doc"`
}

// Parameters converts those of a run.
func Parameters(all []model.Parameter) (converted []Parameter) {
	for _, p := range all {
		converted = append(converted, Parameter(p))
	}
	return converted
}

// Changed reports whether a variant or the user has given it another value than its default.
func (p Parameter) Changed() bool { return p.Value != p.Default }

// ParseSettings reads a list of NAME=VALUE. The names come back in lower case.
func ParseSettings(list []string) (map[string]string, error) {
	set := map[string]string{}
	for _, text := range list {
		name, value, _ := strings.Cut(text, "=")
		name, value = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(value)
		if name == "" || value == "" {
			return nil, fmt.Errorf("%.80q is not NAME=VALUE, such as roce.qps=4", text)
		} else if _, twice := set[name]; twice {
			return nil, fmt.Errorf("%.80s is given twice", name)
		}
		set[name] = value
	}
	return set, nil
}

// TransportNames lists the models.
func TransportNames() (names []string) {
	for _, t := range model.Transports() {
		names = append(names, t.Name)
	}
	return names
}

// FindTransport returns a model by its name, in any case.
func FindTransport(name string) (model.Transport, error) {
	i := slices.Index(TransportNames(), strings.ToLower(strings.TrimSpace(name)))
	if i < 0 {
		return model.Transport{}, fmt.Errorf("there is no transport %.40q; there are %s", name, strings.Join(TransportNames(), ", "))
	}
	return model.Transports()[i], nil
}

// FindVariant returns one of a model's variants by its name, in any case.
func FindVariant(t model.Transport, name string) (model.Variant, error) {
	var names []string
	for _, v := range t.Variants {
		if strings.EqualFold(v.Name, strings.TrimSpace(name)) {
			return v, nil
		}
		names = append(names, v.Name)
	}
	return model.Variant{}, fmt.Errorf("%s has no variant %.40q; it has %s", t.Name, name, strings.Join(names, ", "))
}
