package transition

import (
	"errors"
	"fmt"
	"slices"

	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/chart"
	"github.com/segue/segue/internal/suggest"
)

// admission refuses the requests that cannot run. It is safe from any goroutine.
type admission struct {
	catalog    *catalog
	registry   registry
	past       *past
	defaults   options
	strictNext bool
}

// expectedStack is the scenes that a request finds, or is expected to.
type expectedStack struct {
	base     string // "" if there is none, or only time can tell
	additive []string
	// ahead are the requests that may change that. With any, the request is
	// checked again when it starts.
	ahead []*request
}

// newRequest returns a request that has passed check.
func (a *admission) newRequest(kind data.Kind, scene string, opts []Option) (*request, error) {
	r := &request{kind: kind, scene: scene, options: a.defaults}
	r.apply(opts)
	return r, a.check(r)
}

// check checks what can be known of a request without the live scenes, and notes its modal.
func (a *admission) check(r *request) error {
	var errs []error
	switch {
	case r.undecided() || r.returns():
	case r.kind == data.Change || r.kind == data.Add:
		if err := a.enterable(r.scene, r.payload); err != nil {
			return err
		}
	case r.kind == data.Remove:
		if _, err := a.catalog.find(r.scene); err != nil {
			return err
		}
	}
	if r.kind == data.Add {
		r.modal = a.modalOf(r.scene)
	}
	if r.fade != nil {
		errs = append(errs, chart.CheckFade(*r.fade))
	}
	for _, name := range r.remove {
		_, err := a.catalog.find(name)
		errs = append(errs, err)
	}
	for _, name := range r.precache {
		errs = append(errs, a.enterable(name, nil))
	}
	for _, added := range r.adds {
		if errs = append(errs, a.enterable(added.scene, added.payload)); r.modal == "" && !r.replacesBase() {
			r.modal = a.modalOf(added.scene)
		}
	}
	return errors.Join(r.policy.check(), r.loading.check(), r.contextError(), errors.Join(errs...))
}

// stillDeclared checks that no Redefine has dropped a scene that a request brings in.
func (a *admission) stillDeclared(r *request) (err error) {
	if r.kind == data.Add || r.kind == data.Change && !r.returns() {
		_, err = a.catalog.find(r.scene)
	}
	for i := 0; i < len(r.adds) && err == nil; i++ {
		_, err = a.catalog.find(r.adds[i].scene)
	}
	return err
}

// modalOf returns a modal that enters with a scene, or "".
func (a *admission) modalOf(scene string) string {
	for _, s := range a.catalog.withClosure(scene) {
		if s.Modal {
			return s.Name
		}
	}
	return ""
}

// enterable checks that a scene exists and takes a payload, and that it and those
// that enter with it have handlers.
func (a *admission) enterable(name string, payload any) error {
	scene, err := a.catalog.find(name)
	if err != nil {
		return err
	}
	for _, s := range a.catalog.withClosure(name) {
		if err := a.registry.handled(s, suggest.Hint); err != nil {
			return fmt.Errorf("scene %q: %w", s.Name, err)
		}
	}
	return a.registry.checkPayload(scene, payload)
}

// admit refuses a request that cannot run among the scenes that it finds.
func (a *admission) admit(r *request, e expectedStack) error {
	switch sure := len(e.ahead) == 0; {
	case r.undecided() || r.restore != nil || r.refresh != nil:
	case r.back:
		if sure || a.past.limit == 0 {
			return a.past.check()
		}
	case r.kind == data.Change:
		if a.strictNext && r.firing.event == "" && e.base != "" && !a.leadsTo(r.scene, e) {
			return fmt.Errorf("scene %q is %w of %q", r.scene, ErrNotNext, e.base)
		}
	case !sure:
	case r.kind == data.Reload:
		if e.base == "" {
			return ErrNoScene
		}
		return a.enterable(e.base, r.payload)
	case e.base != "" && (r.kind == data.Remove && r.scene == e.base || slices.Contains(r.remove, e.base)):
		return errRemovesBase(e.base)
	}
	return nil
}

// leadsTo reports whether the base, or a scene that is or may soon be above it,
// leads to the target.
func (a *admission) leadsTo(target string, e expectedStack) bool {
	var scenes []*data.Scene
	for _, name := range append([]string{e.base}, e.additive...) {
		if s, err := a.catalog.find(name); err == nil {
			scenes = append(scenes, s)
		}
	}
	for _, r := range e.ahead {
		switch closure := a.catalog.withClosure(r.scene); {
		case r.kind == data.Add:
			scenes = append(scenes, closure...)
		case r.kind == data.Change && len(closure) > 0:
			scenes = append(scenes, closure[1:]...)
		}
		for _, added := range r.adds {
			scenes = append(scenes, a.catalog.withClosure(added.scene)...)
		}
	}
	return slices.ContainsFunc(scenes, func(s *data.Scene) bool { return slices.Contains(a.catalog.next(s), target) })
}
