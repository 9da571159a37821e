package transition

import (
	"slices"

	"github.com/segue/segue/data"
	"github.com/segue/segue/events"
)

// program returns the ops of the stage that has just begun.
func (r *run) program() []op {
	switch r.stage {
	case data.FadeIn:
		return r.fadeIn()
	case data.Exit:
		return r.exit()
	case data.Unload:
		return r.unload()
	case data.Preload:
		return r.preload()
	case data.LoadMap:
		return r.arrival.loadMap()
	case data.Enter:
		return append(r.arrival.enter(), do(r.settle))
	case data.FadeOut:
		return r.fadeOut()
	default:
		return r.recover()
	}
}

// fadeIn raises the cover while workers resolve the target.
func (r *run) fadeIn() []op {
	if r.refused != nil {
		return []op{func() (bool, error) { return false, r.refused }}
	}
	var ops []op
	resolve := do(func() {})
	if a := r.arrival; a != nil {
		resolve, ops = a.resolve, append(ops, a.pin)
		if r.req.loading == BeforeFade {
			ops = append(ops, a.resolve, a.build)
		}
	}
	return append(ops, do(r.dismiss), do(r.m.cover.beginRising), func() (bool, error) {
		risen := 1.0
		if r.route.covered {
			risen = r.m.cover.move()
		}
		r.progress.set(int(data.FadeIn), risen)
		resolved, err := resolve()
		return resolved && risen == 1, err
	})
}

// dismiss stops the OnUpdate of the scenes that are leaving.
func (r *run) dismiss() {
	for _, v := range r.leaving {
		v.leaving = true
	}
}

// exit ends the leaving visits, top first.
func (r *run) exit() []op {
	r.dismiss()
	return append(r.exitAll(r.leaving, r.req.force), do(r.relight))
}

func (r *run) exitAll(visits stack, force bool) (ops []op) {
	for i, v := range slices.Backward(visits) {
		v.leaving = true
		ops = append(ops, r.exitOne(v, force, share{data.Exit, len(visits) - 1 - i, len(visits)}))
	}
	return ops
}

func (r *run) exitOne(v *visit, force bool, part share) op {
	m, onExit := r.m, r.hook(v, onExit, part)
	return func() (bool, error) {
		if !v.exiting {
			v.exiting = true
			m.repause()
		}
		done, err := onExit()
		switch {
		case err != nil && !force && !m.queue.isClosed():
			v.exiting = false
			m.repause()
			return false, err
		case err != nil:
			r.report(err)
		case !done:
			return false, nil
		}
		m.setLive(v, false)
		r.endVisit(v)
		publish(m, events.SceneExited{Data: r.data, Stage: r.stage, Scene: v.Scene.Name})
		return true, nil
	}
}

func (r *run) endVisit(v *visit) {
	r.spent = append(r.spent, v.Assets)
	if err := r.m.endVisit(v); err != nil {
		r.report(err)
	}
	if v.isBase() && r.m.stack.base() == nil {
		r.m.setCurrent("")
	}
}

// announce makes a base scene the current one, as it is about to enter.
func (r *run) announce(v *visit) {
	if v.isBase() {
		r.m.setCurrent(v.Scene.Name)
	}
}

// unload disposes of what nothing holds, now that the target is pinned.
func (r *run) unload() []op {
	var before int
	var instant bool
	ops := []op{
		do(func() {
			before = r.m.cache.Totals().Disposed
			// A cut to a pre-cached scene needs no room made, so it does not keep
			// the player waiting: what the budget leaves goes in later frames.
			instant = r.takePrecaches() && r.m.cover.fade.In == 0 && r.m.cover.fade.Out == 0 &&
				r.arrival.batch.Progress().Finished
			r.releaseSpent()
		}),
		func() (bool, error) {
			totals := r.m.drain()
			// What a wrong guess left goes now if there is time, but is not waited for.
			for drained(totals) && totals.Spare > 0 && r.m.stepSpare() {
				totals = r.m.drain()
			}
			r.unloads.Done = totals.Disposed - before
			r.unloads.Total = r.unloads.Done + totals.Orphans
			r.progress.set(int(data.Unload), fraction(r.unloads.Done, r.unloads.Total))
			return instant || drained(totals) || r.m.shutdown.sealed, nil // Close disposes of the rest
		},
		do(func() {
			r.committed = !r.route.enters
			publish(r.m, events.SceneUnloaded{Data: r.data, Scene: r.data.From.Name, Unloads: r.unloads})
		}),
	}
	if !r.route.enters {
		ops = append(ops, do(r.settle))
	}
	return ops
}

// preload loads the target's assets and its maps' dependencies.
func (r *run) preload() (ops []op) {
	a := r.arrival
	if !r.route.framed {
		ops = append(ops, a.pin, a.resolve)
	}
	return append(ops, a.preload, do(func() {
		publish(r.m, events.ScenePreloaded{Data: r.data, Scene: r.scene, Preloads: r.preloads})
	}))
}

// fadeOut holds the cover and lifts it, unless another request takes it over.
func (r *run) fadeOut() []op {
	m := r.m
	if !r.committed && !r.recovery.begun {
		m.cover.fade.MinHold = 0 // nothing happened that the player should wait for
	}
	lifting := false
	return []op{func() (bool, error) {
		if m.queue.claimSuccessor() {
			return true, nil
		}
		if !lifting {
			if !m.cover.hold() {
				return false, nil
			}
			lifting = true
			m.cover.beginLifting()
		}
		return m.cover.move() == 1, nil
	}, do(m.markShown)}
}
