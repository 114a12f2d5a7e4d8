package uet

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/uetnic/uetnic/driver"
	"github.com/uetnic/uetnic/host/uet/internal/amo"
	"github.com/uetnic/uetnic/wire"
)

// Errors that calls return or wrap. Test for them with errors.Is.
var (
	ErrAgain  = driver.ErrAgain  // there is no room until the endpoint is polled
	ErrBusy   = driver.ErrBusy   // operations in flight, or endpoints, still use it
	ErrFull   = driver.ErrFull   // one of the card's tables is full
	ErrClosed = driver.ErrClosed // the card, domain or endpoint has been closed
	ErrLost   = driver.ErrLost   // the card stopped answering or misbehaved; only Close is left

	ErrUnsupported = errors.ErrUnsupported // the card, the peer's mode or the protocol has no such operation
	ErrStalled     = errors.New("unexpected messages have reached MaxUnexpected, so the inbox waits: post receives for them")
	ErrDeadline    = errors.New("no completion came in time")
	ErrOutOfOrder  = errors.New("a rotation goes Prepare, Switch, Retire")
)

// Why an operation failed. An [OpError] wraps one of these.
var (
	ErrRefused     = errors.New("the target refused it")
	ErrUnreachable = errors.New("the target did not answer and the retries ran out")
	ErrNoCredit    = errors.New("the target granted no credit in time")
	ErrKeySpent    = errors.New("the secure domain's key has reached its packet limit")
	ErrRejected    = errors.New("the target rejected the connection")
	ErrDMA         = errors.New("the card could not reach the data or its descriptor")
	ErrNoPDC       = errors.New("none of this card's packet delivery contexts came free in time")
	ErrCancelled   = errors.New("it was cancelled")
	ErrTruncated   = errors.New("the message is longer than the buffer")
	ErrIncomplete  = errors.New("only part of the message came")
	ErrNoPeer      = errors.New("there is no way to answer the sender")
	ErrDescriptor  = errors.New("the card found fault with the descriptor")
)

// An OpError is the failure of an operation that was posted. It may have taken effect, in whole or in part.
type OpError struct {
	Kind       Kind
	To         Address // the other side, as far as it is known
	Cause      error
	ReturnCode wire.ReturnCode // with ErrRefused
	NackCode   wire.NackCode   // with ErrRejected

	detail, advice string
}

// Error says what happened and what to try.
func (e *OpError) Error() string {
	what := e.Kind.String() + e.detail
	switch {
	case !e.To.IP.IsValid():
	case e.Kind == KindReceive:
		what += " from " + e.To.IP.String()
	case e.Kind == KindRead:
		what += " from " + e.To.String()
	default:
		what += " to " + e.To.String()
	}
	return fmt.Sprintf("%s: %v: %s", what, e.Cause, e.advice)
}

// Unwrap returns the cause.
func (e *OpError) Unwrap() error { return e.Cause }

// Is makes the refusal of an operation that the target lacks match [ErrUnsupported] too.
func (e *OpError) Is(target error) bool {
	code := e.ReturnCode
	return target == ErrUnsupported && (code == wire.RCUnsupportedOp || code >= wire.RCAMOUnsupportedOp && code <= wire.RCAMOUnaligned)
}

// fail notes why op has failed, unless it had already, and stops it waiting.
func (op *operation) fail(cause error, advice string) {
	op.failWith(&OpError{Cause: cause, advice: advice})
}

func (op *operation) failWith(e *OpError) {
	e.Kind, e.To = op.result.Kind, Address{IP: op.result.Source}
	if op.peer != nil {
		e.To = op.peer.address
	}
	if e.Kind == KindAtomic {
		r, _ := amo.Parse(op.work.Data)
		e.detail = fmt.Sprintf(" %v on %v", r.Op, r.Type)
	}
	if op.waiting = false; op.result.Err == nil || errors.Is(op.result.Err, ErrTruncated) {
		op.result.Err = e
	}
}

// unmappable fails an operation whose buffer the card cannot be given.
func (op *operation) unmappable(err error) {
	op.fail(fmt.Errorf("%w: %w", ErrDMA, err), "check that the buffer is mapped, and writable if data comes into it")
}

// failed fails op as the card says.
func (op *operation) failed(c driver.Completion) {
	const retry = "try again"
	if p := op.peer; timedOut(c) && p != nil && p.endpoint.keySpent {
		op.fail(ErrKeySpent, "rotate the domain's keys; then "+retry)
		return
	}
	switch c.Outcome {
	case driver.OutcomeRefused, driver.OutcomeDeferred:
		code := cmp.Or(wire.ReturnCode(c.Code), wire.RCDropped)
		op.failWith(&OpError{Cause: ErrRefused, ReturnCode: code, advice: fmt.Sprintf("%v; %s", code, refusalAdvice(code))})
	case driver.OutcomeTimeout:
		op.fail(ErrUnreachable, "check that the link is up and carries frames of this MTU, that both cards use the same network settings, protection, domain key, epochs and generation, and that the target has connected to this card; then "+retry)
	case driver.OutcomeNoCredit:
		op.fail(ErrNoCredit, "check that the target is up and that its card has RCCC, or open this card with NSCC; then "+retry)
	case driver.OutcomeRejected:
		code := wire.NackCode(c.Code)
		op.failWith(&OpError{Cause: ErrRejected, NackCode: code, advice: fmt.Sprintf("%v; it may have been reset or have no PDC left; %s", code, retry)})
	case driver.OutcomeDMA:
		op.fail(ErrDMA, "check that the memory stays mapped until the completion, and look for PCIe or IOMMU faults")
	case driver.OutcomeNoPDC:
		op.fail(ErrNoPDC, "use fewer peers, or generate a core with more PDCs")
	case driver.OutcomeCancelled:
		op.fail(ErrCancelled, peerClosed)
	default:
		op.fail(ErrDescriptor, fmt.Sprintf("outcome %d; the driver and the card disagree, so open the card again", c.Outcome))
	}
}

func timedOut(c driver.Completion) bool {
	return c.Outcome == driver.OutcomeTimeout || c.Outcome == driver.OutcomeNoCredit
}

const peerClosed = "its peer, endpoint or card was closed"

func refusalAdvice(code wire.ReturnCode) string {
	switch code {
	case wire.RCBadJobID:
		return "open both endpoints with the same job ID, or reach a Service through an Absolute peer"
	case wire.RCBadPID:
		return "check the address, and that the endpoint there is still open"
	case wire.RCBadMKey:
		return "check the key, and that its region is still registered with that endpoint and not used up"
	case wire.RCPermViolation:
		return "register the region with RemoteWrite, RemoteRead or Idempotent, as the operation needs"
	case wire.RCUnsupportedSize:
		return "open both cards with the same payload MTU"
	case wire.RCBadAddr:
		return "keep the offset and length within the region or buffer"
	case wire.RCUnsupportedOp, wire.RCAMOUnsupportedOp, wire.RCAMOUnsupportedDT, wire.RCAMOUnsupportedSize:
		return "the target lacks this operation, or under TSS is not Replayable"
	case wire.RCAMOUnaligned:
		return "align the element in the target's memory"
	case wire.RCCancelled:
		return "the other host gave its side of the message up"
	default:
		return "see the target's counters"
	}
}
