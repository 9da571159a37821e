// Package handlerlink is the side of package handlers that only the manager
// sees. H and K stand for handlers.Handler and handlers.Hook.
package handlerlink

import (
	"maps"
	"slices"
	"sync"

	"github.com/segue/segue/data"
)

// Type is what a game registered for a scene type.
type Type[H any] struct {
	// New returns the handler for a visit. It runs the game's code.
	New      func() (H, error)
	Preloads []func(s data.Scene, payload any) []string
}

// Table is a map that is filled once per key. It is safe from any goroutine.
type Table[K ~string, V any] struct {
	mu    sync.RWMutex
	items map[K]V
}

// Add reports whether the key was new.
func (t *Table[K, V]) Add(key K, value V) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, taken := t.items[key]; taken {
		return false
	}
	if t.items == nil {
		t.items = map[K]V{}
	}
	t.items[key] = value
	return true
}

// Get looks a key up.
func (t *Table[K, V]) Get(key K) (V, bool) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	value, ok := t.items[key]
	return value, ok
}

// Keys returns the keys, sorted.
func (t *Table[K, V]) Keys() []string {
	t.mu.RLock()
	defer t.mu.RUnlock()
	var keys []string
	for key := range maps.Keys(t.items) {
		keys = append(keys, string(key))
	}
	slices.Sort(keys)
	return keys
}

// Registry is the content of a handlers.Registry.
type Registry[H, K any] struct {
	Types    Table[data.SceneType, Type[H]]
	MapHooks Table[string, K]
}

// Visit is the private state of a handlers.Visit.
type Visit struct {
	Cleanups []func()
	Shown    bool
	Leaving  bool // the running request is about to exit it, so it gets no OnUpdate
	Ended    bool
}

// Report is how a handlers.Context reaches the progress bar.
type Report func(done, total int)
