package transitiontest

import (
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/data"
	"github.com/segue/segue/events"
	"github.com/segue/segue/internal/seam"
	"github.com/segue/segue/internal/store"
	"github.com/segue/segue/transition"
)

const (
	// frame is a sixtieth of a second, rounded up so that sixty fill one.
	frame = time.Second/60 + 1
	// maxFrames and maxRequests end an action that is lively but endless.
	maxFrames   = 1_000_000
	maxRequests = 10_000
)

// player plays one row on one manager.
type player struct {
	t       testing.TB
	game    Game
	m       *transition.Manager
	clock   atomic.Int64
	workers workers
	rules   rules

	patience time.Duration // how long the status may stand still
	lenient  bool          // a fault is being explored, so the row's own wants are void
	stuck    bool
	closed   bool

	faults   []*fault
	triggers []trigger // waiting for their stage
	timed    []trigger // waiting for their time
	tickets  []*transition.Ticket
	survey   *survey // of the action being performed
	surveys  []*survey

	trace    []string
	stages   []data.Stage
	loads    []string
	errsMu   sync.Mutex // a game's worker may log
	errs     []error
	closeErr error
	problems []string
}

func newPlayer(t testing.TB, g Game) *player {
	p := &player{t: t, game: g, patience: max(g.Config.Timeout, time.Minute) + 10*time.Second}
	p.rules.broken = p.problem
	return p
}

func (p *player) now() time.Duration { return time.Duration(p.clock.Load()) }

// play starts the game, reaches a scene, runs the script and closes.
func (p *player) play(from string, script func()) {
	cfg := p.game.Config
	cfg.Assets.Workers, cfg.Tasks.Now = asset.Inline, p.now
	cfg.Logger, cfg.Tasks.Logger = slog.New(newLogTap(p, cfg.Logger)), nil
	var err error
	if p.m, err = transition.New(cfg); err != nil {
		p.problem("the configuration is wrong: %v", err)
		return
	}
	defer p.close() // also when require ends the test from inside a hook
	p.wire()
	if p.game.Setup != nil {
		if err := p.game.Setup(p.m); err != nil {
			p.problem("Setup failed: %v", err)
			return
		}
	}
	p.rules.setupScopes = (*seam.Of(p.m.Assets())).ScopesMade()
	if from != "" {
		p.perform(Change(from))
	} else if p.m.Status().Busy {
		p.settle()
	}
	if err := errors.Join(p.errs...); err != nil {
		p.problem("From %q was not reached without a failure: %v", from, err)
		return
	}
	p.trace, p.stages, p.loads, p.surveys = nil, nil, nil, nil
	script()
}

func (p *player) wire() {
	link, bus, cache := seam.Of(p.m), p.m.Events(), *seam.Of(p.m.Assets())
	link.Intercept = p.intercept
	link.Failed = func(stage data.Stage) { p.record("!" + stage.String()) }
	link.Sleep = func() { p.pass() }
	link.Emptied = func() {
		p.closed = true
		p.rules.emptied(cache)
	}
	cache.SetGate(p.gate)
	cache.Observe(func(s store.Span) {
		if s.Phase == store.Decode && s.Err == nil {
			p.loads = append(p.loads, s.Path)
		}
	})
	(*seam.Of(p.m.Tasks())).Observe(&p.workers)
	p.rules.watch(bus)
	events.Subscribe(bus, func(e events.SceneEntered) { p.record("+" + e.Scene) })
	events.Subscribe(bus, func(e events.SceneExited) { p.record("-" + e.Scene) })
	events.Subscribe(bus, func(e events.Finished) { p.note(e.Err) })
	events.Subscribe(bus, func(e events.StageEntered) { p.reach(e.Stage) })
}

func (p *player) record(step string) { p.trace = append(p.trace, step) }

// note records a failure. A request's arrives by the log, the event and the
// ticket, and counts once.
func (p *player) note(err error) {
	p.errsMu.Lock()
	defer p.errsMu.Unlock()
	failure, ok := err.(*transition.Error) //nolint:errorlint // only the very same value is a repeat
	if err != nil && (!ok || !slices.Contains(p.errs, error(failure))) {
		p.errs = append(p.errs, err)
	}
}

// miss records that one of the row's own expectations was not met.
func (p *player) miss(format string, args ...any) {
	if !p.lenient {
		p.problem(format, args...)
	}
}

// perform does one of the row's actions, and runs the frames that follow it.
func (p *player) perform(a Action) {
	if p.stuck {
		return
	}
	if a.run == nil {
		p.problem("an Action is the zero value; make it with one of the package's functions")
		return
	}
	s := &survey{live: p.live(), base: p.m.Current(), began: p.now(), overlaps: p.m.Status().Busy}
	p.survey, p.surveys = s, append(p.surveys, s)
	known := len(p.errs)
	p.begin(a)
	for end := p.now() + a.wait; p.now() < end && !p.closed; {
		p.tick()
	}
	if a.settles {
		p.settle()
	}
	err := errors.Join(p.errs[known:]...)
	if a.succeeds && err != nil {
		p.problem("%s failed: %v", a.source, err)
	}
	s.reached, s.length, s.failed, p.survey = p.m.Current(), p.now()-s.began, err != nil, nil
}

func (p *player) begin(a Action) {
	p.triggers = append(p.triggers, a.triggers...)
	if a.run != nil {
		a.run(p)
	}
}

// reach fires the triggers of a stage.
func (p *player) reach(stage data.Stage) {
	p.stages = append(p.stages, stage)
	p.surveyStage(stage)
	p.fire(&p.triggers, func(t trigger) bool { return t.stage == stage })
}

func (p *player) fire(list *[]trigger, due func(trigger) bool) {
	var fired []trigger
	*list = slices.DeleteFunc(*list, func(t trigger) bool {
		if due(t) {
			fired = append(fired, t)
		}
		return due(t)
	})
	for _, t := range fired {
		for i, a := range t.actions {
			if p.begin(a); a.wait > 0 {
				p.timed = append(p.timed, trigger{due: p.now() + a.wait, actions: t.actions[i+1:]})
				break
			}
		}
	}
}

// pass moves the clock on by a frame, and returns that. Simulated time stands
// still while a hook waits for real work.
func (p *player) pass() time.Duration {
	if p.workers.awaited() {
		time.Sleep(50 * time.Microsecond)
		return 0
	}
	p.clock.Add(int64(frame))
	return frame
}

func (p *player) tick() {
	dt := p.pass()
	if p.fire(&p.timed, func(t trigger) bool { return t.due <= p.now() }); !p.closed {
		p.note(p.m.Update(dt))
		p.m.EndFrame()
		p.rules.sample(p.m.Status())
	}
}

func (p *player) busy() bool {
	totals := (*seam.Of(p.m.Assets())).Totals()
	return p.m.Status().Busy || seam.Of(p.m).Precaching() || len(p.timed) > 0 || !totals.Settled || totals.Orphans+totals.Spare > 0
}

// settle runs at least one frame, and more until nothing is going on.
func (p *player) settle() {
	status, traced, moved, requests := p.m.Status(), len(p.trace), p.now(), p.rules.started
	for frames := 0; !p.closed && !p.stuck && (frames == 0 || p.busy()); frames++ {
		p.tick()
		s := p.m.Status()
		timesOut := !s.Busy && p.game.Config.Timeout >= 0 // pre-caches do, one after another
		if s != status || len(p.trace) != traced || len(p.timed) > 0 || timesOut {
			status, traced, moved = s, len(p.trace), p.now()
		}
		switch {
		case p.now()-moved > p.patience:
			p.problem("stalled in %v for %v, waiting on %q", status.Stage, p.patience, p.m.WaitingOn())
		case frames > maxFrames || p.rules.started-requests > maxRequests:
			p.problem("never idle: %d requests in %d frames, and the last is to %q", p.rules.started-requests, frames, status.To)
			p.trace = p.trace[:min(len(p.trace), 20)]
		default:
			continue
		}
		p.stuck = true
	}
	if p.stuck {
		return
	}
	for _, t := range p.triggers {
		p.miss("At(data.%v) never fired: that stage was not reached", t.stage)
	}
	for _, ticket := range p.tickets {
		p.rules.answered(ticket)
		p.note(ticket.Err())
	}
	p.triggers, p.tickets = nil, nil
	p.rules.idle(p.m.Status())
}

// close ends the game, with the faults healed and the trace left as it is.
func (p *player) close() {
	trace := p.trace
	p.triggers, p.survey = nil, nil
	Heal().run(p)
	p.closeErr = p.m.Close()
	p.trace = trace
}

func (p *player) live() string {
	var names []string
	for _, v := range p.m.Live() {
		names = append(names, v.Scene.Name)
	}
	return strings.Join(names, " ")
}

func (p *player) wantLive(want string) {
	if got := p.live(); squeeze(got) != squeeze(want) {
		p.miss("want the live scenes %q, got %q", want, got)
	}
}
