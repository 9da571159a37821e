package coro_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/coro"
)

func TestWaitsLastTheRightNumberOfFrames(t *testing.T) {
	tests := []struct {
		name   string
		scale  float64
		wait   func(co *coro.Co)
		frames int
	}{
		{"Yield", 1, (*coro.Co).Yield, 1},
		{"ten one-frame waits", 1, func(co *coro.Co) {
			for range 10 {
				co.WaitFrames(1)
			}
		}, 10},
		{"frames ignore the time scale", 0, func(co *coro.Co) { co.WaitFrames(7) }, 7},
		{"no frames", 1, func(co *coro.Co) { co.WaitFrames(0); co.WaitFrames(-1) }, 0},
		{"a whole number of ticks", 1, func(co *coro.Co) { co.Wait(5 * tick) }, 5},
		{"a part of a tick rounds up", 1, func(co *coro.Co) { co.Wait(5*tick + 1) }, 6},
		{"no time still takes a frame", 0, func(co *coro.Co) { co.Wait(0); co.Wait(-time.Hour) }, 2},
		{"half speed", 0.5, func(co *coro.Co) { co.Wait(5 * tick) }, 10},
		{"double speed", 2, func(co *coro.Co) { co.Wait(6 * tick) }, 3},
		{"an enormous scale", math.MaxFloat64, func(co *coro.Co) { co.Wait(time.Hour); co.Wait(time.Hour) }, 2},
		{"real time while frozen", 0, func(co *coro.Co) { co.WaitRealtime(5 * tick) }, 5},
		{"a true condition", 1, func(co *coro.Co) { co.WaitUntil(func() bool { return true }) }, 0},
		{"a condition is asked once a frame", 1, func(co *coro.Co) {
			asked := 0
			co.WaitUntil(func() bool { asked++; return asked == 4 })
		}, 3},
		{"something finished", 1, func(co *coro.Co) { _ = co.Await(&promise{done: true}) }, 0},
		{"a checkpoint within the budget", 1, (*coro.Co).Checkpoint, 0},
		{"undriven phases fire in the same update", 1, func(co *coro.Co) { co.WaitFixedUpdate(); co.WaitEndOfFrame() }, 0},
		{"but only once in each", 1, func(co *coro.Co) { co.WaitEndOfFrame(); co.WaitEndOfFrame(); co.WaitEndOfFrame() }, 2},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			inBothModes(t, func(t *testing.T, r *rig) {
				r.SetTimeScale(tt.scale)
				for _, task := range []func() *coro.Task{
					func() *coro.Task { return r.Start("task", does(tt.wait)) },
					func() *coro.Task { return r.NewQueue("queue", coro.ByBudget).Enqueue("job", does(tt.wait)) },
				} {
					task := task()
					assert.Equal(t, tt.frames, r.finish(task)-1, task.Name())
					assert.NoError(t, task.Err())
				}
			})
		})
	}
}

func TestEndlessWaitsDoNotOverflow(t *testing.T) {
	r := newRig(t, coro.Options{})
	r.Start("keeps the clocks running", does(func(co *coro.Co) { co.Wait(time.Hour) }))
	r.frames(2)
	task := r.Start("task", does(func(co *coro.Co) { co.Wait(math.MaxInt64) }))
	r.frames(5)
	assert.False(t, task.Finished())
}

func TestOddTimeScalesAndDeltas(t *testing.T) {
	tests := []struct {
		scale, wantScale float64
		dt, wantDelta    time.Duration
		logged           bool
	}{
		{0.5, 0.5, tick, tick / 2, false},
		{-1, 0, tick, 0, false},
		{math.NaN(), 1, tick, tick, true},
		{math.Inf(1), 1, tick, tick, true},
		{2, 2, -tick, 0, false},
		{2, 2, math.MaxInt64, math.MaxInt64, false},
	}
	for _, tt := range tests {
		t.Run(fmt.Sprint(tt.scale, " ", tt.dt), func(t *testing.T) {
			r := newRig(t, coro.Options{})
			r.SetTimeScale(tt.scale)
			var got []time.Duration
			r.Start("coroutine", does(func(co *coro.Co) { got = append(got, co.Delta()) }))
			r.StartStep("step", func(dt time.Duration) (bool, error) { got = append(got, dt); return true, nil })
			require.NoError(t, r.Update(tt.dt))
			assert.Equal(t, []time.Duration{tt.wantDelta, tt.wantDelta}, got)
			assert.Equal(t, tt.wantScale, r.TimeScale())
			assert.Equal(t, tt.logged, r.log.Len() > 0)
		})
	}
}

func TestTasksRunInStartingOrderHoweverTheyWake(t *testing.T) {
	inBothModes(t, func(t *testing.T, r *rig) {
		r.Start("a", does(func(co *coro.Co) { co.Wait(2 * tick); r.note("a") }))
		r.Start("b", does(func(co *coro.Co) { co.Yield(); co.Yield(); r.note("b") }))
		r.Start("c", does(func(co *coro.Co) { co.WaitFrames(2); r.note("c") }))
		r.StartStep("d", func(time.Duration) (bool, error) { r.note("d"); return false, nil })
		r.Start("e", does(func(co *coro.Co) { co.Wait(tick + 1); r.note("e") }))
		r.Start("f", does(func(co *coro.Co) { co.WaitUntil(func() bool { return r.Frame() == 3 }); r.note("f") }))
		assert.Empty(t, r.trace(), "nothing runs before Update")
		r.frames(3)
		assert.Equal(t, "d d a b c d e f", r.trace())
	})
}

func TestATaskStartedByATaskBeginsInTheNextUpdate(t *testing.T) {
	r := newRig(t, coro.Options{})
	var chain coro.Func
	chain = does(func(*coro.Co) { r.note("link"); r.Start("link", chain) })
	r.Start("link", chain)
	r.frames(3)
	assert.Equal(t, "link link link", r.trace())
}

func TestDrivenPhasesFireOnlyWhenTheGameSays(t *testing.T) {
	inBothModes(t, func(t *testing.T, r *rig) {
		r.drawnFrames(1)
		r.Start("late", func(co *coro.Co) error {
			co.Yield()
			return forever(func(co *coro.Co) { co.WaitFixedUpdate(); r.note("late") })(co)
		})
		r.Start("fixed", forever(func(co *coro.Co) { co.WaitFixedUpdate(); r.note(co.Delta().String()) }))
		r.Start("end", forever(func(co *coro.Co) { co.WaitEndOfFrame(); r.note("end") }))
		r.frames(3)
		assert.Empty(t, r.trace())
		require.NoError(t, r.FixedUpdate(2*ms))
		require.NoError(t, r.FixedUpdate(3*ms))
		require.NoError(t, r.EndFrame())
		assert.Equal(t, "late 2ms late 3ms end", r.trace())
	})
}

func TestWaitingOnTheWrongCoFailsTheCulprit(t *testing.T) {
	tests := []struct {
		name  string
		start func(r *rig, live, ended *coro.Co) *coro.Task
		want  string
	}{
		{"another task's", func(r *rig, live, _ *coro.Co) *coro.Task {
			return r.Start("culprit", does(func(*coro.Co) { live.Yield() }))
		}, `the Co of task "live" was used outside its body`},
		{"an ended task's, from the goroutine it had", func(r *rig, _, ended *coro.Co) *coro.Task {
			return r.Start("culprit", does(func(*coro.Co) { ended.Checkpoint() }))
		}, `the Co of task "ended" was used after the task ended`},
		{"from a stackless task", func(r *rig, live, _ *coro.Co) *coro.Task {
			return r.StartStep("culprit", func(time.Duration) (bool, error) { return true, live.Call("x", nothing) })
		}, "outside its body"},
		{"from a condition", func(r *rig, _, _ *coro.Co) *coro.Task {
			return r.Start("culprit", does(func(co *coro.Co) {
				first := r.Frame()
				co.WaitUntil(func() bool {
					if r.Frame() > first {
						co.Yield()
					}
					return false
				})
			}))
		}, "outside its body"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			inBothModes(t, func(t *testing.T, r *rig) {
				var live, ended *coro.Co
				victim := r.Start("live", forever(func(co *coro.Co) { live = co; co.Yield() }))
				r.finish(r.Start("ended", does(func(co *coro.Co) { ended = co })))
				culprit := tt.start(r, live, ended)
				r.finish(culprit)
				assert.ErrorContains(t, culprit.Err(), tt.want)
				assert.False(t, victim.Finished())
				assert.Panics(t, live.Yield, "from the game loop")
			})
		})
	}
}
