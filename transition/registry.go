package transition

import (
	"fmt"
	"slices"

	"github.com/segue/segue/data"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/internal/handlerlink"
	"github.com/segue/segue/internal/managerlink"
	"github.com/segue/segue/internal/panics"
	"github.com/segue/segue/internal/scenegraph"
	"github.com/segue/segue/internal/store"
	"github.com/segue/segue/internal/suggest"
)

// registry is what the game has registered. It is safe from any goroutine.
type registry struct {
	*handlerlink.Registry[handlers.Handler, handlers.Hook]
	link *managerlink.Manager // has what other packages of Segue have registered
}

// handled checks that a scene which needs a handler has one.
func (r registry) handled(s *data.Scene, hint hinter) error {
	if _, ok := r.Types.Get(s.Type); ok || s.Type == "" {
		return nil
	}
	near := hint(string(s.Type), func(yield func(string) bool) { slices.Values(r.Types.Keys())(yield) })
	return fmt.Errorf("%w is registered for type %q%s", ErrNoHandler, s.Type, near)
}

// newHandler returns the handler for a visit to a scene, or nil if it needs none.
func (r registry) newHandler(s *data.Scene) (handlers.Handler, error) {
	if err := r.handled(s, suggest.Hint); err != nil || s.Type == "" {
		return nil, err
	}
	registered, _ := r.Types.Get(s.Type)
	handler, err := registered.New()
	if err != nil {
		return nil, fmt.Errorf("factory of type %q: %w", s.Type, err)
	}
	return handler, nil
}

// needs returns what the scenes of a layout load.
func (r registry) needs(layout ...scenegraph.Entry) (needs store.Request, err error) {
	for _, e := range layout {
		s := e.Scene
		needs.Patterns = append(needs.Patterns, s.Assets)
		needs.Files = append(needs.Files, optional(s.Environment)...)
		needs.Late = append(needs.Late, optional(s.Map)...)
		if r.link.SceneNeeds != nil {
			needs.Files = append(needs.Files, r.link.SceneNeeds(*s)...)
		}
		registered, _ := r.Types.Get(s.Type)
		for _, preload := range registered.Preloads {
			if err := panics.Run(func() { needs.Patterns = append(needs.Patterns, preload(*s, e.Payload)) }); err != nil {
				return needs, &blame{scene: s.Name, error: fmt.Errorf("PreloadFunc: %w", err)}
			}
		}
	}
	return needs, nil
}

// environmentNeeds returns the files that an environment names.
func (r registry) environmentNeeds(env data.Environment) []string {
	if r.link.EnvironmentNeeds == nil {
		return env.Textures()
	}
	return append(env.Textures(), r.link.EnvironmentNeeds(env)...)
}

// validate holds the registrations against the declared scenes.
func (r registry) validate(declared *catalog) error {
	var f faults
	scenes, seen := declared.all(), map[data.SceneType]bool{}
	for _, s := range scenes {
		if !seen[s.Type] {
			seen[s.Type] = true
			f.add(r.handled(&s, f.hints.Hint), "scene %q", s.Name)
		}
	}
	for _, s := range scenes {
		if _, ok := r.Types.Get(data.SceneType(s.Name)); ok && s.Type == "" && !seen[data.SceneType(s.Name)] {
			f.add(fmt.Errorf("it has no Type, so the handler registered for type %q never runs", s.Name), "scene %q", s.Name)
		}
	}
	for _, name := range r.MapHooks.Keys() {
		f.add(declared.known(name, &f), "OnMapLoaded")
	}
	return f.err()
}
