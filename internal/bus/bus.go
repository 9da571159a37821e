// Package bus is the publishing side of events.Bus.
package bus

import (
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/segue/segue/internal/panics"
)

// Bus holds subscribers by the type of their event. Its zero value is empty,
// and it is safe from any goroutine.
type Bus struct {
	mu     sync.Mutex
	topics map[reflect.Type]any // []*subscriber[E]; replaced, never changed
}

type subscriber[E any] struct {
	f         func(E)
	cancelled atomic.Bool
}

func subscribers[E any](b *Bus) []*subscriber[E] {
	list, _ := b.topics[reflect.TypeFor[E]()].([]*subscriber[E])
	return list
}

// Subscribe adds f to the subscribers of E.
func Subscribe[E any](b *Bus, f func(E)) (cancel func()) {
	s := &subscriber[E]{f: f}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.topics == nil {
		b.topics = map[reflect.Type]any{}
	}
	b.topics[reflect.TypeFor[E]()] = append(slices.Clip(subscribers[E](b)), s)
	return func() {
		s.cancelled.Store(true)
		b.mu.Lock()
		defer b.mu.Unlock()
		b.topics[reflect.TypeFor[E]()] = slices.DeleteFunc(slices.Clone(subscribers[E](b)),
			func(other *subscriber[E]) bool { return other == s })
	}
}

// Heard reports whether E has a subscriber, for an event that is costly to make.
func Heard[E any](b *Bus) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(subscribers[E](b)) > 0
}

// Publish calls the subscribers of E in the order they came, and passes their
// panics to report. It allocates nothing.
func Publish[E any](b *Bus, event E, report func(error)) {
	b.mu.Lock()
	list := subscribers[E](b)
	b.mu.Unlock()
	if len(list) > 0 {
		deliver(list, event, report)
	}
}

func deliver[E any](list []*subscriber[E], event E, report func(error)) {
	defer func() {
		if len(list) > 0 { // a subscriber has left by runtime.Goexit, as t.FailNow does
			deliver(list, event, report)
		}
	}()
	for len(list) > 0 {
		s := list[0]
		if list = list[1:]; s.cancelled.Load() {
			continue
		}
		if err := panics.Run(func() { s.f(event) }); err != nil {
			report(err)
		}
	}
}
