package store

import (
	"context"
	"slices"
	"time"

	"github.com/segue/segue/internal/panics"
)

// What a probe has read is kept for Decode while all such content stays within
// these limits. The rest is read again.
const (
	maxKeptWanted   = maxBacklog / 2 // for an asset that is to be decoded now
	maxKeptUnwanted = 4 << 20        // while the old scene may still be in memory
)

// pipeline takes an entry through its jobs, as far as the game loop's inbox.
type pipeline struct {
	files  *files
	pool   *pool
	inbox  *inbox
	totals *Totals
	link   func(*entry)
	fail   func(*entry, error)

	speculativeLimit int64 // 0 for none
	kept             int64 // bytes in the entries' sources
	allocations      allocationMeter
	closed           bool // there is no game loop any more
}

// reschedule brings e's next piece of work in line with the demand for it.
func (p *pipeline) reschedule(e *entry) {
	if e.state >= finishing {
		return
	}
	decode := mostUrgent(&e.wantDecode)
	switch e.state {
	case probing:
		if e.job == nil {
			e.job = p.probeJob(e)
		}
		p.pool.schedule(e.job, mostUrgent(&e.wantProbe))
	case waiting:
		if decode != parked && e.missing == 0 {
			e.state, e.asked, e.job = working, time.Now(), p.readJob(e)
			p.pool.schedule(e.job, decode)
		}
	case working:
		p.pool.schedule(e.job, decode)
	case decoded:
		if decode > e.queued {
			p.queueToFinish(e, e.ahead, decode)
		}
	}
}

// stop frees all that e has in the pipeline, but for a decoded value.
func (p *pipeline) stop(e *entry) {
	if e.job != nil {
		p.pool.abandon(e.job)
	}
	p.takeSource(e)
	*p.pool.ahead.at(e.queued) -= e.ahead
}

// discard has the game loop free e's decoded or half-finished value.
func (p *pipeline) discard(e *entry) {
	value := e.value
	free := func() { e.loader.discard(value) }
	if e.steps != nil {
		free = e.steps.cancel
	}
	p.inbox.discards.push(discard{e.path, free})
}

func (p *pipeline) takeSource(e *entry) []byte {
	source := e.source
	e.source, p.kept = nil, p.kept-int64(len(source))
	return source
}

func (p *pipeline) queueToFinish(e *entry, bytes int64, priority Priority) {
	*p.pool.ahead.at(e.queued) -= e.ahead
	e.ahead, e.queued = bytes, priority
	*p.pool.ahead.at(e.queued) += e.ahead
	p.inbox.queueToFinish(e)
}

// newEntryJob returns a job whose failure is e's.
func (p *pipeline) newEntryJob(e *entry, phase Phase, blame func(error) error) *job {
	j := newJob(e.path, phase, func() {
		for _, i := range e.watchers {
			i.watcher.started()
		}
	})
	j.bytes = e.fileSize
	j.fail = func(err error) {
		e.took[phase] = j.took
		p.fail(e, blame(err))
	}
	return j
}

func (p *pipeline) probeJob(e *entry) *job {
	j := p.newEntryJob(e, Probe, func(err error) error { return probeError(e.path, e.via, err) })
	j.run = func(ctx context.Context) (func(), error) {
		found, err := probe(ctx, p.files, e.path, e.loader)
		if err != nil {
			return nil, err
		}
		return func() {
			if j.over {
				return
			}
			e.job, e.took[Probe], e.fileSize, e.named = nil, j.took, found.size, found.deps
			kept := p.kept + int64(len(found.source))
			if kept <= maxKeptUnwanted || kept <= maxKeptWanted && mostUrgent(&e.wantDecode) != parked {
				e.source, p.kept = found.source, kept
			}
			p.totals.set(e, linking, found.size)
			p.link(e)
		}, nil
	}
	return j
}

func (p *pipeline) readJob(e *entry) *job {
	source := e.source
	j := p.newEntryJob(e, Read, func(err error) error { return e.blame("read", err) })
	j.quiet = source != nil && e.loader.Estimate == nil
	j.run = func(ctx context.Context) (_ func(), err error) {
		if source == nil {
			if source, err = p.files.read(ctx, e.path); err != nil {
				return nil, err
			}
		}
		var estimate int64
		if e.loader.Estimate != nil {
			estimate = e.loader.Estimate(e.path, source)
		}
		return func() {
			if !j.over {
				p.takeSource(e)
				e.took[Read], e.job = j.took, p.decodeJob(e, source, estimate)
				p.checkFit(e, estimate)
				p.reschedule(e)
			}
		}, nil
	}
	return j
}

// checkFit counts what e is about to take, and tells its watchers if that is
// more than speculation may.
func (p *pipeline) checkFit(e *entry, estimate int64) {
	if estimate <= 0 {
		return
	}
	p.totals.set(e, working, estimate)
	if p.speculativeLimit > 0 && e.onlySpeculative() && p.totals.Speculative > p.speculativeLimit {
		for _, i := range slices.Clone(e.watchers) {
			i.watcher.cannotFit(i)
		}
	}
}

func (p *pipeline) decodeJob(e *entry, source []byte, estimate int64) *job {
	j := p.newEntryJob(e, Decode, func(err error) error { return e.blame("decode", err) })
	j.bytes = int64(len(source))
	measure := estimate <= 0 && !p.pool.inline() // inline, nothing is decoded ahead
	j.run = func(ctx context.Context) (func(), error) {
		content := source
		source = nil // the job may outlive it in a queue
		var before uint64
		if measure {
			before = allocatedSoFar()
		}
		value, err := e.loader.Decode(ctx, e.path, content)
		if err != nil {
			return nil, err
		}
		size, known := knownSize(value)
		ahead := max(j.bytes, size, estimate)
		if measure && !known {
			ahead = max(ahead, p.allocations.claimSince(before))
		}
		return func() { p.deliver(e, j, value, size, ahead) }, nil
	}
	return j
}

// deliver hands a decoded value to the game loop.
func (p *pipeline) deliver(e *entry, j *job, value any, size, ahead int64) {
	free := func() { e.loader.discard(value) }
	switch {
	case !j.over:
		e.state, e.job, e.value, e.took[Decode], e.decodedAt = decoded, nil, value, j.took, time.Now()
		if e.loader.Size != nil { // lets a prefetch that will not fit stop short of Finish
			p.totals.set(e, decoded, max(e.bytes, size))
		}
		p.queueToFinish(e, ahead, max(j.priority, Precache))
	case p.closed: // there is nobody to tell of a panic
		p.pool.mu.unlocked(func() { _ = panics.Run(free) })
	default:
		p.inbox.discards.push(discard{e.path, free})
	}
}
