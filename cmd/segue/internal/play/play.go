// Package play runs scene changes with no display, in real time, and times them.
package play

import (
	"context"
	"errors"
	"time"

	"github.com/segue/segue/data"
	"github.com/segue/segue/events"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/internal/seam"
	"github.com/segue/segue/transition"
)

// Options say how to play.
type Options struct {
	Frame   time.Duration // between updates
	Slowest int           // how many assets to list
	// Watch is called after each update, with the index of the running change.
	Watch func(change int, status transition.Status)
}

// Handle gives every type of the scenes a handler that does nothing.
func Handle(m *transition.Manager, scenes []data.Scene) error {
	handled := map[data.SceneType]bool{"": true}
	for _, s := range scenes {
		if !handled[s.Type] {
			handled[s.Type] = true
			if err := m.Handlers().Register(s.Type, handlers.Base{}); err != nil {
				return err
			}
		}
	}
	return nil
}

// Run changes to each scene in turn, until one fails or ctx ends. Either way the
// result has what was measured; the error is that of the failed change.
func Run(ctx context.Context, m *transition.Manager, scenes []string, opts Options) (*Result, error) {
	p := &player{m: m, opts: opts, ticker: time.NewTicker(opts.Frame), last: time.Now()}
	defer p.ticker.Stop()
	defer (*seam.Of(m.Assets())).Observe(p.assets.observe)()
	defer events.Subscribe(m.Events(), func(e events.StageEntered) { p.watch.enter(e.Stage, time.Now()) })()
	defer events.Subscribe(m.Events(), func(events.Finished) { p.watch.enter(data.Idle, time.Now()) })()

	result := &Result{Changes: []Change{}}
	var err error
	for i := 0; i < len(scenes) && err == nil; i++ {
		if err = p.change(ctx, i, scenes[i]); err != nil {
			p.watch.Error = err.Error()
		}
		result.Changes = append(result.Changes, p.watch.Change)
		if i == 0 || p.watch.LongestUpdate.Time > result.LongestUpdate.Time {
			result.LongestUpdate = p.watch.LongestUpdate
		}
	}
	result.SlowestAssets = p.assets.slowest(opts.Slowest)
	if result.Interrupted = errors.Is(err, errInterrupted); result.Interrupted {
		err = nil
	}
	return result, err
}

var errInterrupted = errors.New("interrupted")

type player struct {
	m      *transition.Manager
	opts   Options
	ticker *time.Ticker
	last   time.Time // when the previous update began
	watch  stopwatch
	assets assetLog
}

func (p *player) change(ctx context.Context, index int, scene string) error {
	p.watch = stopwatch{Change: Change{From: p.m.Current(), To: scene, Stages: []Stage{}}}
	p.assets.begin(scene)
	ticket, err := p.m.Change(scene)
	for err == nil && !ticket.Finished() {
		select {
		case <-ctx.Done():
		case <-p.ticker.C:
		}
		now := time.Now()
		if ctx.Err() != nil { // a cancel would play the recovery, and keep the user waiting
			p.watch.enter(data.Idle, now)
			return errInterrupted
		}
		p.watch.time(func() { err = p.m.Update(now.Sub(p.last)) })
		p.last = now
		p.m.EndFrame()
		p.opts.Watch(index, p.m.Status())
	}
	if ticket != nil && ticket.Err() != nil {
		return ticket.Err()
	}
	return err
}
