package transition

import (
	"errors"
	"slices"

	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/seam"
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
	req := &request{kind: data.Change, scene: scene}
	if m.queue.isClosed() {
		return plan, ErrClosed
	}
	if err = m.enterable(scene); err != nil {
		return plan, err
	}
	if req.options, err = m.readOptions(opts); err != nil {
		return plan, err
	}
	leaving, arriving := m.stack.arrange(req, m.catalog.party(scene))
	needs, err := m.partyNeeds(arriving, req.payload)
	if err != nil {
		return plan, err
	}
	if needs.Known = m.precachedBatches(); !m.keep.loaded {
		needs.Patterns = append(needs.Patterns, m.cfg.Keep)
	}
	survey := m.cache.Survey(needs)
	if len(survey.Faults) > 0 {
		return plan, errors.Join(survey.Faults...)
	}

	released := map[*store.Scope]bool{}
	for _, v := range leaving {
		released[*seam.Of(v.Assets)] = true
	}
	m.sweepPrecaches()
	for _, h := range m.allHolds() {
		released[h.scope] = true
	}
	for _, r := range m.cache.Residents() {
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
