package store

import (
	"slices"
	"strings"
	"time"
)

// Resident describes an asset that is loaded.
type Resident struct {
	Path     string
	Bytes    int64
	Scopes   []*Scope // those that hold it and have not been released
	Parents  []string
	LoadTime time.Duration
}

// Residents lists the loaded assets, sorted by path.
func (c *Cache) Residents() []Resident {
	c.mu.Lock()
	list := make([]Resident, 0, len(c.entries))
	index := make(map[*entry]int, len(c.entries))
	for _, e := range c.entries {
		if e.state == ready {
			index[e] = len(list)
			list = append(list, Resident{Path: e.path, Bytes: e.bytes, LoadTime: e.loadTime})
		}
	}
	for _, e := range c.entries {
		for _, dep := range e.deps {
			if i, ok := index[dep]; ok {
				list[i].Parents = append(list[i].Parents, e.path)
			}
		}
	}
	for s := range c.scopes {
		for _, e := range s.entries {
			if i, ok := index[e]; ok && !s.released {
				list[i].Scopes = append(list[i].Scopes, s)
			}
		}
	}
	c.mu.Unlock()
	slices.SortFunc(list, func(a, b Resident) int { return strings.Compare(a.Path, b.Path) })
	return list
}

// OpenScopes lists the scopes that have loaded something and have not been
// released, sorted by name.
func (c *Cache) OpenScopes() []*Scope {
	c.mu.Lock()
	defer c.mu.Unlock()
	var open []*Scope
	for s := range c.scopes {
		if !s.released {
			open = append(open, s)
		}
	}
	slices.SortFunc(open, func(a, b *Scope) int { return strings.Compare(a.name, b.name) })
	return open
}
