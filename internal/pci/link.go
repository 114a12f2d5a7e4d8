package pci

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A Link is the state of a PCIe link. Zero means unknown.
type Link struct {
	Speed, MaxSpeed float64 // in GT/s: 8 is Gen3
	Width, MaxWidth int     // in lanes
}

// Link reads how the device's link trained. Without PCIe the error wraps [io/fs.ErrNotExist].
func (d Device) Link() (Link, error) {
	var values [4]float64
	for i, name := range []string{"current_link_speed", "max_link_speed", "current_link_width", "max_link_width"} {
		text, err := d.Text(name)
		if err != nil {
			return Link{}, err
		}
		number, _, _ := strings.Cut(text, " ") // "8.0 GT/s PCIe", "16" or "Unknown"
		if v, err := strconv.ParseFloat(number, 64); err == nil && v != 255 {
			values[i] = v
		}
	}
	return Link{values[0], values[1], int(values[2]), int(values[3])}, nil
}

// ErrorCounts are the errors that AER has reported for a device since boot.
type ErrorCounts struct{ Correctable, NonFatal, Fatal uint64 }

// AER reads the counts. If the kernel keeps none, the error wraps [io/fs.ErrNotExist].
func (d Device) AER() (c ErrorCounts, err error) {
	for _, kind := range []struct {
		file, total string
		count       *uint64
	}{
		{"aer_dev_correctable", "TOTAL_ERR_COR ", &c.Correctable},
		{"aer_dev_nonfatal", "TOTAL_ERR_NONFATAL ", &c.NonFatal},
		{"aer_dev_fatal", "TOTAL_ERR_FATAL ", &c.Fatal},
	} {
		text, err := d.Text(kind.file)
		if err != nil {
			return ErrorCounts{}, err
		}
		_, rest, _ := strings.Cut(text, kind.total)
		rest, _, _ = strings.Cut(rest, "\n")
		if *kind.count, err = strconv.ParseUint(strings.TrimSpace(rest), 10, 64); err != nil {
			return ErrorCounts{}, fmt.Errorf("%s has no total: %w", d.Path(kind.file), errors.Unwrap(err))
		}
	}
	return c, nil
}
