package area

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/hdlgen"
	"github.com/uetnic/uetnic/internal/board"
	"github.com/uetnic/uetnic/internal/synth"
)

const bitstreams = "../../bitstreams"

func must[T any](t *testing.T) func(T, error) T {
	return func(v T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func read(t *testing.T, dir string) (m manifest, report string) {
	t.Helper()
	if err := json.Unmarshal(must[[]byte](t)(os.ReadFile(filepath.Join(dir, ManifestFile))), &m); err != nil {
		t.Fatal(err)
	}
	return m, string(must[[]byte](t)(os.ReadFile(filepath.Join(dir, ReportFile))))
}

func eachBoard(t *testing.T, test func(t *testing.T, b board.Board)) {
	for _, name := range board.Names() {
		t.Run(name, func(t *testing.T) { test(t, must[board.Board](t)(board.Load(name))) })
	}
}

func TestEachManifestIsOfItsBoard(t *testing.T) {
	eachBoard(t, func(t *testing.T, b board.Board) {
		m, _ := read(t, filepath.Join(bitstreams, b.Name))
		if m.Config != b.Core || !reflect.DeepEqual(m.Fit, FitOf(b, m.Resources)) {
			t.Fatalf("the manifest is for other options or another part; run make synth:\n%+v\n%+v", m, b)
		}
		if m.MaxLogicLevels < 1 || m.MaxLogicLevels > synth.DefaultLevelLimit {
			t.Errorf("the core has %d levels", m.MaxLogicLevels)
		}
		if err := m.Check(); err != nil {
			t.Error(err)
		}
	})
	if folders := must[[]os.DirEntry](t)(os.ReadDir(bitstreams)); len(folders) != len(board.Names()) {
		t.Errorf("%s holds %v, and the boards are %v", bitstreams, folders, board.Names())
	}
}

var sample = board.Board{Name: "small", Part: "xc0", Capacity: board.Capacity{LUTs: 163000, BRAM36: 360, CorePercent: 60}}

func TestTheLimitIsExact(t *testing.T) {
	for used, want := range map[synth.Resources]string{
		{LUTs: 97800, BRAM36: 216}:   "",
		{LUTs: 97801, BRAM36: 216}:   "the core takes 97801 luts, and small allows 97800: 60% of 163000",
		{LUTs: 97800, BRAM36: 216.5}: "the core takes 216.5 bram36, and small allows 216: 60% of 360",
		{URAM: 1}:                    "the core takes 1 uram, and small allows 0: 60% of 0",
	} {
		got := ""
		if err := FitOf(sample, used).Check(); err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%+v gave %q, want %q", used, got, want)
		}
	}
}

func TestSavedFilesGiveTheSharesAndNoTimes(t *testing.T) {
	dir := t.TempDir()
	design := &hdlgen.Design{Files: []hdlgen.File{{Name: "1.sv", Text: "a"}, {Name: "2.sv", Text: "bc"}}}
	if err := Save(dir, sample, design, &synth.Report{Resources: synth.Resources{LUTs: 54333, BRAM36: 90}, Yosys: "Yosys 1", WallSeconds: 7}); err != nil {
		t.Fatal(err)
	}
	m, report := read(t, dir)
	if m.Hash != "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad" || m.LUTs != 54333 { // of "abc", from FIPS 180
		t.Errorf("the manifest is %+v", m)
	}
	for _, want := range []string{"by Yosys 1.", "luts 54333 163000 33.3% 60%", "bram36 90 360 25.0% 60%", "uram 0 0 0.0% 60%"} {
		if !strings.Contains(strings.Join(strings.Fields(report), " "), want) {
			t.Errorf("the report lacks %q:\n%s", want, report)
		}
	}
}
