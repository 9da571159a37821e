package suggest

import (
	"iter"
	"sync/atomic"
)

// A search compares a name with every candidate, letter by letter, so both the
// searches and the pairs of letters are bounded.
const (
	maxSearches = 20
	maxWork     = 200_000_000
)

// Budget bounds what one report spends on hints, so that any number of faults
// takes linear time: the first few get a hint, and the rest none. The zero value
// is a full budget. It is safe from any goroutine.
type Budget struct{ searches, work atomic.Int64 }

// Nearest is the function [Nearest] while the budget lasts, and "" from then on.
func (b *Budget) Nearest(name string, candidates iter.Seq[string]) string {
	if !b.Spend() {
		return ""
	}
	near := Nearest(name, func(yield func(string) bool) {
		for c := range candidates {
			if b.work.Add(int64(min(len(name), 1024)*min(len(c), 1024))) > maxWork || !yield(c) {
				return
			}
		}
	})
	if b.work.Load() > maxWork {
		return "" // a nearer one may not have been seen
	}
	return near
}

// Hint is the function [Hint] while the budget lasts, and "" from then on.
func (b *Budget) Hint(name string, candidates iter.Seq[string]) string {
	return phrase(name, b.Nearest(name, candidates))
}

// Spend pays for one search of the caller's own, and reports whether it could.
func (b *Budget) Spend() bool { return b.searches.Add(1) <= maxSearches && b.work.Load() <= maxWork }

// Refill makes the budget full again, for the next report.
func (b *Budget) Refill() {
	b.searches.Store(0)
	b.work.Store(0)
}
