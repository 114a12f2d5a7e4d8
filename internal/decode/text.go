package decode

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// brief lists the numbers that a frame's line shows. It also shows the flags that are set, and the codes.
var brief = []string{
	"PSN", "CackPSN", "AckPSNOffset", "NackPSN", "PktID", "SPDCID", "DPDCID", "PSNOffset", "Credit",
	"MessageID", "ReadRequestMessageID", "MessageOffset", "RequestLength", "ModifiedLength",
}

// quiet lists the codes that the line leaves out, since the fields that follow show them.
var quiet = []string{"NextHdr", "CCType"}

type textPrinter struct{ Options }

func (textPrinter) begin(b []byte) []byte { return b }

func (textPrinter) end(b []byte, s Summary, _ error) []byte { return fmt.Appendln(b, s) }

func (p textPrinter) frame(b []byte, f *Frame) []byte {
	b = fmt.Appendf(b, "%5d %d.%09d  %-10s", f.Number, f.Time.Unix(), f.Time.Nanosecond(), verdict(f))
	if f.Src.IsValid() {
		b = fmt.Appendf(b, "  %v > %v", f.Src, f.Dst)
	}
	for _, h := range f.Headers {
		b = appendBrief(b, h, f.Encrypted)
	}
	if f.Encrypted && f.PayloadBytes >= 0 {
		b = fmt.Appendf(b, "  encrypted=%d", f.PayloadBytes)
	} else if f.PayloadBytes > 0 {
		b = fmt.Appendf(b, "  payload=%d", f.PayloadBytes)
	}
	if len(f.Causes) > 0 {
		b = fmt.Appendf(b, "  (%s)", strings.Join(f.Causes, "; "))
	}
	b = append(b, '\n')
	if p.Verbose {
		for _, h := range f.Headers {
			b = fmt.Appendf(b, "      %s: %s\n", h.Layer, h.Format.Name)
			for _, v := range h.Values {
				b = fmt.Appendf(b, "        %-24s %s\n", v.Label, v.Text)
			}
		}
	}
	if p.Data {
		for line := range strings.Lines(hex.Dump(f.Payload)) {
			b = append(append(b, "      "...), line...)
		}
	}
	return b
}

// verdict says "ok" only of a frame that is verified.
func verdict(f *Frame) string {
	switch {
	case f.Check == CRCFailed:
		return "CRC FAILED"
	case f.Check == ICVFailed:
		return "ICV FAILED"
	case f.Status == Malformed:
		return "MALFORMED"
	case f.Status == NotUET:
		return "not UET"
	case !f.Verified():
		return "unverified"
	case f.Check == CRCPassed:
		return "CRC ok"
	default:
		return "ICV ok"
	}
}

func appendBrief(b []byte, h Header, encrypted bool) []byte {
	sealed := h.Layer == LayerTSS && encrypted
	if !sealed && h.Layer != LayerPDS && h.Layer != LayerSES && h.Layer != LayerExtension {
		return b
	}
	var words []string
	for _, v := range h.Values {
		switch {
		case v.Flag:
			if v.Text == "1" {
				words = append(words, v.Label)
			}
		case v.Codes != nil:
			if !slices.Contains(quiet, v.Name) && v.Text != "NONE" {
				words = append(words, v.Text)
			}
		case sealed || slices.Contains(brief, v.Name):
			words = append(words, v.Label+"="+v.Text)
		}
	}
	if len(words) == 0 {
		return b
	}
	return append(append(b, "  "...), strings.Join(words, " ")...)
}
