package sender

import (
	"regexp"
	"testing"

	"github.com/uetnic/uetnic/hdlgen/internal/arch"
	"github.com/uetnic/uetnic/hdlgen/internal/hdl"
	"github.com/uetnic/uetnic/hdlgen/internal/ses"
	"github.com/uetnic/uetnic/internal/vmodel"
)

var registerDeclaration = regexp.MustCompile(`(?m)^( +\w[^=\n]* \w+_q);`)

// poweredUpWithOnes is a design, out of reset, whose registers all began as ones.
func poweredUpWithOnes(t *testing.T, generate func(*hdl.Module)) (set func(string, bool), get func(string) bool) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	design, err := hdl.Elaborate("bench", "top", "", generate)
	check(err)
	source := vmodel.Design{Top: design.Top}
	for _, f := range design.Files {
		f.Text = registerDeclaration.ReplaceAllString(f.Text, "$1 = '1;")
		source.Files = append(source.Files, vmodel.File(f))
	}
	for _, p := range design.Ports {
		source.Ports = append(source.Ports, vmodel.Port{Name: p.Name, Width: p.Width, Input: p.Input})
	}
	library, err := vmodel.Build(t.Context(), source, vmodel.Options{})
	check(err)
	model, err := library.New()
	check(err)
	t.Cleanup(func() { check(model.Close()) })
	model.Pin("rst_i").SetBool(true)
	check(model.Tick())
	model.Pin("rst_i").SetBool(false)
	return func(name string, v bool) {
		model.Pin(name + "_i").SetBool(v)
		model.Eval()
	}, func(name string) bool { return model.Pin(name + "_o").Bool() }
}

func TestEventsBeforeTheFirstReportIgnorePowerUpValues(t *testing.T) {
	set, get := poweredUpWithOnes(t, func(m *hdl.Module) {
		p := arch.Default()
		reply, _ := readReply(m, p, hdl.Input(m, "reply", p.ReplyShape()))
		var cut ses.Cut
		cut.Owner.PDC = hdl.ZeroOf(arch.Index(p.PDCs))
		event := ledgerEvents(m, hdl.NewFlow(hdl.Input(m, "cutting", hdl.Bit{}), cut),
			hdl.NewStream(m, "report", hdl.Input(m, "reporting", hdl.Bit{}), reply.Report),
			hdl.NewStream(m, "expiry", hdl.Input(m, "expiring", hdl.Bit{}), hdl.ZeroOf(expiryShape(p))), hdl.True).Data
		hdl.Output(m, "cuts", event.Cut)
		hdl.Output(m, "expires", event.Expiry.Failure.Failed().Or(event.Expiry.Probe, event.Expiry.Timeout))
		hdl.Output(m, "borrowed", event.Report.Sack.All())
	})
	if set("cutting", true); !get("borrowed") {
		t.Fatal("the registers did not begin as ones")
	}
	if !get("cuts") || get("expires") {
		t.Error("a cut is taken for an expiry, which would fail its PDC")
	}
	set("cutting", false)
	if set("expiring", true); get("cuts") {
		t.Error("an expiry is taken for a cut, which would use up a PSN")
	}
}
