//go:build mpi && mpiall

package mpi

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/uetnic/uetnic/internal/decode"
	"github.com/uetnic/uetnic/wire"
)

// compileIn does without the installation's wrapper, which wants conda's own compiler.
func (m *mpi) compileIn(t *testing.T, prefix string) {
	t.Helper()
	if found, _ := filepath.Glob(prefix + "/conda-meta/libfabric*-2.*"); len(found) == 0 {
		t.Fatalf("%s does not have libfabric 2", prefix)
	}
	m.compile(t, "cc", "-I"+prefix+"/include", "-L"+prefix+"/lib", "-Wl,-rpath,"+prefix+"/lib", "-lmpi")
}

func openMPI5(t *testing.T) *mpi {
	prefix := tool(t, "openmpi5")
	m := openMPI(prefix+"/bin/mpiexec", "--mca osc rdma")
	m.launch = append(m.launch, "--map-by", "slot") // or else, with few cores, local ranks and so cards are in another order than ranks
	m.compileIn(t, prefix)
	return m
}

func mpich(t *testing.T) *mpi {
	prefix := tool(t, "mpich")
	m := &mpi{launch: []string{prefix + "/bin/mpiexec", "-n", fmt.Sprint(ranks)}}
	m.overTCP = append(strings.Fields("env FI_PROVIDER=tcp MPIR_CVAR_CH4_NETMOD=ofi MPIR_CVAR_NOLOCAL=1"), m.launch...)
	m.compileIn(t, prefix)
	return m
}

func TestOpenMPI5GivesTheSameOutputAsOverTCP(t *testing.T) {
	openMPI5(t).compare(t, tour, []string{"--loss", "0.01"}, nil)
}

func TestMPICHGivesTheSameOutputAsOverTCP(t *testing.T) {
	mpich(t).compare(t, tour, []string{"--loss", "0.01"}, nil)
}

// An operation is the requests of one opcode from one card.
type operation struct {
	source string
	opcode string
}

// requests decrypts a capture, and returns the packets and the payload of each operation.
func requests(t *testing.T, capture, keys string) (packets, bytes map[operation]int) {
	t.Helper()
	open := func(path string) *os.File {
		file, err := os.Open(path)
		must(t, err)
		t.Cleanup(func() { _ = file.Close() })
		return file
	}
	log, err := wire.ReadKeyLog(open(keys))
	must(t, err)
	reader, err := decode.OpenCapture(open(capture))
	must(t, err)
	packets, bytes = map[operation]int{}, map[operation]int{}
	for decoder := decode.NewDecoder(wire.Parser{}, log); ; {
		packet, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return packets, bytes
		}
		must(t, err)
		frame := decoder.Decode(packet)
		for _, header := range frame.Headers {
			for _, value := range header.Values {
				if header.Layer == decode.LayerSES && value.Label == "opcode" && frame.Verified() {
					op := operation{frame.Src.String(), value.Text}
					packets[op]++
					bytes[op] += frame.PayloadBytes
				}
			}
		}
	}
}

func TestWindowsUseNativeRMAAndAtomics(t *testing.T) {
	const block = 48 << 10 // as in windows.c
	for name, c := range map[string]struct {
		find    func(*testing.T) *mpi
		options string
	}{
		"openmpi4": {systemMPI, "--mca osc rdma"},
		"openmpi5": {openMPI5, ""},
		"mpich":    {mpich, ""},
	} {
		t.Run(name, func(t *testing.T) {
			capture, keys := filepath.Join(t.TempDir(), "run.pcap"), filepath.Join(t.TempDir(), "keys")
			r := c.find(t).compare(t, "windows", []string{"--pcap", capture, "--keylog", keys}, strings.Fields(c.options))
			packets, bytes := requests(t, capture, keys)
			t.Logf("packets: %v", packets)
			for _, card := range r.Cards {
				from := func(opcode wire.Opcode) operation { return operation{card.IP, opcode.String()} }
				written, reads, atomics := bytes[from(wire.OpWrite)], packets[from(wire.OpRead)], packets[from(wire.OpFetchingAtomic)]
				// A get over messages would be a rendezvous, or would come back as sends.
				carried := bytes[from(wire.OpSend)] + bytes[from(wire.OpTaggedSend)]
				rendezvous := packets[from(wire.OpRendezvousSend)] + packets[from(wire.OpRendezvousTSend)]
				if written < block || reads == 0 || atomics == 0 || carried >= block || rendezvous > 0 {
					t.Errorf("%s sent %d bytes of writes, %d reads and %d fetching atomics, and also %d bytes of sends and %d rendezvous",
						card.IP, written, reads, atomics, carried, rendezvous)
				}
				if card.Counters["atomics_done"] == 0 || card.Counters["responses_sent"]*4096 < block {
					t.Errorf("%s did %d atomics, and sent %d packets of read data", card.IP, card.Counters["atomics_done"], card.Counters["responses_sent"])
				}
			}
		})
	}
}
