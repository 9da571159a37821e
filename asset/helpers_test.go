package asset_test

import (
	"context"
	"errors"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/segue/segue/asset"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var errBroken = errors.New("broken")

// files makes a file system from names and contents.
func files(pairs ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for i := 0; i < len(pairs); i += 2 {
		fsys[pairs[i]] = &fstest.MapFile{Data: []byte(pairs[i+1])}
	}
	return fsys
}

// journal records a loader's calls, as "decode a.x".
type journal struct {
	mu    sync.Mutex
	lines []string
}

func (j *journal) add(call string, path any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lines = append(j.lines, call+" "+path.(string))
}

func (j *journal) of(call string) (paths []string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, line := range j.lines {
		if path, ok := strings.CutPrefix(line, call+" "); ok {
			paths = append(paths, path)
		}
	}
	return paths
}

// loader loads files that list their dependencies. The value is the path.
func (j *journal) loader() asset.Loader {
	return asset.Loader{
		Deps: func(f asset.File) ([]string, error) { return strings.Fields(string(f.Data)), nil },
		Decode: func(_ context.Context, f asset.File) (any, error) {
			switch f.Path {
			case "fails.x":
				return nil, errBroken
			case "panics.x":
				panic("boom")
			}
			j.add("decode", f.Path)
			return f.Path, nil
		},
		Finish:  func(decoded any, _ *asset.Scope) (any, error) { j.add("finish", decoded); return decoded, nil },
		Discard: func(decoded any) { j.add("discard", decoded) },
		Dispose: func(value any) { j.add("dispose", value) },
	}
}

func newCache(t *testing.T, fsys fs.FS, workers int) (*asset.Cache, *journal) {
	c, j := asset.New(fsys, asset.Options{Workers: workers}), new(journal)
	c.Register(j.loader(), ".x")
	t.Cleanup(func() { require.NoError(t, c.Close()) })
	return c, j
}

// eachMode runs a test with no workers and with real ones.
func eachMode(t *testing.T, test func(t *testing.T, workers int)) {
	t.Run("inline", func(t *testing.T) { test(t, asset.Inline) })
	t.Run("workers", func(t *testing.T) { test(t, 2) })
}

// until updates the cache until done. The deadline only turns a hang into a failure.
func until(t testing.TB, c *asset.Cache, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); runtime.Gosched() {
		require.False(t, time.Now().After(deadline), "the cache hangs")
		c.Update(time.Hour)
	}
}

func load(t testing.TB, c *asset.Cache, s *asset.Scope, paths ...string) error {
	t.Helper()
	b := s.Load(paths...)
	until(t, c, b.Finished)
	return b.Err()
}

func resident(c *asset.Cache) (paths []string) {
	for _, info := range c.Resident() {
		paths = append(paths, info.Path)
	}
	return paths
}

func sorted(s []string) []string { return slices.Sorted(slices.Values(s)) }
