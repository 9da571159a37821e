package transition

import (
	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/scenegraph"
)

// request is a recorded wish. The fields after options are guarded by the
// queue's mutex.
type request struct {
	kind   data.Kind
	scene  string // empty for Reload and Close
	ticket *Ticket
	serial uint64 // orders it among requests and pre-caches
	modal  string // one that it adds, if any
	options

	started  bool  // the game loop has it
	entering bool  // its Enter stage has begun
	failing  bool  // it will not succeed
	stop     error // why it should stop
}

func (r *request) replacesBase() bool { return r.kind == data.Change || r.kind == data.Reload }

// canJoin reports whether a new request joins r. Nothing joins one that is
// bound to fail, or a retry would be lost with it.
func (r *request) canJoin(later *request) bool {
	return r.kind == later.kind && r.scene == later.scene &&
		!r.doomed() && (!r.entering || !later.hasPayload)
}

func (r *request) doomed() bool { return r.stop != nil || r.failing || r.contextError() != nil }

// stopWith answers a waiting request at once, and marks a started one for the loop.
// It reports whether the request is over.
func (r *request) stopWith(why error) (over bool) {
	if r.stop == nil {
		r.stop = why
	}
	if !r.started {
		r.ticket.answer(newError(data.Idle, r.scene, why))
	}
	return !r.started
}

// goal returns the layout that the request makes of the live one. target is the
// scene that enters, if any, followed by those that enter with it.
func (r *request) goal(live scenegraph.Layout, target []*data.Scene, payload any) scenegraph.Layout {
	switch live = live.Without(r.remove...); r.kind {
	case data.Change, data.Reload:
		return live.Change(target, payload)
	case data.Add:
		return live.Add(target, payload)
	case data.Remove:
		return live.Without(r.scene)
	}
	return nil
}
