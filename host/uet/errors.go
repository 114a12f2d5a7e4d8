package uet

import (
	"errors"
	"fmt"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/wire"
)

// Errors that calls return or wrap. Test for them with errors.Is.
var (
	ErrAgain  = driver.ErrAgain  // no slot is free until a completion is polled
	ErrBusy   = driver.ErrBusy   // writes in flight still use it
	ErrFull   = driver.ErrFull   // one of the card's tables is full
	ErrClosed = driver.ErrClosed // the card or endpoint has been closed
	ErrLost   = driver.ErrLost   // the card stopped answering or misbehaved; only Close is left

	ErrUnsupported = errors.ErrUnsupported // the card, the peer's mode or the protocol has no such operation
	ErrStalled     = errors.New("unexpected messages have reached MaxUnexpected, so the inbox waits: post receives for them")
	ErrDeadline    = errors.New("no completion came in time")
	ErrKeyReused   = errors.New("this DomainKey has opened a card at that address before, and nonces would repeat: raise the Epoch, or give the domain a new key")
)

// Why an operation failed. An [OpError] wraps one of these.
var (
	ErrRefused     = errors.New("the target refused it")
	ErrUnreachable = errors.New("the target did not answer and the retries ran out")
	ErrRejected    = errors.New("the target rejected the connection")
	ErrDMA         = errors.New("the card could not read the data or its descriptor")
	ErrNoPDC       = errors.New("none of this card's packet delivery contexts came free in time")
	ErrCancelled   = errors.New("it was cancelled")
	ErrTruncated   = errors.New("the message is longer than the buffer")
	ErrIncomplete  = errors.New("only part of the message came")
	ErrNoPeer      = errors.New("there is no way to answer the sender")
	ErrDescriptor  = errors.New("the card found fault with the descriptor")
)

// An OpError is the failure of an operation that was posted. Some of its bytes may have arrived.
type OpError struct {
	Kind       Kind
	To         Address // the other side
	Cause      error
	ReturnCode wire.ReturnCode // with ErrRefused
	NackCode   wire.NackCode   // with ErrRejected

	advice string
}

// Error says what happened and what to try.
func (e *OpError) Error() string {
	return fmt.Sprintf("write to %v: %v: %s", e.To, e.Cause, e.advice)
}

// Unwrap returns the cause.
func (e *OpError) Unwrap() error { return e.Cause }

func newOpError(to Address, c driver.Completion) *OpError {
	const retry = "write again"
	e := &OpError{To: to}
	switch c.Outcome {
	case driver.OutcomeRefused:
		e.Cause, e.ReturnCode = ErrRefused, wire.ReturnCode(c.Code)
		e.advice = fmt.Sprintf("%v; %s", e.ReturnCode, refusalAdvice(e.ReturnCode))
	case driver.OutcomeTimeout:
		e.Cause = ErrUnreachable
		e.advice = "check that the link is up and carries frames of this MTU, that both cards use the same network settings, protection and domain key, and that the target has connected to this card; then " + retry
	case driver.OutcomeRejected:
		e.Cause, e.NackCode = ErrRejected, wire.NackCode(c.Code)
		e.advice = fmt.Sprintf("%v; it may have been reset or have no PDC left; %s", e.NackCode, retry)
	case driver.OutcomeDMA:
		e.Cause, e.advice = ErrDMA, "check that the memory stays mapped until the completion, and look for PCIe or IOMMU faults"
	case driver.OutcomeNoPDC:
		e.Cause, e.advice = ErrNoPDC, "use fewer peers, or generate a core with more PDCs"
	default:
		e.Cause, e.advice = ErrDescriptor, fmt.Sprintf("outcome %d; the driver and the card disagree, so open the card again", c.Outcome)
	}
	return e
}

func refusalAdvice(code wire.ReturnCode) string {
	switch code {
	case wire.RCBadJobID:
		return "open both endpoints with the same job ID"
	case wire.RCBadPID:
		return "check the address, and that the endpoint there is still open"
	case wire.RCBadMKey:
		return "check the key, and that its region is still registered with that endpoint"
	case wire.RCPermViolation:
		return "register the region with RemoteWrite"
	case wire.RCUnsupportedSize:
		return "open both cards with the same payload MTU"
	case wire.RCBadAddr:
		return "keep the offset and length within the region"
	default:
		return "see the target's counters"
	}
}
