package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/segue/segue/internal/fspath"
	"github.com/segue/segue/internal/suggest"
)

// Scope owns assets. Its methods are safe from any goroutine.
type Scope struct {
	cache       *Cache
	name        string
	serial      int64
	speculative bool
	background  bool // its loads were
	released    bool

	entries []*entry
	index   map[string]int // into entries
	batches map[*Batch]struct{}

	// A view, as Finish gets, owns nothing and shows an entry's dependencies.
	// It takes them in as look-ups need them.
	view     bool
	expanded int
}

// NewScope returns an empty scope.
func (c *Cache) NewScope(name string) *Scope {
	return &Scope{cache: c, name: name, serial: c.scopesMade.Add(1)}
}

// ScopesMade returns the serial number of the newest scope.
func (c *Cache) ScopesMade() int64 { return c.scopesMade.Load() }

// NewSpeculativeScope returns a scope that counts towards [Totals.Speculative].
func (c *Cache) NewSpeculativeScope(name string) *Scope {
	s := c.NewScope(name)
	s.speculative = true
	return s
}

func (c *Cache) viewOf(e *entry) *Scope {
	return &Scope{cache: c, name: e.path, view: true, entries: []*entry{e}, index: map[string]int{}}
}

// Name returns the scope's name.
func (s *Scope) Name() string { return s.name }

// Serial counts the scopes of a cache in the order they were made, from 1.
func (s *Scope) Serial() int64 { return s.serial }

// take makes the scope an owner of e.
func (s *Scope) take(e *entry) {
	i, ok := s.index[e.path]
	switch {
	case !ok:
		s.index[e.path] = len(s.entries)
		s.entries = append(s.entries, e)
	case s.entries[i].state == failed && e.state != failed:
		s.entries[i] = e // a retry
	default:
		return
	}
	s.cache.hold(e, s, +1)
}

// expand takes the dependencies of one more entry into a view.
func (s *Scope) expand() bool {
	if !s.view || s.expanded == len(s.entries) {
		return false
	}
	for _, dep := range s.entries[s.expanded].deps {
		if _, ok := s.index[dep.path]; !ok {
			s.index[dep.path] = len(s.entries)
			s.entries = append(s.entries, dep)
		}
	}
	s.expanded++
	return true
}

// Get returns the value of an asset that the scope holds.
func (s *Scope) Get(name string) (any, error) {
	s.cache.mu.Lock()
	defer s.cache.mu.Unlock()
	if s.released {
		return nil, &fs.PathError{Op: "get", Path: name, Err: fmt.Errorf("%w: %w", ErrNotLoaded, errReleased)}
	}
	i, ok := s.index[name]
	if !ok {
		clean, err := fspath.Clean(name)
		if err != nil {
			return nil, err
		}
		for i, ok = s.index[clean]; !ok && s.expand(); {
			i, ok = s.index[clean]
		}
		if !ok {
			return nil, &fs.PathError{Op: "get", Path: clean,
				Err: fmt.Errorf("%w in scope %q%s", ErrNotLoaded, s.name,
					cmp.Or(suggest.Hint(clean, maps.Keys(s.index)), "; declare it in the scene's Assets, or Load it"))}
		}
	}
	switch e := s.entries[i]; e.state {
	case ready:
		return e.value, nil
	case failed:
		return nil, fmt.Errorf("%w: %w", ErrNotLoaded, e.err)
	default:
		return nil, &fs.PathError{Op: "get", Path: e.path, Err: fmt.Errorf("%w yet; wait for its batch", ErrNotLoaded)}
	}
}

// Paths returns the resident assets of the scope, sorted.
func (s *Scope) Paths() []string {
	s.cache.mu.Lock()
	for s.expand() {
		continue
	}
	var paths []string
	for path, i := range s.index {
		if s.entries[i].state == ready {
			paths = append(paths, path)
		}
	}
	s.cache.mu.Unlock()
	slices.Sort(paths)
	return paths
}

// Load starts a batch.
func (s *Scope) Load(r Request) *Batch {
	c := s.cache
	b := newBatch(s, r)
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case s.view:
		b.end(errors.New("segue: the scope given to Finish cannot load; name the files in the loader's Deps"))
	case c.closed:
		b.end(errClosed)
	case s.released:
		b.end(errReleased)
	default:
		if s.index == nil {
			s.index, s.batches = map[string]int{}, map[*Batch]struct{}{}
			c.scopes[s] = struct{}{}
		}
		s.batches[b], s.background = struct{}{}, r.Background
		c.files.hints.Store(0)
		b.wake()
		c.tidy()
	}
	return b
}

// Release gives up everything that the scope holds or is loading.
func (s *Scope) Release() {
	s.cache.mu.Lock()
	defer s.cache.mu.Unlock()
	s.release()
	s.cache.tidy()
}

func (s *Scope) release() {
	if s.released || s.view {
		return
	}
	s.released, s.index = true, nil
	s.endBatches(errReleased)
	s.cache.releases.push(s)
}

func (s *Scope) endBatches(err error) {
	for b := range s.batches {
		b.end(err)
	}
}

// shed is a chore: it lets go of one entry, and reports whether none is left.
func (s *Scope) shed() (done bool) {
	c := s.cache
	if len(s.entries) == 0 {
		s.entries = nil
		delete(c.scopes, s)
		return true
	}
	e := s.entries[0]
	s.entries = s.entries[1:]
	c.hold(e, s, -1)
	e.watchers = slices.DeleteFunc(e.watchers, func(b *Batch) bool { return b.finished })
	c.collect(e)
	c.kick(e)
	return false
}
