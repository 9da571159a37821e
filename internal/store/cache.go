// Package store is the machinery behind package asset, with the extra handles
// that a transition needs: resolving without decoding, priorities and counts.
//
// An asset is an entry. A worker probes it (does it exist, how big is it, what
// does it depend on) and, once its dependencies are ready and a batch wants it,
// decodes it. The game loop finishes it and, in the end, disposes of it.
//
// One mutex guards the whole graph. It is never held while a loader runs, and
// work that grows with the number of assets is cut into chores of constant size
// (see [Cache.tidy]), so nobody holds it for long.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// Inline as the number of workers runs every job on the game loop.
const Inline = -1

const (
	defaultMaxFile = 1 << 30
	// closeGrace is how long Close waits for loaders that ignore their context.
	closeGrace = time.Second
	// maxErrors bounds the errors that a batch or the cache keeps.
	maxErrors = 32
)

// The errors that package asset exports.
var (
	ErrNotLoaded = errors.New("asset is not loaded")
	ErrTooLarge  = errors.New("asset is too large")
)

// closed says why loading is over. It matches fs.ErrClosed.
type closed string

func (e closed) Error() string { return string(e) }
func (closed) Unwrap() error   { return fs.ErrClosed }

const (
	errClosed   closed = "the asset cache is closed"
	errReleased closed = "the asset scope was released"
)

// Cache is the graph of assets. Methods are safe from any goroutine, except
// Frame, the steps, Seal and Close, which are for the game loop.
type Cache struct {
	files      *files
	workers    int
	scopesMade atomic.Int64

	mu      sync.Mutex
	loaders loaders
	entries map[string]*entry // failed and disposed entries leave at once
	scopes  map[*Scope]struct{}
	totals  Totals

	notices  fifo[*entry] // chores, most urgent first
	walks    fifo[*Batch]
	links    fifo[*entry]
	releases fifo[*Scope]

	jobs jobs

	discards fifo[*entry] // work for the game loop, most urgent first
	doomed   [priorities]fifo[*entry]
	decoded  [priorities]fifo[*entry]

	stepping, sealed, closed bool

	gate      Gate
	observers []*func(Span)
	report    func(error) // set by Adopt
	faults    []error     // panics of Dispose and Discard, when not adopted
}

// Totals are running figures over the whole cache.
type Totals struct {
	Orphans     int   // resident assets that no scope holds, so due for disposal
	Spare       int   // the same, but left by background loads; those are in no hurry
	Disposed    int   // assets disposed so far
	Speculative int64 // bytes that only speculative scopes hold
	Settled     bool  // no chore is waiting, so the figures above are exact
}

// New returns an empty cache. Its fallback loader yields a file's bytes.
func New(fsys fs.FS, workers int, maxFile int64) *Cache {
	if workers == 0 {
		workers = max(1, runtime.GOMAXPROCS(0)-1)
	}
	if maxFile <= 0 {
		maxFile = defaultMaxFile
	}
	return &Cache{
		files:   &files{fsys: fsys, maxFile: maxFile, listings: map[string]listing{}},
		workers: max(workers, Inline),
		loaders: newLoaders(),
		entries: map[string]*entry{},
		scopes:  map[*Scope]struct{}{},
	}
}

// Adopt marks the cache as a host's, which gets the panics of Dispose and
// Discard as they happen, on the game loop.
func (c *Cache) Adopt(report func(error)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.report = report
}

// Adopted reports whether a host owns the cache.
func (c *Cache) Adopted() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.report != nil
}

// Totals returns the running figures.
func (c *Cache) Totals() Totals {
	c.mu.Lock()
	defer c.mu.Unlock()
	t := c.totals
	t.Settled = !c.hasChores()
	return t
}

// Seal fails every load in progress and to come. What is resident stays usable.
func (c *Cache) Seal() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.seal()
}

func (c *Cache) seal() {
	c.sealed = true
	for s := range c.scopes {
		s.endBatches(errClosed)
	}
	for _, e := range c.entries {
		c.fail(e, errClosed)
	}
}

// Close disposes of everything, without calling Finish.
func (c *Cache) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stepping {
		return errors.New("segue: the asset cache cannot be closed from inside a loader")
	}
	if c.closed {
		return nil
	}
	c.seal()
	for s := range c.scopes {
		s.release()
	}
	stuck := c.awaitWorkers(closeGrace)
	for c.step(foreground) || c.step(background) {
		continue
	}
	c.closed = true
	if stuck > 0 {
		c.faults = append(c.faults, fmt.Errorf("segue: %d asset loader(s) ignored the cancelled context and still run", stuck))
	}
	return errors.Join(c.faults...)
}

// unlocked runs f without the mutex, and takes it back even on runtime.Goexit.
func (c *Cache) unlocked(f func()) {
	c.mu.Unlock()
	defer c.mu.Lock()
	f()
}
