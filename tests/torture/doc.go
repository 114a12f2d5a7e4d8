// Package torture holds seeded random tests of whole cards: operations checked against a model of
// memory and completions, and malformed frames and descriptors. docs/testing.md tells how to run them.
package torture
