// Package wire describes the headers of Ultra Ethernet Transport 1.0, and reads
// and writes whole frames.
//
//	plain  Ethernet [VLAN] | IP | UDP |       PDS | SES [extension] | payload | [CRC]
//	TSS    Ethernet [VLAN] | IP | UDP | TSS | <----- the same, encrypted ---> | ICV
//
// Each header is one struct, whose tags give every field's first bit and width.
// Bit 0 is the top bit of the first byte. Bits that no field covers are
// reserved. The generated RTL takes its header types from the same structs.
//
// The codec is a reference for tests and tools. It is not on the data path.
package wire
