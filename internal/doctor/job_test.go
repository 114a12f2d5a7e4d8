package doctor

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/uetnic/uetnic/host/uet"
)

const (
	defaultFEPs = "etc/uetnic/feps.toml"
	entryPoint  = "void *fi_prov_ini(void) { return 0; }"
)

func fepsOn(device string) string {
	return "version = 1\n[[fep]]\nip = '10.0.0.1/24'\ndevice = '" + device + "'\n"
}

// compile makes a shared library of the tree, and gives the host ldd.
func (h *host) compile(name, source string, flags ...string) {
	h.write(name, "")
	cc := exec.CommandContext(h.t.Context(), "cc", append([]string{"-shared", "-fPIC", "-o", h.path(name), "-xc", "-"}, flags...)...)
	cc.Stdin = strings.NewReader(source)
	if out, err := cc.CombinedOutput(); err != nil {
		h.t.Fatalf("%v: %s", err, out)
	}
	ldd, err := exec.LookPath("ldd")
	must(h.t, err)
	script, err := os.ReadFile(ldd)
	must(h.t, err)
	h.write("bin/ldd", string(script))
}

// provider puts one on the path, after a folder that has none.
func (h *host) provider(source string, flags ...string) {
	h.compile("build/libuetnic-fi.so", source, flags...)
	h.env["FI_PROVIDER_PATH"] = h.dir + ":" + h.path("build")
}

var jobCases = []testCase{
	{"all set up for a job", func(h *host) {
		h.write(defaultFEPs, fepsOn(card))
		secret := filepath.Join(h.t.TempDir(), "secret")
		must(h.t, uet.CreateSecret(secret))
		h.env["UETNIC_SECRET"], h.env["UETNIC_JOB"], h.env["FI_PROVIDER"] = secret, "7", "uetnic"
		h.provider("int fi_version(void); int fi_prov_ini(void) { return fi_version(); }")
	}, "", ""},
	{"the path of another provider", func(h *host) { h.env["FI_PROVIDER_PATH"] = h.dir }, "", ""},
	{"a bad FEP file, but a card is named", func(h *host) { h.write(defaultFEPs, "x"); h.options.Device = card }, "", ""},

	{"a bad FEP file", func(h *host) { h.write(defaultFEPs, fepsOn(card)+"mtu = 1024") }, "error fep-file", `feps.toml:5: unknown key "mtu"`},
	{"no FEP file where named", func(h *host) { h.env["UETNIC_FEPS"] = h.path("mine.toml") }, "error fep-file", "mine.toml: no such file"},
	{"a FEP on a bridge", func(h *host) { h.write(defaultFEPs, fepsOn(rootPort)) }, "error fep-device", "gives 10.0.0.1 the device " + rootPort},
	{"a FEP on no card", func(h *host) { h.write(defaultFEPs, fepsOn("pci")); h.remove(of(card, "")) }, "error fep-device, warning no-card", "0 cards"},
	{"a job's name", func(h *host) { h.env["UETNIC_JOB"] = "train" }, "error job-id", `UETNIC_JOB is "train"`},
	{"no secret where named", func(h *host) { h.env["UETNIC_SECRET"] = h.path("secret") }, "error secret-unusable", "UETNIC_SECRET"},

	{"no provider", func(h *host) { h.env["FI_PROVIDER_PATH"], h.env["FI_PROVIDER"] = h.dir, "tcp,UETNIC" }, "error provider-missing", "make provider"},
	{"an installed provider cut short", func(h *host) { h.write("usr/lib/x86_64-linux-gnu/libfabric/libuetnic-fi.so", "\x7fELF") },
		"error provider-broken", "cannot be read as a shared library"},
	{"no entry point", func(h *host) { h.provider("int other;") }, "error provider-broken", "no function fi_prov_ini"},
	{"a missing symbol", func(h *host) { h.provider("int gone(void); int f(void) { return gone(); }" + entryPoint) }, "error provider-broken", "undefined symbol: gone"},
	{"a missing library", func(h *host) {
		h.compile("libgone.so", "int gone;")
		h.provider("extern int gone; int f(void) { return gone; }"+entryPoint, "-L"+h.dir, "-lgone")
	}, "error provider-broken", "libgone.so => not found"},
	{"no ldd", func(h *host) { h.provider(entryPoint); h.remove("bin/ldd") }, "warning unreadable", "without ldd"},
}
