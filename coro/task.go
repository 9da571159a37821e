package coro

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/segue/segue/internal/corolink"
)

// Task is a started coroutine, stackless task or queue job. It is an [Awaitable].
type Task struct {
	// A pass reads these for every task, so they share a cache line.
	wait     wait
	paused   bool
	driven   bool // the host resumes it
	stopping bool // it is to unwind, or is unwinding
	again    bool // and then to start over
	listed   bool // in Scheduler.ready or Scheduler.woken
	inPhase  [2]bool
	w        *worker // from its first step to its end
	step     func(time.Duration) (bool, error)
	span     *span // nil unless observed
	group    *Group
	co       Co

	seq      uint64 // its place in the running order
	name     string
	fn       Func
	links    [2]links
	ctx      *taskContext
	err      error
	finished atomic.Bool
	awaiters atomic.Int32
	aborted  bool // it is stopping because what it waited on panicked
	unheard  bool // it has failed, and those who await it have yet to see that
	kind     corolink.Kind
}

type taskContext struct {
	context.Context
	cancel context.CancelFunc
}

func newTaskContext() *taskContext {
	ctx, cancel := context.WithCancel(context.Background())
	return &taskContext{ctx, cancel}
}

// Name returns the name that the task was started with. It is safe from any goroutine.
func (t *Task) Name() string { return t.name }

// Finished reports whether the task has ended, defers included. It is safe from
// any goroutine.
func (t *Task) Finished() bool { return t.finished.Load() }

// Err returns nil until the task has finished, and then what it returned, its
// panic with the stack, or [ErrStopped]. It is safe from any goroutine.
func (t *Task) Err() error {
	s := t.co.s
	s.mu.Lock()
	defer s.mu.Unlock()
	return t.err
}

// Stop ends the task with [ErrStopped], unless it has finished. Its context is
// cancelled, and its body unwinds, running its defers, before Stop returns. The
// exception is a task whose own code led to the call: that one runs on to its
// next wait and unwinds there. Stop is for the game loop and for tasks.
func (t *Task) Stop() {
	t.again = false
	t.co.s.stop(t)
	t.co.s.passOnGoexit()
}

// Restart runs the task again from the top, in its old place in the order; a job
// goes to the back of its queue. An unfinished task first unwinds as for
// [Task.Stop], but does not count as finished, so those who await it wait on.
// A task of a stopped group or a closed scheduler stays as it is. Restart is for
// the game loop and for tasks.
func (t *Task) Restart() {
	s := t.co.s
	switch {
	case t.group.refusal() != nil || t.fn == nil && t.step == nil:
	case t.Finished():
		t.settleUnheard(false)
		s.admit(t)
	default:
		t.again = true
		s.stop(t)
		s.passOnGoexit()
	}
}

// free reports whether t is resumed from the ready list.
func (t *Task) free() bool { return !t.driven && t.kind != corolink.Job }

// blocked reports whether t must not run, even if its wait is over.
func (t *Task) blocked() bool { return t.paused || t.group.draining }

// active reports whether t's code is on the stack, though perhaps not on top.
func (t *Task) active() bool { return t.wait == waitNone && !t.Finished() }

func (g *Group) launch(t *Task) *Task {
	s := g.s
	t.group, t.co = g, Co{t, s}
	if t.fn == nil && t.step == nil {
		t.err = errNilFunc
		t.finished.Store(true)
		s.logFailure(t, t.err)
		return t
	}
	s.admit(t)
	return t
}

// admit begins a run of t, which is new or finished.
func (s *Scheduler) admit(t *Task) {
	sp := s.watch.newSpan()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.admitLocked(t, sp)
}

func (s *Scheduler) admitLocked(t *Task, sp *span) {
	g := t.group
	if t.err = g.refusal(); t.err != nil {
		t.finished.Store(true)
		return
	}
	s.seq++
	if t.seq == 0 {
		t.seq = s.seq
	}
	t.wait, t.paused, t.ctx = waitStart, g.paused || g.held, nil
	t.finished.Store(false)
	s.live.push(t)
	g.tasks.push(t)
	s.watch.admitted(s, t, sp)
	switch {
	case g.queue != nil:
		g.queue.activate()
	case t.free():
		s.enlistLocked(t)
	}
}

func (s *Scheduler) stop(t *Task) {
	if t.Finished() {
		return
	}
	t.stopping = true
	s.cancelContext(t)
	switch {
	case t.active():
	case t.w == nil:
		s.finish(t, outcome{})
	case s.onRightThread(t):
		s.watch.marked = false
		s.onEngine((*Scheduler).resume, t)
	default:
		s.postponed = append(s.postponed, t)
	}
}

// stopAll stops the tasks that are on l now, in order, with one hand-over.
func (s *Scheduler) stopAll(l *taskList) {
	s.mu.Lock()
	tasks := slices.Collect(l.all)
	s.mu.Unlock()
	stopEach := func(s *Scheduler, _ *Task) {
		for _, t := range tasks {
			t.again = false
			s.stop(t)
		}
	}
	if slices.ContainsFunc(tasks, func(t *Task) bool { return t.w != nil }) {
		s.onEngine(stopEach, nil)
	} else {
		stopEach(s, nil)
	}
}

func (s *Scheduler) cancelContext(t *Task) {
	s.mu.Lock()
	ctx := t.ctx
	if ctx == nil {
		t.ctx = s.cancelled
	}
	s.mu.Unlock()
	if ctx != nil {
		ctx.cancel()
	}
}

// outcome is how a task's code ended.
type outcome struct {
	cause corolink.Cause
	err   error
}

func returned(err error) outcome {
	if err != nil {
		return outcome{corolink.Failed, err}
	}
	return outcome{}
}

// stopped folds a stop into o. A real failure on the way out is kept.
func (s *Scheduler) stopped(t *Task, o outcome) outcome {
	reason := ErrStopped
	if s.closed {
		reason = errShutdown
	}
	switch {
	case o.err != nil && !onlyStops(o.err, true):
		return outcome{o.cause, errors.Join(reason, o.err)}
	case t.again:
		return outcome{corolink.Restarted, reason}
	}
	return outcome{corolink.Stopped, reason}
}

// finish ends the run of t, whose code has returned or never began.
func (s *Scheduler) finish(t *Task, o outcome) {
	// Passing on the ErrStopped of something it awaited is no failure of its own.
	failed := o.cause == corolink.Panicked || o.cause == corolink.Failed && !onlyStops(o.err, false)
	if t.stopping && !t.aborted {
		o = s.stopped(t, o)
		failed = o.cause == corolink.Panicked || o.cause == corolink.Failed
	}
	again := t.again
	t.wait, t.stopping, t.again, t.aborted = waitNone, false, false, false
	s.watch.ended(s, t, o)
	var sp *span
	if again {
		sp = s.watch.newSpan()
	}

	s.cancelContext(t)

	failed = failed && !t.driven
	s.mu.Lock()
	awaited := !again && t.awaiters.Load() > 0
	t.unheard = failed && awaited
	s.live.remove(t)
	t.group.tasks.remove(t)
	if q := t.group.queue; q != nil {
		q.movedIn = s.Frame()
	}
	if again {
		s.admitLocked(t, sp)
	} else {
		t.err = o.err
		t.finished.Store(true)
	}
	s.mu.Unlock()
	if failed && !awaited {
		s.logFailure(t, o.err)
	}
}

// settleUnheard deals with a failure that was left to those who await t. Unless
// one of them has heard it, it is logged after all.
func (t *Task) settleUnheard(heard bool) {
	s := t.co.s
	s.mu.Lock()
	lost, err := t.unheard && !heard, t.err
	t.unheard = false
	s.mu.Unlock()
	if lost {
		s.logFailure(t, err)
	}
}

func (s *Scheduler) logFailure(t *Task, err error) {
	if t.group.name == "" {
		s.log().Error("coro: task failed", "task", t.name, "err", err)
		return
	}
	s.log().Error("coro: task failed", "task", t.name, "group", t.group.name, "err", err)
}
