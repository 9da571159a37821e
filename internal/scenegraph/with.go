// Package scenegraph holds the pure rules of scenes, for the manager, the
// manifest and the command: who enters with whom, and what a request makes of
// the stack. Nothing here has state, so it is safe from any goroutine.
package scenegraph

import (
	"slices"

	"github.com/segue/segue/data"
)

// Find looks a scene up by name, and returns nil if there is none.
type Find func(name string) *data.Scene

// WithClosure returns the named scene and all that enter with it, in the order
// in which they enter: each is followed by its own With. Unknown names are left out.
func WithClosure(name string, find Find) (closure []*data.Scene) {
	seen := map[string]bool{}
	for todo := []string{name}; len(todo) > 0; {
		name, todo = todo[len(todo)-1], todo[:len(todo)-1]
		if s := find(name); s != nil && !seen[name] {
			seen[name], closure = true, append(closure, s)
			for _, with := range slices.Backward(s.With) {
				todo = append(todo, with)
			}
		}
	}
	return closure
}
