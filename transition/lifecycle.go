package transition

import (
	"fmt"
	"slices"

	"github.com/segue/segue/data"
	"github.com/segue/segue/events"
	"github.com/segue/segue/handlers"
)

// begin makes a request the running one.
func (m *Manager) begin(req *request) {
	r := &run{m: m, req: req, scene: req.scene, legacy: legacy{previous: m.stack}}
	inherits := m.legacy != nil
	if inherits {
		r.legacy, m.legacy = *m.legacy, nil
	}
	m.run = r
	r.describe()
	if r.refused == nil {
		r.arrange()
	}
	// Even a request that cannot run owes the recovery and the cover it inherited.
	if r.refused != nil && (inherits || m.cover.value > 0) {
		r.route.framed = true
	}
	r.weigh()
	m.retryKeep()
	r.shown = Status{Busy: true, Kind: req.kind, From: r.data.From.Name, To: r.data.To.Name, Style: m.cover.fade.Style}
	r.show()
	publish(m, events.Started{Data: r.data, Scene: r.scene})
}

// launch takes a request that has just begun to its first stage, if it has one.
func (r *run) launch() {
	switch r.launched = true; {
	case r.route != (route{}):
		r.move(r.route.after(data.Idle))
	case r.refused != nil:
		r.report(r.refused)
	default:
		r.committed = true // there is nothing to do
	}
}

// describe fills in the data, and checks the request against the scenes it finds.
func (r *run) describe() {
	m, req := r.m, r.req
	r.data = &data.SceneChangeData{ID: req.ticket.id, Kind: req.kind, Payload: req.payload}
	origin := m.stack
	if origin.base() == nil {
		origin = r.previous
	}
	if base := origin.base(); base != nil && req.kind != data.Add {
		r.data.From = base.Scene
		if req.kind == data.Reload && !req.hasPayload {
			r.data.Payload = base.Payload
		}
	}
	switch req.kind {
	case data.Change, data.Add:
		r.data.To, _ = m.catalog.find(req.scene)
	case data.Remove:
		r.data.From, _ = m.catalog.find(req.scene)
	case data.Reload:
		r.data.To, r.scene = r.data.From, r.data.From.Name
	case data.Close:
		r.scene = r.data.From.Name
	}
	base, additive := origin.names()
	r.refused = m.admit(req, outlook{base: base, additive: additive})
}

// arrange decides who leaves, who arrives, who is paused, and the route.
func (r *run) arrange() {
	m, req := r.m, r.req
	var party []data.Scene
	if r.data.To.Name != "" {
		party = m.catalog.party(r.data.To.Name)
	}
	leaving, arriving := m.stack.arrange(req, party)
	r.leaving = leaving
	visits := m.newVisits(arriving, r.data.Payload, req.replacesBase())
	if len(visits) > 0 {
		r.arrival = &arrival{run: r, visits: visits}
	}
	ceiling := max(m.stack.ceiling(), visits.ceiling())
	for _, v := range m.stack {
		v.suspended = v.order < ceiling && (v.paused || !slices.Contains(leaving, v))
	}
	m.repause()

	r.route = route{exits: len(leaving) > 0 || req.replacesBase(), enters: len(visits) > 0}
	if r.route == (route{}) {
		return
	}
	r.route.covered = req.replacesBase() || req.fade != nil
	r.route.framed = r.route.covered || r.route.exits && r.route.enters
	if req.fade != nil {
		m.cover.fade = *req.fade
	} else if req.replacesBase() {
		m.cover.fade = m.routes.fade(r.data.From.Name, r.data.To.Name)
	}
	if req.replacesBase() {
		r.steps = slices.Clip(m.steps)
	}
}

// weigh shares the progress bar out among the stages and steps that will run.
func (r *run) weigh() {
	for _, row := range r.m.machine.table {
		if !r.route.has(row.Stage) {
			row.Weight = 0
		}
		r.progress.add(row.Weight)
	}
	for _, s := range r.steps {
		if s.After == data.FadeOut {
			s.Weight = 0
		}
		r.progress.add(s.Weight)
	}
}

// settle ends the uncertainty: the scenes that are live now are here to stay.
// It wakes those that no modal covers, and tells them of the modals that left.
func (r *run) settle() {
	for i, modal := range slices.Backward(r.previous) {
		replaced := r.m.stack.find(modal.Scene.Name)
		if !modal.isModal() || replaced != nil && replaced.order == modal.order {
			continue
		}
		news := result{from: modal.Scene.Name}
		if r.committed && r.req.kind == data.Remove && modal.Scene.Name == r.scene {
			news.value = r.data.Payload
		}
		for _, v := range slices.Backward(r.previous[:i]) {
			v.results = append(v.results, news)
			if v.isModal() {
				break // those further down were waiting for this one
			}
		}
	}
	for _, v := range r.m.stack {
		v.leaving, v.suspended = false, false
	}
	r.m.repause()
	for _, v := range r.m.stack {
		if !v.paused {
			r.deliverResults(v)
		}
	}
}

func (r *run) deliverResults(v *visit) {
	results := v.results
	v.results = nil
	resumer, ok := v.Handler.(handlers.Resumer)
	if !ok {
		return
	}
	for _, news := range results {
		err := r.m.invoke(v, "OnResume", func() error { return resumer.OnResume(&v.Visit, news.from, news.value) })
		if err != nil {
			r.report(&blame{scene: v.Scene.Name, error: err})
		}
	}
}

// finish retires the request, and only then publishes Finished.
func (r *run) finish() {
	m := r.m
	origin := m.stack
	if m.legacy == nil {
		r.releaseSpent()
	} else if r.relight(); origin.base() == nil {
		origin = r.previous
	}
	if r.committed {
		r.progress.complete()
		if r.err != nil {
			err := *r.err
			err.Committed, r.err = true, &err
		}
		for _, scene := range r.req.precache {
			_, _ = m.precaches.add(scene, options{}, r.req.serial) // fails only once closed
		}
	}
	if r.req.kind == data.Close {
		m.cover.value = 0
		if r.err != nil {
			m.faults = append(m.faults, r.err)
		}
	} else if r.recovery.left && m.stack.stranded() && !m.queue.changeWaits() {
		m.faults = append(m.faults, fmt.Errorf("%w; %w", r.err, ErrNoScene))
	}
	m.markShown()
	r.show()
	m.run = nil
	m.retired++
	base, additive := origin.names()
	m.queue.retire(r.err, base, additive)
	publish(m, events.Finished{Data: r.data, Scene: m.Current(), Err: r.req.ticket.Err()})
}
