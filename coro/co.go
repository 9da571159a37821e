package coro

import (
	"context"
	"fmt"
	"runtime"
	"time"
)

// Co is a coroutine's handle on itself. Except for Context, its methods are only
// for the body that it was given to, and what that body calls; they panic in
// another task, on another goroutine where that can be told, and after the end.
//
// A stopped task does not return from a wait: it unwinds, running its defers. A
// wait inside such a defer ends that deferred function, and the others still run.
// A panic that was on its way out through that defer is lost.
type Co struct {
	t *Task
	s *Scheduler
}

// Yield waits for the next Update.
func (c *Co) Yield() { c.switchInline((*Co).beforeYield, (*Co).afterSwitch) }

// WaitFrames waits for n updates. It returns at once if n is not positive.
func (c *Co) WaitFrames(n int) {
	c.enter()
	if n > 0 {
		c.sleep(waitFrames, int64(n))
	}
}

// Wait waits until the updates have added up to d of scaled time, and at least
// for the next Update. In the hooks and steps of a scene change, which must not
// freeze with the game, it is WaitRealtime.
func (c *Co) Wait(d time.Duration) {
	c.enter()
	if c.t.driven {
		c.sleep(waitRealtime, int64(d))
	} else {
		c.sleep(waitTime, int64(d))
	}
}

// WaitRealtime is Wait without the time scale. It too adds up the dt given to
// Update, and does not read a clock.
func (c *Co) WaitRealtime(d time.Duration) {
	c.enter()
	c.sleep(waitRealtime, int64(d))
}

// WaitUntil waits until cond is true, and returns at once if it already is. Each
// Update calls cond in the task's turn; cond must not wait, and its panic ends the task.
func (c *Co) WaitUntil(cond func() bool) {
	c.enter()
	if cond() {
		return
	}
	c.enter() // cond may have stopped the task
	w := c.t.w
	w.until = cond
	c.suspend(waitUntil)
	w.until = nil
}

// WaitFixedUpdate waits for the next [Scheduler.FixedUpdate], or for the end of
// Update in a game that never calls it.
func (c *Co) WaitFixedUpdate() {
	c.enter()
	c.suspend(waitFixedUpdate)
}

// WaitEndOfFrame waits for the next [Scheduler.EndFrame], or for the end of Update
// in a game that does not call it.
func (c *Co) WaitEndOfFrame() {
	c.enter()
	c.suspend(waitEndOfFrame)
}

// Checkpoint marks a place where long work may be cut. It returns at once unless
// the frame's budget is spent or, in a job, its queue's [Pacing] allows no further
// slice. Then it waits for a frame that has room. However little room there is,
// each Update resumes the task that has waited here longest, and each queue.
func (c *Co) Checkpoint() {
	c.enter()
	if q := c.t.group.queue; q != nil {
		if q.grant() {
			return
		}
	} else if c.s.meter.grant() {
		return
	}
	c.suspend(waitCheckpoint)
}

// Delta returns the scaled dt of the latest Update, or inside
// [Scheduler.FixedUpdate] the dt of that. In the hooks and steps of a scene change
// it is unscaled.
func (c *Co) Delta() time.Duration {
	c.check()
	if c.t.driven && !c.s.fixed {
		return c.s.unscaled
	}
	return c.s.delta
}

// Context returns a context that is cancelled when the task is stopped or ends.
// It is safe from any goroutine.
func (c *Co) Context() context.Context {
	c.s.mu.Lock()
	defer c.s.mu.Unlock()
	if c.t.ctx == nil {
		c.t.ctx = newTaskContext()
	}
	return c.t.ctx.Context
}

// check panics unless the caller is the body that c belongs to.
func (c *Co) check() {
	if c.s.current != c.t || c.t.wait != waitNone {
		c.misused()
	}
}

func (c *Co) misused() {
	if c.t.Finished() {
		panic(fmt.Sprintf("coro: the Co of task %q was used after the task ended", c.t.name))
	}
	panic(fmt.Sprintf("coro: the Co of task %q was used outside its body: each task must wait on the Co that it was given, and not in a condition or on another goroutine", c.t.name))
}

// enter begins every wait.
func (c *Co) enter() {
	if t := c.t; c.s.current != t || t.wait != waitNone || t.stopping {
		c.unwind()
	}
}

func (c *Co) sleep(clock wait, amount int64) {
	c.t.w.deadline = max(amount, 0)
	c.suspend(clock)
}

func (c *Co) suspend(why wait) {
	c.t.wait = why
	c.t.w.yield(struct{}{})
	c.afterSwitch()
}

func (c *Co) afterSwitch() {
	if c.t.stopping {
		c.unwind()
	}
}

// switchInline is enter and suspend in a shape that the compiler inlines into the
// body, since it rates calls of parameters as cheap. After a switch the processor
// mispredicts every return, so each frame saved is about a tenth of a resume.
func (c *Co) switchInline(before func(*Co) func(struct{}) bool, after func(*Co)) {
	callYield(before(c))
	after(c)
}

func callYield(yield func(struct{}) bool) { yield(struct{}{}) }

func (c *Co) beforeYield() (yield func(struct{}) bool) {
	c.enter()
	c.t.wait = waitYield
	return c.t.w.yield
}

// unwind leaves the body of a stopped task. A panic does that without costing the
// goroutine, but can be recovered; a body that waits again gets what cannot be.
func (c *Co) unwind() {
	c.check()
	w := c.t.w
	if !w.unwound {
		w.unwound = true
		panic(unwinding{})
	}
	w.forced = true
	runtime.Goexit()
}
