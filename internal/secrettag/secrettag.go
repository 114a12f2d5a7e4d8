// Package secrettag lets the project's own protocols authenticate messages under a uet.Secret,
// whose exported methods give nothing that could serve as a key.
package secrettag

// Of returns tag(label, message), as docs/keys.md defines it, under a uet.Secret that is not the
// zero value. Each protocol needs a label of its own. Package uet sets Of when it is loaded.
var Of func(secret any, label string, message []byte) []byte
