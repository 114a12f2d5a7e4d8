package compare

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

const csvColumns = "study transport variant best load failed_links seed verified flows finished " +
	"last_finish_ns mean_fct_ns p50_fct_ns p99_fct_ns max_fct_ns goodput_gbps " +
	"packets retransmits timeouts trims drops marks lost algorithm error simulated format"

// WriteCSV writes a row for each run of each study, of all variants. A run that failed has no times and no goodput.
func (c *Comparison) WriteCSV(w io.Writer) error {
	rows := [][]string{strings.Fields(csvColumns)}
	for k := range kinds {
		for _, f := range c.Fabrics {
			best := f.study(k)
			if best == nil {
				continue
			}
			for _, s := range append([]*Study{best}, best.Others...) {
				for _, p := range s.Points {
					load := ""
					if p.Load != 0 {
						load = fmt.Sprint(p.Load)
					}
					for i, o := range p.outcomes {
						rows = append(rows, slices.Concat(cells(k, f.Transport, s.Variant, s == best, load, p.FailedLinks, c.Seeds[i]), o.cells()))
					}
				}
			}
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func (o *outcome) cells() []string {
	figures := make([]string, 6)
	if !o.failed() {
		figures[0], figures[5] = fmt.Sprint(int64(o.LastFinish)), strconv.FormatFloat(o.GoodputGbps, 'f', 4, 64)
		if o.Finished > 0 {
			copy(figures[1:], cells(int64(o.MeanFCT), int64(o.Percentiles[50]), int64(o.Percentiles[99]), int64(o.Percentiles[100])))
		}
	}
	return slices.Concat(cells(!o.failed(), o.Flows, o.Finished), figures,
		cells(o.Packets, o.Retransmits, o.Timeouts, o.Trims, o.Drops, o.Marks, o.Lost, o.Algorithm, o.Error, true, outputFormat))
}

func cells(values ...any) (texts []string) {
	for _, v := range values {
		texts = append(texts, fmt.Sprint(v))
	}
	return texts
}
