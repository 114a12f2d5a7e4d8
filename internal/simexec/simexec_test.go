package simexec

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sirupsen/logrus/hooks/test"

	"github.com/uetnic/uetnic/internal/rundir"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheCallersVariablesWinWithAWarningIfTheyOpenABypass(t *testing.T) {
	for entry, warns := range map[string]bool{
		"OMPI_MCA_pml=ob1": true, "OMPI_MCA_btl=self,vader": true, "OMPI_MCA_btl=^ofi": true, "OMPI_MCA_osc=sm": true,
		"FI_PROVIDER=tcp": true, "MPIR_CVAR_NOLOCAL=0": true, "MPIR_CVAR_CH4_NETMOD=ucx": true,
		"OMPI_MCA_btl=self": false, "OMPI_MCA_osc=rdma": false, "OMPI_MCA_osc=^sm,ucx": false, "OMPI_MCA_orte_tmpdir_base=/x": false,
	} {
		log, logged := test.NewNullLogger()
		name, value, _ := strings.Cut(entry, "=")
		env := apply([]string{entry, "OMPI_MCA_mtl="}, mpiSettings("/run"), log)
		if lookUp(env, name) != value || lookUp(env, "OMPI_MCA_mtl") != "ofi" {
			t.Errorf("%s gave %q", entry, env)
		}
		if last := logged.LastEntry(); (last != nil) != warns || warns && !strings.Contains(last.Message, name) {
			t.Errorf("%s logged %v", entry, logged.Entries)
		}
	}
}

func TestAMissingProviderGetsAdvice(t *testing.T) {
	empty, full := t.TempDir(), t.TempDir()
	must(t, os.WriteFile(filepath.Join(full, "libuetnic-fi.so"), nil, 0o600))
	for path, found := range map[string]bool{"": false, empty: false, empty + ":" + full: true, "@" + full: true} {
		folders, advice := findProvider([]string{"FI_PROVIDER_PATH=" + path})
		if strings.Contains(advice, "make provider") == found || path != "" && folders != path {
			t.Errorf("%q gave %q and %q", path, folders, advice)
		}
	}
}

func TestOnlyTheFoldersOfDeadRunsAreSwept(t *testing.T) {
	parent := filepath.Join(t.TempDir(), "run")
	t.Setenv(rundir.Variable, parent)
	create := func() *folder {
		f, err := newFolder()
		must(t, err)
		t.Cleanup(func() { must(t, f.remove()) })
		return f
	}
	alive, dead, other := create(), create(), filepath.Join(parent, folderPrefix+"notes")
	must(t, dead.lock.Close())
	must(t, os.Mkdir(other, 0o700))
	create()
	for path, want := range map[string]bool{alive.path: true, dead.path: false, other: true} {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s should exist: %t; got %v", path, want, err)
		}
	}
}
