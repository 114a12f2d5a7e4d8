package wire_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"net/netip"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gopacket/gopacket/pcapgo"

	"github.com/uetnic/uetnic/internal/layout"
	"github.com/uetnic/uetnic/wire"
)

// The tests in this file use another implementation's frames and published
// vectors, which are kept outside the repository.
const sharedDir = "../../shared/uet/"

func readShared(t *testing.T, name string) []byte {
	t.Helper()
	if _, err := os.Stat(sharedDir); errors.Is(err, fs.ErrNotExist) {
		t.Skip("no reference files beside the checkout")
	}
	return must(os.ReadFile(sharedDir + name))(t)
}

func readCapture(t *testing.T, name string) [][]byte {
	t.Helper()
	r := must(pcapgo.NewReader(bytes.NewReader(readShared(t, "captures/"+name))))(t)
	var frames [][]byte
	for {
		frame, _, err := r.ReadPacketData()
		if errors.Is(err, io.EOF) {
			return frames
		}
		frames = append(frames, must(frame, err)(t))
	}
}

// find returns the submatches of every match of pattern, and insists on n of them.
func find(t *testing.T, text, pattern string, n int) [][]string {
	t.Helper()
	found := regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1)
	if len(found) != n {
		t.Fatalf("found %d matches of %s, want %d", len(found), pattern, n)
	}
	return found
}

func TestSampleFramesRoundTrip(t *testing.T) {
	for _, tc := range []struct {
		file       string
		frames     int
		exceptions []int // their generator gave them another layout
		operands   []int // compare-and-swap: 32 bytes follow the headers
	}{
		{"xdp2-pds.pcap", 19, []int{12, 14, 15, 16}, nil},
		{"xdp2-ses.pcap", 17, []int{16}, []int{6, 9, 12}},
	} {
		frames := readCapture(t, tc.file)
		if len(frames) != tc.frames {
			t.Fatalf("%s has %d frames, want %d", tc.file, len(frames), tc.frames)
		}
		for i, frame := range frames {
			n, payload := i+1, 0
			if slices.Contains(tc.operands, n) {
				payload = 32
			}
			f, err := wire.Parser{NoCRC: true}.Parse(frame)
			fits := err == nil && len(f.Payload) == payload
			if fits == slices.Contains(tc.exceptions, n) {
				t.Errorf("%s %d: fits is %v: %+v, %v", tc.file, n, fits, f, err)
			}
			if err == nil {
				wantBytes(t, must(f.Marshal())(t), frame)
			}
		}
	}
}

// TestSampleFields compares each "name value" pair that the vectors list with the field of that name.
func TestSampleFields(t *testing.T) {
	vectors, _, _ := strings.Cut(string(readShared(t, "vectors.md")), "## Primitives")
	pair := regexp.MustCompile(`(?:^|, )([a-z_]+) ([0-9a-f]+)\b`)
	checked := 0
	for _, v := range find(t, vectors, "(?s)\\*\\*`(xdp2-\\w+.pcap)` (\\d+):.*?```(.*?)```([^*]*)", 5) {
		frame := readCapture(t, v[1])[must(strconv.Atoi(v[2]))(t)-1]
		if !bytes.HasPrefix(frame[42:], unhex(v[3])) {
			t.Errorf("%s %s is not the frame that the vectors show", v[1], v[2])
		}
		f := must(wire.Parser{NoCRC: true}.Parse(frame))(t)
		for line := range strings.Lines(v[4]) {
			header, pairs := f.PDS, line
			if cells := strings.Split(line, "|"); len(cells) > 2 {
				header = map[string]any{" PDS ": f.PDS, " SES ": f.SES, " Atomic ": f.Extension}[cells[1]]
				pairs = strings.TrimSpace(cells[2])
			}
			for _, p := range pair.FindAllStringSubmatch(pairs, -1) {
				checked++
				if got, want := fieldBits(t, header, p[1]), must(strconv.ParseUint(p[2], 16, 64))(t); got != want {
					t.Errorf("%s %s: %s is %x, want %x", v[1], v[2], p[1], got, want)
				}
			}
		}
	}
	if checked < 90 {
		t.Errorf("checked only %d fields", checked)
	}
}

func fieldNamed(r layout.Record, snake string) (layout.Field, bool) {
	i := slices.IndexFunc(r.Fields, func(f layout.Field) bool { return layout.Snake(f.Name) == snake })
	if i < 0 {
		return layout.Field{}, false
	}
	return r.Fields[i], true
}

func fieldBits(t *testing.T, header any, snake string) uint64 {
	t.Helper()
	f, ok := fieldNamed(layout.OfValue(header), snake)
	if !ok {
		t.Fatalf("%T has no field %s", header, snake)
	}
	switch v := reflect.ValueOf(header).Elem().FieldByName(f.Name); {
	case v.CanUint():
		return v.Uint()
	case v.CanInt():
		return uint64(v.Int()) & (1<<f.Width - 1)
	case v.Bool():
		return 1
	default:
		return 0
	}
}

// TestFieldPositions compares the structs with the tables of the format's description.
func TestFieldPositions(t *testing.T) {
	page := string(readShared(t, "wire-format.md"))
	row := regexp.MustCompile(`(?m)^\| (\d+) \| (\d+) \| (\w+) \|`)
	renamed := map[string]string{"isrod": "is_rod"}
	for heading, headers := range map[string][]any{
		"Prologue":                 {wire.Prologue{}},
		"RUD and ROD request":      {wire.Request{}, wire.RequestCC{}},
		"ACK, ACK_CC":              {wire.Ack{}, wire.AckCC{}, wire.AckCCX{}},
		"NACK and":                 {wire.Nack{}, wire.NackCCX{}},
		"Control packet":           {wire.Control{}},
		"RUDI request":             {wire.RUDI{}},
		"Standard request":         {wire.StandardRequest{}},
		"Small (20 bytes)":         {wire.SmallRequest{}, wire.MediumRequest{}},
		"Atomic extension":         {wire.AtomicExtension{}},
		"Rendezvous extension":     {wire.RendezvousExtension{}},
		"Response, 12":             {wire.Response{}},
		"Response with data":       {wire.ResponseWithData{}},
		"Small response with data": {wire.SmallResponseWithData{}},
		"TSS header":               {wire.TSS{}},
	} {
		_, section, _ := strings.Cut(page, "### "+heading)
		section, _, _ = strings.Cut(section, "\n#")
		rows := row.FindAllStringSubmatch(section, -1)
		if len(rows) == 0 {
			t.Errorf("no table under %q", heading)
		}
		for _, r := range rows {
			name, found := r[3], false
			if other, ok := renamed[name]; ok {
				name = other
			}
			for _, h := range headers {
				f, ok := fieldNamed(layout.OfValue(h), name)
				found = found || ok
				if ok && (strconv.Itoa(f.Bit) != r[1] || strconv.Itoa(f.Width) != r[2]) {
					t.Errorf("%T.%s is at %d,%d, want %s,%s", h, f.Name, f.Bit, f.Width, r[1], r[2])
				}
			}
			// One is too wide for a field, and the other belongs to the longer form.
			if !found && name != "nack_ccx_state" && name != "ssi" {
				t.Errorf("%s: no field %s", heading, name)
			}
		}
	}
}

// publishedDomain returns the inputs of the key derivation vectors.
func publishedDomain(t *testing.T, vectors string) (d wire.Domain, tsc uint64, v4, v6 netip.Addr) {
	m := find(t, vectors, `(?s)domain key +(\w+)\nTSC +(\w+) +rekey_mask (\w+), rekey_shift (\d+).*?IPv4 +(\w+) +IPv6 (\w+)`, 1)[0]
	d = wire.Domain{
		Key:        [32]byte(unhex(m[1])),
		RekeyMask:  binary.BigEndian.Uint64(unhex(m[3])),
		RekeyShift: uint8(must(strconv.Atoi(m[4]))(t)),
	}
	return d, binary.BigEndian.Uint64(unhex(m[2])), netip.AddrFrom4([4]byte(unhex(m[5]))), netip.AddrFrom16([16]byte(unhex(m[6])))
}

func TestKeyDerivationVectors(t *testing.T) {
	vectors := string(readShared(t, "vectors.md"))
	d, tsc, v4, v6 := publishedDomain(t, vectors)
	for _, v := range find(t, vectors, `(cluster|client-server), (IPv\d).*\n +input.*\n +key +(\w+)\n +mask +(\w+)`, 4) {
		d.Mode = map[string]wire.KeyMode{"cluster": wire.KeyCluster, "client-server": wire.KeyClientServer}[v[1]]
		k := d.Derive(map[string]netip.Addr{"IPv4": v4, "IPv6": v6}[v[2]], tsc)
		wantBytes(t, k.AES[:], unhex(v[3]))
		wantBytes(t, k.IVMask[:], unhex(v[4]))
	}
}

func TestWholeFrameVectors(t *testing.T) {
	vectors := string(readShared(t, "vectors.md"))
	var raw [][]byte
	var frames []*wire.Frame
	for _, v := range find(t, vectors, "(?s)```\n(Eth .*?)```", 5) {
		b := unhex(regexp.MustCompile(`(?m)^\w+`).ReplaceAllString(v[1], ""))
		f := must(wire.Parse(b))(t)
		wantBytes(t, must(f.Marshal())(t), b)
		raw, frames = append(raw, b), append(frames, f)
	}
	d, _, ssi, _ := publishedDomain(t, vectors)
	for i, sealed := range frames[3:] {
		key := d.Derive(ssi, sealed.TSS.TSC())
		plain := must(sealed.Open(key))(t)
		wantEqual(t, []any{plain.PDS, plain.SES, plain.Payload}, []any{frames[0].PDS, frames[0].SES, frames[0].Payload})
		wantBytes(t, must(must(plain.Seal(*sealed.TSS, key))(t).Marshal())(t), raw[3+i])
	}
}
