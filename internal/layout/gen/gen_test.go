package gen

import (
	"bytes"
	"flag"
	"os"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/uetnic/uetnic/internal/layout"
)

var update = flag.Bool("update", false, "write "+sampleFile+" again")

const sampleFile = "sample_test.go"

type opcode uint8

// descriptor has words of every size, and fields that cross them.
type descriptor struct {
	_      struct{} `bytes:"31" order:"little"`
	Op     opcode   `bits:"0,2"`
	Inline bool     `bits:"3,1"`
	Delta  int16    `bits:"4,11"`
	Across uint64   `bits:"40,64"`
	Key    uint16   `bits:"104,16" when:"Op=1"`
	Skip   int16    `bits:"104,16" when:"Op=2"`
	Addr   uint64   `bits:"128,64" when:"Inline=0"`
	Data   [5]byte  `bits:"136,40" when:"Inline=1"`
	Tail   int64    `bits:"195,52"`
}

type header struct {
	_    struct{} `bytes:"18" order:"big"`
	Type uint8    `bits:"1,5"`
	PSN  int32    `bits:"50,30"`
	MAC  [6]byte  `bits:"96,48"`
}

func TestSampleIsCurrent(t *testing.T) {
	want, err := Source("gen", descriptor{}, &header{})
	if err != nil {
		t.Fatal(err)
	}
	if *update {
		if err := os.WriteFile(sampleFile, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(sampleFile); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s is stale (%v); run go test -update", sampleFile, err)
	}
}

func TestGeneratedCodeAgreesWithReflection(t *testing.T) {
	t.Run("little", agree[descriptor])
	t.Run("big", agree[header])
}

func agree[T comparable, P interface {
	*T
	Put([]byte)
	Get([]byte)
}](t *testing.T) {
	n := layout.Of[T]().Bytes
	noise := rapid.SliceOfN(rapid.Byte(), n, n)
	var got, want T // kept across cases, so that Get must overwrite every field
	rapid.Check(t, func(t *rapid.T) {
		in := noise.Draw(t, "in")
		P(&got).Get(in)
		if err := layout.Decode(in, &want); err != nil || got != want {
			t.Fatalf("Get gives %+v, Decode %+v, %v", got, want, err)
		}
		put, encoded := noise.Draw(t, "old"), make([]byte, n)
		P(&got).Put(put)
		if err := layout.Encode(encoded, want); err != nil || !bytes.Equal(put, encoded) {
			t.Fatalf("Put gives %x, Encode %x, %v", put, encoded, err)
		}
	})
	b := make([]byte, n)
	if allocs := testing.AllocsPerRun(10, func() { P(&got).Put(b); P(&got).Get(b) }); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestPutKeepsAWideValueOutOfItsNeighbours(t *testing.T) {
	b := make([]byte, 31)
	(&descriptor{Op: 0xff}).Put(b)
	if b[0] != 0x03 {
		t.Errorf("first byte is %#x, want 0x03", b[0])
	}
}

func TestForeignTypesAreRefused(t *testing.T) {
	type timer struct {
		_     struct{}      `bytes:"8" order:"little"`
		Delay time.Duration `bits:"0,64"`
	}
	if _, err := Source("p", timer{}); err == nil || !strings.Contains(err.Error(), "timer.Delay") {
		t.Errorf("got %v, want an error that names timer.Delay", err)
	}
}
