package transition

import (
	"slices"
	"sync"

	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/store"
)

// Precache loads a scene's assets and map at low priority, with those of the
// scenes that enter with it, and runs no hook. It is outside the queue and
// [Status.Busy], and never delays or fails a transition. Of the options it takes
// WithPayload, for PreloadFunc, and WithContext.
//
// The scene is held until the next Change has pinned its target, or until
// [Manager.DropPrecache]. If that comes before it has loaded, the ticket gets
// [ErrCanceled], unless the change is to this scene and takes the loads over.
//
// Asking for a scene that is held returns its ticket and ignores the options, so
// drop it first to pre-cache it for another payload. It is safe from any goroutine.
func (m *Manager) Precache(scene string, opts ...Option) (ticket *Ticket, err error) {
	var o options
	if err = m.enterable(scene); err == nil {
		o, err = m.readOptions(opts)
	}
	if err == nil {
		ticket, err = m.precaches.add(scene, o, m.serial.Add(1))
	}
	return ticket, refusal("Precache", err)
}

// DropPrecache lets go of a scene that Precache or WithPrecache holds, if one
// does. It is safe from any goroutine.
func (m *Manager) DropPrecache(scene string) {
	m.precaches.dropIf(func(h *hold) bool { return h.scene == scene }, ErrCanceled)
}

// hold is a scene that is loaded, or loading, ahead of need.
type hold struct {
	scene  string
	ticket *Ticket // nil for a prefetch
	options
	serial uint64 // guarded by the mutex of precaches

	// These belong to the game loop.
	scope  *store.Scope
	batch  *store.Batch
	loaded bool
}

// precaches is the list of holds that the game asked for. It is safe from any
// goroutine, but only the game loop starts and releases them.
type precaches struct {
	mu      sync.Mutex
	holds   []*hold // replaced or appended to, never changed
	dropped []*hold
	closed  bool

	watch watchdog // the game loop's
}

func (p *precaches) add(scene string, o options, serial uint64) (*Ticket, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, ErrClosed
	}
	for _, h := range p.holds {
		if h.scene == scene {
			h.serial = max(h.serial, serial)
			return h.ticket, nil
		}
	}
	h := &hold{scene: scene, options: o, serial: serial}
	h.ticket = newTicket(func() { p.drop(h, ErrCanceled) })
	p.holds = append(p.holds, h)
	return h.ticket, nil
}

func (p *precaches) list() []*hold {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.holds
}

func (p *precaches) drop(h *hold, why error) {
	p.dropIf(func(other *hold) bool { return other == h }, why)
}

// dropIf takes holds off the list. With a reason it also answers their tickets.
func (p *precaches) dropIf(match func(*hold) bool, why error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.holds = slices.DeleteFunc(slices.Clone(p.holds), func(h *hold) bool {
		if !match(h) {
			return false
		}
		if why != nil {
			h.ticket.answer(newError(data.Preload, h.scene, why))
		}
		p.dropped = append(p.dropped, h)
		return true
	})
}

func (p *precaches) close() {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.dropIf(func(*hold) bool { return true }, ErrClosed)
}

// sweepPrecaches releases the holds that have been dropped.
func (m *Manager) sweepPrecaches() {
	m.precaches.mu.Lock()
	dropped := m.precaches.dropped
	m.precaches.dropped = nil
	m.precaches.mu.Unlock()
	for _, h := range dropped {
		h.release()
	}
}

func (h *hold) release() {
	if h.scope != nil {
		h.scope.Release()
	}
}

func (m *Manager) startHold(h *hold, scope *store.Scope, reach store.Reach) error {
	h.scope = scope
	needs, err := m.partyNeeds(m.catalog.party(h.scene), h.payload)
	if err == nil {
		needs.Background, needs.Reach = true, reach
		h.batch = scope.Load(needs)
	}
	return err
}

// updatePrecaches spends what is left of the frame on loading ahead.
func (m *Manager) updatePrecaches() {
	m.sweepPrecaches()
	m.checkPrefetch()
	m.checkPrecaches()
	steps := 0
	for ; m.hasRoom(steps) && m.cache.StepBackground(); steps++ {
		m.checkPrefetch()
	}
	if steps > 0 {
		m.checkPrecaches()
	}
}

// checkPrecaches starts the new holds, and answers those that have ended.
func (m *Manager) checkPrecaches() {
	var slowest *hold
	headway := 0
	for _, h := range m.precaches.list() {
		if h.loaded {
			continue
		}
		err := h.expired()
		if err == nil && h.scope == nil && (m.keep.loaded || m.keep.failed) {
			err = m.startHold(h, m.cache.NewScope("precache "+h.scene), store.All)
		}
		var p store.Progress
		if err == nil && h.batch != nil {
			p = h.batch.Progress()
			err = assetFault(p.First)
		}
		switch {
		case err != nil:
			m.failHold(h, err)
		case p.Finished:
			h.loaded = true
			h.ticket.answer(nil)
		case slowest == nil:
			slowest = h
		}
		headway += p.Headway
	}
	if err := m.watchHold(&m.precaches.watch, slowest, headway); err != nil {
		m.failHold(slowest, err)
	}
}

// watchHold times out a hold that hangs. While a transition has the workers, no
// headway is to be expected.
func (m *Manager) watchHold(w *watchdog, h *hold, headway int) error {
	if h == nil || m.run != nil {
		*w = watchdog{}
		return nil
	}
	if w.batch = h.batch; !w.barks(m.clock.now, m.cfg.Timeout, headway) {
		return nil
	}
	err := w.timeout(m.cfg.Timeout)
	*w = watchdog{}
	return err
}

func (m *Manager) failHold(h *hold, cause error) {
	m.logFailure(newError(data.Preload, h.scene, cause), "Precache", h.ticket)
	m.precaches.drop(h, cause)
	m.sweepPrecaches()
}

// allHolds returns the pre-caches and the prefetches.
func (m *Manager) allHolds() []*hold { return slices.Concat(m.precaches.list(), m.prefetch.holds) }

func (m *Manager) precachedBatches() (batches []*store.Batch) {
	for _, h := range m.allHolds() {
		if h.batch != nil {
			batches = append(batches, h.batch)
		}
	}
	return batches
}

func (m *Manager) precaching() bool {
	return m.prefetchPending() || slices.ContainsFunc(m.precaches.list(), func(h *hold) bool { return !h.loaded })
}

// takePrecaches lets go of the holds that a Change has made needless, now that
// it has pinned its target. It reports whether the target was among them.
func (r *run) takePrecaches() (held bool) {
	m := r.m
	if r.req.kind != data.Change {
		return false
	}
	held = slices.ContainsFunc(m.allHolds(), func(h *hold) bool { return h.scene == r.scene })
	m.precaches.dropIf(func(h *hold) bool {
		arrives := r.arrival.visits.find(h.scene) != nil
		if arrives {
			r.adopted = append(r.adopted, h.ticket)
		}
		return arrives
	}, nil)
	m.precaches.dropIf(func(h *hold) bool { return h.serial < r.req.serial }, ErrCanceled)
	m.dropPrefetches()
	m.sweepPrecaches()
	return held
}

func (r *run) answerAdopted(err *Error) {
	for _, ticket := range r.adopted {
		ticket.answer(err)
	}
	r.adopted = nil
}
