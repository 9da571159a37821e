package transition

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/chart"
	"github.com/segue/segue/internal/managerlink"
	"github.com/segue/segue/internal/scenegraph"
)

// graph is a game's declarations. Scenes can be added to it, but none is ever changed.
type graph struct {
	scenes []*data.Scene
	index  map[string]int
	routes routes

	// What the Config said, besides on and history.
	configScenes int // the first so many; the others are from Define
	configRoutes []data.Route
	fade         data.Fade

	on       []data.Trigger // from any scene
	history  int
	triggers map[sceneEvent][]data.Trigger
	events   map[string]bool
	renamed  map[string]string // present names, by earlier ones
}

// sceneEvent is an event of one scene, or with no scene one of Config.On.
type sceneEvent struct{ scene, event string }

func newGraph(d managerlink.Declared, f *faults) *graph {
	g := &graph{
		index: make(map[string]int, len(d.Scenes)), on: chart.Clone(d.On), history: d.History,
		triggers: map[sceneEvent][]data.Trigger{}, events: map[string]bool{}, renamed: map[string]string{},
	}
	g.add(d.Scenes, d.On, f)
	g.routes = newRoutes(d.Routes, d.Fade, func(name string) error { return g.known(name, f) }, f)
	g.indexTriggers("", g.on)
	g.indexScenes(0)
	g.configScenes, g.configRoutes, g.fade = len(g.scenes), slices.Clone(d.Routes), d.Fade
	return g
}

// copies returns some of the scenes by value.
func copies(scenes []*data.Scene) []data.Scene {
	values := make([]data.Scene, len(scenes))
	for i, s := range scenes {
		values[i] = *s
	}
	return values
}

func (g *graph) declared() managerlink.Declared {
	return managerlink.Declared{Scenes: copies(g.scenes[:g.configScenes]), Routes: g.configRoutes, Fade: g.fade, On: g.on, History: g.history}
}

// redefined returns a graph of new declarations, with the scenes from Define that
// those do not name. needed are the scenes that it must not drop, each with its reason.
func (g *graph) redefined(d managerlink.Declared, needed map[string]string) (*graph, error) {
	named := make(map[string]bool, len(d.Scenes))
	for _, s := range d.Scenes {
		named[s.Name] = true
	}
	own := len(d.Scenes)
	d.History, d.Scenes = g.history, slices.Concat(d.Scenes,
		slices.DeleteFunc(copies(g.scenes[g.configScenes:]), func(s data.Scene) bool { return named[s.Name] }))
	var f faults
	next := newGraph(d, &f)
	next.configScenes = own
	f.add(chart.CheckFade(d.Fade), "Config.Fade")
	for _, name := range slices.Sorted(maps.Keys(needed)) {
		if name != "" && next.find(name) == nil {
			f.add(fmt.Errorf("it cannot be dropped, since %s", needed[name]), "scene %q", name)
		}
	}
	return next, f.err()
}

// indexScenes makes the triggers and earlier names of the scenes from index first on known.
func (g *graph) indexScenes(first int) {
	for _, s := range g.scenes[first:] {
		g.indexTriggers(s.Name, s.On)
		for _, was := range s.Was {
			g.renamed[was] = s.Name
		}
	}
}

func (g *graph) indexTriggers(scene string, on []data.Trigger) {
	for _, t := range on {
		key := sceneEvent{scene, t.Event}
		g.triggers[key], g.events[t.Event] = append(g.triggers[key], t), true
	}
}

func (g *graph) find(name string) *data.Scene {
	if i, ok := g.index[name]; ok {
		return g.scenes[i]
	}
	return nil
}

func (g *graph) unknown(name string, hint hinter) error {
	return fmt.Errorf("%w %q%s", ErrUnknownScene, name, hint(name, maps.Keys(g.index)))
}

// known checks a reference within a declaration that has the given faults so
// far.
func (g *graph) known(name string, f *faults) error {
	if _, ok := g.index[name]; ok {
		return nil
	}
	return g.unknown(name, f.hints.Hint)
}

// define adds all of the scenes, or with any fault none of them.
func (g *graph) define(scenes []data.Scene) error {
	var f faults
	before := len(g.scenes)
	if g.add(scenes, nil, &f); len(f.list) > 0 {
		for _, s := range g.scenes[before:] {
			delete(g.index, s.Name)
		}
		g.scenes = g.scenes[:before]
	}
	g.indexScenes(before)
	return f.err()
}

// add takes scenes in and records their faults, and those of triggers from any scene.
func (g *graph) add(scenes []data.Scene, on []data.Trigger, f *faults) {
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
			s.Props, s.On, s.Was = maps.Clone(s.Props), chart.Clone(s.On), slices.Clone(s.Was)
			g.index[s.Name], g.scenes = len(g.scenes), append(g.scenes, &s)
		}
	}
	for _, s := range scenes {
		g.checkReferences(s, f)
	}
	g.checkCycles(before, f)
	f.addChart(chart.Rules{
		Declared: func(name string) bool { return g.find(name) != nil },
		Unknown:  func(name string) error { return g.known(name, f) },
		History:  g.history, Renamed: g.renamed,
	}.Check(scenes, on))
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
	var names []string
	for _, s := range g.scenes[first:] {
		names = append(names, s.Name)
	}
	findNew := func(name string) *data.Scene {
		if g.index[name] < first {
			return nil
		}
		return g.find(name)
	}
	for c := range scenegraph.WithCycles(names, findNew) {
		ring := c.Describe(func(name string) string { return name })
		f.add(fmt.Errorf("cycle: %s", ring), "scene %q: With", g.find(c.Scene).With[c.Index])
	}
}
