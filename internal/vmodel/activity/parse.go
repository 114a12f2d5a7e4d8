package activity

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A program is what a clock edge runs, as a list of steps.
type program struct {
	steps     []*step
	variables []*variable
	members   map[string]*variable
	locals    map[string]*variable // of the function being parsed
}

// A variable is a member of the model, or a local of one of Verilator's functions.
type variable struct {
	id       int
	name     string
	cType    string // of a local
	outside  bool   // other code writes it too
	shared   bool   // other code reads it
	private  bool   // it lives only while one group runs
	accesses []access
}

// A place is a word of a variable, or all of it.
type place struct {
	v    *variable
	word int
}

const whole = -1

type access struct {
	step  *step
	word  int
	write bool
}

// A step is an assignment or a call, and the branches that lead to it.
type step struct {
	index   int
	path    []branch
	code    []token   // of an assignment, only the value
	targets [][]token // what it writes
	assigns bool
	prints  bool // or stops the simulation
	atom    *atom
}

type branch struct {
	*test
	taken bool
}

// A test is the condition of one if statement.
type test struct {
	code       []token
	first, end int // the steps beneath it
}

func newProgram() *program { return &program{members: map[string]*variable{}} }

func (p *program) newVariable(name, cType string) *variable {
	v := &variable{id: len(p.variables), name: name, cType: cType}
	p.variables = append(p.variables, v)
	return v
}

// parse adds the body of a function.
func (p *program) parse(body string) error {
	p.locals = map[string]*variable{}
	return p.block(trim(tokenize(body)), nil)
}

func (p *program) block(tokens []token, path []branch) (err error) {
	for len(tokens) > 0 && err == nil {
		if inside, rest, ok := bracketed(tokens, "{", "}"); ok {
			tokens, err = rest, p.block(inside, path)
		} else if startsWith(tokens, "if") {
			tokens, err = p.conditional(tokens, path)
		} else {
			tokens, err = p.statement(tokens, path)
		}
	}
	return err
}

func unknown(tokens []token) error {
	return fmt.Errorf("unknown C++: %.200s", spell(tokens[:min(len(tokens), 50)]))
}

func (p *program) conditional(tokens []token, path []branch) (rest []token, err error) {
	condition, rest, _ := bracketed(tokens[1:], "(", ")")
	body, rest, ok := bracketed(rest, "{", "}")
	if !ok {
		return nil, unknown(tokens)
	}
	if asksForAssertions(condition) && !slices.ContainsFunc(condition, func(t token) bool { return p.locals[t.text] != nil }) {
		condition = []token{{text: "true"}}
	}
	if err := p.resolve(condition); err != nil {
		return nil, err
	}
	t := &test{code: condition, first: len(p.steps)}
	defer func() { t.end = len(p.steps) }()
	path = slices.Clip(path)
	if err := p.block(body, append(path, branch{t, true})); err != nil || !startsWith(rest, "else") {
		return rest, err
	}
	path, rest = append(path, branch{t, false}), trim(rest[1:])
	if startsWith(rest, "if") {
		return p.conditional(rest, path)
	}
	if body, rest, ok = bracketed(rest, "{", "}"); !ok {
		return nil, unknown(tokens)
	}
	return rest, p.block(body, path)
}

// asksForAssertions reports whether a condition is only whether assertions are on. They always are.
func asksForAssertions(condition []token) bool {
	return !slices.ContainsFunc(condition, func(t token) bool { return t.member || strings.Contains(t.text, "__V") || t.text == "!" }) &&
		slices.ContainsFunc(condition, func(t token) bool { return slices.Contains(assertionQueries, t.text) })
}

var (
	assertionQueries = []string{"assertOn", "assertOnGet", "assertCtlGet"}
	dataTypes        = []string{"CData", "SData", "IData", "QData", "VlWide", "VlUnpacked"}
	preamble         = []string{"VL_DEBUG_IF", "Vmodel__Syms", "auto"}
	printers         = []string{"VL_WRITEF", "VL_WRITEF_NX", "VL_STOP_MT", "VL_FINISH_MT"}
)

const outlined = "__VnoInFunc_" // starts the name of a pure function, whose last argument is its result

func (p *program) statement(tokens []token, path []branch) (rest []token, err error) {
	code, rest, ok := cut(tokens, ";")
	switch {
	case !ok || len(code) == 0:
		return nil, unknown(tokens)
	case slices.Contains(preamble, code[0].text) || spell(code[:min(len(code), 4)]) == "(void)vlSelf":
		return rest, nil
	case slices.Contains(dataTypes, code[0].text):
		name := code[len(code)-1].text
		p.locals[name] = p.newVariable(name, spell(code[:len(code)-1]))
		return skipClearing(name, rest), nil
	}
	s := &step{index: len(p.steps), path: path, code: code, prints: slices.Contains(printers, code[0].text)}
	if err := p.resolve(code); err != nil && !s.prints {
		return nil, err
	}
	if target, value, ok := cut(code, "="); ok && isPlace(target) {
		s.code, s.targets, s.assigns = value, [][]token{target}, true
	} else if s.targets = results(code); s.targets == nil && !s.prints {
		return nil, unknown(code)
	}
	p.steps = append(p.steps, s)
	return rest, nil
}

// skipClearing passes over the statement that zeroes a local just after its declaration.
func skipClearing(name string, tokens []token) []token {
	if startsWith(tokens, "for") {
		_, rest, _ := bracketed(tokens[1:], "(", ")")
		_, rest, _ = bracketed(rest, "{", "}")
		return rest
	}
	code, rest, _ := cut(tokens, ";")
	if text := spell(code); text == name+" = 0" || strings.HasPrefix(text, "VL_ZERO_") && strings.HasSuffix(text, " "+name+")") {
		return rest
	}
	return tokens
}

// results returns the arguments that a call may write, or nil if the function is not known.
func results(call []token) [][]token {
	args, after, ok := bracketed(call[1:], "(", ")")
	var places [][]token
	for more := ok && len(after) == 0; more; {
		var arg []token
		if arg, args, more = cut(args, ","); isPlace(arg) {
			places = append(places, arg)
		}
	}
	switch name := call[0].text; {
	case places == nil || slices.Contains(printers, name):
		return nil
	case strings.HasPrefix(name, outlined):
		return places[len(places)-1:]
	case strings.HasPrefix(name, "VL_ASSIGNSEL_") || strings.HasPrefix(name, "VL_ASSIGNBIT_"):
		return places
	case strings.HasPrefix(name, "VL_") && strings.HasPrefix(name[strings.LastIndex(name, "_"):], "_W"):
		return places[:1] // an operator with a wide result
	}
	return nil
}

// resolve finds the variables in code. It fails if the code depends on anything else that may change.
func (p *program) resolve(code []token) (err error) {
	for i, t := range code {
		switch {
		case strings.HasPrefix(t.text, outlined):
		case t.member:
			if p.members[t.text] == nil {
				p.members[t.text] = p.newVariable(t.text, "")
			}
			code[i].v = p.members[t.text]
		case strings.HasPrefix(t.text, "VL_RAND"), strings.HasPrefix(t.text, "VL_TIME"),
			t.text == "vlSymsp" && !strings.HasPrefix(code[0].text, outlined):
			err = unknown(code)
		default:
			code[i].v = p.locals[t.text]
		}
	}
	return err
}

// placeAt returns the place that code starts with.
func placeAt(code []token) place {
	if index, _, ok := bracketed(code[1:], "[", "]"); ok && len(index) == 1 {
		if word, err := strconv.ParseInt(strings.TrimSuffix(index[0].text, "U"), 0, 32); err == nil {
			return place{code[0].v, int(word)}
		}
	}
	return place{code[0].v, whole}
}

func (p *program) markOutside(member string) {
	if v := p.members[member]; v != nil {
		v.outside = true
	}
}

// markUses marks the members that other code may write, which are those that it assigns or passes to a call, and those that it reads.
// That code may be the end of the edge, since Verilator inlines a small function.
func (p *program) markUses(code string) {
	tokens, start := tokenize(code), 0
	for i, t := range tokens {
		if v := p.members[t.text]; t.member && v != nil {
			v.shared = true
		}
		if t.text == ";" {
			written := tokens[start:i]
			if target, _, ok := cut(written, "="); ok && len(target) > 0 && target[0].member {
				written = target[:1]
			}
			for _, t := range written {
				if t.member {
					p.markOutside(t.text)
				}
			}
		}
		if t.text == ";" || t.text == "{" || t.text == "}" {
			start = i + 1
		}
	}
}
