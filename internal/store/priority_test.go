package store_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/internal/store"
)

func TestWorkNeverWaitsForALowerPriority(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, 1, "0.x", "hang", "1.x", "hang", "2.x", "hang", "3.x", "hang", "later.x", "")
		for i, p := range []store.Priority{store.Precache, store.Streamed, store.Game, store.Transition} {
			r.start(p, fmt.Sprint(i, ".x"))
			r.settle()
			assert.Len(t, r.calls("decode"), i+1)
		}
		_, b := r.start(store.Streamed, "later.x")
		r.settle()
		assert.False(t, b.Progress().Resolved, "but it waits for its own and higher ones")
	})
}

func TestTheMostUrgentIsFinishedFirstAndPrecachesApart(t *testing.T) {
	r := newRig(t, store.Inline, "0.x", "", "1.x", "", "2.x", "", "3.x", "")
	for i, p := range []store.Priority{store.Precache, store.Streamed, store.Game, store.Transition} {
		r.start(p, fmt.Sprint(i, ".x"))
	}
	r.run(r.Step)
	assert.Equal(t, []string{"3.x", "2.x", "1.x"}, r.calls("finish"))
}

func TestADecodedPrecacheIsPromotedToTheForeground(t *testing.T) {
	for name, promote := range map[string]func(*rig, *store.Batch){
		"by another batch": func(r *rig, _ *store.Batch) { r.start(store.Transition, "a.x") },
		"by Promote":       func(_ *rig, b *store.Batch) { b.Promote(store.Streamed); b.Promote(store.Precache) },
	} {
		r := newRig(t, store.Inline, "a.x", "")
		_, b := r.start(store.Precache, "a.x")
		for len(r.calls("decode")) == 0 {
			r.StepBackground()
		}
		require.False(t, r.Step())
		promote(r, b)
		r.run(r.Step)
		assert.True(t, b.Progress().Finished, name)
		assert.Len(t, r.calls("decode"), 1)
	}
}

func TestPromoteAlsoMovesAPatternThatIsNotExpandedYet(t *testing.T) {
	r := newRig(t, store.Inline, "a.x", "")
	_, b := r.start(store.Precache, "*.x")
	b.Promote(store.Transition)
	r.run(r.Step)
	assert.True(t, b.Progress().Finished)
}

func TestWorkFallsBackToThePriorityOfThoseWhoStillWantIt(t *testing.T) {
	r := newRig(t, store.Inline, "a.x", "")
	_, precache := r.start(store.Precache, "a.x")
	s, _ := r.start(store.Transition, "a.x")
	s.Release()
	r.run(r.Step)
	assert.Empty(t, r.calls("decode"))
	assert.NoError(t, r.finish(precache))
}

func TestAnOrphanUnderASpareParentIsDisposed(t *testing.T) {
	r := newRig(t, store.Inline, "map.x", "tile.x", "tile.x", "", "other.x", "")
	precache, _ := r.start(store.Precache, "map.x", "other.x")
	scene := r.load("tile.x")
	precache.Release()
	r.run(r.Step)
	require.Empty(t, r.calls("dispose"), "spare assets are in no hurry")
	scene.Release()
	r.run(r.Step)
	assert.Equal(t, []string{"map.x", "tile.x"}, r.calls("dispose"))
	assert.Zero(t, r.Totals().Orphans)
}

func TestLoweringTheReachStopsDecoding(t *testing.T) {
	r := newRig(t, store.Inline, "a.x", "", "b.x", "")
	_, b := r.start(store.Transition, "a.x", "b.x")
	for len(r.calls("decode")) == 0 {
		r.Step()
	}
	b.SetReach(store.Resolve)
	r.settle()
	assert.Equal(t, []string{"a.x"}, r.calls("decode"))
}

func TestStandingInLineIsHeadwayButHangingIsNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, 1, "hung.x", "hang", "1.x", "hang", "2.x", "hang", "3.x", "hang", "queued.x", "", "quick.x", "")
		r.start(store.Game, "1.x", "2.x", "3.x")
		r.settle()
		_, queued := r.start(store.Streamed, "queued.x")
		r.settle()
		before := queued.Progress().Headway
		assert.Equal(t, before, queued.Progress().Headway)
		r.turn <- struct{}{}
		r.settle()
		assert.Greater(t, queued.Progress().Headway, before)
		assert.False(t, queued.Progress().Resolved)
	})
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, 2, "hung.x", "hang", "quick.x", "")
		_, hung := r.start(store.Game, "hung.x")
		r.settle()
		before := hung.Progress().Headway
		r.load("quick.x")
		assert.Equal(t, before, hung.Progress().Headway)
	})
}

func TestAbortStuckBlamesOnlyAFileThatIsItselfStuck(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, 1, "hung.x", "hang", "queued.x", "")
		_, hung := r.start(store.Game, "hung.x")
		r.settle()
		_, queued := r.start(store.Game, "queued.x")
		r.settle()
		path, stuck := queued.AbortStuck(errBroken)
		assert.False(t, stuck, path)
		assert.NoError(t, r.finish(queued))
		assert.False(t, hung.Progress().Finished)

		path, stuck = hung.AbortStuck(errBroken)
		assert.True(t, stuck)
		assert.Equal(t, "hung.x", path)
		assert.ErrorIs(t, r.finish(hung), errBroken)
	})
}

func TestStepsThatNeverEndAreStuckAndHoldUpNobodyForGood(t *testing.T) {
	r := newRig(t, store.Inline, "a.endless", "", "b.x", "steps")
	cancels := 0
	r.Register(&store.Loader{
		Decode: func(context.Context, string, []byte) (any, error) { return 0, nil },
		Finish: func(any, store.Dependencies) (any, error) {
			return store.Steps{Step: func() (any, bool, error) { return nil, false, nil }, Cancel: func() { cancels++ }, Bytes: 6 << 20}, nil
		},
	}, ".endless")
	frames := func() {
		for range 10 {
			for r.Frame(); r.Step(); {
				continue
			}
		}
	}
	_, endless := r.start(store.Game, "a.endless")
	frames()
	_, behind := r.start(store.Game, "b.x")
	frames()
	_, stuck := behind.AbortStuck(errBroken)
	require.False(t, stuck)
	frames()
	assert.True(t, behind.Progress().Finished)
	path, _ := endless.AbortStuck(errBroken)
	assert.Equal(t, "a.endless", path)
	frames()
	assert.Equal(t, 1, cancels)
}

func TestASpeculativeBatchPassesOverWhatCannotFit(t *testing.T) {
	r := newRig(t, store.Inline, "small.x", "1", "large.x", "123456789")
	l := r.loader()
	l.Estimate = func(_ string, content []byte) int64 { return 10 * int64(len(content)) }
	r.Register(l, ".x")
	r.SetSpeculativeLimit(50)
	prefetch := func(path string) error {
		return r.finish(r.NewSpeculativeScope(path).Load(request(store.Precache, path)))
	}
	require.NoError(t, prefetch("small.x"))
	require.ErrorIs(t, prefetch("large.x"), store.ErrTooLarge)
	assert.Equal(t, []string{"small.x"}, r.calls("decode"))
	r.load("large.x")
	assert.EqualValues(t, 10, r.Totals().Speculative)
}
