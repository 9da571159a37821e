package transitiontest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/segue/segue/data"
	"github.com/segue/segue/internal/seam"
	"github.com/segue/segue/transition"
)

// maxReports is how many failing faults of one case are printed.
const maxReports = 3

// Explore plays each case as [Run] does, and then replays it once for each
// single fault that could strike one of its actions:
//
//   - every asset missing, failing, panicking or hanging,
//   - every hook and step failing, panicking or hanging,
//   - a cancel, a replacing request and Close at every stage.
//
// A replay stops after the action that was struck. It checks the rules of every
// row but none of the case's wants, and then that a further change works: the
// same request again if it failed, or else a Reload. A failure prints a row to
// paste into a table.
//
// With no cases, it makes one for each entry of each scene's Next. A modal or
// persistent scene is reached by Add, and any other by Change.
func Explore(t *testing.T, g Game, cases []Case) {
	t.Helper()
	if len(cases) == 0 {
		cases = edges(t, g)
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Helper()
			t.Logf("explored %d faults", explore(t, g, c))
		})
	}
}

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
	p.report(Case{})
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

// explore returns how many faults it tried.
func explore(t testing.TB, g Game, c Case) (tried int) {
	t.Helper()
	clean := check(t, g, c)
	if len(clean.problems) > 0 {
		return 0
	}
	reports := 0
	for i, s := range clean.surveys {
		for _, v := range variations(g, c.Do[i], s) {
			tried++
			if replay(t, g, c, i, s, v) {
				continue
			}
			if reports++; reports == maxReports {
				return tried
			}
		}
	}
	return tried
}

// variation is an action with one fault: the actions that replace it.
type variation struct {
	name string
	do   []Action
}

func variations(g Game, a Action, s *survey) (all []variation) {
	// An Async action's frames belong to the action that settles after it.
	if !a.settles {
		return nil
	}
	a.source, a.succeeds = strings.ReplaceAll(a.source, ".Succeeds()", ""), false
	add := func(fault, a Action) { all = append(all, variation{fault.source, Do{fault, a}}) }
	for _, at := range s.sites {
		if at.kind == probeSite {
			add(Missing(at.name), a)
			continue
		}
		add(Fail(at.name), a)
		add(Panic(at.name), a)
		switch stage := s.stageOf[at]; {
		case at.kind == methodSite:
		case at.kind != stepSite && g.Config.Timeout >= 0:
			add(Hang(at.name), a)
		case stage != data.Idle: // no timeout will end it, so the player gives up
			add(Hang(at.name), a.At(stage, Wait(s.length.Truncate(time.Second)+2*time.Second), Cancel(), Heal(at.name)))
		}
	}
	for _, stage := range s.stages {
		for _, blow := range (Do{Cancel(), replacement(g, s.base), Close()}) {
			all = append(all, variation{fmt.Sprintf("%s at %v", blow.source, stage), Do{a.At(stage, blow)}})
		}
	}
	return all
}

// replacement is a replacing request that the game admits.
func replacement(g Game, base string) Action {
	const option = "transition.WithPolicy(transition.Replace)"
	replace := transition.WithPolicy(transition.Replace)
	if base == "" || g.Config.StrictNext {
		a := Reload(replace)
		a.source = "Reload(" + option + ")"
		return a
	}
	a := Change(base, replace)
	a.source = fmt.Sprintf("Change(%q, %s)", base, option)
	return a
}

// replay plays a case up to action i, with a fault in that one, and reports
// whether the game came through.
func replay(t testing.TB, g Game, c Case, i int, clean *survey, v variation) bool {
	t.Helper()
	row := Case{Name: c.Name + ", " + v.name, From: c.From}
	p := newPlayer(t, g)
	perform := func(actions ...Action) {
		for _, a := range actions {
			row.Do = append(row.Do, a)
			p.perform(a)
		}
	}
	p.play(c.From, func() {
		perform(c.Do[:i]...)
		p.lenient = true
		perform(v.do...)
		if err := errors.Join(p.errs...); err != nil {
			_, row.Err = sentinel(err)
		}
		if p.closed || p.stuck {
			return
		}
		if len(p.faults) > 0 {
			perform(Heal())
		}
		switch a := c.Do[i]; {
		case a.request && !clean.failed && !clean.overlaps && p.live() == clean.live && len(a.triggers) == 0:
			perform(a.Succeeds())
		case p.m.Current() != "":
			perform(Reload().Succeeds())
		case cmp.Or(clean.base, clean.reached) != "":
			perform(Change(cmp.Or(clean.base, clean.reached)).Succeeds())
		}
	})
	p.report(row)
	return len(p.problems) == 0
}

// withT runs a function of On. While a fault is explored its checks are void.
func (p *player) withT(f func(testing.TB)) {
	if !p.lenient {
		f(p.t)
		return
	}
	defer func() {
		if r := recover(); r != nil && r != (muted{}) {
			panic(r)
		}
	}()
	f(muted{p.t})
}

// muted is a test that cannot fail.
type muted struct{ testing.TB }

func (muted) Error(...any)            {}
func (muted) Errorf(string, ...any)   {}
func (muted) Fail()                   {}
func (muted) FailNow()                { panic(muted{}) }
func (m muted) Fatal(...any)          { m.FailNow() }
func (m muted) Fatalf(string, ...any) { m.FailNow() }
