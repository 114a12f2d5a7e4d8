package reader

import (
	"slices"
	"strings"
	"testing"
)

// testDamagedBytes shows that the reader checks every byte from the EtherType on.
func testDamagedBytes(t *testing.T, r *run) {
	for i := 12; i < len(r.frames[0].data); i++ {
		data := slices.Clone(r.frames[0].data)
		data[i] ^= 1
		if _, err := openFrame(frame{data: data}, r.keys); err == nil {
			t.Errorf("the reader accepts a frame with byte %d damaged", i)
		}
	}
}

// testAlteredFields shows that the reader notices a wrong field in a packet
// that is otherwise sound.
func testAlteredFields(t *testing.T, r *run) {
	data := func(p *packet) bool { return len(p.payload) > 0 && p.ses["som"] == 0 }
	resend := func(p *packet) bool { return data(p) && p.pds["retx"] == 1 }
	ackCC := func(p *packet) bool { return p.pds["type"] == typeACKCC && p.ses != nil }
	nack := func(p *packet) bool { return p.pds["type"] == typeNACK }
	first := r.open(t)[0]
	for _, c := range []struct {
		want  string
		pick  func(*packet) bool
		alter func(*packet)
	}{
		{"DSCP of data", data, func(p *packet) { p.dscp = dscpControl }},
		{"ECN of data", data, func(p *packet) { p.ecn = 0 }},
		{"overlaps", data, func(p *packet) { p.ns -= 10 }},
		{"used twice", resend, func(p *packet) { p.nonce = first.nonce }},
		{"retx of a resend", resend, func(p *packet) { p.pds["retx"] = 0 }},
		{"differs from the original", resend, func(p *packet) { p.payload[0]++ }},
		{"CLEAR_PSN", data, func(p *packet) { p.pds["clear_psn_offset"] = 0xffff }},
		{"eom is", data, func(p *packet) { p.ses["eom"] ^= 1 }},
		{"payload_length", data, func(p *packet) { p.ses["payload_length"]-- }},
		{"header changes", data, func(p *packet) { p.ses["buffer_offset"] += payloadMTU }},
		{"cack_psn names unsent", ackCC, func(p *packet) { p.pds["cack_psn"] += 1000 }},
		{"sack_bitmap names unsent", ackCC, func(p *packet) { p.pds["sack_psn_offset"], p.pds["sack_bitmap"] = 1000, 1 }},
		{"rcvd_bytes", ackCC, func(p *packet) { p.pds["rcvd_bytes"] += 1 << 16 }},
		{"modified_length", ackCC, func(p *packet) { p.ses["modified_length"]++ }},
		{"reply names unsent", nack, func(p *packet) { p.pds["nack_psn"] += 1000 }},
	} {
		packets := r.open(t)
		i := slices.IndexFunc(packets, c.pick)
		if i < 0 {
			t.Fatalf("%s: the capture has no packet to alter", c.want)
		}
		c.alter(packets[i])
		if _, _, err := follow(packets); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("altering frame %d gives %v, want %q", i+1, err, c.want)
		}
	}
}
