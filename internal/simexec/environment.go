package simexec

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sirupsen/logrus"
)

const (
	providerVariable = "FI_PROVIDER_PATH"
	providerFile     = "libuetnic-fi.so"
	masterVariable   = "UETNIC_MASTER"
)

// A setting is a variable that the command gets, unless the caller has set it.
type setting struct {
	name, value string
	// safe reports whether another value also keeps traffic on the cards. It is nil if every one does.
	safe func(value string) bool
}

// only accepts a list of these words and no others.
func only(words ...string) func(string) bool {
	return func(list string) bool {
		return !slices.ContainsFunc(strings.Split(list, ","), func(word string) bool {
			return !slices.Contains(words, strings.ToLower(strings.TrimSpace(word)))
		})
	}
}

// mpiSettings keep libfabric, Open MPI 4 and 5 and MPICH from other ways between two ranks, and Open MPI's files in the folder.
func mpiSettings(folder string) []setting {
	return []setting{
		{"FI_PROVIDER", "uetnic", only("uetnic")},

		{"OMPI_MCA_pml", "cm", only("cm")},
		{"OMPI_MCA_mtl", "ofi", only("ofi")},
		{"OMPI_MCA_btl", "self,ofi", only("self", "ofi")},
		// Naming a component that a version lacks is an error, and excluding one is not. That leaves windows pt2pt
		// and rdma in version 4, which is told to prefer the first, and only rdma, over the ofi BTL, in version 5.
		{"OMPI_MCA_osc", "^sm,ucx", only("pt2pt", "rdma")},
		{"OMPI_MCA_osc_rdma_mtls", "ofi", nil},
		{"OMPI_MCA_coll", "^sm,xhc,hcoll,ucc", only("basic", "inter", "libnbc", "self", "tuned", "sync", "han", "adapt")},
		{"OMPI_MCA_orte_tmpdir_base", folder, nil},
		{"PRTE_MCA_prte_tmpdir_base", folder, nil},

		{"MPIR_CVAR_CH4_NETMOD", "ofi", only("ofi")},
		{"MPIR_CVAR_NOLOCAL", "1", only("1", "true", "yes", "on")},
	}
}

// apply adds the settings that the caller has not made, and warns of those that it has which open a way round the cards.
func apply(env []string, settings []setting, log logrus.FieldLogger) []string {
	for _, s := range settings {
		switch theirs := lookUp(env, s.name); {
		case theirs == "":
			env = append(env, s.name+"="+s.value)
		case theirs != s.value && s.safe != nil && !s.safe(theirs):
			log.Warnf("%s is set to %s, so traffic may bypass the simulated cards; unset it to get %s", s.name, theirs, s.value)
		}
	}
	return env
}

// lookUp returns the last value of a variable, which is the one that os/exec passes on.
func lookUp(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}

// findProvider returns the folders in which libfabric is to look, and what to tell the user if the provider is in none.
func findProvider(env []string) (folders, advice string) {
	if folders = lookUp(env, providerVariable); folders == "" {
		program, _ := os.Executable()
		folders = filepath.Dir(program)
	}
	for _, folder := range filepath.SplitList(strings.TrimPrefix(folders, "@")) { // @ asks libfabric to keep their order
		if _, err := os.Stat(filepath.Join(folder, providerFile)); err == nil {
			return folders, ""
		}
	}
	return folders, fmt.Sprintf("there is no %s in %s. MPI and libfabric programs need it: run `make provider` in uetnic's source, and set %s to its build folder",
		providerFile, folders, providerVariable)
}
