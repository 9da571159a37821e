package transitiontest

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/segue/segue/data"
	"github.com/segue/segue/handlers"
	"github.com/segue/segue/internal/seam"
	"github.com/segue/segue/transition"
)

// Action is one thing that a row does. Make one with this package's functions.
type Action struct {
	source   string // as Go
	run      func(*player)
	wait     time.Duration // frames to run after it
	settles  bool          // and then more, until the manager is idle
	request  bool
	succeeds bool
	triggers []trigger
}

// String returns the action as Go source, as a failing row prints it.
func (a Action) String() string { return a.source }

// trigger is actions that wait for a stage, or for a time.
type trigger struct {
	stage   data.Stage
	due     time.Duration
	actions []Action
}

// At has more actions done when this one leads to a stage, before the stage does
// any work. They do not run frames, except that a [Wait] among them puts the rest
// off for that long. The row fails if the stage is not reached.
func (a Action) At(stage data.Stage, actions ...Action) Action {
	a.source += fmt.Sprintf(".At(data.%v, %s)", stage, sources(actions))
	a.triggers = append(slices.Clip(a.triggers), trigger{stage: stage, actions: slices.Clone(actions)})
	return a
}

// Async goes straight on to the next action without running a frame, so that
// requests overlap.
func (a Action) Async() Action {
	a.source, a.settles = a.source+".Async()", false
	return a
}

// Succeeds fails the row if anything fails during this action, whatever
// [Case.Err] allows elsewhere.
func (a Action) Succeeds() Action {
	a.source, a.succeeds = a.source+".Succeeds()", true
	return a
}

type requester func(m *transition.Manager, scene string, opts ...transition.Option) (*transition.Ticket, error)

func request(verb string, call requester, scene string, opts []transition.Option) Action {
	opts = slices.Clone(opts)
	args := fmt.Sprintf("%q", scene)
	if verb == "Reload" {
		args = ""
	}
	if len(opts) > 0 {
		args += " /* and its options */"
	}
	return Action{source: verb + "(" + args + ")", settles: true, request: true, run: func(p *player) {
		all := opts
		if payload, ok := p.game.Payloads[scene]; ok && verb != "Remove" {
			all = append([]transition.Option{transition.WithPayload(payload)}, opts...)
		}
		ticket, err := call(p.m, scene, all...)
		if p.note(err); err == nil {
			p.tickets = append(p.tickets, ticket)
		}
	}}
}

// Change calls Manager.Change.
func Change(scene string, opts ...transition.Option) Action {
	return request("Change", (*transition.Manager).Change, scene, opts)
}

// Reload calls Manager.Reload.
func Reload(opts ...transition.Option) Action {
	return request("Reload", func(m *transition.Manager, _ string, opts ...transition.Option) (*transition.Ticket, error) {
		return m.Reload(opts...)
	}, "", opts)
}

// Add calls Manager.Add.
func Add(scene string, opts ...transition.Option) Action {
	return request("Add", (*transition.Manager).Add, scene, opts)
}

// Remove calls Manager.Remove.
func Remove(scene string, opts ...transition.Option) Action {
	return request("Remove", (*transition.Manager).Remove, scene, opts)
}

// Precache calls Manager.Precache.
func Precache(scene string, opts ...transition.Option) Action {
	return request("Precache", (*transition.Manager).Precache, scene, opts)
}

// DropPrecache calls Manager.DropPrecache.
func DropPrecache(scene string) Action {
	return Action{source: fmt.Sprintf("DropPrecache(%q)", scene), settles: true,
		run: func(p *player) { p.m.DropPrecache(scene) }}
}

// Cancel cancels the running request, whoever made it. Use it in [Action.At].
func Cancel() Action {
	return Action{source: "Cancel()", settles: true, run: func(p *player) {
		if !seam.Of(p.m).Cancel() {
			p.miss("Cancel() found no unfinished request; put it in an At")
		}
	}}
}

// Close calls Manager.Close.
func Close() Action {
	return Action{source: "Close()", settles: true, run: func(p *player) { p.note(p.m.Close()) }}
}

// Wait lets the game run for d of simulated time, and then until it is idle.
func Wait(d time.Duration) Action {
	return Action{source: fmt.Sprintf("Wait(%s)", duration(d)), wait: d, settles: true, run: func(*player) {}}
}

func duration(d time.Duration) string {
	switch {
	case d%time.Second == 0:
		return fmt.Sprintf("%d*time.Second", d/time.Second)
	case d%time.Millisecond == 0:
		return fmt.Sprintf("%d*time.Millisecond", d/time.Millisecond)
	}
	return fmt.Sprintf("%d", d)
}

// On calls f with the handler of a live scene, to check its state or to change
// it as a player would. At least one frame follows, so that OnUpdate can react.
// The row fails if the scene is not live or its handler is not an H.
func On[H handlers.Handler](scene string, f func(t testing.TB, h H)) Action {
	return Action{source: fmt.Sprintf("On(%q, nil /* its function */)", scene), settles: true, run: func(p *player) {
		for _, v := range p.m.Live() {
			if v.Scene.Name != scene {
				continue
			}
			if h, ok := v.Handler.(H); ok {
				p.withT(func(t testing.TB) { f(t, h) })
			} else {
				p.problem("On(%q): the handler is a %T, not a %T", scene, v.Handler, h)
			}
			return
		}
		p.miss("On(%q): that scene is not live; these are: %q", scene, p.live())
	}}
}

// WantLive checks the live scenes at this point, as [Case.Live] does at the end.
// Here "" means none.
func WantLive(scenes string) Action {
	return Action{source: fmt.Sprintf("WantLive(%q)", scenes), run: func(p *player) { p.wantLive(scenes) }}
}

// WantLoads checks how many times, in all, the assets that match a path or glob
// pattern have been decoded since the row reached [Case.From].
func WantLoads(pattern string, n int) Action {
	source := fmt.Sprintf("WantLoads(%q, %d)", pattern, n)
	return Action{source: source, run: func(p *player) {
		loads := slices.DeleteFunc(slices.Clone(p.loads), func(path string) bool { return !matchAsset(pattern, path) })
		if len(loads) != n {
			p.miss("%s: got %d: %q", source, len(loads), loads)
		}
	}}
}
