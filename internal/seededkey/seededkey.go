// Package seededkey lets package sim make domain keys that follow its seed. Two such keys of one
// seed repeat each other's nonces, so package uet exports no way to make one.
package seededkey

// New returns the uet.DomainKey that has the given root. Package uet sets it when it is loaded.
var New func(root [32]byte) any
