package store

import (
	"context"
	"io/fs"
	"slices"

	"github.com/segue/segue/internal/fspath"
	"github.com/segue/segue/internal/panics"
)

// Survey is what a request would pin, and what stands in its way.
type Survey struct {
	Sizes  map[string]int64 // file sizes by path, dependencies included
	Faults []error          // each is or wraps an *fs.PathError

	cache  *Cache
	failed map[string]bool
	onPath map[string]int // index into path
	path   []string
}

// Survey resolves a request on the calling goroutine. It decodes nothing and
// leaves the cache as it is.
func (c *Cache) Survey(r Request) *Survey {
	s := &Survey{cache: c, Sizes: map[string]int64{}, failed: map[string]bool{}, onPath: map[string]int{}}
	for _, name := range slices.Concat(r.Files, r.Late) {
		s.ask(name, false, nil)
	}
	for _, name := range slices.Concat(r.Patterns...) {
		s.ask(name, true, r.Known)
	}
	return s
}

func (s *Survey) ask(name string, mayBePattern bool, known []*Batch) {
	clean, err := fspath.Clean(name)
	if err != nil {
		s.Faults = append(s.Faults, err)
		return
	}
	matches := []string{clean}
	if mayBePattern && fspath.IsPattern(clean) {
		if matches, err = s.glob(clean, known); err != nil {
			s.Faults = append(s.Faults, &fs.PathError{Op: "glob", Path: clean, Err: err})
		}
	}
	for _, path := range matches {
		s.visit(path, "")
	}
}

func (s *Survey) glob(pattern string, known []*Batch) (matches []string, err error) {
	s.cache.mu.Lock()
	for _, b := range known {
		if matches == nil {
			matches = b.globs[pattern]
		}
	}
	s.cache.mu.Unlock()
	if matches != nil {
		return matches, nil
	}
	return s.cache.files.glob(context.Background(), pattern)
}

func (s *Survey) visit(path, via string) {
	if i, ok := s.onPath[path]; ok {
		s.Faults = append(s.Faults, cycleError(s.path[i:]))
		return
	}
	if _, ok := s.Sizes[path]; ok || s.failed[path] {
		return
	}
	p, err := s.probe(path)
	if err != nil {
		s.failed[path] = true
		s.Faults = append(s.Faults, probeError(path, via, err))
		return
	}
	s.Sizes[path] = p.size
	s.onPath[path], s.path = len(s.path), append(s.path, path)
	for _, dep := range p.deps {
		s.visit(dep, path)
	}
	delete(s.onPath, path)
	s.path = s.path[:len(s.path)-1]
}

// probe asks the cache before the file system, as a batch would.
func (s *Survey) probe(path string) (p probed, err error) {
	c := s.cache
	c.mu.Lock()
	loader, e := c.loaders.find(path), c.entries[path]
	known := e != nil && e.state >= waiting
	if known {
		p.size = e.fileSize
		for _, dep := range e.deps {
			p.deps = append(p.deps, dep.path)
		}
	}
	c.mu.Unlock()
	if !known {
		err = panics.Catch(func() (err error) {
			p, err = c.files.probe(path, loader)
			return err
		})
	}
	return p, err
}
