package transitiontest

import (
	"slices"
	"testing"

	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/seam"
)

// edges makes a case for each way from one scene to a next.
func edges(t testing.TB, g Game) (cases []Case) {
	t.Helper()
	p := newPlayer(t, g)
	p.play("", func() {
		scenes := seam.Of(p.m).Scenes()
		additive := map[string]bool{}
		for _, s := range scenes {
			additive[s.Name] = s.Modal || s.Persistent
		}
		goTo := func(scene string) Action {
			if additive[scene] {
				return Add(scene)
			}
			return Change(scene)
		}
		for _, s := range scenes {
			for _, next := range s.Next {
				c := Case{Name: s.Name + " to " + next, From: s.Name, Do: Do{goTo(next)}}
				if additive[s.Name] {
					c.From, c.Do = host(scenes, s.Name, additive), Do{Add(s.Name), goTo(next)}
				}
				cases = append(cases, c)
			}
		}
		if len(cases) == 0 {
			p.problem("there is nothing to explore: no cases were given, and no scene has a Next")
		}
	})
	p.report(Case{}, nil)
	return cases
}

// host returns a base scene that brings an additive one or leads to it, or "".
func host(scenes []data.Scene, guest string, additive map[string]bool) string {
	for _, s := range scenes {
		if !additive[s.Name] && (slices.Contains(s.Next, guest) || slices.Contains(s.With, guest)) {
			return s.Name
		}
	}
	return ""
}
