package transition

import (
	"reflect"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/data"
	"github.com/segue/segue/events"
	"github.com/segue/segue/internal/stages"
)

// maxStarts bounds the requests that start in one frame, where scenes redirect
// in a long chain and the clock is too coarse to stop them.
const maxStarts = 8

// op is one piece of a stage. It is called once a frame until it is done or fails.
type op func() (done bool, err error)

// do makes an op of something that neither waits nor fails.
func do(f func()) op {
	return func() (bool, error) { f(); return true, nil }
}

// run is a request on its way through the machine.
type run struct {
	m     *Manager
	req   *request
	data  *data.SceneChangeData
	scene string // the one that the request names
	route route
	steps []Step

	stage data.Stage
	ops   []op // what is left of the stage
	call  *call
	watch watchdog

	legacy
	leaving stack
	arrival *arrival

	progress          progress
	unloads, preloads data.Count
	shown             Status // as last published

	refused   error // why it cannot run at all
	launched  bool  // so Idle is its end, not its start
	committed bool  // the change has happened, and nothing undoes it
	recovery  recovery
	err       *Error
	adopted   []*Ticket // of half-finished pre-caches that it took over
}

// legacy is what a replacing request inherits.
type legacy struct {
	previous stack          // the scenes to fall back on
	spent    []*asset.Scope // of ended visits; held until what is needed next is pinned
}

// route is the part of the stage table that a request passes through.
type route struct {
	framed  bool // by FadeIn and FadeOut
	covered bool // and the cover rises
	exits   bool // Exit and Unload
	enters  bool // Preload, LoadMap and Enter
}

func (p route) has(s data.Stage) bool {
	switch s {
	case data.Exit, data.Unload:
		return p.exits
	case data.Preload, data.LoadMap, data.Enter:
		return p.enters
	}
	return p.framed
}

// after returns the move at the end of a stage.
func (p route) after(s data.Stage) stages.Move {
	switch {
	case s == data.Idle && !p.framed && p.exits, s == data.Unload && !p.enters && p.framed:
		return stages.Remove
	case s == data.Idle && !p.framed, s == data.FadeIn && !p.exits:
		return stages.Add
	case s == data.Unload && !p.enters, (s == data.Enter || s == data.Recover) && !p.framed:
		return stages.Done
	}
	return stages.Next
}

// advance carries the requests as far as this frame allows.
func (m *Manager) advance() {
	for starts := 0; ; {
		switch {
		case m.run != nil:
			if !m.run.step() {
				return
			}
		case starts >= maxStarts || starts > 0 && m.legacy == nil && m.host.Remaining() <= 0:
			return
		case m.queue.isClosed() && !m.shutdown.sealed:
			return // Close takes it from here
		default:
			req := m.queue.start()
			if req == nil {
				return
			}
			starts++
			m.begin(req)
		}
	}
}

// step runs one op, or ends the stage. It reports whether there is more to do
// in this frame.
func (r *run) step() bool {
	if r.stage == data.Idle {
		if r.launched {
			r.finish()
		} else {
			r.launch()
		}
		return true
	}
	if err := r.interruption(); err != nil {
		r.fail(err)
		return true
	}
	if len(r.ops) == 0 {
		r.progress.set(int(r.stage), 1)
		r.show()
		r.move(r.route.after(r.stage))
		return true
	}
	done, err := r.ops[0]()
	switch {
	case err != nil:
		r.show()
		r.fail(err)
		return true
	case done:
		r.ops, r.watch = r.ops[1:], watchdog{}
	}
	r.show()
	return done
}

// move takes an edge of the stage table.
func (r *run) move(move stages.Move) {
	r.stage, r.ops, r.watch = r.m.machine.move(move), nil, watchdog{}
	switch r.stage {
	case data.Idle:
		return
	case data.Enter:
		r.m.queue.mark(func() { r.req.entering = true })
		r.announce(r.arrival.visits[0])
	case data.FadeOut:
		r.progress.complete()
	}
	r.ops = append(r.program(), r.stepsAfter(r.stage)...)
	moved := r.sync()
	publish(r.m, events.StageEntered{Data: r.data, Stage: r.stage, Scene: r.scene, Progress: r.progress.value})
	if moved {
		r.publishProgress()
	}
}

// show brings the data and the status up to date, and tells of any progress.
func (r *run) show() {
	if r.sync() {
		r.publishProgress()
	}
}

func (r *run) sync() (progressed bool) {
	d, old := r.data, r.shown
	d.Stage, d.Progress, d.Unloads, d.Preloads = r.stage, r.progress.value, r.unloads, r.preloads
	s := old
	s.Stage, s.Progress, s.Unloads, s.Preloads, s.Cover = d.Stage, d.Progress, d.Unloads, d.Preloads, r.m.cover.value
	r.shown = s
	r.m.queue.mark(func() { r.m.queue.status = s })
	return s.Progress != old.Progress || s.Unloads != old.Unloads || s.Preloads != old.Preloads
}

func (r *run) publishProgress() {
	s := r.shown
	publish(r.m, events.Progressed{
		Data: r.data, Stage: s.Stage, Scene: r.scene, Progress: s.Progress, Unloads: s.Unloads, Preloads: s.Preloads,
	})
}

// relight works the environment out again, and announces a change.
func (r *run) relight() {
	visits := r.m.stack
	if r.arrival != nil {
		visits = visits.with(r.arrival.pending()...)
	}
	if env := visits.environment(); !reflect.DeepEqual(env, r.m.environment) {
		r.m.environment = env
		publish(r.m, events.EnvironmentChanged{Data: r.data, Environment: env})
	}
}

// releaseSpent lets go of the assets of the visits that have ended.
func (r *run) releaseSpent() {
	r.relight() // first, so that nobody is left drawing a disposed skybox
	for _, scope := range r.spent {
		scope.Release()
	}
	r.spent = nil
}
