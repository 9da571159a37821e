package transition

import (
	"fmt"

	"github.com/segue/segue/asset"
	"github.com/segue/segue/data"
	"github.com/segue/segue/events"
	"github.com/segue/segue/internal/panics"
	"github.com/segue/segue/internal/seam"
	"github.com/segue/segue/internal/store"
)

// arrival brings some visits from their files to the stack. A request has one
// for its target, and recovery has its own.
type arrival struct {
	*run
	visits stack

	// One batch loads for all the visits, so that what they share counts once.
	// With several visits it has a scope of its own, from which each takes its
	// part once everything is resident.
	batch  *store.Batch
	shared *asset.Scope
	needs  []store.Request
}

// pending returns the visits that have not entered.
func (a *arrival) pending() stack { return a.visits.filter(func(v *visit) bool { return !v.live }) }

// addNeeds adds what a scene loads to a request to the cache.
func (m *Manager) addNeeds(r *store.Request, s data.Scene, payload any) error {
	r.Patterns = append(r.Patterns, s.Assets)
	r.Files = append(r.Files, optional(s.Environment)...)
	r.Late = append(r.Late, optional(s.Map)...)
	registered, _ := m.table().Types.Get(s.Type)
	for _, preload := range registered.Preloads {
		if err := panics.Run(func() { r.Patterns = append(r.Patterns, preload(s, payload)) }); err != nil {
			return &blame{scene: s.Name, error: fmt.Errorf("PreloadFunc: %w", err)}
		}
	}
	return nil
}

// partyNeeds returns what scenes load, of which the first gets the payload.
func (m *Manager) partyNeeds(scenes []data.Scene, payload any) (r store.Request, err error) {
	for i := 0; i < len(scenes) && err == nil; i, payload = i+1, nil {
		err = m.addNeeds(&r, scenes[i], payload)
	}
	return r, err
}

// pin starts to find and hold everything that the visits need.
func (a *arrival) pin() (bool, error) {
	all := store.Request{Reach: store.Resolve, Known: a.m.precachedBatches()}
	for _, v := range a.visits {
		var own store.Request
		if err := a.m.addNeeds(&own, v.Scene, v.Payload); err != nil {
			return false, err
		}
		a.needs = append(a.needs, own)
		all.Patterns = append(all.Patterns, own.Patterns...)
		all.Files, all.Late = append(all.Files, own.Files...), append(all.Late, own.Late...)
	}
	scope := a.visits[0].Assets
	if len(a.visits) > 1 {
		a.shared = a.m.assets.NewScope(a.visits[0].Scene.Name)
		scope = a.shared
	}
	a.batch = (*seam.Of(scope)).Load(all)
	return true, nil
}

// resolve waits until every file is known to exist, and Config.Keep is in. It
// lets decoding start if the loading mode says so.
func (a *arrival) resolve() (bool, error) {
	if k := &a.m.keep; !k.loaded && a.stage != data.Recover {
		if done, err := a.await(k.batch, finished); !done {
			return false, err
		}
		a.m.updateKeep()
	}
	if a.req.loading != AfterUnload && a.stage != data.Recover {
		a.batch.SetReach(store.All)
	}
	return a.await(a.batch, func(p store.Progress) bool { return p.Resolved })
}

// preload waits for everything but the maps themselves.
func (a *arrival) preload() (bool, error) {
	if a.req.loading == AfterUnload {
		a.batch.SetReach(store.Early)
	}
	return a.await(a.batch, func(p store.Progress) bool { return p.Done == p.Total })
}

// build waits for everything.
func (a *arrival) build() (bool, error) {
	a.batch.SetReach(store.All)
	return a.await(a.batch, finished)
}

func finished(p store.Progress) bool { return p.Finished }

// await works on a batch within the budget. It fails at the batch's first error.
func (a *arrival) await(batch *store.Batch, enough func(store.Progress) bool) (bool, error) {
	p := batch.Progress()
	for p.First == nil && !enough(p) && a.m.stepAssets() {
		p = batch.Progress()
	}
	if batch == a.batch && p.Resolved && p.First == nil && a.stage != data.Recover {
		a.preloads = data.Count{Done: p.Done, Total: p.Total}
		if p.Total > 0 || a.stage == data.Preload {
			a.progress.set(int(data.Preload), p.Fraction)
		}
	}
	if p.First != nil || enough(p) {
		a.watch = watchdog{}
		return p.First == nil, assetFault(p.First)
	}
	a.watch.batch = batch
	if limit := a.m.timeout(); a.watch.barks(a.m.clock.now, limit, p.Headway) {
		return false, a.watch.timeout(limit)
	}
	return false, nil
}

// drain disposes of unowned assets within the budget.
func (m *Manager) drain() store.Totals {
	totals := m.cache.Totals()
	for !drained(totals) && m.stepAssets() {
		totals = m.cache.Totals()
	}
	return totals
}

func drained(t store.Totals) bool { return t.Settled && t.Orphans == 0 }

// loadMap builds the maps, makes the handlers, applies the environment and
// runs OnMapLoaded.
func (a *arrival) loadMap() []op {
	ops := []op{a.build, do(func() { a.answerAdopted(nil) })}
	if len(a.visits) > 1 {
		for i := range a.visits {
			ops = append(ops, a.takePart(i))
		}
		ops = append(ops, do(func() { a.shared.Release() }))
	}
	ops = append(ops, a.equip, do(a.relight))
	for i, v := range a.visits {
		ops = append(ops, a.hook(v, onMapLoaded, share{data.LoadMap, i + 1, len(a.visits) + 1}))
	}
	return append(ops, do(func() {
		publish(a.m, events.MapLoaded{Data: a.data, Stage: a.stage, Scene: a.visits[0].Scene.Name})
	}))
}

func (a *arrival) takePart(i int) op {
	var part *store.Batch
	return func() (bool, error) {
		if part == nil {
			a.needs[i].Known = []*store.Batch{a.batch}
			part = (*seam.Of(a.visits[i].Assets)).Load(a.needs[i])
		}
		return a.await(part, finished)
	}
}

// equip gives each visit its map, environment and handler.
func (a *arrival) equip() (bool, error) {
	if a.stage != data.Recover {
		a.visits[0].Payload = a.data.Payload
	}
	for _, v := range a.visits {
		if err := panics.Catch(func() error { return a.m.equip(v) }); err != nil {
			return false, &blame{scene: v.Scene.Name, error: err}
		}
	}
	return true, nil
}

func (m *Manager) equip(v *visit) (err error) {
	s := &v.Scene
	if s.Map != "" {
		if v.Map, err = asset.Get[any](v.Assets, s.Map); err != nil {
			return err
		}
	}
	if s.Environment != "" {
		env, err := asset.Get[data.Environment](v.Assets, s.Environment)
		if err != nil {
			return err
		}
		v.environment = &env
	}
	if err := m.handled(*s, true); err != nil || s.Type == "" {
		return err
	}
	registered, _ := m.table().Types.Get(s.Type)
	if v.Handler, err = registered.New(); err != nil {
		return fmt.Errorf("factory of type %q: %w", s.Type, err)
	}
	return nil
}

// enter runs OnEnter, bottom first. With the last one the change has happened.
func (a *arrival) enter() (ops []op) {
	for i, v := range a.visits {
		onEnter := a.hook(v, onEnter, share{data.Enter, i, len(a.visits)})
		ops = append(ops, do(func() { a.announce(v) }), func() (bool, error) {
			if done, err := onEnter(); !done {
				return false, err
			}
			a.m.setLive(v, true)
			if i == len(a.visits)-1 {
				a.arrival, a.committed = nil, a.stage == data.Enter
			}
			publish(a.m, events.SceneEntered{Data: a.data, Stage: a.stage, Scene: v.Scene.Name})
			return true, nil
		})
	}
	return ops
}

// abandon ends the visits that have not entered, and stops loading for them.
func (a *arrival) abandon() {
	a.arrival = nil
	if a.batch != nil && !a.batch.Progress().Finished {
		a.batch.SetReach(store.Resolve)
	}
	if a.shared != nil {
		a.spent = append(a.spent, a.shared)
	}
	pending := a.pending()
	for i := range pending {
		a.endVisit(pending[len(pending)-1-i])
	}
}
