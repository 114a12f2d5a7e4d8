package vmodel

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestConcurrentBuildsFillAnEntryOnce(t *testing.T) {
	t.Setenv("UETNIC_CACHE", t.TempDir())
	var fills atomic.Int32
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			dir, err := cached(t.Context(), "entry", new(progress), func(dir string) error {
				fills.Add(1)
				time.Sleep(20 * time.Millisecond) // so that the others arrive meanwhile
				return os.WriteFile(filepath.Join(dir, "result"), nil, 0o644)
			})
			if err == nil {
				_, err = os.Stat(filepath.Join(dir, "result"))
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if n := fills.Load(); n != 1 {
		t.Errorf("the entry was filled %d times", n)
	}
}

func TestFailedBuildLeavesNoEntry(t *testing.T) {
	t.Setenv("UETNIC_CACHE", t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for range 2 {
		// The inner build waits for the outer one's lock, and gives up.
		_, err := cached(t.Context(), "entry", new(progress), func(string) error {
			_, err := cached(ctx, "entry", new(progress), nil)
			return err
		})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want the build's own error", err)
		}
	}
}

func TestBuildsPruneOnlyUnusedEntries(t *testing.T) {
	t.Setenv("UETNIC_CACHE", t.TempDir())
	get := func(name string) string {
		dir, err := cached(t.Context(), name, new(progress), func(string) error { return nil })
		if err != nil {
			t.Fatal(err)
		}
		return dir
	}
	unused, used := get("unused"), get("used")
	longAgo := time.Now().AddDate(0, -2, 0)
	if err := errors.Join(os.Chtimes(unused, longAgo, longAgo), os.Chtimes(used, longAgo, longAgo)); err != nil {
		t.Fatal(err)
	}
	get("used")
	get("new")
	if _, err := os.Stat(unused); err == nil {
		t.Error("an unused entry was kept")
	}
	if _, err := os.Stat(used); err != nil {
		t.Error(err)
	}
}
