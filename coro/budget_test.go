package coro_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/coro"
)

// perFrame runs n frames and returns the trace of each.
func (r *rig) perFrame(n int) (traces []string) {
	for range n {
		r.frames(1)
		traces = append(traces, r.trace())
	}
	return traces
}

func TestCheckpointCutsWorkToTheBudget(t *testing.T) {
	tests := []struct {
		name         string
		budget, cost time.Duration
		frames       int
	}{
		{"the default is 4 ms", 0, ms, 3},
		{"a larger budget", 6 * ms, ms, 2},
		{"a slice above the budget still runs", ms, time.Second, 12},
		{"a negative budget leaves one slice a frame", -1, 0, 12},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			r := newRig(t, coro.Options{Budget: tt.budget})
			assert.Equal(t, tt.frames, r.finish(r.Start("task", r.slicer("x", 12, tt.cost))))
			assert.Equal(t, tt.frames, r.finish(r.NewQueue("queue", coro.ByBudget).Enqueue("job", r.slicer("x", 12, tt.cost))))
		})
	}
}

func TestManySlicedTasksShareOneBudgetAndNoneStarves(t *testing.T) {
	r := newRig(t, coro.Options{Budget: 2 * ms})
	for _, name := range []string{"a", "b", "c", "d"} {
		r.Start(name, r.slicer(name, 100, ms))
	}
	r.Start("y", r.ticker("y"))
	r.NewQueue("queue", coro.ByBudget).Enqueue("q", r.slicer("q", 100, ms))
	assert.Equal(t, []string{"a a b c d y q", "a a d y q", "a a c y q", "a a b y q", "a a d y q"}, r.perFrame(5))
}

func TestTheGuaranteedStepSurvivesAPause(t *testing.T) {
	r := newRig(t, coro.Options{Budget: -1})
	g := r.NewGroup("group")
	g.Start("a", r.slicer("a", 100, 0))
	r.frames(1)
	g.Pause()
	r.frames(2)
	g.Resume()
	assert.Equal(t, []string{"a a", "a"}, r.perFrame(2))
}

func TestAFrozenClockCannotMakeAFrameEndless(t *testing.T) {
	r := newRig(t, coro.Options{})
	passes := 0
	task := r.Start("task", forever(func(co *coro.Co) { passes++; co.Checkpoint() }))
	r.frames(1)
	first := passes
	r.frames(1)
	assert.Greater(t, first, 1000)
	assert.InDelta(t, 2*first, passes, 2)
	task.Stop()

	q := r.NewQueue("queue", coro.ByBudget)
	var again coro.Func
	again = does(func(*coro.Co) { q.Enqueue("again", again) })
	q.Enqueue("again", again)
	r.frames(1)
	assert.Equal(t, 1, q.Len())
}

func TestWithEndFrameTheBudgetIsPerDrawnFrame(t *testing.T) {
	r := newRig(t, coro.Options{Budget: 3 * ms})
	r.Start("task", r.slicer("x", 1000, ms))
	for range 2 {
		require.NoError(t, r.EndFrame())
		r.spend(time.Second) // drawing is not charged
		assert.Equal(t, []string{"x x x", "x", "x"}, r.perFrame(3))
	}
}

func TestUpdateTakesOverWhenDrawingStops(t *testing.T) {
	r := newRig(t, coro.Options{Budget: 3 * ms})
	require.NoError(t, r.EndFrame())
	r.Start("task", r.slicer("x", 1000, ms))
	waiter := r.Start("waiter", does((*coro.Co).WaitEndOfFrame))
	assert.Equal(t, 17, r.finish(waiter))
	r.trace()
	assert.Equal(t, []string{"x x x", "x x x"}, r.perFrame(2))
	require.NoError(t, r.EndFrame())
	assert.Equal(t, []string{"x x x", "x"}, r.perFrame(2))
}
