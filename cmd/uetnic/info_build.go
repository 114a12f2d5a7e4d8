package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/uetnic/uetnic/driver/vfio"
	"github.com/uetnic/uetnic/internal/board"
)

// buildInfo is the JSON of a card's identity. Its names are the manifest's, and its hashes are their first digits.
type buildInfo struct {
	Board    string `json:"board"`
	Commit   string `json:"commit"`
	Modified bool   `json:"modified"`
	Design   string `json:"design_sha256"`
	Tool     string `json:"tool_version"`
	Time     string `json:"time"`
}

func newBuildInfo(b vfio.Build) *buildInfo {
	info := &buildInfo{Board: board.NameOf(b.BoardID), Modified: b.Modified, Design: fmt.Sprintf("%08x", b.Design),
		Tool: b.Tool, Time: b.Time.Format(time.RFC3339)}
	if b.Commit != 0 {
		info.Commit = fmt.Sprintf("%08x", b.Commit)
	}
	return info
}

func (b *buildInfo) String() string {
	commit := cmp.Or(b.Commit, "unknown")
	if b.Modified {
		commit += " with changes"
	}
	return fmt.Sprintf("for %s, design %s, commit %s, by Vivado %s at %s", b.Board, b.Design, commit, b.Tool, b.Time)
}
