package reader

import (
	"fmt"
	"slices"
)

// PDS types.
const (
	typeTSS     = 0x1
	typeRUD     = 0x2
	typeACK     = 0x7
	typeACKCC   = 0x8
	typeNACK    = 0xa
	typeControl = 0xb
)

// Values of next_hdr.
const (
	nextNone     = 0
	nextStandard = 3
	nextResponse = 4
)

// A field lies at a bit counted from the top of its header's first byte.
type field struct {
	name       string
	bit, width int
}

// A layout describes a header. Bits outside its fields must be sent as 0.
type layout struct {
	name   string
	size   int
	fields []field
}

func (l layout) with(name string, size int, more ...field) layout {
	return layout{name, size, slices.Concat(l.fields, more)}
}

var (
	// The sp bit is left out: over IPv4 there is no SSI.
	tssHeader = layout{"TSS", 12, []field{
		{"type", 0, 5}, {"an", 7, 1}, {"sdi", 8, 24}, {"tsc", 32, 64},
	}}

	prologue = layout{"PDS prologue", 2, []field{{"type", 0, 5}, {"next_hdr", 5, 4}}}

	// With syn, dpdcid holds pdc_info and psn_offset instead.
	sequenced = prologue.with("", 12,
		field{"retx", 11, 1}, field{"ar", 12, 1}, field{"syn", 13, 1},
		field{"psn", 32, 32}, field{"spdcid", 64, 16}, field{"dpdcid", 80, 16})
	reply = prologue.with("", 12,
		field{"m", 10, 1}, field{"retx", 11, 1}, field{"spdcid", 64, 16}, field{"dpdcid", 80, 16})
	ack = reply.with("ACK", 12,
		field{"p", 12, 1}, field{"req", 13, 2}, field{"ack_psn_offset", 16, 16}, field{"cack_psn", 32, 32})

	pdsHeaders = map[uint64]layout{
		typeRUD: sequenced.with("RUD request", 12, field{"clear_psn_offset", 16, 16}),
		typeACK: ack,
		// cc_type and cc_flags are left out: both are 0 under NSCC.
		typeACKCC: ack.with("ACK_CC", 32,
			field{"mpr", 104, 8}, field{"sack_psn_offset", 112, 16}, field{"sack_bitmap", 128, 64},
			field{"service_time", 192, 16}, field{"restore_cwnd", 208, 1}, field{"rcv_cwnd_pend", 209, 7},
			field{"rcvd_bytes", 216, 24}, field{"ooo_count", 240, 16}),
		// nt and vendor_code are left out: both are 0 on a RUD PDC.
		typeNACK: reply.with("NACK", 16, field{"nack_code", 16, 8}, field{"nack_psn", 32, 32}, field{"payload", 96, 32}),
		// isrod is left out for the same reason.
		typeControl: sequenced.with("control packet", 16, field{"probe_opaque", 16, 16}, field{"payload", 96, 32}),
	}

	// Both SES headers leave out ver, which is 0.
	standard = layout{"", 44, []field{
		{"opcode", 2, 6}, {"dc", 10, 1}, {"ie", 11, 1}, {"rel", 12, 1}, {"hd", 13, 1}, {"eom", 14, 1}, {"som", 15, 1},
		{"message_id", 16, 16}, {"ri_generation", 32, 8}, {"job_id", 40, 24}, {"pid_on_fep", 68, 12},
		{"resource_index", 84, 12}, {"buffer_offset", 96, 64}, {"initiator", 160, 32}, {"match_bits", 192, 64},
		{"request_length", 320, 32},
	}}
	firstRequest = standard.with("SES request with som", 44, field{"header_data", 256, 64})
	laterRequest = standard.with("SES request", 44, field{"payload_length", 274, 14}, field{"message_offset", 288, 32})
	response     = layout{"SES response", 12, []field{
		{"list", 0, 2}, {"opcode", 2, 6}, {"return_code", 10, 6}, {"message_id", 16, 16},
		{"ri_generation", 32, 8}, {"job_id", 40, 24}, {"modified_length", 64, 32},
	}}
)

// A header holds decoded fields by name.
type header map[string]uint64

// offsetFrom adds a signed 16-bit field to a PSN.
func (h header) offsetFrom(psn, offset string) uint32 {
	return uint32(h[psn]) + uint32(int16(h[offset]))
}

// decode takes the header from the front of b, and returns what follows it.
func (l layout) decode(b []byte) (header, []byte, error) {
	if len(b) < l.size {
		return nil, nil, fmt.Errorf("%s: %d bytes, want %d", l.name, len(b), l.size)
	}
	h, reserved := header{}, slices.Clone(b[:l.size])
	for _, f := range l.fields {
		for i := f.bit; i < f.bit+f.width; i++ {
			h[f.name] = h[f.name]<<1 | uint64(b[i/8]>>(7-i%8)&1)
			reserved[i/8] &^= 0x80 >> (i % 8)
		}
	}
	if slices.Max(reserved) != 0 {
		return nil, nil, fmt.Errorf("%s: reserved bits are set: %x", l.name, reserved)
	}
	return h, b[l.size:], nil
}
