package decode

import (
	"bufio"
	"cmp"
	"errors"
	"io"

	"github.com/uetnic/uetnic/wire"
)

// Options says how to read and print a capture.
type Options struct {
	Parser  wire.Parser
	Keys    wire.KeyLog
	JSON    bool // one object, with every field
	Verbose bool // every field, in text
	Data    bool // the payloads too
}

// An OpenError means that the input is not a capture that can be read. Nothing was printed.
type OpenError struct{ error }

func (e OpenError) Unwrap() error { return e.error }

// A printer appends the parts of the output to a buffer.
type printer interface {
	begin(b []byte) []byte
	frame(b []byte, f *Frame) []byte
	end(b []byte, s Summary, readErr error) []byte
}

// Print decodes the capture in r to w. The error is about reading or writing;
// see [Summary.Err] for the frames. If the capture breaks off, the output is
// complete for the frames before that.
func Print(w io.Writer, r io.Reader, o Options) (Summary, error) {
	var summary Summary
	out := bufio.NewWriterSize(w, 64<<10)
	capture, err := OpenCapture(flushingReader{r, out})
	if err != nil {
		return summary, OpenError{err}
	}
	var p printer = textPrinter{o}
	if o.JSON {
		p = jsonPrinter{o}
	}
	decoder := NewDecoder(o.Parser, o.Keys)
	var readErr error
	for b := p.begin(nil); ; {
		if _, err := out.Write(b); err != nil {
			return summary, err
		}
		packet, err := capture.Next()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				readErr = err
			}
			break
		}
		f := decoder.Decode(packet)
		summary.add(f)
		b = p.frame(b[:0], f)
	}
	_, err = out.Write(p.end(nil, summary, readErr))
	return summary, cmp.Or(err, out.Flush(), readErr)
}

// A flushingReader shows the frames so far before it waits for more of a live capture.
type flushingReader struct {
	r   io.Reader
	out *bufio.Writer
}

func (f flushingReader) Read(p []byte) (int, error) {
	if err := f.out.Flush(); err != nil {
		return 0, err
	}
	return f.r.Read(p)
}
