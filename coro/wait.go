package coro

import (
	"github.com/segue/segue/internal/corolink"
	"github.com/segue/segue/internal/panics"
)

// wait says why a task is suspended, and so where the scheduler keeps it.
type wait = corolink.Wait

const (
	waitNone = corolink.WaitNone
	// On the ready list, and looked at in every pass.
	waitStart      = corolink.WaitStart
	waitYield      = corolink.WaitYield
	waitCheckpoint = corolink.WaitCheckpoint
	waitUntil      = corolink.WaitUntil
	waitAwait      = corolink.WaitAwait
	waitGo         = corolink.WaitGo
	// In a timer heap, at no cost per frame.
	waitFrames   = corolink.WaitFrames
	waitTime     = corolink.WaitTime
	waitRealtime = corolink.WaitRealtime
	// On the list of a phase.
	waitFixedUpdate = corolink.WaitFixedUpdate
	waitEndOfFrame  = corolink.WaitEndOfFrame
)

func polled(w wait) bool { return waitStart <= w && w <= waitGo }
func timed(w wait) bool  { return waitFrames <= w && w <= waitRealtime }

// park files a coroutine that has just suspended under what it waits for.
func (s *Scheduler) park(t *Task) {
	t.w.parkedIn = s.frame.Load()
	switch {
	case timed(t.wait):
		if !t.paused {
			s.timer(t.wait).add(t.w)
		}
	case polled(t.wait):
		s.ready.sliced = s.ready.sliced || t.wait == waitCheckpoint
		s.enlist(t)
	default:
		s.joinPhase(t)
	}
}

// due reports whether the wait of t is over, whatever the budget says.
func (s *Scheduler) due(t *Task) bool {
	switch t.wait {
	case waitStart:
		return true
	case waitYield, waitCheckpoint:
		return t.w.parkedIn < s.frame.Load()
	case waitUntil, waitAwait, waitGo:
		return t.w.interrupt != nil || s.poll(t)
	}
	return false
}

// poll asks what t waits on. That is the game's code, so it may do anything:
// its panic ends t, as it would have in the body.
func (s *Scheduler) poll(t *Task) (over bool) {
	w, waiting, answered := t.w, t.wait, false
	s.watch.marked = false
	defer func() {
		if answered {
			return
		}
		o := outcome{corolink.Exited, errGoexit}
		if r := recover(); r != nil {
			o = outcome{corolink.Panicked, panics.Error(r)}
		}
		if t.w == w {
			w.outcome, t.aborted = o, true
			s.stop(t)
		}
	}()
	if waiting == waitUntil {
		over = w.until()
	} else {
		over = w.awaited.Finished()
	}
	answered = true
	return over && t.wait == waiting && !t.paused
}
