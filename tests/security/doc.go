// Package security tests the guards of transport security from end to end, on simulated cards:
// nonces, key rotation and limits, replays, forgeries, and that no key shows.
//
// Every test under TSS also has crypto/cipher open each frame that its cards
// sent, and fails if two of them share a key and a nonce.
package security
