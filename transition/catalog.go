package transition

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/fspath"
	"github.com/segue/segue/internal/store"
	"github.com/segue/segue/internal/suggest"
)

// maxHints is how many faults of one declaration get a nearest name. Each costs
// a pass over all scenes.
const maxHints = 20

// catalog holds the declared scenes. It is safe from any goroutine.
type catalog struct {
	mu     sync.RWMutex
	scenes []data.Scene
	index  map[string]int
}

func (c *catalog) find(name string) (data.Scene, error) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if i, ok := c.index[name]; ok {
		return c.scenes[i], nil
	}
	return data.Scene{}, c.unknown(name, true)
}

func (c *catalog) unknown(name string, hint bool) error {
	near := ""
	if hint {
		near = suggest.Hint(name, maps.Keys(c.index))
	}
	return fmt.Errorf("%w %q%s", ErrUnknownScene, name, near)
}

// known checks a reference within a declaration that has the given faults so
// far. The caller has the catalog to itself.
func (c *catalog) known(name string, f *faults) error {
	if _, ok := c.index[name]; ok {
		return nil
	}
	return c.unknown(name, len(*f) < maxHints)
}

func (c *catalog) all() []data.Scene {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return slices.Clip(c.scenes)
}

// party returns a known scene and all that enter with it, in their order.
func (c *catalog) party(name string) []data.Scene {
	c.mu.RLock()
	defer c.mu.RUnlock()
	var party []data.Scene
	seen := map[string]bool{}
	var join func(string)
	join = func(name string) {
		if !seen[name] {
			seen[name] = true
			scene := c.scenes[c.index[name]]
			party = append(party, scene)
			for _, with := range scene.With {
				join(with)
			}
		}
	}
	join(name)
	return party
}

// define adds all of the scenes, or with any fault none of them.
func (c *catalog) define(scenes []data.Scene) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	var f faults
	before := len(c.scenes)
	if c.add(scenes, &f); len(f) > 0 {
		for _, s := range c.scenes[before:] {
			delete(c.index, s.Name)
		}
		c.scenes = c.scenes[:before]
	}
	return f.err()
}

// add takes scenes in and records their faults.
func (c *catalog) add(scenes []data.Scene, f *faults) {
	if c.index == nil {
		c.index = make(map[string]int, len(scenes))
	}
	before := len(c.scenes)
	c.scenes = slices.Grow(c.scenes, len(scenes))
	for i, s := range scenes {
		switch _, taken := c.index[s.Name]; {
		case strings.TrimSpace(s.Name) == "":
			f.add(errors.New("the name is empty"), "scene at index %d", i)
		case s.Name == anyScene:
			f.add(errors.New("that name is reserved for routes"), "scene %q", s.Name)
		case taken:
			f.add(errors.New("duplicate name"), "scene %q", s.Name)
		default:
			s.Assets, s.With, s.Next = slices.Clone(s.Assets), slices.Clone(s.With), slices.Clone(s.Next)
			s.Props = maps.Clone(s.Props)
			c.index[s.Name], c.scenes = len(c.scenes), append(c.scenes, s)
		}
	}
	for _, s := range scenes {
		c.checkReferences(s, f)
	}
	c.checkCycles(before, f)
}

func (c *catalog) checkReferences(s data.Scene, f *faults) {
	each := func(field string, values []string, check func(string) error) {
		for _, v := range values {
			if err := check(v); err != nil {
				f.add(err, "scene %q: %s", s.Name, field)
			}
		}
	}
	known := func(name string) error { return c.known(name, f) }
	each("Next", s.Next, known)
	each("With", s.With, known)
	each("Assets", s.Assets, checkPath)
	each("Map", optional(s.Map), checkPath)
	each("Environment", optional(s.Environment), checkPath)
}

func optional(s string) []string {
	if s == "" {
		return nil
	}
	return []string{s}
}

// checkCycles looks for a With that leads back to itself among the scenes from
// index first on. Earlier ones cannot name those.
func (c *catalog) checkCycles(first int, f *faults) {
	const open, closed = 1, 2
	state := make([]uint8, len(c.scenes)-first)
	var path []string
	var visit func(i int)
	limit := len(*f) + maxHints // a ring can be as long as the list
	visit = func(i int) {
		s := &c.scenes[i]
		if state[i-first] == open && len(*f) < limit {
			ring := strings.Join(path[slices.Index(path, s.Name):], " -> ")
			f.add(fmt.Errorf("cycle: %s -> %s", ring, s.Name), "scene %q: With", s.Name)
		}
		if state[i-first] != 0 {
			return
		}
		state[i-first], path = open, append(path, s.Name)
		for _, with := range s.With {
			if j, ok := c.index[with]; ok && j >= first {
				visit(j)
			}
		}
		state[i-first], path = closed, path[:len(path)-1]
	}
	for i := first; i < len(c.scenes); i++ {
		visit(i)
	}
}

// bindEnvironments makes the scenes' environment files load as
// data.Environment, whatever their extension.
func bindEnvironments(cache *store.Cache, scenes []data.Scene) {
	loader := &store.Loader{
		Deps: func(_ string, content []byte) ([]string, error) {
			env, err := data.ParseEnvironment(content)
			return env.Textures(), err
		},
		Decode: func(_ context.Context, _ string, content []byte) (any, error) {
			return data.ParseEnvironment(content)
		},
	}
	for _, s := range scenes {
		if s.Environment != "" {
			path, _ := fspath.Clean(s.Environment) // the catalog has checked it
			cache.Bind(path, loader)
		}
	}
}
