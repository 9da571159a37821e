package store

import (
	"slices"
	"time"
)

// Phase is a part of an asset's life.
type Phase uint8

// The phases. An asset goes through Probe, Read, Decode, Finish and Dispose.
// Probe also covers the expansion of a glob. It reads a file whose loader has
// Deps, which may then need no Read.
const (
	Probe Phase = iota
	Decode
	Finish
	Dispose
	Read
	phases
)

// Span is a phase that has ended. Its times come from the real clock, since
// workers may not read the game's.
type Span struct {
	Path       string
	Phase      Phase
	Asked      time.Time // when this phase was queued; Start for Dispose
	Start, End time.Time
	Bytes      int64 // the value's size, for Finish and Dispose
	Background bool  // only a pre-cache wanted it
	Partial    bool  // a step of Finish that more steps follow; it has no Bytes
	Err        error
}

// EventKind says what happened to an asset.
type EventKind uint8

// The kinds of event.
const (
	Loaded EventKind = iota
	Failed
	Disposed
)

// Event mirrors asset.Event.
type Event struct {
	Kind                       EventKind
	Path                       string
	Bytes                      int64
	Err                        error
	Wait, Read, Decode, Finish time.Duration
}

// listeners are the functions that want to hear of each T.
type listeners[T any] []*listener[T]

type listener[T any] struct {
	hear      func(T)
	cancelled bool
}

// add leaves earlier copies of the list as they are, and so does cancel.
func (ls *listeners[T]) add(mu *mutex, hear func(T)) (cancel func()) {
	l := &listener[T]{hear: hear}
	mu.Lock()
	defer mu.Unlock()
	*ls = append(slices.Clip(*ls), l)
	return func() {
		mu.Lock()
		defer mu.Unlock()
		l.cancelled = true
		*ls = slices.DeleteFunc(slices.Clone(*ls), func(other *listener[T]) bool { return other == l })
	}
}

// observers hear of spans at once, and of events on the game loop.
type observers struct {
	origin   time.Time
	ofSpans  listeners[Span]
	ofEvents listeners[Event]
	events   fifo[delivery]
}

type delivery struct {
	event Event
	to    *listener[Event]
}

// moment is a time since the cache was made. It is cheaper to get and to keep
// than a time.Time.
type moment = time.Duration

func (o *observers) now() moment { return time.Since(o.origin) }

// end reports a span that ends now, and returns that moment.
func (o *observers) end(s Span, asked, start moment) moment {
	end := o.now()
	if len(o.ofSpans) > 0 {
		s.Asked, s.Start, s.End = o.origin.Add(asked), o.origin.Add(start), o.origin.Add(end)
	}
	for _, l := range o.ofSpans {
		l.hear(s)
	}
	return end
}

func (o *observers) publish(e Event) {
	for _, l := range o.ofEvents {
		o.events.push(delivery{e, l})
	}
}
