package transition

import (
	"slices"

	"github.com/segue/segue/internal/store"
)

// prefetch pre-caches the base scene's Next, one scene at a time, so that each
// is weighed against what those before it really take. A scene that does not
// fit, or does not load, is passed over: the change to it will tell the cause.
type prefetch struct {
	base    string  // the scene whose Next is being worked through
	next    int     // how many of them have had their turn
	holds   []*hold // only the last can be loading
	watch   watchdog
	started uint64 // the frame in which the last began
}

func (m *Manager) dropPrefetches() {
	for _, h := range m.prefetch.holds {
		h.release()
	}
	m.prefetch = prefetch{}
}

func (p *prefetch) dropLast() {
	last := len(p.holds) - 1
	p.holds[last].release()
	p.holds, p.watch = slices.Delete(p.holds, last, last+1), watchdog{}
}

func (p *prefetch) loading() *hold {
	if n := len(p.holds); n > 0 && !p.holds[n-1].loaded {
		return p.holds[n-1]
	}
	return nil
}

// candidates returns the scenes that have not had their turn.
func (m *Manager) candidates() []string {
	base := m.stack.base()
	switch {
	case m.cfg.Prefetch == 0 || base == nil:
		return nil
	case base.Scene.Name != m.prefetch.base:
		return base.Scene.Next
	}
	return base.Scene.Next[m.prefetch.next:]
}

func (m *Manager) prefetchPending() bool {
	return m.prefetch.loading() != nil || len(m.candidates()) > 0
}

// checkPrefetch keeps the prefetches within their bytes, and starts the next.
func (m *Manager) checkPrefetch() {
	for m.cfg.Prefetch > 0 && !m.queue.isClosed() && m.stepPrefetch() {
		continue
	}
}

// stepPrefetch makes one decision, and reports whether it changed anything.
func (m *Manager) stepPrefetch() bool {
	p := &m.prefetch
	var progress store.Progress
	h := p.loading()
	if h != nil {
		progress = h.batch.Progress() // before the totals, which must cover all of it
	}
	switch totals := m.cache.Totals(); {
	case !totals.Settled:
		return false
	case totals.Speculative > m.cfg.Prefetch && len(p.holds) > 0,
		h != nil && (progress.First != nil || m.watchHold(&p.watch, h, progress.Headway) != nil):
		p.dropLast()
		return true
	case h != nil:
		if progress.Resolved {
			h.batch.SetReach(store.All)
		}
		h.loaded = progress.Finished
		return h.loaded
	}
	return m.run == nil && (p.started != m.frame || m.host.Remaining() > 0) && m.startPrefetch()
}

func (m *Manager) startPrefetch() bool {
	p, candidates := &m.prefetch, m.candidates()
	if len(candidates) == 0 {
		return false
	}
	if base := m.stack.base().Scene.Name; base != p.base {
		m.dropPrefetches()
		p.base = base
	}
	p.next, p.started = p.next+1, m.frame
	h := &hold{scene: candidates[0]}
	p.holds, p.watch = append(p.holds, h), watchdog{}
	if m.startHold(h, m.cache.NewSpeculativeScope("prefetch "+h.scene), store.Resolve) != nil {
		p.dropLast()
	}
	return true
}
