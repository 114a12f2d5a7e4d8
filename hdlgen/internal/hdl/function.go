package hdl

// A Function is combinational logic with a name. Called in the value of [Register.When], it costs
// simulation time only in the cycles in which the register loads.
type Function struct {
	name, doc string
	scope     *Module
	args      []*signal
	result    *expr
	outline   bool
	live      bool
}

// Func declares a function of m. The body declares its arguments with [Arg], names its steps with
// [Let] on f, and may use m's ROMs and earlier functions, but none of its signals.
func (m *Module) Func(name, doc string, body func(f *Module) UInt) *Function {
	m.claim(name)
	scope := newModule(m, name, name, "")
	scope.pure = true
	scope.names[name] = true
	fn := &Function{name: name, doc: doc, scope: scope}
	fn.result = scope.own(body(scope).expr())
	for _, s := range scope.signals {
		if s.driver == nil {
			fn.args = append(fn.args, s)
		}
	}
	m.functions = append(m.functions, fn)
	return fn
}

// Arg declares the next argument of the function whose scope f is.
func Arg[T any](f *Module, name string, shape T) T {
	Require(f.pure, "%s is not a function", f.kind)
	return view(f.declare(name, kindLocal, shape), shape)
}

// Outline asks simulators to compile the function once, not at each call. It must use no ROM,
// and return at most 64 bits.
func (f *Function) Outline() *Function {
	f.outline = true
	return f
}

// Call applies the function.
func (f *Function) Call(args ...Vector) UInt {
	Require(len(args) == len(f.args), "%s takes %d arguments, not %d", f.name, len(f.args), len(args))
	exprs := make([]*expr, len(args))
	for i, a := range args {
		exprs[i] = a.expr()
		sameWidth("argument "+f.args[i].name+" of "+f.name, f.args[i].ref(), exprs[i])
	}
	return UInt{node(expr{op: opCall, width: f.result.width, fn: f, args: exprs})}
}
