package dissector

import (
	"net/netip"

	"github.com/uetnic/uetnic/internal/layout"
	"github.com/uetnic/uetnic/wire"
)

// A grammar says which header each code announces.
type grammar struct {
	pds        map[uint64]any            // by PDS type
	hasNext    map[uint64]bool           // the PDS types that an SES header can follow
	ses        map[uint64]any            // by next header
	extensions map[uint64]map[uint64]any // by next header, then opcode
}

// probeGrammar gives wire's parser a frame with each code and notes what it
// reads, so that the two cannot differ.
func probeGrammar() (grammar, error) {
	g := grammar{map[uint64]any{}, map[uint64]bool{}, map[uint64]any{}, map[uint64]map[uint64]any{}}
	for t := range values[wire.Prologue]("Type") {
		f, err := probe(&wire.Prologue{Type: wire.PDSType(t), NextHdr: wire.NextResponse}, nil)
		if err != nil {
			return g, err
		}
		if f.PDS != nil {
			g.pds[t], g.hasNext[t] = f.PDS, f.SES != nil
		}
	}
	for next := range values[wire.Prologue]("NextHdr") {
		for op := range values[wire.StandardRequest]("Opcode") {
			// Every SES header has its opcode in the same place.
			f, err := probe(&wire.UUD{Type: wire.TypeUUDReq, NextHdr: wire.NextHdr(next)}, &wire.StandardRequest{Opcode: wire.Opcode(op)})
			if err != nil {
				return g, err
			}
			if f.SES == nil {
				break
			}
			g.ses[next] = f.SES
			if f.Extension != nil {
				if g.extensions[next] == nil {
					g.extensions[next] = map[uint64]any{}
				}
				g.extensions[next][op] = f.Extension
			}
		}
	}
	return g, nil
}

// values counts those that a field of T can hold.
func values[T any](field string) uint64 {
	f, _ := layout.Of[T]().Field(field)
	return 1 << f.Width
}

// probe parses a frame that starts with these headers, and has room for any others.
func probe(pds, ses any) (*wire.Frame, error) {
	const room = 256
	f, err := wire.NewFrame(wire.Path{Src: netip.IPv4Unspecified(), Dst: netip.IPv4Unspecified()})
	if err != nil {
		return nil, err
	}
	f.PDS, f.SES, f.Payload = pds, ses, make([]byte, room)
	b, err := f.Marshal()
	if err != nil {
		return nil, err
	}
	parsed, _ := wire.Parser{}.Inspect(b, len(b)) // an unknown code leaves its header nil
	return parsed, nil
}
