package store

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/segue/segue/internal/fspath"
	"github.com/segue/segue/internal/suggest"
)

// maxHintNames is the largest scope in which a Get that misses looks for a near
// name. A game may try for an optional asset on every frame.
const maxHintNames = 512

// Scope owns assets. Its methods are safe from any goroutine.
type Scope struct {
	rosterPosition // in open, from its first load until it has let go of everything

	g        *graph
	open     *roster[*Scope]
	name     string
	serial   int64
	kind     holderKind
	released bool

	held     holdings
	patterns map[string]int // those it has loaded, with the graph's epoch at the time
	batches  roster[*Batch] // the unfinished ones

	// A view, as Finish gets, owns nothing and shows an entry's dependencies.
	// It takes them in as look-ups need them.
	view       bool
	unexpanded []*entry
}

// Name returns the scope's name.
func (s *Scope) Name() string { return s.name }

// Serial counts the scopes of a cache in the order they were made, from 1.
func (s *Scope) Serial() int64 { return s.serial }

// register lists the scope as open, and reports whether it was not yet.
func (s *Scope) register() bool {
	first := *s.position() == 0
	if first {
		s.open.add(s)
	}
	return first
}

// take makes the scope an owner of e.
func (s *Scope) take(e *entry) {
	if s.held.add(e) {
		s.g.hold(e, s.kind, +1)
	}
}

func (s *Scope) notePattern(pattern string, epoch int) {
	if s.patterns == nil {
		s.patterns = map[string]int{}
	}
	s.patterns[pattern] = epoch
}

// expand takes the dependencies of one more entry into a view.
func (s *Scope) expand() bool {
	if len(s.unexpanded) == 0 {
		return false
	}
	for _, dep := range s.unexpanded[0].deps {
		if s.held.add(dep.to) {
			s.unexpanded = append(s.unexpanded, dep.to)
		}
	}
	s.unexpanded = s.unexpanded[1:]
	return true
}

// Get returns the value of an asset that the scope holds.
func (s *Scope) Get(name string) (any, error) {
	s.g.mu.Lock()
	defer s.g.mu.Unlock()
	if s.released {
		return nil, assetError("get", name, "", fmt.Errorf("%w: %w", ErrNotLoaded, errReleased))
	}
	e := s.held.find(name)
	if e == nil {
		clean, err := fspath.Clean(name)
		if err != nil {
			return nil, err
		}
		for e = s.held.find(clean); e == nil && s.expand(); {
			e = s.held.find(clean)
		}
		if e == nil {
			return nil, s.miss(clean)
		}
	}
	switch e.state {
	case ready:
		return e.value, nil
	case failed:
		return nil, fmt.Errorf("%w: %w", ErrNotLoaded, e.err)
	default:
		return nil, assetError("get", e.path, "", fmt.Errorf("%w yet; wait for its batch", ErrNotLoaded))
	}
}

func (s *Scope) miss(path string) error {
	var hint string
	if len(s.held.index) <= maxHintNames {
		names := slices.AppendSeq(make([]string, 0, len(s.held.index)), maps.Keys(s.held.index))
		s.g.mu.unlocked(func() {
			if i := slices.IndexFunc(names, func(name string) bool { return suggest.LookAlike(name, path) }); i >= 0 {
				hint = " (" + explainAccents(names[i]) + ")"
			} else {
				hint = suggest.Hint(path, slices.Values(names))
			}
		})
	}
	return assetError("get", path, "", fmt.Errorf("%w in scope %q%s", ErrNotLoaded, s.name,
		cmp.Or(hint, "; declare it in the scene's Assets, or Load it")))
}

// Paths returns the resident assets of the scope, sorted.
func (s *Scope) Paths() []string {
	s.g.mu.Lock()
	for s.expand() {
		continue
	}
	s.g.mu.Unlock()
	paths := copyInPages(s.g.mu, &s.held.list, func(e *entry) (string, bool) { return e.path, e.state == ready })
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Load starts a batch. A scope whose first batch has the priority Precache
// counts as a pre-cache for good.
func (s *Scope) Load(r Request) *Batch {
	b := newBatch(s, r)
	s.g.mu.Lock()
	defer s.g.mu.Unlock()
	switch {
	case s.view:
		b.end(errors.New("segue: the scope given to Finish cannot load; name the files in the loader's Deps"))
	case s.g.closing:
		b.end(errClosed)
	case s.released:
		b.end(errReleased)
	default:
		if s.register() && s.kind == liveHolder && r.Priority == Precache {
			s.kind = precacheHolder
		}
		s.batches.add(b)
		s.g.pipeline.files.listings.expire()
		b.wake()
		s.g.runChores()
	}
	return b
}

// Release gives up everything that the scope holds or is loading.
func (s *Scope) Release() { s.lockAndRelease(false) }

// Retain is Release, but the assets stay resident while they fit in the limit
// of [Cache.SetRetainLimit]. One that a batch takes back returns there when it
// is let go again.
func (s *Scope) Retain() { s.lockAndRelease(true) }

func (s *Scope) lockAndRelease(retain bool) {
	s.g.mu.Lock()
	defer s.g.mu.Unlock()
	s.release(retain)
	s.g.runChores()
}

// release lets go of the entries, one in each chore.
func (s *Scope) release(retain bool) {
	if s.released || s.view {
		return
	}
	rest := s.held.list
	s.released, s.held, s.patterns = true, holdings{}, nil
	s.endBatches(errReleased)
	s.g.chores.add(releases, func() bool {
		if len(rest) == 0 {
			s.open.remove(s)
			return true
		}
		e := rest[0]
		rest, e.retainable = rest[1:], e.retainable || retain
		s.g.hold(e, s.kind, -1)
		return false
	})
}

func (s *Scope) endBatches(err error) {
	for len(s.batches) > 0 {
		s.batches[0].end(err)
	}
}

// Swap gives s the assets of other, whose batches should have finished. They
// take the place of its own for the same paths and patterns, and it keeps the
// rest. Other gets all that s held before, so releasing it disposes of what was
// replaced, and a second Swap brings that back.
func (s *Scope) Swap(other *Scope) {
	g := s.g
	g.mu.Lock()
	defer g.mu.Unlock()
	if s.released || other.released {
		return
	}
	other.endBatches(errReleased)
	var next holdings
	for _, e := range other.held.list {
		next.add(e)
	}
	for _, e := range s.held.list {
		replaced := other.held.find(e.path) != nil || other.matches(e.path)
		if e.state < ready || !replaced && s.held.find(e.path) == e {
			next.add(e)
		}
	}
	next.addDependencies()
	for pattern, epoch := range other.patterns {
		s.notePattern(pattern, epoch)
	}
	old, given := s.held, other.held
	s.held, other.held = next, old
	s.register()
	other.register()
	s.countHolds(next, +1)
	other.countHolds(old, +1)
	s.countHolds(old, -1)
	other.countHolds(given, -1)
}

// matches reports whether a pattern that the scope has loaded matches a path.
func (s *Scope) matches(path string) bool {
	for pattern := range s.patterns {
		if fspath.Match(pattern, path) {
			return true
		}
	}
	return false
}

func (s *Scope) countHolds(h holdings, delta int) {
	for _, e := range h.list {
		s.g.hold(e, s.kind, delta)
	}
}
