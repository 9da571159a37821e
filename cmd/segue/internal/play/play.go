// Package play runs scene changes and events with no display, in real time, and times them.
package play

import (
	"context"
	"errors"
	"time"

	"github.com/segue/segue/data"
	"github.com/segue/segue/events"
	"github.com/segue/segue/internal/seam"
	"github.com/segue/segue/transition"
)

// Options say how to play.
type Options struct {
	Frame   time.Duration // between updates
	Slowest int           // how many assets to list
	// Watch is called after each update, with the index of the running step.
	Watch func(step int, status transition.Status)
}

// Run plays each step in turn, until one fails or ctx ends. Either way the
// result has what was measured; the error is that of the failed step.
func Run(ctx context.Context, m *transition.Manager, steps []Step, opts Options) (*Result, error) {
	p := &player{m: m, opts: opts, ticker: time.NewTicker(opts.Frame), last: time.Now()}
	defer p.ticker.Stop()
	defer (*seam.Of(m.Assets())).Observe(p.assets.observe)()
	defer events.Subscribe(m.Events(), func(e events.Started) { p.aim(e.Scene) })()
	defer events.Subscribe(m.Events(), func(e events.StageEntered) { p.watch.enter(e.Stage, time.Now()) })()
	defer events.Subscribe(m.Events(), func(events.Finished) { p.watch.enter(data.Idle, time.Now()) })()

	result := &Result{Changes: []Change{}}
	var err error
	for i := 0; i < len(steps) && err == nil; i++ {
		if err = p.play(ctx, i, steps[i]); err != nil {
			p.watch.Error = err.Error()
		}
		result.Changes = append(result.Changes, p.watch.Change)
		if i == 0 || len(p.watch.Stages) > 0 && p.watch.LongestUpdate.Time > result.LongestUpdate.Time {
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

// aim names the scene that the running step is for. That of a fire is known only
// once a trigger has been taken.
func (p *player) aim(scene string) {
	p.watch.To = scene
	p.assets.begin(scene)
}

func (p *player) play(ctx context.Context, index int, step Step) error {
	p.watch = stopwatch{Change: Change{From: p.m.Current(), Event: step.Event, Stages: []Stage{}}}
	if step.Event == "" {
		p.aim(step.Scene)
	} else {
		// A door that led away opens again only after an update without its event.
		if err := p.m.Update(0); err != nil {
			return err
		}
		p.m.EndFrame()
	}
	ticket, err := step.request(p.m)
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
