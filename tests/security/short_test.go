//go:build !long

package security

const long = false
