package activity

import (
	"strings"
	"testing"
)

// rewrite takes a model whose clock edge has the given body. Package vmodel tests what the results do.
func rewrite(body string) (map[string]string, error) {
	return Rewrite(map[string]string{
		RootHeader: "#include \"verilated.h\"\nclass Vmodel___024root {\n    // INTERNAL VARIABLES\n};\n",
		"pool.cpp": "extern const VlWide<4> table = {{\n1, 2, 3, 4\n}};\n",
		"edge.cpp": "extern const VlWide<4> table;\nvoid " + edgePrefix + "0(Vmodel___024root* vlSelf) {\n" + body + "\n}\n" +
			"void eval(Vmodel___024root* vlSelf) {\n    " + edgePrefix + "0(vlSelf);\n    vlSelf->shared = vlSelf->__Vdly__late;\n}\n",
	}, Inputs{})
}

func TestUnknownCodeIsRefused(t *testing.T) {
	for body, want := range map[string]string{
		"while (vlSelf->a) { vlSelf->a = 0U; }":           "while",
		"vlSelf->a = VL_RANDOM_I();":                      "VL_RANDOM_I",
		"if (VL_TIME_UNITED_Q(1)) { vlSelf->a = 1U; }":    "VL_TIME",
		"vlSelf->a = vlSymsp->TOP__child.b;":              "TOP__child",
		"VL_READMEM_N(true, 8, 4, 0, name, vlSelf->mem);": "VL_READMEM_N",
		"vlSelf->a += 1U;":                                "+=",
		"if (vlSelf->a) vlSelf->b = 1U;":                  "if",
	} {
		if _, err := rewrite(body); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", body, err, want)
		}
	}
}

// Verilator may merge statements under one test. It must be made once if the first of them changes its outcome.
func TestAnIfThatChangesItsConditionStaysWhole(t *testing.T) {
	for first, want := range map[string]int{"x__DOT__go": 1, "x__DOT__other": 2} {
		files, err := rewrite("if (vlSelf->x__DOT__go) { vlSelf->" + first + " = 0U; vlSelf->y__DOT__seen = 1U; }")
		if got := strings.Count(files["activity0.cpp"], "if (self.x__DOT__go)"); err != nil || got != want {
			t.Errorf("writing %s, the test is made %d times, want %d (%v)", first, got, want, err)
		}
	}
}

func TestWhatTheGroupsDo(t *testing.T) {
	for _, c := range []struct {
		why, body, text string
		want            int
	}{
		{"a counter wakes itself", "vlSelf->n = 1U + vlSelf->n;", "flags[0] |= 0x1ULL", 1},
		{"a later reader in the group needs no flag", "vlSelf->a = vlSelf->b; vlSelf->c = vlSelf->a;", "flags[0] |=", 0},
		{"what others write too is noted before and after", "vlSelf->shared = vlSelf->b;", "vmodel_set(self.vmodel.v0, self.shared)", 2},
		{"what the rest of the edge reads stays a member", "vlSelf->__Vdly__late = vlSelf->b;", "self.__Vdly__late =", 1},
		{"a temporary from the last edge stays a member", "vlSelf->a = vlSelf->__Vfunc_f; vlSelf->__Vfunc_f = vlSelf->b;", "self.__Vfunc_f", 2},
		{"a signal beside the query for assertions is kept", "CData x; x = vlSelf->b; if (assertOn() & x) { vlSelf->a = 1U; }", "if (true)", 0},
		{"constants are declared and not defined", "vlSelf->a = table[0U];", "extern const", 1},
	} {
		files, err := rewrite(c.body)
		if code := files["activity0.cpp"]; err != nil || strings.Count(code, c.text) != c.want {
			t.Errorf("%s: want %q %d times, got %v and\n%s", c.why, c.text, c.want, err, code)
		}
	}
}
