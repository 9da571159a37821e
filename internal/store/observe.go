package store

import (
	"slices"
	"time"
)

// Phase is a part of an asset's life.
type Phase uint8

// The phases. Probe also covers the expansion of a glob.
const (
	Probe Phase = iota
	Decode
	Finish
	Dispose
)

// Span is a phase that has ended. Its times come from the real clock, since
// workers may not read the game's.
type Span struct {
	Path       string
	Phase      Phase
	Asked      time.Time // when the work was queued; for Finish, when the decode was
	Start, End time.Time
	Bytes      int64 // the value's size, for Finish and Dispose
	Background bool  // only a pre-cache wanted it
	Err        error
}

// Observe calls f after every phase until cancel is called. f runs on any
// goroutine with the cache locked: it must be quick and leave the cache alone.
func (c *Cache) Observe(f func(Span)) (cancel func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.observers = append(c.observers, &f)
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.observers = slices.DeleteFunc(c.observers, func(o *func(Span)) bool { return o == &f })
	}
}

func (c *Cache) observe(s Span) {
	if len(c.observers) > 0 {
		s.End = time.Now()
		for _, f := range c.observers {
			(*f)(s)
		}
	}
}

// Gate is asked before each Probe and Decode of an inline cache. It may fail or
// panic in the loader's stead, or hold the job back until the next frame.
type Gate func(path string, phase Phase) (hold bool, err error)

// SetGate installs the gate.
func (c *Cache) SetGate(g Gate) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.gate = g
}
