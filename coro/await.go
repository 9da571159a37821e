package coro

// blocker returns what t cannot finish before: what it awaits or, for a job that
// has not begun, the head of its queue. The caller holds roster.mu.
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
func (r *roster) follow(a Awaitable, visit func(*Task)) Awaitable {
	r.mu.Lock()
	defer r.mu.Unlock()
	for range r.live.len { // Restart can close a loop that Await has not seen
		t, ok := a.(*Task)
		if !ok || t.co.run.roster != r {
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

func (r *roster) chainEnd(a Awaitable) Awaitable { return r.follow(a, func(*Task) {}) }

// movedSince reports whether a queue in which a stands in line has moved up in or after a frame.
func (r *roster) movedSince(a Awaitable, frame int64) (moved bool) {
	r.follow(a, func(t *Task) {
		q := t.group.queue
		moved = moved || q != nil && t.wait == waitStart && q.jobs.tasks.head != t && q.movedIn >= max(frame, 1)
	})
	return moved
}
