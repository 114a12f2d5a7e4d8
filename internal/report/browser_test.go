package report_test

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"html"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/uetnic/uetnic/internal/tools"
)

//go:embed testdata/inspect.html
var inspector string

// A view is what the inspector measured of one page, at one width and in one theme.
type view struct {
	File, Scheme, Title string
	Width               int
	Dark                bool
	Overflow            int      // pixels by which the page is wider than the screen
	Scrolling           int      // tables of ports that do not fit
	Contrast            float64  // the least, of any text
	LabelHeight         float64  // likewise, of those on the axes
	BadLabels           []string // they overlap, or stick out of their section
	Drawn               []string // the parts that have a visible shape
	Foreign             int      // elements that run or load something
}

// browse writes the files beside the inspector, and opens that in headless Chromium.
func browse(t *testing.T, files map[string]string) (views []view) {
	t.Helper()
	chromium, err := tools.Find("chromium")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	files["inspect.html"] = inspector
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	args := append(strings.Fields("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "+
		"--disable-component-update --disable-sync --allow-file-access-from-files --dump-dom"), "--user-data-dir="+filepath.Join(dir, "profile"))
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium refuses to start as root otherwise
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	page := url.URL{Scheme: "file", Path: filepath.Join(dir, "inspect.html")}
	cmd := exec.CommandContext(ctx, chromium, append(args, page.String())...)
	var stderr bytes.Buffer
	cmd.Stderr, cmd.WaitDelay = &stderr, 30*time.Second
	dom, err := cmd.Output()
	found := regexp.MustCompile(`<pre id="views">(.+)</pre>`).FindSubmatch(dom)
	if err != nil || found == nil {
		t.Fatalf("chromium: %v, and it printed %.300q\n%s", err, dom, &stderr)
	}
	if err := json.Unmarshal([]byte(html.UnescapeString(string(found[1]))), &views); err != nil {
		t.Fatal(err)
	}
	return views
}

func TestThePageReadsWellInChromium(t *testing.T) {
	const hostile = `</title></svg><img src=x onerror="x()"><script>x()</script>&amp;{{.}}WWWWWWWWWWWWWWWWWWWWWWWWWWWWWW`
	views := browse(t, map[string]string{
		"page.html": render(t, invented(4, 32)), "hostile.html": render(t, named(invented(1, 3), hostile)), "comparison.html": sevenFabrics(t, hostile),
	})
	if len(views) != 5 {
		t.Fatalf("got %+v, want five views", views)
	}
	for _, v := range views {
		drawn := "completion goodput windows queues paths"
		if v.File == "comparison" {
			drawn = "completion tail"
		}
		for promise, kept := range map[string]bool{
			"names stay text":           v.Foreign == 0 && (v.File == "page" || v.Title == hostile),
			"it follows the theme":      v.Dark == (v.Scheme == "dark"),
			"it fits the screen":        v.Overflow == 0 && (v.Scrolling == 0 || v.File == "hostile"),
			"its text has contrast":     v.Contrast >= 4.5,
			"its axes can be read":      v.LabelHeight >= 11 && len(v.BadLabels) == 0,
			"every chart draws a shape": strings.HasPrefix(strings.Join(v.Drawn, " "), drawn),
		} {
			if !kept {
				t.Errorf("it is not so that %s: %+v", promise, v)
			}
		}
	}
}
