//go:build !long

package cosim

const long = false
