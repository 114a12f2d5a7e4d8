// Package sealkey carries a sealing key from package uet, which knows that it has never
// sealed, to the driver, which stores it once. No other module can make one or read one.
package sealkey

import (
	"errors"
	"sync/atomic"
)

// A Key is a sealing key that can be spent once. Copies are the same key.
type Key struct {
	// The bytes are in a closure, where fmt and reflect cannot reach them.
	spend func(aes *[32]byte, ivMask *[12]byte) bool
}

// New wraps a key that has never sealed anything.
func New(aes [32]byte, ivMask [12]byte) Key {
	var spent atomic.Bool
	return Key{func(toAES *[32]byte, toMask *[12]byte) bool {
		if spent.Swap(true) {
			return false
		}
		*toAES, *toMask = aes, ivMask
		clear(aes[:])
		clear(ivMask[:])
		return true
	}}
}

// Spend moves the bytes out of k.
func Spend(k Key, aes *[32]byte, ivMask *[12]byte) error {
	switch {
	case k.spend == nil:
		return errors.New("there is no sealing key: only package uet makes them")
	case !k.spend(aes, ivMask):
		return errors.New("the sealing key has been stored before, and its nonces would repeat")
	}
	return nil
}
