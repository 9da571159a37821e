package coro

import (
	"errors"
	"fmt"
)

// Await waits until a has finished and returns its error, at once if it already
// has. The failure of a task is not logged if an Await returns it. A wait that
// could never end returns an error instead: for the task itself, for a task that
// awaits this one, or for a later job of the same queue.
func (c *Co) Await(a Awaitable) error {
	c.enter()
	other, isTask := a.(*Task)
	if a == nil || isTask && other == nil {
		return errors.New("coro: Await was given nil")
	}
	if a.Finished() {
		return a.Err()
	}
	heard := false
	if isTask {
		if c.s.chainEnd(other) == Awaitable(c.t) {
			return fmt.Errorf("coro: task %q cannot await %q, which cannot finish before it", c.t.name, other.name)
		}
		other.awaiters.Add(1)
		defer func() {
			if last := other.awaiters.Add(-1) == 0; last || heard {
				other.settleUnheard(heard)
			}
		}()
	}
	c.enter() // Finished may have stopped the task
	c.t.w.awaited = a
	c.suspend(waitAwait)
	w := c.t.w
	err := w.interrupt
	w.awaited, w.interrupt = nil, nil
	if err != nil {
		return err
	}
	heard = true
	return a.Err()
}

// chainEnd follows a to what finally holds it up: from a task to what it awaits,
// and from a job that has not begun to the head of its queue.
func (s *Scheduler) chainEnd(a Awaitable) Awaitable {
	s.mu.Lock()
	defer s.mu.Unlock()
	for range s.live.len { // Restart can close a loop that Await has not seen
		t, ok := a.(*Task)
		switch {
		case !ok || t.co.s != s:
			return a
		case t.wait == waitAwait:
			a = t.w.awaited
		case t.wait == waitStart && t.group.queue != nil && t.group.tasks.head != t:
			a = t.group.tasks.head
		default:
			return a
		}
	}
	return a
}
