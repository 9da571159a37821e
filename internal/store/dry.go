package store

import "maps"

// DryCopy is a cache with the resident assets of another, but no values and no
// files. It tells what releasing scopes, and batches with the reach [Reclaim],
// would do there.
type DryCopy struct {
	*Cache
	Scopes map[*Scope]*Scope // the copy of each open scope
}

// DryCopy takes time in proportion to the whole cache, so it is for tools.
func (c *Cache) DryCopy() DryCopy {
	dry := DryCopy{New(nil, Options{Workers: Inline}), map[*Scope]*Scope{}}
	c.mu.Lock()
	defer c.mu.Unlock()
	copies := copyResidents(dry.g, c.g)
	for _, s := range c.open {
		scope := dry.NewScope(s.name)
		dry.Scopes[s], scope.kind = scope, s.kind
		for _, e := range s.held.list {
			if copies[e] != nil {
				scope.take(copies[e])
			}
		}
	}
	r := &dry.g.retention
	r.limit, r.matches = c.g.retention.limit, maps.Clone(c.g.retention.matches)
	for at := c.g.retention.entries.Front(); at != nil; at = at.Next() {
		r.keep(copies[at.Value.(*entry)])
	}
	for _, e := range dry.g.all {
		dry.g.collect(e)
	}
	return dry
}

// copyResidents gives to a copy of each ready entry of from, with no owner.
func copyResidents(to, from *graph) map[*entry]*entry {
	copies := map[*entry]*entry{}
	for _, e := range from.all {
		if e.state != ready {
			continue
		}
		c := &entry{path: e.path, loader: to.loaders.bytes, stale: e.stale, retainable: e.retainable, deps: make([]edge, 0, len(e.deps))}
		if copies[e] = c; !c.stale {
			to.entries[c.path] = c
		}
		to.all.add(c)
		to.totals.set(c, ready, e.bytes)
	}
	for _, e := range from.all {
		for i := 0; e.state == ready && i < len(e.deps); i++ {
			copies[e].dependOn(copies[e.deps[i].to])
		}
	}
	return copies
}

// Settle does all the work that is waiting.
func (d DryCopy) Settle() {
	for d.Step() || d.StepBackground() {
		continue
	}
}
