package coro

import (
	"cmp"
	"slices"
	"sync"
)

// roster is what other goroutines reach by starting a task.
type roster struct {
	// mu guards these fields, the lists and flags of groups, and the error and
	// context of tasks.
	mu         sync.Mutex
	closed     bool
	seq        uint64
	live       taskList // every unfinished task
	woken      []*Task  // to join the ready list in the next pass
	queues     []*Queue // those that have jobs, oldest first
	queuesMade uint64

	cancelled *taskContext // shared by ended tasks that never asked for theirs
}

func newRoster() *roster {
	r := &roster{live: taskList{chain: liveChain}, cancelled: newTaskContext()}
	r.cancelled.cancel()
	return r
}

// wake has the next pass look at t, unless a queue or the host resumes it.
func (r *roster) wake(t *Task) {
	if !t.listed && t.free() {
		r.mu.Lock()
		r.wakeLocked(t)
		r.mu.Unlock()
	}
}

func (r *roster) wakeLocked(t *Task) {
	if !t.listed {
		t.listed = true
		r.woken = append(r.woken, t)
	}
}

// addLocked begins a run of t.
func (r *roster) addLocked(t *Task) {
	r.seq++
	if t.seq == 0 {
		t.seq = r.seq
	}
	r.live.push(t)
	t.group.tasks.push(t)
	switch q := t.group.queue; {
	case q != nil && !q.listed:
		at, _ := slices.BinarySearchFunc(r.queues, q, func(a, b *Queue) int { return cmp.Compare(a.seq, b.seq) })
		r.queues, q.listed = slices.Insert(r.queues, at, q), true
	case t.free():
		r.wakeLocked(t)
	}
}

// appendBusyQueues appends the queues that have jobs, and forgets the others.
func (r *roster) appendBusyQueues(to []*Queue) []*Queue {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.queues = slices.DeleteFunc(r.queues, func(q *Queue) bool {
		q.listed = q.jobs.tasks.len > 0
		return !q.listed
	})
	return append(to, r.queues...)
}

// close refuses all later starts.
func (r *roster) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed, r.woken, r.queues = true, nil, nil
}

// stopReason is the error of a task that is stopped now.
func (r *roster) stopReason() error {
	if r.closed {
		return errShutdown
	}
	return ErrStopped
}

func (r *roster) cancelContext(t *Task) {
	r.mu.Lock()
	ctx := t.ctx
	if ctx == nil {
		t.ctx = r.cancelled
	}
	r.mu.Unlock()
	if ctx != nil {
		ctx.cancel()
	}
}
