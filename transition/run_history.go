package transition

import (
	"slices"

	"github.com/segue/segue/data"
)

// historyAfter returns the history as the request leaves it, if it commits.
func (r *run) historyAfter() history {
	if r.history != nil {
		return *r.history
	}
	h := r.past.get()
	r.history = &h // first, since OnBookmark may leave by runtime.Goexit
	switch req := r.req; {
	case req.clearHistory:
		h = nil
	case req.restore != nil:
		h = req.restore.history.declaredIn(r.catalog).newest(r.past.limit)
	case req.back:
		h = slices.Clone(h[:len(h)-1])
	case req.kind == data.Change && !req.skipHistory && r.past.limit > 0 && r.previous.base() != nil:
		remembered := r.previous.filter(func(v *visit) bool { return !v.isModal() && v.region == nil })
		m := memory{r.bookmarks.layout(remembered, func(scene string, err error) { r.report(&blame{scene: scene, error: err}) }), req.firing.key()}
		for i, e := range m.layout { // so as not to keep the visit, with its handler and its map
			scene := *e.Scene
			m.layout[i].Scene = &scene
		}
		h = append(slices.Clip(h), m).newest(r.past.limit)
	}
	return h
}

// toSave returns the visits and the history that a save holds while the request
// runs: its goal from Enter on, and before that the scenes that it falls back on.
func (r *run) toSave() (stack, history) {
	switch {
	case r.committed || r.stage == data.FadeOut || r.recovery.fellBack && r.scenes.stack.base() != nil:
		return r.scenes.stack, r.past.get()
	case r.stage == data.Enter && !r.recovery.unwinding:
		return r.diff.goal, r.historyAfter()
	}
	return r.previous, r.past.get()
}
