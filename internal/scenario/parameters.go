package scenario

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/uetnic/uetnic/fabric/model"
)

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

// PrintParameters lists those that are not at their defaults, and those whose defaults are guesses.
func PrintParameters(t io.Writer, all []Parameter) {
	var changed, assumed []string
	for _, p := range all {
		if p.Value != p.Default {
			changed = append(changed, p.Name+"="+p.Value)
		} else if p.Source == "assumed" {
			assumed = append(assumed, p.Name+"="+p.Value)
		}
	}
	PrintList(t, "set", changed)
	PrintList(t, "assumed", assumed)
}

// PrintList writes a name and some items to a table of two columns, on as many lines as they need.
func PrintList(t io.Writer, name string, items []string) {
	const width = 100
	for len(items) > 0 {
		line := items[0]
		for items = items[1:]; len(items) > 0 && len(line)+len(items[0]) < width; items = items[1:] {
			line += ", " + items[0]
		}
		if len(items) > 0 {
			line += ","
		}
		fmt.Fprintf(t, "%s\t%s\n", name, line)
		name = ""
	}
}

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
