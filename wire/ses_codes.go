package wire

// Opcode is the operation of an SES request.
type Opcode uint8

// The request opcodes.
const (
	OpNoOp             Opcode = 0x00
	OpWrite            Opcode = 0x01
	OpRead             Opcode = 0x02
	OpAtomic           Opcode = 0x03
	OpFetchingAtomic   Opcode = 0x04
	OpSend             Opcode = 0x05
	OpRendezvousSend   Opcode = 0x06
	OpDatagramSend     Opcode = 0x07
	OpDeferrableSend   Opcode = 0x08
	OpTaggedSend       Opcode = 0x09
	OpRendezvousTSend  Opcode = 0x0a
	OpDeferrableTSend  Opcode = 0x0b
	OpDeferrableRTR    Opcode = 0x0c
	OpTSendAtomic      Opcode = 0x0d
	OpTSendFetchAtomic Opcode = 0x0e
	OpMsgError         Opcode = 0x0f
	OpExtended         Opcode = 0x3f
)

var opcodeNames = map[Opcode]string{
	OpNoOp:             "NO_OP",
	OpWrite:            "WRITE",
	OpRead:             "READ",
	OpAtomic:           "ATOMIC",
	OpFetchingAtomic:   "FETCHING_ATOMIC",
	OpSend:             "SEND",
	OpRendezvousSend:   "RENDEZVOUS_SEND",
	OpDatagramSend:     "DATAGRAM_SEND",
	OpDeferrableSend:   "DEFERRABLE_SEND",
	OpTaggedSend:       "TAGGED_SEND",
	OpRendezvousTSend:  "RENDEZVOUS_TSEND",
	OpDeferrableTSend:  "DEFERRABLE_TSEND",
	OpDeferrableRTR:    "DEFERRABLE_RTR",
	OpTSendAtomic:      "TSEND_ATOMIC",
	OpTSendFetchAtomic: "TSEND_FETCH_ATOMIC",
	OpMsgError:         "MSG_ERROR",
	OpExtended:         "EXTENDED",
}

func (c Opcode) String() string { return codeName(opcodeNames, c) }

// ResponseOpcode is the kind of an SES response.
type ResponseOpcode uint8

// The response opcodes.
const (
	OpDefaultResponse  ResponseOpcode = 0x00
	OpResponse         ResponseOpcode = 0x01
	OpResponseWithData ResponseOpcode = 0x02
	OpNoResponse       ResponseOpcode = 0x03
)

var responseOpcodeNames = map[ResponseOpcode]string{
	OpDefaultResponse:  "DEFAULT_RESPONSE",
	OpResponse:         "RESPONSE",
	OpResponseWithData: "RESPONSE_W_DATA",
	OpNoResponse:       "NO_RESPONSE",
}

func (c ResponseOpcode) String() string { return codeName(responseOpcodeNames, c) }

// ReturnCode is the outcome of a request.
type ReturnCode uint8

// The return codes.
const (
	RCNull               ReturnCode = 0x00
	RCOK                 ReturnCode = 0x01
	RCBadGeneration      ReturnCode = 0x02
	RCDisabled           ReturnCode = 0x03
	RCDisabledGen        ReturnCode = 0x04
	RCNoMatch            ReturnCode = 0x05
	RCUnsupportedOp      ReturnCode = 0x06
	RCUnsupportedSize    ReturnCode = 0x07
	RCATInvalid          ReturnCode = 0x08
	RCATPerm             ReturnCode = 0x09
	RCATATSError         ReturnCode = 0x0a
	RCATNoTrans          ReturnCode = 0x0b
	RCATOutOfRange       ReturnCode = 0x0c
	RCHostPoisoned       ReturnCode = 0x0d
	RCHostUnsuccessCmpl  ReturnCode = 0x0e
	RCAMOUnsupportedOp   ReturnCode = 0x0f
	RCAMOUnsupportedDT   ReturnCode = 0x10
	RCAMOUnsupportedSize ReturnCode = 0x11
	RCAMOUnaligned       ReturnCode = 0x12
	RCAMOFPNaN           ReturnCode = 0x13
	RCAMOFPUnderflow     ReturnCode = 0x14
	RCAMOFPOverflow      ReturnCode = 0x15
	RCAMOFPInexact       ReturnCode = 0x16
	RCPermViolation      ReturnCode = 0x17
	RCOpViolation        ReturnCode = 0x18
	RCBadIndex           ReturnCode = 0x19
	RCBadPID             ReturnCode = 0x1a
	RCBadJobID           ReturnCode = 0x1b
	RCBadMKey            ReturnCode = 0x1c
	RCBadAddr            ReturnCode = 0x1d
	RCCancelled          ReturnCode = 0x1e
	RCUndeliverable      ReturnCode = 0x1f
	RCUncor              ReturnCode = 0x20
	RCUncorTrnsnt        ReturnCode = 0x21
	RCTooLong            ReturnCode = 0x22
	RCInitiatorError     ReturnCode = 0x23
	RCDropped            ReturnCode = 0x24
)

var returnCodeNames = map[ReturnCode]string{
	RCNull:               "NULL",
	RCOK:                 "OK",
	RCBadGeneration:      "BAD_GENERATION",
	RCDisabled:           "DISABLED",
	RCDisabledGen:        "DISABLED_GEN",
	RCNoMatch:            "NO_MATCH",
	RCUnsupportedOp:      "UNSUPPORTED_OP",
	RCUnsupportedSize:    "UNSUPPORTED_SIZE",
	RCATInvalid:          "AT_INVALID",
	RCATPerm:             "AT_PERM",
	RCATATSError:         "AT_ATS_ERROR",
	RCATNoTrans:          "AT_NO_TRANS",
	RCATOutOfRange:       "AT_OUT_OF_RANGE",
	RCHostPoisoned:       "HOST_POISONED",
	RCHostUnsuccessCmpl:  "HOST_UNSUCCESS_CMPL",
	RCAMOUnsupportedOp:   "AMO_UNSUPPORTED_OP",
	RCAMOUnsupportedDT:   "AMO_UNSUPPORTED_DT",
	RCAMOUnsupportedSize: "AMO_UNSUPPORTED_SIZE",
	RCAMOUnaligned:       "AMO_UNALIGNED",
	RCAMOFPNaN:           "AMO_FP_NAN",
	RCAMOFPUnderflow:     "AMO_FP_UNDERFLOW",
	RCAMOFPOverflow:      "AMO_FP_OVERFLOW",
	RCAMOFPInexact:       "AMO_FP_INEXACT",
	RCPermViolation:      "PERM_VIOLATION",
	RCOpViolation:        "OP_VIOLATION",
	RCBadIndex:           "BAD_INDEX",
	RCBadPID:             "BAD_PID",
	RCBadJobID:           "BAD_JOB_ID",
	RCBadMKey:            "BAD_MKEY",
	RCBadAddr:            "BAD_ADDR",
	RCCancelled:          "CANCELLED",
	RCUndeliverable:      "UNDELIVERABLE",
	RCUncor:              "UNCOR",
	RCUncorTrnsnt:        "UNCOR_TRNSNT",
	RCTooLong:            "TOO_LONG",
	RCInitiatorError:     "INITIATOR_ERROR",
	RCDropped:            "DROPPED",
}

func (c ReturnCode) String() string { return codeName(returnCodeNames, c) }

// AtomicOpcode is the operation of an atomic request.
type AtomicOpcode uint8

// The atomic operations.
const (
	AtomicMin     AtomicOpcode = 0x00
	AtomicMax     AtomicOpcode = 0x01
	AtomicSum     AtomicOpcode = 0x02
	AtomicDiff    AtomicOpcode = 0x03
	AtomicProd    AtomicOpcode = 0x04
	AtomicLOr     AtomicOpcode = 0x05
	AtomicLAnd    AtomicOpcode = 0x06
	AtomicBOr     AtomicOpcode = 0x07
	AtomicBAnd    AtomicOpcode = 0x08
	AtomicLXor    AtomicOpcode = 0x09
	AtomicBXor    AtomicOpcode = 0x0a
	AtomicRead    AtomicOpcode = 0x0b
	AtomicWrite   AtomicOpcode = 0x0c
	AtomicCSwap   AtomicOpcode = 0x0d
	AtomicCSwapNE AtomicOpcode = 0x0e
	AtomicCSwapLE AtomicOpcode = 0x0f
	AtomicCSwapLT AtomicOpcode = 0x10
	AtomicCSwapGE AtomicOpcode = 0x11
	AtomicCSwapGT AtomicOpcode = 0x12
	AtomicMSwap   AtomicOpcode = 0x13
	AtomicInval   AtomicOpcode = 0x14
)

var atomicOpcodeNames = map[AtomicOpcode]string{
	AtomicMin:     "MIN",
	AtomicMax:     "MAX",
	AtomicSum:     "SUM",
	AtomicDiff:    "DIFF",
	AtomicProd:    "PROD",
	AtomicLOr:     "LOR",
	AtomicLAnd:    "LAND",
	AtomicBOr:     "BOR",
	AtomicBAnd:    "BAND",
	AtomicLXor:    "LXOR",
	AtomicBXor:    "BXOR",
	AtomicRead:    "READ",
	AtomicWrite:   "WRITE",
	AtomicCSwap:   "CSWAP",
	AtomicCSwapNE: "CSWAP_NE",
	AtomicCSwapLE: "CSWAP_LE",
	AtomicCSwapLT: "CSWAP_LT",
	AtomicCSwapGE: "CSWAP_GE",
	AtomicCSwapGT: "CSWAP_GT",
	AtomicMSwap:   "MSWAP",
	AtomicInval:   "INVAL",
}

func (c AtomicOpcode) String() string { return codeName(atomicOpcodeNames, c) }

// AtomicDatatype is the type of the elements of an atomic request.
type AtomicDatatype uint8

// The atomic data types.
const (
	DatatypeInt8              AtomicDatatype = 0x00
	DatatypeUint8             AtomicDatatype = 0x01
	DatatypeInt16             AtomicDatatype = 0x02
	DatatypeUint16            AtomicDatatype = 0x03
	DatatypeInt32             AtomicDatatype = 0x04
	DatatypeUint32            AtomicDatatype = 0x05
	DatatypeInt64             AtomicDatatype = 0x06
	DatatypeUint64            AtomicDatatype = 0x07
	DatatypeInt128            AtomicDatatype = 0x08
	DatatypeUint128           AtomicDatatype = 0x09
	DatatypeFloat             AtomicDatatype = 0x0a
	DatatypeDouble            AtomicDatatype = 0x0b
	DatatypeFloatComplex      AtomicDatatype = 0x0c
	DatatypeDoubleComplex     AtomicDatatype = 0x0d
	DatatypeLongDouble        AtomicDatatype = 0x0e
	DatatypeLongDoubleComplex AtomicDatatype = 0x0f
	DatatypeBF16              AtomicDatatype = 0x10
	DatatypeFP16              AtomicDatatype = 0x11
)

var atomicDatatypeNames = map[AtomicDatatype]string{
	DatatypeInt8:              "INT8",
	DatatypeUint8:             "UINT8",
	DatatypeInt16:             "INT16",
	DatatypeUint16:            "UINT16",
	DatatypeInt32:             "INT32",
	DatatypeUint32:            "UINT32",
	DatatypeInt64:             "INT64",
	DatatypeUint64:            "UINT64",
	DatatypeInt128:            "INT128",
	DatatypeUint128:           "UINT128",
	DatatypeFloat:             "FLOAT",
	DatatypeDouble:            "DOUBLE",
	DatatypeFloatComplex:      "FLOAT_COMPLEX",
	DatatypeDoubleComplex:     "DOUBLE_COMPLEX",
	DatatypeLongDouble:        "LONG_DOUBLE",
	DatatypeLongDoubleComplex: "LONG_DOUBLE_COMPLEX",
	DatatypeBF16:              "BF16",
	DatatypeFP16:              "FP16",
}

func (c AtomicDatatype) String() string { return codeName(atomicDatatypeNames, c) }
