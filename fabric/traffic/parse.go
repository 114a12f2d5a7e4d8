package traffic

import (
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// MaxFileBytes is the longest file that [Parse] reads.
const MaxFileBytes = 128 << 20

const maxLineBytes = 64 << 10

var spacedHosts = regexp.MustCompile(`^\s*(\d+)\s*->\s*(\d+)`)

var errFailures = errors.New("failure lines are not supported: take the link down with a link change, such as leaf0-spine1=down")

// Parse reads and validates a connection matrix in htsim's format. Errors name their line.
func Parse(r io.Reader) (Matrix, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxFileBytes+1))
	if err != nil {
		return Matrix{}, err
	}
	if len(data) > MaxFileBytes {
		return Matrix{}, fmt.Errorf("the file is longer than the limit of %d MiB", MaxFileBytes>>20)
	}
	p := parser{header: map[string]int{}, ids: map[int]Flow{}}
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))) {
		if p.line++; len(line) > maxLineBytes {
			return Matrix{}, fmt.Errorf("line %d is longer than %d KiB", p.line, maxLineBytes>>10)
		}
		if err := p.parseLine(line); err != nil {
			return Matrix{}, fmt.Errorf("line %d: %w", p.line, err)
		}
	}
	if err := p.finish(); err != nil {
		return Matrix{}, err
	}
	return p.m, nil
}

type parser struct {
	m      Matrix
	line   int
	header map[string]int
	ids    map[int]Flow // the first with each id
}

func (p *parser) parseLine(text string) error {
	if strings.ContainsRune(text, 0) {
		return errors.New("this is not plain text: save the file as UTF-8 or ASCII")
	}
	text, _, _ = strings.Cut(strings.TrimPrefix(text, "\ufeff"), "#")
	text = spacedHosts.ReplaceAllString(text, "$1->$2")
	words := strings.Fields(strings.ToLower(text))
	switch {
	case len(words) == 0:
		return nil
	case len(p.m.Flows) > MaxFlows || len(p.m.Triggers) > MaxFlows:
		return fmt.Errorf("the limit is %d flows, and as many triggers", MaxFlows)
	case strings.Contains(words[0], "->"):
		return p.parseFlow(words[0], words[1:])
	case words[0] == "trigger":
		return p.parseTrigger(words[1:])
	case words[0] == "failure":
		return errFailures
	case slices.Contains([]string{"nodes", "connections", "triggers", "failures"}, words[0]):
		return p.parseCount(words[0], words[1:])
	case len(p.m.Flows)+len(p.m.Triggers) == 0:
		return nil // htsim skips what it does not know in the header
	}
	return fmt.Errorf("%.40q begins neither a flow, such as 0->1, nor a trigger", words[0])
}

func (p *parser) parseCount(key string, rest []string) (err error) {
	if _, twice := p.header[key]; twice {
		return fmt.Errorf("the count of %s is given twice", key)
	}
	if len(rest) != 1 {
		return fmt.Errorf("%s must be followed by one number", key)
	}
	p.header[key], err = number(key, rest[0], 0)
	return err
}

func (p *parser) finish() error {
	for _, key := range []string{"Nodes", "Connections"} {
		if _, given := p.header[strings.ToLower(key)]; !given {
			return fmt.Errorf("there is no %s line, so this is not a traffic file", key)
		}
	}
	for _, count := range []struct {
		key   string
		found int
	}{{"Connections", len(p.m.Flows)}, {"Triggers", len(p.m.Triggers)}, {"Failures", 0}} {
		if said := p.header[strings.ToLower(count.key)]; said != count.found {
			return fmt.Errorf("the header has %s %d, but the file has %d", count.key, said, count.found)
		}
	}
	p.m.Nodes = p.header["nodes"]
	return p.m.Validate()
}

func number(key, word string, least int) (int, error) {
	n, err := strconv.ParseInt(word, 10, 32)
	if err != nil || int(n) < least {
		return 0, fmt.Errorf("%s is %.40q; it must be a whole number from %d to %d", key, word, least, math.MaxInt32)
	}
	return int(n), nil
}

// pairs reads keys, each with the word after it. A key in bare may go without, unless a number follows.
func pairs(words, keys, bare []string) (map[string]string, error) {
	values := map[string]string{}
	for len(words) > 0 {
		key := words[0]
		words = words[1:]
		_, twice := values[key]
		switch {
		case !slices.Contains(keys, key) && !slices.Contains(bare, key):
			return nil, fmt.Errorf("%.40q is not one of %s", key, strings.Join(slices.Concat(keys, bare), ", "))
		case twice:
			return nil, fmt.Errorf("%s is given twice", key)
		case slices.Contains(bare, key) && (len(words) == 0 || strings.Trim(words[0], "0123456789") != ""):
			values[key] = ""
		case len(words) == 0:
			return nil, fmt.Errorf("%s has no value", key)
		default:
			values[key], words = words[0], words[1:]
		}
	}
	return values, nil
}

func (p *parser) parseFlow(hosts string, words []string) error {
	values, err := pairs(words, []string{"id", "size", "start", "trigger", "send_done_trigger", "recv_done_trigger", "prio"}, []string{"msg"})
	if err != nil {
		return err
	}
	values["source"], values["destination"], _ = strings.Cut(hosts, "->")
	get := func(key string, least int) (n int) {
		if word, given := values[key]; given && err == nil && (word != "" || key != "msg") {
			n, err = number(key, word, least)
		}
		return n
	}
	f := Flow{
		From: get("source", 0), To: get("destination", 0), Bytes: int64(get("size", 0)), Line: p.line,
		Trigger: get("trigger", 1), SendDone: get("send_done_trigger", 1), RecvDone: get("recv_done_trigger", 1),
	}
	id := get("id", 1)
	get("msg", 1)
	get("prio", math.MinInt32)
	_, isMessage := values["msg"]
	start, timed := values["start"]
	switch {
	case err != nil:
		return err
	case values["size"] == "":
		return errors.New("the flow has no size")
	case !timed && f.Trigger == 0:
		return errors.New("the flow has neither a start nor a trigger")
	case f.Trigger != 0 && slices.Index(words, "start") > slices.Index(words, "trigger"):
		return errors.New("the flow has a start after its trigger; keep one of them")
	case isMessage && id == 0:
		return errors.New("msg needs the id of its connection")
	case isMessage:
		f.Connection = id
	}
	if f.Trigger == 0 {
		if f.Start, err = microseconds(start); err != nil {
			return err
		}
	}
	if first, taken := p.ids[id]; !taken {
		p.ids[id] = f
	} else if id != 0 && (first.Connection == 0 || !isMessage) {
		return fmt.Errorf("line %d has id %d too; flows share an id only if each has msg", first.Line, id)
	}
	p.m.Flows = append(p.m.Flows, f)
	return nil
}

func microseconds(word string) (time.Duration, error) {
	us, err := strconv.ParseFloat(word, 64)
	if most := MaxStart.Microseconds(); err != nil || !(us >= 0 && us <= float64(most)) {
		return 0, fmt.Errorf("start is %.40q; it must be a number of microseconds from 0 to %d", word, most)
	}
	return time.Duration(math.Round(us * float64(time.Microsecond))), nil
}

func (p *parser) parseTrigger(words []string) error {
	kinds := []string{Oneshot: "oneshot", Multishot: "multishot", Barrier: "barrier"}
	values, err := pairs(words, []string{"id", "count"}, kinds)
	if err != nil {
		return err
	}
	t := Trigger{Line: p.line}
	named := 0
	for kind, name := range kinds {
		if value, given := values[name]; value != "" {
			return fmt.Errorf("%s takes no number; a barrier's follows the word count", name)
		} else if given {
			t.Kind = Kind(kind)
			named++
		}
	}
	if named != 1 {
		return errors.New("a trigger must be one of oneshot, multishot and barrier")
	}
	if t.ID, err = number("id", values["id"], 1); err != nil {
		return err
	}
	if count, given := values["count"]; given {
		t.Count, err = number("count", count, 1)
	}
	p.m.Triggers = append(p.m.Triggers, t)
	return err
}
