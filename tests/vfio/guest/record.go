//go:build vfio

package guest

import "github.com/uetnic/uetnic/internal/treetext"

// Record describes the guest's files that match the patterns, as [treetext.Record] does.
func (*Agent) Record(patterns []string, text *string) (err error) {
	*text, err = treetext.Record("/", patterns)
	return err
}
