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

// blocker returns what t cannot finish before: what it awaits or, for a job that
// has not begun, the head of its queue. The caller holds Scheduler.mu.
func (t *Task) blocker() Awaitable {
	switch {
	case t.wait == waitAwait:
		return t.w.awaited
	case t.wait == waitStart && t.group.queue != nil && t.group.tasks.head != t:
		return t.group.tasks.head
	}
	return nil
}

// follow visits the tasks from a on, each the blocker of the one before, and
// returns what finally holds a up.
func (s *Scheduler) follow(a Awaitable, visit func(*Task)) Awaitable {
	s.mu.Lock()
	defer s.mu.Unlock()
	for range s.live.len { // Restart can close a loop that Await has not seen
		t, ok := a.(*Task)
		if !ok || t.co.s != s {
			break
		}
		visit(t)
		next := t.blocker()
		if next == nil {
			break
		}
		a = next
	}
	return a
}

func (s *Scheduler) chainEnd(a Awaitable) Awaitable { return s.follow(a, func(*Task) {}) }

// movedSince reports whether a queue in which a stands in line has moved up in or after a frame.
func (s *Scheduler) movedSince(a Awaitable, frame int64) (moved bool) {
	s.follow(a, func(t *Task) {
		q := t.group.queue
		moved = moved || q != nil && t.wait == waitStart && q.jobs.tasks.head != t && q.movedIn >= max(frame, 1)
	})
	return moved
}
