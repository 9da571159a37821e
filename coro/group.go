package coro

import (
	"time"

	"github.com/segue/segue/internal/corolink"
)

// Group is a set of tasks that pause and stop together, such as those of one
// scene. Make one with [Scheduler.NewGroup]. The scheduler refers to a group only
// while it has unfinished tasks.
type Group struct {
	s     *Scheduler
	name  string
	queue *Queue // set if this holds the jobs of a queue

	// Written by the game loop, under Scheduler.mu.
	tasks   taskList
	paused  bool
	held    bool // paused by the host
	stopped bool

	draining bool // the host is stopping it in steps; the game loop's own
}

// NewGroup returns an empty group. It is safe from any goroutine.
func (s *Scheduler) NewGroup(name string) *Group { return &Group{s: s, name: name} }

// Start is [Scheduler.Start] for a task of this group, and as safe from any
// goroutine. On a stopped group the task is already finished, with [ErrStopped].
func (g *Group) Start(name string, fn Func) *Task {
	return g.launch(&Task{name: name, kind: corolink.Task, fn: fn})
}

// StartStep is [Scheduler.StartStep] for a task of this group, with the rules of
// [Group.Start].
func (g *Group) StartStep(name string, step func(dt time.Duration) (done bool, err error)) *Task {
	return g.launch(&Task{name: name, kind: corolink.Stackless, step: step})
}

// Pause keeps the group's tasks, and any started later, from running until
// Resume; the time and frames that they wait for stand still. A task that pauses
// its own group runs on to its next wait. Pauses do not nest. Pause is for the
// game loop and for tasks.
func (g *Group) Pause() { g.set(&g.paused, true) }

// Resume undoes Pause. It is for the game loop and for tasks.
func (g *Group) Resume() { g.set(&g.paused, false) }

// Stop stops the group's tasks as [Task.Stop] does, oldest first and even if they
// are paused, and ends the group for good. It is for the game loop and for tasks.
func (g *Group) Stop() {
	g.s.mu.Lock()
	g.stopped = true
	g.s.mu.Unlock()
	g.s.stopAll(&g.tasks)
	g.s.passOnGoexit()
}

// stopSome is documented in corolink.
func (g *Group) stopSome() (done bool) {
	s := g.s
	s.mu.Lock()
	g.stopped, g.draining = true, true
	s.mu.Unlock()
	// No other goroutine can add to the list any more.
	if first := g.tasks.head; first != nil {
		s.onEngine(func(s *Scheduler, t *Task) {
			for {
				t.again = false
				s.stop(t)
				next := t.group.tasks.head
				if next == nil || next == t || s.meter.remaining() <= 0 {
					return
				}
				t = next
			}
		}, first)
	}
	s.passOnGoexit()
	return g.tasks.len == 0
}

// set changes one of the two reasons to be paused.
func (g *Group) set(reason *bool, on bool) {
	s := g.s
	s.mu.Lock()
	defer s.mu.Unlock()
	was := g.paused || g.held
	*reason = on
	paused := g.paused || g.held
	if paused == was {
		return
	}
	for t := range g.tasks.all {
		t.paused = paused
		switch {
		case timed(t.wait) && paused:
			s.timer(t.wait).remove(t.w)
		case timed(t.wait):
			s.timer(t.wait).add(t.w)
		case polled(t.wait) && !paused:
			s.enlistLocked(t)
		}
	}
}

// refusal returns why no task may start in g, or nil.
func (g *Group) refusal() error {
	switch {
	case g.s.closed:
		return errShutdown
	case g.stopped:
		return ErrStopped
	}
	return nil
}
