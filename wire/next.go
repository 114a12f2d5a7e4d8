package wire

import "github.com/uetnic/uetnic/internal/layout"

// These functions give an empty header of the kind that a code announces, or nil.

func newPDS(t PDSType) any {
	switch t {
	case TypeRUDReq, TypeRODReq:
		return &Request{}
	case TypeRUDCCReq, TypeRODCCReq:
		return &RequestCC{}
	case TypeRUDIReq, TypeRUDIResp:
		return &RUDI{}
	case TypeUUDReq:
		return &UUD{}
	case TypeAck:
		return &Ack{}
	case TypeAckCC:
		return &AckCC{}
	case TypeAckCCX:
		return &AckCCX{}
	case TypeNack:
		return &Nack{}
	case TypeNackCCX:
		return &NackCCX{}
	case TypeControl:
		return &Control{}
	default:
		return nil
	}
}

func newSES(n NextHdr) any {
	switch n {
	case NextSmallRequest:
		return &SmallRequest{}
	case NextMediumRequest:
		return &MediumRequest{}
	case NextStandardRequest:
		return &StandardRequest{}
	case NextResponse:
		return &Response{}
	case NextResponseWithData:
		return &ResponseWithData{}
	case NextSmallResponseWithData:
		return &SmallResponseWithData{}
	default:
		return nil
	}
}

func newExtension(ses any) any {
	var op Opcode
	switch h := ses.(type) {
	case *SmallRequest:
		op = h.Opcode
	case *MediumRequest:
		op = h.Opcode
	case *StandardRequest:
		if op = h.Opcode; op == OpRendezvousSend || op == OpRendezvousTSend {
			return &RendezvousExtension{}
		}
	}
	switch op {
	case OpAtomic, OpFetchingAtomic, OpTSendAtomic, OpTSendFetchAtomic:
		return &AtomicExtension{}
	default:
		return nil
	}
}

// HasAllHeaders reports whether f has a PDS header, and every header that it
// announces. A frame that is sealed, trimmed or damaged may not.
func (f *Frame) HasAllHeaders() bool {
	if !isHeader(f.PDS) {
		return false
	}
	b := make([]byte, size(f.PDS))
	var first Prologue
	if layout.Encode(b, f.PDS) != nil || layout.Decode(b, &first) != nil {
		return false
	}
	return !first.announcesSES() || f.SES != nil && (f.Extension != nil || newExtension(f.SES) == nil)
}

func (p Prologue) announcesSES() bool { return p.Type != TypeControl && p.NextHdr != NextNone }
