package coro

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/segue/segue/internal/panics"
)

// closeGrace is how long Close waits, in real time, for functions given to Go.
const closeGrace = 2 * time.Second

// background is one function given to Go.
type background struct {
	task, group string
	log         failureLog
	done        chan struct{}
	over        atomic.Bool
	err         error
	gone        atomic.Int32 // of the function and of a task that unwinds before it has the result
}

// leave logs a failure that nobody is left to return.
func (b *background) leave() {
	if b.gone.Add(1) == 2 && b.err != nil && !onlyStops(b.err, true) {
		b.log.failure(b.task, b.group, b.err)
	}
}

func (b *background) Finished() bool { return b.over.Load() }
func (b *background) Err() error     { return b.err }

// backgrounds is the set of those functions that are still running.
type backgrounds struct {
	log     failureLog
	mu      sync.Mutex
	running map[*background]struct{}
}

func (s *backgrounds) start(ctx context.Context, task, group string, fn func(context.Context) error) *background {
	b := &background{task: task, group: group, log: s.log, done: make(chan struct{}), err: errGoexit}
	s.mu.Lock()
	s.running[b] = struct{}{}
	s.mu.Unlock()
	go func() {
		defer func() {
			s.mu.Lock()
			delete(s.running, b)
			s.mu.Unlock()
			b.over.Store(true)
			close(b.done)
		}()
		defer b.leave()
		b.err = panics.Catch(func() error { return fn(ctx) })
	}()
	return b
}

// yield lets functions given to Go run where nothing preempts a loop
// of updates.
func (s *backgrounds) yield() {
	if runtime.GOARCH != "wasm" {
		return
	}
	s.mu.Lock()
	n := len(s.running)
	s.mu.Unlock()
	if n > 0 {
		runtime.Gosched()
	}
}

// wait gives the functions closeGrace to return, and names those that do not.
func (s *backgrounds) wait() error {
	s.mu.Lock()
	running := slices.Collect(maps.Keys(s.running))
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
			late = append(late, b.task)
		}
	}
	if len(late) == 0 {
		return nil
	}
	slices.Sort(late)
	return fmt.Errorf("coro: closed, but after %v the functions that %q gave to Go are still running: make them return when their context is cancelled", closeGrace, late)
}
