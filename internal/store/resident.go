package store

import (
	"slices"
	"strings"
	"time"
)

// Resident describes an asset that is loaded. During and after a refresh, a path
// may have several.
type Resident struct {
	Path     string
	Bytes    int64
	Use      Use
	Stale    bool     // new batches get another version
	Scopes   []*Scope // those that hold it and have not been released
	Parents  []string
	LoadTime time.Duration
	Work     time.Duration
}

// residents lists the loaded assets, sorted by path. It takes the mutex for a
// few at a time, so what changes meanwhile may show either way.
func residents(g *graph, open []*Scope) []Resident {
	type row struct {
		entry *entry
		deps  []edge // only appended to, and the target of an edge never changes
		ready bool
		Resident
	}
	rows := copyInPages(g.mu, &g.all, func(e *entry) (row, bool) {
		return row{e, e.deps, e.state == ready, Resident{Path: e.path, Bytes: e.bytes, Use: e.use(), Stale: e.stale, LoadTime: e.loadTime, Work: e.work}}, true
	})
	byEntry := make(map[*entry]*row, len(rows))
	for i := range rows {
		byEntry[rows[i].entry] = &rows[i]
	}
	for _, parent := range byEntry {
		for i := range parent.deps {
			if dep := byEntry[parent.deps[i].to]; dep != nil {
				dep.Parents = append(dep.Parents, parent.Path)
			}
		}
	}
	for _, s := range open {
		for _, e := range copyInPages(g.mu, &s.held.list, func(e *entry) (*entry, bool) { return e, true }) {
			if r := byEntry[e]; r != nil {
				r.Scopes = append(r.Scopes, s)
			}
		}
	}
	list := make([]Resident, 0, len(byEntry))
	for i := range rows {
		if r := &rows[i]; r.ready && byEntry[r.entry] == r {
			list = append(list, r.Resident)
		}
	}
	slices.SortFunc(list, func(a, b Resident) int { return strings.Compare(a.Path, b.Path) })
	return list
}
