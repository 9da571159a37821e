package transition

import (
	"context"
	"errors"
	"log/slog"
	"slices"

	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/seam"
	"github.com/segue/segue/internal/stages"
)

// recovery is how far a failed request has got on its way back.
type recovery struct {
	begun    bool
	restored bool // the previous scenes have had their try
	fellBack bool // so has Config.Fallback
	left     bool // a change ran its recovery to the end
}

// interruption returns why the request must stop now, or nil. A cancel waits
// for OnExit and leaves recovery alone; Close waits only for OnExit.
func (r *run) interruption() error {
	// A call can also end between updates, at the end of a frame. Its result counts.
	if r.call != nil && (r.call.shielded || r.call.task.Finished()) {
		return nil
	}
	err := r.m.queue.stopped(r.req)
	if decided := r.committed || r.stage == data.Recover || r.stage == data.FadeOut; decided && !errors.Is(err, ErrClosed) {
		return nil
	}
	return err
}

// report logs a failure and puts it on the ticket, without changing course.
func (r *run) report(cause error) {
	err := newError(r.stage, r.scene, cause)
	r.m.logFailure(err, r.req.kind.String(), r.req.ticket)
	if failed := seam.Of(r.m).Failed; failed != nil {
		failed(r.stage)
	}
	if r.err != nil {
		first := *r.err
		first.Err = errors.Join(first.Err, err)
		err = &first
	}
	r.err = err
}

func (m *Manager) logFailure(err *Error, kind string, ticket *Ticket) {
	level, message := slog.LevelError, "segue: request failed"
	if errors.Is(err, ErrCanceled) || errors.Is(err, ErrClosed) {
		level, message = slog.LevelInfo, "segue: request called off"
	}
	m.cfg.Logger.Log(context.Background(), level, message, "kind", kind, "id", ticket.id, "err", err)
}

// fail is the one way out for an error, a panic, a timeout and a cancel.
func (r *run) fail(cause error) {
	m := r.m
	r.progress.frozen = true
	m.queue.mark(func() { r.req.failing = true })
	r.report(cause)
	if r.data.Cause == nil {
		r.data.Cause = r.err
	}
	// Should the game's code leave by runtime.Goexit from here on, the failure stands.
	r.ops, r.watch = []op{func() (bool, error) { return false, cause }}, watchdog{}
	r.stopCall()
	r.answerAdopted(r.err)
	if r.arrival != nil {
		r.arrival.abandon()
	}
	m.cache.WriteOff()

	switch {
	case r.stage == data.FadeOut: // only Close gets here
		r.move(stages.Next)
	case r.stage == data.Recover && !m.queue.isClosed():
		r.ops = r.recover()
	case m.queue.claimSuccessor():
		m.legacy = &r.legacy
		r.move(stages.Yield)
	case r.stage == data.FadeIn && slices.Equal(m.stack, r.previous) && !r.needsFallback():
		r.recovery.left = r.req.replacesBase()
		r.releaseSpent()
		r.settle()
		r.move(stages.Lift)
	default:
		r.move(stages.Fail)
	}
}

func (r *run) needsFallback() bool {
	return r.req.replacesBase() && r.m.cfg.Fallback != "" && !r.recovery.fellBack && r.m.stack.stranded()
}

// recover returns the ops of one attempt: exit whatever does not belong, then
// bring scenes in. If the attempt fails, fail asks for the next.
func (r *run) recover() []op {
	strangers := r.m.stack.filter(func(v *visit) bool { return !slices.Contains(r.previous, v) })
	if base := r.previous.base(); r.recovery.begun && base != nil && base.live {
		strangers = nil // the base never left, so keep what did come back above it
	}
	r.recovery.begun = true
	return append(r.exitAll(strangers, true), do(r.bringBack))
}

// bringBack appends the ops that enter the previous scenes afresh or, failing
// that, the fallback; or else those that end the recovery.
func (r *run) bringBack() {
	m := r.m
	var visits stack
	if !r.recovery.restored {
		r.recovery.restored = true
		for _, old := range r.previous {
			if !old.live {
				visits = append(visits, m.newVisit(old.Scene, old.Payload, old.order))
			}
		}
	}
	if len(visits) == 0 && r.needsFallback() {
		r.recovery.fellBack = true
		leaving, arriving := m.stack.arrange(&request{kind: data.Change}, m.catalog.party(m.cfg.Fallback))
		r.ops = append(r.ops, r.exitAll(leaving, true)...)
		visits = m.newVisits(arriving, nil, true)
	}
	release := []op{do(r.releaseSpent), func() (bool, error) { return drained(m.drain()), nil }}
	if len(visits) == 0 {
		r.ops = slices.Concat(r.ops, release, []op{do(func() {
			r.recovery.left = r.req.replacesBase()
			r.settle()
		})})
		return
	}
	a := &arrival{run: r, visits: visits}
	r.arrival = a
	r.ops = slices.Concat(r.ops, []op{a.pin, a.resolve}, release, a.loadMap(), a.enter(), []op{do(r.bringBack)})
}
