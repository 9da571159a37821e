package store

import "container/list"

// retention keeps assets that no scope holds, within a limit, oldest out first.
// Each dependency of a retained entry is held or retained too.
type retention struct {
	totals  *Totals
	doom    func(*entry) // takes the entries that it lets go
	limit   int64
	entries list.List
	matches map[string][]string // what each pattern last matched, for [Reclaim]
}

func (r *retention) setLimit(limit int64) {
	if r.limit = limit; limit <= 0 {
		r.matches = nil
	}
	r.trim()
}

func (r *retention) remember(pattern string, matches []string) {
	if r.limit > 0 {
		if r.matches == nil {
			r.matches = map[string][]string{}
		}
		r.matches[pattern] = matches
	}
}

// offer keeps or dooms a ready entry that nobody holds.
func (r *retention) offer(e *entry) {
	if !r.canKeep(e) {
		r.evict(e)
		return
	}
	for _, dep := range e.deps {
		dep.to.retainable = true
	}
	r.keep(e)
	r.trim()
}

// keep adds e as the newest.
func (r *retention) keep(e *entry) {
	r.totals.count(e, -1)
	e.retained, e.spare = r.entries.PushBack(e), false
	r.totals.count(e, +1)
}

func (r *retention) canKeep(e *entry) bool {
	if !e.retainable || e.stale || r.limit <= 0 || e.bytes > r.limit {
		return false
	}
	for _, dep := range e.deps {
		if !dep.to.held() && dep.to.retained == nil {
			return false
		}
	}
	return true
}

func (r *retention) trim() {
	for r.entries.Len() > 0 && (r.totals.Bytes.Retained > r.limit || r.limit <= 0) {
		r.evict(r.entries.Front().Value.(*entry))
	}
}

// remove takes e out, if it is in.
func (r *retention) remove(e *entry) {
	if e.retained != nil {
		r.totals.count(e, -1)
		r.entries.Remove(e.retained)
		e.retained = nil
		r.totals.count(e, +1)
	}
}

// evict dooms an entry that nobody holds, and the retained ones that need it.
func (r *retention) evict(first *entry) {
	r.remove(first)
	for todo := []*entry{first}; len(todo) > 0; {
		e := todo[len(todo)-1]
		todo, e.retainable = todo[:len(todo)-1], false
		r.doom(e)
		for i := 0; i < len(e.dependants) && r.entries.Len() > 0; i++ {
			if parent := e.dependants[i].from; parent.retained != nil {
				r.remove(parent)
				todo = append(todo, parent)
			}
		}
	}
}
