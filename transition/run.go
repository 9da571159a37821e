package transition

import (
	"cmp"
	"fmt"

	"github.com/segue/segue/data"
	"github.com/segue/segue/events"
	"github.com/segue/segue/internal/managerlink"
	"github.com/segue/segue/internal/scenegraph"
	"github.com/segue/segue/internal/store"
)

// runTools is what a request needs besides the tools of its script.
type runTools struct {
	catalog    *catalog
	queue      *queue
	cover      *cover
	keep       *keep
	precaches  *precaches
	flow       *flow
	past       *past
	background *background
}

// run is a request on its way through the machine.
type run struct {
	script
	runTools
	req     *request
	steps   []Step
	covered bool // the cover rises

	previous stack    // the scenes to fall back on
	diff     diff     // the way to its goal, or to that of its recovery
	arrival  *arrival // until those visits have entered

	refresh *refresh
	earlier memory   // what Back or Restore returns to
	history *history // as it will be once the request has committed, from when that is known

	unloads data.Count
	shown   Status // as last published

	refused   error // why it cannot run at all
	committed bool  // the change has happened, and nothing undoes it
	recovery  recovery
}

// handover is what a replacing request inherits.
type handover struct {
	previous stack
	spent    []*store.Scope
}

// outcome is what a run tells the machine after a step.
type outcome uint8

const (
	waits     outcome = iota // for the next frame
	goesOn                   // there is more to do in this stage
	stageDone                // on to the next stage of its sequence
	fails                    // the scenes need recovery
	lifts                    // it failed, and the scenes are untouched
	yields                   // it failed, and another request takes over
)

func newRun(s scriptTools, t runTools, req *request, from handover) *run {
	r := &run{runTools: t, req: req, previous: from.previous, script: script{
		scriptTools: s, ticket: &req.ticket, scene: req.scene, spent: from.spent, priority: store.Transition,
		data: &data.SceneChangeData{ID: req.ticket.ID(), Kind: req.kind, Payload: req.payload, Event: req.firing.event},
	}}
	if r.refused = r.describe(); r.refused == nil {
		if r.pursue(r.goal(), req.loading); r.arrival != nil && r.refresh == nil {
			r.arrival.named = r.arrival.visits.find(r.data.To.Name)
		}
		r.scenes.suspend(r.diff)
		r.chooseFade()
	}
	return r
}

// origin returns the live scenes or, if they have no base, those to fall back on.
func (r *run) origin() stack {
	if r.scenes.stack.base() == nil {
		return r.previous
	}
	return r.scenes.stack
}

// describe fills in the data, and checks the request against the scenes it finds.
func (r *run) describe() error {
	req, origin := r.req, r.origin()
	if base := origin.base(); base != nil && req.kind != data.Add {
		r.data.From = base.Scene
		if req.kind == data.Reload && !req.hasPayload {
			r.data.Payload = base.entry().Payload
		}
	}
	switch req.kind {
	case data.Change, data.Add:
		r.data.To = r.catalog.scene(req.scene)
	case data.Remove:
		r.data.From = r.catalog.scene(req.scene)
	case data.Reload, data.Refresh:
		r.data.To, r.scene = r.data.From, r.data.From.Name
	case data.Close:
		r.scene = r.data.From.Name
	}
	base, additive := origin.names()
	admission := r.queue.admission
	err := cmp.Or(req.firing.fault, admission.stillDeclared(req), admission.admit(req, expectedStack{base: base, additive: additive}))
	switch {
	case err == nil && req.returns():
		err = r.describeReturn()
	case err == nil && req.refresh != nil:
		r.refresh, err = beginRefresh(r.previous, r.assets, r.catalog, r.keep, req.refresh)
	}
	return err
}

func (r *run) goal() scenegraph.Layout {
	if r.refresh != nil {
		return r.refresh.goal()
	}
	return r.req.goal(r.catalog, r.scenes.stack.layout(), r.data.To.Name, r.data.Payload, r.earlier.layout)
}

// pursue makes a layout the goal.
func (r *run) pursue(goal scenegraph.Layout, loading Loading) {
	if r.diff = r.scenes.diff(goal); len(r.diff.arriving) > 0 {
		r.arrival = &arrival{script: &r.script, visits: r.diff.arriving, loading: loading}
	}
	for old, fresh := range r.previous.replacedBy(r.diff.arriving) {
		fresh.fill(old.region)
	}
}

func (r *run) exits() bool {
	return len(r.diff.leaving) > 0 || r.req.replacesBase() || r.refresh.swapsKeep()
}
func (r *run) enters() bool { return len(r.diff.arriving) > 0 }

func (r *run) chooseFade() {
	switch {
	case !r.exits() && !r.enters():
		return
	case r.req.fade != nil:
		r.cover.use(*r.req.fade)
	case r.req.replacesBase():
		r.cover.use(r.catalog.fade(r.data.From.Name, r.data.To.Name))
	case r.refresh != nil:
		r.cover.holdLastFrame()
	default:
		return
	}
	if r.covered = true; r.cover.blends() && r.arrival != nil && !r.req.hasLoading {
		r.arrival.loading = BeforeFade
	}
}

// start announces the request.
func (r *run) start() {
	r.queue.mark(func() { r.req.begun = true })
	r.keep.retry()
	r.shown = Status{
		Busy: true, Kind: r.req.kind, From: r.data.From.Name, To: r.data.To.Name,
		Style: r.cover.fade.Style, Blend: r.cover.blends() && (r.covered || r.cover.value > 0),
	}
	r.show()
	publish(r.news, events.Started{Data: r.data, Scene: r.scene})
	if r.refresh != nil {
		publish(r.news, managerlink.Refresh{Phase: managerlink.Asked, Paths: r.req.refresh.paths})
	}
}

// skip ends a request that passes through no stage.
func (r *run) skip() {
	if r.refused != nil {
		r.report(r.refused)
	} else {
		r.commit() // there is nothing to do
	}
}

// begin starts the stage that the machine has entered.
func (r *run) begin(stage data.Stage, work func(*run) []op) {
	if r.stage, r.ops, r.waiting = stage, nil, nil; stage == data.Idle {
		return
	}
	r.ops = append(work(r), r.stepsAfter(stage)...)
	moved := r.updateStatus()
	publish(r.news, events.StageEntered{Data: r.data, Stage: stage, Scene: r.scene, Progress: r.progress.value})
	if moved {
		r.publishProgress()
	}
}

// step runs one op of the stage.
func (r *run) step() outcome {
	if r.recovery.unwinding {
		return r.unwind()
	}
	if !r.endVisits() {
		return waits
	}
	if err := r.interruption(); err != nil {
		return r.fail(err)
	}
	if len(r.ops) == 0 {
		r.progress.set(int(r.stage), 1)
		r.show()
		return stageDone
	}
	done, err := r.ops[0]()
	if err != nil {
		return r.fail(err)
	}
	if done {
		r.ops = r.ops[1:]
	}
	if r.show(); done {
		return goesOn
	}
	return waits
}

// commit makes the goal final.
func (r *run) commit() {
	r.past.set(r.historyAfter())
	r.committed = true
}

// finish retires the request, and only then returns the event that says so.
// replaced says that another request inherits its scenes and assets.
func (r *run) finish(replaced bool) events.Finished {
	origin := r.scenes.stack
	if r.applyEnvironment(); replaced {
		origin = r.origin()
	} else {
		r.releaseSpent()
	}
	if r.committed {
		r.progress.complete()
		for _, scene := range r.req.precache {
			_, _ = r.precaches.holds.add(scene, options{}, r.req.serial) // fails only once closed
		}
	}
	if r.refresh != nil {
		r.endRefresh()
	}
	if !r.committed {
		r.flow.holdBack(r.req.firing.key())
	} else if r.req.back {
		r.flow.holdBack(r.earlier.leftBy)
	}
	r.markShown()
	r.show()
	if r.req.kind == data.Close && r.err != nil {
		r.news.returnLater(r.finalError(r.committed))
	} else if r.recovery.left && r.scenes.stack.layout().Stranded() && !r.queue.changeWaits() {
		r.news.returnLater(fmt.Errorf("%w; %w", r.err, ErrNoScene))
		r.queue.noteStranded(r.req, r.previous.base())
	}
	r.scenes.busyLogged = false
	base, additive := origin.names()
	r.queue.retire(r.finalError(r.committed), base, additive)
	_, current := r.board.get()
	return events.Finished{Data: r.data, Scene: current, Err: r.ticket.Err()}
}

// endRefresh lets go of the old values, and of the loads ahead that have some.
func (r *run) endRefresh() {
	f := r.refresh
	if r.refresh = nil; r.committed {
		r.past.set(r.past.get().declaredIn(r.catalog))
		r.precaches.restart(f.outdated)
		r.background.restart(f.outdated)
	}
	f.end()
	publish(r.news, managerlink.Refresh{Phase: managerlink.Ended, Scenes: f.scenes, Err: r.data.Cause})
}

// decided reports whether the request will change the stack no further.
func (r *run) decided() bool { return r.committed || r.stage == data.FadeOut }

func (r *run) markShown() {
	if r.req.kind == data.Close {
		r.cover.value = 0
	}
	if r.cover.value == 0 {
		r.scenes.markShown()
	}
}

// show brings the data and the status up to date, and tells of any progress.
func (r *run) show() {
	if r.updateStatus() {
		r.publishProgress()
	}
}

func (r *run) updateStatus() (progressed bool) {
	d, old := r.data, r.shown
	d.Stage, d.Progress, d.Unloads, d.Preloads = r.stage, r.progress.value, r.unloads, r.preloads
	s := old
	s.Stage, s.Progress, s.Unloads, s.Preloads, s.Cover = d.Stage, d.Progress, d.Unloads, d.Preloads, r.cover.value
	r.shown = s
	r.board.set(s)
	return s.Progress != old.Progress || s.Unloads != old.Unloads || s.Preloads != old.Preloads
}

func (r *run) publishProgress() {
	s := r.shown
	publish(r.news, events.Progressed{
		Data: r.data, Stage: s.Stage, Scene: r.scene, Progress: s.Progress, Unloads: s.Unloads, Preloads: s.Preloads,
	})
}
