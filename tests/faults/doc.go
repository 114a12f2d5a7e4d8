// Package faults replays, on simulated cards, ways in which other NICs and their drivers have
// failed their users. It also tests that a slow or dead peer harms nobody else.
package faults
