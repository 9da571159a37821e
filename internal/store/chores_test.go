package store_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/internal/store"
)

// choresInAStep is the most chores that one call into the cache may do.
const choresInAStep = 2 * 256

func TestTheCycleCheckIsSpreadOverSteps(t *testing.T) {
	const files, edges = 120, 120 * 119 / 2
	r, paths := newRig(t, store.Inline), make([]string, files)
	for i := files - 1; i >= 0; i-- {
		paths[i] = fmt.Sprintf("%03d.x", i)
		r.write(paths[i], strings.Join(paths[i+1:], " "))
	}
	steps := 0 // since the last file was probed
	r.Observe(func(store.Span) { steps = 0 })
	b := r.NewScope("s").Load(store.Request{Files: paths, Reach: store.Resolve})
	for ; !b.Progress().Resolved; steps++ {
		require.True(t, r.Step())
	}
	assert.Greater(t, steps, edges/choresInAStep)
}

func TestEveryCycleOfABatchIsFound(t *testing.T) {
	r := newRig(t, store.Inline, "top.x", "a.x c.x fine.x", "a.x", "b.x", "b.x", "a.x", "c.x", "d.x", "d.x", "c.x fine.x",
		"self.x", "self.x", "fine.x", "leaf.x", "leaf.x", "")
	s, b := r.start(store.Game, "top.x", "self.x")
	err := r.finish(b)
	for _, ring := range []string{"a.x -> b.x -> a.x", "c.x -> d.x -> c.x", "self.x -> self.x"} {
		assert.ErrorContains(t, err, ring)
	}
	assert.Equal(t, []string{"fine.x", "leaf.x"}, s.Paths())
}

func TestEvictionIsSpreadOverSteps(t *testing.T) {
	const files = 3 * choresInAStep
	for name, tc := range map[string]struct{ small, newcomer string }{
		"room for a large asset":   {"", strings.Repeat("big ", files/9)},
		"an asset that many share": {"shared.x", "big"},
	} {
		t.Run(name, func(t *testing.T) {
			const limit = 10*files + 10
			r := newRig(t, store.Inline, "shared.x", "", "new.x", tc.newcomer)
			for i := range files {
				r.write(fmt.Sprintf("small/%d.x", i), tc.small)
			}
			r.SetRetainLimit(limit)
			newcomer := r.load("new.x")
			r.load("shared.x", "small/*").Retain()
			r.settle()
			require.Equal(t, store.Bytes{Live: r.Totals().Bytes.Live, Retained: limit}, r.Totals().Bytes)
			newcomer.Retain()
			for more, evicted := true, 0; more; more = r.Step() {
				require.LessOrEqual(t, r.Totals().Bytes.Retained, int64(limit))
				require.LessOrEqual(t, r.Totals().Orphans-evicted, choresInAStep)
				evicted = r.Totals().Orphans
			}
			assert.Contains(t, r.resident(), "new.x")
			assert.Less(t, len(r.resident()), 10)
		})
	}
}

func TestAHalfMadePrecacheIsCancelledBeforeItsDependencyGoes(t *testing.T) {
	r := newRig(t, store.Inline, "map.x", "steps tile.x", "tile.x", "")
	s, _ := r.start(store.Precache, "map.x")
	for len(r.calls("finish")) < 2 {
		r.StepBackground()
	}
	s.Release()
	r.run(r.StepBackground)
	assert.Equal(t, []string{"cancel map.x", "dispose tile.x"}, r.log[len(r.log)-2:])
}

func TestALoadDuringCloseKeepsNothing(t *testing.T) {
	r := newRig(t, store.Inline, "first.hook", "", "a.x", "")
	var late *store.Batch
	hook := r.loader()
	hook.Dispose = func(v any) { v.(*value).freed++; _, late = r.start(store.Game, "a.x") }
	r.Register(hook, ".hook")
	r.load("first.hook", "a.x")
	require.NoError(t, r.Close())
	assert.Empty(t, r.resident())
	assert.ErrorContains(t, late.Progress().Err, "closed")
}
