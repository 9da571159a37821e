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

// newRequest checks what can be known of a request without the live scenes.
func (a *admission) newRequest(kind data.Kind, scene string, opts []Option) (r *request, err error) {
	switch kind {
	case data.Change, data.Add:
		err = a.enterable(scene)
	case data.Remove:
		_, err = a.catalog.find(scene)
	}
	r = &request{kind: kind, scene: scene}
	if kind == data.Add {
		r.modal = a.modalOf(scene)
	}
	if err == nil {
		r.options, err = a.readOptions(opts)
	}
	return r, err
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

// readOptions applies opts to the defaults, and checks the result.
func (a *admission) readOptions(opts []Option) (options, error) {
	o := a.defaults
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(&o)
		}
	}
	errs := []error{o.policy.check(), o.loading.check(), o.contextError()}
	if o.fade != nil {
		errs = append(errs, chart.CheckFade(*o.fade))
	}
	for _, name := range o.remove {
		_, err := a.catalog.find(name)
		errs = append(errs, err)
	}
	for _, name := range o.precache {
		errs = append(errs, a.enterable(name))
	}
	return o, errors.Join(errs...)
}

// enterable checks that a scene exists, and that it and those that enter with
// it have handlers.
func (a *admission) enterable(name string) error {
	if _, err := a.catalog.find(name); err != nil {
		return err
	}
	for _, s := range a.catalog.withClosure(name) {
		if err := a.registry.handled(s, suggest.Hint); err != nil {
			return fmt.Errorf("scene %q: %w", s.Name, err)
		}
	}
	return nil
}

// admit refuses a request that cannot run among the scenes that it finds.
func (a *admission) admit(r *request, o expectedStack) error {
	switch sure := len(o.ahead) == 0; {
	case r.kind == data.Change:
		if a.strictNext && o.base != "" && !a.leadsTo(r.scene, o) {
			return fmt.Errorf("scene %q is %w of %q", r.scene, ErrNotNext, o.base)
		}
	case !sure:
	case r.kind == data.Reload:
		if o.base == "" {
			return ErrNoScene
		}
	case o.base != "" && (r.kind == data.Remove && r.scene == o.base || slices.Contains(r.remove, o.base)):
		return fmt.Errorf("%q is the base scene, which only Change replaces", o.base)
	}
	return nil
}

// leadsTo reports whether the base, or a scene that is or may soon be above it,
// lists the target in its Next.
func (a *admission) leadsTo(target string, o expectedStack) bool {
	var scenes []*data.Scene
	for _, name := range append([]string{o.base}, o.additive...) {
		s, _ := a.catalog.find(name)
		scenes = append(scenes, s)
	}
	for _, r := range o.ahead {
		switch r.kind {
		case data.Add:
			scenes = append(scenes, a.catalog.withClosure(r.scene)...)
		case data.Change:
			scenes = append(scenes, a.catalog.withClosure(r.scene)[1:]...)
		}
	}
	return slices.ContainsFunc(scenes, func(s *data.Scene) bool { return s != nil && slices.Contains(s.Next, target) })
}
