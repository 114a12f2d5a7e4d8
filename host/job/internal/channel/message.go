// Package channel is a job's control channel: a star of TCP connections around a hub in rank 0's process.
// It knows nothing of cards. docs/jobs.md describes the protocol.
package channel

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/uetnic/uetnic/internal/control"
	"github.com/uetnic/uetnic/internal/printable"
)

// version changes with any message, and with what package job puts in one.
const version = 1

// The limits.
const (
	MaxRanks = 4096
	MaxValue = 32 << 10 // bytes of a message, or of one rank's part in a gather

	maxGathered    = 4 << 20
	maxAnswer      = 32 << 20 // above any table or gather
	maxMail        = 16 << 20 // what the messages that wait for a Receive may cost
	mailOverhead   = 64       // beside their bytes
	maxMemberships = 1 << 22  // the sizes of all groups, added up
)

// A kind says what a message is, and what its fields hold.
type kind byte

// From a rank to the hub.
const (
	kindHello   kind = 'h' // rank; a: the size; values: host, entry, settings
	kindBarrier kind = 'b' // group; rank: in the group
	kindGather  kind = 'g' // likewise; one value
	kindSplit   kind = 's' // likewise; a: colour; b: key
	kindWatch   kind = 'w' // rank: one whose leaving the sender wants to hear of
	kindStep    kind = 't' // a: the step that the sender has taken
	kindLeave   kind = 'l'
	kindFail    kind = 'f' // a: the kind that the sender waited for an answer to, or 0; values: why

	kindMail kind = 'm' // both ways: group; rank: to whom, or from whom; one value
)

// From the hub to a rank.
const (
	kindPart    kind = 'P' // the first values of the next answer
	kindAnswer  kind = 'A' // to a hello: ID, and each rank's host and entry; to a gather: the values; to a split: group, and its ranks as one value
	kindLeft    kind = 'L' // rank
	kindSteps   kind = 'T' // a: the last step that any rank has taken; b: that all have
	kindVerdict kind = 'V' // the last; values: why the job failed, or none if all have left
)

// A message is its kind, four numbers of 8 bytes, and values, each behind a length of 2 bytes. All are big-endian.
type message struct {
	kind              kind
	group, rank, a, b int
	values            [][]byte
}

const (
	headerBytes = 1 + 4*8
	lengthBytes = 2
)

var errMalformed = errors.New("a message is malformed")

func (m message) encode() []byte {
	b := []byte{byte(m.kind)}
	for _, n := range []int{m.group, m.rank, m.a, m.b} {
		b = binary.BigEndian.AppendUint64(b, uint64(n))
	}
	return Pack(b, m.values...)
}

func decode(b []byte) (m message, err error) {
	if len(b) < headerBytes {
		return m, errMalformed
	}
	m.kind = kind(b[0])
	for i, n := range []*int{&m.group, &m.rank, &m.a, &m.b} {
		*n = int(binary.BigEndian.Uint64(b[1+8*i:]))
	}
	m.values, err = Unpack(b[headerBytes:])
	return m, err
}

// Pack appends values, of up to MaxValue bytes each, to b.
func Pack(b []byte, values ...[]byte) []byte {
	for _, v := range values {
		b = append(binary.BigEndian.AppendUint16(b, uint16(len(v))), v...)
	}
	return b
}

// Unpack returns the values that Pack appended. They share b's memory.
func Unpack(b []byte) (values [][]byte, err error) {
	for len(b) >= lengthBytes {
		end := lengthBytes + int(binary.BigEndian.Uint16(b))
		if end > len(b) {
			break
		}
		values, b = append(values, b[lengthBytes:end:end]), b[end:]
	}
	if len(b) > 0 {
		return nil, errMalformed
	}
	return values, nil
}

// answer encodes an answer, behind as many parts as its values need.
func answer(group int, values ...[]byte) (encoded [][]byte) {
	start, size := 0, headerBytes
	for i, v := range values {
		if size+lengthBytes+len(v) > control.MaxMessage {
			encoded = append(encoded, message{kind: kindPart, values: values[start:i]}.encode())
			start, size = i, headerBytes
		}
		size += lengthBytes + len(v)
	}
	return append(encoded, message{kind: kindAnswer, group: group, values: values[start:]}.encode())
}

// text makes the one value of a message that says why.
func text(why string) [][]byte {
	const longest = 4 << 10
	return [][]byte{[]byte(why[:min(len(why), longest)])}
}

// listRanks writes ascending ranks as in "ranks 1, 4-7".
func listRanks(ranks []int) string {
	const mostRuns = 32
	if len(ranks) == 1 {
		return fmt.Sprint("rank ", ranks[0])
	}
	var runs []string
	for len(ranks) > 0 && len(runs) < mostRuns {
		n := 1
		for n < len(ranks) && ranks[n] == ranks[0]+n {
			n++
		}
		run := strconv.Itoa(ranks[0])
		if n > 1 {
			run += "-" + strconv.Itoa(ranks[n-1])
		}
		runs, ranks = append(runs, run), ranks[n:]
	}
	list := "ranks " + strings.Join(runs, ", ")
	if len(ranks) > 0 {
		list += fmt.Sprintf(" and %d more", len(ranks))
	}
	return list
}

func nameOf(rank int, host []byte) string {
	return fmt.Sprintf("rank %d on %s", rank, printable.Text(host))
}

// fate returns what became of the other side of a connection that has ended, as in " is gone: it was silent for 10s".
func fate(conn *control.Conn) string { return strings.TrimPrefix(conn.Err().Error(), conn.Peer()) }
