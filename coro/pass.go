package coro

import (
	"cmp"
	"slices"

	"github.com/segue/segue/internal/corolink"
	"github.com/segue/segue/internal/panics"
)

// readyList holds, in starting order, the tasks that a pass must look at. Those
// that have ended, paused or gone to sleep are dropped as the pass goes by.
type readyList struct {
	tasks []*Task
	// During a pass tasks[:kept] stay and tasks[next:] are still to be visited.
	kept, next int
	sliced     bool  // some task may be waiting in Checkpoint
	favoured   *Task // the one of them that runs even if the budget is spent
}

func bySeq(a, b *Task) int { return cmp.Compare(a.seq, b.seq) }

// enlist has the next pass look at t, unless a queue or the host resumes it.
func (s *Scheduler) enlist(t *Task) {
	if !t.listed && t.free() {
		s.mu.Lock()
		s.enlistLocked(t)
		s.mu.Unlock()
	}
}

func (s *Scheduler) enlistLocked(t *Task) {
	if !t.listed {
		t.listed = true
		s.woken = append(s.woken, t)
	}
}

// takeWoken merges the woken tasks into the ready list.
func (s *Scheduler) takeWoken() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.woken) == 0 {
		return
	}
	slices.SortFunc(s.woken, bySeq)
	old := len(s.ready.tasks) - 1
	tasks := slices.Grow(s.ready.tasks, len(s.woken))[:len(s.ready.tasks)+len(s.woken)]
	for woken := len(s.woken) - 1; woken >= 0; {
		if t := s.woken[woken]; old < 0 || tasks[old].seq < t.seq {
			tasks[old+woken+1] = t
			s.ready.sliced = s.ready.sliced || t.wait == waitCheckpoint
			woken--
		} else {
			tasks[old+woken+1] = tasks[old]
			old--
		}
	}
	clear(s.woken)
	s.ready.tasks, s.woken = tasks, s.woken[:0]
}

// favour gives the guaranteed step to the task that has waited longest in
// Checkpoint. On a tie the later one has it, since the budget serves the earlier.
func (r *readyList) favour() {
	if !r.sliced {
		return
	}
	for _, t := range r.tasks {
		if t.wait == waitCheckpoint && !t.blocked() && (r.favoured == nil || t.w.parkedIn <= r.favoured.w.parkedIn) {
			r.favoured = t
		}
	}
	r.sliced = r.favoured != nil
}

// compact closes the gap that a pass leaves, even one cut short by runtime.Goexit.
func (r *readyList) compact() {
	r.tasks = slices.Delete(r.tasks, r.kept, r.next)
	r.kept, r.next, r.favoured = 0, 0, nil
}

// keep files t, which the pass has visited.
func (r *readyList) keep(t *Task) {
	r.next++
	if t.listed = polled(t.wait) && !t.blocked(); t.listed {
		r.tasks[r.kept] = t
		r.kept++
	}
}

func (s *Scheduler) runTasks() {
	s.inPass = true
	defer func() {
		s.inPass = false
		s.ready.compact()
		s.passOnGoexit()
	}()
	s.stopPostponed()
	s.takeWoken()
	s.ready.favour()
	s.watch.marked = false
	s.sweep()
	s.serveQueues()
	for _, w := range [...]wait{waitFixedUpdate, waitEndOfFrame} {
		if !s.phase(w).driven {
			s.firePhase(w)
		}
	}
	s.tidy()
}

// sweep visits the rest of the ready list. It starts on the caller's goroutine
// and moves to the engine only when it meets a coroutine that is due.
func (s *Scheduler) sweep() {
	r := &s.ready
	for r.next < len(r.tasks) {
		t := r.tasks[r.next]
		switch {
		case t.wait == waitYield && t.w != nil && !t.blocked() && t.span == nil && s.engine.entered:
			// The common case of resume, written out for the reason given at switchInline.
			s.current, t.wait = t, waitNone
			t.w.next()
			s.current = nil
			if t.wait != waitYield {
				s.suspended(t)
			}
		case t.blocked() || !polled(t.wait):
		case t.step != nil:
			s.runSteps()
			continue
		case t.wait != waitYield && !s.admissible(t):
		case s.engine.entered:
			s.resume(t)
		default:
			s.onEngine((*Scheduler).sweepFrom, t)
			return
		}
		r.keep(t)
	}
}

// sweepFrom continues a sweep at t, which is due.
func (s *Scheduler) sweepFrom(t *Task) {
	s.resume(t)
	s.ready.keep(t)
	s.sweep()
}

// admissible reports whether a coroutine on the ready list runs in this pass.
func (s *Scheduler) admissible(t *Task) bool {
	if t.wait == waitCheckpoint {
		return t == s.ready.favoured || s.meter.grant()
	}
	return s.due(t)
}

// runSteps visits stackless tasks until the pass meets another kind, or one of
// them panics. They share one defer, which would otherwise be most of their cost.
func (s *Scheduler) runSteps() {
	r := &s.ready
	defer func() {
		t := s.current
		if t == nil {
			return
		}
		o := outcome{corolink.Exited, errGoexit}
		if p := recover(); p != nil {
			o = outcome{corolink.Panicked, panics.Error(p)}
		}
		s.stepped(t, true, o)
		r.keep(t)
	}()
	for r.next < len(r.tasks) {
		t := r.tasks[r.next]
		if t.step == nil || t.blocked() || !polled(t.wait) {
			return
		}
		if t.span != nil {
			s.watch.resuming(s, t)
		}
		s.current, t.wait = t, waitNone
		done, err := t.step(s.delta)
		if done = done || err != nil || t.stopping; done || t.span != nil {
			s.stepped(t, done, returned(err))
		} else {
			s.current, t.wait = nil, waitYield
		}
		r.keep(t)
	}
}

// stepped deals with a stackless task that has just made its call.
func (s *Scheduler) stepped(t *Task, done bool, o outcome) {
	s.current = nil
	if !done {
		t.wait = waitYield
	}
	if t.span != nil {
		s.watch.resumed(s, t)
	}
	if done {
		s.finish(t, o)
	}
}
