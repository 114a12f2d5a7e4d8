package dissector_test

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"net/netip"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/internal/layout"
	"github.com/uetnic/uetnic/wire"
)

// wantSeen fails unless, for each list of name=value with spaces between, some frame has them all.
func wantSeen(t *testing.T, frames []fields, lists ...string) {
	t.Helper()
	for _, list := range lists {
		left := slices.Clone(frames)
		for pair := range strings.FieldsSeq(list) {
			name, value, _ := strings.Cut(pair, "=")
			left = slices.DeleteFunc(left, func(f fields) bool { return f[name] != value })
		}
		if len(left) == 0 {
			t.Errorf("no frame has %s", list)
		}
	}
}

func TestAgreesOnEveryFieldOfEveryHeader(t *testing.T) {
	frames := agree(t, wire.Parser{Protocol: rawProtocol}, pcapOf(t, newMaker(t).everyHeader()))
	seen := map[string]bool{"Prologue.type": true, "Prologue.next_hdr": true, "Prologue.flags": true} // never shown alone
	for _, f := range frames {
		for name := range f {
			layer, field, _ := strings.Cut(name, ".")
			seen[f[layer]+"."+strings.Replace(field, "response_opcode", "opcode", 1)] = true
		}
	}
	// The source lists the headers, so that a new one cannot be left out.
	for _, file := range []string{"pds.go", "ses.go", "tss.go"} {
		for n := range ast.Preorder(must(parser.ParseFile(token.NewFileSet(), "../../wire/"+file, nil, 0))(t)) {
			if spec, ok := n.(*ast.TypeSpec); ok {
				for _, field := range spec.Type.(*ast.StructType).Fields.List[1:] {
					if name := spec.Name.Name + "." + layout.Snake(field.Names[0].Name); !seen[name] {
						t.Errorf("no frame showed %s", name)
					}
				}
			}
		}
	}
	wantSeen(t, frames, "entropy=Entropy", "check=crc_passed", "malformed=1", "ses.opcode=0x3e")
}

func TestAgreesOnDamagedFrames(t *testing.T) {
	frames := agree(t, wire.Parser{Protocol: rawProtocol}, pcapOf(t, newMaker(t).damaged()))
	wantSeen(t, frames, "check=crc_passed", "check=crc_failed", "check=unchecked", "trimmed=1", "malformed=1")
}

// Another implementation's frames are kept outside the repository.
func TestAgreesOnSampleCaptures(t *testing.T) {
	const dir = "../../../shared/uet/captures/"
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		t.Skip("no reference files beside the checkout")
	}
	for file, want := range map[string][]string{
		"xdp2-pds.pcap": {"pds.psn=2557891634", "pds.pdc_info=8", "pds=NackCCX", "pds.type=RUDI_RESP"},
		"xdp2-ses.pcap": {"extension.semantic_control=199", "ses.list=3", "ses=SmallResponseWithData"},
	} {
		wantSeen(t, agree(t, wire.Parser{NoCRC: true}, must(os.ReadFile(dir+file))(t)), want...)
	}
}

func TestPreferencesDoWhatTheFlagsDo(t *testing.T) {
	m := newMaker(t)
	var packets []packet
	for i := range 48 {
		f := m.frame(m.inner(2, 3, 1))
		if f.CRC = false; f.UDP != nil {
			f.UDP.SrcPort, f.UDP.DstPort = 49150, []uint16{49150, wire.UDPPort, 60000}[i%3]
		}
		packets = append(packets, whole(must(f.Marshal())(t)), whole(must(f.Trim(24, 9))(t)))
	}
	capture, p := pcapOf(t, packets), wire.Parser{Port: 49150, Protocol: rawProtocol, NoCRC: true, TrimmedDSCPs: []uint8{7, 9}}
	frames := agree(t, p, capture)
	wantSeen(t, frames, "trimmed=1", "trimmed=0", "trimmed=", "entropy=Entropy")
	compare(t, fromTshark(t, wire.Parser{}, capture,
		"-o", "uetnic.port:49150", "-o", "uetnic.protocol:253", "-o", "uetnic.crc:FALSE", "-o", "uetnic.trimmed_dscp:7,9"), frames)
}

func TestTheHeuristicWinsOverAWellKnownSourcePort(t *testing.T) {
	const dns = 53
	f := must(wire.NewFrame(wire.Path{Src: netip.IPv6Loopback(), Dst: netip.IPv6Loopback(), Entropy: dns}))(t)
	f.Payload = newMaker(t).inner(2, 3, 1)
	capture := pcapOf(t, []packet{whole(must(f.Marshal())(t))})
	compare(t, fromTshark(t, wire.Parser{}, capture, "-o", "udp.try_heuristic_first:TRUE"), fromDecode(t, wire.Parser{}, capture))
}

func TestFiltersReachFieldsThatHeadersShare(t *testing.T) {
	m := newMaker(t)
	var packets []packet
	for _, codes := range [][3]int{{2, 3, 1}, {8, 4, 1}, {13, 1, 1}, {3, 3, 2}, {5, 6, 1}} {
		packets = append(packets, whole(must(m.frame(m.inner(codes[0], codes[1], codes[2])).Marshal())(t)))
	}
	for filter, want := range map[string]string{`uetnic.ses.opcode == "WRITE"`: "1 3", `uetnic.ses.response_opcode == "RESPONSE"`: "2 5"} {
		out := tshark(t, wire.Parser{Protocol: rawProtocol}, pcapOf(t, packets), "-Y", filter, "-T", "fields", "-e", "frame.number")
		if got := strings.Join(strings.Fields(string(out)), " "); got != want {
			t.Errorf("%s gives frames %q, want %q", filter, got, want)
		}
	}
}
