package decode

import (
	"errors"
	"fmt"
	"strings"
)

// A Summary counts frames. Each is in just one of the counts after Frames.
type Summary struct {
	Frames     int `json:"frames"`
	Verified   int `json:"verified"`
	Unverified int `json:"unverified"` // whole, but trimmed, without a CRC, or sealed with no key log given
	NoKey      int `json:"no_key"`
	CRCFailed  int `json:"crc_failed"`
	ICVFailed  int `json:"icv_failed"`
	Malformed  int `json:"malformed"`
	Cut        int `json:"cut"`
	NotUET     int `json:"not_uet"`
}

func (s *Summary) add(f *Frame) {
	s.Frames++
	switch {
	case f.Verified():
		s.Verified++
	case f.Check == CRCFailed:
		s.CRCFailed++
	case f.Check == ICVFailed:
		s.ICVFailed++
	case f.Check == NoKey:
		s.NoKey++
	case f.Status == Malformed:
		s.Malformed++
	case f.Status == Cut:
		s.Cut++
	case f.Status == NotUET:
		s.NotUET++
	default:
		s.Unverified++
	}
}

type tally struct {
	n    int
	what string
}

func (s Summary) failures() []tally {
	return []tally{
		{s.CRCFailed, "with a wrong CRC"}, {s.ICVFailed, "with a wrong ICV"},
		{s.NoKey, "without a key in the key log"}, {s.Malformed, "malformed"},
	}
}

func (s Summary) String() string {
	all := append([]tally{{s.Verified, "verified"}, {s.Unverified, "unverified"}}, s.failures()...)
	all = append(all, tally{s.Cut, "cut by the snap length"}, tally{s.NotUET, "not UET"})
	return strings.TrimSuffix(count(s.Frames, "frame")+": "+list(all), ": ")
}

// Err says how many frames failed a check or could not be decrypted, if any did.
func (s Summary) Err() error {
	if failed := list(s.failures()); failed != "" {
		return errors.New("some frames failed: " + failed)
	}
	return nil
}

func list(tallies []tally) string {
	var parts []string
	for _, t := range tallies {
		if t.n > 0 {
			parts = append(parts, fmt.Sprint(t.n, " ", t.what))
		}
	}
	return strings.Join(parts, ", ")
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
