package vmodel

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"github.com/uetnic/uetnic/internal/tools"
)

// keepUnused is how long a cache entry outlives its last use.
const keepUnused = 30 * 24 * time.Hour

// cacheKey hashes everything that decides an entry's content.
func cacheKey(inputs ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", inputs))
	return hex.EncodeToString(sum[:12])
}

// cached returns the cache's folder called name, first having fill make it if
// it is missing. The folder appears whole or not at all, and of several
// processes that want it, one builds while the others wait.
func cached(ctx context.Context, name string, p *progress, fill func(dir string) error) (string, error) {
	root, err := tools.CacheDir()
	if err != nil {
		return "", err
	}
	if root, err = filepath.Abs(filepath.Join(root, "models")); err != nil {
		return "", err
	}
	dir := filepath.Join(root, name)
	if markUsed(dir) {
		return dir, nil
	}
	if err := os.MkdirAll(root, 0o755); err != nil {
		return "", fmt.Errorf("model cache: %w", err)
	}
	p.begin("waiting for another build", 0)
	unlock, err := lock(ctx, dir+".lock")
	if err != nil {
		return "", fmt.Errorf("model cache: %w", err)
	}
	defer unlock()
	if markUsed(dir) {
		return dir, nil
	}
	prune(root)

	work := dir + ".work"
	removeAll(work) // left by a build that was killed
	defer removeAll(work)
	if err := os.Mkdir(work, 0o755); err != nil {
		return "", fmt.Errorf("model cache: %w", err)
	}
	if err := fill(work); err != nil {
		return "", err
	}
	return dir, os.Rename(work, dir)
}

// markUsed reports whether an entry exists, and saves it from pruning.
func markUsed(dir string) bool {
	now := time.Now()
	_ = os.Chtimes(dir, now, now) // a read-only cache still serves
	_, err := os.Stat(dir)
	return err == nil
}

func prune(root string) {
	entries, _ := os.ReadDir(root)
	for _, e := range entries {
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > keepUnused {
			removeAll(filepath.Join(root, e.Name()))
		}
	}
}

// lock takes a file lock, which the kernel drops if the process dies.
func lock(ctx context.Context, path string) (unlock func(), err error) {
	f, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	unlock = func() { _ = f.Close() }
	for {
		err := unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB)
		if err == nil {
			return unlock, nil
		}
		if !errors.Is(err, unix.EWOULDBLOCK) {
			unlock()
			return nil, fmt.Errorf("lock %s: %w", path, err)
		}
		select {
		case <-ctx.Done():
			unlock()
			return nil, context.Cause(ctx)
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// removeAll clears scratch files, whose survival is no reason to fail.
func removeAll(path string) { _ = os.RemoveAll(path) }
