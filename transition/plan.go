package transition

import (
	"errors"
	"slices"

	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/scenegraph"
	"github.com/segue/segue/internal/store"
)

// Plan is what a change would do to the assets. Each list is sorted, and has
// maps, environment files and dependencies in it. It is a plain value.
type Plan struct {
	Keep   []string // resident, and staying so
	Unload []string // resident, and would be disposed
	Load   []string // not resident yet

	// KeepBytes and UnloadBytes are sizes in memory, as the loaders give them.
	// LoadBytes is file sizes, since nothing is decoded to find out more.
	KeepBytes, UnloadBytes, LoadBytes int64
}

// Plan works out what [Manager.Change] would keep, unload and load if it started
// now with these options. It decodes nothing and changes nothing, and its error
// lists every file that is missing. Call it on the game loop. It blocks while
// it looks at the files, so it is for tools and tests, not for every frame.
func (m *Manager) Plan(scene string, opts ...Option) (Plan, error) {
	plan, err := m.plan(scene, opts)
	return plan, refusal("Plan", err)
}

func (m *Manager) plan(scene string, opts []Option) (plan Plan, err error) {
	if m.frame.phase() != open {
		return plan, ErrClosed
	}
	req, err := m.queue.admission.newRequest(data.Change, scene, opts)
	if err != nil {
		return plan, err
	}
	live := m.scenes.stack.layout()
	goal := req.goal(m.catalog, live, scene, req.payload, nil)
	needs, err := m.queue.admission.registry.needs(goal.Filter(func(e scenegraph.Entry) bool { return e.Visit == 0 })...)
	if err != nil {
		return plan, err
	}
	if needs.Known = m.precaches.batches(); !m.keep.loaded {
		needs.Patterns = append(needs.Patterns, m.keep.patterns)
	}
	survey := m.assets.cache.Survey(needs)
	if len(survey.Faults) > 0 {
		return plan, errors.Join(survey.Faults...)
	}

	released := map[*store.Scope]bool{}
	leaving, _ := scenegraph.Diff(live, goal)
	for _, i := range leaving {
		released[m.scenes.stack[i].scope] = true
	}
	m.precaches.sweep()
	for _, h := range m.precaches.all() {
		released[h.scope] = true
	}
	for _, r := range m.assets.cache.Residents() {
		_, needed := survey.Sizes[r.Path]
		if needed || slices.ContainsFunc(r.Scopes, func(s *store.Scope) bool { return !released[s] }) {
			plan.Keep, plan.KeepBytes = append(plan.Keep, r.Path), plan.KeepBytes+r.Bytes
		} else {
			plan.Unload, plan.UnloadBytes = append(plan.Unload, r.Path), plan.UnloadBytes+r.Bytes
		}
		delete(survey.Sizes, r.Path)
	}
	for path, size := range survey.Sizes {
		plan.Load, plan.LoadBytes = append(plan.Load, path), plan.LoadBytes+size
	}
	slices.Sort(plan.Load)
	return plan, nil
}
