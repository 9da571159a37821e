package transition

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/segue/segue/data"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/internal/panics"
	"github.com/segue/segue/internal/seam"
)

// Live returns the visits that have fully entered, bottom to top. Call it on
// the game loop. It allocates nothing: the slice is shared, so do not change it.
func (m *Manager) Live() []*handlers.Visit { return m.live }

// Environment returns the environments of the live scenes, layered property by
// property with the top one winning. A change applies the target's in LoadMap.
// Call it on the game loop. The result is shared: change only a Clone.
func (m *Manager) Environment() data.Environment { return m.environment }

// newVisits prepares a visit for each scene. The first gets the payload and,
// if asBase is set, the bottom of the stack.
func (m *Manager) newVisits(scenes []data.Scene, payload any, asBase bool) stack {
	visits := make(stack, len(scenes))
	for i, scene := range scenes {
		m.lastOrder++
		visits[i] = m.newVisit(scene, nil, m.lastOrder)
	}
	if len(visits) > 0 {
		visits[0].Payload = payload
		if asBase {
			visits[0].order = 0
		}
	}
	return visits
}

func (m *Manager) newVisit(scene data.Scene, payload any, order int) *visit {
	return &visit{order: order, Visit: handlers.Visit{
		Scene: scene, Payload: payload, Assets: m.assets.NewScope(scene.Name), Tasks: m.tasks.NewGroup(scene.Name),
	}}
}

// setLive puts a visit on the stack or takes it off.
func (m *Manager) setLive(v *visit, live bool) {
	if v.live, v.awake = live, m.frame; live {
		m.stack = m.stack.with(v)
	} else {
		m.stack = m.stack.filter(func(other *visit) bool { return other != v })
	}
	m.live = make([]*handlers.Visit, len(m.stack))
	for i, v := range m.stack {
		m.live[i] = &v.Visit
	}
	m.repause()
}

// repause pauses the scenes below a modal, with their tasks, and wakes the rest.
func (m *Manager) repause() {
	ceiling := m.stack.ceiling()
	for _, v := range m.stack {
		if paused := (v.suspended || v.order < ceiling) && !v.exiting; paused != v.paused {
			v.paused, v.awake = paused, m.frame
			m.host.Hold(v.Tasks, paused)
		}
	}
}

// endVisit stops a visit's tasks and runs its cleanups. It returns their
// panics. Releasing the assets is left to the request, which knows when.
func (m *Manager) endVisit(v *visit) (err error) {
	v.Tasks.Stop()
	state := seam.Of(&v.Visit)
	for n := len(state.Cleanups); n > 0; n = len(state.Cleanups) {
		cleanup := state.Cleanups[n-1]
		state.Cleanups = slices.Delete(state.Cleanups, n-1, n)
		err = errors.Join(err, panics.Run(cleanup))
	}
	state.Ended = true
	if err != nil {
		return &blame{scene: v.Scene.Name, error: fmt.Errorf("cleanup: %w", err)}
	}
	return nil
}

func (m *Manager) markShown() {
	if m.cover.value == 0 {
		for _, v := range m.stack {
			seam.Of(&v.Visit).Shown = true
		}
	}
}

// updateScenes calls OnUpdate, bottom to top. Its time is the game's own, so it
// does not come out of the budget.
func (m *Manager) updateScenes(dt time.Duration) {
	start := m.host.Now()
	for _, v := range m.stack {
		updater, ok := v.Handler.(handlers.Updater)
		if !ok || v.leaving || v.paused || v.awake == m.frame || m.queue.isClosed() {
			continue
		}
		err := m.invoke(v, "OnUpdate", func() error { return updater.OnUpdate(&v.Visit, dt) })
		switch {
		case errors.Is(err, ErrBusy):
			m.logBusy(v, err)
		case err != nil:
			m.faults = append(m.faults, fmt.Errorf("segue: scene %q: %w", v.Scene.Name, err))
		}
	}
	m.host.Refund(m.host.Now() - start)
}

// logBusy logs once for each request that is in the way, not once a frame.
func (m *Manager) logBusy(v *visit, err error) {
	if m.busyLogged != m.retired+1 {
		m.busyLogged = m.retired + 1
		m.cfg.Logger.Warn("segue: request refused", "scene", v.Scene.Name, "err", err)
	}
}

// invoke calls a handler's method that is not a coroutine.
func (m *Manager) invoke(v *visit, method string, f func() error) error {
	err := panics.Catch(func() error {
		if intercept := seam.Of(m).Intercept; intercept != nil {
			if err := intercept(v.Scene.Name+"."+method, nil); err != nil {
				return err
			}
		}
		return f()
	})
	if err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	return nil
}
