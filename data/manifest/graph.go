package manifest

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
	"unicode"

	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/scenegraph"
	"github.com/segue/segue/internal/textfile"
)

func (r *reader) checkReferences() {
	for _, s := range r.scenes {
		if s.fromFile {
			continue
		}
		for _, ref := range s.with {
			r.checkReference(ref, s.label, "with")
		}
		for _, ref := range s.next {
			r.checkReference(ref, s.label, "next")
		}
	}
}

func (r *reader) checkReference(ref reference, owner, key string) {
	if r.sources[ref.name] == nil {
		r.Fail(ref.at, owner+": "+key, "%v", r.unknownScene(ref.name, key != "from" && key != "to"))
	}
}

// unknownScene explains a name that no scene has. With list, several may stand in its place.
func (r *reader) unknownScene(name string, list bool) error {
	hint := r.Hint(name, maps.Keys(r.sources))
	if hint == "" && list && strings.Contains(name, ",") {
		hint = " (write several names in brackets: [a, b])"
	}
	if strings.ContainsFunc(name+hint, isCombining) {
		hint += "; names that look alike differ if only one stores its accents as separate characters, so copy the scene's name"
	}
	return fmt.Errorf("unknown scene %s%s", textfile.Quote(name), hint)
}

func isCombining(r rune) bool { return unicode.Is(unicode.Mn, r) }

// checkCycles reports each "with" that closes a cycle.
func (r *reader) checkCycles() {
	var names []string
	for _, s := range r.scenes {
		if len(s.With) > 0 {
			names = append(names, s.Name)
		}
	}
	find := func(name string) *data.Scene {
		if s := r.sources[name]; s != nil {
			return &s.Scene
		}
		return nil
	}
	for c := range scenegraph.WithCycles(names, find) {
		s := r.sources[c.Scene]
		r.Fail(s.with[c.Index].at, s.label+": with", "scenes enter with each other in a cycle: %s", c.Describe(textfile.Quote))
	}
}

func (r *reader) routes(n *textfile.Node) (routes []data.Route) {
	lines := map[[2]string]int{}
	for _, item := range r.items(n) {
		if item.Kind != textfile.Object {
			r.Fail(item, "routes", `expected a route such as "{from: a, to: b, fade: {in: 1s}}", found %s`, item.Describe())
			continue
		}
		f := r.Fields(item, "route", "from", "to", "fade")
		route := data.Route{From: r.routeEnd(f["from"], "from"), To: r.routeEnd(f["to"], "to"), Fade: r.fade(f["fade"], "route: fade")}
		ends := [2]string{cmp.Or(route.From, data.AnyScene), cmp.Or(route.To, data.AnyScene)}
		if line, seen := lines[ends]; seen {
			r.Fail(item, "", "duplicate route from %s to %s; the first is on line %d", textfile.Quote(ends[0]), textfile.Quote(ends[1]), line)
			continue
		}
		lines[ends] = item.Line
		routes = append(routes, route)
	}
	return routes
}

func (r *reader) routeEnd(n *textfile.Node, key string) string {
	name := r.text(n, "route: "+key)
	if name != "" && name != data.AnyScene {
		r.checkReference(reference{name, n}, "route", key)
	}
	return name
}
