package coro_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/segue/segue/coro"
)

// Tasks and jobs await whom they are told to, and plain maps say which of those
// waits would close a circle.
func TestAwaitRefusesExactlyTheCircles(t *testing.T) {
	const n, jobs = 12, 3
	for seed := range uint64(60) {
		r, random := newRig(t, coro.Options{}), rand.New(rand.NewPCG(seed, 2))
		tasks, orders, awaits := make([]*coro.Task, n), map[int]int{}, map[int]int{}
		queue, line := r.NewQueue("queue", coro.ByBudget), []int{0, 1, 2}
		leadsTo := func(from, to int) bool {
			line = slices.DeleteFunc(line, func(job int) bool { return tasks[job].Finished() })
			for left, ok := n, true; ok && left > 0 && !tasks[from].Finished(); from, ok = awaits[from] {
				left-- // a Restart can close a circle unseen
				if from < jobs {
					from = line[0]
				}
				if from == to {
					return true
				}
			}
			return false
		}
		expected, refused := 0, 0
		for i := range tasks {
			start := r.Start
			if i < jobs {
				start = queue.Enqueue
			}
			tasks[i] = start("link", func(co *coro.Co) error {
				defer delete(awaits, i)
				for {
					co.WaitUntil(func() bool { _, told := orders[i]; return told })
					other := orders[i]
					if delete(orders, i); other == i {
						return nil
					}
					if leadsTo(other, i) {
						expected++
					} else {
						awaits[i] = other
					}
					if err := co.Await(tasks[other]); err != nil && !errors.Is(err, coro.ErrStopped) {
						refused++
					}
					delete(awaits, i)
				}
			})
		}
		for frame := range 400 {
			switch i := random.IntN(n); {
			case tasks[i].Finished():
				tasks[i].Restart()
				if i < jobs {
					line = append(slices.DeleteFunc(line, func(job int) bool { return job == i }), i)
				}
			case random.IntN(8) == 0:
				tasks[i].Stop()
			default:
				orders[i] = random.IntN(n)
			}
			r.frames(1)
			require.Equal(t, expected, refused, "seed %d, frame %d", seed, frame)
		}
		assert.Positive(t, refused)
	}
}

func TestACircleIsSeenAfterAJobHasLeftTheLine(t *testing.T) {
	r := newRig(t, coro.Options{})
	q := r.NewQueue("queue", coro.ByBudget)
	q.Enqueue("head", sleeper)
	second := q.Enqueue("second", nothing)
	var outer *coro.Task
	inner := r.Start("inner", func(co *coro.Co) error { _ = co.Await(second); return co.Await(outer) })
	outer = r.Start("outer", func(co *coro.Co) error { return co.Await(inner) })
	r.NewQueue("other", coro.ByBudget).Enqueue("walks the chain", func(co *coro.Co) error { return co.Await(outer) })
	r.frames(1)
	second.Stop()
	r.finish(inner)
	assert.ErrorContains(t, inner.Err(), "cannot finish before it")
}
