package transition

import (
	"errors"
	"fmt"
	"slices"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/coro"
	"github.com/segue/segue/data"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/internal/corolink"
	"github.com/segue/segue/internal/panics"
	"github.com/segue/segue/internal/seam"
	"github.com/segue/segue/internal/store"
)

type hookName string

const (
	onEnter     hookName = "OnEnter"
	onExit      hookName = "OnExit"
	onMapLoaded hookName = "OnMapLoaded"
)

// call is the hook or step that is running.
type call struct {
	name     string
	task     corolink.Driven
	shielded bool // a cancel waits for it

	report  data.Count
	loaded  load
	headway int // counts the changes to those two
}

// load is how far a batch that a hook awaits has come.
type load struct {
	batch   *store.Batch
	headway int
}

// share is a hook's slice of its stage's progress: number i of n.
type share struct {
	stage data.Stage
	i, n  int
}

func (m *Manager) findHook(v *visit, name hookName) handlers.Hook {
	switch {
	case name == onMapLoaded:
		hook, _ := m.table().MapHooks.Get(v.Scene.Name)
		return hook
	case v.Handler == nil && seam.Of(m).Intercept == nil:
		return nil
	case v.Handler == nil:
		return handlers.Base{}.OnEnter // so that a test can aim a fault at the scene
	case name == onEnter:
		return v.Handler.OnEnter
	default:
		return v.Handler.OnExit
	}
}

// hook returns the op that runs a visit's hook, if it has that one.
func (r *run) hook(v *visit, name hookName, part share) op {
	advance := func(done float64) { r.progress.set(int(part.stage), (float64(part.i)+done)/float64(part.n)) }
	return func() (bool, error) {
		if r.call == nil {
			hook := r.m.findHook(v, name)
			if hook == nil {
				advance(1)
				return true, nil
			}
			r.startHook(v, name, hook)
		}
		c := r.call
		done, err := r.resume()
		if done && err == nil {
			advance(1)
			return true, nil
		}
		if !done {
			advance(fraction(c.report.Done, c.report.Total))
			if err = r.watchHook(); err == nil {
				return false, nil
			}
		}
		return false, blameCall(v.Scene.Name, string(name), err)
	}
}

func (r *run) startHook(v *visit, name hookName, hook handlers.Hook) {
	r.start(v.Scene.Name+"."+string(name), corolink.Hook, func(co *coro.Co) error {
		c, ctx := r.call, &handlers.Context{Co: co, Visit: &v.Visit, Data: r.data}
		*seam.Of(ctx) = func(done, total int) {
			if report := (data.Count{Done: done, Total: total}); report != c.report {
				c.report = report
				c.headway++
			}
		}
		return hook(ctx)
	})
	r.call.shielded = name == onExit
}

// blameCall names a hook or step in its error, and the asset if a load failed
// or timed out.
func blameCall(scene, name string, err error) error {
	b := &blame{scene: scene, error: fmt.Errorf("%s: %w", name, err)}
	if timeout := (*blame)(nil); errors.As(err, &timeout) {
		b.asset = timeout.asset
	} else if failure := (*store.Failure)(nil); errors.As(err, &failure) {
		b.asset = pathIn(failure)
	}
	return b
}

func (r *run) start(name string, kind corolink.Kind, body coro.Func) {
	intercept := seam.Of(r.m).Intercept
	r.call = &call{name: name, task: r.m.host.Spawn(name, kind, func(co *coro.Co) error {
		if intercept != nil {
			if err := intercept(name, co); err != nil {
				return err
			}
		}
		return panics.Sound(body(co))
	})}
}

// resume runs the call up to its next wait. While it runs no request can
// finish, so waiting for one is refused.
func (r *run) resume() (done bool, err error) {
	task := r.call.task
	task.Resume()
	if ticket, ok := task.Awaiting().(*Ticket); ok && !ticket.Finished() &&
		(ticket.queue == &r.m.queue || slices.Contains(r.adopted, ticket)) {
		task.Interrupt(ErrWouldDeadlock)
		task.Resume()
	}
	if task.Finished() {
		r.call = nil
		return true, task.Err()
	}
	r.watch.batch = nil
	if batch, ok := task.Awaiting().(*asset.Batch); ok {
		r.watch.batch = *seam.Of(batch)
	}
	return false, nil
}

// watchHook unwinds a hook that has made no headway for too long.
func (r *run) watchHook() error {
	c := r.call
	if batch := r.watch.batch; batch != nil {
		if loaded := (load{batch, batch.Progress().Headway}); loaded != c.loaded {
			c.loaded = loaded
			c.headway++
		}
	}
	limit := r.m.timeout()
	if !r.watch.barks(r.m.clock.now, limit, c.headway) {
		return nil
	}
	err := r.watch.timeout(limit)
	r.stopCall()
	return err
}

func (r *run) stopCall() {
	if c := r.call; c != nil {
		r.call = nil
		c.task.Stop()
		if err := c.task.Err(); err != nil && err != coro.ErrStopped { //nolint:errorlint // anything more is a defer's panic
			r.report(fmt.Errorf("%s: %w", c.name, err))
		}
	}
}
