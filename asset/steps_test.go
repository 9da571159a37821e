package asset_test

import (
	"context"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/asset"
)

// stepwise finishes each asset in three steps, and calls during in the second.
func (j *journal) stepwise(bytes int64, during func() error) asset.Loader {
	l := j.loader()
	l.Finish = func(path any, _ *asset.Scope) (any, error) {
		n := 0
		j.add("finish", path)
		return asset.Steps{Bytes: bytes, Cancel: func() { j.add("cancel", path) }, Step: func() (_ any, _ bool, err error) {
			j.add("step", path)
			if n++; n == 2 && during != nil {
				err = during()
			}
			return path, n == 3, err
		}}, nil
	}
	return l
}

func TestStepsKeepToTheirBytesInEachFrame(t *testing.T) {
	for bytes, perFrame := range map[int64]int{0: 12, 3 << 20: 2, 100 << 20: 1} {
		c, j := newCache(t, files("a.x", "", "b.x", "", "c.x", "", "d.x", ""), asset.Inline)
		c.Register(j.stepwise(bytes, nil), ".x")
		s := c.NewScope("s")
		b := s.Load("*")
		for frame := 1; !b.Finished(); frame++ {
			c.Update(time.Hour)
			require.Len(t, j.of("step"), frame*perFrame)
			require.LessOrEqual(t, len(j.of("finish"))-len(s.Paths()), 2, "few are half made at once")
		}
		got, err := asset.Get[string](s, "d.x")
		require.NoError(t, err)
		assert.Equal(t, "d.x", got)
		assert.Empty(t, j.of("cancel"))
	}
}

// mayExit runs f on a goroutine that runtime.Goexit may end.
func mayExit(f func()) {
	done := make(chan struct{})
	go func() { defer close(done); f() }()
	<-done
}

func TestStepsThatDoNotEndAreCancelledOnce(t *testing.T) {
	for name, tc := range map[string]struct {
		during func(*asset.Scope) error
		after  func(*asset.Cache, *asset.Scope)
		want   string
	}{
		"an error":          {during: func(*asset.Scope) error { return errBroken }, want: "finish a.x: broken"},
		"a panic":           {during: func(*asset.Scope) error { panic("boom") }, want: "boom"},
		"Goexit":            {during: func(*asset.Scope) error { runtime.Goexit(); return nil }, want: "Goexit"},
		"release in a step": {during: func(s *asset.Scope) error { s.Release(); return nil }, want: "released"},
		"release between":   {after: func(_ *asset.Cache, s *asset.Scope) { s.Release() }, want: "released"},
		"Close":             {after: func(c *asset.Cache, _ *asset.Scope) { _ = c.Close() }, want: "closed"},
	} {
		t.Run(name, func(t *testing.T) {
			c, j := newCache(t, files("a.x", ""), asset.Inline)
			s := c.NewScope("s")
			c.Register(j.stepwise(0, func() error {
				if tc.during == nil {
					return nil
				}
				return tc.during(s)
			}), ".x")
			b := s.Load("a.x")
			for len(j.of("step")) < 2 {
				mayExit(func() { c.Update(0) })
			}
			if tc.after != nil {
				tc.after(c, s)
			}
			c.Update(time.Hour)
			assert.ErrorContains(t, b.Err(), tc.want)
			assert.Equal(t, []string{"decode a.x", "finish a.x", "step a.x", "step a.x", "cancel a.x"}, j.lines)
		})
	}
}

func TestEachValueIsFreedOnceEvenIfALoaderCallsGoexit(t *testing.T) {
	c, j := newCache(t, files("a.x", "b.x", "b.x", "", "c.x", "", "d.size", ""), asset.Inline)
	l := j.loader()
	l.Dispose = func(v any) { j.add("dispose", v); runtime.Goexit() }
	l.Discard = func(v any) { j.add("discard", v); runtime.Goexit() }
	c.Register(l, ".x")
	l.Size = func(any) int64 { runtime.Goexit(); return 0 }
	c.Register(l, ".size")
	s := c.NewScope("s")
	for s.Load("a.x", "d.size"); len(j.of("finish")) < 3; {
		mayExit(func() { c.Update(0) })
	}
	for s.Load("c.x"); len(j.of("decode")) < 4; {
		mayExit(func() { c.Update(0) })
	}
	for range 5 {
		mayExit(func() { _ = c.Close() })
	}
	assert.ElementsMatch(t, []string{"d.size", "a.x", "b.x"}, j.of("dispose"))
	assert.Equal(t, []string{"c.x"}, j.of("discard"))
}

// A loader makes a large value over several frames.
func ExampleSteps() {
	cache := asset.New(files("maze.txt", "abc"), asset.Options{Workers: asset.Inline})
	defer cache.Close()
	cache.Register(asset.Loader{
		Decode: func(_ context.Context, f asset.File) (any, error) { return f.Data, nil },
		Finish: func(decoded any, _ *asset.Scope) (any, error) {
			rows, built := decoded.([]byte), ""
			return asset.Steps{Step: func() (any, bool, error) {
				built += string(rows[len(built)])
				fmt.Println(built)
				return built, len(built) == len(rows), nil
			}}, nil
		},
	}, ".txt")
	for batch := cache.NewScope("maze").Load("maze.txt"); !batch.Finished(); {
		cache.Update(time.Millisecond)
	}
	// Output:
	// a
	// ab
	// abc
}
