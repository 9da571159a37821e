package coro

import (
	"time"

	"github.com/segue/segue/internal/corolink"
)

// span is one observed run of a task, or one observed nested call.
type span struct {
	records   []record
	announced bool
	began     time.Duration // of a task: the start of its current resume
	// busy is a task's running time so far. For a call it is the owner's at the start.
	busy  time.Duration
	owner *span // of a call: its task's
	start corolink.Start
}

type record struct {
	observer *observer
	corolink.Record
}

func (sp *span) describe(t *Task, seq uint64) {
	sp.start.Seq, sp.start.Kind, sp.start.Name, sp.start.Group = seq, t.kind, t.name, t.group.name
}

// describeCall makes sp the span of t.w.calls[i].
func (sp *span) describeCall(t *Task, i int, seq uint64) {
	parent := t.span
	if i > 0 {
		parent = t.w.calls[i-1].span
	}
	sp.describe(t, seq)
	sp.owner, sp.busy = t.span, t.span.busy
	sp.start.Kind, sp.start.Name, sp.start.Depth = corolink.Call, t.w.calls[i].name, i+1
	sp.start.Parent, sp.start.ParentName = parent.start.Seq, parent.start.Name
}

func (sp *span) announceTo(o *observer) {
	if o.cancelled.Load() {
		return
	}
	start := sp.start
	start.Existing = start.Existing || start.Seq <= o.since
	start.Owner = sp.owner.recordOf(o)
	start.Stack = start.Stack[:min(len(start.Stack), max(o.StackDepth(), 0))]
	if r := o.Started(start); r != nil {
		sp.records = append(sp.records, record{o, r})
	}
}

// recordOf returns the record that o keeps of sp, which may be nil.
func (sp *span) recordOf(o *observer) corolink.Record {
	if sp != nil {
		for _, r := range sp.records {
			if r.observer == o {
				return r.Record
			}
		}
	}
	return nil
}

func (sp *span) end(e corolink.End) {
	for _, r := range sp.records {
		if !r.observer.cancelled.Load() {
			r.Ended(e)
		}
	}
}

// innermost returns the span of the deepest nested call of t, or else its own.
func (t *Task) innermost() *span {
	if t.w != nil && len(t.w.calls) > 0 {
		return t.w.calls[len(t.w.calls)-1].span
	}
	return t.span
}

// resuming comes right before the code of t runs.
func (w *watch) resuming(s *Scheduler, t *Task) {
	sp := t.span
	if !sp.announced {
		w.announce(s)
		w.marked = false
	}
	if !w.marked {
		w.mark = s.meter.now()
	}
	sp.began, w.marked = w.mark, false
	w.inside.Store(t.innermost())
}

// resumed comes right after it, with Scheduler.current restored.
func (w *watch) resumed(s *Scheduler, t *Task) {
	sp, now := t.span, s.meter.now()
	w.mark, w.marked = now, s.current == nil
	if s.current != nil {
		w.inside.Store(s.current.innermost())
	}
	r := corolink.Resume{Frame: s.Frame(), At: sp.began, Duration: now - sp.began, Wait: t.wait}
	sp.busy += r.Duration
	if timed(t.wait) {
		r.Amount = t.w.deadline
	} else if t.wait == waitAwait {
		r.On = t.w.awaited
	}
	for _, rec := range sp.records {
		if !rec.observer.cancelled.Load() {
			rec.Resumed(r)
		}
	}
}

func (w *watch) ended(s *Scheduler, t *Task, o outcome) {
	sp := t.span
	if sp == nil {
		return
	}
	if !sp.announced {
		w.announce(s)
	}
	t.span, w.marked = nil, false
	sp.end(corolink.End{Frame: s.Frame(), At: s.meter.now(), Busy: sp.busy, Cause: o.cause, Err: o.err})
}

// called reports the newest nested call of t.
func (w *watch) called(s *Scheduler, t *Task) {
	if t.span == nil {
		return
	}
	sp := w.newSpan()
	if sp == nil { // the observers have cancelled, which the next frame will notice
		sp = new(span)
	}
	i, now := len(t.w.calls)-1, s.meter.now()
	s.mu.Lock()
	s.seq++
	sp.describeCall(t, i, s.seq)
	w.unannounced = append(w.unannounced, sp)
	s.mu.Unlock()
	sp.start.At, sp.start.Frame = now, s.Frame()
	sp.busy += now - t.span.began
	t.w.calls[i].span = sp
	w.inside.Store(sp)
	w.announce(s)
}

// callEnded reports the end of the newest nested call of t.
func (w *watch) callEnded(s *Scheduler, t *Task, o outcome) {
	calls := t.w.calls
	sp := calls[len(calls)-1].span
	if sp == nil {
		return
	}
	parent := t.span
	if len(calls) > 1 {
		parent = calls[len(calls)-2].span
	}
	w.inside.Store(parent)
	now := s.meter.now()
	busy := t.span.busy + now - t.span.began - sp.busy
	sp.end(corolink.End{Frame: s.Frame(), At: now, Busy: busy, Cause: o.cause, Err: o.err})
}
