package scenegraph

import (
	"iter"
	"strings"

	"github.com/segue/segue/internal/cycle"
)

// Cycle is scenes that enter with each other in a ring.
type Cycle struct {
	Scene string // whose With closes the ring
	Index int    // of that name in its With
	ring  []string
}

// longestRing is how many names of a ring are shown. It may be as long as the game.
const longestRing = 6

// Describe returns "a -> b -> a", with each name as spell gives it.
func (c Cycle) Describe(spell func(name string) string) string {
	var names []string
	for _, name := range c.ring[:min(len(c.ring), longestRing)] {
		names = append(names, spell(name))
	}
	if len(c.ring) > longestRing {
		names = append(names, "…")
	}
	return strings.Join(append(names, names[0]), " -> ")
}

// WithCycles yields each With that closes a cycle, among the named scenes and
// those that enter with them, in linear time. It stops at a scene for which
// find returns nil. A Cycle is valid until the next one is yielded.
func WithCycles(names []string, find Find) iter.Seq[Cycle] {
	with := func(name string) []string {
		if s := find(name); s != nil {
			return s.With
		}
		return nil
	}
	return func(yield func(Cycle) bool) {
		for ring, index := range cycle.Find(names, with) {
			if !yield(Cycle{ring[len(ring)-1], index, ring}) {
				return
			}
		}
	}
}
