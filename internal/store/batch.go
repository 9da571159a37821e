package store

import (
	"errors"
	"slices"

	"github.com/segue/segue/internal/fspath"
)

// Request says what a batch loads. The batch keeps its slices.
type Request struct {
	Patterns   [][]string // paths or glob patterns
	Files      []string   // paths, whatever their characters
	Late       []string   // like Files, but not decoded before [All]
	Reach      Reach
	Background bool
	// Known are batches whose expansions of globs may be used again.
	Known []*Batch
}

// Reach says how far a batch takes its assets.
type Reach uint8

// The reaches.
const (
	All     Reach = iota // load everything
	Early                // load all but the late files
	Resolve              // find and pin everything, and decode nothing
)

// Batch is one request to load. Its methods are safe from any goroutine.
type Batch struct {
	scope    *Scope
	priority priority
	limit    Reach
	known    []*Batch

	// What is yet to be walked.
	patterns names
	files    names
	reached  []*entry
	globs    map[string][]string // nil matches while the job runs
	globJobs []*job
	checked  int // members that are known to lie on no cycle
	kicked   int // members that have seen the current limit

	seen    map[*entry]struct{}
	members []*entry // those that were not ready when first seen
	late    map[string]*entry
	unknown int // members and globs that have not been probed
	done    int // members that are ready or failed
	first   int // members before this index are done

	weight, weightDone int64
	headway            int

	errs                        []error
	err                         error
	walking, resolved, finished bool
}

func newBatch(s *Scope, r Request) *Batch {
	b := &Batch{
		scope: s, priority: foreground, limit: r.Reach, known: r.Known,
		patterns: slices.Clone(r.Patterns), files: [][]string{r.Files, r.Late},
		seen: map[*entry]struct{}{},
	}
	if r.Background {
		b.priority = background
	}
	if len(r.Late) > 0 {
		b.late = map[string]*entry{}
		for _, name := range r.Late {
			if clean, err := fspath.Clean(name); err == nil { // the walk reports the others
				b.late[clean] = nil
			}
		}
	}
	return b
}

func (b *Batch) decodes(e *entry) bool {
	if b.limit == Early {
		_, late := b.late[e.path]
		return !late
	}
	return b.limit == All
}

// wake queues the batch's chores.
func (b *Batch) wake() {
	if !b.walking && !b.finished {
		b.walking = true
		b.scope.cache.walks.push(b)
	}
}

// walk is a chore: it takes one step through what the batch asks for, and
// reports whether it has got as far as it can.
func (b *Batch) walk() (done bool) {
	c := b.scope.cache
	switch {
	case b.finished:
		return true
	case len(b.reached) > 0:
		dep := b.reached[len(b.reached)-1]
		b.reached = b.reached[:len(b.reached)-1]
		if _, late := b.late[dep.path]; late { // what needs it could never finish
			delete(b.late, dep.path)
			c.kick(dep)
		}
		b.add(dep)
	case b.files.more():
		b.ask(b.files.next(), false)
	case b.patterns.more():
		b.ask(b.patterns.next(), true)
	case b.kicked < len(b.members):
		b.kicked++
		c.kick(b.members[b.kicked-1])
	case b.unknown == 0 && b.checked < len(b.members):
		b.checkForCycle()
	default:
		b.walking, b.resolved, b.known = false, b.unknown == 0, nil
		b.finishIfDone()
		return true
	}
	return false
}

// names is lists of names, read one name at a time and never copied.
type names [][]string

func (n *names) more() bool {
	for len(*n) > 0 && len((*n)[0]) == 0 {
		*n = (*n)[1:]
	}
	return len(*n) > 0
}

func (n names) next() string {
	name := n[0][0]
	n[0] = n[0][1:]
	return name
}

func (b *Batch) ask(name string, mayBePattern bool) {
	c := b.scope.cache
	clean, err := fspath.Clean(name)
	switch {
	case err != nil:
		b.note(err)
	case mayBePattern && fspath.IsPattern(clean) && c.entries[clean] == nil:
		b.glob(clean)
	default:
		b.add(c.obtain(clean, ""))
	}
}

func (b *Batch) glob(pattern string) {
	if _, ok := b.globs[pattern]; ok {
		return
	}
	if b.globs == nil {
		b.globs = map[string][]string{}
	}
	b.globs[pattern] = nil
	b.unknown++
	for _, other := range b.known {
		if matches := other.globs[pattern]; matches != nil {
			b.globbed(pattern, matches, nil)
			return
		}
	}
	c := b.scope.cache
	if c.sealed {
		b.globbed(pattern, nil, errClosed)
		return
	}
	j := c.globJob(b, pattern)
	b.globJobs = append(b.globJobs, j)
	c.jobs.schedule(j, b.priority)
}

func (b *Batch) globbed(pattern string, matches []string, err error) {
	if err != nil {
		b.note(err)
	}
	b.globs[pattern] = matches
	b.files = append(b.files, matches)
	b.unknown--
	b.headway++
	b.wake()
}

// add pins e and watches it until it is ready or has failed.
func (b *Batch) add(e *entry) {
	if _, ok := b.seen[e]; ok || errors.Is(e.err, errReleased) { // called off when its parent failed
		return
	}
	b.seen[e] = struct{}{}
	b.headway++
	b.scope.take(e)
	for _, dep := range slices.Backward(e.deps) {
		b.reached = append(b.reached, dep)
	}
	switch e.state {
	case ready:
		return
	case failed:
		b.note(e.err)
		return
	}
	if _, late := b.late[e.path]; late {
		b.late[e.path] = e
	}
	if b.kicked == len(b.members) {
		b.kicked++
	}
	b.members = append(b.members, e)
	e.watchers = append(e.watchers, b)
	b.unknown++
	if e.state >= waiting {
		b.probed(e)
	}
	b.scope.cache.kick(e)
}

// reach tells the batch of a member's new dependency.
func (b *Batch) reach(dep *entry) {
	if !b.finished {
		b.reached = append(b.reached, dep)
		b.wake()
	}
}

// weight is e's share of the progress; an empty file has one too.
func (e *entry) weight() int64 { return e.fileSize + 1 }

func (b *Batch) probed(e *entry) {
	b.weight += e.weight()
	b.headway++
	if b.unknown--; b.unknown == 0 {
		b.wake()
	}
}

func (b *Batch) settled(e *entry, wasProbed bool) {
	if b.finished {
		return
	}
	if !wasProbed {
		b.probed(e)
	}
	if e.err != nil {
		b.note(e.err)
	}
	b.done++
	b.headway++
	b.weightDone += e.weight()
	b.finishIfDone()
}

func (b *Batch) checkForCycle() {
	ring := findCycle(b.members[b.checked], nil)
	if ring == nil {
		b.checked++
		return
	}
	paths := make([]string, len(ring))
	for i, e := range ring {
		paths[i] = e.path
	}
	b.scope.cache.fail(ring[0], cycleError(paths))
}

// note keeps an error. One that reaches the batch again, through the assets
// that needed the failed one, is kept once.
func (b *Batch) note(err error) {
	if len(b.errs) < maxErrors && !slices.Contains(b.errs, err) {
		b.errs = append(b.errs, err)
	}
}

func (b *Batch) finishIfDone() {
	if b.resolved && b.done == len(b.members) {
		b.end(nil)
	}
}

// Failure is the error of a batch. Its type tells an asset's *fs.PathError from
// one of the game's own, however the two have been wrapped.
type Failure struct{ error }

// Unwrap returns the batch's errors, joined.
func (f *Failure) Unwrap() error { return f.error }

func (b *Batch) end(err error) {
	if err != nil {
		b.note(err)
	}
	if b.finished = true; len(b.errs) > 0 {
		b.err = &Failure{errors.Join(b.errs...)}
	}
	for _, j := range b.globJobs {
		b.scope.cache.jobs.abandon(j)
	}
	b.seen, b.globJobs, b.known = nil, nil, nil
	delete(b.scope.batches, b)
}

// SetReach changes how far the batch takes its assets.
func (b *Batch) SetReach(r Reach) {
	c := b.scope.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	if b.limit != r {
		b.limit, b.kicked = r, 0
		b.wake()
		c.tidy()
	}
}
