package coro_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/segue/segue/coro"
)

func forEachPacing(t *testing.T, test func(t *testing.T, r *rig, q *coro.Queue)) {
	for name, pacing := range map[string]coro.Pacing{"by budget": coro.ByBudget, "by backlog": coro.ByBacklog} {
		t.Run(name, func(t *testing.T) {
			inBothModes(t, func(t *testing.T, r *rig) { test(t, r, r.NewQueue("queue", pacing)) })
		})
	}
}

func TestJobsRunOneAfterAnother(t *testing.T) {
	forEachPacing(t, func(t *testing.T, r *rig, q *coro.Queue) {
		q.Enqueue("nested", does(func(co *coro.Co) {
			_ = co.Call("child", r.slicer("child", 2, 3*ms))
			co.Wait(3 * tick)
			r.note("parent")
		}))
		failed := q.Enqueue("fails", func(*coro.Co) error { return errBoom })
		q.Enqueue("panics", does(func(*coro.Co) { explode() }))
		last := q.Enqueue("last", r.slicer("last", 2, 3*ms))
		assert.Equal(t, 4, q.Len())
		r.finish(last)
		assert.Equal(t, "child child parent last last", r.trace())
		assert.Equal(t, errBoom, failed.Err())
		assert.Zero(t, q.Len())

		r.frames(1)
		assert.Equal(t, 1, r.finish(q.Enqueue("after a rest", nothing)))
	})
}

func TestAJobCanBeStoppedWaitingOrRunning(t *testing.T) {
	forEachPacing(t, func(t *testing.T, r *rig, q *coro.Queue) {
		running, waiting := q.Enqueue("a", r.ticker("a")), q.Enqueue("b", r.ticker("b"))
		restarted, _ := q.Enqueue("c", r.ticker("c")), q.Enqueue("d", r.ticker("d"))
		r.frames(1)
		waiting.Stop()
		running.Stop()
		assert.Equal(t, 2, q.Len())
		r.frames(1)
		restarted.Restart()
		r.frames(1)
		q.Clear()
		assert.Equal(t, "a -a c -c d -d", r.trace())
		assert.ErrorIs(t, waiting.Err(), coro.ErrStopped)
		assert.ErrorIs(t, restarted.Err(), coro.ErrStopped)
		assert.Equal(t, 1, r.finish(q.Enqueue("after Clear", nothing)))
	})
}

func TestByBacklogPacesByTheNumberOfJobs(t *testing.T) {
	tests := []struct {
		jobs, slicesEach int
		cost             time.Duration
		want             int
	}{
		{1, 5, 0, 1}, {10, 1, 0, 1}, {11, 1, 0, 2}, {11, 5, 0, 2}, {20, 1, 0, 2}, {21, 1, 0, 3},
		{30, 5, 0, 3}, {31, 1, 0, 3}, {100, 1, 0, 70}, {40, 5, 0, 50},
		{100, 1, ms, 4}, {100, 5, ms, 4}, {21, 1, time.Second, 1},
	}
	for _, tt := range tests {
		t.Run(fmt.Sprintf("%d jobs of %d slices costing %v", tt.jobs, tt.slicesEach, tt.cost), func(t *testing.T) {
			r := newRig(t, coro.Options{})
			q := r.NewQueue("queue", coro.ByBacklog)
			for range tt.jobs {
				q.Enqueue("job", r.slicer("x", tt.slicesEach, tt.cost))
			}
			r.frames(1)
			assert.Len(t, r.notes, tt.want)
		})
	}
}

func TestAWaitingJobNeverMakesItsQueueSpin(t *testing.T) {
	forEachPacing(t, func(t *testing.T, r *rig, q *coro.Queue) {
		q.Enqueue("waits", does(func(co *coro.Co) {
			r.note("yield")
			co.Yield()
			co.WaitUntil(func() bool { r.note("ask"); return false })
		}))
		for range 100 {
			q.Enqueue("behind", r.ticker("behind"))
		}
		assert.Equal(t, []string{"yield", "ask", "ask"}, r.perFrame(3))
	})
}

func TestQueuesRunAfterTasksInTheOrderTheyWereMade(t *testing.T) {
	r := newRig(t, coro.Options{})
	first, second := r.NewQueue("first", coro.ByBudget), r.NewQueue("second", coro.Pacing(7))
	second.Enqueue("b", r.slicer("b", 9, ms))
	first.Enqueue("a", r.slicer("a", 9, ms))
	r.Start("task", r.slicer("task", 1, ms))
	r.frames(1)
	assert.Equal(t, "task a a a b", r.trace())
	assert.Contains(t, r.log.String(), "unknown pacing")
}
