package reader

import (
	"maps"
	"slices"
)

// A message gathers the packets of one write.
type message struct {
	shared   header            // the fields that all its packets repeat
	parts    map[uint64][]byte // by message_offset
	size     uint64            // of the parts
	answered bool
}

func sharedFields(ses header) header {
	shared := maps.Clone(ses)
	for _, name := range []string{"som", "eom", "hd", "header_data", "payload_length", "message_offset"} {
		delete(shared, name)
	}
	return shared
}

// write checks a request's SES header and keeps its payload.
func (f *flow) write(p *packet) *message {
	const opNoOp, opWrite = 0x00, 0x01
	ses, size := p.ses, uint64(len(p.payload))
	offset, total := ses["message_offset"], ses["request_length"]
	if total == 0 {
		f.equal("the opcode that opens the PDC", ses["opcode"], opNoOp)
	} else {
		f.equal("opcode", ses["opcode"], opWrite)
	}
	f.equal("ie", ses["ie"], 0)
	f.check(offset%payloadMTU == 0 && offset <= total, "message_offset is %d in a message of %d bytes", offset, total)
	f.equal("the payload's size", size, min(total-offset, payloadMTU))
	f.check((ses["som"] == 1) == (offset == 0), "som is %d at offset %d", ses["som"], offset)
	f.check((ses["eom"] == 1) == (offset+size == total), "eom is %d after %d of %d bytes", ses["eom"], offset+size, total)
	if ses["som"] == 0 {
		f.equal("payload_length", ses["payload_length"], size)
	}
	f.check(ses["hd"] == 1 || ses["header_data"] == 0, "header_data is %x without hd", ses["header_data"])

	shared := sharedFields(ses)
	m := f.messages[ses["message_id"]]
	// A message_id is free again once its message is sent and answered.
	if m == nil || m.answered && m.size == m.shared["request_length"] {
		m = &message{shared: shared, parts: map[uint64][]byte{}}
		f.messages[ses["message_id"]] = m
		f.all = append(f.all, m)
	}
	f.check(maps.Equal(shared, m.shared), "the message's header changes from %v to %v", m.shared, shared)
	_, taken := m.parts[offset]
	f.check(!taken, "offset %d of message %d is sent under two PSNs", offset, ses["message_id"])
	m.parts[offset] = p.payload
	m.size += size
	return m
}

// response checks a response against the request whose ACK carries it.
func (f *flow) response(got header, r *request) {
	const opResponse, opNoResponse, codeOK = 1, 3, 1
	req := r.ses
	f.equal("the response's message_id", got["message_id"], req["message_id"])
	f.equal("the response's job_id", got["job_id"], req["job_id"])
	if got["opcode"] == opNoResponse {
		return
	}
	f.check(got["opcode"] <= opResponse, "a write is answered with opcode %d", got["opcode"])
	f.equal("list", got["list"], 0)
	f.equal("return_code", got["return_code"], codeOK)
	f.equal("modified_length", got["modified_length"], req["request_length"])
	r.message.answered = true
}

// rebuild joins the parts of the one message that is not empty.
func (f *flow) rebuild() []byte {
	var file []byte
	for _, m := range f.all {
		total := m.shared["request_length"]
		if total == 0 {
			continue
		}
		f.check(file == nil, "more than one message carries data")
		f.check(m.answered, "message %d got no response", m.shared["message_id"])
		for _, offset := range slices.Sorted(maps.Keys(m.parts)) {
			file = append(file, m.parts[offset]...)
		}
		f.equal("the rebuilt message's size", uint64(len(file)), total)
	}
	return file
}
