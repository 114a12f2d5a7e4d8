package uet

import "github.com/uetnic/uetnic/driver"

// A Profile is one of Ultra Ethernet's sets of features, and how a card with this package measures up to it.
type Profile struct {
	Name  string   // AI Base, AI Full or HPC
	Lacks []string // the required features that are missing
}

// Whole reports whether the card may claim the profile.
func (p Profile) Whole() bool { return len(p.Lacks) == 0 }

// Profiles returns AI Base, AI Full and HPC, in that order, for a card that says info of itself.
func Profiles(info driver.Info) []Profile {
	const base, full, hpc = 1, 2, 4
	const all = base | full | hpc
	profiles := []Profile{{Name: "AI Base"}, {Name: "AI Full"}, {Name: "HPC"}}
	for _, feature := range []struct {
		name       string
		requiredBy int
		present    bool
	}{
		{"writes over RUD", all, info.CanWrite},
		{"ROD", all, info.CanROD},
		{"UUD", all, info.CanUUD},
		{"NSCC", all, info.CanNSCC},
		{"sends and immediate data", all, info.CanSend},
		{"atomics", all, info.CanAtomics},
		{"reads", full | hpc, info.CanRead},
		{"RUDI", hpc, info.CanRUDI},
		{"use-once buffers", hpc, info.CanUseOnce},
		{"small and medium headers", hpc, info.CanCompact},
	} {
		for i := range profiles {
			if !feature.present && feature.requiredBy>>i&1 != 0 {
				profiles[i].Lacks = append(profiles[i].Lacks, feature.name)
			}
		}
	}
	return profiles
}
