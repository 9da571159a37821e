package transition

import (
	"slices"

	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/store"
)

// precaches loads scenes ahead of need, outside the queue: those that the game
// asked for, and those that Config.Prefetch guesses. Apart from holds, it
// belongs to the game loop.
type precaches struct {
	holdLoader
	holds    holds
	prefetch prefetch
	keep     *keep
	news     *notifier

	loading []*hold // oldest first
	watch   watchdog
}

func newPrecaches(loader holdLoader, prefetchBytes int64, k *keep, news *notifier) *precaches {
	return &precaches{
		holdLoader: loader, holds: holds{byScene: map[string]*hold{}},
		prefetch: prefetch{holdLoader: loader, limit: prefetchBytes}, keep: k, news: news,
	}
}

// sweep takes in the new holds, and releases those that have been dropped.
func (p *precaches) sweep() {
	asked, dropped := p.holds.takeNews()
	p.loading = append(p.loading, asked...)
	for _, h := range dropped {
		h.released = true
		h.release()
	}
}

// update spends what is left of the frame on loading ahead. base is the base
// scene, if any, and busy says that a request is running.
func (p *precaches) update(base *data.Scene, busy bool) {
	p.sweep()
	p.prefetch.update(base, busy)
	p.check(busy)
	steps := 0
	for ; p.frame.hasRoom(steps) && p.cache.StepBackground(); steps++ {
		p.prefetch.update(base, busy)
	}
	if steps > 0 {
		p.sweep()
		p.check(busy)
	}
}

// check starts the new holds, and answers those that have ended.
func (p *precaches) check(busy bool) {
	var slowest *hold
	headway := 0
	for _, h := range p.loading {
		if h.loaded || h.released {
			continue
		}
		err := h.contextError()
		if err == nil && h.scope == nil && p.keep.over() {
			err = p.start(h, p.cache.NewScope("precache "+h.scene), store.All)
		}
		var progress store.Progress
		if err == nil {
			progress, err = h.poll()
		}
		switch {
		case err != nil:
			p.fail(h, err)
		case progress.Finished:
			h.loaded = true
			h.ticket.answer(nil)
		case slowest == nil:
			slowest = h
		}
		headway += progress.Headway
	}
	p.loading = slices.DeleteFunc(p.loading, func(h *hold) bool { return h.loaded || h.released })
	if slowest == nil || busy { // while a transition has the workers, no headway is to be expected
		p.watch = watchdog{}
	} else if err := p.watch.check(p.frame, headway, slowest.batch); err != nil {
		p.fail(slowest, err)
	}
}

func (p *precaches) fail(h *hold, cause error) {
	p.holds.drop(h.scene, h, cause)
	h.released = true
	h.release()
	p.news.logFailure(newError(data.Preload, h.scene, cause), "Precache", h.ticket)
}

// all returns the pre-caches and the prefetches.
func (p *precaches) all() []*hold { return append(p.holds.list(), p.prefetch.holds...) }

// batches returns the loads whose expansions of patterns can be used again.
func (p *precaches) batches() (batches []*store.Batch) {
	for _, h := range p.all() {
		if h.started() {
			batches = append(batches, h.batch)
		}
	}
	return batches
}

// pending reports whether anything is loading ahead, or is about to.
func (p *precaches) pending(base *data.Scene) bool {
	return p.prefetch.pending(base) || slices.ContainsFunc(p.holds.list(), func(h *hold) bool { return !h.loaded })
}

// handOver lets go of the holds that a Change has made needless, now that it has
// pinned the arriving scenes, its target first. It returns the tickets that the
// change must answer, and whether the target was held.
func (p *precaches) handOver(arriving stack, serial uint64) (adopted []*Ticket, held bool) {
	held = slices.ContainsFunc(p.all(), func(h *hold) bool { return h.scene == arriving[0].Scene.Name })
	for _, v := range arriving {
		if ticket := p.holds.drop(v.Scene.Name, nil, nil); ticket != nil {
			adopted = append(adopted, ticket)
		}
	}
	p.holds.dropBefore(serial, ErrCanceled)
	p.prefetch.dropAll()
	p.sweep()
	return adopted, held
}
