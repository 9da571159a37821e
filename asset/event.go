package asset

import (
	"strconv"
	"time"

	"github.com/segue/segue/internal/store"
)

// EventKind says what happened to an asset.
type EventKind uint8

// The kinds of event. Each Loaded is followed, in the end, by one Disposed.
const (
	Loaded   = EventKind(store.Loaded)
	Failed   = EventKind(store.Failed) // by its own fault or a dependency's; not for a load that was given up
	Disposed = EventKind(store.Disposed)
)

// String returns "loaded", "failed" or "disposed".
func (k EventKind) String() string { return enumName(uint8(k), "loaded", "failed", "disposed") }

func enumName(value uint8, names ...string) string {
	if int(value) < len(names) {
		return names[value]
	}
	return strconv.Itoa(int(value))
}

// Event is something that happened to an asset. It is a plain value.
type Event struct {
	Kind  EventKind
	Path  string
	Bytes int64 // the value's size, unless it failed
	Err   error // why it failed

	// Read, Decode and Finish are the time spent on this file alone, on the real
	// clock. Wait is the rest of the time since it was first asked for: in line,
	// or behind its dependencies. All are 0 for Disposed.
	Wait, Read, Decode, Finish time.Duration
}

// Observe calls f for each later event, in order, until cancel is called. Both
// are safe from any goroutine. f runs on the game loop, within the budget of an
// update or inside Close, and may use the cache. A panic in it is reported like
// one in a loader's Dispose.
func (c *Cache) Observe(f func(Event)) (cancel func()) {
	return c.store().Subscribe(func(e store.Event) {
		f(Event{EventKind(e.Kind), e.Path, e.Bytes, e.Err, e.Wait, e.Read, e.Decode, e.Finish})
	})
}
