// Package reader tests that a capture and a key log are enough to decrypt the
// card's frames and rebuild the file they carry.
//
// The tests are a second implementation of the wire format, written from its
// description alone. They import only the standard library, so that a mistake
// in the project's encoders cannot hide behind the same mistake in its decoders.
package reader
