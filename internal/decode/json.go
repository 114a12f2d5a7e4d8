package decode

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strconv"
)

// A jsonPrinter writes one object piece by piece, a frame to a line, with fields in the order of the wire.
type jsonPrinter struct{ Options }

func (jsonPrinter) begin(b []byte) []byte { return append(b, `{"frames":[`...) }

func (p jsonPrinter) frame(b []byte, f *Frame) []byte {
	if f.Number > 1 {
		b = append(b, ',')
	}
	b = fmt.Appendf(b, "\n"+`{"number":%d,"time_ns":%d,"length":%d,"captured":%d,"status":"%s","check":"%s","verified":%t,"trimmed":%t,"encrypted":%t`,
		f.Number, f.Time.UnixNano(), f.Length, f.Captured, f.Status, f.Check, f.Verified(), f.Trimmed, f.Encrypted)
	if len(f.Causes) > 0 {
		b = appendMember(b, "causes", f.Causes)
	}
	for _, h := range f.Headers {
		b = fmt.Appendf(b, `,"%s":{"header":"%s"`, h.Layer, h.Format.Name)
		for _, v := range h.Values {
			b = v.appendJSON(b)
		}
		b = append(b, '}')
	}
	if f.PayloadBytes >= 0 {
		b = fmt.Appendf(b, `,"payload_bytes":%d`, f.PayloadBytes)
		if p.Data && !f.Encrypted {
			b = append(hex.AppendEncode(append(b, `,"payload":"`...), f.Payload), '"')
		}
	}
	return append(b, '}')
}

func (jsonPrinter) end(b []byte, s Summary, readErr error) []byte {
	b = appendMember(append(b, "\n]"...), "summary", s)
	b = appendMember(b, "verified", readErr == nil && s.Verified > 0 && s.Verified+s.NotUET == s.Frames)
	if err := cmp.Or(readErr, s.Err()); err != nil {
		b = appendMember(b, "error", err.Error())
	}
	return append(b, "}\n"...)
}

// appendJSON needs no escapes: labels and values are names, numbers and addresses.
func (v Value) appendJSON(b []byte) []byte {
	b = append(append(append(b, `,"`...), v.Label...), `":`...)
	switch {
	case v.Flag:
		return strconv.AppendBool(b, v.Text == "1")
	case v.Bytes || v.Hex || v.Codes != nil:
		return append(append(append(b, '"'), v.Text...), '"')
	default:
		return append(b, v.Text...)
	}
}

func appendMember[T bool | string | []string | Summary](b []byte, name string, value T) []byte {
	text, _ := json.Marshal(value) // none of these types can fail
	return fmt.Appendf(b, `,"%s":%s`, name, text)
}
