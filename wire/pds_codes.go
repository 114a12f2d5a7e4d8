package wire

import "fmt"

// PDSType says which PDS header a packet has.
type PDSType uint8

// The PDS types.
const (
	TypeTSS      PDSType = 0x01
	TypeRUDReq   PDSType = 0x02
	TypeRODReq   PDSType = 0x03
	TypeRUDIReq  PDSType = 0x04
	TypeRUDIResp PDSType = 0x05
	TypeUUDReq   PDSType = 0x06
	TypeAck      PDSType = 0x07
	TypeAckCC    PDSType = 0x08
	TypeAckCCX   PDSType = 0x09
	TypeNack     PDSType = 0x0a
	TypeControl  PDSType = 0x0b
	TypeNackCCX  PDSType = 0x0c
	TypeRUDCCReq PDSType = 0x0d
	TypeRODCCReq PDSType = 0x0e
)

var pdsTypeNames = map[PDSType]string{
	TypeTSS:      "TSS",
	TypeRUDReq:   "RUD_REQ",
	TypeRODReq:   "ROD_REQ",
	TypeRUDIReq:  "RUDI_REQ",
	TypeRUDIResp: "RUDI_RESP",
	TypeUUDReq:   "UUD_REQ",
	TypeAck:      "ACK",
	TypeAckCC:    "ACK_CC",
	TypeAckCCX:   "ACK_CCX",
	TypeNack:     "NACK",
	TypeControl:  "CONTROL",
	TypeNackCCX:  "NACK_CCX",
	TypeRUDCCReq: "RUD_CC_REQ",
	TypeRODCCReq: "ROD_CC_REQ",
}

func (c PDSType) String() string { return codeName(pdsTypeNames, c) }

// NextHdr says which SES header follows the PDS header.
type NextHdr uint8

// The next headers.
const (
	NextNone                  NextHdr = 0x00
	NextSmallRequest          NextHdr = 0x01
	NextMediumRequest         NextHdr = 0x02
	NextStandardRequest       NextHdr = 0x03
	NextResponse              NextHdr = 0x04
	NextResponseWithData      NextHdr = 0x05
	NextSmallResponseWithData NextHdr = 0x06
)

var nextHdrNames = map[NextHdr]string{
	NextNone:                  "NONE",
	NextSmallRequest:          "SMALL_REQUEST",
	NextMediumRequest:         "MEDIUM_REQUEST",
	NextStandardRequest:       "STANDARD_REQUEST",
	NextResponse:              "RESPONSE",
	NextResponseWithData:      "RESPONSE_WITH_DATA",
	NextSmallResponseWithData: "SMALL_RESPONSE_WITH_DATA",
}

func (c NextHdr) String() string { return codeName(nextHdrNames, c) }

// AckReq is what an ACK asks of the sender.
type AckReq uint8

// The requests in an ACK.
const (
	ReqNone  AckReq = 0x00
	ReqClear AckReq = 0x01
	ReqClose AckReq = 0x02
)

var ackReqNames = map[AckReq]string{
	ReqNone:  "NONE",
	ReqClear: "CLEAR",
	ReqClose: "CLOSE",
}

func (c AckReq) String() string { return codeName(ackReqNames, c) }

// CCType says which congestion state an ACK carries.
type CCType uint8

// The kinds of congestion state.
const (
	CCNSCC   CCType = 0x00
	CCCredit CCType = 0x01
)

var ccTypeNames = map[CCType]string{
	CCNSCC:   "NSCC",
	CCCredit: "CREDIT",
}

func (c CCType) String() string { return codeName(ccTypeNames, c) }

// CtlType says which control packet this is.
type CtlType uint8

// The control types.
const (
	CtlNoop          CtlType = 0x00
	CtlAckRequest    CtlType = 0x01
	CtlClearCommand  CtlType = 0x02
	CtlClearRequest  CtlType = 0x03
	CtlCloseCommand  CtlType = 0x04
	CtlCloseRequest  CtlType = 0x05
	CtlProbe         CtlType = 0x06
	CtlCredit        CtlType = 0x07
	CtlCreditRequest CtlType = 0x08
	CtlNegotiation   CtlType = 0x09
)

var ctlTypeNames = map[CtlType]string{
	CtlNoop:          "NOOP",
	CtlAckRequest:    "ACK_REQUEST",
	CtlClearCommand:  "CLEAR_COMMAND",
	CtlClearRequest:  "CLEAR_REQUEST",
	CtlCloseCommand:  "CLOSE_COMMAND",
	CtlCloseRequest:  "CLOSE_REQUEST",
	CtlProbe:         "PROBE",
	CtlCredit:        "CREDIT",
	CtlCreditRequest: "CREDIT_REQUEST",
	CtlNegotiation:   "NEGOTIATION",
}

func (c CtlType) String() string { return codeName(ctlTypeNames, c) }

// NackCode says why a packet was refused.
type NackCode uint8

// The NACK codes.
const (
	NackTrimmed         NackCode = 0x01
	NackTrimmedLastHop  NackCode = 0x02
	NackTrimmedAck      NackCode = 0x03
	NackNoPDCAvail      NackCode = 0x04
	NackNoCCCAvail      NackCode = 0x05
	NackNoBitmap        NackCode = 0x06
	NackNoPktBuffer     NackCode = 0x07
	NackNoGtdDelAvail   NackCode = 0x08
	NackNoSESMsgAvail   NackCode = 0x09
	NackNoResource      NackCode = 0x0a
	NackPSNOORWindow    NackCode = 0x0b
	NackRODOOO          NackCode = 0x0d
	NackInvDPDCID       NackCode = 0x0e
	NackPDCHdrMismatch  NackCode = 0x0f
	NackClosing         NackCode = 0x10
	NackClosingInErr    NackCode = 0x11
	NackPktNotRcvd      NackCode = 0x12
	NackGtdRespUnavail  NackCode = 0x13
	NackAckWithData     NackCode = 0x14
	NackInvalidSyn      NackCode = 0x15
	NackPDCModeMismatch NackCode = 0x16
	NackNewStartPSN     NackCode = 0x17
	NackRcvdSESProcg    NackCode = 0x18
	NackUnexpEvent      NackCode = 0x19
	NackRcvrInferLoss   NackCode = 0x1a
	NackExpNormal       NackCode = 0xfd
	NackExpError        NackCode = 0xfe
	NackExpFatal        NackCode = 0xff
)

var nackCodeNames = map[NackCode]string{
	NackTrimmed:         "TRIMMED",
	NackTrimmedLastHop:  "TRIMMED_LASTHOP",
	NackTrimmedAck:      "TRIMMED_ACK",
	NackNoPDCAvail:      "NO_PDC_AVAIL",
	NackNoCCCAvail:      "NO_CCC_AVAIL",
	NackNoBitmap:        "NO_BITMAP",
	NackNoPktBuffer:     "NO_PKT_BUFFER",
	NackNoGtdDelAvail:   "NO_GTD_DEL_AVAIL",
	NackNoSESMsgAvail:   "NO_SES_MSG_AVAIL",
	NackNoResource:      "NO_RESOURCE",
	NackPSNOORWindow:    "PSN_OOR_WINDOW",
	NackRODOOO:          "ROD_OOO",
	NackInvDPDCID:       "INV_DPDCID",
	NackPDCHdrMismatch:  "PDC_HDR_MISMATCH",
	NackClosing:         "CLOSING",
	NackClosingInErr:    "CLOSING_IN_ERR",
	NackPktNotRcvd:      "PKT_NOT_RCVD",
	NackGtdRespUnavail:  "GTD_RESP_UNAVAIL",
	NackAckWithData:     "ACK_WITH_DATA",
	NackInvalidSyn:      "INVALID_SYN",
	NackPDCModeMismatch: "PDC_MODE_MISMATCH",
	NackNewStartPSN:     "NEW_START_PSN",
	NackRcvdSESProcg:    "RCVD_SES_PROCG",
	NackUnexpEvent:      "UNEXP_EVENT",
	NackRcvrInferLoss:   "RCVR_INFER_LOSS",
	NackExpNormal:       "EXP_NORMAL",
	NackExpError:        "EXP_ERROR",
	NackExpFatal:        "EXP_FATAL",
}

func (c NackCode) String() string { return codeName(nackCodeNames, c) }

// codeName gives the name of a code, or its number if it has none.
func codeName[C ~uint8](names map[C]string, c C) string {
	if name, ok := names[c]; ok {
		return name
	}
	return fmt.Sprintf("%#02x", uint8(c))
}
