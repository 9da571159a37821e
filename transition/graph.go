package transition

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/suggest"
)

// maxHints is how many faults of one declaration get a nearest name. Each costs
// a pass over all scenes.
const maxHints = 20

// graph is a game's declarations. Scenes can be added to it, but none is ever changed.
type graph struct {
	scenes []*data.Scene
	index  map[string]int
	routes routes
}

func newGraph(scenes []data.Scene, declared []data.Route, fade data.Fade, f *faults) *graph {
	g := &graph{index: make(map[string]int, len(scenes))}
	g.add(scenes, f)
	g.routes = newRoutes(declared, fade, func(name string) error { return g.known(name, f) }, f)
	return g
}

func (g *graph) find(name string) *data.Scene {
	if i, ok := g.index[name]; ok {
		return g.scenes[i]
	}
	return nil
}

func (g *graph) unknown(name string, hint bool) error {
	near := ""
	if hint {
		near = suggest.Hint(name, maps.Keys(g.index))
	}
	return fmt.Errorf("%w %q%s", ErrUnknownScene, name, near)
}

// known checks a reference within a declaration that has the given faults so
// far.
func (g *graph) known(name string, f *faults) error {
	if _, ok := g.index[name]; ok {
		return nil
	}
	return g.unknown(name, len(*f) < maxHints)
}

// define adds all of the scenes, or with any fault none of them.
func (g *graph) define(scenes []data.Scene) error {
	var f faults
	before := len(g.scenes)
	if g.add(scenes, &f); len(f) > 0 {
		for _, s := range g.scenes[before:] {
			delete(g.index, s.Name)
		}
		g.scenes = g.scenes[:before]
	}
	return f.err()
}

// add takes scenes in and records their faults.
func (g *graph) add(scenes []data.Scene, f *faults) {
	before := len(g.scenes)
	g.scenes = slices.Grow(g.scenes, len(scenes))
	for i, s := range scenes {
		switch _, taken := g.index[s.Name]; {
		case strings.TrimSpace(s.Name) == "":
			f.add(errors.New("the name is empty"), "scene at index %d", i)
		case s.Name == anyScene:
			f.add(errors.New("that name is reserved for routes"), "scene %q", s.Name)
		case taken:
			f.add(errors.New("duplicate name"), "scene %q", s.Name)
		default:
			s.Assets, s.With, s.Next = slices.Clone(s.Assets), slices.Clone(s.With), slices.Clone(s.Next)
			s.Props = maps.Clone(s.Props)
			g.index[s.Name], g.scenes = len(g.scenes), append(g.scenes, &s)
		}
	}
	for _, s := range scenes {
		g.checkReferences(s, f)
	}
	g.checkCycles(before, f)
}

func (g *graph) checkReferences(s data.Scene, f *faults) {
	each := func(field string, values []string, check func(string) error) {
		for _, v := range values {
			if err := check(v); err != nil {
				f.add(err, "scene %q: %s", s.Name, field)
			}
		}
	}
	known := func(name string) error { return g.known(name, f) }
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
func (g *graph) checkCycles(first int, f *faults) {
	const open, closed = 1, 2
	state := make([]uint8, len(g.scenes)-first)
	var path []string
	var visit func(i int)
	limit := len(*f) + maxHints // a ring can be as long as the list
	visit = func(i int) {
		s := g.scenes[i]
		if state[i-first] == open && len(*f) < limit {
			ring := strings.Join(path[slices.Index(path, s.Name):], " -> ")
			f.add(fmt.Errorf("cycle: %s -> %s", ring, s.Name), "scene %q: With", s.Name)
		}
		if state[i-first] != 0 {
			return
		}
		state[i-first], path = open, append(path, s.Name)
		for _, with := range s.With {
			if j, ok := g.index[with]; ok && j >= first {
				visit(j)
			}
		}
		state[i-first], path = closed, path[:len(path)-1]
	}
	for i := first; i < len(g.scenes); i++ {
		visit(i)
	}
}
