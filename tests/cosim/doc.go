// Package cosim holds the end-to-end tests of two simulated cards under the real host stack.
package cosim
