package manifest

import (
	"cmp"
	"maps"
	"strings"
	"unicode"

	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/textfile"
)

func (r *reader) checkReferences() {
	for _, s := range r.scenes {
		for _, ref := range s.with {
			r.checkReference(ref, s.label, "with")
		}
		for _, ref := range s.next {
			r.checkReference(ref, s.label, "next")
		}
	}
}

func (r *reader) checkReference(ref reference, owner, key string) {
	if r.sources[ref.name] != nil {
		return
	}
	hint := r.Hint(ref.name, maps.Keys(r.sources))
	if hint == "" && strings.Contains(ref.name, ",") && key != "from" && key != "to" {
		hint = " (write several names in brackets: [a, b])"
	}
	if strings.ContainsFunc(ref.name+hint, isCombining) {
		hint += "; names that look alike differ if only one stores its accents as separate characters, so copy the scene's name"
	}
	r.Fail(ref.at, owner+": "+key, "unknown scene %s%s", textfile.Quote(ref.name), hint)
}

func isCombining(r rune) bool { return unicode.Is(unicode.Mn, r) }

// checkCycles reports each "with" that closes a cycle.
func (r *reader) checkCycles() {
	const done = -1
	state := make(map[*sceneSource]int, len(r.scenes)) // done, or the length of trail with the scene last
	var trail []*sceneSource
	var visit func(*sceneSource)
	visit = func(s *sceneSource) {
		trail = append(trail, s)
		state[s] = len(trail)
		for _, ref := range s.with {
			switch target := r.sources[ref.name]; {
			case target == nil, state[target] == done:
			case state[target] == 0:
				visit(target)
			default:
				r.Fail(ref.at, s.label+": with", "scenes enter with each other in a cycle: %s", describeCycle(trail[state[target]-1:]))
			}
		}
		trail, state[s] = trail[:len(trail)-1], done
	}
	for _, s := range r.scenes {
		if state[s] == 0 {
			visit(s)
		}
	}
}

func describeCycle(cycle []*sceneSource) string {
	const longest = 6
	var names []string
	for _, s := range cycle[:min(len(cycle), longest)] {
		names = append(names, textfile.Quote(s.Name))
	}
	if len(cycle) > longest {
		names = append(names, "…")
	}
	return strings.Join(append(names, names[0]), " -> ")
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
		ends := [2]string{cmp.Or(route.From, "*"), cmp.Or(route.To, "*")}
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
	if name != "" && name != "*" {
		r.checkReference(reference{name, n}, "route", key)
	}
	return name
}
