package store

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"
)

type state uint8

const (
	probing   state = iota // a job finds its size and dependencies
	linking                // chores connect it to them
	waiting                // for them, or for a batch that wants it decoded
	decoding               // a job reads and decodes it
	decoded                // for the game loop
	finishing              // inside Finish; cannot be called off
	ready
	failed
	disposed
)

// entry is one asset.
//
// A scope holds an entry's dependencies as well as the entry. So an entry that
// no scope holds is wanted by nobody, even if it lies on a cycle, and the count
// of parents only orders disposal.
type entry struct {
	path   string
	loader *Loader
	state  state
	via    string // the asset that first named it

	fileSize int64
	bytes    int64    // the file's size, then the value's
	source   []byte   // read for Deps and kept for Decode
	named    []string // dependencies yet to be linked
	deps     []*entry
	missing  int      // dependencies that are not ready
	waiters  []*entry // parents that count it as missing
	watchers []*Batch // batches that wait for it
	job      *job

	value   any // decoded, then finished
	err     error
	backlog int64 // what it adds to jobs.backlog while decoded
	queued  priority

	firm, speculative int // scopes that hold it
	parents           int
	spare             bool // the last scope to let go of it had loaded in the background

	acyclic, onPath bool

	asked    time.Time
	loadTime time.Duration
}

func (e *entry) held() bool { return e.firm+e.speculative > 0 }

// obtain returns the entry for a clean path, making it if need be.
func (c *Cache) obtain(path, via string) *entry {
	e := c.entries[path]
	if e == nil {
		e = &entry{path: path, via: via, loader: c.loaders.find(path)}
		c.entries[path] = e
		if c.sealed {
			c.fail(e, &fs.PathError{Op: "load", Path: path, Err: errClosed})
		}
	}
	return e
}

// account adds e's share to the totals, or with sign -1 takes it out. Calls
// stand around every change to what that share depends on.
func (c *Cache) account(e *entry, sign int) {
	switch {
	case e.state != ready || e.held():
	case e.spare:
		c.totals.Spare += sign
	default:
		c.totals.Orphans += sign
	}
	if e.state <= ready && e.firm == 0 && e.speculative > 0 {
		c.totals.Speculative += int64(sign) * e.bytes
	}
}

// hold counts a scope in or out as an owner of e.
func (c *Cache) hold(e *entry, s *Scope, delta int) {
	c.account(e, -1)
	if s.speculative {
		e.speculative += delta
	} else {
		e.firm += delta
	}
	e.spare = s.background
	c.account(e, +1)
}

func (c *Cache) set(e *entry, s state, bytes int64) {
	c.account(e, -1)
	e.state, e.bytes = s, bytes
	c.account(e, +1)
}

// demand says how urgently e's watchers need it probed, and decoded.
func (e *entry) demand() (probe, decode priority) {
	for _, b := range e.watchers {
		if b.finished {
			continue
		}
		probe = max(probe, b.priority)
		if b.decodes(e) {
			if decode = max(decode, b.priority); decode == foreground {
				break
			}
		}
	}
	return probe, decode
}

// kick brings e's next piece of work in line with the demand for it.
func (c *Cache) kick(e *entry) {
	probe, decode := e.demand()
	switch e.state {
	case probing:
		if e.job == nil {
			e.job = c.probeJob(e)
		}
		c.jobs.schedule(e.job, probe)
	case waiting:
		if decode != parked && e.missing == 0 {
			e.state, e.asked, e.job = decoding, time.Now(), c.decodeJob(e)
			c.jobs.schedule(e.job, decode)
		}
	case decoding:
		c.jobs.schedule(e.job, decode)
	case decoded:
		if decode > e.queued {
			c.decoded[decode].push(e)
		}
	}
}

// link is a chore: it connects e to one more dependency, and reports whether
// that was the last.
func (c *Cache) link(e *entry) (done bool) {
	if e.state != linking {
		return true
	}
	if len(e.named) == 0 {
		e.state, e.named = waiting, nil
		for _, b := range e.watchers {
			b.probed(e)
		}
		c.kick(e)
		return true
	}
	dep := c.obtain(e.named[0], e.path)
	e.named, e.deps = e.named[1:], append(e.deps, dep)
	dep.parents++
	if dep.state != ready {
		e.missing++
		dep.waiters = append(dep.waiters, e)
	}
	for _, b := range e.watchers {
		b.reach(dep)
	}
	return false
}

func (c *Cache) unlink(e *entry) {
	deps := e.deps
	e.deps = nil
	for _, dep := range deps {
		if dep.parents--; dep.parents == 0 {
			c.collect(dep)
		}
	}
}

// collect calls off or dooms e if it has no owner left.
func (c *Cache) collect(e *entry) {
	switch {
	case e.held():
	case e.state != ready:
		c.fail(e, errReleased)
	case e.parents > 0:
	case e.spare:
		c.doomed[background].push(e)
	default:
		c.doomed[foreground].push(e)
	}
}

// succeed makes e ready.
func (c *Cache) succeed(e *entry, value any, bytes int64) {
	c.set(e, ready, bytes)
	e.value, e.loadTime = value, time.Since(e.asked)
	for _, b := range e.watchers {
		b.settled(e, true)
	}
	e.watchers = nil
	c.announce(e)
	c.collect(e)
}

func (c *Cache) announce(e *entry) {
	if len(e.waiters) > 0 {
		c.notices.push(e)
	}
}

// notify is a chore: it tells one more parent that e is ready or has failed, and
// reports whether that was the last.
func (c *Cache) notify(e *entry) (done bool) {
	parent := e.waiters[0]
	if e.waiters = e.waiters[1:]; len(e.waiters) == 0 {
		e.waiters = nil
	}
	if e.state == failed {
		c.fail(parent, e.err)
	} else {
		parent.missing--
		c.kick(parent)
	}
	return e.waiters == nil
}

// fail ends a load in progress, and those of the assets that wait for it. The
// entry leaves the cache, so the next to ask for its path starts afresh.
func (c *Cache) fail(e *entry, err error) {
	if e.state >= finishing {
		return
	}
	was := e.state
	c.set(e, failed, 0)
	e.err, e.source, e.named = err, nil, nil
	delete(c.entries, e.path)
	if e.job != nil {
		c.jobs.abandon(e.job)
		e.job = nil
	}
	if was == decoded {
		c.discards.push(e)
	}
	for _, b := range e.watchers {
		b.settled(e, was >= waiting)
	}
	e.watchers = nil
	c.announce(e)
	c.unlink(e)
}

// blame names e, and the asset that needs it, in a loader's error.
func (e *entry) blame(op string, err error) error {
	return neededBy(&fs.PathError{Op: op, Path: e.path, Err: err}, e.via)
}

func neededBy(err error, parent string) error {
	if parent == "" {
		return err
	}
	return fmt.Errorf("%w (needed by %s)", err, parent)
}

// findCycle returns a ring of dependencies that can be reached from e, or nil.
// Everything below e must have been linked.
func findCycle(e *entry, path []*entry) []*entry {
	if e.acyclic || e.state != waiting || len(e.deps) == 0 {
		return nil
	}
	if e.onPath {
		return path[slices.Index(path, e):]
	}
	e.onPath = true
	defer func() { e.onPath = false }()
	path = append(path, e)
	for _, dep := range e.deps {
		if ring := findCycle(dep, path); ring != nil {
			return ring
		}
	}
	e.acyclic = true
	return nil
}

func cycleError(ring []string) error {
	return &fs.PathError{Op: "resolve", Path: ring[0],
		Err: fmt.Errorf("dependency cycle: %s -> %s", strings.Join(ring, " -> "), ring[0])}
}
