// Package handlerlink is the side of package handlers that only the manager
// sees. H, K and V stand for handlers.Handler, handlers.Hook and handlers.Visit.
package handlerlink

import (
	"errors"
	"iter"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/segue/segue/data"
)

// Type is what a game registered for a scene type.
type Type[H any] struct {
	// New returns the handler for a visit. It runs the game's code.
	New   func() (H, error)
	Takes reflect.Type // of its payloads; nil for any
	// PlainFuncs reports whether a handler is, or embeds, a Funcs with no Bookmark.
	PlainFuncs func(H) bool
	Preloads   []func(s data.Scene, payload any) []string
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

// All yields the keys, sorted. It does no work until it is ranged over.
func (t *Table[K, V]) All() iter.Seq[string] {
	return func(yield func(string) bool) {
		t.mu.RLock()
		keys := slices.Sorted(maps.Keys(t.items))
		t.mu.RUnlock()
		for _, key := range keys {
			if !yield(string(key)) {
				return
			}
		}
	}
}

// Registry is the content of a handlers.Registry.
type Registry[H, K, V any] struct {
	Types    Table[data.SceneType, Type[H]]
	MapHooks Table[string, K]
	Guards   Table[string, func(*V, any) bool]
}

// Visit is the private state of a handlers.Visit.
type Visit struct {
	Fire func(event string, payload any) error
	// EachFrame is called in every Update, after the visit's OnUpdate and also under
	// a modal, while the visit is live and not leaving.
	EachFrame []func(dt time.Duration)
	Region    bool // it is a streamed region of another visit
	Record    any  // the manager's own
	// NoBookmark says that OnBookmark has only reached a Funcs with no Bookmark.
	NoBookmark bool
	Cleanups   []func()
	Shown      bool
	Leaving    bool // the running request is about to exit it, so it gets no OnUpdate
	Ended      bool
}

// Report is how a handlers.Context reaches the progress bar.
type Report func(done, total int)

// ErrPayload is transition.ErrPayload.
var ErrPayload = errors.New("wrong payload")
