// Package stamp is the identity that `uetnic board` puts in the shell's firmware block, and the driver reads back.
package stamp

import (
	"fmt"
	"time"
)

// Offsets in the firmware block, which starts BAR0, with the parameters of the shell that set them.
const (
	firmwareID      = 0x10 // FW_ID
	firmwareVersion = 0x14 // FW_VER
	boardID         = 0x18 // BOARD_ID
	buildDate       = 0x20 // BUILD_DATE
	gitHash         = 0x24 // GIT_HASH
	releaseInfo     = 0x28 // RELEASE_INFO
)

// The parts of firmwareID.
const (
	mark     = 0x5545 << 16 // "UE"
	markMask = 0xffff << 16
	modified = 1 << 15
	rateMask = modified - 1
)

// A Stamp says how a bitstream was built.
type Stamp struct {
	BoardID  uint32
	LinkGbps int
	Commit   uint32 // the first digits of uetnic's; 0 if that was not known
	Modified bool   // the sources differed from the commit
	Design   uint32 // the first digits of the hash of all that went in
	Tool     string // Vivado's version
	Time     time.Time
}

// Of returns the stamp of a card, if its bus knows one.
func Of(bus any) (Stamp, bool) {
	if b, ok := bus.(interface{ Build() (Stamp, bool) }); ok {
		return b.Build()
	}
	return Stamp{}, false
}

// Parameters gives the values of the shell's parameters that are known before Vivado runs.
// The target's own configuration sets BoardID and Time, and the build script Tool.
func (s Stamp) Parameters() map[string]uint32 {
	id := mark | uint32(s.LinkGbps)&rateMask
	if s.Modified {
		id |= modified
	}
	return map[string]uint32{"FW_ID": id, "GIT_HASH": s.Commit, "RELEASE_INFO": s.Design}
}

// Read returns the stamp in BAR0, or false if the shell was built in another way.
func Read(read func(offset uint32) uint32) (Stamp, bool) {
	id := read(firmwareID)
	if id&markMask != mark {
		return Stamp{}, false
	}
	version := read(firmwareVersion)
	tool := fmt.Sprintf("%d.%d", version>>16, uint8(version>>8))
	if update := uint8(version); update != 0 {
		tool += fmt.Sprintf(".%d", update)
	}
	return Stamp{BoardID: read(boardID), LinkGbps: int(id & rateMask), Commit: read(gitHash), Modified: id&modified != 0,
		Design: read(releaseInfo), Tool: tool, Time: time.Unix(int64(read(buildDate)), 0).UTC()}, true
}
