package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"testing"
)

func TestPerfBreaksTheLatencyDown(t *testing.T) {
	const line = "perf write --lat --iters 3 --breakdown --seed 5"
	code, stdout, stderr := commandLine(t, line+" --json")
	var got struct {
		Latency   struct{ P50 int } `json:"latency_ns"`
		Breakdown struct {
			Total  int `json:"total_ns"`
			Stages []struct {
				Name string
				Time int `json:"time_ns"`
			}
		}
	}
	if err := json.Unmarshal([]byte(stdout), &got); code != 0 || err != nil {
		t.Fatalf("exit %d, %v: %s", code, err, stderr)
	}
	_, table, _ := commandLine(t, line)
	sum := 0
	for _, s := range got.Breakdown.Stages {
		if sum += s.Time; !regexp.MustCompile(fmt.Sprintf(`(?m)^%s +%d +\d+\.\d%% `, s.Name, s.Time)).MatchString(table) {
			t.Errorf("the table lacks %+v:\n%s", s, table)
		}
	}
	if sum == 0 || sum != got.Latency.P50 || sum != got.Breakdown.Total {
		t.Errorf("the stages add up to %d ns in %s", sum, stdout)
	}
}
