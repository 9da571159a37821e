package coro

import (
	"slices"
	"sync/atomic"
	"time"

	"github.com/segue/segue/internal/corolink"
)

// watch tells observers what the scheduler does. Unobserved, a task has no span,
// and every report is one comparison with nil.
type watch struct {
	wanted atomic.Pointer[[]*observer] // as Observe and cancel left it; nil if empty
	edited atomic.Bool                 // since the last sync, even if only there and back
	inside atomic.Pointer[span]        // the task or call that is running, for parents

	// Written under Scheduler.mu.
	synced      *[]*observer // the value of wanted that observers follows
	observers   []*observer
	unannounced []*span

	// The game loop's own.
	frame  corolink.Frame
	mark   time.Duration // the end of the last resume
	marked bool          // nothing has happened since, so the next starts there
}

type observer struct {
	corolink.Observer
	since     uint64 // the last sequence number before it attached
	cancelled atomic.Bool
}

func (w *watch) attach(s *Scheduler, o corolink.Observer) (cancel func()) {
	ob := &observer{Observer: o}
	edit := func(change func([]*observer) []*observer) {
		s.mu.Lock()
		defer s.mu.Unlock()
		w.edited.Store(true)
		var list []*observer
		if old := w.wanted.Load(); old != nil {
			list = slices.Clone(*old)
		}
		if list = change(list); len(list) == 0 {
			w.wanted.Store(nil)
		} else {
			w.wanted.Store(&list)
		}
	}
	edit(func(list []*observer) []*observer {
		ob.since = s.seq
		return append(list, ob)
	})
	return func() {
		ob.cancelled.Store(true)
		edit(func(list []*observer) []*observer {
			return slices.DeleteFunc(list, func(other *observer) bool { return other == ob })
		})
	}
}

// sync, between frames, lets go of the observers that have cancelled and shows
// the new ones what is alive.
func (w *watch) sync(s *Scheduler) {
	if !w.edited.Load() {
		if w.synced != nil {
			w.announce(s)
		}
		return
	}
	w.announce(s)
	now := s.meter.now()
	s.mu.Lock()
	old := w.observers
	w.edited.Store(false)
	w.synced, w.observers, w.unannounced = w.wanted.Load(), nil, nil
	if w.synced != nil {
		w.observers = *w.synced
	}
	w.inside.Store(nil)
	var alive []*span
	for t := range s.live.all {
		alive = w.respan(s, t, now, alive)
	}
	s.mu.Unlock()

	for _, sp := range alive {
		sp.records = slices.DeleteFunc(sp.records, func(r record) bool { return r.observer.cancelled.Load() })
		for _, o := range w.observers {
			if !sp.announced || !slices.Contains(old, o) {
				sp.announceTo(o)
			}
		}
		sp.announced = true
	}
}

// respan gives t and its nested calls spans, which it appends to alive, or takes
// them away if nobody observes. The caller holds Scheduler.mu.
func (w *watch) respan(s *Scheduler, t *Task, now time.Duration, alive []*span) []*span {
	var calls []call
	if t.w != nil {
		calls = t.w.calls
	}
	if w.synced == nil {
		t.span = nil
		for i := range calls {
			calls[i].span = nil
		}
		return alive
	}
	found := corolink.Start{At: now, Frame: s.Frame(), Existing: true}
	if t.span == nil {
		t.span = &span{start: found}
		t.span.describe(t, t.seq)
	}
	alive = append(alive, t.span)
	for i := range calls {
		if calls[i].span == nil {
			s.seq++
			calls[i].span = &span{start: found}
			calls[i].span.describeCall(t, i, s.seq)
		}
		alive = append(alive, calls[i].span)
	}
	return alive
}

// newSpan notes, on the goroutine that starts something, what is only known there.
// It returns nil if nobody observes.
func (w *watch) newSpan() *span {
	wanted := w.wanted.Load()
	if wanted == nil {
		return nil
	}
	depth := 0
	for _, o := range *wanted {
		depth = max(depth, o.StackDepth())
	}
	stack, inTask := creationStack(depth)
	sp := &span{start: corolink.Start{Stack: stack}}
	if parent := w.inside.Load(); inTask && parent != nil {
		sp.start.Parent, sp.start.ParentName = parent.start.Seq, parent.start.Name
	}
	return sp
}

// admitted gives t its span for a new run. The caller holds Scheduler.mu.
func (w *watch) admitted(s *Scheduler, t *Task, sp *span) {
	if w.wanted.Load() == nil {
		return
	}
	if sp == nil { // an observer attached a moment ago
		sp = new(span)
	}
	sp.start.At, sp.start.Frame = s.meter.now(), s.Frame()
	sp.describe(t, s.seq)
	t.span = sp
	w.unannounced = append(w.unannounced, sp)
}

// announce reports the starts that were made since it last ran.
func (w *watch) announce(s *Scheduler) {
	s.mu.Lock()
	spans := w.unannounced
	w.unannounced = nil
	s.mu.Unlock()
	for _, sp := range spans {
		sp.announced = true
		for _, o := range w.observers {
			sp.announceTo(o)
		}
	}
}

func (w *watch) frameBegan(s *Scheduler) {
	if w.synced == nil {
		return
	}
	m := &s.meter
	w.frame = corolink.Frame{Number: s.Frame(), Delta: s.unscaled, Began: m.since, Metered: m.used, Budget: m.budget}
	for _, o := range w.observers {
		if !o.cancelled.Load() {
			o.FrameBegan(w.frame)
		}
	}
}

func (w *watch) frameEnded(s *Scheduler, now time.Duration) {
	if w.synced == nil {
		return
	}
	w.announce(s)
	w.frame.Ended, w.frame.Metered = now, s.meter.used
	for _, o := range w.observers {
		if !o.cancelled.Load() {
			o.FrameEnded(w.frame)
		}
	}
}
