package coro

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/segue/segue/internal/panics"
)

// closeGrace is how long Close waits, in real time, for functions given to Go.
const closeGrace = 2 * time.Second

// background is one function given to Go.
type background struct {
	task *Task
	done chan struct{}
	over atomic.Bool
	err  error
	gone atomic.Int32 // of the function and of a task that unwinds before it has the result
}

// leave logs a failure that nobody is left to return.
func (b *background) leave() {
	if b.gone.Add(1) == 2 && b.err != nil && !onlyStops(b.err, true) {
		b.task.co.s.logFailure(b.task, b.err)
	}
}

func (b *background) Finished() bool { return b.over.Load() }
func (b *background) Err() error     { return b.err }

// Go runs fn on a goroutine of its own, waits for it while the frames go on, and
// returns its error or its panic. Use it for anything that blocks. fn runs beside
// the game loop, so it must not wait on the Co or touch what the game is using.
//
// If the task is stopped, it unwinds without waiting for fn, whose context is
// cancelled. If fn then fails with anything but that context's error, it is logged.
func (c *Co) Go(fn func(ctx context.Context) error) error {
	c.enter()
	if fn == nil {
		return errNilFunc
	}
	s, ctx := c.s, c.Context()
	b := &background{task: c.t, done: make(chan struct{}), err: errGoexit}
	s.mu.Lock()
	s.background[b] = struct{}{}
	s.mu.Unlock()

	// The wait is set first, so that fn cannot mistake itself for the body.
	t, w := c.t, c.t.w
	t.wait, w.awaited = waitGo, b
	go func() {
		defer func() {
			b.leave()
			s.mu.Lock()
			delete(s.background, b)
			s.mu.Unlock()
			b.over.Store(true)
			close(b.done)
		}()
		b.err = panics.Catch(func() error { return fn(ctx) })
	}()
	w.yield(struct{}{})
	if t.stopping {
		b.leave()
	}
	c.enter()
	w.awaited = nil
	return b.err
}

// yieldToBackground lets functions given to Go run where nothing preempts a loop
// of updates.
func (s *Scheduler) yieldToBackground() {
	if runtime.GOARCH != "wasm" {
		return
	}
	s.mu.Lock()
	n := len(s.background)
	s.mu.Unlock()
	if n > 0 {
		runtime.Gosched()
	}
}

func (s *Scheduler) awaitBackground() error {
	s.mu.Lock()
	running := slices.Collect(maps.Keys(s.background))
	s.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), closeGrace)
	defer cancel()
	var late []string
	for _, b := range running {
		select {
		case <-b.done:
		case <-ctx.Done():
		}
		if !b.Finished() {
			late = append(late, b.task.name)
		}
	}
	if len(late) == 0 {
		return nil
	}
	slices.Sort(late)
	return fmt.Errorf("coro: closed, but after %v the functions that %q gave to Go are still running: make them return when their context is cancelled", closeGrace, late)
}
