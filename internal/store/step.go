package store

import (
	"errors"
	"io/fs"
	"time"

	"github.com/segue/segue/internal/panics"
)

const (
	// choresAtOnce bounds how long the mutex is held: some tens of microseconds.
	choresAtOnce = 256
	// MaxSteps bounds the steps of one frame where the clock is coarse or frozen.
	MaxSteps = 8192
)

func (c *Cache) hasChores() bool {
	return !c.notices.empty() || !c.walks.empty() || !c.links.empty() || !c.releases.empty()
}

// tidy does some chores and starts the jobs that they lead to. Any goroutine
// may. Notices go before walks, so that no batch joins a load that is bound to
// fail, and walks before releases, so that nothing goes that is about to be pinned.
func (c *Cache) tidy() {
	for n := 0; n < choresAtOnce && c.hasChores(); n++ {
		switch {
		case !c.notices.empty():
			if c.notify(c.notices.peek()) {
				c.notices.pop()
			}
		case !c.walks.empty():
			if c.walks.peek().walk() {
				c.walks.pop()
			}
		case !c.links.empty():
			if c.link(c.links.peek()) {
				c.links.pop()
			}
		default:
			if c.releases.peek().shed() {
				c.releases.pop()
			}
		}
	}
	c.dispatch()
}

// Frame starts a frame: jobs that the gate held back are tried again.
func (c *Cache) Frame() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, j := range c.jobs.gated {
		p := j.priority
		j.taken, j.priority = false, parked
		c.jobs.schedule(j, p)
	}
	c.jobs.gated = nil
}

// Step does one small piece of the game loop's work, and reports whether there
// was any. It leaves background loads alone.
func (c *Cache) Step() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return !c.stepping && c.step(foreground)
}

// StepBackground is Step for background loads, and for the spare assets that they leave.
func (c *Cache) StepBackground() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return !c.stepping && c.step(background)
}

func (c *Cache) step(p priority) bool {
	c.stepping = true
	defer func() { c.stepping = false }()
	hadChores := c.hasChores()
	if hadChores {
		if c.tidy(); c.hasChores() {
			return true
		}
	}
	// An orphan that is not yet doomed has a spare asset for its parent.
	if p == foreground && c.discardOne() || c.disposeOne(p) || c.totals.Orphans > 0 && c.disposeOne(background) || c.loadOne(p) {
		c.tidy()
		return true
	}
	return hadChores
}

func (c *Cache) discardOne() bool {
	if c.discards.empty() {
		return false
	}
	e := c.discards.pop()
	value := c.takeDecoded(e)
	c.letGo("discard", e, func() { e.loader.drop(value) })
	return true
}

func (c *Cache) takeDecoded(e *entry) any {
	value := e.value
	c.jobs.backlog[e.queued] -= e.backlog
	e.value, e.backlog = nil, 0
	return value
}

func (c *Cache) disposeOne(p priority) bool {
	for q := &c.doomed[p]; !q.empty(); {
		e := q.pop()
		if e.state != ready || e.held() || e.parents > 0 {
			continue // wanted again in the meantime
		}
		value, span := e.value, Span{Path: e.path, Phase: Dispose, Bytes: e.bytes, Start: time.Now()}
		e.value = nil
		c.set(e, disposed, 0)
		delete(c.entries, e.path)
		c.totals.Disposed++
		c.unlink(e) // only dooms the dependencies: their turn comes after this one
		if e.loader.Dispose != nil {
			c.letGo("dispose", e, func() { e.loader.Dispose(value) })
		}
		c.observe(span)
		return true
	}
	return false
}

// letGo calls a Dispose or Discard. Nobody waits for those, so a panic goes to
// the host, or is kept for Close.
func (c *Cache) letGo(op string, e *entry, f func()) {
	var err error
	report := c.report
	c.unlocked(func() {
		if err = panics.Run(f); err != nil {
			err = &fs.PathError{Op: op, Path: e.path, Err: err}
			if report != nil {
				report(err)
			}
		}
	})
	if err != nil && report == nil && len(c.faults) < maxErrors {
		c.faults = append(c.faults, err)
	}
}

// loadOne finishes an asset or, with no workers, runs a job.
func (c *Cache) loadOne(p priority) bool {
	for q := &c.decoded[p]; !q.empty(); {
		if e := q.pop(); e.state == decoded {
			c.finish(e, p)
			return true
		}
	}
	if c.workers == Inline {
		if j := c.jobs.next(p); j != nil {
			c.execute(j.begin(), j, c.gate)
			return true
		}
	}
	return false
}

func (c *Cache) finish(e *entry, p priority) {
	l, value, bytes := e.loader, c.takeDecoded(e), e.fileSize
	span := Span{Path: e.path, Phase: Finish, Asked: e.asked, Start: time.Now(), Background: p != foreground}
	e.state = finishing
	err := errors.New("the loader called runtime.Goexit")
	defer func() {
		span.Bytes, span.Err = bytes, err
		c.observe(span)
		if err == nil {
			c.succeed(e, value, bytes)
			return
		}
		e.state = waiting // Finish has had the decoded value, so nothing is left to discard
		c.fail(e, e.blame("finish", err))
	}()
	if l.Finish == nil && l.Size == nil {
		err = nil
		return
	}
	c.unlocked(func() {
		err = panics.Catch(func() (err error) {
			if l.Finish != nil {
				if value, err = l.Finish(value, c.viewOf(e)); err != nil {
					return err
				}
			}
			if l.Size != nil {
				err = panics.Run(func() { bytes = max(0, l.Size(value)) })
			}
			if err != nil && l.Dispose != nil {
				l.Dispose(value)
			}
			return err
		})
	})
}
